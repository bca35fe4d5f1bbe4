/* Moves a circle against a list of shapes: swept, so that nothing tunnels at any speed. It reads no world. */
#pragma once

#include "sim/systems/terrain/shape.h"

/* Left between a circle and what it hit, so that rounding cannot put it inside. */
#define CONTACT_GAP (1.0 / 1024)
/* How much of its radius a circle gives up in a gap of its own width. It covers the rounding of corners to a lattice.
 */
#define SQUEEZE (1.0 / 128)
#define HITS_PER_TICK_MAX 8

typedef struct shape_set {
    const shape *items;
    size_t count;
    /* Both may be NULL. They spare testing every item, and never change an answer. */
    const terrain_pool *index;
    neighbourhood *nearby;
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

static inline shape_set terrain_shapes(const terrain_pool *terrain, neighbourhood *nearby) {
    return (shape_set){terrain->rows, terrain->pool.count, terrain, nearby};
}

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

/* ---- In a world ---- */

static inline orr_flight_rules terrain_flight_rules(const orr_world *world) {
    orr_flight_rules rules = world->rates.flight;
    rules.arena_x = world->terrain.arena.x;
    rules.arena_y = world->terrain.arena.y;
    rules.arena_half = world->terrain.arena.half;
    return rules;
}

/* Moves any circle for one tick, inside the world and the arena, with no events. One that starts inside terrain needs
 * terrain_settle_circle first. `nearby` starts zeroed and is kept between ticks for speed, or is NULL. */
void terrain_move_circle(const orr_world *world, neighbourhood *nearby, double radius, vec2 *place, vec2 *velocity);
