#include "tests/support/mirrored.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* Stated here again, so that loosening the product's constants fails the tests. */
#define PLACE_TOLERANCE 0.25
#define ACTOR_TOLERANCE 1.0
#define ANGLE_TOLERANCE (M_PI / 180)
#define SIZE_TOLERANCE (1.0 / 32)
#define ROUNDING 1e-9
/* How far past the view terrain and roids may still be held. */
#define FIXED_REACH 300.0

/* Criterion reports every assertion to its runner, which is too slow for millions of them. */
#define EXPECT(condition, real)                                                                                      \
    do {                                                                                                             \
        if (!(condition)) {                                                                                          \
            cr_assert_fail("%s %" PRId64 " at (%g, %g): not %s", orr_kind_name((real)->kind), (real)->id, (real)->x, \
                           (real)->y, #condition);                                                                   \
        }                                                                                                            \
    } while (0)

static bool near(double a, double b, double tolerance) {
    return fabs(a - b) <= tolerance + ROUNDING;
}

static void compare_ship(const mirror_entity *seen, const orr_entity *real) {
    EXPECT(near(remainder(seen->motion.heading - real->ship.heading, 2 * M_PI), 0, ANGLE_TOLERANCE), real);
    EXPECT(seen->motion.thrust == (real->ship.alive && (real->ship.input.move_x || real->ship.input.move_y)), real);
    EXPECT(near(seen->status.ship.hp, real->ship.hp, SIZE_TOLERANCE), real);
    EXPECT(seen->status.ship.alive == real->ship.alive, real);
    EXPECT(seen->status.ship.shielded == real->ship.shielded, real);
    EXPECT(seen->status.ship.level == real->ship.level, real);
    EXPECT(strcmp(seen->status.ship.name, real->ship.name) == 0, real);
}

static void compare_asteroid(const mirror_entity *seen, const orr_entity *real) {
    double dot = seen->motion.qx * real->asteroid.qx + seen->motion.qy * real->asteroid.qy +
                 seen->motion.qz * real->asteroid.qz + seen->motion.qw * real->asteroid.qw;
    EXPECT(2 * acos(fmin(fabs(dot), 1)) <= ANGLE_TOLERANCE + 1e-6, real);
    EXPECT(near(seen->status.asteroid.hx, real->asteroid.hx, SIZE_TOLERANCE), real);
    EXPECT(near(seen->status.asteroid.hy, real->asteroid.hy, SIZE_TOLERANCE), real);
    EXPECT(near(seen->status.asteroid.hz, real->asteroid.hz, SIZE_TOLERANCE), real);
    EXPECT(seen->status.asteroid.hits == real->asteroid.hits, real);
    EXPECT(seen->status.asteroid.ripple_count == real->asteroid.ripple_count, real);
    for (size_t i = 0; i < real->asteroid.ripple_count; i++) {
        const orr_ripple *a = &seen->status.asteroid.ripples[i], *b = &real->asteroid.ripples[i];
        EXPECT(a->tick == b->tick && near(a->amplitude, b->amplitude, 0.005), real);
        EXPECT(near(a->nx, b->nx, 0.005) && near(a->ny, b->ny, 0.005) && near(a->nz, b->nz, 0.005), real);
    }
}

static void compare_terrain(const mirror_entity *seen, const orr_entity *real) {
    EXPECT(seen->status.terrain.layer == real->terrain.layer, real);
    EXPECT(seen->status.terrain.verts.count == real->terrain.verts.count, real);
    for (size_t i = 0; i < real->terrain.verts.count; i++) {
        orr_point a = seen->status.terrain.verts.items[i], b = real->terrain.verts.items[i];
        EXPECT(hypot(seen->motion.x + a.x - real->x - b.x, seen->motion.y + a.y - real->y - b.y) <= PLACE_TOLERANCE,
               real);
    }
}

static void compare_entity(const mirror_entity *seen, const orr_entity *real, double width) {
    double dx = seen->motion.x - real->x, dy = seen->motion.y - real->y, dz = seen->motion.z - real->z;
    if (real->kind == ORR_ROID) dx = remainder(dx, width);
    EXPECT(near(sqrt(dx * dx + dy * dy + dz * dz), 0, real->kind == ORR_ACTOR ? ACTOR_TOLERANCE : PLACE_TOLERANCE),
           real);
    EXPECT(near(seen->status.radius, real->radius, SIZE_TOLERANCE), real);
    switch (real->kind) {
    case ORR_SHIP:
        compare_ship(seen, real);
        break;
    case ORR_ORB:
        EXPECT(seen->status.orb.amount == real->orb.amount && seen->status.orb.locked_to == real->orb.locked_to, real);
        break;
    case ORR_ASTEROID:
        compare_asteroid(seen, real);
        break;
    case ORR_BULLET:
        EXPECT(seen->status.bullet.ship == real->bullet.ship, real);
        break;
    case ORR_DEBRIS:
        EXPECT(seen->status.debris.expires_tick == real->debris.expires_tick, real);
        break;
    case ORR_TERRAIN:
        compare_terrain(seen, real);
        break;
    case ORR_ROID:
        EXPECT(seen->status.roid.talent == real->roid.talent, real);
        break;
    case ORR_ACTOR:
        EXPECT(seen->status.actor.type == real->actor.type && seen->status.actor.team == real->actor.team, real);
        EXPECT(near(seen->status.actor.wound, real->actor.wound, 1e-5), real);
        break;
    default:
        break;
    }
}

static int by_id(const void *left, const void *right) {
    int64_t a = (*(const mirror_entity *const *)left)->id, b = (*(const mirror_entity *const *)right)->id;
    return (a > b) - (a < b);
}

static bool within_reach(const orr_entity *real, orr_box box, double width) {
    double dx = real->x - (box.min_x + box.max_x) / 2, dy = real->y - (box.min_y + box.max_y) / 2;
    if (real->kind == ORR_ROID) dx = remainder(dx, width);
    return fabs(dx) <= (box.max_x - box.min_x) / 2 + real->radius + FIXED_REACH &&
           fabs(dy) <= (box.max_y - box.min_y) / 2 + real->radius + FIXED_REACH;
}

/* By slot. */
static bool *find_view(const orr_world *world, orr_kind kind, orr_box box) {
    size_t slot_count = orr_world_slots(world, kind);
    bool *in_view = mem_alloc(slot_count, sizeof *in_view);
    uint32_t *slots = mem_alloc(slot_count, sizeof *slots);
    size_t count = orr_world_view(world, kind, box, slots);
    for (size_t i = 0; i < count; i++) in_view[slots[i]] = true;
    orr_entity zone;
    for (size_t slot = 0; kind == ORR_ZONE && orr_world_entity(world, kind, slot, &zone); slot++)
        in_view[slot] = zone.zone.visible;
    free(slots);
    return in_view;
}

/* Returns how many of the view the mirror lacks. */
static size_t compare_kind(mirror_entities entities, const mirror_state *state, const orr_world *world, orr_kind kind,
                           orr_box box) {
    const mirror_entity **held = mem_alloc(entities.count, sizeof *held);
    size_t held_count = 0, matched = 0, missing = 0;
    for (size_t i = 0; i < entities.count; i++) {
        if (entities.items[i].kind == kind) held[held_count++] = &entities.items[i];
    }
    qsort(held, held_count, sizeof *held, by_id);

    bool *in_view = find_view(world, kind, box);
    for (size_t slot = 0; slot < orr_world_slots(world, kind); slot++) {
        orr_entity real;
        if (!orr_world_entity(world, kind, slot, &real)) continue;
        const mirror_entity *key = &(mirror_entity){.id = real.id};
        const mirror_entity **seen = bsearch(&key, held, held_count, sizeof *held, by_id);
        if (!seen) {
            EXPECT(!in_view[slot] || state->pending > 0 || held_count == WIRE_VIEW_MAX, &real);
            missing += in_view[slot] && held_count < WIRE_VIEW_MAX;
            continue;
        }
        bool fixed = kind == ORR_TERRAIN || kind == ORR_ROID;
        EXPECT(in_view[slot] || (fixed && within_reach(&real, box, state->width)), &real);
        compare_entity(*seen, &real, state->width);
        matched++;
    }
    if (matched != held_count) {
        cr_assert_fail("tick %" PRId64 ": %zu %s entities are held twice or are not in the world", state->tick,
                       held_count - matched, orr_kind_name(kind));
    }
    free(in_view);
    free(held);
    return missing;
}

static void compare_hud(const wire_hud *hud, const orr_entity *real) {
    EXPECT(hud->xp == real->ship.xp && hud->level == real->ship.level, real);
    EXPECT(hud->level_xp == real->ship.level_xp && hud->level_cost == real->ship.level_cost, real);
    EXPECT(hud->talents == real->ship.talents && hud->score == real->ship.score, real);
    EXPECT(hud->deaths == real->ship.deaths && hud->picked_up == (real->ship.pickups > 0), real);
    EXPECT(real->ship.alive || hud->respawn_tick == real->ship.respawn_tick, real);
    EXPECT(near(hud->magnet_range, real->ship.magnet_range, 1.0 / 16), real);
}

size_t assert_mirrors(mirror *mirror, const orr_world *world) {
    const mirror_state *state = mirror_read(mirror);
    if (!state->has_snapshot || state->tick != orr_world_tick(world)) {
        cr_assert_fail("the mirror is at tick %" PRId64 " and the world at %" PRId64, state->tick,
                       orr_world_tick(world));
    }
    orr_point centre = mirror_camera(mirror, (double)state->tick);
    if (state->follow != 0) {
        orr_entity real = {.id = state->follow};
        EXPECT(orr_world_ship(world, state->follow, &real), &real);
        EXPECT(near(hypot(centre.x - real.x, centre.y - real.y), 0, PLACE_TOLERANCE), &real);
        compare_hud(&state->hud, &real);
        centre = (orr_point){real.x, real.y};
    }
    orr_box box = orr_world_view_box(world, centre.x, centre.y, state->margin);
    mirror_entities entities = mirror_sample(mirror, (double)state->tick);
    size_t missing = 0;
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) missing += compare_kind(entities, state, world, kind, box);
    if ((int64_t)missing > state->pending) {
        cr_assert_fail("tick %" PRId64 ": %zu are missing but %" PRId64 " pending", state->tick, missing,
                       state->pending);
    }
    return entities.count;
}
