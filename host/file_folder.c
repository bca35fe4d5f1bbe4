#include "host/file_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/file.h"

#define CACHE_BYTES_MAX (2 * (int64_t)WIRE_FILES_SIZE_MAX)

char *file_folder_cache(void) {
    /* The XDG specification says to ignore a relative path. */
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && cache[0] == '/') return mem_format("%s/orrery/files", cache);
    return home && home[0] ? mem_format("%s/.cache/orrery/files", home) : NULL;
}

bool file_folder_read(const char *folder, const char *hash, buffer *out) {
    if (!wire_is_hash(hash)) return false;
    char *path = mem_format("%s/%s", folder, hash);
    orr_error ignored;
    bool read = file_check_rereadable(path, &ignored) && file_read(path, WIRE_FILE_SIZE_MAX, out, &ignored);
    /* The cache is trimmed by the time of access, which many file systems do not keep by themselves. */
    if (read) utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}}, 0);
    free(path);
    return read;
}

bool file_folder_has(const char *folder, const char *hash, byte_span bytes) {
    buffer kept = {0};
    bool whole = file_folder_read(folder, hash, &kept) && kept.size == bytes.size &&
                 (bytes.size == 0 || memcmp(kept.data, bytes.data, bytes.size) == 0);
    buffer_free(&kept);
    return whole;
}

bool file_folder_write(const char *folder, const char *hash, byte_span bytes, orr_error *error) {
    if (file_folder_has(folder, hash, bytes)) return true;
    char *path = mem_format("%s/%s", folder, hash);
    bool written = file_make_folder(folder, error) && file_replace(path, bytes.data, bytes.size, 0666, error);
    free(path);
    return written;
}

typedef struct cached {
    char hash[WIRE_HASH_SIZE];
    int64_t size, used_s;
} cached;

static int by_use(const void *a, const void *b) {
    int64_t first = ((const cached *)a)->used_s, second = ((const cached *)b)->used_s;
    return (first > second) - (first < second);
}

void file_folder_trim_cache(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    cached *files = NULL;
    size_t count = 0, capacity = 0;
    int64_t total = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct stat status;
        if (!wire_is_hash(entry->d_name) || fstatat(dirfd(listing), entry->d_name, &status, 0) != 0) continue;
        files = mem_grow(files, &capacity, count + 1, sizeof *files);
        files[count] = (cached){.size = status.st_size, .used_s = status.st_atime};
        memcpy(files[count++].hash, entry->d_name, WIRE_HASH_SIZE);
        total += status.st_size;
    }
    if (count > 0) qsort(files, count, sizeof *files, by_use);
    for (size_t i = 0; i < count && total > CACHE_BYTES_MAX; total -= files[i++].size)
        unlinkat(dirfd(listing), files[i].hash, 0);
    free(files);
    closedir(listing);
}
