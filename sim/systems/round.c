/* A game answers a tick's events with the next tick's commands, so a round's result waits for those. A round whose time
 * or ring has run out ends after them, and the result of an end_round stays open until the last command of its tick.
 *
 * Before revision 3 a round ends at once, and the lowest id wins a tie between ships. */
#include "sim/systems/round.h"

#include "base/memory.h"
#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/state/ships.h"
#include "sim/support/random.h"
#include "sim/systems/screen.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/terrain/level.h"

/* For how long a round is open to newcomers, unless set_round says otherwise. */
#define ENTRY_S 10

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
    for (holding_kind kind = 0; kind < HOLDING_KINDS; kind++) pool_clear(&world->holdings[kind].pool);
    pool_clear(&world->shots.pool);
    level_begin(world);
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

/* There is always the tick after its start, since a round may have no intermission before it. */
bool round_is_closed(const orr_world *world) {
    const round_state *round = &world->round;
    if (world->config->world.late_join == 0 || round->phase != ORR_PLAYING || round->entry == ENTRY_OPEN) return false;
    return world->tick > round->phase_start_tick + 1 + (round->entry == ENTRY_TIMED ? ticks_in(world, ENTRY_S) : 0);
}

static int64_t bounded(int64_t score) {
    return most_int(-ORR_INT_MAX, least_int(score, ORR_INT_MAX));
}

void round_score_ship(ship *ship, int64_t amount) {
    ship->bonus = bounded(ship->bonus + amount);
}

void round_score_team(orr_world *world, int64_t team, int64_t amount) {
    pool *teams = &world->teams.pool;
    pool_reserve(teams, ORR_TEAM_MAX);
    team_score *row = pool_find(teams, team);
    int64_t score = row ? row->score : 0;
    if (!row) row = pool_insert(teams, pool_slot_for(teams, team));
    *row = (team_score){team, bounded(score + amount)};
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

static bool waits_for_commands(const orr_world *world) {
    return world->config->revision >= 3;
}

static score_list list_scores(orr_world *world) {
    orr_score *scores = arena_alloc(&world->event_memory, world->ships.pool.count, sizeof *scores);
    FOR_EACH (ship, world->ships) scores[ship - world->ships.rows] = (orr_score){ship->id, ship->score};
    return (score_list){scores, world->ships.pool.count};
}

/* Best first, from a list in id order. A ship that has left since it was listed keeps the score that it had. */
static score_list rank_scores(orr_world *world, score_list listed) {
    keep_score(world);
    orr_score *latest = arena_alloc(&world->event_memory, 2 * listed.count, sizeof *latest);
    orr_score *ranked = latest + listed.count;
    sorter *ranking = &world->sorter;
    sorter_begin(ranking, listed.count);
    for (size_t i = 0; i < listed.count; i++) {
        const ship *ship = ship_find(world, listed.items[i].ship);
        latest[i] = ship ? (orr_score){ship->id, ship->score} : listed.items[i];
        sorter_add(ranking, highest_first(latest[i].score + ORR_INT_MAX), i);
    }
    sorter_sort(ranking);
    for (size_t i = 0; i < listed.count; i++) ranked[i] = latest[ranking->items[i].slot];
    return (score_list){ranked, listed.count};
}

static void declare(orr_world *world, orr_event *round_over, outcome_state outcome) {
    if (world->config->revision >= 2) world->outcome = outcome;
    round_over->ship = outcome.winner;
    round_over->target = outcome.round;
    round_over->ending = outcome.reason;
    round_over->team = outcome.team;
    round_over->draw = outcome.draw;
    round_over->text = event_text(world, outcome.text);
    memcpy(round_over->name, outcome.name, sizeof round_over->name);
}

static void finish(orr_world *world, score_list scores, outcome_state outcome) {
    world->round.phase = ORR_INTERMISSION;
    world->round.phase_start_tick = world->tick;
    outcome.round = world->round.number;
    const ship *winner = ship_find(world, outcome.winner);
    if (winner) memcpy(outcome.name, winner->name, sizeof outcome.name);
    orr_event *event = announce(world, ORR_EVENT_ROUND_OVER, 0, (vec3){0});
    event->scores = scores;
    declare(world, event, outcome);
}

static void finish_on_points(orr_world *world, orr_ending ending) {
    score_list scores = rank_scores(world, list_scores(world));
    outcome_state outcome = {
        .reason = ending, .winner = scores.count ? scores.items[0].ship : 0, .team = leading_team(world)};
    if (world->config->revision >= 3) {
        bool ships_level = scores.count > 1 && scores.items[0].score == scores.items[1].score;
        if (ships_level) outcome.winner = 0;
        outcome.draw = world->teams.pool.count > 0 ? outcome.team == 0 : ships_level;
    }
    finish(world, scores, outcome);
}

static void finish_if_played_out(orr_world *world, int64_t last_tick_played) {
    int64_t deadline = round_phase_end_tick(world);
    if (world->ring.full_count > 0 && world->ring.live == 0)
        finish_on_points(world, ORR_ENDING_RING_BROKEN);
    else if (deadline && last_tick_played >= deadline)
        finish_on_points(world, ORR_ENDING_TIME);
}

static bool are_rivals(int64_t one, int64_t other) {
    return one && other && one != other;
}

static orr_ending ending_of(const orr_command *command) {
    return command->end_round.victory  ? ORR_ENDING_VICTORY
           : command->end_round.defeat ? ORR_ENDING_DEFEAT
                                       : ORR_ENDING_COMMAND;
}

/* Two winners named in one tick have tied, and the order of the commands must not choose between them. */
static void hear_another_ending(orr_world *world, const orr_command *command) {
    const outcome_state *first = &world->outcome;
    bool teams_tie = are_rivals(first->team, command->end_round.team) || command->end_round.draw ||
                     first->reason != ending_of(command);
    if (first->draw || !(teams_tie || are_rivals(first->winner, command->ship))) return;
    outcome_state shared = {.round = first->round, .reason = ORR_ENDING_COMMAND, .team = teams_tie ? 0 : first->team};
    shared.draw = shared.team == 0;
    declare(world, &world->events.items[world->open_ending - 1], shared);
}

void round_end(orr_world *world, const orr_command *command) {
    assert(round_is_open(world));
    if (world->open_ending) {
        hear_another_ending(world, command);
        return;
    }
    const __typeof__(command->end_round) *given = &command->end_round;
    outcome_state outcome = {
        .reason = ending_of(command), .winner = command->ship, .team = given->team, .draw = given->draw};
    memcpy(outcome.text, given->text, strlen(given->text) + 1);
    keep_score(world);
    finish(world, list_scores(world), outcome);
    world->open_ending = world->events.count;
    if (!waits_for_commands(world)) round_close(world);
}

void round_close(orr_world *world) {
    if (world->open_ending) {
        orr_event *round_over = &world->events.items[world->open_ending - 1];
        round_over->scores = rank_scores(world, round_over->scores);
        world->open_ending = 0;
    } else if (world->round.phase == ORR_PLAYING && waits_for_commands(world)) {
        finish_if_played_out(world, world->tick - 1);
    }
}

bool orr_world_outcome(const orr_world *world, orr_outcome *outcome) {
    const outcome_state *last = &world->outcome;
    *outcome = (orr_outcome){last->round, last->reason, last->winner, last->team, last->name, last->text, last->draw};
    return last->round > 0;
}

void round_step(orr_world *world) {
    if (world->round.phase == ORR_PLAYING) {
        keep_score(world);
        if (!waits_for_commands(world)) finish_if_played_out(world, world->tick);
    }
    if (world->round.phase == ORR_INTERMISSION && world->tick >= round_phase_end_tick(world)) {
        round_begin(world);
        round_announce_start(world);
    }
}
