#include "tests/client/core/picture/scene.h"

orrc_view view;
orrc_window window;
const orrc_draw_data *drawn;

static orrc_picture *picture;
static orrc_entity entities[1024];

void scene_open(void) {
    picture = orrc_picture_create();
    window = (orrc_window){1600, 900, .minimap_size = 180};
    view = (orrc_view){.tick_rate = 60,
                       .resets = 1,
                       .background_rgb = -1,
                       .centre_x = MIDDLE,
                       .centre_y = MIDDLE,
                       .width = 1600,
                       .height = 900,
                       .world_width = 2 * MIDDLE,
                       .world_height = 2 * MIDDLE,
                       .entities = entities};
}

void scene_close(void) {
    orrc_picture_destroy(picture);
}

orrc_entity *scene_add(orrc_entity entity) {
    cr_assert_lt(view.entity_count, COUNT_OF(entities));
    entity.x += MIDDLE;
    entity.y += MIDDLE;
    if (!entity.name) entity.name = "";
    if (!entity.shape) entity.shape = "";
    if (!entity.ability) entity.ability = "";
    entities[view.entity_count] = entity;
    return &entities[view.entity_count++];
}

void scene_draw(double tick) {
    view.tick = view.playhead_tick = tick;
    drawn = orrc_picture_draw(picture, &view, &window);
    view.event_count = view.burst_count = 0;
}

void scene_decode(void) {
    for (size_t i = 0; i < drawn->asset_count; i++) orrc_picture_ready(picture, drawn->assets[i].hash);
}

static bool matches(const orrc_shape *shape, uint32_t kind, uint32_t rgb) {
    return shape->kind == kind && ((shape->fill & 0xffffff) == rgb || (shape->stroke & 0xffffff) == rgb);
}

size_t count_shapes(const orrc_draw_list *list, uint32_t kind, uint32_t rgb) {
    size_t count = 0;
    for (size_t i = 0; i < list->shape_count; i++) count += matches(&list->shapes[i], kind, rgb);
    return count;
}

const orrc_shape *nth_shape(uint32_t kind, uint32_t rgb, size_t index) {
    cr_assert_lt(index, count_shapes(&drawn->world, kind, rgb), "too few of kind %u are %06x", kind, rgb);
    const orrc_shape *shape = drawn->world.shapes;
    while (!matches(shape, kind, rgb) || index-- > 0) shape++;
    return shape;
}

bool says(const char *text) {
    for (const orrc_shape *shape = drawn->world.shapes; shape < drawn->world.shapes + drawn->world.shape_count; shape++)
        if (shape->kind == ORRC_TEXT && shape->count == strlen(text) &&
            memcmp(drawn->world.text + shape->first, text, shape->count) == 0)
            return true;
    return false;
}
