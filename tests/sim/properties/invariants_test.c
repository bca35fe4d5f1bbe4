/* What must hold after every tick, whatever the config and the commands. */
#include <stdio.h>
#include <string.h>

#include "tests/sim/plain/geometry.h"
#include "tests/sim/properties/chaos.h"

TestSuite(invariants, .timeout = TIMEOUT_S);

static double tunable(const stage *s, const char *key) {
    return orr_config_number(orr_world_config(s->world), key);
}

static void check_ledger(const stage *s, const orr_state *state, const char *context) {
    const orr_schema *ledger = orr_state_schema_find("ledger");
    int64_t unaccounted = orr_state_get(state, ledger, 0, orr_schema_find(ledger, "spawned")).integer;
    const char *sinks[] = {"collected", "compressed", "dropped"};
    for (size_t i = 0; i < COUNT_OF(sinks); i++)
        unaccounted -= orr_state_get(state, ledger, 0, orr_schema_find(ledger, sinks[i])).integer;
    orr_entity orb;
    for (size_t slot = 0; orr_world_entity(s->world, ORR_ORB, slot, &orb); slot++) unaccounted -= orb.orb.amount;
    if (unaccounted != 0) cr_assert_fail("%s: %ld XP is unaccounted for", context, unaccounted);
}

/* Levels come after merges in a tick, so with no commands the cap is the one that the tick began with. */
static void check_events(const stage *s, int64_t cap, const char *context) {
    for (const orr_event *event = s->events; event < s->events + s->event_count; event++) {
        if (event->type == ORR_EVENT_MERGE && event->amount > cap)
            cr_assert_fail("%s: a merge passed the cap", context);
        if (!isfinite(event->x + event->y + event->z + event->nx + event->ny + event->nz + event->dx + event->strength))
            cr_assert_fail("%s: a %s event is not finite", context, orr_event_schema(event->type)->name);
    }
}

static void check_ships(const stage *s, bool has_free_spots, const char *context) {
    orr_status status = stage_status(s);
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(s->world, ORR_SHIP, slot, &ship); slot++) {
        orr_point place = {ship.x, ship.y};
        double radius = ship.radius - 1e-9;
        if (fmin(ship.x, ship.y) < radius || ship.x + radius > tunable(s, "world.width") ||
            ship.y + radius > tunable(s, "world.height"))
            cr_assert_fail("%s: ship %ld left the world", context, ship.id);
        if (status.arena_half > 0 &&
            fmax(fabs(ship.x - status.arena_x), fabs(ship.y - status.arena_y)) + radius > status.arena_half)
            cr_assert_fail("%s: ship %ld is outside the arena", context, ship.id);
        if (has_free_spots && plain_room(s->world, place, place) < radius - 1.0 / 16)
            cr_assert_fail("%s: ship %ld is in terrain", context, ship.id);
    }
}

/* Restoring checks every field's range, which also rules out NaN. */
static orr_world *check_state(const stage *s, const char *context) {
    orr_state *state = orr_world_save(s->world);
    check_ledger(s, state, context);
    orr_error error;
    orr_world *twin = orr_world_restore(orr_world_config(s->world), state, &error);
    if (!twin) cr_assert_fail("%s: %s", context, error.message);
    if (orr_world_hash(twin).total != stage_hash(s)) cr_assert_fail("%s: the restored hash differs", context);
    orr_state_destroy(state);
    return twin;
}

/* A restored twin has no history: its slots, grids and caches differ. It gets only the accepted commands, as resolved,
 * just as a replay would. */
static void check_twin_follows(const stage *s, orr_world *twin, size_t command_count, const char *context) {
    for (size_t i = 0, kept = 0; i <= command_count; i++) {
        if (i == command_count && orr_world_step(twin, s->commands, kept, NULL) > 0)
            cr_assert_fail("%s: refused", context);
        if (i < command_count && s->results[i].accepted) s->commands[kept++] = s->commands[i];
    }
    if (orr_world_hash(twin).total != stage_hash(s)) cr_assert_fail("%s: the restored world went another way", context);
    orr_events events = orr_world_events(twin);
    bool same = events.count == s->event_count;
    for (size_t i = 0; same && i < events.count; i++)
        same = events.items[i].type == s->events[i].type && events.items[i].target == s->events[i].target;
    if (!same) cr_assert_fail("%s: the restored world had other events", context);
    orr_world_destroy(twin);
}

static void play(stage *s, dice *dice, double wildness, int ticks, const char *label) {
    for (int tick = 0; tick < ticks; tick++) {
        char context[160];
        snprintf(context, sizeof context, "%s, tick %d", label, tick);
        orr_world *twin = check_state(s, context);
        int64_t cap = stage_status(s).merge_cap;
        chaos_queue(s, dice, wildness);
        size_t commands = s->queued;
        stage_try(s);
        check_events(s, commands ? INT64_MAX : cap, context);
        check_ships(s, wildness == 0, context);
        check_twin_follows(s, twin, commands, context);
    }
    stage_destroy(s);
}

static void play_seeds(uint64_t seeds, double config_wildness, double command_wildness, int ticks) {
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        dice dice = {seed};
        char label[32];
        snprintf(label, sizeof label, "seed %lu", seed);
        play(chaos_stage(&dice, config_wildness), &dice, command_wildness, ticks, label);
    }
}

Test(invariants, hold_under_random_commands) {
    play_seeds(12, 0, 0, 600);
}

Test(invariants, hold_under_extreme_commands_and_random_configs) {
    play_seeds(80, 0.15, 0.1, 80);
}

static void play_at_end_of_range(const char *key, const orr_field *field, double end) {
    dice dice = {1};
    orr_config *config = chaos_config(&dice, 0);
    orr_value value =
        field->type == ORR_BOOL ? (orr_value){ORR_BOOL, .boolean = end > 0} : (orr_value){ORR_REAL, .real = end};
    if (field->type == ORR_BITS) value = (orr_value){ORR_BITS, .bits = end > 0 ? UINT64_MAX : 0};
    orr_error error;
    cr_assert(orr_config_set(config, key, value, &error), "%s", error.message);

    /* Whatever must move with it for the config to stay valid. */
    const char *partners[][2] = {{"ring.count", "world.width"},
                                 {"asteroids.radius_min", "asteroids.radius_max"},
                                 {"asteroids.radius_max", "asteroids.radius_min"},
                                 {"asteroids.speed_min", "asteroids.speed_max"},
                                 {"asteroids.speed_max", "asteroids.speed_min"}};
    for (size_t i = 0; i < COUNT_OF(partners); i++)
        if (strcmp(key, partners[i][0]) == 0) orr_config_set(config, partners[i][1], value, &error);

    orr_world *world = orr_world_create(config, &error);
    cr_assert_not_null(world, "%s = %g: %s", key, end, error.message);
    orr_config_destroy(config);
    stage *s = stage_of(world);
    stage_queue(s, "join; input ship=1 fire=true move_x=127 compress=true");
    bool huge = stage_count(s, ORR_ROID) + stage_count(s, ORR_ASTEROID) + stage_count(s, ORR_TERRAIN) > 5000;
    play(s, &dice, 1e-9, huge ? 1 : 20, key);
}

Test(invariants, hold_at_both_ends_of_every_range) {
    orr_config *defaults = orr_config_create();
    char key[ORR_KEY_SIZE];
    const orr_field *field;
    for (size_t i = 0; (field = orr_config_key(defaults, i, key)); i++) {
        if (field->cosmetic || field->type > ORR_BITS) continue;
        play_at_end_of_range(key, field, field->min);
        play_at_end_of_range(key, field, field->max);
    }
    orr_config_destroy(defaults);
}

Test(invariants, every_rock_goes_on_its_41st_hit_whatever_its_size) {
    dice dice = {41};
    for (int rock = 0; rock < 100; rock++) {
        stage *s = stage_empty("");
        double radius = rock % 2 ? roll_real(&dice, 20, 60) : exp(roll_real(&dice, -4, 8));
        stage_do(s, "spawn_asteroid x=3000 y=2000 radius=%.17g wx=%g", radius, roll_real(&dice, -3, 3));
        int hits = 0;
        for (; stage_count(s, ORR_ASTEROID) > 0 && hits < 50; hits++) {
            orr_entity target = stage_entity(s, ORR_ASTEROID, 1);
            stage_do(s, "spawn_bullet x=%.17g y=%.17g z=%.17g vx=%g", target.x, target.y, target.z,
                     roll_real(&dice, -900, 900));
        }
        assert_int(hits, 41);
        stage_destroy(s);
    }
}

static size_t count_keys(const orr_config *config) {
    size_t count = 0;
    for (char key[ORR_KEY_SIZE]; orr_config_key(config, count, key);) count++;
    return count;
}

Test(invariants, a_change_is_refused_just_when_the_whole_config_would_be_and_then_leaves_no_trace) {
    stage *s = stage_empty("terrain.arena_half=400 actors.a.hp=1 bodies.a.mass=2 abilities.a.shots=1 effects.a.speed=2 "
                           "sprites.a.file=a sounds.a.file=a sounds.a.event=use sounds.a.ability=a");
    const orr_config *base = orr_world_config(s->world);
    char key[ORR_KEY_SIZE];
    const orr_field *field;
    size_t refused = 0;
    for (size_t i = 0; (field = orr_config_key(base, i, key)); i++) {
        for (int trial = 0; trial < 4; trial++) {
            if (trial == 2 && strstr(key, ".a.")) strstr(key, ".a.")[1] = 'A'; /* A new entry, which sorts first. */
            double end = trial % 2 ? field->min : field->max;
            orr_value value = {ORR_TEXT, .text = trial % 2 ? "a" : "join"};
            if (field->type == ORR_REAL) value = (orr_value){ORR_REAL, .real = end};
            if (field->type == ORR_INT) value = (orr_value){ORR_INT, .integer = (int64_t)fmin(end, 1e15)};
            orr_config *whole = orr_config_clone(base), *changed = orr_config_clone(base);
            orr_error expected, error;
            bool set = orr_config_set(whole, key, value, &expected);
            bool valid = set && orr_config_check(whole, &expected, 1) == 0;
            cr_assert_eq(orr_config_change(changed, key, value, &error), valid, "%s", key);
            if (!valid) cr_assert_str_eq(error.message, expected.message);
            const orr_config *wanted = valid ? whole : base;
            cr_assert(orr_value_equal(orr_config_get(changed, key), orr_config_get(wanted, key)), "%s", key);
            if (set && !valid) cr_assert_eq(count_keys(changed), count_keys(base), "%s", key);
            refused += set && !valid;
            orr_config_destroy(whole);
            orr_config_destroy(changed);
        }
    }
    cr_assert_gt(refused, 50);
}
