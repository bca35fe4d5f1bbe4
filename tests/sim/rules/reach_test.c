/* What ships collect can be reached, and goes to whoever gets there first. */
#include "tests/support/world.h"

TestSuite(reach, .timeout = TIMEOUT_S);

#define COIN "actors.coin.collectable=true actors.coin.radius=2"
#define BOULDER "add_terrain x=1000 y=1000 radius=300"
#define TILES "add_terrain layer=wall x=900 y=1000 hx=100 hy=400; add_terrain layer=wall x=1100 y=1000 hx=100 hy=400"

/* Sends a ship as near to it as the terrain allows. */
static bool can_be_collected(stage *s, orr_kind kind) {
    assert_int(stage_count(s, kind), 1);
    orr_entity prize = stage_entities(s, kind)[0];
    stage_queue(s, "join ship=9; place_ship ship=9 x=%f y=%f", prize.x, prize.y);
    stage_step(s, 300);
    return stage_count(s, kind) == 0;
}

Test(reach, nothing_rests_deep_in_terrain_however_it_got_there) {
    static const char *const ways[][2] = {
        {BOULDER, "x=1010 y=1000"},
        {TILES, "x=1000 y=1000"},
        {BOULDER, "x=1010 y=1000 vx=50"},
        {"clear_orbs", "x=1010 y=1000; " BOULDER},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        for (int variant = 0; variant < 4; variant++) {
            bool orb = variant & 1, old = variant & 2;
            stage *s = stage_empty(COIN " %s", old ? "revision=2" : "");
            stage_queue(s, "%s; %s %s", ways[i][0], orb ? "spawn_orb" : "spawn_actor type=coin", ways[i][1]);
            stage_step(s, 600);
            cr_assert_eq(can_be_collected(s, orb ? ORR_ORB : ORR_ACTOR), !old, "way %zu, variant %d", i, variant);
        }
}

Test(reach, an_orb_that_is_let_go_over_terrain_is_not_lost) {
    stage *s = stage_empty("");
    stage_do(s, BOULDER "; join; place_ship ship=1 x=3000 y=1000; spawn_orb x=1000 y=1000 vx=1; magnet ship=1");
    stage_do(s, "leave ship=1");
    cr_assert(can_be_collected(s, ORR_ORB));
}

Test(reach, what_can_be_reached_or_waits_outside_an_arena_stays_where_it_is_put) {
    stage *s = stage_empty(COIN);
    stage_do(s,
             BOULDER "; spawn_actor type=coin x=1303 y=1000; spawn_orb x=1250 y=1000; seal_arena x=1000 y=1000 "
                     "half=500 keep=true; add_terrain x=3000 y=1000 radius=300; spawn_actor type=coin x=3010 y=1000");
    assert_real(stage_entity(s, ORR_ACTOR, 1).x, 1303);
    assert_real(stage_entity(s, ORR_ORB, 1).x, 1250);
    assert_real(stage_entity(s, ORR_ACTOR, 2).x, 3010);
    stage_do(s, "open_arena");
    assert_near(stage_entity(s, ORR_ACTOR, 2).x, 3314, 0.01);
}

Test(reach, a_pickup_goes_to_the_first_ship_there_and_then_to_the_nearest) {
    static const char *const races[] = {
        "place_ship ship=1 x=970 y=1000 vx=1800; place_ship ship=2 x=1018 y=1000 vx=-300",
        "place_ship ship=1 x=990 y=1000; place_ship ship=2 x=1005 y=1000",
    };
    for (size_t i = 0; i < COUNT_OF(races); i++) {
        stage *s = stage_empty(COIN " ship.max_speed=2000 ship.drag=1");
        stage_do(s, "join; join; %s; spawn_actor type=coin x=1000 y=1000", races[i]);
        assert_int(stage_count_events(s, ORR_EVENT_TOUCH), 1);
        assert_int(stage_event(s, ORR_EVENT_TOUCH, 0).ship, 2);
    }
}

Test(reach, a_fast_ship_collects_the_orbs_on_its_path) {
    stage *s = stage_empty("ship.max_speed=1e5 ship.drag=1");
    stage_do(s, "join; place_ship ship=1 x=500 y=1000 vx=60000; spawn_orb x=1000 y=1010; spawn_orb x=900 y=1030");
    assert_int(stage_count_events(s, ORR_EVENT_PICKUP), 1);
    assert_int(stage_event(s, ORR_EVENT_PICKUP, 0).target, 1);
}
