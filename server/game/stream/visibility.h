/* What a client may be told of where things are. One function decides that for entities, events, bursts and blips, and
 * what it hides never leaves the server. */
#pragma once

#include "sim/orrery.h"

/* world.blips, with `auto` worked out. */
typedef enum blip_rule { BLIPS_ALL, BLIPS_TEAM, BLIPS_NONE } blip_rule;

/* What the game hides just now. */
typedef struct secrecy {
    blip_rule blips;
    bool chosen; /* By the config, and not by whether there are teams. */
} secrecy;

typedef struct viewer {
    int64_t ship, team; /* Of its own ship, or the one that it follows. */
    orr_box box;
    blip_rule blips;
    bool level_only; /* A spectator who might be one of the players. */
} viewer;

typedef enum thing_form {
    THING_ENTITY, /* One that touches the viewer's box. */
    THING_EFFECT, /* A burst, or an event that is only for those near it. */
    THING_NEWS,   /* The place of an event that everybody hears of. */
    THING_BLIP,
} thing_form;

typedef struct thing {
    thing_form form;
    orr_kind kind; /* Of an entity. */
    double x, y;
    int64_t ship, team; /* The ship that is there; for an effect, the one that caused it, perhaps from afar. */
} thing;

/* Call the first when the config changes, and then the second after every step. */
secrecy secrecy_of(const orr_config *config);
void secrecy_follow_teams(secrecy *secrecy, const orr_world *world);
bool visible(const viewer *viewer, const thing *thing);

/* Shortcuts, for when `visible` is sure to be true of every entity in the box, or of every blip. */
static inline bool sees_every_entity(const viewer *viewer) {
    return !viewer->level_only;
}

static inline bool sees_every_blip(const viewer *viewer) {
    return !viewer->level_only && viewer->blips == BLIPS_ALL;
}
