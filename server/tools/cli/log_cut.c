#include "server/tools/cli/log_tools.h"
#include "server/tools/logs/edit.h"

static exit_code cut(const arguments *arguments, const replay_log *log) {
    log_edit edit = {.from = log->first_tick, .to = log->last_tick, .verified = true, .last_keyframe = true};
    if (!flag_stretch(arguments, "from", log_timeline(log), &edit.from, &edit.to)) return EXIT_BAD_INPUT;
    const char *out = flag_text(arguments, "output");
    orr_error error;
    exit_code code = log_edit_apply(log, &edit, out, &error);
    if (code != EXIT_OK)
        return cli_fail(arguments, code, "%s%s", error.message,
                        code == EXIT_DIFFERENT ? "; cut it with a build that passes it, or bless it first" : "");
    print_made_log(arguments, &(made_log){out, edit.from, edit.to, edit.commands});
    return EXIT_OK;
}

static exit_code run(const arguments *arguments) {
    if (!check_output(arguments)) return EXIT_BAD_INPUT;
    replay_tolerance tolerance = flag_given(arguments, "salvage") ? REPLAY_UNTIL_DAMAGE : REPLAY_INTACT;
    replay_log *log = open_log(arguments, arguments->operands[0], tolerance);
    exit_code code = log ? cut(arguments, log) : EXIT_BAD_INPUT;
    replay_log_close(log);
    return code;
}

const cli_command log_cut_command = {
    .name = "cut",
    .summary = "Copy some of a log's ticks into a log that stands alone.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags =
        (const flag[]){
            {"from", "TICK", "Start with the state at this tick, or at a time such as 2:50 (default: the first)."},
            {"to", "TICK", "End with the state at this tick or time (default: the last)."},
            {"output", "FILE", "The new log. Required.", 'o', .writes = &output_log},
            {"salvage", NULL, "Read a damaged log as far as the damage."},
            LOG_FLAG_JSON,
            {0},
        },
    .run = run,
};
