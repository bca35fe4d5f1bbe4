/* What all the hubs of a server count together. Any thread may use it. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "proto/wire/message.h"
#include "server/daemon/net/address_tally.h"
#include "server/daemon/ops/metrics.h"
#include "server/daemon/settings/server_table.h"

typedef struct hub_totals {
    atomic_size_t sessions_max; /* What the descriptor limit leaves room for. A reload may assign to it. */
    atomic_size_t clients;
    atomic_size_t sockets; /* Those of the clients, and those that are still closing. */
    _Atomic uint64_t connections, received_bytes, sent_bytes;
    address_tally address_connections, address_seats;

    pthread_mutex_t lock; /* Guards the rest. */
    reason_counts drops;
    char codes[METRICS_REASONS_MAX][WIRE_CODE_SIZE];
} hub_totals;

hub_totals *hub_totals_create(size_t sessions_max);
/* After every hub and transfer. Accepts NULL. */
void hub_totals_destroy(hub_totals *totals);
size_t hub_totals_clients_max(const hub_totals *totals, const server_settings *settings);
void hub_totals_count_drop(hub_totals *totals, const char code[WIRE_CODE_SIZE]);
/* Its reasons last as long as the totals. */
server_metrics hub_totals_read(hub_totals *totals);
