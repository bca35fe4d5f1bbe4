#include "client/link/guest_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/file.h"

#define FILES_MAX 64

static int open_first(const address *server, int creating) {
    const char *state = getenv("XDG_STATE_HOME");
    char *folder = state && state[0] == '/' ? mem_format("%s/orrery-client", state)
                                            : path_expand_home("~/.local/state/orrery-client");
    if (creating && folder[0] == '/') file_make_folder(folder, &(orr_error){0});
    char place[ADDRESS_TEXT_SIZE];
    int descriptor = -1;
    for (int number = 1; number <= FILES_MAX && descriptor < 0 && folder[0] == '/'; number++) {
        char *path = mem_format("%s/%s.guest%d", folder, address_format(server, place), number);
        descriptor = open(path, O_RDWR | O_CLOEXEC | creating, 0600);
        if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
            close(descriptor);
            descriptor = -1;
        }
        free(path);
    }
    free(folder);
    return descriptor;
}

int guest_file_take(const address *server, char token[WIRE_TOKEN_SIZE]) {
    int descriptor = open_first(server, 0);
    ssize_t size = descriptor < 0 ? 0 : read(descriptor, token, WIRE_TOKEN_SIZE - 1);
    token[size > 0 ? size : 0] = '\0';
    token[strspn(token, "0123456789abcdef")] = '\0';
    return descriptor;
}

int guest_file_keep(const address *server, int descriptor, const char *token) {
    if (descriptor < 0) descriptor = open_first(server, O_CREAT | O_EXCL);
    bool kept = descriptor >= 0 && lseek(descriptor, 0, SEEK_SET) == 0 && dprintf(descriptor, "%s\n", token) > 0 &&
                fdatasync(descriptor) == 0;
    if (!kept)
        fprintf(stderr, "cannot keep the guest's token, so the next run will be a newcomer: %s\n", strerror(errno));
    return descriptor;
}
