/* How the main thread and a room's thread talk. Mail is a function to call on the other thread, and a copy of its
 * argument. It arrives in the order sent, and whatever the argument points to goes with it. */
#pragma once

#include <pthread.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

struct room;
struct room_handle;

typedef void room_job(struct room *room, void *data);          /* Runs on the room's thread. */
typedef void main_job(struct room_handle *sender, void *data); /* Runs on the main thread. */

typedef struct mail {
    struct mail *next;
    room_job *for_room; /* Either this, or the next two. */
    main_job *for_main;
    struct room_handle *sender;
    alignas(max_align_t) unsigned char data[];
} mail;

/* Starts as {0}, and belongs to one thread. */
typedef struct mail_list {
    mail *first, *last;
} mail_list;

/* Appends mail with a copy of `data`, for the caller to address. */
mail *mail_add(mail_list *list, const void *data, size_t size);
/* Empties the list, running each job. `room` is for those that are for a room. */
void mail_deliver(mail_list *list, struct room *room);

/* It has an eventfd of its own, because uv_async spins when the thread that it wakes has pre-empted the sender. */
typedef struct mailbox {
    uv_poll_t poll;
    int wakeup;
    void (*arrived)(void *context, mail_list *list); /* NULL unless it is open. */
    void *context;
    pthread_mutex_t lock;
    mail_list waiting;
} mailbox;

/* `arrived` is called on the loop, and empties the list. Returns 0 or a libuv error. */
int mailbox_open(mailbox *self, uv_loop_t *loop, void (*arrived)(void *context, mail_list *list), void *context);
/* From any thread. Empties the list, all of which then arrives together. */
void mailbox_post(mailbox *self, mail_list *list);
/* Takes any mail now, without waiting for the loop. */
void mailbox_check(mailbox *self);
/* Spins until there is mail or the time is up, and says which. It takes none of the mail. */
bool mailbox_expect(mailbox *self, uint64_t until_ns);
/* Once nothing more will be posted. Harmless if it is not open. */
void mailbox_close(mailbox *self);
