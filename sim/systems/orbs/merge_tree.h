/* A tree over the orbs that could merge this tick. Each node knows its smallest amount and its oldest orb, so a
 * search skips whatever has no room, however the orbs are clumped. */
#pragma once

#include "sim/state/world.h"

#define NO_ENTRY SIZE_MAX
/* The amount of an entry that has been absorbed: it has room for nothing. */
#define ABSORBED (INT64_MAX / 2)

typedef struct merge_entry {
    vec2 place;
    int64_t id, amount;
    uint32_t slot;
    bool listed; /* For the nearby pass; false when built. */
} merge_entry;

typedef struct merge_tree {
    merge_entry *entries; /* Along a Z-order curve, so that neighbours share nodes. */
    size_t count;
    uint32_t *entry_of_slot;
    struct merge_node *nodes; /* A heap: the root is 1. */
    size_t first_leaf;
} merge_tree;

merge_tree *merge_tree_create(size_t capacity);
void merge_tree_destroy(merge_tree *tree);
void merge_tree_build(merge_tree *tree, const orb_pool *orbs, const uint32_t *slots, size_t count, sorter *sorter);
void merge_tree_set_amount(merge_tree *tree, size_t entry, int64_t amount);

/* These answer NO_ENTRY if there is none. */
size_t merge_tree_entry(const merge_tree *tree, size_t slot);
/* The nearest other entry that can take this one's amount without passing `cap`. */
size_t merge_tree_nearest(const merge_tree *tree, size_t entry, int64_t cap);
/* The oldest that can, among those older than it and within `radius`. */
size_t merge_tree_oldest(const merge_tree *tree, size_t entry, int64_t cap, double radius);
int64_t merge_tree_smallest_amount(const merge_tree *tree);

void merge_tree_validate(const merge_tree *tree, const orb_pool *orbs);
