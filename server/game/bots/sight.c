#include "server/game/bots/sight.h"

#include <stdlib.h>

#include "base/memory.h"

#define THOUGHTS_PER_S 10

bot_tunables bot_tunables_read(const orr_config *config) {
    bot_tunables rules = {
        .tick_rate = orr_config_number(config, "world.tick_rate"),
        .width = orr_config_number(config, "world.width"),
        .height = orr_config_number(config, "world.height"),
        .pvp = orr_config_number(config, "ship.pvp") != 0,
        .friendly_fire = orr_config_number(config, "ship.friendly_fire") != 0,
        .auto_respawn = orr_config_number(config, "ship.auto_respawn") != 0,
    };
    rules.think_ticks = (int64_t)fmax(1, rules.tick_rate / THOUGHTS_PER_S);
    rules.think_s = (double)rules.think_ticks / rules.tick_rate;
    return rules;
}

bool sight_enter(sight *sight, int64_t ship) {
    if (!orr_world_ship(sight->world, ship, &sight->self)) return false;
    gear_read(&sight->gear, sight->world, &sight->self, sight->rules.think_ticks);
    orr_camera camera = orr_world_camera(sight->world, ship);
    vec2 centre = camera.fixed ? PLACE_OF(&camera) : place_of(&sight->self);
    orr_box view = orr_world_view_box(sight->world, centre.x, centre.y, 0);
    sight->viewer = viewer_of_player(&sight->secrecy, &sight->self, view);
    return true;
}

bool sight_shows(const sight *sight, const orr_entity *entity) {
    if (entity->kind == ORR_TERRAIN || entity->kind == ORR_ZONE) return true;
    thing seen = thing_of(entity);
    orr_box bounds = box_around(place_of(entity), entity->radius, entity->radius);
    if (boxes_touch(sight->viewer.box, bounds) && visible(&sight->viewer, &seen)) return true;
    seen.form = THING_BLIP;
    return entity->kind == ORR_SHIP && visible(&sight->viewer, &seen);
}

void sight_free(sight *sight) {
    secrecy_clear(&sight->secrecy);
    free(sight->slots);
}

view_iterator sight_query(sight *sight, orr_kind kind, vec2 reach) {
    vec2 here = place_of(&sight->self);
    orr_box view = sight->viewer.box;
    vec2 low = box_clamp(view, sub2(here, reach));
    vec2 high = box_clamp(view, add2(here, reach));
    size_t needed = orr_world_slots(sight->world, kind) + 1;
    sight->slots = mem_grow(sight->slots, &sight->slot_capacity, needed, sizeof *sight->slots);
    size_t count = orr_world_view(sight->world, kind, (orr_box){low.x, low.y, high.x, high.y}, sight->slots);
    return (view_iterator){sight, kind, keep_visible(&sight->viewer, sight->world, kind, sight->slots, count)};
}

bool view_next(view_iterator *seen, orr_entity *entity) {
    return seen->left > 0 && orr_world_entity(seen->sight->world, seen->kind, seen->sight->slots[--seen->left], entity);
}

orr_box sight_bounds(const sight *sight) {
    const orr_status *status = &sight->status;
    orr_box world = {0, 0, sight->rules.width, sight->rules.height};
    if (status->arena_half == 0) return world;
    double half = fmax(0, status->arena_half - sight->self.radius);
    vec2 low = box_clamp(world, (vec2){status->arena_x - half, status->arena_y - half});
    vec2 high = box_clamp(world, (vec2){status->arena_x + half, status->arena_y + half});
    return (orr_box){low.x, low.y, high.x, high.y};
}
