#include "proto/log/ticks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "proto/log/block.h"
#include "proto/log/value.h"

typedef struct stream {
    msgpack_object items;
    size_t next;
} stream;

struct orrlog_ticks {
    const orrlog_header *header;
    unpacker unpacker;
    stream outline, values, mode_counts;
    const uint8_t *checks;
    uint64_t total;
    int64_t first_tick;
    size_t count, next;
    orr_command *commands;
    size_t command_capacity;
    arena borrowed; /* By this tick's commands. */
    bool slot_used[ORRLOG_INPUT_SLOTS];
    orr_command last_inputs[ORRLOG_INPUT_SLOTS];
};

orrlog_ticks *orrlog_ticks_create(const orrlog_header *header) {
    orrlog_ticks *ticks = mem_alloc(1, sizeof *ticks);
    ticks->header = header;
    return ticks;
}

void orrlog_ticks_destroy(orrlog_ticks *ticks) {
    unpacker_free(&ticks->unpacker);
    arena_free(&ticks->borrowed);
    free(ticks->commands);
    free(ticks);
}

size_t orrlog_ticks_left(const orrlog_ticks *ticks) {
    return ticks->count - ticks->next;
}

void orrlog_ticks_drop(orrlog_ticks *ticks) {
    ticks->count = ticks->next = 0;
}

bool orrlog_ticks_begin(orrlog_ticks *ticks, const buffer *body, int64_t first_tick, size_t count, orr_error *error) {
    orrlog_ticks_drop(ticks);
    msgpack_object parts;
    size_t offset = 0;
    if (!orrlog_unpack(&ticks->unpacker, body, &offset, &parts, error)) return false;
    const msgpack_object *checks = unpack_item(&parts, 2);
    if (checks->type != MSGPACK_OBJECT_BIN || checks->via.bin.size != 2 * count * ticks->header->system_count ||
        !unpack_uint(unpack_item(&parts, 3), &ticks->total))
        return FAIL(error, "it lacks the checks for its %zu ticks", count);
    ticks->outline = (stream){*unpack_item(&parts, 0)};
    ticks->values = (stream){*unpack_item(&parts, 1)};
    ticks->mode_counts = (stream){*unpack_item(&parts, 4)};
    ticks->checks = (const uint8_t *)checks->via.bin.ptr;
    ticks->first_tick = first_tick;
    ticks->count = count;
    memset(ticks->slot_used, 0, sizeof ticks->slot_used);
    return true;
}

static const msgpack_object *take(stream *stream) {
    return unpack_item(&stream->items, stream->next++);
}

static bool take_number(orrlog_ticks *ticks, int64_t max, const char *noun, int64_t *number, orr_error *error) {
    return unpack_int(take(&ticks->outline), 0, max, number) ||
           FAIL(error, "%s is not a number from 0 to %" PRId64, noun, max);
}

static bool read_difference(orrlog_ticks *ticks, const orr_field *field, orr_command *input, orr_error *error) {
    orr_value value = orr_command_get(input, field);
    int64_t difference;
    if (!unpack_int(take(&ticks->values), -2 * ORR_INT_MAX, 2 * ORR_INT_MAX, &difference))
        return FAIL(error, "%s is not an integer", field->name);
    value.integer += difference;
    return orr_command_set(input, field, value, error);
}

static bool read_input(orrlog_ticks *ticks, const orrlog_layout *layout, orr_command *command, orr_error *error) {
    int64_t slot, changed;
    if (!take_number(ticks, ORRLOG_INPUT_SLOTS - 1, "an input's slot", &slot, error) ||
        !take_number(ticks, (INT64_C(1) << layout->field_count) - 1, "an input's mask", &changed, error))
        return false;
    orr_command *input = &ticks->last_inputs[slot];
    bool relative = ticks->slot_used[slot];
    if (!relative) *input = layout->blank;
    ticks->slot_used[slot] = true;
    for (; changed; changed &= changed - 1) {
        const orr_field *field = layout->fields[__builtin_ctzll((uint64_t)changed)];
        bool read = relative && field->type == ORR_INT
                        ? read_difference(ticks, field, input, error)
                        : orrlog_field_read(take(&ticks->values), field, &ticks->borrowed, input, error);
        if (!read) return false;
    }
    *command = *input;
    return true;
}

static bool read_command(orrlog_ticks *ticks, orr_command *command, orr_error *error) {
    int64_t type;
    if (!take_number(ticks, (int64_t)ticks->header->layout_count - 1, "a command's type", &type, error)) return false;
    const orrlog_layout *layout = &ticks->header->layouts[type];
    if (layout->unknown) return orrlog_unknown("command or field", layout->unknown, error);
    if (layout->blank.type == ORR_CMD_INPUT) return read_input(ticks, layout, command, error);
    *command = layout->blank;
    for (size_t i = 0; i < layout->field_count; i++)
        if (!orrlog_field_read(take(&ticks->values), layout->fields[i], &ticks->borrowed, command, error))
            return FAIL_AT(error, "%s", orr_command_schema(command->type)->name);
    return true;
}

static bool read_commands(orrlog_ticks *ticks, size_t *count, orr_error *error) {
    int64_t claimed;
    if (!take_number(ticks, ORRLOG_TICK_COMMANDS_MAX, "the count of commands", &claimed, error)) return false;
    arena_free(&ticks->borrowed);
    /* Room is made for each command as it turns out to be there. */
    for (*count = 0; *count < (size_t)claimed; ++*count) {
        if (*count == ticks->command_capacity)
            ticks->commands = mem_grow(ticks->commands, &ticks->command_capacity, *count + 1, sizeof(orr_command));
        if (!read_command(ticks, &ticks->commands[*count], error)) return false;
    }
    size_t values = unpack_count(&ticks->values.items);
    if (ticks->values.next > values) return FAIL(error, "its commands lack values");
    bool left_over = ticks->values.next < values || ticks->outline.next < unpack_count(&ticks->outline.items);
    return orrlog_ticks_left(ticks) > 1 || !left_over || FAIL(error, "commands are left over");
}

bool orrlog_ticks_next(orrlog_ticks *ticks, orrlog_tick *tick, orr_error *error) {
    tick->tick = ticks->first_tick + (int64_t)ticks->next;
    if (!read_commands(ticks, &tick->command_count, error)) {
        tick->command_count = 0;
        return FAIL_AT(error, "tick %" PRId64, tick->tick);
    }
    int64_t mode_commands = 0;
    unpack_int(take(&ticks->mode_counts), 0, (int64_t)tick->command_count, &mode_commands);
    tick->mode_commands = (size_t)mode_commands;
    tick->commands = ticks->commands;
    for (size_t i = 0; i < ticks->header->system_count; i++) {
        const uint8_t *check = ticks->checks + 2 * (i * ticks->count + ticks->next);
        tick->checks[i] = (uint16_t)(check[0] | check[1] << 8);
    }
    ticks->next++;
    tick->has_total = ticks->next == ticks->count;
    tick->total = ticks->total;
    return true;
}
