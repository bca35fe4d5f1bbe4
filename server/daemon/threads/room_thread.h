/* A room's thread, with its loop, its timer and its clients' sockets. These functions are for the main thread. */
#pragma once

#include "server/daemon/room/room.h"

/* Up to five for libuv's loop, and the mailbox, the timer, the ring for batched sends and the log. */
#define ROOM_DESCRIPTORS 9

typedef struct room_thread room_thread;

/* The thread waits for its room. */
room_thread *room_thread_start(mailbox *main_inbox, hub_totals *totals, orr_error *error);
/* For the main thread to fill in and make a room with. After room_thread_open, it may touch only the `link`. */
room_host *room_thread_host(room_thread *self);
/* Hands the room over. */
void room_thread_open(room_thread *self, room *opened);

/* The last mail that a thread is sent. */
typedef struct room_ending {
    room_closure closure;
    main_job *closed; /* Once its log has been ended. */
    main_job *ended;  /* Once its connections have closed too. It should call room_thread_join. */
} room_ending;

/* The room_job for a room_ending. */
void room_thread_end(room *closing, void *data);
/* Frees a thread that has ended, or that was never given a room. */
void room_thread_join(room_thread *self);
