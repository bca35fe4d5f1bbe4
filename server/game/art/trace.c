/* Follows the edges between opaque and clear pixels, in whole numbers only, so every machine finds the same outlines.
 *
 * An outline may have no hole, may not touch itself, and has a limit on its corners. So pixels that meet only at a
 * corner are first joined. Then the image is cut, along vertical lines that the edges are followed along too: up and
 * down from each hole, and through the middle of each loop that is too intricate. That repeats until every loop, once
 * straightened to within a pixel, is a good outline. */
#include "server/game/art/trace.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"

/* These two are the terrain's own. */
#define CORNERS_MAX 256
#define SIDE_MAX 65536
#define SPECK_AREA 16  /* In square units. A smaller hole is filled, and a smaller island is dropped. */
#define BLOCKY_ABOVE 4 /* Units to a pixel. Larger steps are meant, and are not straightened. */

enum { SOLID = 1, CUT_ON_LEFT = 2, TOP_FOLLOWED = 4 };
enum { EAST, SOUTH, WEST, NORTH };

typedef struct cut {
    ptrdiff_t from, step;
    bool through; /* Or else only until it leaves the solid. */
} cut;

/* The cells have a clear border. A corner is known by the cell whose top left it is. */
typedef struct tracer {
    uint8_t *cells;
    ptrdiff_t columns, count;
    double scale;
    buffer loop;   /* Of vec2, which are whole. */
    buffer on_cut; /* A bool for each of those: whether the side that ends there runs along a cut. */
    buffer cuts;   /* Of struct cut, which wait until the scan is over. */
    vec2 kept[CORNERS_MAX];
    size_t kept_count; /* It may pass the limit. */
    orr_points *outlines;
    size_t outline_count; /* So may this. */
    arena *memory;
} tracer;

static void join_corners(tracer *self) {
    uint8_t *cells = self->cells;
    for (ptrdiff_t at = 0, below = self->columns; at + below + 1 < self->count; at++) {
        if (cells[at] == cells[at + 1] || cells[at] != cells[at + below + 1] || cells[at + 1] != cells[at + below])
            continue;
        /* One of the lower two, so that the scan still meets whatever that causes. */
        cells[at + below] = cells[at + below + 1] = SOLID;
        at -= at > 0 ? 2 : 1;
    }
}

static ptrdiff_t step_of(const tracer *self, int way) {
    return (way & 1 ? self->columns : 1) * (way & 2 ? -1 : 1);
}

static bool leads(const tracer *self, ptrdiff_t from, int way) {
    ptrdiff_t to = from + step_of(self, way);
    return self->cells[to] & SOLID && !(way % 2 == 0 && self->cells[way == EAST ? to : from] & CUT_ON_LEFT);
}

/* Goes round from the top of a cell with the solid on its right, and returns the area, which for a hole is negative. */
static double follow(tracer *self, ptrdiff_t start) {
    self->loop.size = self->on_cut.size = 0;
    bool on_cut = false;
    ptrdiff_t at = start;
    int way = EAST;
    do {
        if (way == EAST) self->cells[at] |= TOP_FOLLOWED;
        int left = (way + 3) % 4, was = way;
        ptrdiff_t column = at % self->columns + (way == EAST || way == SOUTH);
        ptrdiff_t row = at / self->columns + (way == SOUTH || way == WEST);
        on_cut |= self->cells[at + step_of(self, left)] & SOLID;
        if (!leads(self, at, way)) {
            way = (way + 1) % 4;
        } else if (leads(self, at += step_of(self, way), left)) {
            at += step_of(self, way = left);
        }
        if (way == was) continue;
        buffer_append(&self->loop, &(vec2){(double)column, (double)row}, sizeof(vec2));
        buffer_append(&self->on_cut, &on_cut, 1);
        on_cut = false;
    } while (at != start || way != EAST);
    const vec2 *loop = (void *)self->loop.data;
    double area = 0;
    for (size_t i = 0, count = self->loop.size / sizeof *loop; i < count; i++)
        area += cross2(loop[i], loop[(i + 1) % count]) / 2;
    return area;
}

static ptrdiff_t cell_at(const tracer *self, vec2 corner) {
    return (ptrdiff_t)corner.y * self->columns + (ptrdiff_t)corner.x;
}

static void erase_speck(tracer *self, double area) {
    if (fabs(area) * self->scale * self->scale >= SPECK_AREA) return;
    const vec2 *loop = (void *)self->loop.data;
    for (size_t i = 0, count = self->loop.size / sizeof *loop; i < count; i++) {
        vec2 from = loop[(i + (area > 0)) % count], to = loop[(i + (area < 0)) % count];
        for (; from.y < to.y; from.y++)
            for (uint8_t *at = self->cells + cell_at(self, from); (*at & SOLID) == (area > 0); at++) *at = area < 0;
    }
}

/* Douglas and Peucker's way. It keeps `to`, and not `from`. The products are whole and below 2^53, so exact. */
static void straighten(tracer *self, size_t from, size_t to, double tolerance, size_t depth) {
    const vec2 *loop = (void *)self->loop.data;
    vec2 end = loop[to % (self->loop.size / sizeof *loop)], span = sub2(end, loop[from]);
    double length_squared = dot2(span, span), worst = tolerance * length_squared;
    if (depth > CORNERS_MAX) self->kept_count = depth;
    size_t split = 0;
    for (size_t i = from + 1; i < to && self->kept_count <= CORNERS_MAX; i++) {
        vec2 offset = sub2(loop[i], loop[from]);
        double aside = cross2(span, offset), along = dot2(span, offset);
        double beyond = along - clamp(along, 0, length_squared);
        double error = length_squared > 0 ? aside * aside + beyond * beyond : dot2(offset, offset);
        /* Or the two sides of a cut would part. */
        if (self->on_cut.data[i] || (i + 1 < self->on_cut.size && self->on_cut.data[i + 1])) error = INFINITY;
        if (error <= worst) continue;
        worst = error;
        split = i;
    }
    if (split) {
        straighten(self, from, split, tolerance, depth + 1);
        straighten(self, split, to, tolerance, depth + 1);
    } else if (self->kept_count++ < CORNERS_MAX) {
        self->kept[self->kept_count - 1] = end;
    }
}

static bool add_outline(tracer *self, double tolerance) {
    self->kept_count = 0;
    straighten(self, 0, self->loop.size / sizeof(vec2), tolerance, 0);
    if (self->kept_count > CORNERS_MAX) return false;
    ptrdiff_t rows = self->count / self->columns;
    vec2 centre = {(double)self->columns / 2, (double)rows / 2};
    for (size_t i = 0; i < self->kept_count; i++) self->kept[i] = scale2(sub2(self->kept[i], centre), self->scale);
    orr_command trial = orr_command_new(ORR_CMD_ADD_TERRAIN);
    trial.add_terrain.outline = (orr_points){self->kept, self->kept_count};
    if (!orr_command_check(&trial, &(orr_error){0})) return false;
    size_t size = self->kept_count * sizeof(vec2);
    self->outlines[self->outline_count - 1] =
        (orr_points){memcpy(arena_alloc(self->memory, 1, size), self->kept, size), self->kept_count};
    return true;
}

static void take_loop(tracer *self, double area) {
    double tolerance = self->scale <= BLOCKY_ABOVE;
    if (++self->outline_count > TRACE_OUTLINES_MAX ||
        (area > 0 && (add_outline(self, tolerance) || add_outline(self, 0))))
        return;
    const vec2 *loop = (void *)self->loop.data;
    vec2 top = loop[0], bottom = loop[0];
    orr_box box = box_around(top, 0, 0);
    for (size_t i = 1; i < self->loop.size / sizeof *loop; i++) {
        if (loop[i].y < top.y) top = loop[i];
        if (loop[i].y > bottom.y) bottom = loop[i];
        box = box_joined(box, box_around(loop[i], 0, 0));
    }
    cut hole[] = {{cell_at(self, top) - self->columns, -self->columns}, {cell_at(self, bottom), self->columns}};
    cut middle = {(ptrdiff_t)(box.min_x + box.max_x) / 2, self->columns, true};
    buffer_append(&self->cuts, area < 0 ? hole : &middle, area < 0 ? sizeof hole : sizeof middle);
}

static void scan(tracer *self, void (*take)(tracer *self, double area)) {
    for (ptrdiff_t at = self->columns; at < self->count; at++)
        if ((self->cells[at] & (SOLID | TOP_FOLLOWED)) == SOLID && !leads(self, at, NORTH))
            take(self, follow(self, at));
    for (ptrdiff_t at = 0; at < self->count; at++) self->cells[at] &= SOLID | CUT_ON_LEFT;
}

/* Whether any was new. */
static bool make_cuts(tracer *self) {
    bool changed = false;
    const cut *cuts = (void *)self->cuts.data;
    for (size_t i = 0; i < self->cuts.size / sizeof *cuts; i++) {
        for (ptrdiff_t at = cuts[i].from; at < self->count; at += cuts[i].step) {
            bool inside = self->cells[at] & self->cells[at - 1] & SOLID;
            if (!inside && !cuts[i].through) break;
            changed |= self->cells[at] == SOLID && inside;
            if (inside) self->cells[at] |= CUT_ON_LEFT;
        }
    }
    return changed;
}

size_t trace_pixels(const uint8_t *pixels, uint32_t width, uint32_t height, double scale,
                    orr_points outlines[TRACE_OUTLINES_MAX], arena *memory, orr_error *error) {
    if (most(width, height) * scale > SIDE_MAX) return FAIL(error, "it would be over %d units across", SIDE_MAX);
    tracer self = {.columns = width + 2, .scale = scale, .outlines = outlines, .memory = memory};
    self.count = self.columns * (height + 2);
    self.cells = mem_alloc((size_t)self.count, 1);
    for (size_t row = 0; row < height; row++)
        for (size_t column = 0; column < width; column++)
            self.cells[(row + 1) * (width + 2) + column + 1] = pixels[4 * (row * width + column) + 3] >= 128;
    join_corners(&self);
    scan(&self, erase_speck);
    do {
        self.outline_count = self.cuts.size = 0;
        scan(&self, take_loop);
    } while (self.outline_count <= TRACE_OUTLINES_MAX && make_cuts(&self));
    bool whole = self.cuts.size == 0 && self.outline_count <= TRACE_OUTLINES_MAX;
    free(self.cells);
    buffer_free(&self.loop);
    buffer_free(&self.on_cut);
    buffer_free(&self.cuts);
    if (!whole) return FAIL(error, "it is too intricate, and would take over %d shapes", TRACE_OUTLINES_MAX);
    if (self.outline_count == 0) return FAIL(error, "it has no opaque patch of %d square units or more", SPECK_AREA);
    return self.outline_count;
}
