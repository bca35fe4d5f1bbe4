#include "tests/support/world.h"

TestSuite(upgrade, .timeout = TIMEOUT_S);

static stage *old_world(void) {
    orr_config *config = orr_config_create_at(1);
    orr_error error;
    stage *s = stage_of(orr_world_create(config, &error));
    orr_config_destroy(config);
    return s;
}

Test(upgrade, old_rules_refuse_new_terrain_and_say_why) {
    static const char *const commands[] = {"add_terrain outline=0,0/9,0/0,9",
                                           "add_terrain radius=5",
                                           "add_terrain verts=0,0/9,0/0,9 stops_bullets=true",
                                           "seal_arena keep=true",
                                           "open_arena",
                                           "set asteroids.exact_rams=true"};
    stage *s = old_world();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        cr_assert_not_null(strstr(stage_refuse(s, "%s", commands[i]).message, "needs rules revision 2"), "%s",
                           commands[i]);
}

Test(upgrade, the_round_begins_again_with_the_same_ships_and_tunables_and_the_new_settings) {
    stage *s = old_world();
    stage_do(s, "join ship=4 name=ada user=a; input ship=4 move_x=9; set ship.hp=55; spawn_orb x=9 y=9");
    stage_do(s, "new_round");
    int64_t last_rock = stage_entities(s, ORR_ASTEROID)[stage_count(s, ORR_ASTEROID) - 1].id;

    orr_config *settings = config_from_text("ship.hp=77 asteroids.exact_rams=true");
    orr_error error;
    cr_assert(orr_world_upgrade(s->world, settings, &error), "%s", error.message);
    orr_config_destroy(settings);

    assert_int(orr_config_revision(orr_world_config(s->world)), orr_rules_revision());
    assert_int(orr_config_number(orr_world_config(s->world), "asteroids.exact_rams"), 1);
    assert_int(stage_status(s).tick, 2);
    assert_int(stage_status(s).round, 2);
    cr_assert_eq(orr_world_events(s->world).items[0].type, ORR_EVENT_ROUND_START);
    cr_assert_str_eq(stage_ship(s, 4).ship.name, "ada");
    assert_int(stage_ship(s, 4).ship.hp, 55);
    assert_int(stage_ship(s, 4).ship.input.move_x, 9);
    cr_assert_gt(stage_entities(s, ORR_ASTEROID)[0].id, last_rock);

    stage *copy = stage_copy(s);
    stage_do(s, "add_terrain radius=5");
    stage_do(copy, "add_terrain radius=5");
    stage_step(s, 60);
    stage_step(copy, 60);
    cr_assert_eq(stage_hash(s), stage_hash(copy));
}

Test(upgrade, a_listed_shape_with_no_radius_is_the_same_as_one_from_the_old_rules) {
    orr_command shape = orr_command_new(ORR_CMD_ADD_TERRAIN);
    shape.add_terrain.layer = ORR_WALL;
    shape.add_terrain.hx = shape.add_terrain.hy = 9;
    orr_config *config = orr_config_create_at(1);
    orr_value shapes = {ORR_SHAPES, 1, .shapes = &shape};
    cr_assert(orr_config_set(config, "terrain.shapes", shapes, NULL));
    shape.add_terrain.radius = 30;
    cr_assert(orr_value_equal(orr_config_get(config, "terrain.shapes"), shapes));
    orr_config_destroy(config);
}
