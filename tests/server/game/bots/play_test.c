/* How well the pilots play. */
#include "server/game/bots/aiming.h"
#include "tests/server/game/bots/flight.h"

TestSuite(play, .timeout = TIMEOUT_S);

#define MINUTE 3600

Test(play, ten_minutes_on_the_defaults_are_a_real_match) {
    flight f = flight_start(stage_default(""), 8, 1);
    fly(&f, 10 * MINUTE);
    for (orr_event_type type = ORR_EVENT_PICKUP; type <= ORR_EVENT_COMPRESS; type++) {
        cr_assert_gt(f.events[type], 0, "no %s", orr_event_schema(type)->name);
    }
    flight_end(&f);
}

Test(play, eight_bots_win_a_round_within_fifteen_minutes_on_any_seed) {
    for (uint64_t seed = 2; seed <= 7; seed++) {
        flight f = flight_start(stage_default("world.seed=%lu", seed), 8, seed);
        cr_assert(fly_until(&f, ORR_EVENT_ROUND_OVER, 15 * MINUTE), "seed %lu", seed);
        cr_assert_eq(stage_event(f.stage, ORR_EVENT_ROUND_OVER, 0).ending, ORR_ENDING_RING_BROKEN);
        flight_end(&f);
    }
}

Test(play, aim_is_the_step_nearest_the_true_angle) {
    for (int step = 0; step < 65536; step += 7) {
        double angle = step * 2 * M_PI / 65536;
        assert_int(aim_along((vec2){300 * cos(angle), 300 * sin(angle)}), step);
    }
}

/* One bot that cannot move, at (3000, 2000). */
static flight turret(const char *settings) {
    flight f = flight_start(stage_empty("ship.thrust=0 %s", settings), 1, 1);
    fly(&f, 1);
    stage_do(f.stage, "place_ship ship=1 x=3000 y=2000");
    return f;
}

Test(play, shots_lead_a_crossing_target) {
    /* The rock moves 60 units, six times its width, while a bullet is on its way. */
    flight f = turret("");
    stage_queue(f.stage, "spawn_asteroid x=2600 y=1640 vx=200 radius=5");
    fly(&f, 240);
    cr_assert_geq(f.events[ORR_EVENT_HIT], 8, "%zu hits", f.events[ORR_EVENT_HIT]);
    flight_end(&f);
}

Test(play, a_pilot_knows_nothing_of_what_is_out_of_view) {
    flight f = turret("");
    stage_queue(f.stage, "spawn_asteroid x=3000 y=2600 radius=40");
    cr_assert_not(fly_until(&f, ORR_EVENT_HIT, 300));
    stage_queue(f.stage, "set world.view_height=1400");
    cr_assert(fly_until(&f, ORR_EVENT_HIT, 300));
    flight_end(&f);
}

Test(play, pilots_dodge_rocks_that_kill_idle_ships) {
    const char *storm = "asteroids.count=250 asteroids.speed_min=60 asteroids.speed_max=100 asteroids.shrink=0";
    flight idle = flight_start(stage_empty("%s ship.thrust=0", storm), 8, 1);
    flight flown = flight_start(stage_empty("%s", storm), 8, 1);
    fly(&idle, 2 * MINUTE);
    fly(&flown, 2 * MINUTE);
    cr_assert_lt(2 * flown.events[ORR_EVENT_RAM], idle.events[ORR_EVENT_RAM], "%zu rams against %zu",
                 flown.events[ORR_EVENT_RAM], idle.events[ORR_EVENT_RAM]);
    flight_end(&idle);
    flight_end(&flown);
}

Test(play, a_pilot_steers_round_terrain_to_reach_a_rock_and_its_orbs) {
    flight f = turret("");
    stage_queue(f.stage, "set ship.thrust=900; add_terrain x=3300 y=2000 verts=-90,0/0,-120/90,0/0,120; "
                         "spawn_asteroid x=3700 y=2000");
    cr_assert(fly_until(&f, ORR_EVENT_PICKUP, 600));
    cr_assert_leq(f.events[ORR_EVENT_BOUNCE], 1);
    flight_end(&f);
}

Test(play, bots_fight_only_when_pvp_is_on) {
    flight f = flight_start(stage_empty("terrain.arena_half=500"), 4, 1);
    fly(&f, 600);
    assert_int(stage_count(f.stage, ORR_BULLET), 0);
    stage_queue(f.stage, "set ship.pvp=true");
    fly(&f, MINUTE);
    cr_assert_geq(f.events[ORR_EVENT_DEATH], 4, "%zu deaths", f.events[ORR_EVENT_DEATH]);
    flight_end(&f);
}

Test(play, in_an_arena_far_from_the_ring_bots_keep_mining) {
    flight f = flight_start(stage_default("terrain.arena_half=900 asteroids.count=240"), 4, 1);
    fly(&f, 2 * MINUTE);
    size_t pickups = f.events[ORR_EVENT_PICKUP];
    fly(&f, 2 * MINUTE);
    cr_assert_gt(f.events[ORR_EVENT_PICKUP], pickups + 50);
    cr_assert_lt(f.events[ORR_EVENT_BOUNCE], 200, "they should not be grinding along the walls");
    flight_end(&f);
}
