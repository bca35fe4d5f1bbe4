#include "server/daemon/store/layout.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/file.h"
#include "server/daemon/settings/settings.h"

#define LOG_EXTENSION ".orrlog"
#define MIB (1024.0 * 1024)
#define RESERVE_BYTES_MAX (128 * MIB)
#define RESERVE_SHARE_MAX 0.125

static bool names_a_room(const char *name) {
    return settings_check_room_name(name, &(orr_error){0});
}

disk_path path_of(const char *format, ...) {
    disk_path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

disk_path layout_room_folder(const char *data_folder, const char *room) {
    assert(names_a_room(room)); /* So it means nothing in a path. */
    return path_of("%s/rooms/%s", data_folder, room);
}

/* The number orders the logs, because a clock can be set back. The time is for people. */
disk_path layout_log_path(const char *room_folder, uint64_t number) {
    char stamp[32];
    struct tm parts;
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    return path_of("%s/%06" PRIu64 "-%s" LOG_EXTENSION, room_folder, number, stamp);
}

disk_path layout_settings_path(const char *room_folder, uint64_t number) {
    return number ? path_of("%s/%06" PRIu64 "-set-aside.json", room_folder, number)
                  : path_of("%s/settings.json", room_folder);
}

/* 0 for any other name, such as that of a copy somebody made. */
static uint64_t log_number(const char *name) {
    size_t digits = strspn(name, "0123456789");
    if (digits < 6 || digits > 18 || name[digits] != '-') return 0;
    const char *stamp = name + digits + 1;
    return strcmp(stamp + strspn(stamp, "0123456789TZ"), LOG_EXTENSION) == 0 ? strtoull(name, NULL, 10) : 0;
}

bool layout_check_space(const char *folder, size_t size, double reserve_left, orr_error *error) {
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0) return true; /* Not all file systems have a size. */
    double reserve = fmin(RESERVE_BYTES_MAX, RESERVE_SHARE_MAX * (double)disk.f_blocks * (double)disk.f_frsize);
    double available = (double)disk.f_bavail * (double)disk.f_frsize;
    return available - (double)size >= reserve * reserve_left ||
           FAIL(error, "%s: %s, which has %.1f MiB free, since logs leave %.1f MiB for results and bans", folder,
                strerror(ENOSPC), available / MIB, reserve / MIB);
}

bool layout_sync_folder(const char *path) {
    return file_sync(path) || errno == EINVAL;
}

typedef void entry_taker(const char *path, const char *name, const struct stat *status, void *list);

static bool each_entry(const char *folder, entry_taker *take, void *list, orr_error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0) return errno == ENOENT || FAIL(error, "%s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        disk_path path = path_of("%s/%s", folder, entries[i]->d_name);
        struct stat status;
        if (stat(path.text, &status) == 0) take(path.text, entries[i]->d_name, &status, list);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static void take_room(const char *path, const char *name, const struct stat *status, void *list) {
    (void)path;
    room_names *names = list;
    if (!S_ISDIR(status->st_mode) || !names_a_room(name)) return;
    names->items = mem_grow(names->items, &names->capacity, names->count + 1, sizeof *names->items);
    memcpy(names->items[names->count++], name, strlen(name) + 1);
}

static void take_log(const char *path, const char *name, const struct stat *status, void *list) {
    room_logs *logs = list;
    uint64_t number = log_number(name);
    if (!number || !S_ISREG(status->st_mode)) return;
    logs->items = mem_grow(logs->items, &logs->capacity, logs->count + 1, sizeof *logs->items);
    logs->items[logs->count++] = (room_log){mem_text(path), number, (uint64_t)status->st_size, status->st_mtim};
}

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

static int by_number(const void *a, const void *b) {
    const room_log *first = a, *second = b;
    if (first->number == second->number) return strcmp(first->path, second->path);
    return first->number < second->number ? -1 : 1;
}

bool layout_list_rooms(const char *data_folder, room_names *names, orr_error *error) {
    *names = (room_names){0};
    bool listed = each_entry(path_of("%s/rooms", data_folder).text, take_room, names, error);
    if (names->count) qsort(names->items, names->count, sizeof *names->items, by_name);
    return listed;
}

bool layout_list_logs(const char *room_folder, room_logs *logs, orr_error *error) {
    *logs = (room_logs){0};
    bool listed = each_entry(room_folder, take_log, logs, error);
    if (logs->count) qsort(logs->items, logs->count, sizeof *logs->items, by_number);
    for (size_t i = 0; i < logs->count; i++)
        logs->items[i].set_aside = access(layout_settings_path(room_folder, logs->items[i].number).text, F_OK) == 0;
    return listed;
}

void room_logs_free(room_logs *logs) {
    for (size_t i = 0; i < logs->count; i++) free(logs->items[i].path);
    free(logs->items);
    *logs = (room_logs){0};
}

/* -1 if there is no such file. */
static off_t size_of(const char *room_folder, const char *name) {
    struct stat status;
    return stat(path_of("%s/%s", room_folder, name).text, &status) == 0 ? status.st_size : -1;
}

bool layout_has(const char *room_folder, const char *name) {
    return size_of(room_folder, name) >= 0;
}

bool layout_is_closed(const char *room_folder) {
    return layout_has(room_folder, LAYOUT_CLOSED);
}

bool layout_closed_long_ago(const char *room_folder) {
    return size_of(room_folder, LAYOUT_CLOSED) == 0;
}

/* The file is one byte long, and that is a hole, which needs no space on a full disk. */
bool layout_mark_closed(const char *room_folder, orr_error *error) {
    disk_path path = path_of("%s/" LAYOUT_CLOSED, room_folder);
    int fd = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    bool marked = (fd >= 0 && ftruncate(fd, 1) == 0) || FAIL(error, "%s: %s", path.text, strerror(errno));
    if (fd >= 0) close(fd);
    return marked;
}
