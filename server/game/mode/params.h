/* A mode's own tunables. A world takes any key under "params", so only the mode can say which are real. */
#pragma once

#include "server/game/mode/code.h"

bool mode_is_param(const char *key);
/* Whether the change is to anything but a param, or else suits the mode (which may be NULL). Reports why not. */
bool mode_check_param(const mode_code *code, const override *change, problems *problems);
/* The same for a command, which may be a `set`. */
bool mode_check_command(const mode_code *code, const orr_command *command, place place, problems *problems);
/* Adds the mode's config and then `given`, less any params that are not this mode's. */
void mode_lay_under(const mode_code *code, const overrides *given, overrides *list);
/* A new copy. A world cannot forget a key, so its config keeps the params of code that has since been replaced. */
orr_config *mode_config_in_force(const mode_code *code, const orr_config *config);
