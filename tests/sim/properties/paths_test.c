/* Rays and paths, against searches that have no index and no graph. */
#include <stdio.h>

#include "tests/sim/plain/dice.h"
#include "tests/sim/plain/geometry.h"
#include "tests/support/world.h"

TestSuite(paths, .timeout = TIMEOUT_S);

enum { SIDE = 640, CELLS_MAX = 80 };
#define SMALL_WORLD "world.width=640 world.height=640 "

static orr_point roll_point(dice *dice) {
    double x = roll_real(dice, 0, SIDE);
    return (orr_point){x, roll_real(dice, 0, SIDE)};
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
    stage *s = stage_empty(SMALL_WORLD);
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

/* A square of cells, and the distance to each from one of them, in eight directions and cutting no corner. */
typedef struct lattice {
    int cells;
    bool shut[CELLS_MAX][CELLS_MAX];
    double distance[CELLS_MAX][CELLS_MAX];
} lattice;

static orr_point centre_of(const lattice *grid, int x, int y) {
    return (orr_point){(x + 0.5) * SIDE / grid->cells, (y + 0.5) * SIDE / grid->cells};
}

static bool is_open(const lattice *grid, int x, int y) {
    return x >= 0 && y >= 0 && x < grid->cells && y < grid->cells && !grid->shut[x][y];
}

static void spread_from(lattice *grid, int start_x, int start_y) {
    int cells = grid->cells;
    for (int i = 0; i < cells * cells; i++) grid->distance[i / cells][i % cells] = INFINITY;
    grid->distance[start_x][start_y] = 0;
    for (int pass = 0, changed = 1; changed; pass++) {
        changed = 0;
        for (int i = 0; i < cells * cells * 9; i++) {
            int cell = pass % 2 ? i / 9 : cells * cells - 1 - i / 9, x = cell / cells, y = cell % cells;
            int dx = i % 3 - 1, dy = i / 3 % 3 - 1;
            if (!is_open(grid, x, y) || !is_open(grid, x + dx, y) || !is_open(grid, x, y + dy)) continue;
            if (!is_open(grid, x + dx, y + dy)) continue;
            double distance = grid->distance[x + dx][y + dy] + (dx && dy ? sqrt(2) : 1) * SIDE / cells;
            changed |= distance < grid->distance[x][y];
            grid->distance[x][y] = fmin(distance, grid->distance[x][y]);
        }
    }
}

/* INFINITY if there is none. A path must end at the goal, and keep clear of everything. */
static double checked_length(const stage *s, orr_point from, orr_point to, double radius) {
    orr_points path = orr_world_path(s->world, from, to, radius).points;
    double length = 0;
    for (size_t i = 0; i < path.count; from = path.items[i++]) {
        orr_point at = path.items[i];
        cr_assert_geq(plain_room(s->world, from, at), radius - 1.0 / 64);
        cr_assert_geq(fmin(fmin(at.x, at.y), SIDE - fmax(at.x, at.y)), radius - 1.0 / 64);
        length += hypot(at.x - from.x, at.y - from.y);
    }
    cr_assert(path.count == 0 || (from.x == to.x && from.y == to.y));
    return path.count ? length : INFINITY;
}

/* Returns how many ways the plain search found. */
static int compare_with(lattice *grid, const stage *s, dice *dice, double radius, double excess, bool is_exact) {
    int cell[2][2], ways = 0;
    for (int trial = 0; trial <= 40; trial++) {
        int *end = cell[trial > 0];
        do
            for (int axis = 0; axis < 2; axis++) end[axis] = (int)roll_int(dice, 0, grid->cells - 1);
        while (!is_open(grid, end[0], end[1]));
        if (trial == 0) spread_from(grid, end[0], end[1]);
        double plain = grid->distance[end[0]][end[1]];
        double length =
            checked_length(s, centre_of(grid, cell[0][0], cell[0][1]), centre_of(grid, end[0], end[1]), radius);
        cr_assert_leq(length, plain * excess + 1e-9, "radius %g: %g against %g", radius, length, plain);
        if (is_exact) cr_assert_eq(isinf(length), isinf(plain));
        ways += !isinf(plain);
    }
    return ways;
}

Test(paths, among_tiles_every_way_is_found_and_within_2_percent_of_a_plain_search) {
    dice dice = {2};
    int ways = 0;
    for (int level = 0; level < 24; level++) {
        static lattice grid = {20};
        stage *s = stage_empty(SMALL_WORLD);
        for (int i = 0; i < 400; i++) {
            orr_point at = centre_of(&grid, i / 20, i % 20);
            grid.shut[i / 20][i % 20] = roll_chance(&dice, 0.1 + 0.015 * level);
            if (grid.shut[i / 20][i % 20]) stage_queue(s, "add_terrain layer=wall x=%g y=%g hx=16 hy=16", at.x, at.y);
        }
        stage_step(s, 1);
        for (int size = 0; size < 3; size++)
            ways += compare_with(&grid, s, &dice, (double[]){3, 12.8, 16}[size], 1.02, true);
        stage_destroy(s);
    }
    cr_assert(ways > 1500 && ways < 2900);
}

Test(paths, among_any_shapes_every_way_of_a_plain_search_is_found) {
    dice dice = {3};
    int ways = 0;
    for (int level = 0; level < 16; level++) {
        static lattice grid = {CELLS_MAX};
        stage *s = stage_empty(SMALL_WORLD);
        for (int i = 0; i < 15 + 3 * level; i++) queue_shape(s, &dice, false);
        stage_step(s, 1);
        double radius = ROLL_ONE_OF(&dice, 0.5, 4, 12, 25), room = radius + 6; /* For the step to the next cell. */
        for (int i = 0; i < CELLS_MAX * CELLS_MAX; i++) {
            orr_point at = centre_of(&grid, i / CELLS_MAX, i % CELLS_MAX);
            double edge = fmin(fmin(at.x, at.y), SIDE - fmax(at.x, at.y));
            grid.shut[i / CELLS_MAX][i % CELLS_MAX] = edge < radius || plain_room(s->world, at, at) < room;
        }
        ways += compare_with(&grid, s, &dice, radius, 1.05, false);
        stage_destroy(s);
    }
    cr_assert_gt(ways, 300);
}

/* A jaw reaches from beyond the world to a point or a curve, `gap` / 2 from the middle. */
static void queue_jaw(stage *s, dice *dice, double angle, double gap) {
    double x = cos(angle), y = sin(angle), ball = roll_real(dice, 1, 200), spread = roll_real(dice, 20, 900);
    bool round = roll_chance(dice, 0.5);
    double tip = gap / 2 + (round ? ball : 0);
    if (round) stage_queue(s, "add_terrain x=%.17g y=%.17g radius=%.17g", 320 + x * tip, 320 + y * tip, ball);
    stage_queue(s, "add_terrain x=%.17g y=%.17g verts=0,0/%g,%g/%g,%g", 320 + x * tip, 320 + y * tip,
                600 * x - spread * y, 600 * y + spread * x, 600 * x + y * 20, 600 * y - x * 20);
}

Test(paths, what_fits_a_gap_at_any_angle_goes_through_and_what_does_not_waits) {
    dice dice = {4};
    for (int trial = 0; trial < 120; trial++) {
        double angle = roll_real(&dice, 0, 6.3), radius = ROLL_ONE_OF(&dice, 2, 12, 30), x = -sin(angle),
               y = cos(angle);
        bool fits = trial % 4 > 0;
        stage *s = stage_empty(
            SMALL_WORLD "actors.a.move=goal actors.a.blocked=true actors.a.speed=200 actors.a.radius=%g", radius);
        double gap = 2 * radius + (fits ? ROLL_ONE_OF(&dice, 0, 0, 0.01, 1) : -0.05);
        queue_jaw(s, &dice, angle, gap);
        queue_jaw(s, &dice, angle + acos(-1), gap);
        stage_step(s, 1);
        orr_point ends[2];
        for (int i = 0; i < 2; i++) {
            double along = i ? 250 : -250, aside = roll_real(&dice, -120, 120);
            ends[i] = (orr_point){320 + x * along + y * aside, 320 + y * along - x * aside};
            ends[i] = orr_world_free_place(s->world, ends[i], radius);
        }
        cr_assert_eq(isinf(checked_length(s, ends[0], ends[1], radius)), !fits, "trial %d", trial);
        stage_do(s, "spawn_actor type=a x=%.17g y=%.17g goal_x=%.17g goal_y=%.17g", ends[0].x, ends[0].y, ends[1].x,
                 ends[1].y);
        stage_step(s, 500);
        orr_entity walker = stage_entity(s, ORR_ACTOR, 1);
        cr_assert_lt(hypot(walker.x - ends[fits].x, walker.y - ends[fits].y), 2, "trial %d", trial);
        stage_destroy(s);
    }
}

Test(paths, actors_of_any_size_and_speed_get_wherever_there_is_a_way) {
    dice dice = {5};
    int ways = 0;
    for (int level = 0; level < 100; level++) {
        double radius = ROLL_ONE_OF(&dice, 3, 12, 16), speed = ROLL_ONE_OF(&dice, 150, 300, 900);
        stage *s = stage_empty(
            SMALL_WORLD "actors.a.move=goal actors.a.blocked=true actors.a.speed=%g actors.a.radius=%g", speed, radius);
        for (int i = 0; level % 2 && i < 35; i++) queue_shape(s, &dice, false);
        for (int i = 0; level % 2 == 0 && i < 400; i++)
            if (roll_chance(&dice, 0.3))
                stage_queue(s, "add_terrain layer=wall x=%d y=%d hx=16 hy=16", i / 20 * 32 + 16, i % 20 * 32 + 16);
        stage_step(s, 1);
        orr_point from = orr_world_free_place(s->world, roll_point(&dice), radius);
        orr_point to = orr_world_free_place(s->world, roll_point(&dice), radius);
        double length = checked_length(s, from, to, radius);
        ways += !isinf(length);
        stage_do(s, "spawn_actor type=a x=%.17g y=%.17g goal_x=%.17g goal_y=%.17g", from.x, from.y, to.x, to.y);
        stage_step(s, isinf(length) ? 40 : 240 + (int64_t)(60 * length / 100));
        orr_entity walker = stage_entity(s, ORR_ACTOR, 1);
        orr_point end = isinf(length) ? from : to;
        cr_assert_lt(hypot(walker.x - end.x, walker.y - end.y), 2, "level %d", level);
        stage_destroy(s);
    }
    cr_assert(ways > 50 && ways < 100);
}

Test(paths, no_answer_depends_on_what_was_kept) {
    dice dice = {6};
    stage *s =
        stage_empty(SMALL_WORLD "actors.a.move=chase actors.a.blocked=true actors.a.sight=200 actors.a.fire_rate=1 "
                                "actors.a.damage=0 actors.b.move=goal actors.b.blocked=true actors.b.radius=5");
    for (int i = 0; i < 30; i++) queue_shape(s, &dice, i % 2);
    stage_do(s, "join; join; join team=1");
    for (int i = 0; i < 40; i++) {
        orr_point at = roll_point(&dice), goal = roll_point(&dice);
        stage_queue(s, "spawn_actor type=%c x=%g y=%g goal_x=%g goal_y=%g team=%d target=%d", "aab"[i % 3], at.x, at.y,
                    goal.x, goal.y, i % 5 == 0, i % 7 == 0);
    }
    stage_step(s, 1);
    for (int tick = 0; tick < 240; tick++) {
        stage *both[] = {s, stage_copy(s)};
        orr_point from = roll_point(&dice), to = roll_point(&dice);
        uint64_t seed = roll_bits(&dice);
        int64_t gone = stage_entities(s, ORR_TERRAIN)[seed % stage_count(s, ORR_TERRAIN)].id;
        orr_path paths[2];
        for (int i = 0; i < 2; i++) {
            if (tick % 8 == 0) queue_shape(both[i], &(struct dice){seed}, true);
            if (tick % 8 == 3) stage_queue(both[i], "remove kind=terrain id=%lld", (long long)gone);
            stage_do(both[i], "input ship=%d move_x=%d move_y=%d", tick % 3 + 1, (int)(from.x - 320) / 3,
                     (int)(from.y - 320) / 3);
            paths[i] = orr_world_path(both[i]->world, from, to, tick % 2 ? 12 : 5);
        }
        cr_assert_eq(stage_hash(s), stage_hash(both[1]), "tick %d", tick);
        cr_assert(paths[0].work == paths[1].work && paths[0].points.count == paths[1].points.count);
        for (size_t i = 0; i < paths[0].points.count; i++)
            cr_assert(paths[0].points.items[i].x == paths[1].points.items[i].x &&
                      paths[0].points.items[i].y == paths[1].points.items[i].y);
        stage_destroy(both[1]);
    }
}
