/* What the outside sees of a world. */
#include "sim/state/ships.h"
#include "sim/systems/orbs/merge.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/round.h"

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
    return (size_t)kind < ORR_KIND_COUNT ? kind_pool(world, world->kinds[kind])->count : 0;
}

bool orr_world_entity(const orr_world *world, orr_kind kind, size_t slot, orr_entity *entity) {
    if (slot >= orr_world_slots(world, kind)) return false;
    entity->kind = kind;
    const struct kind *descriptor = world->kinds[kind];
    if (descriptor->row_size) {
        const body *row = rows_at(kind_rows(world, descriptor), slot);
        describe_body(entity, row->id, PLACE3_OF(row), VELOCITY3_OF(row), row->radius);
    }
    if (descriptor->describe) descriptor->describe(world, slot, entity);
    return entity->id != 0;
}

bool orr_world_ship(const orr_world *world, int64_t id, orr_entity *entity) {
    const ship *ship = ship_find(world, id);
    return ship && orr_world_entity(world, ORR_SHIP, (size_t)(ship - world->ships.rows), entity);
}

size_t orr_world_view(const orr_world *world, orr_kind kind, orr_box box, uint32_t *slots) {
    if (!(box.min_x <= box.max_x && box.min_y <= box.max_y) || (size_t)kind >= ORR_KIND_COUNT) return 0;
    const struct kind *descriptor = world->kinds[kind];
    return descriptor->view ? descriptor->view(world, box, slots) : rows_view(kind_rows(world, descriptor), box, slots);
}

orr_box orr_world_view_box(const orr_world *world, double x, double y, double margin) {
    return view_box(world, (vec2){x, y}, margin);
}
