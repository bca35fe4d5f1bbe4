#include "server/tools/cli/program.h"

static const cli_command *const log_tools[] = {
    &log_info_command, &log_events_command, &log_scenario_command, &log_export_command,
    &log_cut_command,  &log_shrink_command, &log_bless_command,    NULL,
};

static const cli_command log_command = {
    .name = "log",
    .summary = "Look into and edit logs.",
    .children = log_tools,
};

static const cli_command *const subcommands[] = {
    &new_command,    &serve_command,  &ctl_command,  &health_command, &run_command, &test_command,
    &config_command, &replay_command, &dump_command, &diff_command,   &log_command, NULL,
};

const cli_command orrery_program = {
    .name = "orrery",
    .summary = "A deterministic game server that records every match and replays it bit for bit.",
    .children = subcommands,
};
