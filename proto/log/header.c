#include "proto/log/header.h"

#include "base/error.h"
#include "proto/log/value.h"

size_t orrlog_system_count(void) {
    size_t count = 0;
    while (orr_system_name(count)) count++;
    return count;
}

static void write_layouts(buffer *out) {
    pack_list commands = {0};
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++) {
        buffer *names = pack_item(&commands);
        pack_array(names, 1 + schema->field_count);
        pack_text(names, schema->name);
        for (size_t i = 0; i < schema->field_count; i++) pack_text(names, orr_schema_field(schema, i)->name);
    }
    pack_list_as_array(out, &commands);
    pack_list_free(&commands);
}

void orrlog_header_write(buffer *body, const orrlog_keyframe *world, bool fresh, const orrlog_note *notes,
                         size_t note_count) {
    pack_list map = {0};
    pack_text(pack_key(&map, "version"), orr_version());
    pack_bool(pack_key(&map, "fresh"), fresh);
    orrlog_world_write(&map, world->config, &world->hash);
    write_layouts(pack_key(&map, "commands"));
    orrlog_mode_write(&map, &world->mode_source);
    buffer *packed_notes = pack_key(&map, "notes");
    pack_map(packed_notes, note_count);
    for (size_t i = 0; i < note_count; i++) {
        pack_text(packed_notes, notes[i].key);
        pack_text(packed_notes, notes[i].value);
    }
    pack_list_as_map(body, &map);
    pack_list_free(&map);
}

static bool read_layout(const msgpack_object *names, orrlog_header *header, orrlog_layout *layout, orr_error *error) {
    const char *name = orrlog_text_read(unpack_item(names, 0), &header->memory);
    if (!name || unpack_count(names) > 1 + ORRLOG_COMMAND_FIELDS_MAX)
        return FAIL(error, "a command needs a name and at most %d fields", ORRLOG_COMMAND_FIELDS_MAX);
    orr_command_type type;
    if (!orr_command_find(name, &type)) {
        layout->unknown = name;
        return true;
    }
    layout->blank = orr_command_new_at(type, orr_config_revision(header->config));
    layout->field_count = unpack_count(names) - 1;
    for (size_t i = 0; i < layout->field_count; i++) {
        const char *field = orrlog_text_read(unpack_item(names, 1 + i), &header->memory);
        if (!field) return orrlog_unknown("field", NULL, error);
        layout->fields[i] = orr_schema_find(orr_command_schema(type), field);
        if (!layout->fields[i]) layout->unknown = field;
    }
    return true;
}

static bool read_layouts(const msgpack_object *commands, orrlog_header *header, orr_error *error) {
    size_t count = unpack_count(commands);
    if (count > ORRLOG_COMMAND_TYPES_MAX)
        return FAIL(error, "%zu kinds of command; the limit is %d", count, ORRLOG_COMMAND_TYPES_MAX);
    header->layouts = arena_alloc(&header->memory, count, sizeof *header->layouts);
    header->layout_count = count;
    for (size_t i = 0; i < count; i++)
        if (!read_layout(unpack_item(commands, i), header, &header->layouts[i], error)) return false;
    return true;
}

/* A note that cannot be shown is no reason to refuse a match. */
static void read_notes(const msgpack_object *notes, orrlog_header *header) {
    size_t count = notes->type == MSGPACK_OBJECT_MAP ? notes->via.map.size : 0;
    for (size_t i = 0; i < count && i < ORRLOG_NOTES_MAX; i++) {
        orrlog_note note = {orrlog_text_read(&notes->via.map.ptr[i].key, &header->memory),
                            orrlog_text_read(&notes->via.map.ptr[i].val, &header->memory)};
        if (note.key && note.value) header->notes[header->note_count++] = note;
    }
}

static bool read_map(const msgpack_object *map, orrlog_header *header, orr_error *error) {
    header->version = orrlog_text_read(unpack_key(map, "version"), &header->memory);
    if (!header->version || !unpack_bool(unpack_key(map, "fresh"), &header->fresh))
        return FAIL(error, "it lacks 'version' or 'fresh'");
    header->config = orrlog_world_read(map, &header->hash, header->systems, error);
    if (!header->config) return false;
    header->system_count = unpack_key(map, "systems")->via.map.size;
    orrlog_mode_read(map, &header->mode_source);
    read_notes(unpack_key(map, "notes"), header);
    return read_layouts(unpack_key(map, "commands"), header, error);
}

bool orrlog_header_read(const buffer *body, orrlog_header *header, orr_error *error) {
    *header = (orrlog_header){0};
    unpacker unpacker = {0};
    msgpack_object map;
    size_t offset = 0;
    bool read = orrlog_unpack(&unpacker, body, &offset, &map, error) && read_map(&map, header, error);
    unpacker_free(&unpacker);
    return read;
}

void orrlog_header_free(orrlog_header *header) {
    orr_config_destroy(header->config);
    buffer_free(&header->mode_source);
    arena_free(&header->memory);
    *header = (orrlog_header){0};
}
