#include "sim/systems/terrain/index.h"

#include <chipmunk/chipmunk.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/support/random.h"

/* Covers any difference between Chipmunk's rounding and ours. */
#define QUERY_SLACK 0.125

/* What the tree holds. Rows move, so it cannot point to them. */
typedef struct terrain_leaf {
    orr_box bounds;
    int64_t id;
} terrain_leaf;

typedef struct search {
    const terrain_pool *terrain;
    orr_box box;
    uint32_t *slots;
    size_t found;
} search;

/* The tree cannot split equal boxes, and would keep them in a list. So each is stretched by a little of its own. */
static cpBB bounds_of(void *indexed) {
    const terrain_leaf *leaf = indexed;
    uint64_t dice = (uint64_t)leaf->id;
    orr_box box = leaf->bounds;
    double across = random_unit(&dice), down = random_unit(&dice);
    return cpBBNew(box.min_x - across, box.min_y - down, box.max_x + 1 - across, box.max_y + 1 - down);
}

void terrain_index_create(terrain_pool *terrain) {
    terrain->index = cpBBTreeNew(bounds_of, NULL);
    /* A tree on its own records every overlapping pair. As the static half of an empty one, it records none. */
    terrain->no_movers = cpBBTreeNew(bounds_of, terrain->index);
    terrain->adds_since_balance = 0;
}

void terrain_index_destroy(terrain_pool *terrain) {
    cpSpatialIndexFree(terrain->no_movers);
    cpSpatialIndexFree(terrain->index);
    FOR_EACH (shape, *terrain) free(shape->indexed);
}

void terrain_index_add(terrain_pool *terrain, shape *shape) {
    shape->indexed = mem_copy(&(terrain_leaf){shape->bounds, shape->id}, 1, sizeof(terrain_leaf));
    cpSpatialIndexInsert(terrain->index, shape->indexed, (cpHashValue)shape->id);

    /* The tree never balances itself, and shapes that arrive in order make it a list. */
    if (++terrain->adds_since_balance > 16 + terrain->pool.count / 4) {
        cpBBTreeOptimize(terrain->index);
        terrain->adds_since_balance = 0;
    }
}

void terrain_index_remove(terrain_pool *terrain, shape *shape) {
    cpSpatialIndexRemove(terrain->index, shape->indexed, (cpHashValue)shape->id);
    free(shape->indexed);
}

size_t terrain_slot_for(const terrain_pool *terrain, int64_t id) {
    size_t low = 0, high = terrain->pool.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (terrain->rows[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static cpCollisionID collect(void *context, void *indexed, cpCollisionID pair, void *unused) {
    (void)unused;
    search *search = context;
    size_t slot = terrain_slot_for(search->terrain, ((const terrain_leaf *)indexed)->id);
    if (boxes_touch(search->box, search->terrain->rows[slot].bounds)) search->slots[search->found++] = (uint32_t)slot;
    return pair;
}

size_t terrain_query(const terrain_pool *terrain, orr_box box, uint32_t *slots) {
    search search = {terrain, box, slots, 0};
    orr_box loose = box_grown(box, QUERY_SLACK);
    cpSpatialIndexQuery(terrain->index, &search, cpBBNew(loose.min_x, loose.min_y, loose.max_x, loose.max_y), collect,
                        NULL);
    return search.found;
}
