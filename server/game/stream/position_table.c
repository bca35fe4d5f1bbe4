/* Rounding keeps the order of coordinates, so the table alone settles all but the few entities near the edge of a box.
 * Only those are read from the world. */
#include "server/game/stream/position_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/validation.h"
#include "base/vector.h"

/* No box holds this coordinate. */
#define NOWHERE UINT16_MAX
#define COORDINATE_MAX (NOWHERE - 1)

/* How many of two boxes hold a slot: one that is sure to hold the view, and one that the view is sure to hold. */
enum { OUTSIDE, ON_EDGE, INSIDE };

/* In the table's units. */
typedef struct table_box {
    uint16_t left, top, width, height;
} table_box;

/* One comparison for each axis, as an offset below the box wraps round to a large one. Vector units compare only signed
 * numbers, so both sides have their top bit flipped. */
static inline uint8_t table_box_holds(table_box box, uint16_t x, uint16_t y) {
    int16_t across = (int16_t)(x - (box.left ^ 0x8000)), down = (int16_t)(y - (box.top ^ 0x8000));
    return (across < (int16_t)(box.width ^ 0x8000)) & (down < (int16_t)(box.height ^ 0x8000));
}

/* Half the side of its bounding square. A rock is a box, which may turn a corner any way. */
static double reach_of(const orr_entity *entity) {
    if (entity->kind != ORR_ASTEROID) return entity->radius;
    return length3((vec3){entity->asteroid.hx, entity->asteroid.hy, entity->asteroid.hz});
}

/* What is outside the world counts as on its edge. */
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
        table->visible = mem_grow(table->visible, &table->capacity, table->count, sizeof *table->visible);
        table->x = mem_resize(table->x, table->capacity, sizeof *table->x);
        table->y = mem_resize(table->y, table->capacity, sizeof *table->y);
    }
    table->widest = 0;
    for (size_t slot = 0; slot < table->count; slot++) {
        orr_entity entity;
        bool present = orr_world_entity(world, kind, slot, &entity);
        table->x[slot] = present ? quantise(table, entity.x) : NOWHERE;
        table->y[slot] = quantise(table, entity.y);
        table->widest = most(table->widest, reach_of(&entity));
    }
}

void position_table_free(position_table *table) {
    free(table->x);
    free(table->y);
    free(table->visible);
}

WIDEST_VECTORS static void classify(position_table *table, table_box outer, table_box inner) {
    const uint16_t *x = table->x, *y = table->y;
    uint8_t *visible = table->visible;
    size_t count = table->count;
    INDEPENDENT_ITERATIONS
    for (size_t slot = 0; slot < count; slot++)
        visible[slot] = table_box_holds(outer, x[slot], y[slot]) + table_box_holds(inner, x[slot], y[slot]);
}

static size_t find(const position_table *table, size_t slot, uint8_t wanted) {
    const uint8_t *found = memchr(table->visible + slot, wanted, table->count - slot);
    return found ? (size_t)(found - table->visible) : table->count;
}

static void validate_view(const position_table *table, orr_box box) {
    assert(table->count == orr_world_slots(table->world, table->kind));
    uint32_t *slots = mem_alloc(table->count, sizeof *slots);
    size_t count = orr_world_view(table->world, table->kind, box, slots), visible = 0;
    for (size_t i = 0; i < count; i++) assert(table->visible[slots[i]] == INSIDE);
    for (size_t slot = 0; slot < table->count; slot++) visible += table->visible[slot] != OUTSIDE;
    assert(visible == count);
    free(slots);
}

void position_table_view(position_table *table, orr_box box) {
    classify(table, quantise_box(table, box_grown(box, table->widest)), without_edges(quantise_box(table, box)));
    for (size_t slot = 0; (slot = find(table, slot, ON_EDGE)) < table->count; slot++) {
        orr_entity entity;
        orr_world_entity(table->world, table->kind, slot, &entity);
        bool touches = box_holds(box_grown(box, reach_of(&entity)), (vec2){entity.x, entity.y});
        table->visible[slot] = touches ? INSIDE : OUTSIDE;
    }
    if (VALIDATING && validation_due(orr_world_tick(table->world), table->count)) validate_view(table, box);
}

size_t position_table_next(const position_table *table, size_t slot) {
    return find(table, slot, INSIDE);
}
