#include "sim/systems/terrain/terrain.h"

static slot_list search_tree(const shape_set *shapes, orr_box box) {
    const terrain_pool *terrain = shapes->index;
    return (slot_list){terrain->pool.found, terrain_query(terrain, box, terrain->pool.found)};
}

shape_set terrain_shapes(const terrain_pool *terrain) {
    return (shape_set){terrain->rows, terrain->pool.count, search_tree, terrain, .edits = terrain->edits};
}

void terrain_move_circle(const orr_world *world, double radius, vec2 *place, vec2 *velocity) {
    orr_flight_rules rules = terrain_flight_rules(world);
    rules.radius = radius;
    rules.restitution = rules.friction = 0;
    shape_set shapes = terrain_shapes(&world->terrain);
    bounce_list unwanted;
    mover_move(&rules, &shapes, place, velocity, &unwanted);
}

double orr_world_circle_clearance(const orr_world *world, orr_point from, orr_point to, double radius) {
    orr_flight_rules rules = world->rates.flight;
    rules.radius = radius;
    shape_set shapes = terrain_shapes(&world->terrain);
    return mover_clearance(&rules, &shapes, from, to);
}

double orr_world_clearance(const orr_world *world, orr_point from, orr_point to) {
    return orr_world_circle_clearance(world, from, to, world->rates.flight.radius);
}
