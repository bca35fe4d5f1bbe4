/* The images of a map's tilesets and image layers, which are read when something first shows them. */
#pragma once

#include "proto/wire/map_picture.h"
#include "server/game/art/manifest.h"
#include "server/game/maps/tiled.h"

/* Starts with its first two members. */
typedef struct map_images {
    manifest *files; /* That they are added to. */
    problems *problems;
    buffer known;
    buffer used; /* Of uint32_t: their indices in `files`. */
} map_images;

/* All of the image that a tileset, a tile or a layer names. False if it names none, or after a problem. */
bool map_image(map_images *self, const json_node *owner, map_frame *frame);
/* The part of an image that is that tile. `alone` says whether it has the image to itself. */
bool map_tile_image(map_images *self, const tiled_tileset *set, uint32_t id, map_frame *frame, bool *alone);
void map_images_free(map_images *self);
/* Of Tiled's "#RRGGBB" or "#AARRGGBB". */
uint32_t map_colour(const char *text, uint32_t fallback);
