#include "client/view/draw/picture.h"

#include "base/memory.h"

static void draw_each(const picture *picture, orr_kind kind,
                      void (*draw)(const struct picture *, const mirror_entity *)) {
    for (size_t i = 0; i < picture->entities.count; i++) {
        if (picture->entities.items[i].kind == kind) draw(picture, &picture->entities.items[i]);
    }
}

/* Any kind that this file does not name. */
static void draw_circles(const picture *picture) {
    for (size_t i = 0; i < picture->entities.count; i++) {
        const mirror_entity *entity = &picture->entities.items[i];
        if (entity->kind <= ORR_ZONE) continue;
        spot spot = picture_spot(picture, entity);
        double radius = entity->status.radius * spot.zoom;
        if (!lens_shows(&picture->lens, spot, entity->status.radius)) continue;
        canvas_disc(picture->canvas, spot.pixel, radius, tint(RGB_TEXT, 0.35));
        canvas_circle(picture->canvas, spot.pixel, radius, 2 * spot.zoom, tint(RGB_TEXT, 1));
    }
}

static void draw_world(const picture *picture) {
    sparks sparks = particles_project(&picture->stage->particles, &picture->lens, picture->stage->time_s);
    size_t below = 0;
    while (below < sparks.count && sparks.items[below].depth < 0) below++;

    draw_field(picture);
    draw_each(picture, ORR_ZONE, draw_zone);
    draw_each(picture, ORR_TERRAIN, draw_terrain);
    draw_sparks(picture, sparks.items, below);
    draw_each(picture, ORR_ROID, draw_roid);
    draw_each(picture, ORR_ASTEROID, draw_asteroid);
    draw_each(picture, ORR_ORB, draw_orb);
    draw_each(picture, ORR_DEBRIS, draw_debris);
    draw_each(picture, ORR_ACTOR, draw_actor);
    draw_each(picture, ORR_ACTOR, draw_actor_health);
    draw_circles(picture);
    draw_each(picture, ORR_BULLET, draw_bullet);
    draw_each(picture, ORR_SHIP, draw_ship);
    draw_sparks(picture, sparks.items + below, sparks.count - below);
    draw_marks(picture);
    draw_last_roids(picture);
    draw_each(picture, ORR_SHIP, draw_ship_label);
    if (!picture->overlays.figures) return;
    for (size_t i = 0; i < picture->entities.count; i++) draw_hitbox(picture, &picture->entities.items[i]);
}

static void draw_hud(const picture *picture) {
    draw_labels(picture, draw_gauges(picture));
    draw_minimap(picture);
    draw_notices(picture);
    draw_timeline(picture);
    if (!picture->overlays.filming) draw_hints(picture);
    if (picture->overlays.figures) draw_figures(picture);
    draw_scores(picture);
    draw_question(picture);
}

void picture_draw(picture *picture) {
    picture->state = picture->stage->state;
    picture->unit = picture_unit(&picture->lens);
    draw_sky(picture);
    if (picture->state->has_snapshot) {
        picture->entities = client_entities(picture->stage->client);
        draw_world(picture);
        draw_hud(picture);
    }
    draw_banner(picture);
    if (picture->overlays.help) draw_help(picture);
}
