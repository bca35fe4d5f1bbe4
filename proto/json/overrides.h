/* Changes to a config, each with the place where it was asked for. */
#pragma once

#include "base/memory.h"
#include "proto/json/problems.h"

/* The same value, with its text and lists in `arena`. */
orr_value value_copy(arena *arena, orr_value value);

typedef struct override {
    char key[ORR_KEY_SIZE];
    orr_value value;
    place place;
} override;

/* The tunables that some input names, each once, in the order first given. Starts as {0}, and owns its values. */
typedef struct overrides {
    override *items;
    size_t count, capacity;
    arena arena;
    const void *kept; /* What its values stand for, such as the files whose hash one is. */
    void (*release)(const void *kept);
} overrides;

/* Copies the value, replacing any that `key` had. */
void overrides_put(overrides *list, const char *key, orr_value value, place place);
/* Puts all of `later` into `list`. */
void overrides_merge(overrides *list, const overrides *later);
const override *overrides_find(const overrides *list, const char *key);
/* Sets them all, then checks the config as a whole. */
bool overrides_apply(const overrides *list, orr_config *config, problems *problems);
/* Has the list release `kept` when it is freed, or is given another. A merge does not pass it on. */
void overrides_keep(overrides *list, const void *kept, void (*release)(const void *kept));
void overrides_free(overrides *list);
