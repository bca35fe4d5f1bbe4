#include "sim/base/alloc.h"

#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory) {
    if (!memory) abort();
    return memory;
}

void *sim_alloc(size_t count, size_t size) {
    return or_abort(calloc(count ? count : 1, size));
}

void *sim_resize(void *items, size_t count, size_t size) {
    return or_abort(reallocarray(items, count ? count : 1, size));
}

void *sim_copy(const void *items, size_t count, size_t size) {
    void *copy = sim_alloc(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}
