/* For developers: the hitboxes, and how the connection is doing. */
#include "client/view/draw/widgets.h"

#define INK_WIDTH 1.5

static const color ink = {RGB_HITBOX, 1};

static void draw_box_edges(const picture *picture, const mirror_entity *asteroid) {
    spot corners[8];
    for (int i = 0; i < 8; i++) {
        vec3 corner = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        corners[i] = lens_project(&picture->lens, rock_place(asteroid, corner));
        if (corners[i].zoom == 0) return;
    }
    for (int i = 0; i < 8; i++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if (!(i & axis)) canvas_line(picture->canvas, corners[i].pixel, corners[i | axis].pixel, INK_WIDTH, ink);
        }
    }
}

static void draw_hull(const picture *picture, const mirror_entity *terrain) {
    const orr_points *verts = &terrain->status.terrain.verts;
    orr_point rim[CANVAS_POINTS_MAX];
    for (size_t i = 0; i < verts->count; i++) {
        rim[i] =
            lens_pixel(&picture->lens, terrain->motion.x + verts->items[i].x, terrain->motion.y + verts->items[i].y);
    }
    canvas_outline(picture->canvas, rim, verts->count, INK_WIDTH, ink);
}

void draw_hitbox(const picture *picture, const mirror_entity *entity) {
    spot spot = picture_spot(picture, entity);
    orr_point at = spot.pixel;
    double radius = entity->status.radius * spot.zoom;
    if (spot.zoom == 0 || entity->kind == ORR_ZONE || (entity->kind == ORR_SHIP && !entity->status.ship.alive)) return;
    if (entity->kind == ORR_ASTEROID) {
        draw_box_edges(picture, entity);
    } else if (entity->kind == ORR_TERRAIN && entity->status.terrain.verts.count > 0) {
        draw_hull(picture, entity);
    } else if (entity->kind == ORR_ROID) {
        canvas_frame(picture->canvas, (orr_box){at.x - radius, at.y - radius, at.x + radius, at.y + radius}, INK_WIDTH,
                     ink);
    } else {
        canvas_circle(picture->canvas, at, radius, INK_WIDTH, ink);
    }
    if (entity->kind == ORR_SHIP && entity->id == picture->state->follow) {
        canvas_circle(picture->canvas, at, picture->state->hud.magnet_range * spot.zoom, 1, tint(RGB_HITBOX, 0.3));
    }
}

static void draw_figure(const panel *panel, int row, const char *name, double value, int decimals, const char *units) {
    double y = 18 + 17 * row;
    panel_text(panel, 14, y, STYLE(11, RGB_MUTED), "%s", name);
    panel_text(panel, 216, y, STYLE(11, RGB_HITBOX, ALIGN_RIGHT), "%.*f%s", decimals, value, units);
}

void draw_figures(const picture *picture) {
    const mirror_state *state = picture->state;
    const stage *stage = picture->stage;
    panel panel = panel_open(picture, (orr_point){0, 0}, (orr_point){14, 122}, 230, 206);
    orrc_status client = orrc_read_status(stage->client);
    draw_figure(&panel, 0, "Round trip", 1000 * picture->link->round_trip_s, 1, " ms");
    draw_figure(&panel, 1, "Received", picture->link->bytes_per_s, 0, " bytes/s");
    draw_figure(&panel, 2, client.ahead_s > 0 ? "Drawn ahead" : "Drawn behind",
                1000 * fabs(client.ahead_s) / state->playback.speed, 0, " ms");
    draw_figure(&panel, 3, "Frames", picture->frames_per_s, 0, " a second");
    draw_figure(&panel, 4, "Tick", (double)state->tick, 0, "");
    draw_figure(&panel, 5, "Entities", (double)picture->entities.count, 0, "");
    draw_figure(&panel, 6, "Particles", (double)stage->particles.count, 0, "");
    panel_text(&panel, 14, 137, STYLE(11, RGB_MUTED), "Prediction (F4)");
    panel_text(&panel, 216, 137, STYLE(11, RGB_HITBOX, ALIGN_RIGHT), "%s", stage->client->predicted ? "on" : "off");
    draw_figure(&panel, 8, "Input lead", (double)client.lead, 0, " ticks");
    draw_figure(&panel, 9, "Late inputs", 100 * (double)client.inputs_late / fmax((double)client.inputs_timed, 1), 1,
                "%");
    draw_figure(&panel, 10, "Correction", hypot(stage->client->predictor.error.x, stage->client->predictor.error.y), 2,
                " units");
}
