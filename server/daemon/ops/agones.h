/* Talks to the Agones sidecar without ever waiting for it, so that a missing or slow one never delays a tick. */
#pragma once

#include "server/daemon/ops/reservations.h"
#include "sim/orrery.h"

typedef struct agones agones;

typedef struct agones_options {
    double empty_s;       /* Shut down this long after an allocated match's last player left. */
    double unjoined_s;    /* Or this long after allocation, if nobody ever came. */
    double reservation_s; /* Give back an allocated place after this long. */
} agones_options;

/* A player who has passed the gate. */
typedef struct agones_player {
    const char *ticket;         /* NULL for none. */
    double issued_s, expires_s; /* The ticket's, in Unix time. The first is 0 if it does not say. */
    bool has_token;
} agones_player;

/* Call it once listening: it reports Ready. Fails if $AGONES_SDK_HTTP_PORT is not a port. */
agones *agones_start(const agones_options *options, orr_error *error);
/* Call it a few times a second or more, and only while ticks advance: health pings stop when these calls do.
 * `players` counts people in all rooms, with those who are joining or may still reclaim a ship. When the match is over
 * this asks Agones for a shutdown, which arrives as SIGTERM. */
void agones_alive(agones *agones, size_t players, size_t capacity);
/* Whether a ticket for that GameServer is good here. `agones` may be NULL, and `name` empty. */
bool agones_answers_to(const agones *agones, const char *name);
/* Which place a new ship for this player would take. `players` is as above, without this one. */
place_kind agones_admit(agones *agones, agones_player player, size_t players);
/* For a server that is stopping by itself, which Agones would take for a crash. Call it until it says that Agones has
 * been told, or cannot be. Both of these accept NULL. */
bool agones_leave(agones *agones);
void agones_stop(agones *agones);
