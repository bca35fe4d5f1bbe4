/* How the pilots play games that they know nothing about. */
#include <stdio.h>

#include "tests/server/game/bots/flight.h"

TestSuite(games, .timeout = TIMEOUT_S);

#define GRUNTS                                                                                         \
    "actors.grunt.move=chase actors.grunt.hp=20 actors.grunt.speed=90 actors.grunt.contact_damage=10 " \
    "actors.grunt.xp=5"

Test(games, a_bot_kites_a_horde_that_kills_a_ship_at_rest_and_thins_it_out) {
    flight f = solo(GRUNTS " ship.auto_respawn=false");
    stage_queue(f.stage, "join ship=2 team=9; place_ship ship=2 x=3000 y=2050");
    for (int i = 0; i < 150; i++)
        stage_queue(f.stage, "spawn_actor type=grunt x=%g y=%g", 3200 + 800 * cos(i * 0.03),
                    2000 + 800 * sin(i * 0.03));
    fly(&f, 60 * SECOND);
    cr_assert(stage_ship(f.stage, 1).ship.alive && !stage_ship(f.stage, 2).ship.alive);
    cr_assert_gt(f.events[ORR_EVENT_ACTOR_DIED], 75);
    cr_assert_gt(stage_ship(f.stage, 1).ship.xp, 100);
    flight_end(&f);
}

Test(games, it_dodges_most_of_a_turrets_shots) {
    flight f = solo("actors.gun.fire_rate=1 actors.gun.hp=1e6 actors.gun.damage=1");
    stage_queue(f.stage, "spawn_actor type=gun x=3400 y=2000; add_zone x=3000 y=2000 radius=20 visible=true");
    fly(&f, 40 * SECOND);
    cr_assert_gt(stage_ship(f.stage, 1).ship.hp, 90, "hit %g times of 40", 100 - stage_ship(f.stage, 1).ship.hp);
    flight_end(&f);
}

Test(games, it_shoots_neither_friends_nor_through_them_nor_through_cover) {
    static const char *const shielded_by[] = {
        "set_ship ship=3 team=1",
        "join ship=2 team=1; place_ship ship=2 x=3150 y=2000",
        "add_terrain x=3150 y=2000 verts=-9,-80/9,-80/9,80/-9,80 stops_bullets=true",
        "add_terrain x=3150 y=2000 radius=30 stops_bullets=true",
        "add_terrain x=3150 y=2000 verts=-9,-80/9,-80/9,80/-9,80",
    };
    for (size_t i = 0; i < COUNT_OF(shielded_by); i++) {
        flight f = solo("ship.thrust=0 ship.pvp=true ship.friendly_fire=true " GRUNTS);
        stage_do(f.stage,
                 "set_ship ship=1 team=1; spawn_actor type=grunt x=2900 y=2000 team=1 speed=0;"
                 "join ship=3 team=2; place_ship ship=3 x=3300 y=2000; %s",
                 shielded_by[i]);
        fly(&f, SECOND);
        cr_assert_eq(stage_ship(f.stage, 1).ship.input.fire, i == COUNT_OF(shielded_by) - 1, "%s", shielded_by[i]);
        flight_end(&f);
    }
}

Test(games, it_goes_round_a_wall_to_hold_a_visible_zone_and_ignores_hidden_ones_and_spawns) {
    flight f = solo("");
    stage_queue(f.stage, "add_zone x=2800 y=2000 radius=100; add_zone x=3000 y=2300 radius=100 visible=true spawn=true;"
                         "add_zone x=4500 y=1000 hx=150 hy=120 visible=true;"
                         "add_terrain x=3800 y=1200 verts=-20,-500/20,-500/20,500/-20,500");
    fly(&f, 14 * SECOND);
    for (int i = 0; i < 20; i++) {
        fly(&f, SECOND);
        cr_assert_lt(distance_to(&f, 4500, 1000), 120);
    }
    flight_end(&f);
}

Test(games, it_collects_a_pickup_and_goes_to_a_fallen_friend_and_presses_the_button) {
    flight f = solo("actors.heart.collectable=true ship.auto_respawn=false");
    stage_queue(f.stage, "spawn_actor type=heart x=3500 y=2200");
    cr_assert(fly_until(&f, ORR_EVENT_TOUCH, 5 * SECOND));
    stage_queue(f.stage, "join ship=2; place_ship ship=2 x=1000 y=3000; set_ship ship=2 hp=0");
    cr_assert(fly_until(&f, ORR_EVENT_BUTTON, 15 * SECOND));
    cr_assert_lt(distance_to(&f, 1000, 3000), 60);
    flight_end(&f);
}

Test(games, it_passes_over_a_pickup_that_lies_inside_terrain) {
    flight f = solo("actors.heart.collectable=true");
    stage_queue(f.stage, "add_terrain x=3100 y=2000 radius=40; spawn_actor type=heart x=3100 y=2000");
    stage_queue(f.stage, "spawn_actor type=heart x=2600 y=2000");
    cr_assert(fly_until(&f, ORR_EVENT_TOUCH, 3 * SECOND));
    flight_end(&f);
}

Test(games, it_answers_each_question_in_time_even_when_dead) {
    flight f = solo("ship.auto_respawn=false");
    stage_queue(f.stage, "set_ship ship=1 hp=0");
    bool chosen[4] = {0};
    for (int i = 0; i < 20; i++) {
        stage_queue(f.stage, "ask ship=1 key=up choices=a,b,c seconds=%g", i % 2 ? 0.3 : 0);
        cr_assert(fly_until(&f, ORR_EVENT_CHOICE, SECOND));
        orr_event choice = stage_event(f.stage, ORR_EVENT_CHOICE, 0);
        cr_assert_not(choice.timed_out);
        chosen[choice.amount] = true;
    }
    cr_assert(chosen[1] && chosen[2] && chosen[3]);
    flight_end(&f);
}

Test(games, it_finishes_a_maze_in_any_body) {
    static const char *const bodies[] = {"move=thrust bodies.b.radius=12", "move=thrust bodies.b.radius=20",
                                         "move=walk bodies.b.radius=16", "move=walk bodies.b.radius=20",
                                         "move=drive bodies.b.radius=12"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        char settings[100];
        snprintf(settings, sizeof settings, "ship.body=b bodies.b.%s", bodies[i]);
        flight f = flight_start(stage_tiles("...#.....#.....\n"
                                            "##.#.###.#.###.\n"
                                            "...#.#...#...#.\n"
                                            ".###.#.#####.#.\n"
                                            ".....#.......#.\n"
                                            ".#########.###.\n"
                                            ".#.....#...#...\n"
                                            ".#.###.#####.##\n"
                                            "...#.#.....#...\n"
                                            "####.#####.###.\n"
                                            "...........#...",
                                            40, settings),
                                1, i + 1);
        fly(&f, 1);
        stage_do(f.stage, "place_ship ship=1 x=20 y=20; add_zone x=500 y=420 hx=20 hy=20 visible=true");
        cr_assert(fly_until(&f, ORR_EVENT_ENTER, 25 * SECOND), "%s", bodies[i]);
        flight_end(&f);
    }
}
