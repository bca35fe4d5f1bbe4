#include "server/game/mode/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "proto/pack/pack.h"
#include "server/game/mode/order.h"
#include "server/game/mode/watch.h"

/* ---- Packing ---- */

typedef struct packing {
    lua_State *lua;
    const value_rules *rules;
    buffer *out;
    bool in_order;
    const char *fault; /* Of the entry at `path`; NULL if the whole is too large. */
    char path[200];    /* It is built on the way out, so success pays nothing for it. */
} packing;

static bool refuse(packing *self, const char *fault) {
    self->fault = fault;
    return false;
}

const char *values_fault(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return isnan(lua_tonumber(lua, index)) ? "is not a number (NaN)" : NULL;
    case LUA_TNIL:
        return "is nil";
    case LUA_TFUNCTION:
        return "is a function";
    case LUA_TTHREAD:
        return "is a coroutine";
    default:
        return NULL;
    }
}

void values_prefix_key(lua_State *lua, int key, char *path, size_t size) {
    char *rest = mem_text(path);
    if (lua_isinteger(lua, key))
        snprintf(path, size, "[%lld]%s", lua_tointeger(lua, key), rest);
    else
        snprintf(path, size, ".%.40s%s", lua_tostring(lua, key), rest);
    free(rest);
}

static bool pack_value(packing *self, int index, int depth);

/* As lua_next. In order, the list of keys lies just above the entries, and `done` of them have been given. */
static bool next_entry(const packing *self, int entries, uint32_t done) {
    lua_State *lua = self->lua;
    if (!self->in_order) return lua_next(lua, entries);
    lua_pop(lua, 1);
    if (lua_rawgeti(lua, entries + 1, (lua_Integer)done + 1) == LUA_TNIL) return false;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, entries);
    return true;
}

static bool pack_table(packing *self, int index, int depth) {
    lua_State *lua = self->lua;
    if (depth == MODE_DEPTH_MAX || !lua_checkstack(lua, 6)) return refuse(self, "is nested too deeply");
    if (!lua_isnil(lua, watch_push_metatable(lua, index))) return refuse(self, "has a metatable");
    int entries = watch_push_entries(lua, index);
    if (self->in_order) order_push_keys(lua, index, false);

    /* A map with a 32-bit count, which is filled in afterwards. */
    size_t header = self->out->size;
    uint32_t count = 0;
    buffer_append(self->out, "\xdf\0\0\0", 5);
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); next_entry(self, entries, count); lua_settop(lua, key), count++) {
        if (lua_type(lua, key) != LUA_TSTRING && !lua_isinteger(lua, key))
            return refuse(self, "has a key that is neither text nor an integer");
        if (pack_value(self, key, depth + 1) && pack_value(self, key + 1, depth + 1)) continue;
        values_prefix_key(lua, key, self->path, sizeof self->path);
        return false;
    }
    for (size_t i = 0; i < 4; i++) self->out->data[header + 4 - i] = (uint8_t)(count >> 8 * i);
    return true;
}

static bool pack_value(packing *self, int index, int depth) {
    lua_State *lua = self->lua;
    size_t size;
    const char *text;
    self->fault = values_fault(lua, index);
    if (self->fault) return false;
    switch (lua_type(lua, index)) {
    case LUA_TTABLE:
        if (!pack_table(self, index, depth)) return false;
        break;
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index))
            pack_int(self->out, lua_tointeger(lua, index));
        else
            pack_real(self->out, lua_tonumber(lua, index));
        break;
    case LUA_TSTRING:
        text = lua_tolstring(lua, index, &size);
        if (size > self->rules->bytes_max) return false;
        if (!self->rules->read_back && memchr(text, '\0', size)) return refuse(self, "holds a zero byte");
        pack_bytes(self->out, text, size);
        break;
    default:
        pack_bool(self->out, lua_toboolean(lua, index));
    }
    return self->out->size <= self->rules->bytes_max;
}

static bool pack_whole(packing *self, int index, orr_error *error) {
    const value_rules *rules = self->rules;
    int top = lua_gettop(self->lua);
    self->out->size = 0;
    bool packed = pack_value(self, lua_absindex(self->lua, index), 0);
    lua_settop(self->lua, top);
    if (packed) return true;
    if (self->fault) return FAIL(error, "%s%s %s", rules->name, self->path, self->fault);
    return FAIL(error, "%s is too large; the limit is %zu bytes", rules->name,
                rules->stated_max ? rules->stated_max : rules->bytes_max);
}

bool values_pack(lua_State *lua, int index, const value_rules *rules, buffer *out, orr_error *error) {
    /* A mode can catch the error, so which of two faults it names must not follow Lua's hash seed. */
    return pack_whole(&(packing){lua, rules, out}, index, error) ||
           pack_whole(&(packing){lua, rules, out, .in_order = true}, index, error);
}

const buffer *values_pack_argument(lua_State *lua, int index, const value_rules *rules) {
    buffer *out = &vm_of(lua)->packed;
    orr_error error;
    bool packed = values_pack(lua, index, rules, out, &error);
    vm_charge(lua, (double)out->size);
    if (!packed) vm_fail(lua, "%s", error.message);
    return out;
}

/* ---- Pushing ---- */

static void push_object(lua_State *lua, const msgpack_object *value) {
    luaL_checkstack(lua, 3, NULL);
    switch (value->type) {
    case MSGPACK_OBJECT_MAP:
        lua_newtable(lua);
        for (uint32_t i = 0; i < value->via.map.size; i++) {
            push_object(lua, &value->via.map.ptr[i].key);
            push_object(lua, &value->via.map.ptr[i].val);
            lua_rawset(lua, -3);
        }
        break;
    case MSGPACK_OBJECT_ARRAY:
        lua_createtable(lua, (int)value->via.array.size, 0);
        for (uint32_t i = 0; i < value->via.array.size; i++) {
            push_object(lua, &value->via.array.ptr[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
        break;
    case MSGPACK_OBJECT_STR:
    case MSGPACK_OBJECT_BIN:
        lua_pushlstring(lua, value->via.str.ptr, value->via.str.size);
        break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        lua_pushinteger(lua, value->via.i64);
        break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        lua_pushnumber(lua, value->via.f64);
        break;
    case MSGPACK_OBJECT_BOOLEAN:
        lua_pushboolean(lua, value->via.boolean);
        break;
    default:
        lua_pushnil(lua);
    }
}

void values_push_packed(lua_State *lua, const buffer *packed) {
    msgpack_object value = {MSGPACK_OBJECT_NIL};
    orr_error error;
    if (packed->size > 0 && !unpack(&vm_of(lua)->unpacker, packed->data, packed->size, &value, &error))
        vm_fail(lua, "%s", error.message);
    push_object(lua, &value);
}

void values_push_points(lua_State *lua, orr_points points) {
    lua_createtable(lua, (int)points.count, 0);
    for (size_t i = 0; i < points.count; i++) {
        lua_createtable(lua, 0, 2);
        values_set_real(lua, "x", points.items[i].x);
        values_set_real(lua, "y", points.items[i].y);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void values_push_command(lua_State *lua, const orr_command *command) {
    const orr_schema *schema = orr_command_schema(command->type);
    lua_createtable(lua, 0, (int)schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        values_set(lua, field->name, orr_command_get(command, field));
    }
}

static void push_item(lua_State *lua, orr_value list, size_t index) {
    if (list.type == ORR_INTS) {
        lua_pushinteger(lua, list.integers[index]);
    } else if (list.type == ORR_TEXTS) {
        lua_pushstring(lua, list.texts[index]);
    } else if (list.type == ORR_POINTS) {
        lua_createtable(lua, 2, 0);
        lua_pushnumber(lua, list.points[index].x);
        lua_rawseti(lua, -2, 1);
        lua_pushnumber(lua, list.points[index].y);
        lua_rawseti(lua, -2, 2);
    } else if (list.type == ORR_SCORES) {
        lua_createtable(lua, 0, 2);
        values_set_int(lua, "ship", list.scores[index].ship);
        values_set_int(lua, "score", list.scores[index].score);
    } else {
        values_push_command(lua, &list.shapes[index]);
    }
}

void values_push(lua_State *lua, orr_value value) {
    switch (value.type) {
    case ORR_NONE:
    case ORR_ANY:
        lua_pushnil(lua);
        break;
    case ORR_BOOL:
        lua_pushboolean(lua, value.boolean);
        break;
    case ORR_INT:
    case ORR_BITS:
        lua_pushinteger(lua, value.integer);
        break;
    case ORR_REAL:
        lua_pushnumber(lua, value.real);
        break;
    case ORR_TEXT:
        lua_pushstring(lua, value.text);
        break;
    case ORR_TABLE:
        if (value.count == 0)
            lua_newtable(lua);
        else
            values_push_packed(lua, &(buffer){(uint8_t *)value.bytes, value.count});
        break;
    default:
        lua_createtable(lua, (int)value.count, 0);
        for (size_t i = 0; i < value.count; i++) {
            push_item(lua, value, i);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    }
}

void values_push_event(lua_State *lua, const orr_event *event) {
    const orr_schema *schema = orr_event_schema(event->type);
    lua_createtable(lua, 0, (int)schema->field_count + 1);
    values_set_int(lua, "tick", event->tick);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        values_set(lua, field->name, orr_event_get(event, field));
    }
}

/* ---- Fields ---- */

void values_set(lua_State *lua, const char *key, orr_value value) {
    values_push(lua, value);
    lua_setfield(lua, -2, key);
}

void values_set_int(lua_State *lua, const char *key, int64_t integer) {
    values_set(lua, key, (orr_value){ORR_INT, .integer = integer});
}

void values_set_real(lua_State *lua, const char *key, double real) {
    values_set(lua, key, (orr_value){ORR_REAL, .real = real});
}

void values_set_text(lua_State *lua, const char *key, const char *text) {
    values_set(lua, key, (orr_value){ORR_TEXT, .text = text});
}
