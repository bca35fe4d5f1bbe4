#include "server/daemon/net/control_socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.h"

typedef int attach_function(int descriptor, const struct sockaddr_un *where);

static int attach_server(int descriptor, const struct sockaddr_un *where) {
    unlink(where->sun_path);
    /* The file takes the socket's mode, so there is no moment at which it is open to others. */
    if (fchmod(descriptor, 0600) != 0) return -1;
    return bind(descriptor, (const struct sockaddr *)where, sizeof *where);
}

static int attach_client(int descriptor, const struct sockaddr_un *where) {
    return connect(descriptor, (const struct sockaddr *)where, sizeof *where);
}

/* Sets errno on failure. */
static int open_socket(const char *folder, attach_function *attach) {
    int directory = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) return -1;
    struct sockaddr_un where = {.sun_family = AF_UNIX};
    /* An address holds about a hundred bytes. A deeper folder is reached through its descriptor. */
    if (snprintf(where.sun_path, sizeof where.sun_path, "%s/" CONTROL_SOCKET_NAME, folder) >=
        (int)sizeof where.sun_path)
        snprintf(where.sun_path, sizeof where.sun_path, "/proc/self/fd/%d/" CONTROL_SOCKET_NAME, directory);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool attached = descriptor >= 0 && attach(descriptor, &where) == 0;
    int cause = errno;
    close(directory);
    if (!attached && descriptor >= 0) close(descriptor);
    errno = cause;
    return attached ? descriptor : -1;
}

int control_socket_bind(const char *folder, orr_error *error) {
    int descriptor = open_socket(folder, attach_server);
    if (descriptor < 0) error_set(error, "%s/" CONTROL_SOCKET_NAME ": %s", folder, strerror(errno));
    return descriptor;
}

int control_socket_connect(const char *folder, orr_error *error) {
    int descriptor = open_socket(folder, attach_client);
    if (descriptor >= 0) return descriptor;
    if (errno == ENOENT || errno == ECONNREFUSED)
        error_set(error, "no server is running on %s; start `orrery serve`, or name its folder with --data", folder);
    else
        error_set(error, "%s/" CONTROL_SOCKET_NAME ": %s", folder, strerror(errno));
    return -1;
}
