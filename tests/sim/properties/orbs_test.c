/* The merge tree and the orb grid against testing every pair. */
#include "tests/sim/plain/dice.h"
#include "tests/sim/plain/orbs.h"
#include "tests/support/world.h"

TestSuite(orbs_against_plain, .timeout = TIMEOUT_S);

static stage *random_field(dice *dice) {
    stage *s = stage_empty("ship.level_costs=1000000 orbs.cap_fraction=0 ship.respawn_s=999");
    stage_queue(s, "set orbs.cap_floor=%g", ROLL_ONE_OF(dice, 2, 9, 50, 50, 400));
    stage_queue(s, "set orbs.view_cap=%g", ROLL_ONE_OF(dice, 0, 3, 40));
    stage_queue(s, "set orbs.merge_radius=%g", ROLL_ONE_OF(dice, 0, 50, 70, 900));
    stage_queue(s, "set orbs.offscreen_budget=%g", ROLL_ONE_OF(dice, 0, 5, 256));
    stage_queue(s, "set orbs.merge_cooldown_s=%g", ROLL_ONE_OF(dice, 0, 0.08));
    stage_queue(s, "set orbs.offscreen_interval_s=%g", ROLL_ONE_OF(dice, 0, 0.05, 0.1));
    stage_queue(s, "set orbs.magnet_range=%g", ROLL_ONE_OF(dice, 0, 100, 600));
    for (int64_t ship = 1, ships = roll_int(dice, 0, 5); ship <= ships; ship++) {
        double x = 50 * (double)roll_int(dice, 10, 60), y = 50 * (double)roll_int(dice, 10, 40);
        stage_queue(s, "join; place_ship ship=%d x=%g y=%g", (int)ship, x, y);
        stage_queue(s, "set_ship ship=%d magnet=%g", (int)ship, ROLL_ONE_OF(dice, 0.25, 1, 3));
        if (roll_chance(dice, 0.2)) stage_queue(s, "hurt ship=%d amount=1000", (int)ship);
    }
    stage_step(s, 1);
    return s;
}

/* A lattice gives ties of distance, and orbs exactly on the edge of a view or a radius. */
static void queue_orbs(stage *s, dice *dice) {
    double lattice = ROLL_ONE_OF(dice, 0x1p-20, 10, 50), spread = ROLL_ONE_OF(dice, 0, 150, 900, 4000);
    double speed = ROLL_ONE_OF(dice, 0, 0, 200, 20000), x = roll_real(dice, 0, 3500), y = roll_real(dice, 0, 2500);
    int64_t amount_max = (int64_t)ROLL_ONE_OF(dice, 1, 4, 30, 60);
    for (int64_t count = roll_int(dice, 1, 120); count > 0; count--) {
        orr_command orb = orr_command_new(ORR_CMD_SPAWN_ORB);
        orb.spawn_orb.x = lattice * round((x + roll_real(dice, -spread, spread)) / lattice);
        orb.spawn_orb.y = lattice * round((y + roll_real(dice, -spread, spread)) / lattice);
        orb.spawn_orb.vx = roll_real(dice, -speed, speed);
        orb.spawn_orb.vy = roll_real(dice, -speed, speed);
        orb.spawn_orb.amount = roll_int(dice, 1, amount_max);
        orb.spawn_orb.radius = roll_chance(dice, 0.05) ? 120 : 4;
        stage_queue_command(s, orb);
    }
}

/* Leaves a gap of thousands of ids between the orbs so far and the next. */
static void queue_passing_ids(stage *s) {
    int64_t id = (int64_t)stage_field(s, "systems.orbs", 0, "next_id") + (int64_t)s->queued;
    for (int i = 0; i < 5000; i++) stage_queue(s, "spawn_orb; remove kind=orb id=%ld", id++);
}

static void assert_same_orbs(const plain_orbs *actual, const plain_orbs *expected) {
    assert_int(actual->orb_count, expected->orb_count);
    for (size_t i = 0; i < actual->orb_count; i++) {
        const plain_orb *a = &actual->orbs[i], *b = &expected->orbs[i];
        double drift = fabs(a->x - b->x) + fabs(a->y - b->y) + fabs(a->vx - b->vx) + fabs(a->vy - b->vy) +
                       fabs(a->radius - b->radius) + fabs(a->pulled - b->pulled);
        if (a->id != b->id || a->amount != b->amount || a->locked_to != b->locked_to || !(drift < 1e-7))
            cr_assert_fail("tick %ld: orb %ld differs from the plain orb %ld", actual->tick, a->id, b->id);
    }
    for (size_t i = 0; i < actual->ship_count; i++) assert_int(actual->ships[i].xp, expected->ships[i].xp);
}

static void compare_one_tick(stage *s, size_t merges_by_pass[3]) {
    plain_orbs expected = plain_orbs_of(s->world);
    plain_orbs_step(&expected);
    stage_step(s, 1);

    assert_int(stage_count_events(s, ORR_EVENT_MERGE), expected.merge_count);
    for (size_t i = 0; i < expected.merge_count; i++) {
        orr_event merge = stage_event(s, ORR_EVENT_MERGE, i);
        plain_merge plain = expected.merges[i];
        if (merge.target != plain.survivor || merge.other != plain.absorbed || merge.pass != plain.pass)
            cr_assert_fail("tick %ld, pass %u: %ld joined %ld, where plainly %ld joins %ld", merge.tick, merge.pass,
                           merge.other, merge.target, plain.absorbed, plain.survivor);
        merges_by_pass[merge.pass]++;
    }
    plain_orbs actual = plain_orbs_of(s->world);
    assert_same_orbs(&actual, &expected);
    plain_orbs_free(&actual);
    plain_orbs_free(&expected);
}

Test(orbs_against_plain, all_three_passes_and_the_magnet_match_testing_every_pair) {
    size_t merges_by_pass[3] = {0};
    for (uint64_t seed = 1; seed <= 150; seed++) {
        dice dice = {seed};
        stage *s = random_field(&dice);
        for (int wave = 0; wave < 4; wave++) {
            queue_orbs(s, &dice);
            if (wave == 2 && seed % 8 == 0) queue_passing_ids(s);
            stage_step(s, 1);
            for (int64_t ticks = roll_int(&dice, 1, 9); ticks > 0; ticks--) compare_one_tick(s, merges_by_pass);
        }
        stage_destroy(s);
    }
    for (size_t pass = 0; pass < 3; pass++) cr_assert_gt(merges_by_pass[pass], 1000, "pass %zu was hardly tried", pass);
}

Test(orbs_against_plain, a_hundred_thousand_orbs_on_one_spot_merge_without_hanging) {
    stage *s = stage_empty("orbs.capacity=100000 orbs.merge_cooldown_s=0");
    orr_command orb = orr_command_new(ORR_CMD_SPAWN_ORB);
    for (int i = 0; i < 100000; i++) stage_queue_command(s, orb);
    stage_step(s, 1);
    assert_int(stage_count(s, ORR_ORB), 2000);
}
