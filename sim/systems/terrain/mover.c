/* A ship's circle is swept along its move against every shape near it and the edges of the world. It goes to the first
 * touch, steps CONTACT_GAP away from the surface, bounces, and sweeps again with the time that is left. After
 * HITS_PER_TICK_MAX touches it stays where it is. It never overlaps a shape on the way, so nothing tunnels and there is
 * nothing to push apart afterwards.
 *
 * The index only narrows down the shapes, and a tie goes to the lowest id, so the result is that of testing them all. A
 * ship remembers the shapes in a box around it, and asks the index again only when it leaves that box or terrain
 * changes. */
#include "sim/systems/terrain/mover.h"

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/terrain/index.h"
#include "sim/systems/terrain/shape.h"
#include "sim/systems/terrain/terrain.h"

#define HITS_PER_TICK_MAX 8
#define NEIGHBOURHOOD_MARGIN 96

typedef struct obstacle {
    contact contact;
    const shape *shape; /* NULL for the edge of the world. */
} obstacle;

typedef struct slot_list {
    const uint32_t *slots;
    size_t count;
} slot_list;

/* At least every shape whose bounds touch `box`. */
static slot_list shapes_near(const terrain_pool *terrain, neighbourhood *nearby, orr_box box) {
    if (nearby->terrain_edits == terrain->edits && box_covers(nearby->area, box))
        return (slot_list){nearby->slots, nearby->count};
    orr_box area = box_grown(box, NEIGHBOURHOOD_MARGIN);
    size_t count = terrain_query(terrain, area, terrain->pool.found);
    if (count <= NEIGHBOURS_MAX) {
        *nearby = (neighbourhood){area, terrain->edits, count};
        memcpy(nearby->slots, terrain->pool.found, count * sizeof *nearby->slots);
    }
    return (slot_list){terrain->pool.found, count};
}

static obstacle first_shape(const orr_world *world, neighbourhood *nearby, vec2 from, vec2 move) {
    double radius = world->config->ship.radius;
    orr_box swept = box_grown(box_spanning(from, add2(from, move)), radius + CONTACT_GAP);
    slot_list near = shapes_near(&world->terrain, nearby, swept);

    obstacle first = {.contact.time = NEVER};
    for (size_t i = 0; i < near.count; i++) {
        const shape *shape = &world->terrain.rows[near.slots[i]];
        if (!boxes_touch(shape->bounds, swept)) continue;
        contact touch = shape_sweep(shape, from, move, radius);
        bool wins_tie = first.shape && touch.time == first.contact.time && shape->id < first.shape->id;
        if (touch.time < first.contact.time || wins_tie) first = (obstacle){touch, shape};
    }
    return first;
}

/* `room` is how far the edge is, and `travel` how far the ship moves towards it. */
static void consider_edge(obstacle *first, double room, double travel, vec2 inward) {
    if (travel <= 0 || travel <= room) return;
    double time = most(room, 0) / travel;
    if (time < first->contact.time) *first = (obstacle){{time, inward}, NULL};
}

static obstacle first_obstacle(const orr_world *world, neighbourhood *nearby, vec2 from, vec2 move) {
    obstacle first = first_shape(world, nearby, from, move);
    orr_box inside = box_grown(world_box(world), -world->config->ship.radius);
    consider_edge(&first, from.x - inside.min_x, -move.x, (vec2){1, 0});
    consider_edge(&first, inside.max_x - from.x, move.x, (vec2){-1, 0});
    consider_edge(&first, from.y - inside.min_y, -move.y, (vec2){0, 1});
    consider_edge(&first, inside.max_y - from.y, move.y, (vec2){0, -1});
    return first;
}

static vec2 bounced(const orr_world *world, vec2 velocity, obstacle hit, bool wedged) {
    bool dead_stop = !hit.shape || hit.shape->layer == ORR_WALL;
    /* Rebounding between two touching surfaces would use up every hit, and trap a ship in a corridor of its width. */
    double restitution = dead_stop || wedged ? 0 : most(hit.shape->restitution, world->config->ship.restitution);
    double friction = dead_stop ? 0 : (hit.shape->friction + world->config->ship.friction) / 2;

    vec2 normal = hit.contact.normal, tangent = {-normal.y, normal.x};
    double approach = -dot2(velocity, normal), sliding = dot2(velocity, tangent);
    double grip = friction * (1 + restitution) * approach;
    sliding -= clamp(sliding, -grip, grip);
    return add2(scale2(normal, restitution * approach), scale2(tangent, sliding));
}

static void announce_bounce(orr_world *world, const ship *ship, vec2 place, vec2 velocity, obstacle hit) {
    double approach = -dot2(velocity, hit.contact.normal);
    if (approach < world->config->terrain.bounce_event_speed) return;
    vec2 touched = sub2(place, scale2(hit.contact.normal, world->config->ship.radius));
    orr_event *event = announce(world, ORR_EVENT_BOUNCE, ship->id, in_plane(touched));
    event->target = hit.shape->id;
    event->strength = approach;
    event_set_normal(event, in_plane(hit.contact.normal));
}

void terrain_move_ship(orr_world *world, ship *ship) {
    vec2 place = PLACE_OF(ship), velocity = {ship->vx, ship->vy};
    double time_left = world->rates.dt;
    for (int hits = 0; hits < HITS_PER_TICK_MAX && (velocity.x != 0 || velocity.y != 0); hits++) {
        vec2 move = scale2(velocity, time_left);
        obstacle hit = first_obstacle(world, &ship->nearby, place, move);
        if (hit.contact.time > 1) {
            place = add2(place, move);
            break;
        }
        place = add2(place, scale2(move, hit.contact.time));
        if (hit.shape) {
            announce_bounce(world, ship, place, velocity, hit);
            place = add2(place, scale2(hit.contact.normal, CONTACT_GAP));
        }
        velocity = bounced(world, velocity, hit, hits > 0 && hit.contact.time == 0);
        time_left *= 1 - hit.contact.time;
    }
    ship->vx = velocity.x;
    ship->vy = velocity.y;
    ship_set_place(world, ship, box_clamp(terrain_ship_bounds(world), place));
}

double orr_world_clearance(const orr_world *world, orr_point from, orr_point to) {
    return least(first_obstacle(world, &(neighbourhood){0}, from, sub2(to, from)).contact.time, 1);
}
