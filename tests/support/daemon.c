#include "tests/support/daemon.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

#include "host/clock.h"
#include "host/file.h"

#define WORDS_MAX 96

static arena replies;

void test_be_patient(double began_s, const char *awaited) {
    if (clock_now_s() - began_s > PATIENCE_S) cr_assert_fail("gave up waiting for %s", awaited);
    usleep(5000);
}

const json_node *node_at(const json_node *node, const char *path) {
    while (node && *path) {
        int length = (int)strcspn(path, ".");
        if (node->type == JSON_ARRAY) {
            node = node->first;
            for (long index = strtol(path, NULL, 10); node && index > 0; index--) node = node->next;
        } else {
            node = json_member(node, text_of("%.*s", length, path));
        }
        path += length + (path[length] == '.');
    }
    return node;
}

static const char *printed(const json_node *node) {
    if (!node) return "nothing";
    buffer text = {0};
    json_write_node(&(json_writer){.out = &text}, NULL, node);
    const char *kept = text_of("%.2000s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static const json_node *typed_at(const json_node *node, const char *path, json_type type) {
    const json_node *found = node_at(node, path);
    if (found && found->type == type) return found;
    cr_assert_fail("no %s of the expected type in %s", path, printed(node));
    abort();
}

double number_at(const json_node *node, const char *path) {
    return typed_at(node, path, JSON_NUMBER)->number;
}

const char *text_at(const json_node *node, const char *path) {
    return typed_at(node, path, JSON_TEXT)->text;
}

bool flag_at(const json_node *node, const char *path) {
    return typed_at(node, path, JSON_BOOL)->boolean;
}

size_t count_at(const json_node *node, const char *path) {
    return typed_at(node, path, JSON_ARRAY)->count;
}

console console_open(const served *server) {
    struct sockaddr_un where = {.sun_family = AF_UNIX};
    snprintf(where.sun_path, sizeof where.sun_path, "%s/control.sock", server->data);
    console opened = {.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (connect(opened.socket, (struct sockaddr *)&where, sizeof where) != 0)
        cr_assert_fail("cannot reach %s:\n%s", where.sun_path, file_contents(server->process.err_path, NULL));
    return opened;
}

void console_send(console *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *line;
    int size = vasprintf(&line, format, values);
    va_end(values);
    for (char *quote = line; (quote = strchr(quote, '\''));) *quote = '"';
    line[size] = '\n';
    send(self->socket, line, (size_t)size + 1, MSG_NOSIGNAL);
    free(line);
}

const json_node *console_read(console *self) {
    const uint8_t *end;
    while (self->unread.size == 0 || !(end = memchr(self->unread.data, '\n', self->unread.size))) {
        if (poll(&(struct pollfd){.fd = self->socket, .events = POLLIN}, 1, PATIENCE_S * 1000) == 0)
            cr_assert_fail("the control socket stayed silent");
        ssize_t size = read(self->socket, buffer_reserve(&self->unread, 65536), 65536);
        if (size <= 0) return NULL;
        self->unread.size += (size_t)size;
    }
    size_t size = (size_t)(end - self->unread.data);
    problems found = {0};
    const json_node *line = json_parse(self->unread.data, size, NULL, &replies, &found);
    if (found.count > 0) cr_assert_fail("not JSON: %.*s", (int)size, (const char *)self->unread.data);
    buffer_consume(&self->unread, size + 1);
    return line;
}

void console_close(console *self) {
    close(self->socket);
    buffer_free(&self->unread);
}

const json_node *serve_ask(const served *server, const char *request) {
    console line = console_open(server);
    console_send(&line, "%s", request);
    const json_node *reply = console_read(&line);
    console_close(&line);
    if (!reply) cr_assert_fail("no reply to %s:\n%s", request, file_contents(server->process.err_path, NULL));
    return reply;
}

const json_node *serve_expect_ok(const json_node *reply) {
    if (!flag_at(reply, "ok")) cr_assert_fail("refused: %s", printed(reply));
    return reply;
}

int64_t serve_tick(const served *server) {
    return (int64_t)number_at(ADMIN(server, "{'cmd': 'status'}"), "tick");
}

void serve_await_ticks(const served *server, int64_t ticks) {
    int64_t wanted = serve_tick(server) + ticks;
    AWAIT(serve_tick(server) >= wanted);
}

/* Returns the flag's value. */
static const char *ensure_flag(const char **words, const char *flag, const char *usual) {
    for (; *words; words++)
        if (strcmp(*words, flag) == 0) return words[1];
    words[0] = flag;
    words[1] = usual;
    return usual;
}

static served start(const char *const *given, bool keeps_awake) {
    const char *words[WORDS_MAX] = {0};
    size_t count = 0;
    for (; given[count]; count++) {
        cr_assert_lt(count, WORDS_MAX - 10);
        words[count] = given[count];
    }
    if (keeps_awake) words[count] = "--set=server.sleep_empty=false";
    ensure_flag(words, "--listen", "127.0.0.1:0");
    ensure_flag(words, "--http", "127.0.0.1:0");
    ensure_flag(words, "--metrics", "127.0.0.1:0");
    served server = {.data = ensure_flag(words, "--data", temp_folder())};
    server.process = process_start(words);
    process_await(&server.process, "logs, control:");
    const json_node *status = ADMIN(&server, "{'cmd': 'status'}");
    server.listen = text_at(status, "listen");
    server.http = json_member(status, "http")->text;
    server.metrics = json_member(status, "metrics")->text;
    return server;
}

served serve_start(const char *const *given) {
    return start(given, true);
}

served serve_start_plain(const char *const *given) {
    return start(given, false);
}

outcome serve_stop(served *server) {
    outcome stopped = process_stop(&server->process, SIGTERM);
    cr_assert_eq(stopped.code, 0, "the server exited with %d:\n%s", stopped.code, stopped.err);
    return stopped;
}

outcome serve_stop_and_verify(served *server) {
    outcome stopped = serve_stop(server), verified = RUN(ORRERY, "replay", server->data);
    cr_assert_eq(verified.code, 0, "%s%s", verified.out, verified.err);
    return stopped;
}

const char *serve_log(const served *server, const char *room) {
    file_list logs = {0};
    orr_error error;
    const char *folder = text_of("%s/rooms/%s", server->data, room);
    AWAIT(file_find(folder, ".orrlog", &logs, &error) && logs.count > 0);
    const char *newest = text_of("%s", logs.paths[logs.count - 1]);
    file_list_free(&logs);
    return newest;
}
