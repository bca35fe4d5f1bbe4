/* One plain HTTP request that never blocks, for the Agones sidecar and `orrery health`. */
#pragma once

#include <sys/socket.h>

#include "base/buffer.h"
#include "sim/orrery.h"

#define FETCH_RESPONSE_BYTES_MAX (1024 * 1024)

typedef enum fetch_state { FETCH_IDLE, FETCH_WAITING, FETCH_ANSWERED, FETCH_FAILED } fetch_state;

/* Starts as {0}, and can be used again and again. */
typedef struct fetch {
    fetch_state state;
    int status;       /* Once answered. */
    const char *body; /* Once answered, until the next request. */
    orr_error error;  /* Once failed. */

    int fd;
    double deadline_s;
    buffer unsent, received;
} fetch;

/* `json` is the body, or NULL for none. */
void fetch_begin(fetch *fetch, const struct sockaddr *address, const char *method, const char *path, const char *json,
                 double timeout_s);
/* Does what can be done at once. Reports an answer or a failure once, and is idle after that. */
fetch_state fetch_poll(fetch *fetch);
/* Blocks until the answer or the failure. */
fetch_state fetch_wait(fetch *fetch);
/* Abandons any request. */
void fetch_free(fetch *fetch);
