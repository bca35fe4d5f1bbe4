/* An asteroid's mesh as the eye sees it. */
#pragma once

#include "client/core/mirror/mirror.h"
#include "client/core/rock_mesh.h"
#include "client/view/stage/lens.h"

#define ROCK_VERTICES ORRC_ROCK_VERTICES
#define ROCK_FACES ORRC_ROCK_FACES

typedef struct rock_face {
    uint8_t corners[3];
    bool on_outline[3]; /* For the edge from each corner to the next. */
    vec3 normal;
    double depth;
    double heat; /* From 0 to 1: how much a ripple stirs it. */
} rock_face;

typedef struct rock_solid {
    vec3 places[ROCK_VERTICES];
    orr_point pixels[ROCK_VERTICES];
    rock_face faces[ROCK_FACES]; /* Those that face the eye, furthest first. */
    size_t face_count;
} rock_solid;

/* A point of the cube from -1 to 1 as the same point of the rock's hitbox, in the world. */
vec3 rock_place(const mirror_entity *rock, vec3 on_cube);
/* False if none of it is in the window. */
bool rock_shape(const rock_mesh *mesh, const mirror_entity *rock, const lens *lens, double tick,
                double ripple_life_ticks, rock_solid *solid);
