/* For LD_PRELOAD: a disk that takes 30 ms over each sync, one at a time. With SYNC_FAILS set, each one fails. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t disk = PTHREAD_MUTEX_INITIALIZER;

__attribute__((visibility("default"))) int fdatasync(int fildes) {
    (void)fildes;
    pthread_mutex_lock(&disk);
    usleep(30000);
    pthread_mutex_unlock(&disk);
    if (!getenv("SYNC_FAILS")) return 0;
    errno = EIO;
    return -1;
}
