/* A tick of circles that collide with each other and with terrain. It reads no world. */
#pragma once

#include "sim/flight/mover.h"

/* After this many changes of course in a tick, a circle's bumps are elastic, and terrain gives it no rebound. */
#define TURNS_RATTLING 6
/* After this many it is jammed, and waits for the next tick. */
#define TURNS_MAX 32

/* When two circles will touch, or one will reach terrain if `other` is `slot`. Times are shares of the tick. */
typedef struct impact {
    double time;
    uint32_t slot, other;
    uint16_t turns, other_turns; /* It is stale once either circle has turned again. */
} impact;

typedef struct circle {
    orr_solid solid;       /* Its place is that at `time`. */
    neighbourhood *nearby; /* May be NULL. */
    /* The rest is the step's own, and need not be filled in. */
    vec2 travel;        /* What it would cover in a whole tick, on its present leg. */
    double time, until; /* When the leg began, and when terrain ends it or NEVER. */
    vec2 nudge;         /* Out of what it overlapped when the tick began. */
    vec2 end;           /* Of one that had moved: where to. */
    impact next;
    uint32_t last_bump; /* 1 + the index of the last that has it as `slot`, or 0. */
    uint16_t turns;
} circle;

typedef struct bump {
    uint32_t slot, other; /* The lower first, or twice the same against terrain. */
    int64_t shape;        /* That terrain, or 0. */
    vec2 place, normal;   /* Where they touch, and from `other` towards `slot`. */
    double approach;
    uint32_t previous; /* What last_bump was. */
} bump;

/* Starts as {0}, and can be used again. The caller fills in the members up to `index`. */
typedef struct contact_step {
    circle *circles;
    size_t count;
    orr_flight_rules rules; /* Those of the world. A circle brings its own radius and surface. */
    shape_set shapes;
    /* At least the circles that this one may meet on its new leg. NULL tests them all, for the same answer. */
    slot_list (*search)(void *index, uint32_t slot);
    void *index;

    bump *bumps; /* The first of each pair, in order of time. */
    size_t bump_count, bump_capacity;
    impact *queue;
    size_t queued, queue_capacity;
} contact_step;

static inline vec2 circle_place_at(const circle *circle, double time) {
    return add2(PLACE_OF(&circle->solid), scale2(circle->travel, time - circle->time));
}

static inline bool circle_collides(const circle *circle) {
    return circle->solid.mass > 0;
}

/* A step is these four in turn. The first, for each circle, applies drag and plans its first leg. */
void contact_begin(contact_step *step, uint32_t slot);
/* Call it once, in any order, for at least each pair of colliding circles that touch somewhere on those legs. */
void contact_pair(contact_step *step, uint32_t slot, uint32_t other);
void contact_collide(contact_step *step);
/* Takes a circle to the end of the tick. */
const orr_solid *contact_end(const contact_step *step, uint32_t slot);

/* Before any pair: takes a circle out of a heap. It collides with no other in this tick, and is nudged away. */
void contact_scatter(circle *circle);
void contact_free(contact_step *step);
