/* The shapes that the server tests, over the art. */
#include "client/core/picture/frame.h"

#define INK (OPAQUE | RGB_HITBOX)

/* Each bit of a corner's number is a side, so an edge joins two corners that differ in one bit. */
static void draw_box_edges(const pen *pen, const orrc_entity *rock, double width) {
    vec2 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = flatten(rock_place(rock, (vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1}));
    for (int i = 0; i < 8; i++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(i & axis)) pen_line(pen, (vec2[]){corners[i], corners[i | axis]}, 2, INK, width);
}

void draw_hitboxes(const frame *frame) {
    const orrc_view *view = frame->view;
    double width_px = 1.8 * frame->label_unit;
    for (size_t i = 0; i < view->entity_count; i++) {
        const orrc_entity *entity = &view->entities[i];
        pen pen = pen_on(frame, entity);
        bool solid = entity->kind != ORRC_ZONE && (entity->kind != ORRC_SHIP || entity->alive);
        if (!solid || entity->corner_count > CORNERS_MAX || !pen_shows(&pen, 2 * entity->radius)) continue;
        if (entity->kind == ORRC_ASTEROID) {
            draw_box_edges(&pen, entity, width_px / pen.scale);
        } else if (entity->kind == ORRC_ROID) {
            pen_rectangle(&pen, box_around(ORIGIN, entity->radius, entity->radius), 0, INK, width_px / pen.scale);
        } else {
            draw_outline(&pen, entity, 0, INK, width_px / pen.scale);
        }
    }
    if (view->ship)
        pen_circle(&frame->world, PLACE_OF(view->ship), view->magnet_range, 0, rgba(RGB_ORB, 0.5),
                   width_px / frame->world.scale);
}
