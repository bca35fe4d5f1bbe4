#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "proto/log/block.h"
#include "proto/log/encode.h"
#include "proto/log/ticks.h"
#include "proto/log/value.h"

/* Who did what repeats from tick to tick and the values do not, so the two are kept apart for zstd. */
struct orrlog_batch {
    int64_t first_tick;
    size_t ticks, system_count, most_commands;
    uint64_t total;
    pack_list outline, values, mode_counts;
    buffer checks; /* Tick by tick, two bytes a system. */
    bool slot_used[ORRLOG_INPUT_SLOTS];
    orr_command *last_inputs; /* One for each slot, or NULL until the first input. */
};

/* A reader unpacks a whole block at once, into as much as 24 times this. */
enum { FULL_BYTES = 64 * 1024 };

orrlog_batch *orrlog_batch_create(void) {
    orrlog_batch *batch = mem_alloc(1, sizeof *batch);
    batch->system_count = orrlog_system_count();
    return batch;
}

void orrlog_batch_destroy(orrlog_batch *batch) {
    if (!batch) return;
    pack_list_free(&batch->outline);
    pack_list_free(&batch->values);
    pack_list_free(&batch->mode_counts);
    buffer_free(&batch->checks);
    free(batch->last_inputs);
    free(batch);
}

void orrlog_batch_clear(orrlog_batch *batch) {
    batch->ticks = batch->most_commands = 0;
    batch->outline.count = batch->outline.bytes.size = 0;
    batch->values.count = batch->values.bytes.size = 0;
    batch->mode_counts.count = batch->mode_counts.bytes.size = 0;
    batch->checks.size = 0;
    memset(batch->slot_used, 0, sizeof batch->slot_used);
}

size_t orrlog_batch_ticks(const orrlog_batch *batch) {
    return batch->ticks;
}

size_t orrlog_batch_bytes(const orrlog_batch *batch) {
    return batch->outline.bytes.size + batch->values.bytes.size + batch->mode_counts.bytes.size + batch->checks.size;
}

bool orrlog_batch_full(const orrlog_batch *batch) {
    return batch->ticks >= ORRLOG_BLOCK_TICKS_MAX || orrlog_batch_bytes(batch) >= FULL_BYTES;
}

static void add_input(orrlog_batch *batch, const orr_schema *schema, const orr_command *input) {
    size_t slot = (size_t)input->ship % ORRLOG_INPUT_SLOTS;
    if (!batch->last_inputs) batch->last_inputs = mem_resize(NULL, ORRLOG_INPUT_SLOTS, sizeof *input);
    uint64_t changed = 0;
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        orr_value value = orr_command_get(input, field);
        if (batch->slot_used[slot]) {
            orr_value last = orr_command_get(&batch->last_inputs[slot], field);
            if (orr_value_equal(value, last)) continue;
            if (field->type == ORR_INT) value.integer -= last.integer;
        }
        changed |= UINT64_C(1) << i;
        orrlog_value_write(pack_item(&batch->values), value);
    }
    pack_uint(pack_item(&batch->outline), slot);
    pack_uint(pack_item(&batch->outline), changed);
    batch->last_inputs[slot] = *input;
    batch->slot_used[slot] = true;
}

static void add_command(orrlog_batch *batch, const orr_command *command) {
    const orr_schema *schema = orr_command_schema(command->type);
    assert(schema->field_count <= ORRLOG_COMMAND_FIELDS_MAX);
    pack_uint(pack_item(&batch->outline), command->type);
    if (command->type == ORR_CMD_INPUT) {
        add_input(batch, schema, command);
        return;
    }
    for (size_t i = 0; i < schema->field_count; i++)
        orrlog_value_write(pack_item(&batch->values), orr_command_get(command, orr_schema_field(schema, i)));
}

void orrlog_batch_add(orrlog_batch *batch, orr_world *world, const orr_command *commands, size_t count,
                      const orr_result *results) {
    if (batch->ticks == 0) batch->first_tick = orr_world_tick(world) - 1;
    batch->ticks++;
    assert(batch->ticks <= ORRLOG_BLOCK_TICKS_MAX);
    assert(orr_world_tick(world) == batch->first_tick + (int64_t)batch->ticks);

    size_t accepted = 0;
    for (size_t i = 0; i < count; i++) accepted += !results || results[i].accepted;
    if (accepted > batch->most_commands) batch->most_commands = accepted;
    pack_uint(pack_item(&batch->outline), accepted);
    for (size_t i = 0; i < count; i++)
        if (!results || results[i].accepted) add_command(batch, &commands[i]);

    orr_hash hash = orr_world_hash(world);
    batch->total = hash.total;
    for (size_t i = 0; i < batch->system_count; i++)
        buffer_append(&batch->checks, (uint8_t[]){(uint8_t)hash.systems[i], (uint8_t)(hash.systems[i] >> 8)}, 2);
}

void orrlog_batch_mark_mode(orrlog_batch *batch, size_t count) {
    if (count == 0) return;
    while (batch->mode_counts.count + 1 < batch->ticks) pack_uint(pack_item(&batch->mode_counts), 0);
    pack_uint(pack_item(&batch->mode_counts), count);
}

static void write_list(buffer *body, const pack_list *list) {
    pack_array(body, list->count);
    buffer_append(body, list->bytes.data, list->bytes.size);
}

/* A system at a time, so that one that stands still compresses to nothing. */
static void write_checks(buffer *body, const orrlog_batch *batch) {
    buffer columns = {0};
    for (size_t system = 0; system < batch->system_count; system++)
        for (size_t tick = 0; tick < batch->ticks; tick++)
            buffer_append(&columns, batch->checks.data + 2 * (tick * batch->system_count + system), 2);
    pack_bytes(body, columns.data, columns.size);
    buffer_free(&columns);
}

bool orrlog_batch_write(buffer *body, const orrlog_batch *batch, int64_t *first_tick, orr_error *error) {
    enum { FRAMING_BYTES = 32 };
    *first_tick = batch->first_tick;
    if (batch->most_commands > ORRLOG_TICK_COMMANDS_MAX || orrlog_batch_bytes(batch) + FRAMING_BYTES > ORRLOG_VALUE_MAX)
        return FAIL(error, "too many commands near tick %" PRId64 "; a log holds %d in a tick, in at most %zu bytes",
                    batch->first_tick + (int64_t)batch->ticks - 1, ORRLOG_TICK_COMMANDS_MAX, ORRLOG_VALUE_MAX);
    pack_array(body, 4 + (batch->mode_counts.count > 0));
    write_list(body, &batch->outline);
    write_list(body, &batch->values);
    write_checks(body, batch);
    pack_uint(body, batch->total);
    if (batch->mode_counts.count > 0) write_list(body, &batch->mode_counts);
    return true;
}
