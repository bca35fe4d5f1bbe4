/* What Lua's pattern matching is about to cost. No hook runs during a match, so it must be known beforehand. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pattern_search {
    const char *text, *pattern; /* The pattern is followed by a zero, as Lua's texts are. */
    size_t text_size, pattern_size;
    size_t start;
    bool anchors; /* A leading '^' ties it to the start, as in all but gmatch. */
    int64_t matches_max;
} pattern_search;

/* In characters compared. It gives up soon after `limit`. */
int64_t pattern_cost(const pattern_search *search, int64_t limit);
