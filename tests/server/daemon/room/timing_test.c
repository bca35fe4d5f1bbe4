#include <signal.h>
#include <unistd.h>

#include "server/daemon/room/tick_clock.h"
#include "tests/support/guest.h"

#define SECOND_NS UINT64_C(1000000000)

TestSuite(timing, .timeout = TIMEOUT_S);

Test(timing, a_day_of_late_wakeups_runs_exactly_sixty_ticks_a_second) {
    uint64_t start_ns = 1234567 * SECOND_NS, ticks = 0, lost_ns = 0;
    tick_clock clock = tick_clock_start(60, start_ns);
    while (tick_clock_deadline_ns(&clock) <= start_ns + 86400 * SECOND_NS) {
        ticks_due due = tick_clock_take(&clock, tick_clock_deadline_ns(&clock) + ticks % 3 * 2000000);
        ticks += due.ticks;
        lost_ns += due.lost_ns;
    }
    cr_assert_eq(ticks, 86400 * 60);
    cr_assert_eq(lost_ns, 0);
}

Test(timing, nothing_is_due_before_the_deadline) {
    tick_clock clock = tick_clock_start(60, 5 * SECOND_NS + 12345);
    cr_assert_eq(tick_clock_take(&clock, tick_clock_deadline_ns(&clock) - 1).ticks, 0);
    cr_assert_eq(tick_clock_take(&clock, tick_clock_deadline_ns(&clock)).ticks, 1);
}

Test(timing, a_stall_runs_six_ticks_and_counts_the_rest_as_lost) {
    tick_clock clock = tick_clock_start(60, SECOND_NS);
    ticks_due due = tick_clock_take(&clock, 6 * SECOND_NS);
    cr_assert_eq(due.ticks, 6);
    cr_assert_float_eq((double)due.lost_ns / 1e9, 4.9, 1e-6);
    cr_assert_gt(tick_clock_deadline_ns(&clock), 6 * SECOND_NS);
}

/* Ticks run and time lost add up to the clock, however loaded the machine is. */
Test(timing, a_five_second_sigstop_is_lost_time_and_drops_nobody) {
    served server = SERVE("--bots", "2", "--set", "server.hello_timeout_s=3");
    guest *player = JOIN(&server, .name = "ada"), *latecomer = guest_connect(&server);
    guest_expect(player, WIRE_SNAPSHOT);
    const json_node *before = ADMIN(&server, "{'cmd': 'status'}");
    kill(server.process.pid, SIGSTOP);
    sleep(5);
    kill(server.process.pid, SIGCONT);
    process_await(&server.process, "that time is lost");
    guest_expect(guest_greet(latecomer, &(wire_hello){0}), WIRE_WELCOME);

    const json_node *after = ADMIN(&server, "{'cmd': 'status'}");
    double lost_s = number_at(after, "rooms.0.lost_s") - number_at(before, "rooms.0.lost_s");
    double run_s = (number_at(after, "tick") - number_at(before, "tick")) / 60;
    cr_assert_geq(lost_s, 4.5);
    cr_assert_float_eq(run_s + lost_s, number_at(after, "uptime_s") - number_at(before, "uptime_s"), 1);
    for (int64_t last = player->state->tick; last < (int64_t)number_at(after, "tick") + 10; last = player->state->tick)
        cr_assert_leq(guest_expect(player, WIRE_SNAPSHOT)->state->tick - last, CATCH_UP_TICKS_MAX);
    serve_stop_and_verify(&server);
}

Test(timing, an_overloaded_room_loses_time_and_still_answers) {
    served server = SERVE("--set", "world.tick_rate=1000", "--set", "asteroids.count=20000", "--bots", "200");
    guest *watcher = guest_expect(JOIN(&server, .spectate = true), WIRE_SNAPSHOT);
    int64_t last = watcher->state->tick;
    cr_assert_leq(guest_expect(watcher, WIRE_SNAPSHOT)->state->tick - last, CATCH_UP_TICKS_MAX);
    double lost_s = number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.lost_s");
    AWAIT(number_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms.0.lost_s") > lost_s + 0.1);
    serve_stop(&server);
}

Test(timing, a_client_gets_the_snapshot_rate_that_it_asks_for) {
    served server = SERVE(EMPTY_WORLD);
    guest *slow = guest_expect(JOIN(&server, .snapshot_rate = 10), WIRE_SNAPSHOT);
    int64_t first = slow->state->tick;
    for (int i = 0; i < 5; i++) guest_expect(slow, WIRE_SNAPSHOT);
    cr_assert_geq(slow->state->tick - first, 25);
    serve_stop(&server);
}
