#include <criterion/criterion.h>

#include "client/view/stage/rock.h"

TestSuite(rock, .timeout = TIMEOUT_S);

static mirror_entity plain_rock(void) {
    return (mirror_entity){ORR_ASTEROID, 5, .motion = {.qw = 1}, .status.asteroid = {.hx = 60, .hy = 30, .hz = 40}};
}

static rock_solid shape(const mirror_entity *rock, double tick) {
    rock_mesh mesh;
    rock_mesh_build(&mesh);
    lens lens = lens_fit((orr_point){0}, 1600, 900, 1600, 900);
    rock_solid solid;
    cr_assert(rock_shape(&mesh, rock, &lens, tick, 60, &solid));
    return solid;
}

static vec3 reach(const rock_solid *solid) {
    vec3 most = {0};
    for (const vec3 *at = solid->places; at < solid->places + ROCK_VERTICES; at++) {
        most = (vec3){fmax(most.x, fabs(at->x)), fmax(most.y, fabs(at->y)), fmax(most.z, fabs(at->z))};
    }
    return most;
}

Test(rock, the_mesh_is_closed_and_faces_outwards) {
    rock_mesh mesh;
    rock_mesh_build(&mesh);
    static int edges[ROCK_VERTICES][ROCK_VERTICES];
    for (size_t i = 0; i < ROCK_FACES; i++) {
        const uint8_t *face = mesh.faces[i];
        vec3 a = mesh.vertices[face[0]], b = mesh.vertices[face[1]], c = mesh.vertices[face[2]];
        cr_assert_gt(dot3(cross3(sub3(b, a), sub3(c, a)), a), 0);
        for (int corner = 0; corner < 3; corner++) edges[face[corner]][face[(corner + 1) % 3]]++;
    }
    for (size_t from = 0; from < ROCK_VERTICES; from++) {
        for (size_t to = 0; to < from; to++) cr_assert(edges[from][to] <= 1 && edges[from][to] == edges[to][from]);
    }
}

Test(rock, it_nearly_fills_its_hitbox_and_stays_inside_it) {
    mirror_entity rock = plain_rock();
    for (rock.id = 1; rock.id <= 50; rock.id++) {
        rock_solid solid = shape(&rock, 0);
        vec3 most = reach(&solid);
        cr_assert(most.x <= 60 && most.y <= 30 && most.z <= 40);
        cr_assert(most.x > 54 && most.y > 27 && most.z > 36);
    }
}

Test(rock, its_quaternion_turns_local_vectors_into_world_ones) {
    mirror_entity rock = plain_rock();
    rock.motion = (orr_motion){.x = 7, .qz = M_SQRT1_2, .qw = M_SQRT1_2};
    vec3 tip = rock_place(&rock, (vec3){1, 0, 0});
    cr_assert_float_eq(tip.x, 7, 1e-9);
    cr_assert_float_eq(tip.y, 60, 1e-9);
}

Test(rock, only_faces_towards_the_eye_are_drawn_furthest_first) {
    mirror_entity rock = plain_rock();
    rock_solid solid = shape(&rock, 0);
    cr_assert(solid.face_count > ROCK_FACES / 4 && solid.face_count < ROCK_FACES * 3 / 4);
    for (size_t i = 1; i < solid.face_count; i++) {
        cr_assert_geq(solid.faces[i].depth, solid.faces[i - 1].depth);
        cr_assert_gt(solid.faces[i].normal.z, -0.06);
    }
}

static vec3 most_swollen(const mirror_entity *rock, double tick, double *swelling) {
    rock_solid calm = shape(rock, 0), stirred = shape(rock, tick);
    vec3 where = {0};
    *swelling = 0;
    for (size_t i = 0; i < ROCK_VERTICES; i++) {
        double growth = sqrt(dot3(stirred.places[i], stirred.places[i]) / dot3(calm.places[i], calm.places[i])) - 1;
        if (growth <= *swelling) continue;
        *swelling = growth;
        where = unit3(calm.places[i]);
    }
    return where;
}

Test(rock, a_ripple_starts_at_the_hit_then_crosses_the_rock_and_dies) {
    mirror_entity rock = plain_rock();
    orr_ripple ripple = {100, 0.18F, 1, 0, 0};
    rock.status.asteroid.ripples = &ripple;
    rock.status.asteroid.ripple_count = 1;
    double swelling = 0;
    cr_assert_gt(most_swollen(&rock, 100, &swelling).x, 0.95);
    cr_assert_float_eq(swelling, 0.18, 0.001);
    cr_assert_lt(fabs(most_swollen(&rock, 130, &swelling).x), 0.3);
    cr_assert_float_eq(swelling, 0.09, 0.001);
    most_swollen(&rock, 160, &swelling);
    cr_assert_eq(swelling, 0);
}
