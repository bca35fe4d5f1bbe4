#include "server/daemon/net/hub_totals.h"

#include <stdlib.h>

#include "base/memory.h"

hub_totals *hub_totals_create(size_t sessions_max) {
    hub_totals *totals = mem_alloc(1, sizeof *totals);
    *totals = (hub_totals){.sessions_max = sessions_max,
                           .address_connections = ADDRESS_TALLY_EMPTY,
                           .address_seats = ADDRESS_TALLY_EMPTY,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    return totals;
}

void hub_totals_destroy(hub_totals *totals) {
    if (!totals) return;
    address_tally_clear(&totals->address_connections);
    address_tally_clear(&totals->address_seats);
    pthread_mutex_destroy(&totals->lock);
    free(totals);
}

void hub_totals_count_drop(hub_totals *totals, const char *code) {
    pthread_mutex_lock(&totals->lock);
    metrics_count_reason(&totals->drops, code);
    pthread_mutex_unlock(&totals->lock);
}

server_metrics hub_totals_read(hub_totals *totals) {
    pthread_mutex_lock(&totals->lock);
    server_metrics metrics = {.clients = totals->clients,
                              .connections = totals->connections,
                              .received_bytes = totals->received_bytes,
                              .sent_bytes = totals->sent_bytes,
                              .drops = totals->drops};
    pthread_mutex_unlock(&totals->lock);
    return metrics;
}
