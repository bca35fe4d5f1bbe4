#include <errno.h>
#include <unistd.h>

#include "base/error.h"
#include "proto/json/script.h"
#include "server/tools/cli/log_tools.h"

static bool write_opening(const replay_log *log, replay_cursor *cursor, buffer *text, orr_error *error) {
    orr_hash recorded;
    orr_world *world = replay_cursor_world(cursor, replay_log_first_mark(log), &recorded, error);
    if (!world) return false;
    orrlog_keyframe opening = {0};
    bool read = log->header.fresh || replay_cursor_keyframe(cursor, replay_log_first_mark(log), &opening, error);
    script_write_opening(text, world, !log->header.fresh, &opening.mode_saved, log->last_tick - log->first_tick);
    orrlog_keyframe_free(&opening);
    orr_world_destroy(world);
    return read;
}

static bool write_step(replay_cursor *cursor, buffer *text, orr_error *error) {
    orrlog_tick step;
    if (!replay_cursor_next(cursor, &step, error)) return false;
    write_step_as_script(text, &step);
    return true;
}

/* Nothing is simulated, so a log that diverges can be exported too. */
static exit_code write_script(const replay_log *log, int descriptor, orr_error *error) {
    enum { FLUSH_BYTES = 1 << 16 };
    replay_cursor *cursor = replay_cursor_create(log);
    buffer text = {0};
    exit_code code = write_opening(log, cursor, &text, error) ? EXIT_OK : EXIT_BAD_INPUT;
    for (bool more = true; more && code == EXIT_OK;) {
        more = replay_cursor_tick(cursor) < log->last_tick;
        if (more && !write_step(cursor, &text, error)) code = EXIT_BAD_INPUT;
        if (code != EXIT_OK || (more && text.size < FLUSH_BYTES)) continue;
        if (!file_write_all(descriptor, text.data, text.size)) {
            error_set(error, "cannot write the script: %s", strerror(errno));
            code = EXIT_OTHER;
        }
        text.size = 0;
    }
    buffer_free(&text);
    replay_cursor_destroy(cursor);
    return code;
}

static exit_code write_script_file(const replay_log *log, const char *path, orr_error *error) {
    file_draft draft;
    if (!file_draft_open(&draft, path, 0666, error)) return EXIT_OTHER;
    exit_code code = write_script(log, draft.descriptor, error);
    if (code == EXIT_OK && !file_draft_commit(&draft, error)) code = EXIT_OTHER;
    file_draft_discard(&draft);
    return code;
}

static exit_code run(const arguments *arguments) {
    const char *out = flag_text(arguments, "output");
    if (out && strcmp(out, "-") == 0) out = NULL;
    if (out && !check_output(arguments)) return EXIT_BAD_INPUT;
    replay_log *log = open_log(arguments, arguments->operands[0], REPLAY_INTACT);
    if (!log) return EXIT_BAD_INPUT;
    orr_error error;
    exit_code code = out ? write_script_file(log, out, &error) : write_script(log, STDOUT_FILENO, &error);
    replay_log_close(log);
    return code == EXIT_OK ? code : cli_fail(arguments, code, "%s", error.message);
}

const cli_command log_export_command = {
    .name = "export",
    .summary = "Print a log as a script that 'orrery run --script' plays to the same match.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags =
        (const flag[]){
            {"output", "FILE", "Write the script here; - is standard output.", 'o', .writes = &output_script},
            {"json", NULL, "Accepted as elsewhere; a script is always JSON."},
            {0},
        },
    .run = run,
};
