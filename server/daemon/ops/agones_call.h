/* One kind of request to the Agones sidecar. Each kind has its own connection, so a slow one cannot hold up the health
 * pings. */
#pragma once

#include <netinet/in.h>

#include "proto/json/reader.h"
#include "server/daemon/ops/fetch.h"

typedef struct agones_call {
    const struct sockaddr_in *sidecar;
    const char *method, *path;
    fetch fetch;
    double due_s; /* A second after it last began. Zero it to go sooner. */
    bool failing;
} agones_call;

/* False if it is under way, or not yet due. `json` is the body, or NULL. */
bool agones_call_begin(agones_call *call, const char *json);
/* The status of an answer that has just come, -1 for a failure, or else 0. A run of failures is logged once. */
int agones_call_collect(agones_call *call);
/* NULL if it is not JSON. */
const json_node *agones_call_answer(const agones_call *call, arena *memory);
/* The text of a member, which is how 64-bit numbers come too; empty if there is none. */
const char *agones_text(const json_node *object, const char *key);
