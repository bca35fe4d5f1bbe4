/* The world's frame, its ids and the order of a tick. */
#include "tests/support/world.h"

TestSuite(world, .timeout = TIMEOUT_S);

Test(world, a_default_level_holds_what_the_config_asks_for) {
    stage *s = stage_default("");
    assert_int(stage_count(s, ORR_TERRAIN), 160 + 80);
    assert_int(stage_count(s, ORR_ROID), 1500);
    assert_int(stage_count(s, ORR_ASTEROID), 120);
    assert_int(stage_count(s, ORR_SHIP) + stage_count(s, ORR_ORB) + stage_count(s, ORR_BULLET), 0);
    assert_int(stage_status(s).tick, 0);
    assert_int(stage_status(s).round, 1);
}

Test(world, every_bit_of_the_seed_changes_the_level) {
    double usual_x = stage_entities(stage_default("world.seed=0"), ORR_ASTEROID)[0].x;
    cr_assert_eq(stage_entities(stage_default("world.seed=0"), ORR_ASTEROID)[0].x, usual_x);
    for (int bit = 0; bit < 64; bit++) {
        stage *s = stage_empty("asteroids.count=1 world.seed=%llu", 1ULL << bit);
        cr_assert_neq(stage_entities(s, ORR_ASTEROID)[0].x, usual_x, "bit %d", bit);
        stage_destroy(s);
    }
}

Test(world, a_view_is_centred_on_its_point) {
    orr_box view = orr_world_view_box(stage_empty("")->world, 2000, 1000, 0);
    assert_real(view.min_x, 1200);
    assert_real(view.max_x, 2800);
    assert_real(view.min_y, 550);
    assert_real(view.max_y, 1450);
}

Test(world, durations_round_to_the_nearest_tick_and_halves_go_up) {
    static const struct {
        double seconds;
        int ticks;
    } cases[] = {{1.05, 8}, {1.0625, 9}, {1.1, 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *s = stage_empty("world.tick_rate=8 ship.respawn_s=%g", cases[i].seconds);
        stage_do(s, "join; hurt ship=1 amount=100");
        assert_int(stage_await(s, ORR_EVENT_RESPAWN, 20), cases[i].ticks);
    }
}

Test(world, a_decaying_speed_under_rest_speed_becomes_exactly_zero) {
    stage *s = stage_empty("");
    stage_do(s, "join; place_ship ship=1 x=1000 y=1000 vx=0.0161; spawn_orb x=1500 y=1000 vx=0.017 amount=1");
    cr_assert_gt(stage_ship(s, 1).vx, 1.0 / 64);
    cr_assert_gt(stage_entities(s, ORR_ORB)[0].vx, 1.0 / 64);
    stage_step(s, 1);
    cr_assert_eq(stage_ship(s, 1).vx, 0);
    cr_assert_eq(stage_entities(s, ORR_ORB)[0].vx, 0);
}

Test(world, a_join_gets_the_lowest_id_that_no_ship_has_had) {
    stage *s = stage_empty("");
    assert_int(stage_do(s, "join ship=2"), 2);
    assert_int(stage_do(s, "join"), 1);
    assert_int(stage_do(s, "join"), 3);
    assert_int(stage_do(s, "leave ship=2; join"), 4);
    stage_do(s, "join ship=5; join ship=7; leave ship=7; remove kind=ship id=5; leave ship=4; new_round");
    s = stage_copy(s);
    assert_int(stage_do(s, "join"), 6);
    assert_int(stage_do(s, "join"), 8);
    assert_int(stage_do(s, "join ship=2"), 2);
    assert_int(stage_do(stage_empty("revision=2"), "join; join; leave ship=1; join"), 1);
}

Test(world, a_ship_id_comes_round_again_only_after_all_the_others) {
    stage *s = stage_empty("");
    stage_do(s, "join");
    orr_command join = orr_command_new(ORR_CMD_JOIN), leave = orr_command_new(ORR_CMD_LEAVE);
    for (leave.ship = 2; leave.ship <= 65535; leave.ship++) {
        orr_command visit[] = {join, leave};
        if (orr_world_step(s->world, visit, 2, NULL) > 0) cr_assert_fail("the visitor was not ship %ld", leave.ship);
    }
    assert_int(stage_do(s, "join"), 2);
    assert_int(stage_do(s, "leave ship=2; join"), 3);
}

Test(world, counted_ids_only_rise_even_across_rounds) {
    static const char *const spawns[] = {
        "spawn_orb x=100 y=1000 amount=1",
        "spawn_roid x=100 y=300 radius=5",
        "spawn_asteroid x=3000 y=3000",
        "spawn_bullet x=100 y=2000 vx=1",
    };
    static const char *const kinds[] = {"orb", "roid", "asteroid", "bullet"};
    stage *s = stage_empty("");
    for (size_t i = 0; i < COUNT_OF(spawns); i++) {
        int64_t first = stage_do(s, "%s", spawns[i]);
        int64_t second = stage_do(s, "remove kind=%s id=%ld; %s", kinds[i], first, spawns[i]);
        int64_t third = stage_do(s, "new_round; %s", spawns[i]);
        cr_assert(0 < first && first < second && second < third, "%s", kinds[i]);
    }
}

Test(world, commands_apply_in_order) {
    stage *s = stage_empty("");
    stage_queue(s, "give_xp ship=1 amount=1; join; give_xp ship=1 amount=2; leave ship=1; give_xp ship=1 amount=4");
    assert_int(stage_try(s), 2);
    cr_assert(!s->results[0].accepted && s->results[2].accepted && !s->results[4].accepted);
}

Test(world, events_carry_the_tick_that_the_step_began_at) {
    stage *s = stage_empty("");
    stage_step(s, 7);
    stage_do(s, "join name=Ada");
    assert_int(stage_event(s, ORR_EVENT_JOIN, 0).tick, 7);
    cr_assert_str_eq(stage_event(s, ORR_EVENT_JOIN, 0).name, "Ada");
    assert_int(orr_world_tick(s->world), 8);
    stage_step(s, 1);
    assert_int(s->event_count, 0);
}

Test(world, one_tick_runs_from_firing_to_the_hit_the_pickup_and_the_level) {
    stage *s = stage_empty("orbs.snap_radius=60 ship.level_costs=2");
    stage_add_ship(s, 1000, 1000);
    stage_do(s, "input ship=1 aim=0");
    stage_step(s, 30);
    stage_do(s, "spawn_asteroid x=1029 y=1000 hx=10 hy=10 hz=10; input ship=1 aim=0 fire=true");
    assert_int(s->event_count, 3);
    cr_assert_eq(s->events[0].type, ORR_EVENT_HIT);
    cr_assert_eq(s->events[1].type, ORR_EVENT_PICKUP);
    cr_assert_eq(s->events[2].type, ORR_EVENT_LEVEL_UP);
}

Test(world, a_bullet_that_breaks_a_roid_saves_the_ship_that_it_was_touching) {
    stage *s = stage_empty("ship.shield_s=0 ring.roid_hp=1");
    stage_add_ship(s, 1000, 300);
    stage_do(s, "spawn_roid x=1010 y=300 radius=5; spawn_bullet x=1010 y=320 vy=-1200");
    assert_int(stage_count_events(s, ORR_EVENT_ROID_BROKEN), 1);
    assert_real(stage_ship(s, 1).ship.hp, 100);
}

Test(world, an_entity_of_any_kind_that_was_given_no_sprite_has_none) {
    stage *s = stage_default("actors.a.radius=5");
    stage_do(s, "join; hurt ship=1 amount=1000; spawn_orb; spawn_bullet y=-99; spawn_actor type=a; add_zone radius=5");
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) {
        orr_entity reused = {.sprite = 7};
        cr_assert(orr_world_entity(s->world, kind, 0, &reused), "%s", orr_kind_name(kind));
        assert_int(reused.sprite, 0);
    }
}
