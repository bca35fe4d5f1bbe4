#include "sim/systems/compression.h"

#include "sim/state/events.h"
#include "sim/support/random.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/ring/ring.h"

static int64_t room_for_roids(const orr_world *world) {
    const ring_pool *ring = &world->ring;
    /* A ring that began with none has an integrity of 0 whatever is added, so only its width limits it. */
    int64_t limit = ring->full_count ? (int64_t)(world->config->ring.integrity_max * (double)ring->full_count + 1e-9)
                                     : ROIDS_PER_UNIT * world->config->world.width;
    return least_int(limit, ROIDS_MAX) - (int64_t)ring->live;
}

/* Each roid appears above the orb whose XP began it. Returns the XP of all the orbs. */
static int64_t lift_loose_orbs(orr_world *world) {
    orb_pool *orbs = &world->orbs;
    sorter *loose = &world->sorter;
    sorter_begin(loose, orbs->pool.count);
    for (size_t slot = 0; slot < orbs->pool.count; slot++)
        if (!orbs->locked_to[slot]) sorter_add(loose, lowest_first(orbs->id[slot]), slot);
    sorter_sort(loose);

    double scatter = world->config->ring.compress_scatter;
    int64_t xp = 0, made = 0, room = room_for_roids(world);
    for (size_t i = 0; i < loose->count; i++) {
        uint32_t slot = orbs->active[i] = loose->items[i].slot;
        xp += orbs->amount[slot];
        for (; made < room && made * world->config->ring.xp_per_roid < xp; made++)
            ring_add_random(world, orbs->x[slot] + random_between(&world->ring.pool.random, -scatter, scatter), false);
    }
    orbs->ledger.compressed += xp;
    orbs_remove_all(world, orbs->active, loose->count);
    return xp;
}

void compress(orr_world *world, const ship *presser) {
    ring_pool *ring = &world->ring;
    const __typeof__(world->config->ring) *config = &world->config->ring;
    size_t roids_before = ring->live;
    int64_t xp = lift_loose_orbs(world);
    asteroids_refill(world);
    ring->yield = most(ring->yield, least(ring->yield + config->compress_bonus, config->yield_max));
    ring->compress_ready_tick = world->tick + ticks_in(world, config->compress_cooldown_s);

    vec2 place = presser ? PLACE_OF(presser) : (vec2){ring->width / 2, ring->top + ring->height / 2};
    orr_event *event = announce(world, ORR_EVENT_COMPRESS, presser ? presser->id : 0, in_plane(place));
    event->amount = xp;
    event->other = (int64_t)(ring->live - roids_before);
    event->strength = ring->yield;
}

void compress_if_pressed(orr_world *world) {
    if (!world->config->ring.compress_button) return;
    if (world->config->revision >= 3 && world->ring.full_count == 0) return;
    if (world->round.phase != ORR_PLAYING || world->tick < world->ring.compress_ready_tick) return;
    FOR_EACH (ship, world->ships) {
        if (!ship->alive || !ship->input.compress) continue;
        compress(world, ship);
        return;
    }
}
