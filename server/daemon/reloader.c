#include "server/daemon/reloader.h"

#include <stdlib.h>

#include "host/file.h"
#include "server/ops/systemd.h"

typedef struct reading {
    uv_work_t work;
    reloader *owner; /* Off the loop, only its reader may be read. */
    reload_files files;
} reading;

static bool check_secret_files(const server_settings *server, orr_error *error) {
    const char *paths[] = {server->password_file, server->spectator_password_file, server->ticket_key_file};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (!file_check_rereadable(paths[i], error)) return false;
    return true;
}

static void read_files(uv_work_t *work) {
    reading *job = work->data;
    const settings_reader *reader = &job->owner->reader;
    reload_files *files = &job->files;
    if (!reader->read(reader->context, &files->settings, &files->problems)) return;
    orr_error error;
    const server_settings *server = &files->settings.server;
    if (check_secret_files(server, &error)) files->gate = lobby_create_gate(server, &error);
    if (!files->gate) problems_add(&files->problems, (place){0}, "%s", error.message);
}

static void begin(reloader *self);

static void on_done(void *context, size_t set_count, const problems *refusal) {
    reloader *self = context;
    self->applying = NULL;
    systemd_ready(refusal->count == 0 ? "serving" : "serving; the last reload was refused");
    self->done++;
    control_reloaded(self->control, self->done, set_count, refusal);
    if (self->done < self->wanted) begin(self);
}

static void on_read(uv_work_t *work, int status) {
    (void)status;
    reading *job = work->data;
    reloader *self = job->owner;
    if (self->stopped)
        reload_files_free(&job->files);
    else
        self->applying = reload_create(&self->target, &job->files, self->done + 1, on_done, self);
    free(job);
    reloader_tend(self);
}

static void begin(reloader *self) {
    systemd_reloading();
    reading *job = mem_alloc(1, sizeof *job);
    *job = (reading){.work.data = job, .owner = self};
    uv_queue_work(self->loop, &job->work, read_files, on_read);
}

uint64_t reloader_ask(reloader *self) {
    bool idle = self->done == self->wanted;
    /* The one under way may have read the files before they were last saved. */
    self->wanted = self->done + (idle ? 1 : 2);
    if (idle) begin(self);
    return self->wanted;
}

void reloader_tend(reloader *self) {
    if (self->applying) reload_continue(self->applying);
}

void reloader_stop(reloader *self) {
    self->stopped = true;
    if (self->applying) reload_abandon(self->applying);
    self->applying = NULL;
}

