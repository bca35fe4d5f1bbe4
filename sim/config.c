/* Configs: reading, writing and checking tunables by key. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sim/registry.h"
#include "sim/support/refusal.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tables/emitters.h"

static const char EMITTER_PREFIX[] = "emitters.";

typedef struct parsed_key {
    const field *row;
    char emitter[ORR_NAME_SIZE]; /* Empty for any other tunable. */
} parsed_key;

static const field *row_named(const field *rows, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(rows[i].info.name, name) == 0) return &rows[i];
    return NULL;
}

static const field *tunable_named(const char *key) {
    for (const declarations *const *part = all_declarations; *part; part++) {
        const field *rows = (*part)->tunables.items;
        /* The rows of one list share a section, and so their first letter. */
        const field *row = rows && *rows->info.name == *key ? row_named(rows, (*part)->tunables.count, key) : NULL;
        if (row) return row;
    }
    return NULL;
}

static parsed_key parse_key(const char *key) {
    parsed_key parsed = {.row = tunable_named(key)};
    if (parsed.row || strncmp(key, EMITTER_PREFIX, strlen(EMITTER_PREFIX)) != 0) return parsed;
    const char *name = key + strlen(EMITTER_PREFIX);
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    if (length == 0 || length >= ORR_NAME_SIZE || name[length] != '.') return parsed;
    memcpy(parsed.emitter, name, length);
    parsed.row = row_named(emitter_fields, emitter_field_count, name + length + 1);
    return parsed;
}

/* The count of emitters if there is none of that name. */
static size_t emitter_index(const orr_config *config, const char *name) {
    size_t index = 0;
    while (index < config->emitter_count && strcmp(config->emitters[index].name, name) != 0) index++;
    return index;
}

/* Kept in order of name, so that the order in which they were set leaves no trace. */
static emitter *add_emitter(orr_config *config, const char *name) {
    size_t index = config->emitter_count++;
    for (; index > emitter_built_in_count && strcmp(config->emitters[index - 1].name, name) > 0; index--)
        config->emitters[index] = config->emitters[index - 1];
    config->emitters[index] = emitter_new(name);
    return &config->emitters[index];
}

static shape_list copy_shapes(shape_list shapes) {
    shapes.items = mem_copy(shapes.items, shapes.count, sizeof *shapes.items);
    for (size_t i = 0; i < shapes.count; i++) {
        terrain_spec *shape = &shapes.items[i].add_terrain;
        shape->verts.items = mem_copy(shape->verts.items, shape->verts.count, sizeof(orr_point));
        shape->outline.items = mem_copy(shape->outline.items, shape->outline.count, sizeof(orr_point));
        if (shape->radius == ORR_AUTO) shape->radius = FLAT_HULL_RADIUS; /* As revision 1 hashed it. */
    }
    return shapes;
}

static void free_shapes(shape_list shapes) {
    for (size_t i = 0; i < shapes.count; i++) {
        free((void *)shapes.items[i].add_terrain.verts.items);
        free((void *)shapes.items[i].add_terrain.outline.items);
    }
    free(shapes.items);
}

orr_config *orr_config_create_at(uint32_t revision) {
    if (revision < 1 || revision > RULES_REVISION) return NULL;
    orr_config *config = mem_alloc(1, sizeof *config);
    config->revision = revision;
    const field *row;
    for (size_t i = 0; (row = tunable_at(i)); i++)
        field_store(row, (char *)config + row->offset, field_default(&row->info, revision));
    for (const declarations *const *part = all_declarations; *part; part++)
        if ((*part)->default_lists) (*part)->default_lists(config);
    config->emitter_count = emitters_built_in(config->emitters);
    return config;
}

orr_config *orr_config_create(void) {
    return orr_config_create_at(RULES_REVISION);
}

orr_config *orr_config_clone(const orr_config *config) {
    orr_config *clone = mem_alloc(1, sizeof *clone);
    memcpy(clone, config, (size_t)((const char *)&config->emitters[config->emitter_count] - (const char *)config));
    clone->emitter_count = config->emitter_count;
    clone->terrain.shapes = copy_shapes(config->terrain.shapes);
    return clone;
}

void orr_config_destroy(orr_config *config) {
    if (config) free_shapes(config->terrain.shapes);
    free(config);
}

uint32_t orr_config_revision(const orr_config *config) {
    return config->revision;
}

const orr_field *orr_tunable(const char *key) {
    const field *row = parse_key(key).row;
    return row ? &row->info : NULL;
}

const orr_field *orr_config_key(const orr_config *config, size_t index, char key[ORR_KEY_SIZE]) {
    const field *tunable = tunable_at(index);
    if (tunable) {
        snprintf(key, ORR_KEY_SIZE, "%s", tunable->info.name);
        return &tunable->info;
    }
    size_t owner = (index - tunable_count()) / emitter_field_count;
    if (owner >= config->emitter_count) return NULL;
    const orr_field *row = &emitter_fields[(index - tunable_count()) % emitter_field_count].info;
    snprintf(key, ORR_KEY_SIZE, "%s%s.%s", EMITTER_PREFIX, config->emitters[owner].name, row->name);
    return row;
}

orr_value orr_config_get(const orr_config *config, const char *key) {
    parsed_key parsed = parse_key(key);
    if (!parsed.row) return (orr_value){.type = ORR_NONE};
    if (!*parsed.emitter) return field_load(parsed.row, (const char *)config + parsed.row->offset);
    size_t index = emitter_index(config, parsed.emitter);
    if (index == config->emitter_count) return (orr_value){.type = ORR_NONE};
    return field_load(parsed.row, (const char *)&config->emitters[index] + parsed.row->offset);
}

double orr_config_number(const orr_config *config, const char *key) {
    orr_value value = orr_config_get(config, key);
    switch (value.type) {
    case ORR_BOOL:
        return value.boolean;
    case ORR_INT:
        return (double)value.integer;
    case ORR_REAL:
        return value.real;
    case ORR_BITS:
        return (double)value.bits;
    default:
        return NAN;
    }
}

bool orr_config_set(orr_config *config, const char *key, orr_value value, orr_error *error) {
    parsed_key parsed = parse_key(key);
    if (!parsed.row) return REFUSE(error, key, "there is no tunable \"%.100s\"", key);
    if (!field_check_named(&parsed.row->info, key, value, error)) return false;

    void *owner = config;
    if (*parsed.emitter) {
        size_t index = emitter_index(config, parsed.emitter);
        if (index == EMITTERS_MAX)
            return REFUSE(error, key, "%s: a config holds at most %d emitters", key, EMITTERS_MAX);
        owner = index < config->emitter_count ? &config->emitters[index] : add_emitter(config, parsed.emitter);
    }
    shape_list old_shapes = config->terrain.shapes;
    field_store(parsed.row, (char *)owner + parsed.row->offset, value);
    if (value.type == ORR_SHAPES) {
        config->terrain.shapes = copy_shapes(config->terrain.shapes);
        free_shapes(old_shapes);
    }
    return true;
}

bool orr_config_allows(const orr_config *config, const char *key, orr_value value) {
    const orr_field *row = orr_tunable(key);
    for (size_t i = 0; value.type == ORR_SHAPES && i < value.count; i++)
        if (!terrain_spec_fits(&value.shapes[i], config->revision, NULL)) return false;
    return row && row->since <= config->revision;
}

typedef struct fault_list {
    orr_error *errors;
    size_t count, capacity;
} fault_list;

static orr_error *next_fault(fault_list *faults) {
    return faults->count++ < faults->capacity ? &faults->errors[faults->count - 1] : NULL;
}

/* Any tunable with "_min" in its name, and its twin with "_max". */
static void check_minimum(const orr_config *config, const char *key, const char *field_name, fault_list *faults) {
    const char *suffix = strstr(field_name, "_min");
    if (!suffix) return;
    char twin[ORR_KEY_SIZE];
    snprintf(twin, sizeof twin, "%.*s_max%s", (int)(strlen(key) - strlen(suffix)), key, suffix + strlen("_min"));
    double low = orr_config_number(config, key), high = orr_config_number(config, twin);
    if (low > high) describe_refusal(next_fault(faults), key, "%s (%g) is above %s (%g)", key, low, twin, high);
}

static void check_shape_ids(shape_list shapes, fault_list *faults) {
    uint8_t *seen = mem_alloc(TERRAIN_CHOSEN_ID_MAX / 8 + 1, 1);
    for (size_t i = 0; i < shapes.count; i++) {
        int64_t id = shapes.items[i].add_terrain.id;
        if (id && seen[id / 8] >> id % 8 & 1)
            describe_refusal(next_fault(faults), "terrain.shapes", "terrain.shapes[%zu]: id %" PRId64 " is used twice",
                             i, id);
        seen[id / 8] |= (uint8_t)(1 << id % 8);
    }
    free(seen);
}

static void check_shapes_fit(const orr_config *config, fault_list *faults) {
    orr_error cause;
    for (size_t i = 0; i < config->terrain.shapes.count; i++)
        if (!terrain_spec_fits(&config->terrain.shapes.items[i], config->revision, &cause))
            describe_refusal(next_fault(faults), "terrain.shapes", "terrain.shapes[%zu]: %s", i, cause.message);
}

size_t orr_config_check(const orr_config *config, orr_error *errors, size_t capacity) {
    fault_list faults = {errors, 0, capacity};
    char key[ORR_KEY_SIZE];
    const orr_field *row;
    for (size_t i = 0; (row = orr_config_key(config, i, key)); i++) check_minimum(config, key, row->name, &faults);

    if (config->ring.count > ROIDS_PER_UNIT * config->world.width)
        describe_refusal(next_fault(&faults), "ring.count",
                         "ring.count is %" PRId64 "; a world.width of %" PRId64 " holds at most %" PRId64,
                         config->ring.count, config->world.width, ROIDS_PER_UNIT * config->world.width);
    if (config->terrain.arena_half > 0 && config->terrain.arena_half < 2 * config->ship.radius)
        describe_refusal(next_fault(&faults), "terrain.arena_half",
                         "terrain.arena_half is %g; choose 0, or at least twice ship.radius (%g)",
                         config->terrain.arena_half, config->ship.radius);
    if (config->terrain.shapes.count > 1) check_shape_ids(config->terrain.shapes, &faults);
    if (config->revision < RULES_REVISION) check_shapes_fit(config, &faults);
    return faults.count;
}
