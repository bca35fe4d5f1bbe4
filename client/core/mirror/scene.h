/* The entities in view, each with enough of its past to be drawn a little behind the newest snapshot. */
#pragma once

#include "client/core/mirror/mirror.h"

#define SCENE_GONE_ORBS_MAX 1024

/* Starts as {0}. */
typedef struct scene {
    struct replica *replicas; /* Those that have gone too, until no picture can show them. */
    size_t count, capacity;
    size_t present[ORR_KIND_COUNT + 1];
    uint32_t *by_handle; /* A replica's index plus one, or 0. */
    size_t handle_capacity;
    size_t bytes;                   /* That the replicas hold. */
    size_t swept_bytes, departures; /* The same after the last sweep, and how many have gone since. */
    uint64_t applied;               /* Counts snapshots. */

    int64_t ticks[MIRROR_HISTORY + 1]; /* Of the latest snapshots, oldest first. */
    size_t tick_count;
    double tick_rate;

    orrc_point gone_orbs[SCENE_GONE_ORBS_MAX]; /* Where those were that the newest snapshot took away. */
    size_t gone_orb_count;

    mirror_entity *picture;
    size_t picture_capacity;
    struct {
        orr_kind_info *items; /* The layouts of the kinds from ORR_KIND_COUNT on. */
        size_t count;
        arena memory;
    } later;
} scene;

/* Applies a snapshot's four lists. */
bool scene_apply(scene *scene, const msgpack_object *snapshot, int64_t tick, double tick_rate, orr_error *error);
/* Empties it, and reads the welcome's list of kinds. */
void scene_learn(scene *scene, const msgpack_object *kinds);
void scene_clear(scene *scene);
void scene_free(scene *scene);

/* Fills scene->picture, and returns how many are in it. Roids are left in the ring's frame. */
size_t scene_sample(scene *scene, double tick);
/* If the ship is in view now but was not yet at `tick`, it is shown where it entered. */
bool scene_ship(const scene *scene, int64_t id, double tick, mirror_entity *ship);
