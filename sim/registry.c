#include "sim/registry.h"

#include "base/memory.h"
#include "sim/tables/actor_types.h"
#include "sim/tables/art.h"
#include "sim/tables/bodies.h"
#include "sim/tables/emitters.h"

extern const declarations round_declarations, screen_declarations, ability_declarations, map_declarations,
    art_declarations;
extern const named_section param_section;

const named_section *const all_named_sections[] = {&body_section,  &ability_section, &effect_section,
                                                   &actor_section, &emitter_section, &sprite_section,
                                                   &sound_section, &param_section,   NULL};

/* clang-format off */
#define DEADLY_KIND KIND
#define KIND(id, name) extern const kind name##_kind;
#include "sim/tables/kinds.def"
#undef KIND

#define KIND(id, name) [ORR_##id] = &name##_kind,
const kind *const all_kinds[ORR_KIND_COUNT] = {
#include "sim/tables/kinds.def"
};
#undef KIND

#define KIND(id, name) &name##_kind.declares,
const declarations *const all_declarations[] = {
    &round_declarations,
    &screen_declarations,
#include "sim/tables/kinds.def"
    &ability_declarations,
    &map_declarations,
    &art_declarations,
    NULL,
};
/* clang-format on */

_Static_assert(COUNT_OF(all_declarations) == ORR_KIND_COUNT + 6, "Every orr_kind needs a row in kinds.def.");
_Static_assert(SYSTEM_COUNT <= ORR_SYSTEMS_MAX, "orr_hash has no room for another system.");

const orr_schema *orr_named_section(size_t index) {
    /* The params are last, and are left out because their entries have no fields. */
    return index + 2 < COUNT_OF(all_named_sections) ? &all_named_sections[index]->schema.info : NULL;
}

const command_def *declared_command(orr_command_type type, uint32_t *since) {
    for (const declarations *const *part = all_declarations; *part; part++) {
        if ((size_t)type >= (*part)->commands.count || !(*part)->commands.items[type].apply) continue;
        if (since) *since = (*part)->since;
        return &(*part)->commands.items[type];
    }
    return NULL;
}

const orr_schema *orr_event_schema(orr_event_type type) {
    for (const declarations *const *part = all_declarations; *part; part++)
        if ((size_t)type < (*part)->events.count && (*part)->events.items[type].info.name)
            return &(*part)->events.items[type].info;
    return NULL;
}

/* NULL for the config, which has no tables, and past the last. */
static const declarations *system_declarations(size_t system) {
    static const declarations *const first[] = {
        [SYSTEM_TERRAIN] = &terrain_kind.declares,    [SYSTEM_SHIPS] = &ship_kind.declares,
        [SYSTEM_ASTEROIDS] = &asteroid_kind.declares, [SYSTEM_RING] = &roid_kind.declares,
        [SYSTEM_DEBRIS] = &debris_kind.declares,      [SYSTEM_BULLETS] = &bullet_kind.declares,
        [SYSTEM_ORBS] = &orb_kind.declares,           [SYSTEM_ROUND] = &round_declarations,
        [SYSTEM_ABILITIES] = &ability_declarations,   [SYSTEM_SCREEN] = &screen_declarations,
    };
    if (system < COUNT_OF(first)) return first[system];
    return system < SYSTEM_COUNT ? &all_kinds[system - SYSTEM_OF(0)]->declares : NULL;
}

const char *orr_system_name(size_t system) {
    const declarations *part = system_declarations(system);
    return part ? part->system : system == SYSTEM_CONFIG ? "config" : NULL;
}

size_t table_number(const table *table) {
    size_t system = table->schema.info.system, position = (size_t)(table - system_declarations(system)->tables.items);
    assert(position < TABLES_PER_SYSTEM_MAX);
    return system * TABLES_PER_SYSTEM_MAX + position;
}

const table *kind_table(const kind *kind) {
    const table *entities = kind->declares.tables.items;
    while (entities->schema.info.single) entities++;
    return entities;
}

size_t kind_slot_of(const orr_world *world, const kind *kind, int64_t id) {
    const table *entities = kind_table(kind);
    size_t slot = 0, slots = table_slots(world, entities);
    if (!kind->row_size) {
        while (slot < slots && table_id(world, entities, slot) != id) slot++;
        return slot;
    }
    const void *row = pool_find(kind_pool(world, kind), id);
    return row && !(kind->has_gone && kind->has_gone(world, row)) ? pool_slot_for(kind_pool(world, kind), id) : slots;
}

static bool is_bookkeeping(const table *table) {
    return strncmp(table->schema.info.name, "systems.", strlen("systems.")) == 0;
}

/* A dump nests "systems." in one object, so those tables come together, last. */
const orr_schema *orr_state_schema(size_t index) {
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; all_declarations[i]; i++) {
            const declarations *part =
                i < 2 || i - 2 >= ORR_KIND_COUNT ? all_declarations[i] : &all_kinds[i - 2]->declares;
            for (const table *table = part->tables.items; table && table < part->tables.items + part->tables.count;
                 table++)
                if (is_bookkeeping(table) == (pass == 1) && index-- == 0) return &table->schema.info;
        }
    }
    return NULL;
}

const orr_schema *orr_state_schema_find(const char *name) {
    FOR_EACH_TABLE (table)
        if (strcmp(table->schema.info.name, name) == 0) return &table->schema.info;
    return NULL;
}
