#include "server/daemon/threads/room_set.h"

#include <assert.h>
#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "host/clock.h"
#include "host/headroom.h"
#include "server/daemon/live/resuming.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/ops/thread.h"

/* Nobody can join while we are stalled, so a stall counts as no more than this of standing empty. */
#define TENDING_MAX_S 0.25
/* A probe that waited out a stall of the whole process is answered only after it, so the stall must still show. */
#define STALL_SHOWS_NS 500000000
/* How long a draining room shows the results of its last round. */
#define RESULTS_S 3.0

static void list_add(room_list *list, room_handle *added) {
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = added;
}

static void list_remove(room_list *list, const room_handle *removed) {
    size_t index = list->count - 1;
    while (list->items[index] != removed) index--;
    list->count--;
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof *list->items);
}

room_handle *rooms_find(const room_set *self, const char *name) {
    if (!name || !name[0]) name = self->default_room;
    for (size_t i = 0; i < self->open.count; i++)
        if (strcmp(self->open.items[i]->name, name) == 0) return self->open.items[i];
    return NULL;
}

room_handle *rooms_find_closing(const room_set *self, const char *name) {
    for (size_t i = 0; i < self->leaving.count; i++) {
        room_handle *leaving = self->leaving.items[i];
        if (leaving->state == ROOM_CLOSING && (!name || strcmp(leaving->name, name) == 0)) return leaving;
    }
    return NULL;
}

bool rooms_configured(const room_set *self, const char *name) {
    for (size_t i = 0; i < self->settings->room_count; i++)
        if (strcmp(self->settings->rooms[i].name, name) == 0) return true;
    return strcmp(self->default_room, name) == 0;
}

void rooms_reconsider_origin(const room_set *self, const char *name, room_origin *origin) {
    if (rooms_configured(self, name))
        *origin = ROOM_CONFIGURED;
    else if (*origin == ROOM_CONFIGURED)
        *origin = ROOM_CREATED;
}

bool rooms_check_count(const server_settings *server, size_t affordable, size_t count, orr_error *error) {
    if (count > (size_t)server->rooms_max)
        return FAIL(error, "that makes %zu rooms, and the limit is %" PRId64 " (server.rooms_max)", count,
                    server->rooms_max);
    return count <= affordable ||
           FAIL(error, "that makes %zu rooms, and the limit on open files (ulimit -n) allows %zu", count, affordable);
}

room_summary rooms_summary(const room_handle *of) {
    room_summary summary = room_link_read_summary(of->link);
    summary.metrics.name = of->name;
    return summary;
}

size_t rooms_player_count(const room_set *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->open.count; i++) count += rooms_summary(self->open.items[i]).metrics.players;
    return count;
}

/* ---- Mail ---- */

void rooms_send(room_handle *to, room_job *job, const void *data, size_t size) {
    assert(to->state == ROOM_OPEN);
    if (!to->outbox.first) {
        to->next_with_mail = to->set->with_mail;
        to->set->with_mail = to;
    }
    mail_add(&to->outbox, data, size)->for_room = job;
}

void rooms_flush(room_set *self) {
    for (; self->with_mail; self->with_mail = self->with_mail->next_with_mail)
        mailbox_post(&self->with_mail->link->inbox, &self->with_mail->outbox);
}

void rooms_hand_over(room_handle *to, const arrival *arrived) {
    to->arrivals++;
    if (arrived->admitted) to->empty_s = 0;
    rooms_send(to, admission_take_arrival, arrived, sizeof *arrived);
}

static void on_mail(void *context, mail_list *arrived) {
    (void)context;
    mail_deliver(arrived, NULL);
}

/* ---- Opening ---- */

bool rooms_start(room_set *self, uv_loop_t *loop, orr_error *error) {
    int status = mailbox_open(&self->inbox, loop, on_mail, NULL);
    return status == 0 || FAIL(error, "cannot open a mailbox: %s", uv_strerror(status));
}

bool rooms_build(const settings *from, room_parts *parts, orr_error *error) {
    /* A world reserves far more than it touches, which costs nothing only on pages that are not resident already. */
    malloc_trim(0);
    if (room_config_resolve(&parts->config, from, parts->name, &parts->plan, error) &&
        headroom_check_world(parts->plan.config, error))
        parts->world = orr_world_create(parts->plan.config, error);
    return parts->world || FAIL_AT(error, "room '%s'", parts->name);
}

void rooms_mark_damaged(room_set *self, const char *name, bool damaged) {
    room_names *list = &self->damaged;
    for (size_t i = list->count; i-- > 0;)
        if (strcmp(list->items[i], name) == 0) memmove(list->items[i], list->items[--list->count], ORR_NAME_SIZE);
    if (!damaged) return;
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    snprintf(list->items[list->count++], ORR_NAME_SIZE, "%s", name);
}

bool rooms_resume_or_build(room_set *self, const settings *from, room_parts *parts, orr_error *error) {
    store_await_writes(self->store);
    if (!resuming_read(self->store, parts)) {
        rooms_mark_damaged(self, parts->name, true);
        return true;
    }
    resuming_outcome outcome = resuming_choose(self->store, from, parts, error);
    if (outcome == RESUMING_REFUSED) return FAIL_AT(error, "room '%s'", parts->name);
    return outcome == RESUMING_FOUND || rooms_build(from, parts, error);
}

bool rooms_reserve(room_set *self, size_t count, orr_error *error) {
    while (self->spare.count < count) {
        room_thread *thread = room_thread_start(&self->inbox, self->totals, error);
        if (!thread) return false;
        room_handle *spare = mem_alloc(1, sizeof *spare);
        *spare = (room_handle){.set = self, .thread = thread, .link = &room_thread_host(thread)->link};
        spare->link->handle = spare;
        list_add(&self->spare, spare);
    }
    return true;
}

static void unseat_elsewhere(room_handle *sender, void *seat) {
    const room_list *open = &sender->set->open;
    for (size_t i = 0; i < open->count; i++)
        if (open->items[i] != sender) rooms_send(open->items[i], admission_unseat_user, seat, sizeof(user_seat));
}

static room_host *take_spare(room_set *self) {
    assert(self->spare.count > 0);
    room_host *host = room_thread_host(self->spare.items[--self->spare.count]->thread);
    host->observer = self->observer;
    host->user_seated = unseat_elsewhere;
    host->settings = self->settings->server;
    hub_configure(host->hub, &host->settings);
    return host;
}

static void add_room(room_set *self, room *opened, room_origin origin) {
    room_handle *handle = opened->host->link.handle;
    memcpy(handle->name, opened->name, sizeof handle->name);
    handle->origin = origin;
    list_add(&self->open, handle);
    logger_info(opened->name, "open at tick %" PRId64, orr_world_tick(opened->world));
    rooms_mark_damaged(self, opened->name, false);
    room_publish(opened);
    if (self->observer.opened) self->observer.opened(self->observer.context, handle);
    rooms_flush(self); /* What the observer has sent comes before the first tick. */
    room_thread_open(handle->thread, opened);
}

typedef struct opening {
    room_parts *parts;
    store *store;
    room_host *host;
    live_room *live;
} opening;

static void open_live(void *openings, size_t index) {
    opening *next = (opening *)openings + index;
    next->live = live_open(next->parts, next->store, next->host);
}

void rooms_open(room_set *self, room_parts *parts, size_t count) {
    opening *all = mem_alloc(count, sizeof *all);
    for (size_t i = 0; i < count; i++) all[i] = (opening){&parts[i], self->store, take_spare(self)};
    parallel_for(count, uv_available_parallelism(), open_live, all);
    for (size_t i = 0; i < count; i++) {
        const room_config *config = &all[i].live->config;
        room_handle *handle = all[i].host->link.handle;
        handle->own_mode_name = config->own_mode_name ? mem_text(config->own_mode_name) : NULL;
        if (room_config_has_own_content(config)) overrides_merge(&handle->own, &config->own);
        handle->opener = config->opener;
        handle->listed = config->listed;
        add_room(self, &all[i].live->room, config->origin);
    }
    free(all);
}

void rooms_open_replay(room_set *self, replayer *log, bool paused) {
    const char *data_folder = self->store ? store_folder(self->store) : NULL;
    room *opened = playback_open(self->default_room, log, data_folder, take_spare(self));
    if (paused) opened->methods->control(opened, &(wire_control){.has_paused = true, .paused = true});
    add_room(self, opened, ROOM_CONFIGURED);
}

bool rooms_check_name_free(const room_set *self, const char *name, orr_error *error) {
    if (rooms_find(self, name)) return FAIL(error, "there is already a room '%s'", name);
    return !rooms_find_closing(self, name) || FAIL(error, "room '%s' is still closing; try again", name);
}

static bool check_new_room(const room_set *self, const char *name, orr_error *error) {
    if (self->stopping || self->draining) return FAIL(error, "the server is shutting down");
    if (self->replay_only) return FAIL(error, "a server that plays a replay has no other rooms");
    return settings_check_room_name(name, error) && rooms_check_name_free(self, name, error) &&
           rooms_check_count(&self->settings->server, self->affordable, self->open.count + 1, error);
}

room_handle *rooms_create(room_set *self, room_parts *parts, orr_error *error) {
    rooms_reconsider_origin(self, parts->name, &parts->config.origin);
    if (check_new_room(self, parts->name, error) && rooms_build(self->settings, parts, error) &&
        rooms_reserve(self, 1, error)) {
        rooms_open(self, parts, 1);
        return self->open.items[self->open.count - 1];
    }
    room_parts_free(parts);
    return NULL;
}

/* ---- Closing ---- */

static void on_closed(room_handle *closed, void *data) {
    (void)data;
    closed->state = ROOM_CLOSED;
    const room_observer *observer = &closed->set->observer;
    if (observer->closed) observer->closed(observer->context, closed);
}

static void discard(room_list *list, room_handle *ended) {
    list_remove(list, ended);
    room_thread_join(ended->thread);
    free(ended->own_mode_name);
    overrides_free(&ended->own);
    free(ended);
}

static void close_inbox_after_last_room(room_set *self) {
    if (self->stopping && self->leaving.count == 0) mailbox_close(&self->inbox);
}

static void on_ended(room_handle *ended, void *data) {
    (void)data;
    room_set *self = ended->set;
    discard(&self->leaving, ended);
    close_inbox_after_last_room(self);
}

void rooms_close(room_handle *closing, const wire_error *reason, bool for_good) {
    const room_set *set = closing->set;
    room_ending ending = {{*reason, for_good, for_good || set->draining || set->in_fleet}, on_closed, on_ended};
    rooms_send(closing, room_thread_end, &ending, sizeof ending);
    closing->state = ROOM_CLOSING;
    list_remove(&closing->set->open, closing);
    list_add(&closing->set->leaving, closing);
}

void rooms_stop(room_set *self, const wire_error *reason) {
    self->stopping = true;
    while (self->spare.count > 0) discard(&self->spare, self->spare.items[self->spare.count - 1]);
    while (self->open.count > 0) rooms_close(self->open.items[self->open.count - 1], reason, false);
    close_inbox_after_last_room(self);
}

static void announce_drain(room *self, void *stop_s) {
    client_list_announce_drain(&self->clients, *(const double *)stop_s);
}

void rooms_drain(room_set *self, double longest_s) {
    for (size_t i = 0; i < self->open.count && !self->draining; i++)
        self->open.items[i]->last_round = rooms_summary(self->open.items[i]).round;
    if (!self->draining)
        logger_info(NULL, "draining: nobody new is admitted, and the server stops when the rounds end");
    self->draining = true;
    self->drain_ends_s = clock_now_s() + longest_s;
    for (size_t i = 0; i < self->open.count; i++)
        rooms_send(self->open.items[i], announce_drain, &self->drain_ends_s, sizeof self->drain_ends_s);
}

static bool has_finished(room_handle *room, double elapsed_s) {
    room_summary summary = rooms_summary(room);
    if (summary.intermission) room->results_shown_s += elapsed_s;
    bool deserted = summary.clients == summary.metrics.spectators && summary.arrivals == room->arrivals;
    return deserted || summary.round > room->last_round || room->results_shown_s >= RESULTS_S;
}

bool rooms_tend_drain(room_set *self, double elapsed_s) {
    if (!self->draining) return false;
    wire_error reason = wire_error_new("shutting_down", "the round is over, and the server is shutting down");
    for (size_t i = self->open.count; i-- > 0;)
        if (has_finished(self->open.items[i], elapsed_s)) rooms_close(self->open.items[i], &reason, false);
    return self->open.count == 0 || clock_now_s() >= self->drain_ends_s;
}

void rooms_free(room_set *self) {
    free(self->open.items);
    free(self->leaving.items);
    free(self->spare.items);
    free(self->damaged.items);
}

static void close_if_idle(room_handle *open, double idle_s, double elapsed_s) {
    room_summary summary = rooms_summary(open);
    bool directed = summary.awake_until_ns != open->awake_until_ns;
    open->awake_until_ns = summary.awake_until_ns;
    open->empty_s = summary.clients > 0 || summary.playback.paused || directed ? 0 : open->empty_s + elapsed_s;
    if (open->empty_s < idle_s || summary.arrivals < open->arrivals) return;
    wire_error reason = wire_error_new("room_closed", "it was empty for %g s (server.room_idle_s)", idle_s);
    rooms_close(open, &reason, !summary.was_configured);
}

void rooms_tend(room_set *self, double elapsed_s) {
    double idle_s = self->settings->server.room_idle_s;
    for (size_t i = self->open.count; idle_s > 0 && i-- > 0;)
        if (self->open.items[i]->origin != ROOM_CONFIGURED)
            close_if_idle(self->open.items[i], idle_s, fmin(elapsed_s, TENDING_MAX_S));
}

/* ---- Health ---- */

const room_handle *rooms_find_stuck(const room_set *self, double for_s) {
    uint64_t now_ns = uv_hrtime();
    for (size_t i = 0; i < self->open.count + self->leaving.count; i++) {
        const room_handle *room =
            i < self->open.count ? self->open.items[i] : self->leaving.items[i - self->open.count];
        if (room->state != ROOM_CLOSED && room_link_stalled_s(room->link, now_ns) > for_s) return room;
    }
    return NULL;
}

bool rooms_closing_stuck(const room_set *self, double for_s) {
    for (size_t i = 0; i < self->leaving.count; i++) {
        const room_handle *room = self->leaving.items[i];
        if (room->state == ROOM_CLOSING && room_link_stalled_s(room->link, uv_hrtime()) <= for_s) return false;
    }
    return rooms_find_closing(self, NULL) != NULL;
}

bool rooms_is_ticking(const room_handle *room) {
    uint64_t now_ns = uv_hrtime();
    if (room_link_stalled_s(room->link, now_ns) > room->set->settings->server.health_timeout_s) return false;
    uint64_t ended_ns = room->link->stall_ended_ns;
    return ended_ns == 0 || now_ns >= ended_ns + STALL_SHOWS_NS;
}

bool rooms_healthy(const room_set *self, buffer *reason) {
    double timeout_s = self->settings->server.health_timeout_s;
    const room_handle *stuck = rooms_find_stuck(self, timeout_s);
    for (size_t i = 0; i < self->open.count && !stuck; i++)
        if (!rooms_is_ticking(self->open.items[i])) stuck = self->open.items[i];
    if (stuck && reason)
        buffer_format(reason, "ticks stopped for over %g s (server.health_timeout_s) in room '%s'", timeout_s,
                      stuck->name);
    return !stuck;
}
