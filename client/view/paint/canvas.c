#include "client/view/paint/canvas.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

#define GLOW_SIZE 128
#define CORNER_POINTS 5
#define CIRCLE_POINTS_MAX 256
#define MITRE_MAX 2.5
#define THIN_WIDTH 1.5
/* A stroke is four rails side by side: clear, solid, solid, clear. */
#define RAILS 4

uint32_t blend_rgb(uint32_t from, uint32_t to, double share) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        mixed |= (uint32_t)lround(lerp(from >> shift & 255, to >> shift & 255, clamp(share, 0, 1))) << shift;
    }
    return mixed;
}

static SDL_Color to_sdl(color color) {
    Uint8 alpha = (Uint8)lround(255 * clamp(color.alpha, 0, 1));
    return (SDL_Color){(Uint8)(color.rgb >> 16), (Uint8)(color.rgb >> 8), (Uint8)color.rgb, alpha};
}

static SDL_Vertex vertex(orr_point at, color color) {
    return (SDL_Vertex){.position = {(float)at.x, (float)at.y}, .color = to_sdl(color)};
}

static SDL_FRect rectangle(orr_box box) {
    return (SDL_FRect){(float)box.min_x, (float)box.min_y, (float)(box.max_x - box.min_x),
                       (float)(box.max_y - box.min_y)};
}

static orr_point polar(orr_point centre, double angle, double distance) {
    return shifted(centre, cos(angle) * distance, sin(angle) * distance);
}

static void shade_texture(SDL_Texture *texture, color color) {
    SDL_Color shade = to_sdl(color);
    SDL_SetTextureColorMod(texture, shade.r, shade.g, shade.b);
    SDL_SetTextureAlphaMod(texture, shade.a);
}

/* Leaves out the texels that are outside the viewport, because the software renderer scales all before it clips. */
static void stamp(const canvas *canvas, SDL_Texture *texture, orr_box box, color color) {
    SDL_Rect viewport, part = {0};
    SDL_RenderGetViewport(canvas->renderer, &viewport);
    SDL_QueryTexture(texture, NULL, NULL, &part.w, &part.h);
    orr_point texel = {(box.max_x - box.min_x) / part.w, (box.max_y - box.min_y) / part.h};
    part.x = (int)clamp(-box.min_x / texel.x - 1, 0, part.w);
    part.y = (int)clamp(-box.min_y / texel.y - 1, 0, part.h);
    part.w = (int)clamp((viewport.w - box.min_x) / texel.x + 2, 0, part.w) - part.x;
    part.h = (int)clamp((viewport.h - box.min_y) / texel.y + 2, 0, part.h) - part.y;
    if (part.w <= 0 || part.h <= 0) return;
    orr_point min = {box.min_x + part.x * texel.x, box.min_y + part.y * texel.y};
    SDL_FRect where = rectangle((orr_box){min.x, min.y, min.x + part.w * texel.x, min.y + part.h * texel.y});
    shade_texture(texture, color);
    SDL_RenderCopyF(canvas->renderer, texture, &part, &where);
}

static SDL_Texture *make_glow(SDL_Renderer *renderer) {
    uint32_t pixels[GLOW_SIZE][GLOW_SIZE];
    for (int y = 0; y < GLOW_SIZE; y++) {
        for (int x = 0; x < GLOW_SIZE; x++) {
            double distance = fmin(hypot(2.0 * x / (GLOW_SIZE - 1) - 1, 2.0 * y / (GLOW_SIZE - 1) - 1), 1);
            double light = pow(1 - distance, 2.2);
            pixels[y][x] = (uint32_t)lround(255 * light) << 24 | 0xffffff;
        }
    }
    SDL_Texture *glow =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, GLOW_SIZE, GLOW_SIZE);
    if (!glow) return NULL;
    SDL_UpdateTexture(glow, NULL, pixels, sizeof pixels[0]);
    SDL_SetTextureBlendMode(glow, SDL_BLENDMODE_ADD);
    SDL_SetTextureScaleMode(glow, SDL_ScaleModeLinear);
    return glow;
}

bool canvas_open(canvas *canvas, SDL_Renderer *renderer, const char *font_path, orr_error *error) {
    *canvas = (struct canvas){.renderer = renderer, .glow = make_glow(renderer)};
    if (!canvas->glow) return FAIL(error, "cannot make a texture: %s", SDL_GetError());
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    canvas->fonts = fonts_open(renderer, font_path, error);
    return canvas->fonts != NULL;
}

void canvas_close(canvas *canvas) {
    fonts_close(canvas->fonts);
    if (canvas->glow) SDL_DestroyTexture(canvas->glow);
    *canvas = (struct canvas){0};
}

static void choose(const canvas *canvas, color color) {
    SDL_Color shade = to_sdl(color);
    SDL_SetRenderDrawColor(canvas->renderer, shade.r, shade.g, shade.b, shade.a);
}

void canvas_clear(const canvas *canvas, color color) {
    choose(canvas, color);
    SDL_RenderClear(canvas->renderer);
}

void canvas_box(const canvas *canvas, orr_box box, color color) {
    /* On whole pixels, so a speck of less than one is fainter instead. */
    color.alpha *= fmin(box.max_x - box.min_x, 1) * fmin(box.max_y - box.min_y, 1);
    double x = round(box.min_x), y = round(box.min_y);
    SDL_FRect where = rectangle((orr_box){x, y, fmax(round(box.max_x), x + 1), fmax(round(box.max_y), y + 1)});
    choose(canvas, color);
    SDL_RenderFillRectF(canvas->renderer, &where);
}

static void fill(const canvas *canvas, const SDL_Vertex *vertices, size_t count, bool opaque) {
    if (canvas->thrifty && opaque) SDL_SetRenderDrawBlendMode(canvas->renderer, SDL_BLENDMODE_NONE);
    SDL_RenderGeometry(canvas->renderer, NULL, vertices, (int)count, NULL, 0);
    SDL_SetRenderDrawBlendMode(canvas->renderer, SDL_BLENDMODE_BLEND);
}

/* Of a convex shape. */
static void fan(const canvas *canvas, const orr_point *points, size_t count, color color) {
    SDL_Vertex vertices[3 * CANVAS_POINTS_MAX], *next = vertices;
    for (size_t i = 1; i + 1 < count; i++) {
        *next++ = vertex(points[0], color);
        *next++ = vertex(points[i], color);
        *next++ = vertex(points[i + 1], color);
    }
    if (next > vertices) fill(canvas, vertices, (size_t)(next - vertices), color.alpha >= 1);
}

/* Where an edge crosses the top and the bottom of a band. */
typedef struct crossing {
    double top_x, bottom_x;
} crossing;

static int by_middle(const void *a, const void *b) {
    const crossing *first = a, *second = b;
    double difference = first->top_x + first->bottom_x - second->top_x - second->bottom_x;
    return (difference > 0) - (difference < 0);
}

static void fill_band(const canvas *canvas, const orr_point *points, size_t count, double top, double bottom,
                      color color) {
    crossing crossings[CANVAS_POINTS_MAX];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        orr_point a = points[i], b = points[(i + 1) % count];
        if ((a.y <= top) == (b.y <= top)) continue;
        crossings[found++] =
            (crossing){lerp(a.x, b.x, (top - a.y) / (b.y - a.y)), lerp(a.x, b.x, (bottom - a.y) / (b.y - a.y))};
    }
    qsort(crossings, found, sizeof *crossings, by_middle);
    for (size_t i = 0; i + 1 < found; i += 2) {
        orr_point corners[] = {{crossings[i].top_x, top},
                               {crossings[i + 1].top_x, top},
                               {crossings[i + 1].bottom_x, bottom},
                               {crossings[i].bottom_x, bottom}};
        fan(canvas, corners, 4, color);
    }
}

static bool is_convex(const orr_point *points, size_t count) {
    bool left = false, right = false;
    for (size_t i = 0; i < count; i++) {
        orr_point next = points[(i + 1) % count];
        double turn = cross2(sub2(next, points[i]), sub2(points[(i + 2) % count], next));
        left |= turn <= 0;
        right |= turn >= 0;
    }
    return count == 3 || !(left && right);
}

/* Between the heights of two successive corners, a concave shape is a row of trapezoids. */
void canvas_polygon(const canvas *canvas, const orr_point *points, size_t count, color color) {
    assert(count <= CANVAS_POINTS_MAX);
    if (is_convex(points, count)) {
        fan(canvas, points, count, color);
        return;
    }
    for (double top = -INFINITY;;) {
        double bottom = INFINITY;
        for (size_t i = 0; i < count; i++)
            if (points[i].y > top) bottom = fmin(bottom, points[i].y);
        if (bottom == INFINITY) return;
        fill_band(canvas, points, count, top, bottom, color);
        top = bottom;
    }
}

static orr_point normal_of(orr_point from, orr_point to) {
    double length = fmax(hypot(to.x - from.x, to.y - from.y), 1e-9);
    return (orr_point){(from.y - to.y) / length, (to.x - from.x) / length};
}

/* The way across a stroke at one of its points, lengthened at a corner to keep the width. */
static orr_point mitre(const orr_point *points, size_t count, size_t index, bool closed) {
    orr_point before = normal_of(points[(index + count - 1) % count], points[index]);
    orr_point after = normal_of(points[index], points[(index + 1) % count]);
    if (!closed && index == 0) return after;
    if (!closed && index == count - 1) return before;
    orr_point mean = scale2(add2(before, after), 0.5);
    return scale2(mean, 1 / fmax(dot2(mean, mean), 1 / (MITRE_MAX * MITRE_MAX)));
}

static void stroke_plainly(const canvas *canvas, const orr_point *points, size_t count, bool closed, color color) {
    SDL_FPoint path[CANVAS_POINTS_MAX + 1];
    for (size_t i = 0; i <= count; i++) path[i] = vertex(points[i % count], color).position;
    choose(canvas, color);
    SDL_RenderDrawLinesF(canvas->renderer, path, (int)(count + closed));
}

void canvas_stroke(const canvas *canvas, const orr_point *points, size_t count, bool closed, double width,
                   color color) {
    assert(count <= CANVAS_POINTS_MAX);
    if (count < 2) return;
    if (canvas->thrifty && width <= THIN_WIDTH) {
        stroke_plainly(canvas, points, count, closed, tint(color.rgb, color.alpha * fmin(width, 1)));
        return;
    }
    SDL_Vertex vertices[RAILS * CANVAS_POINTS_MAX];
    double core = fmax(width - 1, 0) / 2;
    const double offsets[RAILS] = {-core - 1, -core, core, core + 1};
    for (size_t i = 0; i < count; i++) {
        orr_point across = mitre(points, count, i, closed);
        for (size_t rail = 0; rail < RAILS; rail++) {
            double alpha = rail == 0 || rail == RAILS - 1 ? 0 : color.alpha * fmin(width, 1);
            orr_point at = add2(points[i], scale2(across, offsets[rail]));
            vertices[RAILS * i + rail] = vertex(at, tint(color.rgb, alpha));
        }
    }
    int indices[6 * (RAILS - 1) * CANVAS_POINTS_MAX], *next = indices;
    for (size_t i = 0; i < count - !closed; i++) {
        for (int rail = 0; rail < RAILS - 1; rail++, next += 6) {
            int here = RAILS * (int)i + rail, there = RAILS * (int)((i + 1) % count) + rail;
            memcpy(next, (int[]){here, here + 1, there + 1, here, there + 1, there}, 6 * sizeof *next);
        }
    }
    SDL_RenderGeometry(canvas->renderer, NULL, vertices, (int)(RAILS * count), indices, (int)(next - indices));
}

void canvas_line(const canvas *canvas, orr_point from, orr_point to, double width, color color) {
    canvas_stroke(canvas, (orr_point[]){from, to}, 2, false, width, color);
}

/* Both ends are among the points. Returns how many there are. */
static size_t trace_arc(orr_point centre, double radius, double from, double sweep,
                        orr_point points[CIRCLE_POINTS_MAX]) {
    size_t count = (size_t)clamp(6 * sqrt(radius), 8, CIRCLE_POINTS_MAX);
    for (size_t i = 0; i < count; i++)
        points[i] = polar(centre, from + sweep * (double)i / (double)(count - 1), radius);
    return count;
}

void canvas_arc(const canvas *canvas, orr_point centre, double radius, double from, double sweep, double width,
                color color) {
    orr_point points[CIRCLE_POINTS_MAX];
    canvas_stroke(canvas, points, trace_arc(centre, radius, from, sweep, points), false, width, color);
}

void canvas_circle(const canvas *canvas, orr_point centre, double radius, double width, color color) {
    orr_point points[CIRCLE_POINTS_MAX];
    canvas_stroke(canvas, points, trace_arc(centre, radius, 0, TAU, points) - 1, true, width, color);
}

void canvas_disc(const canvas *canvas, orr_point centre, double radius, color color) {
    orr_point points[CIRCLE_POINTS_MAX];
    size_t count = trace_arc(centre, fmax(radius - 0.5, 0.3), 0, TAU, points) - 1;
    fan(canvas, points, count, color);
    canvas_stroke(canvas, points, count, true, 1, color);
}

void canvas_rounded(const canvas *canvas, orr_box box, double radius, color fill, color edge) {
    radius = fmin(radius, fmin(box.max_x - box.min_x, box.max_y - box.min_y) / 2.01);
    if (radius <= 0) return;
    orr_point points[4 * CORNER_POINTS];
    for (int corner = 0; corner < 4; corner++) {
        orr_point centre = {corner == 0 || corner == 3 ? box.max_x - radius : box.min_x + radius,
                            corner < 2 ? box.max_y - radius : box.min_y + radius};
        for (int i = 0; i < CORNER_POINTS; i++) {
            points[corner * CORNER_POINTS + i] = polar(centre, (corner + i / (CORNER_POINTS - 1.0)) * TAU / 4, radius);
        }
    }
    fan(canvas, points, 4 * CORNER_POINTS, fill);
    canvas_stroke(canvas, points, 4 * CORNER_POINTS, true, 1, edge);
}

void canvas_haze(const canvas *canvas, orr_box box, color color) {
    stamp(canvas, canvas->glow, box, color);
}

void canvas_image(const canvas *canvas, SDL_Texture *image, orr_point centre, orr_point right) {
    orr_box box = box_around(centre, length2(right), length2(right));
    if (right.y == 0 && right.x > 0) {
        stamp(canvas, image, box, tint(0xffffff, 1));
        return;
    }
    SDL_FRect where = rectangle(box);
    SDL_RenderCopyExF(canvas->renderer, image, NULL, &where, atan2(right.y, right.x) * 360 / TAU, NULL, SDL_FLIP_NONE);
}

void canvas_part(const canvas *canvas, const placed_image *image, color color) {
    SDL_ScaleMode was, mode = image->sharp ? SDL_ScaleModeNearest : SDL_ScaleModeLinear;
    SDL_GetTextureScaleMode(image->texture, &was);
    if (was != mode) {
        SDL_RenderFlush(canvas->renderer); /* The mode would also reach what is waiting to be drawn. */
        SDL_SetTextureScaleMode(image->texture, mode);
    }
    shade_texture(image->texture, color);
    /* Flips are exact, where a half turn might not be. */
    orr_point right = scale2(image->right, image->right.x < 0 ? -1 : 1);
    int flips = (image->right.x < 0) * SDL_FLIP_HORIZONTAL | (cross2(right, image->down) < 0) * SDL_FLIP_VERTICAL;
    SDL_FRect where = rectangle(box_around(image->centre, length2(right), length2(image->down)));
    SDL_RenderCopyExF(canvas->renderer, image->texture, &image->part, &where, atan2(right.y, right.x) * 360 / TAU, NULL,
                      (SDL_RendererFlip)flips);
}

double canvas_text(const canvas *canvas, orr_point at, text_style style, const char *format, ...) {
    char text[FONTS_TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);

    lettering line = fonts_letter(canvas->fonts, text, style.size, style.bold);
    if (style.width_max > 0 && line.width > style.width_max) {
        line = fonts_letter(canvas->fonts, text, floor(style.size * style.width_max / line.width), style.bold);
        line.width = fmin(line.width, floor(style.width_max)); /* Fonts have a least size, so it may need squeezing. */
    }
    if (!line.texture) return 0;
    double x = round(at.x - line.width * (double)style.align / 2), y = round(at.y - line.height / 2);
    orr_box box = {x, y, x + line.width, y + line.height};
    for (int i = 0; i < 4 && style.edge.alpha > 0; i++) {
        orr_point by = {x + (i & 1 ? 1 : -1), y + (i & 2 ? 1 : -1)};
        stamp(canvas, line.texture, (orr_box){by.x, by.y, by.x + line.width, by.y + line.height}, style.edge);
    }
    stamp(canvas, line.texture, (orr_box){x + 1, y + 1, box.max_x + 1, box.max_y + 1}, tint(0, style.color.alpha / 2));
    stamp(canvas, line.texture, box, style.color);
    return line.width;
}
