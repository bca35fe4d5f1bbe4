/* The pool of particles. Each flies straight, so its place is a function of the match's time, and pausing or slowing a
 * replay needs no special case. */
#pragma once

#include "client/core/mirror/mirror.h"
#include "client/view/stage/lens.h"

#define PARTICLES_MAX 8192
/* A particle's glow reaches this many times its size. */
#define PARTICLE_GLOW 4.0

typedef struct particle {
    vec3 origin;
    orr_particle launch;
    double born_s, alpha;
    uint32_t rgb;
    bool flat;
} particle;

/* A particle as it is to be drawn. */
typedef struct spark {
    double depth;
    orr_point pixel;
    double radius_px, alpha;
    uint32_t rgb;
} spark;

typedef struct sparks {
    const spark *items;
    size_t count;
} sparks;

/* Starts as {0}. The live ones are packed at the front. */
typedef struct particles {
    particle live[PARTICLES_MAX];
    size_t count;
    spark flat[PARTICLES_MAX], shown[PARTICLES_MAX];
} particles;

/* What does not fit in the pool is dropped. `born_s` may be still to come. */
void particles_launch(particles *pool, const mirror_burst *burst, double born_s);
void particles_expire(particles *pool, double time_s);
void particles_clear(particles *pool);
/* Those in the window, furthest first. Borrowed until the next call. */
sparks particles_project(particles *pool, const lens *lens, double time_s);
