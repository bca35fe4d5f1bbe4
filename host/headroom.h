/* Whether there is memory for something large, asked beforehand. An allocation that fails aborts the process, and one
 * that outgrows a container has it killed, with every room in it. */
#pragma once

#include "sim/orrery.h"

typedef struct memory_need {
    uint64_t reserved_bytes; /* Address space, which `ulimit -v` and strict overcommit limit. */
    uint64_t filled_bytes;   /* The part that is written at once, which the machine or the container must hold. */
} memory_need;

/* Leaves a margin, in which the rest of the program can go on. A need of nothing always passes. */
bool headroom_check(memory_need need, orr_error *error);

/* Each adds a generous estimate: for a whole world, or for giving one tunable a value. */
void memory_need_add_world(memory_need *need, const orr_config *config);
void memory_need_add_change(memory_need *need, const orr_config *config, const char *key, orr_value value);
/* The first of those, checked at once. */
bool headroom_check_world(const orr_config *config, orr_error *error);
