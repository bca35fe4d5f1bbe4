/* A stand-in for the Agones SDK server, on loopback. It answers only while the test calls sidecar_serve. */
#pragma once

#include <stdbool.h>

typedef struct sidecar {
    int fd;
    const char *state;   /* Of the game server. */
    int count, capacity; /* Of the counter "players", which is undeclared at capacity -1. */
    bool refuses_counts;
    int allocations;
    int unseen; /* Places that the allocator has taken, of which the sidecar has yet to hear. Zero it to tell it. */
    bool slow_to_hear;                 /* Allocations add to that. */
    bool in_batch, allocated_in_batch; /* The allocator gives a server out once in a batch, however free it is. */
    bool allocates_before_next_change; /* Between the server's reading the counter and its changing it. */
    int health_pings, state_reads, counter_reads, count_requests, bad_requests;
} sidecar;

/* Takes a port and puts it in the environment. Connections are refused until sidecar_listen. */
sidecar sidecar_reserve(void);
void sidecar_listen(sidecar *sidecar);
/* Answers the requests that come within a few milliseconds. */
void sidecar_serve(sidecar *sidecar);
bool sidecar_is(const sidecar *sidecar, const char *state);
/* As the allocator does for the shipped selectors: stamps the game server, and takes `places` of its counter. False if
 * they are not free. */
bool sidecar_allocate(sidecar *sidecar, int places);
