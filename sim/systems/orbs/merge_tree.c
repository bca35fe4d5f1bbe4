/* The orbs are sorted along a Z-order curve and cut into leaves of LEAF_ENTRIES. The tree over those leaves is
 * complete, so it lives in an array as a heap, and building it is one sort and one pass from the back.
 *
 * Each node sums up what lies under it: a bounding box, the smallest amount and the oldest id. A search drops a node
 * that is too far, that has no orb small enough to take the seeker, or that cannot beat the best so far on age, and
 * visits the more promising child first. Ties go to the lowest id, so the answer is that of testing every orb, whatever
 * the order of the curve.
 *
 * A merge changes an amount and never a place, so it updates one path from a leaf to the root, in O(log n). */
#include "sim/systems/orbs/merge_tree.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"

#define LEAF_ENTRIES 8

typedef struct merge_node {
    orr_box box;
    int64_t smallest_amount, oldest_id;
} merge_node;

typedef struct search {
    const merge_tree *tree;
    const merge_entry *seeker;
    int64_t room; /* The greatest amount that a partner may have. */
    size_t best;
    int64_t best_id;
    double limit_squared; /* No farther than this. */
} search;

static size_t leaves_for(size_t count) {
    return doubled_until(LEAF_ENTRIES, count) / LEAF_ENTRIES;
}

merge_tree *merge_tree_create(size_t capacity) {
    merge_tree *tree = mem_alloc(1, sizeof *tree);
    tree->entries = mem_resize(NULL, capacity, sizeof *tree->entries);
    tree->entry_of_slot = mem_alloc(capacity, sizeof *tree->entry_of_slot);
    tree->nodes = mem_resize(NULL, 2 * leaves_for(capacity), sizeof *tree->nodes);
    return tree;
}

void merge_tree_destroy(merge_tree *tree) {
    free(tree->entries);
    free(tree->entry_of_slot);
    free(tree->nodes);
    free(tree);
}

static size_t leaf_start(const merge_tree *tree, size_t node) {
    size_t start = (node - tree->first_leaf) * LEAF_ENTRIES;
    return start < tree->count ? start : tree->count;
}

static merge_node joined(merge_node a, merge_node b) {
    return (merge_node){box_joined(a.box, b.box), least_int(a.smallest_amount, b.smallest_amount),
                        least_int(a.oldest_id, b.oldest_id)};
}

static inline merge_node summary_of(const merge_tree *tree, size_t node) {
    if (node < tree->first_leaf) return joined(tree->nodes[2 * node], tree->nodes[2 * node + 1]);
    merge_node leaf = {{INFINITY, INFINITY, -INFINITY, -INFINITY}, ABSORBED, INT64_MAX};
    for (size_t i = leaf_start(tree, node), end = leaf_start(tree, node + 1); i < end; i++) {
        const merge_entry *entry = &tree->entries[i];
        if (entry->amount != ABSORBED)
            leaf = joined(leaf, (merge_node){box_around(entry->place, 0, 0), entry->amount, entry->id});
    }
    return leaf;
}

/* Puts a zero between each of 16 bits. */
static uint64_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

static void order_along_curve(sorter *sorter, const orb_pool *orbs, const uint32_t *slots, size_t count) {
    orr_box extent = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++)
        extent = box_joined(extent, box_around((vec2){orbs->x[slots[i]], orbs->y[slots[i]]}, 0, 0));
    /* A coarser curve sorts in fewer passes, and is fine enough for fewer orbs. */
    double cells = count < 2048 ? 255 : count < 262144 ? 4095 : 65535;
    double scale = cells / most(1, most(extent.max_x - extent.min_x, extent.max_y - extent.min_y));

    sorter_begin(sorter, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t column = (uint32_t)((orbs->x[slots[i]] - extent.min_x) * scale);
        uint32_t row = (uint32_t)((orbs->y[slots[i]] - extent.min_y) * scale);
        sorter_add(sorter, spread_bits(column) | spread_bits(row) << 1, slots[i]);
    }
    sorter_sort(sorter);
}

void merge_tree_build(merge_tree *tree, const orb_pool *orbs, const uint32_t *slots, size_t count, sorter *sorter) {
    order_along_curve(sorter, orbs, slots, count);
    for (size_t i = 0; i < count; i++) tree->entry_of_slot[sorter->items[i].slot] = (uint32_t)i;
    /* Reading the columns in order and scattering whole entries misses the cache a quarter as often as gathering. */
    for (const uint32_t *slot = slots; slot < slots + count; slot++)
        tree->entries[tree->entry_of_slot[*slot]] =
            (merge_entry){{orbs->x[*slot], orbs->y[*slot]}, orbs->id[*slot], orbs->amount[*slot], *slot};
    tree->count = count;
    tree->first_leaf = leaves_for(count);
    for (size_t node = 2 * tree->first_leaf - 1; node > 0; node--) tree->nodes[node] = summary_of(tree, node);
}

void merge_tree_set_amount(merge_tree *tree, size_t entry, int64_t amount) {
    tree->entries[entry].amount = amount;
    /* Boxes only shrink, and one that is too large changes no answer, so the climb ends once the rest is unchanged. */
    for (size_t node = tree->first_leaf + entry / LEAF_ENTRIES; node > 0; node /= 2) {
        merge_node before = tree->nodes[node];
        tree->nodes[node] = summary_of(tree, node);
        if (tree->nodes[node].smallest_amount == before.smallest_amount &&
            tree->nodes[node].oldest_id == before.oldest_id)
            break;
    }
}

size_t merge_tree_entry(const merge_tree *tree, size_t slot) {
    size_t entry = tree->entry_of_slot[slot]; /* Left over from an earlier tick, unless the entry agrees. */
    return entry < tree->count && tree->entries[entry].slot == slot ? entry : NO_ENTRY;
}

int64_t merge_tree_smallest_amount(const merge_tree *tree) {
    return tree->nodes[1].smallest_amount;
}

/* Never more than the squared distance to any entry under the node, rounding included. */
static double gap_squared(const search *search, size_t node) {
    vec2 place = search->seeker->place;
    return distance_squared(box_clamp(search->tree->nodes[node].box, place), place);
}

static bool is_nearer(const search *search, double squared, int64_t id) {
    return squared < search->limit_squared || (squared == search->limit_squared && id < search->best_id);
}

static void search_nearest(search *search, size_t node, double gap) {
    const merge_tree *tree = search->tree;
    if (tree->nodes[node].smallest_amount > search->room || !is_nearer(search, gap, tree->nodes[node].oldest_id))
        return;
    if (node < tree->first_leaf) {
        size_t left = 2 * node;
        double gaps[] = {gap_squared(search, left), gap_squared(search, left + 1)};
        size_t first =
            gaps[1] == gaps[0] ? tree->nodes[left + 1].oldest_id < tree->nodes[left].oldest_id : gaps[1] < gaps[0];
        search_nearest(search, left + first, gaps[first]);
        search_nearest(search, left + 1 - first, gaps[1 - first]);
        return;
    }
    for (size_t i = leaf_start(tree, node), end = leaf_start(tree, node + 1); i < end; i++) {
        const merge_entry *entry = &tree->entries[i];
        double squared = distance_squared(entry->place, search->seeker->place);
        if (entry->amount > search->room || entry == search->seeker || !is_nearer(search, squared, entry->id)) continue;
        search->best = i;
        search->best_id = entry->id;
        search->limit_squared = squared;
    }
}

size_t merge_tree_nearest(const merge_tree *tree, size_t entry, int64_t cap) {
    const merge_entry *seeker = &tree->entries[entry];
    search search = {tree, seeker, cap - seeker->amount, NO_ENTRY, INT64_MAX, INFINITY};
    search_nearest(&search, 1, 0);
    return search.best;
}

static inline bool may_hold_older(const search *search, size_t node) {
    const merge_node *summary = &search->tree->nodes[node];
    return (summary->smallest_amount <= search->room) & (summary->oldest_id < search->best_id) &
           (gap_squared(search, node) <= search->limit_squared);
}

static void search_oldest(search *search, size_t node) {
    const merge_tree *tree = search->tree;
    if (node < tree->first_leaf) {
        size_t older = 2 * node + (tree->nodes[2 * node + 1].oldest_id < tree->nodes[2 * node].oldest_id);
        if (may_hold_older(search, older)) search_oldest(search, older);
        if (may_hold_older(search, older ^ 1)) search_oldest(search, older ^ 1);
        return;
    }
    for (size_t i = leaf_start(tree, node), end = leaf_start(tree, node + 1); i < end; i++) {
        const merge_entry *entry = &tree->entries[i];
        if ((entry->amount <= search->room) & (entry->id < search->best_id) &
            (distance_squared(entry->place, search->seeker->place) <= search->limit_squared)) {
            search->best = i;
            search->best_id = entry->id;
        }
    }
}

size_t merge_tree_oldest(const merge_tree *tree, size_t entry, int64_t cap, double radius) {
    const merge_entry *seeker = &tree->entries[entry];
    search search = {tree, seeker, cap - seeker->amount, NO_ENTRY, seeker->id, radius * radius};
    if (may_hold_older(&search, 1)) search_oldest(&search, 1);
    return search.best;
}

void merge_tree_validate(const merge_tree *tree, const orb_pool *orbs) {
    for (size_t i = 0; i < tree->count; i++) {
        const merge_entry *entry = &tree->entries[i];
        assert(merge_tree_entry(tree, entry->slot) == i && entry->id == orbs->id[entry->slot]);
        assert(entry->place.x == orbs->x[entry->slot] && entry->place.y == orbs->y[entry->slot]);
        assert(entry->amount == ABSORBED || entry->amount == orbs->amount[entry->slot]);
    }
    for (size_t node = 1; node < 2 * tree->first_leaf; node++) {
        merge_node kept = tree->nodes[node], fresh = summary_of(tree, node);
        assert(kept.smallest_amount == fresh.smallest_amount && kept.oldest_id == fresh.oldest_id);
        assert(box_covers(kept.box, fresh.box));
    }
}
