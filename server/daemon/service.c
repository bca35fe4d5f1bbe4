#include "server/daemon/service.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "server/control/events.h"
#include "server/daemon/startup.h"
#include "server/net/deadline_timer.h"
#include "server/ops/agones.h"
#include "server/ops/logger.h"
#include "server/ops/systemd.h"

/* Timeouts, grace periods and signs of life need no finer clock than this. */
#define CHORES_INTERVAL_NS 100000000
/* A probe that waited out a stall is answered only after it, so the stall must still show. */
#define STALL_SHOWS_NS 500000000

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct service {
    service_options options;
    settings settings;
    uv_loop_t loop;
    deadline_timer timer;
    uv_signal_t signals[COUNT_OF(handled_signals)];

    room_set rooms;
    hub_totals *totals;
    session_hub *hub;
    lobby lobby;
    listeners listeners;
    control *control;
    reloader reloader;
    agones *agones;

    uint64_t started_ns, turned_ns, chores_done_ns, stall_ended_ns;
} service;

static bool stalled(const service *self, uint64_t now_ns) {
    return (double)(now_ns - self->turned_ns) / 1e9 > self->settings.server.health_timeout_s;
}

/* Whether ticks are advancing; if not, appends why. A room that the operator has paused is healthy. */
static bool service_healthy(void *context, buffer *reason) {
    const service *self = context;
    uint64_t now_ns = uv_hrtime();
    bool recovering = self->stall_ended_ns > 0 && now_ns - self->stall_ended_ns < STALL_SHOWS_NS;
    if (!recovering && !stalled(self, now_ns)) return true;
    buffer_format(reason, "ticks stopped for over %g s (server.health_timeout_s)",
                  self->settings.server.health_timeout_s);
    return false;
}

static void do_chores(service *self, uint64_t now_ns) {
    double elapsed_s = (double)(now_ns - self->chores_done_ns) / 1e9;
    self->chores_done_ns = now_ns;
    hub_sweep(self->hub, elapsed_s);
    rooms_tend(&self->rooms, elapsed_s);
    systemd_alive();
    agones_alive(self->agones, rooms_player_count(&self->rooms));
}

static uint64_t next_deadline_ns(const service *self) {
    uint64_t deadline_ns = self->chores_done_ns + CHORES_INTERVAL_NS;
    for (size_t i = 0; i < self->rooms.count; i++) {
        uint64_t tick_ns = tick_clock_deadline_ns(&self->rooms.items[i]->clock);
        if (tick_ns < deadline_ns) deadline_ns = tick_ns;
    }
    return deadline_ns;
}

static void turn(void *context) {
    service *self = context;
    uint64_t now_ns = uv_hrtime();
    if (stalled(self, now_ns)) {
        logger_warn(NULL, "no tick ran for %.1f s; that time is lost", (double)(now_ns - self->turned_ns) / 1e9);
        self->stall_ended_ns = now_ns;
    }
    self->turned_ns = now_ns;
    for (size_t i = 0; i < self->rooms.count; i++) room_turn(self->rooms.items[i], now_ns);
    if (now_ns - self->chores_done_ns >= CHORES_INTERVAL_NS) do_chores(self, now_ns);
    control_turn(self->control);
    deadline_timer_set(&self->timer, next_deadline_ns(self));
}

/* Ends service_run once the loop has finished this turn. */
static void service_stop(service *self, const char *cause) {
    logger_info(NULL, "stopping on %s", cause);
    uv_stop(&self->loop);
}

static void answer_metrics(void *context, buffer *out) {
    const service *self = context;
    room_metrics *rooms = mem_alloc(self->rooms.count, sizeof *rooms);
    for (size_t i = 0; i < self->rooms.count; i++) rooms[i] = room_read_metrics(self->rooms.items[i]);
    server_metrics server = hub_totals_read(self->totals);
    metrics_render(out, &server, rooms, self->rooms.count);
    free(rooms);
}

static void write_status(void *context, json_writer *json) {
    service *self = context;
    buffer reason = {0};
    json_text(json, "version", orr_version());
    json_int(json, "pid", getpid());
    json_real(json, "uptime_s", round((double)(uv_hrtime() - self->started_ns) / 1e6) / 1e3);
    json_bool(json, "healthy", service_healthy(self, &reason));
    buffer_free(&reason);
    listeners_write(&self->listeners, json);
    json_text(json, "data", store_folder(self->rooms.store));
    json_int(json, "clients", (int64_t)self->totals->clients);
    json_int(json, "clients_max", (int64_t)hub_clients_max(self->hub));
}

static uint64_t on_reload_command(void *context) {
    return reloader_ask(&((service *)context)->reloader);
}

static void on_stop_command(void *context) {
    service_stop(context, "the operator's command");
}

static void on_room_opened(void *context, room *opened) {
    publish_room_opened(control_subscribers(((service *)context)->control), opened);
}

static void on_room_stepped(void *context, room *stepped) {
    publish_events(control_subscribers(((service *)context)->control), stepped);
}

static void on_room_closing(void *context, room *closing) {
    publish_room_closing(control_subscribers(((service *)context)->control), closing);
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
    agones_options options = {.empty_s = server->agones_empty_s, .unjoined_s = server->agones_unjoined_s};
    self->agones = agones_start(&options, error);
    return self->agones != NULL;
}

static void connect_parts(service *self) {
    const server_settings *server = &self->settings.server;
    self->rooms = (room_set){&self->settings, .observer = {on_room_opened, on_room_stepped, on_room_closing, self}};
    self->lobby = (lobby){&self->rooms};
    self->totals = hub_totals_create(listeners_raise_descriptor_limit(server));
    self->hub = hub_create(&self->loop, self->totals, server, lobby_handlers(&self->lobby));
    self->listeners = (listeners){
        &self->loop, server, self->hub, {.context = self, .healthy = service_healthy, .metrics = answer_metrics}};
    self->reloader =
        (reloader){&self->loop, self->options.reader, {&self->settings, &self->rooms, &self->lobby, &self->listeners}};
}

static bool start_control(service *self, orr_error *error) {
    control_host host = {&self->rooms, write_status, on_reload_command, on_stop_command, self};
    self->control = self->reloader.control = control_start(&self->loop, &host, error);
    self->lobby.subscribers = control_subscribers(self->control);
    return self->control != NULL;
}

/* Everything that can be refused comes before anything is written to the data folder's rooms. */
static exit_code start(service *self, startup *found, orr_error *error) {
    const server_settings *server = &self->settings.server;
    connect_parts(self);
    self->lobby.gate = lobby_create_gate(server, error);
    if (!self->lobby.gate || !startup_prepare(&self->rooms, found, error)) return EXIT_BAD_INPUT;
    exit_code code = listeners_open(&self->listeners, error);
    if (code != EXIT_OK) return code;
    if (self->rooms.store && !start_control(self, error)) return EXIT_OTHER;
    if (self->options.agones && !start_agones(self, error)) return EXIT_BAD_INPUT;
    if (!deadline_timer_open(&self->timer, &self->loop, turn, self, error)) return EXIT_OTHER;
    if (!startup_open_rooms(&self->rooms, found, error)) return EXIT_OTHER;
    self->started_ns = self->turned_ns = self->chores_done_ns = uv_hrtime();
    deadline_timer_set(&self->timer, next_deadline_ns(self));
    listeners_announce(&self->listeners);
    if (self->rooms.store) logger_info(NULL, "  logs, control: %s", store_folder(self->rooms.store));
    systemd_ready("serving");
    return EXIT_OK;
}

/* Whether every room was saved. */
static bool shut_down(service *self) {
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        uv_signal_start(&self->signals[i], disregard_signal, handled_signals[i]);
    reloader_stop(&self->reloader);
    systemd_stopping();
    deadline_timer_close(&self->timer);
    wire_error reason = wire_error_new("shutting_down", "the server is shutting down");
    while (self->rooms.count > 0) rooms_close(&self->rooms, self->rooms.items[self->rooms.count - 1], &reason, false);
    hub_end_all(self->hub, &reason);
    control_stop(self->control);
    listeners_close(&self->listeners);
    agones_stop(self->agones);
    bool saved = store_close(self->rooms.store);
    uv_run(&self->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) uv_close((uv_handle_t *)&self->signals[i], NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    hub_destroy(self->hub);
    hub_totals_destroy(self->totals);
    if (self->lobby.gate) gate_destroy(self->lobby.gate);
    free(self->rooms.items);
    settings_free(&self->settings);
    return saved;
}

exit_code service_run(const service_options *options, settings *given, orr_error *error) {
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
    startup found = {options->replay_path, options->fresh, options->paused};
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
