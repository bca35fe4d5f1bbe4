/* What abilities show, on ships and actors alike: strikes, shields, and the marks of effects. */
#include "client/core/picture/frame.h"

#define SHIELD_POINTS 7
#define SWEEP_POINTS 24
/* A strike hits all of its arc at once, so its sweep is quick, and is well begun in its first frame. */
#define SWEPT_AT_FIRST 0.3
#define SWEEP_SHARE 0.4

static void draw_shield(const frame *frame, const pen *pen, double radius, uint32_t rgb) {
    pen_glow(pen, ORIGIN, 2.2 * radius, 2.2 * radius, rgba(rgb, 0.2));
    pen_circle(pen, ORIGIN, radius, rgba(rgb, 0.1), rgba(rgb, 0.45), 1.2);
    for (int arc = 0; arc < 3; arc++) {
        vec2 points[SHIELD_POINTS];
        for (int i = 0; i < SHIELD_POINTS; i++)
            points[i] = scale2(turned(frame->time_s / 2 + arc / 3.0 + i / 40.0), radius);
        pen_line(pen, POINTS(points), OPAQUE | rgb, 2.2);
    }
}

/* Three comets on a ring. It is a stamp, since a whole horde may be poisoned at once. */
static void make_motes(const pen *square, uint64_t rgb) {
    pen_circle(square, ORIGIN, 0.84, 0, rgba((uint32_t)rgb, 0.45), 0.04);
    for (int i = 0; i < 9; i++)
        pen_circle(square, scale2(turned(i * (1 / 3.0 - 0.015)), 0.84), 0.13 - 0.011 * i, OPAQUE | (uint32_t)rgb, 0, 0);
}

/* Each goes outside the one before. */
void draw_effects(const frame *frame, const pen *pen, const orrc_entity *bearer) {
    double radius = bearer->radius * (bearer->kind == ORRC_SHIP ? 1.9 : 1.6);
    bool just_spawned = bearer->shielded;
    for (size_t i = 0; i < frame->view->effect_count && i < 32 && bearer->effects >> i; i++) {
        const orrc_effect *effect = &frame->view->effects[i];
        if (!(bearer->effects >> i & 1)) continue;
        struct pen turning = *pen;
        turning.heading = turned(0.6 * frame->time_s + noise(bearer->id, i));
        if (effect->shield) {
            just_spawned = false;
            draw_shield(frame, pen, radius, effect->rgb);
        } else {
            stamps_use(&frame->picture->stamps, &turning, radius / 0.84, make_motes, effect->rgb);
        }
        radius += 5;
    }
    if (just_spawned) draw_shield(frame, pen, radius, RGB_SHIELD);
}

static double swept_share(const orrc_use *strike) {
    return least(lerp(SWEPT_AT_FIRST, 1, strike->progress / SWEEP_SHARE), 1);
}

/* That far through its arc, from its left. */
static vec2 way_through(const orrc_use *strike, double share) {
    return turned((strike->heading + least(strike->arc, TAU) * (share - 0.5)) / TAU);
}

vec2 strike_edge(const orrc_use *strike) {
    return way_through(strike, swept_share(strike));
}

/* All that it covers, faintly, and over that a crescent that is thickest at its leading edge. */
static void draw_strike(const pen *pen, const orrc_use *strike, double alpha) {
    vec2 sector[SWEEP_POINTS + 1] = {0}, crescent[2 * SWEEP_POINTS];
    for (int i = 0; i < SWEEP_POINTS; i++) {
        double along = i / (SWEEP_POINTS - 1.0);
        sector[i] = scale2(way_through(strike, along), strike->reach);
        crescent[i] = scale2(way_through(strike, along * swept_share(strike)), strike->reach);
        crescent[2 * SWEEP_POINTS - 1 - i] = scale2(crescent[i], 1 - 0.5 * along * along);
    }
    pen_polygon(pen, POINTS(sector), rgba(strike->rgb, 0.16 * alpha), 0, 0);
    pen_polygon(pen, POINTS(crescent), rgba(strike->rgb, 0.75 * alpha), 0, 0);
    pen_line(pen, crescent, SWEEP_POINTS + 1, rgba(rgb_mix(strike->rgb, RGB_WHITE, 0.6), alpha), 2);
}

/* One that goes all round is a wave, out to its reach. */
static void draw_nova(const pen *pen, const orrc_use *strike, double alpha) {
    double radius = strike->reach * swept_share(strike), band = 0.16 * radius * alpha;
    pen_circle(pen, ORIGIN, strike->reach, rgba(strike->rgb, 0.16 * alpha), 0, 0);
    pen_circle(pen, ORIGIN, radius - band / 2, 0, rgba(strike->rgb, 0.5 * alpha), band);
    pen_circle(pen, ORIGIN, radius, 0, rgba(rgb_mix(strike->rgb, RGB_WHITE, 0.6), alpha), 2.5);
}

/* Shots show themselves, and any other use is a ripple. */
void draw_use(const pen *pen, const orrc_use *use) {
    double alpha = 1 - use->progress * use->progress;
    if (use->reach > 0)
        (use->arc < ALL_ROUND ? draw_strike : draw_nova)(pen, use, alpha);
    else if (use->shots == 0)
        pen_circle(pen, ORIGIN, lerp(26, 50, use->progress), 0, rgba(use->rgb, 0.6 * alpha), 2 * alpha);
}
