/* Particles, and the marks that events leave. */
#include <inttypes.h>

#include "client/view/draw/picture.h"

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
        [MARK_BLAST] = {RGB_FLAME, 10, 150, 1},           [MARK_RUBBLE] = {0xe0c9a8, 20, 120, 0.7},
        [MARK_ARRIVAL] = {RGB_SHIELD, 110, 24, 0.4},      [MARK_BUMP] = {RGB_SHIELD, 2, 16, 0.6},
        [MARK_LEVEL] = {RGB_GOLD, 20, 120, 0.35},         [MARK_TALENT] = {RGB_TALENT, 6, 90, 0.8},
        [MARK_PULSE] = {RGB_COMPRESSION, 20, 1000, 0.35},
    };
    const struct wave *wave = &waves[mark->kind];
    spot spot = lens_project(&picture->lens, (vec3){mark->place.x, mark->place.y, 0});
    double left = 1 - progress, radius = mix(wave->to, wave->from, left * left * left);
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
