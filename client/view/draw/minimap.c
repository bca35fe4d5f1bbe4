#include "client/view/draw/widgets.h"

#define MAP_WIDTH_MAX 190
#define MAP_HEIGHT_MAX 140
#define PADDING 8
#define MARGIN 14

typedef struct chart {
    panel panel;
    double scale; /* HUD units to a unit of the world. */
} chart;

static double chart_scale(const mirror_state *state) {
    return fmin(MAP_WIDTH_MAX / state->width, MAP_HEIGHT_MAX / state->height);
}

orr_box picture_minimap(const lens *lens, const mirror_state *state) {
    double unit = picture_unit(lens), scale = chart_scale(state) * unit;
    double right = lens->width - (MARGIN + PADDING) * unit, bottom = lens->height - (MARGIN + PADDING) * unit;
    return (orr_box){right - scale * state->width, bottom - scale * state->height, right, bottom};
}

static orr_point chart_pixel(const chart *chart, double x, double y) {
    const mirror_state *state = chart->panel.picture->state;
    return panel_pixel(&chart->panel, PADDING + chart->scale * clamp(x, 0, state->width),
                       PADDING + chart->scale * clamp(y, 0, state->height));
}

static orr_box chart_box(const chart *chart, orr_point centre, double half_width, double half_height) {
    orr_point min = chart_pixel(chart, centre.x - half_width, centre.y - half_height);
    orr_point max = chart_pixel(chart, centre.x + half_width, centre.y + half_height);
    return (orr_box){round(min.x), round(min.y), round(max.x), round(max.y)};
}

static void draw_ring(const picture *picture, const chart *chart) {
    const mirror_overview *ring = &picture->state->overview;
    double width = picture->state->width, stretch = width / MIRROR_DENSITY_BINS;
    double offset = mirror_ring_offset(picture->stage->mirror, picture->stage->tick);
    for (int i = 0; i < MIRROR_DENSITY_BINS; i++) {
        orr_point centre = {(i + 0.5) * stretch, ring->ring_top + ring->ring_height / 2};
        size_t bin = (size_t)(wire_wrap(centre.x - offset, width) / stretch) % MIRROR_DENSITY_BINS;
        orr_box box = chart_box(chart, centre, stretch / 2, ring->ring_height / 2);
        box.max_y = fmax(box.max_y, box.min_y + 3 * picture->unit);
        canvas_box(picture->canvas, box, tint(RGB_ROID, ring->ring_density[bin] / 255.0));
    }
}

static void draw_blip(const picture *picture, const chart *chart, const mirror_player *player) {
    /* The overview's places are coarse and old, so a ship in view is shown where it really is. */
    mirror_entity ship = {.motion = {.x = player->x, .y = player->y}};
    bool followed = player->ship == picture->state->follow;
    client_ship(picture->stage->client, player->ship, &ship);
    orr_point at = chart_pixel(chart, ship.motion.x, ship.motion.y);
    color color = tint(picture_ship_rgb(picture, player->ship), 1);
    if (followed) canvas_glow(picture->canvas, at, 11 * picture->unit, color);
    canvas_disc(picture->canvas, at, (followed ? 3 : 2) * picture->unit, color);
}

void draw_minimap(const picture *picture) {
    const mirror_state *state = picture->state;
    const mirror_overview *overview = &state->overview;
    const lens *lens = &picture->lens;
    double scale = chart_scale(state);
    chart chart = {panel_open(picture, (orr_point){1, 1}, (orr_point){-MARGIN, -MARGIN},
                              scale * state->width + 2 * PADDING, scale * state->height + 2 * PADDING),
                   scale};
    draw_ring(picture, &chart);
    for (size_t i = 0; i < picture->entities.count; i++) {
        const mirror_entity *zone = &picture->entities.items[i];
        if (zone->kind != ORR_ZONE) continue;
        draw_zone_shape(picture->canvas, zone, chart_pixel(&chart, zone->motion.x, zone->motion.y),
                        scale * picture->unit, 0.25);
    }
    if (overview->arena_half > 0) {
        orr_point centre = {overview->arena_x, overview->arena_y};
        canvas_frame(picture->canvas, chart_box(&chart, centre, overview->arena_half, overview->arena_half), 1.5,
                     tint(RGB_DANGER, 0.9));
    }
    orr_box view = chart_box(&chart, lens->centre, lens->width / 2 / lens->zoom, lens->height / 2 / lens->zoom);
    canvas_box(picture->canvas, view, tint(RGB_TEXT, 0.06));
    canvas_frame(picture->canvas, view, 1, tint(RGB_TEXT, 0.3));
    for (size_t i = 0; i < overview->player_count; i++) draw_blip(picture, &chart, &overview->players[i]);
}
