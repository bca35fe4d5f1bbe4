/* A log as a script: the whole of it, exported, or a stretch as a scenario to test. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "host/file.h"
#include "proto/json/script.h"
#include "server/game/mode/load.h"
#include "server/tools/cli/log_tools.h"
#include "server/tools/cli/world_options.h"

/* How the comments of a scenario begin. */
#define SCENARIO_HEADING "// Ticks "
#define SCENARIO_GUIDE "// The next line is the world at the start. Expectations go at the end of the file.\n"
#define SCENARIO_ADVICE "// Say what should be true, as these would, and check it with `orrery test`.\n"
#define SCENARIO_EXAMPLE "// {\"tick\": "

/* A hand writes a script with spaces, expectations or comments of its own. */
static bool is_generated_script(byte_span text) {
    size_t objects = 0;
    for (const uint8_t *end; text.size > 0; text.size -= (size_t)(end + 1 - text.data), text.data = end + 1) {
        end = memchr(text.data, '\n', text.size);
        if (!end) return false;
        size_t length = (size_t)(end - text.data);
        bool ours = false;
        if (text.data[0] == '/') {
            static const char *const comments[] = {SCENARIO_HEADING, SCENARIO_GUIDE, SCENARIO_ADVICE, SCENARIO_EXAMPLE};
            for (size_t i = 0; i < COUNT_OF(comments); i++) ours |= bytes_begin_with(text, comments[i]);
        } else if (objects++ == 0) {
            ours = memmem(text.data, length, "\"bots\":0}", 9);
        } else {
            ours =
                bytes_begin_with(text, "{\"tick\":") && memmem(text.data, length, ",\"cmd\":\"", 8) && end[-1] == '}';
        }
        if (!ours) return false;
    }
    return objects > 0;
}

static const output_kind output_script = {"a script as Orrery wrote it, with no expectations or notes added",
                                          is_generated_script};

/* NULL for standard output. */
static const char *output_path(const arguments *arguments) {
    const char *out = flag_text(arguments, "output");
    return out && strcmp(out, "-") != 0 ? out : NULL;
}

/* Appends the next step's commands as lines, and counts them. */
static bool write_step(replay_cursor *cursor, buffer *text, uint64_t *commands, orr_error *error) {
    orrlog_tick step;
    if (!replay_cursor_next(cursor, &step, error)) return false;
    for (size_t i = 0; i < step.command_count; i++)
        (i < step.mode_commands ? script_write_mode_command : script_write_command)(text, step.tick, &step.commands[i]);
    *commands += step.command_count;
    return true;
}

/* ---- Scenarios ---- */

static void write_heading(const replay_log *log, int64_t from, int64_t to, buffer *text) {
    char times[2][TIMELINE_TEXT_SIZE];
    buffer_format(text, SCENARIO_HEADING "%" PRId64 " to %" PRId64 " (%s to %s) of ", from, to,
                  timeline_format(log_timeline(log), from, times[0]), timeline_format(log_timeline(log), to, times[1]));
    text_append_printable(text, log->path);
    buffer_append_text(text, "\n" SCENARIO_GUIDE);
}

/* The way from a script's folder to a file of the working folder. The caller frees it. */
static char *path_from_script(const char *script, const char *name) {
    char *beside = path_beside(script, "."), *from = realpath(beside, NULL), *here = realpath(".", NULL);
    buffer path = {0};
    size_t depth = here ? strlen(here) : 0;
    if (from && here && strncmp(from, here, depth) == 0 && (from[depth] == '/' || !from[depth])) {
        for (const char *at = from + depth; *at; at++) buffer_append_text(&path, *at == '/' ? "../" : "");
    } else if (here) {
        buffer_format(&path, "%s/", here);
    }
    char *found = mem_format("%s%s", buffer_text(&path), name);
    buffer_free(&path);
    free(here);
    free(from);
    free(beside);
    return found;
}

/* A log has only the name of its mode's file. That is looked for in the working folder, beside the script, and among
 * the shipped modes. One that is not found is named all the same, so that no test passes without its Lua. */
static void write_mode_name(json_writer *json, const replay_log *log, const char *script) {
    mode_code *mode = log_mode_files(log);
    if (!mode) return;
    const char *name = path_file_name(mode_code_name(mode));
    char *folder = mode_shipped_folder(), *shipped = mem_format("%s/%s", folder, name);
    char *beside = path_beside(script, name), *given;
    if (access(name, F_OK) == 0)
        given = path_from_script(script, name);
    else if (access(beside, F_OK) != 0 && access(shipped, F_OK) == 0)
        given = mem_format("%.*s", (int)strcspn(name, "."), name);
    else
        given = mem_text(name);
    json_text(json, "mode", given);
    free(given);
    free(beside);
    free(shipped);
    free(folder);
    mode_code_release(mode);
}

/* The config is left inside the state, where a designer's --config outranks it. But that file's bots would take
 * over the recorded ships. */
static void write_scenario_opening(const replay_log *log, const made_log *made, orr_world *world, const buffer *mode,
                                   buffer *text) {
    json_writer json = {.out = text};
    json_begin_object(&json, NULL);
    write_mode_name(&json, log, made->path);
    json_int(&json, "ticks", made->last_tick - made->first_tick);
    json_raw(&json, "config", "{\"bots\":0}");
    json_write_dump(&json, "state", world, mode);
    json_end_object(&json);
    json_end_line(&json);
}

static void write_examples(int64_t to, buffer *text) {
    buffer_append_text(text, SCENARIO_ADVICE);
    buffer_format(text, SCENARIO_EXAMPLE "%" PRId64 ", \"expect\": \"events.death[ship=1].count\", \"equals\": 0}\n",
                  to);
    buffer_format(text, SCENARIO_EXAMPLE "%" PRId64 ", \"expect\": \"ships[id=1].hp\", \"min\": 1}\n", to);
}

/* Only the way to the first tick is simulated, so the stretch itself may be one that this build plays otherwise. */
static exit_code write_scenario(const arguments *arguments, const replay_log *log, made_log *made, buffer *text,
                                orr_error *error) {
    replayer *replayer = replay_attach(log);
    replay_status status = replay_seek(replayer, made->first_tick, error);
    buffer mode = {0};
    if (status == REPLAY_OK) {
        read_log_mode(arguments, log, made->first_tick, &mode);
        write_scenario_opening(log, made, replay_world(replayer), &mode, text);
    }
    buffer_free(&mode);
    replay_close(replayer);
    if (status != REPLAY_OK) return replay_exit_code(status);

    replay_cursor *cursor = replay_cursor_create(log);
    bool read = replay_cursor_skip_to(cursor, made->first_tick, error);
    while (read && replay_cursor_tick(cursor) < made->last_tick)
        read = write_step(cursor, text, &made->commands, error) &&
               (text->size < SCRIPT_BYTES_MAX || FAIL(error, "that is too long for a script; narrow --from and --to"));
    replay_cursor_destroy(cursor);
    return read ? EXIT_OK : EXIT_BAD_INPUT;
}

static exit_code make_scenario(const arguments *arguments, const replay_log *log) {
    const char *out = output_path(arguments);
    made_log made = {out};
    if (!flag_stretch(arguments, "from", log_timeline(log), &made.first_tick, &made.last_tick)) return EXIT_BAD_INPUT;
    buffer text = {0};
    orr_error error;
    write_heading(log, made.first_tick, made.last_tick, &text);
    exit_code code = write_scenario(arguments, log, &made, &text, &error);
    write_examples(made.last_tick, &text);
    if (code == EXIT_OK && out && !file_replace(out, text.data, text.size, 0666, &error)) code = EXIT_OTHER;
    if (code != EXIT_OK)
        cli_fail(arguments, code, "%s", error.message);
    else if (out)
        print_made_log(arguments, &made);
    else
        cli_print(&text);
    buffer_free(&text);
    return code;
}

static exit_code run_scenario(const arguments *arguments) {
    if (output_path(arguments) && !check_output(arguments)) return EXIT_BAD_INPUT;
    return with_log(arguments, REPLAY_INTACT, make_scenario);
}

const cli_command log_scenario_command = {
    .name = "scenario",
    .summary = "Turn a stretch of a log into a script for 'orrery test', ready for an expectation.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags =
        (const flag[]){
            LOG_FLAG_FROM,
            LOG_FLAG_TO,
            {"output", "FILE", "Write the script here (default: standard output).", 'o', .writes = &output_script},
            LOG_FLAG_JSON,
            {0},
        },
    .run = run_scenario,
};

/* ---- Exports ---- */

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

/* Nothing is simulated, so a log that diverges can be exported too. */
static exit_code write_script(const replay_log *log, int descriptor, orr_error *error) {
    enum { FLUSH_BYTES = 1 << 16 };
    replay_cursor *cursor = replay_cursor_create(log);
    buffer text = {0};
    exit_code code = write_opening(log, cursor, &text, error) ? EXIT_OK : EXIT_BAD_INPUT;
    for (bool more = true; more && code == EXIT_OK;) {
        more = replay_cursor_tick(cursor) < log->last_tick;
        if (more && !write_step(cursor, &text, &(uint64_t){0}, error)) code = EXIT_BAD_INPUT;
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

static exit_code export_log(const arguments *arguments, const replay_log *log) {
    const char *out = output_path(arguments);
    orr_error error;
    file_draft draft = {0};
    if (out && !file_draft_open(&draft, out, 0666, &error)) return cli_fail(arguments, EXIT_OTHER, "%s", error.message);
    exit_code code = write_script(log, out ? draft.descriptor : STDOUT_FILENO, &error);
    if (out && code == EXIT_OK && !file_draft_commit(&draft, &error)) code = EXIT_OTHER;
    file_draft_discard(&draft);
    return code == EXIT_OK ? code : cli_fail(arguments, code, "%s", error.message);
}

static exit_code run_export(const arguments *arguments) {
    if (output_path(arguments) && !check_output(arguments)) return EXIT_BAD_INPUT;
    return with_log(arguments, REPLAY_INTACT, export_log);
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
    .run = run_export,
};
