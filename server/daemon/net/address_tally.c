#include "server/daemon/net/address_tally.h"

#include <assert.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef struct counted {
    ip_address address; /* First, since it is the key. */
    int64_t count;
} counted;

static int compare(const void *a, const void *b) {
    return memcmp(a, b, sizeof(ip_address));
}

int64_t address_tally_add(address_tally *self, ip_address address, int64_t change) {
    counted wanted = {ip_customer(address).first};
    pthread_mutex_lock(&self->lock);
    counted *const *node = tfind(&wanted, &self->tree, compare);
    counted *found = node ? *node : mem_copy(&wanted, 1, sizeof wanted);
    int64_t count = found->count += change;
    assert(count >= 0);
    if (count == 0) {
        tdelete(found, &self->tree, compare);
        free(found);
    } else if (!node && !tsearch(found, &self->tree, compare)) {
        abort();
    }
    pthread_mutex_unlock(&self->lock);
    return count;
}

void address_tally_clear(address_tally *self) {
    pthread_mutex_lock(&self->lock);
    tdestroy(self->tree, free);
    self->tree = NULL;
    pthread_mutex_unlock(&self->lock);
}
