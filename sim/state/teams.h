/* Who is a friend of whom. */
#pragma once

#include "sim/state/world.h"

/* A team, or for those on none one of these two. */
typedef int64_t side;
enum { SIDE_ALONE = 0, SIDE_ACTORS = ORR_TEAM_MAX + 1 };

static inline side side_of(int64_t team, bool actor) {
    return team == 0 && actor ? SIDE_ACTORS : team;
}

static inline bool are_friends(side a, side b) {
    return a == b && a != SIDE_ALONE;
}

static inline bool can_harm(const orr_world *world, side a, side b) {
    return !are_friends(a, b) || world->config->ship.friendly_fire;
}

static inline side bullet_side(const bullet *bullet) {
    return side_of(bullet->team, bullet->actor != 0);
}
