/* One line from the control socket, from when it is read until its reply is sent.
 *
 * A request that needs a room's world is mailed to that room's thread, and mailed back with its reply. Each connection
 * keeps its requests in a queue and sends replies only from the front, so they may finish in any order. */
#pragma once

#include "server/daemon/control/client.h"

#define ADMIN_FIELDS_MAX 5
#define REQUEST_REF_SIZE 160

typedef struct request request;

/* Writes the members of the reply, or returns request_fail. To answer later, it sets `deferred` and returns true. */
typedef bool request_step(request *asked);
/* Acts on one room, and returns how many clients that concerned. Several rooms may be reading the order at once. */
typedef int64_t request_sweep(room *room, const void *order);

struct request {
    /* These belong to the thread that has the request. */
    const json_node *object;
    char ref[REQUEST_REF_SIZE];         /* Its "ref" as JSON, or empty. */
    const char *room_name;              /* NULL if it named none. */
    const orr_field *fields;            /* Of an admin command. */
    orr_value values[ADMIN_FIELDS_MAX]; /* Of those; ORR_NONE if left out, or for an ORR_ANY. */
    queued_command command;             /* If it is a world command. */
    overrides loaded;                   /* What the files that it names came to. */
    json_writer json;                   /* Inside the reply. */
    buffer reply;
    arena memory;
    problems problems, notes;
    bool deferred;
    request_step *run;

    /* On a room's thread only. */
    room *room;
    live_room *live; /* The same room, or NULL if it is a playback. */

    /* On the main thread only. */
    room_set *rooms;
    room_handle *handle;    /* NULL if there is no such room. */
    control_client *client; /* NULL once it has gone. */
    request *next;
    bool pipelined;                   /* Later requests need not wait for it. */
    bool away, done;                  /* With a room; ready to send. */
    bool awaits_close;                /* Of its room. */
    uint64_t awaited_reload;          /* Its number, or 0. */
    void (*returned)(request *asked); /* Called when a room has accepted it, if its client is still there. */
    struct sweep *sweep;              /* While it waits for every room. */
    int64_t swept;                    /* The sum of their answers. */
};

/* For `return request_fail(request, format, …)`. */
#define request_fail(request, ...) PROBLEM(&(request)->problems, (place){0}, __VA_ARGS__)

/* An admin command's field, which has been checked. If it was left out, these give ORR_NONE, NULL and `otherwise`. */
orr_value request_value(const request *asked, const char *field);
const char *request_text(const request *asked, const char *field);
int64_t request_integer(const request *asked, const char *field, int64_t otherwise);
bool request_names_every_room(const request *asked);
/* Fails if it has no `handle`. */
bool request_check_room(request *asked);
/* The request_step that adds nothing to the reply. */
bool request_conclude(request *asked);

/* Completes a deferred request, on the thread that has it. It is a refusal if there are problems. */
void request_finish(request *asked);
void request_finish_with(request *asked, const problems *refusal);

/* The rest are for the main thread. */
request *request_create(control_client *client);
void request_free(request *asked);
/* Takes its place in its connection's queue, and opens the reply. */
void request_enqueue(request *asked);
void request_run_here(request *asked, request_step *run);
/* For one that is back from another thread: runs its last step, unless its client has gone. */
void request_resume(request *asked);
/* Mails it to the room of its `handle`. */
void request_run_in_room(request *asked, request_step *run);
/* Mails a copy of `order` to every room, and then has `conclude` write the reply. For a request_step to return. With no
 * `act`, it only waits for the mail that went before. */
bool request_run_everywhere(request *asked, request_sweep *act, const void *order, size_t size, request_step *conclude);
/* Concludes such a request, with a note, once it waits only for rooms that are stuck. Accepts any other, and NULL. */
void request_pass_over_stuck_rooms(request *asked);
/* For a connection that has gone. Its commands stay on their way: a program may send them and leave. */
void request_abandon_all(control_client *client);
