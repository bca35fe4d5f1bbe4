/* A Tiled map, as it is whichever way it was saved: groups are flattened, chunks are decoded, and templates and
 * tilesets are filled in. Lengths are the map's pixels. */
#pragma once

#include "base/vector.h"
#include "proto/json/reader.h"

#define TILED_FILE_BYTES_MAX ((size_t)128 << 20) /* Of a map with its tilesets and templates. */
#define TILED_VALUES_MAX 4000000                 /* In those files, apart from tiles. */
#define TILED_FILES_MAX 4096
#define TILED_LAYERS_MAX 4096
#define TILED_AREA_MAX (4096 * 4096)
#define TILED_TILES_MAX (4 * TILED_AREA_MAX) /* In all layers. */
#define TILED_OBJECTS_MAX 65536
#define TILED_POINTS_MAX 1000000
#define TILED_PROPERTIES_MAX 1024 /* Of one thing. */

/* The high bits of a gid. A tile is flipped across its diagonal first. */
#define GID_FLIP_X 0x80000000U
#define GID_FLIP_Y 0x40000000U
#define GID_FLIP_DIAGONAL 0x20000000U
#define GID_NUMBER 0x0fffffffU

/* A list of JSON values, each with its key, in order of key. */
typedef const json_node *tiled_properties;

typedef enum tiled_form { TILED_BOX, TILED_ELLIPSE, TILED_CAPSULE, TILED_POLYGON, TILED_LINE, TILED_MARK } tiled_form;

typedef struct tiled_object {
    place place;
    int64_t id;
    size_t index; /* Among the map's objects, in id order. */
    const char *name, *class_name;
    tiled_form form;
    vec2 origin, size;
    double rotation; /* Degrees clockwise about the origin. */
    bool visible;
    orr_points points;                   /* From the origin. */
    tiled_properties properties[3];      /* Its own, which outrank its template's, which outrank its tile's. */
    const struct tiled_tileset *tileset; /* NULL unless it is a tile, like the next. */
    const struct tiled_tile *tile;
    uint32_t gid, tile_id;
} tiled_object;

typedef struct tiled_tile {
    uint32_t id;
    const char *class_name;
    vec2 size;
    tiled_properties properties;
    const tiled_object *shapes;
    size_t shape_count;
    const json_node *node; /* For its image and animation. */
} tiled_tile;

typedef struct tiled_tileset {
    vec2 offset;
    vec2 anchor; /* Where a tile object's origin is, as a share of its size. */
    bool fits_grid;
    tiled_tile plain;  /* Stands for every tile that is not listed. */
    tiled_tile *tiles; /* In id order. */
    size_t tile_count;
    const json_node *node; /* For its image, whose path starts from the node's own source. */
} tiled_tileset;

typedef struct tiled_gid_range {
    uint32_t first;
    const tiled_tileset *tileset;
} tiled_gid_range;

typedef struct tiled_gids {
    tiled_gid_range *ranges; /* In rising order. */
    size_t count;
} tiled_gids;

typedef struct tiled_chunk {
    int64_t column, row, columns, rows;
    const uint32_t *gids;
} tiled_chunk;

typedef struct tiled_layer {
    place place;
    const char *name;
    const struct tiled_layer *group; /* Or NULL. */
    vec2 offset;                     /* With its groups', like the next. */
    bool visible;
    tiled_properties properties;
    tiled_chunk *chunks;
    tiled_object *objects;
    size_t chunk_count, object_count;
    const json_node *node;
    const struct tiled_layer *next;
} tiled_layer;

typedef struct tiled_map {
    place place;
    vec2 tile;
    int64_t column, row, columns, rows; /* Its stated size; and if it is infinite, every tile outside that. */
    tiled_gids gids;
    const tiled_layer *layers; /* From the bottom up. A group comes before what it holds. */
    size_t object_count;
    const json_node *node;
    arena memory;
} tiled_map;

/* ---- tiled.c ---- */

/* Free the map's memory whatever the outcome, but only after reading the problems, whose places are in it. */
bool tiled_read(tiled_map *map, const char *path, problems *problems);
/* The same for bytes, which may name no other file. */
bool tiled_parse(tiled_map *map, const void *bytes, size_t size, problems *problems);
/* NULL for a gid that is in no tileset. `id` is its tile's. */
const tiled_tileset *tiled_tileset_of(tiled_gids gids, uint32_t gid, uint32_t *id);
const tiled_tile *tiled_tile_of(const tiled_tileset *set, uint32_t id);
const json_node *tiled_property(tiled_properties properties, const char *name);
/* Of a member; "" or `fallback` unless it is one. */
const char *tiled_text(const json_node *object, const char *key);
double tiled_number(const json_node *object, const char *key, double fallback);
/* These take text too, since XML has only text. What is no number, or is NULL, gives NaN. */
double tiled_as_number(const json_node *value);
bool tiled_is_true(const json_node *value);

/* ---- document.c ---- */

/* TMX, TSX, TX or JSON, as a tree in the form of Tiled's JSON, in which any number may be text and a list of tiles is
 * CSV. It changes the bytes, and takes the values that it makes from `values_left`. */
const json_node *tiled_document(buffer *bytes, const char *source, size_t *values_left, arena *memory,
                                problems *problems);

/* ---- tile_data.c ---- */

/* Decodes exactly `count` gids. The encoding and the compression are "" for none. */
bool tiled_decode(const char *data, const char *encoding, const char *compression, uint32_t *gids, size_t count,
                  orr_error *error);

/* ---- compile.c ---- */

typedef struct map_options {
    const char *name;
    orr_texts solid;
    double scale;
} map_options;

bool tiled_is_solid(const map_options *options, const tiled_layer *layer, const tiled_object *object);
/* An item for map.levels, which the caller frees; or NULL. */
char *tiled_compile(const tiled_map *map, const map_options *options, problems *problems);

/* ---- picture.c ---- */

struct manifest;
/* Adds the map's images and its picture, if it shows any, to the manifest. `level` is what it compiled to. */
bool tiled_compile_picture(const tiled_map *map, const map_options *options, const char *level, struct manifest *files,
                           problems *problems);
