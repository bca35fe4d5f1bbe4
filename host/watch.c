#include "host/watch.h"

#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"

/* All zeros for a file that is missing. */
typedef struct file_stamp {
    int64_t inode, size, changed_s, changed_ns;
} file_stamp;

typedef struct watched_file {
    char *path;
    file_stamp stamp;
} watched_file;

/* One list for the process, since a game's files are read from many places and on several threads. */
static struct {
    pthread_mutex_t lock;
    bool started, changed;
    watched_file *files;
    size_t count, capacity;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER};

static file_stamp stamp_of(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) return (file_stamp){0};
    return (file_stamp){(int64_t)about.st_ino, about.st_size, about.st_ctim.tv_sec, about.st_ctim.tv_nsec};
}

void watch_start(void) {
    watch.started = true;
}

bool watch_is_on(void) {
    return watch.started;
}

void watch_file(const char *path) {
    if (!watch.started) return;
    file_stamp stamp = stamp_of(path);
    pthread_mutex_lock(&watch.lock);
    size_t index = 0;
    while (index < watch.count && strcmp(watch.files[index].path, path) != 0) index++;
    if (index == watch.count) {
        watch.files = mem_grow(watch.files, &watch.capacity, watch.count + 1, sizeof *watch.files);
        watch.files[watch.count++] = (watched_file){mem_text(path), stamp};
    }
    pthread_mutex_unlock(&watch.lock);
}

bool watch_poll(void) {
    bool still = true;
    pthread_mutex_lock(&watch.lock);
    for (size_t i = 0; i < watch.count; i++) {
        const char *path = watch.files[i].path;
        pthread_mutex_unlock(&watch.lock); /* Nobody else should wait for the disk. */
        file_stamp stamp = stamp_of(path);
        pthread_mutex_lock(&watch.lock);
        still &= memcmp(&stamp, &watch.files[i].stamp, sizeof stamp) == 0;
        watch.files[i].stamp = stamp;
    }
    bool saved = watch.changed && still;
    watch.changed = !still;
    pthread_mutex_unlock(&watch.lock);
    return saved;
}
