/* A rock is a cube with each side cut into squares, and each square into two triangles. Each vertex wanders a little,
 * is drawn in to the solid |x|^4.5 + |y|^4.5 + |z|^4.5 = 1, and is dented. The rock's id seeds all of that. */
#include "base/noise.h"
#include "base/vector.h"
#include "sim/orrery.h"

#include <assert.h>

#define CELLS 4
#define SQUARENESS 4.5
#define LUMPINESS 0.13
#define WANDER 0.3

static void weather(const int lattice[3], size_t index, int64_t id, double vertex[3]) {
    double sum = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double at = vertex[axis] = 2.0 * lattice[axis] / CELLS - 1 + WANDER * (noise(id, 4 * index + axis) - 0.5);
        sum += at * at * at * at * sqrt(fabs(at));
    }
    double dent = noise(id, 4 * index + 3), scale = (1 - LUMPINESS * dent * dent) / power(sum, 1 / SQUARENESS);
    for (size_t axis = 0; axis < 3; axis++) vertex[axis] *= scale;
}

void orr_rock_mesh(int64_t id, double vertices[ORR_ROCK_VERTICES][3], uint8_t faces[ORR_ROCK_FACES][3]) {
    static const int cuts[2][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 3, 1, 2, 3}};
    uint8_t numbers[CELLS + 1][CELLS + 1][CELLS + 1] = {{{0}}}, count = 0; /* From 1, in the order that they are met. */
    for (int square = 0; square < ORR_ROCK_FACES / 2; square++) {
        int side = square / (CELLS * CELLS), cell = square % (CELLS * CELLS);
        uint8_t corners[4];
        for (int i = 0; i < 4; i++) {
            int at[3], u = cell % CELLS + (i == 1 || i == 2);
            at[side % 3] = side < 3 ? CELLS : 0;
            at[(side + 1) % 3] = side < 3 ? u : CELLS - u;
            at[(side + 2) % 3] = cell / CELLS + (i >= 2);
            uint8_t *number = &numbers[at[0]][at[1]][at[2]];
            if (*number == 0) {
                weather(at, count, id, vertices[count]);
                *number = ++count;
            }
            corners[i] = *number - 1;
        }
        /* Varying the diagonal hides the grid. */
        const int *cut = cuts[noise(side, (size_t)cell) >= 0.5];
        for (int i = 0; i < 6; i++) faces[2 * square + i / 3][i % 3] = corners[cut[i]];
    }
    assert(count == ORR_ROCK_VERTICES);
}
