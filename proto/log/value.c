#include "proto/log/value.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/utf8.h"

bool orrlog_unpack(unpacker *unpacker, const buffer *body, size_t *offset, msgpack_object *value, orr_error *error) {
    if (*offset >= body->size) return FAIL(error, "its body ends early");
    size_t end = body->size - *offset > ORRLOG_VALUE_MAX ? *offset + ORRLOG_VALUE_MAX : body->size;
    return unpack_next(unpacker, body->data, end, offset, value, error);
}

bool orrlog_unknown(const char *noun, const char *name, orr_error *error) {
    if (!name) return FAIL(error, "the name of a %s is not text", noun);
    return FAIL(error, "this release has no %s '%.80s'; the log needs a newer one", noun, name);
}

static void write_shape(buffer *out, const orr_command *shape) {
    const orr_schema *schema = orr_command_schema(shape->type);
    pack_map(out, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        pack_text(out, field->name);
        orrlog_value_write(out, orr_command_get(shape, field));
    }
}

static void write_list(buffer *out, orr_value list) {
    pack_array(out, list.type == ORR_POINTS ? 2 * list.count : list.count);
    for (size_t i = 0; i < list.count; i++) {
        if (list.type == ORR_INTS) pack_int(out, list.integers[i]);
        if (list.type == ORR_TEXTS) pack_text(out, list.texts[i]);
        if (list.type == ORR_SHAPES) write_shape(out, &list.shapes[i]);
        if (list.type != ORR_POINTS) continue;
        pack_real(out, list.points[i].x);
        pack_real(out, list.points[i].y);
    }
}

void orrlog_value_write(buffer *out, orr_value value) {
    switch (value.type) {
    case ORR_BOOL:
        pack_bool(out, value.boolean);
        break;
    case ORR_INT:
        pack_int(out, value.integer);
        break;
    case ORR_REAL:
        pack_real(out, value.real);
        break;
    case ORR_BITS:
        pack_uint(out, value.bits);
        break;
    case ORR_TEXT:
        pack_text(out, value.text);
        break;
    case ORR_TABLE:
        pack_bytes(out, value.bytes, value.count);
        break;
    case ORR_INTS:
    case ORR_POINTS:
    case ORR_SHAPES:
    case ORR_TEXTS:
        write_list(out, value);
        break;
    case ORR_NONE:
    case ORR_SCORES: /* Only events have these. */
    case ORR_ANY:
        pack_nil(out);
        break;
    }
}

const char *orrlog_text_read(const msgpack_object *packed, arena *arena) {
    if (packed->type != MSGPACK_OBJECT_STR) return NULL;
    const char *text = unpack_copy(packed, arena);
    return strlen(text) == packed->via.str.size && utf8_is_printable(text) ? text : NULL;
}

static bool read_shape(const msgpack_object *map, orr_command_type type, arena *arena, orr_command *shape,
                       orr_error *error) {
    if (map->type != MSGPACK_OBJECT_MAP) return FAIL(error, "a shape is not a map");
    /* Whatever the map lacks is newer than the log. */
    *shape = orr_command_new_at(type, 0);
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const char *name = orrlog_text_read(&map->via.map.ptr[i].key, arena);
        const orr_field *field = name ? orr_schema_find(orr_command_schema(shape->type), name) : NULL;
        if (!field) return orrlog_unknown("shape field", name, error);
        if (!orrlog_field_read(&map->via.map.ptr[i].val, field, arena, shape, error)) return false;
    }
    return true;
}

static bool read_list(const msgpack_object *array, const orr_field *field, arena *arena, orr_value *list,
                      orr_error *error) {
    size_t width = field->type == ORR_POINTS ? 2 : 1;
    list->count = unpack_count(array) / width;
    if (array->type != MSGPACK_OBJECT_ARRAY || unpack_count(array) % width) return FAIL(error, "not a list");
    if (list->count > field->length_max)
        return FAIL(error, "%zu items; the limit is %zu", list->count, field->length_max);
    const msgpack_object *items = array->via.array.ptr;
    if (field->type == ORR_INTS) {
        int64_t *integers = arena_alloc(arena, list->count, sizeof *integers);
        list->integers = integers;
        for (size_t i = 0; i < list->count; i++)
            if (!unpack_int(&items[i], -ORR_INT_MAX, ORR_INT_MAX, &integers[i])) return FAIL(error, "not integers");
    } else if (field->type == ORR_POINTS) {
        orr_point *points = arena_alloc(arena, list->count, sizeof *points);
        list->points = points;
        for (size_t i = 0; i < list->count; i++)
            if (!unpack_real(&items[2 * i], &points[i].x) || !unpack_real(&items[2 * i + 1], &points[i].y))
                return FAIL(error, "not points");
    } else if (field->type == ORR_TEXTS) {
        const char **texts = arena_alloc(arena, list->count, sizeof *texts);
        list->texts = texts;
        for (size_t i = 0; i < list->count; i++)
            if (!(texts[i] = orrlog_text_read(&items[i], arena))) return FAIL(error, "not texts");
    } else {
        orr_command *shapes = arena_alloc(arena, list->count, sizeof *shapes);
        list->shapes = shapes;
        for (size_t i = 0; i < list->count; i++)
            if (!read_shape(&items[i], field->item_type, arena, &shapes[i], error)) return false;
    }
    return true;
}

static bool read_scalar(const msgpack_object *packed, arena *arena, orr_value *value) {
    if (value->type == ORR_REAL) return unpack_real(packed, &value->real);
    if (value->type == ORR_INT) return unpack_int(packed, -ORR_INT_MAX, ORR_INT_MAX, &value->integer);
    if (value->type == ORR_BOOL) return unpack_bool(packed, &value->boolean);
    if (value->type == ORR_BITS) return unpack_uint(packed, &value->bits);
    if (value->type == ORR_TABLE && packed->type == MSGPACK_OBJECT_BIN) {
        value->count = packed->via.bin.size;
        value->bytes = (const uint8_t *)arena_text(arena, packed->via.bin.ptr, value->count);
        return true;
    }
    return value->type == ORR_TEXT && (value->text = orrlog_text_read(packed, arena));
}

bool orrlog_value_read(const msgpack_object *packed, const orr_field *field, arena *arena, orr_value *value,
                       orr_error *error) {
    *value = (orr_value){.type = unpack_is_nil(packed) ? ORR_NONE : field->type};
    if (value->type == ORR_NONE) return true;
    if (value->type == ORR_ANY)
        value->type = packed->type == MSGPACK_OBJECT_STR       ? ORR_TEXT
                      : packed->type == MSGPACK_OBJECT_BOOLEAN ? ORR_BOOL
                                                               : ORR_REAL;
    if (value->type == ORR_INTS || value->type == ORR_POINTS || value->type == ORR_SHAPES || value->type == ORR_TEXTS)
        return read_list(packed, field, arena, value, error) || FAIL_AT(error, "%s", field->name);
    return read_scalar(packed, arena, value) || FAIL(error, "%s has the wrong type, or is out of range", field->name);
}

bool orrlog_field_read(const msgpack_object *packed, const orr_field *field, arena *arena, orr_command *command,
                       orr_error *error) {
    const orr_field *row = field->type == ORR_ANY ? orr_tunable(command->set.key) : field;
    if (!row) return orrlog_unknown("tunable", command->set.key, error);
    orr_value value;
    if (!orrlog_value_read(packed, row, arena, &value, error)) return false;
    /* A field that was left out may hold what nobody could set, such as a wall's empty list of points. */
    return orr_value_equal(value, orr_command_get(command, field)) || orr_command_set(command, field, value, error);
}

void orrlog_world_write(pack_list *map, const orr_config *config, const orr_hash *hash) {
    pack_uint(pack_key(map, "revision"), orr_config_revision(config));
    pack_list inner = {0};
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(config, i, key); i++)
        orrlog_value_write(pack_key(&inner, key), orr_config_get(config, key));
    pack_list_as_map(pack_key(map, "config"), &inner);
    pack_uint(pack_key(map, "hash"), hash->total);
    for (size_t i = 0; orr_system_name(i); i++) pack_uint(pack_key(&inner, orr_system_name(i)), hash->systems[i]);
    pack_list_as_map(pack_key(map, "systems"), &inner);
    pack_list_free(&inner);
}

static bool read_tunables(const msgpack_object *map, arena *arena, orr_config *config, orr_error *error) {
    if (map->type != MSGPACK_OBJECT_MAP) return FAIL(error, "it has no config");
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const char *key = orrlog_text_read(&map->via.map.ptr[i].key, arena);
        const orr_field *field = key ? orr_tunable(key) : NULL;
        if (!field) return orrlog_unknown("tunable", key, error);
        orr_value value;
        if (!orrlog_value_read(&map->via.map.ptr[i].val, field, arena, &value, error) ||
            !orr_config_set(config, key, value, error))
            return false;
    }
    return true;
}

static bool read_hash(const msgpack_object *map, arena *arena, orr_hash *hash, size_t *systems, orr_error *error) {
    const msgpack_object *parts = unpack_key(map, "systems");
    *hash = (orr_hash){0};
    if (!unpack_uint(unpack_key(map, "hash"), &hash->total) || parts->type != MSGPACK_OBJECT_MAP ||
        parts->via.map.size == 0 || parts->via.map.size > ORR_SYSTEMS_MAX)
        return FAIL(error, "it has no hash");
    for (uint32_t i = 0; i < parts->via.map.size; i++) {
        const msgpack_object_kv *part = &parts->via.map.ptr[i];
        size_t system = 0;
        while (orr_system_name(system) && !unpack_text_equals(&part->key, orr_system_name(system))) system++;
        if (!orr_system_name(system)) return orrlog_unknown("system", orrlog_text_read(&part->key, arena), error);
        if (!unpack_uint(&part->val, &hash->systems[system])) return FAIL(error, "a system's hash is not a number");
        if (systems) systems[i] = system;
    }
    return true;
}

orr_config *orrlog_world_read(const msgpack_object *map, orr_hash *hash, size_t systems[ORR_SYSTEMS_MAX],
                              orr_error *error) {
    int64_t revision;
    if (!unpack_int(unpack_key(map, "revision"), 0, UINT32_MAX, &revision)) {
        error_set(error, "it has no rules revision");
        return NULL;
    }
    orr_config *config = orr_config_create_at((uint32_t)revision);
    if (!config) {
        error_set(error,
                  "it follows rules revision %" PRId64 ", and this release knows them up to %" PRIu32
                  "; upgrade Orrery",
                  revision, orr_rules_revision());
        return NULL;
    }
    arena names = {0};
    bool read =
        read_tunables(unpack_key(map, "config"), &names, config, error) && read_hash(map, &names, hash, systems, error);
    arena_free(&names);
    if (read) return config;
    orr_config_destroy(config);
    return NULL;
}

void orrlog_mode_write(pack_list *map, const buffer *bytes) {
    if (bytes->size > 0) pack_bytes(pack_key(map, "mode"), bytes->data, bytes->size);
}

void orrlog_mode_read(const msgpack_object *map, buffer *bytes) {
    const msgpack_object *mode = unpack_key(map, "mode");
    if (mode->type == MSGPACK_OBJECT_BIN) buffer_append(bytes, mode->via.bin.ptr, mode->via.bin.size);
}
