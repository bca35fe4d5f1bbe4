/* The running daemon: everything that its loop owns. The files beside this one are its parts. */
#pragma once

#include "host/flags.h"
#include "server/access/gate.h"
#include "server/daemon/alarm.h"
#include "server/http/http.h"
#include "server/net/tcp.h"
#include "server/ops/agones.h"
#include "server/room/room.h"

typedef struct service_options {
    const char *replay_path; /* Play this log, and hold no live rooms. */
    bool fresh, paused, agones;
    /* Reads the file and the flags again, off the loop. `settings` is the caller's to free, whatever the outcome. */
    bool (*read_settings)(const void *context, settings *settings, problems *problems);
    const void *context;
} service_options;

typedef struct service {
    service_options options;
    settings settings;
    uv_loop_t loop;
    alarm_clock alarm;
    uv_signal_t signals[3];

    store *store; /* NULL for a replay that found the usual folder taken. */
    gate *gate;
    session_hub *hub;
    tcp_port *game_port;
    http_server *web_port, *metrics_port;
    struct control *control;
    agones *agones;

    room **rooms; /* In the order they opened. */
    size_t room_count, room_capacity;
    char default_room[ORR_NAME_SIZE];

    struct {
        uint64_t done, wanted; /* One is under way while these differ. */
        bool stopped;
    } reloads;

    uint64_t started_ns, turned_ns, chores_done_ns, stall_ended_ns;
} service;

/* Takes over the settings, and serves until told to stop. `error` is written unless it returns EXIT_OK. */
exit_code service_run(const service_options *options, settings *given, orr_error *error);
/* Ends service_run once the loop has finished this turn. */
void service_stop(service *self, const char *cause);
/* Whether ticks are advancing; if not, appends why. A room that the operator has paused is healthy. */
bool service_healthy(const service *self, buffer *reason);
