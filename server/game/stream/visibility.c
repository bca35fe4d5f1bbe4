#include "server/game/stream/visibility.h"

#include <stdlib.h>
#include <string.h>

/* Ships with no team count as one more side, but only beside a team. */
static bool has_sides(const orr_world *world) {
    orr_team teams[ORR_TEAM_MAX];
    size_t count = orr_world_teams(world, teams), ships = orr_world_slots(world, ORR_SHIP);
    for (size_t i = 0; i < count; i++)
        if (teams[i].ships > 0) return (size_t)teams[i].ships < ships;
    return false;
}

secrecy secrecy_of(const orr_config *config) {
    const char *rule = orr_config_get(config, "world.blips").text;
    blip_rule blips = strcmp(rule, "team") == 0 ? BLIPS_TEAM : strcmp(rule, "none") == 0 ? BLIPS_NONE : BLIPS_ALL;
    return (secrecy){blips, .chosen = strcmp(rule, "auto") != 0};
}

void secrecy_follow_teams(secrecy *secrecy, const orr_world *world) {
    if (!secrecy->chosen) secrecy->blips = has_sides(world) ? BLIPS_TEAM : BLIPS_ALL;
}

static bool is_in_view(const viewer *viewer, const thing *thing) {
    const orr_box *box = &viewer->box;
    return thing->x >= box->min_x && thing->x <= box->max_x && thing->y >= box->min_y && thing->y <= box->max_y;
}

static bool is_part_of_level(const thing *thing) {
    return thing->form == THING_ENTITY &&
           (thing->kind == ORR_TERRAIN || thing->kind == ORR_ZONE || thing->kind == ORR_ROID);
}

bool visible(const viewer *viewer, const thing *thing) {
    if (viewer->level_only) return is_part_of_level(thing);
    bool open = viewer->blips == BLIPS_ALL, own = thing->ship != 0 && thing->ship == viewer->ship;
    bool teammate = viewer->blips == BLIPS_TEAM && thing->team != 0 && thing->team == viewer->team;
    switch (thing->form) {
    case THING_ENTITY:
        return true;
    case THING_EFFECT: /* A shot into the dark must not report whom it found. */
        return is_in_view(viewer, thing) || (open && own);
    case THING_NEWS:
        return open || own || teammate || is_in_view(viewer, thing);
    case THING_BLIP:
        return open || own || teammate || (viewer->blips == BLIPS_TEAM && is_in_view(viewer, thing));
    }
    abort();
}
