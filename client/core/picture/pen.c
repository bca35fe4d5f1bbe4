#include "client/core/picture/pen.h"

#include <assert.h>

/* How far outside the list a shape is cut, in pixels beyond its stroke. */
#define MARGIN 64
#define LENGTH_MAX 65536.0
/* Room for a polygon that has been cut. One that winds in and out so often as to need more loses corners. */
#define CUT_MAX ORRC_POINTS_MAX
#define ARC_POINTS 64
#define TEXT_EDGE 0x040814

uint32_t rgba(uint32_t rgb, double alpha) {
    return (uint32_t)(255 * clamp(alpha, 0, 1) + 0.5) << 24 | (rgb & 0xffffff);
}

uint32_t rgb_mix(uint32_t from, uint32_t to, double share) {
    uint32_t part = (uint32_t)(256 * clamp(share, 0, 1)), mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((from >> shift & 255) * (256 - part) + (to >> shift & 255) * part) >> 8 << shift;
    return mixed;
}

pen draw_list_begin(draw_list *list, double width, double height) {
    list->width = ceil(clamp(width, 1, LENGTH_MAX / 4));
    list->height = ceil(clamp(height, 1, LENGTH_MAX / 4));
    list->shapes.size = list->points.size = list->text.size = list->quads.size = 0;
    return (pen){list, ORIGIN, {1, 0}, 1};
}

orrc_draw_list draw_list_read(const draw_list *list) {
    return (orrc_draw_list){(uint32_t)list->width,
                            (uint32_t)list->height,
                            (const void *)list->shapes.data,
                            list->shapes.size / sizeof(orrc_shape),
                            (const void *)list->points.data,
                            list->points.size / sizeof(orrc_vertex),
                            list->text.data,
                            list->text.size,
                            (const void *)list->quads.data,
                            list->quads.size / sizeof(orrc_quad)};
}

void draw_list_free(draw_list *list) {
    buffer_free(&list->shapes);
    buffer_free(&list->points);
    buffer_free(&list->text);
    buffer_free(&list->quads);
}

vec2 pen_pixel(const pen *pen, vec2 place) {
    vec2 axis = scale2(pen->heading, pen->scale);
    return add2(pen->origin, (vec2){place.x * axis.x - place.y * axis.y, place.x * axis.y + place.y * axis.x});
}

pen pen_moved(const pen *pen, vec2 place, double scale) {
    return (struct pen){pen->list, pen_pixel(pen, place), pen->heading, pen->scale * scale};
}

static orr_box bounds_of(const draw_list *list, double margin) {
    return (orr_box){-margin, -margin, list->width + margin, list->height + margin};
}

bool pen_shows(const pen *pen, double reach) {
    return pen->scale > 0 && box_holds(bounds_of(pen->list, reach * pen->scale), pen->origin);
}

static double pixels(const pen *pen, double length) {
    return clamp(length * pen->scale, 0, LENGTH_MAX);
}

/* `size` is in pixels. NULL if the shape is out of sight. */
static orrc_shape *add(const pen *pen, uint32_t kind, vec2 centre, vec2 size, double reach) {
    vec2 at = pen_pixel(pen, centre);
    if (!box_holds(bounds_of(pen->list, least(reach, LENGTH_MAX)), at)) return NULL;
    buffer *shapes = &pen->list->shapes;
    orrc_shape *shape = (void *)buffer_reserve(shapes, sizeof *shape);
    shapes->size += sizeof *shape;
    *shape = (orrc_shape){kind, .x = (float)at.x, .y = (float)at.y, .rx = (float)size.x, .ry = (float)size.y};
    return shape;
}

static void add_path(draw_list *list, uint32_t kind, const vec2 *points, size_t count, uint32_t fill, uint32_t stroke,
                     double width) {
    orrc_shape shape = {kind,
                        fill,
                        stroke,
                        (float)width,
                        .first = (uint32_t)(list->points.size / sizeof(orrc_vertex)),
                        .count = (uint32_t)count};
    buffer_append(&list->shapes, &shape, sizeof shape);
    orrc_vertex *added = (void *)buffer_reserve(&list->points, count * sizeof *added);
    list->points.size += count * sizeof *added;
    for (size_t i = 0; i < count; i++)
        added[i] = (orrc_vertex){(float)clamp(points[i].x, -LENGTH_MAX, LENGTH_MAX),
                                 (float)clamp(points[i].y, -LENGTH_MAX, LENGTH_MAX)};
}

/* Keeps what has a dot product with `across` of `limit` or less, by Sutherland and Hodgman's method. */
static size_t cut(vec2 points[CUT_MAX], size_t count, vec2 across, double limit) {
    vec2 kept[CUT_MAX];
    size_t kept_count = 0;
    for (size_t i = 0; i < count && kept_count + 2 <= CUT_MAX; i++) {
        vec2 from = points[i], to = points[(i + 1) % count];
        double from_over = dot2(from, across) - limit, to_over = dot2(to, across) - limit;
        if (from_over <= 0) kept[kept_count++] = from;
        if ((from_over <= 0) != (to_over <= 0))
            kept[kept_count++] = add2(from, scale2(sub2(to, from), from_over / (from_over - to_over)));
    }
    memcpy(points, kept, kept_count * sizeof *kept);
    return kept_count;
}

/* Moves the points into pixels, in place. */
static void add_polygon(const pen *pen, vec2 points[CUT_MAX], size_t count, uint32_t fill, uint32_t stroke,
                        double width) {
    width = least(pixels(pen, width), LENGTH_MAX / 4);
    orr_box bounds = bounds_of(pen->list, MARGIN + width);
    bool inside = true;
    for (size_t i = 0; i < count; i++) {
        points[i] = pen_pixel(pen, points[i]);
        inside &= box_holds(bounds, points[i]);
    }
    if (!inside) {
        count = cut(points, count, (vec2){-1, 0}, -bounds.min_x);
        count = cut(points, count, (vec2){0, -1}, -bounds.min_y);
        count = cut(points, count, (vec2){1, 0}, bounds.max_x);
        count = cut(points, count, (vec2){0, 1}, bounds.max_y);
    }
    if (count >= 3) add_path(pen->list, ORRC_POLYGON, points, count, fill, stroke, width);
}

void pen_polygon(const pen *pen, const vec2 *corners, size_t count, uint32_t fill, uint32_t stroke, double width) {
    assert(count <= CORNERS_MAX);
    vec2 points[CUT_MAX];
    memcpy(points, corners, count * sizeof *points);
    add_polygon(pen, points, count, fill, stroke, width);
}

void pen_band(const pen *pen, const vec2 *corners, size_t count, vec2 across, double from, double to, uint32_t fill) {
    assert(count <= CORNERS_MAX);
    vec2 points[CUT_MAX];
    memcpy(points, corners, count * sizeof *points);
    count = cut(points, count, across, to);
    add_polygon(pen, points, cut(points, count, scale2(across, -1), -from), fill, 0, 0);
}

void pen_rectangle(const pen *pen, orr_box box, uint32_t fill, uint32_t stroke, double width) {
    vec2 corners[] = {{box.min_x, box.min_y}, {box.max_x, box.min_y}, {box.max_x, box.max_y}, {box.min_x, box.max_y}};
    pen_polygon(pen, POINTS(corners), fill, stroke, width);
}

void pen_line(const pen *pen, const vec2 *points, size_t count, uint32_t stroke, double width) {
    assert(count >= 2 && count <= CORNERS_MAX);
    vec2 placed[CORNERS_MAX];
    for (size_t i = 0; i < count; i++) placed[i] = pen_pixel(pen, points[i]);
    add_path(pen->list, ORRC_LINE, placed, count, 0, stroke, pixels(pen, width));
}

/* A circle far larger than the list is the sector that faces it. */
static void add_sector(const pen *pen, vec2 centre, double radius, uint32_t fill, uint32_t stroke, double width) {
    struct pen list = {pen->list, ORIGIN, {1, 0}, 1};
    vec2 middle = {pen->list->width / 2, pen->list->height / 2}, hub = pen_pixel(pen, centre);
    double reach = length2(middle) + MARGIN, distance = length2(sub2(middle, hub));
    if (distance + reach < radius) {
        pen_box(&list, bounds_of(pen->list, 0), fill);
        return;
    }
    vec2 points[CUT_MAX], along = unit2(sub2(middle, hub)), across = {-along.y, along.x};
    points[0] = hub;
    for (int i = 1; i <= ARC_POINTS; i++) {
        vec2 way = add2(scale2(along, distance), scale2(across, 3 * reach * ((double)i / ARC_POINTS - 0.5)));
        points[i] = add2(hub, with_length2(way, radius));
    }
    add_polygon(&list, points, ARC_POINTS + 1, fill, stroke, width);
}

void pen_circle(const pen *pen, vec2 centre, double radius, uint32_t fill, uint32_t stroke, double width) {
    radius = most(radius * pen->scale, 0);
    width = pixels(pen, width);
    if (radius > 2 * (pen->list->width + pen->list->height + MARGIN)) {
        add_sector(pen, centre, radius, fill, stroke, width);
        return;
    }
    orrc_shape *circle = add(pen, ORRC_CIRCLE, centre, (vec2){radius, radius}, radius + width);
    if (!circle) return;
    circle->fill = fill;
    circle->stroke = stroke;
    circle->stroke_width = (float)width;
}

void pen_box(const pen *pen, orr_box box, uint32_t fill) {
    orr_box bounds = bounds_of(pen->list, 0);
    vec2 min = box_clamp(bounds, add2(pen->origin, scale2((vec2){box.min_x, box.min_y}, pen->scale)));
    vec2 max = box_clamp(bounds, add2(pen->origin, scale2((vec2){box.max_x, box.max_y}, pen->scale)));
    vec2 half = scale2(sub2(max, min), 0.5);
    if (half.x <= 0 || half.y <= 0) return;
    add(&(struct pen){pen->list, min, {1, 0}, 1}, ORRC_BOX, half, half, 1)->fill = fill;
}

void pen_glow(const pen *pen, vec2 centre, double rx, double ry, uint32_t fill) {
    vec2 size = {pixels(pen, rx), pixels(pen, ry)};
    orrc_shape *glow = fill >> 24 ? add(pen, ORRC_GLOW, centre, size, most(size.x, size.y)) : NULL;
    if (glow) glow->fill = fill;
}

void pen_text(const pen *pen, vec2 centre, double size, uint32_t fill, const char *text) {
    size_t length = strlen(text);
    size = pixels(pen, size);
    orrc_shape *shape = length ? add(pen, ORRC_TEXT, centre, (vec2){0, size}, size * (double)length) : NULL;
    if (!shape) return;
    shape->fill = fill;
    shape->stroke = (fill >> 24) * 3 / 4 << 24 | TEXT_EDGE;
    shape->stroke_width = (float)(0.22 * size);
    shape->first = (uint32_t)pen->list->text.size;
    shape->count = (uint32_t)length;
    buffer_append(&pen->list->text, text, length);
}

void pen_stamp(const pen *pen, uint32_t stamp, double half) {
    half = pixels(pen, half);
    orrc_shape *shape = add(pen, ORRC_STAMP, ORIGIN, scale2(pen->heading, half), 1.5 * half);
    if (shape) shape->first = stamp;
}

vec2 nearest_pixel(vec2 pixel) {
    return (vec2){floor(pixel.x + 0.5), floor(pixel.y + 0.5)};
}

void pen_quad(const pen *pen, orrc_quad quad, orr_box box, bool diagonal) {
    vec2 corners[] = {{box.min_x, box.min_y}, {box.max_x, box.min_y}, {box.min_x, box.max_y}};
    for (int i = 0; i < 3; i++) {
        corners[i] = pen_pixel(pen, corners[i]);
        if (pen->heading.y == 0) corners[i] = nearest_pixel(corners[i]);
    }
    vec2 right = scale2(sub2(corners[1 + diagonal], corners[0]), 0.5);
    vec2 down = scale2(sub2(corners[2 - diagonal], corners[0]), 0.5), centre = add2(corners[0], add2(right, down));
    double reach = fabs(right.x) + fabs(right.y) + fabs(down.x) + fabs(down.y);
    if (cross2(right, down) == 0 || !(reach < LENGTH_MAX) || !box_holds(bounds_of(pen->list, reach), centre)) return;
    quad.x = (float)centre.x;
    quad.y = (float)centre.y;
    quad.right_x = (float)right.x;
    quad.right_y = (float)right.y;
    quad.down_x = (float)down.x;
    quad.down_y = (float)down.y;

    buffer *shapes = &pen->list->shapes, *quads = &pen->list->quads;
    orrc_shape *last = shapes->size ? (orrc_shape *)(void *)(shapes->data + shapes->size) - 1 : NULL;
    orrc_shape run = {ORRC_QUADS, .first = (uint32_t)(quads->size / sizeof quad), .count = 1};
    if (last && last->kind == ORRC_QUADS) {
        last->count++;
    } else {
        buffer_append(shapes, &run, sizeof run);
    }
    buffer_append(quads, &quad, sizeof quad);
}
