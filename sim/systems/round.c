#include "sim/systems/round.h"

#include "base/memory.h"
#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/state/ships.h"
#include "sim/support/random.h"
#include "sim/systems/screen.h"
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
    pool_clear(&world->teams.pool);
    screen_clear(world);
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

static int64_t bounded(int64_t score) {
    return most_int(-ORR_INT_MAX, least_int(score, ORR_INT_MAX));
}

void round_score_ship(ship *ship, int64_t amount) {
    ship->bonus = bounded(ship->bonus + amount);
}

void round_score_team(orr_world *world, int64_t team, int64_t amount) {
    team_pool *teams = &world->teams;
    size_t slot = 0;
    while (slot < teams->pool.count && teams->rows[slot].id < team) slot++;
    if (slot == teams->pool.count || teams->rows[slot].id != team) {
        pool_reserve(&teams->pool, ORR_TEAM_MAX);
        memmove(&teams->rows[slot + 1], &teams->rows[slot], (teams->pool.count++ - slot) * sizeof *teams->rows);
        teams->rows[slot] = (team_score){team, 0};
    }
    teams->rows[slot].score = bounded(teams->rows[slot].score + amount);
}

size_t orr_world_teams(const orr_world *world, orr_team teams[ORR_TEAM_MAX]) {
    orr_team all[ORR_TEAM_MAX + 1] = {{0}};
    for (size_t i = 0; i < world->teams.pool.count; i++)
        all[world->teams.rows[i].id] = (orr_team){world->teams.rows[i].id, world->teams.rows[i].score};
    FOR_EACH (ship, world->ships) {
        all[ship->team].team = ship->team;
        all[ship->team].ships++;
    }
    size_t count = 0;
    for (size_t team = 1; team <= ORR_TEAM_MAX; team++)
        if (all[team].team) teams[count++] = all[team];
    return count;
}

/* 0 for a tie, and if no team has scored. */
static int64_t leading_team(const orr_world *world) {
    orr_team teams[ORR_TEAM_MAX], best = {.score = INT64_MIN};
    size_t count = world->teams.pool.count ? orr_world_teams(world, teams) : 0;
    for (size_t i = 0; i < count; i++) {
        if (teams[i].score == best.score) best.team = 0;
        if (teams[i].score > best.score) best = teams[i];
    }
    return best.team;
}

static void keep_score(orr_world *world) {
    const __typeof__(world->config->world) *config = &world->config->world;
    FOR_EACH (ship, world->ships)
        ship->score = bounded(round_int((double)ship->xp * config->xp_score) + config->talent_score * ship->talents +
                              ship->bonus);
}

static score_list rank_ships(orr_world *world) {
    sorter *ranking = &world->sorter;
    sorter_begin(ranking, world->ships.pool.count);
    FOR_EACH (ship, world->ships)
        sorter_add(ranking, highest_first(ship->score + ORR_INT_MAX), (size_t)(ship - world->ships.rows));
    sorter_sort(ranking);
    orr_score *scores = arena_alloc(&world->event_memory, ranking->count, sizeof *scores);
    for (size_t i = 0; i < ranking->count; i++) {
        const ship *ship = &world->ships.rows[ranking->items[i].slot];
        scores[i] = (orr_score){ship->id, ship->score};
    }
    return (score_list){scores, ranking->count};
}

static void finish(orr_world *world, score_list scores, outcome_state outcome) {
    world->round.phase = ORR_INTERMISSION;
    world->round.phase_start_tick = world->tick;
    outcome.round = world->round.number;
    const ship *winner = ship_find(world, outcome.winner);
    if (winner) memcpy(outcome.name, winner->name, sizeof outcome.name);
    if (world->config->revision >= 2) world->outcome = outcome;

    orr_event *event = announce(world, ORR_EVENT_ROUND_OVER, outcome.winner, (vec3){0});
    event->target = outcome.round;
    event->ending = outcome.reason;
    event->scores = scores;
    event->team = outcome.team;
    event->text = event_text(world, outcome.text);
    memcpy(event->name, outcome.name, sizeof event->name);
}

static void finish_on_points(orr_world *world, orr_ending ending) {
    score_list scores = rank_ships(world);
    finish(world, scores,
           (outcome_state){
               .reason = ending, .winner = scores.count ? scores.items[0].ship : 0, .team = leading_team(world)});
}

void round_end(orr_world *world, int64_t ship, int64_t team, const char *text) {
    outcome_state outcome = {.reason = ORR_ENDING_COMMAND, .winner = ship, .team = team};
    memcpy(outcome.text, text, strlen(text) + 1);
    keep_score(world);
    finish(world, rank_ships(world), outcome);
}

bool orr_world_outcome(const orr_world *world, orr_outcome *outcome) {
    const outcome_state *last = &world->outcome;
    *outcome = (orr_outcome){last->round, last->reason, last->winner, last->team, last->name, last->text};
    return last->round > 0;
}

void round_step(orr_world *world) {
    if (world->round.phase == ORR_PLAYING) {
        keep_score(world);
        int64_t deadline = round_phase_end_tick(world);
        if (world->ring.full_count > 0 && world->ring.live == 0)
            finish_on_points(world, ORR_ENDING_RING_BROKEN);
        else if (deadline && world->tick >= deadline)
            finish_on_points(world, ORR_ENDING_TIME);
    }
    if (world->round.phase == ORR_INTERMISSION && world->tick >= round_phase_end_tick(world)) {
        round_begin(world);
        round_announce_start(world);
    }
}
