/* A batch borrows one of a few rings that the whole process shares, so a room holds no ring of its own, and a ring is
 * opened only when that many threads send at once. Every send is marked not to wait, so the kernel finishes it within
 * the call that submits it. Plain sends serve a small batch, and a kernel or container that refuses io_uring. */
#include "server/daemon/net/batch_send.h"

#include <assert.h>
#include <errno.h>
#include <liburing.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Below this a ring saves too little to be worth opening. */
#define BATCH_SENDS_MIN 8
#define SEND_FLAGS (MSG_NOSIGNAL | MSG_DONTWAIT)

typedef struct shared_ring {
    atomic_bool taken; /* Its taker owns the rest. */
    enum { UNOPENED, OPEN, REFUSED } state;
    struct io_uring ring;
} shared_ring;

static shared_ring rings[BATCH_RINGS_MAX];

static shared_ring *take_ring(void) {
    for (size_t i = 0; i < BATCH_RINGS_MAX; i++)
        if (!atomic_exchange(&rings[i].taken, true)) return &rings[i];
    return NULL;
}

/* The flag needs Linux 5.18, which also rules out the kernels that cannot send without waiting. */
static bool open_ring(shared_ring *shared) {
    if (shared->state == UNOPENED)
        shared->state = io_uring_queue_init(BATCH_SENDS_MAX, &shared->ring, IORING_SETUP_SUBMIT_ALL) ? REFUSED : OPEN;
    return shared->state == OPEN;
}

/* Returns how many of the first sends it made. */
static size_t send_through(shared_ring *shared, batched_send *sends, size_t count) {
    struct io_uring *ring = &shared->ring;
    for (size_t i = 0; i < count; i++) {
        struct io_uring_sqe *entry = io_uring_get_sqe(ring);
        io_uring_prep_send(entry, sends[i].descriptor, sends[i].bytes, sends[i].size, SEND_FLAGS);
        entry->user_data = i;
    }
    int status = io_uring_submit(ring);
    size_t submitted = status < 0 ? 0 : (size_t)status;
    for (size_t finished = 0; finished < submitted;) {
        struct io_uring_cqe *completion;
        if (io_uring_wait_cqe(ring, &completion) != 0) continue; /* A signal. */
        sends[completion->user_data].result = completion->res;
        io_uring_cqe_seen(ring, completion);
        finished++;
    }
    if (submitted < count) { /* The rest must not go out with a later batch. */
        io_uring_queue_exit(ring);
        shared->state = REFUSED;
    }
    return submitted;
}

ssize_t plain_send(int descriptor, const uint8_t *bytes, size_t size) {
    ssize_t sent = send(descriptor, bytes, size, SEND_FLAGS);
    return sent < 0 ? -errno : sent;
}

void batch_send(batched_send *sends, size_t count) {
    assert(count <= BATCH_SENDS_MAX);
    shared_ring *shared = count >= BATCH_SENDS_MIN ? take_ring() : NULL;
    size_t made = shared && open_ring(shared) ? send_through(shared, sends, count) : 0;
    if (shared) shared->taken = false;
    for (size_t i = made; i < count; i++)
        sends[i].result = plain_send(sends[i].descriptor, sends[i].bytes, sends[i].size);
}
