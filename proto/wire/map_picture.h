/* A map's picture, ready to draw: one of a game's files. It starts with a map_header, and the rest is found by offsets
 * in bytes from there. Records are these structs as they lie in memory, little-endian and not aligned. Lengths are the
 * map's pixels, from the world's corner. Only a core of the same release need read it, so a change takes a new magic.
 */
#pragma once

#include "base/vector.h"

#define MAP_MAGIC 0x3170616dU /* "map1" */

typedef struct map_span {
    uint32_t offset, count;
} map_span;

typedef struct map_header {
    uint32_t magic;
    uint32_t level_key;  /* As in orr_status. */
    uint32_t background; /* 0xAARRGGBB, or 0 to keep the game's. */
    uint32_t bare_walls; /* Whether the walls have no art. */
    map_span layers;     /* From the bottom up. */
    map_span images;     /* A uint32_t for each of the manifest's files that it needs. */
    map_span bare_doors; /* An orr_box in the world's units, around each door that has no art. */
    double scale;        /* Units to a pixel. */
} map_header;

/* How cells lie along x or y, in the order that they are drawn. */
typedef struct map_axis {
    double origin, step;         /* Cell n is at origin + n × step… */
    double reach_min, reach_max; /* …and no piece reaches further from there than this. */
    double slide;                /* The share of the camera's place by which it moves. */
    uint32_t count;
    uint32_t stride; /* Bytes from a cell to the next; 0 if they all are one. */
} map_axis;

/* Tiles, an image or objects, all as a grid. Objects are a row with no step. */
typedef struct map_layer {
    map_axis x, y;
    uint32_t cells;  /* Each is a uint16_t: the number of its piece from 1, or 0. */
    uint32_t pieces; /* Of map_piece. */
    uint32_t tint;
    uint16_t run;   /* If its still pieces are to be drawn: how many layers from it on may be merged. If its live, 0. */
    uint16_t above; /* The players. */
} map_layer;

typedef struct map_piece {
    float x, y, heading_x, heading_y; /* A frame, from the cell's place… */
    float left, top, right, bottom;   /* …and a box in that, whose sides are swapped for a flip. */
    float smooth_below;               /* Screen pixels to one of the map's. */
    uint32_t frames, period_ms;       /* The period is 1 if it has one frame. */
    uint32_t object;                  /* Its index among the level's objects, from 1; or 0. */
    uint16_t diagonal;
    uint16_t live; /* It may change, or must stay in order with one that does. */
} map_piece;

typedef struct map_frame {
    uint32_t image, left, top, width, height;
    uint32_t end_ms;
} map_frame;

_Static_assert(sizeof(map_header) == 48 && sizeof(map_layer) == 112 && sizeof(map_piece) == 52, "No padding.");
