/* The link against a scripted server on a loopback socket. */
#include "client/link/link.h"

#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/rig.h"

#define WELCOME "[2, {'ship': 1, 'token': 't1', 'tick': 0, 'tick_rate': 60, 'tunables': {}}]"

static int listener, served = -1;
static client_link *client;
static const link_status *status;
static unpacker reader;

static void finish(void) {
    link_close(client);
    unpacker_free(&reader);
    rig_finish();
}

TestSuite(link, .timeout = TIMEOUT_S, .fini = finish);

/* The port is ours, but refuses connections until listen is called. */
static void open_link(bool reconnect) {
    link_options options = {{"127.0.0.1", 0}, {.name = "Ada"}, .reconnect = reconnect};
    struct sockaddr_storage place;
    orr_error error;
    address_resolve(&options.address, &place, 1, &error);
    listener = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert_eq(bind(listener, (struct sockaddr *)&place, sizeof place), 0);
    getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place});
    options.address = address_of_socket(&place);
    client = link_open(&options, &error);
    status = link_read(client);
}

static void pump(void) {
    wire_type type;
    while (link_next(client, &type)) continue;
    link_wait(client, 0.002);
}

/* The suite's timeout ends a wait that is in vain. */
#define PUMP_UNTIL(condition) \
    while (!(condition)) pump()

static bool readable(int socket) {
    return poll(&(struct pollfd){socket, POLLIN}, 1, 0) > 0;
}

/* The client's next message of this type. */
static wire_request expect(wire_type type) {
    wire_request request;
    do {
        uint8_t header[FRAME_HEADER_SIZE], body[FRAME_TO_SERVER_MAX];
        PUMP_UNTIL(readable(served));
        cr_assert_eq(recv(served, header, sizeof header, MSG_WAITALL), FRAME_HEADER_SIZE);
        size_t size = (size_t)header[2] << 8 | header[3];
        cr_assert_eq(recv(served, body, size, MSG_WAITALL), (ssize_t)size);
        wire_error error;
        cr_assert(wire_read_request(&reader, (byte_span){body, size}, &request, &error), "%s", error.message);
    } while (request.type != type);
    return request;
}

static wire_hello accept_hello(void) {
    listen(listener, 4);
    PUMP_UNTIL(readable(listener));
    served = accept(listener, NULL, NULL);
    return expect(WIRE_HELLO).hello;
}

static void say(byte_span body) {
    buffer out = {0};
    size_t begun = frame_begin(&out);
    buffer_append(&out, body.data, body.size);
    frame_end(&out, begun);
    cr_assert_eq(send(served, out.data, out.size, 0), (ssize_t)out.size);
    buffer_free(&out);
}

static void join(void) {
    open_link(true);
    accept_hello();
    say(packed(WELCOME));
    PUMP_UNTIL(status->phase == LINK_JOINED);
}

Test(link, without_reconnection_a_refused_connection_is_final) {
    open_link(false);
    PUMP_UNTIL(status->phase == LINK_CLOSED);
    cr_assert_str_eq(status->problem.code, "unreachable");
    assert_contains(status->problem.message, "cannot connect to 127.0.0.1:");
}

Test(link, a_ban_ends_in_local_time, .init = join) {
    setenv("TZ", "IST-5:30", 1);
    tzset();
    say(packed("[0, {'code': 'banned', 'message': 'you are banned until 2030-01-31T20:00:00Z: cheating'}]"));
    PUMP_UNTIL(status->phase == LINK_CLOSED);
    cr_assert_str_eq(status->problem.message, "you are banned until 2030-02-01 01:30:00 IST: cheating");
}

Test(link, it_keeps_trying_until_the_server_is_there) {
    open_link(true);
    PUMP_UNTIL(status->problem.code[0]);
    assert_int(status->phase, LINK_CONNECTING);
    wire_hello hello = accept_hello();
    cr_assert_str_eq(hello.name, "Ada");
}

Test(link, after_a_drop_it_returns_with_its_token_input_and_camera, .init = join) {
    link_send_input(client, &(orr_input){.move_x = 9});
    orrc_follow(link_client(client), 4);
    link_flush(client);
    close(served);
    PUMP_UNTIL(status->phase == LINK_RECONNECTING);
    cr_assert_str_eq(status->problem.code, "lost");

    wire_hello hello = accept_hello();
    cr_assert_str_eq(hello.token, "t1");
    say(packed(WELCOME));
    assert_int(expect(WIRE_INPUT).input.input.move_x, 9);
    assert_int(hello.camera.follow, 4);
    cr_assert(status->phase == LINK_JOINED && !status->problem.code[0]);
}

Test(link, an_input_is_sent_only_when_it_changes, .init = join) {
    for (int frame = 0; frame < 3; frame++) assert_int(link_send_input(client, &(orr_input){.fire = true}), 1);
    link_send_input(client, &(orr_input){0});
    assert_int(expect(WIRE_INPUT).input.seq, 1);
    assert_int(expect(WIRE_INPUT).input.seq, 2);
}

Test(link, an_answered_ping_gives_the_round_trip, .init = join) {
    double ping = (double)expect(WIRE_PING).ping;
    usleep(20000);
    say(packed("[5, %.0f]", ping));
    PUMP_UNTIL(link_client(client)->round_trip_s > 0);
    cr_assert_geq(link_client(client)->round_trip_s, 0.02);
}

Test(link, an_error_ends_it_only_if_fatal_and_for_good_only_without_retry, .init = join) {
    say(packed("[0, {'code': 'not_allowed', 'message': 'no', 'fatal': false}]"));
    PUMP_UNTIL(mirror_read(link_client(client)->mirror)->error.code[0]);
    assert_int(status->phase, LINK_JOINED);

    say(packed("[0, {'code': 'shutting_down', 'message': 'bye', 'retry': true}]"));
    accept_hello();
    cr_assert_str_eq(status->problem.code, "shutting_down");
    say(packed("[0, {'code': 'kicked', 'message': 'out'}]"));
    PUMP_UNTIL(status->phase == LINK_CLOSED);
    cr_assert_str_eq(status->problem.message, "out");
}

Test(link, a_web_server_is_told_from_a_game_server) {
    open_link(true);
    accept_hello();
    cr_assert_eq(send(served, "HTTP/1.1 400\r\n", 14, 0), 14);
    PUMP_UNTIL(status->phase == LINK_CLOSED);
    cr_assert_str_eq(status->problem.code, "bad_server");
    assert_contains(status->problem.message, "HTTP");
}

Test(link, a_server_that_falls_silent_is_given_up, .init = join) {
    PUMP_UNTIL(status->phase == LINK_RECONNECTING);
    assert_contains(status->problem.message, "does not answer");
}
