/* The pushes in a crowd, by testing every pair. */
#pragma once

#include "sim/systems/actors/crowd.h"

/* A row of crowd_members. */
typedef struct crowd_member {
    int32_t x, y;
    float radius, heading_x, heading_y;
    uint8_t size_class;
    bool yields;
    uint32_t push_x, push_y, ahead;
} crowd_member;

void plain_crowd_push(crowd_member *members, size_t count);
