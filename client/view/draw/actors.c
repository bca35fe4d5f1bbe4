/* Actors by their type's look, and the zones that a game shows. */
#include "base/memory.h"
#include "client/view/draw/picture.h"

#define CORNERS_MAX 40
#define TURNING_SPEED_MIN 10.0

/* In radii, with the corners taking the two reaches in turn. SDL's software renderer mistakes the quarters of an
 * upright diamond for rectangles, so that one is turned a hair. */
static const struct shape {
    const char *name;
    int corners;
    double reaches[2], turned;
} shapes[] = {
    {"square", 4, {1.22, 1.22}, TAU / 8}, {"triangle", 3, {1.3, 1.3}}, {"diamond", 4, {1.25, 0.9}, 0.002},
    {"hexagon", 6, {1.05, 1.05}},         {"star", 10, {1.3, 0.62}},
};

/* Any shape that the table does not name is a circle. */
static struct shape shape_of(const mirror_look *look, double radius_px) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (strcmp(shapes[i].name, look->shape) == 0) return shapes[i];
    return (struct shape){NULL, (int)clamp(4 * sqrt(radius_px), 10, CORNERS_MAX), {1, 1}};
}

static void trace(const struct shape *shape, orr_point centre, double radius, double heading, orr_point *rim) {
    for (int i = 0; i < shape->corners; i++)
        rim[i] = polar(centre, heading + shape->turned + TAU * i / shape->corners, radius * shape->reaches[i % 2]);
}

static void draw_eyes(const canvas *canvas, orr_point centre, double radius, double heading, double apart, color ink) {
    for (int side = -1; side <= 1; side += 2) {
        orr_point eye = polar(polar(centre, heading, 0.3 * radius), heading + TAU / 4, side * apart * radius);
        canvas_disc(canvas, eye, 0.16 * radius, ink);
    }
}

void draw_actor(const picture *picture, const mirror_entity *actor) {
    const canvas *canvas = picture->canvas;
    spot spot = picture_spot(picture, actor);
    if (!lens_shows(&picture->lens, spot, 3 * actor->status.radius)) return;
    const mirror_look *look = mirror_look_of(picture->state, actor->status.actor.type);
    double radius = actor->status.radius * spot.zoom;
    bool turns = look->moves && hypot(actor->motion.vx, actor->motion.vy) >= TURNING_SPEED_MIN;
    double heading = turns ? atan2(actor->motion.vy, actor->motion.vx) : 0;
    bool flashing = picture_flashes(picture, actor);
    uint32_t edge = flashing ? RGB_WHITE : look->rgb;
    color body = tint(look->collectable ? edge : rgb_mix(0x0b1020, edge, 0.5), 1);
    /* A flash keeps some colour, or a boss under steady fire would only ever be white. */
    if (flashing) body.rgb = rgb_mix(RGB_WHITE, look->rgb, 0.35);

    if (look->collectable) {
        double pulse = sin(4 * picture->clock_s + TAU * noise(actor->id, 0));
        canvas_glow(canvas, spot.pixel, radius * (3 + 0.5 * pulse), tint(look->rgb, 0.8));
    }
    if (actor->status.actor.team != 0)
        canvas_circle(canvas, spot.pixel, 1.3 * radius + 2, 2 * spot.zoom, tint(team_rgb(actor->status.actor.team), 1));

    struct shape shape = shape_of(look, radius);
    size_t corners = (size_t)shape.corners;
    orr_point rim[CORNERS_MAX];
    trace(&shape, spot.pixel, 1.16 * radius, heading, rim); /* Keeps neighbours apart in a crowd. */
    canvas_fan(canvas, spot.pixel, rim, corners, tint(0x04060f, 1), tint(0x04060f, 1));
    trace(&shape, spot.pixel, 0.94 * radius, heading, rim);
    canvas_fan(canvas, spot.pixel, rim, corners, body, body);
    canvas_outline(canvas, rim, corners, fmax(0.16 * radius, 1.2), tint(edge, 1));

    if (look->moves && !look->collectable) {
        draw_eyes(canvas, spot.pixel, radius, heading, shape.name ? 0.225 : 0.3,
                  tint(flashing ? look->rgb : RGB_WHITE, 1));
    } else {
        color core = look->collectable ? tint(RGB_WHITE, 0.85) : tint(look->rgb, 0.7);
        trace(&shape, spot.pixel, 0.45 * radius, heading, rim);
        canvas_fan(canvas, spot.pixel, rim, corners, core, core);
    }
}

void draw_actor_health(const picture *picture, const mirror_entity *actor) {
    const mirror_look *look = mirror_look_of(picture->state, actor->status.actor.type);
    spot spot = picture_spot(picture, actor);
    if (!look->health_bar || actor->status.actor.wound == 0) return;
    if (!lens_shows(&picture->lens, spot, 2 * actor->status.radius + 10)) return;
    double radius = actor->status.radius * spot.zoom, health = clamp(1 - actor->status.actor.wound, 0, 1);
    double height = clamp(actor->status.radius / 8, 3, 7) * spot.zoom;
    orr_point left = shifted(spot.pixel, -radius, -1.3 * radius - 5 * spot.zoom);
    canvas_line(picture->canvas, left, shifted(left, 2 * radius, 0), height + 2, tint(RGB_SPACE, 0.85));
    canvas_line(picture->canvas, left, shifted(left, 2 * radius, 0), height, tint(0x475069, 1));
    canvas_line(picture->canvas, left, shifted(left, 2 * radius * health, 0), height,
                tint(health > HEALTH_LOW ? RGB_TEXT : RGB_DANGER, 1));
}

void draw_zone_shape(const canvas *canvas, const mirror_entity *zone, orr_point centre, double scale, double alpha) {
    uint32_t rgb = team_rgb(zone->status.zone.team);
    double x = zone->status.zone.hx * scale, y = zone->status.zone.hy * scale;
    if (x == 0) {
        canvas_disc(canvas, centre, zone->status.radius * scale, tint(rgb, alpha));
        canvas_circle(canvas, centre, zone->status.radius * scale, 1.5, tint(rgb, 0.75));
    } else {
        orr_box box = {centre.x - x, centre.y - y, centre.x + x, centre.y + y};
        canvas_box(canvas, box, tint(rgb, alpha));
        canvas_frame(canvas, box, 1.5, tint(rgb, 0.75));
    }
}

void draw_zone(const picture *picture, const mirror_entity *zone) {
    spot spot = picture_spot(picture, zone);
    if (!lens_shows(&picture->lens, spot, zone->status.radius)) return;
    draw_zone_shape(picture->canvas, zone, spot.pixel, spot.zoom, 0.08);
    double half_height = zone->status.zone.hx == 0 ? zone->status.radius : zone->status.zone.hy;
    text_style style = {13 * picture->unit, tint(team_rgb(zone->status.zone.team), 0.9), ALIGN_CENTRE, true};
    canvas_text(picture->canvas, shifted(spot.pixel, 0, (20 - half_height) * spot.zoom), style, "%s",
                zone->status.zone.name);
}
