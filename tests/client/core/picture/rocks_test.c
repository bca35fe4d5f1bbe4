#include "client/core/picture/rock_mesh.h"
#include "tests/client/core/picture/scene.h"

TestSuite(rocks, .timeout = TIMEOUT_S, .init = scene_open, .fini = scene_close);

static const orrc_entity plain = {ORRC_ASTEROID, 5, .radius = 80, .qw = 1, .hx = 60, .hy = 30, .hz = 40};

Test(rocks, the_mesh_is_closed_and_faces_outwards) {
    rock_mesh mesh;
    rock_mesh_build(&mesh, &plain, 0, 60);
    static int edges[ORRC_ROCK_VERTICES][ORRC_ROCK_VERTICES];
    for (size_t i = 0; i < ORRC_ROCK_FACES; i++) {
        const uint8_t *face = mesh.faces[i];
        vec3 a = mesh.vertices[face[0]], b = mesh.vertices[face[1]], c = mesh.vertices[face[2]];
        cr_assert_gt(dot3(cross3(sub3(b, a), sub3(c, a)), a), 0);
        for (int corner = 0; corner < 3; corner++) edges[face[corner]][face[(corner + 1) % 3]]++;
    }
    for (size_t from = 0; from < ORRC_ROCK_VERTICES; from++)
        for (size_t to = 0; to < from; to++) cr_assert(edges[from][to] <= 1 && edges[from][to] == edges[to][from]);
}

/* Of all that is drawn, from the middle of the window. */
static vec2 reach(void) {
    vec2 far = ORIGIN;
    for (const orrc_vertex *at = drawn->world.points; at < drawn->world.points + drawn->world.point_count; at++)
        far = (vec2){most(far.x, fabs(at->x - 800.0)), most(far.y, fabs(at->y - 450.0))};
    return far;
}

Test(rocks, one_nearly_fills_its_hitbox_and_stays_inside_it) {
    orrc_entity *rock = scene_add(plain);
    for (rock->id = 1; rock->id <= 50; rock->id++) {
        scene_draw(0);
        cr_assert(reach().x <= 61 && reach().y <= 31 && reach().x > 54 && reach().y > 27);
        size_t faces = 0;
        for (const orrc_shape *shape = drawn->world.shapes; shape < drawn->world.shapes + drawn->world.shape_count;
             shape++)
            faces += shape->kind == ORRC_POLYGON && shape->fill != 0;
        cr_assert(faces > ORRC_ROCK_FACES / 4 && faces < ORRC_ROCK_FACES * 3 / 4, "only those towards the eye");
    }
}

Test(rocks, its_quaternion_turns_local_vectors_into_world_ones) {
    orrc_entity rock = plain;
    rock.qz = rock.qw = M_SQRT1_2;
    cr_assert_float_eq(rock_place(&rock, (vec3){1, 0, 0}).x, 0, 1e-9);
    cr_assert_float_eq(rock_place(&rock, (vec3){1, 0, 0}).y, 60, 1e-9);
}

static vec3 most_swollen(const orrc_entity *rock, double tick, double *swelling) {
    rock_mesh calm, stirred;
    rock_mesh_build(&calm, rock, 0, 60);
    rock_mesh_build(&stirred, rock, tick, 60);
    vec3 where = {0};
    *swelling = 0;
    for (size_t i = 0; i < ORRC_ROCK_VERTICES; i++) {
        double growth = length3(stirred.vertices[i]) / length3(calm.vertices[i]) - 1;
        if (growth <= *swelling) continue;
        *swelling = growth;
        where = unit3(rock_place(rock, calm.vertices[i]));
    }
    return where;
}

Test(rocks, a_ripple_starts_at_the_hit_then_crosses_the_rock_and_dies) {
    orrc_entity rock = plain;
    rock.ripples = &(orrc_ripple){100, 0.18F, 1, 0, 0};
    rock.ripple_count = 1;
    double swelling = 0;
    cr_assert_gt(most_swollen(&rock, 100, &swelling).x, 0.95);
    cr_assert_float_eq(swelling, 0.18, 0.001);
    cr_assert_lt(fabs(most_swollen(&rock, 130, &swelling).x), 0.3);
    cr_assert_float_eq(swelling, 0.09, 0.001);
    most_swollen(&rock, 160, &swelling);
    cr_assert_eq(swelling, 0);
}
