#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "proto/json/script.h"
#include "server/tools/cli/log_tools.h"
#include "server/tools/cli/world_options.h"
#include "server/tools/logs/log_diff.h"

/* A log, or a dump; and for a log, the dump of the tick being compared. */
typedef struct operand {
    replay_log *log;
    dump dump;
} operand;

/* Only a regular file is looked into, because a pipe cannot be read twice. */
static bool is_log(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    uint8_t bytes[ORRLOG_PREAMBLE_SIZE] = {0};
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    uint32_t format;
    const char *extension = strrchr(path, '.');
    return orrlog_preamble_read(bytes, size, &format) != ORRLOG_PREAMBLE_FOREIGN ||
           (extension && strcmp(extension, LOG_EXTENSION) == 0);
}

static bool read_dump(const arguments *arguments, const char *path, dump *dump) {
    buffer text = {0};
    problems problems = {0};
    orr_error error;
    if (file_read_json(path, SCRIPT_BYTES_MAX, &text, &error))
        parse_dump(&text, path, dump, &problems);
    else
        problems_add(&problems, (place){0}, "%s", error.message);
    bool read = problems.count == 0;
    if (!read) cli_report(arguments, &problems);
    buffer_free(&text);
    return read;
}

static bool open_operand(const arguments *arguments, const char *path, operand *operand) {
    if (!is_log(path)) return read_dump(arguments, path, &operand->dump);
    operand->log = open_log(arguments, path, REPLAY_INTACT);
    return operand->log;
}

static replay_status seek_operand(operand *operand, int64_t tick, orr_error *error) {
    if (!operand->log) return REPLAY_OK;
    orrlog_keyframe world;
    replay_status status = recorded_world_at(operand->log, tick, &world, error);
    if (status == REPLAY_OK) operand->dump = (dump){.config = world.config, .state = world.state, .tick = tick};
    return status;
}

/* A log is taken at `tick`, or else at the tick of the dump beside it. */
static replay_status diff_states(operand both[2], int64_t tick, explanation *out, orr_error *error) {
    for (size_t i = 0; i < 2; i++) {
        replay_status status = seek_operand(&both[i], tick < 0 ? both[1 - i].dump.tick : tick, error);
        if (status != REPLAY_OK) return status;
    }
    side a = {"A", both[0].dump.config, both[0].dump.state}, b = {"B", both[1].dump.config, both[1].dump.state};
    size_t count = explain_states(out, "The states differ in", a, b, 0);
    count += explain_configs(out, a, b);
    if (count == 0) return REPLAY_OK;
    json_writer json = explanation_json(out);
    json_int(&json, "tick", both[0].dump.tick);
    error_set(error, "%zu difference%s at tick %" PRId64, count, count == 1 ? "" : "s", both[0].dump.tick);
    return REPLAY_DIVERGED;
}

static void print_result(const arguments *arguments, bool same, const char *message, explanation *details) {
    if (!flag_given(arguments, "json")) {
        printf("%s\n%s", message, buffer_text(&details->text));
        return;
    }
    json_writer json = explanation_json(details);
    json_bool(&json, "same", same);
    json_text(&json, "message", message);
    printf("{%s}\n", buffer_text(&details->members));
}

static exit_code compare(const arguments *arguments, operand both[2]) {
    const replay_log *first_log = both[0].log ? both[0].log : both[1].log;
    if (flag_given(arguments, "tick") && !first_log)
        return cli_fail(arguments, EXIT_BAD_INPUT, "--tick chooses a tick of a log, and both of these are dumps");
    int64_t tick = -1;
    if (first_log && !flag_tick(arguments, "tick", log_timeline(first_log), &tick)) return EXIT_BAD_INPUT;
    explanation details = {0};
    orr_error error;
    replay_status status = both[0].log && both[1].log && tick < 0 ? log_diff(both[0].log, both[1].log, &details, &error)
                                                                  : diff_states(both, tick, &details, &error);
    if (status == REPLAY_FAILED) {
        cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    } else {
        print_result(arguments, status == REPLAY_OK, status == REPLAY_OK ? "no difference" : error.message, &details);
    }
    explanation_free(&details);
    return replay_exit_code(status);
}

static exit_code run(const arguments *arguments) {
    operand both[2] = {{0}};
    bool opened = open_operand(arguments, arguments->operands[0], &both[0]) &&
                  open_operand(arguments, arguments->operands[1], &both[1]);
    exit_code code = opened ? compare(arguments, both) : EXIT_BAD_INPUT;
    for (size_t i = 0; i < 2; i++) {
        replay_log_close(both[i].log);
        dump_free(&both[i].dump);
    }
    return code;
}

const cli_command diff_command = {
    .name = "diff",
    .summary = "Find the first difference between two logs or dumps.",
    .operands = "A B",
    .operands_min = 2,
    .operands_max = 2,
    .flags =
        (const flag[]){
            {"tick", "TICK", "Compare logs only at this tick, or at a time into the first such as 2:50."},
            {"json", NULL, "Print the result as one JSON object."},
            {0},
        },
    .run = run,
};
