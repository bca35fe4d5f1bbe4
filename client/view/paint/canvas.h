/* Smooth shapes and text on an SDL renderer, in pixels. Edges fade over one pixel, so none needs multisampling. */
#pragma once

#include <SDL.h>

#include "base/vector.h"
#include "client/view/paint/fonts.h"

/* The most corners that one shape may have. */
#define CANVAS_POINTS_MAX 1024

typedef struct color {
    uint32_t rgb;
    double alpha;
} color;

typedef struct canvas {
    SDL_Renderer *renderer;
    SDL_Texture *glow;
    fonts *fonts;
    /* For SDL's software renderer, which blends each triangle through a surface of its own: draw opaque ones without
     * blending, and thin strokes as plain lines. */
    bool thrifty;
} canvas;

typedef enum text_align { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } text_align;

typedef struct text_style {
    double size;
    color color;
    text_align align;
    bool bold;
    double width_max; /* Longer text is drawn smaller; 0 for no limit. */
    color edge;
} text_style;

/* Part of a texture. The two vectors lead from its centre to the middles of its right side and its bottom. */
typedef struct placed_image {
    SDL_Texture *texture;
    SDL_Rect part;
    bool sharp;
    orr_point centre, right, down;
} placed_image;

static inline color tint(uint32_t rgb, double alpha) {
    return (color){rgb, alpha};
}

static inline orr_point shifted(orr_point point, double x, double y) {
    return (orr_point){point.x + x, point.y + y};
}

uint32_t blend_rgb(uint32_t from, uint32_t to, double share);

/* `font_path` may be NULL. */
bool canvas_open(canvas *canvas, SDL_Renderer *renderer, const char *font_path, orr_error *error);
void canvas_close(canvas *canvas);

void canvas_clear(const canvas *canvas, color color);
void canvas_box(const canvas *canvas, orr_box box, color color);
/* Fills any shape, concave too, in one colour. Its edge is hard. */
void canvas_polygon(const canvas *canvas, const orr_point *points, size_t count, color color);
void canvas_stroke(const canvas *canvas, const orr_point *points, size_t count, bool closed, double width, color color);
void canvas_line(const canvas *canvas, orr_point from, orr_point to, double width, color color);
void canvas_arc(const canvas *canvas, orr_point centre, double radius, double from, double sweep, double width,
                color color);
void canvas_circle(const canvas *canvas, orr_point centre, double radius, double width, color color);
void canvas_disc(const canvas *canvas, orr_point centre, double radius, color color);
void canvas_rounded(const canvas *canvas, orr_box box, double radius, color fill, color edge);
/* Adds light that fades to nothing at the ellipse in the box. */
void canvas_haze(const canvas *canvas, orr_box box, color color);
/* A square texture, turned and scaled so that `right` leads from its centre to the middle of its right side. */
void canvas_image(const canvas *canvas, SDL_Texture *image, orr_point centre, orr_point right);
/* Multiplied by the colour. */
void canvas_part(const canvas *canvas, const placed_image *image, color color);

/* `at` is level with the middle of the line. Returns the width. */
double canvas_text(const canvas *canvas, orr_point at, text_style style, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
