#include "server/game/stream/overview.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/maths.h"
#include "base/memory.h"
#include "proto/wire/entity.h"
#include "proto/wire/message.h"
#include "proto/wire/types.h"

/* The minimap grows with the crowd, so a crowd gets it less often. */
#define SHIPS_A_SECOND 128.0
#define PERIOD_MIN_S 0.5
#define PERIOD_MAX_S 2.0
/* So many joins and leaves in a row are told at once. */
#define ROSTER_BURST 4
/* Enough for a picture, and the same cost for a ring of a million. */
#define DENSITY_SAMPLES 4096
/* Clients point to the last roids, so none of those may fall between the samples. */
#define LAST_ROIDS 32

static void put_round(delta_table *facts, const orr_status *status) {
    pack_int(delta_table_entry(facts, "round"), status->round);
    pack_text(delta_table_entry(facts, "phase"), status->phase == ORR_PLAYING ? "playing" : "intermission");
    pack_int(delta_table_entry(facts, "phase_start_tick"), status->phase_start_tick);
    pack_int(delta_table_entry(facts, "phase_end_tick"), status->phase_end_tick);

    buffer *arena = delta_table_entry(facts, "arena");
    pack_array(arena, 3);
    pack_real(arena, status->arena_x);
    pack_real(arena, status->arena_y);
    pack_real(arena, status->arena_half);
}

static void put_ring(delta_table *facts, const orr_status *status) {
    pack_int(delta_table_entry(facts, "roids"), status->roids);
    pack_int(delta_table_entry(facts, "talents"), status->talents);
    pack_real(delta_table_entry(facts, "integrity"), status->integrity);
    pack_real(delta_table_entry(facts, "ring_multiplier"), status->ring_multiplier);
    pack_real(delta_table_entry(facts, "compression_yield"), status->compression_yield);
    pack_int(delta_table_entry(facts, "compress_ready_tick"), status->compress_ready_tick);
    pack_real(delta_table_entry(facts, "ring_top"), status->ring_top);
    pack_real(delta_table_entry(facts, "ring_height"), status->ring_height);
}

void overview_note_ending(overview *overview, const orr_event *round_over) {
    overview->ended = (__typeof__(overview->ended)){round_over->target, round_over->ship, .ending = round_over->ending};
    memcpy(overview->ended.name, round_over->name, sizeof overview->ended.name);
    for (size_t i = 0; i < round_over->scores.count; i++)
        if (round_over->scores.items[i].ship == round_over->ship)
            overview->ended.score = round_over->scores.items[i].score;
}

static orr_outcome outcome_of(const overview *overview, const orr_world *world, const orr_status *status) {
    orr_outcome outcome;
    if (orr_world_outcome(world, &outcome) && outcome.round == status->round) return outcome;
    if (overview->ended.round == status->round)
        return (orr_outcome){status->round, overview->ended.ending, overview->ended.ship, 0, overview->ended.name, ""};
    bool broken = status->roids == 0 && orr_config_number(orr_world_config(world), "ring.count") > 0;
    return (orr_outcome){status->round, broken ? ORR_ENDING_RING_BROKEN : ORR_ENDING_TIME, .name = "", .text = ""};
}

static void put_result(overview *overview, const orr_world *world, const orr_status *status) {
    pack_list result = {0};
    if (status->phase == ORR_INTERMISSION) {
        orr_outcome outcome = outcome_of(overview, world, status);
        const orr_field *reason = orr_schema_find(orr_event_schema(ORR_EVENT_ROUND_OVER), "reason");
        pack_text(pack_key(&result, "reason"), reason->choices[outcome.ending]);
        pack_int(pack_key(&result, "team"), outcome.team);
        pack_int(pack_key(&result, "ship"), outcome.ship);
        pack_text(pack_key(&result, "name"), outcome.name);
        pack_text(pack_key(&result, "text"), outcome.text);
        if (outcome.draw) pack_bool(pack_key(&result, "draw"), true);
        orr_entity winner;
        if (overview->ended.round == status->round) {
            pack_int(pack_key(&result, "score"), overview->ended.score);
        } else if (orr_world_ship(world, outcome.ship, &winner) && strcmp(winner.ship.name, outcome.name) == 0) {
            pack_int(pack_key(&result, "score"), winner.ship.score);
        }
    }
    pack_list_as_map(delta_table_entry(&overview->facts, "result"), &result);
    pack_list_free(&result);
}

static void put_teams(delta_table *facts, const orr_world *world) {
    orr_team teams[ORR_TEAM_MAX];
    size_t count = orr_world_teams(world, teams);
    buffer *out = delta_table_entry(facts, "teams");
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) {
        pack_array(out, 2);
        pack_int(out, teams[i].team);
        pack_int(out, teams[i].score);
    }
}

static bool has_walkers(const orr_config *config) {
    orr_body body;
    for (size_t i = 0; orr_body_at(config, i, &body); i++)
        if (body.move == ORR_GAIT_WALK) return true;
    return false;
}

static void put_actor_types(delta_table *facts, const orr_config *config) {
    pack_list types = {0}, look = {0};
    orr_actor_type type;
    for (size_t i = 0; orr_actor_type_at(config, i, &type); i++) {
        pack_text(pack_key(&look, "name"), type.name);
        pack_text(pack_key(&look, "shape"), type.shape);
        pack_int(pack_key(&look, "color"), type.red << 16 | type.green << 8 | type.blue);
        pack_bool(pack_key(&look, "health_bar"), type.health_bar);
        pack_bool(pack_key(&look, "collectable"), type.collectable);
        pack_bool(pack_key(&look, "moves"), type.move != ORR_MOVE_STILL);
        if (type.move == ORR_MOVE_ROLL) pack_bool(pack_key(&look, "rolls"), true);
        /* Where players go on foot, so does whatever has a will of its own. */
        if ((type.move == ORR_MOVE_CHASE || type.move == ORR_MOVE_GOAL) && has_walkers(config))
            pack_bool(pack_key(&look, "walks"), true);
        if (type.sprite) pack_int(pack_key(&look, "sprite"), type.sprite);
        pack_list_as_map(pack_item(&types), &look);
    }
    pack_list_as_array(delta_table_entry(facts, "actor_types"), &types);
    pack_list_free(&types);
    pack_list_free(&look);
}

/* A game that has none is not sent the key, so it comes after those that every game has. */
static void put_types(overview *overview, const orr_config *config) {
    orr_body bodies[1 + ORR_BODIES_MAX];
    orr_ability abilities[1 + ORR_ABILITIES_MAX];
    orr_effect effects[ORR_EFFECTS_MAX];
    wire_types types = {bodies, abilities, effects};
    while (orr_body_at(config, types.body_count, bodies + types.body_count)) types.body_count++;
    while (orr_ability_at(config, types.ability_count, abilities + types.ability_count)) types.ability_count++;
    while (orr_effect_at(config, types.effect_count, effects + types.effect_count)) types.effect_count++;
    overview->has_types = types.body_count > 1 || types.ability_count > 1 || types.effect_count > 0;
    if (overview->has_types) wire_pack_types(delta_table_entry(&overview->facts, "types"), &types);
}

static void put_density(delta_table *facts, const orr_world *world, int64_t roids, double width) {
    size_t counts[WIRE_DENSITY_BINS] = {0}, fullest = 1;
    size_t slots = orr_world_slots(world, ORR_ROID);
    size_t stride = roids <= LAST_ROIDS ? 1 : 1 + slots / DENSITY_SAMPLES;
    for (size_t slot = 0; slot < slots && roids > 0; slot += stride) {
        orr_entity roid;
        if (!orr_world_entity(world, ORR_ROID, slot, &roid)) continue;
        size_t bin = (size_t)(wire_wrap(roid.roid.ring_x, width) / width * WIRE_DENSITY_BINS) % WIRE_DENSITY_BINS;
        if (++counts[bin] > fullest) fullest = counts[bin];
    }
    uint8_t density[WIRE_DENSITY_BINS];
    for (size_t i = 0; i < WIRE_DENSITY_BINS; i++) density[i] = (uint8_t)((counts[i] * 255 + fullest - 1) / fullest);
    pack_bytes(delta_table_entry(facts, "ring_density"), density, sizeof density);
}

static uint8_t blip(double place, double extent) {
    return (uint8_t)lround(255 * fmin(fmax(place / extent, 0), 1));
}

static void put_minimap(overview *overview, const orr_entity *ships, size_t count, double width, double height) {
    buffer *ids = delta_table_entry(&overview->facts, "ships");
    pack_array(ids, count);
    overview->ships = mem_resize(overview->ships, count, sizeof *overview->ships);
    overview->ship_count = count;
    overview->blips.size = 0;
    for (size_t i = 0; i < count; i++) {
        pack_int(ids, ships[i].id);
        overview->ships[i] = thing_of(&ships[i]);
        overview->ships[i].form = THING_BLIP;
        buffer_append(&overview->blips, (uint8_t[]){blip(ships[i].x, width), blip(ships[i].y, height)}, 2);
    }
}

/* A game that has never had a map is not sent the key. */
static void put_walls(overview *overview, const orr_world *world, const orr_status *status) {
    floor_plan_refresh(&overview->plan, world, status);
    overview->has_had_plan |= overview->plan.boxes.size > 0;
    if (overview->has_had_plan)
        pack_bytes(delta_table_entry(&overview->facts, "walls"), overview->plan.boxes.data, overview->plan.boxes.size);
}

static void put_map(delta_table *facts, const orr_world *world, const orr_status *status) {
    if (!status->level_key) return;
    buffer unseen = {0};
    orr_object object;
    for (size_t i = 0; orr_world_object(world, i, &object); i++) {
        while (!object.drawn && unseen.size <= i / 8) buffer_append(&unseen, "", 1);
        if (!object.drawn) unseen.data[i / 8] |= (uint8_t)(1 << i % 8);
    }
    pack_int(delta_table_entry(facts, "level"), status->level_key);
    pack_bytes(delta_table_entry(facts, "unseen"), unseen.data, unseen.size);
    buffer_free(&unseen);
}

static void put_dead(delta_table *facts, const orr_entity *ships, size_t count) {
    pack_list dead = {0};
    for (size_t i = 0; i < count; i++)
        if (!ships[i].ship.alive) pack_int(pack_item(&dead), ships[i].id);
    pack_list_as_array(delta_table_entry(facts, "dead"), &dead);
    pack_list_free(&dead);
}

static void put_roster(delta_table *roster, const orr_entity *ships, size_t count) {
    delta_table_begin(roster);
    for (const orr_entity *ship = ships; ship < ships + count; ship++) {
        pack_array(&roster->draft, 5);
        pack_int(&roster->draft, ship->id);
        pack_text(&roster->draft, ship->ship.name);
        pack_text(&roster->draft, ""); /* The user's place in protocol 1. Who a player is, is not for the others. */
        pack_bool(&roster->draft, ship->ship.bot);
        pack_int(&roster->draft, ship->ship.team);
        delta_table_put(roster, ship->id);
    }
    delta_table_end(roster);
}

static void put_scores(delta_table *scores, const orr_entity *ships, size_t count) {
    delta_table_begin(scores);
    for (const orr_entity *ship = ships; ship < ships + count; ship++) {
        const int64_t row[] = {ship->id,           ship->ship.score,  ship->ship.level,
                               ship->ship.talents, ship->ship.deaths, ship->ship.kills};
        size_t size = COUNT_OF(row) - (ship->ship.kills == 0);
        pack_array(&scores->draft, size);
        for (size_t i = 0; i < size; i++) pack_int(&scores->draft, row[i]);
        delta_table_put(scores, ship->id);
    }
    delta_table_end(scores);
}

static void read_world(overview *overview, const orr_world *world) {
    const orr_config *config = orr_world_config(world);
    double width = orr_config_number(config, "world.width");
    orr_status status = orr_world_status(world);

    size_t count = orr_world_slots(world, ORR_SHIP);
    orr_entity *ships = mem_alloc(count, sizeof *ships);
    for (size_t slot = 0; slot < count; slot++) orr_world_entity(world, ORR_SHIP, slot, &ships[slot]);
    qsort(ships, count, sizeof *ships, entities_by_id);

    delta_table_begin(&overview->facts);
    put_round(&overview->facts, &status);
    put_result(overview, world, &status);
    put_teams(&overview->facts, world);
    put_actor_types(&overview->facts, config);
    pack_int(delta_table_entry(&overview->facts, "buttons"),
             overview->buttons_heard ? (int64_t)orr_config_number(config, "game.buttons") : 0);
    put_ring(&overview->facts, &status);
    put_density(&overview->facts, world, status.roids, width);
    put_minimap(overview, ships, count, width, orr_config_number(config, "world.height"));
    put_dead(&overview->facts, ships, count);
    put_types(overview, config);
    put_walls(overview, world, &status);
    put_map(&overview->facts, world, &status);
    presentation_put(&overview->presentation, &overview->facts, config, status.config_edits);
    delta_table_end(&overview->facts);
    put_roster(&overview->roster, ships, count);
    put_scores(&overview->scores, ships, count);
    free(ships);
    overview->tick = status.tick;
}

static int64_t period_ticks(const orr_world *world) {
    double period_s = clamp((double)orr_world_slots(world, ORR_SHIP) / SHIPS_A_SECOND, PERIOD_MIN_S, PERIOD_MAX_S);
    return (int64_t)ceil(period_s * orr_config_number(orr_world_config(world), "world.tick_rate"));
}

void overview_refresh(overview *overview, const orr_world *world) {
    int64_t tick = orr_world_tick(world);
    bool early = overview->roster_changed && tick >= overview->roster_allowed_tick;
    bool for_all = early || !overview->current || tick >= overview->next_tick;
    if (for_all || (overview->has_newcomer && overview->tick != tick)) read_world(overview, world);
    overview->has_newcomer = false;
    if (!for_all) return;
    int64_t period = period_ticks(world);
    if (early)
        overview->roster_allowed_tick =
            most_int(overview->roster_allowed_tick, tick - (ROSTER_BURST - 1) * period) + period;
    overview->next_tick = tick + period;
    overview->announced = overview->facts.version;
    overview->roster_changed = false;
    overview->current = true;
}

bool overview_is_due(const overview *overview, const overview_known *known) {
    return known->facts < overview->announced;
}

static void add_rows(pack_list *map, const char *key, const delta_table *table, uint64_t *known) {
    pack_list rows = {0};
    delta_table_collect(table, known, &rows);
    if (rows.count > 0) pack_list_as_array(pack_key(map, key), &rows);
    pack_list_free(&rows);
}

/* Frees `packed`. */
static void add_if_changed(pack_list *map, const char *key, buffer *packed, uint64_t *known) {
    uint64_t hash = XXH3_64bits(packed->data, packed->size);
    if (hash != *known) buffer_append(pack_key(map, key), packed->data, packed->size);
    *known = hash;
    buffer_free(packed);
}

static void add_minimap(pack_list *map, const overview *overview, const viewer *viewer, overview_known *known) {
    buffer blips = {0}, hidden = {0};
    pack_list ids = {0};
    pack_bytes(&blips, overview->blips.data, overview->blips.size);
    uint8_t *places = blips.data + blips.size - overview->blips.size;
    for (size_t i = 0; !sees_every_blip(viewer) && i < overview->ship_count; i++) {
        if (visible(viewer, &overview->ships[i])) continue;
        places[2 * i] = places[2 * i + 1] = 0;
        pack_int(pack_item(&ids), overview->ships[i].ship);
    }
    pack_list_as_array(&hidden, &ids);
    pack_list_free(&ids);
    add_if_changed(map, "blips", &blips, &known->blips);
    add_if_changed(map, "hidden", &hidden, &known->hidden);
}

void overview_write(const overview *overview, const viewer *viewer, overview_known *known, buffer *out) {
    if (known->facts == overview->facts.version) return;
    pack_list map = {0};
    delta_table_collect(&overview->facts, &known->facts, &map);
    struct viewer then = viewer_looking_back(viewer, overview->tick);
    add_minimap(&map, overview, &then, known);
    add_rows(&map, "roster", &overview->roster, &known->roster);
    add_rows(&map, "scores", &overview->scores, &known->scores);
    if (map.count > 0) wire_write_map(out, WIRE_OVERVIEW, &map);
}

void overview_free(overview *overview) {
    delta_table_free(&overview->facts);
    delta_table_free(&overview->roster);
    delta_table_free(&overview->scores);
    free(overview->ships);
    buffer_free(&overview->blips);
    buffer_free(&overview->plan.boxes);
    presentation_free(&overview->presentation);
}
