/* A ray goes down the terrain's tree, nearer side first, into only the boxes that it crosses. A search for the first
 * hit shortens the ray at each one, and a search for any hit stops there. The shapes have the last word, and a tie goes
 * to the lowest id, so the answer is that of testing them all. */
#include "sim/systems/terrain/terrain.h"
#include "sim/systems/terrain/tree.h"

typedef struct ray {
    const terrain_pool *terrain;
    vec2 from, move;
    double radius; /* With 0 it meets only cover. */
    bool wants_first;
    double margin;
    orr_box area; /* Around what is left of it. */
    contact contact;
    const shape *hit;
} ray;

static inline bool crosses(const ray *ray, float_box rounded) {
    orr_box box = {rounded.min_x, rounded.min_y, rounded.max_x, rounded.max_y};
    vec2 half = {(box.max_x - box.min_x) / 2, (box.max_y - box.min_y) / 2};
    vec2 centre = {box.min_x + half.x - ray->from.x, box.min_y + half.y - ray->from.y};
    double width = (half.x + ray->margin) * fabs(ray->move.y) + (half.y + ray->margin) * fabs(ray->move.x);
    return boxes_touch(ray->area, box) && fabs(cross2(ray->move, centre)) <= width;
}

static void meet(ray *ray, const shape *shape) {
    if (ray->radius == 0 && !shape->stops_bullets) return;
    contact touch = ray->radius == 0 ? shape_trace(shape, ray->from, ray->move)
                                     : shape_sweep(shape, ray->from, ray->move, ray->radius);
    bool wins_tie = ray->hit && touch.time == ray->contact.time && shape->id < ray->hit->id;
    if (touch.time >= ray->contact.time && !wins_tie) return;
    ray->contact = touch;
    ray->hit = shape;
    ray->area = box_grown(box_spanning(ray->from, add2(ray->from, scale2(ray->move, touch.time))), ray->margin);
}

static double depth_of(const ray *ray, float_box box) {
    return ((double)box.min_x + box.max_x) * ray->move.x + ((double)box.min_y + box.max_y) * ray->move.y;
}

static void descend(ray *ray, const terrain_node *node) {
    const terrain_node *nodes = ray->terrain->tree.nodes;
    while (!is_leaf(node)) {
        const terrain_node *a = &nodes[node->children[0]], *b = &nodes[node->children[1]];
        bool in_a = crosses(ray, a->box), in_b = crosses(ray, b->box);
        if (!in_a && !in_b) return;
        node = in_a ? a : b;
        if (!in_a || !in_b) continue;
        bool a_first = depth_of(ray, a->box) <= depth_of(ray, b->box);
        descend(ray, a_first ? a : b);
        if (ray->hit && !ray->wants_first) return;
        node = a_first ? b : a;
    }
    assert(ray->terrain->rows && node->slot < ray->terrain->pool.count);
    meet(ray, &ray->terrain->rows[node->slot]);
}

static ray cast(const terrain_pool *terrain, vec2 from, vec2 to, double radius, bool wants_first) {
    orr_box span = box_spanning(from, to);
    double margin = radius + CONTACT_GAP + rounding_within(box_grown(span, radius));
    ray ray = {terrain, from, sub2(to, from), radius, wants_first, margin, box_grown(span, margin), {.time = NEVER}};
    if (terrain->tree.root != NO_NODE && (radius > 0 || terrain->cover > 0))
        descend(&ray, &terrain->tree.nodes[terrain->tree.root]);
    return ray;
}

bool terrain_sees(const terrain_pool *terrain, vec2 from, vec2 to) {
    return !cast(terrain, from, to, 0, false).hit;
}

bool terrain_lets_pass(const terrain_pool *terrain, vec2 from, vec2 to, double radius) {
    assert(radius > 0);
    return !cast(terrain, from, to, radius, false).hit;
}

bool orr_world_raycast(const orr_world *world, orr_point from, orr_point to, orr_ray_hit *hit) {
    ray ray = cast(&world->terrain, from, to, 0, hit != NULL);
    if (!ray.hit || !hit) return ray.hit != NULL;
    vec2 place = add2(from, scale2(ray.move, ray.contact.time));
    *hit = (orr_ray_hit){ray.hit->id, place.x, place.y, ray.contact.normal.x, ray.contact.normal.y};
    return true;
}
