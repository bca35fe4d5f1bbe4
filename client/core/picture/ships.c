/* Ships with their shields and names, and the small things that fly about them. */
#include "client/core/picture/frame.h"

#define TRACER_S 0.03
#define TRACER_MAX 60
#define DEBRIS_FADE_S 1
/* A shot of a larger radius is a ball with a tail. */
#define TRACER_RADIUS_MAX 2

static void glow(const pen *pen, double radius, uint32_t rgb, double alpha) {
    pen_glow(pen, ORIGIN, radius, radius, rgba(rgb, alpha));
}

/* A dead ship that only the game can bring back stays in sight, so that its team can find it. */
bool is_ship_shown(const frame *frame, const orrc_entity *ship) {
    return ship->alive || orrc_view_tunable(frame->view, "ship.auto_respawn", 1) == 0;
}

void draw_ship(const frame *frame, const pen *pen, const orrc_entity *ship) {
    if (!is_ship_shown(frame, ship)) return;
    uint32_t rgb = ship_rgb(frame->view, ship->id, ship->team);
    if (ship->team != 0 && ship->id == frame->view->own)
        pen_circle(pen, ORIGIN, 1.7 * ship->radius, 0, rgba(RGB_OWN, 0.8), 1.5);
    draw_body(frame, pen, ship, rgb);
    if (ship->alive) {
        draw_effects(frame, pen, ship);
    } else {
        double spread = wrapped(frame->time_s, 1);
        pen_circle(pen, ORIGIN, ship->radius * lerp(1.6, 3, spread), 0, rgba(rgb, 1 - spread), 2);
    }
}

/* Under a fixed camera the player is not in the middle, and a sprite that only flips does not show its aim. */
static void draw_own_marks(const frame *frame, const pen *pen, const orrc_entity *ship) {
    static const vec2 arrowhead[] = {{9, 0}, {-3, 7}, {0, 0}, {-3, -7}}, pointer[] = {{0, 0}, {-9, -13}, {9, -13}};
    vec2 aim = turned(ship->heading / TAU);
    struct pen ahead = pen_for_text(frame, pen, scale2(aim, 2.6 * ship->radius));
    ahead.heading = aim;
    pen_polygon(&ahead, POINTS(arrowhead), rgba(RGB_WHITE, 0.85), rgba(RGB_EDGE, 0.6), 1);
    struct pen above = pen_for_text(frame, pen, (vec2){0, -2.2 * ship->radius - 4 * pulse(frame, 0.8, 0)});
    pen_polygon(&above, POINTS(pointer), OPAQUE | RGB_OWN, OPAQUE | RGB_EDGE, 2);
}

void draw_ship_label(const frame *frame, const pen *pen, const orrc_entity *ship) {
    if (!is_ship_shown(frame, ship)) return;
    uint32_t rgb = ship_rgb(frame->view, ship->id, ship->team);
    struct pen below = pen_for_text(frame, pen, (vec2){0, 1.9 * ship->radius + 5});
    if (ship->alive && ship->health < 0.995) draw_health_bar(&below, ORIGIN, 36, ship->health, rgb);
    pen_text(&below, (vec2){0, 12}, 13, OPAQUE | rgb_mix(rgb, RGB_WHITE, 0.15), ship->name);
    if (frame->view->fixed_camera && ship->id == frame->view->own && ship->alive) draw_own_marks(frame, pen, ship);
}

static uint32_t side_rgb(const frame *frame, const orrc_entity *bullet) {
    if (bullet->ship != 0) return orrc_ship_rgb(frame->view, bullet->ship);
    return bullet->team != 0 ? orrc_team_rgb(bullet->team) : RGB_ENEMY_SHOT;
}

/* Where there are sides, its glow keeps its side's colour, which says whether to dodge it. */
static uint32_t bullet_rgb(const frame *frame, const orrc_entity *bullet) {
    return *bullet->ability ? bullet->rgb : side_rgb(frame, bullet);
}

void draw_tracer(const frame *frame, const pen *pen, const orrc_entity *bullet) {
    if (bullet->ignores_pvp) return;
    /* A new bullet's tracer must not stick out behind its ship. */
    double flown_s = most(frame->view->tick - (double)bullet->entered_tick + 0.5, 0) / frame->view->tick_rate;
    vec2 tip = limit2(scale2((vec2){bullet->vx, bullet->vy}, -least(TRACER_S, flown_s)), TRACER_MAX);
    double width = most(2, 2 * bullet->radius);
    uint32_t rgb = bullet_rgb(frame, bullet);
    glow(pen, 6 + 3 * width, bullet->team != 0 ? side_rgb(frame, bullet) : rgb, 0.8);
    if (bullet->radius > TRACER_RADIUS_MAX) {
        draw_tail(pen, scale2(tip, 2.5), bullet->radius, rgba(rgb, 0.55));
        pen_circle(pen, ORIGIN, bullet->radius, OPAQUE | rgb, 0, 0);
        pen_circle(pen, ORIGIN, 0.5 * bullet->radius, OPAQUE | RGB_WHITE, 0, 0);
        return;
    }
    pen_line(pen, (vec2[]){ORIGIN, tip}, 2, rgba(rgb, 0.55), 1.8 * width);
    pen_line(pen, (vec2[]){ORIGIN, scale2(tip, 0.55)}, 2, OPAQUE | RGB_WHITE, width);
}

/* It is slow and meant to be dodged, so it stands out in a crowd and nothing that moves covers it. */
void draw_enemy_shot(const frame *frame, const pen *pen, const orrc_entity *bullet) {
    if (!bullet->ignores_pvp) return;
    double radius = most(4.5, bullet->radius);
    uint32_t rgb = bullet_rgb(frame, bullet);
    glow(pen, radius + 18, side_rgb(frame, bullet), 1);
    pen_circle(pen, ORIGIN, radius, OPAQUE | RGB_WHITE, OPAQUE | rgb, 2.5);
}

/* Golden rings point the orbs out until the first is collected. */
void draw_orb(const frame *frame, const pen *pen, const orrc_entity *orb) {
    double doublings = logarithm(most((double)orb->amount, 1)) / logarithm(2);
    double radius = 4.5 * least(2, 1 + 0.16 * doublings);
    if (orb->ship != 0)
        draw_tail(pen, limit2(scale2((vec2){orb->vx, orb->vy}, -0.08), 80), radius, rgba(RGB_ORB, 0.35));
    glow(pen, radius * lerp(3.4, 4.2, pulse(frame, 0.48, orb->id)), RGB_ORB, 0.75);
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
