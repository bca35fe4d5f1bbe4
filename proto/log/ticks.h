/* Reads the body of a block of ticks, one tick at a time. batch.c writes it. */
#pragma once

#include "proto/log/header.h"

/* An input is stored as its changes from the block's last input in the same slot, which is its ship modulo this. */
#define ORRLOG_INPUT_SLOTS 256

/* One recorded step. Borrowed until the next is read. */
typedef struct orrlog_tick {
    int64_t tick; /* Before the step. */
    orr_command *commands;
    size_t command_count;
    size_t mode_commands;             /* The first so many came from the mode. */
    uint16_t checks[ORR_SYSTEMS_MAX]; /* The low bits of the hash after the step, in the header's order. */
    bool has_total;                   /* The last tick of a block has the whole hash too. */
    uint64_t total;
} orrlog_tick;

typedef struct orrlog_ticks orrlog_ticks;

/* Borrows the header. */
orrlog_ticks *orrlog_ticks_create(const orrlog_header *header);
void orrlog_ticks_destroy(orrlog_ticks *ticks);

/* Borrows the body until its last tick has been read. */
bool orrlog_ticks_begin(orrlog_ticks *ticks, const buffer *body, int64_t first_tick, size_t count, orr_error *error);
size_t orrlog_ticks_left(const orrlog_ticks *ticks);
/* Gives up the rest of the block. */
void orrlog_ticks_drop(orrlog_ticks *ticks);
bool orrlog_ticks_next(orrlog_ticks *ticks, orrlog_tick *tick, orr_error *error);
