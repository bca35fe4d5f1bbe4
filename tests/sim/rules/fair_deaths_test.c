#include <stdio.h>

#include "tests/support/world.h"

TestSuite(fair_deaths, .timeout = TIMEOUT_S);

#define ROCK "spawn_asteroid x=1000 y=1000 radius=60"

static bool survives(const char *settings, const char *rock, const char *place) {
    stage *s = stage_empty("ship.max_speed=1e5 ship.drag=1 %s", settings);
    stage_do(s, "join; place_ship ship=1 %s; %s", place, rock);
    bool alive = stage_ship(s, 1).ship.alive;
    stage_destroy(s);
    return alive;
}

Test(fair_deaths, an_exact_ram_spares_a_ship_off_the_corner_but_not_one_on_a_face) {
    cr_assert_not(survives("", ROCK, "x=1073 y=1073"));
    cr_assert(survives("asteroids.exact_rams=true", ROCK, "x=1073 y=1073"));
    cr_assert(survives("asteroids.exact_rams=true", ROCK, "x=1074.1 y=1000"));
    cr_assert_not(survives("asteroids.exact_rams=true", ROCK, "x=1073.9 y=1000"));
    cr_assert_not(survives("asteroids.exact_rams=true", ROCK, "x=1000 y=1000"));
}

Test(fair_deaths, an_exact_ram_is_swept_along_the_rounded_surface_of_a_turned_rock) {
    /* The rock's long axis is turned to y, and each path runs along a tangent to it in one tick. */
    const char *rock = "spawn_asteroid x=1000 y=1000 hx=80 hy=30 hz=40 qz=1 qw=1";
    for (int step = 1; step < 20; step++) {
        double share = step / 20.0, x = 30 * cbrt(share), y = 80 * cbrt(1 - share);
        double angle = atan2(y * y / pow(80, 3), x * x / pow(30, 3)), nx = cos(angle), ny = sin(angle);
        for (int side = -1; side <= 1; side += 2) {
            char place[200];
            double away = 14 + side * 0.01;
            snprintf(place, sizeof place, "x=%f y=%f vx=%f vy=%f", 1000 + x + away * nx + 200 * ny,
                     1000 + y + away * ny - 200 * nx, -24000 * ny, 24000 * nx);
            cr_assert_eq(survives("asteroids.exact_rams=true", rock, place), side > 0, "%s", place);
        }
    }
}

Test(fair_deaths, an_idle_newcomer_is_shielded_for_join_shield_s) {
    stage *s = stage_empty("ship.join_shield_s=5");
    stage_queue(s, "join; place_ship ship=1 x=1000 y=1000; input ship=1 aim=500; " ROCK);
    assert_int(stage_await(s, ORR_EVENT_DEATH, 1000), 5 * 60 + 1);
}

Test(fair_deaths, thrust_or_fire_cuts_that_shield_to_shield_s) {
    static const char *const inputs[] = {"move_x=1", "move_y=-1", "fire=true"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        stage *s = stage_empty("ship.join_shield_s=30 ship.shield_s=1 ship.fire_rate=0");
        stage_do(s, "join; place_ship ship=1 x=1000 y=1000; " ROCK);
        stage_step(s, 100);
        stage_queue(s, "input ship=1 %s", inputs[i]);
        assert_int(stage_await(s, ORR_EVENT_DEATH, 1000), 60 + 1);
    }
}
