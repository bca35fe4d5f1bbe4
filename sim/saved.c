#include "sim/saved.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/support/refusal.h"

struct cell_list {
    size_t count;
    _Alignas(double) uint8_t items[]; /* Points, integers, or owned texts. */
};

static const table *table_of(const orr_schema *schema) {
    return (const table *)schema;
}

static saved_table *saved_of(const orr_state *state, const orr_schema *schema) {
    return &state->tables[table_number(table_of(schema))];
}

static cell *column_of(const orr_state *state, const orr_schema *schema, const orr_field *field) {
    const saved_table *saved = saved_of(state, schema);
    return &saved->cells[(size_t)(field_of(field) - table_of(schema)->schema.fields) * saved->rows];
}

/* 0 for what is no list. */
static size_t item_size(orr_type type) {
    return type == ORR_POINTS  ? sizeof(orr_point)
           : type == ORR_INTS  ? sizeof(int64_t)
           : type == ORR_TEXTS ? sizeof(char *)
                               : 0;
}

static cell cell_holding(const orr_field *field, orr_value value) {
    cell made = {.bits = 0};
    if (field->choices) {
        for (const char *const *choice = field->choices; *choice; choice++)
            if (strcmp(*choice, value.text) == 0) made.text = *choice;
    } else if (field->type == ORR_TEXT) {
        if (*value.text) made.text = mem_copy(value.text, strlen(value.text) + 1, 1);
    } else if (!item_size(field->type)) {
        field_store(field_of(field), &made, value);
    } else if (value.count > 0) {
        made.list = mem_alloc(1, sizeof *made.list + value.count * item_size(field->type));
        made.list->count = value.count;
        char **texts = memcpy(made.list->items, value.bytes, value.count * item_size(field->type));
        for (size_t i = 0; field->type == ORR_TEXTS && i < value.count; i++) texts[i] = mem_text(texts[i]);
    }
    return made;
}

static void free_cells(const orr_field *field, cell *cells, size_t count) {
    if (field->type == ORR_TEXT && !field->choices)
        for (size_t i = 0; i < count; i++) free((void *)cells[i].text);
    for (size_t i = 0; item_size(field->type) && i < count; i++) {
        struct cell_list *list = cells[i].list;
        for (size_t n = 0; list && field->type == ORR_TEXTS && n < list->count; n++) free(((char **)list->items)[n]);
        free(list);
    }
}

/* Leaves the new cells zero. */
static void replace_rows(orr_state *state, const orr_schema *schema, size_t rows) {
    saved_table *saved = saved_of(state, schema);
    for (size_t f = 0; saved->rows > 0 && f < schema->field_count; f++)
        free_cells(orr_schema_field(schema, f), column_of(state, schema, orr_schema_field(schema, f)), saved->rows);
    free(saved->cells);
    *saved = (saved_table){rows, rows ? mem_alloc(rows * schema->field_count, sizeof(cell)) : NULL};
}

bool orr_state_resize(orr_state *state, const orr_schema *table, size_t rows, orr_error *error) {
    if (rows > table_of(table)->rows_max || (table->single && rows == 0))
        return REFUSE(error, table->name, "%s has %zu rows; the limit is %zu", table->name, rows,
                      table_of(table)->rows_max);
    replace_rows(state, table, rows);
    for (size_t f = 0; rows > 0 && f < table->field_count; f++) {
        const orr_field *field = orr_schema_field(table, f);
        cell *cells = column_of(state, table, field), legacy = cell_holding(field, field_value(field, field->legacy));
        for (size_t row = 0; row < rows; row++) cells[row] = legacy; /* Legacy text and lists own nothing. */
    }
    return true;
}

orr_state *orr_state_create(void) {
    orr_state *state = mem_alloc(1, sizeof *state);
    state->tables = mem_alloc(TABLE_NUMBERS, sizeof *state->tables);
    FOR_EACH_TABLE (table)
        if (table->schema.info.single) orr_state_resize(state, &table->schema.info, 1, NULL);
    return state;
}

void orr_state_destroy(orr_state *state) {
    if (!state) return;
    FOR_EACH_TABLE (table) replace_rows(state, &table->schema.info, 0);
    free(state->tables);
    free(state);
}

size_t orr_state_rows(const orr_state *state, const orr_schema *table) {
    return saved_of(state, table)->rows;
}

orr_value orr_state_get(const orr_state *state, const orr_schema *table, size_t row, const orr_field *field) {
    if (row >= orr_state_rows(state, table)) return (orr_value){.type = ORR_NONE};
    const cell *held = &column_of(state, table, field)[row];
    if (field->type == ORR_TEXT) return (orr_value){ORR_TEXT, .text = held->text ? held->text : ""};
    if (!item_size(field->type)) return field_load(field_of(field), held);
    return held->list ? (orr_value){field->type, held->list->count, .bytes = held->list->items}
                      : (orr_value){field->type};
}

bool orr_state_set(orr_state *state, const orr_schema *table, size_t row, const orr_field *field, orr_value value,
                   orr_error *error) {
    if (row >= orr_state_rows(state, table)) return REFUSE(error, table->name, "%s has no row %zu", table->name, row);
    if (!orr_field_check(field, value, error)) return false;
    cell *held = &column_of(state, table, field)[row], old = *held;
    *held = cell_holding(field, value);
    free_cells(field, &old, 1);
    return true;
}

cell *saved_column(orr_state *state, const char *table, const char *field) {
    const orr_schema *schema = orr_state_schema_find(table);
    assert(schema && orr_schema_find(schema, field));
    return orr_state_rows(state, schema) ? column_of(state, schema, orr_schema_find(schema, field)) : NULL;
}

static void order_by_id(sorter *order, const orr_world *world, const table *table) {
    sorter_begin(order, table_slots(world, table));
    for (size_t slot = 0; slot < table_slots(world, table); slot++) {
        int64_t id = table->schema.info.single ? 1 : table_id(world, table, slot);
        if (id != 0) sorter_add(order, lowest_first(id), slot);
    }
    sorter_sort(order);
}

static void copy_column(cell *cells, const orr_world *world, const field *field, const sorter *order) {
    const char *first = field_address(world, field, 0);
    bool plain = field->info.type == ORR_INT || field->info.type == ORR_REAL || field->info.type == ORR_BITS;
    for (size_t row = 0; row < order->count; row++) {
        const char *member = first + order->items[row].slot * field->stride;
        if (plain)
            memcpy(&cells[row], member, sizeof(cell));
        else
            cells[row] = cell_holding(&field->info, field_load(field, member));
    }
}

orr_state *saved_copy_of(const orr_world *world) {
    orr_state *state = orr_state_create();
    sorter order = {0};
    FOR_EACH_TABLE (table) {
        const schema *form = &table->schema;
        order_by_id(&order, world, table);
        replace_rows(state, &form->info, order.count);
        for (size_t f = 0; order.count > 0 && f < form->info.field_count; f++)
            copy_column(column_of(state, &form->info, &form->fields[f].info), world, &form->fields[f], &order);
    }
    sorter_free(&order);
    return state;
}

static bool load_row(orr_world *world, const orr_state *state, const table *table, size_t row, orr_error *error) {
    const schema *form = &table->schema;
    for (const field *field = form->fields; field < form->fields + form->info.field_count; field++) {
        orr_value value = orr_state_get(state, &form->info, row, &field->info);
        orr_error cause;
        if (!orr_field_check(&field->info, value, &cause))
            return REFUSE(error, form->info.name, "%s, row %zu: %s", form->info.name, row + 1, cause.message);
        if (value.type == ORR_POINTS) value.points = mem_copy(value.points, value.count, sizeof *value.points);
        if (value.type == ORR_TEXTS) value.texts = texts_copy((orr_texts){value.texts, value.count}).items;
        field_store(field, field_address(world, field, row), value);
    }
    if (form->info.single || row == 0 || table_id(world, table, row - 1) < table_id(world, table, row)) return true;
    return REFUSE(error, form->info.name, "%s, row %zu: ids must rise", form->info.name, row + 1);
}

bool saved_load_into(orr_world *world, const orr_state *state, orr_error *error) {
    FOR_EACH_TABLE (table) {
        size_t rows = orr_state_rows(state, &table->schema.info);
        if (!table->schema.info.single) pool_reserve(table_pool(world, table), rows);
        for (size_t row = 0; row < rows; row++) {
            if (!table->schema.info.single) pool_push(table_pool(world, table));
            if (!load_row(world, state, table, row, error)) return false;
        }
    }
    return true;
}
