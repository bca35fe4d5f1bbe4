/* The geometry of one piece of terrain against a circle. All our own arithmetic: Chipmunk's arm64 build fuses
 * multiply-adds, so none of its computed numbers may reach state. */
#pragma once

#include "sim/orrery.h"
#include "sim/support/sweep.h"

typedef struct edge {
    vec2 along; /* A unit vector. */
    double length;
} edge;

typedef struct shape {
    int64_t id;
    orr_layer layer;
    double x, y, radius, restitution, friction, hx, hy;
    orr_points verts, outline; /* A hull, or any simple polygon. A ball and a box have neither. */
    int64_t object;
    bool stops_bullets, of_level, hidden;
    /* Derived */
    bool concave;
    uint32_t leaf;      /* Its node in the tree. */
    orr_points corners; /* The hull, the outline or a box's corners. */
    edge *edges;        /* From each corner to the next. */
    orr_box bounds;
} shape;

/* Works out the corners, edges and bounds from the shape's state. */
void shape_derive(shape *shape);
void shape_free(shape *shape);

static inline vec2 edge_outward(const edge *edge) {
    return (vec2){edge->along.y, -edge->along.x};
}

typedef struct contact {
    double time; /* NEVER if there is none. */
    vec2 normal;
} contact;

/* The first touch of a circle that moves by `move` and is heading into the shape. */
contact shape_sweep(const shape *shape, vec2 from, vec2 move, double radius);

/* The same for a point, which touches at once if it starts inside. */
contact shape_trace(const shape *shape, vec2 from, vec2 move);

typedef struct separation {
    double distance; /* From the surface to the point; negative inside. */
    vec2 outward;
} separation;

separation shape_separation(const shape *shape, vec2 point);
