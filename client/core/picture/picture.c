/* The camera, and the order in which the world is drawn. */
#include <stdlib.h>

#include "client/core/picture/frame.h"

/* Text is never smaller than at this zoom, in points to a unit. */
#define LABEL_ZOOM_MIN 0.8
/* No glow, shield or name reaches further from an entity than this many radii and so many units. */
#define REACH_IN_RADII 4
#define REACH 150

orrc_picture *orrc_picture_create(void) {
    orrc_picture *picture = mem_alloc(1, sizeof *picture);
    picture->data.camera.zoom = 1;
    return picture;
}

void orrc_picture_destroy(orrc_picture *picture) {
    if (!picture) return;
    draw_list_free(&picture->world);
    draw_list_free(&picture->minimap);
    stamps_free(&picture->stamps);
    buffer_free(&picture->assets);
    buffer_free(&picture->hashes);
    buffer_free(&picture->order);
    buffer_free(&picture->unlit);
    free(picture);
}

/* Beside a kind, these say which of it a layer is for. With neither, it is for those that are shapes. */
enum { KIND = 0xff, LYING_SPRITES = 0x100, ALL = 0x200 };

static void draw_each(const frame *frame, uint32_t which, entity_layer *draw) {
    for (size_t i = 0; i < frame->view->entity_count; i++) {
        const orrc_entity *entity = &frame->view->entities[i];
        if (entity->kind != (which & KIND) || entity->corner_count > CORNERS_MAX || !is_entity_lit(frame, i)) continue;
        if (wall_has_art(frame, entity)) continue;
        const orrc_sprite *sprite = sprite_ready(frame, entity->sprite);
        if (which & LYING_SPRITES ? !sprite || sprite_stands(entity, sprite) : sprite && !(which & ALL)) continue;
        pen pen = pen_on(frame, entity);
        if (sprite || pen_shows(&pen, REACH_IN_RADII * entity->radius + REACH)) draw(frame, &pen, entity);
    }
}

static void draw_world(const frame *frame) {
    draw_map(frame, false);
    draw_ring_haze(frame);
    draw_each(frame, ORRC_ZONE | LYING_SPRITES, draw_area_sprite);
    draw_darkness(frame);
    draw_each(frame, ORRC_ZONE, draw_zone);
    draw_each(frame, ORRC_TERRAIN, draw_piece);
    draw_each(frame, ORRC_TERRAIN, draw_wall_rim);
    draw_each(frame, ORRC_TERRAIN, draw_wall);
    draw_each(frame, ORRC_TERRAIN, draw_wall_stripes);
    draw_each(frame, ORRC_TERRAIN | LYING_SPRITES, draw_area_sprite);
    draw_world_edge(frame);
    draw_particles(frame, true);
    draw_each(frame, ORRC_ROID, draw_roid);
    draw_each(frame, ORRC_ROID, draw_talent);
    draw_rocks(frame);
    draw_each(frame, ORRC_ORB, draw_orb);
    draw_each(frame, ORRC_DEBRIS, draw_debris);
    draw_each(frame, ORRC_ACTOR, draw_actor);
    draw_standing(frame);
    draw_each(frame, ORRC_ACTOR | ALL, draw_actor_health);
    draw_each(frame, ORRC_UNKNOWN, draw_unknown);
    draw_marks(frame);
    draw_uses(frame);
    draw_each(frame, ORRC_BULLET, draw_tracer);
    draw_each(frame, ORRC_SHIP, draw_ship);
    draw_particles(frame, false);
    draw_each(frame, ORRC_BULLET, draw_enemy_shot);
    draw_each(frame, ORRC_BULLET | LYING_SPRITES, draw_shot_sprite);
    draw_map(frame, true);
    draw_storm(frame, &frame->world, 4);
    draw_each(frame, ORRC_SHIP | ALL, draw_ship_label);
    draw_last_roids(frame);
}

static void take_view(frame *frame) {
    orrc_picture *picture = frame->picture;
    frame->time_s = frame->view->playhead_tick / frame->view->tick_rate;
    frame->elapsed_s = most(frame->time_s - picture->time_s, 0);
    picture->time_s = frame->time_s;
    effects_start(frame);
    particles_start(frame);
}

/* It fills the window and crops the view, so that no shape of window shows more than the server streams. Without a view
 * it stays where it was, and the sky holds still through a seek. */
static void aim_camera(frame *frame, const orrc_window *window) {
    orrc_camera *camera = &frame->picture->data.camera;
    const orrc_view *view = frame->view;
    vec2 size = {frame->window.list->width, frame->window.list->height}, centre = {camera->x, camera->y};
    if (view) {
        centre = add2((vec2){view->centre_x, view->centre_y}, window->calm ? ORIGIN : effects_shake(frame));
        double across = size.x / most(view->width, 1), down = size.y / most(view->height, 1);
        camera->zoom = view->fixed_camera ? least(across, down) : most(across, down);
    }
    if (window->fixed) centre = (vec2){window->x, window->y};
    camera->x = centre.x;
    camera->y = centre.y;
    frame->centre = centre;
    frame->sight = box_around(centre, size.x / 2 / camera->zoom, size.y / 2 / camera->zoom);
    frame->world = pen_moved(&frame->window, sub2(scale2(size, 0.5), scale2(centre, camera->zoom)), camera->zoom);
    /* Images are put on whole pixels, and would otherwise creep against one another as the camera moved. */
    if (view && view->file_count > 0)
        frame->world.origin = sub2(nearest_pixel(scale2(size, 0.5)), nearest_pixel(scale2(centre, camera->zoom)));
    frame->label_unit = most(camera->zoom, LABEL_ZOOM_MIN * (window->density > 0 ? window->density : 1));
}

const orrc_draw_data *orrc_picture_draw(orrc_picture *picture, const orrc_view *view, const orrc_window *window) {
    frame frame = {picture, view, draw_list_begin(&picture->world, window->width, window->height)};
    draw_list_begin(&picture->minimap, 1, 1);
    assets_take(picture, view);
    stamps_trim(&picture->stamps);
    uint32_t resets = view ? view->resets : 0;
    if (resets != picture->resets) memset(&picture->effects, 0, sizeof picture->effects);
    picture->resets = resets;
    if (view) take_view(&frame);
    aim_camera(&frame, window);
    picture->data.voice_count = 0;
    if (view) sounds_start(&frame);
    if (view) find_map(&frame);
    draw_sky(&frame);
    if (view) {
        draw_world(&frame);
        if (window->hitboxes) draw_hitboxes(&frame);
        if (window->minimap_size > 0) draw_minimap(&frame, window->minimap_size);
    }
    orrc_draw_data *data = &picture->data;
    data->world = draw_list_read(&picture->world);
    data->minimap = draw_list_read(&picture->minimap);
    data->stamps = stamps_read(&picture->stamps);
    data->stamp_count = picture->stamps.count;
    data->stamp_revision = picture->stamps.revision;
    data->particles = (uint32_t)picture->effects.particle_count;
    data->voices = picture->voices;
    return data;
}
