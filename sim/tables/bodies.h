/* The tunables of bodies, abilities and effects, and how their names refer to each other. */
#pragma once

#include "sim/tables/named.h"

/* What a config or a command calls ORR_GUN. */
#define GUN_NAME "default"
/* A number that is left to the ship section. */
#define INHERITED (-1)

extern const named_section body_section, ability_section, effect_section;

/* "weapon", "ability1"… */
extern const char *const button_names[ORR_BUTTONS];

/* These three are for names that have been checked. "" gives the plain ship, ORR_NO_ABILITY and ORR_NO_EFFECT. */
size_t body_number(const orr_config *config, const char *name);
int64_t ability_number(const orr_config *config, const char *name);
int64_t effect_index(const orr_config *config, const char *name);
/* The same, as a button holds it. */
int64_t ability_number_on(const orr_config *config, size_t button, const char *name);
/* The number of the first ability that draws on a pool, or 0 if none does. */
int64_t pool_number(const orr_config *config, const char *name);

/* These refuse an unknown name and suggest the nearest. `place` is the field or the key that gave it. */
bool body_check(const orr_config *config, const char *place, const char *name, orr_error *error);
bool button_check(const orr_config *config, size_t button, const char *place, const char *name, orr_error *error);
bool pool_check(const orr_config *config, const char *place, const char *name, orr_error *error);

/* Of any ship that the config allows. */
double widest_ship_radius(const orr_config *config);
