/* Levels as the rules play them. Reading maps is tested in tests/server/game/maps. */
#include "tests/support/world.h"

TestSuite(maps, .timeout = TIMEOUT_S);

static const orr_wall door_wall = {500, 300, 10, 300};
static const orr_object objects[] = {
    {3, "gate", "door", "{}", 500, 300, 20, 600, .solid = true, .visible = true, .walls = &door_wall, .wall_count = 1},
    {4, "", "spawn", "{}", 100.25, 200, .team = 2},
    {7, "hill", "zone", "{}", 800, 300, 100, 40, 90, .visible = true},
    {9, "", "grunt", "{}", 900, 500, .team = 3, .tag = 9, .solid = true, .walls = &door_wall, .wall_count = 1},
};
static const orr_level keep = {"keep", 1000, 600, .objects = objects, .object_count = COUNT_OF(objects)};

static void queue_levels(stage *s, const char *const *levels, size_t count) {
    orr_command set = orr_command_new(ORR_CMD_SET);
    strcpy(set.set.key, "map.levels");
    set.set.value = (orr_value){ORR_TEXTS, count, .texts = levels};
    stage_queue_command(s, set);
}

static double width_of(const stage *s) {
    return orr_config_number(orr_world_config(s->world), "world.width");
}

Test(maps, tiles_merge_into_boxes_and_low_ones_let_bullets_pass) {
    stage *s = stage_tiles("####\n####\n#..~\n#..~", 100, "");
    assert_int(stage_count(s, ORR_TERRAIN), 3);
    const orr_entity *walls = stage_entities(s, ORR_TERRAIN);
    cr_assert(walls[0].x == 200 && walls[0].y == 100 && walls[0].terrain.stops_bullets);
    cr_assert(walls[2].x == 350 && walls[2].y == 300 && !walls[2].terrain.stops_bullets);
    assert_int(width_of(s), 400);
}

Test(maps, objects_become_zones_and_actors_in_every_round) {
    stage *s = stage_level(&keep, "actors.grunt.move=still");
    int64_t ship = stage_do(s, "join team=2");
    for (int round = 0; round < 2; round++, stage_do(s, "new_round")) {
        cr_assert(stage_ship(s, ship).x == 100.25 && stage_ship(s, ship).y == 200);
        assert_int(stage_count(s, ORR_TERRAIN), 1);
        assert_int(stage_count(s, ORR_ACTOR), 1);
        orr_entity grunt = stage_entities(s, ORR_ACTOR)[0], hill = stage_entities(s, ORR_ZONE)[1];
        cr_assert(grunt.x == 900 && grunt.actor.team == 3 && grunt.actor.tag == 9);
        cr_assert_str_eq(hill.zone.name, "hill");
        assert_near(hill.zone.hx, 20, 1e-6);
    }
}

Test(maps, a_door_opens_and_shuts_for_the_round_and_is_saved) {
    stage *s = stage_level(&keep, "actors.grunt.move=still");
    orr_point west = {400, 300}, east = {600, 300};
    stage_do(s, "set_object id=3 visible=false");
    cr_assert(stage_entities(s, ORR_TERRAIN)[0].terrain.hidden && orr_world_clearance(s->world, west, east) < 1);
    stage_do(s, "set_object id=3 solid=false");
    assert_real(orr_world_clearance(s->world, west, east), 1);
    stage *copy = stage_copy(s);
    stage_do(s, "set_object id=3 solid=true");
    stage_do(copy, "set_object id=3 solid=true");
    cr_assert(stage_hash(s) == stage_hash(copy) && orr_world_clearance(copy->world, west, east) < 1);
    stage_do(s, "set_object id=3 solid=false; new_round");
    cr_assert(!stage_entities(s, ORR_TERRAIN)[0].terrain.hidden);
    cr_assert_str_eq(stage_refuse(s, "set_object id=5").message, "the map has no object 5");
    cr_assert(strstr(stage_refuse(s, "set_object id=4 solid=true").message, "no area"));
}

Test(maps, rounds_take_levels_in_turn_until_one_is_chosen) {
    stage *s = stage_level(&keep, "");
    stage_do(s, "join");
    queue_levels(s, (const char *[]){"1:a 300 400 0", "1:b 9000 700 0 b 0 0 10 10"}, 2);
    stage_do(s, "set_object id=3 solid=false");
    assert_int(width_of(stage_copy(s)), 1000);
    stage_do(s, "new_round");
    assert_int(width_of(s), 9000);
    stage_do(s, "new_round");
    assert_int(width_of(s), 300);
    stage_do(s, "set map.file=a; new_round; input ship=1 move_x=127");
    stage_step(s, 300);
    assert_near(stage_ship(s, 1).x, 300 - stage_ship(s, 1).radius, 0.01);
    cr_assert(strstr(stage_refuse(s, "set map.file=c").message, "there are: a, b"));
}

Test(maps, the_hash_covers_the_levels_and_the_choice_but_no_name) {
    const char *levels[][2] = {{"1:a 300 300 0", "1:b 400 400 0"},
                               {"1:x 300 300 0", "1:b 400 400 0"},
                               {"1:b 300 300 0", "1:a 400 400 0"},
                               {"1:a 300 301 0", "1:b 400 400 0"}};
    uint64_t hashes[COUNT_OF(levels)];
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        stage *s = stage_empty("");
        queue_levels(s, levels[i], 2);
        stage_do(s, "set map.file=b");
        hashes[i] = stage_hash(s);
    }
    cr_assert(hashes[1] == hashes[0] && hashes[2] != hashes[0] && hashes[3] != hashes[0]);
}

Test(maps, a_damaged_level_is_refused) {
    const char *damaged[] = {"9:a",
                             "1:a 1 300 0",
                             "1:a 300 300 1",
                             "1:a 300 300 0 b 0 0 0 9",
                             "1:a 300 300 0 p 4 0 0 9 9 9 0 0 9",
                             "1:a 300 300 0 o 1 0: 0: 0: 0 0 0 0 0 0 0 0 0 0 0 0 99 1",
                             "1:a 300 300 0 x"};
    stage *s = stage_empty("");
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        queue_levels(s, &damaged[i], 1);
        cr_assert_eq(stage_try(s), 1, "%s", damaged[i]);
    }
}

Test(maps, walls_do_not_count_towards_the_limit_on_shapes) {
    enum { SIDE = 255 };
    static char cells[SIDE * SIDE];
    for (size_t i = 0; i < sizeof cells; i++) cells[i] = i % 2 ? '#' : '.';
    stage *s = stage_level(&(orr_level){"", 9000, 9000, &(orr_tiles){cells, SIDE, SIDE, 32, 32}, .tiles_count = 1}, "");
    stage_do(s, "add_terrain radius=5");
    int walls = SIDE * SIDE / 2;
    assert_int(stage_count(stage_copy(s), ORR_TERRAIN), walls + 1);
}

Test(maps, a_ship_slides_along_many_boxes_as_along_one) {
    const char *floors[] = {"................\n................\n................\n################\n################",
                            "................\n................\n................\n#~#~#~#~#~#~#~#~\n################"};
    stage *s[2];
    for (size_t i = 0; i < 2; i++) {
        s[i] = stage_tiles(floors[i], 33.3, "");
        stage_add_ship(s[i], 30, 70);
        stage_do(s[i], "input ship=1 move_x=60 move_y=127");
    }
    for (int tick = 0; tick < 300; tick++) {
        for (size_t i = 0; i < 2; i++) stage_step(s[i], 1);
        assert_near(stage_ship(s[1], 1).x, stage_ship(s[0], 1).x, 1e-6);
    }
    cr_assert_gt(stage_ship(s[1], 1).x, 300);
}
