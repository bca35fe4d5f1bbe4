/* What all the hubs of a server count together. Any thread may use it. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "server/daemon/net/address_tally.h"
#include "server/daemon/ops/metrics.h"

typedef struct hub_totals {
    atomic_size_t sessions_max; /* What the descriptor limit leaves room for. A reload may assign to it. */
    atomic_size_t clients;
    atomic_size_t sockets; /* Those of the clients, and those that are still closing. */
    _Atomic uint64_t connections, received_bytes, sent_bytes;
    address_tally address_connections, address_seats;

    pthread_mutex_t lock; /* Guards `drops`. */
    reason_counts drops;
} hub_totals;

hub_totals *hub_totals_create(size_t sessions_max);
/* After every hub and transfer. Accepts NULL. */
void hub_totals_destroy(hub_totals *totals);
void hub_totals_count_drop(hub_totals *totals, const char *code);
server_metrics hub_totals_read(hub_totals *totals);
