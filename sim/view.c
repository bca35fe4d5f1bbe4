/* What the outside sees of a world. */
#include "sim/registry.h"
#include "sim/state/ships.h"
#include "sim/state/teams.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/round.h"
#include "sim/systems/zones.h"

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
        .level_walls = (int64_t)world->terrain.level_walls,
        .level_key = world->terrain.level_key,
        .object_edits = world->object_edits,
        .ring_edits = ring->edits,
        .config_edits = world->config_edits,
        .screen_edits = world->screen_edits,
        .closed = round_is_closed(world),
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

bool orr_world_find(const orr_world *world, orr_kind kind, int64_t id, orr_entity *entity) {
    return (size_t)kind < ORR_KIND_COUNT &&
           orr_world_entity(world, kind, kind_slot_of(world, world->kinds[kind], id), entity);
}

static void order_by_id(const orr_world *world, const table *entities, uint32_t *slots, size_t count) {
    sorter order = {0};
    sorter_begin(&order, count);
    for (size_t i = 0; i < count; i++) sorter_add(&order, lowest_first(table_id(world, entities, slots[i])), slots[i]);
    sorter_sort(&order);
    for (size_t i = 0; i < count; i++) slots[i] = order.items[i].slot;
    sorter_free(&order);
}

/* Those in `area`: by their circles if `reaching`, else by their centres. */
static size_t list_within(const orr_world *world, orr_kind kind, zone area, bool reaching, uint32_t *slots) {
    size_t near = orr_world_view(world, kind, zone_bounds(&area), slots), found = 0;
    for (size_t i = 0; i < near; i++) {
        orr_entity entity;
        if (!orr_world_entity(world, kind, slots[found] = slots[i], &entity)) continue;
        double reach = area.circle + entity.radius;
        found += reaching ? distance_squared(PLACE_OF(&entity), PLACE_OF(&area)) <= reach * reach
                          : zone_holds(&area, PLACE_OF(&entity));
    }
    if (found > 1) order_by_id(world, kind_table(world->kinds[kind]), slots, found);
    return found;
}

size_t orr_world_in_circle(const orr_world *world, orr_kind kind, orr_point centre, double radius, uint32_t *slots) {
    zone circle = {.body = {.x = centre.x, .y = centre.y}, .circle = radius};
    return radius >= 0 ? list_within(world, kind, circle, true, slots) : 0;
}

size_t orr_world_in_zone(const orr_world *world, orr_kind kind, int64_t zone, uint32_t *slots) {
    const struct zone *area = pool_find(&world->zones.pool, zone);
    return area ? list_within(world, kind, *area, false, slots) : 0;
}

int64_t orr_world_zone_named(const orr_world *world, const char *name) {
    FOR_EACH (zone, world->zones)
        if (strcmp(zone->name, name) == 0) return zone->id;
    return 0;
}

static side entity_side(const orr_entity *entity) {
    if (entity->kind == ORR_ACTOR) return side_of(entity->actor.team, true);
    if (entity->kind == ORR_BULLET) return side_of(entity->bullet.team, entity->bullet.actor != 0);
    return entity->kind == ORR_SHIP ? entity->ship.team : SIDE_ALONE;
}

bool orr_hostile(const orr_entity *a, const orr_entity *b) {
    return !are_friends(entity_side(a), entity_side(b));
}
