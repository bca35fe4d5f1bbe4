/* A circle is swept along its move against every shape near it and the edges of the world. It goes to the first touch,
 * steps CONTACT_GAP away from the surface, bounces, and sweeps again with the time that is left. After
 * HITS_PER_TICK_MAX touches it stays where it is. It never overlaps a shape on the way, so nothing tunnels and there is
 * nothing to push apart afterwards.
 *
 * In a gap of the circle's own width, that step would put it into the other side, where it would catch on every seam.
 * So a touch with another surface right behind it does not count. The circle becomes SQUEEZE thinner for the rest of
 * the tick, sweeps again, and steps to the middle of the play that it now has. Revision 1 never squeezes.
 *
 * The index only narrows down the shapes, and a tie goes to the lowest id, so the result is that of testing them all. A
 * ship remembers the shapes in a box around it, and asks the index again only when it leaves that box or terrain
 * changes. */
#include "sim/flight/mover.h"

#include <string.h>

#define NEIGHBOURHOOD_MARGIN 96
/* Two surfaces face each other if their normals are within about 8° of opposite. */
#define FACING_COSINE (-0.99)

typedef struct obstacle {
    contact contact;
    const shape *shape; /* NULL for the edge of the world. */
} obstacle;

/* At least every shape whose bounds touch `box`. */
static slot_list shapes_near(const shape_set *shapes, orr_box box) {
    neighbourhood *nearby = shapes->nearby;
    if (!shapes->search) return (slot_list){NULL, shapes->count};
    if (!nearby) return shapes->search(shapes, box);
    if (nearby->terrain_edits == shapes->edits && box_covers(nearby->area, box))
        return (slot_list){nearby->slots, nearby->count};
    orr_box area = box_grown(box, NEIGHBOURHOOD_MARGIN);
    slot_list found = shapes->search(shapes, area);
    if (found.count <= NEIGHBOURS_MAX) {
        *nearby = (neighbourhood){area, shapes->edits, found.count};
        memcpy(nearby->slots, found.slots, found.count * sizeof *nearby->slots);
    }
    return found;
}

static obstacle first_shape(const shape_set *shapes, double radius, vec2 from, vec2 move) {
    orr_box swept = box_grown(box_spanning(from, add2(from, move)), radius + CONTACT_GAP);
    slot_list near = shapes_near(shapes, swept);

    obstacle first = {.contact.time = NEVER};
    for (size_t i = 0; i < near.count; i++) {
        const shape *shape = &shapes->items[near.slots ? near.slots[i] : i];
        if (!boxes_touch(shape->bounds, swept)) continue;
        contact touch = shape_sweep(shape, from, move, radius);
        bool wins_tie = first.shape && touch.time == first.contact.time && shape->id < first.shape->id;
        if (touch.time < first.contact.time || wins_tie) first = (obstacle){touch, shape};
    }
    return first;
}

/* `room` is how far the edge is, and `travel` how far the circle moves towards it. */
static void consider_edge(obstacle *first, double room, double travel, vec2 inward) {
    if (travel <= 0 || travel <= room) return;
    double time = most(room, 0) / travel;
    if (time < first->contact.time) *first = (obstacle){{time, inward}, NULL};
}

static inline obstacle first_obstacle(const orr_flight_rules *rules, const shape_set *shapes, double radius, vec2 from,
                                      vec2 move) {
    obstacle first = first_shape(shapes, radius, from, move);
    consider_edge(&first, from.x - radius, -move.x, (vec2){1, 0});
    consider_edge(&first, rules->width - radius - from.x, move.x, (vec2){-1, 0});
    consider_edge(&first, from.y - radius, -move.y, (vec2){0, 1});
    consider_edge(&first, rules->height - radius - from.y, move.y, (vec2){0, -1});
    return first;
}

/* What the squeezed circle would meet within `reach` of leaving a surface. */
static contact behind(const orr_flight_rules *rules, const shape_set *shapes, vec2 place, vec2 normal, double reach) {
    return first_obstacle(rules, shapes, rules->radius - SQUEEZE, place, scale2(normal, reach)).contact;
}

/* Not if squeezing would leave no play either, or the circle could work its way ever deeper into a wedge. */
static bool is_pinched(const orr_flight_rules *rules, const shape_set *shapes, vec2 place, vec2 normal) {
    contact other = behind(rules, shapes, place, normal, 3 * SQUEEZE);
    return other.time != NEVER && other.time > 0 && dot2(other.normal, normal) < FACING_COSINE;
}

static vec2 bounced(const orr_flight_rules *rules, vec2 velocity, obstacle hit, rebound_rule rebound) {
    bool is_wall = !hit.shape || hit.shape->layer == ORR_WALL;
    bool rebounds = rebound == REBOUND_ALWAYS || (rebound == REBOUND_NOT_FROM_WALLS && !is_wall);
    double restitution = rebounds ? most(is_wall ? 0 : hit.shape->restitution, rules->restitution) : 0;
    double friction = is_wall ? 0 : (hit.shape->friction + rules->friction) / 2;

    vec2 normal = hit.contact.normal, tangent = {-normal.y, normal.x};
    double approach = -dot2(velocity, normal), sliding = dot2(velocity, tangent);
    double grip = friction * (1 + restitution) * approach;
    sliding -= clamp(sliding, -grip, grip);
    return add2(scale2(normal, restitution * approach), scale2(tangent, sliding));
}

static bool may_squeeze(const orr_flight_rules *rules) {
    return rules->revision >= 2 && rules->radius > 2 * SQUEEZE;
}

/* first_obstacle, which squeezes the circle if that is what it takes. */
static inline obstacle first_hit(const orr_flight_rules *rules, const shape_set *shapes, vec2 from, vec2 move,
                                 bool *squeezed) {
    obstacle hit = first_obstacle(rules, shapes, *squeezed ? rules->radius - SQUEEZE : rules->radius, from, move);
    if (hit.contact.time > 1 || *squeezed || !may_squeeze(rules)) return hit;
    *squeezed = is_pinched(rules, shapes, add2(from, scale2(move, hit.contact.time)), hit.contact.normal);
    return *squeezed ? first_obstacle(rules, shapes, rules->radius - SQUEEZE, from, move) : hit;
}

static vec2 stepped_away(const orr_flight_rules *rules, const shape_set *shapes, vec2 touching, obstacle hit,
                         bool squeezed) {
    vec2 normal = hit.contact.normal;
    if (!squeezed) return hit.shape ? add2(touching, scale2(normal, CONTACT_GAP)) : touching;
    return add2(touching,
                scale2(normal, SQUEEZE * least(behind(rules, shapes, touching, normal, 2 * SQUEEZE).time, 1)));
}

void mover_move(const orr_flight_rules *rules, const shape_set *shapes, vec2 *place, vec2 *velocity,
                bounce_list *bounces) {
    vec2 at = *place, speed = *velocity, last_normal = {0, 0};
    double time_left = rules->dt;
    bool squeezed = false;
    bounces->count = 0;
    for (int hits = 0; hits < HITS_PER_TICK_MAX && (speed.x != 0 || speed.y != 0); hits++) {
        vec2 move = scale2(speed, time_left);
        obstacle hit = first_hit(rules, shapes, at, move, &squeezed);
        if (hit.contact.time > 1) {
            at = add2(at, move);
            break;
        }
        vec2 touching = add2(at, scale2(move, hit.contact.time)), normal = hit.contact.normal;
        if (hit.shape)
            bounces->items[bounces->count++] = (bounce){hit.shape->id, touching, normal, -dot2(speed, normal)};
        at = stepped_away(rules, shapes, touching, hit, squeezed);
        /* Rebounding between two close surfaces would use up every hit, and trap a ship in a corridor of its width. */
        bool rattling =
            may_squeeze(rules) && hits >= HITS_PER_TICK_MAX / 2 && dot2(normal, last_normal) < FACING_COSINE;
        bool wedged = squeezed || rattling || (hits > 0 && hit.contact.time == 0);
        speed = bounced(rules, speed, hit, wedged ? REBOUND_NEVER : REBOUND_NOT_FROM_WALLS);
        time_left *= 1 - hit.contact.time;
        last_normal = normal;
    }
    *velocity = speed;
    *place = box_clamp(mover_bounds(rules), at);
}

leg mover_leg(const orr_flight_rules *rules, const shape_set *shapes, vec2 from, vec2 velocity, rebound_rule rebound) {
    vec2 move = scale2(velocity, rules->dt);
    bool squeezed = false;
    obstacle hit = first_hit(rules, shapes, from, move, &squeezed);
    if (hit.contact.time > 1) return (leg){NEVER};
    vec2 touching = add2(from, scale2(move, hit.contact.time)), normal = hit.contact.normal;
    return (leg){hit.contact.time,
                 {hit.shape ? hit.shape->id : 0, touching, normal, -dot2(velocity, normal)},
                 stepped_away(rules, shapes, touching, hit, squeezed),
                 bounced(rules, velocity, hit, squeezed ? REBOUND_NEVER : rebound)};
}

double mover_clearance(const orr_flight_rules *rules, const shape_set *shapes, vec2 from, vec2 to) {
    vec2 move = sub2(to, from);
    contact first = first_obstacle(rules, shapes, rules->radius, from, move).contact;
    if (first.time != NEVER && rules->revision >= 2 &&
        is_pinched(rules, shapes, add2(from, scale2(move, first.time)), first.normal))
        first = first_obstacle(rules, shapes, rules->radius - SQUEEZE, from, move).contact;
    return least(first.time, 1);
}

/* The line stops just short of the point, so that one on the face of cover, as a hit is, reaches its own side. */
bool shapes_shelter(const shape_set *shapes, vec2 centre, double radius, vec2 point) {
    vec2 way = sub2(point, centre);
    double gap = length2(way) - radius - CONTACT_GAP;
    if (gap <= 0) return false;
    vec2 from = add2(centre, with_length2(way, radius)), line = with_length2(way, gap);
    slot_list near = shapes_near(shapes, box_grown(box_spanning(from, point), CONTACT_GAP));
    for (size_t i = 0; i < near.count; i++) {
        const shape *shape = &shapes->items[near.slots ? near.slots[i] : i];
        if (shape->stops_bullets && shape_trace(shape, from, line).time != NEVER) return true;
    }
    return false;
}
