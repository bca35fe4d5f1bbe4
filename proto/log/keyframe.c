#include "proto/log/keyframe.h"

#include "base/error.h"
#include "proto/log/value.h"

orrlog_keyframe orrlog_keyframe_take(orr_world *world) {
    return (orrlog_keyframe){
        .tick = orr_world_tick(world),
        .hash = orr_world_hash(world),
        .config = orr_config_clone(orr_world_config(world)),
        .state = orr_world_save(world),
    };
}

orrlog_keyframe orrlog_keyframe_take_with(orr_world *world, orrlog_mode_saver mode, bool opens) {
    orrlog_keyframe keyframe = orrlog_keyframe_take(world);
    if (mode.save) mode.save(mode.context, opens ? &keyframe.mode_source : NULL, &keyframe.mode_saved);
    return keyframe;
}

void orrlog_keyframe_free(orrlog_keyframe *keyframe) {
    orr_config_destroy(keyframe->config);
    orr_state_destroy(keyframe->state);
    buffer_free(&keyframe->mode_source);
    buffer_free(&keyframe->mode_saved);
    *keyframe = (orrlog_keyframe){0};
}

/* Like values lie together in a column, and so compress better than in rows. */
static void write_column(buffer *body, const orr_state *state, const orr_schema *table, const orr_field *field) {
    size_t rows = orr_state_rows(state, table);
    pack_array(body, 3);
    pack_text(body, table->name);
    pack_text(body, field->name);
    pack_array(body, rows);
    for (size_t row = 0; row < rows; row++) orrlog_value_write(body, orr_state_get(state, table, row, field));
}

void orrlog_keyframe_write(buffer *body, const orrlog_keyframe *keyframe) {
    pack_list map = {0};
    orrlog_world_write(&map, keyframe->config, &keyframe->hash);
    orrlog_mode_write(&map, &keyframe->mode_saved);
    pack_list_as_map(body, &map);
    pack_list_free(&map);
    const orr_schema *table;
    for (size_t i = 0; (table = orr_state_schema(i)); i++)
        for (size_t f = 0; f < table->field_count && orr_state_rows(keyframe->state, table) > 0; f++)
            write_column(body, keyframe->state, table, orr_schema_field(table, f));
}

static bool read_column(const msgpack_object *column, arena *scratch, orr_state *state, orr_error *error) {
    const char *table_name = orrlog_text_read(unpack_item(column, 0), scratch);
    const orr_schema *table = table_name ? orr_state_schema_find(table_name) : NULL;
    if (!table) return orrlog_unknown("state table", table_name, error);
    const char *field_name = orrlog_text_read(unpack_item(column, 1), scratch);
    const orr_field *field = field_name ? orr_schema_find(table, field_name) : NULL;
    if (!field) return orrlog_unknown("state field", field_name, error);

    const msgpack_object *values = unpack_item(column, 2);
    size_t rows = unpack_count(values);
    if (orr_state_rows(state, table) == 0 && !orr_state_resize(state, table, rows, error)) return false;
    if (orr_state_rows(state, table) != rows)
        return FAIL(error, "%s has %zu rows, but %zu values of %s", table->name, orr_state_rows(state, table), rows,
                    field->name);
    for (size_t row = 0; row < rows; row++) {
        orr_value value;
        if (!orrlog_value_read(&values->via.array.ptr[row], field, scratch, &value, error) ||
            !orr_state_set(state, table, row, field, value, error))
            return FAIL_AT(error, "%s, row %zu", table->name, row);
    }
    return true;
}

bool orrlog_keyframe_read(const buffer *body, int64_t tick, orrlog_keyframe *keyframe, orr_error *error) {
    *keyframe = (orrlog_keyframe){.tick = tick, .state = orr_state_create()};
    unpacker unpacker = {0};
    msgpack_object value;
    size_t offset = 0;
    bool read = orrlog_unpack(&unpacker, body, &offset, &value, error) &&
                (keyframe->config = orrlog_world_read(&value, &keyframe->hash, NULL, error));
    if (read) orrlog_mode_read(&value, &keyframe->mode_saved);
    while (read && offset < body->size) {
        arena scratch = {0};
        read = orrlog_unpack(&unpacker, body, &offset, &value, error) &&
               read_column(&value, &scratch, keyframe->state, error);
        arena_free(&scratch);
    }
    unpacker_free(&unpacker);
    if (!read) orrlog_keyframe_free(keyframe);
    return read;
}
