/* An asteroid's solid, which the rules give, and the ripples that hits send over it. */
#pragma once

#include "base/vector.h"
#include "client/core/orrery_client.h"

#define ROCK_SWELL_MAX 0.35

typedef struct rock_mesh {
    vec3 vertices[ORRC_ROCK_VERTICES]; /* Within the cube from -1 to 1, unless a ripple lifts them… */
    double lifts[ORRC_ROCK_VERTICES];  /* …by this share. */
    uint8_t faces[ORRC_ROCK_FACES][3]; /* Wound so that the cross product points outwards. */
} rock_mesh;

void rock_mesh_build(rock_mesh *mesh, const orrc_entity *rock, double tick, double ripple_life_ticks);
