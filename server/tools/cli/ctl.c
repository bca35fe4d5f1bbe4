#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"
#include "server/daemon/control/dispatch.h"
#include "server/daemon/net/control_socket.h"
#include "server/daemon/store/store.h"
#include "server/tools/cli/ctl_display.h"
#include "server/tools/cli/ctl_words.h"
#include "server/tools/cli/program.h"
#include "server/tools/cli/world_options.h"

#define CHUNK_BYTES 65536

typedef struct call {
    const arguments *arguments;
    int socket;
    buffer unsent, unread;
    buffer line;     /* The part of a request that has been counted so far. */
    bool relaying;   /* More requests may come from standard input. */
    bool began;      /* Some have. */
    bool raw;        /* Replies are printed as they came. */
    bool subscribed; /* Only events are of interest. */
    size_t requests, replies, refusals;
} call;

static void show_reply(call *self, const json_node *reply) {
    const json_node *error = json_member(reply, "error"), *note = json_member(reply, "note");
    if (note && note->type == JSON_TEXT) cli_fail(self->arguments, EXIT_OK, "%s", note->text);
    if (error && error->type == JSON_TEXT) {
        cli_fail(self->arguments, EXIT_BAD_INPUT, "%s", error->text);
    } else if (!self->raw && !self->subscribed) {
        buffer text = {0};
        ctl_display(reply, &text);
        fputs(buffer_text(&text), stdout);
        buffer_free(&text);
    }
}

static void take_line(call *self, const uint8_t *line, size_t size) {
    arena memory = {0};
    problems ignored = {0};
    const json_node *reply = json_parse(line, size, NULL, &memory, &ignored), *ok = json_member(reply, "ok");
    if (ok) {
        self->replies++;
        self->refusals += !ok->boolean;
        show_reply(self, reply);
    }
    if (!ok || self->raw) fwrite(line, 1, size, stdout);
    problems_free(&ignored);
    arena_free(&memory);
}

/* False at the end. */
static bool read_some(int descriptor, buffer *into) {
    ssize_t size = read(descriptor, buffer_reserve(into, CHUNK_BYTES), CHUNK_BYTES);
    if (size > 0) into->size += (size_t)size;
    return size > 0 || (size < 0 && errno == EINTR);
}

/* Call it whenever `unsent` has been refilled. */
static void count_requests(call *self) {
    if (!self->relaying) buffer_append_text(&self->unsent, "\n");
    for (size_t i = 0; i < self->unsent.size; i++) {
        buffer_append(&self->line, self->unsent.data + i, 1);
        if (self->unsent.data[i] != '\n') continue;
        self->requests += !request_is_blank(self->line.data, self->line.size - 1);
        self->line.size = 0;
    }
}

/* UTF-16 comes from a saved file and not from a live program, so it can be read to its end before any is sent. */
static bool read_requests(call *self, orr_error *error) {
    self->relaying = read_some(STDIN_FILENO, &self->unsent);
    bool wide = !self->began && text_is_utf16(self->unsent.data, self->unsent.size);
    self->began = true;
    if (!wide) return true;
    while (self->relaying) self->relaying = read_some(STDIN_FILENO, &self->unsent);
    buffer narrow = {0};
    bool sound = text_decode(self->unsent.data, self->unsent.size, &narrow, error);
    buffer_free(&self->unsent);
    self->unsent = narrow;
    return sound;
}

static bool receive(call *self) {
    size_t searched = self->unread.size, taken = 0;
    bool open = read_some(self->socket, &self->unread);
    const uint8_t *bytes = self->unread.data, *end;
    while ((end = memchr(bytes + searched, '\n', self->unread.size - searched))) {
        searched = (size_t)(end - bytes) + 1;
        take_line(self, bytes + taken, searched - taken);
        taken = searched;
    }
    if (taken > 0) buffer_consume(&self->unread, taken);
    return fflush(stdout) == 0 && open;
}

static void transmit(call *self) {
    ssize_t size = send(self->socket, self->unsent.data, self->unsent.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (size >= 0) {
        buffer_consume(&self->unsent, (size_t)size);
    } else if (errno != EAGAIN && errno != EINTR) {
        self->unsent.size = 0; /* The server has hung up, and may have said why. */
        self->relaying = false;
    }
}

/* The server hangs up once it has answered the last request, unless there is a subscription. */
static bool converse(call *self, orr_error *error) {
    for (bool open = true; open;) {
        bool sending = self->unsent.size > 0;
        if (!sending && !self->relaying) shutdown(self->socket, SHUT_WR);
        struct pollfd watched[] = {{.fd = self->socket, .events = sending ? POLLIN | POLLOUT : POLLIN},
                                   {.fd = self->relaying && !sending ? STDIN_FILENO : -1, .events = POLLIN}};
        if (poll(watched, COUNT_OF(watched), -1) < 0) continue;
        if (watched[1].revents) {
            if (!read_requests(self, error)) return false;
            count_requests(self);
        }
        if (watched[0].revents & POLLOUT) transmit(self);
        if (watched[0].revents & ~POLLOUT) open = receive(self);
    }
    return true;
}

static int connect_to_server(const arguments *given, orr_error *error) {
    const char *named = flag_text(given, "data");
    char *folder = named ? mem_text(named) : store_default_folder(error);
    int descriptor = folder ? control_socket_connect(folder, error) : -1;
    free(folder);
    return descriptor;
}

static exit_code place_call(call *self) {
    orr_error error;
    count_requests(self);
    self->socket = connect_to_server(self->arguments, &error);
    if (self->socket < 0) return cli_fail(self->arguments, EXIT_OTHER, "%s", error.message);
    bool readable = converse(self, &error);
    close(self->socket);
    if (!readable) return cli_fail(self->arguments, EXIT_BAD_INPUT, "standard input: %s", error.message);
    if (ferror(stdout)) return cli_fail(self->arguments, EXIT_OTHER, "cannot write to standard output");
    if (self->refusals > 0) return EXIT_BAD_INPUT;
    if (self->replies >= self->requests) return EXIT_OK;
    return cli_fail(self->arguments, EXIT_OTHER, "the server hung up after answering %zu of %zu requests",
                    self->replies, self->requests);
}

static exit_code ctl(const arguments *given) {
    const char *command = given->operands[0], *room = flag_text(given, "room");
    call self = {
        .arguments = given, .relaying = strcmp(command, "-") == 0, .subscribed = strcmp(command, "subscribe") == 0};
    self.raw = self.relaying || flag_given(given, "json");
    problems found = {0};
    exit_code code = EXIT_OK;
    if (strcmp(command, "help") == 0) {
        ctl_words_help(&self.unsent);
        fputs(buffer_text(&self.unsent), stdout);
    } else if (self.relaying && (room || given->operand_count > 1)) {
        code = cli_fail(given, EXIT_BAD_INPUT, "with `-`, each line names its own room and fields");
    } else if (self.relaying ||
               ctl_words_to_requests(given->operands, given->operand_count, room, &self.unsent, &found)) {
        code = place_call(&self);
    } else {
        code = cli_report(given, &found);
    }
    buffer_free(&self.unsent);
    buffer_free(&self.unread);
    buffer_free(&self.line);
    return code;
}

static const flag flags[] = {
    {"data", "DIR", "The server's data folder ($XDG_STATE_HOME/orrery)."},
    {"room", "NAME", "The room to act on, if not the default one."},
    {"json", NULL, "Print the server's replies as they came, as JSON Lines."},
    {0},
};

const cli_command ctl_command = {
    .name = "ctl",
    .summary = "Send a command to a running server. `orrery ctl help` lists the commands.",
    .operands = "COMMAND [key=value...]",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .flags = flags,
    .suggest = ctl_words_suggest,
    .run = ctl,
};
