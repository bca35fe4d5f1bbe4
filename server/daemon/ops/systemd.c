#include "server/daemon/ops/systemd.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

#include "host/clock.h"
#include "host/file.h"
#include "server/daemon/ops/logger.h"

/* One datagram of KEY=VALUE lines, as sd_notify(3) describes. Returns 0 or an errno. */
static int send_datagram(const char *path, const char *message) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length >= sizeof address.sun_path) return ENAMETOOLONG;
    memcpy(address.sun_path, path, length);
    if (path[0] == '@') address.sun_path[0] = '\0'; /* The abstract namespace. */

    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0) return errno;
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
    int failure = sendto(fd, message, strlen(message), MSG_NOSIGNAL, (struct sockaddr *)&address, size) < 0 ? errno : 0;
    close(fd);
    return failure;
}

static void notify(const char *message) {
    static int last_failure;
    const char *path = getenv("NOTIFY_SOCKET");
    if (!path || !*path) return;
    int failure = send_datagram(path, message);
    if (failure && failure != last_failure)
        logger_warn(NULL, "cannot notify systemd at %s: %s", path, strerror(failure));
    last_failure = failure;
}

void systemd_ready(const char *status) {
    char message[512];
    snprintf(message, sizeof message, "READY=1\nSTATUS=%.*s", (int)strcspn(status, "\n"), status);
    notify(message);
}

void systemd_reloading(void) {
    char message[64];
    snprintf(message, sizeof message, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, uv_hrtime() / 1000);
    notify(message);
}

void systemd_stopping(void) {
    notify("STOPPING=1");
}

/* 0 if there is no watchdog, or it watches another process. */
static double watchdog_timeout_s(void) {
    const char *timeout_us = getenv("WATCHDOG_USEC");
    const char *pid = getenv("WATCHDOG_PID");
    if (!timeout_us || (pid && strtol(pid, NULL, 10) != getpid())) return 0;
    return (double)strtoull(timeout_us, NULL, 10) / 1e6;
}

void systemd_alive(void) {
    static double due_s;
    double now_s = clock_now_s();
    if (now_s < due_s) return;
    double timeout_s = watchdog_timeout_s();
    due_s = now_s + (timeout_s > 0 ? timeout_s / 4 : 60);
    if (timeout_s > 0) notify("WATCHDOG=1");
}

bool systemd_check_secret(const char *path, const char *variable, orr_error *error) {
    const char *credentials = getenv("CREDENTIALS_DIRECTORY");
    char *real = credentials ? realpath(path, NULL) : NULL;
    bool copied = real && file_same(dirname(real), credentials);
    free(real);
    const char *value = getenv(variable);
    if (!*path) copied = getenv("NOTIFY_SOCKET") && value && *value;
    return !copied ||
           FAIL(error,
                "%s: systemd copied this when the unit started, so a reload cannot see a new secret; restart "
                "the unit, or name the original file in the config",
                *path ? path : variable);
}
