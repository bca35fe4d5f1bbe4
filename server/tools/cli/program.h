/* The `orrery` program's subcommands. Each is defined in the file of its name. */
#pragma once

#include "host/flags.h"

extern const cli_command orrery_program;
extern const cli_command new_command;
extern const cli_command serve_command;
extern const cli_command ctl_command;
extern const cli_command health_command;
extern const cli_command run_command;
extern const cli_command test_command;
extern const cli_command config_command;
extern const cli_command replay_command;
extern const cli_command dump_command;
extern const cli_command diff_command;
extern const cli_command log_command;
