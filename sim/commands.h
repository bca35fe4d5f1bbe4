/* What each command does. */
#pragma once

#include "sim/state/world.h"

/* Checks everything before it changes anything, the command itself included. */
void apply_command(orr_world *world, orr_command *command, orr_result *result);
