#include "client/view/stage/particles.h"

#include <stdlib.h>

void particles_launch(particles *pool, const mirror_burst *burst, double born_s) {
    particle next = {
        .origin = {burst->x, burst->y, burst->z},
        .born_s = born_s,
        .alpha = burst->alpha,
        .rgb = (uint32_t)(burst->red << 16 | burst->green << 8 | burst->blue),
        .flat = burst->flat && burst->z == 0,
    };
    for (size_t i = 0; i < burst->count && pool->count < PARTICLES_MAX; i++) {
        next.launch = burst->particles[i];
        pool->live[pool->count++] = next;
    }
}

void particles_expire(particles *pool, double time_s) {
    for (size_t i = pool->count; i-- > 0;) {
        if (time_s - pool->live[i].born_s >= pool->live[i].launch.life_s) pool->live[i] = pool->live[--pool->count];
    }
}

void particles_clear(particles *pool) {
    pool->count = 0;
}

/* The only place where a particle's depth is worked out. Culling, sorting and drawing all take it from here. */
static bool project(const particle *particle, const lens *lens, double time_s, spark *spark) {
    const orr_particle *launch = &particle->launch;
    double age_s = time_s - particle->born_s;
    if (age_s < 0 || age_s >= launch->life_s) return false;
    vec3 origin = particle->origin;
    vec3 place = {origin.x + launch->vx * age_s, origin.y + launch->vy * age_s, origin.z + launch->vz * age_s};
    spot spot = lens_project(lens, place);
    double alpha = particle->alpha * (1 - pow(age_s / launch->life_s, 2));
    *spark = (struct spark){place.z, spot.pixel, launch->size * spot.zoom, alpha, particle->rgb};
    return lens_shows(lens, spot, launch->size * PARTICLE_GLOW);
}

static int by_depth(const void *a, const void *b) {
    double first = ((const spark *)a)->depth, second = ((const spark *)b)->depth;
    return (first > second) - (first < second);
}

sparks particles_project(particles *pool, const lens *lens, double time_s) {
    size_t flat_count = 0, deep_count = 0;
    for (const particle *particle = pool->live; particle < pool->live + pool->count; particle++) {
        spark spark;
        if (!project(particle, lens, time_s, &spark)) continue;
        *(particle->flat ? &pool->flat[flat_count++] : &pool->shown[deep_count++]) = spark;
    }
    qsort(pool->shown, deep_count, sizeof(spark), by_depth);

    /* Flat ones are all at depth 0, so they go in unsorted between those below and those above. */
    size_t below = 0;
    while (below < deep_count && pool->shown[below].depth < 0) below++;
    memmove(pool->shown + below + flat_count, pool->shown + below, (deep_count - below) * sizeof(spark));
    memcpy(pool->shown + below, pool->flat, flat_count * sizeof(spark));
    return (sparks){pool->shown, flat_count + deep_count};
}
