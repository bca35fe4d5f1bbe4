#include "tests/client/core/picture/scene.h"

TestSuite(picture, .timeout = TIMEOUT_S, .init = scene_open, .fini = scene_close);

Test(picture, a_window_of_any_shape_shows_no_more_than_the_view) {
    const vec2 sizes[] = {{1280, 720}, {400, 1000}, {3000, 500}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        window = (orrc_window){sizes[i].x, sizes[i].y};
        scene_draw(0);
        cr_assert_float_eq(most(sizes[i].x / view.width, sizes[i].y / view.height) / drawn->camera.zoom, 1, 1e-9);
    }
}

Test(picture, every_bullet_is_drawn_and_an_enemys_goes_over_the_ships) {
    scene_add((orrc_entity){ORRC_BULLET, 1, .radius = 20, .ignores_pvp = true});
    scene_add((orrc_entity){ORRC_BULLET, 2, 100, .radius = 1, .team = 2});
    scene_add((orrc_entity){ORRC_SHIP, 1, .radius = 14, .team = 1, .alive = true});
    scene_draw(0);
    cr_assert_gt(nth_shape(ORRC_CIRCLE, RGB_ENEMY_SHOT, 0), nth_shape(ORRC_POLYGON, orrc_team_rgb(1), 1));
    cr_assert_eq(nth_shape(ORRC_CIRCLE, RGB_ENEMY_SHOT, 0)->rx, 20);
    cr_assert_eq(nth_shape(ORRC_GLOW, orrc_team_rgb(2), 0)->x, 900);
}

Test(picture, a_ship_under_fire_flashes_but_keeps_its_sides_colour) {
    scene_add((orrc_entity){ORRC_SHIP, 1, .radius = 14, .team = 2, .alive = true, .hurt_tick = 10});
    scene_draw(11);
    orrc_shape hit = *nth_shape(ORRC_POLYGON, orrc_team_rgb(2), 0);
    cr_assert_eq(hit.stroke, OPAQUE | orrc_team_rgb(2));
    cr_assert_eq(nth_shape(ORRC_POLYGON, orrc_team_rgb(2), 1)->fill, OPAQUE | orrc_team_rgb(2));
    scene_draw(20);
    cr_assert_gt(hit.fill & 255, (nth_shape(ORRC_POLYGON, orrc_team_rgb(2), 0)->fill & 255) + 100);
}

Test(picture, the_minimap_has_a_disc_for_the_living_a_cross_for_the_dead_and_nothing_for_the_hidden) {
    const orrc_player players[] = {{1, 1}, {2, 2}, {3, 3, .alive = true}, {4, 4, .alive = true, .hidden = true}};
    view.players = players;
    view.player_count = COUNT_OF(players);
    scene_add((orrc_entity){ORRC_SHIP, 1, .team = 1, .alive = true});
    scene_draw(0);
    const size_t discs[] = {1, 0, 1, 0}, strokes[] = {0, 2, 0, 0};
    for (int i = 0; i < 4; i++) {
        cr_assert_eq(count_shapes(&drawn->minimap, ORRC_CIRCLE, orrc_team_rgb(i + 1)), discs[i], "ship %d", i + 1);
        cr_assert_eq(count_shapes(&drawn->minimap, ORRC_LINE, orrc_team_rgb(i + 1)), strokes[i], "ship %d", i + 1);
    }
}

Test(picture, no_rim_of_a_wall_is_drawn_over_another_and_a_hidden_wall_is_not_drawn) {
    static const double box[] = {-16, -16, 16, -16, 16, 16, -16, 16};
    for (int i = 0; i < 3; i++)
        scene_add((orrc_entity){ORRC_TERRAIN, i + 1, 32 * i, .radius = 23, .amount = 2, .stops_bullets = true,
                                .of_level = true, .hidden = i == 2, .corners = box, .corner_count = 4});
    scene_draw(0);
    cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, 0x3a4557), 2);
    const orrc_shape *top = nth_shape(ORRC_POLYGON, 0x3a4557, 0);
    cr_assert(top[1].fill == top->fill && top[1].stroke == top->fill && top[-1].fill == 0 && top[-2].fill == 0);
}

Test(picture, a_door_has_its_own_colour_and_only_a_wall_that_is_not_of_a_map_glows) {
    static const double box[] = {-16, -16, 16, -16, 16, 16, -16, 16};
    for (int i = 0; i < 3; i++)
        scene_add((orrc_entity){ORRC_TERRAIN, i + 1, 64 * i, .radius = 23, .amount = 2, .stops_bullets = true,
                                .of_level = i > 0, .door = i == 2, .corners = box, .corner_count = 4});
    scene_draw(0);
    cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, 0x3a4557), 2);
    cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, 0x7a4f21), 1);
    const orrc_shape *top = nth_shape(ORRC_POLYGON, 0x3a4557, 0);
    for (int i = 1; i <= 4; i++) cr_assert_eq(top[-i].stroke >> 24 < 255, i == 4, "three rims lie on one glow");
}

Test(picture, a_horde_shares_its_stamps_and_they_are_dropped_before_they_pile_up) {
    orrc_entity *last = NULL;
    for (int i = 0; i < 500; i++)
        last = scene_add((orrc_entity){ORRC_ACTOR, i + 1, i, .radius = 12, .rgb = (uint32_t)i % 2});
    scene_draw(0);
    cr_assert_eq(drawn->stamp_count, 3, "the nebula, and two looks");
    cr_assert_gt(count_shapes(&drawn->world, ORRC_STAMP, 0), 500);
    while (drawn->stamp_revision == 0 && last->rgb++ < 2000) scene_draw(0);
    cr_assert(drawn->stamp_revision == 1 && drawn->stamp_count == 4);
}

Test(picture, an_actor_turns_to_its_course_and_keeps_it_when_it_stops) {
    orrc_entity *actor = scene_add((orrc_entity){ORRC_ACTOR, 1, .vx = 90, .radius = 10, .moves = true});
    scene_draw(0);
    const orrc_shape *stamp = &drawn->world.shapes[drawn->world.shape_count - 1];
    actor->vx = 0;
    actor->vy = 90;
    scene_draw(1);
    cr_assert(stamp->rx > stamp->ry && stamp->ry > 0);
    scene_draw(30);
    actor->vy = 0;
    scene_draw(60);
    stamp = &drawn->world.shapes[drawn->world.shape_count - 1];
    cr_assert(stamp->kind == ORRC_STAMP && stamp->rx == 0 && stamp->ry > 10);
}

Test(picture, the_rim_of_a_huge_zone_is_where_it_should_be) {
    scene_add((orrc_entity){ORRC_ZONE, 1, 1e7 + 100, .radius = 1e7, .team = 1});
    scene_draw(0);
    const orrc_shape *zone = nth_shape(ORRC_POLYGON, orrc_team_rgb(1), 0);
    double left = INFINITY;
    for (size_t i = 0; i < zone->count; i++) left = least(left, drawn->world.points[zone->first + i].x);
    cr_assert_float_eq(left, 900, 0.1);
}

static bool is_paintable(const orrc_draw_list *list) {
    bool sound = true;
    for (size_t i = 0; i < list->shape_count; i++) {
        const orrc_shape *shape = &list->shapes[i];
        sound &= fabsf(shape->x) + fabsf(shape->y) + fabsf(shape->rx) + fabsf(shape->ry) + shape->stroke_width < 1e6;
        if (shape->kind == ORRC_POLYGON || shape->kind == ORRC_LINE)
            sound &= shape->count >= 2 && shape->count <= ORRC_POINTS_MAX &&
                     shape->first + shape->count <= list->point_count;
        if (shape->kind == ORRC_TEXT) sound &= shape->first + shape->count <= list->text_size;
        if (shape->kind == ORRC_STAMP) sound &= shape->first < drawn->stamp_count;
        if (shape->kind == ORRC_CIRCLE) sound &= shape->rx >= 0;
    }
    for (size_t i = 0; i < list->point_count; i++) sound &= fabsf(list->points[i].x) + fabsf(list->points[i].y) < 1e6;
    return sound;
}

static double wild(void) {
    static const double values[] = {0, 0, 1, -1, 14, 14, -300, 300, 1e-9, 1e7, -1e7, 1e300, INFINITY, NAN};
    static size_t draws, count = COUNT_OF(values);
    return values[(size_t)(noise(1, draws++) * (double)count)];
}

Test(picture, whatever_numbers_a_server_sends_a_painter_gets_small_finite_ones) {
    double corners[2 * CORNERS_MAX];
    orrc_use use;
    view.uses = &use;
    view.use_count = 1;
    view.effects = (orrc_effect[]){{""}, {"", .shield = true}};
    view.effect_count = 2;
    for (int round = 0; round < 300; round++) {
        for (size_t i = 0; i < COUNT_OF(corners); i++) corners[i] = wild();
        use = (orrc_use){"", 0, 10, MIDDLE + wild(), MIDDLE, wild(), wild(), wild(), .progress = wild()};
        view.entity_count = 0;
        for (uint32_t i = 0; i < 40; i++)
            scene_add((orrc_entity){i % (ORRC_UNKNOWN + 1),
                                    i,
                                    wild(),
                                    wild(),
                                    i % 3 ? 0 : wild(),
                                    wild(),
                                    wild(),
                                    0,
                                    wild(),
                                    wild(),
                                    wild(),
                                    0,
                                    0,
                                    wild(),
                                    wild(),
                                    wild(),
                                    wild(),
                                    wild(),
                                    .amount = round % 3,
                                    .name = "a",
                                    .shape = (const char *[]){"", "walker", "car"}[round % 3],
                                    .move = (uint32_t)round % 3,
                                    .effects = UINT32_MAX,
                                    .rolls = round % 5 == 0,
                                    .dashing = true,
                                    .cuts = round % 4 == 1,
                                    .shoots = true,
                                    .health_bar = true,
                                    .moves = true,
                                    .alive = round % 2,
                                    .shielded = true,
                                    .corners = corners,
                                    .corner_count = i % 10 == ORRC_TERRAIN ? (size_t)round : 0});
        if (round >= 200) {
            view.width = wild();
            view.height = wild();
            view.world_width = wild();
            view.tick_rate = wild();
            view.ring = (orrc_ring){.integrity = wild(), .top = wild(), .height = wild()};
            view.arena = (orrc_arena){wild(), wild(), wild()};
            window.width = wild();
        }
        window.hitboxes = true;
        scene_draw(round);
        cr_assert(is_paintable(&drawn->world) && is_paintable(&drawn->minimap), "in round %d", round);
    }
}
