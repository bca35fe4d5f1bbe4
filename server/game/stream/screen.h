/* What a game puts on one ship's screen: labels, banners and its open question. Ship 0 gets what is for all. */
#pragma once

#include "proto/pack/pack.h"
#include "sim/orrery.h"

/* A banner and the cause of a death are only events in the world. Kept here for as long as they show, they also reach a
 * client that reconnects or falls behind. Starts as {0}. */
typedef struct notices {
    struct banner *banners; /* Oldest first. */
    size_t banner_count, banner_capacity;
    uint64_t banner_edits;
    struct death {
        int64_t ship, killer;
        const char *cause;
    } * deaths; /* The last of each ship. */
    size_t death_count, death_capacity;
} notices;

/* Call after every step. */
void notices_update(notices *self, const orr_world *world, double tick_rate);
/* NULL if that ship has not died since they were cleared. */
const struct death *notices_death(const notices *self, int64_t ship);
void notices_clear(notices *self);

/* Whom a screen, or an event, is for. */
typedef struct audience {
    int64_t ship, team;
} audience;

/* Whether something addressed `to` a ship, a team or all is for this one. */
static inline bool audience_includes(audience to, audience one) {
    return to.ship != 0 ? to.ship == one.ship : to.team == 0 || to.team == one.team;
}

/* What one client has been told. Starts as {0}. */
typedef struct screen_known {
    bool anything;
    audience audience;
    uint64_t edits;
    buffer labels, banners, question, death;
} screen_known;

/* Adds to a snapshot's state whatever differs. `screen_edits` is from the world's status. */
void screen_tell(screen_known *known, const orr_world *world, uint64_t screen_edits, const notices *notices,
                 audience audience, pack_list *state);
/* For a followed ship that is dead. `death` is NULL if it is not known how. */
void screen_tell_death(screen_known *known, const struct death *death, pack_list *state);
void screen_known_free(screen_known *known);
