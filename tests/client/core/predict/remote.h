/* A trial's seats and pilots over real sockets, in real time. */
#pragma once

#include "client/link/link.h"
#include "tests/client/core/predict/trial.h"

/* Of the seat, only the pilot, the input, the client, the view and the tally are used. */
typedef struct remote {
    seat seat;
    client_link *link;
} remote;

/* It keeps trying to connect, also after a drop. `room` may be empty. */
void remote_open(remote *self, const char *address_text, const char *room);
void remote_close(remote *self);
/* Has each take what has come, and then a frame. */
void remotes_frame(remote *remotes, size_t count);
/* Takes 60 frames a second. */
void remotes_run(remote *remotes, size_t count, double seconds);
