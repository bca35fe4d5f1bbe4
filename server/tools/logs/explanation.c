#include "server/tools/logs/explanation.h"

#include <inttypes.h>

#include "proto/json/script.h"
#include "proto/json/value.h"
#include "server/game/replay/cursor.h"

enum { SHOWN_PER_TABLE = 10, SHOWN_MAX = 30, VALUE_WIDTH_MAX = 120 };

json_writer explanation_json(explanation *explanation) {
    return (json_writer){.out = &explanation->members, .depth = 1, .follows = explanation->members.size > 0};
}

void explanation_free(explanation *explanation) {
    buffer_free(&explanation->text);
    buffer_free(&explanation->members);
}

/* A value that one side lacks is ORR_NONE. */
typedef struct difference {
    const orr_schema *table; /* NULL for a tunable. */
    int64_t id;
    const char *field; /* NULL for a whole entity. */
    orr_value expected, actual;
} difference;

typedef struct listing {
    side expected, actual;
    size_t count, shown, shown_max;
    buffer lines, items;
} listing;

static void append_value(buffer *out, const difference *found, orr_value value) {
    if (value.type == ORR_NONE || !found->field) {
        buffer_append_text(out, value.type == ORR_NONE ? "absent" : "present");
        return;
    }
    size_t start = out->size;
    json_write_value(&(json_writer){.out = out}, NULL, value);
    if (value.type == ORR_TEXT || out->size - start <= VALUE_WIDTH_MAX) return;
    out->size = start + VALUE_WIDTH_MAX;
    buffer_append_text(out, "...");
}

static void write_item(listing *list, const char *path, const difference *found) {
    json_writer json = {.out = &list->items, .depth = 1, .follows = list->items.size > 0};
    json_begin_object(&json, NULL);
    json_text(&json, "path", path);
    if (found->table) json_text(&json, "table", found->table->name);
    if (found->table && !found->table->single) json_int(&json, "id", found->id);
    if (found->field) json_text(&json, "field", found->field);
    json_write_value(&json, "expected", found->expected);
    json_write_value(&json, "actual", found->actual);
    json_end_object(&json);
}

static void list_difference(listing *list, difference found) {
    list->count++;
    if (list->shown >= list->shown_max) return;
    list->shown++;
    buffer path = {0};
    if (found.table) buffer_append_text(&path, found.table->name);
    if (found.table && !found.table->single) buffer_format(&path, "[id=%" PRId64 "]", found.id);
    if (found.field) buffer_format(&path, "%s%s", found.table ? "." : "", found.field);
    buffer_format(&list->lines, "  %s: ", buffer_text(&path));
    append_value(&list->lines, &found, found.expected);
    buffer_format(&list->lines, " (%s), ", list->expected.label);
    append_value(&list->lines, &found, found.actual);
    buffer_format(&list->lines, " (%s)\n", list->actual.label);
    write_item(list, buffer_text(&path), &found);
    buffer_free(&path);
}

static int64_t id_at(const orr_state *state, const orr_schema *table, size_t row) {
    if (row >= orr_state_rows(state, table)) return INT64_MAX;
    return table->single ? 0 : orr_state_get(state, table, row, orr_schema_field(table, 0)).integer;
}

static void compare_rows(listing *list, const orr_schema *table, int64_t id, size_t expected_row, size_t actual_row) {
    for (size_t i = 0; i < table->field_count; i++) {
        const orr_field *field = orr_schema_field(table, i);
        orr_value expected = orr_state_get(list->expected.state, table, expected_row, field);
        orr_value actual = orr_state_get(list->actual.state, table, actual_row, field);
        if (!orr_value_equal(expected, actual))
            list_difference(list, (difference){table, id, field->name, expected, actual});
    }
}

/* Rows are in id order, so the two tables are walked side by side. */
static void compare_table(listing *list, const orr_schema *table) {
    const orr_value present = {.type = ORR_BOOL, .boolean = true};
    for (size_t a = 0, b = 0;;) {
        int64_t expected_id = id_at(list->expected.state, table, a), actual_id = id_at(list->actual.state, table, b);
        if (expected_id == INT64_MAX && actual_id == INT64_MAX) return;
        if (expected_id == actual_id) compare_rows(list, table, expected_id, a, b);
        if (expected_id < actual_id) list_difference(list, (difference){table, expected_id, .expected = present});
        if (expected_id > actual_id) list_difference(list, (difference){table, actual_id, .actual = present});
        a += expected_id <= actual_id;
        b += expected_id >= actual_id;
    }
}

static void write_array(explanation *explanation, const char *key, const buffer *items) {
    json_writer json = explanation_json(explanation);
    json_begin_array(&json, key);
    buffer_append(json.out, items->data, items->size);
    json_end_array(&json);
}

static size_t finish(explanation *explanation, listing *list, const char *heading, const char *key) {
    if (list->count > 0) {
        buffer_format(&explanation->text, "%s:\n%s", heading, buffer_text(&list->lines));
        if (list->count > list->shown) buffer_format(&explanation->text, "  and %zu more\n", list->count - list->shown);
        write_array(explanation, key, &list->items);
    }
    buffer_free(&list->lines);
    buffer_free(&list->items);
    return list->count;
}

size_t explain_states(explanation *explanation, const char *heading, side expected, side actual, uint32_t systems) {
    listing list = {expected, actual};
    /* The systems named come first; and within each half, entities before the counters that follow from them. */
    for (unsigned pass = 0; pass < 4; pass++) {
        const orr_schema *table;
        for (size_t i = 0; (table = orr_state_schema(i)); i++) {
            if (pass != (systems >> table->system & 1 ? 0U : 2U) + table->single) continue;
            list.shown_max = list.shown + SHOWN_PER_TABLE < SHOWN_MAX ? list.shown + SHOWN_PER_TABLE : SHOWN_MAX;
            compare_table(&list, table);
        }
    }
    return finish(explanation, &list, heading, "differences");
}

void explain_worlds(explanation *explanation, const char *label, const orr_world *world, const char *other_label,
                    const orr_world *other, uint32_t systems) {
    orr_state *state = orr_world_save(world), *other_state = orr_world_save(other);
    explain_states(explanation, "The two differ in", (side){label, .state = state},
                   (side){other_label, .state = other_state}, systems);
    orr_state_destroy(state);
    orr_state_destroy(other_state);
}

size_t explain_configs(explanation *explanation, side expected, side actual) {
    listing list = {expected, actual, .shown_max = SHOWN_MAX};
    orr_value revisions[] = {{ORR_INT, .integer = orr_config_revision(expected.config)},
                             {ORR_INT, .integer = orr_config_revision(actual.config)}};
    if (revisions[0].integer != revisions[1].integer)
        list_difference(&list, (difference){.field = "revision", revisions[0], revisions[1]});
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(expected.config, i, key); i++) {
        difference found = {.field = key, orr_config_get(expected.config, key), orr_config_get(actual.config, key)};
        if (!orr_value_equal(found.expected, found.actual)) list_difference(&list, found);
    }
    for (size_t i = 0; orr_config_key(actual.config, i, key); i++)
        if (orr_config_get(expected.config, key).type == ORR_NONE)
            list_difference(&list, (difference){.field = key, .actual = orr_config_get(actual.config, key)});
    return finish(explanation, &list, "The configs differ", "config_differences");
}

void explain_place(explanation *explanation, int64_t tick, uint32_t systems) {
    json_writer json = explanation_json(explanation);
    json_int(&json, "tick", tick);
    json_begin_array(&json, "systems");
    for (size_t i = 0; orr_system_name(i); i++)
        if (systems >> i & 1) json_text(&json, NULL, orr_system_name(i));
    json_end_array(&json);
}

enum { COMMANDS_SHOWN = 12, COMMANDS_LOOKBACK_TICKS = 300 };

typedef struct recent_commands {
    struct recent_command {
        buffer line;
        bool is_input;
    } items[COMMANDS_SHOWN];
    size_t count;
} recent_commands;

/* Inputs are many and the other commands say more, so inputs make way first while they fill half the list. */
static void remember(recent_commands *recent, int64_t tick, const orr_command *command) {
    if (recent->count == COMMANDS_SHOWN) {
        size_t inputs = 0, oldest[2] = {0};
        for (size_t i = COMMANDS_SHOWN; i-- > 0;) {
            inputs += recent->items[i].is_input;
            oldest[recent->items[i].is_input] = i;
        }
        size_t gone = oldest[inputs >= COMMANDS_SHOWN / 2];
        buffer_free(&recent->items[gone].line);
        recent->count--;
        memmove(&recent->items[gone], &recent->items[gone + 1], (recent->count - gone) * sizeof *recent->items);
    }
    struct recent_command *item = &recent->items[recent->count++];
    *item = (struct recent_command){.is_input = command->type == ORR_CMD_INPUT};
    script_write_command(&item->line, tick, command);
    item->line.size--; /* Its newline. */
}

void explain_commands(explanation *explanation, const char *heading, const char *key, const replay_log *log,
                      int64_t tick) {
    recent_commands recent = {0};
    replay_cursor *cursor = replay_cursor_create(log);
    int64_t from = tick - COMMANDS_LOOKBACK_TICKS > log->first_tick ? tick - COMMANDS_LOOKBACK_TICKS : log->first_tick;
    orr_error ignored; /* Whoever found the difference has read these ticks already. */
    orrlog_tick step;
    bool readable = replay_cursor_skip_to(cursor, from, &ignored);
    while (readable && replay_cursor_tick(cursor) < tick && replay_cursor_next(cursor, &step, &ignored))
        for (size_t i = 0; i < step.command_count; i++) remember(&recent, step.tick, &step.commands[i]);
    replay_cursor_destroy(cursor);

    buffer items = {0};
    if (recent.count > 0) buffer_format(&explanation->text, "%s:\n", heading);
    for (size_t i = 0; i < recent.count; i++) {
        buffer_format(&explanation->text, "  %s\n", buffer_text(&recent.items[i].line));
        buffer_format(&items, "%s%s", i ? "," : "", buffer_text(&recent.items[i].line));
        buffer_free(&recent.items[i].line);
    }
    write_array(explanation, key, &items);
    buffer_free(&items);
}
