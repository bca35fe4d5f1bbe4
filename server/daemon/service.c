#include "server/daemon/service.h"

#include <stdlib.h>

#include "base/error.h"
#include "server/daemon/control.h"
#include "server/daemon/lobby.h"
#include "server/daemon/ports.h"
#include "server/daemon/reload.h"
#include "server/daemon/reloader.h"
#include "server/daemon/rooms.h"
#include "server/daemon/startup.h"
#include "server/ops/logger.h"
#include "server/ops/systemd.h"

/* Timeouts, grace periods and signs of life need no finer clock than this. */
#define CHORES_INTERVAL_NS 100000000
/* A probe that waited out a stall is answered only after it, so the stall must still show. */
#define STALL_SHOWS_NS 500000000

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP};

static bool stalled(const service *self, uint64_t now_ns) {
    return (double)(now_ns - self->turned_ns) / 1e9 > self->settings.server.health_timeout_s;
}

bool service_healthy(const service *self, buffer *reason) {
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
    rooms_tend(self, elapsed_s);
    systemd_alive();
    agones_alive(self->agones, rooms_player_count(self));
}

static uint64_t next_deadline_ns(const service *self) {
    uint64_t deadline_ns = self->chores_done_ns + CHORES_INTERVAL_NS;
    for (size_t i = 0; i < self->room_count; i++) {
        uint64_t tick_ns = pace_deadline_ns(&self->rooms[i]->pace);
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
    for (size_t i = 0; i < self->room_count; i++) room_turn(self->rooms[i], now_ns);
    if (now_ns - self->chores_done_ns >= CHORES_INTERVAL_NS) do_chores(self, now_ns);
    control_turn(self->control);
    alarm_set(&self->alarm, next_deadline_ns(self));
}

void service_stop(service *self, const char *cause) {
    logger_info(NULL, "stopping on %s", cause);
    uv_stop(&self->loop);
}

static void on_signal(uv_signal_t *handle, int number) {
    service *self = handle->data;
    if (number == SIGHUP)
        reloader_ask(self);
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

/* Everything that can be refused comes before anything is written to the data folder's rooms. */
static exit_code start(service *self, startup *found, orr_error *error) {
    const server_settings *server = &self->settings.server;
    self->hub = hub_create(server, ports_raise_descriptor_limit(server), lobby_handlers(self));
    self->gate = lobby_create_gate(server, error);
    if (!self->gate || !startup_prepare(self, found, error)) return EXIT_BAD_INPUT;
    exit_code code = ports_open(self, error);
    if (code != EXIT_OK) return code;
    if (self->options.agones && !start_agones(self, error)) return EXIT_BAD_INPUT;
    if (!alarm_open(&self->alarm, &self->loop, turn, self, error)) return EXIT_OTHER;
    if (!startup_open_rooms(self, found, error)) return EXIT_OTHER;
    self->started_ns = self->turned_ns = self->chores_done_ns = uv_hrtime();
    alarm_set(&self->alarm, next_deadline_ns(self));
    ports_announce(self);
    systemd_ready("serving");
    return EXIT_OK;
}

static void shut_down(service *self) {
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++)
        uv_signal_start(&self->signals[i], disregard_signal, handled_signals[i]);
    reloader_stop(self);
    systemd_stopping();
    alarm_close(&self->alarm);
    wire_error reason = wire_error_new("shutting_down", "the server is shutting down");
    while (self->room_count > 0) rooms_close(self, self->rooms[self->room_count - 1], &reason, false);
    hub_end_all(self->hub, &reason);
    ports_close(self);
    agones_stop(self->agones);
    store_close(self->store);
    uv_run(&self->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) uv_close((uv_handle_t *)&self->signals[i], NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    hub_destroy(self->hub);
    if (self->gate) gate_destroy(self->gate);
    free(self->rooms);
    settings_free(&self->settings);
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
    watch_signals(&self);
    startup found = {0};
    exit_code code = start(&self, &found, error);
    startup_free(&found);
    if (code == EXIT_OK) uv_run(&self.loop, UV_RUN_DEFAULT);
    shut_down(&self);
    if (code == EXIT_OK) logger_info(NULL, "stopped");
    logger_stop();
    return code;
}
