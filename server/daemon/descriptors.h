/* Shares the limit on open files between rooms and clients, so that neither is promised what the other needs. */
#pragma once

#include "server/daemon/settings/server_table.h"

typedef struct descriptor_budget {
    uint64_t limit;
    size_t rooms, clients;
} descriptor_budget;

/* Raises the limit as far as the settings need and the system allows, and says what fits in it. */
descriptor_budget descriptors_claim(const server_settings *server);
/* Warns if the budget is less than the settings ask for. */
void descriptors_report(descriptor_budget budget, const server_settings *server);
