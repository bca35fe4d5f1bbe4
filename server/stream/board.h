/* Encoded rows that each remember when they last changed, so that any number of clients can be told what is new to
 * them from one number. Starts as {0}. */
#pragma once

#include "proto/pack/pack.h"

typedef struct board_rows {
    struct board_row *items;
    size_t count, capacity;
} board_rows;

typedef struct board {
    uint64_t edition; /* Counts the times that it has been rewritten. */
    buffer draft;     /* Write a row here, then post it. */
    board_rows rows, earlier;
    size_t earlier_used;
} board;

/* Rewrites the board. Post every row that still exists, by ascending key, and then end. */
void board_begin(board *board);
void board_post(board *board, int64_t key);
void board_end(board *board);

/* For a board that is a map with the same keys in the same order each time: posts the row before, if there is one,
 * and returns where the value goes. board_end posts the last. */
buffer *board_entry(board *board, const char *name);

/* Adds the rows that changed after edition `*known` to `list`, and brings `*known` up to date. 0 knows nothing. */
void board_collect(const board *board, uint64_t *known, pack_list *list);
void board_free(board *board);
