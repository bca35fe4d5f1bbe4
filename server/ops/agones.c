#include "server/ops/agones.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/clock.h"
#include "proto/json/reader.h"
#include "server/ops/fetch.h"
#include "server/ops/logger.h"

#define COUNTER "players"
#define REPEAT_S 1.0
#define TIMEOUT_S 4.0

/* Each kind of request has its own connection, so a slow one cannot hold up the health pings. */
typedef struct call {
    const char *method, *path;
    fetch fetch;
    double due_s;
    bool failing;
} call;

struct agones {
    agones_options options;
    struct sockaddr_in sidecar;
    call ready, health, state, counter, shutdown;
    bool is_ready, allocated, shutting_down;

    bool joined;          /* Somebody has played since the allocation. */
    double empty_since_s; /* Or since the allocation, if that is later. */
    int64_t capacity;     /* Of the counter; -1 while none is declared. */
    int64_t count_sent, count_settled;
};

static void begin_if_due(agones *agones, call *call, const char *json) {
    double now_s = clock_now_s();
    if (call->fetch.state != FETCH_IDLE || now_s < call->due_s) return;
    call->due_s = now_s + REPEAT_S;
    fetch_begin(&call->fetch, (struct sockaddr *)&agones->sidecar, call->method, call->path, json, TIMEOUT_S);
}

/* The status of an answer that has just come, or 0. A run of failures is logged once. */
static int collect(call *call) {
    fetch_state state = fetch_poll(&call->fetch);
    if (state == FETCH_IDLE || state == FETCH_WAITING) return 0;
    int status = state == FETCH_ANSWERED ? call->fetch.status : 0;
    if (status != 200 && !call->failing) {
        if (status) error_set(&call->fetch.error, "status %d: %.200s", status, call->fetch.body);
        logger_warn(NULL, "Agones: %s %s failed: %s", call->method, call->path, call->fetch.error.message);
    }
    call->failing = status != 200;
    return status;
}

/* Posts until the sidecar accepts it, which it may be started too late to do at first. */
static bool announce(agones *agones, call *call) {
    if (collect(call) == 200) return true;
    begin_if_due(agones, call, "{}");
    return false;
}

static const char *text_at(const json_node *server, const char *path) {
    const json_node *node = json_path(server, path);
    return node && node->type == JSON_TEXT ? node->text : NULL;
}

static void read_game_server(agones *agones, const char *json) {
    arena memory = {0};
    problems ignored = {0};
    const json_node *server = json_parse(json, strlen(json), NULL, &memory, &ignored);
    const char *state = text_at(server, "status.state");
    if (state) {
        bool allocated = strcmp(state, "Allocated") == 0;
        if (allocated && !agones->allocated) {
            logger_info(NULL, "Agones: allocated");
            agones->joined = false;
            agones->empty_since_s = clock_now_s();
        }
        agones->allocated = allocated;
        /* Its 64-bit numbers are strings. */
        const char *capacity = text_at(server, "status.counters." COUNTER ".capacity");
        agones->capacity = capacity ? strtoll(capacity, NULL, 10) : -1;
    }
    problems_free(&ignored);
    arena_free(&memory);
}

static void follow_state(agones *agones) {
    if (collect(&agones->state) == 200) read_game_server(agones, agones->state.fetch.body);
    begin_if_due(agones, &agones->state, NULL);
}

static void keep_counter(agones *agones, int64_t players) {
    /* A 500 is a refusal, and asking again for the same count would not mend it. */
    int status = collect(&agones->counter);
    if (status == 200 || status == 500) agones->count_settled = agones->count_sent;

    int64_t count = players < agones->capacity ? players : agones->capacity;
    bool settled = count == agones->count_settled && count == agones->count_sent;
    if (count < 0 || settled || agones->counter.fetch.state != FETCH_IDLE) return;
    char json[48];
    snprintf(json, sizeof json, "{\"count\":\"%" PRId64 "\"}", count);
    begin_if_due(agones, &agones->counter, json);
    if (agones->counter.fetch.state == FETCH_IDLE) return;
    agones->count_sent = count;
    agones->count_settled = -1;
}

static bool match_is_over(agones *agones, size_t players) {
    double now_s = clock_now_s();
    if (players > 0) {
        agones->joined = true;
        agones->empty_since_s = now_s;
        return false;
    }
    double patience_s = agones->joined ? agones->options.empty_s : agones->options.unjoined_s;
    return agones->allocated && now_s - agones->empty_since_s >= patience_s;
}

static void shut_down_when_over(agones *agones, size_t players) {
    if (collect(&agones->shutdown) == 200) {
        agones->shutting_down = true;
        logger_info(NULL, "Agones: shutting down, because %s", agones->joined ? "everybody has left" : "nobody came");
    } else if (match_is_over(agones, players)) {
        begin_if_due(agones, &agones->shutdown, "{}");
    }
}

void agones_alive(agones *agones, size_t players) {
    if (!agones) return;
    announce(agones, &agones->health);
    if (!agones->is_ready && announce(agones, &agones->ready)) {
        agones->is_ready = true;
        logger_info(NULL, "Agones: ready");
    }
    if (!agones->is_ready || agones->shutting_down) return;
    follow_state(agones);
    keep_counter(agones, (int64_t)players);
    shut_down_when_over(agones, players);
}

agones *agones_start(const agones_options *options, orr_error *error) {
    const char *text = getenv("AGONES_SDK_HTTP_PORT");
    if (!text) {
        error_set(error, "--agones needs the sidecar's port in AGONES_SDK_HTTP_PORT, which Agones sets in its pods");
        return NULL;
    }
    char *end;
    long port = strtol(text, &end, 10);
    if (*end || port < 1 || port > UINT16_MAX) {
        error_set(error, "AGONES_SDK_HTTP_PORT is \"%s\"; it must be a port from 1 to 65535", text);
        return NULL;
    }
    agones *agones = mem_alloc(1, sizeof *agones);
    *agones = (struct agones){
        .options = *options,
        .sidecar = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}},
        .ready = {"POST", "/ready"},
        .health = {"POST", "/health"},
        .state = {"GET", "/gameserver"},
        .counter = {"PATCH", "/v1beta1/counters/" COUNTER},
        .shutdown = {"POST", "/shutdown"},
        .capacity = -1,
    };
    announce(agones, &agones->ready);
    return agones;
}

void agones_stop(agones *agones) {
    if (!agones) return;
    call *calls[] = {&agones->ready, &agones->health, &agones->state, &agones->counter, &agones->shutdown};
    for (size_t i = 0; i < COUNT_OF(calls); i++) fetch_free(&calls[i]->fetch);
    free(agones);
}
