#include "tests/client/core/picture/scene.h"

#define RED 0xff0000
#define GREEN 0x00ff00
#define STEEL 0xdbe4f0
#define CENTRE ((vec2){800, 450})

TestSuite(bodies, .timeout = TIMEOUT_S, .init = scene_open, .fini = scene_close);

static orrc_entity *add_ship(const char *shape, uint32_t move) {
    return scene_add((orrc_entity){ORRC_SHIP, 1, .radius = 20, .team = 1, .alive = true, .shape = shape, .move = move});
}

static vec2 corner(const orrc_shape *shape, size_t index) {
    return sub2(PLACE_OF(&drawn->world.points[shape->first + index]), CENTRE);
}

/* How far the right foot is ahead of the left. */
static vec2 stride(void) {
    return sub2(corner(nth_shape(ORRC_POLYGON, RGB_EDGE, 1), 0), corner(nth_shape(ORRC_POLYGON, RGB_EDGE, 0), 0));
}

static const orrc_shape *last_stamp(void) {
    const orrc_shape *last = &drawn->world.shapes[drawn->world.shape_count - 1];
    cr_assert_eq(last->kind, ORRC_STAMP);
    return last;
}

static size_t eyes(void) {
    return count_shapes(&drawn->stamps[last_stamp()->first], ORRC_CIRCLE, RGB_WHITE);
}

Test(bodies, only_what_thrusts_has_a_flame) {
    orrc_entity *ship = add_ship("ship", ORRC_THRUST);
    ship->thrusting = true;
    const char *shapes[] = {"ship", "walker", "car"};
    for (ship->move = 0; ship->move < COUNT_OF(shapes); ship->move++) {
        ship->shape = shapes[ship->move];
        scene_draw(0);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, RGB_FLAME), ship->move == ORRC_THRUST);
    }
}

Test(bodies, a_fixed_camera_points_out_the_players_own_ship_and_its_aim) {
    add_ship("walker", ORRC_WALK)->heading = TAU / 4;
    for (int i = 0; i < 4; i++) {
        view.own = 2 - i % 2;
        view.fixed_camera = i >= 2;
        scene_draw(0);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, RGB_OWN), i == 3);
    }
    cr_assert_lt(corner(nth_shape(ORRC_POLYGON, RGB_OWN, 0), 0).y, -20);
    vec2 tip = corner(nth_shape(ORRC_POLYGON, RGB_WHITE, 0), 0);
    cr_assert(fabs(tip.x) < 0.1 && tip.y > 40);
}

Test(bodies, only_what_shoots_or_cuts_holds_a_weapon) {
    orrc_entity *ship = add_ship("walker", ORRC_WALK);
    for (int i = 0; i < 6; i++) {
        ship->shape = i < 3 ? "walker" : "car";
        ship->shoots = i % 3 == 1;
        ship->cuts = i % 3 == 2;
        scene_draw(0);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, STEEL), i % 3 > 0);
    }
}

Test(bodies, a_walker_steps_along_its_course_whichever_way_it_faces_and_stands_with_its_feet_together) {
    orrc_entity *ship = add_ship("walker", ORRC_WALK);
    ship->vy = 180;
    double low = 0, high = 0;
    for (int tick = 0; tick < 30; tick++) {
        scene_draw(tick);
        low = least(low, stride().y);
        high = most(high, stride().y);
    }
    cr_assert(low < -25 && high > 25, "from %g to %g", low, high);
    ship->vy = 0;
    scene_draw(37);
    cr_assert_float_eq(stride().x, 0, 1e-3);
}

Test(bodies, a_ball_has_no_eyes_and_turns_as_far_as_it_rolls_and_back) {
    orrc_entity *ball = scene_add((orrc_entity){ORRC_ACTOR, 1, .radius = 20, .rgb = RED, .moves = true, .rolls = true});
    scene_draw(0);
    uint32_t first = last_stamp()->first;
    cr_assert_eq(eyes(), 0);
    ball->vx = TAU * 20 * 1.01; /* A turn a second, and half a turn looks the same. */
    const struct {
        double tick, direction;
        bool as_at_first;
    } moments[] = {{10, 1, false}, {30, 1, true}, {40, 1, false}, {50, -1, true}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        ball->vx = moments[i].direction * fabs(ball->vx);
        scene_draw(moments[i].tick);
        cr_assert_eq(last_stamp()->first == first, moments[i].as_at_first, "at tick %g", moments[i].tick);
        cr_assert_gt(last_stamp()->rx, 0, "it does not turn round");
    }
    ball->shape = "square";
    scene_draw(51);
    cr_assert_eq(eyes(), 0);
    ball->rolls = false;
    scene_draw(52);
    cr_assert_eq(eyes(), 2);
}

Test(bodies, a_walking_horde_takes_one_shape_each_and_a_few_stamps) {
    scene_draw(0);
    size_t sky = drawn->world.shape_count;
    for (int i = 1; i <= 500; i++)
        scene_add((orrc_entity){ORRC_ACTOR, i, i, .vx = 50 + i, .radius = 12, .move = ORRC_WALK, .moves = true});
    for (int tick = 1; tick < 60; tick++) scene_draw(tick);
    cr_assert_eq(drawn->world.shape_count, sky + 500);
    cr_assert_eq(drawn->stamp_count, 1 + 8, "the nebula, and each part of a stride");
}

Test(bodies, a_dash_leaves_a_trail_behind_it_that_then_goes) {
    orrc_entity *ship = add_ship("car", ORRC_DRIVE);
    ship->vx = 700;
    scene_draw(0);
    size_t plain = count_shapes(&drawn->world, ORRC_POLYGON, orrc_team_rgb(1));
    ship->dashing = true;
    scene_draw(1);
    cr_assert_lt(corner(nth_shape(ORRC_POLYGON, orrc_team_rgb(1), 0), 1).x, -40, "from its first frame");
    ship->dashing = false;
    for (int tick = 2; tick < 40; tick++) scene_draw(tick);
    cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, orrc_team_rgb(1)), plain);
}

Test(bodies, a_strike_sweeps_exactly_its_arc_at_its_reach) {
    orrc_use strike = {"sword", RED, 1, MIDDLE, MIDDLE, .heading = 1, .reach = 60, .arc = 1.6};
    view.uses = &strike;
    view.use_count = 1;
    double swept[2];
    for (int i = 0; i < 2; i++) {
        strike.progress = 0.5 * i;
        scene_draw(0);
        const orrc_shape *crescent = nth_shape(ORRC_POLYGON, RED, 1);
        vec2 tail = corner(crescent, 0), edge = corner(crescent, crescent->count / 2 - 1);
        cr_assert_float_eq(atan2(tail.y, tail.x), 0.2, 1e-3);
        cr_assert_float_eq(length2(edge), 60, 1e-2);
        swept[i] = atan2(edge.y, edge.x);
    }
    cr_assert(swept[0] > 0.5 && swept[0] < 1);
    cr_assert_float_eq(swept[1], 1.8, 1e-3);
}

Test(bodies, a_strike_all_round_is_a_wave_that_stops_at_its_reach) {
    orrc_use nova = {"nova", RED, 1, MIDDLE, MIDDLE, .reach = 170, .arc = 6.28};
    view.uses = &nova;
    view.use_count = 1;
    scene_draw(0);
    cr_assert_lt(nth_shape(ORRC_CIRCLE, RED, 1)->rx, 85);
    nova.progress = 0.6;
    scene_draw(9);
    const orrc_shape *wave = nth_shape(ORRC_CIRCLE, RED, 1);
    cr_assert_float_eq(wave->rx + wave->stroke_width / 2, 170, 1e-2);
}

Test(bodies, a_shot_has_its_abilitys_colour_and_size_in_its_sides_glow) {
    orrc_entity *shot = scene_add((orrc_entity){ORRC_BULLET, 1, .radius = 9, .team = 1, .ability = "orb", .rgb = RED});
    for (int hostile = 0; hostile < 2; hostile++) {
        shot->ignores_pvp = hostile;
        scene_draw(0);
        cr_assert_eq(nth_shape(ORRC_CIRCLE, RED, 0)->rx, 9);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_GLOW, orrc_team_rgb(1)), 1);
    }
    shot->ability = "";
    scene_draw(0);
    cr_assert_eq(count_shapes(&drawn->world, ORRC_CIRCLE, RED), 0, "the gun's keeps to its side's");
}

Test(bodies, ships_and_actors_wear_the_effects_that_they_have) {
    const orrc_effect types[32] = {{"poison", GREEN}, [31] = {"ward", RED, true}};
    view.effects = types;
    view.effect_count = COUNT_OF(types);
    orrc_entity *bearer = add_ship("walker", ORRC_WALK);
    for (int i = 0; i < 8; i++) {
        bool poisoned = i & 1, warded = i & 2;
        bearer->kind = i & 4 ? ORRC_ACTOR : ORRC_SHIP;
        bearer->shielded = warded;
        bearer->effects = poisoned | (uint32_t)warded << 31;
        scene_draw(0);
        size_t motes = 0;
        for (const orrc_shape *shape = drawn->world.shapes; shape < drawn->world.shapes + drawn->world.shape_count;
             shape++)
            if (shape->kind == ORRC_STAMP) motes += count_shapes(&drawn->stamps[shape->first], ORRC_CIRCLE, GREEN);
        cr_assert_eq(motes > 0, poisoned);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_CIRCLE, RED), warded);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_CIRCLE, RGB_SHIELD), 0, "one shield is drawn once");
    }
}
