/* The whole path: real players on real sockets, the real daemon, its log, and what each client was shown. */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#include "server/game/replay/replayer.h"
#include "tests/sim/plain/dice.h"
#include "tests/support/guest.h"
#include "tests/support/mirrored.h"

#define MATCH_TICKS 360
#define VISITORS 8

TestSuite(end_to_end, .timeout = TIMEOUT_S);

typedef struct visitor {
    int64_t arrives;
    wire_hello hello;
    guest *guest;
    buffer received; /* Every byte, to go through once the log exists. */
} visitor;

static dice luck = {2024};

/* False once the server has hung up. */
static bool receive(visitor *self, int wait_ms) {
    int connection = self->guest->socket;
    while (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, wait_ms) > 0) {
        ssize_t size = recv(connection, buffer_reserve(&self->received, 65536), 65536, 0);
        if (size <= 0) return false;
        self->received.size += (size_t)size;
    }
    return true;
}

static void play(visitor *self, const served *server, int64_t tick) {
    if (!self->guest && tick >= self->arrives) self->guest = guest_greet(guest_connect(server), &self->hello);
    if (!self->guest) return;
    cr_assert(receive(self, 0));
    if (roll_int(&luck, 0, 7) != 0) return;
    orr_input input = {roll_int(&luck, -127, 127), roll_int(&luck, -127, 127), roll_int(&luck, 0, 65535),
                       roll_chance(&luck, 0.75)};
    guest_send_input(self->guest, (uint32_t)tick, input);
}

static void direct(const served *server, int64_t before, int64_t now) {
    static const struct {
        int64_t tick;
        const char *request;
    } requests[] = {
        {60, "{'cmd': 'hurt', 'ship': 1, 'amount': 1000}"},
        {120, "{'cmd': 'compress'}"},
        {180, "{'cmd': 'seal_arena', 'half': 600}"},
        {280, "{'cmd': 'new_round'}"},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        if (before < requests[i].tick && requests[i].tick <= now) ADMIN(server, "%s", requests[i].request);
}

static void hold_match(served *server, visitor *visitors) {
    guest *clock = JOIN(server, .spectate = true);
    ADMIN(server, "{'cmd': 'resume'}");
    for (int64_t tick = 0; tick < MATCH_TICKS; tick = clock->state->tick) {
        direct(server, tick, guest_expect(clock, WIRE_SNAPSHOT)->state->tick);
        for (size_t i = 0; i < VISITORS; i++) play(&visitors[i], server, tick);
    }
    guest_hang_up(clock);
    serve_await_ticks(server, 20);
    kill(server->process.pid, SIGTERM);
    for (size_t i = 0; i < VISITORS; i++) {
        cr_assert_not(receive(&visitors[i], PATIENCE_S * 1000));
        guest_hang_up(visitors[i].guest);
    }
    cr_assert_eq(process_wait(&server->process).code, 0);
}

/* Returns how many entities it compared. */
static size_t compare_with_log(visitor *self, const char *log) {
    orr_error error;
    replayer *truth = replay_open(log, REPLAY_INTACT, &error);
    cr_assert_not_null(truth, "%s", error.message);
    const mirror_state *seen = self->guest->state;
    size_t entities = 0;
    byte_span frames = {self->received.data, self->received.size};
    for (byte_span body; frame_next(&frames, &body);) {
        wire_type type;
        cr_assert(mirror_receive(self->guest->mirror, body, &type, &error), "%s", error.message);
        if (type != WIRE_SNAPSHOT) continue;
        while (orr_world_tick(replay_world(truth)) < seen->tick)
            cr_assert_eq(replay_step(truth, &error), REPLAY_OK, "%s", error.message);
        entities += assert_mirrors(self->guest->mirror, replay_world(truth));
    }
    cr_assert_str_eq(seen->error.code, "shutting_down");
    cr_assert_geq(seen->tick, MATCH_TICKS);
    cr_assert(self->hello.spectate || seen->input_seq > 0, "no input of this player was applied");
    replay_close(truth);
    buffer_free(&self->received);
    return entities;
}

Test(end_to_end, every_client_s_mirror_matches_the_log_at_every_snapshot_whenever_it_joined) {
    served server = SERVE("--bots", "4", "--paused", "--set", "ship.respawn_s=0.5");
    visitor visitors[VISITORS];
    for (size_t i = 0; i < VISITORS; i++) {
        wire_hello hello = {
            .ids = true, .spectate = i % 4 == 3, .particles = i % 2, .snapshot_rate = i % 3 == 2 ? 20 : 0};
        visitors[i] = (visitor){.arrives = i == 0 ? 0 : roll_int(&luck, 0, MATCH_TICKS * 3 / 4 - 1), .hello = hello};
    }
    hold_match(&server, visitors);

    const char *log = serve_log(&server, "main");
    outcome verified = RUN(ORRERY, "replay", "--strict", log);
    cr_assert_eq(verified.code, 0, "%s%s", verified.out, verified.err);
    for (size_t i = 0; i < VISITORS; i++) cr_assert_gt(compare_with_log(&visitors[i], log), 100);
}
