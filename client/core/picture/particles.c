/* Each particle flies straight, so its place is a function of the match's time. */
#include "client/core/picture/frame.h"

/* A particle's glow reaches this many times its size. */
#define GLOW_REACH 4

static double age_of(const frame *frame, const particle *particle) {
    return most(frame->time_s - particle->born_s, 0);
}

/* What does not fit in the pool is dropped. */
void particles_start(const frame *frame) {
    effects *pool = &frame->picture->effects;
    for (size_t i = pool->particle_count; i-- > 0;) {
        particle *old = &pool->particles[i];
        if (!(age_of(frame, old) < old->launch.life_s)) *old = pool->particles[--pool->particle_count];
    }
    for (size_t i = 0; i < frame->view->burst_count; i++) {
        const orrc_burst *burst = &frame->view->bursts[i];
        particle next = {{burst->x, burst->y, burst->z},
                         .born_s = (double)(burst->tick + 1) / frame->view->tick_rate,
                         .colour = rgba(burst->rgb, burst->alpha)};
        for (size_t j = 0; j < burst->particle_count && pool->particle_count < PARTICLES_MAX; j++) {
            next.launch = burst->particles[j];
            if (age_of(frame, &next) < next.launch.life_s) pool->particles[pool->particle_count++] = next;
        }
    }
}

/* The only place where a particle's depth is worked out. Culling, sorting and drawing all take it from here. */
static vec3 place_now(const frame *frame, const particle *particle) {
    return add3(particle->origin, scale3(VELOCITY3_OF(&particle->launch), age_of(frame, particle)));
}

static void draw_particle(const frame *frame, const particle *particle) {
    pen pen = pen_at(frame, place_now(frame, particle));
    double size = particle->launch.size, spent = age_of(frame, particle) / particle->launch.life_s;
    double alpha = (particle->colour >> 24) / 255.0 * (1 - spent * spent);
    if (!pen_shows(&pen, GLOW_REACH * size)) return;
    pen_glow(&pen, ORIGIN, GLOW_REACH * size, GLOW_REACH * size, rgba(particle->colour, 0.85 * alpha));
    pen_circle(&pen, ORIGIN, 0.85 * size, rgba(particle->colour, alpha), 0, 0);
}

/* Most are in the plane, and need no sorting. */
void draw_particles(const frame *frame, bool below) {
    const effects *pool = &frame->picture->effects;
    depth_order *deep = (void *)buffer_reserve(&frame->picture->order, (pool->particle_count + 1) * sizeof *deep);
    size_t count = 0;
    for (uint32_t i = 0; i < pool->particle_count; i++) {
        double depth = place_now(frame, &pool->particles[i]).z;
        if (depth == 0 && !below) draw_particle(frame, &pool->particles[i]);
        if (below ? depth < 0 : depth > 0) deep[count++] = (depth_order){(float)depth, i};
    }
    sort_by_depth(deep, count);
    for (size_t i = 0; i < count; i++) draw_particle(frame, &pool->particles[deep[i].index]);
}
