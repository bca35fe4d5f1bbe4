/* Finds the name that somebody probably meant. Start with {.wanted = "magnet_rnage"}, then offer every real name. */
#pragma once

#include "base/types.h"

typedef struct nearest {
    const char *wanted;
    size_t distance;
    char hint[ORR_KEY_SIZE + 24]; /* "; did you mean 'magnet_range'?", or empty if nothing came close. */
} nearest;

void nearest_offer(nearest *search, const char *name);
/* `names` is NULL, or ends with NULL. */
void nearest_offer_all(nearest *search, const char *const *names);
