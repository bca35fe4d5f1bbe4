/* Runs a mode's files in a new Lua state, and finds its handlers. Afterwards the only globals that can be
 * assigned are `state` and `cache`. */
#pragma once

#include "server/game/mode/vm.h"

/* Takes a vm that has just been created. */
bool program_load(vm *self, orr_error *error);
/* By a name such as "on.tick"; NULL if the mode has none. */
vm_handler *program_handler(const vm *self, const char *name);
