/* The control socket: JSON Lines in, one reply for each in the same order, and events for those who subscribe.
 * All but control_start accept NULL, for a server without one. */
#pragma once

#include "server/daemon/control/client.h"

#define CONTROL_LINE_BYTES_MAX ((size_t)1 << 20)

typedef struct control control;

typedef struct reload_changes {
    size_t sets;  /* `set` commands that were queued. */
    size_t modes; /* Rooms whose mode has other code. */
} reload_changes;

/* It becomes the observer of the rooms, so start it before any opens and stop it once all have closed. */
control *control_start(uv_loop_t *loop, const control_host *host, orr_error *error);
void control_stop(control *self);
/* Whenever the loop is about to wait: takes up the requests that were waiting, and sends what has gathered. */
void control_turn(control *self);
/* Now and then: makes the socket again if it has been deleted, by itself or with its folder. */
void control_tend(control *self);
/* Answers those who wait for this reload, which was accepted if `refusal` is empty. */
void control_reloaded(control *self, uint64_t number, reload_changes changes, const problems *refusal);
