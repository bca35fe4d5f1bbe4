/* How the limits are kept. A hook runs every so many instructions and counts them. The allocator cannot raise an error
 * or ask Lua for a line, so past the limit it only brings the hook forward, which collects garbage and then decides.
 * It refuses outright only what is far past the limit. Once a limit is passed the hook raises its error again at every
 * instruction, so catching it is no use. */
#include "server/game/mode/vm.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"

enum {
    HOOK_INSTRUCTIONS = 500,
    BYTES_PER_INSTRUCTION = 1024, /* One instruction can copy a long text, so large blocks count as work. */
    MEMORY_OVERSHOOT = 3,
    TRACEBACK_CALLS_MAX = 6
};

static void hook(lua_State *lua, lua_Debug *where);

static void arm_hook(lua_State *lua, int count) {
    lua_sethook(lua, hook, LUA_MASKCOUNT, count);
}

/* ---- Memory ---- */

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    vm *self = context;
    vm_object *object = block ? (vm_object *)block - 1 : NULL;
    size_t bytes = self->bytes - (block ? old_size : 0) + size;
    if (size == 0) {
        free(object);
        self->bytes = bytes;
        return NULL;
    }
    if (!self->unlimited && size > (block ? old_size : 0)) {
        if (bytes > MODE_MEMORY_BYTES_MAX) arm_hook(self->lua, 1);
        self->out_of_memory |= size > SIZE_MAX / 2 || bytes > MEMORY_OVERSHOOT * MODE_MEMORY_BYTES_MAX;
        if (self->out_of_memory && size >= BYTES_PER_INSTRUCTION) return NULL;
        self->instructions_left -= (int64_t)(size / BYTES_PER_INSTRUCTION);
    }
    object = realloc(object, sizeof *object + size);
    if (!object) return NULL;
    if (!block) *object = (vm_object){++self->serial, .of_bots = self->bot != NULL};
    self->bytes = bytes;
    return object + 1;
}

vm_object *vm_object_at(lua_State *lua, int index) {
    int type = lua_type(lua, index);
    if (type == LUA_TTHREAD) return (vm_object *)lua_getextraspace(lua_tothread(lua, index)) - 1;
    if (type == LUA_TFUNCTION && lua_iscfunction(lua, index)) {
        if (!lua_getupvalue(lua, index, 1)) return NULL;
        lua_pop(lua, 1);
    }
    return type == LUA_TTABLE || type == LUA_TFUNCTION ? (vm_object *)lua_topointer(lua, index) - 1 : NULL;
}

/* ---- Tables ---- */

void vm_copy_entries(lua_State *lua, int from, int to) {
    for (lua_pushnil(lua); lua_next(lua, from); lua_rawset(lua, to)) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
    }
}

void vm_clear_entries(lua_State *lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

void vm_register(lua_State *lua, const char *library, const luaL_Reg *functions) {
    lua_getglobal(lua, library);
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}

/* ---- Places ---- */

/* NULL for C, and for code that `load` made. */
static const mode_file *file_of(lua_State *lua, lua_Debug *frame) {
    lua_getinfo(lua, "Sl", frame);
    return frame->currentline > 0 ? mode_code_file(vm_of(lua)->code, frame->source + 1) : NULL;
}

int vm_line(lua_State *lua, const mode_file **file) {
    *file = NULL;
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if ((*file = file_of(lua, &frame))) return frame.currentline;
    return 0;
}

uint32_t vm_place(lua_State *lua, char at[MODE_PLACE_SIZE]) {
    const mode_file *file;
    int line = vm_line(lua, &file);
    if (file)
        snprintf(at, MODE_PLACE_SIZE, "%s:%d", file->name, line);
    else
        snprintf(at, MODE_PLACE_SIZE, "%s", vm_of(lua)->within);
    return (uint32_t)line;
}

void vm_fail(lua_State *lua, const char *format, ...) {
    char at[MODE_PLACE_SIZE], cause[sizeof(orr_error){0}.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    vm_place(lua, at);
    lua_pushfstring(lua, "%s: %s", at, cause);
    lua_error(lua);
    abort();
}

/* ---- Limits ---- */

static void note_stop(vm *self, const char *at) {
    if (self->stopped) return;
    self->stopped = true;
    if (self->out_of_memory)
        error_set(&self->stop_reason, "%s: out of memory; the limit is %zu bytes", at, MODE_MEMORY_BYTES_MAX);
    else
        error_set(&self->stop_reason, "%s: too many instructions, as in an endless loop; the limit is %d %s", at,
                  self->loaded ? MODE_INSTRUCTIONS_MAX : MODE_LOAD_INSTRUCTIONS_MAX,
                  self->loaded ? "for one handler in one tick" : "while loading");
}

static void stop(lua_State *lua) {
    vm *self = vm_of(lua);
    char at[MODE_PLACE_SIZE];
    vm_place(lua, at);
    note_stop(self, at);
    arm_hook(lua, 1);
    arm_hook(self->lua, 1); /* `lua` may be a coroutine. */
    lua_pushstring(lua, self->stop_reason.message);
    lua_error(lua);
}

void vm_charge(lua_State *lua, double instructions) {
    vm *self = vm_of(lua);
    if (self->unlimited) return;
    if (instructions <= (double)self->instructions_left) {
        self->instructions_left -= instructions > 0 ? (int64_t)instructions : 0;
        return;
    }
    self->instructions_left = -1;
    stop(lua);
}

static void check_limits(lua_State *lua) {
    vm *self = vm_of(lua);
    if (!self->stopped && !self->out_of_memory && self->bytes > MODE_MEMORY_BYTES_MAX) {
        lua_gc(lua, LUA_GCCOLLECT);
        /* With no margin, a mode just under the limit would collect at every allocation. */
        self->out_of_memory = self->bytes > MODE_MEMORY_BYTES_MAX - MODE_MEMORY_BYTES_MAX / 16;
    }
    if (self->stopped || self->out_of_memory) stop(lua);
}

static void hook(lua_State *lua, lua_Debug *where) {
    (void)where;
    check_limits(lua);
    int counted = lua_gethookcount(lua);
    if (counted != HOOK_INSTRUCTIONS) arm_hook(lua, HOOK_INSTRUCTIONS);
    vm_charge(lua, counted);
}

void vm_lift_limits(lua_State *lua) {
    check_limits(lua);
    vm_of(lua)->unlimited = true;
}

/* ---- Messages ---- */

void vm_tell(const vm *self, mode_message kind, const char *message) {
    if (self->listener && self->listener->hear) self->listener->hear(self->listener->context, kind, message);
}

static bool starts_with_place(const vm *self, const char *message) {
    for (size_t i = 0; i < self->code->file_count; i++) {
        const char *name = self->code->files[i].name;
        size_t length = strlen(name);
        if (strncmp(message, name, length) == 0 && message[length] == ':' &&
            (isdigit((unsigned char)message[length + 1]) || message[length + 1] == ' '))
            return true;
    }
    return false;
}

/* Innermost first, and on one line, as every message is. A single call would only repeat the error's own place. */
static void append_traceback(lua_State *lua, buffer *out) {
    size_t start = out->size, calls = 0;
    lua_Debug frame, caller;
    for (int level = 0; calls <= TRACEBACK_CALLS_MAX && lua_getstack(lua, level, &frame); level++) {
        const mode_file *file = file_of(lua, &frame);
        if (!file) continue;
        lua_getinfo(lua, "nt", &frame);
        bool outermost = !lua_getstack(lua, level + 2, &caller) && !frame.istailcall;
        const char *name = outermost ? vm_of(lua)->handler : frame.name;
        buffer_append_text(out, calls++ ? " < " : "; traceback: ");
        if (calls > TRACEBACK_CALLS_MAX)
            buffer_append_text(out, "...");
        else
            buffer_format(out, "%s:%d%s%.40s", file->name, frame.currentline, name ? " in " : "", name ? name : "");
    }
    if (calls < 2) out->size = start;
}

/* error() may be given anything, and may be told to leave out the line. */
static int explain_error(lua_State *lua) {
    vm *self = vm_of(lua);
    if (!self->stopped && lua_istable(lua, 1) && luaL_callmeta(lua, 1, "__tostring")) lua_replace(lua, 1);
    const char *message = self->stopped ? self->stop_reason.message : lua_tostring(lua, 1);
    if (!message) message = lua_pushfstring(lua, "an error that is a %s, not text", luaL_typename(lua, 1));
    char at[MODE_PLACE_SIZE];
    vm_place(lua, at);
    self->scratch.size = 0;
    if (!starts_with_place(self, message)) buffer_format(&self->scratch, "%s: ", at);
    buffer_format(&self->scratch, "%.400s", message);
    append_traceback(lua, &self->scratch);
    lua_pushstring(lua, buffer_text(&self->scratch));
    return 1;
}

/* ---- Calling ---- */

typedef struct call {
    vm_work *work;
    void *context;
} call;

static int enter(lua_State *lua) {
    const call *wanted = lua_touserdata(lua, 1);
    lua_pop(lua, 1);
    wanted->work(lua, wanted->context);
    return 0;
}

static bool call_protected(vm *self, vm_work *work, void *context, const char *within, orr_error *error) {
    lua_State *lua = self->lua;
    call wanted = {work, context};
    self->within = within;
    self->stopped = self->out_of_memory = false;
    self->suspect_count = 0;
    arm_hook(lua, HOOK_INSTRUCTIONS); /* Restarts the count, so that it does not depend on earlier calls. */
    lua_pushcfunction(lua, explain_error);
    lua_pushcfunction(lua, enter);
    lua_pushlightuserdata(lua, &wanted);
    int status = lua_pcall(lua, 1, 0, 1);
    self->unlimited = true;
    self->out_of_memory |= status == LUA_ERRMEM;
    if (self->out_of_memory) note_stop(self, within);
    bool done = status == LUA_OK && !self->stopped;
    if (!done) {
        const char *message = status == LUA_ERRRUN ? lua_tostring(lua, -1)
                              : self->stopped      ? self->stop_reason.message
                                                   : "an error in an error";
        error_set(error, "%s%s", self->code->folder, message);
        utf8_make_printable(error->message);
    }
    lua_settop(lua, 0);
    return done;
}

bool vm_call(vm *self, vm_work *work, void *context, const char *within, orr_error *error) {
    self->unlimited = false;
    return call_protected(self, work, context, within, error);
}

bool vm_call_unlimited(vm *self, vm_work *work, void *context, orr_error *error) {
    assert(self->unlimited);
    return call_protected(self, work, context, mode_code_name(self->code), error);
}

vm *vm_create(mode_code *code) {
    vm *self = mem_alloc(1, sizeof *self);
    self->code = code;
    self->unlimited = true;
    lua_State *lua = self->lua = lua_newstate(allocate, self);
    if (!lua) abort();
    *(vm **)lua_getextraspace(lua) = self;
    for (size_t i = 0; i < VM_TABLE_COUNT; i++) {
        lua_newtable(lua);
        assert(vm_object_at(lua, -1)->serial == self->serial); /* A table's address is that of its block. */
        self->tables[i] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    return self;
}

void vm_destroy(vm *self) {
    if (!self) return;
    lua_close(self->lua);
    buffer_free(&self->scratch);
    buffer_free(&self->packed);
    unpacker_free(&self->unpacker);
    free(self->handlers);
    free(self);
}
