#include "sim/systems/round.h"

#include "base/memory.h"
#include "sim/state/events.h"
#include "sim/support/random.h"
#include "sim/systems/asteroids/supply.h"
#include "sim/systems/bullets.h"
#include "sim/systems/debris.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/ships/roster.h"
#include "sim/systems/terrain/layout.h"

/* A stream for each system, so that a change to one cannot move another's dice. New ones go at the end. */
static void seed_streams(orr_world *world) {
    uint64_t *streams[] = {&world->terrain.random, &world->ring.random, &world->asteroids.random,
                           &world->ships.random,   &world->orbs.random, &world->debris.random};
    uint64_t seed = world->config->world.seed + (uint64_t)world->round.number - 1;
    for (size_t i = 0; i < COUNT_OF(streams); i++) *streams[i] = random_bits(&seed);
}

void round_begin(orr_world *world) {
    world->round = (round_state){world->round.number + 1, ORR_PLAYING, world->tick};
    seed_streams(world);
    bullets_expire(world, INT64_MAX);
    debris_expire(world, INT64_MAX);
    orbs_new_round(world);
    terrain_lay_out(world);
    ring_new_round(world);
    asteroids_new_round(world);
    ships_new_round(world);
    world->terrain.disturbed = false; /* Every ship has just been given a spot in the new terrain. */
}

void round_announce_start(orr_world *world) {
    announce(world, ORR_EVENT_ROUND_START, 0, (vec3){0})->target = world->round.number;
}

int64_t round_phase_end_tick(const orr_world *world) {
    const __typeof__(world->config->world) *config = &world->config->world;
    if (world->round.phase == ORR_INTERMISSION)
        return world->round.phase_start_tick + ticks_in(world, config->intermission_s);
    if (config->time_limit_s == 0) return 0;
    return world->round.phase_start_tick + most_int(1, ticks_in(world, config->time_limit_s));
}

static void finish(orr_world *world, orr_ending ending) {
    world->round.phase = ORR_INTERMISSION;
    world->round.phase_start_tick = world->tick;

    sorter *ranking = &world->sorter;
    sorter_begin(ranking, world->ships.pool.count);
    FOR_EACH (ship, world->ships) sorter_add(ranking, highest_first(ship->score), (size_t)(ship - world->ships.rows));
    sorter_sort(ranking);
    for (size_t i = 0; i < ranking->count; i++) {
        const ship *ship = &world->ships.rows[ranking->items[i].slot];
        world->scores[i] = (orr_score){ship->id, ship->score};
    }

    orr_event *event = announce(world, ORR_EVENT_ROUND_OVER, ranking->count ? world->scores[0].ship : 0, (vec3){0});
    event->target = world->round.number;
    event->ending = ending;
    event->scores = (score_list){world->scores, ranking->count};
}

void round_step(orr_world *world) {
    if (world->round.phase == ORR_PLAYING) {
        FOR_EACH (ship, world->ships) ship->score = ship->xp + world->config->world.talent_score * ship->talents;
        int64_t deadline = round_phase_end_tick(world);
        if (world->ring.full_count > 0 && world->ring.live == 0)
            finish(world, ORR_ENDING_RING_BROKEN);
        else if (deadline && world->tick >= deadline)
            finish(world, ORR_ENDING_TIME);
    }
    if (world->round.phase == ORR_INTERMISSION && world->tick >= round_phase_end_tick(world)) {
        round_begin(world);
        round_announce_start(world);
    }
}
