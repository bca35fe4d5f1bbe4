/* Configs: reading, writing and checking tunables by key. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "sim/art_check.h"
#include "sim/registry.h"
#include "sim/support/refusal.h"
#include "sim/systems/terrain/level.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tables/actor_types.h"
#include "sim/tables/bodies.h"

typedef struct parsed_key {
    const field *row;
    const named_section *section; /* NULL for any other tunable. */
    char entry[ORR_NAME_SIZE];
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

static parsed_key parse_named_key(const named_section *section, const char *key) {
    parsed_key parsed = {.section = section};
    if (!named_holds(section, key)) return parsed;
    const char *name = key + strlen(section->schema.info.name) + 1;
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    const char *field_name = name + length + (name[length] == '.' && name[length + 1]);
    if (length == 0 || length >= ORR_NAME_SIZE || (*field_name && name[length] != '.')) return parsed;
    memcpy(parsed.entry, name, length);
    parsed.row = row_named(section->schema.fields, section->schema.info.field_count, field_name);
    return parsed;
}

static parsed_key parse_key(const char *key) {
    parsed_key parsed = {.row = tunable_named(key)};
    for (const named_section *const *section = all_named_sections; *section && !parsed.row; section++)
        parsed = parse_named_key(*section, key);
    return parsed;
}

static void visit_points(shape_list shapes, void (*visit)(orr_points *points)) {
    for (size_t i = 0; i < shapes.count; i++) {
        const orr_field *row;
        for (size_t f = 0; (row = orr_schema_field(&declared_command(shapes.items[i].type, NULL)->schema.info, f)); f++)
            if (row->type == ORR_POINTS) visit((orr_points *)((char *)&shapes.items[i] + field_of(row)->offset));
    }
}

static void copy_points(orr_points *points) {
    points->items = mem_copy(points->items, points->count, sizeof *points->items);
}

static void free_points(orr_points *points) {
    free((void *)points->items);
}

static shape_list copy_shapes(shape_list shapes) {
    shapes.items = mem_copy(shapes.items, shapes.count, sizeof *shapes.items);
    visit_points(shapes, copy_points);
    /* Revision 1 filled in a radius that was left out, and its configs must hash and compare as they did. */
    for (size_t i = 0; i < shapes.count; i++)
        if (shapes.items[i].type == ORR_CMD_ADD_TERRAIN && shapes.items[i].add_terrain.radius == ORR_AUTO)
            shapes.items[i].add_terrain.radius = FLAT_HULL_RADIUS;
    return shapes;
}

/* A config owns its lists of shapes and of texts. This turns a borrowed one into a copy. */
static void own_list(const field *row, void *member) {
    if (row->info.type == ORR_SHAPES) *(shape_list *)member = copy_shapes(*(shape_list *)member);
    if (row->info.type != ORR_TEXTS) return;
    orr_texts *texts = member;
    *texts = texts->count ? texts_copy(*texts) : (orr_texts){0};
}

static void free_list(orr_value value) {
    if (value.type == ORR_TEXTS) free((void *)value.texts);
    if (value.type != ORR_SHAPES) return;
    visit_points((shape_list){(orr_command *)value.shapes, value.count}, free_points);
    free((void *)value.shapes);
}

orr_config *orr_config_create_at(uint32_t revision) {
    if (revision < 1 || revision > RULES_REVISION) return NULL;
    orr_config *config = mem_alloc(1, sizeof *config);
    config->revision = revision;
    FOR_EACH_TUNABLE (row) field_store(row, (char *)config + row->offset, field_default(&row->info, revision));
    for (const declarations *const *part = all_declarations; *part; part++)
        if ((*part)->default_lists) (*part)->default_lists(config);
    for (const named_section *const *section = all_named_sections; *section; section++) {
        size_t count = (*section)->built_in_count;
        *named_list_of(config, *section) =
            (named_list){mem_copy((*section)->built_ins, count, (*section)->entry_size), count};
    }
    return config;
}

orr_config *orr_config_create(void) {
    return orr_config_create_at(RULES_REVISION);
}

orr_config *orr_config_clone(const orr_config *config) {
    orr_config *clone = mem_copy(config, 1, sizeof *config);
    FOR_EACH_TUNABLE (row) own_list(row, (char *)clone + row->offset);
    for (const named_section *const *section = all_named_sections; *section; section++) {
        named_list *list = named_list_of(clone, *section);
        list->items = mem_copy(list->items, list->count, (*section)->entry_size);
    }
    return clone;
}

void orr_config_destroy(orr_config *config) {
    if (!config) return;
    FOR_EACH_TUNABLE (row) free_list(field_load(row, (char *)config + row->offset));
    for (const named_section *const *section = all_named_sections; *section; section++)
        free(named_list_of(config, *section)->items);
    free(config);
}

uint32_t orr_config_revision(const orr_config *config) {
    return config->revision;
}

const orr_field *orr_tunable(const char *key) {
    const field *row = parse_key(key).row;
    return row ? &row->info : NULL;
}

static void write_named_key(const named_section *section, const char *entry, const orr_field *row,
                            char key[ORR_KEY_SIZE]) {
    snprintf(key, ORR_KEY_SIZE, "%s.%s%s%s", section->schema.info.name, entry, *row->name ? "." : "", row->name);
}

const orr_field *orr_config_key(const orr_config *config, size_t index, char key[ORR_KEY_SIZE]) {
    for (const declarations *const *part = all_declarations; *part; index -= (*part++)->tunables.count) {
        if (index >= (*part)->tunables.count) continue;
        const orr_field *row = &(*part)->tunables.items[index].info;
        snprintf(key, ORR_KEY_SIZE, "%s", row->name);
        return row;
    }
    for (const named_section *const *section = all_named_sections; *section; section++) {
        const orr_schema *form = &(*section)->schema.info;
        size_t keys = named_list_of(config, *section)->count * form->field_count;
        if (index >= keys) {
            index -= keys;
            continue;
        }
        const orr_field *row = orr_schema_field(form, index % form->field_count);
        write_named_key(*section, named_entry(config, *section, index / form->field_count), row, key);
        return row;
    }
    return NULL;
}

/* The config or the entry that holds a key's value. NULL for an entry that does not exist. */
static char *owner_of(const orr_config *config, const parsed_key *key) {
    if (!key->section) return (char *)config;
    size_t index = named_find(config, key->section, key->entry);
    return index < named_list_of(config, key->section)->count ? named_entry(config, key->section, index) : NULL;
}

orr_value orr_config_get(const orr_config *config, const char *key) {
    parsed_key parsed = parse_key(key);
    const char *owner = parsed.row ? owner_of(config, &parsed) : NULL;
    return owner ? field_load(parsed.row, owner + parsed.row->offset) : (orr_value){.type = ORR_NONE};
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

/* The values that revision 3 added to older rows. */
static bool is_for_rolling(const char *key, orr_value value) {
    parsed_key parsed = parse_key(key);
    if (!parsed.row || parsed.section != &actor_section) return false;
    if (parsed.row->offset == offsetof(actor_type, hp)) return number_in(value) == 0;
    return parsed.row->offset == offsetof(actor_type, move) && value.type == ORR_TEXT &&
           strcmp(value.text, "roll") == 0;
}

bool orr_config_set(orr_config *config, const char *key, orr_value value, orr_error *error) {
    parsed_key parsed = parse_key(key);
    if (!parsed.row) return REFUSE(error, key, "there is no tunable \"%.100s\"", key);
    if (!field_check_named(&parsed.row->info, key, value, error)) return false;
    const named_section *section = parsed.section;
    if (section && section->since > config->revision)
        return REFUSE(error, key, NEEDS_REVISION, key, section->since, config->revision);
    if (!field_check_revision(&parsed.row->info, key, value, config->revision, error)) return false;
    if (config->revision < 3 && is_for_rolling(key, value))
        return REFUSE(error, key, "this value of " NEEDS_REVISION, key, 3, config->revision);
    bool levels = !section && parsed.row->offset == offsetof(orr_config, map.levels);
    if (levels && !levels_check((orr_texts){value.texts, value.count}, error)) return false;

    char *owner = owner_of(config, &parsed);
    if (!owner && named_list_of(config, section)->count == section->limit)
        return REFUSE(error, key, "%s: a config holds at most %zu %s", key, section->limit, section->entries);
    if (!owner) owner = named_add(config, section, parsed.entry);
    void *member = owner + parsed.row->offset;
    orr_value old = field_load(parsed.row, member); /* The new value may be borrowed from it. */
    field_store(parsed.row, member, value);
    own_list(parsed.row, member);
    free_list(old);
    /* Or neither could change first. */
    if (levels && level_named(config, config->map.file) == value.count) config->map.file[0] = '\0';
    if (section && section->field_set) section->field_set(owner, parsed.row);
    return true;
}

bool orr_config_allows(const orr_config *config, const char *key, orr_value value) {
    const orr_field *row = orr_tunable(key);
    for (size_t i = 0; row && value.type == ORR_SHAPES && i < value.count; i++) {
        const orr_field *sprite = orr_schema_find(row->item, "sprite");
        if (!terrain_spec_fits(&value.shapes[i], config->revision, NULL) ||
            !field_check_revision(sprite, key, orr_command_get(&value.shapes[i], sprite), config->revision, NULL))
            return false;
    }
    return row && row->since <= config->revision && (config->revision >= 3 || !is_for_rolling(key, value));
}

typedef struct fault_list {
    orr_error *errors;
    size_t count, capacity;
} fault_list;

static orr_error *next_fault(fault_list *faults) {
    return faults->count++ < faults->capacity ? &faults->errors[faults->count - 1] : NULL;
}

static void add_fault(fault_list *faults, const orr_error *cause) {
    orr_error *fault = next_fault(faults);
    if (fault) *fault = *cause;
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

static bool check_inherited(const orr_config *config, const char *key, const orr_field *row, orr_error *error) {
    char twin[ORR_KEY_SIZE];
    snprintf(twin, sizeof twin, "ship.%s", row->name);
    double given = orr_config_number(config, key), low = orr_tunable(twin)->min;
    return given == INHERITED || given >= low ||
           REFUSE(error, key, "%s is %g; choose %g to %g, or -1 for %s", key, given, low, row->max, twin);
}

/* What the range of one tunable cannot say: that a name leads somewhere, or that a number is -1 or in ship's range. */
static bool check_gear(const orr_config *config, const char *key, const orr_field *row, orr_error *error) {
    bool of_body = named_holds(&body_section, key);
    if ((of_body || named_holds(&ability_section, key)) && row->initial == INHERITED)
        return check_inherited(config, key, row, error);
    if (row->type != ORR_TEXT || row->choices || row->cosmetic) return true;
    const char *name = orr_config_get(config, key).text;
    if (strcmp(key, "abilities." GUN_NAME ".ammo") == 0)
        return REFUSE(error, "abilities." GUN_NAME, "abilities." GUN_NAME " is the name of the gun; choose another");
    if (strcmp(key, "ship.body") == 0) return body_check(config, key, name, error);
    if (strcmp(row->name, "effect") == 0 || strcmp(row->name, "self_effect") == 0)
        return !*name || named_check(config, &effect_section, key, name, error);
    for (size_t button = 0; button < ORR_BUTTONS; button++) /* An actor has no gun. */
        if (strcmp(row->name, button_names[button]) == 0)
            return button_check(config, of_body ? button : 1, key, name, error);
    return true;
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

static void check_key(const orr_config *config, const char *key, const orr_field *row, fault_list *faults) {
    check_minimum(config, key, row->name, faults);
    orr_error cause;
    bool of_art = row->cosmetic || row->type == ORR_SHAPES;
    if (!check_gear(config, key, row, &cause) ||
        (of_art && !art_check(config, key, row, orr_config_get(config, key), &cause)))
        add_fault(faults, &cause);
}

static void check_world(const orr_config *config, fault_list *faults) {
    if (config->ring.count > ROIDS_PER_UNIT * config->world.width)
        describe_refusal(next_fault(faults), "ring.count",
                         "ring.count is %" PRId64 "; a world.width of %" PRId64 " holds at most %" PRId64,
                         config->ring.count, config->world.width, ROIDS_PER_UNIT * config->world.width);
    if (config->terrain.arena_half > 0 && config->terrain.arena_half < 2 * widest_ship_radius(config))
        describe_refusal(next_fault(faults), "terrain.arena_half",
                         "terrain.arena_half is %g; choose 0, or at least twice %s (%g)", config->terrain.arena_half,
                         widest_ship_radius(config) > config->ship.radius ? "the widest body's radius" : "ship.radius",
                         widest_ship_radius(config));
    orr_error misfit;
    if (!levels_fit(config, &misfit)) add_fault(faults, &misfit);
    if (config->terrain.shapes.count > 1) check_shape_ids(config->terrain.shapes, faults);
    if (config->revision < RULES_REVISION) check_shapes_fit(config, faults);
}

size_t orr_config_check(const orr_config *config, orr_error *errors, size_t capacity) {
    fault_list faults = {errors, 0, capacity};
    char key[ORR_KEY_SIZE];
    const orr_field *row;
    for (size_t i = 0; (row = orr_config_key(config, i, key)); i++) check_key(config, key, row, &faults);
    check_world(config, &faults);
    return faults.count;
}

/* Other keys need only that an entry exists, and none is ever removed. So a change can spoil no other entry, and a
 * reload that adds hundreds does not check them all for each. */
static bool change_entry(orr_config *config, const parsed_key *parsed, const char *key, orr_value value,
                         orr_error *error) {
    const named_section *section = parsed->section;
    char *entry = owner_of(config, parsed), *before = entry ? mem_copy(entry, 1, section->entry_size) : NULL;
    fault_list faults = {error, 0, error ? 1 : 0};
    bool set = orr_config_set(config, key, value, error);
    const orr_field *row;
    for (size_t i = 0; set && (row = orr_schema_field(&section->schema.info, i)); i++) {
        char sibling[ORR_KEY_SIZE];
        write_named_key(section, parsed->entry, row, sibling);
        check_key(config, sibling, row, &faults);
    }
    if (set && !section->cosmetic) check_world(config, &faults);
    if (faults.count > 0 && before) memcpy(entry, before, section->entry_size);
    if (faults.count > 0 && !before) named_remove(config, section, parsed->entry);
    free(before);
    return set && faults.count == 0;
}

bool orr_config_change(orr_config *config, const char *key, orr_value value, orr_error *error) {
    parsed_key parsed = parse_key(key);
    if (parsed.row && parsed.section) return change_entry(config, &parsed, key, value, error);
    orr_config *trial = orr_config_clone(config);
    fault_list faults = {error, 0, error ? 1 : 0};
    bool set = orr_config_set(trial, key, value, error);
    FOR_EACH_TUNABLE (row)
        if (set) check_key(trial, row->info.name, &row->info, &faults);
    if (set) check_world(trial, &faults);
    orr_config_destroy(trial);
    return set && faults.count == 0 && orr_config_set(config, key, value, error);
}
