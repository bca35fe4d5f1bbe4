/* The level: zones, the pieces and walls that stop a ship, and the edge of the world. */
#include <string.h>

#include "client/core/picture/frame.h"
#include "sim/orrery.h"

#define BEVEL_MAX 26
#define CONCAVE_BEVEL_MAX 9
#define STRIPE_SPACING 48
#define STRIPES_MAX 100
#define RGB_STEEL 0xcbd5e1
#define RGB_WALL 0x24101c
#define RGB_DOOR 0xf0b45a
/* How far a top reaches past its wall, so that no hairline shows where two meet. */
#define SEAM_PIXELS 1.0

typedef struct look {
    uint32_t top, side, edge;
} look;

static bool is_safe(const frame *frame, const orrc_entity *zone) {
    const char *name = frame->view->safe_zone;
    return zone->kind == ORRC_ZONE && name && *name && strcmp(zone->name, name) == 0;
}

/* In two halves, which meet between two rows of pixels and so with no hairline. */
static void fill_outside(pen pen, const orrc_entity *zone, uint32_t fill) {
    enum { SIDES = 64 };
    pen.origin = nearest_pixel(pen.origin);
    double far = zone->radius + (length2(pen.origin) + pen.list->width + pen.list->height) / pen.scale;
    vec2 points[SIDES + 5] = {{-far, 0}, {-far, far}, {far, far}, {far, 0}};
    vec2 box[] = {{zone->hx, 0}, {zone->hx, zone->hy}, {-zone->hx, zone->hy}, {-zone->hx, 0}};
    size_t count = zone->hx > 0 ? COUNT_OF(box) : SIDES + 1;
    for (size_t i = 0; i < count; i++)
        points[4 + i] = zone->hx > 0 ? box[i] : scale2(turned(0.5 * (double)i / SIDES), zone->radius);
    for (int half = 0; half < 2; half++, pen.heading.x = -1) pen_polygon(&pen, points, 4 + count, fill, 0, 0);
}

void draw_storm(const frame *frame, const pen *world, double rim) {
    for (size_t i = 0; i < frame->view->entity_count; i++) {
        const orrc_entity *zone = &frame->view->entities[i];
        if (!is_safe(frame, zone)) continue;
        pen pen = pen_moved(world, PLACE_OF(zone), 1);
        fill_outside(pen, zone, rgba(RGB_STORM, 0.5));
        draw_outline(&pen, zone, 0, rgba(RGB_STORM, 0.5), 4 * rim);
        draw_outline(&pen, zone, 0, OPAQUE | rgb_mix(RGB_STORM, RGB_WHITE, 0.7), rim);
        return;
    }
}

void draw_zone(const frame *frame, const pen *pen, const orrc_entity *zone) {
    if (is_safe(frame, zone)) return;
    uint32_t rgb = orrc_team_rgb(zone->team);
    draw_outline(pen, zone, zone->conceals ? rgba(0x04170c, 0.75) : rgba(rgb, 0.08), rgba(rgb, 0.12), 12);
    draw_outline(pen, zone, 0, rgba(rgb, 0.7), 2);
    struct pen text = pen_for_text(frame, pen, (vec2){0, 20 - (zone->hx > 0 ? zone->hy : zone->radius)});
    pen_text(&text, ORIGIN, 16, rgba(rgb, 0.9), zone->name);
}

/* The way in from the side that starts at corner `index`, for corners that run clockwise on the screen. */
static vec2 inward(const vec2 *corners, size_t count, size_t index) {
    vec2 along = unit2(sub2(corners[(index + 1) % count], corners[index % count]));
    return (vec2){-along.y, along.x};
}

/* A convex shape's top leans towards its middle. A concave one has none, so its top keeps an even distance from the
 * sides. */
static void find_top(const vec2 *corners, size_t count, vec2 *top) {
    vec2 middle = ORIGIN;
    double area = 0, perimeter = 0;
    bool concave = false;
    for (size_t i = 0; i < count; i++) {
        middle = add2(middle, scale2(corners[i], 1 / (double)count));
        area += cross2(corners[i], corners[(i + 1) % count]) / 2;
        perimeter += length2(sub2(corners[i], corners[(i + 1) % count]));
        concave |= cross2(inward(corners, count, i), inward(corners, count, i + 1)) < -0.01;
    }
    double depth = least(0.7 * area / perimeter, CONCAVE_BEVEL_MAX);
    for (size_t i = 0; i < count; i++) {
        vec2 mean = scale2(add2(inward(corners, count, i + count - 1), inward(corners, count, i)), 0.5);
        vec2 step = concave ? scale2(mean, depth / most(dot2(mean, mean), 0.25))
                            : limit2(scale2(sub2(middle, corners[i]), 0.33), BEVEL_MAX);
        top[i] = add2(corners[i], step);
    }
}

/* A cut gem: a flat top, and sides lit from the upper left. */
static void draw_bevel(const pen *pen, const vec2 *corners, size_t count, const look *look) {
    vec2 top[CORNERS_MAX];
    find_top(corners, count, top);
    for (size_t i = 0; i < count; i++) {
        size_t next = (i + 1) % count;
        double light = (1 + dot2(inward(corners, count, i), (vec2){0.59, 0.81})) / 2;
        vec2 side[] = {corners[i], corners[next], top[next], top[i]};
        pen_polygon(pen, POINTS(side), OPAQUE | rgb_mix(look->side, look->edge, 0.36 * light * sqrt(light)), 0, 0);
    }
    pen_polygon(pen, top, count, OPAQUE | look->top, rgba(look->edge, 0.25), 1);
}

/* What stops bullets has a heavy steel rim. */
static void draw_armour(const pen *pen, const orrc_entity *terrain) {
    draw_outline(pen, terrain, 0, OPAQUE | RGB_STEEL, 5);
    draw_outline(pen, terrain, 0, OPAQUE | 0x475366, 1.2);
}

void draw_piece(const frame *frame, const pen *pen, const orrc_entity *terrain) {
    (void)frame;
    static const look piece = {0x18264a, 0x0d1630, 0x5b86e5}, floater = {0x252152, 0x151336, 0x9d8cf5},
                      cover = {0x3a4557, 0x252d3a, RGB_STEEL};
    if (terrain->amount == ORR_WALL || !pen_shows(pen, terrain->radius + 10)) return;
    const look *look = terrain->stops_bullets ? &cover : terrain->amount == ORR_FLOATER ? &floater : &piece;
    draw_outline(pen, terrain, OPAQUE | rgb_mix(look->side, look->edge, 0.1), rgba(look->edge, 0.09), 12);
    if (terrain->corner_count > 0) {
        draw_bevel(pen, (const vec2 *)terrain->corners, terrain->corner_count, look);
    } else {
        double top = most(0.7 * terrain->radius, terrain->radius - BEVEL_MAX);
        pen_circle(pen, ORIGIN, top, OPAQUE | look->top, rgba(look->edge, 0.25), 1);
    }
    if (terrain->stops_bullets) {
        draw_armour(pen, terrain);
    } else {
        draw_outline(pen, terrain, 0, rgba(look->edge, 0.9), 1.6);
    }
}

/* The stripes keep to the world, so they run on from one wall to the next. */
void draw_wall_stripes(const frame *frame, const pen *pen, const orrc_entity *wall) {
    if (wall->amount != ORR_WALL || wall->hidden || wall->stops_bullets || wall->door || wall->corner_count == 0)
        return;
    double from = frame->sight.min_x + frame->sight.min_y, span = frame->sight.max_x + frame->sight.max_y - from;
    double spacing = STRIPE_SPACING * ceil(span / (STRIPE_SPACING * STRIPES_MAX));
    double first = spacing * floor(from / spacing) - wall->x - wall->y;
    for (int i = 0; i <= STRIPES_MAX && i * spacing < span + spacing; i++) {
        double start = first + i * spacing;
        pen_band(pen, (const vec2 *)wall->corners, wall->corner_count, (vec2){1, 1}, start, start + 0.35 * spacing,
                 OPAQUE | 0x4e232d);
    }
}

/* Walls are drawn as one mass. All their rims go down first, so that the tops hide every rim that faces another wall.
 * A map's walls have no glow, which would be brighter where two meet. */
void draw_wall_rim(const frame *frame, const pen *pen, const orrc_entity *wall) {
    (void)frame;
    if (wall->amount != ORR_WALL || wall->hidden) return;
    if (!wall->of_level) draw_outline(pen, wall, 0, rgba(RGB_DANGER, 0.12), 18);
    uint32_t rgb = wall->door ? RGB_DOOR : wall->stops_bullets ? RGB_STEEL : RGB_DANGER;
    draw_outline(pen, wall, 0, OPAQUE | rgb_mix(RGB_WALL, rgb, wall->of_level ? 0.8 : 1),
                 2 * SEAM_PIXELS / pen->scale + 3);
}

void draw_wall(const frame *frame, const pen *pen, const orrc_entity *wall) {
    (void)frame;
    if (wall->amount != ORR_WALL || wall->hidden) return;
    uint32_t top = OPAQUE | (wall->door ? 0x7a4f21 : wall->stops_bullets ? 0x3a4557 : RGB_WALL);
    draw_outline(pen, wall, top, top, 2 * SEAM_PIXELS / pen->scale);
}

/* On whole pixels, so that no hairline shows between the four boxes. */
static void dim_outside(const frame *frame, orr_box inside, double alpha) {
    vec2 min = pen_pixel(&frame->world, (vec2){inside.min_x, inside.min_y});
    vec2 max = pen_pixel(&frame->world, (vec2){inside.max_x, inside.max_y});
    double left = floor(min.x), top = floor(min.y), right = ceil(max.x), bottom = ceil(max.y), far = 1e9;
    orr_box sides[] = {
        {-far, -far, far, top}, {-far, bottom, far, far}, {-far, top, left, bottom}, {right, top, far, bottom}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) pen_box(&frame->window, sides[i], rgba(0x02040a, alpha));
}

void draw_world_edge(const frame *frame) {
    const orrc_arena *arena = &frame->view->arena;
    if (arena->half > 0)
        dim_outside(frame, box_around((vec2){arena->x, arena->y}, arena->half + 8, arena->half + 8), 0.3);
    orr_box world = {0, 0, frame->view->world_width, frame->view->world_height};
    if (box_covers(world, box_grown(frame->sight, 7))) return;
    dim_outside(frame, world, 0.55);
    if (frame->picture->ground) return;
    pen_rectangle(&frame->world, world, 0, rgba(RGB_SHIELD, 0.1), 14);
    pen_rectangle(&frame->world, world, 0, rgba(RGB_SHIELD, 0.6), 2);
}
