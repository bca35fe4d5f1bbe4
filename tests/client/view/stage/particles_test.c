#include <criterion/criterion.h>

#include "client/view/stage/particles.h"

TestSuite(particles, .timeout = TIMEOUT_S);

static particles pool;

/* One pixel to a unit, with the world's origin in the middle and the eye at z = 1200. */
static lens plain_lens(void) {
    return lens_fit((orr_point){0}, 1600, 900, 1600, 900);
}

static void launch(vec3 origin, float vz, uint8_t blue) {
    orr_particle one = {.vz = vz, .size = 2, .life_s = 2};
    mirror_burst burst = {"test", 0, origin.x, origin.y, origin.z, 0, 0, blue, 1, vz == 0, 1, &one};
    particles_launch(&pool, &burst, 0);
}

static sparks after_a_second(void) {
    lens lens = plain_lens();
    return particles_project(&pool, &lens, 1);
}

Test(particles, a_burst_far_from_the_plane_is_drawn_at_its_depth_counted_once) {
    launch((vec3){100, 0, 500}, 100, 1);
    sparks shown = after_a_second();
    cr_assert_eq(shown.count, 1);
    cr_assert_float_eq(shown.items[0].depth, 600, 1e-9);
    cr_assert_float_eq(shown.items[0].pixel.x, 800 + 200, 1e-9, "halfway to the eye, all is twice as large");
    cr_assert_float_eq(shown.items[0].radius_px, 4, 1e-9);
}

Test(particles, a_particle_is_culled_exactly_where_it_would_be_drawn_outside_the_window) {
    const double depths[] = {-1200, -400, 300, 600};
    for (size_t i = 0; i < 4; i++) {
        double edge = 800 * (1200 - depths[i]) / 1200 + 2 * PARTICLE_GLOW;
        particles_clear(&pool);
        launch((vec3){edge - 1, 0, depths[i] - 50}, 50, 1);
        launch((vec3){edge + 1, 0, depths[i] - 50}, 50, 2);
        sparks shown = after_a_second();
        cr_assert_eq(shown.count, 1, "at depth %g", depths[i]);
        cr_assert_eq(shown.items[0].rgb, 1);
    }
}

Test(particles, what_has_passed_the_eye_is_not_drawn) {
    launch((vec3){0, 0, 1000}, 500, 1);
    cr_assert_eq(after_a_second().count, 0);
}

Test(particles, they_are_sorted_by_the_same_depth_with_flat_bursts_in_their_place) {
    launch((vec3){0, 0, 400}, 0, 5);
    launch((vec3){0, 0, 0}, 0, 3);
    launch((vec3){0, 0, -300}, 500, 4);
    launch((vec3){0, 0, 300}, -400, 2);
    launch((vec3){0, 0, -500}, 0, 1);
    sparks shown = after_a_second();
    cr_assert_eq(shown.count, 5);
    for (size_t i = 0; i < shown.count; i++) cr_assert_eq(shown.items[i].rgb, i + 1);
}

Test(particles, a_burst_waits_for_the_picture_to_reach_it) {
    launch((vec3){0}, 0, 1);
    lens lens = plain_lens();
    particles_expire(&pool, -0.1);
    cr_assert_eq(particles_project(&pool, &lens, -0.1).count, 0);
    cr_assert_eq(particles_project(&pool, &lens, 0).count, 1);
}

Test(particles, every_particle_comes_back_to_the_pool_seen_or_not) {
    orr_particle launches[1000];
    for (size_t i = 0; i < 1000; i++) launches[i] = (orr_particle){.size = 1, .life_s = i % 2 ? 1 : 2};
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 10; i++) {
            mirror_burst burst = {.x = 1e5 * i, .alpha = 1, .count = 1000, .particles = launches};
            particles_launch(&pool, &burst, 10 * round);
        }
        cr_assert_eq(pool.count, PARTICLES_MAX);
        particles_expire(&pool, 10 * round + 1);
        cr_assert_eq(pool.count, PARTICLES_MAX / 2);
        particles_expire(&pool, 10 * round + 2);
        cr_assert_eq(pool.count, 0);
    }
}

Test(particles, a_window_of_any_shape_shows_no_more_than_the_view) {
    const double sizes[][2] = {{1280, 720}, {400, 1000}, {3000, 500}};
    for (size_t i = 0; i < 3; i++) {
        lens lens = lens_fit((orr_point){5000, 3000}, 1600, 900, sizes[i][0], sizes[i][1]);
        orr_point corner = lens_place(&lens, (orr_point){0, 0});
        cr_assert_float_eq(fmax((5000 - corner.x) / 800, (3000 - corner.y) / 450), 1, 1e-9);
        cr_assert_float_eq(lens_pixel(&lens, corner.x, corner.y).x, 0, 1e-6);
    }
}
