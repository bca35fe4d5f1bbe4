/* A count for each address, where an IPv6 /64 is one address. Any thread may use it. */
#pragma once

#include <pthread.h>

#include "host/ip.h"

typedef struct address_tally {
    pthread_mutex_t lock;
    void *tree; /* Holds only counts above 0. */
} address_tally;

#define ADDRESS_TALLY_EMPTY ((address_tally){.lock = PTHREAD_MUTEX_INITIALIZER})

/* Returns the new count. A change of 0 reads it. */
int64_t address_tally_add(address_tally *self, ip_address address, int64_t change);
void address_tally_clear(address_tally *self);
