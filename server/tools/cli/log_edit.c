/* The subcommands that record a log again: a part of it as it was, or all of it as this build plays it. */
#include <inttypes.h>

#include "server/tools/cli/log_tools.h"
#include "server/tools/cli/world_options.h"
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

static exit_code run_cut(const arguments *arguments) {
    if (!check_output(arguments)) return EXIT_BAD_INPUT;
    return with_log(arguments, flag_given(arguments, "salvage") ? REPLAY_UNTIL_DAMAGE : REPLAY_INTACT, cut);
}

const cli_command log_cut_command = {
    .name = "cut",
    .summary = "Copy some of a log's ticks into a log that stands alone.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags =
        (const flag[]){
            LOG_FLAG_FROM,
            LOG_FLAG_TO,
            {"output", "FILE", "The new log. Required.", 'o', .writes = &output_log},
            {"salvage", NULL, "Read a damaged log as far as the damage."},
            LOG_FLAG_JSON,
            {0},
        },
    .run = run_cut,
};

static exit_code bless(const arguments *arguments, const char *path, const char *out, mode_code *mode) {
    orr_error error;
    if (!file_check_replaceable(out, &error)) return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    replay_log *log = open_log(arguments, path, REPLAY_INTACT);
    if (!log) return EXIT_BAD_INPUT;
    log_edit edit = {.from = log->first_tick, .to = log->last_tick, .last_keyframe = true, .mode = mode};
    exit_code code = log_edit_apply(log, &edit, out, &error);
    replay_log_close(log);
    if (code != EXIT_OK) return cli_fail(arguments, code, "%s", error.message);
    if (edit.refused > 0)
        cli_fail(arguments, EXIT_OK, "%s: left out %" PRIu64 " commands that are now refused; the first is %s", path,
                 edit.refused, edit.first_refusal.message);
    print_made_log(arguments,
                   &(made_log){out, edit.from, edit.to, edit.commands, {{"refused", (int64_t)edit.refused}}});
    return EXIT_OK;
}

static exit_code run_bless(const arguments *arguments) {
    const char *out = flag_text(arguments, "output");
    mode_code *mode;
    if (!world_options_mode(arguments, &mode)) return EXIT_BAD_INPUT;
    file_list logs = {0};
    exit_code worst = find_logs(arguments, &logs);
    if (out && logs.count > 1) {
        worst = cli_fail(arguments, EXIT_BAD_INPUT, "--output takes one log, and there are %zu", logs.count);
        file_list_free(&logs);
    }
    for (size_t i = 0; i < logs.count; i++) {
        exit_code code = bless(arguments, logs.paths[i], out ? out : logs.paths[i], mode);
        if (code > worst) worst = code;
    }
    file_list_free(&logs);
    mode_code_release(mode);
    return worst;
}

const cli_command log_bless_command = {
    .name = "bless",
    .summary = "Record the checks of logs again, after an intended change to the rules.",
    .operands = "LOG...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .flags =
        (const flag[]){
            {"output", "FILE", "Write here, in place of replacing the log.", 'o', .writes = &output_log},
            {"mode", "FILE", "Play the recorded players against this mode, and keep it in place of the log's own."},
            LOG_FLAG_JSON,
            {0},
        },
    .run = run_bless,
};
