/* A ball is worth stepping wherever it is in view, since it does just what the step says until somebody touches it.
 * Another ship steers, and must be told again in every snapshot, so it is taken only when it is close enough to bump.
 */
#include "server/game/stream/solids.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/vector.h"

/* A client looks ahead by about its round trip. */
#define AHEAD_S 0.3

typedef struct nearest {
    orr_solids solids;
    double gaps[ORR_SOLIDS_MAX]; /* Narrowest first. */
} nearest;

bool solids_exist(const orr_config *config) {
    bool found = false;
    orr_actor_type type;
    orr_body body;
    for (size_t i = 0; orr_actor_type_at(config, i, &type); i++) found |= type.move == ORR_MOVE_ROLL;
    for (size_t i = 0; orr_body_at(config, i, &body); i++) found |= body.solid;
    return found;
}

static void offer(nearest *best, const orr_solid *solid, double gap) {
    size_t at = best->solids.count;
    if (at == ORR_SOLIDS_MAX && gap >= best->gaps[--at]) return;
    best->solids.count = at + 1;
    for (; at > 0 && gap < best->gaps[at - 1]; at--) {
        best->solids.items[at] = best->solids.items[at - 1];
        best->gaps[at] = best->gaps[at - 1];
    }
    best->solids.items[at] = *solid;
    best->gaps[at] = gap;
}

static void offer_kind(nearest *best, const orr_world *world, orr_kind kind, const viewer *viewer,
                       const orr_entity *own, double own_speed) {
    uint32_t *slots = mem_resize(NULL, orr_world_slots(world, kind) + 1, sizeof *slots);
    bool kicks_friends = kind == ORR_ACTOR && orr_config_number(orr_world_config(world), "ship.friendly_fire") != 0;
    for (size_t i = 0, count = orr_world_view(world, kind, viewer->box, slots); i < count; i++) {
        orr_solid solid;
        orr_entity entity;
        if (!orr_world_solid(world, kind, slots[i], &solid) || solid.mass == 0) continue;
        double gap = length2(sub2(PLACE_OF(&solid), PLACE_OF(own))) - solid.radius - own->radius;
        if (kind == ORR_SHIP && (solid.id == own->id || gap > AHEAD_S * (own_speed + hypot(solid.vx, solid.vy))))
            continue;
        orr_world_entity(world, kind, slots[i], &entity);
        solid.kickable = kind == ORR_ACTOR && (kicks_friends || orr_hostile(own, &entity));
        thing seen = thing_of(&entity);
        if (visible(viewer, &seen)) offer(best, &solid, gap);
    }
    free(slots);
}

static int by_kind_and_id(const void *left, const void *right) {
    const orr_solid *a = left, *b = right;
    return a->kind != b->kind ? (a->kind > b->kind) - (a->kind < b->kind) : (a->id > b->id) - (a->id < b->id);
}

orr_solids solids_near(const orr_world *world, int64_t ship, const viewer *viewer, const orr_flight_rules *rules) {
    nearest best = {{0}};
    orr_entity own;
    if (!orr_world_ship(world, ship, &own)) return best.solids;
    double own_speed = most(rules->max_speed * own.ship.speed, hypot(own.vx, own.vy));
    if (rules->solid) offer_kind(&best, world, ORR_SHIP, viewer, &own, own_speed);
    offer_kind(&best, world, ORR_ACTOR, viewer, &own, own_speed);
    qsort(best.solids.items, best.solids.count, sizeof *best.solids.items, by_kind_and_id);
    return best.solids;
}

double solids_reach(const orr_solids *solids, orr_point place) {
    double reach = 0;
    for (const orr_solid *solid = solids->items; solid < solids->items + solids->count; solid++) {
        double away = most(fabs(solid->x - place.x), fabs(solid->y - place.y));
        reach = most(reach, away + solid->radius + AHEAD_S * hypot(solid->vx, solid->vy));
    }
    return reach;
}
