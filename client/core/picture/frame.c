#include "client/core/picture/frame.h"

#include <stdlib.h>

#define EYE_HEIGHT_IN_VIEW_WIDTHS 0.75
/* Nearer to the eye than this share of its height, a speck would fill the window. */
#define NEAREST 0.1
#define HEALTH_LOW 0.35
#define OVAL_CORNERS 12

double wrapped(double value, double period) {
    return clamp(value - period * floor(value / period), 0, period);
}

vec2 turned(double turns) {
    return direction_of(TAU * wrapped(turns, 1));
}

double pulse(const frame *frame, double per_s, int64_t seed) {
    return 0.5 + 0.5 * turned(per_s * frame->time_s + noise(seed, 0)).y;
}

static int by_depth(const void *a, const void *b) {
    const depth_order *first = a, *second = b;
    if (first->depth != second->depth) return first->depth > second->depth ? 1 : -1;
    return (first->index > second->index) - (first->index < second->index);
}

void sort_by_depth(depth_order *items, size_t count) {
    qsort(items, count, sizeof *items, by_depth);
}

/* The eye is straight above the middle of the window. */
pen pen_at(const frame *frame, vec3 place) {
    double distance = 1 - place.z / (EYE_HEIGHT_IN_VIEW_WIDTHS * frame->view->width);
    double scale = distance >= NEAREST ? 1 / distance : 0;
    return pen_moved(&frame->world, add2(frame->centre, scale2(sub2(flatten(place), frame->centre), scale)), scale);
}

pen pen_on(const frame *frame, const orrc_entity *entity) {
    return pen_at(frame, PLACE3_OF(entity));
}

pen pen_for_text(const frame *frame, const pen *pen, vec2 place) {
    return pen_moved(&frame->window, pen_pixel(pen, place), frame->label_unit);
}

void draw_outline(const pen *pen, const orrc_entity *entity, uint32_t fill, uint32_t stroke, double width) {
    if (entity->corner_count > 0) {
        pen_polygon(pen, (const vec2 *)entity->corners, entity->corner_count, fill, stroke, width);
    } else if (entity->hx > 0) {
        pen_rectangle(pen, box_around(ORIGIN, entity->hx, entity->hy), fill, stroke, width);
    } else {
        pen_circle(pen, ORIGIN, entity->radius, fill, stroke, width);
    }
}

void draw_oval(const pen *pen, double rx, double ry, uint32_t fill, uint32_t stroke, double width) {
    vec2 corners[OVAL_CORNERS];
    for (int i = 0; i < OVAL_CORNERS; i++) {
        vec2 way = turned((double)i / OVAL_CORNERS);
        corners[i] = (vec2){rx * way.x, ry * way.y};
    }
    pen_polygon(pen, POINTS(corners), fill, stroke, width);
}

void draw_tail(const pen *pen, vec2 tip, double half_width, uint32_t fill) {
    vec2 across = with_length2((vec2){-tip.y, tip.x}, half_width), corners[] = {across, tip, scale2(across, -1)};
    pen_polygon(pen, POINTS(corners), fill, 0, 0);
}

void draw_health_bar(const pen *pen, vec2 centre, double width, double health, uint32_t rgb) {
    orr_box bar = box_around(centre, width / 2, clamp(width / 32, 1.5, 3.5));
    pen_box(pen, box_grown(bar, 1), rgba(0x040814, 0.8));
    pen_box(pen, bar, OPAQUE | 0x475069);
    bar.max_x = bar.min_x + width * clamp(health, 0, 1);
    pen_box(pen, bar, OPAQUE | (health < HEALTH_LOW ? RGB_DANGER : rgb));
}

double since_hurt_s(const frame *frame, const orrc_entity *entity) {
    return entity->hurt_tick > 0 ? most(frame->time_s - (double)entity->hurt_tick / frame->view->tick_rate, 0)
                                 : INFINITY;
}

bool is_flashing(const frame *frame, const orrc_entity *entity) {
    return since_hurt_s(frame, entity) < FLASH_S;
}

bool is_entity_lit(const frame *frame, size_t index) {
    return index >= frame->picture->unlit.size || !frame->picture->unlit.data[index];
}

/* Blue, red, yellow, green, violet, orange, pink and cyan, which the clients name them by. */
uint32_t orrc_team_rgb(int64_t team) {
    static const uint32_t teams[] = {0x4f9dff, 0xff5c6c, 0xfacc15, 0x84e04a, 0xa78bfa, 0xfb923c, 0xf472b6, 0x22d3ee};
    return team > 0 ? teams[(uint64_t)(team - 1) % COUNT_OF(teams)] : 0xcbd5e1;
}

uint32_t ship_rgb(const orrc_view *view, int64_t ship, int64_t team) {
    static const uint32_t others[] = {0xfb923c, 0x60a5fa, 0xf472b6, 0xfacc15, 0xa78bfa, 0xfb7185, 0xbef264, 0x38bdf8};
    if (team != 0 || ship == 0) return orrc_team_rgb(team);
    return ship == view->own ? RGB_OWN : others[(uint64_t)ship % COUNT_OF(others)];
}

uint32_t orrc_ship_rgb(const orrc_view *view, int64_t ship) {
    const orrc_player *player = orrc_find_player(view, ship);
    return ship_rgb(view, ship, player ? player->team : 0);
}
