/* Each circle travels a straight leg, which the mover has swept against terrain, so no bump can put it through a wall.
 * Impacts are taken in order of time. One moves only its own two circles to that moment, exchanges their momentum and
 * gives them new legs. What happens to a cluster therefore does not depend on any circle that it never touches, and a
 * client that steps the few near its ship gets the server's bits.
 *
 * The queue holds each circle's earliest impact, as in Lubachevsky's billiards. One whose other circle has turned
 * since is worked out again when it comes up.
 *
 * Circles that press on each other would bump without end, ever more gently. So after a few turns a circle's bumps are
 * elastic, which passes a push down a row in a finite number. One that still has not got clear is jammed: it keeps its
 * velocity but stays where it is for the rest of the tick, and so does whatever runs into it and does not rebound.
 *
 * No bump makes circles overlap, but a command can. They are then nudged apart, which changes no velocity. */
#include "sim/flight/contact.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"

/* Rounding makes circles that slide along each other seem to approach, by less than this in a tick. */
#define APPROACH_MIN 1e-6
#define OVERLAP_IGNORED (1.0 / 64)
#define NUDGE_SHARE 0.6 /* Of an overlap, undone in a tick. A packed heap is unstable above 2/3. */
/* Nudges are whole steps, so that their sum does not depend on their order. */
#define NUDGE_STEPS_PER_UNIT 4096

static const shape_set no_shapes;

static vec2 velocity_of(const circle *circle) {
    return (vec2){circle->solid.vx, circle->solid.vy};
}

static void set_velocity(circle *circle, vec2 velocity) {
    circle->solid.vx = velocity.x;
    circle->solid.vy = velocity.y;
}

static void set_place(circle *circle, vec2 place, double time) {
    circle->solid.x = place.x;
    circle->solid.y = place.y;
    circle->time = time;
}

static bool is_jammed(const circle *circle) {
    return circle->turns >= TURNS_MAX;
}

/* ---- Terrain ---- */

typedef struct surroundings {
    orr_flight_rules rules;
    shape_set shapes;
} surroundings;

static surroundings surroundings_of(const contact_step *step, const circle *circle) {
    surroundings around = {step->rules, circle->solid.blocked ? step->shapes : no_shapes};
    around.rules.radius = circle->solid.radius;
    around.rules.restitution = circle->solid.restitution;
    around.rules.friction = circle->solid.friction;
    around.rules.arena_half *= circle->solid.blocked;
    around.shapes.nearby = circle->solid.blocked ? circle->nearby : NULL;
    return around;
}

static leg sweep_leg(const contact_step *step, const circle *circle) {
    surroundings around = surroundings_of(step, circle);
    around.rules.dt *= 1 - circle->time;
    rebound_rule rebound = circle->solid.kind == ORR_SHIP ? REBOUND_NOT_FROM_WALLS : REBOUND_ALWAYS;
    return mover_leg(&around.rules, &around.shapes, PLACE_OF(&circle->solid), velocity_of(circle),
                     circle->turns < TURNS_RATTLING ? rebound : REBOUND_NEVER);
}

/* Spares most circles the mover. */
static inline bool is_in_the_open(const contact_step *step, const circle *circle) {
    const neighbourhood *nearby = circle->nearby;
    orr_box swept = box_spanning(PLACE_OF(&circle->solid), circle_place_at(circle, 1));
    swept = box_grown(swept, circle->solid.radius + CONTACT_GAP);
    if (!box_covers((orr_box){0, 0, step->rules.width, step->rules.height}, swept)) return false;
    return !circle->solid.blocked || (nearby && nearby->count == 0 && nearby->terrain_edits == step->shapes.edits &&
                                      box_covers(nearby->area, swept));
}

static inline void plan_leg(const contact_step *step, circle *circle) {
    circle->travel = scale2(velocity_of(circle), is_jammed(circle) ? 0 : step->rules.dt);
    circle->until = NEVER;
    if ((circle->travel.x == 0 && circle->travel.y == 0) || is_in_the_open(step, circle)) return;
    double share = sweep_leg(step, circle).share;
    if (share != NEVER) circle->until = least(circle->time + share * (1 - circle->time), 1);
}

static void note_bump(contact_step *step, bump bump) {
    bump.previous = step->circles[bump.slot].last_bump;
    for (uint32_t at = bump.previous; at > 0; at = step->bumps[at - 1].previous)
        if (step->bumps[at - 1].other == bump.other && step->bumps[at - 1].shape == bump.shape) return;
    step->bumps = mem_grow(step->bumps, &step->bump_capacity, step->bump_count + 1, sizeof *step->bumps);
    step->bumps[step->bump_count++] = bump;
    step->circles[bump.slot].last_bump = (uint32_t)step->bump_count;
}

static void bounce_off_terrain(contact_step *step, uint32_t slot) {
    circle *circle = &step->circles[slot];
    leg leg = sweep_leg(step, circle);
    vec2 touched = sub2(leg.bounce.place, scale2(leg.bounce.normal, circle->solid.radius));
    note_bump(step, (bump){slot, slot, leg.bounce.shape, touched, leg.bounce.normal, leg.bounce.approach});
    set_place(circle, leg.place, circle->until);
    set_velocity(circle, leg.velocity);
    circle->turns++;
    plan_leg(step, circle);
}

/* ---- Two circles ---- */

static double meeting_time(const circle *a, const circle *b) {
    double start = most(a->time, b->time);
    vec2 from = sub2(circle_place_at(a, start), circle_place_at(b, start)), closing = sub2(a->travel, b->travel);
    if (dot2(from, closing) >= 0) return NEVER;
    vec2 path = scale2(closing, 1 - start);
    double share = sweep_sphere(in_plane(from), in_plane(add2(from, path)), a->solid.radius + b->solid.radius);
    if (share == NEVER || -dot2(unit2(add2(from, scale2(path, share))), closing) <= APPROACH_MIN) return NEVER;
    double time = least(start + share * (1 - start), 1);
    return time <= least(a->until, b->until) ? time : NEVER;
}

static void advance(const contact_step *step, circle *circle, double time) {
    double along = time;
    /* Its leg is the chord of a path that may have bent round terrain. */
    if (circle->solid.moved && circle->turns == 0) {
        surroundings around = surroundings_of(step, circle);
        along *=
            mover_clearance(&around.rules, &around.shapes, PLACE_OF(&circle->solid), circle_place_at(circle, time));
    }
    set_place(circle, circle_place_at(circle, along), time);
}

static void collide(contact_step *step, uint32_t slot, uint32_t other, double time) {
    circle *a = &step->circles[slot], *b = &step->circles[other];
    vec2 normal = unit2(sub2(circle_place_at(a, time), circle_place_at(b, time)));
    advance(step, a, time);
    advance(step, b, time);
    double approach = most(0, dot2(sub2(velocity_of(b), velocity_of(a)), normal));
    bool rattling = a->turns >= TURNS_RATTLING || b->turns >= TURNS_RATTLING;
    double restitution = rattling ? 1 : most(a->solid.restitution, b->solid.restitution);
    double per_mass = (1 + restitution) * approach / (a->solid.mass + b->solid.mass);
    set_velocity(a, add2(velocity_of(a), scale2(normal, per_mass * b->solid.mass)));
    set_velocity(b, sub2(velocity_of(b), scale2(normal, per_mass * a->solid.mass)));
    note_bump(step,
              (bump){slot, other, 0, sub2(PLACE_OF(&a->solid), scale2(normal, a->solid.radius)), normal, approach});

    bool a_stuck = is_jammed(a) || (is_jammed(b) && dot2(velocity_of(a), normal) < 0);
    bool b_stuck = is_jammed(b) || (is_jammed(a) && dot2(velocity_of(b), normal) > 0);
    a->turns = a_stuck ? TURNS_MAX : a->turns + 1;
    b->turns = b_stuck ? TURNS_MAX : b->turns + 1;
    plan_leg(step, a);
    plan_leg(step, b);
}

/* ---- Overlaps ---- */

/* A point of its own, within a unit of the origin on each axis. */
static vec2 jitter_for(int64_t id) {
    uint64_t bits = (uint64_t)id * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return (vec2){(double)(bits >> 48) / 32768 - 1, (double)(bits >> 32 & 65535) / 32768 - 1};
}

static void add_nudge(circle *circle, vec2 nudge) {
    circle->nudge.x += floor(nudge.x * NUDGE_STEPS_PER_UNIT + 0.5) / NUDGE_STEPS_PER_UNIT;
    circle->nudge.y += floor(nudge.y * NUDGE_STEPS_PER_UNIT + 0.5) / NUDGE_STEPS_PER_UNIT;
}

/* The smaller gives way more. By mass, a heavy one would never leave a light one that has a wall behind it. */
static void part(circle *a, circle *b) {
    vec2 apart = sub2(PLACE_OF(&a->solid), PLACE_OF(&b->solid));
    double reach = a->solid.radius + b->solid.radius, allowed = reach - OVERLAP_IGNORED;
    if (dot2(apart, apart) >= allowed * allowed) return;
    double depth = reach - length2(apart), share = NUDGE_SHARE * depth / reach;
    /* A little askew, so that those on one spot, or in one line along a wall, have a way to part. */
    vec2 way = unit2(add2(apart, scale2(jitter_for(a->solid.id + b->solid.id), depth / 4)));
    add_nudge(a, scale2(way, share * b->solid.radius));
    add_nudge(b, scale2(way, -share * a->solid.radius));
}

/* Each id has its own velocity, so that a heap becomes a disc. */
void contact_scatter(circle *circle) {
    circle->solid.mass = 0;
    circle->nudge = scale2(jitter_for(circle->solid.id), circle->solid.radius);
}

static void apply_nudge(const contact_step *step, circle *circle) {
    surroundings around = surroundings_of(step, circle);
    around.rules.dt = 1;
    vec2 place = PLACE_OF(&circle->solid), move = limit2(circle->nudge, circle->solid.radius);
    bounce_list unwanted;
    mover_move(&around.rules, &around.shapes, &place, &move, &unwanted);
    set_place(circle, place, 1);
}

/* ---- The queue: a binary heap ---- */

static uint64_t pair_of(const impact *impact) {
    uint64_t a = impact->slot, b = impact->other;
    return a < b ? a << 32 | b : b << 32 | a;
}

static bool is_earlier(const impact *a, const impact *b) {
    return a->time != b->time ? a->time < b->time : pair_of(a) < pair_of(b);
}

static void enqueue(contact_step *step, impact added) {
    step->queue = mem_grow(step->queue, &step->queue_capacity, step->queued + 1, sizeof *step->queue);
    size_t at = step->queued++;
    for (; at > 0 && is_earlier(&added, &step->queue[(at - 1) / 2]); at = (at - 1) / 2)
        step->queue[at] = step->queue[(at - 1) / 2];
    step->queue[at] = added;
}

static impact dequeue(contact_step *step) {
    impact *queue = step->queue, first = queue[0], last = queue[--step->queued];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < step->queued; at = child) {
        child += child + 1 < step->queued && is_earlier(&queue[child + 1], &queue[child]);
        if (!is_earlier(&queue[child], &last)) break;
        queue[at] = queue[child];
    }
    queue[at] = last;
    return first;
}

static void expect_terrain(circle *circle, uint32_t slot) {
    circle->next = (impact){circle->until, slot, slot, circle->turns, circle->turns};
}

/* Returns whether that is now the next impact of `slot`. */
static bool expect_meeting(contact_step *step, uint32_t slot, uint32_t other) {
    circle *a = &step->circles[slot], *b = &step->circles[other];
    impact meeting = {meeting_time(a, b), slot, other, a->turns, b->turns};
    if (meeting.time == NEVER || !is_earlier(&meeting, &a->next)) return false;
    a->next = meeting;
    return true;
}

static void schedule(contact_step *step, uint32_t slot) {
    circle *circle = &step->circles[slot];
    expect_terrain(circle, slot);
    slot_list near = {NULL, circle_collides(circle) ? step->count : 0};
    if (near.count > 0 && step->search) near = step->search(step->index, slot);
    for (uint32_t i = 0; i < near.count; i++) {
        uint32_t other = near.slots ? near.slots[i] : i;
        if (other != slot && circle_collides(&step->circles[other])) expect_meeting(step, slot, other);
    }
    if (circle->next.time != NEVER) enqueue(step, circle->next);
}

static void take(contact_step *step, impact next) {
    if (step->circles[next.slot].turns != next.turns) return;
    if (next.slot == next.other) {
        bounce_off_terrain(step, next.slot);
    } else if (step->circles[next.other].turns == next.other_turns) {
        uint64_t pair = pair_of(&next);
        collide(step, (uint32_t)(pair >> 32), (uint32_t)pair, next.time);
        schedule(step, next.other);
    }
    schedule(step, next.slot);
}

/* ---- A step ---- */

void contact_begin(contact_step *step, uint32_t slot) {
    circle *circle = &step->circles[slot];
    const orr_solid *solid = &circle->solid;
    circle->nudge = (vec2){0, 0};
    circle->time = circle->turns = 0;
    circle->last_bump = 0;
    if (solid->moved) {
        circle->end = PLACE_OF(solid);
        circle->travel = sub2(circle->end, solid->from);
        circle->until = NEVER;
        set_place(circle, solid->from, 0);
    } else {
        /* One that was put at the edge, or has grown, must be wholly inside before it moves. */
        orr_box world = {0, 0, step->rules.width, step->rules.height};
        set_place(circle, box_clamp(world, box_clamp(box_grown(world, -solid->radius), PLACE_OF(solid))), 0);
        set_velocity(circle, decayed(velocity_of(circle), solid->drag, step->rules.rest_speed));
        plan_leg(step, circle);
    }
    expect_terrain(circle, slot);
    if (circle->until != NEVER) enqueue(step, circle->next);
}

void contact_pair(contact_step *step, uint32_t slot, uint32_t other) {
    assert(slot != other && circle_collides(&step->circles[slot]) && circle_collides(&step->circles[other]));
    part(&step->circles[slot < other ? slot : other], &step->circles[slot < other ? other : slot]);
    if (expect_meeting(step, slot, other)) enqueue(step, step->circles[slot].next);
}

void contact_collide(contact_step *step) {
    step->bump_count = 0;
    while (step->queued > 0) take(step, dequeue(step));
}

const orr_solid *contact_end(const contact_step *step, uint32_t slot) {
    circle *circle = &step->circles[slot];
    assert(circle->until == NEVER);
    bool undisturbed = circle->solid.moved && circle->turns == 0;
    set_place(circle, undisturbed ? circle->end : circle_place_at(circle, 1), 1);
    /* The step away from terrain at the edge of the world can be over that edge. */
    if (circle->turns > 0) {
        surroundings around = surroundings_of(step, circle);
        set_place(circle, box_clamp(mover_bounds(&around.rules), PLACE_OF(&circle->solid)), 1);
    }
    if (circle->nudge.x != 0 || circle->nudge.y != 0) apply_nudge(step, circle);
    return &circle->solid;
}

void contact_free(contact_step *step) {
    free(step->bumps);
    free(step->queue);
}

void orr_collide(orr_solid *solids, size_t count, const orr_flight_rules *rules, const orr_shapes *shapes) {
    contact_step step = {mem_alloc(count, sizeof *step.circles), count, *rules, *shapes};
    for (uint32_t slot = 0; slot < count; slot++) {
        step.circles[slot].solid = solids[slot];
        contact_begin(&step, slot);
        for (uint32_t other = 0; other < slot && solids[slot].mass > 0; other++)
            if (solids[other].mass > 0) contact_pair(&step, slot, other);
    }
    contact_collide(&step);
    for (uint32_t slot = 0; slot < count; slot++) solids[slot] = *contact_end(&step, slot);
    free(step.circles);
    contact_free(&step);
}
