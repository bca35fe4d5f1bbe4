/* Paces a client by what it has really taken. A proxy accepts megabytes for a slow client, so our own socket never
 * fills; only the client itself can say how far it has read. No I/O and no clock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PACER_RECEIPTS_MAX 16

/* Starts as {0}, which asks for no receipts and holds nothing back. What every snapshot reads comes first. */
typedef struct pacer {
    bool answers;             /* The client is known to return receipts. */
    bool behind;              /* The last one came back late. */
    uint32_t asked, returned; /* Receipts are numbered from 1. */
    uint64_t sent_bytes, window_bytes;
    uint64_t ask_at_bytes, ask_at_ms; /* Whichever comes first. */
    uint64_t late_at_ms;              /* For the oldest that is still out. */
    uint64_t slow_until_ms;

    uint64_t taken_bytes, returned_ms, round_trip_min_ms;
    struct pacer_receipt {
        uint64_t sent_bytes, sent_ms;
    } receipts[PACER_RECEIPTS_MAX];
} pacer;

/* Whether a snapshot may go now. */
bool pacer_allows(const pacer *self, uint64_t now_ms);
/* How large that snapshot should be at most; SIZE_MAX unless the link has lately been slow. */
size_t pacer_ration_bytes(const pacer *self, uint64_t now_ms);
/* Whether a receipt should follow the snapshot that has just been added to `sent_bytes`. */
bool pacer_due(const pacer *self, uint64_t now_ms);
/* Returns the number of a receipt to send now, or 0 if too many are out. */
uint32_t pacer_ask(pacer *self, uint64_t now_ms);
/* False if that receipt is not out. It stands for all the earlier ones too. */
bool pacer_take(pacer *self, int64_t receipt, uint64_t now_ms);
