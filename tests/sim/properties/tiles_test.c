/* Levels made of tiles: every way out of them, and every gap that is exactly a ship wide. */
#include "tests/sim/plain/dice.h"
#include "tests/sim/plain/geometry.h"
#include "tests/support/world.h"

#define RADIUS 14
#define DENT (1.0 / 16)
#define SIDE 9

TestSuite(tiles, .timeout = TIMEOUT_S);

typedef enum material { WALL_BOXES, HULLS, WALL_OUTLINES } material;

/* A level is laid out in a frame that is turned by `angle` about (2000, 2000). */
static orr_point in_world(orr_point local, double angle) {
    return (orr_point){2000 + local.x * cos(angle) - local.y * sin(angle),
                       2000 + local.x * sin(angle) + local.y * cos(angle)};
}

static void queue_tile(stage *s, material made_of, orr_point local, orr_point half, double angle) {
    orr_point at = in_world(local, angle);
    double ax = half.x * cos(angle), ay = half.x * sin(angle), bx = -half.y * sin(angle), by = half.y * cos(angle);
    if (made_of == WALL_BOXES)
        stage_queue(s, "add_terrain layer=wall x=%.17g y=%.17g hx=%.17g hy=%.17g", at.x, at.y, half.x, half.y);
    else
        stage_queue(s, "add_terrain x=%.17g y=%.17g %s=%f,%f/%f,%f/%f,%f/%f,%f", at.x, at.y,
                    made_of == HULLS ? "friction=0 restitution=0.5 verts" : "layer=wall outline", ax + bx, ay + by,
                    bx - ax, by - ay, -ax - bx, -ay - by, ax - bx, ay - by);
}

static orr_point place_of_ship(const stage *s) {
    orr_entity ship = stage_ship(s, 1);
    return (orr_point){ship.x, ship.y};
}

static void assert_clear(const stage *s, uint64_t seed) {
    if (plain_room(s->world, place_of_ship(s), place_of_ship(s)) < RADIUS - DENT)
        cr_assert_fail("seed %lu: the ship is in terrain", seed);
}

/* In tiles at least a ship wide, the nearest free spot is about the nearest point of any empty cell's inner box. */
static double distance_to_an_empty_cell(bool solid[SIDE][SIDE], double size, orr_point from) {
    double nearest = INFINITY, play = size / 2 - RADIUS;
    for (int y = -1; y <= SIDE; y++)
        for (int x = -1; x <= SIDE; x++)
            if (x < 0 || y < 0 || x == SIDE || y == SIDE || !solid[y][x])
                nearest = fmin(nearest,
                               hypot(fmax(fabs(from.x - x * size) - play, 0), fmax(fabs(from.y - y * size) - play, 0)));
    return nearest;
}

Test(tiles, a_ship_put_anywhere_in_a_level_comes_out_at_about_the_nearest_free_spot) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        dice dice = {seed};
        stage *s = stage_empty("");
        material made_of = (material)(seed % 3);
        double size = ROLL_ONE_OF(&dice, 28, 28, 32, 50), fullness = ROLL_ONE_OF(&dice, 0.5, 0.8, 1);
        double angle = made_of == WALL_BOXES ? 0 : roll_real(&dice, 0, 6.283);
        bool solid[SIDE][SIDE];
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                if ((solid[y][x] = roll_chance(&dice, fullness)))
                    queue_tile(s, made_of, (orr_point){x * size, y * size}, (orr_point){size / 2, size / 2}, angle);
        stage_do(s, "join");
        for (int trial = 0; trial < 30; trial++) {
            double grain = ROLL_ONE_OF(&dice, 0.001, size / 2),
                   x = grain * round(roll_real(&dice, 0, 8 * size) / grain);
            orr_point local = {x, grain * round(roll_real(&dice, 0, 8 * size) / grain)}, put = in_world(local, angle);
            stage_do(s, "place_ship ship=1 x=%.17g y=%.17g", put.x, put.y);
            assert_clear(s, seed);
            double moved = hypot(place_of_ship(s).x - put.x, place_of_ship(s).y - put.y);
            double nearest = distance_to_an_empty_cell(solid, size, local);
            if (moved > nearest * 1.05 + 1)
                cr_assert_fail("seed %lu: it moved %g, where %g would do", seed, moved, nearest);
        }
        stage_destroy(s);
    }
}

Test(tiles, a_ship_leaves_slits_and_sealed_pockets_that_are_too_small_for_it) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        dice dice = {seed};
        stage *s = stage_empty("");
        double half = roll_real(&dice, 10, 16);
        for (int y = -3; y <= 3; y++)
            for (int x = -3; x <= 3; x++)
                if (x || y) queue_tile(s, WALL_BOXES, (orr_point){x * 20, y * 20}, (orr_point){half - 2, half - 2}, 0);
        stage_do(s, "join; place_ship ship=1 x=2000 y=2000");
        assert_clear(s, seed);
        cr_assert_lt(hypot(place_of_ship(s).x - 2000, place_of_ship(s).y - 2000), 100);
        stage_destroy(s);
    }
}

Test(tiles, a_ship_in_a_tiled_wall_stays_on_its_own_side_though_a_piece_is_in_the_way) {
    stage *s = stage_empty("");
    for (int x = -20; x <= 20; x++) queue_tile(s, WALL_BOXES, (orr_point){x * 32, 0}, (orr_point){16, 16}, 0);
    stage_do(s, "add_terrain x=2000 y=1900 radius=90; join; place_ship ship=1 x=2003 y=1995");
    assert_clear(s, 0);
    cr_assert_lt(place_of_ship(s).y, 2000);
}

/* How far along a corridor a ship gets in 150 ticks. Its sides are cut into `tiles` each. */
static double progress(uint64_t seed, int tiles) {
    dice dice = {seed};
    stage *s = stage_empty("");
    material made_of = (material)(seed % 3);
    double angle = made_of == WALL_BOXES ? 0 : roll_real(&dice, 0, 6.283), length = 1000.0 / tiles;
    double thickness = ROLL_ONE_OF(&dice, 16, 7.3, 0.5), spare = ROLL_ONE_OF(&dice, 0, 0, 0, 0.001, 0.01, 0.05);
    for (int i = 0; i < tiles; i++)
        for (int side = -1; side <= 1; side += 2)
            queue_tile(s, made_of, (orr_point){(i + 0.5) * length, side * (RADIUS + spare + thickness)},
                       (orr_point){length / 2, thickness}, angle);
    double across = ROLL_ONE_OF(&dice, 0, 0.05, -3), stick = angle + ROLL_ONE_OF(&dice, 0, 0.01, -0.08, 0.8, -1.2);
    /* It starts inside, or aimed at the mouth from outside. */
    bool outside = roll_chance(&dice, 0.3);
    orr_point start = in_world((orr_point){outside ? -20 : 50, across}, angle);
    if (outside) stick = angle;
    stage_do(s, "join; place_ship ship=1 x=%.17g y=%.17g; input ship=1 move_x=%.0f move_y=%.0f", start.x, start.y,
             127 * cos(stick), 127 * sin(stick));
    for (int tick = 0; tick < 150; tick += 10) {
        stage_step(s, 10);
        assert_clear(s, seed);
    }
    orr_point end = place_of_ship(s);
    stage_destroy(s);
    return (end.x - start.x) * cos(angle) + (end.y - start.y) * sin(angle);
}

Test(tiles, a_corridor_of_tiles_that_is_a_ship_wide_is_as_quick_as_one_of_two_long_walls) {
    for (uint64_t seed = 1; seed <= 240; seed++) {
        double plain = progress(seed, 1), tiled = progress(seed, 32);
        if (plain < 300 || fabs(tiled - plain) > 0.02 * plain)
            cr_assert_fail("seed %lu: %g between long walls, and %g between tiles", seed, plain, tiled);
    }
}

Test(tiles, a_ship_passes_between_the_edge_of_the_world_and_tiles_or_balls_a_ship_away) {
    for (int trial = 0; trial < 6; trial++) {
        stage *s = stage_empty("");
        for (int i = 0; i < 30; i++)
            stage_queue(s, "add_terrain x=%d y=44 layer=wall %s", 500 + 32 * i,
                        trial % 2 ? "radius=16" : "hx=16 hy=16");
        int move_y = trial / 2 * 10 - 10;
        stage_queue(s, "join; place_ship ship=1 x=520 y=14; input ship=1 move_x=127 move_y=%d", move_y);
        stage_step(s, 150);
        cr_assert_gt(place_of_ship(s).x, 1100, "trial %d", trial);
    }
}

Test(tiles, a_ship_follows_a_winding_corridor_of_its_own_width_to_the_end) {
    for (uint64_t seed = 1; seed <= 30; seed++) {
        dice dice = {seed};
        stage *s = stage_empty("");
        material made_of = (material)(seed % 3);
        double angle = made_of == WALL_BOXES ? 0 : roll_real(&dice, 0, 6.283);
        bool open[SIDE + 2][SIDE + 2] = {[1][1] = true};
        int x = 1, y = 1;
        while (x < SIDE && y < SIDE) {
            *(roll_chance(&dice, 0.5) ? &x : &y) += 1;
            open[y][x] = true;
        }
        for (int row = 0; row < SIDE + 2; row++)
            for (int column = 0; column < SIDE + 2; column++)
                if (!open[row][column])
                    queue_tile(s, made_of, (orr_point){column * 28, row * 28}, (orr_point){14, 14}, angle);
        orr_point start = in_world((orr_point){28, 28}, angle), end = in_world((orr_point){x * 28, y * 28}, angle);
        stage_queue(s, "join; place_ship ship=1 x=%.17g y=%.17g; input ship=1 move_x=%.0f move_y=%.0f", start.x,
                    start.y, 127 * cos(angle + M_PI / 4), 127 * sin(angle + M_PI / 4));
        stage_step(s, 400);
        if (hypot(place_of_ship(s).x - end.x, place_of_ship(s).y - end.y) > 1)
            cr_assert_fail("seed %lu: it stopped short", seed);
        stage_destroy(s);
    }
}

Test(tiles, a_gap_that_is_a_tenth_of_a_unit_too_narrow_stays_shut) {
    stage *s = stage_empty("");
    for (int side = -1; side <= 1; side += 2)
        queue_tile(s, WALL_BOXES, (orr_point){0, side * 29.95}, (orr_point){16, 16}, 0);
    stage_queue(s, "join; place_ship ship=1 x=1900 y=2000; input ship=1 move_x=127");
    stage_step(s, 600);
    cr_assert_lt(place_of_ship(s).x, 1984);
}
