/* A listening TCP socket. While its owner has no place or the process no descriptor, connections wait in the kernel. */
#pragma once

#include <uv.h>

#include "host/address.h"

typedef struct listener listener;

typedef struct listener_handlers {
    void *context;
    /* Takes a non-blocking descriptor. */
    void (*accepted)(void *context, int descriptor);
    /* If not NULL, asked before each accept. */
    bool (*has_place)(void *context);
} listener_handlers;

listener *listener_open(uv_loop_t *loop, const struct sockaddr *where, listener_handlers handlers, orr_error *error);
/* With the real port, if port 0 was asked for. */
address listener_address(const listener *self);
/* No handler is called again, and it frees itself as the loop turns. Accepts NULL. */
void listener_close(listener *self);
