/* Paints the picture's draw lists on a canvas. */
#pragma once

#include "client/core/orrery_client.h"
#include "client/core/picture/orrery_picture.h"
#include "client/view/paint/assets.h"
#include "client/view/paint/canvas.h"

/* Starts as {0}. */
typedef struct painter {
    assets assets;
    SDL_Texture **stamps; /* NULL for one that the renderer could not make. */
    size_t stamp_count, stamp_capacity;
    uint32_t stamp_revision;
} painter;

/* Paints any new stamps. Call it before the frame's lists. */
void painter_prepare(painter *painter, const canvas *canvas, const orrc_draw_data *picture);
/* `corner` is where the list's top left goes. */
void painter_paint(const painter *painter, const canvas *canvas, const orrc_draw_list *list, orr_point corner);
void painter_free_stamps(painter *painter);
