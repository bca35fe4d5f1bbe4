/* The pacer against a modelled link with an endless queue, as behind a proxy. tests/configs has the real one. */
#include <criterion/criterion.h>
#include <math.h>

#include "server/daemon/net/pacer.h"

enum { TICK_MS = 16, RUN_MS = 60000, SETTLED_MS = 5000 };

typedef struct link_model {
    double snapshot_bytes, bytes_per_ms;
    uint64_t round_trip_ms;
    double burst;              /* Snapshots are this many times larger in every fifth second. */
    double later_bytes_per_ms; /* From half way; 0 for no change. */
    double new_view_bytes;     /* Enters every ten seconds, as at a respawn, and can be sent in parts. */
} link_model;

typedef struct outcome {
    double lag_max_ms; /* Once it has settled. */
    double use;        /* Of the link's capacity. */
    int skipped, skipped_at_end;
    uint32_t receipts;
} outcome;

static outcome play(link_model link) {
    pacer pacer = {.answers = true};
    double returns_ms[PACER_RECEIPTS_MAX] = {0}, free_ms = 0, busy_ms = 0, pending_bytes = 0;
    outcome result = {0};
    for (uint64_t now_ms = 0; now_ms < RUN_MS; now_ms++) {
        while (pacer.returned < pacer.asked && returns_ms[(pacer.returned + 1) % PACER_RECEIPTS_MAX] <= (double)now_ms)
            cr_assert(pacer_take(&pacer, pacer.returned + 1, now_ms));
        if (now_ms % 10000 == 0) pending_bytes = link.new_view_bytes;
        if (now_ms % TICK_MS != 0) continue;
        if (!pacer_allows(&pacer, now_ms)) {
            result.skipped++;
            result.skipped_at_end += now_ms > RUN_MS / 2 + SETTLED_MS;
            continue;
        }
        double size = link.snapshot_bytes * (link.burst > 0 && now_ms / 1000 % 5 == 4 ? link.burst : 1);
        double entering_bytes = fmin(pending_bytes, (double)pacer_ration_bytes(&pacer, now_ms));
        pending_bytes -= entering_bytes;
        size += entering_bytes;
        bool changed = link.later_bytes_per_ms > 0 && now_ms > RUN_MS / 2;
        double carrying_ms = size / (changed ? link.later_bytes_per_ms : link.bytes_per_ms);
        free_ms = fmax(free_ms, (double)now_ms) + carrying_ms;
        busy_ms += carrying_ms;
        pacer.sent_bytes += (uint64_t)size;
        uint32_t receipt = pacer_due(&pacer, now_ms) ? pacer_ask(&pacer, now_ms) : 0;
        if (receipt) returns_ms[receipt % PACER_RECEIPTS_MAX] = free_ms + (double)link.round_trip_ms;
        if (now_ms > SETTLED_MS + (link.later_bytes_per_ms > 0 ? RUN_MS / 2 : 0))
            result.lag_max_ms = fmax(result.lag_max_ms, free_ms - (double)now_ms + (double)link.round_trip_ms / 2);
    }
    result.use = busy_ms / RUN_MS;
    result.receipts = pacer.asked;
    return result;
}

Test(pacer, a_slow_link_stays_full_and_within_two_seconds) {
    for (int size = 100; size <= 10000; size *= 10)
        for (int percent = 90; percent > 10; percent /= 2)
            for (uint64_t round_trip_ms = 1; round_trip_ms < 500; round_trip_ms *= 20) {
                outcome result = play((link_model){size, percent * size / 100.0 / TICK_MS, round_trip_ms});
                cr_expect(result.lag_max_ms < 2000 && result.use > 0.9,
                          "%d bytes, %d%% of them, %d ms: %g ms late, %g used", size, percent, (int)round_trip_ms,
                          result.lag_max_ms, result.use);
            }
}

Test(pacer, a_good_link_gets_every_snapshot_through_bursts_for_two_receipts_a_second) {
    for (uint64_t round_trip_ms = 1; round_trip_ms < 150; round_trip_ms *= 5) {
        outcome result = play((link_model){200, 5000, round_trip_ms, .burst = 50});
        cr_expect_eq(result.skipped, 0);
        cr_expect_lt(play((link_model){200, 5000, round_trip_ms}).receipts, 2.3 * RUN_MS / 1000);
    }
    cr_expect_eq(play((link_model){2000, 5000, 600}).skipped_at_end, 0);
}

Test(pacer, a_new_view_that_takes_a_slow_link_four_seconds_comes_in_parts) {
    cr_expect_lt(play((link_model){30, 3, 50, .new_view_bytes = 12000}).lag_max_ms, 2000);
}

Test(pacer, follows_a_link_that_gets_worse_or_better) {
    cr_expect_lt(play((link_model){1000, 1000, 50, .later_bytes_per_ms = 25}).lag_max_ms, 2000);
    cr_expect_eq(play((link_model){1000, 5, 50, .later_bytes_per_ms = 1000}).skipped_at_end, 0);
}

Test(pacer, holds_nothing_back_from_a_client_that_never_answers_and_believes_no_invented_receipt) {
    pacer pacer = {0};
    cr_assert_eq(pacer_ask(&pacer, 0), 1);
    pacer.sent_bytes += 1 << 20;
    cr_assert_not(pacer_due(&pacer, 10000));
    cr_assert_not(pacer_take(&pacer, 2, 10000) || pacer_take(&pacer, 0, 10000) || pacer_take(&pacer, -1, 10000));
    cr_assert(pacer_allows(&pacer, 10000));
}
