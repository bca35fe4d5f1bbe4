#include "client/view/paint/painter.h"

#include <stdlib.h>

#include "base/memory.h"

_Static_assert(ORRC_POINTS_MAX <= CANVAS_POINTS_MAX, "A canvas must take any shape of the picture.");

static color color_of(uint32_t argb) {
    return tint(argb & 0xffffff, (argb >> 24) / 255.0);
}

static void paint_path(const canvas *canvas, const orrc_draw_list *list, const orrc_shape *shape) {
    orr_point points[ORRC_POINTS_MAX];
    for (size_t i = 0; i < shape->count; i++)
        points[i] = (orr_point){list->points[shape->first + i].x, list->points[shape->first + i].y};
    if (shape->fill) canvas_polygon(canvas, points, shape->count, color_of(shape->fill));
    if (shape->stroke)
        canvas_stroke(canvas, points, shape->count, shape->kind == ORRC_POLYGON, shape->stroke_width,
                      color_of(shape->stroke));
}

static void paint_quad(const painter *painter, const canvas *canvas, const orrc_quad *quad) {
    const asset *asset = quad->of_stamp ? NULL : &painter->assets.items[quad->image];
    placed_image image = {asset ? asset->image : painter->stamps[quad->image],
                          {(int)quad->left, (int)quad->top, (int)quad->width, (int)quad->height},
                          quad->sharp,
                          {quad->x, quad->y},
                          {quad->right_x, quad->right_y},
                          {quad->down_x, quad->down_y}};
    if (image.texture) canvas_part(canvas, &image, color_of(quad->tint));
    image.texture = asset && quad->flash ? asset->silhouette : NULL;
    if (image.texture) canvas_part(canvas, &image, color_of(quad->flash));
}

static void paint_shape(const painter *painter, const canvas *canvas, const orrc_draw_list *list,
                        const orrc_shape *shape) {
    orr_point centre = {shape->x, shape->y}, size = {shape->rx, shape->ry};
    color fill = color_of(shape->fill), stroke = color_of(shape->stroke);
    switch (shape->kind) {
    case ORRC_POLYGON:
    case ORRC_LINE:
        paint_path(canvas, list, shape);
        break;
    case ORRC_CIRCLE:
        if (shape->fill) canvas_disc(canvas, centre, size.x, fill);
        if (shape->stroke) canvas_circle(canvas, centre, size.x, shape->stroke_width, stroke);
        break;
    case ORRC_BOX:
        canvas_box(canvas, box_around(centre, size.x, size.y), fill);
        break;
    case ORRC_GLOW:
        if (!canvas->thrifty || size.x < list->width) canvas_haze(canvas, box_around(centre, size.x, size.y), fill);
        break;
    case ORRC_TEXT:
        canvas_text(canvas, centre, (text_style){size.y, fill, ALIGN_CENTRE, true, .edge = stroke}, "%.*s",
                    (int)shape->count, (const char *)list->text + shape->first);
        break;
    case ORRC_QUADS:
        for (size_t i = 0; i < shape->count; i++) paint_quad(painter, canvas, &list->quads[shape->first + i]);
        break;
    default:
        if (painter->stamps[shape->first]) canvas_image(canvas, painter->stamps[shape->first], centre, size);
    }
}

void painter_paint(const painter *painter, const canvas *canvas, const orrc_draw_list *list, orr_point corner) {
    SDL_RenderSetViewport(canvas->renderer,
                          &(SDL_Rect){(int)corner.x, (int)corner.y, (int)list->width, (int)list->height});
    /* The nebula at the back and the ring's haze fill the window, and would be most of a software renderer's work. */
    size_t first = 0;
    while (canvas->thrifty && first < list->shape_count && list->shapes[first].kind == ORRC_STAMP) first++;
    for (size_t i = first; i < list->shape_count; i++) paint_shape(painter, canvas, list, &list->shapes[i]);
    SDL_RenderSetViewport(canvas->renderer, NULL);
}

/* What is painted on a clear target has been multiplied by its alpha, and blending would multiply it again. */
static void divide_by_alpha(uint8_t *pixels, size_t pixel_count) {
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * pixel_count; pixel += 4)
        for (int i = 0; i < 3 && pixel[3] > 0 && pixel[3] < 255; i++)
            pixel[i] = (uint8_t)SDL_min(255, 255 * pixel[i] / pixel[3]);
}

static SDL_Texture *paint_stamp(const painter *painter, canvas canvas, const orrc_draw_list *list) {
    SDL_Renderer *renderer = canvas.renderer;
    int width = (int)list->width, height = (int)list->height;
    SDL_Texture *target = SDL_GetRenderTarget(renderer);
    SDL_Texture *draft = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET, width, height);
    if (!draft) return NULL;
    SDL_SetRenderTarget(renderer, draft);
    canvas.thrifty = false;
    canvas_clear(&canvas, tint(0, 0));
    painter_paint(painter, &canvas, list, (orr_point){0, 0});
    uint8_t *pixels = mem_alloc((size_t)list->width * list->height, 4);
    SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_BGRA32, pixels, 4 * width);
    SDL_SetRenderTarget(renderer, target);
    SDL_DestroyTexture(draft);

    divide_by_alpha(pixels, (size_t)list->width * list->height);
    SDL_Texture *stamp = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_BGRA32, SDL_TEXTUREACCESS_STATIC, width, height);
    SDL_UpdateTexture(stamp, NULL, pixels, 4 * width);
    SDL_SetTextureBlendMode(stamp, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(stamp, SDL_ScaleModeLinear);
    free(pixels);
    return stamp;
}

void painter_prepare(painter *painter, const canvas *canvas, const orrc_draw_data *picture) {
    if (picture->stamp_revision != painter->stamp_revision) painter_free_stamps(painter);
    painter->stamp_revision = picture->stamp_revision;
    painter->stamps = mem_grow(painter->stamps, &painter->stamp_capacity, picture->stamp_count, sizeof(SDL_Texture *));
    for (; painter->stamp_count < picture->stamp_count; painter->stamp_count++)
        painter->stamps[painter->stamp_count] = paint_stamp(painter, *canvas, &picture->stamps[painter->stamp_count]);
}

void painter_free_stamps(painter *painter) {
    for (size_t i = 0; i < painter->stamp_count; i++)
        if (painter->stamps[i]) SDL_DestroyTexture(painter->stamps[i]);
    free(painter->stamps);
    painter->stamps = NULL;
    painter->stamp_count = painter->stamp_capacity = 0;
}
