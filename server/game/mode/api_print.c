/* `print`, which shows what is in a table, and makes a message of each line. */
#include <ctype.h>
#include <stdio.h>

#include "base/utf8.h"
#include "server/game/mode/api.h"
#include "server/game/mode/library.h"
#include "server/game/mode/order.h"
#include "server/game/mode/watch.h"

enum { PRINTED_BYTES_MAX = 8192, LINE_BYTES_MAX = 900, INSTRUCTIONS = 500 };

typedef struct printing {
    lua_State *lua;
    char text[PRINTED_BYTES_MAX + sizeof "..."];
    size_t size;
    const void *open[MODE_DEPTH_MAX]; /* The tables that are being shown. */
} printing;

static bool is_full(const printing *self) {
    return self->size >= PRINTED_BYTES_MAX;
}

static void add(printing *self, const char *text) {
    if (is_full(self)) return;
    size_t room = PRINTED_BYTES_MAX - self->size;
    self->size +=
        (size_t)sprintf(self->text + self->size, "%.*s%s", (int)room, text, strlen(text) >= room ? "..." : "");
}

static void add_value(printing *self, int index, size_t depth);

static bool is_name(lua_State *lua, int key) {
    const char *text = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : "";
    bool is = *text && !isdigit((unsigned char)*text);
    for (; is && *text; text++) is = isalnum((unsigned char)*text) || *text == '_';
    return is;
}

static void add_entries(printing *self, int table, size_t depth) {
    lua_State *lua = self->lua;
    lua_Integer count = order_push_keys(lua, table, false), listed = 0;
    int keys = lua_gettop(lua), key = keys + 1;
    for (lua_Integer i = 1; i <= count && !is_full(self); i++, lua_settop(lua, keys)) {
        if (i > 1) add(self, ", ");
        lua_rawgeti(lua, keys, i);
        if (lua_isinteger(lua, key) && lua_tointeger(lua, key) == listed + 1) {
            listed++;
        } else if (is_name(lua, key)) {
            add(self, lua_tostring(lua, key));
            add(self, " = ");
        } else {
            add(self, "[");
            add_value(self, key, depth);
            add(self, "] = ");
        }
        add_value(self, watch_get(lua, table, key), depth);
    }
}

static void add_value(printing *self, int index, size_t depth) {
    lua_State *lua = self->lua;
    int top = lua_gettop(lua);
    luaL_checkstack(lua, 8, NULL);
    if (lua_istable(lua, index) && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
        bool enters = depth < MODE_DEPTH_MAX;
        for (size_t i = 0; i < depth; i++) enters &= self->open[i] != lua_topointer(lua, index);
        add(self, enters ? "{" : "{...");
        if (enters) self->open[depth] = lua_topointer(lua, index);
        if (enters) add_entries(self, index, depth + 1);
        add(self, "}");
    } else {
        const char *quote = depth > 0 && lua_type(lua, index) == LUA_TSTRING ? "\"" : "";
        add(self, quote);
        add(self, library_to_text(lua, index, NULL));
        add(self, quote);
    }
    lua_settop(lua, top);
}

static void say_lines(const vm *machine, const char *at, const char *text) {
    do {
        size_t size = strcspn(text, "\n");
        if (size > LINE_BYTES_MAX)
            for (size = LINE_BYTES_MAX; size > LINE_BYTES_MAX - 3 && (text[size] & 0xC0) == 0x80;) size--;
        char line[MODE_PLACE_SIZE + LINE_BYTES_MAX + 2];
        snprintf(line, sizeof line, "%s: %.*s", at, (int)size, text);
        for (char *each = line; (each = strpbrk(each, "\t\r"));) *each = ' ';
        utf8_make_printable(line);
        vm_tell(machine, MODE_PRINTED, line);
        text += size + (text[size] == '\n');
    } while (*text);
}

int api_print(lua_State *lua) {
    printing self = {lua};
    for (int i = 1; i <= lua_gettop(lua); i++) {
        if (i > 1) add(&self, " ");
        add_value(&self, i, 0);
    }
    vm_charge(lua, INSTRUCTIONS);
    char at[MODE_PLACE_SIZE];
    vm_place(lua, at);
    say_lines(vm_of(lua), at, self.text);
    return 0;
}
