#include "sim/systems/orbs/orbs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/state/ships.h"
#include "sim/support/random.h"
#include "sim/support/refusal.h"
#include "sim/systems/orbs/merge_tree.h"
#include "sim/systems/terrain/terrain.h"

#define CELL_SIZE 128

void orbs_create(orr_world *world) {
    orb_pool *orbs = &world->orbs;
    size_t capacity = (size_t)world->config->orbs.capacity;
    pool_reserve(&orbs->pool, capacity);
    grid_reset(&orbs->grid, capacity, CELL_SIZE);
    orbs->nearest = mem_alloc(capacity, sizeof *orbs->nearest);
    orbs->active = mem_resize(NULL, capacity, sizeof *orbs->active);
    orbs->merge_tree = merge_tree_create(capacity);
}

void orbs_destroy(orr_world *world) {
    grid_free(&world->orbs.grid);
    free(world->orbs.nearest);
    free(world->orbs.active);
    merge_tree_destroy(world->orbs.merge_tree);
}

static void index_orb(orb_pool *orbs, size_t slot) {
    grid_place(&orbs->grid, slot, orb_place(orbs, slot));
    orbs->widest = most(orbs->widest, orbs->radius[slot]);
}

bool orbs_restored(orr_world *world, orr_error *error) {
    orb_pool *orbs = &world->orbs;
    int64_t accounted = orbs->ledger.collected + orbs->ledger.compressed + orbs->ledger.dropped;
    for (size_t slot = 0; slot < orbs->pool.count; slot++) {
        const ship *owner = ship_find(world, orbs->locked_to[slot]);
        if (orbs->locked_to[slot] && !(owner && owner->alive))
            return REFUSE(error, "orbs", "orb %" PRId64 " is locked to no living ship", orbs->id[slot]);
        if (!box_holds(world_box(world), orb_place(orbs, slot)))
            return REFUSE(error, "orbs", "orb %" PRId64 " is outside the world", orbs->id[slot]);
        accounted += orbs->amount[slot];
        index_orb(orbs, slot);
    }
    return accounted == orbs->ledger.spawned ||
           REFUSE(error, "ledger", "ledger.spawned is %" PRId64 ", but the orbs and the rest of it add up to %" PRId64,
                  orbs->ledger.spawned, accounted);
}

void orbs_new_round(orr_world *world) {
    orbs_clear(world);
    world->orbs.ledger = (ledger){0};
}

int64_t orbs_spawn(orr_world *world, vec2 place, vec2 velocity, int64_t amount, double radius) {
    orb_pool *orbs = &world->orbs;
    if (amount > ORR_INT_MAX - orbs->ledger.spawned) return 0; /* The round has had all the XP that can be counted. */
    orbs->ledger.spawned += amount;
    if (orbs->pool.count == orbs->pool.capacity) {
        orbs->ledger.dropped += amount;
        orbs->ledger.overflows++;
        return 0;
    }
    size_t slot = pool_push(&orbs->pool);
    place = box_clamp(world_box(world), place);
    if (velocity.x == 0 && velocity.y == 0) place = reach_for_orb(world, place);
    orbs->x[slot] = place.x;
    orbs->y[slot] = place.y;
    orbs->vx[slot] = velocity.x;
    orbs->vy[slot] = velocity.y;
    orbs->amount[slot] = amount;
    orbs->radius[slot] = radius;
    orbs->born_tick[slot] = world->tick;
    index_orb(orbs, slot);
    return orbs->id[slot] = orbs->pool.next_id++;
}

void orbs_drop(orr_world *world, vec2 place, int64_t base_xp) {
    const __typeof__(world->config->orbs) *config = &world->config->orbs;
    int64_t amount = round_int(clamp((double)base_xp * config->spawn_mult * world->ring.yield, 1, ORB_AMOUNT_MAX));
    orbs_spawn(world, place, scale2(random_direction(&world->orbs.pool.random), config->spawn_speed), amount,
               config->radius);
}

static void remove_orb(orb_pool *orbs, size_t slot) {
    pool_swap_remove(&orbs->pool, slot);
    grid_swap_remove(&orbs->grid, slot);
}

void orbs_discard(orr_world *world, size_t slot) {
    world->orbs.ledger.dropped += world->orbs.amount[slot];
    remove_orb(&world->orbs, slot);
}

void orbs_clear(orr_world *world) {
    orb_pool *orbs = &world->orbs;
    for (size_t slot = 0; slot < orbs->pool.count; slot++) orbs->ledger.dropped += orbs->amount[slot];
    pool_clear(&orbs->pool);
    grid_truncate(&orbs->grid, 0);
    orbs->widest = 0;
}

void orbs_remove_all(orr_world *world, const uint32_t *slots, size_t count) {
    /* From the back, so that the orb which fills a gap is never one still to go. */
    sorter *order = &world->sorter;
    sorter_begin(order, count);
    for (size_t i = 0; i < count; i++) sorter_add(order, highest_first(slots[i]), slots[i]);
    sorter_sort(order);
    for (size_t i = 0; i < count; i++) remove_orb(&world->orbs, order->items[i].slot);
}

void orb_lock(orb_pool *orbs, size_t slot, int64_t ship) {
    orbs->locked_to[slot] = ship;
    orbs->lock_ticks[slot] = 0;
    orbs->vx[slot] = orbs->vy[slot] = orbs->pulled[slot] = 0;
    pool_touch(&orbs->pool, slot);
}

void orbs_lock_all(orr_world *world, int64_t ship) {
    for (size_t slot = 0; slot < world->orbs.pool.count; slot++)
        if (world->orbs.locked_to[slot] != ship) orb_lock(&world->orbs, slot, ship);
}

void orbs_release(orr_world *world, int64_t ship) {
    orb_pool *orbs = &world->orbs;
    for (size_t slot = 0; slot < orbs->pool.count; slot++) {
        if (orbs->locked_to[slot] != ship) continue;
        orb_lock(orbs, slot, 0);
        orb_set_place(orbs, slot, reach_for_orb(world, orb_place(orbs, slot)));
    }
}

void orbs_dig_out(orr_world *world) {
    orb_pool *orbs = &world->orbs;
    for (size_t slot = 0; slot < orbs->pool.count; slot++) {
        if (orbs->locked_to[slot] || orbs->vx[slot] != 0 || orbs->vy[slot] != 0) continue;
        vec2 place = reach_for_orb(world, orb_place(orbs, slot));
        if (place.x != orbs->x[slot] || place.y != orbs->y[slot]) orb_set_place(orbs, slot, place);
    }
}
