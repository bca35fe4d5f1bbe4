#include "client/view/stage/rock.h"

#include <stdlib.h>

vec3 rock_place(const mirror_entity *rock, vec3 on_cube) {
    const orr_motion *pose = &rock->motion;
    vec3 local = {on_cube.x * rock->status.asteroid.hx, on_cube.y * rock->status.asteroid.hy,
                  on_cube.z * rock->status.asteroid.hz};
    vec3 axis = {pose->qx, pose->qy, pose->qz};
    vec3 once = cross3(axis, local), twice = cross3(axis, once);
    return (vec3){pose->x + local.x + 2 * (pose->qw * once.x + twice.x),
                  pose->y + local.y + 2 * (pose->qw * once.y + twice.y),
                  pose->z + local.z + 2 * (pose->qw * once.z + twice.z)};
}

static int by_depth(const void *a, const void *b) {
    double first = ((const rock_face *)a)->depth, second = ((const rock_face *)b)->depth;
    return (first > second) - (first < second);
}

static void gather_faces(const rock_mesh *mesh, vec3 eye, const double *swellings, rock_solid *solid) {
    solid->face_count = 0;
    for (size_t i = 0; i < ROCK_FACES; i++) {
        const uint8_t *corners = mesh->faces[i];
        vec3 a = solid->places[corners[0]], b = solid->places[corners[1]], c = solid->places[corners[2]];
        vec3 normal = unit3(cross3(sub3(b, a), sub3(c, a)));
        if (dot3(normal, sub3(eye, a)) <= 0) continue;
        double stirred = swellings[corners[0]] + swellings[corners[1]] + swellings[corners[2]];
        solid->faces[solid->face_count++] = (rock_face){
            .corners = {corners[0], corners[1], corners[2]},
            .normal = normal,
            .depth = (a.z + b.z + c.z) / 3,
            .heat = clamp(stirred / (2 * ROCK_SWELL_MAX), 0, 1),
        };
    }
    qsort(solid->faces, solid->face_count, sizeof *solid->faces, by_depth);
}

/* Two faces run along their shared edge in opposite directions. Where only one of them shows, the rock ends. */
static void find_outline(rock_solid *solid) {
    bool shown[ROCK_VERTICES][ROCK_VERTICES] = {0};
    for (const rock_face *face = solid->faces; face < solid->faces + solid->face_count; face++) {
        for (int i = 0; i < 3; i++) shown[face->corners[i]][face->corners[(i + 1) % 3]] = true;
    }
    for (rock_face *face = solid->faces; face < solid->faces + solid->face_count; face++) {
        for (int i = 0; i < 3; i++) face->on_outline[i] = !shown[face->corners[(i + 1) % 3]][face->corners[i]];
    }
}

bool rock_shape(const rock_mesh *mesh, const mirror_entity *rock, const lens *lens, double tick,
                double ripple_life_ticks, rock_solid *solid) {
    vec3 extents = {rock->status.asteroid.hx, rock->status.asteroid.hy, rock->status.asteroid.hz};
    spot centre = lens_project(lens, (vec3){rock->motion.x, rock->motion.y, rock->motion.z});
    if (!lens_shows(lens, centre, (1 + ROCK_SWELL_MAX) * sqrt(dot3(extents, extents)))) return false;

    double swellings[ROCK_VERTICES];
    for (int i = 0; i < ROCK_VERTICES; i++) {
        vec3 vertex =
            rock_mesh_vertex(mesh, (size_t)i, rock->id, &rock->status, tick, ripple_life_ticks, &swellings[i]);
        solid->places[i] = rock_place(rock, vertex);
        spot spot = lens_project(lens, solid->places[i]);
        if (spot.zoom == 0) return false;
        solid->pixels[i] = spot.pixel;
    }
    gather_faces(mesh, (vec3){lens->centre.x, lens->centre.y, lens->eye_z}, swellings, solid);
    find_outline(solid);
    return true;
}
