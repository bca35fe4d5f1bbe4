/* A refused command says why and changes nothing; stage_refuse checks the second half. */
#include "tests/support/world.h"

#include <string.h>

TestSuite(refusals, .timeout = TIMEOUT_S);

/* A full room: ship 1 lives and ship 2 is dead. Terrain 1 exists, and both pools of one are full. */
static stage *busy_world(void) {
    stage *s = stage_empty("ship.capacity=2 ship.respawn_s=1000 ship.bullet_capacity=1 ship.bullet_life_s=1000");
    stage_do(s, "join; join; hurt ship=2 amount=100; spawn_orb x=9 y=9; spawn_bullet x=9 y=9; "
                "add_terrain id=1 x=500 y=500 verts=0,0/9,0/0,9");
    return s;
}

static void assert_refused(stage *s, const char *command, const char *reason) {
    orr_error error = stage_refuse(s, "%s", command);
    cr_assert(strstr(error.message, reason), "\"%s\" gave \"%s\"", command, error.message);
}

Test(refusals, a_join_needs_a_free_id_and_a_free_place) {
    assert_refused(busy_world(), "join", "ship.capacity");
    stage *s = stage_empty("");
    stage_do(s, "join ship=44");
    assert_refused(s, "join ship=44", "44");
}

Test(refusals, a_command_for_a_ship_that_is_not_there) {
    static const char *const commands[] = {
        "leave ship=77",          "input ship=77 fire=true",  "magnet ship=77",
        "place_ship ship=77 x=9", "set_ship ship=77 speed=2", "give_xp ship=77 amount=5",
        "hurt ship=77",
    };
    stage *s = busy_world();
    for (size_t i = 0; i < COUNT_OF(commands); i++) assert_refused(s, commands[i], "77");
    assert_refused(stage_empty(""), "spawn_bullet ship=77", "77");
}

Test(refusals, a_command_that_needs_a_living_ship) {
    static const char *const commands[] = {"magnet ship=2", "place_ship ship=2 x=9", "hurt ship=2",
                                           "set_ship ship=2 speed=2 hp=5"};
    stage *s = busy_world();
    for (size_t i = 0; i < COUNT_OF(commands); i++) assert_refused(s, commands[i], "dead");
}

Test(refusals, removing_what_is_not_there) {
    stage *s = busy_world();
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) {
        cr_assert(strstr(stage_refuse(s, "remove kind=%s id=77", orr_kind_name(kind)).message, "77"));
    }
}

Test(refusals, terrain_with_a_used_id_too_few_points_or_the_wrong_fields) {
    stage *s = busy_world();
    assert_refused(s, "add_terrain id=1 verts=0,0/9,0/0,9", "1");
    assert_refused(s, "add_terrain verts=0,0/9,0", "verts");
    assert_refused(s, "add_terrain", "verts");
    assert_refused(s, "add_terrain layer=wall hx=5", "hy");
    assert_refused(s, "add_terrain layer=wall hx=5 hy=5 verts=0,0/9,0/0,9", "verts");
    assert_refused(s, "add_terrain hx=5 hy=5", "wall");
}

Test(refusals, a_shape_may_have_256_points_and_no_more) {
    orr_point points[257];
    for (int i = 0; i < 257; i++) points[i] = (orr_point){500 * cos(i * M_PI / 128), 500 * sin(i * M_PI / 128)};
    orr_command add = orr_command_new(ORR_CMD_ADD_TERRAIN);
    add.add_terrain.verts = (orr_points){points, 257};
    stage *s = stage_empty("");
    stage_refuse_command(s, add);
    add.add_terrain.verts.count = 256;
    stage_queue_command(s, add);
    stage_step(s, 1);
    assert_int(stage_entities(s, ORR_TERRAIN)[0].terrain.verts.count, 256);
}

Test(refusals, what_cannot_be_built_or_does_not_exist) {
    stage *s = busy_world();
    assert_refused(s, "seal_arena half=10", "half");
    assert_refused(s, "spawn_asteroid qw=0", "qw");
    assert_refused(s, "spawn_bullet", "bullet_capacity");
    assert_refused(s, "emit emitter=nothing", "nothing");
    stage_refuse_command(s, (orr_command){.type = (orr_command_type)1000});
}

Test(refusals, a_set_that_is_unknown_fixed_out_of_range_or_at_odds_with_another) {
    stage *s = busy_world();
    assert_refused(s, "set orbs.colour=1", "orbs.colour");
    assert_refused(s, "set world.tick_rate=30", "fixed");
    assert_refused(s, "set orbs.drag=1.5", "orbs.drag");
    assert_refused(s, "set asteroids.radius_min=61", "asteroids.radius_max");
    assert_refused(s, "set ring.count=1000000", "ring.count");
    assert_real(orr_config_number(orr_world_config(s->world), "asteroids.radius_min"), 20);
}

/* Commands come from callers' memory, so the step cannot assume that orr_command_set wrote them. */
Test(refusals, values_written_straight_into_a_command_are_checked_too) {
    stage *s = busy_world();
    static const double bad_places[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (size_t i = 0; i < COUNT_OF(bad_places); i++) {
        orr_command spawn = orr_command_new(ORR_CMD_SPAWN_ORB);
        spawn.spawn_orb.y = bad_places[i];
        cr_assert_str_eq(stage_refuse_command(s, spawn).field, "y");
    }
    orr_command input = {.type = ORR_CMD_INPUT, .ship = 1, .input = {.move_x = -128}};
    cr_assert_str_eq(stage_refuse_command(s, input).field, "move_x");
    input.input = (orr_input){.aim = 65536};
    cr_assert_str_eq(stage_refuse_command(s, input).field, "aim");
}

Test(refusals, a_name_must_be_terminated_utf8_without_control_characters) {
    stage *s = stage_empty("");
    cr_assert_str_eq(stage_refuse_command(s, (orr_command){.type = ORR_CMD_JOIN, .join.name = "a\nb"}).field, "name");
    cr_assert_str_eq(stage_refuse_command(s, (orr_command){.type = ORR_CMD_JOIN, .join.name = "\xc3("}).field, "name");
    orr_command endless = orr_command_new(ORR_CMD_JOIN);
    memset(endless.join.name, 'a', sizeof endless.join.name);
    cr_assert_str_eq(stage_refuse_command(s, endless).field, "name");
}

Test(refusals, every_number_of_every_command_is_refused_beyond_its_range) {
    size_t checked = 0;
    for (orr_command_type type = 0; orr_command_schema(type); type++) {
        const orr_field *field;
        for (size_t i = 0; (field = orr_schema_field(orr_command_schema(type), i)); i++) {
            if (field->type != ORR_INT && field->type != ORR_REAL) continue;
            const double bad[] = {field->min - 1, field->max * 2 + 1, NAN};
            for (size_t b = 0; b < COUNT_OF(bad); b++, checked++) {
                orr_command command = orr_command_new(type);
                orr_error error;
                cr_assert_not(orr_command_set(&command, field, (orr_value){.type = ORR_REAL, .real = bad[b]}, &error));
                cr_assert_str_eq(error.field, field->name);
            }
        }
    }
    cr_assert_gt(checked, 200);
}

Test(refusals, a_refusal_does_not_stop_the_commands_after_it) {
    stage *s = busy_world();
    stage_queue(s, "leave ship=77; give_xp ship=1 amount=5");
    assert_int(stage_try(s), 1);
    assert_int(stage_ship(s, 1).ship.xp, 5);
}
