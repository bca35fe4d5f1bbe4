/* The `orrery` program's subcommands. */
#pragma once

#include "host/flags.h"

extern const cli_command orrery_program;
extern const cli_command new_command, serve_command, ctl_command, health_command, run_command, test_command;
extern const cli_command config_command, replay_command, dump_command, diff_command;

/* The children of `orrery log`. */
extern const cli_command log_info_command, log_events_command, log_scenario_command, log_export_command;
extern const cli_command log_cut_command, log_shrink_command, log_bless_command;
