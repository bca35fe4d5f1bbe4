#include "server/daemon/net/hub_totals.h"

#include <stdlib.h>

#include "base/memory.h"

hub_totals *hub_totals_create(size_t sessions_max) {
    hub_totals *totals = mem_alloc(1, sizeof *totals);
    totals->sessions_max = sessions_max;
    totals->address_connections = ADDRESS_TALLY_EMPTY;
    totals->address_seats = ADDRESS_TALLY_EMPTY;
    pthread_mutex_init(&totals->lock, NULL);
    return totals;
}

void hub_totals_destroy(hub_totals *totals) {
    if (!totals) return;
    address_tally_clear(&totals->address_connections);
    address_tally_clear(&totals->address_seats);
    pthread_mutex_destroy(&totals->lock);
    free(totals);
}

size_t hub_totals_clients_max(const hub_totals *totals, const server_settings *settings) {
    size_t wanted = (size_t)settings->clients_max, possible = totals->sessions_max;
    return wanted < possible ? wanted : possible;
}

/* The metrics borrow their reasons. There are only so many codes. */
static const char *lasting_code(hub_totals *totals, const char code[WIRE_CODE_SIZE]) {
    for (size_t i = 0; i < METRICS_REASONS_MAX; i++) {
        if (!totals->codes[i][0]) memcpy(totals->codes[i], code, WIRE_CODE_SIZE);
        if (strcmp(totals->codes[i], code) == 0) return totals->codes[i];
    }
    return "other";
}

void hub_totals_count_drop(hub_totals *totals, const char code[WIRE_CODE_SIZE]) {
    pthread_mutex_lock(&totals->lock);
    metrics_count_reason(&totals->drops, lasting_code(totals, code));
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
