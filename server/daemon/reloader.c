#include "server/daemon/reloader.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "host/watch.h"
#include "server/daemon/ops/systemd.h"
#include "server/daemon/ops/thread.h"

#define WATCH_INTERVAL_MS 100

/* What an open room was created with, if that includes a mode or content. */
typedef struct created_room {
    char name[ORR_NAME_SIZE];
    char *mode_name; /* Or NULL. */
    overrides own;
} created_room;

/* It has a thread of its own, because libuv's pool aborts the process if it cannot start. */
typedef struct reading {
    pthread_t thread;
    bool has_thread;
    uv_async_t finished;
    reloader *owner; /* Off the loop, only its reader may be read. */
    reload_files files;
    created_room *created;
    size_t created_count;
} reading;

/* Each is read once, however many rooms have it. */
static const mode_code *read_mode_of(reading *job, const created_room *room) {
    settings *read = &job->files.settings;
    if (!room->mode_name) return settings_mode(read, room->name);
    for (size_t i = 0; i < read->created_mode_count; i++) {
        const mode_code *code = read->created_modes[i].code;
        if (code && strcmp(code->given, room->mode_name) == 0) return code;
    }
    mode_choice *choice = &read->created_modes[read->created_mode_count++];
    mode_choice_make(choice, room->mode_name, NULL, &job->files.problems);
    return choice->code;
}

static bool read_created_rooms(reading *job) {
    settings *read = &job->files.settings;
    problems *found = &job->files.problems;
    read->created_modes = mem_alloc(job->created_count, sizeof *read->created_modes);
    read->created_content = mem_alloc(job->created_count, sizeof *read->created_content);
    for (size_t i = 0; i < job->created_count && found->count == 0; i++) {
        const created_room *room = &job->created[i];
        created_content *content = &read->created_content[read->created_content_count++];
        memcpy(content->room, room->name, sizeof content->room);
        settings_load_own_content(read, room->name, read_mode_of(job, room), &room->own, &content->loaded, found);
    }
    return found->count == 0;
}

static void list_created_rooms(const room_list *open, reading *job) {
    job->created = mem_alloc(open->count, sizeof *job->created);
    for (size_t i = 0; i < open->count; i++) {
        const room_handle *handle = open->items[i];
        if (!handle->own_mode_name && handle->own.count == 0) continue;
        created_room *room = &job->created[job->created_count++];
        memcpy(room->name, handle->name, sizeof room->name);
        room->mode_name = handle->own_mode_name ? mem_text(handle->own_mode_name) : NULL;
        overrides_merge(&room->own, &handle->own);
    }
}

static void free_created_rooms(reading *job) {
    for (size_t i = 0; i < job->created_count; i++) {
        free(job->created[i].mode_name);
        overrides_free(&job->created[i].own);
    }
    free(job->created);
}

static void read_files(reading *job) {
    const settings_reader *reader = &job->owner->reader;
    reload_files *files = &job->files;
    if (!reader->read(reader->context, &files->settings, &files->problems) || !read_created_rooms(job)) return;
    orr_error error;
    const server_settings *server = &files->settings.server;
    if (gate_check_rereadable(server, &error)) files->gate = gate_create(server, &error);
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
    free_created_rooms(job);
    uv_close((uv_handle_t *)finished, free_reading);
    reloader_tend(self);
}

static void begin(reloader *self) {
    systemd_reloading();
    reading *job = mem_alloc(1, sizeof *job);
    *job = (reading){.finished.data = job, .owner = self};
    list_created_rooms(&self->target.rooms->open, job);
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
