/* Turns a draw list into a few batches of triangles, since a script is too slow to paint each shape.
 *
 * One shader paints them all, so only a text or another image ends a batch. It learns a triangle's brush from its U, to
 * which the brush's number is added. An image's UVs are in pixels. The disc covers what is within 1 of its origin, with
 * a soft edge: so it paints a circle as a square, a stroke as a strip whose U runs across it, and a fill with UVs of 0.
 */
#include "client/godot/mesh.h"

#include <math.h>

#include "base/buffer.h"
#include "base/maths.h"

enum { DISC = 8, GLOW = 16, IMAGE = 1 << 15, SHARP = 1 << 16, SILHOUETTE = 1 << 17 };
#define CIRCLE_POINTS_MAX 128
#define MITRE_MAX 2.0f

typedef orrc_vertex point;

typedef struct mesh {
    variant batches;
    buffer points, colors, uvs;
    int64_t image;
    bool of_stamp;
    float brush, color[4];
} mesh;

static void put_int(variant *dictionary, const char *key, int64_t value) {
    variant_put_named(dictionary, key, variant_of(VARIANT_INT, &value));
}

static void put_real(variant *dictionary, const char *key, double value) {
    variant_put_named(dictionary, key, variant_of(VARIANT_FLOAT, &value));
}

static void end_batch(mesh *mesh) {
    if (mesh->points.size == 0) return;
    variant batch = variant_empty(VARIANT_DICTIONARY);
    variant_put_named(&batch, "points", variant_packed(VARIANT_VECTORS, mesh->points.data, mesh->points.size));
    variant_put_named(&batch, "colors", variant_packed(VARIANT_COLORS, mesh->colors.data, mesh->colors.size));
    variant_put_named(&batch, "uvs", variant_packed(VARIANT_VECTORS, mesh->uvs.data, mesh->uvs.size));
    variant_put_named(&batch, "of_stamp", variant_of(VARIANT_BOOL, &mesh->of_stamp));
    put_int(&batch, "image", mesh->image);
    variant_append(&mesh->batches, batch);
    mesh->points.size = mesh->colors.size = mesh->uvs.size = 0;
    mesh->image = -1;
}

static void use_image(mesh *mesh, uint32_t image, bool of_stamp) {
    if (mesh->image >= 0 && (mesh->image != image || mesh->of_stamp != of_stamp)) end_batch(mesh);
    mesh->image = image;
    mesh->of_stamp = of_stamp;
}

/* False if that would paint nothing. */
static bool dip(mesh *mesh, int brush, uint32_t argb) {
    for (int i = 0; i < 4; i++) mesh->color[i] = (float)(argb >> (i < 3 ? 16 - 8 * i : 24) & 255) / 255;
    mesh->brush = (float)brush;
    return argb >> 24 != 0;
}

static void add_vertex(mesh *mesh, point at, float u, float v) {
    buffer_append(&mesh->points, &at, sizeof at);
    buffer_append(&mesh->colors, mesh->color, sizeof mesh->color);
    buffer_append(&mesh->uvs, &(point){u + mesh->brush, v}, sizeof(point));
}

static point moved(point from, point way, float times) {
    return (point){from.x + way.x * times, from.y + way.y * times};
}

/* The corners of two triangles, with x in bit 0 and y in bit 1. */
static const int CORNERS[] = {0, 1, 2, 2, 1, 3};

static void add_patch(mesh *mesh, point centre, point right, point down, point uv_min, point uv_max) {
    for (int i = 0; i < 6; i++) {
        bool x = CORNERS[i] & 1, y = CORNERS[i] & 2;
        add_vertex(mesh, moved(moved(centre, right, x ? 1 : -1), down, y ? 1 : -1), x ? uv_max.x : uv_min.x,
                   y ? uv_max.y : uv_min.y);
    }
}

static void add_box(mesh *mesh, point centre, float rx, float ry, float uv) {
    add_patch(mesh, centre, (point){rx, 0}, (point){0, ry}, (point){-uv, -uv}, (point){uv, uv});
}

static point normal_of(point from, point to) {
    float length = fmaxf(hypotf(to.x - from.x, to.y - from.y), 1e-6f);
    return (point){(from.y - to.y) / length, (to.x - from.x) / length};
}

/* What is thinner than a pixel is painted a pixel wide, and fainter. */
static void stroke(mesh *mesh, const orrc_shape *shape, const point *points, size_t count, bool closed) {
    if (!dip(mesh, DISC, shape->stroke) || shape->stroke_width <= 0 || count < 2) return;
    mesh->color[3] *= fminf(shape->stroke_width, 1);
    float half = fmaxf(shape->stroke_width / 2, 0.5f), reach = half + 0.5f;
    point across[ORRC_POINTS_MAX];
    for (size_t i = 0; i < count; i++) {
        point before = normal_of(points[(i + count - 1) % count], points[i]);
        point after = normal_of(points[i], points[(i + 1) % count]);
        point sum = moved(closed || i > 0 ? before : after, closed || i + 1 < count ? after : before, 1);
        across[i] = moved((point){0}, sum, 2 / fmaxf(sum.x * sum.x + sum.y * sum.y, 4 / (MITRE_MAX * MITRE_MAX)));
    }
    for (size_t i = 0; i < 6 * (count - !closed); i++) {
        size_t end = (i / 6 + (CORNERS[i % 6] & 1)) % count;
        float side = CORNERS[i % 6] & 2 ? reach : -reach;
        add_vertex(mesh, moved(points[end], across[end], side), side / half, 0);
    }
}

static double turn(point a, point b, point c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool is_at(point a, point b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_ear(const point *ring, size_t count, point a, point b, point c, double winding) {
    if (turn(a, b, c) * winding <= 0) return turn(a, b, c) == 0;
    for (const point *p = ring; p < ring + count; p++)
        if (turn(a, b, *p) * winding >= 0 && turn(b, c, *p) * winding >= 0 && turn(c, a, *p) * winding >= 0 &&
            !is_at(*p, a) && !is_at(*p, b) && !is_at(*p, c))
            return false;
    return true;
}

/* By clipping ears. A polygon that crosses itself may run out of them, and the rest of it is then left out. */
static void fill(mesh *mesh, const point *points, size_t count) {
    point ring[ORRC_POINTS_MAX];
    memcpy(ring, points, count * sizeof *ring);
    double winding = 0;
    for (size_t i = 2; i < count; i++) winding += turn(ring[0], ring[i - 1], ring[i]);
    for (size_t i = 0, tries = 0; count >= 3 && tries++ < count; i = (i + 1) % count) {
        point ear[] = {ring[(i + count - 1) % count], ring[i], ring[(i + 1) % count]};
        if (!is_ear(ring, count, ear[0], ear[1], ear[2], winding)) continue;
        for (int j = 0; j < 3; j++) add_vertex(mesh, ear[j], 0, 0);
        memmove(ring + i, ring + i + 1, (--count - i) * sizeof *ring);
        tries = 0;
    }
}

static void add_circle(mesh *mesh, const orrc_shape *shape) {
    point centre = {shape->x, shape->y}, points[CIRCLE_POINTS_MAX];
    float radius = fmaxf(shape->rx, 0.5f);
    if (dip(mesh, DISC, shape->fill)) {
        mesh->color[3] *= shape->rx * shape->rx / (radius * radius);
        add_box(mesh, centre, radius + 0.5f, radius + 0.5f, (radius + 0.5f) / radius);
    }
    size_t count = shape->stroke ? (size_t)clamp(8 + 5 * sqrtf(radius), 8, CIRCLE_POINTS_MAX) : 0;
    for (size_t i = 0; i < count; i++) {
        float angle = (float)(TAU * (double)i / (double)count);
        points[i] = moved(centre, (point){cosf(angle), sinf(angle)}, shape->rx);
    }
    stroke(mesh, shape, points, count, true);
}

static void add_quad(mesh *mesh, const orrc_quad *quad) {
    use_image(mesh, quad->image, quad->of_stamp);
    point min = {(float)quad->left, (float)quad->top};
    point max = {min.x + (float)quad->width, min.y + (float)quad->height};
    for (int pass = 0; pass < 2; pass++)
        if (dip(mesh, IMAGE + SHARP * quad->sharp + SILHOUETTE * pass, pass ? quad->flash : quad->tint))
            add_patch(mesh, (point){quad->x, quad->y}, (point){quad->right_x, quad->right_y},
                      (point){quad->down_x, quad->down_y}, min, max);
}

static void add_text(mesh *mesh, const orrc_draw_list *list, const orrc_shape *shape) {
    end_batch(mesh);
    variant batch = variant_empty(VARIANT_DICTIONARY);
    variant_put_named(&batch, "text", variant_text((const char *)list->text + shape->first, shape->count));
    put_real(&batch, "x", shape->x);
    put_real(&batch, "y", shape->y);
    put_real(&batch, "size", shape->ry);
    put_real(&batch, "stroke_width", shape->stroke_width);
    put_int(&batch, "fill", shape->fill << 8 | shape->fill >> 24);
    put_int(&batch, "stroke", shape->stroke << 8 | shape->stroke >> 24);
    variant_append(&mesh->batches, batch);
}

static void add_shape(mesh *mesh, const orrc_draw_data *data, const orrc_draw_list *list, const orrc_shape *shape) {
    switch (shape->kind) {
    case ORRC_POLYGON:
    case ORRC_LINE:
        if (dip(mesh, DISC, shape->fill)) fill(mesh, list->points + shape->first, shape->count);
        stroke(mesh, shape, list->points + shape->first, shape->count, shape->kind == ORRC_POLYGON);
        break;
    case ORRC_CIRCLE:
        add_circle(mesh, shape);
        break;
    case ORRC_BOX:
    case ORRC_GLOW:
        if (dip(mesh, shape->kind == ORRC_GLOW ? GLOW : DISC, shape->fill))
            add_box(mesh, (point){shape->x, shape->y}, shape->rx, shape->ry, shape->kind == ORRC_GLOW ? 1.0f : 0.0f);
        break;
    case ORRC_TEXT:
        add_text(mesh, list, shape);
        break;
    case ORRC_STAMP:
        add_quad(mesh, &(orrc_quad){shape->first, true, false, 0, 0, data->stamps[shape->first].width,
                                    data->stamps[shape->first].height, shape->x, shape->y, shape->rx, shape->ry,
                                    -shape->ry, shape->rx, UINT32_MAX});
        break;
    case ORRC_QUADS:
        for (uint32_t i = 0; i < shape->count; i++) add_quad(mesh, &list->quads[shape->first + i]);
        break;
    }
}

variant mesh_of(const orrc_draw_data *data, const orrc_draw_list *list) {
    mesh mesh = {variant_empty(VARIANT_ARRAY), .image = -1};
    for (size_t i = 0; i < list->shape_count; i++) add_shape(&mesh, data, list, &list->shapes[i]);
    end_batch(&mesh);
    buffer_free(&mesh.points);
    buffer_free(&mesh.colors);
    buffer_free(&mesh.uvs);
    variant result = variant_empty(VARIANT_DICTIONARY);
    put_int(&result, "width", list->width);
    put_int(&result, "height", list->height);
    variant_put_named(&result, "batches", mesh.batches);
    return result;
}
