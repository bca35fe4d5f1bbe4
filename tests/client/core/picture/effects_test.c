#include "tests/client/core/picture/scene.h"

TestSuite(particles, .timeout = TIMEOUT_S, .init = scene_open, .fini = scene_close);
TestSuite(effects, .timeout = TIMEOUT_S, .init = scene_open, .fini = scene_close);

static orrc_burst bursts[16];

/* One particle of radius 2, born at tick 0. Its colour names it. */
static void launch(vec3 origin, float vz, uint32_t rgb) {
    static orrc_particle particles[COUNT_OF(bursts)];
    size_t next = view.burst_count++;
    particles[next] = (orrc_particle){.vz = vz, .size = 2, .life_s = 2};
    bursts[next] =
        (orrc_burst){"", -1, MIDDLE + origin.x, MIDDLE + origin.y, origin.z, rgb, 1, vz == 0, &particles[next], 1};
    view.bursts = bursts;
}

Test(particles, a_burst_far_from_the_plane_is_drawn_at_its_depth_counted_once) {
    launch((vec3){100, 0, 500}, 100, 1);
    scene_draw(60);
    cr_assert_float_eq(nth_shape(ORRC_GLOW, 1, 0)->x, 800 + 200, 1e-3, "halfway to the eye, all is twice as large");
    cr_assert_float_eq(nth_shape(ORRC_GLOW, 1, 0)->rx, 16, 1e-3);
}

Test(particles, a_particle_is_culled_exactly_where_it_would_be_drawn_outside_the_window) {
    const double depths[] = {-1200, -400, 300, 600};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        double edge = 800 * (1200 - depths[i]) / 1200 + 8;
        view.resets++;
        launch((vec3){edge - 1, 0, depths[i] - 50}, 50, 1);
        launch((vec3){edge + 1, 0, depths[i] - 50}, 50, 2);
        launch((vec3){0, 0, 1000}, 500, 2);
        scene_draw(60);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_GLOW, 1), 1, "at depth %g", depths[i]);
        cr_assert_eq(count_shapes(&drawn->world, ORRC_GLOW, 2), 0, "at depth %g, or past the eye", depths[i]);
    }
}

Test(particles, they_are_sorted_by_the_same_depth_with_flat_bursts_in_their_place) {
    launch((vec3){0, 0, 400}, 0, 5);
    launch((vec3){0, 0, 0}, 0, 3);
    launch((vec3){0, 0, -300}, 500, 4);
    launch((vec3){0, 0, 300}, -400, 2);
    launch((vec3){0, 0, -500}, 0, 1);
    scene_draw(60);
    for (uint32_t rgb = 1; rgb < 5; rgb++)
        cr_assert_lt(nth_shape(ORRC_CIRCLE, rgb, 0), nth_shape(ORRC_CIRCLE, rgb + 1, 0));
}

Test(particles, every_particle_comes_back_to_the_pool_seen_or_not) {
    orrc_particle launches[1000];
    for (size_t i = 0; i < COUNT_OF(launches); i++) launches[i] = (orrc_particle){.size = 1, .life_s = i % 2 ? 1 : 2};
    view.bursts = bursts;
    for (int tick = 0; tick < 1800; tick += 600) {
        for (; view.burst_count < 10; view.burst_count++)
            bursts[view.burst_count] = (orrc_burst){"",
                                                    tick - 1,
                                                    1e3 * (double)view.burst_count,
                                                    MIDDLE,
                                                    .alpha = 1,
                                                    .particles = launches,
                                                    COUNT_OF(launches)};
        for (uint32_t second = 0; second <= 2; second++) {
            scene_draw(tick + 60.0 * second);
            cr_assert_eq(drawn->particles, PARTICLES_MAX / 2 * (2 - second));
        }
    }
}

static void happen(orrc_event event, const char *key, double number) {
    orrc_field field = {key, "", number};
    event.x = event.y = MIDDLE;
    event.fields = &field;
    event.field_count = view.event_count = 1;
    view.events = &event;
    scene_draw((double)event.tick + 1);
    view.events = NULL;
}

static void follow_a_ship(void) {
    view.ship = scene_add((orrc_entity){ORRC_SHIP, 1, .radius = 14, .alive = true, .health = 1});
    view.follow = 1;
}

Test(effects, the_followed_ships_pickups_add_up_while_they_come_close_together) {
    follow_a_ship();
    happen((orrc_event){"pickup", 600, 1}, "xp", 5);
    cr_assert(says("+5 XP"));
    happen((orrc_event){"pickup", 630, 2}, "xp", 100);
    happen((orrc_event){"pickup", 660, 1}, "xp", 1995);
    cr_assert(says("+2000 XP"));
    scene_draw(740);
    cr_assert_not(says("+2000 XP"));
    happen((orrc_event){"pickup", 750, 1}, "xp", 2);
    cr_assert(says("+2 XP"));
}

Test(effects, a_jump_in_time_drops_them_all) {
    launch((vec3){0}, 0, 1);
    happen((orrc_event){"level_up", 0, 1}, "level", 10);
    cr_assert(says("LEVEL 10") && drawn->particles == 1);
    view.resets++;
    scene_draw(2);
    cr_assert(!says("LEVEL 10") && drawn->particles == 0);
}

Test(effects, a_blast_spreads_to_its_radius) {
    happen((orrc_event){"blast"}, "radius", 300);
    scene_draw(26);
    cr_assert_float_eq(nth_shape(ORRC_CIRCLE, RGB_GOLD, 0)->rx, 300, 1);
}

Test(effects, a_death_shakes_the_camera_for_a_moment_unless_the_window_is_calm) {
    follow_a_ship();
    happen((orrc_event){"death", 0, 1}, "", 0);
    scene_draw(2);
    cr_assert_gt(drawn->camera.x, MIDDLE + 5);
    window.calm = true;
    scene_draw(2);
    cr_assert_eq(drawn->camera.x, MIDDLE);
    window.calm = false;
    scene_draw(30);
    cr_assert_eq(drawn->camera.x, MIDDLE);
}
