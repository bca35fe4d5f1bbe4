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
    orr_error ignored;
    mode_code *mode = log->header.mode_source.size > 0 ? mode_code_unpack(&log->header.mode_source, &ignored) : NULL;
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
static void write_opening(const replay_log *log, const made_log *made, orr_world *world, const buffer *mode,
                          buffer *text) {
    json_writer json = {.out = text};
    json_begin_object(&json, NULL);
    write_mode_name(&json, log, made->path);
    json_int(&json, "ticks", made->last_tick - made->first_tick);
    json_raw(&json, "config", "{\"bots\":0}");
    json_write_dump_with(&json, "state", world, mode);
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
static exit_code write_script(const arguments *arguments, const replay_log *log, made_log *made, buffer *text,
                              orr_error *error) {
    replayer *replayer = replay_attach(log);
    replay_status status = replay_seek(replayer, made->first_tick, error);
    buffer mode = {0};
    if (status == REPLAY_OK) {
        read_log_mode(arguments, log, made->first_tick, &mode);
        write_opening(log, made, replay_world(replayer), &mode, text);
    }
    buffer_free(&mode);
    replay_close(replayer);
    if (status != REPLAY_OK) return replay_exit_code(status);

    replay_cursor *cursor = replay_cursor_create(log);
    bool read = replay_cursor_skip_to(cursor, made->first_tick, error);
    orrlog_tick step;
    while (read && replay_cursor_tick(cursor) < made->last_tick && (read = replay_cursor_next(cursor, &step, error))) {
        write_step_as_script(text, &step);
        made->commands += step.command_count;
        read = text->size < SCRIPT_BYTES_MAX || FAIL(error, "that is too long for a script; narrow --from and --to");
    }
    replay_cursor_destroy(cursor);
    return read ? EXIT_OK : EXIT_BAD_INPUT;
}

static exit_code make_scenario(const arguments *arguments, const replay_log *log, const char *out) {
    made_log made = {out};
    if (!flag_stretch(arguments, "from", log_timeline(log), &made.first_tick, &made.last_tick)) return EXIT_BAD_INPUT;
    buffer text = {0};
    orr_error error;
    write_heading(log, made.first_tick, made.last_tick, &text);
    exit_code code = write_script(arguments, log, &made, &text, &error);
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

static exit_code run(const arguments *arguments) {
    const char *out = flag_text(arguments, "output");
    if (out && strcmp(out, "-") == 0) out = NULL;
    if (out && !check_output(arguments)) return EXIT_BAD_INPUT;
    replay_log *log = open_log(arguments, arguments->operands[0], REPLAY_INTACT);
    exit_code code = log ? make_scenario(arguments, log, out) : EXIT_BAD_INPUT;
    replay_log_close(log);
    return code;
}

const cli_command log_scenario_command = {
    .name = "scenario",
    .summary = "Turn a stretch of a log into a script for 'orrery test', ready for an expectation.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags =
        (const flag[]){
            {"from", "TICK", "Start with the state at this tick, or at a time such as 2:50 (default: the first)."},
            {"to", "TICK", "End with the state at this tick or time (default: the last)."},
            {"output", "FILE", "Write the script here (default: standard output).", 'o', .writes = &output_script},
            LOG_FLAG_JSON,
            {0},
        },
    .run = run,
};
