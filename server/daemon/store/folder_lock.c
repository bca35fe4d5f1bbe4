/* There are two locks, because a folder and its path can part while a server runs.
 *
 * The folder's is on a file inside it, and holds under any name, from any container or machine. It goes with the
 * folder if that is deleted or moved.
 *
 * The path's is on one byte of the root directory, chosen by a hash of the path. Nobody can delete that, and just the
 * processes to which the path means the same thing share it. A directory takes only read locks, which do not exclude
 * each other, so each server takes its own and then asks whether there is another. */
#include "server/daemon/store/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/error.h"
#include "host/file.h"
#include "server/daemon/store/layout.h"

static bool refuse(const char *folder, pid_t holder, orr_error *error) {
    return FAIL(error, "%s is in use by another server (process %d); stop it, or give this one its own --data", folder,
                (int)holder);
}

static bool lock_file(int fd, const char *folder, orr_error *error) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(fd, F_SETLK, &whole) == 0) return true;
    if (errno != EAGAIN && errno != EACCES) return FAIL(error, "%s: cannot lock: %s", folder, strerror(errno));
    fcntl(fd, F_GETLK, &whole);
    return refuse(folder, whole.l_pid, error);
}

bool folder_lock_renew(folder_lock *lock, const char *folder, orr_error *error) {
    disk_path path = path_of("%s/lock", folder);
    if (file_is_at(lock->file_fd, path.text)) return true;
    int fd = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0) return FAIL(error, "%s: cannot be the data folder: %s", folder, strerror(errno));
    if (!lock_file(fd, folder, error)) {
        close(fd);
        return false;
    }
    if (lock->file_fd >= 0) close(lock->file_fd);
    lock->file_fd = fd;
    return true;
}

/* Where the root cannot be locked, the folder's own lock has to do. */
static bool lock_path(int root_fd, const char *path, const char *folder, orr_error *error) {
    if (!path) return true;
    off_t offset = (off_t)(XXH3_64bits(path, strlen(path)) >> 2);
    struct flock byte = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    fcntl(root_fd, F_SETLK, &byte);
    byte.l_type = F_WRLCK;
    return fcntl(root_fd, F_GETLK, &byte) != 0 || byte.l_type == F_UNLCK || refuse(folder, byte.l_pid, error);
}

bool folder_lock_take(folder_lock *lock, const char *folder, orr_error *error) {
    if (!folder_lock_renew(lock, folder, error)) return false;
    lock->path_fd = open("/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* The path as given too, since a link on the way can be pointed elsewhere. */
    char *real = realpath(folder, NULL), *given = path_absolute(folder);
    bool taken = lock_path(lock->path_fd, real, folder, error) && lock_path(lock->path_fd, given, folder, error);
    free(real);
    free(given);
    return taken;
}

void folder_lock_release(folder_lock *lock) {
    if (lock->file_fd >= 0) close(lock->file_fd);
    if (lock->path_fd >= 0) close(lock->path_fd);
    *lock = FOLDER_LOCK_NONE;
}
