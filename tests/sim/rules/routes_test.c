/* Actors that find their way, sleep, and hold their fire. */
#include <stdio.h>

#include "tests/support/world.h"

TestSuite(routes, .timeout = TIMEOUT_S);

#define DOOR "add_terrain id=9 layer=wall x=1000 y=500 hx=16 hy=16 stops_bullets=true"

/* A wall down x = 1000, with a doorway of 32 at y = 500. Ship 1 is on its right, at (1300, 1000). */
static stage *two_rooms(const char *settings) {
    stage *s = stage_empty("world.width=2000 world.height=2000 actors.a.move=chase actors.a.blocked=true "
                           "actors.a.speed=200 %s",
                           settings);
    stage_do(s, "add_terrain layer=wall x=1000 y=242 hx=16 hy=242 stops_bullets=true;"
                "add_terrain layer=wall x=1000 y=1258 hx=16 hy=742 stops_bullets=true");
    stage_add_ship(s, 1300, 1000);
    return s;
}

static double distance_to(const stage *s, int64_t actor, double x, double y) {
    orr_entity found = stage_entity(s, ORR_ACTOR, actor);
    return hypot(found.x - x, found.y - y);
}

Test(routes, a_chaser_goes_round_by_the_door_in_about_the_least_time) {
    stage *s = two_rooms("");
    stage_do(s, "spawn_actor type=a x=700 y=1000");
    cr_assert_lt((double)stage_await(s, ORR_EVENT_TOUCH, 1000), 2 * hypot(300, 500) / 200 * 60 + 30);
}

Test(routes, under_revision_2_it_presses_on_the_wall_and_shoots_at_it) {
    stage *s = two_rooms("revision=2 actors.a.fire_rate=1");
    stage_do(s, "spawn_actor type=a x=700 y=1000");
    stage_step(s, 300);
    cr_assert_lt(distance_to(s, 1, 972, 1000), 1);
    cr_assert_gt(stage_count_events(s, ORR_EVENT_HIT), 3);
}

Test(routes, it_waits_while_the_door_is_shut) {
    stage *s = two_rooms("");
    stage_do(s, DOOR "; spawn_actor type=a x=700 y=1000");
    stage_step(s, 100);
    cr_assert_eq(distance_to(s, 1, 700, 1000), 0);
    stage_do(s, "remove kind=terrain id=9");
    stage_step(s, 60);
    stage_do(s, DOOR);
    stage_step(s, 90);
    orr_entity stopped = stage_entity(s, ORR_ACTOR, 1);
    cr_assert(stopped.y < 900 && stopped.y > 700 && stopped.vx == 0 && stopped.vy == 0);
    stage_do(s, "remove kind=terrain id=9");
    stage_await(s, ORR_EVENT_TOUCH, 400);
}

Test(routes, it_goes_for_the_ship_with_the_shortest_way_unless_it_has_a_target) {
    stage *s = two_rooms("");
    stage_add_ship(s, 400, 1500);
    stage_do(s, "spawn_actor type=a x=900 y=1000; spawn_actor type=a x=900 y=1100 target=1");
    stage_step(s, 500);
    cr_assert_lt(distance_to(s, 1, 400, 1500), 40);
    cr_assert_lt(distance_to(s, 2, 1300, 1000), 40);
}

Test(routes, a_goal_inside_terrain_stands_for_the_nearest_free_spot) {
    stage *s = two_rooms("actors.a.move=goal");
    stage_do(s, "spawn_actor type=a x=700 y=1000 goal_x=1010 goal_y=1000");
    stage_step(s, 600);
    cr_assert_lt(distance_to(s, 1, 1028, 1000), 2);
}

Test(routes, a_horde_flows_through_a_door_about_as_fast_as_in_single_file) {
    static const struct {
        double radius, speed;
    } hordes[] = {{6, 200}, {12, 200}, {15, 200}, {16, 200}, {12, 70}, {16, 70}};
    for (size_t i = 0; i < COUNT_OF(hordes); i++) {
        char settings[60];
        snprintf(settings, sizeof settings, "actors.a.radius=%g actors.a.speed=%g", hordes[i].radius, hordes[i].speed);
        stage *s = two_rooms(settings);
        stage_queue(s, "place_ship ship=1 x=1800 y=1000");
        for (int k = 0; k < 100; k++)
            stage_queue(s, "spawn_actor type=a x=%d y=%d", 950 - k / 20 * 32, 200 + k % 20 * 32);
        stage_step(s, (int64_t)(1.5 * 60 * 100 * 2 * hordes[i].radius / hordes[i].speed));
        const orr_entity *horde = stage_entities(s, ORR_ACTOR);
        for (size_t k = 0; k < 100; k++) cr_assert_gt(horde[k].x, 1000, "%s", settings);
    }
}

/* Beyond the right of the wall are 1,600 corners that are nearer to the ship than the doorway is. */
static stage *two_rooms_with_pillars(void) {
    stage *s = two_rooms("");
    stage_queue(s, "place_ship ship=1 x=1520 y=1520");
    for (int i = 0; i < 400; i++)
        stage_queue(s, "add_terrain layer=wall x=%d y=%d hx=4 hy=4", 1100 + i % 20 * 40, 1100 + i / 20 * 40);
    stage_step(s, 1);
    return s;
}

static int64_t ticks_until_moving(stage *s, int64_t actor) {
    int64_t ticks = 0;
    for (; ticks < 100 && stage_entity(s, ORR_ACTOR, actor).vy == 0; ticks++) stage_step(s, 1);
    return ticks;
}

Test(routes, the_search_grows_to_a_far_chaser_and_then_serves_the_next_in_its_turn) {
    stage *s = two_rooms_with_pillars();
    stage_do(s, "spawn_actor type=a x=700 y=1000");
    int64_t first = ticks_until_moving(s, 1);
    cr_assert(first >= 1600 / 128 && first <= 16 + 1600 / 128 + 1, "%lld", (long long)first);
    stage_step(s, 30 - orr_world_tick(s->world) % 16); /* To the turn of actor 2. */
    stage_do(s, "spawn_actor type=a x=700 y=1500");
    assert_int(ticks_until_moving(s, 2), 0);
}

/* The second wave finds the reach back at its start, and the first one's search still kept. */
Test(routes, a_restored_world_keeps_in_step_while_the_search_grows) {
    stage *s = two_rooms_with_pillars();
    for (int wave = 0; wave < 2; wave++) {
        for (int i = 0; i < 32; i++) stage_queue(s, "spawn_actor type=a x=%d y=%d", 100 + i * 55, 100 + i * 55);
        stage_step(s, 1);
        for (int tick = 0; tick < 20; tick++) {
            stage *both[] = {s, stage_copy(s)};
            for (int i = 0; i < 2; i++) stage_do(both[i], tick == 5 && !wave ? DOOR : "input ship=1");
            cr_assert_eq(stage_hash(s), stage_hash(both[1]), "wave %d, tick %d", wave, tick);
            stage_destroy(both[1]);
        }
        for (int i = 1; i <= 32; i++) stage_queue(s, "remove kind=actor id=%d", wave * 32 + i);
        stage_step(s, 1);
    }
}

static int count_moving(stage *s) {
    const orr_entity *horde = stage_entities(s, ORR_ACTOR);
    int moving = 0;
    for (size_t i = stage_count(s, ORR_ACTOR); i-- > 0;) moving += horde[i].vx != 0;
    return moving;
}

Test(routes, of_those_that_wake_together_a_thousand_set_off_at_once_and_the_rest_in_their_turn) {
    stage *s = two_rooms("actors.a.radius=2");
    for (int i = 0; i < 1200; i++)
        stage_queue(s, "spawn_actor type=a x=%d y=%d", 1500 + i % 20 * 20, 400 + i / 20 * 20);
    stage_step(s, 1);
    cr_assert(count_moving(s) >= 1000 && count_moving(s) < 1100);
    stage_step(s, 15);
    assert_int(count_moving(s), 1200);
}

Test(routes, with_sight_it_sleeps_until_it_sees_a_ship_in_range_or_is_hurt) {
    stage *s = two_rooms("actors.a.sight=400 actors.a.fire_rate=1");
    stage_do(s, "spawn_actor type=a x=950 y=1000; spawn_actor type=a x=1300 y=1401; spawn_actor type=a x=100 y=100");
    stage_step(s, 100);
    cr_assert_eq(distance_to(s, 1, 950, 1000) + distance_to(s, 2, 1300, 1401) + distance_to(s, 3, 100, 100), 0);
    assert_int(stage_count(s, ORR_BULLET), 0);
    stage_do(s, "place_ship ship=1 x=1300 y=1002; hurt actor=3 amount=1");
    stage_do(s, "place_ship ship=1 x=1900 y=100; heal actor=3 amount=1");
    stage_step(s, 100);
    cr_assert_eq(distance_to(s, 1, 950, 1000), 0);
    cr_assert_gt(distance_to(s, 2, 1300, 1401), 200);
    cr_assert_gt(distance_to(s, 3, 100, 100), 200);
}

Test(routes, no_actor_shoots_at_what_it_cannot_see) {
    static const char *const arms[] = {"actors.t.fire_rate=1", "abilities.bow.shots=1 abilities.bow.bullet_life_s=3 "
                                                               "abilities.bow.bullet_speed=300 actors.t.weapon=bow"};
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        stage *s = two_rooms(arms[i]);
        stage_do(s, "spawn_actor type=t x=900 y=1000; spawn_actor type=t x=900 y=1100 target=1");
        stage_step(s, 5);
        assert_int(stage_count(s, ORR_BULLET), 0);
        stage_do(s, "join ship=2; place_ship ship=2 x=200 y=1000");
        assert_int(stage_count(s, ORR_BULLET), 1);
        cr_assert_lt(stage_entities(s, ORR_BULLET)[0].vx, -299);
    }
}

Test(routes, an_archer_comes_round_until_it_sees_and_then_keeps_its_distance) {
    stage *s = two_rooms("actors.a.keep_away=350");
    stage_do(s, "spawn_actor type=a x=960 y=1000");
    stage_step(s, 600);
    cr_assert_gt(stage_entity(s, ORR_ACTOR, 1).x, 1016);
    assert_near(distance_to(s, 1, 1300, 1000), 350, 2);
}
