/* Each bad client meets a server with a healthy one in it, which must go on getting every snapshot. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/daemon/room/tick_clock.h"
#include "tests/support/guest.h"

TestSuite(bad_clients, .timeout = TIMEOUT_S);

static served server;

static struct {
    pthread_t thread;
    guest *guest;
    atomic_int_fast64_t tick;
    int64_t widest_gap;
} witness;

static void *keep_reading(void *unused) {
    (void)unused;
    for (wire_type type; guest_read(witness.guest, &type);) {
        int64_t gap = witness.guest->state->tick - witness.tick;
        if (gap > witness.widest_gap) witness.widest_gap = gap;
        witness.tick += gap;
    }
    guest_hang_up(witness.guest);
    return NULL;
}

static void begin(served started) {
    server = started;
    witness.guest = guest_expect(JOIN(&server, .name = "witness"), WIRE_SNAPSHOT);
    witness.tick = witness.guest->state->tick;
    pthread_create(&witness.thread, NULL, keep_reading, NULL);
}

/* A gap up to the catch-up is the machine's doing. */
static void end(void) {
    int64_t later = serve_tick(&server) + 3;
    AWAIT(witness.tick >= later);
    serve_stop_and_verify(&server);
    pthread_join(witness.thread, NULL);
    cr_assert_str_eq(witness.guest->state->error.code, "shutting_down");
    cr_assert_leq(witness.widest_gap, CATCH_UP_TICKS_MAX);
}

static double drops(const char *code) {
    return metric_value(&server, text_of("orrery_drops_total{reason=\"%s\"}", code));
}

static double clients(void) {
    return number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients");
}

/* Gives a client that is not reading something to fall behind on. */
static void send_bulk(int64_t ship, int kilobytes) {
    console line = console_open(&server);
    for (int i = 0; i < kilobytes; i++) {
        console_send(&line, "{'cmd': 'message', 'ship': %d, 'text': '%01000d'}", (int)ship, i);
        if (!flag_at(console_read(&line), "ok")) break;
    }
    console_close(&line);
}

static guest *join_narrow(void) {
    return guest_expect(guest_greet(guest_connect_narrow(&server), &(wire_hello){0}), WIRE_WELCOME);
}

Test(bad_clients, one_that_never_reads_and_one_that_reads_a_byte_a_second_are_dropped) {
    begin(SERVE(EMPTY_WORLD, "--set", "server.stall_timeout_s=2"));
    guest *deaf = join_narrow(), *dripping = join_narrow();
    send_bulk(deaf->state->ship, 200);
    send_bulk(dripping->state->ship, 200);
    for (int second = 0; second < PATIENCE_S && drops("too_slow") < 2; second++) {
        char byte;
        cr_assert_eq(read(dripping->socket, &byte, 1), 1);
        sleep(1);
    }
    cr_assert_eq(clients(), 1);
    cr_assert_gt(metric_value(&server, "orrery_snapshots_skipped_total{room=\"main\"}"), 0);
    process_await(&server.process, "server.stall_timeout_s");
    end();
}

Test(bad_clients, what_is_held_for_one_that_never_reads_is_bounded) {
    begin(SERVE(EMPTY_WORLD, "--set", "server.backlog_bytes_max=65536"));
    send_bulk(join_narrow()->state->ship, 400);
    process_await(&server.process, "server.backlog_bytes_max");
    cr_assert_lt(metric_value(&server, "orrery_sent_bytes_total"), 300000);
    end();
}

Test(bad_clients, one_that_falls_behind_skips_snapshots_and_recovers) {
    begin(SERVE(EMPTY_WORLD));
    guest *late = join_narrow();
    send_bulk(late->state->ship, 80);
    serve_await_ticks(&server, 30);
    int64_t now = serve_tick(&server), snapshots = 0, first = guest_expect(late, WIRE_SNAPSHOT)->state->tick;
    for (; late->state->tick < now; snapshots++) guest_expect(late, WIRE_SNAPSHOT);
    cr_assert_lt(snapshots, late->state->tick - first - 20);
    end();
}

Test(bad_clients, silence_before_the_hello_or_inside_a_frame_times_out_and_after_it_does_not) {
    begin(SERVE(EMPTY_WORLD, "--set", "server.hello_timeout_s=1", "--set", "server.frame_timeout_s=0.5"));
    guest *mute = guest_connect(&server), *halting = JOIN(&server, .name = "halting");
    guest_send(halting, "\0\0\0\x20\x93", 5);
    guest_expect_dismissal(mute, "timeout", "server.hello_timeout_s");
    guest_expect_dismissal(halting, "timeout", "server.frame_timeout_s");
    end();
}

Test(bad_clients, a_frame_sent_a_byte_at_a_time_is_understood) {
    begin(SERVE(EMPTY_WORLD));
    guest *patient = guest_connect(&server);
    buffer hello = {0};
    wire_write_hello(&hello, &(wire_hello){.name = "patient"});
    for (size_t i = 0; i < hello.size; i++) {
        guest_send(patient, hello.data + i, 1);
        usleep(5000);
    }
    buffer_free(&hello);
    cr_assert_eq(guest_expect(patient, WIRE_WELCOME)->state->ship, 2);
    end();
}

Test(bad_clients, a_flood_of_inputs_is_cut_off) {
    begin(SERVE(EMPTY_WORLD));
    guest *flooder = JOIN(&server, .name = "flooder");
    buffer flood = {0};
    for (uint32_t i = 0; i < 100000; i++) wire_write_input(&flood, &(wire_input){i, {.aim = i % 65536}});
    guest_send_frames(flooder, &flood);
    guest_expect_dismissal(flooder, "too_fast", "server.message_rate_max");
    end();
}

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *bytes;
    size_t size;
    bool after_hello;
    const char *code, *part;
} malformed[] = {
    {BYTES("\xff\xff\xff\xff"), false, "too_large", "4096"},
    {BYTES("\0\0\0\x05\xdd\xff\xff\xff\xff"), false, "bad_frame", ""},
    {BYTES("\0\0\0\x05\xdd\xff\xff\xff\xff"), true, "bad_frame", ""},
    {BYTES("\0\0\0\0"), false, "bad_frame", ""},
    {BYTES("\0\0\0\x03\xc1\x07\x99"), true, "bad_frame", ""},
    {BYTES("\0\0\0\x0a\x96\x03\x01\xca\x7f\xc0\0\0\0\0"), true, "bad_frame", ""},
    {BYTES("\0\0\0\x0b\x96\x03\x01\xca\x7f\xc0\0\0\0\0\0"), true, "bad_message", "move_x"},
    {BYTES("\0\0\0\x15\x92\x01\x82\xa8protocol\x01\xa4name\xa2\xc3\x28"), false, "bad_frame", "UTF-8"},
    {BYTES("\0\0\0\x15\x92\x01\x82\xa8protocol\x01\xa4name\xa2\x1b["), false, "bad_message", "name"},
    {BYTES("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"), false, "bad_frame", "HTTP"},
    {BYTES("\0\0\0\x0d\x92\x01\x81\xa8protocol\x02"), false, "bad_protocol", "2"},
    {BYTES("\0\0\0\x0d\x92\x01\x81\xa8protocol\x01"), true, "bad_message", "only once"},
    {BYTES("\0\0\0\x07\x96\x03\x01\0\0\0\0"), false, "hello_first", "hello"},
    {BYTES("\0\0\0\x0f{\"cmd\":\"leave\"}"), true, "bad_frame", ""},
};

static void send_every_malformed_frame(void) {
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        guest *bad = malformed[i].after_hello ? JOIN(&server, .spectate = true) : guest_connect(&server);
        guest_send(bad, malformed[i].bytes, malformed[i].size);
        guest_expect_dismissal(bad, malformed[i].code, malformed[i].part);
    }
}

Test(bad_clients, each_malformed_frame_gets_its_error_and_changes_nothing) {
    begin(SERVE(EMPTY_WORLD));
    ADMIN(&server, "{'cmd': 'pause'}");
    const char *hash = text_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.hash");
    send_every_malformed_frame();
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.hash"), hash);
    ADMIN(&server, "{'cmd': 'resume'}");
    serve_await_ticks(&server, 2);
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'players'}"), "players"), 1);
    end();
}

static void reset(guest *rude) {
    struct linger at_once = {.l_onoff = 1};
    setsockopt(rude->socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    guest_hang_up(rude);
}

static void misbehave(int rounds) {
    for (int i = 0; i < rounds; i++) {
        send_every_malformed_frame();
        guest *rude = join_narrow();
        send_bulk(rude->state->ship, 100);
        reset(rude);
    }
    AWAIT(clients() == 1);
}

Test(bad_clients, resets_in_mid_write_and_bad_frames_leave_memory_and_descriptors_flat) {
    /* A sanitizer would otherwise hold on to what is freed. */
    setenv("ASAN_OPTIONS", "abort_on_error=1:quarantine_size_mb=0", true);
    begin(SERVE(EMPTY_WORLD, "--set", "server.grace_s=0", "--log-level", "info"));
    double descriptors = metric_value(&server, "process_open_fds");
    misbehave(10);
    double resident_bytes = metric_value(&server, "process_resident_memory_bytes");
    cr_assert_gt(resident_bytes, 0);
    misbehave(50);
    cr_assert_lt(metric_value(&server, "process_resident_memory_bytes"), resident_bytes + 2e6);
    AWAIT(metric_value(&server, "process_open_fds") <= descriptors + 1);
    end();
}

Test(bad_clients, a_full_room_and_a_full_server_name_their_limits) {
    begin(SERVE(EMPTY_WORLD, "--set", "ship.capacity=1", "--set", "server.spectators_max=1", "--set",
                "server.clients_max=3"));
    guest_expect_dismissal(GREET(&server, .name = "late"), "room_full", "ship.capacity");
    JOIN(&server, .spectate = true);
    guest_expect_dismissal(GREET(&server, .spectate = true), "room_full", "server.spectators_max");
    guest_connect(&server);
    guest_expect_dismissal(guest_connect(&server), "server_full", "server.clients_max");
    end();
}

Test(bad_clients, more_connections_than_descriptors_are_told_so_and_the_server_keeps_its_own) {
    begin(serve_start(WORDS("prlimit", "--nofile=128", ORRERY, "serve", EMPTY_WORLD, "--set", "server.rotate_s=0.2")));
    guest *crowd[300];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) crowd[i] = GREET(&server, .spectate = true);
    size_t places = (size_t)number_at(ADMIN(&server, "{'cmd': 'status'}"), "clients_max") - 1;
    for (size_t i = 0; i < places; i++) guest_expect(crowd[i], WIRE_WELCOME);
    for (size_t i = places; i < COUNT_OF(crowd); i++) guest_expect_dismissal(crowd[i], "server_full", "open files");
    serve_await_ticks(&server, 30);
    cr_assert_eq(metric_value(&server, "orrery_log_errors_total{room=\"main\"}"), 0);
    for (size_t i = 0; i < places; i++) guest_hang_up(crowd[i]);
    AWAIT(clients() == 1);
    JOIN(&server, .name = "next");
    end();
}

Test(bad_clients, a_name_stays_text_in_json_logs_and_tables) {
    begin(SERVE(EMPTY_WORLD, "--log-format", "json"));
    JOIN(&server, .name = "\"},%n<b>\\ é");
    serve_await_ticks(&server, 1);
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'players'}"), "players.1.name"), "\"},%n<b>\\ é");
    assert_contains(CTL(&server, "players").out, "  \"},%n<b>\\ é  ");
    process_await(&server.process, "\\\"},%n<b>\\\\ é");
    end();
}
