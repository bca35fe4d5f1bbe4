#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "server/tools/cli/log_tools.h"
#include "server/tools/logs/child.h"
#include "server/tools/logs/shrink.h"

enum { RUNS_DEFAULT = 2000, SHELL_CANNOT_EXECUTE = 126, SHELL_NOT_FOUND = 127 };

typedef struct session {
    const arguments *arguments;
    const char **words; /* The command, naming the candidate. */
    arena memory;
    int failing_code;
    bool told_apart; /* Some candidate did not fail. */
    int64_t runs, runs_max;
    made_log best; /* Without a path until some candidate has failed. */
} session;

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal_number) {
    interrupted = signal_number;
}

/* `{}` stands for the log, and so does the name of the input or the output. Failing those, it goes last. */
static const char **command_for(session *session, const char *path) {
    const arguments *arguments = session->arguments;
    size_t count = 0;
    while (arguments->rest[count]) count++;
    const char **words = arena_alloc(&session->memory, count + 2, sizeof *words);
    bool named = false;
    for (size_t i = 0; i < count; i++) {
        const char *word = arguments->rest[i];
        if (file_same(word, arguments->operands[0]) || strcmp(word, flag_text(arguments, "output")) == 0) word = "{}";
        buffer text = {0};
        for (const char *mark; (mark = strstr(word, "{}")); word = mark + 2, named = true)
            buffer_format(&text, "%.*s%s", (int)(mark - word), word, path);
        buffer_append_text(&text, word);
        words[i] = arena_text(&session->memory, buffer_text(&text), text.size);
        buffer_free(&text);
    }
    if (!named) words[count] = path;
    return words;
}

/* Another exit code is another failure, most likely of a log that no longer makes sense to the command. */
static shrink_answer test(void *context) {
    session *session = context;
    orr_error error;
    int code;
    if (interrupted || session->runs == session->runs_max) return SHRINK_STOP;
    session->runs++;
    if (!child_run(session->words, NULL, &interrupted, &code, &error)) {
        cli_fail(session->arguments, EXIT_OTHER, "%s", error.message);
        return SHRINK_STOP;
    }
    session->told_apart |= code != session->failing_code;
    return interrupted ? SHRINK_STOP : code == session->failing_code ? SHRINK_STILL_FAILS : SHRINK_PASSES;
}

static void improved(void *context, const replay_log *best, size_t players, uint64_t commands) {
    session *session = context;
    session->best = (made_log){flag_text(session->arguments, "output"),
                               best->first_tick,
                               best->last_tick,
                               commands,
                               {{"players", (int64_t)players}, {"runs"}}};
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\rrun %" PRId64 ": ticks %" PRId64 " to %" PRId64 ", commands %" PRIu64 ", players %zu\033[K",
                session->runs, best->first_tick, best->last_tick, commands, players);
}

static bool copy_file(const char *from, const char *to, orr_error *error) {
    buffer bytes = {0};
    bool copied = file_read(from, SIZE_MAX, &bytes, error) && file_replace(to, bytes.data, bytes.size, 0666, error);
    buffer_free(&bytes);
    return copied;
}

static exit_code keep_best(const session *session, const char *best_path) {
    const arguments *arguments = session->arguments;
    const char *out = flag_text(arguments, "output");
    orr_error error;
    if (!session->best.path && interrupted) return cli_fail(arguments, EXIT_OTHER, "interrupted");
    if (!session->best.path)
        return cli_fail(arguments, EXIT_BAD_INPUT,
                        "the command stops failing once this build has recorded the log again; to shrink a "
                        "divergence, shrink with the build that passes and make the one that fails the command");
    if (!copy_file(best_path, out, &error)) return cli_fail(arguments, EXIT_OTHER, "%s", error.message);
    made_log best = session->best;
    best.counts[1].value = session->runs;
    print_made_log(arguments, &best);
    if (interrupted) return cli_fail(arguments, EXIT_OTHER, "interrupted; %s is the smallest so far", out);
    if (session->runs == session->runs_max)
        cli_fail(arguments, EXIT_OK, "stopped by --runs; it may shrink further");
    else if (!session->told_apart)
        cli_fail(arguments, EXIT_OK,
                 "the command failed on every candidate; check that it reads {} and fails for the reason you mean");
    return EXIT_OK;
}

/* The command sees a copy, so nothing that it does can reach the input. */
static exit_code learn_failure(session *session, const replay_log *log, const char *candidate, orr_error *error) {
    if (!copy_file(log->path, candidate, error)) return EXIT_OTHER;
    if (!child_run(session->words, NULL, &interrupted, &session->failing_code, error)) return EXIT_BAD_INPUT;
    if (session->failing_code == SHELL_CANNOT_EXECUTE || session->failing_code == SHELL_NOT_FOUND) {
        error_set(error, "the command exits with %d, which means that a program in it could not be run",
                  session->failing_code);
        return EXIT_BAD_INPUT;
    }
    if (session->failing_code != 0) return EXIT_OK;
    error_set(error, "the command does not fail on %s, so there is nothing to keep", log->path);
    return EXIT_BAD_INPUT;
}

static exit_code shrink_in(session *session, const replay_log *log, const char *folder) {
    char *best = mem_format("%s/best" LOG_EXTENSION, folder);
    char *candidate = mem_format("%s/candidate" LOG_EXTENSION, folder);
    session->words = command_for(session, candidate);
    shrink_task task = {best, candidate, flag_given(session->arguments, "keep-start"), test, improved, session};
    orr_error error;
    exit_code code = learn_failure(session, log, candidate, &error);
    if (code == EXIT_OK) code = shrink(log, &task, &error);
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
    code = code == EXIT_OK ? keep_best(session, best) : cli_fail(session->arguments, code, "%s", error.message);
    unlink(best);
    unlink(candidate);
    free(best);
    free(candidate);
    return code;
}

static exit_code shrink_log(session *session, const replay_log *log) {
    const arguments *arguments = session->arguments;
    orr_error error;
    file_draft trial; /* Finding out at the end would waste all the work. */
    if (!file_draft_open(&trial, flag_text(arguments, "output"), 0666, &error))
        return cli_fail(arguments, EXIT_OTHER, "%s", error.message);
    file_draft_discard(&trial);
    struct sigaction action = {.sa_handler = note_interruption};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    const char *parent = getenv("TMPDIR");
    char *folder = mem_format("%s/orrery-shrink-XXXXXX", parent && *parent ? parent : "/tmp");
    exit_code code = mkdtemp(folder) ? shrink_in(session, log, folder)
                                     : cli_fail(arguments, EXIT_OTHER, "cannot make %s: %s", folder, strerror(errno));
    rmdir(folder);
    free(folder);
    return code;
}

static exit_code run(const arguments *arguments) {
    session session = {.arguments = arguments, .runs_max = RUNS_DEFAULT};
    if (!check_output(arguments) || !flag_integer(arguments, "runs", 1, ORR_INT_MAX, &session.runs_max))
        return EXIT_BAD_INPUT;
    if (!arguments->rest[0]) return cli_fail(arguments, EXIT_BAD_INPUT, "missing the command that fails, after --");
    replay_log *log = open_log(arguments, arguments->operands[0], REPLAY_INTACT);
    exit_code code = log ? shrink_log(&session, log) : EXIT_BAD_INPUT;
    replay_log_close(log);
    arena_free(&session.memory);
    return code;
}

const cli_command log_shrink_command = {
    .name = "shrink",
    .summary = "Drop ticks, players and commands for as long as COMMAND still fails on the log, which is {} or last.",
    .operands = "LOG -- COMMAND...",
    .operands_min = 1,
    .operands_max = 1,
    .takes_rest = true,
    .flags =
        (const flag[]){
            {"output", "FILE", "The smallest log that still fails. Required.", 'o', .writes = &output_log},
            {"keep-start", NULL, "Keep the first tick, so that early causes stay commands and not state."},
            {"runs", "N", "Run the command at most this often (default 2000)."},
            LOG_FLAG_JSON,
            {0},
        },
    .run = run,
};
