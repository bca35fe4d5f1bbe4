#include "server/daemon/reloader.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "host/file.h"
#include "host/watch.h"
#include "server/daemon/ops/systemd.h"
#include "server/daemon/ops/thread.h"

#define WATCH_INTERVAL_MS 100

/* It has a thread of its own, because libuv's pool aborts the process if it cannot start. */
typedef struct reading {
    pthread_t thread;
    bool has_thread;
    uv_async_t finished;
    reloader *owner; /* Off the loop, only its reader may be read. */
    reload_files files;
    file_list created_modes; /* The names of those that open rooms were created with. */
} reading;

static bool check_secret_files(const server_settings *server, orr_error *error) {
    const char *paths[] = {server->password_file, server->spectator_password_file, server->ticket_key_file};
    const char *variables[] = {"ORRERY_PASSWORD", "ORRERY_SPECTATOR_PASSWORD", "ORRERY_TICKET_KEY"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (!file_check_rereadable(paths[i], error) || !systemd_check_secret(paths[i], variables[i], error))
            return false;
    return true;
}

static bool read_created_modes(reading *job) {
    settings *read = &job->files.settings;
    read->created_modes = mem_alloc(job->created_modes.count, sizeof *read->created_modes);
    read->created_mode_count = job->created_modes.count;
    for (size_t i = 0; i < job->created_modes.count; i++)
        mode_choice_make(&read->created_modes[i], job->created_modes.paths[i], NULL, &job->files.problems);
    return job->files.problems.count == 0;
}

static void list_created_modes(const room_list *open, file_list *names) {
    for (size_t i = 0; i < open->count; i++) {
        const char *name = open->items[i]->own_mode_name;
        for (size_t known = 0; name && known < names->count; known++)
            if (strcmp(names->paths[known], name) == 0) name = NULL;
        if (!name) continue;
        names->paths = mem_grow(names->paths, &names->capacity, names->count + 1, sizeof *names->paths);
        names->paths[names->count++] = mem_text(name);
    }
}

static void read_files(reading *job) {
    const settings_reader *reader = &job->owner->reader;
    reload_files *files = &job->files;
    if (!reader->read(reader->context, &files->settings, &files->problems) || !read_created_modes(job)) return;
    orr_error error;
    const server_settings *server = &files->settings.server;
    if (check_secret_files(server, &error)) files->gate = gate_create(server, &error);
    if (!files->gate) problems_add(&files->problems, (place){0}, "%s", error.message);
}

static void *run_reading(void *data) {
    reading *job = data;
    read_files(job);
    uv_async_send(&job->finished);
    return NULL;
}

static void free_reading(uv_handle_t *finished) {
    free(finished->data);
}

static void begin(reloader *self);

static void show_refusal(room *self, void *text) {
    client_list_show_refusal(&self->clients, text);
}

static void show_outcome(const room_list *open, const problems *refusal) {
    buffer lines = {0};
    if (refusal->count > 0) buffer_append_text(&lines, "The last save was not loaded.\n");
    problems_write(refusal, &lines);
    char text[WIRE_TEXT_SIZE];
    snprintf(text, sizeof text, "%s", buffer_text(&lines));
    for (size_t i = 0; i < open->count; i++) rooms_send(open->items[i], show_refusal, text, sizeof text);
    buffer_free(&lines);
}

static void on_done(void *context, reload_changes changes, const problems *refusal) {
    reloader *self = context;
    self->applying = NULL;
    systemd_ready(refusal->count == 0 ? "serving" : "serving; the last reload was refused");
    self->done++;
    if (self->watching) show_outcome(&self->target.rooms->open, refusal);
    control_reloaded(self->control, self->done, changes, refusal);
    if (self->done < self->wanted) begin(self);
}

static void on_read(uv_async_t *finished) {
    reading *job = finished->data;
    if (job->has_thread) pthread_join(job->thread, NULL);
    reloader *self = job->owner;
    if (self->stopped)
        reload_files_free(&job->files);
    else
        self->applying = reload_create(&self->target, &job->files, self->done + 1, on_done, self);
    file_list_free(&job->created_modes);
    uv_close((uv_handle_t *)finished, free_reading);
    reloader_tend(self);
}

static void begin(reloader *self) {
    systemd_reloading();
    reading *job = mem_alloc(1, sizeof *job);
    *job = (reading){.finished.data = job, .owner = self};
    list_created_modes(&self->target.rooms->open, &job->created_modes);
    uv_async_init(self->loop, &job->finished, on_read);
    int failure = thread_try_start(&job->thread, "orrery-reload", run_reading, job);
    job->has_thread = failure == 0;
    if (job->has_thread) return;
    problems_add(&job->files.problems, (place){0}, "cannot start a thread to read the files: %s", strerror(failure));
    uv_async_send(&job->finished);
}

uint64_t reloader_ask(reloader *self) {
    bool idle = self->done == self->wanted;
    /* The one under way may have read the files before they were last saved. */
    self->wanted = self->done + (idle ? 1 : 2);
    if (idle) begin(self);
    return self->wanted;
}

static void *run_watcher(void *data) {
    for (reloader *self = data; !self->stopped; uv_sleep(WATCH_INTERVAL_MS))
        if (watch_poll()) self->saved = true;
    return NULL;
}

bool reloader_watch(reloader *self, orr_error *error) {
    int failure = thread_try_start(&self->watcher, "orrery-watch", run_watcher, self);
    self->watching = failure == 0;
    return self->watching || FAIL(error, "cannot start a thread for --watch: %s", strerror(failure));
}

void reloader_tend(reloader *self) {
    if (!self->stopped && atomic_exchange(&self->saved, false)) reloader_ask(self);
    if (self->applying) reload_continue(self->applying);
}

void reloader_stop(reloader *self) {
    self->stopped = true;
    if (self->watching) pthread_join(self->watcher, NULL);
    if (self->applying) reload_abandon(self->applying);
    self->applying = NULL;
}
