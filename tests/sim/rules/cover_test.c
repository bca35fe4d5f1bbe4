/* Outlines, balls, terrain that stops bullets, and arenas that keep their terrain. */
#include "tests/support/world.h"

TestSuite(cover, .timeout = TIMEOUT_S);

#define BAY "outline=0,-100/200,-100/200,100/0,100/0,50/150,50/150,-50/0,-50"

Test(cover, a_ship_flies_into_the_bay_of_an_outline_on_any_layer) {
    static const char *const layers[] = {"piece", "floater", "wall"};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        stage *s = stage_empty("");
        stage_do(s, "add_terrain layer=%s x=1000 y=1000 " BAY "; join; place_ship ship=1 x=900 y=1000", layers[i]);
        stage_queue(s, "input ship=1 move_x=127");
        stage_step(s, 200);
        assert_near(stage_ship(s, 1).x, 1136, 0.1);
        assert_int(stage_count(s, ORR_TERRAIN), 1);
        cr_assert_eq(stage_hash(stage_copy(s)), stage_hash(s));
    }
}

Test(cover, a_ship_inside_an_outline_leaves_by_the_nearest_side_even_into_its_bay) {
    stage *s = stage_empty("");
    stage_do(s, "add_terrain x=1000 y=1000 " BAY "; join; place_ship ship=1 x=1100 y=1060");
    assert_near(stage_ship(s, 1).x, 1100, 0.01);
    assert_near(stage_ship(s, 1).y, 1036, 0.01);
}

Test(cover, an_outline_is_the_same_in_either_direction_and_with_repeated_or_straight_corners) {
    stage *one = stage_empty(""), *other = stage_empty("");
    stage_do(one, "add_terrain outline=0,0/90,50/0,100/30,50");
    stage_do(other, "add_terrain outline=30,50/0,100/0,100/90,50/45,25/0,0/30,50");
    cr_assert_eq(stage_hash(one), stage_hash(other));
}

Test(cover, a_bad_outline_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"outline=0,0/9,9/9,0/0,9", "the edge from (0, 0) to (9, 9) meets the edge from (9, 0) to (0, 9)"},
        {"outline=0,0/10,0/10,10/5,0/0,10", "crosses or touches itself"},
        {"outline=0,0/20,0/10,0/10,10", "doubles back on itself at (20, 0)"},
        {"outline=0,0/5,5/9,9", "no area"},
        {"outline=0,0/5,5", "no area"},
        {"outline=0,0/9,0/0,9 verts=0,0/9,0/0,9", "give outline alone"},
        {"x=5", "or a radius alone"},
    };
    stage *s = stage_empty("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        orr_error error = stage_refuse(s, "add_terrain %s", cases[i][0]);
        cr_assert_not_null(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

Test(cover, a_radius_alone_is_a_ball) {
    stage *s = stage_empty("");
    stage_do(s, "add_terrain x=1000 y=1000 radius=50; add_terrain layer=wall x=2000 y=1000 radius=20");
    assert_near(orr_world_clearance(s->world, (orr_point){900, 1000}, (orr_point){1000, 1000}), 0.36, 1e-9);
    assert_near(orr_world_clearance(s->world, (orr_point){1900, 1000}, (orr_point){2000, 1000}), 0.66, 1e-9);
}

Test(cover, a_bullet_stops_at_cover_with_a_hit_and_spares_what_is_behind_it) {
    stage *s = stage_empty("ship.pvp=true");
    stage_do(s, "add_terrain x=500 y=1000 radius=50; add_terrain id=2 x=1000 y=1000 stops_bullets=true " BAY);
    stage_add_ship(s, 1220, 1000);
    stage_do(s, "spawn_bullet x=100 y=1000 vx=100000");
    orr_event hit = stage_event(s, ORR_EVENT_HIT, 0);
    cr_assert(hit.part == ORR_TERRAIN && hit.target == 2);
    assert_near(hit.x, 1150, 1e-5);
    assert_real(hit.nx, -1);
    assert_int(stage_count(s, ORR_BULLET), 0);
    assert_int(stage_ship(s, 1).ship.hp, 100);

    stage_do(s, "remove kind=terrain id=2; spawn_bullet x=100 y=1000 vx=100000");
    assert_int(stage_ship(s, 1).ship.hp, 90);
}

Test(cover, no_bullet_slips_along_the_seam_between_two_tiles) {
    stage *s = stage_empty("");
    for (int i = 0; i < 40; i++)
        stage_queue(s, "add_terrain layer=wall x=1000 y=%.17g hx=16 hy=16.1 stops_bullets=true", 100.3 + 32.2 * i);
    for (int i = 0; i < 39; i++) stage_queue(s, "spawn_bullet x=900 y=%.17g vx=12000", 116.4 + 32.2 * i);
    stage_step(s, 1);
    assert_int(stage_count_events(s, ORR_EVENT_HIT), 39);
}

Test(cover, an_arena_may_keep_its_terrain_and_opening_it_takes_only_its_four_walls) {
    stage *s = stage_empty("");
    stage_do(s, "add_terrain id=1 layer=wall x=1300 y=1000 hx=200 hy=40; join; place_ship ship=1 x=3000 y=1000");
    stage_do(s, "seal_arena x=1000 y=1000 half=500 keep=true; seal_arena x=1000 y=1000 half=400 keep=true");
    assert_int(stage_count(s, ORR_TERRAIN), 5);
    cr_assert_leq(stage_ship(s, 1).x, 1386);
    assert_near(fabs(stage_ship(s, 1).y - 1000), 54, 0.01);

    stage_do(s, "open_arena");
    cr_assert(stage_count(s, ORR_TERRAIN) == 1 && stage_has(s, ORR_TERRAIN, 1));
    assert_int(stage_status(s).arena_half, 0);
    cr_assert_str_eq(stage_refuse(s, "open_arena").message, "no arena is sealed");
}

#define SHELTER                                                                        \
    "add_terrain layer=wall x=1000 y=1000 hx=10 hy=100 stops_bullets=%s; join; join; " \
    "place_ship ship=1 x=1050 y=1000; place_ship ship=2 x=900 y=1000; spawn_actor type=a x=1050 y=950"

Test(cover, it_shelters_what_is_behind_it_from_a_blast) {
    static const struct {
        const char *settings, *cover, *blast;
        double far_ship, near_ship, far_actor;
    } cases[] = {
        {"", "true", "x=950 y=1000", 100, 90, 100},
        {"", "true", "x=990 y=1000", 100, 90, 100},
        {"", "true", "x=1010 y=1000", 90, 100, 90},
        {"", "true", "x=1000 y=1000", 100, 100, 100},
        {"", "true", "x=950 y=1000 through_cover=true", 90, 90, 90},
        {"", "false", "x=950 y=1000", 90, 90, 90},
        {"revision=2", "true", "x=950 y=1000", 90, 90, 90},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *s = stage_empty("actors.a.hp=100 actors.a.radius=20 %s", cases[i].settings);
        stage_do(s, SHELTER, cases[i].cover);
        stage_do(s, "blast radius=200 amount=10 %s", cases[i].blast);
        cr_assert(stage_ship(s, 1).ship.hp == cases[i].far_ship && stage_ship(s, 2).ship.hp == cases[i].near_ship &&
                      stage_entity(s, ORR_ACTOR, 1).actor.hp == cases[i].far_actor,
                  "case %zu", i);
    }
}
