/* From Tiled's shapes, however they are turned, flipped and stretched, to walls. */
#pragma once

#include "server/game/maps/tiled.h"

/* Takes a point (u, v) to origin + u × x + v × y. */
typedef struct frame {
    vec2 origin, x, y;
} frame;

static inline vec2 frame_point(const frame *frame, vec2 point) {
    return add2(frame->origin, add2(scale2(frame->x, point.x), scale2(frame->y, point.y)));
}

static const frame upright = {.x = {1, 0}, .y = {0, 1}};

static inline vec2 box_half(orr_box box) {
    return (vec2){(box.max_x - box.min_x) / 2, (box.max_y - box.min_y) / 2};
}

/* Starts as {0}. */
typedef struct wall_list {
    orr_wall *items;
    size_t count, capacity;
    size_t work; /* Shapes and corners so far, for the caller to limit. */
    arena corners;
} wall_list;

/* Where the world's corner is in Tiled. */
static inline vec2 map_corner(const tiled_map *map) {
    return (vec2){(double)map->column * map->tile.x, (double)map->row * map->tile.y};
}

/* What a tile of that size covers in the first cell, on whose bottom left corner it stands. */
orr_box tile_box(const tiled_map *map, const tiled_tileset *set, vec2 size, uint32_t gid);
/* An object's own frame, which is turned about its origin. */
frame object_frame(const frame *outer, const tiled_object *object);
/* What it covers in that frame. */
orr_box object_box(const tiled_object *object);

/* Whether a tile or an object is low by its own properties, or else `otherwise`. */
bool is_low(tiled_properties properties, bool otherwise);
void walls_add_box(wall_list *walls, const frame *frame, orr_box box, bool low);
/* Its collision shapes, for a tile that is drawn in `box` with the flips of `gid`. */
void walls_add_tile(wall_list *walls, const frame *outer, const tiled_tile *tile, uint32_t gid, orr_box box, bool low);
void walls_add_object(wall_list *walls, const frame *outer, const tiled_object *object, bool low);
