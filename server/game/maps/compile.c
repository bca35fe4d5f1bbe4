/* Decides which tiles and objects of a map are walls, and makes a level of them. Whole tiles go into one grid for each
 * offset that layers have, so that walls merge across layers. */
#include <stdlib.h>

#include "base/nearest.h"
#include "base/utf8.h"
#include "server/game/maps/geometry.h"

/* Somewhat above what a level may hold, so that its own check gives the reason where it can. */
#define WORK_MAX 8000000
#define TEXT_BYTES_MAX ((size_t)32 << 20)
#define WORLD_SIZE_MAX 1e6

typedef struct compiler {
    const tiled_map *map;
    const map_options *options;
    frame world;
    orr_tiles *grids;
    orr_object *objects;
    size_t grid_count, object_count, text_bytes;
    wall_list walls, object_walls;
    arena memory;
} compiler;

/* ---- What is a wall ---- */

typedef struct traits {
    bool solid, low;
} traits;

/* With a list of layers, a property can only take a wall away. */
static traits with_properties(const map_options *options, traits traits, tiled_properties properties) {
    const json_node *solid = tiled_property(properties, "solid");
    if (!solid) solid = tiled_property(properties, "collides");
    if (solid) traits.solid = tiled_is_true(solid) && (traits.solid || options->solid.count == 0);
    traits.low = is_low(properties, traits.low);
    return traits;
}

static traits traits_of(const map_options *options, const tiled_layer *layer) {
    traits traits = layer->group ? traits_of(options, layer->group) : (struct traits){0};
    orr_texts listed = options->solid;
    if (listed.count == 0) traits.solid |= !strcasecmp(layer->name, "walls") || !strcasecmp(layer->name, "collision");
    traits = with_properties(options, traits, layer->properties);
    for (size_t i = 0; i < listed.count; i++) traits.solid |= strcmp(layer->name, listed.items[i]) == 0;
    return traits;
}

static traits with_object(const map_options *options, traits traits, const tiled_object *object) {
    for (size_t i = COUNT_OF(object->properties); i-- > 0;)
        traits = with_properties(options, traits, object->properties[i]);
    return traits;
}

bool tiled_is_solid(const map_options *options, const tiled_layer *layer, const tiled_object *object) {
    return with_object(options, traits_of(options, layer), object).solid;
}

static bool check_layer_name(const tiled_map *map, const char *name, problems *problems) {
    nearest search = {.wanted = name};
    for (const tiled_layer *layer = map->layers; layer; layer = layer->next) {
        if (strcmp(layer->name, name) == 0) return true;
        nearest_offer(&search, layer->name);
    }
    return PROBLEM(problems, map->place, "map.solid names the layer '%.80s', which this map does not have%s", name,
                   search.hint);
}

static bool is_within_limits(const compiler *self) {
    return self->walls.work + self->object_walls.work <= WORK_MAX && self->text_bytes <= TEXT_BYTES_MAX &&
           (int64_t)self->grid_count * self->map->columns * self->map->rows <= TILED_TILES_MAX;
}

static frame frame_of(const compiler *self, const tiled_layer *layer) {
    return (frame){frame_point(&self->world, layer->offset), self->world.x, self->world.y};
}

/* ---- Tiles ---- */

static char *grid_of(compiler *self, const tiled_layer *layer) {
    const tiled_map *map = self->map;
    vec2 corner = scale2(layer->offset, self->options->scale), tile = scale2(map->tile, self->options->scale);
    for (const orr_tiles *grid = self->grids; grid < self->grids + self->grid_count; grid++)
        if (grid->x == corner.x && grid->y == corner.y) return (char *)grid->cells;
    char *cells = arena_alloc(&self->memory, (size_t)(map->columns * map->rows), 1);
    self->grids[self->grid_count++] =
        (orr_tiles){cells, (size_t)map->columns, (size_t)map->rows, tile.x, tile.y, corner.x, corner.y};
    return cells;
}

/* What one gid means in one layer. */
typedef struct stamp {
    uint32_t gid;
    traits traits;
    const tiled_tile *shaped; /* NULL if it fills its cell. */
    orr_box box;
} stamp;

static stamp stamp_of(const compiler *self, traits of_layer, uint32_t gid) {
    uint32_t id;
    const tiled_tileset *set = tiled_tileset_of(self->map->gids, gid, &id);
    if (!set) return (stamp){gid};
    const tiled_tile *tile = tiled_tile_of(set, id);
    stamp stamp = {gid, with_properties(self->options, of_layer, tile->properties), NULL,
                   tile_box(self->map, set, tile->size, gid)};
    if (tile->shape_count == 0) return stamp;
    const tiled_object *shape = tile->shapes;
    orr_box cell = {0, 0, self->map->tile.x, self->map->tile.y};
    bool fills = tile->shape_count == 1 && shape->form == TILED_BOX && shape->rotation == 0 &&
                 length2(shape->origin) == 0 && distance_squared(shape->size, tile->size) == 0 &&
                 box_covers(cell, stamp.box) && box_covers(stamp.box, cell);
    if (fills) stamp.traits.low = is_low(shape->properties[0], stamp.traits.low);
    stamp.shaped = fills ? NULL : tile;
    return stamp;
}

/* A tile with shapes of its own, which waits so that its walls come in reading order however the layer is chunked. */
typedef struct shaped_cell {
    int64_t index;
    uint32_t gid;
} shaped_cell;

static int by_index(const void *left, const void *right) {
    const shaped_cell *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static void add_shaped_tiles(compiler *self, const tiled_layer *layer, traits of_layer, shaped_cell *cells,
                             size_t count) {
    const tiled_map *map = self->map;
    qsort(cells, count, sizeof *cells, by_index);
    for (size_t i = 0; i < count && is_within_limits(self); i++) {
        stamp stamp = stamp_of(self, of_layer, cells[i].gid);
        int64_t column = map->column + cells[i].index % map->columns, row = map->row + cells[i].index / map->columns;
        frame cell = frame_of(self, layer);
        cell.origin = frame_point(&cell, (vec2){(double)column * map->tile.x, (double)row * map->tile.y});
        walls_add_tile(&self->walls, &cell, stamp.shaped, stamp.gid, stamp.box, stamp.traits.low);
    }
}

static void add_tiles(compiler *self, const tiled_layer *layer, traits of_layer) {
    const tiled_map *map = self->map;
    stamp recent[256] = {{0}};
    char *grid = NULL;
    buffer shaped = {0};
    for (const tiled_chunk *chunk = layer->chunks; chunk < layer->chunks + layer->chunk_count; chunk++) {
        const uint32_t *gid = chunk->gids;
        for (int64_t row = chunk->row - map->row; row < chunk->row - map->row + chunk->rows; row++) {
            for (int64_t at = 0, column = chunk->column - map->column; at < chunk->columns; at++, column++, gid++) {
                stamp *stamp = &recent[*gid % COUNT_OF(recent)];
                if (stamp->gid != *gid) *stamp = stamp_of(self, of_layer, *gid);
                if (!stamp->traits.solid || row < 0 || row >= map->rows || column < 0 || column >= map->columns)
                    continue;
                int64_t index = row * map->columns + column;
                if (stamp->shaped) {
                    if (++self->walls.work <= WORK_MAX)
                        buffer_append(&shaped, &(shaped_cell){index, *gid}, sizeof(shaped_cell));
                    continue;
                }
                if (!grid) grid = grid_of(self, layer);
                if (grid[index] != ORR_TILE_WALL) grid[index] = stamp->traits.low ? ORR_TILE_LOW : ORR_TILE_WALL;
            }
        }
    }
    if (shaped.size > 0)
        add_shaped_tiles(self, layer, of_layer, (void *)shaped.data, shaped.size / sizeof(shaped_cell));
    buffer_free(&shaped);
}

/* ---- Objects ---- */

static void write_property(json_writer *json, const char *key, const json_node *value) {
    if (value->type == JSON_NUMBER) {
        json_real(json, key, isfinite(value->number) ? value->number : 0);
    } else if (value->type == JSON_OBJECT || value->type == JSON_ARRAY) {
        (value->type == JSON_OBJECT ? json_begin_object : json_begin_array)(json, key);
        for (const json_node *item = value->first; item; item = item->next)
            write_property(json, value->type == JSON_OBJECT ? item->key : NULL, item);
        (value->type == JSON_OBJECT ? json_end_object : json_end_array)(json);
    } else {
        json_write_node(json, key, value);
    }
}

static const char *keep_text(compiler *self, const char *text) {
    self->text_bytes += strlen(text);
    char *kept = arena_text(&self->memory, text, strlen(text));
    if (!utf8_is_printable(kept)) utf8_make_printable(kept);
    return kept;
}

/* Merges the sorted lists. */
static const char *properties_of(compiler *self, const tiled_object *object) {
    tiled_properties lists[COUNT_OF(object->properties)];
    memcpy(lists, object->properties, sizeof lists);
    buffer text = {0};
    json_writer json = {.out = &text};
    json_begin_object(&json, NULL);
    for (;;) {
        const json_node *first = NULL;
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            if (lists[i] && (!first || strcmp(lists[i]->key, first->key) < 0)) first = lists[i];
        if (!first) break;
        write_property(&json, first->key, first);
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            if (lists[i] && strcmp(lists[i]->key, first->key) == 0) lists[i] = lists[i]->next;
    }
    json_end_object(&json);
    const char *kept = keep_text(self, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static const json_node *property_of(const tiled_object *object, const char *name) {
    const json_node *value = NULL;
    for (size_t i = 0; !value && i < COUNT_OF(object->properties); i++)
        value = tiled_property(object->properties[i], name);
    return value;
}

static bool has_flag(const tiled_object *object, const char *name) {
    const json_node *value = property_of(object, name);
    return value && tiled_is_true(value);
}

static bool read_whole(const tiled_object *object, const char *name, double high, int64_t *whole, problems *problems) {
    const json_node *value = property_of(object, name);
    double number = !value || value->type == JSON_TEXT ? tiled_as_number(value) : value->number;
    bool good = number >= 0 && number <= high && number == floor(number);
    if (good) *whole = (int64_t)number;
    return good || !value || !problems ||
           PROBLEM(problems, object->place, "its %s must be a whole number from 0 to %.0f", name, high);
}

static bool add_object(compiler *self, const tiled_layer *layer, traits traits, const tiled_object *given,
                       problems *problems) {
    traits = with_object(self->options, traits, given);
    bool zone = strcmp(given->class_name, "spawn") == 0 || strcmp(given->class_name, "zone") == 0;
    frame outer = frame_of(self, layer), own = object_frame(&outer, given);
    orr_box box = object_box(given);
    vec2 centre = frame_point(&own, (vec2){(box.min_x + box.max_x) / 2, (box.min_y + box.max_y) / 2});
    vec2 *points = arena_alloc(&self->memory, given->points.count, sizeof *points);
    for (size_t i = 0; i < given->points.count; i++) points[i] = frame_point(&own, given->points.items[i]);
    size_t first_wall = self->object_walls.count;
    if (!zone) walls_add_object(&self->object_walls, &outer, given, traits.low);
    size_t wall_count = self->object_walls.count - first_wall;

    orr_object *object = &self->objects[self->object_count++];
    *object = (orr_object){given->id,
                           keep_text(self, given->name),
                           keep_text(self, given->class_name),
                           properties_of(self, given),
                           centre.x,
                           centre.y,
                           (box.max_x - box.min_x) * self->options->scale,
                           (box.max_y - box.min_y) * self->options->scale,
                           given->rotation,
                           .tag = given->id,
                           .round = given->form == TILED_ELLIPSE,
                           .solid = traits.solid && wall_count > 0,
                           .visible = given->visible && (layer->visible || !zone),
                           .actors = has_flag(given, "actors"),
                           .conceals = has_flag(given, "conceals"),
                           .points = {points, given->points.count},
                           .wall_count = wall_count};
    /* On anything but a spawn, these names may be the game's own. */
    return read_whole(given, "tag", INT32_MAX, &object->tag, NULL) &&
           read_whole(given, "team", ORR_TEAM_MAX, &object->team,
                      strcmp(given->class_name, "spawn") == 0 ? problems : NULL);
}

static int by_id(const void *left, const void *right) {
    const orr_object *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* Their walls lie still now. */
static void sort_objects(compiler *self) {
    const orr_wall *walls = self->object_walls.items;
    for (orr_object *object = self->objects; object < self->objects + self->object_count; object++) {
        object->walls = walls;
        if (object->wall_count > 0) walls += object->wall_count;
    }
    qsort(self->objects, self->object_count, sizeof *self->objects, by_id);
}

/* ---- The level ---- */

static char *finish(compiler *self, vec2 size, problems *problems) {
    sort_objects(self);
    /* A world has a least size, so walls fill what a smaller map leaves of it. */
    vec2 world = {ceil(most(size.x, ORR_WORLD_SIZE_MIN)), ceil(most(size.y, ORR_WORLD_SIZE_MIN))};
    if (size.x < ORR_WORLD_SIZE_MIN)
        walls_add_box(&self->walls, &upright, (orr_box){size.x, 0, world.x, world.y}, false);
    if (size.y < ORR_WORLD_SIZE_MIN)
        walls_add_box(&self->walls, &upright, (orr_box){0, size.y, size.x, world.y}, false);
    orr_level level = {self->options->name, (int64_t)world.x, (int64_t)world.y,  self->grids,       self->walls.items,
                       self->objects,       self->grid_count, self->walls.count, self->object_count};
    orr_error error;
    char *text = orr_level_compile(&level, &error);
    if (!text) problems_add(problems, self->map->place, "the map cannot be played: %s", error.message);
    return text;
}

static bool add_layers(compiler *self, problems *problems) {
    for (const tiled_layer *layer = self->map->layers; layer; layer = layer->next) {
        traits traits = traits_of(self->options, layer);
        if (layer->chunk_count > 0) add_tiles(self, layer, traits);
        for (size_t i = 0; i < layer->object_count && is_within_limits(self); i++)
            if (!add_object(self, layer, traits, &layer->objects[i], problems)) return false;
        if (!is_within_limits(self))
            return PROBLEM(problems, layer->place, "layer '%.80s' takes the map past the limits on walls and objects",
                           layer->name);
    }
    return true;
}

char *tiled_compile(const tiled_map *map, const map_options *options, problems *problems) {
    double scale = options->scale;
    vec2 size = {(double)map->columns * map->tile.x * scale, (double)map->rows * map->tile.y * scale};
    bool good =
        most(size.x, size.y) <= WORLD_SIZE_MAX ||
        PROBLEM(problems, map->place, "the map is %.0f by %.0f, and a world is at most 1000000 a side; lower map.scale",
                size.x, size.y);
    for (size_t i = 0; i < options->solid.count; i++) good &= check_layer_name(map, options->solid.items[i], problems);
    if (!good) return NULL;

    compiler self = {map, options, {scale2(map_corner(map), -scale), {scale, 0}, {0, scale}}};
    self.grids = arena_alloc(&self.memory, TILED_LAYERS_MAX, sizeof *self.grids);
    self.objects = arena_alloc(&self.memory, map->object_count, sizeof *self.objects);
    char *text = add_layers(&self, problems) ? finish(&self, size, problems) : NULL;
    free(self.walls.items);
    free(self.object_walls.items);
    arena_free(&self.walls.corners);
    arena_free(&self.object_walls.corners);
    arena_free(&self.memory);
    return text;
}
