/* Two hubs on loops that the test turns, with the other end of each socket in its hands. */
#include <criterion/criterion.h>
#include <unistd.h>

#include "server/daemon/net/hub.h"
#include "tests/support/daemon.h"
#include "tests/support/web.h"

static uv_loop_t loops[2];
static hub_totals *totals;
static session_hub *first, *second;
static session_transfer *transfer;
static const char *heard = "";

static void on_request(void *name, session *client, const wire_request *request) {
    if (request->type == WIRE_HELLO)
        transfer = session_detach(client);
    else
        heard = text_of("%s%s: %s; ", heard, (const char *)name, request->text);
}

static void on_ended(void *name, session *client, const wire_error *reason) {
    (void)client;
    heard = text_of("%s%s: %s; ", heard, (const char *)name, reason ? reason->code : "gone");
}

static void turn(void) {
    for (size_t i = 0; i < COUNT_OF(loops); i++) uv_run(&loops[i], UV_RUN_NOWAIT);
}

static void set_up(void) {
    server_settings settings = server_settings_default();
    for (size_t i = 0; i < COUNT_OF(loops); i++) uv_loop_init(&loops[i]);
    totals = hub_totals_create(100);
    first = hub_create(&loops[0], totals, &settings, (hub_handlers){"first", on_request, on_ended});
    second = hub_create(&loops[1], totals, &settings, (hub_handlers){"second", on_request, on_ended});
}

/* Each test closes its ends of the sockets. */
static void tear_down(void) {
    hub_sweep(first, 0);
    while (first->count + second->count > 0) {
        turn();
        hub_sweep(second, 0);
    }
    cr_assert(totals->clients == 0 && totals->sockets == 0);
    hub_destroy(first);
    hub_destroy(second);
    hub_totals_destroy(totals);
    for (size_t i = 0; i < COUNT_OF(loops); i++) cr_assert_eq(uv_loop_close(&loops[i]), 0);
}

TestSuite(hub, .timeout = TIMEOUT_S);

static int connect_to(session_hub *hub, bool websocket) {
    int ends[2];
    cr_assert_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    if (websocket)
        hub_accept_websocket(hub, ends[0], (byte_span){0}, NULL);
    else
        hub_accept_tcp(hub, ends[0]);
    return ends[1];
}

/* Frees the frames. */
static void send_frames(int peer, bool websocket, buffer *frames) {
    byte_span rest = {frames->data, frames->size}, body;
    while (websocket && frame_next(&rest, &body)) ws_send(peer, WS_FINAL | WS_BINARY, body.data, body.size);
    if (!websocket) web_send(peer, frames->data, frames->size);
    buffer_free(frames);
}

/* Leaves the session in `transfer`. */
static int greet(bool websocket, const char *then_say) {
    int peer = connect_to(first, websocket);
    buffer frames = {0};
    wire_write_hello(&frames, &(wire_hello){0});
    if (then_say) wire_write_message(&frames, then_say);
    send_frames(peer, websocket, &frames);
    transfer = NULL;
    AWAIT((turn(), transfer));
    if (websocket) cr_assert_eq(ws_read(peer, &(byte_span){0}), WS_PING);
    return peer;
}

static buffer frame_of(size_t size, int filling) {
    buffer frame = {0};
    size_t begun = frame_begin(&frame);
    for (size_t i = 0; i < size; i++) buffer_append(&frame, &(uint8_t){(uint8_t)((size_t)filling + i % 251)}, 1);
    frame_end(&frame, begun);
    return frame;
}

static void expect_frames(int peer, bool websocket, const buffer *frames) {
    buffer wanted = {0}, got = {0};
    if (websocket)
        websocket_write_messages(&wanted, (byte_span){frames->data, frames->size});
    else
        buffer_append(&wanted, frames->data, frames->size);
    buffer_reserve(&got, wanted.size);
    for (double began_s = clock_now_s(); got.size < wanted.size; turn()) {
        ssize_t size = recv(peer, got.data + got.size, wanted.size - got.size, MSG_DONTWAIT);
        if (size > 0)
            got.size += (size_t)size;
        else
            test_be_patient(began_s, "the rest of the frames");
    }
    cr_assert(buffer_equal(&got, &wanted));
    buffer_free(&wanted);
    buffer_free(&got);
}

Test(hub, what_followed_the_hello_reaches_the_next_hub_once_and_in_order) {
    set_up();
    for (int websocket = 0; websocket <= 1; websocket++) {
        heard = "";
        int peer = greet(websocket, "early");
        session *client = hub_adopt(second, transfer);
        cr_assert(client->id == 1U + (unsigned)websocket && totals->clients == 1 && !*heard);
        AWAIT((turn(), *heard));
        buffer frames = {0};
        wire_write_message(&frames, "late");
        send_frames(peer, websocket, &frames);
        close(peer);
        AWAIT((turn(), totals->clients == 0));
        cr_assert_str_eq(heard, "second: early; second: late; second: gone; ");
    }
    tear_down();
}

Test(hub, unsent_bytes_move_with_a_session) {
    set_up();
    for (int websocket = 0; websocket <= 1; websocket++) {
        int peer = greet(websocket, NULL);
        session *client = hub_adopt(first, transfer);
        buffer large = frame_of(1000000, 0);
        session_send(client, &large);
        cr_assert_not(session_ready(client));
        client = hub_adopt(second, session_detach(client));
        expect_frames(peer, websocket, &large);
        cr_assert(session_ready(client));
        buffer_free(&large);
        close(peer);
    }
    tear_down();
}

Test(hub, a_transfer_counts_as_a_client_until_its_session_ends) {
    set_up();
    totals->sessions_max = 1;
    int refused = greet(true, "unheard"), surplus = connect_to(second, true);
    cr_assert_str_eq(ws_member(ws_await(surplus, WIRE_ERROR), "code"), "server_full");
    close(surplus);
    wire_error reason = wire_error_new("no_room", "it has closed");
    session_fail(hub_adopt(second, transfer), &reason);
    cr_assert_str_eq(ws_member(ws_await(refused, WIRE_ERROR), "message"), "it has closed");
    close(refused);

    int closed = greet(false, "unheard");
    session_close(hub_adopt(second, transfer));
    cr_assert_str_empty(web_read_all(closed));
    cr_assert_eq(hub_totals_read(totals).connections, 3);
    tear_down();
    cr_assert_str_eq(heard, "second: server_full; second: no_room; second: gone; ");
}

Test(hub, after_an_error_a_websocket_is_closed_once_it_has_answered_or_a_second_has_passed) {
    set_up();
    const int answers[] = {WS_PONG, WS_CLOSE, WS_TEXT, WS_BINARY}; /* The last is no answer. */
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        int peer = greet(true, "unheard");
        session *client = hub_adopt(second, transfer);
        session_refuse(client, "kicked", "out you go");
        ws_await(peer, WIRE_ERROR);
        byte_span body;
        cr_assert(ws_read(peer, &body) == WS_PING && body.size == 0);
        if (answers[i] != WS_BINARY) uv_timer_stop(client->channel.linger);
        ws_send(peer, WS_FINAL | WS_PONG, "a receipt", 9);
        if (answers[i] != WS_BINARY) turn();
        cr_assert_eq(recv(peer, &(char){0}, 1, MSG_DONTWAIT), -1);

        ws_send(peer, WS_FINAL | answers[i], "", 0);
        AWAIT((turn(), recv(peer, &(char){0}, 1, MSG_DONTWAIT | MSG_PEEK) == 1));
        cr_assert(ws_read(peer, &body) == WS_CLOSE && body.size == 8 && memcmp(body.data + 2, "kicked", 6) == 0);
        close(peer);
    }
    tear_down();
    cr_assert_str_eq(heard, "second: kicked; second: kicked; second: kicked; second: kicked; ");
}

Test(hub, a_websocket_may_stay_silent_for_an_hour_and_is_pinged_only_once) {
    set_up();
    int peer = greet(true, NULL);
    session *client = hub_adopt(second, transfer);
    for (int i = 0; i < 4 * 3600; i++) hub_sweep(second, 0.25);
    turn();
    cr_assert(client->open, "%s", heard);
    cr_assert_eq(recv(peer, &(char){0}, 1, MSG_DONTWAIT), -1);
    close(peer);
    tear_down();
}

Test(hub, a_batch_gives_each_its_own_bytes_though_some_are_slow_or_gone) {
    enum { COUNT = 24, GONE = 5 };
    set_up();
    int peers[COUNT];
    buffer frames = {0};
    session_frames parts[COUNT];
    for (int i = 0; i < COUNT; i++) {
        peers[i] = greet(i % 2, NULL);
        buffer frame = frame_of(i % 7 == 0 ? 600000 : 10 * (size_t)i, i);
        parts[i] = (session_frames){hub_adopt(second, transfer), frames.size, frame.size};
        buffer_append(&frames, frame.data, frame.size);
        buffer_free(&frame);
    }
    close(peers[GONE]);
    session_send_batch(parts, COUNT, &frames);
    cr_assert_eq(totals->sent_bytes, frames.size);
    for (int i = 0; i < COUNT; i++) cr_assert_eq(session_ready(parts[i].client), i % 7 != 0);
    for (int i = 0; i < COUNT; i++) {
        if (i == GONE) continue;
        expect_frames(peers[i], i % 2, &(buffer){.data = frames.data + parts[i].offset, .size = parts[i].size});
        close(peers[i]);
    }
    buffer_free(&frames);
    tear_down();
}
