#include "server/tools/cli/log_tools.h"

#include <inttypes.h>
#include <stdio.h>

#include "proto/json/writer.h"
#include "server/game/replay/recorded_mode.h"
#include "server/tools/report/report.h"

exit_code find_logs(const arguments *arguments, file_list *logs) {
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (find_files(arguments, arguments->operands[i], "log", (const char *[]){LOG_EXTENSION, NULL}, logs)) continue;
        file_list_free(logs);
        return EXIT_BAD_INPUT;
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

exit_code with_log(const arguments *arguments, replay_tolerance tolerance, log_tool *tool) {
    replay_log *log = open_log(arguments, arguments->operands[0], tolerance);
    exit_code code = log ? tool(arguments, log) : EXIT_BAD_INPUT;
    replay_log_close(log);
    return code;
}

mode_code *log_mode_files(const replay_log *log) {
    return log->header.mode_source.size > 0 ? mode_code_unpack(&log->header.mode_source, &(orr_error){0}) : NULL;
}

void read_log_mode(const arguments *arguments, const replay_log *log, int64_t tick, buffer *saved) {
    orr_error error;
    if (recorded_mode_at(log, tick, saved, &error) != RECORDED_MODE_OK)
        cli_fail(arguments, EXIT_OK, "%s", error.message);
}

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
