#include "server/daemon/alarm.h"

#include <errno.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/error.h"

static void on_expiry(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    alarm_clock *alarm = poll->data;
    uint64_t expiries;
    if (read(alarm->descriptor, &expiries, sizeof expiries) > 0) alarm->ring(alarm->context);
}

bool alarm_open(alarm_clock *alarm, uv_loop_t *loop, void (*ring)(void *context), void *context, orr_error *error) {
    int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (descriptor < 0) return FAIL(error, "cannot create a timer: %s", strerror(errno));
    *alarm = (alarm_clock){.descriptor = descriptor, .ring = ring, .context = context};
    uv_poll_init(loop, &alarm->poll, descriptor);
    alarm->poll.data = alarm;
    uv_poll_start(&alarm->poll, UV_READABLE, on_expiry);
    return true;
}

void alarm_set(alarm_clock *alarm, uint64_t deadline_ns) {
    struct itimerspec when = {
        .it_value = {.tv_sec = (time_t)(deadline_ns / 1000000000), .tv_nsec = (long)(deadline_ns % 1000000000)}};
    timerfd_settime(alarm->descriptor, TFD_TIMER_ABSTIME, &when, NULL);
}

void alarm_close(alarm_clock *alarm) {
    if (!alarm->ring) return;
    alarm->ring = NULL;
    uv_close((uv_handle_t *)&alarm->poll, NULL);
    close(alarm->descriptor);
}
