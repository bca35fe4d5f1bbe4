/* The subcommands of `orrery-client`. Each is defined in the file of its name. */
#pragma once

#include "host/flags.h"

extern const cli_command rooms_command;
extern const cli_command watch_command;
extern const cli_command swarm_command;
extern const cli_command lag_command;
