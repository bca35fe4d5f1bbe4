/* A game client on a plain socket, which sends only what a test tells it to and reads only when asked. */
#pragma once

#include <criterion/criterion.h>

#include "client/core/mirror/mirror.h"
#include "tests/support/daemon.h"

/* A config with nothing in it that could hurt or stop a ship. */
#define EMPTY_WORLD                                                                                                \
    "--set", "asteroids.count=0", "--set", "ring.count=0", "--set", "ring.talents=0", "--set", "terrain.pieces=0", \
        "--set", "terrain.floaters=0"

typedef struct guest {
    int socket;
    buffer unread;
    mirror *mirror;
    const mirror_state *state;
} guest;

/* Guests last until the test ends. */
guest *guest_connect(const served *server);
/* With the smallest receive buffer, so that not reading is soon felt. */
guest *guest_connect_narrow(const served *server);
/* Connects and says hello. The second also waits for the welcome. */
#define GREET(server, ...) guest_greet(guest_connect(server), &(wire_hello){__VA_ARGS__})
#define JOIN(server, ...) guest_expect(GREET(server, __VA_ARGS__), WIRE_WELCOME)
guest *guest_greet(guest *self, const wire_hello *hello);
void guest_hang_up(guest *self);

/* False if the server has hung up. */
bool guest_send(guest *self, const void *bytes, size_t size);
/* Sends the frames and frees them. */
bool guest_send_frames(guest *self, buffer *frames);
void guest_send_input(guest *self, uint32_t seq, orr_input input);
void guest_send_control(guest *self, wire_control control);
/* Says `leave`, and waits for the server to hang up. */
void guest_leave(guest *self);
/* Returns once the server has read all that was sent before. */
void guest_sync(guest *self);

/* Gives the mirror the next message. False once the server has hung up. */
bool guest_read(guest *self, wire_type *type);
/* Reads up to the next message of this type, and fails on an error that is not wanted. */
guest *guest_expect(guest *self, wire_type wanted);
/* Expects this error, with `part` in its message, and then the end of the connection. */
void guest_expect_dismissal(guest *self, const char *code, const char *part);
void guest_await_tick(guest *self, int64_t tick);

/* A ship of the default room's dump, or NULL. */
const json_node *dumped_ship(const served *server, int64_t ship);
/* A sample of /metrics, by its whole name with labels; 0 if it is absent. */
double metric_value(const served *server, const char *sample);
