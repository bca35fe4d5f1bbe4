#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/daemon/ops/agones.h"
#include "tests/support/process.h"
#include "tests/support/sidecar.h"

static sidecar car;
static agones *link_to_car;

static void stop(void) {
    agones_stop(link_to_car);
}

TestSuite(agones, .fini = stop, .timeout = TIMEOUT_S);

#define RUN_UNTIL(players, condition) \
    while (!(condition)) (agones_alive(link_to_car, players, 4), sidecar_serve(&car))

static void start(double empty_s, double unjoined_s) {
    car = sidecar_reserve();
    sidecar_listen(&car);
    link_to_car = agones_start(&(agones_options){empty_s, unjoined_s, 3600}, &(orr_error){0});
    RUN_UNTIL(0, sidecar_is(&car, "Ready"));
}

static void arrive(size_t others) {
    cr_assert_eq(agones_admit(link_to_car, (agones_player){0}, others), PLACE_OWN);
}

/* Long enough for the server to have read the state, and acted on it. */
static void run_a_while(size_t players) {
    int enough = car.state_reads + 2;
    RUN_UNTIL(players, car.state_reads >= enough || sidecar_is(&car, "Shutdown"));
}

Test(agones, needs_the_sidecars_port) {
    orr_error error;
    unsetenv("AGONES_SDK_HTTP_PORT");
    cr_assert_null(agones_start(&(agones_options){0}, &error));
    assert_contains(error.message, "AGONES_SDK_HTTP_PORT");
    setenv("AGONES_SDK_HTTP_PORT", "port", 1);
    cr_assert_null(agones_start(&(agones_options){0}, &error));
    assert_contains(error.message, "1 to 65535");
}

Test(agones, only_an_allocated_server_that_nobody_joins_shuts_down) {
    start(3600, 0);
    run_a_while(0);
    cr_assert_str_eq(car.state, "Ready");
    car.state = "Allocated";
    RUN_UNTIL(0, sidecar_is(&car, "Shutdown"));
    cr_assert_eq(car.bad_requests, 0);
}

Test(agones, the_counter_stops_at_its_capacity_and_a_refusal_is_not_repeated) {
    start(0, 0);
    RUN_UNTIL(9, car.count == 4);
    car.refuses_counts = true;
    RUN_UNTIL(3, car.count_requests == 2);
    run_a_while(3);
    cr_assert_eq(car.count_requests, 2);
    cr_assert_eq(car.bad_requests, 1);
}

Test(agones, an_undeclared_counter_is_left_alone) {
    start(0, 0);
    car.capacity = -1;
    run_a_while(2);
    cr_assert_eq(car.count_requests, 0);
}

Test(agones, an_allocation_made_while_the_count_is_being_lowered_keeps_its_place) {
    start(0, 3600);
    sidecar_allocate(&car, 1);
    arrive(0);
    run_a_while(1);
    car.allocates_before_next_change = true;
    RUN_UNTIL(0, car.allocations == 2);
    run_a_while(0);
    cr_assert_str_eq(car.state, "Allocated");
    cr_assert_eq(car.count, 1);

    arrive(0);
    run_a_while(1);
    cr_assert_eq(car.count, 1);
    RUN_UNTIL(0, sidecar_is(&car, "Shutdown"));
    cr_assert_eq(car.count, 0);
}

Test(agones, being_allocated_again_is_noticed_without_a_counter) {
    start(0, 3600);
    car.capacity = -1;
    sidecar_allocate(&car, 0);
    arrive(0);
    run_a_while(1);
    run_a_while(1);
    sidecar_allocate(&car, 0);
    run_a_while(0);
    run_a_while(0);
    cr_assert_str_eq(car.state, "Allocated");
    arrive(0);
    RUN_UNTIL(0, sidecar_is(&car, "Shutdown"));
}

Test(agones, a_join_beside_a_leave_ends_its_reservation) {
    start(3600, 3600);
    sidecar_allocate(&car, 2);
    arrive(0);
    run_a_while(1);
    cr_assert_eq(car.count, 2);
    arrive(1); /* And the first has gone before the next count. */
    RUN_UNTIL(1, car.count == 1);
}

Test(agones, a_player_who_is_quicker_than_the_sidecar_counts_once) {
    start(3600, 3600);
    car.slow_to_hear = true;
    sidecar_allocate(&car, 1);
    arrive(0);
    RUN_UNTIL(1, car.count == 2);
    car.unseen = 0;
    RUN_UNTIL(1, car.count == 1);
}
