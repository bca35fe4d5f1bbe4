#include "client/view/replay_server.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "proto/json/reader.h"

#define POLL_US 5000
#define REPLY_BYTES_MAX 65536

/* The one that was installed or built with this program, before any other. */
static void exec_orrery(const char *const *words) {
    char *self = realpath("/proc/self/exe", NULL);
    const char *folder = self ? dirname(self) : NULL, *places[] = {"orrery", "../server/orrery"};
    for (size_t i = 0; folder && i < COUNT_OF(places); i++) {
        char *path = mem_format("%s/%s", folder, places[i]);
        execv(path, (char *const *)words);
        free(path);
    }
    free(self);
    execvp(words[0], (char *const *)words);
}

/* The password keeps out the machine's other users, who can reach any loopback port. */
static _Noreturn void become_server(const arguments *arguments, const char *log, const char *data,
                                    const char *password) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setenv("ORRERY_PASSWORD", password, 1);
    unsetenv("ORRERY_SPECTATOR_PASSWORD");
    unsetenv("NOTIFY_SOCKET");
    exec_orrery((const char *[]){"orrery", "serve", "--replay", log, "--paused", "--data", data, "--listen=127.0.0.1:0",
                                 "--http=off", "--log-level=warn", "--set=server.join_access=password",
                                 "--set=server.spectate_access=password", "--set=server.message_rate_max=1000000",
                                 NULL});
    _exit((int)cli_fail(arguments, EXIT_OTHER, "playing a log needs the orrery program, beside this one or in PATH: %s",
                        strerror(errno)));
}

/* Asks the control socket where the server listens. False until it answers. */
static bool ask_address(int data_fd, address *listening) {
    static const char request[] = "{\"cmd\": \"status\"}\n";
    struct sockaddr_un where = {.sun_family = AF_UNIX};
    snprintf(where.sun_path, sizeof where.sun_path, "/proc/self/fd/%d/control.sock", data_fd);
    int control = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    char reply[REPLY_BYTES_MAX];
    bool asked = connect(control, (struct sockaddr *)&where, sizeof where) == 0 &&
                 send(control, request, strlen(request), MSG_NOSIGNAL) > 0 && shutdown(control, SHUT_WR) == 0;
    ssize_t size = asked ? recv(control, reply, sizeof reply, MSG_WAITALL) : 0;
    close(control);
    if (size <= 0) return false;

    arena memory = {0};
    problems ignored = {0};
    const json_node *text = json_member(json_parse(reply, (size_t)size, NULL, &memory, &ignored), "listen");
    bool found = text && text->type == JSON_TEXT && address_parse(text->text, 0, listening, &(orr_error){0});
    problems_free(&ignored);
    arena_free(&memory);
    return found;
}

static exit_code await_address(const char *data, pid_t *server, address *listening) {
    int data_fd = open(data, O_PATH | O_CLOEXEC), status = 0;
    while (*server && !ask_address(data_fd, listening)) {
        if (waitpid(*server, &status, WNOHANG) != 0) *server = 0;
        usleep(POLL_US);
    }
    close(data_fd);
    if (*server) return EXIT_OK;
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_OTHER;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

exit_code replay_server_start(const arguments *arguments, const char *log, link_options *link, pid_t *server) {
    uint64_t secret[2];
    const char *temporary = getenv("TMPDIR");
    char *data = mem_format("%s/orrery-view-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (getentropy(secret, sizeof secret) != 0 || !mkdtemp(data)) {
        cli_fail(arguments, EXIT_OTHER, "%s: cannot create the folder: %s", data, strerror(errno));
        free(data);
        return EXIT_OTHER;
    }
    snprintf(link->hello.password, sizeof link->hello.password, "%016" PRIx64 "%016" PRIx64, secret[0], secret[1]);
    pid_t child = fork();
    if (child == 0) become_server(arguments, log, data, link->hello.password);
    *server = child > 0 ? child : 0;
    exit_code code = child > 0 ? await_address(data, server, &link->address)
                               : cli_fail(arguments, EXIT_OTHER, "cannot start a process: %s", strerror(errno));
    /* A replay records nothing. With its folder gone at once, not even a killed viewer leaves one behind. */
    nftw(data, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    free(data);
    return code;
}

void replay_server_stop(pid_t server) {
    if (!server) return;
    kill(server, SIGKILL); /* It has nothing to save, and may be deep in a seek. */
    waitpid(server, NULL, 0);
}
