#include "tests/client/core/picture/scene.h"

TestSuite(darkness, .init = scene_open, .fini = scene_close);

/* Whether a place, from the middle of the window, is inside a polygon of this colour. */
static bool is_under(uint32_t rgb, double x, double y) {
    bool inside = false;
    for (size_t n = 0; n < count_shapes(&drawn->world, ORRC_POLYGON, rgb); n++) {
        const orrc_shape *shape = nth_shape(ORRC_POLYGON, rgb, n);
        if (!shape->fill) continue;
        for (size_t i = 0; i < shape->count; i++) {
            orrc_vertex a = drawn->world.points[shape->first + i],
                        b = drawn->world.points[shape->first + (i + 1) % shape->count];
            if ((a.y > y + 450) != (b.y > y + 450))
                inside ^= x + 800 < a.x + (b.x - a.x) * (y + 450 - a.y) / (b.y - a.y);
        }
    }
    return inside;
}

static bool is_dark(double x, double y) {
    return is_under(RGB_UNSEEN, x, y);
}

Test(darkness, a_storm_covers_all_that_is_outside_the_safe_zone) {
    orrc_entity *zone = scene_add((orrc_entity){ORRC_ZONE, 1, 100, 0, .radius = 200, .name = "Eye"});
    scene_draw(1);
    cr_assert(says("Eye") && !is_under(RGB_STORM, 700, 1));

    view.safe_zone = "Eye";
    scene_draw(2);
    cr_assert(!says("Eye") && !is_under(RGB_STORM, 295, 1) && !is_under(RGB_STORM, 100, -195));
    cr_assert(is_under(RGB_STORM, 305, 1) && is_under(RGB_STORM, 250, -150) && is_under(RGB_STORM, -799, 449));

    zone->hx = zone->hy = 160;
    scene_draw(3);
    cr_assert(!is_under(RGB_STORM, 250, -150) && is_under(RGB_STORM, 265, 1));

    zone->x += 50000;
    scene_draw(4);
    cr_assert(is_under(RGB_STORM, 0, 1) && is_under(RGB_STORM, -799, -449));
}

Test(darkness, lies_behind_cover_and_hides_what_no_teammate_can_see) {
    static const double corners[] = {-10, -100, 10, -100, 10, 100, -10, 100};
    view.own = 1;
    view.ship = scene_add((orrc_entity){ORRC_SHIP, 1, .radius = 14, .alive = true, .team = 1, .name = "Ada"});
    scene_add((orrc_entity){ORRC_SHIP, 2, 400, 0, .radius = 14, .alive = true, .name = "Bob"});
    scene_add((orrc_entity){ORRC_TERRAIN, 1, 200, 0, .radius = 101, .stops_bullets = true, .corners = corners,
                            .corner_count = 4});
    scene_add((orrc_entity){ORRC_TERRAIN, 2, 0, -200, .radius = 50, .stops_bullets = true});
    scene_add((orrc_entity){ORRC_TERRAIN, 3, -200, 0, .radius = 50});
    window.minimap_size = 100;
    scene_draw(1);
    cr_assert(says("Bob") && !is_dark(400, 1));
    cr_assert_eq(count_shapes(&drawn->minimap, ORRC_CIRCLE, orrc_ship_rgb(&view, 2)), 1);

    view.tunables = &(orrc_tunable_value){"world.line_of_sight", 1};
    view.tunable_count = 1;
    scene_draw(2);
    cr_assert(is_dark(400, 1) && is_dark(380, 195) && is_dark(1, -400));
    cr_assert(!is_dark(180, 1) && !is_dark(380, 205) && !is_dark(-400, 1));
    cr_assert(says("Ada") && !says("Bob"));
    cr_assert_eq(count_shapes(&drawn->minimap, ORRC_CIRCLE, orrc_ship_rgb(&view, 2)), 0);

    view.own = 0;
    scene_draw(2);
    cr_assert(says("Bob") && !is_dark(400, 1));
    view.held_camera = true;
    scene_draw(2);
    cr_assert(!says("Bob") && is_dark(400, 1));

    scene_add((orrc_entity){ORRC_SHIP, 3, 600, 0, .radius = 14, .alive = true, .team = 1, .name = "Cy"});
    scene_draw(3);
    cr_assert(says("Cy") && says("Bob"));
}

/* Two smoothed edges that share a pixel leave a hairline between them. */
Test(darkness, its_parts_meet_only_between_pixels) {
    view.own = 1;
    view.ship = scene_add((orrc_entity){ORRC_SHIP, 1, 0.3, 0.4, .radius = 14, .alive = true});
    for (int i = 0; i < 8; i++)
        scene_add((orrc_entity){ORRC_TERRAIN, i, 200 * turned(i / 8.0).x, 200 * turned(i / 8.0).y, .radius = 30,
                                .stops_bullets = true});
    view.tunables = &(orrc_tunable_value){"world.line_of_sight", 1};
    view.tunable_count = 1;
    scene_draw(1);
    size_t parts = count_shapes(&drawn->world, ORRC_POLYGON, RGB_UNSEEN), meetings = 0;
    for (size_t n = 0; n < parts; n++) {
        const orrc_shape *one = nth_shape(ORRC_POLYGON, RGB_UNSEEN, n),
                         *next = nth_shape(ORRC_POLYGON, RGB_UNSEEN, (n + 1) % parts);
        for (size_t pair = 0; pair < (size_t)one->count * next->count; pair++) {
            orrc_vertex a = drawn->world.points[one->first + pair % one->count],
                        b = drawn->world.points[next->first + pair / one->count];
            if (a.x != b.x || a.y != b.y) continue;
            cr_assert(a.x == 800 || a.y == 450, "they meet at (%g, %g)", a.x, a.y);
            meetings++;
        }
    }
    cr_assert_geq(meetings, 4);
}
