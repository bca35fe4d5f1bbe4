/* The shapes of terrain.shapes that give a PNG to trace. */
#pragma once

#include "proto/json/overrides.h"

/* Whether this is that list, and has any. It may be NULL. */
bool traces_are_in(const override *item);
/* Puts into `loaded` the list with outlines in their place, and the sizes that line their sprites up with those. */
bool traces_load(const overrides *given, overrides *loaded, problems *problems);
/* After a load that had traces: takes the outlines, and their sprites' sizes, from a config that has them already. */
void traces_take(const orr_config *config, overrides *loaded);
