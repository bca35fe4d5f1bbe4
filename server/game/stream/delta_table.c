/* A rewrite raises the version and merges the new rows with the earlier ones, both in key order, in one pass. A row
 * whose bytes are the same keeps its old version. A client that knows version v therefore lacks exactly the rows above
 * v, and the table keeps nothing for any client. A dropped row leaves no trace. */
#include "server/game/stream/delta_table.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/validation.h"

struct delta_table_row {
    int64_t key;
    uint64_t version;
    buffer bytes;
};

void delta_table_begin(delta_table *table) {
    delta_table_rows spare = table->earlier;
    table->earlier = table->rows;
    table->earlier_used = 0;
    table->rows = spare;
    table->rows.count = 0;
    table->version++;
}

/* Drops the earlier rows before `key`, and hands over the one that has it, or else a new one. */
static struct delta_table_row take_earlier(delta_table *table, int64_t key) {
    while (table->earlier_used < table->earlier.count && table->earlier.items[table->earlier_used].key <= key) {
        struct delta_table_row *row = &table->earlier.items[table->earlier_used++];
        if (row->key == key) return *row;
        buffer_free(&row->bytes);
    }
    return (struct delta_table_row){.key = key};
}

void delta_table_put(delta_table *table, int64_t key) {
    struct delta_table_row row = take_earlier(table, key);
    if (!buffer_equal(&row.bytes, &table->draft)) {
        row.version = table->version;
        row.bytes.size = 0;
        buffer_append(&row.bytes, table->draft.data, table->draft.size);
    }
    table->draft.size = 0;
    delta_table_rows *rows = &table->rows;
    rows->items = mem_grow(rows->items, &rows->capacity, rows->count + 1, sizeof *rows->items);
    rows->items[rows->count++] = row;
}

static void put_entry(delta_table *table) {
    if (table->draft.size > 0) delta_table_put(table, (int64_t)table->rows.count);
}

buffer *delta_table_entry(delta_table *table, const char *name) {
    put_entry(table);
    pack_text(&table->draft, name);
    return &table->draft;
}

static void validate(const delta_table *table) {
    const struct delta_table_row *rows = table->rows.items;
    for (size_t i = 0; i < table->rows.count; i++) {
        assert(i == 0 || rows[i - 1].key < rows[i].key);
        assert(rows[i].version > 0 && rows[i].version <= table->version && rows[i].bytes.size > 0);
    }
}

void delta_table_end(delta_table *table) {
    put_entry(table);
    while (table->earlier_used < table->earlier.count) buffer_free(&table->earlier.items[table->earlier_used++].bytes);
    if (VALIDATING) validate(table);
}

void delta_table_collect(const delta_table *table, uint64_t *known, pack_list *list) {
    if (*known == table->version) return;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct delta_table_row *row = &table->rows.items[i];
        if (row->version > *known) buffer_append(pack_item(list), row->bytes.data, row->bytes.size);
    }
    *known = table->version;
}

void delta_table_free(delta_table *table) {
    for (size_t i = 0; i < table->rows.count; i++) buffer_free(&table->rows.items[i].bytes);
    free(table->rows.items);
    free(table->earlier.items);
    buffer_free(&table->draft);
    *table = (delta_table){0};
}
