/* Moves a circle against a list of shapes: swept, so that nothing tunnels at any speed. It reads no world. */
#pragma once

#include "sim/flight/shape.h"

/* Left between a circle and what it hit, so that rounding cannot put it inside. */
#define CONTACT_GAP (1.0 / 1024)
/* How much of its radius a circle gives up in a gap of its own width. It covers the rounding of corners to a lattice.
 */
#define SQUEEZE (1.0 / 128)
#define HITS_PER_TICK_MAX 8

#define NEIGHBOURS_MAX 10

/* The shapes around a ship, so that most ticks need not ask the index. */
typedef struct neighbourhood {
    orr_box area;
    uint64_t terrain_edits;
    size_t count;
    uint32_t slots[NEIGHBOURS_MAX];
} neighbourhood;

typedef struct slot_list {
    const uint32_t *slots; /* NULL for the first `count`. */
    size_t count;
} slot_list;

typedef struct orr_shapes {
    const shape *items;
    size_t count;
    /* The rest spares testing every item, and never changes an answer. Any of it may be zero. */
    slot_list (*search)(const struct orr_shapes *shapes, orr_box box); /* For those whose bounds touch the box. */
    const void *index;
    neighbourhood *nearby;
    uint64_t edits; /* Rises whenever the items change. */
} shape_set;

typedef struct bounce {
    int64_t shape;
    vec2 place, normal; /* Of the circle's centre, and of the surface. */
    double approach;
} bounce;

typedef struct bounce_list {
    size_t count;
    bounce items[HITS_PER_TICK_MAX];
} bounce_list;

/* Where the circle's centre may be: inside the world, and inside the arena if there is one. */
static inline orr_box mover_bounds(const orr_flight_rules *rules) {
    orr_box room = {0, 0, rules->width, rules->height};
    if (rules->arena_half > 0) {
        orr_box square = box_around((vec2){rules->arena_x, rules->arena_y}, rules->arena_half, rules->arena_half);
        room = (orr_box){most(room.min_x, square.min_x), most(room.min_y, square.min_y),
                         least(room.max_x, square.max_x), least(room.max_y, square.max_y)};
    }
    return box_grown(room, -rules->radius);
}

/* Moves the circle of `rules` for one tick, bouncing as it goes. */
void mover_move(const orr_flight_rules *rules, const shape_set *shapes, vec2 *place, vec2 *velocity,
                bounce_list *bounces);

/* From walls and the edge of the world, a ship does not rebound, and a ball does. */
typedef enum rebound_rule { REBOUND_NEVER, REBOUND_NOT_FROM_WALLS, REBOUND_ALWAYS } rebound_rule;

typedef struct leg {
    double share;         /* Of the move, before it touches anything; or NEVER, and then there is no more. */
    bounce bounce;        /* Its shape is 0 for the edge of the world. */
    vec2 place, velocity; /* Just after. */
} leg;

/* The same move, only as far as its first bounce. */
leg mover_leg(const orr_flight_rules *rules, const shape_set *shapes, vec2 from, vec2 velocity, rebound_rule rebound);
/* How far along a straight path it would get, from 0 to 1. */
double mover_clearance(const orr_flight_rules *rules, const shape_set *shapes, vec2 from, vec2 to);

/* Whether cover lies between a point and the nearest point of a circle. */
bool shapes_shelter(const shape_set *shapes, vec2 centre, double radius, vec2 point);
