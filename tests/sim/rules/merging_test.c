#include "tests/support/world.h"

TestSuite(merging, .timeout = TIMEOUT_S);

/* Long enough for a new orb to come of age and meet every pass. */
#define SETTLE_TICKS 12

/* Orbs get the ids 1, 2, 3… in the order that they are queued. */
static void queue_orb(stage *s, double x, double y, int amount) {
    stage_queue(s, "spawn_orb x=%.17g y=%.17g amount=%d", x, y, amount);
}

static void assert_merge(const stage *s, size_t index, orr_merge_pass pass, int64_t absorbed, int64_t survivor) {
    orr_event merge = stage_event(s, ORR_EVENT_MERGE, index);
    assert_int(merge.pass, pass);
    assert_int(merge.other, absorbed);
    assert_int(merge.target, survivor);
}

static size_t merges_when_settled(stage *s) {
    stage_step(s, SETTLE_TICKS);
    return stage_count_events(s, ORR_EVENT_MERGE);
}

/* A ship whose view runs from (200, 550) to (1800, 1450). */
static stage *watched(const char *settings) {
    stage *s = stage_empty("%s", settings);
    stage_add_ship(s, 1000, 1000);
    return s;
}

/* ---- Every pass ---- */

Test(merging, an_orb_waits_out_its_cooldown_and_passes_run_every_third_tick) {
    int64_t first_tick = 0;
    for (int delay = 0; delay < 6; delay++) {
        stage *s = stage_empty("");
        stage_step(s, delay);
        queue_orb(s, 500, 500, 1);
        queue_orb(s, 510, 500, 1);
        stage_await(s, ORR_EVENT_MERGE, 20);
        int64_t tick = stage_event(s, ORR_EVENT_MERGE, 0).tick;
        if (delay == 0) first_tick = tick;
        cr_assert(tick - delay >= 5 && tick - delay < 5 + 3, "merged at age %ld", tick - delay);
        assert_int((tick - first_tick) % 3, 0);
    }
}

Test(merging, an_old_orb_does_not_take_one_that_is_too_young) {
    stage *s = stage_empty("orbs.merge_interval_s=0.0167");
    queue_orb(s, 500, 500, 1);
    stage_step(s, 30);
    queue_orb(s, 510, 500, 1);
    assert_int(stage_await(s, ORR_EVENT_MERGE, 20), 6);
}

Test(merging, locked_orbs_take_no_part) {
    stage *s = watched("");
    queue_orb(s, 4000, 3000, 1);
    queue_orb(s, 4010, 3000, 1);
    stage_queue(s, "magnet ship=1");
    queue_orb(s, 4020, 3000, 1);
    assert_int(merges_when_settled(s), 0);
}

Test(merging, a_merge_may_reach_the_cap_but_not_pass_it) {
    stage *s = stage_empty("");
    queue_orb(s, 500, 500, 25);
    queue_orb(s, 510, 500, 25);
    queue_orb(s, 900, 500, 25);
    queue_orb(s, 910, 500, 26);
    assert_int(merges_when_settled(s), 1);
    assert_int(stage_entity(s, ORR_ORB, 1).orb.amount, 50);
}

Test(merging, the_cap_follows_the_lowest_level_ship_dead_or_alive) {
    stage *s = stage_empty("orbs.cap_floor=10");
    assert_int(stage_status(s).merge_cap, 37);
    stage_do(s, "join; join; join; give_xp ship=1 amount=300; give_xp ship=2 amount=50; give_xp ship=3 amount=500");
    assert_int(stage_status(s).merge_cap, 75);
    stage_do(s, "hurt ship=2 amount=100");
    assert_int(stage_status(s).merge_cap, 75);
    stage_do(s, "leave ship=2");
    assert_int(stage_status(s).merge_cap, 150);
    stage_do(s, "set orbs.cap_floor=151");
    assert_int(stage_status(s).merge_cap, 151);
}

/* ---- Nearby ---- */

Test(merging, a_nearby_survivor_keeps_its_place_grows_and_is_nudged_away) {
    stage *s = stage_empty("orbs.drag=1");
    queue_orb(s, 500, 500, 2);
    queue_orb(s, 530, 540, 3);
    stage_await(s, ORR_EVENT_MERGE, SETTLE_TICKS);
    assert_merge(s, 0, ORR_MERGE_NEARBY, 2, 1);
    orr_entity survivor = stage_entity(s, ORR_ORB, 1);
    assert_int(survivor.orb.amount, 5);
    assert_real(survivor.radius, 4.8);
    assert_real(survivor.vx, -12);
    assert_real(survivor.vy, -16);
    assert_real(survivor.x, 500 - 12.0 / 60);
}

Test(merging, nearby_means_within_merge_radius) {
    stage *s = stage_empty("");
    queue_orb(s, 500, 500, 1);
    queue_orb(s, 570, 500, 1);
    queue_orb(s, 900, 500, 1);
    queue_orb(s, 950, 549.1, 1);
    assert_int(merges_when_settled(s), 1);
    assert_merge(s, 0, ORR_MERGE_NEARBY, 2, 1);
}

Test(merging, the_youngest_goes_first_and_joins_the_oldest_that_has_room) {
    stage *s = stage_empty("");
    queue_orb(s, 500, 500, 45);
    queue_orb(s, 510, 500, 30);
    queue_orb(s, 550, 500, 20);
    queue_orb(s, 560, 500, 20);
    assert_int(merges_when_settled(s), 1);
    assert_merge(s, 0, ORR_MERGE_NEARBY, 4, 2);
}

Test(merging, a_chain_of_neighbours_collapses_in_one_pass) {
    stage *s = stage_empty("");
    for (int i = 0; i < 4; i++) queue_orb(s, 500 + 60 * i, 500, 1);
    stage_await(s, ORR_EVENT_MERGE, SETTLE_TICKS);
    assert_int(stage_entity(s, ORR_ORB, 1).orb.amount, 4);
}

Test(merging, nearby_growth_stops_at_14_and_never_shrinks_an_orb) {
    stage *s = stage_empty("");
    stage_queue(s, "spawn_orb x=500 y=500 amount=1 radius=13.5; spawn_orb x=900 y=500 amount=1 radius=17");
    queue_orb(s, 500, 500, 1);
    queue_orb(s, 900, 500, 1);
    assert_int(merges_when_settled(s), 2);
    assert_real(stage_entity(s, ORR_ORB, 1).radius, 14);
    assert_real(stage_entity(s, ORR_ORB, 2).radius, 17);
    cr_assert(isfinite(stage_entity(s, ORR_ORB, 1).x), "orbs in one place have no direction between them");
}

/* ---- Offscreen ---- */

Test(merging, an_offscreen_orb_joins_the_nearest_with_room_however_far) {
    stage *s = watched("");
    queue_orb(s, 1300, 1000, 1);
    queue_orb(s, 1500, 1000, 1);
    queue_orb(s, 1700, 1000, 50);
    queue_orb(s, 6000, 1000, 1);
    assert_int(merges_when_settled(s), 1);
    assert_merge(s, 0, ORR_MERGE_OFFSCREEN, 4, 2);
    assert_real(stage_entity(s, ORR_ORB, 2).radius, 4.4);
    assert_real(stage_entity(s, ORR_ORB, 2).x, 1500);
}

Test(merging, offscreen_means_more_than_the_margin_outside_every_view) {
    stage *s = watched("");
    stage_add_ship(s, 5000, 3000);
    queue_orb(s, 2000, 1000, 1);
    queue_orb(s, 1000, 1650, 1);
    queue_orb(s, 5500, 3000, 1);
    assert_int(merges_when_settled(s), 0);
    queue_orb(s, 2000.5, 1200, 1);
    queue_orb(s, 1200, 1650.5, 1);
    assert_int(merges_when_settled(s), 2);
}

Test(merging, an_offscreen_tie_goes_to_the_lowest_id) {
    stage *s = watched("");
    queue_orb(s, 1500, 1200, 1);
    queue_orb(s, 1500, 800, 1);
    queue_orb(s, 3000, 1000, 1);
    assert_int(merges_when_settled(s), 1);
    assert_merge(s, 0, ORR_MERGE_OFFSCREEN, 3, 1);
}

Test(merging, an_offscreen_pass_goes_youngest_first_until_its_budget_is_spent) {
    stage *s = watched("orbs.offscreen_budget=2");
    for (int i = 0; i < 5; i++) queue_orb(s, 3000 + 200 * i, 3000, 1);
    stage_await(s, ORR_EVENT_MERGE, SETTLE_TICKS);
    assert_int(stage_count_events(s, ORR_EVENT_MERGE), 2);
    assert_merge(s, 0, ORR_MERGE_OFFSCREEN, 5, 4);
    assert_merge(s, 1, ORR_MERGE_OFFSCREEN, 4, 3);
    assert_int(stage_await(s, ORR_EVENT_MERGE, SETTLE_TICKS), 3);
}

Test(merging, offscreen_growth_stops_at_18) {
    stage *s = watched("");
    stage_queue(s, "spawn_orb x=1500 y=1000 amount=1 radius=17.9");
    queue_orb(s, 4000, 1000, 1);
    assert_int(merges_when_settled(s), 1);
    assert_real(stage_entity(s, ORR_ORB, 1).radius, 18);
}

Test(merging, nothing_is_offscreen_with_no_ships) {
    stage *s = stage_empty("");
    queue_orb(s, 500, 500, 1);
    queue_orb(s, 5000, 3000, 1);
    assert_int(merges_when_settled(s), 0);
}

/* ---- Soft cap ---- */

static stage *crowded_view(int view_cap, const int *amounts, size_t count) {
    stage *s = watched("");
    stage_queue(s, "set orbs.view_cap=%d", view_cap);
    for (size_t i = 0; i < count; i++) queue_orb(s, 300 + 100 * (double)i, 600, amounts[i]);
    return s;
}

Test(merging, in_a_crowded_view_the_smallest_joins_the_largest_with_room) {
    stage *s = crowded_view(3, (int[]){10, 48, 3, 30, 4}, 5);
    assert_int(merges_when_settled(s), 2);
    assert_merge(s, 0, ORR_MERGE_SOFT_CAP, 3, 4);
    assert_merge(s, 1, ORR_MERGE_SOFT_CAP, 5, 4);
    assert_real(stage_entity(s, ORR_ORB, 4).radius, 4.8);
    assert_real(stage_entity(s, ORR_ORB, 4).x, 600);
}

Test(merging, soft_cap_ties_go_to_the_lowest_id) {
    stage *s = crowded_view(3, (int[]){9, 2, 9, 2}, 4);
    assert_int(merges_when_settled(s), 1);
    assert_merge(s, 0, ORR_MERGE_SOFT_CAP, 2, 1);
}

Test(merging, a_view_stays_crowded_when_nothing_has_room) {
    assert_int(merges_when_settled(crowded_view(1, (int[]){26, 30, 40}, 3)), 0);
}

Test(merging, a_view_holds_forty_and_orbs_outside_it_do_not_count) {
    stage *s = watched("orbs.merge_radius=0");
    for (int i = 0; i < 40; i++) queue_orb(s, 300 + 30 * i, 600, 1);
    queue_orb(s, 1900, 600, 1);
    assert_int(merges_when_settled(s), 0);
    queue_orb(s, 300, 1400, 1);
    assert_int(merges_when_settled(s), 1);
}

Test(merging, the_passes_run_offscreen_then_soft_cap_then_nearby) {
    stage *s = crowded_view(2, (int[]){20, 1}, 2);
    queue_orb(s, 310, 600, 5);
    queue_orb(s, 5000, 600, 1);
    stage_await(s, ORR_EVENT_MERGE, SETTLE_TICKS);
    assert_merge(s, 0, ORR_MERGE_OFFSCREEN, 4, 2);
    assert_merge(s, 1, ORR_MERGE_SOFT_CAP, 2, 1);
    assert_merge(s, 2, ORR_MERGE_NEARBY, 3, 1);
}

Test(merging, a_dead_ship_still_has_a_view) {
    stage *s = watched("");
    stage_add_ship(s, 5000, 3000);
    stage_queue(s, "hurt ship=1 amount=100");
    queue_orb(s, 500, 1000, 1);
    queue_orb(s, 1500, 1000, 1);
    assert_int(merges_when_settled(s), 0);
}
