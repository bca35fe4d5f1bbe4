/* A real flight, relayed to the real viewer late and unevenly. The relay and the viewer share a made-up clock, so the
 * result does not depend on how busy the machine is. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "host/clock.h"
#include "tests/client/view/seat.h"

#define FLIGHT_TICKS 300
#define DELAY_S 0.1
#define JITTER_S 0.1
#define FRAMES_PER_S 144.0
#define SHIP_SPEED 300.0

TestSuite(smoothness, .timeout = TIMEOUT_S, .fini = seat_close);

typedef struct flight {
    buffer bytes;
    size_t ends[FLIGHT_TICKS]; /* How much had been sent by each tick. */
} flight;

/* The flight is recorded a step at a time and watched as if it ran, so the notice of each pause is left out. */
static void record_until(flight *flight, client_link *link, int64_t tick) {
    while (link_client(link)->newest_tick < tick) {
        cr_assert_neq(link_read(link)->phase, LINK_CLOSED);
        size_t size = flight->bytes.size;
        wire_type type = WIRE_UNKNOWN;
        if (!link_next(link, &type)) link_wait(link, 0.1);
        if (type == WIRE_PLAYBACK) flight->bytes.size = size;
    }
}

static void record(flight *flight) {
    served server = SERVE(EMPTY_WORLD, "--paused");
    ADMIN(&server, "{'cmd': 'join', 'ship': 1}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 500, 'y': 2000}");
    ADMIN(&server, "{'cmd': 'input', 'ship': 1, 'move_x': 127}");
    ADMIN(&server, "{'cmd': 'step'}");
    link_options options = {.hello.spectate = true, .capture = &flight->bytes, .silent = true};
    orr_error error;
    cr_assert(address_parse(server.listen, 0, &options.address, &error));
    client_link *link = link_open(&options, &error);
    record_until(flight, link, 1);

    console admin = console_open(&server);
    for (int64_t tick = 0; tick < FLIGHT_TICKS; tick++) {
        console_send(&admin, "{'cmd': 'step'}");
        serve_expect_ok(console_read(&admin));
        record_until(flight, link, tick + 2);
        flight->ends[tick] = flight->bytes.size;
    }
    console_close(&admin);
    link_close(link);
    serve_stop(&server);
}

static int connect_viewer_to_relay(void) {
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    cr_assert(bind(listener, (struct sockaddr *)&place, sizeof place) == 0 && listen(listener, 1) == 0);
    getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place});
    seat_open(text_of("127.0.0.1:%d", ntohs(place.sin_port)), (wire_hello){.spectate = true});
    int relay = -1;
    PLAY_UNTIL((relay = accept(listener, NULL, NULL)) >= 0);
    setsockopt(relay, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    close(listener);
    return relay;
}

static void deliver(int relay, const uint8_t *bytes, size_t size) {
    uint64_t expected = link_read(seat.link)->bytes_received + size;
    cr_assert_eq(send(relay, bytes, size, MSG_NOSIGNAL), (ssize_t)size);
    while (link_read(seat.link)->bytes_received < expected) {
        link_update(seat.link);
        cr_assert_lt(link_read(seat.link)->phase, LINK_RECONNECTING);
    }
}

Test(smoothness, a_ship_keeps_an_even_pace_through_100_ms_of_delay_and_as_much_jitter) {
    static flight flight;
    record(&flight);
    int relay = connect_viewer_to_relay();
    deliver(relay, flight.bytes.data, flight.ends[0]);

    double began_s = clock_now_s(), drawn_x = 0, newest_x = 0, drawn_error = 0, newest_error = 0;
    for (int frame = 0, tick = 1; tick < FLIGHT_TICKS; frame++) {
        double now_s = DELAY_S + frame / FRAMES_PER_S;
        for (; tick < FLIGHT_TICKS && tick / 60.0 + DELAY_S + JITTER_S * fmod(tick * tick * M_SQRT2, 1) <= now_s;
             tick++) {
            link_set_time(seat.link, began_s + now_s);
            deliver(relay, flight.bytes.data + flight.ends[tick - 1], flight.ends[tick] - flight.ends[tick - 1]);
        }
        viewer_update(&seat, began_s + now_s);
        double newest_now = SHIP_SPEED * (double)SEEN->newest_tick / SEEN->tick_rate;
        if (now_s > 2) {
            drawn_error = fmax(drawn_error, fabs((seat.drawn->camera.x - drawn_x) * FRAMES_PER_S / SHIP_SPEED - 1));
            newest_error = fmax(newest_error, fabs((newest_now - newest_x) * FRAMES_PER_S / SHIP_SPEED - 1));
        }
        drawn_x = seat.drawn->camera.x;
        newest_x = newest_now;
    }
    cr_assert_lt(drawn_error, 0.1, "one frame's movement was off by %.0f%%", 100 * drawn_error);
    cr_assert_gt(newest_error, 5, "drawing each snapshot as it came would have lurched");
    close(relay);

    buffer_free(&flight.bytes);
}
