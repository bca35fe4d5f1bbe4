/* The geometry of one piece of terrain against a circle. All our own arithmetic: Chipmunk's arm64 build fuses
 * multiply-adds, so none of its computed numbers may reach state. */
#pragma once

#include "sim/state/world.h"
#include "sim/support/sweep.h"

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
