#include "server/tools/cli/ctl_display.h"

#include <stdlib.h>

#include "base/text.h"

/* Returns how many characters it appended. */
static size_t append_cell(buffer *out, const json_node *value) {
    size_t start = out->size, width = 0;
    if (!value || value->type == JSON_NULL || (value->type == JSON_TEXT && !value->text[0]))
        buffer_append_text(out, "-");
    else if (value->type == JSON_TEXT)
        text_append_printable(out, value->text);
    else
        json_write_node(&(json_writer){.out = out}, NULL, value);
    for (size_t i = start; i < out->size; i++) width += (out->data[i] & 0xc0) != 0x80;
    return width;
}

static size_t column_width(const json_node *rows, const char *key) {
    size_t widest = strlen(key);
    buffer cell = {0};
    for (const json_node *row = rows->first; row; row = row->next) {
        size_t width = append_cell(&cell, json_member(row, key));
        if (width > widest) widest = width;
    }
    buffer_free(&cell);
    return widest;
}

/* With no `row`, the headings. */
static void append_row(buffer *out, const json_node *columns, const size_t *widths, const json_node *row) {
    for (const json_node *column = columns->first; column; column = column->next, widths++) {
        buffer_append_text(out, "  ");
        if (!row) buffer_append_text(out, column->key);
        size_t width = row ? append_cell(out, json_member(row, column->key)) : strlen(column->key);
        if (column->next) buffer_format(out, "%*s", (int)(*widths - width), "");
    }
    buffer_append_text(out, "\n");
}

static void append_table(buffer *out, const json_node *rows) {
    buffer_format(out, "%s: %zu\n", rows->key, rows->count);
    const json_node *columns = rows->first;
    for (const json_node *item = rows->first; item && item->type != JSON_OBJECT; item = item->next) {
        buffer_append_text(out, "  ");
        append_cell(out, item);
        buffer_append_text(out, "\n");
    }
    if (!columns || columns->type != JSON_OBJECT) return;
    size_t *widths = mem_alloc(columns->count, sizeof *widths), index = 0;
    for (const json_node *column = columns->first; column; column = column->next)
        widths[index++] = column_width(rows, column->key);
    append_row(out, columns, widths, NULL);
    for (const json_node *row = rows->first; row; row = row->next) append_row(out, columns, widths, row);
    free(widths);
}

void ctl_display(const json_node *reply, buffer *out) {
    if (reply->count == 1) buffer_append_text(out, "ok\n");
    for (const json_node *member = reply->first; member; member = member->next) {
        if (strcmp(member->key, "ok") == 0 || strcmp(member->key, "note") == 0) continue;
        if (member->type == JSON_ARRAY) {
            append_table(out, member);
        } else if (member->type == JSON_OBJECT) {
            json_writer json = {.out = out, .spread = strcmp(member->key, "config") == 0 ? 3 : 0};
            json_write_node(&json, NULL, member);
            json_end_line(&json);
        } else {
            buffer_format(out, "%s: ", member->key);
            append_cell(out, member);
            buffer_append_text(out, "\n");
        }
    }
}
