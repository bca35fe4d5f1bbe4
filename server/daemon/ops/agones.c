#include "server/daemon/ops/agones.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/error.h"
#include "host/clock.h"
#include "server/daemon/ops/agones_counter.h"
#include "server/daemon/ops/logger.h"

#define DAY_S 86400

struct agones {
    agones_options options;
    struct sockaddr_in sidecar;
    agones_call ready, health, state, shutdown;
    agones_counter counter;
    bool is_ready, allocated, has_counter, shutting_down;

    agones_places places;
    int64_t arrivals;     /* Of players, since the start. */
    double occupied_s;    /* When there last was a player. */
    double ticket_life_s; /* The longest that any had left when it was shown. */

    char name[256];      /* The GameServer's; empty until it has been read. */
    char allocation[64]; /* The annotation that each allocation changes. */
    double allocated_s;
    int64_t arrivals_before_allocation;
    int64_t arrivals_at_read, arrivals_at_last_read; /* As the read of the state began, and the one before it. */
    bool was_over_at_read;
};

/* Posts until the sidecar accepts it, which it may be started too late to do at first. */
static bool announce(agones_call *call) {
    if (agones_call_collect(call) == 200) return true;
    agones_call_begin(call, "{}");
    return false;
}

static bool was_joined(const agones *agones) {
    return agones->arrivals > agones->arrivals_before_allocation;
}

static bool match_is_over(const agones *agones) {
    double now_s = clock_now_s();
    return agones->allocated && agones->places.players == 0 &&
           reservations_held(&agones->counter.reservations, now_s) == 0 &&
           now_s - agones->occupied_s >= agones->options.empty_s &&
           (was_joined(agones) || now_s - agones->allocated_s >= agones->options.unjoined_s);
}

/* Returns whether Agones has nobody down for this server, and has not allocated it since the last read. */
static bool read_game_server(agones *agones, const json_node *server) {
    const char *state = agones_text(json_member(server, "status"), "state");
    if (!*state) return false;
    snprintf(agones->name, sizeof agones->name, "%s", agones_text(json_member(server, "object_meta"), "name"));
    const char *allocation = agones_text(json_path(server, "object_meta.annotations"), "agones.dev/last-allocated");
    bool allocated = strcmp(state, "Allocated") == 0;
    bool anew = allocated &&
                (!agones->allocated || strncmp(allocation, agones->allocation, sizeof agones->allocation - 1) != 0);
    if (anew) {
        logger_info(NULL, "Agones: allocated%s", agones->allocated ? " again" : "");
        agones->allocated_s = clock_now_s();
        /* Its player may have been quicker than this news, though not than the last. */
        agones->arrivals_before_allocation = agones->allocated ? agones->arrivals_at_last_read : 0;
    }
    agones->allocated = allocated;
    snprintf(agones->allocation, sizeof agones->allocation, "%s", allocation);
    const json_node *counter = json_path(server, "status.counters." AGONES_COUNTER);
    agones->has_counter = counter != NULL;
    return !anew && (strtoll(agones_text(counter, "count"), NULL, 10) == 0 || agones->counter.refused[0]);
}

/* The shutdown follows only a read that began when the match was already over. That read shows a count of 0, and the
 * shipped allocation passes over such a server, so no player can be on the way. */
static void follow_state(agones *agones) {
    if (agones_call_collect(&agones->state) == 200) {
        arena memory = {0};
        bool unwanted = read_game_server(agones, agones_call_answer(&agones->state, &memory));
        arena_free(&memory);
        if (unwanted && agones->was_over_at_read && match_is_over(agones)) agones_call_begin(&agones->shutdown, "{}");
    }
    if (!agones_call_begin(&agones->state, NULL)) return;
    agones->was_over_at_read = match_is_over(agones);
    agones->arrivals_at_last_read = agones->arrivals_at_read;
    agones->arrivals_at_read = agones->arrivals;
}

/* A matchmaker gives all its tickets one lifetime, so the freshest so far dates those that do not say. */
static double ticket_age_s(agones *agones, agones_player player) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double now_s = (double)now.tv_sec + (double)now.tv_nsec / 1e9, left_s = player.expires_s - now_s;
    if (player.issued_s > 0) return now_s - player.issued_s;
    if (left_s > DAY_S) return 0; /* It was hardly made for one allocation. */
    agones->ticket_life_s = fmax(agones->ticket_life_s, left_s);
    return agones->ticket_life_s - left_s;
}

bool agones_answers_to(const agones *agones, const char *name) {
    return !agones || !name[0] || !agones->name[0] || strcmp(agones->name, name) == 0;
}

place_kind agones_admit(agones *agones, agones_player player, size_t players) {
    double now_s = clock_now_s();
    claimant asking = {.issued_s = now_s, .returning = player.has_token};
    if (player.ticket)
        asking = (claimant){XXH3_64bits(player.ticket, strlen(player.ticket)), now_s - ticket_age_s(agones, player)};
    place_kind place =
        reservations_claim(&agones->counter.reservations, asking, agones->places.capacity - (int64_t)players, now_s);
    if (place == PLACE_NONE) return place;
    agones->arrivals++;
    agones->occupied_s = now_s;
    return place;
}

void agones_alive(agones *agones, size_t players, size_t capacity) {
    agones->places = (agones_places){(int64_t)players, (int64_t)capacity};
    if (players > 0) agones->occupied_s = clock_now_s();
    announce(&agones->health);
    if (!agones->is_ready && announce(&agones->ready)) {
        agones->is_ready = true;
        logger_info(NULL, "Agones: ready");
    }
    if (!agones->is_ready || agones->shutting_down) return;
    if (agones->has_counter) agones_counter_keep(&agones->counter, agones->places);
    follow_state(agones);
    if (agones_call_collect(&agones->shutdown) != 200) return;
    agones->shutting_down = true;
    logger_info(NULL, "Agones: shutting down, because %s", was_joined(agones) ? "everybody has left" : "nobody came");
}

bool agones_leave(agones *agones) {
    return !agones || agones->shutting_down || agones->shutdown.failing || announce(&agones->shutdown);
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
        .ready = {&agones->sidecar, "POST", "/ready"},
        .health = {&agones->sidecar, "POST", "/health"},
        .state = {&agones->sidecar, "GET", "/gameserver"},
        .shutdown = {&agones->sidecar, "POST", "/shutdown"},
        .counter = agones_counter_create(&agones->sidecar, fmin(options->reservation_s, options->unjoined_s)),
        .occupied_s = -INFINITY,
    };
    announce(&agones->ready);
    return agones;
}

void agones_stop(agones *agones) {
    if (!agones) return;
    agones_call *calls[] = {&agones->ready, &agones->health, &agones->state, &agones->shutdown};
    for (size_t i = 0; i < COUNT_OF(calls); i++) fetch_free(&calls[i]->fetch);
    agones_counter_free(&agones->counter);
    free(agones);
}
