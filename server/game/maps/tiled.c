/* Only the first fault is reported. After it, every value reads as its default and every loop ends. */
#include "server/game/maps/tiled.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/file.h"
#include "host/headroom.h"
#include "host/watch.h"

#define PIXELS_MAX 1e7
#define UNCHECKED_BYTES (16 << 20)

/* A tileset or a template, which is read once however often it is named. */
typedef struct outside_file {
    const char *path;
    const json_node *root;
    const tiled_tileset *tileset;
    tiled_gids gids; /* Of a template, like the next. */
    tiled_properties properties;
    bool is_template;
    struct outside_file *next;
} outside_file;

typedef struct reader {
    tiled_map *map;
    problems *problems;
    size_t known_problems;
    bool reads_files, infinite;
    outside_file *files;
    const tiled_layer **last_layer;
    size_t bytes_left, values_left, file_count, layer_count, tile_count, point_count;
} reader;

static bool is_sound(const reader *self) {
    return self->problems->count == self->known_problems;
}

#define FAULT(self, node, ...) (is_sound(self) ? PROBLEM((self)->problems, (node)->place, __VA_ARGS__) : false)
#define FOR_ITEMS(item, self, list) \
    for (const json_node *item = (list) ? (list)->first : NULL; item && is_sound(self); item = item->next)

static void *make(reader *self, size_t count, size_t size) {
    return arena_alloc(&self->map->memory, count, size);
}

static size_t count_in(const json_node *list) {
    return list ? list->count : 0;
}

static bool spend(reader *self, const json_node *node, size_t *spent, size_t more, size_t limit, const char *things) {
    return ((*spent += more) <= limit || FAULT(self, node, "the map has over %zu %s", limit, things)) && is_sound(self);
}

/* ---- Values ---- */

static const char *text_in(const json_node *node) {
    return node && node->type == JSON_TEXT ? node->text : "";
}

const char *tiled_text(const json_node *object, const char *key) {
    return text_in(json_member(object, key));
}

double tiled_as_number(const json_node *value) {
    if (value && value->type == JSON_NUMBER) return value->number;
    char *end;
    double number = strtod(text_in(value), &end);
    return end > text_in(value) && !*end ? number : NAN;
}

static double number_in(reader *self, const json_node *node, double fallback, double low, double high) {
    if (!node) return fallback;
    double number = tiled_as_number(node);
    if (number >= low && number <= high) return number;
    (void)FAULT(self, node, "%.40s must be a number from %.10g to %.10g", node->key ? node->key : "each", low, high);
    return fallback;
}

static int64_t whole_of(reader *self, const json_node *object, const char *key, double low, double high) {
    if (low > 0 && !json_member(object, key)) (void)FAULT(self, object, "%s is missing", key);
    return (int64_t)number_in(self, json_member(object, key), most(low, 0), low, high);
}

/* Tiled gives six digits in TMX and all of them in JSON, and the two must make one level. */
static double as_in_tmx(double number) {
    if (number == floor(number)) return number;
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", number);
    return strtod(digits, NULL);
}

double tiled_number(const json_node *object, const char *key, double fallback) {
    double number = tiled_as_number(json_member(object, key));
    return fabs(number) <= PIXELS_MAX ? as_in_tmx(number) : fallback;
}

static double length_in(reader *self, const json_node *node, double fallback) {
    return as_in_tmx(number_in(self, node, fallback, -PIXELS_MAX, PIXELS_MAX));
}

static vec2 pair_of(reader *self, const json_node *object, const char *x, const char *y, vec2 fallback) {
    fallback.x = length_in(self, json_member(object, x), fallback.x);
    return (vec2){fallback.x, length_in(self, json_member(object, y), fallback.y)};
}

bool tiled_is_true(const json_node *value) {
    return value->boolean || value->number != 0 || !strcasecmp(text_in(value), "true") || !strcmp(text_in(value), "1");
}

static bool flag_in(const json_node *node, bool fallback) {
    return node ? tiled_is_true(node) : fallback;
}

/* ---- Properties ---- */

static tiled_properties read_properties(reader *self, const json_node *list);

/* Of {name, type, value}. */
static json_node *read_typed(reader *self, const json_node *property) {
    const char *type = tiled_text(property, "type");
    const json_node *given = json_member(property, "value"), *items = json_member(property, "items");
    json_node *value = make(self, 1, sizeof *value);
    *value = given ? *given : (json_node){JSON_TEXT, .text = ""};
    value->next = NULL;
    if (strcmp(type, "bool") == 0) {
        *value = (json_node){JSON_BOOL, tiled_is_true(value)};
    } else if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 || strcmp(type, "object") == 0) {
        *value = (json_node){JSON_NUMBER,
                             .number = value->type == JSON_NUMBER ? value->number : strtod(text_in(value), NULL)};
    } else if (strcmp(type, "class") == 0) {
        const json_node *members = value->type == JSON_OBJECT ? given : json_member(property, "properties");
        *value = (json_node){JSON_OBJECT, .first = read_properties(self, members)};
    } else if (strcmp(type, "list") == 0) {
        if (value->type == JSON_ARRAY) items = given;
        *value = (json_node){JSON_ARRAY};
        const json_node **link = &value->first;
        FOR_ITEMS (item, self, items) link = &((json_node *)(*link = read_typed(self, item)))->next;
    }
    return value;
}

/* A list of typed values; or an object, as in a class and before Tiled 1.2. */
static tiled_properties read_properties(reader *self, const json_node *list) {
    const json_node *sorted = NULL;
    if (count_in(list) > TILED_PROPERTIES_MAX)
        (void)FAULT(self, list, "there are over %d properties", TILED_PROPERTIES_MAX);
    FOR_ITEMS (item, self, list) {
        json_node *value = item->key ? memcpy(make(self, 1, sizeof *item), item, sizeof *item) : read_typed(self, item);
        if (item->key && item->type == JSON_OBJECT) value->first = read_properties(self, item);
        value->key = item->key ? item->key : tiled_text(item, "name");
        const json_node **link = &sorted;
        while (*link && strcmp((*link)->key, value->key) < 0) link = &((json_node *)*link)->next;
        value->next = *link && strcmp((*link)->key, value->key) == 0 ? (*link)->next : *link;
        *link = value;
    }
    return sorted;
}

const json_node *tiled_property(tiled_properties properties, const char *name) {
    while (properties && strcasecmp(properties->key, name) != 0) properties = properties->next;
    return properties;
}

/* ---- Files ---- */

/* `named` is what asks for the file, or NULL for the map. */
static const json_node *read_file(reader *self, const char *path, const json_node *named) {
    buffer bytes = {0};
    orr_error error;
    const json_node *root = NULL;
    watch_file(path);
    if (file_check_rereadable(path, &error) && file_read_text(path, self->bytes_left, &bytes, &error)) {
        self->bytes_left -= bytes.size;
        root = tiled_document(&bytes, path, &self->values_left, &self->map->memory, self->problems);
    } else if (named) {
        (void)FAULT(self, named, "its %s is missing or unreadable: %s",
                    strcmp(named->key, "template") == 0 ? "template" : "tileset", error.message);
    } else {
        problems_add(self->problems, (place){0}, "%s", error.message);
    }
    buffer_free(&bytes);
    return root;
}

/* NULL after a fault. */
static outside_file *open_outside(reader *self, const json_node *named) {
    if (!self->reads_files) (void)FAULT(self, named, "this map may name no other file");
    if (!is_sound(self)) return NULL;
    char *path = path_beside(named->place.source, text_in(named));
    /* Tools on Windows may write these, and Tiled there reads them. */
    for (char *at = path + strlen(path) - strlen(text_in(named)); (at = strchr(at, '\\'));) *at = '/';
    outside_file *file = self->files;
    while (file && strcmp(file->path, path) != 0) file = file->next;
    if (!file && spend(self, named, &self->file_count, 1, TILED_FILES_MAX, "tilesets and templates")) {
        file = make(self, 1, sizeof *file);
        *file = (outside_file){arena_text(&self->map->memory, path, strlen(path)), .next = self->files};
        file->root = read_file(self, file->path, named);
        self->files = file;
    }
    free(path);
    return is_sound(self) ? file : NULL;
}

/* ---- Objects ---- */

static tiled_gids read_tilesets(reader *self, const json_node *first, size_t count);

static orr_points read_points(reader *self, const json_node *list) {
    const char *text = tiled_text(list, "points");
    size_t count = list->type == JSON_ARRAY ? list->count : 0;
    for (const char *at = text; *at; at++) count += *at == ',';
    if (!spend(self, list, &self->point_count, count, TILED_POINTS_MAX, "points")) return (orr_points){0};
    vec2 *points = make(self, count, sizeof *points), *next = points;
    if (list->type == JSON_ARRAY)
        FOR_ITEMS (point, self, list) *next++ = pair_of(self, point, "x", "y", (vec2){0, 0});
    for (char *end; next < points + count && is_sound(self); text = end) {
        double x = strtod(text, &end), y = *end == ',' ? strtod(end + 1, &end) : NAN;
        if (!(fabs(x) <= PIXELS_MAX && fabs(y) <= PIXELS_MAX))
            (void)FAULT(self, list, "points must be pairs such as 0,0 8,0");
        *next++ = (vec2){as_in_tmx(x), as_in_tmx(y)};
    }
    return (orr_points){points, count};
}

static const outside_file *open_template(reader *self, const json_node *named) {
    outside_file *file = named ? open_outside(self, named) : NULL;
    if (!file || file->is_template) return file;
    file->is_template = true;
    const json_node *object = json_member(file->root, "object"), *tileset = json_member(file->root, "tileset");
    if (!object) (void)FAULT(self, named, "%s is not a template", file->path);
    file->gids = read_tilesets(self, tileset, tileset != NULL);
    file->properties = read_properties(self, json_member(object, "properties"));
    return file;
}

static const json_node *either(const json_node *object, const json_node *base, const char *key) {
    const json_node *own = json_member(object, key);
    return own ? own : json_member(base, key);
}

/* Tiled 1.9 alone says "class". */
static const char *class_of(const json_node *object) {
    return *tiled_text(object, "class") ? tiled_text(object, "class") : tiled_text(object, "type");
}

static bool read_form(reader *self, const json_node *node, tiled_object *object) {
    static const struct {
        const char *key;
        tiled_form form;
    } forms[] = {{"ellipse", TILED_ELLIPSE}, {"capsule", TILED_CAPSULE}, {"polygon", TILED_POLYGON},
                 {"polyline", TILED_LINE},   {"point", TILED_MARK},      {"text", TILED_MARK}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const json_node *member = json_member(node, forms[i].key);
        if (!member || (member->type == JSON_BOOL && !member->boolean)) continue;
        object->form = forms[i].form;
        if (object->form == TILED_POLYGON || object->form == TILED_LINE) object->points = read_points(self, member);
        return true;
    }
    return false;
}

/* A tile's collision shape has no `gids`, and takes no template, so no file can lead back to itself. */
static tiled_object read_object(reader *self, const json_node *node, const tiled_gids *gids) {
    const outside_file *template = gids ? open_template(self, json_member(node, "template")) : NULL;
    const json_node *base = template ? json_member(template->root, "object") : NULL;
    tiled_object object = {node->place, whole_of(self, node, "id", 0, INT32_MAX), 0,
                           text_in(either(node, base, "name")), *class_of(node) ? class_of(node) : class_of(base)};
    object.origin = pair_of(self, node, "x", "y", (vec2){0, 0});
    object.size = pair_of(self, node, "width", "height", pair_of(self, base, "width", "height", (vec2){0, 0}));
    object.rotation = length_in(self, either(node, base, "rotation"), 0);
    object.visible = flag_in(either(node, base, "visible"), true);
    object.properties[0] = read_properties(self, json_member(node, "properties"));
    object.properties[1] = template ? template->properties : NULL;
    if (!read_form(self, node, &object)) read_form(self, base, &object);

    object.gid = gids ? (uint32_t)number_in(self, either(node, base, "gid"), 0, 0, UINT32_MAX) : 0;
    if (!(object.gid & GID_NUMBER)) return object;
    object.tileset =
        tiled_tileset_of(template && !json_member(node, "gid") ? template->gids : *gids, object.gid, &object.tile_id);
    if (!object.tileset) {
        (void)FAULT(self, node, "tile %" PRIu32 " is in no tileset", object.gid & GID_NUMBER);
        return object;
    }
    object.tile = tiled_tile_of(object.tileset, object.tile_id);
    object.properties[2] = object.tile->properties;
    if (!*object.class_name) object.class_name = object.tile->class_name;
    if (object.size.x == 0) object.size.x = object.tile->size.x;
    if (object.size.y == 0) object.size.y = object.tile->size.y;
    return object;
}

static tiled_object *read_objects(reader *self, const json_node *list, const tiled_gids *gids) {
    tiled_object *objects = make(self, count_in(list), sizeof *objects), *next = objects;
    FOR_ITEMS (item, self, list) *next++ = read_object(self, item, gids);
    return objects;
}

/* ---- Tilesets ---- */

static int by_id(const void *left, const void *right) {
    const tiled_tile *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static vec2 anchor_of(const char *alignment) {
    if (!*alignment || strcmp(alignment, "unspecified") == 0) return (vec2){0, 1};
    return (vec2){strstr(alignment, "left")    ? 0
                  : strstr(alignment, "right") ? 1
                                               : 0.5,
                  strstr(alignment, "top")      ? 0
                  : strstr(alignment, "bottom") ? 1
                                                : 0.5};
}

/* Before Tiled 1.2, JSON has tiles by their ids, and their properties apart. */
static uint32_t id_of_tile(reader *self, const json_node *node) {
    return (uint32_t)(node->key ? strtoul(node->key, NULL, 10) : (uint64_t)whole_of(self, node, "id", 0, GID_NUMBER));
}

static tiled_tile read_tile(reader *self, const json_node *node, vec2 size) {
    const json_node *shapes = json_member(json_member(node, "objectgroup"), "objects");
    size = pair_of(self, json_member(node, "image"), "width", "height",
                   pair_of(self, node, "imagewidth", "imageheight", size));
    tiled_tile tile = {id_of_tile(self, node), class_of(node), pair_of(self, node, "width", "height", size),
                       .node = node};
    tile.properties = read_properties(self, json_member(node, "properties"));
    tile.shapes = read_objects(self, shapes, NULL);
    tile.shape_count = count_in(shapes);
    if (tile.size.x < 1 || tile.size.y < 1) tile.size = (vec2){most(size.x, 1), most(size.y, 1)};
    return tile;
}

static const tiled_tileset *read_tileset(reader *self, const json_node *node) {
    tiled_tileset *set = make(self, 1, sizeof *set);
    const json_node *tiles = json_member(node, "tiles"), *apart = json_member(node, "tileproperties");
    vec2 size = pair_of(self, node, "tilewidth", "tileheight", self->map->tile);
    *set = (tiled_tileset){pair_of(self, json_member(node, "tileoffset"), "x", "y", (vec2){0, 0}),
                           anchor_of(tiled_text(node, "objectalignment")),
                           strcmp(tiled_text(node, "tilerendersize"), "grid") == 0,
                           {.class_name = "", .size = {most(size.x, 1), most(size.y, 1)}},
                           make(self, count_in(tiles) + count_in(apart), sizeof *set->tiles),
                           .node = node};
    FOR_ITEMS (tile, self, tiles) set->tiles[set->tile_count++] = read_tile(self, tile, set->plain.size);
    size_t listed = set->tile_count;
    qsort(set->tiles, listed, sizeof *set->tiles, by_id);
    FOR_ITEMS (properties, self, apart) {
        tiled_tile wanted = set->plain;
        wanted.id = id_of_tile(self, properties);
        tiled_tile *tile = bsearch(&wanted, set->tiles, listed, sizeof wanted, by_id);
        if (!tile) *(tile = &set->tiles[set->tile_count++]) = wanted;
        tile->properties = read_properties(self, properties);
    }
    qsort(set->tiles, set->tile_count, sizeof *set->tiles, by_id);
    return set;
}

static const tiled_tileset *open_tileset(reader *self, const json_node *entry) {
    const json_node *source = json_member(entry, "source");
    if (!source) return read_tileset(self, entry);
    outside_file *file = open_outside(self, source);
    if (file && (!json_member(file->root, "tilewidth") || json_member(file->root, "layers")))
        (void)FAULT(self, source, "%s is not a tileset", file->path);
    if (file && !file->tileset) file->tileset = read_tileset(self, file->root);
    return file ? file->tileset : NULL;
}

static int by_first(const void *left, const void *right) {
    const tiled_gid_range *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static tiled_gids read_tilesets(reader *self, const json_node *first, size_t count) {
    tiled_gids gids = {make(self, count, sizeof *gids.ranges)};
    for (const json_node *entry = first; gids.count < count && is_sound(self); entry = entry->next) {
        tiled_gid_range range = {(uint32_t)whole_of(self, entry, "firstgid", 1, GID_NUMBER)};
        if (!(range.tileset = open_tileset(self, entry))) break;
        gids.ranges[gids.count++] = range;
    }
    qsort(gids.ranges, gids.count, sizeof *gids.ranges, by_first);
    return gids;
}

const tiled_tileset *tiled_tileset_of(tiled_gids gids, uint32_t gid, uint32_t *id) {
    size_t low = 0;
    gid &= GID_NUMBER;
    for (size_t high = gids.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (gids.ranges[middle].first <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0) return NULL;
    *id = gid - gids.ranges[low - 1].first;
    return gids.ranges[low - 1].tileset;
}

const tiled_tile *tiled_tile_of(const tiled_tileset *set, uint32_t id) {
    const tiled_tile *listed = bsearch(&(tiled_tile){id}, set->tiles, set->tile_count, sizeof *listed, by_id);
    return listed ? listed : &set->plain;
}

/* ---- Layers ---- */

static bool check_area(reader *self, const json_node *node, int64_t columns, int64_t rows) {
    return columns * rows <= TILED_AREA_MAX ||
           FAULT(self, node, "it spans %" PRId64 " by %" PRId64 " tiles; the limit is an area of 4096 by 4096", columns,
                 rows);
}

static void take_in_tile(tiled_map *map, int64_t column, int64_t row) {
    int64_t right = most_int(map->column + map->columns, column + 1), bottom = most_int(map->row + map->rows, row + 1);
    map->columns = right - (map->column = least_int(map->column, column));
    map->rows = bottom - (map->row = least_int(map->row, row));
}

static void survey_chunk(reader *self, const json_node *node, const tiled_layer *layer, const tiled_chunk *chunk) {
    tiled_map *map = self->map;
    uint32_t lowest = map->gids.count ? map->gids.ranges[0].first : UINT32_MAX;
    const uint32_t *gid = chunk->gids;
    for (int64_t row = chunk->row; row < chunk->row + chunk->rows; row++) {
        for (int64_t column = chunk->column; column < chunk->column + chunk->columns; column++, gid++) {
            if (!(*gid & GID_NUMBER)) continue;
            if ((*gid & GID_NUMBER) < lowest)
                (void)FAULT(self, node,
                            "layer '%.80s': tile %" PRIu32 " at column %" PRId64 ", row %" PRId64 " is in no tileset",
                            layer->name, *gid & GID_NUMBER, column, row);
            if (self->infinite) take_in_tile(map, column, row);
        }
    }
    check_area(self, node, map->columns, map->rows);
}

/* `node` is a chunk, or the layer itself. */
static tiled_chunk read_chunk(reader *self, const json_node *node, const tiled_layer *layer) {
    tiled_chunk chunk = {whole_of(self, node, "x", -PIXELS_MAX, PIXELS_MAX)};
    chunk.row = whole_of(self, node, "y", -PIXELS_MAX, PIXELS_MAX);
    chunk.columns = whole_of(self, node, "width", 0, PIXELS_MAX);
    chunk.rows = whole_of(self, node, "height", 0, PIXELS_MAX);
    size_t count = (size_t)(chunk.columns * chunk.rows), bytes = count * sizeof *chunk.gids;
    if (!check_area(self, node, chunk.columns, chunk.rows) ||
        !spend(self, node, &self->tile_count, count, TILED_TILES_MAX, "tiles"))
        return (tiled_chunk){0};
    orr_error error;
    bool good = bytes < UNCHECKED_BYTES || headroom_check((memory_need){bytes, bytes}, &error);
    uint32_t *gids = good ? make(self, count, sizeof *gids) : NULL;
    const json_node *data = json_member(node, "data");
    if (data && data->type != JSON_TEXT)
        (void)FAULT(self, data, "layer '%.80s': its data is not all tiles' numbers", layer->name);
    if (!good || !tiled_decode(text_in(data), tiled_text(layer->node, "encoding"),
                               tiled_text(layer->node, "compression"), gids, count, &error))
        (void)FAULT(self, node, "layer '%.80s': %s", layer->name, error.message);
    chunk.gids = gids;
    if (chunk.gids && count > 0 && is_sound(self)) survey_chunk(self, node, layer, &chunk);
    return count > 0 ? chunk : (tiled_chunk){0};
}

static void read_tile_layer(reader *self, tiled_layer *layer) {
    const json_node *chunks = json_member(layer->node, "chunks");
    const char *data = tiled_text(layer->node, "data");
    layer->chunks = make(self, count_in(chunks) + 1, sizeof *layer->chunks);
    FOR_ITEMS (chunk, self, chunks) layer->chunks[layer->chunk_count++] = read_chunk(self, chunk, layer);
    bool blank = !data[strspn(data, " \t\r\n")];
    if (!chunks && !(self->infinite && blank))
        layer->chunks[layer->chunk_count++] = read_chunk(self, layer->node, layer);
}

static void read_layers(reader *self, const json_node *list, const tiled_layer *group) {
    FOR_ITEMS (node, self, list) {
        if (!spend(self, node, &self->layer_count, 1, TILED_LAYERS_MAX, "layers")) return;
        tiled_layer *layer = make(self, 1, sizeof *layer);
        *layer = (tiled_layer){node->place, tiled_text(node, "name"), group, .node = node};
        layer->offset =
            add2(pair_of(self, node, "offsetx", "offsety", (vec2){0, 0}), group ? group->offset : (vec2){0, 0});
        layer->visible = flag_in(json_member(node, "visible"), true) && (!group || group->visible);
        layer->properties = read_properties(self, json_member(node, "properties"));
        *self->last_layer = layer;
        self->last_layer = &layer->next;

        const json_node *objects = json_member(node, "objects");
        if (!spend(self, node, &self->map->object_count, count_in(objects), TILED_OBJECTS_MAX, "objects")) return;
        layer->objects = read_objects(self, objects, &self->map->gids);
        layer->object_count = count_in(objects);
        if (strcmp(tiled_text(node, "type"), "tilelayer") == 0) read_tile_layer(self, layer);
        read_layers(self, json_member(node, "layers"), layer);
    }
}

/* ---- The map ---- */

static int by_id_and_index(const void *left, const void *right) {
    const tiled_object *a = *(tiled_object *const *)left, *b = *(tiled_object *const *)right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : (a->index > b->index) - (a->index < b->index);
}

/* One with no id, as in the oldest maps, or with that of an earlier one, gets the next above all. */
static void number_objects(reader *self) {
    tiled_object **objects = make(self, self->map->object_count, sizeof(tiled_object *));
    size_t count = 0;
    for (const tiled_layer *layer = self->map->layers; layer; layer = layer->next)
        for (size_t i = 0; i < layer->object_count; i++, count++) (objects[count] = &layer->objects[i])->index = count;
    qsort(objects, count, sizeof(tiled_object *), by_id_and_index);
    int64_t last = 0, highest = count ? objects[count - 1]->id : 0;
    for (size_t i = 0; i < count; i++) {
        if (objects[i]->id == last)
            objects[i]->id = ++highest;
        else
            last = objects[i]->id;
    }
    qsort(objects, count, sizeof(tiled_object *), by_id_and_index);
    for (size_t i = 0; i < count; i++) objects[i]->index = i;
}

static reader begin(tiled_map *map, problems *problems) {
    *map = (tiled_map){0};
    return (reader){map,
                    problems,
                    problems->count,
                    .last_layer = &map->layers,
                    .bytes_left = TILED_FILE_BYTES_MAX,
                    .values_left = TILED_VALUES_MAX};
}

static bool read_map(reader *self, const json_node *root) {
    if (!root) return false;
    tiled_map *map = self->map;
    const json_node *orientation = json_member(root, "orientation"), *tilesets = json_member(root, "tilesets");
    if (!orientation) return FAULT(self, root, "this is not a Tiled map, since it has no orientation");
    if (strcmp(text_in(orientation), "orthogonal") != 0)
        return FAULT(self, orientation, "the map is %.40s, and only an orthogonal one can be played",
                     text_in(orientation));
    map->place = root->place;
    map->node = root;
    self->infinite = flag_in(json_member(root, "infinite"), false);
    map->columns = whole_of(self, root, "width", !self->infinite, PIXELS_MAX);
    map->rows = whole_of(self, root, "height", !self->infinite, PIXELS_MAX);
    map->tile.x = (double)whole_of(self, root, "tilewidth", 1, PIXELS_MAX);
    map->tile.y = (double)whole_of(self, root, "tileheight", 1, PIXELS_MAX);
    check_area(self, root, map->columns, map->rows);
    map->gids = read_tilesets(self, tilesets ? tilesets->first : NULL, count_in(tilesets));
    read_layers(self, json_member(root, "layers"), NULL);
    if (is_sound(self)) number_objects(self);
    return is_sound(self);
}

bool tiled_read(tiled_map *map, const char *path, problems *problems) {
    reader self = begin(map, problems);
    self.reads_files = true;
    return read_map(&self, read_file(&self, arena_text(&map->memory, path, strlen(path)), NULL));
}

bool tiled_parse(tiled_map *map, const void *bytes, size_t size, problems *problems) {
    reader self = begin(map, problems);
    buffer copy = {0};
    buffer_append(&copy, bytes, size);
    bool read = read_map(&self, tiled_document(&copy, "map", &self.values_left, &map->memory, problems));
    buffer_free(&copy);
    return read;
}
