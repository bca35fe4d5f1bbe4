/* One line from the control socket, while it is being carried out. */
#pragma once

#include "server/control/client.h"

#define ADMIN_FIELDS_MAX 3

typedef struct request {
    room_set *rooms;
    control_client *client;
    const json_node *object;
    char ref[REQUEST_REF_SIZE];
    const char *room_name;              /* NULL if it named none. */
    room *room;                         /* NULL if there is no such room. */
    live_room *live;                    /* The same room, or NULL if it is a playback. */
    orr_value values[ADMIN_FIELDS_MAX]; /* Of the command's fields; ORR_NONE if left out, or for an ORR_ANY. */
    json_writer json;                   /* Inside the reply. */
    arena memory;
    problems problems;
} request;

/* For `return request_fail(request, format, …)`. */
#define request_fail(request, ...) PROBLEM(&(request)->problems, (place){0}, __VA_ARGS__)
