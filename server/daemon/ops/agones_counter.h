/* Keeps Agones' counter at the players who are here, plus those who have been allocated a place and have yet to come.
 */
#pragma once

#include "server/daemon/ops/agones_call.h"
#include "server/daemon/ops/reservations.h"

#define AGONES_COUNTER "players"

/* What the server has, at one moment. */
typedef struct agones_places {
    int64_t players, capacity;
} agones_places;

typedef struct agones_counter {
    agones_call read, change;
    reservations reservations;

    agones_places sampled; /* When the last read began. */
    int64_t count;         /* As last read, with our changes since. */
    int64_t difference;    /* That the change under way makes to it. */
    char asked[48], refused[48];
    double refused_s;
} agones_counter;

agones_counter agones_counter_create(const struct sockaddr_in *sidecar, double reservation_s);
void agones_counter_free(agones_counter *self);
/* A few times a second, while the counter is declared. */
void agones_counter_keep(agones_counter *self, agones_places now);
