/* The broad phases of bullets, rams and ring contacts against testing everything. Nothing here takes damage or is
 * pushed, so that every path of a tick meets the same solids. */
#include "tests/sim/plain/dice.h"
#include "tests/sim/plain/geometry.h"
#include "tests/support/world.h"

#define WIDTH 3000
#define HEIGHT 2000
#define DT (1.0 / 60)
#define HARMLESS                                                                                                     \
    "asteroids.exact_rams=false "                                                                                    \
    "world.width=3000 world.height=2000 terrain.pieces=0 terrain.floaters=0 asteroids.shrink=0 asteroids.push=0 "    \
    "asteroids.spin_max=1000 ship.damage=0 ship.bullet_life_s=0 ship.drag=1 ship.max_speed=1000000 ship.shield_s=0 " \
    "ring.contact_damage=0 ship.respawn_s=0"

TestSuite(hits_against_plain, .timeout = TIMEOUT_S);

typedef struct solids {
    orr_entity *before, *after;
    size_t count;
} solids;

typedef struct touch {
    double time;
    orr_kind kind;
    int64_t id;
} touch;

static void queue_odd_rock(stage *s, dice *dice) {
    orr_command command = orr_command_new(ORR_CMD_SPAWN_ASTEROID);
    __typeof__(command.spawn_asteroid) *rock = &command.spawn_asteroid;
    double speed = ROLL_ONE_OF(dice, 50, 5000, 25000, 200000), spin = ROLL_ONE_OF(dice, 0, 3, 16, 200);
    rock->x = roll_real(dice, -100, WIDTH + 100);
    rock->y = roll_real(dice, -100, HEIGHT + 100);
    rock->z = roll_real(dice, -30, 30);
    double *velocity[] = {&rock->vx, &rock->vy}, *turning[] = {&rock->wx, &rock->wy, &rock->wz};
    double *orientation[] = {&rock->qx, &rock->qy, &rock->qz}, *half[] = {&rock->hx, &rock->hy, &rock->hz};
    for (int axis = 0; axis < 3; axis++) {
        if (axis < 2) *velocity[axis] = roll_real(dice, -speed, speed);
        *turning[axis] = roll_real(dice, -spin, spin);
        *orientation[axis] = roll_real(dice, -2, 2);
        *half[axis] = ROLL_ONE_OF(dice, 1, 20, 20, 60, 60, 250, 600);
    }
    stage_queue_command(s, command);
}

static stage *random_field(dice *dice, const char *settings) {
    double rocks = ROLL_ONE_OF(dice, 0, 10, 300), roids = ROLL_ONE_OF(dice, 0, 3, 200);
    double ring_speed = ROLL_ONE_OF(dice, 0, 60, -60, -9000, 100000), rock_radius = ROLL_ONE_OF(dice, 5, 5, 30);
    stage *s =
        stage_default(HARMLESS " world.seed=%u asteroids.count=%g asteroids.radius_min=2 asteroids.radius_max=%g "
                               "asteroids.tumble=25 ring.count=%g ring.speed=%g ring.top=900 %s",
                      roll_bits(dice), rocks, rock_radius, roids, ring_speed, settings);
    for (int odd = (int)ROLL_ONE_OF(dice, 0, 0, 2, 12); odd > 0; odd--) queue_odd_rock(s, dice);
    return s;
}

static solids solids_before(stage *s, orr_kind kind) {
    return (solids){stage_entities(s, kind), NULL, stage_count(s, kind)};
}

static touch earlier(touch a, touch b) {
    return b.time < a.time || (b.time == a.time && b.time <= 1 && b.id < a.id) ? b : a;
}

static touch first_rock(const solids *rocks, plain_path path, double growth) {
    touch first = {INFINITY, ORR_ASTEROID, 0};
    for (size_t i = 0; i < rocks->count; i++) {
        /* Worked back from the end, since a jump across the world is not part of the sweep. */
        orr_entity before = rocks->before[i], *after = &rocks->after[i];
        before.x = after->x - after->vx * DT;
        before.y = after->y - after->vy * DT;
        first = earlier(first, (touch){plain_rock_time(&before, after, path, growth), ORR_ASTEROID, after->id});
    }
    return first;
}

static touch first_sphere(const solids *spheres, plain_path path, touch first) {
    for (size_t i = 0; i < spheres->count; i++) {
        const orr_entity *after = &spheres->after[i];
        first = earlier(first, (touch){plain_sphere_time(&spheres->before[i], after, path), after->kind, after->id});
    }
    return first;
}

static plain_path queue_bullet(stage *s, dice *dice) {
    double length = ROLL_ONE_OF(dice, 0, 20, 20, 400, 5000, 150000), slope = ROLL_ONE_OF(dice, 0, 0, 0.05, 1);
    double angle = roll_real(dice, 0, 6.283), climb = roll_real(dice, -slope, slope), share = roll_real(dice, 0, 1);
    double through[3] = {0}, move[] = {length * cos(angle), length * sin(angle), length * climb};
    through[0] = roll_real(dice, -50, WIDTH + 50);
    through[1] = roll_chance(dice, 0.3) ? roll_real(dice, 880, 1020) : roll_real(dice, 0, HEIGHT);
    plain_path path;
    for (int axis = 0; axis < 3; axis++) {
        path.from[axis] = through[axis] - share * move[axis];
        path.to[axis] = path.from[axis] + move[axis];
    }
    stage_queue(s, "spawn_bullet x=%.17g y=%.17g z=%.17g vx=%.17g vy=%.17g vz=%.17g", path.from[0], path.from[1],
                path.from[2], move[0] / DT, move[1] / DT, move[2] / DT);
    return path;
}

static void queue_ships(stage *s, dice *dice, int count, bool joining) {
    for (int ship = 1; ship <= count; ship++) {
        double speed = ROLL_ONE_OF(dice, 0, 300, 6000), x = roll_real(dice, 400, WIDTH - 400);
        double y = roll_real(dice, 400, HEIGHT - 400), angle = roll_real(dice, 0, 6.283);
        stage_queue(s, "%splace_ship ship=%d x=%.17g y=%.17g vx=%.17g vy=%.17g", joining ? "join; " : "", ship, x, y,
                    speed * cos(angle), speed * sin(angle));
    }
}

static const orr_event *event_where(const stage *s, orr_event_type type, int64_t ship, int64_t bullet) {
    for (const orr_event *event = s->events; event < s->events + s->event_count; event++)
        if (event->type == type && (bullet ? event->other == bullet : event->ship == ship)) return event;
    return NULL;
}

static void assert_hit(const orr_event *event, touch expected, plain_path path, uint64_t seed) {
    cr_assert_eq(event != NULL, expected.time <= 1, "seed %lu: %s", seed, event ? "a false hit" : "a lost hit");
    if (!event) return;
    cr_assert_eq(event->target, expected.id, "seed %lu", seed);
    assert_near(event->x, path.from[0] + expected.time * (path.to[0] - path.from[0]), 1e-4);
    assert_near(event->y, path.from[1] + expected.time * (path.to[1] - path.from[1]), 1e-4);
}

enum { BULLETS = 120, SHIPS = 30 };

static void compare_bullets(stage *s, dice *dice, uint64_t seed, size_t hits_by_kind[]) {
    solids rocks = solids_before(s, ORR_ASTEROID), ships = solids_before(s, ORR_SHIP),
           debris = solids_before(s, ORR_DEBRIS);
    plain_path paths[BULLETS];
    for (size_t i = 0; i < BULLETS; i++) paths[i] = queue_bullet(s, dice);
    stage_step(s, 1);
    rocks.after = stage_entities(s, ORR_ASTEROID);
    ships.after = stage_entities(s, ORR_SHIP);
    debris.after = stage_entities(s, ORR_DEBRIS);
    const orr_entity *roids = stage_entities(s, ORR_ROID);
    size_t roid_count = stage_count(s, ORR_ROID);

    for (size_t i = 0; i < BULLETS; i++) {
        touch first = first_rock(&rocks, paths[i], 0);
        for (const orr_entity *roid = roids; roid < roids + roid_count; roid++)
            first =
                earlier(first, (touch){plain_roid_time(roid, roid->vx * DT, WIDTH, paths[i], 0), ORR_ROID, roid->id});
        first = first_sphere(&ships, paths[i], first_sphere(&debris, paths[i], first));
        const orr_event *hit = event_where(s, ORR_EVENT_HIT, 0, s->results[i].id);
        assert_hit(hit, first, paths[i], seed);
        if (!hit) continue;
        cr_assert_eq(hit->part, first.kind);
        hits_by_kind[hit->part]++;
    }
}

Test(hits_against_plain, a_bullet_takes_the_first_of_all_rocks_and_roids_on_its_path) {
    size_t hits[ORR_ROID + 1] = {0};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        dice dice = {seed};
        stage *s = random_field(&dice, "");
        stage_step(s, 1);
        for (int tick = 0; tick < 3; tick++) compare_bullets(s, &dice, seed, hits);
        stage_destroy(s);
    }
    cr_assert(hits[ORR_ASTEROID] > 2000 && hits[ORR_ROID] > 200, "%zu and %zu hits", hits[ORR_ASTEROID],
              hits[ORR_ROID]);
}

Test(hits_against_plain, rocks_that_a_hit_has_just_sent_flying_are_still_found) {
    size_t hits[ORR_ROID + 1] = {0};
    for (uint64_t seed = 1; seed <= 6; seed++) {
        dice dice = {seed};
        stage *s = stage_default(HARMLESS " ring.count=0 asteroids.count=100 asteroids.push_radius_min=1 "
                                          "asteroids.radius_min=10 asteroids.radius_max=20 world.seed=%lu",
                                 seed);
        stage_do(s, "set asteroids.push=%d", seed % 2 ? 30000 : 100000);
        const orr_entity *rocks = stage_entities(s, ORR_ASTEROID);
        for (size_t i = 0; i < 100; i++) stage_queue(s, "spawn_bullet x=%g y=%g vx=1", rocks[i].x, rocks[i].y);
        stage_step(s, 1);
        stage_do(s, "set asteroids.push=0");
        for (int tick = 0; tick < 5; tick++) compare_bullets(s, &dice, seed, hits);
        stage_destroy(s);
    }
    cr_assert_gt(hits[ORR_ASTEROID], 300);
}

Test(hits_against_plain, a_bullet_takes_the_first_of_all_ships_and_debris_on_its_path) {
    size_t hits[ORR_ROID + 1] = {0};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        dice dice = {seed};
        stage *s =
            stage_default(HARMLESS " asteroids.count=0 ring.count=0 ship.pvp=true debris.capacity=400 debris.radius=12 "
                                   "debris.speed=%g",
                          ROLL_ONE_OF(&dice, 90, 9000));
        queue_ships(s, &dice, SHIPS, true);
        for (int ship = 1; ship <= SHIPS; ship++) stage_queue(s, "hurt ship=%d amount=100", ship);
        stage_step(s, 1);
        queue_ships(s, &dice, SHIPS, false);
        stage_step(s, 1);
        for (int tick = 0; tick < 3; tick++) compare_bullets(s, &dice, seed, hits);
        stage_destroy(s);
    }
    cr_assert(hits[ORR_SHIP] > 200 && hits[ORR_DEBRIS] > 200, "%zu and %zu hits", hits[ORR_SHIP], hits[ORR_DEBRIS]);
}

static plain_path path_of(const orr_command *place) {
    const __typeof__(place->place_ship) *ship = &place->place_ship;
    return (plain_path){{ship->x, ship->y, 0}, {ship->x + ship->vx * DT, ship->y + ship->vy * DT, 0}};
}

/* Roids that an earlier ship broke are marked by an id of 0. */
static size_t compare_roid_contacts(const stage *s, int64_t ship, plain_path path, solids *roids, double moved) {
    size_t expected = 0, actual = 0;
    for (orr_entity *roid = roids->before; roid < roids->before + roids->count; roid++) {
        orr_entity after = *roid;
        after.x = fmod(roid->x + moved + WIDTH, WIDTH);
        if (!roid->id || plain_roid_time(&after, moved, WIDTH, path, 14) > 1) continue;
        cr_assert(!stage_has(s, ORR_ROID, roid->id));
        roid->id = 0;
        expected++;
    }
    for (size_t i = 0; i < s->event_count; i++)
        actual += s->events[i].type == ORR_EVENT_ROID_BROKEN && s->events[i].ship == ship;
    assert_int(actual, expected);
    return actual;
}

Test(hits_against_plain, a_ship_rams_the_first_of_all_rocks_or_breaks_every_roid_on_its_path) {
    size_t rams = 0, contacts = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        dice dice = {seed};
        stage *s = random_field(&dice, "");
        for (int ship = 1; ship <= SHIPS; ship++) stage_queue(s, "join");
        stage_step(s, 2);
        solids rocks = solids_before(s, ORR_ASTEROID), roids = solids_before(s, ORR_ROID);
        queue_ships(s, &dice, SHIPS, false);
        stage_step(s, 1);
        rocks.after = stage_entities(s, ORR_ASTEROID);

        for (int64_t ship = 1; ship <= SHIPS; ship++) {
            plain_path path = path_of(&s->commands[ship - 1]);
            const orr_event *ram = event_where(s, ORR_EVENT_RAM, ship, 0);
            assert_hit(ram, first_rock(&rocks, path, 14), path, seed);
            if (ram)
                rams++;
            else
                contacts += compare_roid_contacts(s, ship, path, &roids, stage_status(s).ring_speed * DT);
        }
        stage_destroy(s);
    }
    cr_assert(rams > 300 && contacts > 100, "%zu rams and %zu contacts", rams, contacts);
}
