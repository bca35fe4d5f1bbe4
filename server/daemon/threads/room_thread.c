/* The loop waits for three things: mail, its clients' sockets, and one timer. Before each wait it gives the room any
 * turn that is due, does the chores, posts the room's mail and sets the timer. A room that is paused or asleep, with no
 * clients and nothing left to flush, sets none, and so costs no CPU until its next mail. */
#include "server/daemon/threads/room_thread.h"

#include <math.h>
#include <semaphore.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "server/daemon/live/requests.h"
#include "server/daemon/net/deadline_timer.h"
#include "server/daemon/ops/thread.h"

/* Timeouts and grace periods need no finer clock than this. */
#define CHORES_INTERVAL_NS 100000000
/* Chores wait this long for a tick to wake the thread, rather than wake it themselves. */
#define CHORES_SLACK_NS 25000000
/* After the last sign of work, they go on for long enough to flush the log and free what has ended. */
#define SETTLING_NS 1000000000
/* About what the disk thread takes to write a small file. */
#define SAVING_POLL_NS 250000
/* After this many spins in a row have been in vain, there are none for that many steps. */
#define LOCKSTEP_MISSES_MAX 8
#define LOCKSTEP_BACKOFF_STEPS 256
#define LOCKSTEP_SPIN_NS 150000
/* Nobody can reconnect while we are stalled, so a stall uses up no more than this of anybody's grace. */
#define TENDING_MAX_S 0.25

struct room_thread {
    room_host host; /* First, so that a room leads back here. */
    pthread_t thread;
    sem_t opened;
    uv_loop_t loop;
    uv_prepare_t before_waiting;
    deadline_timer timer;
    uint64_t timer_ns; /* What it is set to. */

    room *room; /* NULL before it opens, and once it has closed. */
    bool had_mail, resting;
    int spins_missed; /* In a row, and then also the steps that had none. */
    uint64_t chores_done_ns, settled_ns;
    main_job *ended;
};

static void post(room_thread *self, main_job *job) {
    if (job) {
        mail *sent = mail_add(&self->host.outbox, NULL, 0);
        sent->for_main = job;
        sent->sender = self->host.link.handle;
    }
    mailbox_post(self->host.link.main_inbox, &self->host.outbox);
}

static void do_chores(room_thread *self, uint64_t now_ns) {
    room *own = self->room;
    double elapsed_s = (double)(now_ns - self->chores_done_ns) / 1e9;
    self->chores_done_ns = now_ns;
    hub_sweep(self->host.hub, elapsed_s);
    if (own->methods->tend && own->methods->tend(own, fmin(elapsed_s, TENDING_MAX_S)))
        self->settled_ns = now_ns + SETTLING_NS;
    own->stirred = true;
}

static void set_timer(room_thread *self, uint64_t now_ns, uint64_t latest_ns) {
    const room *own = self->room;
    if (self->had_mail || own->ticking || own->hurried || own->clients.count > 0)
        self->settled_ns = now_ns + SETTLING_NS;
    self->resting = now_ns >= self->settled_ns;
    uint64_t deadline_ns = room_deadline_ns(own);
    uint64_t chores_ns = self->resting ? ROOM_NEVER : self->chores_done_ns + CHORES_INTERVAL_NS + CHORES_SLACK_NS;
    if (chores_ns < deadline_ns) deadline_ns = chores_ns;
    if (latest_ns < deadline_ns) deadline_ns = latest_ns;
    if (deadline_ns < now_ns) deadline_ns = now_ns;
    if (deadline_ns > self->host.link.due_ns) self->host.link.due_ns = deadline_ns;
    if (deadline_ns != self->timer_ns) deadline_timer_set(&self->timer, deadline_ns == ROOM_NEVER ? 0 : deadline_ns);
    self->timer_ns = deadline_ns;
}

/* Waking an idle core can take longer than a step does, so the thread stays awake for a program's next one. A program
 * that is slow, or a machine that is busy, makes that a waste, and then it is seldom tried. Yielding while it waits
 * would cost the room a whole time slice on a busy machine. */
static void await_next_step(room_thread *self) {
    bool came = self->spins_missed < LOCKSTEP_MISSES_MAX &&
                mailbox_expect(&self->host.link.inbox, uv_hrtime() + LOCKSTEP_SPIN_NS);
    self->spins_missed = came ? 0 : (self->spins_missed + 1) % (LOCKSTEP_MISSES_MAX + LOCKSTEP_BACKOFF_STEPS);
}

static void before_waiting(uv_prepare_t *handle) {
    room_thread *self = handle->data;
    room *own = self->room;
    room_show_life(own);
    uint64_t now_ns = uv_hrtime();
    if (self->resting) self->chores_done_ns = now_ns;
    if (now_ns - self->chores_done_ns >= CHORES_INTERVAL_NS) do_chores(self, now_ns);
    bool in_lockstep = own->hurried && own->steps_owed > 0;
    if (now_ns >= room_deadline_ns(own)) room_turn(own, now_ns);
    if (self->had_mail || self->host.outbox.first) room_publish(own);
    bool saving = own->methods->saving && own->methods->saving(own);
    if (!saving) post(self, NULL);
    room_show_life(own);
    set_timer(self, now_ns, saving ? uv_hrtime() + SAVING_POLL_NS : ROOM_NEVER);
    self->had_mail = false;
    if (in_lockstep && !own->hurried && !saving) await_next_step(self);
}

/* The turn comes when the loop has read all that was waiting, so that no input misses a tick that it was in time for.
 */
static void on_timer(void *context) {
    ((room_thread *)context)->timer_ns = ROOM_NEVER;
}

static void on_mail(void *context, mail_list *arrived) {
    room_thread *self = context;
    self->had_mail = true;
    room_show_life(self->room);
    mail_deliver(arrived, self->room);
}

void room_thread_end(room *closing, void *data) {
    room_thread *self = (room_thread *)closing->host;
    const room_ending *ending = data;
    room_close(closing, &ending->closure);
    self->room = NULL;
    self->ended = ending->ended;
    post(self, ending->closed);
    uv_prepare_stop(&self->before_waiting);
    deadline_timer_close(&self->timer);
    uv_unref((uv_handle_t *)&self->host.link.inbox.poll);
}

static void *run(void *context) {
    room_thread *self = context;
    sem_wait(&self->opened);
    if (!self->room) return NULL;
    char name[16];
    snprintf(name, sizeof name, "room-%.10s", self->room->name);
    pthread_setname_np(pthread_self(), name);
    self->had_mail = self->resting = true;
    uv_prepare_start(&self->before_waiting, before_waiting);
    mailbox_check(&self->host.link.inbox);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    post(self, self->ended);
    return NULL;
}

/* On the main thread, which may until now have been waking the loop. */
static void destroy(room_thread *self) {
    mailbox_close(&self->host.link.inbox);
    deadline_timer_close(&self->timer);
    uv_close((uv_handle_t *)&self->before_waiting, NULL);
    hub_destroy(self->host.hub);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    sem_destroy(&self->opened);
    free(self);
}

static bool succeeded(int status, orr_error *error) {
    return status == 0 || FAIL(error, "cannot start a room's thread: %s", uv_strerror(status));
}

room_thread *room_thread_start(mailbox *main_inbox, hub_totals *totals, orr_error *error) {
    room_thread *self = mem_alloc(1, sizeof *self);
    if (!succeeded(uv_loop_init(&self->loop), error)) {
        free(self);
        return NULL;
    }
    room_link *link = &self->host.link;
    *link = (room_link){.main_inbox = main_inbox, .summary_lock = PTHREAD_MUTEX_INITIALIZER, .due_ns = ROOM_NEVER};
    sem_init(&self->opened, 0, 0);
    uv_prepare_init(&self->loop, &self->before_waiting);
    self->before_waiting.data = self;
    self->host.hub =
        hub_create(&self->loop, totals, &self->host.settings, (hub_handlers){NULL, requests_take, requests_end});
    if (succeeded(mailbox_open(&link->inbox, &self->loop, on_mail, self), error) &&
        deadline_timer_open(&self->timer, &self->loop, on_timer, self, error) &&
        succeeded(-thread_try_start(&self->thread, "room", run, self), error))
        return self;
    destroy(self);
    return NULL;
}

room_host *room_thread_host(room_thread *self) {
    return &self->host;
}

void room_thread_open(room_thread *self, room *opened) {
    self->room = opened;
    sem_post(&self->opened);
}

void room_thread_join(room_thread *self) {
    sem_post(&self->opened);
    pthread_join(self->thread, NULL);
    destroy(self);
}
