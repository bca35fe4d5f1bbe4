/* The level that a round is played on. When the round begins, all of it is copied into state: its size into
 * world.width and world.height, its walls into terrain, and its objects into a table of their own. So the config's
 * levels may change while it is played. */
#pragma once

#include "sim/state/world.h"
#include "sim/tables/levels.h"

/* ---- level.c ---- */

/* Takes the size of the new round's level. It comes before any kind is laid out. */
void level_begin(orr_world *world);
/* Adds its objects, and its walls to the terrain. */
void level_lay_out(orr_world *world);
void level_destroy(orr_world *world);
bool level_restored(orr_world *world, orr_error *error);

void level_set_object(orr_world *world, map_object *object, bool solid, bool visible);
/* Whether the object makes a zone, or an actor; and the add_zone or spawn_actor command for it. */
bool object_as_zone(const orr_object *object, orr_command *command);
bool object_as_actor(const orr_config *config, const orr_object *object, orr_command *command);

/* ---- level_check.c ---- */

/* Checks walls to the end of a run of them, and adds to the count of walls and of their corners. */
void level_check_walls(level_reader *reader, size_t *walls, size_t *corners);
/* Reads all of one level. */
level_reader level_check(const char *text);
/* For a new value of map.levels. */
bool levels_check(orr_texts levels, orr_error *error);
/* What relates the levels to other tunables. */
bool levels_fit(const orr_config *config, orr_error *error);
