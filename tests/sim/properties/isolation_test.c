/* What must not reach a match: emitters, onlookers, other worlds, and how old the world is. */
#include <stdlib.h>
#include <string.h>

#include "tests/sim/properties/chaos.h"

enum { TICKS = 600 };

TestSuite(isolation, .timeout = TIMEOUT_S);

typedef struct match {
    dice dice;
    stage *stage;
} match;

static match match_begin(uint64_t seed) {
    match match = {{seed}, NULL};
    match.stage = chaos_stage(&match.dice, 0);
    return match;
}

static uint64_t match_step(match *match) {
    chaos_queue(match->stage, &match->dice, 0);
    stage_try(match->stage);
    return stage_hash(match->stage);
}

Test(isolation, two_worlds_interleaved_in_one_process_play_as_each_does_alone) {
    uint64_t alone[2][TICKS];
    for (size_t which = 0; which < 2; which++) {
        match match = match_begin(which + 1);
        for (size_t tick = 0; tick < TICKS; tick++) alone[which][tick] = match_step(&match);
    }
    match both[] = {match_begin(1), match_begin(2)};
    for (size_t tick = 0; tick < TICKS; tick++)
        for (size_t which = 0; which < 2; which++) cr_assert_eq(match_step(&both[which]), alone[which][tick]);
    cr_assert_neq(alone[0][TICKS - 1], alone[1][TICKS - 1]);
}

static size_t look_at_everything(const stage *s) {
    static orr_burst burst;
    size_t particles = 0;
    uint64_t random = 5;
    for (size_t i = 0; i < s->event_count; i++)
        for (size_t cursor = 0; orr_event_burst(orr_world_config(s->world), &s->events[i], &cursor, &random, &burst);)
            particles += burst.count;
    for (orr_kind kind = ORR_SHIP; orr_kind_name(kind); kind++) {
        uint32_t *slots = mem_alloc(orr_world_slots(s->world, kind), sizeof *slots);
        orr_world_view(s->world, kind, orr_world_view_box(s->world, 700, 600, 100), slots);
        free(slots);
    }
    orr_world_clearance(s->world, (orr_point){20, 20}, (orr_point){1400, 1100});
    orr_state_destroy(orr_world_save(s->world));
    return particles;
}

Test(isolation, changing_emitters_and_looking_on_change_no_hash) {
    match plain = match_begin(3), watched = match_begin(3);
    size_t particles = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        stage_queue(watched.stage, "set emitters.hit.count=%d; set emitters.extra.spread_max=1; emit emitter=extra",
                    tick % 50);
        stage_queue(watched.stage, "set asteroids.hit_ripple=%g", tick % 7 * 0.1);
        cr_assert_eq(match_step(&watched), match_step(&plain));
        particles += look_at_everything(watched.stage);
    }
    cr_assert_gt(particles, 5000);
}

static bool counts_up_for_ever(const orr_schema *table, const orr_field *field) {
    if (strstr(table->name, "terrain") || strcmp(table->name, "ships") == 0 || strcmp(table->name, "retired_ids") == 0)
        return strstr(field->name, "_tick") != NULL;
    return strstr(field->name, "tick") == field->name + strlen(field->name) - strlen("tick") ||
           strcmp(field->name, "id") == 0 || strcmp(field->name, "next_id") == 0;
}

/* The same world, as if it had been running for `age` more ticks and had used up as many ids. */
static stage *aged(const stage *young, int64_t age) {
    orr_state *state = orr_world_save(young->world);
    const orr_schema *table;
    const orr_field *field;
    orr_error error;
    for (size_t t = 0; (table = orr_state_schema(t)); t++)
        for (size_t f = 0; (field = orr_schema_field(table, f)); f++)
            for (size_t row = 0; counts_up_for_ever(table, field) && row < orr_state_rows(state, table); row++) {
                orr_value value = orr_state_get(state, table, row, field);
                value.integer += age;
                cr_assert(orr_state_set(state, table, row, field, value, &error), "%s", error.message);
            }
    orr_world *world = orr_world_restore(orr_world_config(young->world), state, &error);
    cr_assert_not_null(world, "%s", error.message);
    orr_state_destroy(state);
    return stage_of(world);
}

static void assert_same_events(const stage *young, const stage *old, int64_t age) {
    assert_int(old->event_count, young->event_count);
    for (size_t i = 0; i < young->event_count; i++) {
        const orr_event *a = &young->events[i], *b = &old->events[i];
        bool same_target = b->target == a->target || b->target == a->target + age;
        if (b->type != a->type || b->tick != a->tick + age || !same_target || b->amount != a->amount || b->x != a->x)
            cr_assert_fail("at tick %ld the older world had another %s event", b->tick,
                           orr_event_schema(a->type)->name);
    }
}

Test(isolation, a_match_plays_the_same_as_ticks_and_ids_pass_2_to_the_16_31_and_32) {
    const int powers[] = {16, 31, 32, 52};
    for (size_t i = 0; i < COUNT_OF(powers); i++) {
        match young = match_begin(4);
        /* A rock's dents come from its id. */
        stage_do(young.stage, "join; join; join; spawn_orb; set asteroids.exact_rams=false");
        /* A multiple of the merge interval, and so near the boundary that every counter soon passes it. */
        int64_t boundary = INT64_C(1) << powers[i], age = (boundary - 15) / 3 * 3;
        stage *old = aged(young.stage, age);
        for (int tick = 0; tick < 2 * TICKS; tick++) {
            for (int ship = 1; ship <= 3 && tick % 20 == 0; ship++) {
                char *input = mem_format("input ship=%d fire=true compress=true move_x=%d move_y=%d aim=%d", ship,
                                         (tick * ship * 7) % 255 - 127, (tick * 11 + ship * 80) % 255 - 127,
                                         tick * 997 * ship % 65536);
                stage_queue(young.stage, "%s", input);
                stage_queue(old, "%s", input);
                free(input);
            }
            if (tick % 100 == 0) {
                stage_queue(young.stage, "spawn_asteroid x=%d y=600; spawn_roid", tick);
                stage_queue(old, "spawn_asteroid x=%d y=600; spawn_roid", tick);
            }
            stage_step(young.stage, 1);
            stage_step(old, 1);
            assert_same_events(young.stage, old, age);
        }
        const char *counters[] = {"systems.orbs", "systems.bullets", "systems.debris", "systems.asteroids",
                                  "systems.ring"};
        for (size_t c = 0; c < COUNT_OF(counters); c++)
            cr_assert_gt(stage_field(old, counters[c], 0, "next_id"), (double)boundary, "%s", counters[c]);
        cr_assert_eq(stage_hash(stage_copy(old)), stage_hash(old));
    }
}
