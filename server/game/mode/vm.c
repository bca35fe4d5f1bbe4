/* How the limits are kept. A hook runs every so many instructions and counts them. The allocator cannot raise an error
 * or ask Lua for a line, so past the limit it only brings the hook forward, which collects garbage and then decides.
 * It refuses outright only what is far past the limit. */
#include "server/game/mode/vm.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"

enum {
    HOOK_INSTRUCTIONS = 500,
    BYTES_PER_INSTRUCTION = 256, /* One instruction can copy a long text, so large blocks count as work. */
    TEXT_BYTES_PER_WEIGHT = 4096,
    LONG_TEXT_BYTES = 16 * TEXT_BYTES_PER_WEIGHT,
    ARGUMENTS_PER_WEIGHT = 64,
    LARGE_BLOCK_BYTES = 1024,
    MEMORY_OVERSHOOT = 4
};

static void hook(lua_State *lua, lua_Debug *where);

static void arm_hook(const vm *self, int count) {
    lua_sethook(self->lua, hook, LUA_MASKCOUNT | (self->watch_line ? LUA_MASKLINE | LUA_MASKRET : 0), count);
}

static void note_text(vm *self, const void *block, size_t size) {
    if (size > self->longest_text) self->longest_text = size;
    if (size < LONG_TEXT_BYTES) return;
    self->long_texts =
        mem_grow(self->long_texts, &self->long_text_capacity, self->long_text_count + 1, sizeof *self->long_texts);
    self->long_texts[self->long_text_count++] = (struct long_text){block, size};
}

static void forget_text(vm *self, const void *block) {
    for (size_t i = 0; i < self->long_text_count; i++)
        if (self->long_texts[i].block == block) self->long_texts[i] = self->long_texts[--self->long_text_count];
}

static size_t longest_in_memory(const vm *self) {
    size_t longest = 0;
    for (size_t i = 0; i < self->long_text_count; i++)
        if (self->long_texts[i].size > longest) longest = self->long_texts[i].size;
    return longest;
}

static size_t longest_known(const vm *self) {
    return self->longest_loaded_text > self->longest_state_text ? self->longest_loaded_text : self->longest_state_text;
}

/* Garbage must not count, because when it goes differs from run to run. */
void vm_weigh_texts(vm *self) {
    size_t known = longest_known(self) + TEXT_BYTES_PER_WEIGHT; /* A block is a little longer than its text. */
    if (longest_in_memory(self) > known) lua_gc(self->lua, LUA_GCCOLLECT);
    self->longest_hidden_text = longest_in_memory(self) > known ? longest_in_memory(self) : 0;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    vm *self = context;
    size_t bytes = self->bytes - (block ? old_size : 0) + size;
    if (size == 0) {
        if (block && old_size >= LONG_TEXT_BYTES) forget_text(self, block);
        free(block);
        self->bytes = bytes;
        return NULL;
    }
    bool grows = bytes > self->bytes;
    if (grows && (size > MEMORY_OVERSHOOT * MODE_MEMORY_BYTES_MAX || bytes > MEMORY_OVERSHOOT * MODE_MEMORY_BYTES_MAX))
        return NULL;
    bool is_text = !block && old_size == LUA_TSTRING;
    block = realloc(block, size);
    if (!block) return NULL;
    if (is_text) note_text(self, block, size);
    self->bytes = bytes;
    if (grows && size >= LARGE_BLOCK_BYTES) self->instructions_left -= (int64_t)(size / BYTES_PER_INSTRUCTION);
    if (grows && bytes > MODE_MEMORY_BYTES_MAX + self->bytes_excused && lua_gethookcount(self->lua) != 1)
        arm_hook(self, 1);
    return block;
}

static uint32_t place_from(lua_State *lua, int level, char at[MODE_PLACE_SIZE]) {
    for (lua_Debug frame; lua_getstack(lua, level, &frame); level++) {
        if (!lua_getinfo(lua, "Sl", &frame) || frame.currentline <= 0) continue;
        snprintf(at, MODE_PLACE_SIZE, "%s:%d", frame.source + 1, frame.currentline);
        return (uint32_t)frame.currentline;
    }
    snprintf(at, MODE_PLACE_SIZE, "%s", vm_of(lua)->within);
    return 0;
}

uint32_t vm_place(lua_State *lua, char at[MODE_PLACE_SIZE]) {
    return place_from(lua, 0, at);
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

void vm_check_stopped(lua_State *lua) {
    if (!vm_of(lua)->stopped) return;
    lua_pushboolean(lua, false);
    lua_error(lua);
}

static void note_stop(vm *self, const char *at, bool memory) {
    if (self->stopped) return;
    self->stopped = true;
    self->out_of_memory = memory;
    if (memory)
        error_set(&self->stop_reason, "%s: out of memory; the limit is %zu bytes", at, MODE_MEMORY_BYTES_MAX);
    else
        error_set(&self->stop_reason, "%s: too many instructions, as in an endless loop; the limit is %d %s", at,
                  self->loaded ? MODE_INSTRUCTIONS_MAX : MODE_LOAD_INSTRUCTIONS_MAX,
                  self->loaded ? "for one handler in one tick" : "while loading");
}

static void stop(lua_State *lua, bool memory) {
    char at[MODE_PLACE_SIZE];
    vm_place(lua, at);
    note_stop(vm_of(lua), at, memory);
    vm_check_stopped(lua);
}

void vm_charge(lua_State *lua, double instructions) {
    vm *self = vm_of(lua);
    if (instructions <= (double)self->instructions_left) {
        self->instructions_left -= instructions > 0 ? (int64_t)instructions : 0;
        return;
    }
    self->instructions_left = -1;
    stop(lua, false);
}

void vm_check_size(lua_State *lua, double bytes) {
    if (bytes > (double)MODE_MEMORY_BYTES_MAX) stop(lua, true);
}

/* One instruction can copy all of `...`. */
static size_t weigh_arguments(lua_State *lua, const lua_Debug *where) {
    size_t weight = 0;
    for (int count = ARGUMENTS_PER_WEIGHT; lua_getlocal(lua, where, -count); count *= 2) {
        lua_pop(lua, 1);
        weight = (size_t)count / ARGUMENTS_PER_WEIGHT;
    }
    return weight;
}

static void hook(lua_State *lua, lua_Debug *where) {
    vm *self = vm_of(lua);
    if (where->event != LUA_HOOKCOUNT) {
        char at[MODE_PLACE_SIZE];
        if (place_from(lua, where->event == LUA_HOOKRET, at)) self->watch_line(self, at, self->watch_context);
        return;
    }
    vm_check_stopped(lua);
    int counted = lua_gethookcount(lua);
    size_t limit = MODE_MEMORY_BYTES_MAX + self->bytes_excused;
    if (self->bytes > limit) {
        lua_gc(lua, LUA_GCCOLLECT);
        /* With no margin, a mode just under the limit would collect at every allocation. */
        if (self->bytes > limit - MODE_MEMORY_BYTES_MAX / 16) stop(lua, true);
    }
    if (counted != HOOK_INSTRUCTIONS) arm_hook(self, HOOK_INSTRUCTIONS);
    size_t weight = 1 + self->longest_text / TEXT_BYTES_PER_WEIGHT + weigh_arguments(lua, where);
    vm_charge(lua, (double)counted * (double)weight);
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

/* error() may be given anything, and may be told to leave out the line. */
static int place_error(lua_State *lua) {
    const vm *self = vm_of(lua);
    if (self->stopped) return 1;
    const char *message = lua_tostring(lua, 1);
    if (!message) message = lua_pushfstring(lua, "an error that is a %s, not text", luaL_typename(lua, 1));
    if (starts_with_place(self, message)) return 1;
    char at[MODE_PLACE_SIZE];
    vm_place(lua, at);
    lua_pushfstring(lua, "%s: %s", at, message);
    return 1;
}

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

bool vm_call(vm *self, vm_work *work, void *context, const char *within, orr_error *error) {
    lua_State *lua = self->lua;
    call wanted = {work, context};
    self->within = within;
    self->longest_text = self->longest_hidden_text ? self->longest_hidden_text : longest_known(self);
    self->stopped = self->out_of_memory = false;
    arm_hook(self, HOOK_INSTRUCTIONS); /* Restarts the count, so that it does not depend on earlier calls. */
    lua_pushcfunction(lua, place_error);
    lua_pushcfunction(lua, enter);
    lua_pushlightuserdata(lua, &wanted);
    int status = lua_pcall(lua, 1, 0, 1);
    if (status == LUA_ERRMEM) note_stop(self, within, true);
    bool done = status == LUA_OK && !self->stopped;
    if (!done) {
        const char *message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error in an error";
        error_set(error, "%s%s", self->code->folder, self->stopped ? self->stop_reason.message : message);
        utf8_make_printable(error->message);
    }
    lua_settop(lua, 0);
    if (self->out_of_memory) {
        lua_gc(lua, LUA_GCCOLLECT);
        self->bytes_excused = self->bytes;
    }
    return done;
}

vm *vm_create(mode_code *code) {
    vm *self = mem_alloc(1, sizeof *self);
    self->code = code;
    self->lua = lua_newstate(allocate, self);
    if (!self->lua) abort();
    *(vm **)lua_getextraspace(self->lua) = self;
    return self;
}

void vm_destroy(vm *self) {
    if (!self) return;
    lua_close(self->lua);
    buffer_free(&self->scratch);
    unpacker_free(&self->unpacker);
    free(self->long_texts);
    free(self->seen);
    free(self->handlers);
    free(self);
}
