/* An image and the frames in it. */
#pragma once

#include "server/game/art/manifest.h"

#define SHEET_CELS_MAX 65536 /* Of a sheet, and of all a game's animations together. */
#define USUAL_FRAME_MS 100

typedef struct cel {
    int64_t x, y, width, height, left, top, ms; /* As in docs/protocol.md. */
} cel;

/* The frames from one index to another, which may be lower. */
typedef struct run {
    const char *name;
    size_t from, to;
    bool and_back;
} run;

typedef struct sheet {
    image image;
    int64_t width, height; /* Of a frame. */
    cel *cels;
    run *tags;
    size_t cel_count, tag_count;
    arena memory; /* The caller frees it. */
} sheet;

/* Reads the JSON that Aseprite exports, as a hash or an array, and adds the image that it names. */
bool sheet_read(sheet *self, const char *path, manifest *manifest, orr_error *error);
/* Cuts its image into frames of its size, row after row. */
bool sheet_cut(sheet *self, orr_error *error);
