#include "proto/json/packed.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"

#define BYTES_MARK "'bytes"
#define LARGEST_MARK "'largest"

static bool is_integer(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_POSITIVE_INTEGER || value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
}

static bool is_real(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_FLOAT32 || value->type == MSGPACK_OBJECT_FLOAT64;
}

/* Lua's text is any bytes. The two forms have one layout. */
static bool is_text(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_STR || value->type == MSGPACK_OBJECT_BIN;
}

static int by_key(const void *first, const void *second) {
    const msgpack_object *a = &((const msgpack_object_kv *)first)->key, *b = &((const msgpack_object_kv *)second)->key;
    if (is_integer(a) && is_integer(b)) return (a->via.i64 > b->via.i64) - (a->via.i64 < b->via.i64);
    if (!is_text(a) || !is_text(b)) return is_text(a) - is_text(b);
    uint32_t a_size = a->via.str.size, b_size = b->via.str.size, shared = a_size < b_size ? a_size : b_size;
    int order = shared ? memcmp(a->via.str.ptr, b->via.str.ptr, shared) : 0;
    return order ? order : (a_size > b_size) - (a_size < b_size);
}

/* Returns whether the table is a list. */
static bool sort_table(const msgpack_object *table) {
    if (table->type == MSGPACK_OBJECT_ARRAY) return true;
    const msgpack_object_map *map = &table->via.map;
    if (map->size > 1) qsort(map->ptr, map->size, sizeof *map->ptr, by_key);
    for (uint32_t i = 0; i < map->size; i++)
        if (!is_integer(&map->ptr[i].key) || map->ptr[i].key.via.i64 != (int64_t)i + 1) return false;
    return true;
}

static bool is_table(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_ARRAY || value->type == MSGPACK_OBJECT_MAP;
}

static uint32_t table_size(const msgpack_object *table) {
    return table->type == MSGPACK_OBJECT_ARRAY ? table->via.array.size : table->via.map.size;
}

static const msgpack_object *table_value(const msgpack_object *table, uint32_t index) {
    return table->type == MSGPACK_OBJECT_ARRAY ? &table->via.array.ptr[index] : &table->via.map.ptr[index].val;
}

void packed_write_sorted(buffer *out, const msgpack_object *value) {
    if (is_table(value)) {
        bool list = sort_table(value);
        (list ? pack_array : pack_map)(out, table_size(value));
        for (uint32_t i = 0; i < table_size(value); i++) {
            if (!list) packed_write_sorted(out, &value->via.map.ptr[i].key);
            packed_write_sorted(out, table_value(value, i));
        }
    } else if (is_text(value)) {
        const char *text = value->via.str.size ? value->via.str.ptr : "";
        if (utf8_valid((const uint8_t *)text, value->via.str.size))
            pack_text_sized(out, text, value->via.str.size);
        else
            pack_bytes(out, text, value->via.str.size);
    } else if (is_integer(value)) {
        pack_int(out, value->via.i64);
    } else if (is_real(value)) {
        pack_real(out, value->via.f64);
    } else if (value->type == MSGPACK_OBJECT_BOOLEAN) {
        pack_bool(out, value->via.boolean);
    } else {
        pack_nil(out);
    }
}

orr_value packed_as_table(const msgpack_object *table, arena *arena) {
    if (!is_table(table) || table_size(table) == 0) return (orr_value){is_table(table) ? ORR_TABLE : ORR_NONE};
    buffer sorted = {0};
    packed_write_sorted(&sorted, table);
    orr_value value = {ORR_TABLE, sorted.size,
                       .bytes = memcpy(arena_alloc(arena, sorted.size, 1), sorted.data, sorted.size)};
    buffer_free(&sorted);
    return value;
}

bool packed_read_table(const uint8_t *bytes, size_t size, arena *arena, orr_value *table, orr_error *error) {
    unpacker unpacker = {0};
    msgpack_object value = {MSGPACK_OBJECT_MAP};
    bool read = size == 0 || unpack(&unpacker, bytes, size, &value, error);
    if (read) *table = packed_as_table(&value, arena);
    unpacker_free(&unpacker);
    return read && (table->type == ORR_TABLE || FAIL(error, "it is not a table"));
}

/* ---- To JSON ---- */

/* Only as printf would write it. */
static bool spells_integer(const char *text, int64_t *integer) {
    char again[24];
    *integer = strtoll(text, NULL, 10);
    snprintf(again, sizeof again, "%" PRId64, *integer);
    return strcmp(text, again) == 0;
}

static const char *text_of(const msgpack_object *value, arena *arena) {
    if (is_text(value)) return arena_text(arena, value->via.str.size ? value->via.str.ptr : "", value->via.str.size);
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, is_integer(value) ? value->via.i64 : 0);
    return arena_text(arena, digits, (size_t)length);
}

static bool needs_hex(const msgpack_object *value, packed_style style) {
    const msgpack_bytes *text = &value->via.str;
    return style == PACKED_EXACT && is_text(value) && text->size > 0 &&
           (memchr(text->ptr, '\0', text->size) || !utf8_valid((const uint8_t *)text->ptr, text->size));
}

static const char *hex_of(const char *prefix, const msgpack_bytes *bytes, arena *arena) {
    char *text = arena_alloc(arena, strlen(prefix) + 2 * (size_t)bytes->size + 1, 1), *end = stpcpy(text, prefix);
    for (uint32_t i = 0; i < bytes->size; i++) end += snprintf(end, 3, "%02x", (uint8_t)bytes->ptr[i]);
    return text;
}

static const char *key_of(const msgpack_object *key, packed_style style, arena *arena) {
    if (needs_hex(key, style)) return hex_of(BYTES_MARK " ", &key->via.str, arena);
    const char *text = text_of(key, arena);
    int64_t ignored;
    if (style != PACKED_EXACT || !is_text(key) || (text[0] != '\'' && !spells_integer(text, &ignored))) return text;
    size_t size = strlen(text) + 2;
    char *marked = arena_alloc(arena, size, 1);
    snprintf(marked, size, "'%s", text);
    return marked;
}

/* JSON has no infinity, so the largest number stands for it. */
static void describe_real(json_node *node, double real, packed_style style, arena *arena) {
    node->number = isinf(real) ? copysign(DBL_MAX, real) : real;
    node->text = "?";
    if (style == PACKED_UNSPELT) return;
    buffer digits = {0};
    json_real(&(json_writer){.out = &digits}, NULL, node->number);
    if (style == PACKED_EXACT && !strpbrk(buffer_text(&digits), ".en")) buffer_append_text(&digits, ".0");
    node->text = arena_text(arena, (const char *)digits.data, digits.size);
    buffer_free(&digits);
}

/* For a value that JSON has no way to spell. */
static void mark(json_node *node, const char *key, const char *text, arena *arena) {
    json_node *member = arena_alloc(arena, 1, sizeof *member);
    *member = (json_node){JSON_TEXT, .text = text, key, node->place, node->place};
    *node = (json_node){JSON_OBJECT, .place = member->place, member->place, 1, member};
}

json_node *json_from_packed(const msgpack_object *value, packed_style style, place place, arena *arena) {
    json_node *node = arena_alloc(arena, 1, sizeof *node);
    *node = (json_node){JSON_NULL, .place = place, .key_place = place};
    if (is_table(value)) {
        node->count = table_size(value);
        bool stays_a_map = style == PACKED_EXACT && value->type == MSGPACK_OBJECT_MAP && node->count == 0;
        node->type = sort_table(value) && !stays_a_map ? JSON_ARRAY : JSON_OBJECT;
        const json_node **link = &node->first;
        for (uint32_t i = 0; i < node->count; i++) {
            json_node *item = json_from_packed(table_value(value, i), style, place, arena);
            if (node->type == JSON_OBJECT) item->key = key_of(&value->via.map.ptr[i].key, style, arena);
            *link = item;
            link = &item->next;
        }
    } else if (needs_hex(value, style)) {
        mark(node, BYTES_MARK, hex_of("", &value->via.str, arena), arena);
    } else if (style == PACKED_EXACT && value->type == MSGPACK_OBJECT_FLOAT64 && fabs(value->via.f64) == DBL_MAX) {
        mark(node, LARGEST_MARK, value->via.f64 > 0 ? "+" : "-", arena);
    } else if (is_text(value) || is_integer(value)) {
        node->type = is_text(value) ? JSON_TEXT : JSON_NUMBER;
        node->number = is_text(value) ? 0 : (double)value->via.i64;
        bool spelt = style != PACKED_UNSPELT || is_text(value) || fabs(node->number) >= 0x1p52;
        node->text = spelt ? text_of(value, arena) : "?";
    } else if (is_real(value)) {
        node->type = JSON_NUMBER;
        describe_real(node, value->via.f64, style, arena);
    } else if (value->type == MSGPACK_OBJECT_BOOLEAN) {
        node->type = JSON_BOOL;
        node->boolean = value->via.boolean;
    }
    return node;
}

void json_write_packed(json_writer *json, const char *key, const buffer *packed, packed_style style) {
    unpacker unpacker = {0};
    arena memory = {0};
    msgpack_object value;
    orr_error ignored;
    if (packed->size > 0 && unpack(&unpacker, packed->data, packed->size, &value, &ignored))
        json_write_node(json, key, json_from_packed(&value, style, (place){0}, &memory));
    else
        json_null(json, key);
    arena_free(&memory);
    unpacker_free(&unpacker);
}

/* ---- From JSON ---- */

/* False, and nothing is appended, unless it is all pairs of digits. */
static bool pack_hex(buffer *out, const char *digits) {
    size_t length = strlen(digits);
    if (length % 2 || strspn(digits, "0123456789abcdefABCDEF") != length) return false;
    uint8_t *bytes = mem_alloc(length / 2, 1);
    for (size_t i = 0; i < length; i += 2)
        bytes[i / 2] = (uint8_t)strtoul((char[]){digits[i], digits[i + 1], 0}, NULL, 16);
    pack_bytes(out, bytes, length / 2);
    free(bytes);
    return true;
}

static void pack_members(buffer *out, const json_node *object) {
    const json_node *bytes = object->count == 1 ? json_member(object, BYTES_MARK) : NULL;
    if (bytes && bytes->type == JSON_TEXT && pack_hex(out, bytes->text)) return;
    const json_node *sign = object->count == 1 ? json_member(object, LARGEST_MARK) : NULL;
    if (sign && sign->type == JSON_TEXT) {
        pack_real(out, sign->text[0] == '-' ? -DBL_MAX : DBL_MAX);
        return;
    }
    size_t count = 0;
    for (const json_node *member = object->first; member; member = member->next) count += member->type != JSON_NULL;
    pack_map(out, count);
    for (const json_node *member = object->first; member; member = member->next) {
        int64_t integer;
        if (member->type == JSON_NULL) continue;
        if (spells_integer(member->key, &integer))
            pack_int(out, integer);
        else if (strncmp(member->key, BYTES_MARK " ", sizeof BYTES_MARK) != 0 ||
                 !pack_hex(out, member->key + sizeof BYTES_MARK))
            pack_text(out, member->key + (member->key[0] == '\''));
        json_pack_node(out, member);
    }
}

void json_pack_node(buffer *out, const json_node *node) {
    int64_t integer;
    if (node->type == JSON_OBJECT) {
        pack_members(out, node);
    } else if (node->type == JSON_ARRAY) {
        pack_array(out, node->count);
        for (const json_node *item = node->first; item; item = item->next) json_pack_node(out, item);
    } else if (node->type == JSON_NUMBER && spells_integer(node->text, &integer)) {
        pack_int(out, integer);
    } else if (node->type == JSON_NUMBER) {
        pack_real(out, fabs(node->number) == DBL_MAX ? copysign(INFINITY, node->number) : node->number);
    } else if (node->type == JSON_TEXT) {
        pack_text(out, node->text);
    } else if (node->type == JSON_BOOL) {
        pack_bool(out, node->boolean);
    } else {
        pack_nil(out);
    }
}
