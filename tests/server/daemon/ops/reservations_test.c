#include <criterion/criterion.h>

#include "server/daemon/ops/reservations.h"

static reservations ledger = {.last_s = 60};

static void release(void) {
    reservations_free(&ledger);
}

TestSuite(reservations, .fini = release);

Test(reservations, a_no_show_lapses_on_time_however_others_come) {
    reservations_add(&ledger, 1, 0);
    for (int i = 1; i <= 5; i++) {
        double at_s = 10 * i;
        bool early = i % 2, has_ticket = i % 3;
        if (!early) reservations_add(&ledger, 1, at_s);
        cr_assert_eq(reservations_claim(&ledger, (claimant){has_ticket ? (uint64_t)i : 0, at_s}, 9, at_s + 0.5),
                     PLACE_OWN);
        if (early) reservations_add(&ledger, 1, at_s + 1);
        cr_assert_eq(reservations_held(&ledger, at_s + 2), 1);
    }
    cr_assert_eq(reservations_held(&ledger, 59), 1);
    cr_assert_eq(reservations_held(&ledger, 60), 0);
}

Test(reservations, a_slow_player_ends_their_own_and_not_a_newer_one) {
    reservations_add(&ledger, 1, 0);
    reservations_add(&ledger, 1, 30);
    cr_assert_eq(reservations_claim(&ledger, (claimant){1, 0}, 2, 50), PLACE_OWN);
    reservations_add(&ledger, 1, 51);
    cr_assert_eq(reservations_held(&ledger, 89), 2);
}

Test(reservations, a_late_or_used_ticket_gets_only_a_place_that_is_to_spare) {
    reservations_add(&ledger, 2, 0);
    cr_assert_eq(reservations_claim(&ledger, (claimant){1, 0}, 2, 1), PLACE_OWN);
    reservations_add(&ledger, 1, 70);
    for (uint64_t ticket = 1; ticket <= 2; ticket++) {
        cr_assert_eq(reservations_claim(&ledger, (claimant){ticket, 0}, 1, 71), PLACE_NONE);
        cr_assert_eq(reservations_claim(&ledger, (claimant){ticket, 0}, 2, 71), PLACE_SPARE);
    }
    cr_assert_eq(reservations_claim(&ledger, (claimant){0, 71, .returning = true}, 1, 71), PLACE_NONE);
    cr_assert_eq(reservations_held(&ledger, 72), 1);
    cr_assert_eq(reservations_claim(&ledger, (claimant){3, 70}, 1, 72), PLACE_OWN);
    cr_assert_eq(reservations_held(&ledger, 72), 0);
}

Test(reservations, a_ticket_signed_long_before_its_allocation_is_not_taken_for_late) {
    reservations_add(&ledger, 1, 1000);
    reservations_add(&ledger, 1, 2000);
    cr_assert_eq(reservations_claim(&ledger, (claimant){1, 500}, 1, 2001), PLACE_OWN);
    cr_assert_eq(reservations_held(&ledger, 2001), 0);
}

Test(reservations, a_wild_count_takes_little_memory) {
    reservations_add(&ledger, INT64_MAX, 0);
    cr_assert_lt(ledger.count, 10000);
}
