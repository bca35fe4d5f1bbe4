/* Contact beside the closed form, a textbook's billiards and the same step with no index; and what it conserves. */
#include "sim/flight/contact.h"
#include "tests/sim/plain/billiards.h"
#include "tests/sim/plain/dice.h"
#include "tests/sim/plain/geometry.h"
#include "tests/support/world.h"

TestSuite(contact, .timeout = TIMEOUT_S);

enum { BALLS_MAX = 256 };

#define TYPE(name)                                                                               \
    "actors." name ".move=roll actors." name ".drag=1 actors." name ".blocked=true actors." name \
    ".radius=%.17g actors." name ".mass=%.17g actors." name ".restitution=%.17g "

typedef struct table {
    orr_solid balls[BALLS_MAX];
    size_t count;
} table;

static table table_of(const stage *s) {
    table made = {.count = 0};
    while (orr_world_solid(s->world, ORR_ACTOR, made.count, &made.balls[made.count])) made.count++;
    return made;
}

/* Three types, of which `c` is large. */
static stage *random_types(dice *dice, double size, double restitution_min) {
    double radius[] = {roll_real(dice, 2, 8), roll_real(dice, 6, 14), roll_real(dice, 20, 60)}, mass[3], bounce[3];
    for (size_t i = 0; i < 3; i++) {
        mass[i] = exp(roll_real(dice, -3, 3));
        bounce[i] = fmax(restitution_min, ROLL_ONE_OF(dice, 0, 0.3, 0.8, 1));
    }
    return stage_empty(TYPE("a") TYPE("b") TYPE("c") "world.rest_speed=0 world.width=%g world.height=%g", radius[0],
                       mass[0], bounce[0], radius[1], mass[1], bounce[1], radius[2], mass[2], bounce[2], size, size);
}

static void scatter_balls(stage *s, dice *dice, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++) {
        double x = roll_real(dice, low, high), y = roll_real(dice, low, high);
        stage_queue(s, "spawn_actor type=%c x=%g y=%g", i % 40 == 0 ? 'c' : i % 2 ? 'a' : 'b', x, y);
    }
    stage_step(s, 1);
}

static void push_all(stage *s, dice *dice, double speed) {
    for (size_t id = stage_count(s, ORR_ACTOR); id > 0; id--) {
        double vx = roll_real(dice, -speed, speed), vy = roll_real(dice, -speed, speed);
        stage_queue(s, "push actor=%zu vx=%g vy=%g", id, vx, vy);
    }
    stage_step(s, 1);
}

/* In the frame of the line of centres, with the second at rest. */
Test(contact, two_balls_follow_the_closed_form) {
    dice dice = {1};
    for (int round = 0; round < 300; round++) {
        double radius[2], mass[2], bounce[2];
        for (size_t i = 0; i < 2; i++) {
            radius[i] = roll_real(&dice, 1, 40);
            mass[i] = exp(roll_real(&dice, -5, 5));
            bounce[i] = ROLL_ONE_OF(&dice, 0, 0.25, 0.6, 1);
        }
        double speed = exp(roll_real(&dice, 5, 13)), angle = roll_real(&dice, -1.5, 1.5),
               when = roll_real(&dice, 0, 0.1);
        double reach = radius[0] + radius[1], touch_x = 5e5 - reach * cos(angle), touch_y = 5e5 - reach * sin(angle);
        stage *s = stage_empty(TYPE("a") TYPE("b") "world.rest_speed=0 world.width=1e6 world.height=1e6", radius[0],
                               mass[0], bounce[0], radius[1], mass[1], bounce[1]);
        stage_queue(s, "spawn_actor type=a x=%.17g y=%.17g vx=%.17g; spawn_actor type=b x=5e5 y=5e5",
                    touch_x - speed * when, touch_y, speed);
        stage_step(s, 6);

        double e = fmax(bounce[0], bounce[1]), along = speed * cos(angle), across = speed * sin(angle);
        double first = along * (mass[0] - e * mass[1]) / (mass[0] + mass[1]);
        double second = along * (1 + e) * mass[0] / (mass[0] + mass[1]), left = 0.1 - when, slack = 1e-8 * speed;
        orr_entity a = stage_entity(s, ORR_ACTOR, 1), b = stage_entity(s, ORR_ACTOR, 2);
        assert_near(a.vx, first * cos(angle) + across * sin(angle), slack);
        assert_near(a.vy, first * sin(angle) - across * cos(angle), slack);
        assert_near(b.vx, second * cos(angle), slack);
        assert_near(b.vy, second * sin(angle), slack);
        assert_near(hypot(a.x - touch_x - a.vx * left, a.y - touch_y - a.vy * left), 0, slack);
        assert_near(hypot(b.x - 5e5 - b.vx * left, b.y - 5e5 - b.vy * left), 0, slack);
        stage_destroy(s);
    }
}

Test(contact, a_table_of_balls_follows_the_textbook) {
    size_t compared = 0, bumps = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        dice dice = {seed};
        stage *s = random_types(&dice, 600, 0.3);
        scatter_balls(s, &dice, 100, 0, 600);
        stage_step(s, 100);
        push_all(s, &dice, 700);
        for (int tick = 0; tick < 40; tick++) {
            table plain = table_of(s);
            stage_step(s, 1);
            if (plain_billiards(plain.balls, plain.count, 600, 600, 1.0 / 60) > TURNS_RATTLING) continue;
            table ours = table_of(s);
            double worst = 0;
            for (const orr_solid *a = ours.balls, *b = plain.balls; a < ours.balls + ours.count; a++, b++)
                worst = fmax(worst, hypot(a->x - b->x, a->y - b->y) + hypot(a->vx - b->vx, a->vy - b->vy) / 60);
            cr_assert_lt(worst, 1e-6, "seed %lu, tick %d: off by %g", seed, tick, worst);
            compared++;
            bumps += stage_count_events(s, ORR_EVENT_BUMP);
        }
        stage_destroy(s);
    }
    cr_assert(compared > 400 && bumps > 2000, "%zu ticks, %zu bumps", compared, bumps);
}

static stage *among_terrain(dice *dice, size_t count, double half) {
    stage *s = random_types(dice, 2000, 0);
    stage_queue(s, "seal_arena x=1000 y=1000 half=%g; add_terrain layer=wall x=1000 y=1000 hx=0.01 hy=%g", half, half);
    for (int i = 0; i < 3; i++) {
        double y = roll_real(dice, 1000 - half, 1000 + half);
        stage_queue(s, "add_terrain x=%g y=%g verts=0,0/40,5/10,30", 1000 + (i - 1) * half / 2, y);
    }
    scatter_balls(s, dice, count, 1000 - half, 1000 + half);
    return s;
}

Test(contact, the_index_gives_the_bits_of_testing_every_pair) {
    for (uint64_t seed = 1; seed <= 16; seed++) {
        dice dice = {seed};
        stage *s = among_terrain(&dice, 120, ROLL_ONE_OF(&dice, 200, 400, 900));
        orr_shapes *shapes = orr_shapes_create(stage_entities(s, ORR_TERRAIN), stage_count(s, ORR_TERRAIN));
        orr_flight_rules rules = orr_config_flight_rules(orr_world_config(s->world));
        rules.arena_x = rules.arena_y = 1000;
        rules.arena_half = stage_status(s).arena_half;
        for (int tick = 0; tick < 30; tick++) {
            if (tick % 10 == 0) push_all(s, &dice, ROLL_ONE_OF(&dice, 50, 500, 3000));
            if (tick % 10 == 5) stage_do(s, "push actor=%d vx=40000 vy=9000", tick);
            table plain = table_of(s);
            orr_collide(plain.balls, plain.count, &rules, shapes);
            stage_step(s, 1);
            table ours = table_of(s);
            for (const orr_solid *a = ours.balls, *b = plain.balls; a < ours.balls + ours.count; a++, b++)
                if (a->x != b->x || a->y != b->y || a->vx != b->vx || a->vy != b->vy)
                    cr_assert_fail("seed %lu, tick %d: ball %ld differs", seed, tick, a->id);
        }
        cr_assert_gt(stage_count(s, ORR_ACTOR), 0);
        orr_shapes_destroy(shapes);
        stage_destroy(s);
    }
}

typedef struct totals {
    double x, y, energy;
} totals;

static totals totals_of(const table *table) {
    totals sum = {0};
    for (const orr_solid *ball = table->balls; ball < table->balls + table->count; ball++) {
        sum.x += ball->mass * ball->vx;
        sum.y += ball->mass * ball->vy;
        sum.energy += ball->mass * (ball->vx * ball->vx + ball->vy * ball->vy) / 2;
    }
    return sum;
}

Test(contact, a_heap_keeps_its_momentum_and_gains_no_energy) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        dice dice = {seed};
        stage *s = random_types(&dice, 1e6, seed % 4 == 0);
        scatter_balls(s, &dice, 200, 5e5, 5e5 + ROLL_ONE_OF(&dice, 0, 30, 300));
        push_all(s, &dice, 400);
        table before = table_of(s);
        totals first = totals_of(&before), last = first;
        for (int tick = 0; tick < 40; tick++) {
            stage_step(s, 1);
            table after = table_of(s);
            totals now = totals_of(&after);
            assert_near(hypot(now.x - first.x, now.y - first.y), 0, 1e-6);
            cr_assert_leq(now.energy, last.energy * (1 + 1e-12));
            last = now;
        }
        if (seed % 4 == 0) assert_near(last.energy / first.energy, 1, 1e-9);
        stage_destroy(s);
    }
}

/* The wall down the middle is a fiftieth of a unit thick, and the box may be too small for its balls. */
Test(contact, nothing_is_pressed_into_or_through_terrain) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        dice dice = {seed};
        stage *s = among_terrain(&dice, 120, ROLL_ONE_OF(&dice, 160, 250));
        for (int tick = 0; tick < 40; tick++) {
            for (int id = 1; id <= 120; id++) stage_queue(s, "push actor=%d vx=%d vy=50", id, tick % 13 ? 200 : 20000);
            table before = table_of(s);
            stage_step(s, 1);
            table pushed = table_of(s);
            stage_step(s, 1);
            table after = table_of(s);
            cr_assert_leq(totals_of(&after).energy, totals_of(&pushed).energy * (1 + 1e-12));
            for (const orr_solid *a = after.balls, *b = before.balls; a < after.balls + after.count; a++, b++) {
                double had = plain_room(s->world, PLACE_OF(b), PLACE_OF(b));
                if ((a->x < 1000) != (b->x < 1000) ||
                    plain_room(s->world, PLACE_OF(a), PLACE_OF(a)) < fmin(had, a->radius) - 1.0 / 16)
                    cr_assert_fail("seed %lu, tick %d: ball %ld is in terrain", seed, tick, a->id);
            }
        }
        stage_destroy(s);
    }
}
