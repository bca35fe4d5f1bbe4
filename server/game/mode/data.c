#include "server/game/mode/data.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"
#include "proto/json/packed.h"
#include "proto/json/value.h"

/* ---- Commands ---- */

/* A player's name can make a text too long, and `string.sub` can cut it inside a character. Neither need fail. */
static void trim(json_node *node, size_t size_max, arena *memory) {
    if (node->type != JSON_TEXT) return;
    size_t size = strlen(node->text), kept = 0;
    char *trimmed = arena_alloc(memory, size + 1, 1);
    for (size_t at = 0; at < size;) {
        uint32_t character;
        size_t width = utf8_decode(node->text + at, size - at, &character);
        if (kept + width > size_max) break;
        memcpy(trimmed + kept, node->text + at, width);
        kept += width;
        at += width ? width : 1;
    }
    trimmed[kept] = '\0';
    node->text = kept == 0 && size > 0 ? "?" : trimmed;
}

static void trim_screen_text(json_node *object, orr_command_type type, arena *memory) {
    for (const json_node *member = object->first; member; member = member->next) {
        const orr_field *field = orr_schema_find(orr_command_schema(type), member->key);
        bool is_shown = strcmp(member->key, "text") == 0 || (type == ORR_CMD_JOIN && strcmp(member->key, "name") == 0);
        if (field && field->type == ORR_TEXT && is_shown) trim((json_node *)member, field->length_max, memory);
        if (!field || strcmp(member->key, "choices") != 0) continue;
        for (const json_node *item = member->first; item; item = item->next)
            trim((json_node *)item, (size_t)field->max, memory);
    }
}

/* Takes the member out, and leaves an empty table in its place. A plain JSON tree would not keep every bit of it. */
static orr_value take_table(const msgpack_object *fields, const char *name, arena *memory) {
    for (uint32_t i = 0; name && fields->type == MSGPACK_OBJECT_MAP && i < fields->via.map.size; i++) {
        msgpack_object_kv *member = &fields->via.map.ptr[i];
        msgpack_object key = member->key;
        if (key.type == MSGPACK_OBJECT_BIN) key.type = MSGPACK_OBJECT_STR;
        if (!unpack_text_equals(&key, name)) continue;
        orr_value table = packed_as_table(&member->val, memory);
        if (table.type == ORR_TABLE) member->val = (msgpack_object){MSGPACK_OBJECT_ARRAY};
        return table;
    }
    return (orr_value){ORR_NONE};
}

/* By way of a JSON tree, so that a command has one reader and one set of messages wherever it comes from. */
static bool read_fields(const buffer *fields, packed_style style, arena *memory, orr_command *command,
                        orr_error *error) {
    unpacker unpacker = {0};
    msgpack_object table;
    if (!unpack(&unpacker, fields->data, fields->size, &table, error)) {
        unpacker_free(&unpacker);
        return false;
    }
    arena scratch = {0};
    problems found = {0};
    const char *table_field = command->type == ORR_CMD_SAVE ? "data" : command->type == ORR_CMD_JOIN ? "saved" : NULL;
    orr_value data = take_table(&table, table_field, memory);
    json_node *object = json_from_packed(&table, style, (place){0}, &scratch);
    if (object->type == JSON_ARRAY && object->count == 0) object->type = JSON_OBJECT;
    if (object->type == JSON_OBJECT) trim_screen_text(object, command->type, &scratch);
    bool read = object->type == JSON_OBJECT
                    ? json_read_command_fields(object, NULL, memory, command, &found)
                    : PROBLEM(&found, (place){0}, "%s takes named fields", orr_command_schema(command->type)->name);
    if (!read) problems_to_error(&found, error);
    if (read && data.type == ORR_TABLE)
        read = orr_command_set(command, orr_schema_find(orr_command_schema(command->type), table_field), data, error);
    problems_free(&found);
    arena_free(&scratch);
    unpacker_free(&unpacker);
    return read;
}

bool mode_commands_add(mode_commands *list, orr_command_type type, const buffer *fields, const char *at,
                       orr_error *error) {
    if (list->count == MODE_COMMANDS_MAX || list->bytes + fields->size > MODE_TICK_BYTES_MAX)
        return FAIL(error, "too many commands; the limit is %d in a tick, of %zu bytes in all", MODE_COMMANDS_MAX,
                    MODE_TICK_BYTES_MAX);
    size_t new_rounds = 0;
    for (size_t i = 0; type == ORR_CMD_NEW_ROUND && i < list->count; i++)
        new_rounds += list->items[i].command.type == type;
    if (new_rounds == MODE_NEW_ROUNDS_MAX)
        return FAIL(error, "too many new_round commands; the limit is %d in a tick", MODE_NEW_ROUNDS_MAX);
    mode_command item = {orr_command_new(type), .fields_size = fields->size};
    /* Only a message needs the digits of numbers, which cost more than all the rest. */
    if (!read_fields(fields, PACKED_UNSPELT, &list->memory, &item.command, error) &&
        !read_fields(fields, PACKED_PLAIN, &list->memory, &item.command, error))
        return false;
    item.at = arena_text(&list->memory, at, strlen(at));
    item.fields = memcpy(arena_alloc(&list->memory, fields->size, 1), fields->data, fields->size);
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof item);
    list->items[list->count++] = item;
    list->bytes += fields->size;
    return true;
}

void mode_commands_truncate(mode_commands *list, size_t count) {
    while (list->count > count) list->bytes -= list->items[--list->count].fields_size;
    if (count == 0) arena_free(&list->memory);
}

void mode_commands_free(mode_commands *list) {
    arena_free(&list->memory);
    free(list->items);
    *list = (mode_commands){0};
}

/* ---- Timers ---- */

void mode_timers_set_again(mode_data *self, const mode_timer *timer, int64_t tick) {
    self->timers = mem_grow(self->timers, &self->timer_capacity, self->timer_count + 1, sizeof *self->timers);
    mode_timer *copy = &self->timers[self->timer_count++];
    *copy = (mode_timer){tick, timer->delay_ticks, timer->repeats};
    memcpy(copy->name, timer->name, sizeof copy->name);
    buffer_append(&copy->data, timer->data.data, timer->data.size);
}

bool mode_timers_add(mode_data *self, const mode_timer *timer, orr_error *error) {
    size_t waiting = self->timer_count;
    for (size_t i = 0; self->timer_count >= MODE_TIMERS_MAX && i < self->timer_count; i++)
        waiting -= self->timers[i].status != MODE_TIMER_WAITING;
    if (waiting >= MODE_TIMERS_MAX) return FAIL(error, "too many timers; the limit is %d", MODE_TIMERS_MAX);
    mode_timers_set_again(self, timer, timer->tick);
    return true;
}

void mode_timers_cancel(mode_data *self, const char *name) {
    self->cancelling = true;
    for (size_t i = 0; i < self->timer_count; i++)
        if (self->timers[i].status == MODE_TIMER_WAITING && strcmp(self->timers[i].name, name) == 0)
            self->timers[i].status = MODE_TIMER_CANCELLED;
}

void mode_timers_settle(mode_data *self, bool keeps, size_t count) {
    while (!keeps && self->timer_count > count) buffer_free(&self->timers[--self->timer_count].data);
    for (size_t i = 0; self->cancelling && i < self->timer_count; i++)
        if (self->timers[i].status == MODE_TIMER_CANCELLED)
            self->timers[i].status = keeps ? MODE_TIMER_OVER : MODE_TIMER_WAITING;
    self->cancelling = false;
}

void mode_timers_remove_over(mode_data *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->timer_count; i++) {
        if (self->timers[i].status == MODE_TIMER_OVER)
            buffer_free(&self->timers[i].data);
        else if (kept++ != i)
            self->timers[kept - 1] = self->timers[i];
    }
    self->timer_count = kept;
}

/* ---- Saving ---- */

void mode_pack_sorted(buffer *out, const uint8_t *packed, size_t size) {
    unpacker unpacker = {0};
    msgpack_object value;
    orr_error ignored;
    if (size > 0 && unpack(&unpacker, packed, size, &value, &ignored))
        packed_write_sorted(out, &value);
    else
        pack_nil(out);
    unpacker_free(&unpacker);
}

static void save_timers(buffer *out, const mode_data *self) {
    pack_list map = {0};
    pack_array(out, self->timer_count);
    for (size_t i = 0; i < self->timer_count; i++) {
        const mode_timer *timer = &self->timers[i];
        pack_int(pack_key(&map, "tick"), timer->tick);
        pack_int(pack_key(&map, "delay_ticks"), timer->delay_ticks);
        pack_bool(pack_key(&map, "repeats"), timer->repeats);
        pack_text(pack_key(&map, "name"), timer->name);
        mode_pack_sorted(pack_key(&map, "data"), timer->data.data, timer->data.size);
        pack_list_as_map(out, &map);
    }
    pack_list_free(&map);
}

static void save_commands(buffer *out, const mode_commands *list) {
    pack_list map = {0};
    pack_array(out, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const mode_command *item = &list->items[i];
        pack_text(pack_key(&map, "cmd"), orr_command_schema(item->command.type)->name);
        pack_text(pack_key(&map, "at"), item->at);
        mode_pack_sorted(pack_key(&map, "fields"), item->fields, item->fields_size);
        pack_list_as_map(out, &map);
    }
    pack_list_free(&map);
}

void mode_data_save(const mode_data *self, const char *name, buffer *out) {
    char random[24]; /* As text, which survives any reader of a dump. */
    snprintf(random, sizeof random, "%" PRIu64, self->random);
    pack_list map = {0};
    pack_text(pack_key(&map, "name"), name);
    buffer *state = pack_key(&map, "state");
    size_t start = state->size;
    mode_pack_sorted(state, self->state.data, self->state.size);
    if (state->size == start + 1) { /* An empty one is still an object, for whoever reads a dump. */
        state->size = start;
        pack_map(state, 0);
    }
    if (self->variables.size > 0)
        mode_pack_sorted(pack_key(&map, "variables"), self->variables.data, self->variables.size);
    if (self->reloaded) pack_bool(pack_key(&map, "reloaded"), true);
    mode_pack_sorted(pack_key(&map, "report"), self->report.data, self->report.size);
    pack_text(pack_key(&map, "random"), random);
    save_timers(pack_key(&map, "timers"), self);
    save_commands(pack_key(&map, "commands"), &self->commands);
    pack_list_as_map(out, &map);
    pack_list_free(&map);
}

/* ---- Restoring ---- */

static bool restore_value(const msgpack_object *map, const char *key, size_t limit, buffer *out, orr_error *error) {
    out->size = 0;
    if (!unpack_is_nil(unpack_key(map, key))) packed_write_sorted(out, unpack_key(map, key));
    return out->size <= limit || FAIL(error, "its %s has %zu bytes; the limit is %zu", key, out->size, limit);
}

static bool restore_text(const msgpack_object *map, const char *key, char *text, size_t size, orr_error *error) {
    return (unpack_text(unpack_key(map, key), text, size) && utf8_is_printable(text)) ||
           FAIL(error, "its %s is not text of up to %zu bytes", key, size - 1);
}

static bool restore_timer(mode_data *self, const msgpack_object *map, buffer *scratch, orr_error *error) {
    mode_timer timer = {0};
    unpack_bool(unpack_key(map, "repeats"), &timer.repeats);
    if (!unpack_int(unpack_key(map, "tick"), 0, INT64_MAX, &timer.tick)) return FAIL(error, "a timer has no tick");
    if (!unpack_int(unpack_key(map, "delay_ticks"), 1, INT64_MAX / 2, &timer.delay_ticks))
        timer.delay_ticks = INT32_MAX;
    if (!restore_text(map, "name", timer.name, sizeof timer.name, error) ||
        !restore_value(map, "data", MODE_TIMER_BYTES_MAX, scratch, error))
        return FAIL_AT(error, "a timer");
    timer.data = *scratch;
    return mode_timers_add(self, &timer, error);
}

static bool restore_command(mode_data *self, const msgpack_object *map, buffer *scratch, orr_error *error) {
    char name[MODE_NAME_SIZE], at[MODE_PLACE_SIZE];
    orr_command_type type;
    return (restore_text(map, "cmd", name, sizeof name, error) && restore_text(map, "at", at, sizeof at, error) &&
            (orr_command_find(name, &type) || FAIL(error, "there is no '%s'", name)) &&
            restore_value(map, "fields", MODE_TABLE_BYTES_MAX, scratch, error) &&
            (scratch->size > 0 || FAIL(error, "it has no fields")) &&
            mode_commands_add(&self->commands, type, scratch, at, error)) ||
           FAIL_AT(error, "a command");
}

static bool restore_map(mode_data *self, const msgpack_object *map, buffer *scratch, orr_error *error) {
    char random[24] = "0";
    if (!restore_value(map, "state", MODE_STATE_BYTES_MAX, &self->state, error) ||
        !restore_value(map, "variables", SIZE_MAX, &self->variables, error) ||
        !restore_value(map, "report", MODE_TABLE_BYTES_MAX, &self->report, error) ||
        (!unpack_is_nil(unpack_key(map, "random")) && !restore_text(map, "random", random, sizeof random, error)))
        return false;
    unpack_bool(unpack_key(map, "reloaded"), &self->reloaded);
    self->random = strtoull(random, NULL, 10);
    const msgpack_object *timers = unpack_key(map, "timers"), *commands = unpack_key(map, "commands");
    for (size_t i = 0; i < unpack_count(timers); i++)
        if (!restore_timer(self, unpack_item(timers, i), scratch, error)) return false;
    for (size_t i = 0; i < unpack_count(commands); i++)
        if (!restore_command(self, unpack_item(commands, i), scratch, error)) return false;
    return self->state.size > 0 || FAIL(error, "it has no state");
}

bool mode_data_restore(mode_data *self, const buffer *saved, orr_error *error) {
    const size_t limit = 32 * MODE_STATE_BYTES_MAX; /* More than all of the other limits come to. */
    if (saved->size > limit) return FAIL(error, "it has %zu bytes; the limit is %zu", saved->size, limit);
    unpacker unpacker = {0};
    msgpack_object map;
    buffer scratch = {0};
    bool read = unpack(&unpacker, saved->data, saved->size, &map, error) && restore_map(self, &map, &scratch, error);
    buffer_free(&scratch);
    unpacker_free(&unpacker);
    return read;
}

void mode_data_free(mode_data *self) {
    for (size_t i = 0; i < self->timer_count; i++) buffer_free(&self->timers[i].data);
    free(self->timers);
    buffer_free(&self->state);
    buffer_free(&self->variables);
    buffer_free(&self->report);
    mode_commands_free(&self->commands);
    *self = (mode_data){0};
}
