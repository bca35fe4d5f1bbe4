#include "server/stream/board.h"

#include <stdlib.h>

#include "base/memory.h"

struct board_row {
    int64_t key;
    uint64_t edition;
    buffer bytes;
};

void board_begin(board *board) {
    board_rows spare = board->earlier;
    board->earlier = board->rows;
    board->earlier_used = 0;
    board->rows = spare;
    board->rows.count = 0;
    board->edition++;
}

/* Drops the earlier rows before `key`, and hands over the one that has it, or else a new one. */
static struct board_row take_earlier(board *board, int64_t key) {
    while (board->earlier_used < board->earlier.count && board->earlier.items[board->earlier_used].key <= key) {
        struct board_row *row = &board->earlier.items[board->earlier_used++];
        if (row->key == key) return *row;
        buffer_free(&row->bytes);
    }
    return (struct board_row){.key = key};
}

void board_post(board *board, int64_t key) {
    struct board_row row = take_earlier(board, key);
    if (!buffer_equal(&row.bytes, &board->draft)) {
        row.edition = board->edition;
        row.bytes.size = 0;
        buffer_append(&row.bytes, board->draft.data, board->draft.size);
    }
    board->draft.size = 0;
    board_rows *rows = &board->rows;
    rows->items = mem_grow(rows->items, &rows->capacity, rows->count + 1, sizeof *rows->items);
    rows->items[rows->count++] = row;
}

static void post_entry(board *board) {
    if (board->draft.size > 0) board_post(board, (int64_t)board->rows.count);
}

buffer *board_entry(board *board, const char *name) {
    post_entry(board);
    pack_text(&board->draft, name);
    return &board->draft;
}

void board_end(board *board) {
    post_entry(board);
    while (board->earlier_used < board->earlier.count) buffer_free(&board->earlier.items[board->earlier_used++].bytes);
}

void board_collect(const board *board, uint64_t *known, pack_list *list) {
    if (*known == board->edition) return;
    for (size_t i = 0; i < board->rows.count; i++) {
        const struct board_row *row = &board->rows.items[i];
        if (row->edition > *known) buffer_append(pack_item(list), row->bytes.data, row->bytes.size);
    }
    *known = board->edition;
}

void board_free(board *board) {
    for (size_t i = 0; i < board->rows.count; i++) buffer_free(&board->rows.items[i].bytes);
    free(board->rows.items);
    free(board->earlier.items);
    buffer_free(&board->draft);
    *board = (struct board){0};
}
