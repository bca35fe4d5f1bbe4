#include "server/daemon/net/deadline_timer.h"

#include <errno.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/error.h"

static void on_expiry(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    deadline_timer *timer = poll->data;
    uint64_t expiries;
    if (read(timer->descriptor, &expiries, sizeof expiries) > 0) timer->ring(timer->context);
}

bool deadline_timer_open(deadline_timer *timer, uv_loop_t *loop, void (*ring)(void *context), void *context,
                         orr_error *error) {
    int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (descriptor < 0) return FAIL(error, "cannot create a timer: %s", strerror(errno));
    *timer = (deadline_timer){.descriptor = descriptor, .ring = ring, .context = context};
    uv_poll_init(loop, &timer->poll, descriptor);
    timer->poll.data = timer;
    uv_poll_start(&timer->poll, UV_READABLE, on_expiry);
    return true;
}

void deadline_timer_set(deadline_timer *timer, uint64_t deadline_ns) {
    struct itimerspec when = {
        .it_value = {.tv_sec = (time_t)(deadline_ns / 1000000000), .tv_nsec = (long)(deadline_ns % 1000000000)}};
    timerfd_settime(timer->descriptor, TFD_TIMER_ABSTIME, &when, NULL);
}

void deadline_timer_close(deadline_timer *timer) {
    if (!timer->ring) return;
    timer->ring = NULL;
    uv_close((uv_handle_t *)&timer->poll, NULL);
    close(timer->descriptor);
}
