/* A world's beginning and end: created, saved, restored and destroyed. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/hash.h"
#include "sim/registry.h"
#include "sim/saved.h"
#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/support/refusal.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/looks.h"
#include "sim/systems/paths/paths.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/round.h"
#include "sim/systems/screen.h"
#include "sim/systems/zones.h"
#include "sim/tuning.h"

/* Room for the events and sorts of any ordinary tick. A busier one makes more. */
#define SCRATCH_ITEMS 4096

static void adopt_state_arrays(orr_world *world) {
    FOR_EACH_TABLE (table) {
        const schema *form = &table->schema;
        for (size_t f = 0; !form->info.single && f < form->info.field_count; f++)
            pool_adopt(table_pool(world, table), (char *)world + form->fields[f].array, form->fields[f].stride);
    }
}

static bool can_play(const orr_config *config, orr_error *error) {
    if (!arithmetic_is_standard()) {
        describe_refusal(error, NULL,
                         "this process flushes denormals or does not round to nearest, so no match would "
                         "replay; look for a library that was built with -ffast-math");
        return false;
    }
    return orr_config_check(config, error, error ? 1 : 0) == 0;
}

/* `world` is all zeros. */
static void set_up(orr_world *world, const orr_config *config) {
    world->kinds = all_kinds;
    world->hasher = hasher_create();
    world->paths = paths_create();
    tuning_adopt(world, orr_config_clone(config));
    events_reserve(&world->events, SCRATCH_ITEMS);
    sorter_begin(&world->sorter, (size_t)most_int(config->orbs.capacity, SCRATCH_ITEMS));
    adopt_state_arrays(world);
    for (size_t id = 0; id < ORR_KIND_COUNT; id++) {
        kind_pool(world, all_kinds[id])->next_id = 1;
        if (all_kinds[id]->row_size) rows_create(world, all_kinds[id]);
    }
    screen_create(world);
    CALL_KINDS(world, create, world);
}

static orr_world *empty_world(const orr_config *config, orr_error *error) {
    if (!can_play(config, error)) return NULL;
    orr_world *world = mem_alloc(1, sizeof *world);
    set_up(world, config);
    return world;
}

orr_world *orr_world_create(const orr_config *config, orr_error *error) {
    orr_world *world = empty_world(config, error);
    if (world) round_begin(world);
    return world;
}

/* Frees all but the world itself and its events. */
static void take_down(orr_world *world) {
    CALL_KINDS(world, destroy, world);
    screen_clear(world);
    for (size_t id = 0; id < ORR_KIND_COUNT; id++)
        if (all_kinds[id]->row_size) grid_free(&kind_rows(world, all_kinds[id])->grid);
    FOR_EACH_TABLE (table)
        if (!table->schema.info.single) pool_free(table_pool(world, table));
    free(world->strikes.items);
    free(world->rates.bodies);
    free(world->rates.abilities);
    free(world->rates.effects);
    sorter_free(&world->sorter);
    hasher_destroy(world->hasher);
    paths_destroy(world->paths);
    orr_config_destroy(world->config);
}

static void free_events(orr_world *world) {
    free(world->events.items);
    arena_free(&world->event_memory);
}

void orr_world_destroy(orr_world *world) {
    if (!world) return;
    take_down(world);
    free_events(world);
    free(world);
}

/* NULL if they do not go together. */
static orr_config *upgraded_config(const orr_config *old, const orr_config *before, const orr_config *settings,
                                   orr_error *error) {
    orr_config *config = orr_config_clone(settings);
    config->revision = RULES_REVISION;
    bool good = true;
    char key[ORR_KEY_SIZE];
    const orr_field *row;
    for (size_t i = 0; good && (row = orr_config_key(old, i, key)); i++) {
        orr_value wanted = orr_config_get(settings, key);
        bool edited = row->timing != ORR_FIXED && !orr_value_equal(wanted, orr_config_get(before, key));
        if (!edited && orr_config_allows(old, key, wanted))
            good = orr_config_set(config, key, orr_config_get(old, key), error);
    }
    if (good && can_play(config, error)) return config;
    orr_config_destroy(config);
    return NULL;
}

/* The world is built again where it stands, since new rules may size their pools differently and callers point at it.
 * Only what outlasts any round is carried over, with the events of the last step. */
bool orr_world_upgrade_from(orr_world *world, const orr_config *before, const orr_config *settings, orr_error *error) {
    orr_config *config = upgraded_config(world->config, before, settings, error);
    if (!config) return false;
    orr_world *old = mem_copy(world, 1, sizeof *world);
    bool had_bodies = world->config->revision >= 3;
    ship *ships = mem_copy(world->ships.rows, world->ships.pool.count, sizeof *ships);
    take_down(world);
    memset(world, 0, sizeof *world);
    set_up(world, config);

    free_events(world);
    world->events = old->events;
    world->event_memory = old->event_memory;
    world->tick = old->tick;
    world->round.number = old->round.number - 1;
    for (size_t id = 0; id < ORR_KIND_COUNT; id++)
        kind_pool(world, all_kinds[id])->next_id = kind_pool(old, all_kinds[id])->next_id;
    for (size_t i = 0; i < old->ships.pool.count; i++) world->ships.rows[world->ships.pool.count++] = ships[i];
    if (!had_bodies)
        FOR_EACH (ship, world->ships) memcpy(ship->body_name, config->ship.body, sizeof ship->body_name);
    rows_reindex(world, &world->ships.any);
    round_begin(world);
    zones_find_occupants(world);

    free(ships);
    free(old);
    orr_config_destroy(config);
    return true;
}

bool orr_world_upgrade(orr_world *world, const orr_config *settings, orr_error *error) {
    return orr_world_upgrade_from(world, settings, settings, error);
}

orr_state *orr_world_save(const orr_world *world) {
    orr_state *state = saved_copy_of(world);
    /* Outside, a roid is where it is in the world. ring_restored takes it back to the ring's frame. */
    cell *roid_x = saved_column(state, "ring.roids", "x");
    for (size_t row = 0; row < world->ring.live; row++) roid_x[row].real = ring_world_x(&world->ring, roid_x[row].real);
    return state;
}

static bool make_room(orr_world *world, const orr_state *state, orr_error *error) {
    for (size_t id = 0; id < ORR_KIND_COUNT; id++) {
        const kind *kind = all_kinds[id];
        if (!kind->capacity) continue;
        const orr_schema *form = &kind_table(kind)->schema.info;
        size_t rows = orr_state_rows(state, form), capacity = (size_t)kind->capacity(world->config);
        if (rows > capacity)
            return REFUSE(error, form->name, "%s has %zu rows; the config allows %zu", form->name, rows, capacity);
        if (kind->lazy && rows > 0) rows_allocate(world, kind_rows(world, kind));
    }
    return true;
}

static bool check_counter(const orr_world *world, const kind *kind, orr_error *error) {
    const table *entities = kind_table(kind);
    const pool *pool = kind_pool(world, kind);
    const char *name = entities->schema.info.name;
    int64_t newest = pool->count ? table_id(world, entities, pool->count - 1) : 0;
    return newest < pool->next_id ||
           REFUSE(error, name, "%s has the id %" PRId64 ", which is not below its next_id of %" PRId64, name, newest,
                  pool->next_id);
}

static bool finish_restoring(orr_world *world, orr_kind id, orr_error *error) {
    const kind *kind = all_kinds[id];
    /* Ships have no counter: their ids are chosen, and reused. */
    if (id != ORR_SHIP && !check_counter(world, kind, error)) return false;
    if (kind->restored && !kind->restored(world, error)) return false;
    if (kind->row_size) rows_reindex(world, kind_rows(world, kind));
    return true;
}

orr_world *orr_world_restore(const orr_config *config, const orr_state *state, orr_error *error) {
    orr_world *world = empty_world(config, error);
    bool good = world && make_room(world, state, error) && saved_load_into(world, state, error);
    for (orr_kind id = 0; good && id < ORR_KIND_COUNT; id++) good = finish_restoring(world, id, error);
    if (good && screen_restored(world, error) && holdings_restored(world, error) && looks_restored(world, error)) {
        FOR_EACH (ship, world->ships) gear_equip(world, ship);
        zones_find_occupants(world);
        return world;
    }
    orr_world_destroy(world);
    return NULL;
}
