#include "tests/support/process.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/file.h"

enum { PATIENCE_S = 180, POLL_US = 2000, CANNOT_START = 127 };

static arena kept;
static const char *root;
static pid_t root_owner;
static unsigned names_used;

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) abort();
    const char *copy = arena_text(&kept, text, (size_t)length);
    free(text);
    return copy;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

/* A destructor, because it must run however Criterion leaves a test. */
__attribute__((destructor)) static void remove_root(void) {
    if (root && root_owner == getpid()) nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *temp_path(const char *name) {
    if (!root) {
        /* Short, so that a Unix socket's path fits below it. */
        static char pattern[] = "/tmp/orrery-test-XXXXXX";
        root = mkdtemp(pattern);
        root_owner = getpid();
        cr_assert_not_null(root, "cannot make a temporary folder");
    }
    return text_of("%s/%s", root, name);
}

const char *temp_folder(void) {
    const char *path = temp_path(text_of("folder-%u", names_used++));
    cr_assert_eq(mkdir(path, 0700), 0, "cannot make %s", path);
    return path;
}

const char *temp_file_bytes(const char *name, const void *bytes, size_t size) {
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        mkdir(temp_path(text_of("%.*s", (int)(slash - name), name)), 0700);
    const char *path = temp_path(name);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    cr_assert(descriptor >= 0 && file_write_all(descriptor, bytes, size), "cannot write %s", path);
    close(descriptor);
    return path;
}

const char *temp_file(const char *name, const char *text) {
    return temp_file_bytes(name, text, strlen(text));
}

static void read_whole(const char *path, buffer *contents) {
    orr_error error;
    if (!file_read(path, SIZE_MAX, contents, &error)) cr_assert_fail("%s", error.message);
}

char *file_contents(const char *path, size_t *size) {
    buffer contents = {0};
    read_whole(path, &contents);
    char *copy = arena_text(&kept, (const char *)contents.data, contents.size);
    if (size) *size = contents.size;
    buffer_free(&contents);
    return copy;
}

static void redirect(int descriptor, const char *path, int flags) {
    int opened = open(path, flags | O_CLOEXEC);
    if (opened < 0 || dup2(opened, descriptor) < 0) _exit(CANNOT_START);
}

static process start(const char *const *words, const char *input) {
    unsigned number = names_used++;
    const char *in_path = input ? temp_file(text_of(".in-%u", number), input) : "/dev/null";
    process started = {.out_path = temp_file(text_of(".out-%u", number), ""),
                       .err_path = temp_file(text_of(".err-%u", number), "")};
    started.pid = fork();
    if (started.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* A failed test must not leave a daemon behind. */
        redirect(STDIN_FILENO, in_path, O_RDONLY);
        redirect(STDOUT_FILENO, started.out_path, O_WRONLY | O_APPEND);
        redirect(STDERR_FILENO, started.err_path, O_WRONLY | O_APPEND);
        unsetenv("BXFI_MAP"); /* Criterion's mark on its own workers. */
        execvp(words[0], (char *const *)words);
        perror(words[0]);
        _exit(CANNOT_START);
    }
    cr_assert_gt(started.pid, 0, "cannot fork");
    return started;
}

process process_start(const char *const *words) {
    return start(words, NULL);
}

bool process_running(process *process) {
    int status;
    if (process->pid && waitpid(process->pid, &status, WNOHANG) == process->pid) {
        process->code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        process->pid = 0;
    }
    return process->pid != 0;
}

static const char *rest_of_line(const char *path, const char *text) {
    buffer contents = {0};
    read_whole(path, &contents);
    const char *found = strstr(buffer_text(&contents), text);
    const char *rest = found ? found + strlen(text) : "";
    const char *end = strchr(rest, '\n');
    const char *copy = end ? arena_text(&kept, rest, (size_t)(end - rest)) : NULL;
    buffer_free(&contents);
    return copy;
}

const char *process_await(process *process, const char *text) {
    for (time_t deadline = time(NULL) + PATIENCE_S;; usleep(POLL_US)) {
        bool running = process_running(process);
        const char *rest = rest_of_line(process->out_path, text);
        if (rest || (rest = rest_of_line(process->err_path, text))) return rest;
        if (!running || time(NULL) > deadline)
            cr_assert_fail("never printed '%s':\n%s", text, file_contents(process->err_path, NULL));
    }
}

outcome process_wait(process *process) {
    for (time_t deadline = time(NULL) + PATIENCE_S; process_running(process); usleep(POLL_US))
        if (time(NULL) > deadline) cr_assert_fail("never ended:\n%s", file_contents(process->err_path, NULL));
    return (outcome){process->code, file_contents(process->out_path, NULL), file_contents(process->err_path, NULL)};
}

outcome process_stop(process *process, int signal_number) {
    if (process_running(process)) kill(process->pid, signal_number);
    return process_wait(process);
}

outcome process_run(const char *const *words, const char *input) {
    process started = start(words, input);
    return process_wait(&started);
}
