/* The tunables that every emitter has, and the built-in emitters. */
#pragma once

#include "sim/tables/tunables.h"

/* "none", then the events that can set off a burst. */
extern const char *const emitter_events[];

extern const field emitter_fields[];
extern const size_t emitter_field_count;

/* Every field at its default. */
emitter emitter_new(const char *name);
/* Writes the built-in emitters, and returns how many there are. */
size_t emitters_built_in(emitter *emitters);
extern const size_t emitter_built_in_count;
