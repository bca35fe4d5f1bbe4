
#include "proto/json/dump.h"
#include "server/tools/cli/log_tools.h"
#include "server/tools/cli/world_options.h"

static exit_code print_dump(const arguments *arguments, const replay_log *log) {
    int64_t tick = log->last_tick;
    if (!flag_tick(arguments, "tick", log_timeline(log), &tick)) return EXIT_BAD_INPUT;
    replayer *replayer = replay_attach(log);
    orr_error error;
    replay_status status = replay_seek(replayer, tick, &error);
    if (status != REPLAY_OK)
        cli_fail(arguments, replay_exit_code(status), "%s%s", error.message,
                 status == REPLAY_DIVERGED ? "; this is the state that this build reaches" : "");
    if (status != REPLAY_FAILED) {
        buffer text = {0}, mode = {0};
        json_writer json = {.out = &text};
        read_log_mode(arguments, log, tick, &mode);
        json_write_dump(&json, NULL, replay_world(replayer), &mode);
        json_end_line(&json);
        cli_print(&text);
        buffer_free(&text);
        buffer_free(&mode);
    }
    replay_close(replayer);
    return replay_exit_code(status);
}

static exit_code run(const arguments *arguments) {
    return with_log(arguments, REPLAY_INTACT, print_dump);
}

const cli_command dump_command = {
    .name = "dump",
    .summary = "Print the state at one tick of a log, as JSON.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags =
        (const flag[]){
            {"tick", "TICK",
             "The state before this tick's commands, or at a time such as 2:50 (default: the last tick)."},
            {"json", NULL, "Accepted as elsewhere; a dump is always JSON."},
            {0},
        },
    .run = run,
};
