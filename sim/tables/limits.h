/* Limits that more than one table states. */
#pragma once

#define WORLD_SIZE_MAX 1e6
#define PLACE_MAX 1e7 /* Of a coordinate in a command. Bullets and rocks may start outside the world. */
#define SPEED_MAX 1e7
#define SPIN_MAX 1000
#define DURATION_MAX_S 1e9
#define MULTIPLIER_MAX 1000
#define HP_MIN 0.001
#define HP_MAX 1e12

#define SHIP_ID_MAX 65535
#define SHIPS_MAX 4096
#define LEVEL_MAX 1000
#define XP_MAX INT64_C(4000000000000000)
#define BULLETS_MAX 1000000
#define SHIP_RADIUS_MIN 0.5
#define SHIP_RADIUS_MAX 100
#define AMMO_MAX 1000000000
#define SHOT_CHARGES_MAX 1000  /* Of pierces, and of bounces. */
#define ABILITY_HITS_MAX 65536 /* In a tick, after which they give no events, and no shot flies on. */

#define ORBS_MAX 1000000
#define ORB_AMOUNT_MAX 1000000000
#define ORB_RADIUS_MAX 1000

/* Room for the largest level, and few enough that the largest hulls fit in a keyframe. */
#define TERRAIN_MAX 24576
#define TERRAIN_LISTED_MAX 4096
#define TERRAIN_CHOSEN_ID_MAX 999999
#define VERTS_MAX 256
/* On a lattice of 1/256, the cross products of points this far apart are still exact. */
#define VERT_RANGE 32768
/* Of the ball that a hull with no area becomes, unless it is given one. */
#define FLAT_HULL_RADIUS 30

#define MAPS_MAX 64
#define MAP_NAME_BYTES_MAX 1023
#define LEVELS_BYTES_MAX (32 << 20) /* Of all a config's levels, which must fit a log's header. */
#define LEVEL_WALLS_MAX 1000000
#define OBJECTS_MAX 65536
#define OBJECT_ID_MAX 2147483647

#define ROIDS_MAX 2000000
#define ROIDS_PER_UNIT 16
#define ROID_RADIUS_MAX 1000

#define ASTEROIDS_MAX 100000
#define ASTEROID_SIZE_MAX 1e5
#define DEBRIS_MAX 4096
#define EMITTERS_MAX 32
#define PARAMS_MAX 256

#define ACTORS_MAX 200000
#define ACTOR_TYPES_MAX 64
#define ACTOR_RADIUS_MAX 1000
#define ACTOR_SPEED_MAX 1e5
#define ZONES_MAX 256
#define EFFECTS_BORNE_MAX 250000
#define LABELS_MAX 16384
#define QUESTIONS_MAX 16384
