#include "server/stream/position_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/vector.h"

/* One less than fits, so that a box can be one wider. */
#define COORDINATE_MAX (UINT16_MAX - 1)

/* Half the side of its bounding square. A rock is a box, which may turn a corner any way. */
static double reach_of(const orr_entity *entity) {
    if (entity->kind != ORR_ASTEROID) return entity->radius;
    return length3((vec3){entity->asteroid.hx, entity->asteroid.hy, entity->asteroid.hz});
}

/* Keeps order. What is outside the world counts as on its edge. */
static uint16_t quantise(const position_table *table, double coordinate) {
    return (uint16_t)clamp(coordinate * table->scale, 0, COORDINATE_MAX);
}

/* With the coordinates that its edges round to. */
static table_box quantise_box(const position_table *table, orr_box box) {
    uint16_t left = quantise(table, box.min_x), top = quantise(table, box.min_y);
    return (table_box){left, top, (uint16_t)(quantise(table, box.max_x) - left + 1),
                       (uint16_t)(quantise(table, box.max_y) - top + 1)};
}

static table_box without_edges(table_box box) {
    if (box.width < 2 || box.height < 2) return (table_box){0};
    return (table_box){(uint16_t)(box.left + 1), (uint16_t)(box.top + 1), (uint16_t)(box.width - 2),
                       (uint16_t)(box.height - 2)};
}

void position_table_fill(position_table *table, const orr_world *world, orr_kind kind) {
    if (table->world != world) {
        const orr_config *config = orr_world_config(world);
        table->scale =
            COORDINATE_MAX / most(orr_config_number(config, "world.width"), orr_config_number(config, "world.height"));
    }
    table->world = world;
    table->kind = kind;
    table->count = orr_world_slots(world, kind);
    if (table->count > table->capacity) {
        table->near = mem_grow(table->near, &table->capacity, table->count, sizeof *table->near);
        table->x = mem_resize(table->x, table->capacity, sizeof *table->x);
        table->y = mem_resize(table->y, table->capacity, sizeof *table->y);
    }
    table->widest = 0;
    for (size_t slot = 0; slot < table->count; slot++) {
        orr_entity entity;
        orr_world_entity(world, kind, slot, &entity);
        table->x[slot] = quantise(table, entity.x);
        table->y[slot] = quantise(table, entity.y);
        table->widest = most(table->widest, reach_of(&entity));
    }
}

void position_table_free(position_table *table) {
    free(table->x);
    free(table->y);
    free(table->near);
}

WIDEST_VECTORS static void mark_within(position_table *table, table_box box) {
    const uint16_t *x = table->x, *y = table->y;
    uint8_t *near = table->near;
    size_t count = table->count;
    INDEPENDENT_ITERATIONS
    for (size_t slot = 0; slot < count; slot++) near[slot] = table_box_holds(box, x[slot], y[slot]);
}

table_box position_table_scan(position_table *table, orr_box box) {
    mark_within(table, quantise_box(table, box_grown(box, table->widest)));
    return without_edges(quantise_box(table, box));
}

size_t position_table_next(const position_table *table, size_t slot) {
    const uint8_t *found = memchr(table->near + slot, true, table->count - slot);
    return found ? (size_t)(found - table->near) : table->count;
}

bool position_table_touches(const position_table *table, orr_box box, size_t slot) {
    orr_entity entity;
    return orr_world_entity(table->world, table->kind, slot, &entity) &&
           box_holds(box_grown(box, reach_of(&entity)), (vec2){entity.x, entity.y});
}
