/* An asteroid's solid: its hitbox with the corners worn off, made lumpy by its id and rippled by its hits. */
#pragma once

#include "base/vector.h"
#include "client/core/orrery_client.h"
#include "sim/orrery.h"

#define ROCK_SWELL_MAX 0.35

/* A cube with each side cut into squares, and each square into two triangles. */
typedef struct rock_mesh {
    vec3 vertices[ORRC_ROCK_VERTICES]; /* On the cube from -1 to 1. */
    uint8_t faces[ORRC_ROCK_FACES][3]; /* Wound so that the cross product points outwards. */
} rock_mesh;

/* From 0 up to 1, and always the same for the same arguments: a thing keeps its looks without being remembered. */
double noise(int64_t seed, size_t index);

void rock_mesh_build(rock_mesh *mesh);
/* One of a rock's vertices, within the cube unless a ripple lifts it. `lift` is set to by how much, as a share. */
vec3 rock_mesh_vertex(const rock_mesh *mesh, size_t index, const orrc_entity *rock, double tick,
                      double ripple_life_ticks, double *lift);
