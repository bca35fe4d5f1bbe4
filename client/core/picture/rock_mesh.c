#include "client/core/picture/rock_mesh.h"

#include <assert.h>
#include <string.h>

#define CELLS 4
/* 2 would be an ellipsoid, and infinity the box itself. */
#define SQUARENESS 4.5
#define LUMPINESS 0.13
#define WANDER 0.3
#define RIPPLE_WIDTH 0.55

double noise(int64_t seed, size_t index) {
    uint32_t bits = ((uint32_t)seed + 1) * 0x9e3779b1 ^ ((uint32_t)index + 1) * 0x85ebca6b;
    bits = (bits ^ bits >> 16) * 0x7feb352d;
    bits = (bits ^ bits >> 15) * 0x846ca68b;
    return (bits ^ bits >> 16) * 0x1p-32;
}

static uint8_t find_or_add(rock_mesh *mesh, size_t *count, int side, int u, int v) {
    double at[3], sign = side < 3 ? 1 : -1;
    at[side % 3] = sign;
    at[(side + 1) % 3] = sign * (2.0 * u / CELLS - 1);
    at[(side + 2) % 3] = 2.0 * v / CELLS - 1;
    vec3 wanted = {at[0], at[1], at[2]};
    for (size_t i = 0; i < *count; i++)
        if (length3(sub3(mesh->vertices[i], wanted)) == 0) return (uint8_t)i;
    assert(*count < ORRC_ROCK_VERTICES);
    mesh->vertices[*count] = wanted;
    return (uint8_t)(*count)++;
}

void rock_mesh_build(rock_mesh *mesh) {
    static const int cuts[2][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 3, 1, 2, 3}};
    size_t count = 0;
    for (int square = 0; square < ORRC_ROCK_FACES / 2; square++) {
        int side = square / (CELLS * CELLS), cell = square % (CELLS * CELLS), u = cell % CELLS, v = cell / CELLS;
        uint8_t corners[4];
        for (int i = 0; i < 4; i++) corners[i] = find_or_add(mesh, &count, side, u + (i == 1 || i == 2), v + (i >= 2));
        /* Varying the diagonal hides the grid. */
        const int *cut = cuts[noise(side, (size_t)cell) >= 0.5];
        for (int i = 0; i < 6; i++) mesh->faces[2 * square + i / 3][i % 3] = corners[cut[i]];
    }
}

/* Its size to that power, the quick way. */
static double to_squareness(double value) {
    return value * value * value * value * sqrt(fabs(value));
}

static vec3 weathered(vec3 corner, size_t index, int64_t id) {
    vec3 at = {corner.x + WANDER * (noise(id, 4 * index) - 0.5), corner.y + WANDER * (noise(id, 4 * index + 1) - 0.5),
               corner.z + WANDER * (noise(id, 4 * index + 2) - 0.5)};
    double sum = to_squareness(at.x) + to_squareness(at.y) + to_squareness(at.z);
    double dent = noise(id, 4 * index + 3);
    return scale3(at, (1 - LUMPINESS * dent * dent) / power(sum, 1 / SQUARENESS));
}

/* Each ripple is a crest that runs from the hit to the far side as it fades. */
vec3 rock_mesh_vertex(const rock_mesh *mesh, size_t index, const orrc_entity *rock, double tick,
                      double ripple_life_ticks, double *lift) {
    vec3 at = mesh->vertices[index];
    vec3 direction = unit3((vec3){at.x * rock->hx, at.y * rock->hy, at.z * rock->hz});
    *lift = 0;
    for (size_t i = 0; i < rock->ripple_count; i++) {
        const orrc_ripple *ripple = &rock->ripples[i];
        double age = (tick - (double)ripple->tick) / ripple_life_ticks;
        if (!(age >= 0 && age < 1)) continue;
        double angle = acos(clamp(dot3(direction, (vec3){ripple->nx, ripple->ny, ripple->nz}), -1, 1));
        double off_crest = (angle - age * PI) / RIPPLE_WIDTH;
        *lift += ripple->amplitude * (1 - age) * exponential(-off_crest * off_crest) * direction_of(2 * off_crest).x;
    }
    *lift = clamp(*lift, -ROCK_SWELL_MAX, ROCK_SWELL_MAX);
    return scale3(weathered(at, index, rock->id), 1 + *lift);
}

void orrc_rock_mesh(int64_t id, double vertices[ORRC_ROCK_VERTICES][3], uint8_t faces[ORRC_ROCK_FACES][3]) {
    rock_mesh mesh;
    rock_mesh_build(&mesh);
    memcpy(faces, mesh.faces, sizeof mesh.faces);
    for (size_t i = 0; i < ORRC_ROCK_VERTICES; i++) {
        vec3 at = weathered(mesh.vertices[i], i, id);
        memcpy(vertices[i], &at, sizeof at);
    }
}
