/* Rays and paths, against searches that have no index and no graph. */
#include <stdio.h>

#include "tests/sim/plain/dice.h"
#include "tests/sim/plain/geometry.h"
#include "tests/support/world.h"

TestSuite(paths, .timeout = TIMEOUT_S);

enum { SIDE = 640 };

static orr_point roll_point(dice *dice) {
    double x = roll_real(dice, 0, SIDE);
    return (orr_point){x, roll_real(dice, 0, SIDE)};
}

static stage *small_stage(const char *settings) {
    return stage_empty("world.width=%d world.height=%d %s", SIDE, SIDE, settings);
}

/* A box, a ball, a triangle or a concave outline. */
static void queue_shape(stage *s, dice *dice, bool cover) {
    orr_point at = roll_point(dice);
    double a = roll_real(dice, 4, 70), b = roll_real(dice, 4, 70), c = roll_real(dice, -50, 50);
    char form[200];
    int64_t kind = roll_int(dice, 0, 3);
    if (kind == 0) snprintf(form, sizeof form, "layer=wall hx=%g hy=%g", a, b / 4);
    if (kind == 1) snprintf(form, sizeof form, "radius=%g", a * 0.7);
    if (kind == 2) snprintf(form, sizeof form, "verts=%g,%g/%g,%g/0,%g", -a, c, a, -c, b);
    if (kind == 3) snprintf(form, sizeof form, "outline=0,0/%g,%g/0,%g/%g,%g", a, b, -b / 2, -a, b + c);
    stage_queue(s, "add_terrain x=%g y=%g %s stops_bullets=%s", at.x, at.y, form, cover ? "true" : "false");
}

static double room_from_cover(const orr_entity *shapes, size_t count, orr_point from, orr_point to) {
    double room = INFINITY;
    for (size_t i = 0; i < count; i++)
        if (shapes[i].terrain.stops_bullets) room = fmin(room, plain_terrain_distance(&shapes[i], from, to));
    return room;
}

Test(paths, a_ray_stops_at_the_first_cover_and_at_nothing_else) {
    dice dice = {1};
    stage *s = small_stage("");
    for (int i = 0; i < 40; i++) queue_shape(s, &dice, i % 3 > 0);
    stage_step(s, 1);
    const orr_entity *shapes = stage_entities(s, ORR_TERRAIN);
    int hits = 0;
    for (int i = 0; i < 2000; i++) {
        orr_point from = roll_point(&dice), to = roll_point(&dice);
        orr_ray_hit hit;
        bool stopped = orr_world_raycast(s->world, from, to, &hit);
        cr_assert_eq(stopped, room_from_cover(shapes, 40, from, to) < 1e-6);
        cr_assert_eq(stopped, orr_world_raycast(s->world, from, to, NULL));
        if (!stopped) continue;
        hits++;
        orr_entity met = stage_entity(s, ORR_TERRAIN, hit.id);
        orr_point at = {hit.x, hit.y}, off = {hit.x + hit.nx / 100, hit.y + hit.ny / 100};
        cr_assert(met.terrain.stops_bullets && plain_terrain_distance(&met, at, at) < 1e-5);
        if (at.x == from.x && at.y == from.y) continue;
        cr_assert_gt(room_from_cover(shapes, 40, from, at), 0);
        cr_assert_gt(plain_terrain_distance(&met, off, off), 0);
    }
    cr_assert(hits > 500 && hits < 1900);
}
