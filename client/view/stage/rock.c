#include "client/view/stage/rock.h"

#include <stdlib.h>

/* Sides are rounded as the ball of this norm is: 2 would give an ellipsoid, and more keeps closer to the hitbox. */
#define SQUARENESS 3.6
#define DENT_DEPTH 0.12
#define VERTEX_WANDER 0.22
#define RIPPLE_WIDTH_RADIANS 0.55
#define SWELL_MAX 0.35

static uint8_t find_or_add(rock_mesh *mesh, size_t *count, int axis, int side, int u, int v) {
    double at[3];
    at[axis] = side;
    at[(axis + 1) % 3] = side * (2.0 * u / ROCK_CUTS - 1);
    at[(axis + 2) % 3] = 2.0 * v / ROCK_CUTS - 1;
    vec3 wanted = {at[0], at[1], at[2]};
    for (size_t i = 0; i < *count; i++) {
        vec3 gap = sub3(mesh->vertices[i], wanted);
        if (dot3(gap, gap) < 1e-9) return (uint8_t)i;
    }
    mesh->vertices[*count] = wanted;
    return (uint8_t)(*count)++;
}

void rock_mesh_build(rock_mesh *mesh) {
    size_t vertex_count = 0;
    for (int square = 0; square < ROCK_FACES / 2; square++) {
        int u = square % ROCK_CUTS, v = square / ROCK_CUTS % ROCK_CUTS, cube_side = square / (ROCK_CUTS * ROCK_CUTS);
        uint8_t corners[4];
        for (int i = 0; i < 4; i++) {
            corners[i] = find_or_add(mesh, &vertex_count, cube_side / 2, cube_side % 2 ? 1 : -1, u + (i == 1 || i == 2),
                                     v + (i >= 2));
        }
        /* Alternating the diagonal hides the grid. */
        for (int i = 0; i < 3; i++) {
            mesh->faces[2 * square][i] = corners[(u + v + i) % 4];
            mesh->faces[2 * square + 1][i] = corners[(u + v + i + 2) % 4];
        }
    }
}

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

/* Each ripple is a crest between two troughs, which crosses the rock once as it dies away. */
static double swell(const orr_entity *status, vec3 on_cube, double tick, double life_ticks) {
    vec3 direction = unit3(
        (vec3){on_cube.x * status->asteroid.hx, on_cube.y * status->asteroid.hy, on_cube.z * status->asteroid.hz});
    double sum = 0;
    for (size_t i = 0; i < status->asteroid.ripple_count; i++) {
        const orr_ripple *ripple = &status->asteroid.ripples[i];
        double progress = (tick - (double)ripple->tick) / life_ticks;
        if (!(progress >= 0 && progress < 1)) continue;
        double angle = acos(clamp(dot3(direction, (vec3){ripple->nx, ripple->ny, ripple->nz}), -1, 1));
        double from_crest = (angle - progress * M_PI) / RIPPLE_WIDTH_RADIANS;
        sum += ripple->amplitude * (1 - progress) * cos(2 * from_crest) * exp(-from_crest * from_crest);
    }
    return clamp(sum, -SWELL_MAX, SWELL_MAX);
}

static vec3 weather(vec3 on_cube, int64_t seed, int64_t index, double swelling) {
    vec3 at = {on_cube.x + VERTEX_WANDER * (noise(seed, 4 * index) - 0.5),
               on_cube.y + VERTEX_WANDER * (noise(seed, 4 * index + 1) - 0.5),
               on_cube.z + VERTEX_WANDER * (noise(seed, 4 * index + 2) - 0.5)};
    double sum = pow(fabs(at.x), SQUARENESS) + pow(fabs(at.y), SQUARENESS) + pow(fabs(at.z), SQUARENESS);
    double scale = (1 - DENT_DEPTH * pow(noise(seed, 4 * index + 3), 2)) * (1 + swelling) / pow(sum, 1 / SQUARENESS);
    return (vec3){at.x * scale, at.y * scale, at.z * scale};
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
            .heat = clamp(stirred / (2 * SWELL_MAX), 0, 1),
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
    if (!lens_shows(lens, centre, (1 + SWELL_MAX) * sqrt(dot3(extents, extents)))) return false;

    double swellings[ROCK_VERTICES];
    for (int i = 0; i < ROCK_VERTICES; i++) {
        swellings[i] = swell(&rock->status, mesh->vertices[i], tick, ripple_life_ticks);
        solid->places[i] = rock_place(rock, weather(mesh->vertices[i], rock->id, i, swellings[i]));
        spot spot = lens_project(lens, solid->places[i]);
        if (spot.zoom == 0) return false;
        solid->pixels[i] = spot.pixel;
    }
    gather_faces(mesh, (vec3){lens->centre.x, lens->centre.y, lens->eye_z}, swellings, solid);
    find_outline(solid);
    return true;
}
