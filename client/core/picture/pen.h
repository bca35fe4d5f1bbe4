/* Adds shapes to a draw list. A pen has a frame of its own, so that a thing is described about its middle and in its
 * own units. What is wholly outside the list is dropped and what reaches far outside is cut, so a painter never meets
 * a huge number, however large the thing. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "base/vector.h"
#include "client/core/orrery_client.h"
#include "client/core/picture/orrery_picture.h"

/* The most corners that a polygon may be given. */
#define CORNERS_MAX 256
#define OPAQUE 0xff000000
#define ORIGIN ((vec2){0, 0})
#define POINTS(array) (array), COUNT_OF(array)

/* Starts as {0}. */
typedef struct draw_list {
    double width, height;
    buffer shapes, points, text, quads;
} draw_list;

typedef struct pen {
    draw_list *list;
    vec2 origin;  /* In pixels. */
    vec2 heading; /* Of its +x, as a unit vector. */
    double scale; /* Pixels to a unit. */
} pen;

/* Empties the list, and returns a pen in its pixels. */
pen draw_list_begin(draw_list *list, double width, double height);
orrc_draw_list draw_list_read(const draw_list *list);
void draw_list_free(draw_list *list);

/* A pen whose origin is at `place`, and whose unit is `scale` of this one's. */
pen pen_moved(const pen *pen, vec2 place, double scale);
vec2 pen_pixel(const pen *pen, vec2 place);
vec2 nearest_pixel(vec2 pixel);
/* Whether anything within `reach` of its origin is in the list's rectangle. */
bool pen_shows(const pen *pen, double reach);

void pen_polygon(const pen *pen, const vec2 *corners, size_t count, uint32_t fill, uint32_t stroke, double width);
/* Fills the part of a polygon where the dot product with `across` is between `from` and `to`. */
void pen_band(const pen *pen, const vec2 *corners, size_t count, vec2 across, double from, double to, uint32_t fill);
void pen_rectangle(const pen *pen, orr_box box, uint32_t fill, uint32_t stroke, double width);
void pen_line(const pen *pen, const vec2 *points, size_t count, uint32_t stroke, double width);
void pen_circle(const pen *pen, vec2 centre, double radius, uint32_t fill, uint32_t stroke, double width);
/* These three stay upright, however the pen is turned. */
void pen_box(const pen *pen, orr_box box, uint32_t fill);
void pen_glow(const pen *pen, vec2 centre, double rx, double ry, uint32_t fill);
void pen_text(const pen *pen, vec2 centre, double size, uint32_t fill, const char *text);
/* About the origin, reaching `half` each way. */
void pen_stamp(const pen *pen, uint32_t stamp, double half);
/* Lays a quad on a box, which turns with the pen, and flips the quad where its least side is the greater. Before
 * that, `diagonal` swaps the quad's axes. One that is not turned ends on whole pixels, so that neighbours meet with
 * no seam. */
void pen_quad(const pen *pen, orrc_quad quad, orr_box box, bool diagonal);

uint32_t rgba(uint32_t rgb, double alpha);
uint32_t rgb_mix(uint32_t from, uint32_t to, double share);
