#include "server/daemon/store/syncing.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/file.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/kept_settings.h"
#include "server/daemon/store/layout.h"

typedef struct sync_job {
    worker_job job;
    syncing *owner;
    sync_request request;
} sync_job;

void sync_request_free(sync_request *request) {
    free(request->log);
    free(request->settings);
    for (size_t i = 0; i < request->outdated_count; i++) free(request->outdated[i]);
    *request = (sync_request){0};
}

static bool check_synced(bool synced, const char *path, orr_error *error) {
    return synced || FAIL(error, "%s: cannot sync: %s", path, strerror(errno));
}

/* The room's folder may be as new as its log. */
static bool sync_folders(const syncing *self, orr_error *error) {
    disk_path rooms = path_of("%s/..", self->folder);
    return check_synced(layout_sync_folder(self->folder) && layout_sync_folder(rooms.text), self->folder, error);
}

static bool carry_out(syncing *self, const sync_request *request, orr_error *error) {
    if (!check_synced(file_sync(request->log), request->log, error)) return false;
    if (request->log_is_new && !sync_folders(self, error)) return false;
    outbox_deliver(self->outbox, request->effects, self->folder, self->room);
    if (request->settings &&
        !kept_settings_write_safe_copy(layout_settings_path(self->folder, 0).text, request->settings, error))
        return false;
    for (size_t i = 0; i < request->outdated_count; i++) kept_settings_remove(request->outdated[i]);
    if (request->prunes) retention_prune_room(self->disk->retention, self->room, request->number);
    return true;
}

static void run(worker_job *job) {
    syncing *self = ((sync_job *)job)->owner;
    sync_request *request = &((sync_job *)job)->request;
    pthread_mutex_lock(&self->lock);
    if (self->unbegun == (sync_job *)job) self->unbegun = NULL;
    pthread_mutex_unlock(&self->lock);

    /* After one failure the kernel forgets the pages, and a later sync of that file would succeed without them. */
    orr_error error;
    if (self->failed_file != request->file && !carry_out(self, request, &error)) {
        bool gone = access(request->log, F_OK) != 0; /* The writer reports that. */
        if (!gone) logger_error(self->room, "%s. The match goes on in a new log", error.message);
        self->errors += !gone;
        self->failed_file = request->file;
    }
    self->queued--;
    sync_request_free(request);
    free(job);
}

/* One that has not begun yet covers what was written since, too. */
static bool merge(sync_job *earlier, sync_request *request) {
    if (!earlier || earlier->request.file != request->file || request->outdated_count > 0) return false;
    if (request->settings) {
        free(earlier->request.settings);
        earlier->request.settings = request->settings;
        request->settings = NULL;
    }
    earlier->request.effects = request->effects;
    earlier->request.prunes |= request->prunes;
    sync_request_free(request);
    return true;
}

void sync_soon(syncing *self, sync_request *request) {
    pthread_mutex_lock(&self->lock);
    if (!merge(self->unbegun, request)) {
        self->unbegun = mem_copy(&(sync_job){{run}, self, *request}, 1, sizeof(sync_job));
        *request = (sync_request){0};
        self->queued++;
        worker_submit(disk_syncer(self->disk, self->room), &self->unbegun->job);
    }
    pthread_mutex_unlock(&self->lock);
}
