/* Compiles what a map shows into the file that proto/wire/map_picture.h describes.
 *
 * Each different gid of a layer becomes a piece, and the layer a grid of those, cut to the box around its tiles and
 * stored in the map's render order. An image layer is one cell, which may repeat, and an object layer is a row of cells
 * that lie on one another. A layer is listed once for its still pieces, which the core merges with those of its
 * neighbours, and once for its live ones. */
#include <stdlib.h>

#include "server/game/maps/geometry.h"
#include "server/game/maps/tilesets.h"

#define PIECES_MAX UINT16_MAX
#define GID_SLOTS (2 * (PIECES_MAX + 1))
#define REPEAT_REACH 2e8 /* Pixels: twice the widest world at the least scale. */
#define FRAME_MS_MAX 1e6
#define WALLS_SAMPLED 64

typedef struct gid_slot {
    uint32_t gid;
    uint16_t layer, cell; /* The slot is free unless `layer` is the present one's number. */
} gid_slot;

typedef struct picture_compiler {
    const tiled_map *map;
    const map_options *options;
    problems *problems;
    size_t known_problems;
    map_images images;
    buffer out;
    buffer layers; /* Of drawn_layer. */
    buffer pieces; /* Of the layer in hand, like the next two. */
    orr_box reach;
    uint16_t layer_number;
    gid_slot *slots;
} picture_compiler;

/* What is known of a layer that is drawn. */
typedef struct drawn_layer {
    const tiled_layer *source;
    map_layer record;
    bool has_still, has_live;
    double cover; /* The share of the map's cells that it fills. */
} drawn_layer;

static bool is_sound(const picture_compiler *self) {
    return self->problems->count == self->known_problems;
}

static bool has_room(picture_compiler *self, size_t size) {
    return is_sound(self) && (self->out.size + size <= WIRE_FILE_SIZE_MAX ||
                              PROBLEM(self->problems, self->map->place,
                                      "the map's picture is over %d MiB, at two bytes for each cell of each layer",
                                      WIRE_FILE_SIZE_MAX >> 20));
}

static uint32_t put(picture_compiler *self, const void *bytes, size_t size) {
    size_t offset = self->out.size;
    if (has_room(self, size)) buffer_append(&self->out, bytes, size);
    return (uint32_t)offset;
}

static map_span put_list(picture_compiler *self, buffer *list, size_t item_size) {
    map_span span = {put(self, list->data, list->size), (uint32_t)(list->size / item_size)};
    list->size = 0;
    return span;
}

/* ---- Pieces ---- */

/* Returns its cell. */
static uint16_t add_piece(picture_compiler *self, map_piece piece, const frame *own, orr_box box, uint32_t gid) {
    size_t count = self->pieces.size / sizeof piece;
    if (count == PIECES_MAX) {
        if (is_sound(self))
            problems_add(self->problems, self->map->place, "a layer shows over %d different tiles", PIECES_MAX);
        return 0;
    }
    for (int i = 0; i < 4; i++) {
        vec2 corner = frame_point(own, (vec2){i & 1 ? box.max_x : box.min_x, i & 2 ? box.max_y : box.min_y});
        self->reach = count || i ? box_joined(self->reach, box_around(corner, 0, 0)) : box_around(corner, 0, 0);
    }
    piece.x = (float)own->origin.x;
    piece.y = (float)own->origin.y;
    piece.heading_x = (float)own->x.x;
    piece.heading_y = (float)own->x.y;
    piece.left = (float)(gid & GID_FLIP_X ? box.max_x : box.min_x);
    piece.right = (float)(gid & GID_FLIP_X ? box.min_x : box.max_x);
    piece.top = (float)(gid & GID_FLIP_Y ? box.max_y : box.min_y);
    piece.bottom = (float)(gid & GID_FLIP_Y ? box.min_y : box.max_y);
    piece.diagonal = (gid & GID_FLIP_DIAGONAL) != 0;
    piece.live |= piece.period_ms > 1;
    buffer_append(&self->pieces, &piece, sizeof piece);
    return (uint16_t)(count + 1);
}

/* Gives a piece its frames, and finds the tile's true size. False if it has no image. A tile of a sheet is never
 * smoothed, which would blend in its neighbours. */
static bool dress(picture_compiler *self, map_piece *piece, const tiled_tileset *set, uint32_t id, vec2 *size) {
    map_frame own, frame;
    bool alone;
    if (!map_tile_image(&self->images, set, id, &own, &alone)) return false;
    *size = (vec2){own.width, own.height};
    *piece = (map_piece){.smooth_below = alone, .frames = (uint32_t)self->out.size};
    const json_node *frames = json_member(tiled_tile_of(set, id)->node, "animation");
    for (const json_node *item = frames ? frames->first : NULL; item && is_sound(self); item = item->next) {
        uint32_t shown = (uint32_t)clamp(tiled_number(item, "tileid", id), 0, GID_NUMBER);
        if (piece->period_ms > INT32_MAX || !map_tile_image(&self->images, set, shown, &frame, &alone)) continue;
        frame.end_ms = piece->period_ms += (uint32_t)clamp(tiled_number(item, "duration", 0), 1, FRAME_MS_MAX);
        put(self, &frame, sizeof frame);
    }
    if (piece->period_ms > 0) return true;
    piece->period_ms = 1;
    put(self, &own, sizeof own);
    return true;
}

/* Within the box that the tile was given. */
static orr_box fitted(const tiled_tileset *set, orr_box box, vec2 size, uint32_t gid) {
    if (strcmp(tiled_text(set->node, "fillmode"), "preserve-aspect-fit") != 0) return box;
    if (gid & GID_FLIP_DIAGONAL) size = (vec2){size.y, size.x};
    vec2 half = box_half(box);
    double scale = least(half.x / size.x, half.y / size.y);
    return box_around((vec2){box.min_x + half.x, box.min_y + half.y}, size.x * scale, size.y * scale);
}

static uint16_t cell_of(picture_compiler *self, uint32_t gid) {
    size_t at = (gid * 0x9e3779b1U >> 15) % GID_SLOTS, tries = 0;
    for (; self->slots[at].layer == self->layer_number && tries < 64; at = (at + 1) % GID_SLOTS, tries++)
        if (self->slots[at].gid == gid) return self->slots[at].cell;
    uint32_t id;
    const tiled_tileset *set = tiled_tileset_of(self->map->gids, gid, &id);
    map_piece piece;
    vec2 size;
    uint16_t cell = 0;
    if (set && dress(self, &piece, set, id, &size)) {
        orr_box box = fitted(set, tile_box(self->map, set, size, gid), size, gid);
        piece.smooth_below *= (float)(least(size.x, size.y) / least(box.max_x - box.min_x, box.max_y - box.min_y));
        cell = add_piece(self, piece, &upright, box, gid);
    }
    self->slots[at] = (gid_slot){gid, self->layer_number, cell};
    return cell;
}

/* ---- Layers ---- */

/* The least and greatest column and row that have a tile; or a box that is inside out. */
static orr_box extent_of(const tiled_layer *layer) {
    orr_box extent = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const tiled_chunk *chunk = layer->chunks; chunk < layer->chunks + layer->chunk_count; chunk++) {
        for (int64_t row = 0; row < chunk->rows; row++) {
            const uint32_t *gids = chunk->gids + row * chunk->columns;
            int64_t first = 0, last = chunk->columns - 1;
            while (first <= last && !(gids[first] & GID_NUMBER)) first++;
            while (first < last && !(gids[last] & GID_NUMBER)) last--;
            double y = (double)(chunk->row + row);
            if (first <= last)
                extent = box_joined(extent,
                                    (orr_box){(double)(chunk->column + first), y, (double)(chunk->column + last), y});
        }
    }
    return extent;
}

static void lay_axis(map_axis *axis, double first, double last, double tile, bool backwards) {
    axis->origin += (backwards ? last : first) * tile;
    axis->step = backwards ? -tile : tile;
    axis->count = (uint32_t)(last - first + 1);
}

static void add_tiles(picture_compiler *self, drawn_layer *drawn) {
    const tiled_map *map = self->map;
    const tiled_layer *layer = drawn->source;
    map_layer *record = &drawn->record;
    orr_box extent = extent_of(layer);
    if (extent.min_x > extent.max_x) return;
    const char *order = tiled_text(map->node, "renderorder");
    bool leftwards = strstr(order, "left"), upwards = strstr(order, "up");
    lay_axis(&record->x, extent.min_x, extent.max_x, map->tile.x, leftwards);
    lay_axis(&record->y, extent.min_y, extent.max_y, map->tile.y, upwards);
    size_t count = (size_t)record->x.count * record->y.count, filled = 0;
    record->x.stride = sizeof(uint16_t);
    record->y.stride = record->x.count * record->x.stride;

    uint16_t *cells = NULL;
    int64_t left = (int64_t)(leftwards ? extent.max_x : extent.min_x),
            top = (int64_t)(upwards ? extent.max_y : extent.min_y);
    for (const tiled_chunk *chunk = layer->chunks; chunk < layer->chunks + layer->chunk_count; chunk++) {
        const uint32_t *gid = chunk->gids;
        for (int64_t row = chunk->row; row < chunk->row + chunk->rows && is_sound(self); row++) {
            for (int64_t column = chunk->column; column < chunk->column + chunk->columns; column++, gid++) {
                uint16_t cell = *gid & GID_NUMBER ? cell_of(self, *gid) : 0;
                if (!cell || (!cells && !has_room(self, count * sizeof *cells))) continue;
                if (!cells) cells = mem_alloc(count, sizeof *cells);
                cells[llabs(row - top) * record->x.count + llabs(column - left)] = cell;
                filled++;
            }
        }
    }
    if (cells) record->cells = put(self, cells, count * sizeof *cells);
    drawn->cover = (double)filled / (double)(map->columns * map->rows);
    free(cells);
}

static void repeat_axis(map_axis *axis, double size, const json_node *repeats) {
    double each_way = repeats && tiled_is_true(repeats) ? ceil(REPEAT_REACH / size) : 0;
    lay_axis(axis, -each_way, each_way, size, false);
}

static void add_image(picture_compiler *self, drawn_layer *drawn) {
    const json_node *node = drawn->source->node;
    map_frame frame;
    if (!map_image(&self->images, node, &frame)) return;
    map_piece piece = {.smooth_below = 1, .frames = put(self, &frame, sizeof frame), .period_ms = 1};
    uint16_t cell = add_piece(self, piece, &upright, (orr_box){0, 0, frame.width, frame.height}, 0);
    drawn->record.cells = put(self, &cell, sizeof cell);
    repeat_axis(&drawn->record.x, frame.width, json_member(node, "repeatx"));
    repeat_axis(&drawn->record.y, frame.height, json_member(node, "repeaty"));
}

static int by_height(const void *left, const void *right) {
    const tiled_object *a = *(const tiled_object *const *)left, *b = *(const tiled_object *const *)right;
    return a->origin.y != b->origin.y ? (a->origin.y > b->origin.y) - (a->origin.y < b->origin.y) : (a > b) - (a < b);
}

static void add_objects(picture_compiler *self, drawn_layer *drawn) {
    const tiled_layer *layer = drawn->source;
    const tiled_object **order = mem_alloc(layer->object_count, sizeof(tiled_object *));
    for (size_t i = 0; i < layer->object_count; i++) order[i] = &layer->objects[i];
    if (strcmp(tiled_text(layer->node, "draworder"), "index") != 0)
        qsort(order, layer->object_count, sizeof(tiled_object *), by_height);
    buffer cells = {0};
    for (size_t i = 0; i < layer->object_count && is_sound(self); i++) {
        const tiled_object *object = order[i];
        map_piece piece;
        vec2 size;
        if (!object->tile || !dress(self, &piece, object->tileset, object->tile_id, &size)) continue;
        piece.smooth_below *= (float)least(size.x / fabs(object->size.x), size.y / fabs(object->size.y));
        piece.object = (uint32_t)object->index + 1;
        piece.live = true;
        frame own = object_frame(&upright, object);
        orr_box box = fitted(object->tileset, object_box(object), size, object->gid);
        uint16_t cell = add_piece(self, piece, &own, box, object->gid);
        buffer_append(&cells, &cell, sizeof cell);
    }
    map_span row = put_list(self, &cells, sizeof(uint16_t));
    drawn->record.cells = row.offset;
    drawn->record.x.count = row.count;
    drawn->record.x.stride = sizeof(uint16_t);
    drawn->record.y.count = 1;
    buffer_free(&cells);
    free(order);
}

/* Tint, opacity and parallax multiply down through groups. */
static map_layer look_of(const picture_compiler *self, const tiled_layer *layer) {
    double tint[4] = {1, 1, 1, 1};
    vec2 parallax = {1, 1};
    for (const tiled_layer *at = layer; at; at = at->group) {
        uint32_t colour = map_colour(tiled_text(at->node, "tintcolor"), UINT32_MAX);
        for (int i = 0; i < 4; i++) tint[i] *= (colour >> 8 * i & 255) / 255.0;
        tint[3] *= clamp(tiled_number(at->node, "opacity", 1), 0, 1);
        parallax.x *= tiled_number(at->node, "parallaxx", 1);
        parallax.y *= tiled_number(at->node, "parallaxy", 1);
    }
    const json_node *root = self->map->node;
    vec2 corner = map_corner(self->map), slide = sub2((vec2){1, 1}, parallax), origin = sub2(layer->offset, corner);
    origin.x += slide.x * (corner.x - tiled_number(root, "parallaxoriginx", 0));
    origin.y += slide.y * (corner.y - tiled_number(root, "parallaxoriginy", 0));
    map_layer record = {{origin.x, .slide = slide.x}, {origin.y, .slide = slide.y}};
    for (int i = 0; i < 4; i++) record.tint |= (uint32_t)round_int(tint[i] * 255) << 8 * i;
    return record;
}

static void add_layer(picture_compiler *self, const tiled_layer *layer) {
    drawn_layer drawn = {layer, look_of(self, layer)};
    if (!layer->visible || drawn.record.tint >> 24 == 0) return;
    self->layer_number++;
    if (layer->chunk_count > 0) {
        add_tiles(self, &drawn);
    } else if (layer->object_count > 0) {
        add_objects(self, &drawn);
    } else {
        add_image(self, &drawn);
    }
    map_piece *pieces = (void *)self->pieces.data;
    size_t count = self->pieces.size / sizeof *pieces;
    if (count == 0) return;
    orr_box reach = self->reach;
    for (size_t i = 0; i < count; i++) *(pieces[i].live ? &drawn.has_live : &drawn.has_still) = true;
    /* Where tiles overlap, their order matters. */
    if (drawn.has_live &&
        (reach.max_x - reach.min_x > self->map->tile.x || reach.max_y - reach.min_y > self->map->tile.y)) {
        for (size_t i = 0; i < count; i++) pieces[i].live = true;
        drawn.has_still = false;
    }
    drawn.record.x.reach_min = reach.min_x;
    drawn.record.x.reach_max = reach.max_x;
    drawn.record.y.reach_min = reach.min_y;
    drawn.record.y.reach_max = reach.max_y;
    drawn.record.pieces = put_list(self, &self->pieces, sizeof *pieces).offset;
    buffer_append(&self->layers, &drawn, sizeof drawn);
}

/* ---- Above and below the players ---- */

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Words end at what is no letter, and where a capital follows a small letter. */
static bool is_break(const char *name, const char *at) {
    return at == name || !is_letter(at[-1]) || !is_letter(*at) || (at[-1] >= 'a' && *at < 'a');
}

static bool has_word(const char *name, const char *const *words) {
    for (const char *at = name; *at; at++)
        for (const char *const *word = words; *word && is_break(name, at); word++)
            if (strncasecmp(at, *word, strlen(*word)) == 0 && is_break(name, at + strlen(*word))) return true;
    return false;
}

static bool is_above(const tiled_layer *layer, bool otherwise) {
    static const char *const words[] = {"above", "over",  "overhead", "overlay",  "foreground",
                                        "roof",  "roofs", "canopy",   "treetops", NULL};
    const json_node *said = tiled_property(layer->properties, "above");
    if (said) return tiled_is_true(said);
    return has_word(layer->name, words) || (layer->group ? is_above(layer->group, otherwise) : otherwise);
}

/* The players stand on the topmost layer that has spawns, but never under a floor. */
static void stack_layers(const picture_compiler *self, drawn_layer *drawn, size_t count) {
    size_t first_above = count, next = 0;
    bool has_spawns = false;
    for (const tiled_layer *layer = self->map->layers; layer; layer = layer->next) {
        bool is_drawn = next < count && drawn[next].source == layer;
        bool stood_on = is_drawn && has_spawns && (next == 0 || (drawn[next].cover >= 0.5 && !is_above(layer, false)));
        next += is_drawn;
        for (size_t i = 0; i < layer->object_count; i++) stood_on |= strcmp(layer->objects[i].class_name, "spawn") == 0;
        has_spawns |= stood_on;
        if (stood_on) first_above = next;
    }
    for (size_t i = 0; i < count; i++) drawn[i].record.above = is_above(drawn[i].source, i >= first_above);
}

static map_span put_layers(picture_compiler *self, const drawn_layer *drawn, size_t count) {
    map_layer *records = mem_alloc(2 * count, sizeof *records), *end = records, *run = NULL;
    for (uint16_t above = 0; above < 2; above++, run = NULL) {
        for (const drawn_layer *layer = drawn; layer < drawn + count; layer++) {
            if (layer->record.above != above) continue;
            if (layer->has_still) {
                if (!run || run->x.slide != layer->record.x.slide || run->y.slide != layer->record.y.slide) run = end;
                *end++ = layer->record;
                for (map_layer *member = run; member < end; member++) member->run++;
            }
            if (!layer->has_live) continue;
            *end++ = layer->record;
            run = NULL;
        }
    }
    map_span span = {put(self, records, (size_t)(end - records) * sizeof *records), (uint32_t)(end - records)};
    free(records);
    return span;
}

/* ---- Walls that have no art ---- */

static bool has_tile_at(const tiled_map *map, const tiled_layer *layer, vec2 place) {
    int64_t column = (int64_t)floor((place.x - layer->offset.x) / map->tile.x);
    int64_t row = (int64_t)floor((place.y - layer->offset.y) / map->tile.y);
    for (const tiled_chunk *chunk = layer->chunks; chunk < layer->chunks + layer->chunk_count; chunk++) {
        int64_t x = column - chunk->column, y = row - chunk->row;
        if (x >= 0 && x < chunk->columns && y >= 0 && y < chunk->rows) return chunk->gids[y * chunk->columns + x] != 0;
    }
    return false;
}

/* Plain objects mostly outline walls that are painted. But where most stand on the floor alone, they are all there is
 * to see. */
static void find_bare_walls(picture_compiler *self, const drawn_layer *drawn, size_t count, map_header *header) {
    static const char *const unseen[] = {"collision", "collisions", "collider", "colliders", NULL};
    const tiled_map *map = self->map;
    double scale = self->options->scale;
    size_t sampled = 0, painted = 0;
    buffer doors = {0};
    for (const tiled_layer *layer = map->layers; layer; layer = layer->next) {
        for (const tiled_object *object = layer->objects; object < layer->objects + layer->object_count; object++) {
            frame own = object_frame(&(frame){layer->offset, upright.x, upright.y}, object);
            orr_box box = object_box(object);
            vec2 half = box_half(box);
            vec2 centre = frame_point(&own, (vec2){box.min_x + half.x, box.min_y + half.y});
            if (strcmp(object->class_name, "door") == 0) {
                vec2 across = scale2(own.x, half.x * scale), down = scale2(own.y, half.y * scale);
                box = box_around(scale2(sub2(centre, map_corner(map)), scale), fabs(across.x) + fabs(down.x) + 1,
                                 fabs(across.y) + fabs(down.y) + 1);
                if (!object->tile || !layer->visible) buffer_append(&doors, &box, sizeof box);
            } else if (sampled < WALLS_SAMPLED && object->visible && tiled_is_solid(self->options, layer, object)) {
                bool has_art = object->tile || !layer->visible || has_word(layer->name, unseen) || drawn->cover == 0;
                for (size_t i = 1; i < count && !has_art; i++) has_art = has_tile_at(map, drawn[i].source, centre);
                sampled++;
                painted += has_art;
            }
        }
    }
    header->bare_walls = 2 * painted < sampled;
    for (size_t i = 0; i < count; i++)
        if (drawn[i].cover > 0 && tiled_is_solid(self->options, drawn[i].source, &(tiled_object){0}))
            header->bare_walls = false;
    header->bare_doors = put_list(self, &doors, sizeof(orr_box));
    buffer_free(&doors);
}

/* ---- The file ---- */

static void finish(picture_compiler *self, const char *level, manifest *files) {
    drawn_layer *drawn = (void *)self->layers.data;
    size_t count = self->layers.size / sizeof *drawn, file;
    map_header header = {MAP_MAGIC, orr_level_key(level), map_colour(tiled_text(self->map->node, "backgroundcolor"), 0),
                         .scale = self->options->scale};
    stack_layers(self, drawn, count);
    header.layers = put_layers(self, drawn, count);
    header.images = put_list(self, &self->images.used, sizeof(uint32_t));
    find_bare_walls(self, drawn, count, &header);
    memcpy(self->out.data, &header, sizeof header);
    orr_error error;
    if (is_sound(self) && !manifest_add(files, self->map->place.source, self->out.data, self->out.size, &file, &error))
        problems_add(self->problems, (place){0}, "%s", error.message);
}

bool tiled_compile_picture(const tiled_map *map, const map_options *options, const char *level, manifest *files,
                           problems *problems) {
    picture_compiler self = {map, options, problems, problems->count, {files, problems}};
    self.slots = mem_alloc(GID_SLOTS, sizeof *self.slots);
    put(&self, &(map_header){0}, sizeof(map_header));
    for (const tiled_layer *layer = map->layers; layer && is_sound(&self); layer = layer->next) add_layer(&self, layer);
    if (self.layers.size > 0 && is_sound(&self)) finish(&self, level, files);
    map_images_free(&self.images);
    buffer_free(&self.out);
    buffer_free(&self.layers);
    buffer_free(&self.pieces);
    free(self.slots);
    return is_sound(&self);
}
