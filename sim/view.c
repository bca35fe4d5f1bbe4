/* What the outside sees of a world. */
#include "sim/state/ships.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/asteroids/impact.h"
#include "sim/systems/orbs/merge.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/ring/index.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/round.h"
#include "sim/systems/terrain/index.h"

int64_t orr_world_tick(const orr_world *world) {
    return world->tick;
}

const orr_config *orr_world_config(const orr_world *world) {
    return world->config;
}

orr_status orr_world_status(const orr_world *world) {
    const ring_pool *ring = &world->ring;
    return (orr_status){
        .tick = world->tick,
        .round = world->round.number,
        .phase = world->round.phase,
        .phase_start_tick = world->round.phase_start_tick,
        .phase_end_tick = round_phase_end_tick(world),
        .roids = (int64_t)ring->live,
        .talents = (int64_t)ring->talents,
        .ring_top = ring->top,
        .ring_height = ring->height,
        .ring_offset = ring->offset,
        .ring_speed = ring_speed(world),
        .integrity = ring_integrity(world),
        .ring_multiplier = ring_multiplier(world),
        .compression_yield = ring->yield,
        .compress_ready_tick = ring->compress_ready_tick,
        .arena_x = world->terrain.arena.x,
        .arena_y = world->terrain.arena.y,
        .arena_half = world->terrain.arena.half,
        .merge_cap = orbs_merge_cap(world),
        .terrain_edits = world->terrain.edits,
        .ring_edits = ring->edits,
        .config_edits = world->config_edits,
    };
}

size_t orr_world_slots(const orr_world *world, orr_kind kind) {
    switch (kind) {
    case ORR_SHIP:
        return world->ships.pool.count;
    case ORR_ORB:
        return world->orbs.pool.count;
    case ORR_ASTEROID:
        return world->asteroids.pool.count;
    case ORR_BULLET:
        return world->bullets.pool.count;
    case ORR_DEBRIS:
        return world->debris.pool.count;
    case ORR_TERRAIN:
        return world->terrain.pool.count;
    case ORR_ROID:
        return world->ring.pool.count;
    }
    return 0;
}

static void describe_body(orr_entity *entity, int64_t id, vec3 place, vec3 velocity, double radius) {
    entity->id = id;
    entity->x = place.x;
    entity->y = place.y;
    entity->z = place.z;
    entity->vx = velocity.x;
    entity->vy = velocity.y;
    entity->vz = velocity.z;
    entity->radius = radius;
}

static void describe_ship(const orr_world *world, const ship *ship, orr_entity *entity) {
    describe_body(entity, ship->id, in_plane(PLACE_OF(ship)), (vec3){ship->vx, ship->vy, 0},
                  world->config->ship.radius);
    entity->ship = (__typeof__(entity->ship)){
        .name = ship->name,
        .user = ship->user,
        .bot = ship->bot,
        .alive = ship->alive,
        .shielded = ship->alive && !ship_is_solid(world, ship),
        .heading = ship->heading,
        .hp = ship->hp,
        .magnet_range = ship_magnet_range(world, ship),
        .bullet_speed = world->config->ship.bullet_speed,
        .xp = ship->xp,
        .level = ship->level,
        .talents = ship->talents,
        .score = ship->score,
        .deaths = ship->deaths,
        .pickups = ship->pickups,
        .level_xp = ship->xp - ship->spent_xp,
        .level_cost = world->rates.level_costs[ship->level],
        .respawn_tick = ship->respawn_tick,
        .input = ship->input,
    };
}

static void describe_orb(const orb_pool *orbs, size_t slot, orr_entity *entity) {
    describe_body(entity, orbs->id[slot], in_plane(orb_place(orbs, slot)), (vec3){orbs->vx[slot], orbs->vy[slot], 0},
                  orbs->radius[slot]);
    entity->orb.amount = orbs->amount[slot];
    entity->orb.locked_to = orbs->locked_to[slot];
}

static void describe_asteroid(const orr_world *world, size_t slot, orr_entity *entity) {
    const asteroid_pool *rocks = &world->asteroids;
    vec3 velocity = {rocks->vx[slot], rocks->vy[slot], rocks->vz[slot]}, half = asteroid_half(rocks, slot);
    quat turn = pose_turn(&rocks->now, slot);
    describe_body(entity, rocks->id[slot], pose_place(&rocks->now, slot), velocity, rocks->radius[slot]);
    entity->asteroid =
        (__typeof__(entity->asteroid)){turn.x,          turn.y, turn.z, turn.w, rocks->wx[slot],  rocks->wy[slot],
                                       rocks->wz[slot], half.x, half.y, half.z, rocks->hits[slot]};
    entity->asteroid.ripple_count = asteroid_live_ripples(world, slot, &entity->asteroid.ripples);
}

static void describe_bullet(const bullet *bullet, orr_entity *entity) {
    describe_body(entity, bullet->id, PLACE3_OF(bullet), VELOCITY3_OF(bullet), 0);
    entity->bullet.ship = bullet->ship;
}

static void describe_chunk(const orr_world *world, const chunk *chunk, orr_entity *entity) {
    describe_body(entity, chunk->id, PLACE3_OF(chunk), VELOCITY3_OF(chunk), world->config->debris.radius);
    entity->debris.expires_tick = chunk->expires_tick;
}

static void describe_shape(const shape *shape, orr_entity *entity) {
    double squared = 0;
    for (size_t i = 0; i < shape->outline.count; i++)
        squared = most(squared, dot2(shape->outline.items[i], shape->outline.items[i]));
    describe_body(entity, shape->id, in_plane(PLACE_OF(shape)), (vec3){0}, most(shape->radius, sqrt(squared)));
    entity->terrain.layer = shape->layer;
    entity->terrain.verts = shape->outline;
}

static void describe_roid(const orr_world *world, const roid *roid, orr_entity *entity) {
    vec3 place = {ring_world_x(&world->ring, roid->x), roid->y, 0};
    describe_body(entity, roid->id, place, (vec3){ring_speed(world), 0, 0}, roid->radius);
    entity->roid.ring_x = roid->x;
    entity->roid.hp = roid->hp;
    entity->roid.talent = roid->talent;
}

bool orr_world_entity(const orr_world *world, orr_kind kind, size_t slot, orr_entity *entity) {
    if (slot >= orr_world_slots(world, kind)) return false;
    entity->kind = kind;
    switch (kind) {
    case ORR_SHIP:
        describe_ship(world, &world->ships.rows[slot], entity);
        break;
    case ORR_ORB:
        describe_orb(&world->orbs, slot, entity);
        break;
    case ORR_ASTEROID:
        describe_asteroid(world, slot, entity);
        break;
    case ORR_BULLET:
        describe_bullet(&world->bullets.rows[slot], entity);
        break;
    case ORR_DEBRIS:
        describe_chunk(world, &world->debris.rows[slot], entity);
        break;
    case ORR_TERRAIN:
        describe_shape(&world->terrain.rows[slot], entity);
        break;
    case ORR_ROID:
        describe_roid(world, &world->ring.rows[slot], entity);
        break;
    }
    return entity->id != 0;
}

bool orr_world_ship(const orr_world *world, int64_t id, orr_entity *entity) {
    const ship *ship = ship_find(world, id);
    return ship && orr_world_entity(world, ORR_SHIP, (size_t)(ship - world->ships.rows), entity);
}

static size_t orbs_in(const orb_pool *orbs, orr_box box, uint32_t *slots) {
    size_t near = grid_query(&orbs->grid, box_grown(box, orbs->widest), slots), found = 0;
    for (size_t i = 0; i < near; i++) {
        uint32_t slot = slots[found] = slots[i];
        found += box_holds(box_grown(box, orbs->radius[slot]), orb_place(orbs, slot));
    }
    return found;
}

/* The ring has no laps beyond the edges of the world. */
static size_t roids_in(const ring_pool *ring, orr_box box, uint32_t *slots) {
    box.min_x = most(box.min_x, 0);
    box.max_x = least(box.max_x, ring->width);
    return box.min_x <= box.max_x ? ring_query(ring, &box, slots) : 0;
}

size_t orr_world_view(const orr_world *world, orr_kind kind, orr_box box, uint32_t *slots) {
    if (!(box.min_x <= box.max_x && box.min_y <= box.max_y)) return 0;
    switch (kind) {
    case ORR_SHIP:
        return grid_query(&world->ships.grid, box_grown(box, world->config->ship.radius), slots);
    case ORR_ORB:
        return orbs_in(&world->orbs, box, slots);
    case ORR_ASTEROID:
        return asteroids_query(&world->asteroids, box, slots);
    case ORR_BULLET:
        return grid_query(&world->bullets.grid, box, slots);
    case ORR_DEBRIS:
        return grid_query(&world->debris.grid, box_grown(box, world->config->debris.radius), slots);
    case ORR_TERRAIN:
        return terrain_query(&world->terrain, box, slots);
    case ORR_ROID:
        return roids_in(&world->ring, box, slots);
    }
    return 0;
}

orr_box orr_world_view_box(const orr_world *world, double x, double y, double margin) {
    return view_box(world, (vec2){x, y}, margin);
}
