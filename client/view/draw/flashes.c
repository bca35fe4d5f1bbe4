/* Particles, the marks that events leave, and those on the last roids. */
#include <inttypes.h>

#include "client/view/draw/picture.h"

/* With so few left, each is marked and the nearest is pointed to. */
#define LAST_ROIDS 25

void draw_sparks(const picture *picture, const spark *items, size_t count) {
    for (const spark *spark = items; spark < items + count; spark++) {
        color halo = tint(spark->rgb, 0.7 * spark->alpha);
        canvas_glow(picture->canvas, spark->pixel, PARTICLE_GLOW * spark->radius_px, halo);
        canvas_disc(picture->canvas, spark->pixel, 0.7 * spark->radius_px, tint(spark->rgb, spark->alpha));
    }
}

/* Gathers speed on its way from where the orb lay to the middle of the ring. */
static void draw_shard(const picture *picture, const mark *shard, double progress) {
    const mirror_overview *ring = &picture->state->overview;
    double goal_y = ring->ring_top + ring->ring_height / 2, zoom = picture->lens.zoom;
    orr_point head = lens_pixel(&picture->lens, shard->place.x, mix(shard->place.y, goal_y, pow(progress, 3)));
    orr_point tail = lens_pixel(&picture->lens, shard->place.x, mix(shard->place.y, goal_y, pow(0.8 * progress, 3)));
    uint32_t rgb = rgb_mix(RGB_ORB, RGB_COMPRESSION, 4 * progress);
    const orr_point crystal[] = {shifted(head, 0, -11 * zoom), shifted(head, 4.5 * zoom, 0), shifted(head, 0, 8 * zoom),
                                 shifted(head, -4.5 * zoom, 0)};
    canvas_streak(picture->canvas, tail, head, 4 * zoom, tint(rgb, 0), tint(rgb, 0.7));
    canvas_glow(picture->canvas, head, 30 * zoom, tint(rgb, 0.8));
    canvas_fan(picture->canvas, head, crystal, 4, tint(RGB_WHITE, 1), tint(rgb, 1));
    canvas_outline(picture->canvas, crystal, 4, 1, tint(rgb, 1));
}

static void draw_wave(const picture *picture, const mark *mark, double progress) {
    static const struct wave {
        uint32_t rgb;
        double from, to, flash;
    } waves[] = {
        [MARK_BLAST] = {RGB_FLAME, 10, 150, 1},
        [MARK_RUBBLE] = {0xe0c9a8, 20, 120, 0.7},
        [MARK_ARRIVAL] = {RGB_SHIELD, 110, 24, 0.4},
        [MARK_BUMP] = {RGB_SHIELD, 2, 16, 0.6},
        [MARK_LEVEL] = {RGB_GOLD, 20, 120, 0.35},
        [MARK_TALENT] = {RGB_TALENT, 6, 90, 0.8},
        [MARK_PULSE] = {RGB_COMPRESSION, 20, 1000, 0.35},
        [MARK_POP] = {0xffb59a, 8, 30, 0.7},
        [MARK_SHOCK] = {RGB_GOLD, 10, 0, 0.6},
    };
    const struct wave *wave = &waves[mark->kind];
    spot spot = lens_project(&picture->lens, (vec3){mark->place.x, mark->place.y, 0});
    double last = mark->kind == MARK_SHOCK ? (double)mark->number : wave->to;
    double left = 1 - progress, radius = mix(last, wave->from, left * left * left);
    if (!lens_shows(&picture->lens, spot, radius + 100)) return;
    canvas_glow(picture->canvas, spot.pixel, 1.6 * radius * spot.zoom, tint(wave->rgb, wave->flash * left * left));
    canvas_circle(picture->canvas, spot.pixel, radius * spot.zoom, (1 + 3 * left) * spot.zoom,
                  tint(wave->rgb, 0.8 * left * left));

    orr_point above = shifted(spot.pixel, 0, -(56 + 30 * progress) * picture->unit);
    text_style style = {15 * picture->unit, tint(wave->rgb, 3 * left), ALIGN_CENTRE, true};
    if (mark->kind == MARK_LEVEL) canvas_text(picture->canvas, above, style, "LEVEL %" PRId64, mark->number);
    if (mark->kind == MARK_TALENT) canvas_text(picture->canvas, above, style, "+1 TALENT");
}

void draw_marks(const picture *picture) {
    const effects *effects = &picture->stage->effects;
    for (size_t i = 0; i < effects->mark_total && i < MARKS_MAX; i++) {
        const mark *mark = &effects->marks[i];
        double progress = (picture->stage->time_s - mark->start_s) / mark->life_s;
        if (progress < 0 || progress >= 1) continue;
        (mark->kind == MARK_SHARD ? draw_shard : draw_wave)(picture, mark, progress);
    }
}

static orr_point nearer(const lens *lens, orr_point a, orr_point b) {
    orr_point from = lens->centre;
    return hypot(a.x - from.x, a.y - from.y) <= hypot(b.x - from.x, b.y - from.y) ? a : b;
}

/* Of roids out of view, only the stretches of the ring that hold them are known. */
static orr_point nearest_stretch(const picture *picture) {
    const mirror_overview *ring = &picture->state->overview;
    double width = picture->state->width;
    double offset = mirror_ring_offset(picture->stage->mirror, picture->stage->client->tick);
    orr_point nearest = {INFINITY, 0};
    for (int i = 0; i < MIRROR_DENSITY_BINS; i++) {
        double x = wire_wrap((i + 0.5) * width / MIRROR_DENSITY_BINS + offset, width);
        if (ring->ring_density[i] > 0)
            nearest = nearer(&picture->lens, nearest, (orr_point){x, ring->ring_top + ring->ring_height / 2});
    }
    return nearest;
}

void draw_last_roids(const picture *picture) {
    if (picture->state->overview.roids > LAST_ROIDS) return;
    const lens *lens = &picture->lens;
    color ink = tint(RGB_LAST_ROID, 1);
    orr_point nearest = {INFINITY, 0};
    bool in_sight = false;
    for (size_t i = 0; i < picture->entities.count; i++) {
        const mirror_entity *roid = &picture->entities.items[i];
        if (roid->kind != ORR_ROID) continue;
        nearest = nearer(lens, nearest, (orr_point){roid->motion.x, roid->motion.y});
        spot spot = picture_spot(picture, roid);
        if (!lens_shows(lens, spot, 0)) continue;
        in_sight = true;
        double radius = roid->status.radius + 14 + 3 * sin(5 * picture->clock_s);
        canvas_circle(picture->canvas, spot.pixel, radius * spot.zoom, 3 * spot.zoom, ink);
    }
    if (isinf(nearest.x)) nearest = nearest_stretch(picture);
    if (in_sight || isinf(nearest.x)) return;
    double angle = atan2(nearest.y - lens->centre.y, nearest.x - lens->centre.x), size = 12 * picture->unit;
    orr_point at = polar((orr_point){lens->width / 2, lens->height / 2}, angle, fmin(lens->width, lens->height) / 4.5);
    const orr_point arrow[] = {polar(at, angle, size), polar(at, angle + 2.2, size), polar(at, angle, -size / 4),
                               polar(at, angle - 2.2, size)};
    canvas_fan(picture->canvas, at, arrow, 4, ink, ink);
    canvas_outline(picture->canvas, arrow, 4, 1, ink);
}
