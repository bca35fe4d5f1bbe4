#include "server/room/mailbox.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static void move_to_end(mail_list *to, mail_list *from) {
    *(to->first ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    *from = (mail_list){0};
}

mail *mail_add(mail_list *list, const void *data, size_t size) {
    mail *added = mem_alloc(1, sizeof *added + size);
    if (size > 0) memcpy(added->data, data, size);
    move_to_end(list, &(mail_list){added, added});
    return added;
}

void mail_deliver(mail_list *list, struct room *room) {
    mail *next = list->first;
    *list = (mail_list){0};
    for (mail *item; (item = next); free(item)) {
        next = item->next;
        if (item->for_room)
            item->for_room(room, item->data);
        else
            item->for_main(item->sender, item->data);
    }
}

int mailbox_open(mailbox *self, uv_loop_t *loop, uv_async_cb arrived, void *owner) {
    *self = (mailbox){.wakeup.data = owner, .lock = PTHREAD_MUTEX_INITIALIZER};
    return uv_async_init(loop, &self->wakeup, arrived);
}

void mailbox_post(mailbox *self, mail_list *list) {
    if (!list->first) return;
    pthread_mutex_lock(&self->lock);
    move_to_end(&self->waiting, list);
    pthread_mutex_unlock(&self->lock);
    uv_async_send(&self->wakeup);
}

mail_list mailbox_take(mailbox *self) {
    pthread_mutex_lock(&self->lock);
    mail_list taken = self->waiting;
    self->waiting = (mail_list){0};
    pthread_mutex_unlock(&self->lock);
    return taken;
}

void mailbox_close(mailbox *self) {
    assert(!self->waiting.first);
    uv_close((uv_handle_t *)&self->wakeup, NULL);
}
