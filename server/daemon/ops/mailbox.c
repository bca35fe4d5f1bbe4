#include "server/daemon/ops/mailbox.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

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

void mailbox_check(mailbox *self) {
    eventfd_read(self->wakeup, &(eventfd_t){0});
    pthread_mutex_lock(&self->lock);
    mail_list taken = self->waiting;
    self->waiting = (mail_list){0};
    pthread_mutex_unlock(&self->lock);
    if (taken.first) self->arrived(self->context, &taken);
}

bool mailbox_expect(mailbox *self, uint64_t until_ns) {
    struct pollfd wakeup = {.fd = self->wakeup, .events = POLLIN};
    while (uv_hrtime() < until_ns)
        if (poll(&wakeup, 1, 0) > 0) return true;
    return false;
}

static void on_wakeup(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    mailbox_check(poll->data);
}

int mailbox_open(mailbox *self, uv_loop_t *loop, void (*arrived)(void *context, mail_list *list), void *context) {
    int wakeup = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (wakeup < 0) return uv_translate_sys_error(errno);
    *self = (mailbox){.wakeup = wakeup, .arrived = arrived, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
    uv_poll_init(loop, &self->poll, wakeup);
    self->poll.data = self;
    return uv_poll_start(&self->poll, UV_READABLE, on_wakeup);
}

void mailbox_post(mailbox *self, mail_list *list) {
    if (!list->first) return;
    pthread_mutex_lock(&self->lock);
    bool already_woken = self->waiting.first != NULL;
    move_to_end(&self->waiting, list);
    pthread_mutex_unlock(&self->lock);
    if (!already_woken) eventfd_write(self->wakeup, 1);
}

void mailbox_close(mailbox *self) {
    if (!self->arrived) return;
    assert(!self->waiting.first);
    self->arrived = NULL;
    uv_close((uv_handle_t *)&self->poll, NULL);
    close(self->wakeup);
}
