#include "proto/json/dump.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "proto/json/nest.h"
#include "proto/json/packed.h"
#include "proto/json/value.h"

const dump_extra dump_extras[] = {
    {"ring.count", "Roids left.", ORR_INT, offsetof(orr_status, roids)},
    {"ring.talents", "Roids left that hoard a talent point.", ORR_INT, offsetof(orr_status, talents)},
    {"ring.integrity", "Roids left, as a share of a whole ring.", ORR_REAL, offsetof(orr_status, integrity)},
    {"ring.multiplier", "The multiplier on damage and collected XP.", ORR_REAL, offsetof(orr_status, ring_multiplier)},
    {"ring.offset", "How far the ring has moved along x.", ORR_REAL, offsetof(orr_status, ring_offset)},
    {"merge_cap", "The most XP that a merge may put in one orb.", ORR_INT, offsetof(orr_status, merge_cap)},
    {0},
};

/* What a name in a dump stands for: a list of rows, a field of a single table, an extra, or else the hash. */
typedef struct entry {
    const orr_schema *table;
    const orr_field *field;
    const dump_extra *extra;
} entry;

typedef struct layout {
    dotted_names names;
    entry *entries;
    size_t capacity;
} layout;

static void add_entry(layout *layout, const char *section, const char *name, entry entry) {
    dotted_add(&layout->names, section, name);
    layout->entries = mem_grow(layout->entries, &layout->capacity, layout->names.count, sizeof entry);
    layout->entries[layout->names.count - 1] = entry;
}

static layout make_layout(void) {
    layout layout = {0};
    const orr_schema *table;
    for (size_t t = 0; (table = orr_state_schema(t)); t++) {
        if (!table->single) add_entry(&layout, "", table->name, (entry){table});
        for (size_t f = 0; table->single && f < table->field_count; f++) {
            const orr_field *field = orr_schema_field(table, f);
            add_entry(&layout, t == 0 ? "" : table->name, field->name, (entry){table, field});
            if (t == 0 && strcmp(field->name, "tick") == 0) add_entry(&layout, "", "hash", (entry){0});
        }
    }
    for (const dump_extra *extra = dump_extras; extra->name; extra++)
        add_entry(&layout, "", extra->name, (entry){.extra = extra});
    return layout;
}

static void free_layout(layout *layout) {
    free(layout->names.items);
    free(layout->entries);
}

/* ---- Writing ---- */

typedef struct dump_writer {
    layout layout;
    orr_state *state;
    orr_status status;
    uint64_t hash;
} dump_writer;

static void write_rows(json_writer *json, const char *key, const orr_state *state, const orr_schema *table) {
    json_begin_array(json, key);
    for (size_t row = 0, rows = orr_state_rows(state, table); row < rows; row++) {
        json_begin_object(json, NULL);
        for (size_t f = 0; f < table->field_count; f++) {
            const orr_field *field = orr_schema_field(table, f);
            json_write_value(json, field->name, orr_state_get(state, table, row, field));
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_entry(json_writer *json, const char *key, size_t index, const void *context) {
    const dump_writer *writer = context;
    entry entry = writer->layout.entries[index];
    if (entry.field) {
        json_write_value(json, key, orr_state_get(writer->state, entry.table, 0, entry.field));
    } else if (entry.table) {
        write_rows(json, key, writer->state, entry.table);
    } else if (entry.extra) {
        orr_value value = {.type = entry.extra->type};
        memcpy(&value.bits, (const char *)&writer->status + entry.extra->offset, sizeof value.bits);
        json_write_value(json, key, value);
    } else {
        json_hash(json, key, writer->hash);
    }
}

void json_write_dump(json_writer *json, const char *key, orr_world *world, const buffer *mode_saved) {
    dump_writer writer = {make_layout(), orr_world_save(world), orr_world_status(world), orr_world_hash(world).total};
    json_begin_object(json, key);
    json_write_nested(json, &writer.layout.names, write_entry, &writer);
    if (mode_saved->size > 0) json_write_packed(json, "mode", mode_saved, PACKED_EXACT);
    json_int(json, "rules_revision", orr_config_revision(orr_world_config(world)));
    json_begin_object(json, "config");
    json_write_config(json, orr_world_config(world));
    json_end_object(json);
    json_end_object(json);
    orr_state_destroy(writer.state);
    free_layout(&writer.layout);
}

/* ---- Reading ---- */

static const char *const outer_keys[] = {"rules_revision", "config", "mode", NULL};

typedef struct dump_reader {
    layout layout;
    dump *dump;
    problems *problems;
} dump_reader;

static bool read_cell(const dump_reader *reader, const json_node *node, const orr_schema *table, size_t row,
                      const orr_field *field) {
    arena arena = {0};
    orr_value value;
    orr_error error;
    bool ok = json_read_value(node, field, field->name, &arena, &value, reader->problems) &&
              (orr_state_set(reader->dump->state, table, row, field, value, &error) ||
               PROBLEM(reader->problems, node->place, "%s", error.message));
    arena_free(&arena);
    return ok;
}

static bool read_row(const dump_reader *reader, const json_node *object, const orr_schema *table, size_t row) {
    if (!json_expect(object, JSON_OBJECT, "a row", reader->problems)) return false;
    bool ok = true;
    for (const json_node *member = object->first; member; member = member->next) {
        const orr_field *field = orr_schema_find(table, member->key);
        if (field) {
            ok &= read_cell(reader, member, table, row, field);
            continue;
        }
        nearest search = {.wanted = member->key};
        nearest_offer_fields(&search, table);
        ok = PROBLEM(reader->problems, member->key_place, "%s has no field '%.80s'%s", table->name, member->key,
                     search.hint);
    }
    return ok;
}

static bool read_rows(const dump_reader *reader, const json_node *list, const orr_schema *table) {
    if (!json_expect(list, JSON_ARRAY, table->name, reader->problems)) return false;
    orr_error error;
    if (!orr_state_resize(reader->dump->state, table, list->count, &error))
        return PROBLEM(reader->problems, list->place, "%s", error.message);
    bool ok = true;
    size_t row = 0;
    for (const json_node *item = list->first; item; item = item->next) ok &= read_row(reader, item, table, row++);
    return ok;
}

static bool read_hash(const dump_reader *reader, const json_node *node) {
    if (!json_expect(node, JSON_TEXT, "hash", reader->problems)) return false;
    if (strlen(node->text) != 16 || strspn(node->text, "0123456789abcdefABCDEF") != 16)
        return PROBLEM(reader->problems, node->place, "hash must be 16 hexadecimal digits");
    reader->dump->hash = strtoull(node->text, NULL, 16);
    reader->dump->has_hash = true;
    return true;
}

static bool read_entry(const dump_reader *reader, const json_node *node, entry entry) {
    if (entry.field) return read_cell(reader, node, entry.table, 0, entry.field);
    if (entry.table) return read_rows(reader, node, entry.table);
    return entry.extra ? json_expect(node, JSON_NUMBER, entry.extra->name, reader->problems) : read_hash(reader, node);
}

static bool read_section(const dump_reader *reader, const json_node *object, const char *section);

static bool read_member(const dump_reader *reader, const json_node *member, const char *section) {
    const dotted_names *names = &reader->layout.names;
    char name[2 * ORR_KEY_SIZE];
    snprintf(name, sizeof name, "%s%s%s", section, *section ? "." : "", member->key);
    for (size_t i = 0; *name && i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) return read_entry(reader, member, reader->layout.entries[i]);
        if (dotted_within(names->items[i], name))
            return json_expect(member, JSON_OBJECT, name, reader->problems) && read_section(reader, member, name);
    }
    nearest search = {.wanted = name};
    for (size_t i = 0; i < names->count; i++) nearest_offer(&search, names->items[i]);
    nearest_offer_all(&search, outer_keys);
    return PROBLEM(reader->problems, member->key_place, "a dump has no '%s'%s", name, search.hint);
}

static bool read_section(const dump_reader *reader, const json_node *object, const char *section) {
    bool ok = true;
    for (const json_node *member = object->first; member; member = member->next)
        if (*section || !json_key_listed(member->key, outer_keys)) ok &= read_member(reader, member, section);
    return ok;
}

bool json_read_revision(const json_node *object, uint32_t *revision, problems *problems) {
    static const orr_field row = {.name = "rules_revision", .type = ORR_INT, .min = 1, .max = UINT32_MAX};
    const json_node *node = json_member(object, row.name);
    orr_value value;
    if (!node || !json_read_value(node, &row, row.name, NULL, &value, problems)) return !node;
    if (value.integer > orr_rules_revision())
        return PROBLEM(problems, node->place,
                       "this needs rules revision %" PRId64 ", and this release has up to %" PRIu32
                       "; use a newer Orrery",
                       value.integer, orr_rules_revision());
    *revision = (uint32_t)value.integer;
    return true;
}

static bool read_own_config(const json_node *object, dump *dump, problems *problems) {
    uint32_t revision = orr_rules_revision();
    bool ok = json_read_revision(object, &revision, problems);
    dump->config = orr_config_create_at(revision);
    const json_node *config = json_member(object, "config");
    if (!config) return ok;
    overrides given = {0};
    ok &= json_read_config(config, NULL, &given, problems) && overrides_apply(&given, dump->config, problems);
    overrides_free(&given);
    return ok;
}

bool json_read_dump(const json_node *object, dump *dump, problems *problems) {
    *dump = (struct dump){0};
    if (!json_expect(object, JSON_OBJECT, "a dump", problems)) return false;
    dump->state = orr_state_create();
    dump_reader reader = {make_layout(), dump, problems};
    bool ok = read_section(&reader, object, "");
    ok &= read_own_config(object, dump, problems);
    const json_node *mode = json_member(object, "mode");
    ok &= !mode || json_expect(mode, JSON_OBJECT, "mode", problems);
    if (ok && mode) json_pack_node(&dump->mode_saved, mode);
    free_layout(&reader.layout);
    const orr_schema *world = orr_state_schema(0);
    dump->tick = orr_state_get(dump->state, world, 0, orr_schema_find(world, "tick")).integer;
    if (!ok) dump_free(dump);
    return ok;
}

void dump_free(dump *dump) {
    orr_state_destroy(dump->state);
    orr_config_destroy(dump->config);
    buffer_free(&dump->mode_saved);
    *dump = (struct dump){0};
}
