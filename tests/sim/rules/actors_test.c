#include "tests/support/world.h"

TestSuite(actors, .timeout = TIMEOUT_S);

#define GRUNT "actors.grunt.move=chase actors.grunt.speed=90 actors.grunt.hp=20 "

static orr_entity actor(const stage *s, int64_t id) {
    return stage_entity(s, ORR_ACTOR, id);
}

static double distance_to(const stage *s, int64_t id, double x, double y) {
    return hypot(actor(s, id).x - x, actor(s, id).y - y);
}

static void assert_refused(stage *s, const char *command, const char *cause) {
    orr_error error = stage_refuse(s, "%s", command);
    cr_assert(strstr(error.message, cause), "%s", error.message);
}

Test(actors, one_spawns_inside_the_world_with_its_types_traits_and_repeats_its_tag) {
    stage *s = stage_empty(GRUNT "actors.grunt.radius=15");
    int64_t id = stage_do(s, "spawn_actor type=grunt x=-50 y=70 team=3 tag=-9");
    orr_event event = stage_event(s, ORR_EVENT_ACTOR_SPAWNED, 0);
    cr_assert(event.target == id && event.team == 3 && event.tag == -9);
    cr_assert_str_eq(event.name, "grunt");
    orr_entity found;
    cr_assert(orr_world_find(s->world, ORR_ACTOR, id, &found) &&
              !orr_world_find(s->world, ORR_ACTOR, id + 1, &(orr_entity){0}));
    cr_assert(found.x == 0 && found.y == 70 && found.radius == 15 && found.actor.hp == 20 && found.actor.speed == 90);
}

Test(actors, a_chaser_eases_up_to_its_speed_towards_the_nearest_hostile_living_ship) {
    stage *s = stage_empty(GRUNT "ship.auto_respawn=false");
    stage_add_ship(s, 1000, 1100);
    stage_add_ship(s, 1000, 900);
    stage_add_ship(s, 3000, 1000);
    stage_add_ship(s, 1000, 3500);
    stage_do(s, "set_ship ship=1 team=2; hurt ship=2 amount=999; spawn_actor type=grunt x=1000 y=1000 team=2");
    assert_near(actor(s, 1).vx, 90 * 8 / 60.0, 1e-6);
    stage_step(s, 120);
    assert_near(actor(s, 1).vx, 90, 1e-6);
    assert_real(actor(s, 1).y, 1000);

    stage_do(s, "set_actor id=1 target=4 speed=200");
    stage_step(s, 120);
    assert_near(actor(s, 1).vy, 200, 2);
    stage_do(s, "leave ship=4; join ship=4");
    assert_int(actor(s, 1).actor.target, 0);
}

Test(actors, one_keeps_away_and_another_stops_at_its_goal_without_overshooting) {
    stage *s = stage_empty(GRUNT "actors.grunt.keep_away=300 actors.walker.move=goal");
    stage_add_ship(s, 1000, 1000);
    stage_do(s, "spawn_actor type=grunt x=1100 y=1000; spawn_actor type=grunt x=400 y=1000; "
                "spawn_actor type=walker x=2000 y=2000; set_actor id=3 goal_x=2300");
    for (int tick = 0; tick < 600; tick++) {
        stage_step(s, 1);
        cr_assert_leq(actor(s, 3).x, 2300);
    }
    assert_near(actor(s, 1).x, 1300, 0.1);
    assert_near(actor(s, 2).x, 700, 0.1);
    assert_near(distance_to(s, 3, 2300, 2000), 0, 0.1);
    assert_real(actor(s, 3).vx, 0);
}

Test(actors, a_drifter_keeps_its_velocity_and_rebounds_from_the_edge_while_a_still_one_stops) {
    stage *s = stage_empty("actors.ball.move=drift actors.crate.hp=1");
    stage_do(s, "spawn_actor type=ball x=100 y=100 vx=-120 vy=60; spawn_actor type=crate x=900 y=900 vx=100");
    stage_step(s, 119);
    cr_assert(fabs(actor(s, 1).vx - 120) < 1e-6 && fabs(actor(s, 1).y - 220) < 1e-6);
    cr_assert(actor(s, 2).vx == 0 && actor(s, 2).x > 905);
    stage_do(s, "set_actor id=1 speed=10");
    assert_near(hypot(actor(s, 1).vx, actor(s, 1).vy), 10, 1e-6);
}

Test(actors, only_a_blocked_one_is_stopped_by_terrain_or_moved_out_of_it) {
    stage *s = stage_empty(GRUNT "actors.tank.move=chase actors.tank.blocked=true");
    stage_add_ship(s, 1300, 1000);
    stage_do(s, "add_terrain layer=wall x=1100 y=1000 hx=10 hy=500; spawn_actor type=grunt x=1000 y=1050; "
                "spawn_actor type=tank x=1095 y=1000");
    stage_step(s, 300);
    cr_assert_gt(actor(s, 1).x, 1200);
    assert_near(actor(s, 2).x, 1078, 0.1);
    stage_do(s, "add_terrain x=1078 y=1010 radius=50");
    cr_assert_gt(distance_to(s, 2, 1078, 1010), 61.9);
    stage_do(s, "add_terrain x=%g y=%g radius=50; leave ship=1", actor(s, 1).x + 1, actor(s, 1).y);
    orr_entity inside = actor(s, 1);
    stage_do(s, "set actors.grunt.blocked=true");
    cr_assert_gt(distance_to(s, 1, inside.x, inside.y), 55);
}

static void assert_settles_as_a_crowd(const char *settings, double gap_min) {
    enum { COUNT = 200 };
    stage *s = stage_empty(GRUNT "%s", settings);
    stage_add_ship(s, 1000, 1000);
    for (int i = 0; i < COUNT; i++) stage_queue(s, "spawn_actor type=grunt x=1300 y=1000");
    stage_step(s, 900);
    const orr_entity *earlier = stage_entities(s, ORR_ACTOR);
    stage_step(s, 1);
    const orr_entity *all = stage_entities(s, ORR_ACTOR);
    double shaking = 0;
    for (size_t i = 0; i < COUNT; i++) {
        shaking += hypot(all[i].vx - earlier[i].vx, all[i].vy - earlier[i].vy);
        cr_assert_lt(hypot(all[i].x - 1000, all[i].y - 1000), 300);
        for (size_t j = 0; j < i; j++)
            cr_assert_gt(hypot(all[i].x - all[j].x, all[i].y - all[j].y), gap_min, "%s", settings);
    }
    cr_assert_lt(shaking / COUNT, 1, "%s", settings);
}

Test(actors, a_horde_from_one_spot_settles_round_a_ship_as_a_crowd_and_not_a_stack) {
    assert_settles_as_a_crowd("", 17);
    assert_settles_as_a_crowd("actors.grunt.speed=300", 14);
    assert_settles_as_a_crowd("world.tick_rate=20", 14);
}

Test(actors, a_still_one_pushes_but_is_not_pushed_and_a_collectable_does_neither) {
    stage *s =
        stage_empty("actors.ball.move=drift actors.crate.hp=1 actors.heart.collectable=true actors.heart.move=drift");
    stage_do(s, "spawn_actor type=crate x=100 y=100; spawn_actor type=ball x=105 y=100; "
                "spawn_actor type=heart x=500 y=100; spawn_actor type=ball x=505 y=100");
    stage_step(s, 60);
    cr_assert(actor(s, 1).x == 100 && actor(s, 3).x == 500 && actor(s, 4).x == 505);
    assert_near(actor(s, 2).x, 124, 0.2);
}

Test(actors, bullets_wear_one_down_and_it_drops_its_xp_and_names_its_killer) {
    stage *s = stage_empty("actors.crate.hp=20 actors.crate.xp=20");
    stage_add_ship(s, 3000, 3000);
    stage_do(s, "spawn_actor type=crate x=1000 y=1000 tag=7; spawn_bullet x=0 y=1000 vx=1000000 damage=15");
    cr_assert_eq(stage_event(s, ORR_EVENT_HIT, 0).part, ORR_ACTOR);
    assert_real(actor(s, 1).actor.wound, 0.75);
    stage_do(s, "spawn_bullet x=1000 y=1000 ship=1; spawn_bullet x=1000 y=1000");
    orr_event died = stage_event(s, ORR_EVENT_ACTOR_DIED, 0);
    cr_assert(died.ship == 1 && died.tag == 7 && died.x == 1000);
    assert_int(stage_count(s, ORR_ACTOR), 0);
    assert_int(stage_count(s, ORR_BULLET), 1);
    assert_int(stage_entities(s, ORR_ORB)[0].orb.amount, 9);
}

Test(actors, a_touch_hurts_every_ship_in_reach_once_an_interval_and_can_kill) {
    stage *s = stage_empty("actors.spike.contact_damage=40 actors.spike.contact_interval_s=0.5");
    stage_add_ship(s, 1000, 1000);
    stage_add_ship(s, 1010, 1000);
    stage_queue(s, "spawn_actor type=spike x=1020 y=1000");
    stage_step(s, 30);
    cr_assert(stage_ship(s, 1).ship.hp == 60 && stage_ship(s, 2).ship.hp == 60);
    stage_step(s, 1);
    assert_real(stage_event(s, ORR_EVENT_TOUCH, 1).strength, 40);
    assert_int(stage_await(s, ORR_EVENT_DEATH, 60), 30);
    cr_assert_eq(stage_event(s, ORR_EVENT_DEATH, 0).cause, ORR_CAUSE_ACTOR);
    stage_queue(s, "respawn ship=1 x=1000 y=1000");
    stage_step(s, 120);
    assert_int(stage_count_events(s, ORR_EVENT_TOUCH), 0);
    stage_step(s, 1);
    assert_int(stage_count_events(s, ORR_EVENT_TOUCH), 1);
}

Test(actors, a_collectable_is_not_shot_and_goes_to_the_first_ship_that_passes_at_any_speed) {
    stage *s = stage_empty("actors.heart.collectable=true ship.max_speed=100000");
    stage_add_ship(s, 100, 1000);
    stage_do(s, "spawn_actor type=heart x=500 y=1000; spawn_bullet x=500 y=1000; blast x=500 y=1000 amount=999");
    assert_int(stage_count_events(s, ORR_EVENT_HIT) + stage_count_events(s, ORR_EVENT_ACTOR_DIED), 0);
    stage_do(s, "place_ship ship=1 vx=60000");
    assert_int(stage_event(s, ORR_EVENT_TOUCH, 0).ship, 1);
    assert_int(stage_count(s, ORR_ACTOR) + stage_count_events(s, ORR_EVENT_ACTOR_DIED), 0);
}

Test(actors, a_volley_fills_its_spread_passes_other_actors_and_hits_ships_without_pvp) {
    stage *s =
        stage_empty("actors.boss.fire_rate=2 actors.boss.shots=3 actors.boss.spread=%.17g actors.crate.hp=1", 2 * M_PI);
    stage_add_ship(s, 2000, 1000);
    stage_do(s, "spawn_actor type=boss x=1000 y=1000; spawn_actor type=crate x=1050 y=1000");
    assert_int(stage_count(s, ORR_BULLET), 0);
    stage_do(s, "place_ship ship=1 x=1200");
    for (int i = 0; i < 3; i++)
        assert_near(stage_entity(s, ORR_BULLET, i + 1).vy, 300 * sin((i - 1) * 2 * M_PI / 3), 1e-6);
    stage_step(s, 29);
    assert_int(stage_count(s, ORR_BULLET), 3);
    stage_await(s, ORR_EVENT_HIT, 20);
    assert_int(stage_count(s, ORR_BULLET), 5);
    cr_assert(stage_ship(s, 1).ship.hp == 90 && stage_has(s, ORR_ACTOR, 2));
}

Test(actors, a_change_to_the_types_reaches_those_alive) {
    stage *s = stage_empty(GRUNT);
    stage_do(s, "spawn_actor type=grunt x=100 y=100; spawn_actor type=grunt x=900 y=100 speed=5");
    stage_do(s, "set actors.ant.radius=2; set actors.grunt.radius=30; set actors.grunt.speed=200");
    orr_actor_type type;
    cr_assert(orr_actor_type_at(orr_world_config(s->world), (size_t)actor(s, 1).actor.type, &type));
    cr_assert_str_eq(type.name, "grunt");
    cr_assert(actor(s, 1).radius == 30 && actor(s, 1).actor.speed == 200 && actor(s, 2).actor.speed == 5);
}

Test(actors, one_that_has_gone_frees_its_place_at_once_and_a_new_round_clears_them) {
    stage *s = stage_empty(GRUNT "world.actor_capacity=2 actors.grunt.xp=5");
    stage_do(s, "spawn_actor type=grunt; spawn_actor type=grunt; remove kind=actor id=1; spawn_actor type=grunt");
    assert_int(stage_count(s, ORR_ORB), 0);
    stage_queue(s, "set_actor id=2 hp=0; set_actor id=2 hp=5; remove kind=actor id=2");
    assert_int(stage_try(s), 2);
    assert_int(stage_count(s, ORR_ORB), 1);
    stage_do(s, "remove kind=actor id=3; new_round; spawn_actor type=grunt; spawn_actor type=grunt");
    assert_int(stage_entities(s, ORR_ACTOR)[0].id, 4);
}

Test(actors, refusals_name_their_cause) {
    stage *s = stage_empty(GRUNT "world.actor_capacity=1");
    assert_refused(s, "spawn_actor type=grnt", "no actor type \"grnt\"");
    assert_refused(s, "spawn_actor type=grunt target=4", "no ship 4");
    stage_do(s, "spawn_actor type=grunt");
    assert_refused(s, "spawn_actor type=grunt", "world.actor_capacity");
    assert_refused(s, "set_actor id=2 hp=1", "no actor 2");
    assert_refused(s, "set_actor id=1 hp=1 target=4", "no ship 4");
    assert_refused(s, "blast ship=4", "no ship 4");
}

Test(actors, revision_1_refuses_every_newer_command_field_and_tunable) {
    orr_config *config = orr_config_create_at(1);
    orr_error error;
    static const char *const keys[] = {"actors.a.hp", "world.xp_score", "world.actor_capacity"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        cr_assert_not(orr_config_set(config, keys[i], (orr_value){ORR_INT, .integer = 2}, &error));
        cr_assert(strstr(error.message, "needs rules revision 2"), "%s", error.message);
    }
    stage *s = stage_of(orr_world_create(config, &error));
    orr_config_destroy(config);
    stage_do(s, "join; set_ship ship=1 hp=5; spawn_bullet; input ship=1 fire=true");
    static const char *const newer[] = {"spawn_actor type=a",
                                        "set_actor id=1",
                                        "blast",
                                        "respawn ship=1",
                                        "add_score ship=1",
                                        "end_round",
                                        "add_zone radius=1",
                                        "show key=a",
                                        "announce text=a",
                                        "ask ship=1 key=a choices=a",
                                        "choose ship=1 key=a",
                                        "join team=1",
                                        "set_ship ship=1 team=0",
                                        "set_ship ship=1 max_hp=5",
                                        "spawn_bullet team=1",
                                        "spawn_bullet damage=1",
                                        "spawn_bullet life_s=1",
                                        "input ship=1 action1=true",
                                        "set ship.friendly_fire=true",
                                        "set actors.a.hp=1"};
    for (size_t i = 0; i < COUNT_OF(newer); i++) assert_refused(s, newer[i], "needs rules revision 2");
}

Test(actors, a_shorter_interval_reaches_those_that_are_already_waiting) {
    stage *s =
        stage_empty("actors.turret.fire_rate=0.001 actors.turret.damage=0 actors.turret.contact_interval_s=1000");
    stage_add_ship(s, 1000, 1000);
    stage_do(s, "spawn_actor type=turret x=1020 y=1000");
    assert_int(stage_count_events(s, ORR_EVENT_TOUCH), 1);
    stage_queue(s, "set actors.turret.contact_interval_s=0.5");
    assert_int(stage_await(s, ORR_EVENT_TOUCH, 100), 30);
    assert_int(stage_count(s, ORR_BULLET), 0);
    stage_do(s, "set actors.turret.fire_rate=60");
    assert_int(stage_count(s, ORR_BULLET), 1);
}

Test(actors, a_heap_of_thousands_on_one_spot_spreads_out) {
    enum { HEAP = 3000 };
    stage *s = stage_empty("actors.a.move=drift actors.a.radius=10");
    for (int i = 0; i < HEAP; i++) stage_queue(s, "spawn_actor type=a x=3000 y=2000");
    stage_step(s, 5);
    stage *copy = stage_copy(s);
    stage_step(s, 5);
    stage_step(copy, 5);
    cr_assert_eq(stage_hash(copy), stage_hash(s));
    stage_step(s, 170);
    const orr_entity *actors = stage_entities(s, ORR_ACTOR);
    int near = 0;
    for (int i = 0; i < HEAP; i++) near += hypot(actors[i].x - 3000, actors[i].y - 2000) < 100;
    cr_assert_lt(near, HEAP / 5, "%d are still in the middle", near);
}
