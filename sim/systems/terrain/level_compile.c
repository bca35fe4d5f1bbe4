/* Writes a level in the form of sim/tables/levels.h.
 *
 * Tiles become few boxes. The first cell that is left, in reading order, grows as far right as it can and then as far
 * down. That depends only on which cells are walls, and visits each a bounded number of times. */
#include <stdlib.h>

#include "base/buffer.h"
#include "sim/support/refusal.h"
#include "sim/systems/terrain/level.h"

#define PLACES 10000

/* What is out of range stays so, for the check to refuse. */
static void put_number(buffer *out, double number) {
    int64_t fixed = round_int((fabs(number) < 1e11 ? fabs(number) : 1e11) * PLACES);
    char digits[24], *first = digits + sizeof digits;
    int places = 4;
    for (; places > 0 && fixed % 10 == 0; places--) fixed /= 10;
    bool negative = number < 0 && fixed > 0;
    do {
        *--first = (char)('0' + fixed % 10);
        if (--places == 0) *--first = '.';
    } while ((fixed /= 10) > 0 || places >= 0);
    if (negative) *--first = '-';
    *--first = ' ';
    buffer_append(out, first, (size_t)(digits + sizeof digits - first));
}

static void put_numbers(buffer *out, const char *word, const double *numbers, size_t count) {
    buffer_append_text(out, word);
    for (size_t i = 0; i < count; i++) put_number(out, numbers[i]);
}

#define PUT(out, word, ...) \
    put_numbers(out, word, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static void put_text(buffer *out, const char *text) {
    buffer_format(out, "%s%zu:%s", out->size ? " " : "", text ? strlen(text) : 0, text ? text : "");
}

static void put_points(buffer *out, const char *word, orr_points points, vec2 origin) {
    PUT(out, word, (double)points.count);
    for (size_t i = 0; i < points.count; i++) PUT(out, "", origin.x + points.items[i].x, origin.y + points.items[i].y);
}

static void put_walls(buffer *out, const orr_wall *walls, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const orr_wall *wall = &walls[i];
        if (wall->low) buffer_append_text(out, " l");
        if (wall->outline.count > 0)
            put_points(out, " p", wall->outline, PLACE_OF(wall));
        else if (wall->radius > 0)
            PUT(out, " c", wall->x, wall->y, wall->radius);
        else
            PUT(out, " b", wall->x - wall->hx, wall->y - wall->hy, wall->x + wall->hx, wall->y + wall->hy);
    }
}

static size_t run_of(const char *cells, char cell, size_t longest) {
    size_t length = 0;
    while (length < longest && cells[length] == cell) length++;
    return length;
}

static void put_tiles(buffer *out, const orr_tiles *tiles) {
    size_t columns = tiles->columns;
    char *left = mem_copy(tiles->cells, columns * tiles->rows, 1);
    for (size_t row = 0; row < tiles->rows && out->size <= LEVELS_BYTES_MAX; row++) {
        for (size_t column = 0; column < columns; column++) {
            char *corner = &left[row * columns + column], cell = *corner;
            if (cell != ORR_TILE_WALL && cell != ORR_TILE_LOW) continue;
            size_t wide = run_of(corner, cell, columns - column), tall = 0;
            while (row + tall < tiles->rows && run_of(corner + tall * columns, cell, wide) == wide)
                memset(corner + tall++ * columns, 0, wide);
            PUT(out, cell == ORR_TILE_LOW ? " l b" : " b", tiles->x + (double)column * tiles->width,
                tiles->y + (double)row * tiles->height, tiles->x + (double)(column + wide) * tiles->width,
                tiles->y + (double)(row + tall) * tiles->height);
        }
    }
    free(left);
}

static void put_object(buffer *out, const orr_object *object) {
    PUT(out, " o", (double)object->id);
    put_text(out, object->name);
    put_text(out, object->class_name);
    put_text(out, object->properties);
    PUT(out, "", object->x, object->y, object->width, object->height, object->rotation, (double)object->team,
        (double)object->tag, object->round, object->solid, object->visible, object->actors, object->conceals);
    put_points(out, "", object->points, (vec2){0, 0});
    put_walls(out, object->walls, object->wall_count);
}

char *orr_level_compile(const orr_level *level, orr_error *error) {
    size_t zones = 0;
    for (size_t i = 0; i < level->object_count; i++)
        zones += level->objects[i].class_name && object_is_zone(&level->objects[i]);
    buffer out = {0};
    put_text(&out, level->name);
    PUT(&out, "", (double)level->width, (double)level->height, (double)zones);
    for (size_t i = 0; i < level->tiles_count; i++) put_tiles(&out, &level->tiles[i]);
    put_walls(&out, level->walls, level->wall_count);
    for (size_t i = 0; i < level->object_count; i++) put_object(&out, &level->objects[i]);

    const char *fault = out.size > LEVELS_BYTES_MAX ? "its walls and objects take over 32 MiB"
                        : zones > ZONES_MAX         ? "it has over 256 spawns and zones"
                                                    : level_check(buffer_text(&out)).fault;
    if (!fault) return (char *)out.data;
    describe_refusal(error, "map.file", "%s", fault);
    buffer_free(&out);
    return NULL;
}
