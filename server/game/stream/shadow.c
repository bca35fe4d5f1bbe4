/* The shadow flies the ship as the client will: from the last `own`, by the rules and shapes that were sent, with the
 * inputs as they were stamped. While it equals the real ship, the client needs nothing. So there is no list of the
 * things that can move a ship: a ram, a command, an upgrade or a new wall all show as a difference.
 *
 * The nearest balls and solid ships are stepped with it, and are told again in the same way.
 *
 * Shapes are those within a second's flight, and are looked for again when the ship nears the edge of that area or
 * terrain changes. One that the client has already is named by its id.
 *
 * A client whose step is older than bodies can only thrust and fire the gun. It is told of a plain ship that does the
 * same as the real one, with the effects worked into its multipliers; and where there can be none, of nothing. */
#include "server/game/stream/shadow.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/vector.h"
#include "proto/wire/solids.h"
#include "server/game/stream/solids.h"

#define OWN_INTERVAL_S 0.5
#define REACH_S 1.0
#define REACH_MAX 2048.0
#define REACH_SLACK 160.0

typedef struct told_shape {
    int64_t id;
    buffer bytes;
} told_shape;

struct shadow {
    int64_t ship;
    bool plain; /* The client's step has no bodies, abilities or effects. */
    orr_flight own;
    orr_solids solids;
    bool has_solids; /* The game has, and the client's step knows them. */
    int64_t own_tick, told_tick;
    bool astray; /* The client cannot have followed. */
    bool has_lead;
    int64_t lead;
    uint32_t heard;

    orr_flight_rules rules; /* It owns their lists. */
    uint64_t config_edits, terrain_edits;
    orr_box covered;
    orr_shapes *shapes; /* NULL until the first snapshot. */
    told_shape *told;   /* In id order. */
    size_t told_count;
};

shadow *shadow_create(int64_t ship, int64_t step) {
    shadow *self = mem_alloc(1, sizeof *self);
    *self = (shadow){ship, step < WIRE_STEP_WITH_TYPES, .astray = true};
    return self;
}

static void forget_shapes(shadow *self) {
    for (size_t i = 0; i < self->told_count; i++) buffer_free(&self->told[i].bytes);
    free(self->told);
    orr_shapes_destroy(self->shapes);
}

void shadow_reset(shadow *self) {
    forget_shapes(self);
    wire_keep_rules(&self->rules, NULL);
    *self = (shadow){self->ship, self->plain, .astray = true};
}

void shadow_destroy(shadow *self) {
    if (self) shadow_reset(self);
    free(self);
}

void shadow_step(shadow *self, const wire_input_report *report) {
    self->astray |= report->off_stamp;
    if (!self->astray) orr_fly_among(&self->own, &report->held, &self->rules, self->shapes, &self->solids);
    if (!report->has_lead) return;
    self->has_lead = true;
    self->lead = report->lead;
    self->heard = report->heard;
}

/* False if no plain ship moves like it. */
static bool make_plain(orr_flight *ship, orr_flight_rules *rules) {
    if (rules->move != ORR_GAIT_THRUST) return false;
    for (size_t i = 0; i < ORR_BUTTONS; i++)
        if (ship->buttons[i].ability > 0 && rules->abilities[ship->buttons[i].ability].dash_speed > 0) return false;
    for (size_t i = 0; i < rules->effect_count; i++) {
        if (ship->effects[i] == 0) continue;
        ship->speed *= rules->effects[i].speed;
        ship->fire_rate *= rules->effects[i].fire_rate;
    }
    if (ship->buttons[0].ability != ORR_GUN) ship->fire_rate = 0;
    rules->abilities = NULL;
    rules->effects = NULL;
    rules->ability_count = rules->effect_count = 0;
    return true;
}

/* As the client's step must have it. False if it has gone, or that step cannot fly it. */
static bool read_ship(const shadow *self, const orr_world *world, orr_flight *ship, orr_flight_rules *rules) {
    return orr_world_flight(world, self->ship, ship) && orr_world_flight_rules(world, self->ship, rules) &&
           (!self->plain || !rules->abilities || make_plain(ship, rules));
}

bool shadow_is_outgrown(const shadow *self, const orr_world *world) {
    orr_flight ship;
    orr_flight_rules rules;
    return self->plain && self->shapes && orr_world_flight_rules(world, self->ship, &rules) && rules.abilities &&
           !read_ship(self, world, &ship, &rules);
}

/* The client takes up the overview's types with each `flight`, so any change of the config sends one. */
static void tell_rules(shadow *self, const orr_flight_rules *rules, const orr_status *status, pack_list *state) {
    if (self->config_edits == status->config_edits && wire_rules_equal(rules, &self->rules)) return;
    self->config_edits = status->config_edits;
    self->astray |= !rules->abilities != !self->rules.abilities;
    wire_keep_rules(&self->rules, rules);
    wire_pack_rules(pack_key(state, "flight"), rules);
}

/* In id order. Where there are too many, only the nearer ones. */
static orr_entity *find_terrain(const orr_world *world, vec2 centre, double reach, size_t *count) {
    uint32_t *slots = mem_resize(NULL, orr_world_slots(world, ORR_TERRAIN) + 1, sizeof *slots);
    do {
        *count = orr_world_view(world, ORR_TERRAIN, box_around(centre, reach, reach), slots);
        reach /= 2;
    } while (*count > WIRE_SHAPES_MAX && reach >= 1);
    if (*count > WIRE_SHAPES_MAX) *count = WIRE_SHAPES_MAX;
    orr_entity *terrain = mem_alloc(*count, sizeof *terrain);
    for (size_t i = 0; i < *count; i++) orr_world_entity(world, ORR_TERRAIN, slots[i], &terrain[i]);
    free(slots);
    qsort(terrain, *count, sizeof *terrain, entities_by_id);
    return terrain;
}

static void tell_shapes(shadow *self, const orr_world *world, const orr_status *status, const orr_flight *ship,
                        pack_list *state) {
    vec2 place = {ship->x, ship->y};
    double reach = most(REACH_S * top_speed(ship, &self->rules), solids_reach(&self->solids, place));
    reach = least(reach, REACH_MAX) + self->rules.radius;
    if (self->shapes && self->terrain_edits == status->terrain_edits &&
        box_covers(self->covered, box_around(place, reach, reach)))
        return;
    reach += REACH_SLACK;
    self->covered = box_around(place, reach, reach);
    self->terrain_edits = status->terrain_edits;

    size_t count = 0, kept = 0, old = 0;
    orr_entity *terrain = find_terrain(world, place, reach, &count);
    told_shape *told = mem_alloc(count, sizeof *told);
    pack_list list = {0};
    for (size_t i = 0; i < count; i++) {
        told[i].id = terrain[i].id;
        wire_pack_shape(&told[i].bytes, &terrain[i]);
        while (old < self->told_count && self->told[old].id < told[i].id) old++;
        bool known = old < self->told_count && buffer_equal(&self->told[old].bytes, &told[i].bytes);
        kept += known;
        if (known)
            pack_int(pack_item(&list), told[i].id);
        else
            buffer_append(pack_item(&list), told[i].bytes.data, told[i].bytes.size);
    }
    if (kept != count || kept != self->told_count) pack_list_as_array(pack_key(state, "shapes"), &list);
    pack_list_free(&list);
    forget_shapes(self);
    self->shapes = orr_shapes_create(terrain, count);
    self->told = told;
    self->told_count = count;
    free(terrain);
}

static void tell_solids(shadow *self, const orr_world *world, const viewer *viewer, pack_list *state) {
    if (!self->has_solids && self->solids.count == 0) return;
    orr_solids real = self->has_solids ? solids_near(world, self->ship, viewer, &self->rules) : (orr_solids){0};
    pack_list list = {0};
    if (wire_pack_solids(&list, &real, &self->solids, self->astray))
        pack_list_as_array(pack_key(state, "solids"), &list);
    pack_list_free(&list);
    self->solids = real;
}

void shadow_tell(shadow *self, const orr_world *world, const orr_status *status, const viewer *viewer,
                 pack_list *state) {
    orr_flight real;
    orr_flight_rules rules;
    if (!read_ship(self, world, &real, &rules)) return;
    if (self->config_edits != status->config_edits)
        self->has_solids = rules.abilities && solids_exist(orr_world_config(world));
    tell_rules(self, &rules, status, state);
    tell_solids(self, world, viewer, state);
    tell_shapes(self, world, status, &real, state);

    /* Sent early rather than late, judging by the gap since the last snapshot. */
    double next_age_s = (double)(2 * status->tick - self->told_tick - self->own_tick) * self->rules.dt;
    self->told_tick = status->tick;
    if (self->astray || next_age_s > OWN_INTERVAL_S || !wire_own_equal(&real, &self->own, &self->rules)) {
        self->own = real;
        self->own_tick = status->tick;
        self->astray = false;
        wire_pack_own(pack_key(state, "own"), &real, &self->rules);
    }
    if (!self->has_lead) return;
    self->has_lead = false;
    pack_int(pack_key(state, "lead"), self->lead);
    pack_int(pack_key(state, "heard"), self->heard);
}
