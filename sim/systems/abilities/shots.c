#include "sim/systems/abilities/abilities.h"

#include <inttypes.h>

#include "sim/state/rows.h"
#include "sim/support/refusal.h"
#include "sim/tables/actor_types.h"
#include "sim/tables/bodies.h"

#define HOMING_RANGE 512

void shots_add(orr_world *world, const bullet *bullet) {
    int64_t id = rows_add(world, &world->bullets.any, bullet);
    if (!id || !bullet->ability) return;
    const orr_ability *ability = ability_of(world, bullet);
    pool_reserve(&world->shots.pool, world->shots.pool.count + 1);
    shot *added = &world->shots.rows[world->shots.pool.count++];
    *added = (shot){id, ability->pierce, ability->bounces};
    memcpy(added->ability, ability->name, strlen(ability->name) + 1);
}

bool shot_has_pierced(const shot *shot, orr_kind kind, int64_t id) {
    for (size_t i = 0; (kind == ORR_SHIP || kind == ORR_ACTOR) && i < shot->pierced.count; i++)
        if (shot->pierced.items[i] == (kind == ORR_SHIP ? id : -id)) return true;
    return false;
}

void shot_pierce(shot *shot, orr_kind kind, int64_t id) {
    recent_ids *ids = &shot->pierced;
    if (ids->count == RECENT_IDS_MAX) memmove(ids->items, ids->items + 1, --ids->count * sizeof *ids->items);
    ids->items[ids->count++] = kind == ORR_SHIP ? id : -id;
    shot->pierce--;
}

void shot_rebound(const orr_world *world, shot *shot, const bullet *bullet) {
    size_t kept = 0;
    for (size_t i = 0; i < shot->pierced.count; i++) {
        int64_t id = shot->pierced.items[i];
        const body *row = id > 0 ? pool_find(&world->ships.pool, id) : pool_find(&world->actors.pool, -id);
        if (row && body_sweep(row, bullet->from, bullet->from, bullet->radius) != NEVER)
            shot->pierced.items[kept++] = id;
    }
    shot->pierced.count = kept;
    shot->bounces--;
}

/* A ball with no hit points stops a shot, but is not worth going for. */
static bool can_be_hurt(const orr_world *world, orr_kind kind, const void *row) {
    return kind == ORR_SHIP || actor_type_at(world->config, ((const actor *)row)->type_index)->hp > 0;
}

typedef struct quarry {
    const body *body;
    double squared;
} quarry;

static void seek(const orr_world *world, orr_kind id, const bullet *bullet, const shot *shot, double range,
                 quarry *best) {
    const kind *kind = world->kinds[id];
    const row_pool *rows = kind_rows(world, kind);
    size_t count =
        rows->pool.count ? grid_query(&rows->grid, box_around(PLACE_OF(bullet), range, range), rows->pool.found) : 0;
    for (size_t i = 0; i < count; i++) {
        const body *row = rows_at(rows, rows->pool.found[i]);
        double squared = distance_squared(PLACE_OF(row), PLACE_OF(bullet));
        bool nearer = squared < best->squared || (squared == best->squared && best->body && row->id < best->body->id);
        if (nearer && !shot_has_pierced(shot, id, row->id) && kind->stops(world, row, bullet) &&
            can_be_hurt(world, id, row))
            *best = (quarry){row, squared};
    }
}

/* The search widens, so that in a crowd it looks only at its neighbours. */
static const body *nearest_target(const orr_world *world, const bullet *bullet, const shot *shot) {
    quarry best = {NULL};
    for (int range = HOMING_RANGE / 8; !best.body && range <= HOMING_RANGE; range *= 2) {
        best.squared = (double)range * range;
        seek(world, ORR_ACTOR, bullet, shot, range, &best);
        seek(world, ORR_SHIP, bullet, shot, range, &best);
    }
    return best.body;
}

static void turn_towards(bullet *bullet, vec2 place, double angle) {
    vec2 velocity = {bullet->vx, bullet->vy}, way = sub2(place, PLACE_OF(bullet)),
         turn = direction_of(least(angle, PI));
    if (dot2(way, way) == 0) return;
    if (cross2(velocity, way) < 0) turn.y = -turn.y;
    velocity =
        dot2(unit2(velocity), unit2(way)) >= turn.x ? with_length2(way, length2(velocity)) : rotate2(velocity, turn);
    bullet->vx = velocity.x;
    bullet->vy = velocity.y;
}

void shots_home(orr_world *world) {
    if (world->shots.pool.count == 0) return;
    size_t cursor = 0;
    FOR_EACH (bullet, world->bullets) {
        double homing = ability_of(world, bullet)->homing;
        const body *target = homing > 0 ? nearest_target(world, bullet, shot_of(world, bullet, &cursor)) : NULL;
        if (target) turn_towards(bullet, PLACE_OF(target), homing * world->rates.dt);
    }
}

void shots_sweep(orr_world *world) {
    if (world->shots.pool.count == 0) return;
    size_t cursor = 0, kept = 0;
    FOR_EACH (bullet, world->bullets)
        if (bullet->ability) world->shots.rows[kept++] = *shot_of(world, bullet, &cursor);
    world->shots.pool.count = kept;
}

void shots_retuned(orr_world *world) {
    FOR_EACH (shot, world->shots) {
        bullet *bullet = pool_find(&world->bullets.pool, shot->id);
        if (bullet) bullet->ability = (uint8_t)ability_number(world->config, shot->ability);
    }
}

bool shots_restored(orr_world *world, orr_error *error) {
    FOR_EACH (shot, world->shots) {
        orr_error cause;
        if (!pool_find(&world->bullets.pool, shot->id))
            return REFUSE(error, "shots", "shots, id %" PRId64 ": there is no such bullet", shot->id);
        if (!named_check(world->config, &ability_section, "ability", shot->ability, &cause))
            return REFUSE(error, "shots", "shots, id %" PRId64 ": %s", shot->id, cause.message);
    }
    shots_retuned(world);
    return true;
}
