#include "tests/sim/plain/crowd.h"

static void push(crowd_member *pushed, const crowd_member *by) {
    float dx = (float)(pushed->x - by->x), dy = (float)(pushed->y - by->y);
    float reach = pushed->radius + by->radius, distance = sqrtf(dx * dx + dy * dy);
    if (distance >= reach) return;
    float share = (reach - distance) * by->radius / (reach * (distance + 1)), x = dx * share, y = dy * share;
    pushed->push_x += (uint32_t)(int32_t)x;
    pushed->push_y += (uint32_t)(int32_t)y;
    pushed->ahead += (uint32_t)fmaxf(0, -(x * pushed->heading_x + y * pushed->heading_y));
}

void plain_crowd_push(crowd_member *members, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; members[i].yields && j < count; j++)
            if (j != i && members[j].size_class != CROWD_APART) push(&members[i], &members[j]);
}
