/* The ring: a band of haze that thins as it is broken, its roids, and those that hoard a talent. */
#include "client/core/picture/frame.h"

#define HAZE_REACH 110
#define CHIPS 24
#define CHIP_CORNERS 6
/* A chip's stamp reaches this many radii from its middle. */
#define CHIP_REACH 1.35
/* With so few left, each is marked and the nearest is pointed to. */
#define LAST_ROIDS 25

void draw_ring_haze(const frame *frame) {
    const orrc_ring *ring = &frame->view->ring;
    vec2 middle = {frame->centre.x, ring->top + ring->height / 2};
    double reach = ring->height + HAZE_REACH, width = frame->sight.max_x - frame->sight.min_x;
    if (ring->integrity <= 0 || middle.y + reach < frame->sight.min_y || middle.y - reach > frame->sight.max_y) return;
    pen_glow(&frame->world, middle, 3 * width, reach, rgba(0x3f6fd8, 0.1 + 0.33 * least(ring->integrity, 1.3)));
}

static void make_chip(const pen *pen, uint64_t chip) {
    static const uint32_t shades[] = {0x4c6c9c, 0x6489bd, RGB_ROID};
    uint32_t rgb = shades[chip % COUNT_OF(shades)];
    vec2 corners[CHIP_CORNERS], facet[CHIP_CORNERS];
    for (size_t i = 0; i < CHIP_CORNERS; i++) {
        vec2 way = turned(((double)i + 0.6 * noise((int64_t)chip, i)) / CHIP_CORNERS);
        corners[i] = scale2(way, lerp(0.9, 1.25, noise((int64_t)chip, i + CHIP_CORNERS)) / CHIP_REACH);
        facet[i] = add2(scale2(corners[i], 0.55), (vec2){-0.13, -0.16});
    }
    pen_polygon(pen, POINTS(corners), OPAQUE | rgb, OPAQUE | rgb_mix(rgb, 0xcde4ff, 0.65), 0.1);
    pen_polygon(pen, POINTS(facet), OPAQUE | rgb_mix(rgb, 0xcde4ff, 0.3), 0, 0);
}

void draw_roid(const frame *frame, const pen *pen, const orrc_entity *roid) {
    double half = CHIP_REACH * most(roid->radius, 1 / pen->scale);
    if (pen_shows(pen, half)) stamps_use(&frame->picture->stamps, pen, half, make_chip, (uint64_t)roid->id % CHIPS);
}

void draw_talent(const frame *frame, const pen *pen, const orrc_entity *roid) {
    static const vec2 diamond[] = {{0, -1}, {0.8, 0}, {0, 1}, {-0.8, 0}};
    if (roid->amount == 0) return;
    double size = most(6, 1.4 * roid->radius), reach = size + 20 + 6 * pulse(frame, 0.64, roid->id);
    pen_glow(pen, ORIGIN, reach, reach, rgba(RGB_TALENT, 0.9));
    struct pen gem = pen_moved(pen, ORIGIN, size);
    pen_polygon(&gem, POINTS(diamond), OPAQUE | RGB_TALENT, OPAQUE | 0xfdf0ff, 1.4 / size);
}

vec2 ring_stretch(const orrc_view *view, size_t index) {
    double x = ((double)index + 0.5) * view->world_width / (double)view->ring.density_count;
    return (vec2){wrapped(x + view->ring.offset, view->world_width), view->ring.top + view->ring.height / 2};
}

static vec2 nearer(const frame *frame, vec2 a, vec2 b) {
    return distance_squared(a, frame->centre) <= distance_squared(b, frame->centre) ? a : b;
}

static void point_towards(const frame *frame, vec2 place) {
    static const vec2 pointer[] = {{12, 0}, {-7, 9}, {-3, 0}, {-7, -9}};
    vec2 size = {frame->window.list->width, frame->window.list->height}, way = unit2(sub2(place, frame->centre));
    vec2 at = add2(scale2(size, 0.5), scale2(way, least(size.x, size.y) / 4.5));
    pen pen = pen_moved(&frame->window, at, 1.25 * frame->label_unit);
    pen.heading = way;
    pen_polygon(&pen, POINTS(pointer), OPAQUE | RGB_LAST_ROID, OPAQUE | RGB_LAST_ROID, 1);
}

void draw_last_roids(const frame *frame) {
    const orrc_view *view = frame->view;
    if (view->ring.roids > LAST_ROIDS) return;
    vec2 nearest = {INFINITY, 0};
    bool in_sight = false;
    for (size_t i = 0; i < view->entity_count; i++) {
        const orrc_entity *roid = &view->entities[i];
        if (roid->kind != ORRC_ROID) continue;
        nearest = nearer(frame, nearest, PLACE_OF(roid));
        in_sight |= box_holds(frame->sight, PLACE_OF(roid));
        double radius = roid->radius + 11 + 6 * pulse(frame, 0.8, 0);
        pen_circle(&frame->world, PLACE_OF(roid), radius, 0, OPAQUE | RGB_LAST_ROID, 3);
    }
    /* Of roids out of view, only the stretches of the ring that hold them are known. */
    size_t stretches = isinf(nearest.x) ? view->ring.density_count : 0;
    for (size_t i = 0; i < stretches; i++)
        if (view->ring.density[i] > 0) nearest = nearer(frame, nearest, ring_stretch(view, i));
    if (!in_sight && !isinf(nearest.x)) point_towards(frame, nearest);
}
