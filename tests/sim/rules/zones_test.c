#include "tests/support/world.h"

TestSuite(zones, .timeout = TIMEOUT_S);

static void assert_crossings(stage *s, const char *commands, size_t entries, size_t exits) {
    stage_do(s, "%s", commands);
    cr_assert(stage_count_events(s, ORR_EVENT_ENTER) == entries && stage_count_events(s, ORR_EVENT_EXIT) == exits, "%s",
              commands);
}

Test(zones, every_way_in_and_out_gives_one_event) {
    stage *s = stage_empty("");
    stage_add_ship(s, 1000, 1000);
    assert_crossings(s, "add_zone name=hill x=1000 y=1000 radius=100", 1, 0);
    cr_assert_str_eq(stage_event(s, ORR_EVENT_ENTER, 0).name, "hill");
    assert_crossings(s, "place_ship ship=1 x=1100", 0, 0);
    assert_crossings(s, "place_ship ship=1 x=1080 y=1080", 0, 1);
    assert_crossings(s, "add_zone x=1000 y=1000 hx=80 hy=80", 1, 0);
    assert_crossings(s, "hurt ship=1 amount=100", 0, 1);
    assert_crossings(s, "respawn ship=1 x=1000 y=1000", 2, 0);
    s = stage_copy(s);
    assert_crossings(s, "remove kind=zone id=2", 0, 1);
    assert_crossings(s, "leave ship=1", 0, 1);
}

Test(zones, a_ship_that_takes_the_id_of_one_that_left_in_the_same_tick_enters_for_itself) {
    stage *s = stage_empty("");
    assert_crossings(s, "add_zone x=1000 y=1000 radius=100; join team=1; place_ship ship=1 x=1000 y=1000", 1, 0);
    assert_crossings(s, "leave ship=1; join ship=1 team=2; place_ship ship=1 x=1050 y=1000", 1, 1);
    orr_event exit = stage_event(s, ORR_EVENT_EXIT, 0), entry = stage_event(s, ORR_EVENT_ENTER, 0);
    cr_assert(exit.team == 1 && exit.x == 1000 && entry.team == 2 && entry.x == 1050);
    assert_crossings(s, "input ship=1", 0, 0);
}

#define FAST "ship.drag=1 ship.max_speed=6000 actors.creep.move=drift"

Test(zones, a_path_across_a_thin_zone_enters_it_and_leaves) {
    static const char *const zones[] = {"hx=1 hy=200", "radius=1"};
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        stage *s = stage_empty(FAST);
        stage_do(s, "add_zone x=1000 y=1000 actors=true %s; join", zones[i]);
        assert_crossings(s, "place_ship ship=1 x=950 y=1000 vx=6000", 1, 1);
        cr_assert(s->events[0].type == ORR_EVENT_ENTER && s->events[1].type == ORR_EVENT_EXIT);
        assert_real(s->events[0].x, 999);
        assert_crossings(s, "input ship=1", 0, 0);
        assert_crossings(s, "place_ship ship=1 x=950 y=1201 vx=6000", 0, 0);
        assert_crossings(s, "spawn_actor type=creep x=990 y=1000 vx=1200", 1, 1);
    }
    assert_crossings(stage_empty("revision=2 " FAST),
                     "add_zone x=1000 y=1000 hx=1 hy=200; join; place_ship ship=1 x=950 y=1000 vx=6000", 0, 0);
}

Test(zones, a_jump_crosses_nothing) {
    stage *s = stage_empty("ship.respawn_s=0 ship.max_speed=1e6 ship.drag=1");
    /* The second ship's speed has every zone look at the whole world. */
    stage_do(s, "add_zone x=3000 y=2000 hx=1 hy=3000; add_zone x=5000 y=2000 radius=50 spawn=true; join; join");
    assert_crossings(s, "place_ship ship=1 x=100 y=100; place_ship ship=2 x=9 y=9", 0, 2);
    assert_crossings(s, "hurt ship=1 amount=100; place_ship ship=2 x=9 y=9 vy=240000", 1, 0);
    assert_int(stage_event(s, ORR_EVENT_ENTER, 0).target, 2);
}

Test(zones, entries_of_one_tick_come_in_the_order_that_they_happened) {
    stage *s = stage_empty(FAST);
    stage_do(s, "add_zone x=1200 y=1000 hx=200 hy=200; add_zone x=980 y=1000 hx=1 hy=200; join; join; "
                "place_ship ship=1 x=930 y=1000 vx=6000; place_ship ship=2 x=940 y=1000 vx=6000");
    static const int64_t expected[][2] = {{2, 2}, {1, 2}, {2, 1}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int(stage_event(s, ORR_EVENT_ENTER, i).ship, expected[i][0]);
        assert_int(stage_event(s, ORR_EVENT_ENTER, i).target, expected[i][1]);
    }
}

Test(zones, only_one_that_asks_for_them_reports_actors) {
    stage *s = stage_empty("actors.creep.move=drift");
    stage_queue(s, "add_zone x=500 y=100 radius=50; add_zone name=goal x=500 y=100 radius=50 actors=true; "
                   "spawn_actor type=creep x=400 y=100 vx=600 tag=4");
    stage_await(s, ORR_EVENT_ENTER, 10);
    orr_event entry = stage_event(s, ORR_EVENT_ENTER, 0);
    cr_assert(stage_count_events(s, ORR_EVENT_ENTER) == 1 && entry.ship == 0 && entry.other == 1 && entry.tag == 4);
    assert_int(entry.target, orr_world_zone_named(s->world, "goal"));
    uint32_t slot;
    assert_int(orr_world_in_zone(s->world, ORR_ACTOR, 1, &slot), 1);
    assert_crossings(s, "set_actor id=1 hp=0", 0, 1);
    assert_int(stage_event(s, ORR_EVENT_EXIT, 0).tag, 4);
}

Test(zones, ships_spawn_in_their_teams_zone_or_else_in_one_for_all_in_every_round) {
    orr_config *config = config_from_text("ship.respawn_s=0");
    arena memory = {0};
    orr_command listed[] = {command_from_text("add_zone x=1000 y=2000 hx=300 hy=200 spawn=true", &memory),
                            command_from_text("add_zone x=4000 y=2000 radius=300 spawn=true team=2", &memory),
                            command_from_text("add_zone x=3000 y=3000 radius=300", &memory)};
    cr_assert(orr_config_set(config, "terrain.zones", (orr_value){ORR_SHAPES, 3, .shapes = listed}, NULL));
    stage *s = stage_of(orr_world_create(config, NULL));
    orr_config_destroy(config);
    arena_free(&memory);
    for (int way = 0; way < 3; way++) {
        for (int ship = 1; ship <= 99; ship++) {
            if (way == 0) stage_queue(s, "join team=%d", ship % 3);
            if (way == 1) stage_queue(s, "set_ship ship=%d hp=0", ship);
        }
        if (way == 2) stage_queue(s, "new_round");
        stage_step(s, 1);
        for (int id = 1; id <= 99; id++) {
            orr_entity ship = stage_ship(s, id);
            cr_assert(ship.ship.team == 2 ? hypot(ship.x - 4000, ship.y - 2000) <= 286
                                          : fabs(ship.x - 1000) <= 286 && fabs(ship.y - 2000) <= 186);
        }
        assert_int(stage_count(s, ORR_ZONE), 3);
    }
}

Test(zones, one_needs_exactly_one_shape_and_there_is_a_limit) {
    stage *s = stage_empty("");
    stage_refuse(s, "add_zone");
    stage_refuse(s, "add_zone hx=5");
    stage_refuse(s, "add_zone hx=5 hy=5 radius=5");
    for (int i = 0; i < 256; i++) stage_queue(s, "add_zone radius=1");
    stage_step(s, 1);
    cr_assert(strstr(stage_refuse(s, "add_zone radius=1").message, "256 zones"));
}

Test(zones, set_zone_reaches_its_place_and_its_size_steadily_each_in_its_own_time) {
    stage *s = stage_empty("");
    stage_queue(s, "add_zone x=1000 y=1000 radius=400; set_zone id=1 radius=100 seconds=2; "
                   "set_zone id=1 x=1600 seconds=1");
    stage_step(s, 30);
    orr_entity zone = stage_entity(s, ORR_ZONE, 1);
    assert_real(zone.x, 1300);
    assert_real(zone.vx, 600);
    assert_real(zone.radius, 325);
    s = stage_copy(s);
    stage_queue(s, "set_zone id=1 y=0.1 seconds=1");
    stage_step(s, 90);
    zone = stage_entity(s, ORR_ZONE, 1);
    cr_assert(zone.x == 1600 && zone.y == 0.1 && zone.radius == 100 && zone.vx == 0);
}

Test(zones, one_that_moves_or_changes_size_meets_what_stands_still) {
    stage *s = stage_empty("");
    stage_add_ship(s, 1000, 1000);
    stage_do(s, "add_zone x=500 y=1000 hx=1 hy=50; add_zone x=1000 y=1300 radius=1");
    assert_crossings(s, "set_zone id=1 x=1500", 0, 0);
    assert_crossings(s, "set_zone id=1 x=500 seconds=0.02", 1, 1);
    assert_crossings(s, "set_zone id=1 x=1500 y=1200 hy=99 seconds=0.02", 0, 0);
    assert_crossings(s, "set_zone id=1 x=500 y=1000 hy=102 seconds=0.02", 1, 1);
    stage_queue(s, "set_zone id=2 radius=601 seconds=1");
    assert_int(stage_await(s, ORR_EVENT_ENTER, 60), 30);
    assert_crossings(s, "set_zone id=2 radius=0", 0, 1);
    assert_crossings(s, "set_zone id=2 y=700 radius=5 seconds=0.02", 1, 1);
}

Test(zones, a_zone_that_grows_reaches_the_nearer_ship_first) {
    static const char *const shapes[][2] = {{"radius=1", "radius=500"}, {"hx=1 hy=1", "hx=500"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        stage *s = stage_empty("");
        stage_add_ship(s, 1300, 1000);
        stage_add_ship(s, 800, 1000);
        stage_do(s, "add_zone x=1000 y=1000 %s; set_zone id=1 %s seconds=0.02", shapes[i][0], shapes[i][1]);
        cr_assert(stage_event(s, ORR_EVENT_ENTER, 0).ship == 2 && stage_event(s, ORR_EVENT_ENTER, 1).ship == 1);
    }
}

Test(zones, set_zone_cannot_change_a_shape) {
    stage *s = stage_empty("");
    stage_do(s, "add_zone radius=5; add_zone hx=5 hy=5");
    cr_assert_str_eq(stage_refuse(s, "set_zone id=1 x=9 hy=9").message, "zone 1 is a circle, so give it a radius");
    cr_assert_str_eq(stage_refuse(s, "set_zone id=2 radius=9").message, "zone 2 is a box, so give it hx and hy");
    cr_assert_str_eq(stage_refuse(s, "set_zone id=3").message, "there is no zone 3");
}
