/* A TCP connection to a server, for liborrery-client. After a drop it connects again, and the client reclaims
 * its ship. Made for a polling loop; after link_open, only link_wait blocks.
 *
 *     link_update(link);
 *     orrc_steer(link_client(link), &input, now_s);
 *     draw(orrc_frame(link_client(link), now_s));
 *     link_flush(link);
 */
#pragma once

#include "client/core/client.h"
#include "host/address.h"

typedef struct client_link client_link;

typedef struct link_options {
    address address;
    wire_hello hello;
    bool lists_rooms; /* Ask for the list of rooms, in place of joining one. */
    bool skim;        /* Count snapshots and do not decode them, as a load test wants. */
    buffer *capture;  /* Borrowed, or NULL. Every frame received is appended to it. */
    bool reconnect;   /* Keep trying, at first and after a drop, until the server refuses for good. */
    bool silent;      /* Send no pings, and so never give up on a quiet server. */
    bool keeps_guest; /* Be the same guest as in the last run (guest_file.h). */
} link_options;

typedef enum link_phase {
    LINK_CONNECTING,
    LINK_JOINED,
    LINK_RECONNECTING, /* It has been joined before. */
    LINK_CLOSED        /* For good. */
} link_phase;

typedef struct link_status {
    link_phase phase;
    /* Why the last attempt or connection ended: the server's error, or the codes "unreachable", "lost" and
     * "bad_server". Empty while joined. */
    wire_error problem;
    double bytes_per_s; /* Received, over the last second or so. */
    uint64_t bytes_received;
} link_status;

/* NULL if the host cannot be found. */
client_link *link_open(const link_options *options, orr_error *error);
/* Frees the ship at once, where closing alone leaves it waiting. Blocks for a moment; close the link afterwards. */
void link_leave(client_link *link);
void link_close(client_link *link);

/* Does whatever is due, and gives the client all that has arrived. */
void link_update(client_link *link);
/* The same for only the next message. False when there is none for now. */
bool link_next(client_link *link, wire_type *type);
/* After link_next has returned false: sleeps until it may have more to do, for `seconds` at most. */
void link_wait(const client_link *link, double seconds);
/* For a caller with its own event loop: the socket, or -1. It changes only in link_next. */
int link_socket(const client_link *link);
/* The address stays the same for the link's life. */
const link_status *link_read(const client_link *link);
/* It lasts as long as the link. Follow whatever gives it bytes to send with link_flush. */
orrc_client *link_client(const client_link *link);
void link_flush(client_link *link);
/* For a caller that gives the client times of its own, and not clock_now_s. */
void link_set_time(client_link *link, double now_s);

/* Without prediction. Returns the input's sequence number. An input holds until the next, so one equal to the last is
 * not sent: call this every frame. The last input is sent again after reconnecting. */
uint32_t link_send_input(client_link *link, const orr_input *input);
