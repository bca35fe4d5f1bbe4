/* A world's beginning and end: created, saved, restored and destroyed. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/state/events.h"
#include "sim/state/hash.h"
#include "sim/state/saved.h"
#include "sim/support/refusal.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/bullets.h"
#include "sim/systems/debris.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/round.h"
#include "sim/systems/ships/roster.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tuning.h"

/* Room for the events and sorts of any ordinary tick. A busier one makes more. */
#define SCRATCH_ITEMS 4096

typedef struct lifecycle {
    const char *table; /* Of its entities. */
    size_t next_id;    /* Where the world keeps the counter that their ids come from, or 0. */
    bool grows;        /* Otherwise the config fixes its capacity. */
    void (*create)(orr_world *world);
    void (*destroy)(orr_world *world);
    /* Once every table is loaded: checks what ranges cannot, and rebuilds what is derived. */
    bool (*restored)(orr_world *world, orr_error *error);
} lifecycle;

/* clang-format off */
#define COUNTER(pool) offsetof(orr_world, pool.next_id)
#define HOOKS(system) system##_create, system##_destroy, system##_restored

static const lifecycle systems[] = {
    {"ships",      0,                  false, HOOKS(ships)},
    {"bullets",    COUNTER(bullets),   false, HOOKS(bullets)},
    {"debris",     COUNTER(debris),    false, HOOKS(debris)},
    {"orbs",       COUNTER(orbs),      false, HOOKS(orbs)},
    {"terrain",    COUNTER(terrain),   true,  HOOKS(terrain)},
    {"ring.roids", COUNTER(ring),      true,  HOOKS(ring)},
    {"asteroids",  COUNTER(asteroids), true,  HOOKS(asteroids)},
};
/* clang-format on */

static void adopt_state_arrays(orr_world *world) {
    for (const table *table = state_tables; table < state_tables + state_table_count; table++) {
        const schema *form = &table->schema;
        for (size_t f = 0; !form->info.single && f < form->info.field_count; f++)
            pool_adopt(table_pool(world, table), (char *)world + form->fields[f].array, form->fields[f].stride);
    }
}

static orr_world *empty_world(const orr_config *config, orr_error *error) {
    if (!arithmetic_is_standard()) {
        describe_refusal(error, NULL,
                         "this process flushes denormals or does not round to nearest, so no match would "
                         "replay; look for a library that was built with -ffast-math");
        return NULL;
    }
    if (orr_config_check(config, error, error ? 1 : 0) > 0) return NULL;

    orr_world *world = mem_alloc(1, sizeof *world);
    world->hasher = hasher_create();
    tuning_adopt(world, orr_config_clone(config));
    world->scores = mem_alloc((size_t)config->ship.capacity, sizeof *world->scores);
    events_reserve(&world->events, SCRATCH_ITEMS);
    sorter_begin(&world->sorter, (size_t)most_int(config->orbs.capacity, SCRATCH_ITEMS));
    adopt_state_arrays(world);
    for (size_t i = 0; i < COUNT_OF(systems); i++) systems[i].create(world);
    return world;
}

orr_world *orr_world_create(const orr_config *config, orr_error *error) {
    orr_world *world = empty_world(config, error);
    if (world) round_begin(world);
    return world;
}

void orr_world_destroy(orr_world *world) {
    if (!world) return;
    for (size_t i = 0; i < COUNT_OF(systems); i++) systems[i].destroy(world);
    for (const table *table = state_tables; table < state_tables + state_table_count; table++)
        if (!table->schema.info.single) pool_free(table_pool(world, table));
    sorter_free(&world->sorter);
    hasher_destroy(world->hasher);
    orr_config_destroy(world->config);
    free(world->events.items);
    free(world->scores);
    free(world);
}

orr_state *orr_world_save(const orr_world *world) {
    orr_state *state = saved_copy_of(world);
    /* Outside, a roid is where it is in the world. ring_restored takes it back to the ring's frame. */
    cell *roid_x = saved_column(state, "ring.roids", "x");
    for (size_t row = 0; row < world->ring.live; row++) roid_x[row].real = ring_world_x(&world->ring, roid_x[row].real);
    return state;
}

static bool check_capacities(const orr_world *world, const orr_state *state, orr_error *error) {
    for (const lifecycle *system = systems; system < systems + COUNT_OF(systems); system++) {
        const orr_schema *form = orr_state_schema_find(system->table);
        size_t rows = orr_state_rows(state, form), capacity = table_pool(world, (const table *)form)->capacity;
        if (!system->grows && rows > capacity)
            return REFUSE(error, form->name, "%s has %zu rows; the config allows %zu", form->name, rows, capacity);
    }
    return true;
}

static bool check_counter(const orr_world *world, const lifecycle *system, orr_error *error) {
    const table *entities = (const table *)orr_state_schema_find(system->table);
    size_t count = table_slots(world, entities);
    if (!system->next_id || count == 0) return true;
    int64_t newest = table_id(world, entities, count - 1),
            next_id = *(const int64_t *)((const char *)world + system->next_id);
    return newest < next_id ||
           REFUSE(error, system->table, "%s has the id %" PRId64 ", which is not below its next_id of %" PRId64,
                  system->table, newest, next_id);
}

orr_world *orr_world_restore(const orr_config *config, const orr_state *state, orr_error *error) {
    orr_world *world = empty_world(config, error);
    bool good = world && check_capacities(world, state, error) && saved_load_into(world, state, error);
    for (size_t i = 0; good && i < COUNT_OF(systems); i++)
        good = check_counter(world, &systems[i], error) && systems[i].restored(world, error);
    if (good) return world;
    orr_world_destroy(world);
    return NULL;
}
