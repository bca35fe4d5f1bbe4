#include "server/tools/logs/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

enum { OUTPUT_MAX_BYTES = 1 << 30, CHUNK_BYTES = 1 << 16 };

static int spawn(const char *const *words, int output, pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output >= 0 ? output : STDERR_FILENO, STDOUT_FILENO);
    int failure = posix_spawnp(pid, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void collect(int descriptor, buffer *out) {
    while (out->size < OUTPUT_MAX_BYTES) {
        ssize_t size = read(descriptor, buffer_reserve(out, CHUNK_BYTES), CHUNK_BYTES);
        if (size == 0 || (size < 0 && errno != EINTR)) return;
        if (size > 0) out->size += (size_t)size;
    }
}

bool child_run(const char *const *words, buffer *out, const volatile sig_atomic_t *stop, int *code, orr_error *error) {
    int ends[2] = {-1, -1};
    if (out && pipe2(ends, O_CLOEXEC) != 0) return FAIL(error, "cannot run %s: %s", words[0], strerror(errno));
    pid_t pid;
    int failure = spawn(words, ends[1], &pid);
    if (out) {
        close(ends[1]);
        collect(ends[0], out);
        close(ends[0]);
    }
    if (failure) return FAIL(error, "cannot run %s: %s", words[0], strerror(failure));
    int status = 0;
    do {
        if (stop && *stop) kill(pid, SIGKILL);
    } while (waitpid(pid, &status, 0) < 0 && errno == EINTR);
    *code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return true;
}
