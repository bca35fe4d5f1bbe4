/* Geometry worked out apart from the simulation's, one entity at a time and with no index. */
#pragma once

#include "sim/orrery.h"

typedef struct plain_path {
    double from[3], to[3];
} plain_path;

/* Times run from 0 to 1 along the path, and a miss is INFINITY. Each solid moves from `before` to `after`. */
double plain_rock_time(const orr_entity *before, const orr_entity *after, plain_path path, double growth);
double plain_sphere_time(const orr_entity *before, const orr_entity *after, plain_path path);
/* Over every lap of a ring that advanced by `moved`, while the path is within the world's width. */
double plain_roid_time(const orr_entity *after, double moved, double width, plain_path path, double growth);

/* From a segment to a piece of terrain; 0 if any of it is inside. */
double plain_terrain_distance(const orr_entity *terrain, orr_point from, orr_point to);
/* The least of that over all terrain. */
double plain_room(const orr_world *world, orr_point from, orr_point to);

/* Whether an entity's bounding square touches a box. */
bool plain_in_view(const orr_entity *entity, orr_box box, double width);
