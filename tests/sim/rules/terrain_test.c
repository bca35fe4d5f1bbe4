#include "tests/support/world.h"

TestSuite(terrain, .timeout = TIMEOUT_S);

/* A slab whose left face is at x = 1100, from y = 500 to 1500. */
#define SLAB "add_terrain id=1 x=1200 y=1000 verts=-100,-500/100,-500/100,500/-100,500"
#define WALL "add_terrain id=1 layer=wall x=1200 y=1000 hx=100 hy=500"

static stage *frictionless_space(const char *settings) {
    return stage_empty("ship.drag=1 ship.max_speed=50000 %s", settings);
}

/* Throws a ship at x = 1100 and returns it after the bounce. */
static orr_entity bounced(stage *s, double vx, double vy) {
    stage_queue(s, "join ship=1; place_ship ship=1 x=1050 y=1000 vx=%g vy=%g", vx, vy);
    stage_await(s, ORR_EVENT_BOUNCE, 60);
    return stage_ship(s, 1);
}

static size_t count_layer(stage *s, orr_layer layer) {
    const orr_entity *shapes = stage_entities(s, ORR_TERRAIN);
    size_t count = 0;
    for (size_t i = 0; i < stage_count(s, ORR_TERRAIN); i++) count += shapes[i].terrain.layer == layer;
    return count;
}

Test(terrain, a_level_has_pieces_and_floaters_with_ids_above_the_callers) {
    stage *s = stage_default("");
    assert_int(count_layer(s, ORR_PIECE), 160);
    assert_int(count_layer(s, ORR_FLOATER), 80);
    cr_assert_gt(stage_entities(s, ORR_TERRAIN)[0].id, 999999);
    cr_assert_gt(stage_do(s, "add_terrain x=9 y=9 verts=0,0/9,0/0,9"), 999999);
}

Test(terrain, shapes_listed_in_the_config_are_in_every_level) {
    arena memory = {0};
    orr_command slab = command_from_text(SLAB, &memory);
    orr_config *config = config_from_text(EMPTY_WORLD " terrain.pieces=2");
    orr_error error;
    orr_value shapes = {.type = ORR_SHAPES, .count = 1, .shapes = &slab};
    cr_assert(orr_config_set(config, "terrain.shapes", shapes, &error), "%s", error.message);
    arena_free(&memory);
    stage *s = stage_of(orr_world_create(config, &error));
    orr_config_destroy(config);
    assert_int(stage_count(s, ORR_TERRAIN), 3);
    stage_do(s, "clear_terrain; new_round");
    assert_real(stage_entity(s, ORR_TERRAIN, 1).x, 1200);
}

Test(terrain, layers_are_cleared_separately_or_all_at_once) {
    stage *s = stage_default("");
    stage_do(s, WALL "; clear_terrain layer=floater");
    assert_int(count_layer(s, ORR_FLOATER), 0);
    assert_int(stage_count(s, ORR_TERRAIN), 161);
    stage_do(s, "clear_terrain");
    assert_int(stage_count(s, ORR_TERRAIN), 0);
}

Test(terrain, an_id_is_free_again_once_removed_and_the_shape_stops_nothing) {
    stage *s = frictionless_space("");
    stage_do(s, SLAB);
    stage_refuse(s, SLAB);
    stage_do(s, "remove kind=terrain id=1");
    assert_real(orr_world_clearance(s->world, (orr_point){1000, 1000}, (orr_point){1400, 1000}), 1);
    assert_int(stage_do(s, SLAB), 1);
    assert_near(orr_world_clearance(s->world, (orr_point){1000, 1000}, (orr_point){1400, 1000}), 86.0 / 400, 1e-4);
}

Test(terrain, a_shape_is_the_convex_hull_of_its_points_in_any_order) {
    stage *s = frictionless_space("");
    stage_do(s, "add_terrain id=1 x=1200 y=1000 verts=100,500/-100,-500/50,0/-100,500/100,-500/100,0");
    assert_int(stage_entity(s, ORR_TERRAIN, 1).terrain.verts.count, 4);
    bounced(s, 300, 0);
    assert_near(stage_event(s, ORR_EVENT_BOUNCE, 0).x, 1093, 7.01);
}

Test(terrain, points_with_no_area_become_a_ball) {
    stage *s = frictionless_space("");
    stage_do(s, "add_terrain id=1 x=1200 y=1000 verts=0,0/5,5/10,10; "
                "add_terrain id=2 x=1200 y=2000 verts=1,1/1,1/1,1 radius=50");
    assert_near(orr_world_clearance(s->world, (orr_point){1000, 1000}, (orr_point){1200, 1000}), 156.0 / 200, 1e-4);
    assert_near(orr_world_clearance(s->world, (orr_point){1000, 2000}, (orr_point){1200, 2000}), 136.0 / 200, 1e-4);
}

Test(terrain, terrain_stops_nothing_but_ships) {
    stage *s = stage_empty("orbs.drag=1");
    stage_queue(s, SLAB "; spawn_bullet x=1000 y=600 vx=600; spawn_orb x=1000 y=900 vx=600 amount=1; "
                        "spawn_asteroid x=1000 y=1300 vx=600");
    stage_step(s, 50);
    for (orr_kind kind = ORR_ORB; kind <= ORR_BULLET; kind++) assert_real(stage_entities(s, kind)[0].x, 1500);
}

Test(terrain, a_bounce_keeps_restitution_of_the_approach_and_loses_a_little_along_the_face) {
    stage *s = frictionless_space("");
    stage_do(s, SLAB);
    orr_entity ship = bounced(s, 200, 100);
    assert_real(ship.vx, -0.09 * 200);
    assert_real(ship.vy, 100 - 0.005 * 1.09 * 200);
    orr_event bounce = stage_event(s, ORR_EVENT_BOUNCE, 0);
    cr_assert(bounce.ship == 1 && bounce.target == 1);
    assert_real(bounce.nx, -1);
    assert_real(bounce.strength, 200);
}

Test(terrain, restitution_combines_by_max_and_friction_by_average) {
    stage *s = frictionless_space("ship.restitution=0.5 ship.friction=0.1 terrain.friction=0.3");
    stage_do(s, SLAB);
    orr_entity ship = bounced(s, 200, 100);
    assert_real(ship.vx, -100);
    assert_real(ship.vy, 100 - 0.2 * 1.5 * 200);
}

Test(terrain, friction_stops_a_slide_but_never_reverses_it) {
    stage *s = frictionless_space("terrain.friction=1");
    stage_do(s, SLAB);
    assert_real(bounced(s, 200, 10).vy, 0);
}

Test(terrain, a_new_piece_may_bring_its_own_surface) {
    stage *s = frictionless_space("");
    stage_do(s, SLAB " restitution=1 friction=0");
    orr_entity ship = bounced(s, 200, 100);
    assert_real(ship.vx, -200);
    assert_real(ship.vy, 100);
}

Test(terrain, setting_the_surface_changes_existing_pieces_and_later_ones) {
    static const char *const orders[] = {
        SLAB " restitution=1 friction=1; set terrain.restitution=0.5; set terrain.friction=0",
        "set terrain.restitution=0.5; set terrain.friction=0; " SLAB " layer=floater",
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        stage *s = frictionless_space("");
        stage_do(s, "%s", orders[i]);
        orr_entity ship = bounced(s, 200, 100);
        assert_real(ship.vx, -100);
        assert_real(ship.vy, 100);
    }
}

Test(terrain, a_wall_has_no_bounce_and_no_friction_whatever_the_ship) {
    stage *s = frictionless_space("ship.restitution=1 ship.friction=1");
    stage_do(s, WALL "; set terrain.restitution=1; set terrain.friction=1");
    orr_entity ship = bounced(s, 200, 100);
    assert_real(ship.vx, 0);
    assert_real(ship.vy, 100);
}

Test(terrain, of_shapes_touched_at_once_the_lowest_id_gives_the_bounce) {
    stage *s = frictionless_space("");
    stage_do(s, SLAB " id=5 restitution=1; " SLAB " id=3 restitution=0.5; " SLAB " id=8 restitution=0");
    assert_real(bounced(s, 200, 0).vx, -100);
}

Test(terrain, nothing_tunnels_through_a_thin_wall) {
    stage *s = frictionless_space("");
    stage_do(s, "add_terrain layer=wall x=1100.5 y=1000 hx=0.5 hy=500");
    assert_near(bounced(s, 50000, 0).x, 1086, 0.01);
}

Test(terrain, a_ship_that_terrain_appears_on_moves_to_the_nearest_free_spot) {
    stage *s = stage_empty("");
    stage_add_ship(s, 1130, 1000);
    stage_do(s, SLAB);
    assert_near(stage_ship(s, 1).x, 1086, 0.1);
    assert_near(stage_ship(s, 1).y, 1000, 0.1);
}

Test(terrain, a_displaced_ship_stays_on_its_own_side_of_a_wall) {
    stage *s = stage_empty("");
    stage_add_ship(s, 1130, 1000);
    stage_do(s, "add_terrain id=2 layer=wall x=1105 y=1000 hx=5 hy=900; " SLAB);
    cr_assert_geq(stage_ship(s, 1).x, 1314 - 0.1);
    cr_assert_leq(hypot(stage_ship(s, 1).x - 1130, stage_ship(s, 1).y - 1000), 184 * 1.25);
}

Test(terrain, a_ship_under_a_heap_of_shapes_moves_to_the_edge_of_the_heap) {
    stage *s = stage_empty("");
    stage_add_ship(s, 1130, 1000);
    for (int i = 0; i < 100; i++)
        stage_queue(s, "add_terrain x=%d y=1000 verts=-10,-500/10,-500/10,500/-10,500", 1000 + 10 * i);
    stage_do(s, "input ship=1");
    cr_assert_leq(stage_ship(s, 1).x, 976 + 0.1);
    cr_assert_leq(hypot(stage_ship(s, 1).x - 1130, stage_ship(s, 1).y - 1000), 154 * 1.25);
}

Test(terrain, of_many_shapes_in_one_place_the_lowest_id_gives_the_bounce) {
    stage *s = frictionless_space("");
    for (int id = 200; id > 0; id--)
        stage_queue(s, "add_terrain id=%d x=1200 y=1000 verts=-100,-500/100,-500/100,500/-100,500", id);
    bounced(s, 300, 0);
    cr_assert_eq(stage_event(s, ORR_EVENT_BOUNCE, 0).target, 1);
}

static void assert_in_arena(orr_entity ship, double half) {
    assert_near(ship.x, 3000, half - 14 + 0.01);
    assert_near(ship.y, 2000, half - 14 + 0.01);
}

Test(terrain, sealing_clears_the_square_gathers_the_ships_and_builds_four_walls) {
    stage *s = stage_empty("");
    stage_add_ship(s, 100, 100);
    stage_do(s, SLAB "; add_terrain id=2 x=4300 y=3300 verts=0,0/9,0/0,9; seal_arena x=3000 y=2000");
    cr_assert(stage_has(s, ORR_TERRAIN, 1) && !stage_has(s, ORR_TERRAIN, 2));
    assert_int(count_layer(s, ORR_WALL), 4);
    assert_real(stage_status(s).arena_half, 1400);
    assert_in_arena(stage_ship(s, 1), 1400);
}

Test(terrain, ships_join_respawn_and_stay_inside_a_sealed_arena) {
    stage *s = stage_empty("ship.respawn_s=0.1");
    stage_do(s, "seal_arena x=3000 y=2000 half=200; join");
    for (int life = 0; life < 20; life++) {
        assert_in_arena(stage_ship(s, 1), 200);
        stage_queue(s, "input ship=1 move_x=%d move_y=%d", life % 2 ? 127 : -127, life % 4 < 2 ? 127 : -127);
        stage_step(s, 180);
        assert_in_arena(stage_ship(s, 1), 200);
        stage_queue(s, "hurt ship=1 amount=100");
        stage_await(s, ORR_EVENT_RESPAWN, 20);
    }
}

Test(terrain, clear_walls_opens_the_arena_and_leaves_the_other_layers) {
    stage *s = stage_empty("");
    stage_do(s, SLAB "; seal_arena x=3000 y=2000 half=200; join; clear_walls; input ship=1 move_x=127");
    stage_step(s, 180);
    cr_assert_gt(stage_ship(s, 1).x, 3300);
    assert_int(stage_count(s, ORR_TERRAIN), 1);
    assert_real(stage_status(s).arena_half, 0);
}

Test(terrain, sealing_again_replaces_the_arena_and_removing_a_wall_opens_it) {
    stage *s = stage_empty("");
    stage_do(s, "join; seal_arena x=500 y=500 half=100");
    stage_do(s, "seal_arena x=3000 y=2000 half=200");
    assert_int(count_layer(s, ORR_WALL), 4);
    assert_in_arena(stage_ship(s, 1), 200);
    stage_do(s, "remove kind=terrain id=%ld", stage_entities(s, ORR_TERRAIN)[2].id);
    assert_real(stage_status(s).arena_half, 0);
}

Test(terrain, a_gentle_touch_and_the_edge_of_the_world_give_no_bounce_event) {
    stage *s = frictionless_space("");
    stage_queue(s, SLAB "; join; join; place_ship ship=1 x=1080 y=1000 vx=19; place_ship ship=2 x=50 y=99 vx=-300");
    stage_step(s, 60);
    assert_real(stage_ship(s, 1).vx, -0.09 * 19);
    assert_real(stage_ship(s, 2).vx, 0);
    assert_int(stage_count_events(s, ORR_EVENT_BOUNCE), 0);
}

Test(terrain, sealing_gathers_the_ships_even_if_the_walls_go_in_the_same_tick) {
    stage *s = stage_empty("");
    stage_add_ship(s, 100, 100);
    stage_do(s, "seal_arena x=3000 y=2000 half=200; clear_walls");
    assert_real(stage_ship(s, 1).x, 2814);
    assert_real(stage_ship(s, 1).y, 1814);
}
