#include "client/core/picture/rock_mesh.h"

#include "sim/orrery.h"

#define CELLS 4
#define RIPPLE_WIDTH 0.55

_Static_assert(ORRC_ROCK_FACES == 6 * 2 * CELLS * CELLS, "Each side of a cube is squares, of two faces each.");

void orrc_rock_mesh(int64_t id, double vertices[ORRC_ROCK_VERTICES][3], uint8_t faces[ORRC_ROCK_FACES][3]) {
    orr_rock_mesh(id, vertices, faces);
}

/* Where each vertex was on the cube before it was weathered, so that a ripple crosses every rock evenly. */
static void find_grid(const rock_mesh *mesh, double grid[ORRC_ROCK_VERTICES][3]) {
    for (int square = 0; square < ORRC_ROCK_FACES / 2; square++) {
        int side = square / (CELLS * CELLS), u = square % CELLS, v = square / CELLS % CELLS;
        const uint8_t *first = mesh->faces[2 * square], *second = mesh->faces[2 * square + 1];
        const uint8_t corners[] = {first[0], first[1], second[1], second[2]};
        for (int i = 0; i < 4; i++) {
            double *at = grid[corners[i]], sign = side < 3 ? 1 : -1;
            at[side % 3] = sign;
            at[(side + 1) % 3] = sign * (2.0 * (u + (i == 1 || i == 2)) / CELLS - 1);
            at[(side + 2) % 3] = 2.0 * (v + (i >= 2)) / CELLS - 1;
        }
    }
}

/* Each ripple is a crest that runs from the hit to the far side as it fades. */
static double lift_at(const orrc_entity *rock, const double place[3], double tick, double ripple_life_ticks) {
    vec3 direction = unit3((vec3){place[0] * rock->hx, place[1] * rock->hy, place[2] * rock->hz});
    double lift = 0;
    for (size_t i = 0; i < rock->ripple_count; i++) {
        const orrc_ripple *ripple = &rock->ripples[i];
        double age = (tick - (double)ripple->tick) / ripple_life_ticks;
        if (!(age >= 0 && age < 1)) continue;
        double angle = acos(clamp(dot3(direction, (vec3){ripple->nx, ripple->ny, ripple->nz}), -1, 1));
        double off_crest = (angle - age * PI) / RIPPLE_WIDTH;
        lift += ripple->amplitude * (1 - age) * exponential(-off_crest * off_crest) * direction_of(2 * off_crest).x;
    }
    return clamp(lift, -ROCK_SWELL_MAX, ROCK_SWELL_MAX);
}

void rock_mesh_build(rock_mesh *mesh, const orrc_entity *rock, double tick, double ripple_life_ticks) {
    double calm[ORRC_ROCK_VERTICES][3], grid[ORRC_ROCK_VERTICES][3] = {{0}};
    orr_rock_mesh(rock->id, calm, mesh->faces);
    if (rock->ripple_count > 0) find_grid(mesh, grid);
    for (size_t i = 0; i < ORRC_ROCK_VERTICES; i++) {
        mesh->lifts[i] = rock->ripple_count > 0 ? lift_at(rock, grid[i], tick, ripple_life_ticks) : 0;
        mesh->vertices[i] = scale3((vec3){calm[i][0], calm[i][1], calm[i][2]}, 1 + mesh->lifts[i]);
    }
}
