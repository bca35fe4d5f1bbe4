/* Ships with their flames, shields and names, and the small things that fly about them. */
#include "client/core/picture/frame.h"

#define TRACER_S 0.03
#define TRACER_MAX 60
#define DEBRIS_FADE_S 1
#define ARC_POINTS 7

/* In radii, with the nose along +x. */
static const vec2 hull[] = {{1.45, 0}, {0.15, 0.5},    {-0.75, 1.1}, {-1, 0.95},    {-0.55, 0.32},
                            {-0.7, 0}, {-0.55, -0.32}, {-1, -0.95},  {-0.75, -1.1}, {0.15, -0.5}};
static const vec2 spine[] = {{1.45, 0}, {-0.55, 0.32}, {-0.7, 0}, {-0.55, -0.32}};
static const vec2 canopy[] = {{0.7, 0}, {0.1, 0.17}, {-0.1, 0}, {0.1, -0.17}};

static void glow(const pen *pen, double radius, uint32_t rgb, double alpha) {
    pen_glow(pen, ORIGIN, radius, radius, rgba(rgb, alpha));
}

/* A tail from the pen's origin that narrows to a point. */
static void draw_tail(const pen *pen, vec2 tip, double half_width, uint32_t fill) {
    vec2 across = with_length2((vec2){-tip.y, tip.x}, half_width), corners[] = {across, tip, scale2(across, -1)};
    pen_polygon(pen, POINTS(corners), fill, 0, 0);
}

static void draw_flame(const frame *frame, const pen *body, const orrc_entity *ship) {
    double length = mix(1.5, 2.2, noise(ship->id, (size_t)wrapped(30 * frame->time_s, 1e6)));
    pen nozzle = pen_moved(body, (vec2){-0.6, 0}, 1);
    pen_glow(&nozzle, (vec2){-0.6, 0}, 2.2, 2.2, rgba(RGB_FLAME, 0.8));
    draw_tail(&nozzle, (vec2){-length, 0}, 0.34, rgba(RGB_FLAME, 0.9));
    draw_tail(&nozzle, (vec2){-0.55 * length, 0}, 0.18, OPAQUE | 0xfff6dc);
}

static void draw_shield(const frame *frame, const pen *pen, double radius) {
    glow(pen, 2.2 * radius, RGB_SHIELD, 0.2);
    pen_circle(pen, ORIGIN, radius, rgba(RGB_SHIELD, 0.1), rgba(RGB_SHIELD, 0.45), 1.2);
    for (int arc = 0; arc < 3; arc++) {
        vec2 points[ARC_POINTS];
        for (int i = 0; i < ARC_POINTS; i++)
            points[i] = scale2(turned(frame->time_s / 2 + arc / 3.0 + i / 40.0), radius);
        pen_line(pen, POINTS(points), OPAQUE | RGB_SHIELD, 2.2);
    }
}

/* A dead ship that only the game can bring back stays in sight, so that its team can find it. */
static bool is_shown(const frame *frame, const orrc_entity *ship) {
    return ship->alive || orrc_view_tunable(frame->view, "ship.auto_respawn", 1) == 0;
}

void draw_ship(const frame *frame, const pen *pen, const orrc_entity *ship) {
    if (!is_shown(frame, ship)) return;
    uint32_t rgb = ship_rgb(frame->view, ship->id, ship->team);
    struct pen body = pen_moved(pen, ORIGIN, ship->radius);
    body.heading = turned(ship->heading / TAU);
    if (ship->team != 0 && ship->id == frame->view->own)
        pen_circle(pen, ORIGIN, 1.7 * ship->radius, 0, rgba(RGB_OWN, 0.8), 1.5);
    if (!ship->alive) {
        double spread = wrapped(frame->time_s, 1);
        pen_polygon(&body, POINTS(hull), OPAQUE | RGB_DARK, rgba(rgb, 0.6), 0.1);
        pen_circle(pen, ORIGIN, ship->radius * mix(1.6, 3, spread), 0, rgba(rgb, 1 - spread), 2);
        return;
    }
    /* Only the wings flash, so that a ship under steady fire still shows its side. */
    bool flashing = is_flashing(frame, ship);
    glow(&body, 3.4, rgb, flashing ? 0.6 : 0.45);
    if (ship->thrusting) draw_flame(frame, &body, ship);
    uint32_t wings = flashing ? rgb_mix(RGB_WHITE, rgb, 0.3) : rgb_mix(RGB_DARK, rgb, 0.35);
    pen_polygon(&body, POINTS(hull), OPAQUE | wings, OPAQUE | rgb, flashing ? 0.18 : 0.12);
    pen_polygon(&body, POINTS(spine), OPAQUE | rgb, OPAQUE | rgb, 0.03);
    pen_polygon(&body, POINTS(canopy), OPAQUE | RGB_WHITE, OPAQUE | RGB_WHITE, 0.03);
    if (ship->shielded) draw_shield(frame, pen, 1.9 * ship->radius);
}

void draw_ship_label(const frame *frame, const pen *pen, const orrc_entity *ship) {
    if (!is_shown(frame, ship)) return;
    uint32_t rgb = ship_rgb(frame->view, ship->id, ship->team);
    struct pen below = pen_for_text(frame, pen, (vec2){0, 1.9 * ship->radius + 5});
    if (ship->alive && ship->health < 0.995) draw_health_bar(&below, ORIGIN, 36, ship->health, rgb);
    pen_text(&below, (vec2){0, 12}, 13, OPAQUE | rgb_mix(rgb, RGB_WHITE, 0.15), ship->name);
}

static uint32_t bullet_rgb(const frame *frame, const orrc_entity *bullet) {
    if (bullet->ship != 0) return orrc_ship_rgb(frame->view, bullet->ship);
    return bullet->team != 0 ? orrc_team_rgb(bullet->team) : RGB_ENEMY_SHOT;
}

void draw_tracer(const frame *frame, const pen *pen, const orrc_entity *bullet) {
    if (bullet->ignores_pvp) return;
    /* A new bullet's tracer must not stick out behind its ship. */
    double flown_s = most(frame->view->tick - (double)bullet->entered_tick + 0.5, 0) / frame->view->tick_rate;
    vec2 tip = limit2(scale2((vec2){bullet->vx, bullet->vy}, -least(TRACER_S, flown_s)), TRACER_MAX);
    double width = most(2, 2 * bullet->radius);
    uint32_t rgb = bullet_rgb(frame, bullet);
    glow(pen, 6 + 3 * width, rgb, 0.8);
    pen_line(pen, (vec2[]){ORIGIN, tip}, 2, rgba(rgb, 0.55), 1.8 * width);
    pen_line(pen, (vec2[]){ORIGIN, scale2(tip, 0.55)}, 2, OPAQUE | RGB_WHITE, width);
}

/* It is slow and meant to be dodged, so it stands out in a crowd and nothing that moves covers it. */
void draw_enemy_shot(const frame *frame, const pen *pen, const orrc_entity *bullet) {
    if (!bullet->ignores_pvp) return;
    double radius = most(4.5, bullet->radius);
    uint32_t rgb = bullet_rgb(frame, bullet);
    glow(pen, radius + 18, rgb, 1);
    pen_circle(pen, ORIGIN, radius, OPAQUE | RGB_WHITE, OPAQUE | rgb, 2.5);
}

/* Golden rings point the orbs out until the first is collected. */
void draw_orb(const frame *frame, const pen *pen, const orrc_entity *orb) {
    double doublings = logarithm(most((double)orb->amount, 1)) / logarithm(2);
    double radius = 4.5 * least(2, 1 + 0.16 * doublings);
    if (orb->ship != 0)
        draw_tail(pen, limit2(scale2((vec2){orb->vx, orb->vy}, -0.08), 80), radius, rgba(RGB_ORB, 0.35));
    glow(pen, radius * mix(3.4, 4.2, pulse(frame, 0.48, orb->id)), RGB_ORB, 0.75);
    pen_circle(pen, ORIGIN, radius, OPAQUE | RGB_ORB, 0, 0);
    pen_circle(pen, (vec2){-0.2 * radius, -0.2 * radius}, 0.5 * radius, OPAQUE | 0xe6fff0, 0, 0);
    if (!frame->view->ship || frame->view->picked_up) return;
    double spread = pulse(frame, 0.8, 0);
    pen_circle(pen, ORIGIN, radius + 5 + 4 * spread, 0, rgba(RGB_GOLD, 1 - 0.55 * spread), 2);
}

void draw_debris(const frame *frame, const pen *pen, const orrc_entity *debris) {
    static const vec2 chunk[] = {{1.2, 0}, {-0.2, 0.9}, {-1, 0.1}, {-0.4, -0.9}};
    double alpha = clamp(((double)debris->expires_tick / frame->view->tick_rate - frame->time_s) / DEBRIS_FADE_S, 0, 1);
    struct pen body = pen_moved(pen, ORIGIN, debris->radius);
    body.heading = turned((noise(debris->id, 0) - 0.5) * (1.3 * frame->time_s + 20));
    glow(&body, 3.5, RGB_FLAME, 0.35 * alpha);
    pen_polygon(&body, POINTS(chunk), rgba(0x4a4658, alpha), rgba(0xffb27a, alpha), 1 / debris->radius);
}
