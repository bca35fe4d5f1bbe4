#include "server/tools/cli/log_tools.h"

#include <inttypes.h>
#include <stdio.h>

#include "proto/json/script.h"
#include "server/game/replay/recorded_mode.h"

exit_code find_logs(const arguments *arguments, file_list *logs) {
    for (size_t i = 0; i < arguments->operand_count; i++) {
        size_t before = logs->count;
        orr_error error;
        bool searched = file_find(arguments->operands[i], LOG_EXTENSION, logs, &error);
        if (searched && logs->count > before) continue;
        file_list_free(logs);
        if (!searched) return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
        return cli_fail(arguments, EXIT_BAD_INPUT, "%s: found no logs (*%s) there", arguments->operands[i],
                        LOG_EXTENSION);
    }
    return EXIT_OK;
}

replay_log *open_log(const arguments *arguments, const char *path, replay_tolerance tolerance) {
    orr_error error;
    replay_log *log = replay_log_open(path, tolerance, NULL, &error);
    if (!log) cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    if (log && log->damaged)
        cli_fail(arguments, EXIT_OK, "%s: damaged at offset %" PRIu64 "; the blocks before it reach tick %" PRId64,
                 path, log->end_offset, log->last_tick);
    else if (log && !log->finished)
        cli_fail(arguments, EXIT_OK, "%s: unfinished; its whole blocks reach tick %" PRId64, path, log->last_tick);
    return log;
}

void read_log_mode(const arguments *arguments, const replay_log *log, int64_t tick, buffer *saved) {
    orr_error error;
    if (recorded_mode_at(log, tick, saved, &error) != RECORDED_MODE_OK)
        cli_fail(arguments, EXIT_OK, "%s", error.message);
}

void write_step_as_script(buffer *text, const orrlog_tick *step) {
    for (size_t i = 0; i < step->command_count; i++)
        (i < step->mode_commands ? script_write_mode_command : script_write_command)(text, step->tick,
                                                                                     &step->commands[i]);
}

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

const output_kind output_script = {"a script as Orrery wrote it, with no expectations or notes added",
                                   is_generated_script};

bool check_output(const arguments *arguments) {
    const char *out = flag_text(arguments, "output");
    if (out && !file_same(out, arguments->operands[0])) return true;
    if (out) cli_fail(arguments, EXIT_BAD_INPUT, "%s is the log being read; choose another --output", out);
    if (!out) cli_fail(arguments, EXIT_BAD_INPUT, "missing -o FILE; see '%s --help'", arguments->path);
    return false;
}

static void write_made_log(buffer *line, const made_log *log) {
    json_writer json = {.out = line};
    json_begin_object(&json, NULL);
    json_text(&json, "path", log->path);
    json_int(&json, "first_tick", log->first_tick);
    json_int(&json, "last_tick", log->last_tick);
    json_int(&json, "commands", (int64_t)log->commands);
    for (size_t i = 0; i < COUNT_OF(log->counts) && log->counts[i].name; i++)
        json_int(&json, log->counts[i].name, log->counts[i].value);
    json_end_object(&json);
}

static void describe_made_log(buffer *line, const made_log *log) {
    buffer_format(line, "%s: ticks %" PRId64 " to %" PRId64 ", commands %" PRIu64, log->path, log->first_tick,
                  log->last_tick, log->commands);
    for (size_t i = 0; i < COUNT_OF(log->counts) && log->counts[i].name; i++)
        buffer_format(line, ", %s %" PRId64, log->counts[i].name, log->counts[i].value);
}

void print_made_log(const arguments *arguments, const made_log *log) {
    buffer line = {0};
    (flag_given(arguments, "json") ? write_made_log : describe_made_log)(&line, log);
    puts(buffer_text(&line));
    buffer_free(&line);
}
