#include <stdio.h>

#include "base/vector.h"
#include "tests/sim/plain/dice.h"
#include "tests/support/world.h"

TestSuite(fair_deaths, .timeout = TIMEOUT_S);

#define ROUNDED "revision=2 asteroids.exact_rams=true"
#define ROCK "spawn_asteroid x=1000 y=1000 radius=60"

static bool survives(const char *settings, const char *rock, const char *place) {
    stage *s = stage_empty("ship.max_speed=1e5 ship.drag=1 %s", settings);
    stage_do(s, "join; place_ship ship=1 %s; %s", place, rock);
    bool alive = stage_ship(s, 1).ship.alive;
    stage_destroy(s);
    return alive;
}

Test(fair_deaths, in_revision_2_an_exact_ram_spares_a_ship_off_the_corner_but_not_one_on_a_face) {
    cr_assert_not(survives("revision=2", ROCK, "x=1073 y=1073"));
    cr_assert(survives(ROUNDED, ROCK, "x=1073 y=1073"));
    cr_assert(survives(ROUNDED, ROCK, "x=1074.1 y=1000"));
    cr_assert_not(survives(ROUNDED, ROCK, "x=1073.9 y=1000"));
    cr_assert_not(survives(ROUNDED, ROCK, "x=1000 y=1000"));
}

Test(fair_deaths, in_revision_2_an_exact_ram_is_swept_along_the_rounded_surface_of_a_turned_rock) {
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
            cr_assert_eq(survives(ROUNDED, rock, place), side > 0, "%s", place);
        }
    }
}

/* From a path along x to the surface of rock 1, by trying points all over it. It is at most 0.5 too much. */
static double gap_to_drawn_rock(vec3 half, vec3 start, double length) {
    enum { STEPS = 16 };
    double vertices[ORR_ROCK_VERTICES][3], gap = INFINITY;
    uint8_t faces[ORR_ROCK_FACES][3];
    orr_rock_mesh(1, vertices, faces);
    for (size_t face = 0; face < ORR_ROCK_FACES; face++)
        for (int u = 0; u <= STEPS; u++)
            for (int v = 0; u + v <= STEPS; v++) {
                double at[3];
                for (int axis = 0; axis < 3; axis++)
                    at[axis] = (u * vertices[faces[face][0]][axis] + v * vertices[faces[face][1]][axis] +
                                (STEPS - u - v) * vertices[faces[face][2]][axis]) /
                               STEPS;
                vec3 away = sub3((vec3){at[0] * half.x, at[1] * half.y, at[2] * half.z}, start);
                away.x -= clamp(away.x, 0, length);
                gap = least(gap, length3(away));
            }
    return gap;
}

Test(fair_deaths, a_rock_kills_just_the_ships_that_touch_it_as_it_is_drawn) {
    dice dice = {7};
    int deaths = 0, near_misses = 0;
    for (int i = 0; i < 300; i++) {
        vec3 half = {roll_real(&dice, 30, 84), roll_real(&dice, 30, 84), roll_real(&dice, 30, 84)};
        vec3 start = {-half.x - 15, half.y + roll_real(&dice, -8, 14), roll_real(&dice, -20, 20)};
        double length = roll_real(&dice, 0, 200), gap = gap_to_drawn_rock(half, start, length);
        char rock[200], place[200];
        snprintf(rock, sizeof rock, "spawn_asteroid x=1000 y=1000 z=%f hx=%f hy=%f hz=%f", -start.z, half.x, half.y,
                 half.z);
        snprintf(place, sizeof place, "x=%f y=%f vx=%f", 1000 + start.x, 1000 + start.y, 60 * length);
        bool alive = survives("", rock, place);
        cr_assert(alive ? gap > 14 : gap < 14.5, "%s; %s: the gap is %g", rock, place, gap);
        deaths += !alive;
        near_misses += alive && !survives(ROUNDED, rock, place);
    }
    cr_assert(deaths > 50 && near_misses > 10, "%d deaths and %d near misses", deaths, near_misses);
    cr_assert_not(survives("", ROCK, "x=1010 y=1020"));
}

Test(fair_deaths, a_player_who_connects_is_shielded_for_30_s_even_across_a_new_round) {
    stage *s = stage_empty("");
    stage_do(s, "join connected=true; join");
    cr_assert(stage_ship(s, 1).ship.shielded && !stage_ship(s, 2).ship.shielded);
    stage_queue(s, "new_round; place_ship ship=1 x=1000 y=1000; leave ship=2; " ROCK);
    assert_int(stage_await(s, ORR_EVENT_DEATH, 2000), 30 * 60);
    stage_await(s, ORR_EVENT_RESPAWN, 200);
    stage_do(s, "new_round");
    cr_assert_not(stage_ship(s, 1).ship.shielded);
    stage_do(s, "set ship.join_shield_s=0; join ship=2 connected=true");
    cr_assert_not(stage_ship(s, 2).ship.shielded);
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
