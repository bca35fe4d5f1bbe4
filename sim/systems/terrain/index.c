/* A binary tree of bounding boxes in one array, with a leaf for each shape.
 *
 * A new leaf goes down to whichever side it widens less. That alone would make a list of shapes that arrive in order,
 * so each branch takes only about half as many new leaves as it was built with. Then it is built again, by splitting
 * its leaves at the median along their longer side. The depth stays O(log n), and an add costs O(log² n) on average.
 *
 * The boxes are floats. Rounding keeps order, so they miss nothing, and the shape's own bounds have the last word. */
#include "sim/systems/terrain/terrain.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "sim/support/random.h"
#include "sim/systems/terrain/tree.h"

/* Spares the smallest branches from being built again at every add. */
#define SPARE_ADDS 8

typedef struct leaf_centre {
    float along[2]; /* Twice x, and twice y. */
    uint32_t node;
} leaf_centre;

static float_box rounded(orr_box box) {
    return (float_box){(float)box.min_x, (float)box.min_y, (float)box.max_x, (float)box.max_y};
}

static float_box joined(float_box a, float_box b) {
    return (float_box){a.min_x < b.min_x ? a.min_x : b.min_x, a.min_y < b.min_y ? a.min_y : b.min_y,
                       a.max_x > b.max_x ? a.max_x : b.max_x, a.max_y > b.max_y ? a.max_y : b.max_y};
}

static float half_perimeter(float_box box) {
    return (box.max_x - box.min_x) + (box.max_y - box.min_y);
}

/* May move the nodes, unless one is unused. */
static uint32_t take_node(terrain_tree *tree) {
    uint32_t node = tree->unused;
    if (node != NO_NODE) {
        tree->unused = tree->nodes[node].parent;
        return node;
    }
    tree->nodes = mem_grow(tree->nodes, &tree->capacity, tree->count + 1, sizeof *tree->nodes);
    return (uint32_t)tree->count++;
}

static void release_node(terrain_tree *tree, uint32_t node) {
    tree->nodes[node].parent = tree->unused;
    tree->unused = node;
}

static uint32_t make_branch(terrain_tree *tree, uint32_t first, uint32_t second, size_t leaves) {
    uint32_t branch = take_node(tree);
    terrain_node *nodes = tree->nodes;
    nodes[branch] = (terrain_node){.box = joined(nodes[first].box, nodes[second].box),
                                   .children = {first, second},
                                   .adds_left = (uint32_t)(leaves / 2 + SPARE_ADDS)};
    nodes[first].parent = nodes[second].parent = branch;
    return branch;
}

static void replace_child(terrain_tree *tree, uint32_t parent, uint32_t old, uint32_t node) {
    tree->nodes[node].parent = parent;
    if (parent == NO_NODE)
        tree->root = node;
    else
        tree->nodes[parent].children[tree->nodes[parent].children[1] == old] = node;
}

static size_t count_leaves(const terrain_node *nodes, uint32_t node) {
    if (is_leaf(&nodes[node])) return 1;
    return count_leaves(nodes, nodes[node].children[0]) + count_leaves(nodes, nodes[node].children[1]);
}

/* Releases the branches under `node` and lists its leaves. Returns the end of the list. */
static leaf_centre *take_apart(terrain_tree *tree, uint32_t node, leaf_centre *next) {
    const terrain_node *at = &tree->nodes[node];
    if (is_leaf(at)) {
        *next = (leaf_centre){{at->box.min_x + at->box.max_x, at->box.min_y + at->box.max_y}, node};
        return next + 1;
    }
    release_node(tree, node);
    return take_apart(tree, at->children[1], take_apart(tree, at->children[0], next));
}

/* Quickselect: leaves nothing in the first half that is further along the axis than anything in the second. */
static void split_at_median(leaf_centre *leaves, size_t count, size_t axis) {
    uint64_t dice = count;
    int64_t low = 0, high = (int64_t)count - 1, middle = (int64_t)count / 2;
    while (low < high) {
        float pivot = leaves[low + (int64_t)random_below(&dice, high - low + 1)].along[axis];
        int64_t up = low, down = high;
        while (up <= down) {
            while (leaves[up].along[axis] < pivot) up++;
            while (leaves[down].along[axis] > pivot) down--;
            if (up > down) break;
            leaf_centre swapped = leaves[up];
            leaves[up++] = leaves[down];
            leaves[down--] = swapped;
        }
        if (down < middle) low = up;
        if (up > middle) high = down;
    }
}

static uint32_t build(terrain_tree *tree, leaf_centre *leaves, size_t count) {
    if (count == 1) return leaves->node;
    float_box spread = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const leaf_centre *leaf = leaves; leaf < leaves + count; leaf++)
        spread = joined(spread, (float_box){leaf->along[0], leaf->along[1], leaf->along[0], leaf->along[1]});
    if (count > 2) split_at_median(leaves, count, spread.max_y - spread.min_y > spread.max_x - spread.min_x);
    uint32_t first = build(tree, leaves, count / 2);
    uint32_t second = build(tree, leaves + count / 2, count - count / 2);
    return make_branch(tree, first, second, count);
}

/* Builds a balanced branch from the leaves under `node`, and one more. */
static uint32_t rebuild_with(terrain_tree *tree, uint32_t node, uint32_t leaf) {
    size_t count = count_leaves(tree->nodes, node) + 1;
    leaf_centre *leaves = mem_alloc(count, sizeof *leaves);
    take_apart(tree, leaf, take_apart(tree, node, leaves));
    uint32_t branch = build(tree, leaves, count);
    free(leaves);
    return branch;
}

static float widening(const terrain_node *node, float_box box) {
    return half_perimeter(joined(node->box, box)) - half_perimeter(node->box);
}

static void note_change(terrain_pool *terrain, const shape *shape) {
    terrain->changed[terrain->changes++ % TERRAIN_CHANGES_KEPT] = shape->bounds;
}

static uint32_t make_leaf(terrain_pool *terrain, shape *shape) {
    note_change(terrain, shape);
    shape->leaf = take_node(&terrain->tree);
    terrain->tree.nodes[shape->leaf] =
        (terrain_node){rounded(shape->bounds), NO_NODE, {NO_NODE, NO_NODE}, .slot = (uint32_t)(shape - terrain->rows)};
    return shape->leaf;
}

void terrain_index_add_from(terrain_pool *terrain, size_t first_slot) {
    terrain_tree *tree = &terrain->tree;
    if (first_slot == terrain->pool.count) return;
    leaf_centre *leaves = mem_alloc(terrain->pool.count, sizeof *leaves);
    leaf_centre *next = tree->root == NO_NODE ? leaves : take_apart(tree, tree->root, leaves);
    for (size_t slot = first_slot; slot < terrain->pool.count; slot++)
        next = take_apart(tree, make_leaf(terrain, &terrain->rows[slot]), next);
    replace_child(tree, NO_NODE, NO_NODE, build(tree, leaves, terrain->pool.count));
    free(leaves);
}

void terrain_index_add(terrain_pool *terrain, shape *shape) {
    terrain_tree *tree = &terrain->tree;
    uint32_t leaf = make_leaf(terrain, shape), node = tree->root;
    terrain_node *nodes = tree->nodes;
    float_box box = nodes[leaf].box;
    if (node == NO_NODE) {
        tree->root = leaf;
        return;
    }
    while (!is_leaf(&nodes[node]) && nodes[node].adds_left > 0) {
        terrain_node *branch = &nodes[node];
        branch->adds_left--;
        branch->box = joined(branch->box, box);
        node =
            branch->children[widening(&nodes[branch->children[1]], box) < widening(&nodes[branch->children[0]], box)];
    }
    uint32_t parent = nodes[node].parent;
    uint32_t grown = is_leaf(&nodes[node]) ? make_branch(tree, node, leaf, 2) : rebuild_with(tree, node, leaf);
    replace_child(tree, parent, node, grown);
}

void terrain_index_remove(terrain_pool *terrain, const shape *shape) {
    note_change(terrain, shape);
    terrain_tree *tree = &terrain->tree;
    terrain_node *nodes = tree->nodes;
    uint32_t parent = nodes[shape->leaf].parent;
    release_node(tree, shape->leaf);
    if (parent == NO_NODE) {
        tree->root = NO_NODE;
        return;
    }
    uint32_t above = nodes[parent].parent;
    replace_child(tree, above, parent, nodes[parent].children[nodes[parent].children[0] == shape->leaf]);
    release_node(tree, parent);
    for (; above != NO_NODE; above = nodes[above].parent)
        nodes[above].box = joined(nodes[nodes[above].children[0]].box, nodes[nodes[above].children[1]].box);
}

void terrain_index_note_moves(terrain_pool *terrain, size_t first_slot) {
    for (size_t slot = first_slot; slot < terrain->pool.count; slot++)
        terrain->tree.nodes[terrain->rows[slot].leaf].slot = (uint32_t)slot;
}

typedef struct search {
    const terrain_node *nodes;
    const shape *rows;
    orr_box exact;
    float_box box;
} search;

/* Returns the end of the list of slots. */
static uint32_t *collect(const search *search, uint32_t node, uint32_t *next) {
    for (;;) {
        const terrain_node *at = &search->nodes[node];
        if (at->box.min_x > search->box.max_x || at->box.max_x < search->box.min_x ||
            at->box.min_y > search->box.max_y || at->box.max_y < search->box.min_y)
            return next;
        if (is_leaf(at)) {
            if (boxes_touch(search->exact, search->rows[at->slot].bounds)) *next++ = at->slot;
            return next;
        }
        next = collect(search, at->children[0], next);
        node = at->children[1];
    }
}

size_t terrain_query(const terrain_pool *terrain, orr_box box, uint32_t *slots) {
    if (terrain->tree.root == NO_NODE) return 0;
    search search = {terrain->tree.nodes, terrain->rows, box, rounded(box)};
    return (size_t)(collect(&search, terrain->tree.root, slots) - slots);
}

static bool covers(float_box outer, float_box inner) {
    return outer.min_x <= inner.min_x && outer.min_y <= inner.min_y && outer.max_x >= inner.max_x &&
           outer.max_y >= inner.max_y;
}

/* Returns how many leaves it has. */
static size_t validate_node(const terrain_pool *terrain, uint32_t node, uint32_t parent) {
    const terrain_node *nodes = terrain->tree.nodes, *at = &nodes[node];
    assert(at->parent == parent && (parent == NO_NODE || covers(nodes[parent].box, at->box)));
    if (!is_leaf(at))
        return validate_node(terrain, at->children[0], node) + validate_node(terrain, at->children[1], node);
    assert(at->slot < terrain->pool.count && terrain->rows[at->slot].leaf == node);
    assert(covers(at->box, rounded(terrain->rows[at->slot].bounds)));
    return 1;
}

void terrain_index_validate(const terrain_pool *terrain) {
    const terrain_tree *tree = &terrain->tree;
    size_t leaves = tree->root == NO_NODE ? 0 : validate_node(terrain, tree->root, NO_NODE), unused = 0;
    assert(leaves == terrain->pool.count);
    for (uint32_t node = tree->unused; node != NO_NODE && unused <= tree->count; node = tree->nodes[node].parent)
        unused++;
    assert(unused + (leaves ? 2 * leaves - 1 : 0) == tree->count);
}
