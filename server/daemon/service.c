#include "server/daemon/service.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "host/watch.h"
#include "server/daemon/descriptors.h"
#include "server/daemon/directory.h"
#include "server/daemon/ops/agones.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/ops/systemd.h"
#include "server/daemon/startup.h"
#include "server/game/stream/stock.h"

/* Timeouts, grace periods and signs of life need no finer clock than this. */
#define CHORES_INTERVAL_MS 100
/* How long a stop waits for a room that shows no life. */
#define STOP_PATIENCE_MIN_S 5.0

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct service {
    service_options options;
    settings settings;
    uv_loop_t loop;
    uv_timer_t chores;
    uv_prepare_t before_waiting;
    uv_signal_t signals[COUNT_OF(handled_signals)];

    room_set rooms;
    hub_totals *totals;
    session_hub *hub;
    lobby lobby;
    listeners listeners;
    control *control;
    reloader reloader;
    agones *agones;

    uint64_t started_ns, chores_done_ns;
} service;

static bool service_healthy(void *context, buffer *reason) {
    return rooms_healthy(&((const service *)context)->rooms, reason);
}

/* Ends service_run once the loop has finished this turn. */
static void service_stop(service *self, const char *cause) {
    logger_info(NULL, "stopping on %s", cause);
    uv_stop(&self->loop);
}

static void do_chores(uv_timer_t *timer) {
    service *self = timer->data;
    uint64_t now_ns = uv_hrtime();
    double elapsed_s = (double)(now_ns - self->chores_done_ns) / 1e9;
    self->chores_done_ns = now_ns;
    if (self->rooms.stopping) return;
    hub_sweep(self->hub, elapsed_s);
    rooms_tend(&self->rooms, elapsed_s);
    reloader_tend(&self->reloader);
    if (!self->rooms.replay_only) control_tend(self->control); /* A replay has nothing to keep in its folder. */
    if (rooms_tend_drain(&self->rooms, elapsed_s) && agones_leave(self->agones))
        service_stop(self, "the end of the drain");
    if (rooms_find_stuck(&self->rooms, self->settings.server.health_timeout_s)) return;
    systemd_alive();
    if (!self->agones) return;
    size_t capacity = self->rooms.draining ? 0 : directory_capacity(&self->rooms);
    agones_alive(self->agones, directory_people(&self->rooms), capacity);
}

static void before_waiting(uv_prepare_t *handle) {
    service *self = handle->data;
    control_turn(self->control);
    rooms_flush(&self->rooms);
}

static void start_chores(service *self) {
    uv_timer_init(&self->loop, &self->chores);
    uv_prepare_init(&self->loop, &self->before_waiting);
    self->chores.data = self->before_waiting.data = self;
    self->started_ns = self->chores_done_ns = uv_hrtime();
    uv_timer_start(&self->chores, do_chores, CHORES_INTERVAL_MS, CHORES_INTERVAL_MS);
    uv_prepare_start(&self->before_waiting, before_waiting);
}

static void answer_metrics(void *context, buffer *out) {
    const service *self = context;
    room_metrics *rooms = mem_alloc(self->rooms.open.count, sizeof *rooms);
    for (size_t i = 0; i < self->rooms.open.count; i++) {
        rooms[i] = rooms_summary(self->rooms.open.items[i]).metrics;
        rooms[i].healthy = rooms_is_ticking(self->rooms.open.items[i]);
    }
    server_metrics server = hub_totals_read(self->totals);
    metrics_render(out, &server, rooms, self->rooms.open.count);
    free(rooms);
}

static void answer_rooms(void *context, buffer *out) {
    wire_rooms list = directory_list(&((const service *)context)->rooms, false);
    wire_rooms_to_json(out, &list);
    free(list.items);
}

static void write_status(void *context, json_writer *json) {
    service *self = context;
    json_text(json, "version", orr_version());
    json_int(json, "pid", getpid());
    json_real(json, "uptime_s", round((double)(uv_hrtime() - self->started_ns) / 1e6) / 1e3);
    json_bool(json, "healthy", rooms_healthy(&self->rooms, NULL));
    json_bool(json, "draining", self->rooms.draining);
    if (!self->rooms.stopping) listeners_write(&self->listeners, json);
    json_text(json, "data", store_folder(self->rooms.store));
    json_begin_array(json, "damaged");
    for (size_t i = 0; i < self->rooms.damaged.count; i++) json_text(json, NULL, self->rooms.damaged.items[i]);
    json_end_array(json);
    json_int(json, "clients", (int64_t)self->totals->clients);
    json_int(json, "clients_max", (int64_t)hub_clients_max(self->hub));
}

static uint64_t on_reload_command(void *context) {
    return reloader_ask(&((service *)context)->reloader);
}

static void on_stop_command(void *context) {
    service_stop(context, "the operator's command");
}

static void on_signal(uv_signal_t *handle, int number) {
    service *self = handle->data;
    if (number == SIGHUP)
        reloader_ask(&self->reloader);
    else
        service_stop(self, number == SIGINT ? "SIGINT" : "SIGTERM");
}

/* The handlers stay to the end without holding the loop open, so that a second signal cannot cut a log short. */
static void watch_signals(service *self) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* Then a file size limit is one more way for a write to fail. */
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start(&self->signals[i], on_signal, handled_signals[i]);
        uv_unref((uv_handle_t *)&self->signals[i]);
    }
}

static void disregard_signal(uv_signal_t *handle, int number) {
    (void)handle;
    (void)number;
}

static bool start_agones(service *self, orr_error *error) {
    const server_settings *server = &self->settings.server;
    agones_options options = {.empty_s = server->agones_empty_s,
                              .unjoined_s = server->agones_unjoined_s,
                              .reservation_s = server->agones_reservation_s};
    self->rooms.in_fleet = true;
    self->lobby.agones = self->agones = agones_start(&options, error);
    return self->agones != NULL;
}

static void connect_parts(service *self) {
    const server_settings *server = &self->settings.server;
    descriptor_budget budget = descriptors_claim(server);
    descriptors_report(budget, server);
    self->totals = hub_totals_create(budget.clients);
    self->rooms = (room_set){&self->settings, self->totals, budget.rooms};
    lobby_init(&self->lobby, &self->rooms);
    self->hub = hub_create(&self->loop, self->totals, server, lobby_handlers(&self->lobby));
    self->listeners =
        (listeners){&self->loop,
                    server,
                    self->hub,
                    {.context = self, .healthy = service_healthy, .metrics = answer_metrics, .rooms = answer_rooms}};
    self->reloader =
        (reloader){&self->loop, self->options.reader, {&self->settings, &self->rooms, &self->lobby, &self->listeners}};
}

static bool start_control(service *self, orr_error *error) {
    control_host host = {&self->rooms, write_status,      on_reload_command, on_stop_command,
                         self,         &self->lobby.bans, &self->lobby.mutes};
    self->control = self->reloader.control = control_start(&self->loop, &host, error);
    return self->control != NULL;
}

/* Everything that can be refused comes before anything is written to the data folder's rooms. */
static exit_code start(service *self, startup *found, orr_error *error) {
    const server_settings *server = &self->settings.server;
    connect_parts(self);
    start_chores(self);
    if (!stock_load(error)) logger_warn(NULL, "the built-in game will be silent: %s", error->message);
    if (!rooms_start(&self->rooms, &self->loop, error)) return EXIT_OTHER;
    self->lobby.gate = gate_create(server, error);
    if (!self->lobby.gate || !startup_prepare(&self->rooms, found, error)) return EXIT_BAD_INPUT;
    if (self->rooms.store && !(bans_load(&self->lobby.bans, store_folder(self->rooms.store), "bans", error) &&
                               bans_load(&self->lobby.mutes, store_folder(self->rooms.store), "mutes", error)))
        return EXIT_BAD_INPUT;
    exit_code code = listeners_open(&self->listeners, error);
    if (code != EXIT_OK) return code;
    if (self->rooms.store && !start_control(self, error)) return EXIT_OTHER;
    if (watch_is_on() && !reloader_watch(&self->reloader, error)) return EXIT_OTHER;
    if (self->options.agones && !start_agones(self, error)) return EXIT_BAD_INPUT;
    if (!startup_open_rooms(&self->rooms, found, error)) return EXIT_OTHER;
    listeners_announce(&self->listeners);
    if (self->rooms.store) logger_info(NULL, "  logs, control: %s", store_folder(self->rooms.store));
    systemd_ready("serving");
    return EXIT_OK;
}

/* A stuck thread cannot be ended by itself. The others have closed by then, and it resumes as after a crash. */
static void await_rooms(service *self) {
    double patience_s = fmax(self->settings.server.health_timeout_s, STOP_PATIENCE_MIN_S);
    while (rooms_find_closing(&self->rooms, NULL)) {
        uv_run(&self->loop, UV_RUN_ONCE);
        if (!rooms_closing_stuck(&self->rooms, patience_s)) continue;
        logger_error(rooms_find_closing(&self->rooms, NULL)->name, "it is stuck, so the server stops without it");
        control_stop(self->control);
        store_flush(self->rooms.store);
        logger_stop();
        _exit(EXIT_OTHER);
    }
}

/* Whether every room was saved. */
static bool shut_down(service *self) {
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        uv_signal_start(&self->signals[i], disregard_signal, handled_signals[i]);
    reloader_stop(&self->reloader);
    systemd_stopping();
    wire_error reason = wire_error_new("shutting_down", "the server is shutting down");
    rooms_stop(&self->rooms, &reason);
    hub_end_all(self->hub, &reason);
    listeners_close(&self->listeners);
    await_rooms(self);
    control_stop(self->control);
    uv_close((uv_handle_t *)&self->chores, NULL);
    uv_close((uv_handle_t *)&self->before_waiting, NULL);
    agones_stop(self->agones);
    bool saved = store_close(self->rooms.store);
    uv_run(&self->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        uv_close((uv_handle_t *)&self->signals[i], NULL);
        signal(handled_signals[i], SIG_IGN); /* Or a late one would change the exit code. */
    }
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    hub_destroy(self->hub);
    hub_totals_destroy(self->totals);
    lobby_free(&self->lobby);
    rooms_free(&self->rooms);
    settings_free(&self->settings);
    return saved;
}

exit_code service_run(const service_options *options, settings *given, orr_error *error) {
    /* Left to itself glibc raises this, and each thread's arena then keeps the memory of its last keyframe. */
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
    service self = {.options = *options, .settings = *given};
    int status = uv_loop_init(&self.loop);
    if (status != 0) {
        error_set(error, "cannot start the event loop: %s", uv_strerror(status));
        settings_free(&self.settings);
        return EXIT_OTHER;
    }
    reload_logger(&self.settings.server);
    reload_log_notes(&self.settings);
    watch_signals(&self);
    startup found = {options->replay_path, options->fresh, options->paused, &self.settings, options->mode_problems};
    exit_code code = start(&self, &found, error);
    startup_free(&found);
    if (code == EXIT_OK) uv_run(&self.loop, UV_RUN_DEFAULT);
    if (!shut_down(&self) && code == EXIT_OK) {
        error_set(error, "stopped, but ticks were lost because the data folder could not be written");
        code = EXIT_OTHER;
    }
    if (code == EXIT_OK) logger_info(NULL, "stopped");
    logger_stop();
    return code;
}
