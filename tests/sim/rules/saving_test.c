/* Save, restore, and commands as they are logged. */
#include "tests/sim/rules/brawl.h"

TestSuite(saving, .timeout = TIMEOUT_S);

static void play(stage *s, int ticks) {
    for (int i = 0; i < ticks; i++) {
        brawl_queue_inputs(s);
        stage_step(s, 1);
    }
}

Test(saving, a_restored_world_plays_on_identically) {
    stage *original = brawl_start();
    for (int save = 0; save < 20; save++) {
        stage *restored = stage_copy(original);
        cr_assert_eq(stage_hash(restored), stage_hash(original));
        for (int tick = 0; tick < 151; tick++) {
            play(original, 1);
            play(restored, 1);
            assert_int(restored->event_count, original->event_count);
        }
        cr_assert_eq(stage_hash(restored), stage_hash(original), "after save %d", save);
        stage_destroy(restored);
    }
}

Test(saving, an_intermission_a_sealed_arena_and_pending_tunables_survive_a_restore) {
    stage *original = brawl_start();
    stage_do(original, "seal_arena half=300; set ring.count=7; set world.time_limit_s=1");
    stage_await(original, ORR_EVENT_ROUND_OVER, 100);
    stage *restored = stage_copy(original);
    assert_real(stage_status(restored).arena_half, 300);
    assert_real(stage_status(restored).integrity, stage_status(original).integrity);
    assert_int(stage_await(restored, ORR_EVENT_ROUND_START, 700), stage_await(original, ORR_EVENT_ROUND_START, 700));
    assert_int(stage_status(restored).roids, 7);
    cr_assert_eq(stage_hash(restored), stage_hash(original));
}

Test(saving, a_saved_state_outlives_its_world) {
    stage *s = brawl_start();
    play(s, 300);
    uint64_t hash = stage_hash(s);
    orr_state *state = orr_world_save(s->world);
    orr_config *config = orr_config_clone(orr_world_config(s->world));
    play(s, 10);
    stage_destroy(s);
    orr_error error;
    cr_assert_eq(stage_hash(stage_of(orr_world_restore(config, state, &error))), hash);
    orr_state_destroy(state);
    orr_config_destroy(config);
}

Test(saving, ripples_are_not_saved) {
    stage *s = stage_empty("");
    stage_do(s, "spawn_asteroid x=1000 y=1000; spawn_bullet x=900 y=1000 vx=12000");
    assert_int(stage_entity(s, ORR_ASTEROID, 1).asteroid.ripple_count, 1);
    assert_int(stage_entity(stage_copy(s), ORR_ASTEROID, 1).asteroid.ripple_count, 0);
}

Test(saving, a_state_that_no_world_could_be_in_is_refused) {
    static const struct {
        const char *table, *field;
        orr_value value;
    } forgeries[] = {
        {"ships", "id", {.type = ORR_INT, .integer = 2}},       {"orbs", "id", {.type = ORR_INT, .integer = 50}},
        {"orbs", "locked_to", {.type = ORR_INT, .integer = 9}}, {"orbs", "amount", {.type = ORR_INT, .integer = 6}},
        {"ships", "x", {.type = ORR_REAL, .real = 7000}},
    };
    stage *s = stage_empty("");
    stage_do(s, "join; join; spawn_orb x=9 y=9 amount=5");
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        orr_state *state = orr_world_save(s->world);
        const orr_schema *table = orr_state_schema_find(forgeries[i].table);
        orr_error error;
        cr_assert(
            orr_state_set(state, table, 0, orr_schema_find(table, forgeries[i].field), forgeries[i].value, &error));
        cr_assert_null(orr_world_restore(orr_world_config(s->world), state, &error), "%s.%s", table->name,
                       forgeries[i].field);
        orr_state_destroy(state);
    }
}

Test(saving, resolved_commands_have_no_open_fields_and_do_the_same_again) {
    stage *first = stage_empty("");
    stage *second = stage_empty("");
    stage_queue(first, "join; place_ship ship=1 vx=5; set_ship ship=1 magnet=2; spawn_orb; spawn_roid; spawn_asteroid; "
                       "spawn_asteroid x=99 hx=9 qw=3 qx=1; add_terrain verts=0,0/9,0/0,9; "
                       "add_terrain layer=wall hx=1 hy=1; seal_arena");
    stage_step(first, 1);
    assert_int(first->commands[0].ship, 1);
    for (size_t i = 0; i < first->command_count; i++) {
        const orr_schema *schema = orr_command_schema(first->commands[i].type);
        for (size_t f = 0; f < schema->field_count; f++) {
            /* A body or an ability stays left out, since naming the present one would pin it. */
            if (orr_schema_field(schema, f)->type == ORR_TEXT) continue;
            cr_assert_neq(orr_command_get(&first->commands[i], orr_schema_field(schema, f)).type, ORR_NONE, "%s %s",
                          schema->name, orr_schema_field(schema, f)->name);
        }
        stage_queue_command(second, first->commands[i]);
    }
    stage_step(second, 1);
    cr_assert_eq(stage_hash(first), stage_hash(second));
}

static orr_world *restore_with(const stage *s, const char *table_name, const char *const *fields, int64_t value,
                               orr_error *error) {
    orr_state *state = orr_world_save(s->world);
    const orr_schema *table = orr_state_schema_find(table_name);
    for (; *fields; fields++)
        cr_assert(orr_state_set(state, table, 0, orr_schema_find(table, *fields),
                                (orr_value){ORR_INT, .integer = value}, error));
    orr_world *world = orr_world_restore(orr_world_config(s->world), state, error);
    orr_state_destroy(state);
    return world;
}

Test(saving, a_vacancy_for_a_rock_that_has_not_gone_is_refused) {
    stage *s = stage_default("asteroids.count=5");
    stage_do(s, "remove kind=asteroid id=1");
    orr_error error;
    for (int64_t id = 5; id <= 6; id++) {
        cr_assert_null(restore_with(s, "vacancies", (const char *[]){"id", NULL}, id, &error));
        cr_assert_str_eq(error.field, "vacancies");
    }
}

Test(saving, the_ledger_stops_at_the_most_that_can_be_saved) {
    orr_error error;
    stage *s = stage_of(
        restore_with(stage_empty(""), "ledger", (const char *[]){"spawned", "dropped", NULL}, ORR_INT_MAX - 5, &error));
    assert_int(stage_do(s, "spawn_orb amount=5"), 1);
    assert_int(stage_do(s, "spawn_orb amount=1"), 0);
    cr_assert_eq(stage_hash(stage_copy(s)), stage_hash(s));
}
