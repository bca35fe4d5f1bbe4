#include "server/daemon/store/retention.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/clock.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/kept_files.h"
#include "server/daemon/store/kept_settings.h"
#include "server/daemon/store/layout.h"

#define SWEEP_EVERY_S_MAX 600

typedef struct limits {
    uint64_t files, bytes;
    double age_s;
} limits;

struct retention {
    worker_job sweep;
    worker *sweeper;
    const char *data_folder;
    pthread_mutex_t limits_lock; /* Room threads take it, so it is never held over a call to the disk. */
    limits limits;
    pthread_mutex_t closed_rooms_lock;
};

/* A log, and the room that it is in. */
typedef struct candidate {
    room_log log;
    const char *room;
} candidate;

typedef struct candidates {
    candidate *items; /* Oldest first. */
    size_t count, capacity;
    uint64_t bytes;
} candidates;

static limits current_limits(retention *self) {
    pthread_mutex_lock(&self->limits_lock);
    limits now = self->limits;
    pthread_mutex_unlock(&self->limits_lock);
    return now;
}

static bool any_is_set(limits keep) {
    return keep.files || keep.bytes || keep.age_s > 0;
}

static void add_logs_of(const retention *self, const char *room, candidates *all) {
    disk_path folder = layout_room_folder(self->data_folder, room);
    room_logs logs;
    layout_list_logs(folder.text, &logs, &(orr_error){0});
    all->items = mem_grow(all->items, &all->capacity, all->count + logs.count, sizeof *all->items);
    for (size_t i = 0; i < logs.count; i++) {
        if (logs.items[i].set_aside && i + 1 < logs.count) {
            free(logs.items[i].path);
            continue;
        }
        all->items[all->count++] = (candidate){logs.items[i], room};
        all->bytes += logs.items[i].bytes;
    }
    free(logs.items);
}

static void candidates_free(candidates *all) {
    for (size_t i = 0; i < all->count; i++) free(all->items[i].log.path);
    free(all->items);
}

/* Ask about each in turn, oldest first. */
static bool is_past_limits(candidates *all, size_t index, limits keep) {
    const room_log *log = &all->items[index].log;
    bool past = (keep.files && all->count - index > keep.files) || (keep.bytes && all->bytes > keep.bytes) ||
                (keep.age_s > 0 && difftime(time(NULL), log->modified.tv_sec) > keep.age_s);
    all->bytes -= log->bytes;
    return past;
}

static void delete_log(const candidate *old) {
    if (unlink(old->log.path) == 0)
        logger_info(old->room, "deleted the old log %s", old->log.path);
    else if (errno != ENOENT) /* The sweeper and a syncer may both find it old. */
        logger_warn(old->room, "cannot delete the old log %s: %s", old->log.path, strerror(errno));
}

/* Returns whether any was old. */
static bool prune_open_room(const retention *self, const char *room, limits keep, uint64_t spare_from) {
    if (!any_is_set(keep)) return false;
    candidates all = {0};
    bool pruned = false;
    add_logs_of(self, room, &all);
    for (size_t i = 0; i + 1 < all.count && all.items[i].log.number < spare_from; i++) {
        if (!is_past_limits(&all, i, keep)) continue;
        delete_log(&all.items[i]);
        pruned = true;
    }
    candidates_free(&all);
    return pruned;
}

void retention_prune_room(retention *self, const char *room, uint64_t synced) {
    if (prune_open_room(self, room, current_limits(self), synced)) retention_sweep_soon(self);
}

static void remove_if_no_logs(const char *folder) {
    room_logs logs;
    if (layout_list_logs(folder, &logs, &(orr_error){0}) && logs.count == 0) {
        kept_settings_remove(layout_settings_path(folder, 0).text);
        unlink(path_of("%s/" LAYOUT_OLD_SEATS, folder).text);
        unlink(path_of("%s/" LAYOUT_CLOSED, folder).text);
        rmdir(folder); /* It stays if somebody has put other files there. */
    }
    room_logs_free(&logs);
}

static void delete_if_still_closed(retention *self, const candidate *old) {
    disk_path folder = layout_room_folder(self->data_folder, old->room);
    retention_pause(self);
    if (layout_is_closed(folder.text)) {
        delete_log(old);
        remove_if_no_logs(folder.text);
    }
    retention_resume(self);
}

static int by_age(const void *a, const void *b) {
    const room_log *first = &((const candidate *)a)->log, *second = &((const candidate *)b)->log;
    if (first->modified.tv_sec != second->modified.tv_sec)
        return first->modified.tv_sec < second->modified.tv_sec ? -1 : 1;
    if (first->modified.tv_nsec != second->modified.tv_nsec)
        return first->modified.tv_nsec < second->modified.tv_nsec ? -1 : 1;
    return strcmp(first->path, second->path);
}

/* An earlier release may have promised it the limits to itself, and an upgrade must not delete what that kept. */
static void prune_old_closed_room(retention *self, const char *room, limits keep) {
    candidates all = {0};
    add_logs_of(self, room, &all);
    for (size_t i = 0; i < all.count; i++)
        if (is_past_limits(&all, i, (limits){.age_s = keep.age_s})) delete_if_still_closed(self, &all.items[i]);
    candidates_free(&all);
}

static void sweep(worker_job *job) {
    retention *self = (retention *)job;
    limits keep = current_limits(self);
    if (!any_is_set(keep)) return;
    /* Logs grow old by themselves, even while every room is paused. */
    if (keep.age_s > 0)
        worker_set_timer(self->sweeper, job, clock_now_s() + fmin(keep.age_s / 4 + 1, SWEEP_EVERY_S_MAX));

    room_names rooms;
    layout_list_rooms(self->data_folder, &rooms, &(orr_error){0});
    candidates closed = {0};
    for (size_t i = 0; i < rooms.count; i++) {
        disk_path folder = layout_room_folder(self->data_folder, rooms.items[i]);
        if (layout_closed_long_ago(folder.text))
            prune_old_closed_room(self, rooms.items[i], keep);
        else if (layout_is_closed(folder.text))
            add_logs_of(self, rooms.items[i], &closed);
        else
            prune_open_room(self, rooms.items[i], (limits){.age_s = keep.age_s}, UINT64_MAX);
    }
    if (closed.count) qsort(closed.items, closed.count, sizeof *closed.items, by_age);
    for (size_t i = 0; i < closed.count; i++)
        if (is_past_limits(&closed, i, keep)) delete_if_still_closed(self, &closed.items[i]);
    candidates_free(&closed);
    free(rooms.items);
    kept_files_sweep(self->data_folder);
}

retention *retention_create(worker *sweeper, const char *data_folder) {
    retention *self = mem_alloc(1, sizeof *self);
    *self = (retention){
        {sweep}, sweeper, data_folder, PTHREAD_MUTEX_INITIALIZER, .closed_rooms_lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

void retention_destroy(retention *self) {
    free(self);
}

void retention_sweep_soon(retention *self) {
    worker_set_timer(self->sweeper, &self->sweep, 0);
}

void retention_configure(retention *self, const recorder_options *options) {
    limits keep = {options->keep_files, options->keep_bytes, options->keep_s};
    pthread_mutex_lock(&self->limits_lock);
    bool changed =
        keep.files != self->limits.files || keep.bytes != self->limits.bytes || keep.age_s != self->limits.age_s;
    self->limits = keep;
    pthread_mutex_unlock(&self->limits_lock);
    if (changed) retention_sweep_soon(self);
}

void retention_pause(retention *self) {
    pthread_mutex_lock(&self->closed_rooms_lock);
}

void retention_resume(retention *self) {
    pthread_mutex_unlock(&self->closed_rooms_lock);
}
