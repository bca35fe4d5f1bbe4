/* The nodes of the terrain's index, for the searches that walk it. Its shape depends on the order of edits, and so may
 * decide nothing. */
#pragma once

#include "base/vector.h"

#define NO_NODE UINT32_MAX

typedef struct float_box {
    float min_x, min_y, max_x, max_y;
} float_box;

typedef struct terrain_node {
    float_box box;
    uint32_t parent;      /* Or the next unused node. */
    uint32_t children[2]; /* NO_NODE in a leaf. */
    union {
        uint32_t slot;      /* Of a leaf's shape. */
        uint32_t adds_left; /* Until a branch is built again. */
    };
} terrain_node;

static inline bool is_leaf(const terrain_node *node) {
    return node->children[0] == NO_NODE;
}

/* More than rounding to floats can have taken off a box inside `area`. */
static inline double rounding_within(orr_box area) {
    return most(most(area.max_x, -area.min_x), most(area.max_y, -area.min_y)) * 0x1p-22;
}
