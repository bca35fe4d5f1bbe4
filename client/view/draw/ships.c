/* Ships, and the small things that fly about them. */
#include <inttypes.h>

#include "base/memory.h"
#include "client/view/draw/picture.h"

#define TRACER_S 0.03

void draw_orb(const picture *picture, const mirror_entity *orb) {
    const canvas *canvas = picture->canvas;
    spot spot = picture_spot(picture, orb);
    if (!lens_shows(&picture->lens, spot, 50)) return;
    double doublings = log2(fmax((double)orb->status.orb.amount, 1));
    double radius = 9 * fmin(2, 1 + 0.16 * doublings) / 2 * spot.zoom;
    double breath = sin(3 * picture->clock_s + TAU * noise(orb->id, 0));
    if (orb->status.orb.locked_to != 0) {
        orr_point tail = shifted(spot.pixel, -0.08 * orb->motion.vx * spot.zoom, -0.08 * orb->motion.vy * spot.zoom);
        canvas_streak(canvas, tail, spot.pixel, radius * 1.3, tint(RGB_ORB, 0), tint(RGB_ORB, 0.5));
    }
    canvas_glow(canvas, spot.pixel, radius * (4.2 + 0.4 * breath), tint(RGB_ORB, 0.75));
    canvas_disc(canvas, spot.pixel, radius, tint(RGB_ORB, 1));
    canvas_disc(canvas, shifted(spot.pixel, -radius / 6, -radius / 6), radius * 0.52, tint(0xe4ffec, 1));
    if (picture->state->follow != 0 && !picture->state->hud.picked_up) {
        double pulse = 0.5 + 0.5 * sin(5 * picture->clock_s);
        canvas_circle(canvas, spot.pixel, radius + (5 + 4 * pulse) * spot.zoom, 2 * spot.zoom,
                      tint(RGB_GOLD, 1 - 0.5 * pulse));
    }
}

void draw_debris(const picture *picture, const mirror_entity *debris) {
    spot spot = picture_spot(picture, debris);
    if (!lens_shows(&picture->lens, spot, 4 * debris->status.radius)) return;
    double alpha = fmin(stage_seconds_until(picture->stage, debris->status.debris.expires_tick), 1);
    double radius = debris->status.radius * spot.zoom;
    double turned = (noise(debris->id, 0) - 0.5) * (12 * picture->stage->time_s + 20);
    orr_point rim[4];
    for (int i = 0; i < 4; i++) {
        rim[i] = polar(spot.pixel, turned + TAU * i / 4, radius * mix(0.5, 1.4, noise(debris->id, 1 + i)));
    }
    canvas_glow(picture->canvas, spot.pixel, 4 * radius, tint(RGB_FLAME, 0.35 * alpha));
    canvas_fan(picture->canvas, spot.pixel, rim, 4, tint(0x64748b, alpha), tint(0x273044, alpha));
    canvas_outline(picture->canvas, rim, 4, 1.1, tint(RGB_FLAME, alpha));
}

void draw_bullet(const picture *picture, const mirror_entity *bullet) {
    const orr_motion *motion = &bullet->motion;
    double seconds = fmin(TRACER_S, 60 / fmax(hypot(hypot(motion->vx, motion->vy), motion->vz), 1));
    vec3 behind = {motion->x - motion->vx * seconds, motion->y - motion->vy * seconds,
                   motion->z - motion->vz * seconds};
    spot head = picture_spot(picture, bullet), tail = lens_project(&picture->lens, behind);
    if (!lens_shows(&picture->lens, head, 60) || tail.zoom == 0) return;
    uint32_t rgb = bullet->status.bullet.team != 0 ? team_rgb(bullet->status.bullet.team) : RGB_ENEMY_SHOT;
    if (bullet->status.bullet.ship != 0) rgb = picture_ship_rgb(picture, bullet->status.bullet.ship);
    if (bullet->status.bullet.ignores_pvp) { /* An enemy's is meant to be dodged, so it must stand out in a crowd. */
        canvas_glow(picture->canvas, head.pixel, 22 * head.zoom, tint(rgb, 1));
        canvas_disc(picture->canvas, head.pixel, 5.75 * head.zoom, tint(rgb, 1));
        canvas_disc(picture->canvas, head.pixel, 3.25 * head.zoom, tint(RGB_WHITE, 1));
        return;
    }
    canvas_glow(picture->canvas, head.pixel, 17 * head.zoom, tint(rgb, 0.8));
    canvas_streak(picture->canvas, tail.pixel, head.pixel, 4.5 * head.zoom, tint(rgb, 0), tint(rgb, 0.9));
    canvas_streak(picture->canvas, tail.pixel, head.pixel, 1.8 * head.zoom, tint(RGB_WHITE, 0), tint(RGB_WHITE, 1));
}

/* Places a drawing that is given in ship radii, with the nose along +x. */
static void pose(const picture *picture, const mirror_entity *ship, const orr_point *drawing, size_t count,
                 orr_point *pixels) {
    double c = cos(ship->motion.heading) * ship->status.radius, s = sin(ship->motion.heading) * ship->status.radius;
    for (size_t i = 0; i < count; i++) {
        pixels[i] = lens_pixel(&picture->lens, ship->motion.x + drawing[i].x * c - drawing[i].y * s,
                               ship->motion.y + drawing[i].x * s + drawing[i].y * c);
    }
}

static void draw_flame(const picture *picture, const mirror_entity *ship, double radius) {
    double length = mix(2, 2.7, noise(ship->id, (int64_t)fmod(picture->stage->time_s * 40, 1e6)));
    const orr_point drawing[] = {{-0.5, 0}, {-0.85, 0.4}, {-length, 0}, {-0.85, -0.4}, {-1, 0}};
    orr_point flame[COUNT_OF(drawing)];
    pose(picture, ship, drawing, COUNT_OF(drawing), flame);
    canvas_glow(picture->canvas, flame[4], 2.4 * radius, tint(RGB_FLAME, 0.8));
    canvas_fan(picture->canvas, flame[4], flame, 4, tint(0xfff6d8, 1), tint(RGB_FLAME, 0.55));
    canvas_outline(picture->canvas, flame, 4, 1, tint(RGB_FLAME, 0.4));
}

static void draw_shield(const picture *picture, orr_point centre, double radius) {
    double turned = 3 * picture->stage->time_s;
    canvas_glow(picture->canvas, centre, 2.2 * radius, tint(RGB_SHIELD, 0.35));
    canvas_circle(picture->canvas, centre, radius, 1.2, tint(RGB_SHIELD, 0.6));
    for (int i = 0; i < 3; i++) {
        canvas_arc(picture->canvas, centre, radius, turned + TAU * i / 3, 1.1, 2.6, tint(RGB_SHIELD, 0.9));
    }
}

/* A dead ship that only the game can bring back stays in sight, so that its team can find it. */
static bool is_shown(const picture *picture, const mirror_entity *ship) {
    return ship->status.ship.alive || mirror_tunable(picture->stage->mirror, "ship.auto_respawn", 1) == 0;
}

void draw_ship(const picture *picture, const mirror_entity *ship) {
    static const orr_point hull[] = {{1.45, 0}, {0.3, 0.48},    {-0.35, 1.08}, {-1, 1.08},     {-0.62, 0.42},
                                     {-0.8, 0}, {-0.62, -0.42}, {-1, -1.08},   {-0.35, -1.08}, {0.3, -0.48}};
    static const orr_point canopy[] = {{0.85, 0}, {0.1, 0.23}, {-0.2, 0}, {0.1, -0.23}};
    const canvas *canvas = picture->canvas;
    spot spot = picture_spot(picture, ship);
    if (!is_shown(picture, ship) || !lens_shows(&picture->lens, spot, 5 * ship->status.radius)) return;
    uint32_t rgb = picture_ship_rgb(picture, ship->id);
    double radius = ship->status.radius * spot.zoom;
    orr_point pixels[COUNT_OF(hull)];
    pose(picture, ship, hull, COUNT_OF(hull), pixels);
    if (!ship->status.ship.alive) {
        double spread = fmod(picture->clock_s, 1);
        canvas_outline(canvas, pixels, COUNT_OF(hull), 1.5 * spot.zoom, tint(rgb, 0.6));
        canvas_circle(canvas, spot.pixel, radius * (1.6 + 1.4 * spread), 2 * spot.zoom, tint(rgb, 1 - spread));
        return;
    }

    if (picture_flashes(picture, ship)) rgb = RGB_WHITE;
    if (ship->status.ship.team != 0 && ship->id == picture->state->ship)
        canvas_circle(canvas, spot.pixel, 1.7 * radius, 1.5 * spot.zoom, tint(RGB_OWN, 0.8));
    canvas_glow(canvas, spot.pixel, 4 * radius, tint(rgb, 0.45));
    if (ship->motion.thrust) draw_flame(picture, ship, radius);
    canvas_fan(canvas, spot.pixel, pixels, COUNT_OF(hull), tint(rgb_mix(rgb, RGB_SPACE, 0.25), 1),
               tint(rgb_mix(rgb, RGB_SPACE, 0.72), 1));
    canvas_outline(canvas, pixels, COUNT_OF(hull), 1.7 * spot.zoom, tint(rgb_mix(rgb, RGB_WHITE, 0.2), 1));
    pose(picture, ship, canopy, COUNT_OF(canopy), pixels);
    canvas_fan(canvas, pixels[0], pixels, COUNT_OF(canopy), tint(RGB_WHITE, 1), tint(0xd5f3ff, 1));
    canvas_outline(canvas, pixels, COUNT_OF(canopy), 1, tint(0xd5f3ff, 0.9));
    if (ship->status.ship.shielded) draw_shield(picture, spot.pixel, 1.85 * radius);
}

static void draw_popup(const picture *picture, int64_t ship, orr_point above) {
    popup popup = effects_popup(&picture->stage->effects, ship, picture->stage->time_s);
    if (popup.xp == 0) return;
    double unit = picture->unit, swell = fmax(1 - popup.age_s / 0.15, 0);
    text_style style = {(15 + 4 * swell) * unit, tint(RGB_ORB, 3 * (1 - popup.age_s / POPUP_LIFE_S)), ALIGN_CENTRE,
                        true};
    canvas_text(picture->canvas, shifted(above, 0, -(8 + 12 * popup.age_s) * unit), style, "+%" PRId64 " XP", popup.xp);
}

void draw_ship_label(const picture *picture, const mirror_entity *ship) {
    spot spot = picture_spot(picture, ship);
    if (!is_shown(picture, ship) || !lens_shows(&picture->lens, spot, 100 + ship->status.radius)) return;
    double unit = picture->unit, clearance = 2 * ship->status.radius * spot.zoom;
    orr_point below = shifted(spot.pixel, 0, clearance + 9 * unit);
    uint32_t rgb = rgb_mix(picture_ship_rgb(picture, ship->id), RGB_WHITE, 0.35);
    canvas_text(picture->canvas, below, (text_style){11 * unit, tint(rgb, 0.95), ALIGN_CENTRE}, "%s",
                ship->status.ship.name);

    double health = picture_health(picture, ship);
    if (ship->status.ship.alive && health < 0.995) {
        orr_point left = shifted(below, -16 * unit, 10 * unit);
        canvas_line(picture->canvas, left, shifted(left, 32 * unit, 0), 3 * unit, tint(RGB_PANEL_EDGE, 0.9));
        canvas_line(picture->canvas, left, shifted(left, 32 * unit * health, 0), 3 * unit,
                    tint(health > HEALTH_LOW ? rgb : RGB_DANGER, 1));
    }
    draw_popup(picture, ship->id, shifted(spot.pixel, 0, -clearance));
}
