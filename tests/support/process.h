/* Real programs and real files for tests. Whatever goes wrong in here fails the test.
 * Memory, folders and processes are released when the test's process ends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/types.h>

#define ORRERY (BUILD_ROOT "/server/orrery")
#define ORRERY_CLIENT (BUILD_ROOT "/client/orrery-client")

/* An argument vector: WORDS(ORRERY, "run", "--ticks", "5"). */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Runs a program to its end: RUN(ORRERY, "config").out */
#define RUN(...) process_run(WORDS(__VA_ARGS__), NULL)

#define assert_contains(text, part)                                                  \
    do {                                                                             \
        const char *whole_ = (text), *part_ = (part);                                \
        cr_assert_not_null(strstr(whole_, part_), "no '%s' in:\n%s", part_, whole_); \
    } while (0)

typedef struct outcome {
    int code; /* The exit code, or 128 plus the signal that ended it. */
    const char *out, *err;
} outcome;

/* A program in the background. Its output goes to files, so it never blocks on a test that is not reading. */
typedef struct process {
    pid_t pid; /* 0 once it has ended. */
    int code;
    const char *out_path, *err_path;
} process;

/* `input` is its standard input, or NULL for none. A name without a slash is looked up in PATH. */
outcome process_run(const char *const *words, const char *input);
process process_start(const char *const *words);
bool process_running(process *process);
/* Waits until stdout or stderr holds a whole line with `text` in it. Returns what follows `text` on that line. */
const char *process_await(process *process, const char *text);
outcome process_wait(process *process);
/* Sends the signal, then waits. */
outcome process_stop(process *process, int signal_number);

/* A new empty folder. */
const char *temp_folder(void);
/* A path in this test's own folder. Nothing is created. */
const char *temp_path(const char *name);
/* Writes a file there, making the folders in `name`, and returns its path. */
const char *temp_file(const char *name, const char *text);
const char *temp_file_bytes(const char *name, const void *bytes, size_t size);
/* A file's contents, terminated. `size` may be NULL. */
char *file_contents(const char *path, size_t *size);
/* Formats text that lasts as long as the test. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
