/* The real server under stand-ins for systemd and Agones. */
#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/support/guest.h"
#include "tests/support/sidecar.h"
#include "tests/support/tickets.h"
#include "tests/support/web.h"

TestSuite(supervisor, .timeout = TIMEOUT_S);

static int listen_as_systemd(const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    if (name[0] == '@') address.sun_path[0] = '\0';
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(name));
    cr_assert_eq(bind(fd, (struct sockaddr *)&address, size), 0);
    setenv("NOTIFY_SOCKET", name, 1);
    setenv("WATCHDOG_USEC", "2000000", 1);
    unsetenv("WATCHDOG_PID");
    return fd;
}

static const char *next_notice(int fd) {
    char text[512] = "";
    cr_assert_gt(recv(fd, text, sizeof text - 1, 0), 0);
    return text_of("%s", text);
}

static const char *next_change(int fd) {
    const char *notice;
    while (strcmp(notice = next_notice(fd), "WATCHDOG=1") == 0) continue;
    return notice;
}

Test(supervisor, systemd_hears_of_readiness_life_reloads_and_the_stop) {
    int fd = listen_as_systemd(temp_path("notify"));
    served server = SERVE("--config", temp_file("config.json", "{}"));
    assert_contains(next_notice(fd), "READY=1");
    cr_assert_str_eq(next_notice(fd), "WATCHDOG=1");
    cr_assert_str_eq(next_notice(fd), "WATCHDOG=1");

    temp_file("config.json", "{ broken");
    kill(server.process.pid, SIGHUP);
    assert_contains(next_change(fd), "RELOADING=1\nMONOTONIC_USEC=");
    assert_contains(next_change(fd), "READY=1");
    serve_stop(&server);
    cr_assert_str_eq(next_change(fd), "STOPPING=1");
}

Test(supervisor, an_abstract_socket_works_and_another_processes_watchdog_is_not_fed) {
    int fd = listen_as_systemd(text_of("@%s", temp_path("notify")));
    setenv("WATCHDOG_PID", text_of("%d", getpid()), 1);
    served server = SERVE(NULL);
    serve_await_ticks(&server, 30);
    serve_stop(&server);
    assert_contains(next_notice(fd), "READY=1");
    cr_assert_str_eq(next_notice(fd), "STOPPING=1");
}

#define SERVE_UNTIL(car, condition) AWAIT((sidecar_serve(car), condition))

Test(supervisor, under_agones_a_match_runs_from_ready_to_shutdown) {
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    served server = SERVE("--agones", "--bots", "2", "--set", "server.agones_empty_s=0.1", "--set", "server.grace_s=0");
    SERVE_UNTIL(&car, sidecar_is(&car, "Ready") && car.health_pings > 0);

    car.state = "Allocated";
    int fd = ws_open(server.http);
    ws_send_hello(fd, (wire_hello){.snapshot_rate = 1});
    int reads = car.state_reads;
    SERVE_UNTIL(&car, car.count == 1 && car.state_reads >= reads + 2);
    cr_assert_str_eq(car.state, "Allocated");

    close(fd);
    SERVE_UNTIL(&car, sidecar_is(&car, "Shutdown"));
    cr_assert_eq(car.bad_requests, 0);
    serve_stop_and_verify(&server);
}

Test(supervisor, allocations_reserve_the_rooms_places_and_those_not_taken_come_back) {
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    served server =
        SERVE("--agones", EMPTY_WORLD, "--set", "ship.capacity=6", "--set", "server.agones_reservation_s=4");
    SERVE_UNTIL(&car, sidecar_is(&car, "Ready") && car.capacity == 6);

    for (int i = 0; i < 6; i++) cr_assert(sidecar_allocate(&car, 1));
    JOIN(&server, .snapshot_rate = 1);
    JOIN(&server, .snapshot_rate = 1);
    int reads = car.counter_reads;
    SERVE_UNTIL(&car, car.counter_reads >= reads + 2);
    cr_assert_not(sidecar_allocate(&car, 1), "the count fell to %d", car.count);

    SERVE_UNTIL(&car, car.count == 2);
    cr_assert_str_eq(car.state, "Allocated");
    cr_assert_eq(car.bad_requests, 0);
    serve_stop(&server);
}

static double unix_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* As the manual's example signs them: good for longer than a reservation, and with no `iat`. */
static wire_hello hello_of(const char *user) {
    wire_hello hello = {.snapshot_rate = 1};
    const char *claims = text_of("{'sub':'%s','room':'main','role':'player','exp':%.3f}", user, unix_s() + 300);
    snprintf(hello.ticket, sizeof hello.ticket, "%s", sign_ticket(TICKET_HEADER, claims, TICKET_KEY));
    return hello;
}

Test(supervisor, a_latecomer_cannot_take_the_place_of_a_player_who_was_allocated) {
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    served server =
        SERVE("--agones", EMPTY_WORLD, "--set", "ship.capacity=2", "--set", "server.agones_reservation_s=3");
    SERVE_UNTIL(&car, sidecar_is(&car, "Ready") && car.capacity == 2);
    cr_assert(sidecar_allocate(&car, 2));
    wire_hello prompt = hello_of("prompt"), late = hello_of("late");
    guest_expect(guest_greet(guest_connect(&server), &prompt), WIRE_WELCOME);
    SERVE_UNTIL(&car, car.count == 1);

    cr_assert(sidecar_allocate(&car, 1));
    wire_hello next = hello_of("next");
    int reads = car.counter_reads;
    SERVE_UNTIL(&car, car.counter_reads >= reads + 2);
    guest_expect_dismissal(guest_greet(guest_connect(&server), &late), "room_full", "no longer held");
    guest_expect(guest_greet(guest_connect(&server), &prompt), WIRE_WELCOME); /* It takes its own ship over. */
    guest_expect(guest_greet(guest_connect(&server), &next), WIRE_WELCOME);
    serve_stop(&server);
}

static guest *greet_for(const served *server, const char *user, const char *game_server) {
    wire_hello hello = {.snapshot_rate = 1};
    const char *claims =
        text_of("{'sub':'%s','room':'main','role':'player','exp':4102444800,'game_server':'%s'}", user, game_server);
    snprintf(hello.ticket, sizeof hello.ticket, "%s", sign_ticket(TICKET_HEADER, claims, TICKET_KEY));
    return guest_greet(guest_connect(server), &hello);
}

Test(supervisor, an_allocated_place_goes_to_no_other_servers_player_and_to_nobody_who_slips_in_before_the_news) {
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    served server = SERVE("--agones", EMPTY_WORLD, "--set", "ship.capacity=2");
    SERVE_UNTIL(&car, sidecar_is(&car, "Ready") && car.capacity == 2);
    cr_assert(sidecar_allocate(&car, 2));
    int reads = car.counter_reads;
    SERVE_UNTIL(&car, car.counter_reads >= reads + 2);
    guest_expect_dismissal(greet_for(&server, "stranger", "orrery-2"), "denied", "another server");
    guest_expect(greet_for(&server, "ada", "orrery-1"), WIRE_WELCOME);
    guest_leave(guest_expect(greet_for(&server, "bo", "orrery-1"), WIRE_WELCOME));
    SERVE_UNTIL(&car, car.count == 1);

    cr_assert(sidecar_allocate(&car, 1));
    guest *returned = guest_expect(greet_for(&server, "bo", "orrery-1"), WIRE_WELCOME);
    guest_expect(greet_for(&server, "cy", "orrery-1"), WIRE_WELCOME);
    guest_expect_dismissal(returned, "room_full", "allocated to another");
    guest_expect_dismissal(greet_for(&server, "di", "orrery-1"), "room_full", "full");
    serve_stop_and_verify(&server);
}

Test(supervisor, a_server_allocated_again_as_it_empties_waits_for_its_new_player) {
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    served server = SERVE("--agones", EMPTY_WORLD, "--set", "server.agones_empty_s=0", "--set", "server.grace_s=0");
    SERVE_UNTIL(&car, sidecar_is(&car, "Ready") && car.capacity != 4);
    sidecar_allocate(&car, 1);
    guest *first = JOIN(&server, .snapshot_rate = 1);
    int reads = car.state_reads;
    SERVE_UNTIL(&car, car.state_reads >= reads + 2);

    car.allocates_before_next_change = true;
    guest_hang_up(first);
    SERVE_UNTIL(&car, car.allocations == 2);
    reads = car.state_reads;
    SERVE_UNTIL(&car, car.state_reads >= reads + 3 || sidecar_is(&car, "Shutdown"));
    cr_assert_str_eq(car.state, "Allocated");

    guest *second = JOIN(&server, .snapshot_rate = 1);
    reads = car.counter_reads;
    SERVE_UNTIL(&car, car.counter_reads >= reads + 2);
    guest_hang_up(second);
    SERVE_UNTIL(&car, sidecar_is(&car, "Shutdown"));
    serve_stop(&server);
}

Test(supervisor, a_draining_server_offers_agones_no_places_and_tells_it_of_the_stop) {
    sidecar car = sidecar_reserve();
    sidecar_listen(&car);
    served server = SERVE("--agones", EMPTY_WORLD, "--set", "server.grace_s=0");
    guest *player = JOIN(&server, .snapshot_rate = 1);
    SERVE_UNTIL(&car, car.count == 1);
    ADMIN(&server, "{'cmd': 'drain'}");
    SERVE_UNTIL(&car, car.capacity == 0);
    guest_hang_up(player);
    SERVE_UNTIL(&car, sidecar_is(&car, "Shutdown"));
    cr_assert_eq(process_wait(&server.process).code, 0);
}

Test(supervisor, ticks_go_on_while_the_sidecar_is_missing_or_silent) {
    sidecar car = sidecar_reserve();
    served server = SERVE("--agones");
    assert_contains(process_await(&server.process, "POST /ready failed"), "refused");
    serve_await_ticks(&server, 10);

    sidecar_listen(&car);
    SERVE_UNTIL(&car, car.state_reads > 0);
    int64_t tick = serve_tick(&server);
    assert_contains(process_await(&server.process, "GET /gameserver failed"), "no answer in time");
    /* Had it waited for that answer, it could have made only the few ticks that follow a stall. */
    cr_assert_gt(serve_tick(&server), tick + 100);
    serve_stop(&server);
}
