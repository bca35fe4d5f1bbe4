#include "sim/systems/orbs/orbs.h"

#include "base/validation.h"
#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/orbs/merge_tree.h"

#define LOOKS_PER_ORB_MAX 8
#define YOUNG_IDS 4096

/* Absorbed orbs keep their slots, with an amount of 0, until every pass is done; the pool's `active` lists them. */
typedef struct merger {
    orr_world *world;
    merge_tree *tree;
    int64_t cap;
    size_t absorbed;
} merger;

int64_t orbs_merge_cap(const orr_world *world) {
    int64_t level = world->ships.pool.count ? LEVEL_MAX : 0;
    FOR_EACH (ship, world->ships) level = least_int(level, ship->level);
    double share = world->config->orbs.cap_fraction * (double)world->rates.level_costs[level];
    return most_int(world->config->orbs.cap_floor, (int64_t)least(share, ORB_AMOUNT_MAX));
}

/* Lists in the pool's `found` the orbs that take part and have room for the smallest that does. */
static size_t list_candidates(orr_world *world, int64_t cap) {
    orb_pool *orbs = &world->orbs;
    int64_t born_by = world->tick - ticks_in(world, world->config->orbs.merge_cooldown_s), smallest = cap;
    uint32_t *slots = orbs->pool.found;
    size_t eligible = 0, kept = 0;
    for (size_t slot = 0; slot < orbs->pool.count; slot++) {
        slots[eligible] = (uint32_t)slot;
        eligible += (orbs->amount[slot] < cap) & (orbs->born_tick[slot] <= born_by) & (orbs->locked_to[slot] == 0);
    }
    for (size_t i = 0; i < eligible; i++) smallest = least_int(smallest, orbs->amount[slots[i]]);
    for (size_t i = 0; i < eligible; i++) {
        slots[kept] = slots[i];
        kept += orbs->amount[slots[i]] + smallest <= cap;
    }
    return kept;
}

static void absorb(merger *merger, size_t survivor, size_t absorbed, orr_merge_pass pass) {
    orb_pool *orbs = &merger->world->orbs;
    const __typeof__(merger->world->config->orbs) *config = &merger->world->config->orbs;
    size_t keep = merger->tree->entries[survivor].slot, lose = merger->tree->entries[absorbed].slot;
    orbs->amount[keep] += orbs->amount[lose];
    orbs->amount[lose] = 0;
    merge_tree_set_amount(merger->tree, survivor, orbs->amount[keep]);
    merge_tree_set_amount(merger->tree, absorbed, ABSORBED);
    orbs->active[merger->absorbed++] = (uint32_t)lose;

    bool nearby = pass == ORR_MERGE_NEARBY;
    double grown = nearby ? least(orbs->radius[keep] + config->merge_growth, config->merge_radius_max)
                          : least(orbs->radius[keep] + config->offscreen_growth, config->offscreen_radius_max);
    orbs->radius[keep] = most(orbs->radius[keep], grown);
    orbs->widest = most(orbs->widest, grown);
    if (nearby) {
        vec2 nudge = scale2(unit2(sub2(orb_place(orbs, keep), orb_place(orbs, lose))), config->merge_nudge);
        orbs->vx[keep] += nudge.x;
        orbs->vy[keep] += nudge.y;
    }
    pool_touch(&orbs->pool, keep);

    orr_event *event = announce(merger->world, ORR_EVENT_MERGE, 0, in_plane(orb_place(orbs, keep)));
    event->target = orbs->id[keep];
    event->other = orbs->id[lose];
    event->amount = orbs->amount[keep];
    event->pass = pass;
}

static bool any_pair_fits(const merger *merger) {
    return merge_tree_smallest_amount(merger->tree) <= merger->cap / 2;
}

/* For the orbs with ids from `oldest` up to but not including `end`. Returns what is left of the budget. */
static int64_t merge_offscreen_ids(merger *merger, int64_t oldest, int64_t end, int64_t budget) {
    orr_world *world = merger->world;
    merge_tree *tree = merger->tree;
    sorter *order = &world->sorter;
    sorter_begin(order, tree->count);
    for (size_t i = 0; i < tree->count; i++)
        if (tree->entries[i].id >= oldest && tree->entries[i].id < end)
            sorter_add(order, highest_first(tree->entries[i].id), i);
    sorter_sort(order);

    for (size_t i = 0; i < order->count && budget > 0 && any_pair_fits(merger); i++) {
        const merge_entry *entry = &tree->entries[order->items[i].slot];
        if (entry->amount + merge_tree_smallest_amount(tree) > merger->cap) continue;
        /* Views are all one size, so a view around the orb holds exactly the ships that see it. */
        if (any_ship_in(world, view_box(world, entry->place, world->config->orbs.offscreen_margin))) continue;
        size_t partner = merge_tree_nearest(tree, order->items[i].slot, merger->cap);
        if (partner == NO_ENTRY) continue;
        absorb(merger, partner, order->items[i].slot, ORR_MERGE_OFFSCREEN);
        budget--;
    }
    return budget;
}

/* The youngest orbs often use up the budget or the room, and then the rest need not be sorted. */
static void merge_offscreen(merger *merger) {
    int64_t budget = merger->world->config->orbs.offscreen_budget, young = merger->world->orbs.pool.next_id - YOUNG_IDS;
    budget = merge_offscreen_ids(merger, young, INT64_MAX, budget);
    if (budget > 0 && any_pair_fits(merger)) merge_offscreen_ids(merger, 0, young, budget);
}

/* Leaves the entries in a view in the sorter, keyed by amount and then in id order, if the view is overfull.
 * Returns by how many orbs it is. */
static int64_t rank_view(merger *merger, const ship *ship) {
    orr_world *world = merger->world;
    orb_pool *orbs = &world->orbs;
    size_t count = grid_query(&orbs->grid, view_box(world, PLACE_OF(ship), 0), orbs->pool.found);
    int64_t excess = -world->config->orbs.view_cap;
    if ((int64_t)count + excess <= 0) return 0;

    sorter *order = &world->sorter;
    sorter_begin(order, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = orbs->pool.found[i];
        if (orbs->amount[slot] == 0) continue;
        excess++;
        size_t entry = merge_tree_entry(merger->tree, slot);
        if (entry != NO_ENTRY) sorter_add(order, lowest_first(orbs->id[slot]), entry);
    }
    sorter_sort(order);
    for (size_t i = 0; i < order->count; i++)
        order->items[i].key = lowest_first(merger->tree->entries[order->items[i].slot].amount);
    sorter_sort(order);
    return excess;
}

/* Walks a ranking from the largest amount down, and through equal amounts from the lowest id up. */
typedef struct descent {
    size_t run_start, next, run_end;
} descent;

/* The next rank after `giver` with an amount of at most `room`, or NO_ENTRY. */
static size_t next_taker(descent *walk, const sort_item *ranks, size_t giver, int64_t room) {
    for (;;) {
        if (walk->next <= giver) walk->next = giver + 1;
        if (walk->next < walk->run_end && (int64_t)ranks[walk->next].key <= room) return walk->next++;
        if (walk->run_start <= giver + 1) return NO_ENTRY;
        walk->run_end = walk->run_start--;
        while (walk->run_start > 0 && ranks[walk->run_start - 1].key == ranks[walk->run_end - 1].key) walk->run_start--;
        walk->next = walk->run_start;
    }
}

/* The smallest orb only ever gets larger, so an orb without room for it is finished with, and one that took it is
 * the largest with room for as long as it has any. One pass from each end of the ranking therefore does it all. */
static void thin_view(merger *merger, int64_t excess) {
    const sorter *order = &merger->world->sorter;
    const merge_entry *entries = merger->tree->entries;
    descent walk = {order->count, order->count, order->count};
    size_t taker = NO_ENTRY;
    for (size_t giver = 0; giver < order->count && excess > 0; giver++) {
        int64_t amount = entries[order->items[giver].slot].amount;
        if (amount != (int64_t)order->items[giver].key) continue; /* It has taken others, and is no longer smallest. */
        int64_t room = merger->cap - amount;
        if (taker == NO_ENTRY || entries[order->items[taker].slot].amount > room)
            taker = next_taker(&walk, order->items, giver, room);
        if (taker == NO_ENTRY) return;
        absorb(merger, order->items[taker].slot, order->items[giver].slot, ORR_MERGE_SOFT_CAP);
        excess--;
    }
}

static void merge_overfull_views(merger *merger) {
    if ((int64_t)merger->world->orbs.pool.count <= merger->world->config->orbs.view_cap) return;
    FOR_EACH (ship, merger->world->ships) {
        if (!any_pair_fits(merger)) return;
        int64_t excess = rank_view(merger, ship);
        if (excess > 0) thin_view(merger, excess);
    }
}

static void list_seeker(merger *merger, size_t index) {
    merge_entry *entry = &merger->tree->entries[index];
    if (!entry->listed) sorter_add(&merger->world->sorter, highest_first(entry->id), index);
    entry->listed = true;
}

/* Lists the younger orb of each close pair that fits under the cap. One of any such pair is at most half the cap, so
 * only those need look around. False as soon as they prove so crowded that this would near testing every pair. */
static bool list_close_pairs(merger *merger, double radius) {
    const merge_tree *tree = merger->tree;
    const orb_pool *orbs = &merger->world->orbs;
    size_t looked_at = 0, allowed = tree->count;
    for (size_t i = 0; i < tree->count; i++) {
        const merge_entry *small = &tree->entries[i];
        if (small->amount != ABSORBED) allowed += LOOKS_PER_ORB_MAX;
        if (small->amount > merger->cap / 2) continue;
        size_t count = grid_query(&orbs->grid, box_around(small->place, radius + 1, radius + 1), orbs->pool.found);
        looked_at += count;
        if (looked_at > allowed) return false;
        for (size_t n = 0; n < count; n++) {
            size_t other = merge_tree_entry(tree, orbs->pool.found[n]);
            if (other == NO_ENTRY || other == i || tree->entries[other].amount + small->amount > merger->cap) continue;
            list_seeker(merger, tree->entries[other].id > small->id ? other : i);
        }
    }
    return true;
}

/* Amounts only rise during a pass, so an orb with no partner at its start will have none when its turn comes. */
static void merge_nearby(merger *merger) {
    merge_tree *tree = merger->tree;
    double radius = merger->world->config->orbs.merge_radius;
    sorter *order = &merger->world->sorter;
    sorter_begin(order, tree->count);
    if (!list_close_pairs(merger, radius))
        for (size_t i = 0; i < tree->count; i++) list_seeker(merger, i);
    sorter_sort(order);

    for (size_t i = 0; i < order->count; i++) {
        size_t partner = merge_tree_oldest(tree, order->items[i].slot, merger->cap, radius);
        if (partner != NO_ENTRY) absorb(merger, partner, order->items[i].slot, ORR_MERGE_NEARBY);
    }
}

static bool is_due(const orr_world *world, double interval_s) {
    return world->tick % most_int(1, ticks_in(world, interval_s)) == 0;
}

void orbs_merge(orr_world *world) {
    bool views_due = world->ships.pool.count > 0 && is_due(world, world->config->orbs.offscreen_interval_s);
    bool nearby_due = is_due(world, world->config->orbs.merge_interval_s);
    if (!views_due && !nearby_due) return;

    merger merger = {world, world->orbs.merge_tree, orbs_merge_cap(world), 0};
    size_t candidates = list_candidates(world, merger.cap);
    if (candidates < 2) return;
    merge_tree_build(merger.tree, &world->orbs, world->orbs.pool.found, candidates, &world->sorter);

    if (views_due) {
        merge_offscreen(&merger);
        merge_overfull_views(&merger);
    }
    if (nearby_due && any_pair_fits(&merger)) merge_nearby(&merger);
    if (VALIDATING) merge_tree_validate(merger.tree, &world->orbs);
    orbs_remove_all(world, world->orbs.active, merger.absorbed);
}
