#include "sim/systems/terrain/index.h"

#include <chipmunk/chipmunk.h>

#include "sim/support/random.h"

/* Covers any difference between Chipmunk's rounding and ours. */
#define QUERY_SLACK 0.125

typedef struct search {
    const terrain_pool *terrain;
    orr_box box;
    uint32_t *slots;
    size_t found;
} search;

/* The tree cannot split equal boxes, and would keep them in a list. So each is stretched by a little of its own. */
static cpBB bounds_of(void *indexed) {
    uint64_t dice = (uint64_t)(intptr_t)cpShapeGetUserData(indexed);
    cpBB bounds = cpShapeGetBB(indexed);
    double across = random_unit(&dice), down = random_unit(&dice);
    return cpBBNew(bounds.l - across, bounds.b - down, bounds.r + 1 - across, bounds.t + 1 - down);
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
    FOR_EACH (shape, *terrain) cpShapeFree(shape->indexed);
}

static cpShape *chipmunk_shape(const shape *shape) {
    if (shape->corners.count == 0) return cpCircleShapeNew(NULL, shape->radius, cpvzero);
    cpVect verts[VERTS_MAX];
    for (size_t i = 0; i < shape->corners.count; i++)
        verts[i] = cpv(shape->corners.items[i].x, shape->corners.items[i].y);
    /* Raw, because hulling a hull can change it. Only its bounds are read, so it may be concave. */
    return cpPolyShapeNewRaw(NULL, (int)shape->corners.count, verts, 0);
}

void terrain_index_add(terrain_pool *terrain, shape *shape) {
    shape->indexed = chipmunk_shape(shape);
    cpShapeSetUserData(shape->indexed, (void *)(intptr_t)shape->id); /* NOLINT(performance-no-int-to-ptr) */
    cpShapeUpdate(shape->indexed, cpTransformTranslate(cpv(shape->x, shape->y)));
    cpSpatialIndexInsert(terrain->index, shape->indexed, (cpHashValue)shape->id);

    /* The tree never balances itself, and shapes that arrive in order make it a list. */
    if (++terrain->adds_since_balance > 16 + terrain->pool.count / 4) {
        cpBBTreeOptimize(terrain->index);
        terrain->adds_since_balance = 0;
    }
}

void terrain_index_remove(terrain_pool *terrain, shape *shape) {
    cpSpatialIndexRemove(terrain->index, shape->indexed, (cpHashValue)shape->id);
    cpShapeFree(shape->indexed);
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
    size_t slot = terrain_slot_for(search->terrain, (intptr_t)cpShapeGetUserData(indexed));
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
