#include "sim/systems/round.h"

#include "base/memory.h"
#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/support/random.h"
#include "sim/systems/ships/roster.h"

/* A stream for each kind, so that a change to one cannot move another's dice. Later kinds draw in their own order. */
static void seed_streams(orr_world *world) {
    static const orr_kind first[] = {ORR_TERRAIN, ORR_ROID, ORR_ASTEROID, ORR_SHIP, ORR_ORB, ORR_DEBRIS, ORR_BULLET};
    uint64_t seed = world->config->world.seed + (uint64_t)world->round.number - 1;
    for (size_t i = 0; i < ORR_KIND_COUNT; i++) {
        const kind *kind = world->kinds[i < COUNT_OF(first) ? first[i] : i];
        uint64_t stream = random_bits(&seed);
        if (kind->declares.since <= world->config->revision) kind_pool(world, kind)->random = stream;
    }
}

/* Only ships outlast a round. */
static void clear_rows(orr_world *world) {
    for (size_t id = 0; id < ORR_KIND_COUNT; id++) {
        const kind *kind = world->kinds[id];
        if (kind->row_size && id != ORR_SHIP) rows_remove(kind_rows(world, kind), 0, kind_pool(world, kind)->count);
    }
}

void round_begin(orr_world *world) {
    world->round = (round_state){world->round.number + 1, ORR_PLAYING, world->tick};
    seed_streams(world);
    clear_rows(world);
    CALL_KINDS(world, new_round, world);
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
