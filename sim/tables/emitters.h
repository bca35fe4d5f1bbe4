/* The tunables that every emitter has, and the built-in emitters. */
#pragma once

#include "sim/tables/named.h"

/* "none", then the events that can set off a burst. */
extern const char *const emitter_events[];

extern const named_section emitter_section;
