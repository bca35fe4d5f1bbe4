/* The tunables of sprites and sounds, and how other tunables name them. */
#pragma once

#include "sim/tables/named.h"

extern const named_section sprite_section, sound_section;

/* A row that names a sprite. */
#define SPRITE_NAME .length_max = ORR_NAME_SIZE - 1, .cosmetic = true, .since = 3

/* 1 + its index; 0 for "", and for an unknown name. */
int64_t sprite_number(const orr_config *config, const char *name);
/* Refuses an unknown name and suggests the nearest. It passes "", and a name that is left out. */
bool sprite_check(const orr_config *config, const char *place, const char *name, orr_error *error);

#define TRACE_REFUSAL "trace is read when a config is loaded; give it in terrain.shapes there, or give an outline"
