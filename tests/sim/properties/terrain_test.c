/* The terrain's index and each ship's remembered neighbourhood against measuring every shape. */
#include "tests/sim/plain/dice.h"
#include "tests/sim/plain/geometry.h"
#include "tests/support/world.h"

#define RADIUS 14
#define SIZE 2000
#define DENT (1.0 / 16)
#define FRICTIONLESS "world.width=2000 world.height=2000 ship.drag=1 ship.max_speed=50000 terrain.bounce_event_speed=0"

TestSuite(terrain_against_plain, .timeout = TIMEOUT_S);

static orr_point random_point(dice *dice) {
    double x = roll_real(dice, RADIUS, SIZE - RADIUS);
    return (orr_point){x, roll_real(dice, RADIUS, SIZE - RADIUS)};
}

static void queue_star(stage *s, dice *dice, orr_point at, double reach) {
    size_t count = (size_t)roll_int(dice, 5, 24);
    orr_point *corners = arena_alloc(&s->memory, count, sizeof *corners);
    double turn = ROLL_ONE_OF(dice, -2, 2) * M_PI / (double)count;
    for (size_t i = 0; i < count; i++) {
        double radius = reach * roll_real(dice, 0.1, 1);
        corners[i] = (orr_point){radius * cos(turn * (double)i), radius * sin(turn * (double)i)};
    }
    orr_command add = orr_command_new(ORR_CMD_ADD_TERRAIN);
    add.add_terrain.layer = (orr_layer)roll_int(dice, ORR_PIECE, ORR_WALL);
    add.add_terrain.x = at.x;
    add.add_terrain.y = at.y;
    add.add_terrain.outline = (orr_points){corners, count};
    add.add_terrain.stops_bullets = roll_chance(dice, 0.7);
    stage_queue_command(s, add);
}

/* Slivers, needle-sharp corners, stars, balls, thin walls, and pairs of walls exactly one ship apart. */
static void queue_awkward_shape(stage *s, dice *dice) {
    orr_point at = random_point(dice);
    double angle = roll_real(dice, 0, 6.283), length = roll_real(dice, 5, 300),
           width = ROLL_ONE_OF(dice, 0, 0.004, 0.05, 3, 80);
    double dx = length * cos(angle), dy = length * sin(angle);
    switch (roll_int(dice, 0, 8)) {
    case 6:
    case 7:
        queue_star(s, dice, at, length);
        break;
    case 8:
        stage_queue(s, "add_terrain x=%g y=%g radius=%g stops_bullets=true", at.x, at.y, length / 4);
        break;
    case 0:
        stage_queue(s, "add_terrain layer=wall x=%g y=%g hx=%g hy=%g", at.x, at.y, length, width + 0.001);
        break;
    case 1:
        for (int side = -1; side <= 1; side += 2)
            stage_queue(s, "add_terrain layer=wall x=%g y=%g hx=4 hy=%g", round(at.x) + side * (RADIUS + 4), at.y,
                        length);
        break;
    default:
        stage_queue(s, "add_terrain x=%g y=%g restitution=%g verts=%g,%g/%g,%g/%g,%g", at.x, at.y,
                    ROLL_ONE_OF(dice, 0, 0.09, 1), -dx, -dy, dx, dy, dx - width * sin(angle), dy + width * cos(angle));
    }
}

static stage *awkward_level(dice *dice) {
    stage *s = stage_empty(FRICTIONLESS);
    for (int64_t count = roll_int(dice, 5, 60); count > 0; count--) queue_awkward_shape(s, dice);
    stage_step(s, 1);
    return s;
}

static void edit_level(stage *s, dice *dice) {
    orr_entity *shapes = stage_entities(s, ORR_TERRAIN);
    stage_queue(s, "remove kind=terrain id=%ld",
                shapes[roll_int(dice, 0, (int64_t)stage_count(s, ORR_TERRAIN) - 1)].id);
    queue_awkward_shape(s, dice);
    stage_step(s, 1);
}

static orr_point along(orr_point from, orr_point to, double share) {
    return (orr_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

Test(terrain_against_plain, a_sweep_stops_at_the_first_of_all_shapes_and_no_sooner) {
    size_t stopped = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        dice dice = {seed};
        stage *s = awkward_level(&dice);
        for (int sweep = 0; sweep < 400; sweep++) {
            if (sweep % 50 == 49) edit_level(s, &dice);
            orr_point from = random_point(&dice), far = random_point(&dice),
                      to = along(from, far, ROLL_ONE_OF(&dice, 0.01, 0.1, 1));
            if (plain_room(s->world, from, from) <= RADIUS) continue;
            double share = orr_world_clearance(s->world, from, to);
            orr_point end = along(from, to, share);
            if (plain_room(s->world, from, end) < RADIUS - 1e-6)
                cr_assert_fail("seed %lu: it passed into a shape", seed);
            if (share < 1) assert_near(plain_room(s->world, end, end), RADIUS, 1e-6);
            stopped += share < 1;
        }
        stage_destroy(s);
    }
    cr_assert_gt(stopped, 2000);
}

static void queue_launch(stage *s, dice *dice, int ship, double speed) {
    double angle = roll_real(dice, 0, 6.283);
    stage_queue(s, "place_ship ship=%d vx=%.17g vy=%.17g", ship, speed * cos(angle), speed * sin(angle));
    stage_queue(s, "input ship=%d move_x=%.0f move_y=%.0f", ship, 127 * cos(angle), 127 * sin(angle));
}

/* The ship's centre goes through each bounce, and none of those legs may come near a shape. */
static void assert_clear_flight(const stage *s, const orr_entity *before, uint64_t seed) {
    orr_entity after = stage_ship(s, before->id);
    orr_point from = {before->x, before->y};
    if (plain_room(s->world, (orr_point){after.x, after.y}, (orr_point){after.x, after.y}) < RADIUS - DENT)
        cr_assert_fail("seed %lu: ship %ld ended inside terrain", seed, after.id);
    for (size_t i = 0; i <= s->event_count; i++) {
        const orr_event *bounce = i < s->event_count ? &s->events[i] : NULL;
        if (bounce && (bounce->type != ORR_EVENT_BOUNCE || bounce->ship != after.id)) continue;
        orr_point to = bounce ? (orr_point){bounce->x + RADIUS * bounce->nx, bounce->y + RADIUS * bounce->ny}
                              : (orr_point){after.x, after.y};
        if (plain_room(s->world, from, to) < RADIUS - DENT)
            cr_assert_fail("seed %lu: ship %ld tunnelled", seed, after.id);
        from = to;
    }
}

Test(terrain_against_plain, no_ship_tunnels_or_leaves_a_sealed_arena_at_up_to_50000_units_a_second) {
    enum { SHIPS = 6 };
    size_t bounces = 0;
    for (uint64_t seed = 1; seed <= 16; seed++) {
        dice dice = {seed};
        stage *s = stage_empty(FRICTIONLESS " terrain.wall_thickness=1");
        stage_queue(s, "seal_arena half=900; join; join; join; join; join; join");
        for (int64_t count = roll_int(&dice, 5, 40); count > 0; count--) queue_awkward_shape(s, &dice);
        stage_step(s, 1);
        for (int tick = 0; tick < 240; tick++) {
            if (tick % 40 == 39) {
                queue_awkward_shape(s, &dice);
                stage_step(s, 1);
            }
            orr_entity *before = stage_entities(s, ORR_SHIP);
            for (int ship = 1; ship <= SHIPS; ship++)
                if (roll_chance(&dice, 0.1)) queue_launch(s, &dice, ship, ROLL_ONE_OF(&dice, 0, 300, 3000, 50000));
            stage_step(s, 1);
            for (int i = 0; i < SHIPS; i++) {
                assert_clear_flight(s, &before[i], seed);
                if (fmax(fabs(before[i].x - 1000), fabs(before[i].y - 1000)) > 900 - RADIUS)
                    cr_assert_fail("it got out");
            }
            bounces += stage_count_events(s, ORR_EVENT_BOUNCE);
        }
        stage_destroy(s);
    }
    cr_assert_gt(bounces, 5000);
}

Test(terrain_against_plain, a_corridor_exactly_one_ship_wide_lets_it_through) {
    for (int degrees = 0; degrees < 60; degrees += 5) {
        stage *s = stage_empty(FRICTIONLESS " terrain.restitution=1 terrain.friction=0");
        stage_queue(s, "add_terrain x=900 y=1000 verts=0,-400/86,-400/86,400/0,400");
        stage_queue(s, "add_terrain x=1014 y=1000 verts=0,-400/86,-400/86,400/0,400");
        stage_queue(s, "join; place_ship ship=1 x=1000 y=700 vx=%g vy=600", 600 * tan(degrees * M_PI / 180));
        stage_step(s, 80);
        assert_near(stage_ship(s, 1).y, 1500, 0.5);
    }
}

Test(terrain_against_plain, a_hull_holds_all_its_points_and_survives_a_restore) {
    dice dice = {7};
    stage *s = stage_empty("");
    for (int shape = 0; shape < 500; shape++) {
        orr_point points[256];
        size_t count = (size_t)ROLL_ONE_OF(&dice, 3, 5, 12, 256);
        double slope = roll_real(&dice, -1, 1), noise = ROLL_ONE_OF(&dice, 0, 0.002, 0.01, 100),
               lattice = ROLL_ONE_OF(&dice, 1e-6, 50);
        for (size_t i = 0; i < count; i++) {
            double x = roll_real(&dice, -200, 200), y = x * slope + roll_real(&dice, -noise, noise);
            points[i] = (orr_point){lattice * round(x / lattice), lattice * round(y / lattice)};
        }
        orr_command add = orr_command_new(ORR_CMD_ADD_TERRAIN);
        add.add_terrain.verts = (orr_points){points, count};
        stage_queue_command(s, add);
        stage_step(s, 1);
        orr_entity hull = stage_entity(s, ORR_TERRAIN, s->results[0].id);
        for (size_t i = 0; i < count && hull.terrain.verts.count > 0; i++)
            if (plain_terrain_distance(&hull, points[i], points[i]) > 1.0 / 256)
                cr_assert_fail("shape %d lost a point", shape);
    }
    cr_assert_eq(stage_hash(stage_copy(s)), stage_hash(s));
}

static double room_to_cover(const stage *s, orr_point from, orr_point to) {
    double least = INFINITY;
    orr_entity shape;
    for (size_t slot = 0; orr_world_entity(s->world, ORR_TERRAIN, slot, &shape); slot++)
        if (shape.terrain.stops_bullets) least = fmin(least, plain_terrain_distance(&shape, from, to));
    return least;
}

Test(terrain_against_plain, a_bullet_stops_at_the_first_cover_and_at_nothing_else) {
    size_t hits = 0, misses = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        dice dice = {seed};
        stage *s = awkward_level(&dice);
        stage_do(s, "set ship.bullet_life_s=0");
        for (int shot = 0; shot < 150; shot++) {
            orr_point from = random_point(&dice), to = random_point(&dice);
            stage_do(s, "spawn_bullet x=%.17g y=%.17g vx=%.17g vy=%.17g", from.x, from.y, (to.x - from.x) * 60,
                     (to.y - from.y) * 60);
            bool stopped = stage_count_events(s, ORR_EVENT_HIT) > 0;
            cr_assert_eq(stopped, room_to_cover(s, from, to) == 0, "seed %lu, shot %d", seed, shot);
            *(stopped ? &hits : &misses) += 1;
            if (!stopped) continue;
            orr_event hit = stage_event(s, ORR_EVENT_HIT, 0);
            orr_point at = {hit.x, hit.y};
            assert_near(room_to_cover(s, at, at), 0, 1e-5);
            if (room_to_cover(s, from, from) > 0) cr_assert_gt(room_to_cover(s, from, at), 0);
        }
        stage_destroy(s);
    }
    cr_assert(hits > 300 && misses > 300);
}

Test(terrain_against_plain, flying_and_firing_against_a_plain_list_of_shapes_gives_the_same_bits_as_the_world) {
    size_t bounces = 0, shots = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        dice dice = {seed};
        stage *s = awkward_level(&dice);
        stage_do(s, "set ship.bullet_life_s=60; set ship.bullet_speed=0; set ship.fire_rate=%g",
                 0.7 * (double)(seed * seed));
        stage_do(s, "set ship.drag=0.99; set ship.friction=0.2; seal_arena half=700 keep=true; join; "
                    "set_ship ship=1 speed=4");
        orr_shapes *shapes = orr_shapes_create(stage_entities(s, ORR_TERRAIN), stage_count(s, ORR_TERRAIN));
        orr_flight_rules rules = orr_config_flight_rules(orr_world_config(s->world));
        rules.arena_x = rules.arena_y = 1000;
        rules.arena_half = 700;
        orr_flight flight, real;
        cr_assert(orr_world_flight(s->world, 1, &flight));
        cr_assert_not(orr_world_flight(s->world, 2, &real));
        size_t fired = 0;
        for (int tick = 0; tick < 600; tick++) {
            if (tick % 30 == 0) {
                int64_t move_x = roll_int(&dice, -127, 127), move_y = roll_int(&dice, -127, 127);
                stage_queue(s, "input ship=1 move_x=%ld move_y=%ld aim=%d fire=%s", move_x, move_y, tick * 100,
                            move_x > 64 ? "true" : "false");
            }
            stage_step(s, 1);
            orr_entity ship = stage_ship(s, 1);
            fired += (size_t)orr_fly(&flight, &ship.ship.input, &rules, shapes).shots;
            if (flight.x != ship.x || flight.y != ship.y || flight.vx != ship.vx || flight.vy != ship.vy ||
                flight.heading != ship.ship.heading || flight.reload != ship.ship.reload ||
                fired != stage_count(s, ORR_BULLET))
                cr_assert_fail("seed %lu: they part at tick %d", seed, tick);
            bounces += stage_count_events(s, ORR_EVENT_BOUNCE);
        }
        shots += fired;
        orr_shapes_destroy(shapes);
        stage_destroy(s);
    }
    cr_assert_gt(bounces, 1000);
    cr_assert_gt(shots, 1000);
}
