#include "sim/systems/abilities/abilities.h"

void effect_give(orr_world *world, bearer bearer, int64_t effect, double seconds, int64_t giver, const char *ability) {
    bool full = world->holdings[HELD_EFFECT].pool.count >= EFFECTS_BORNE_MAX;
    if (full && !holding_find(world, bearer, HELD_EFFECT, effect)) return;
    holding *row = holding_for(world, bearer, HELD_EFFECT, effect, world->rates.effects[effect].name);
    row->effect.ticks = most_int(row->effect.ticks, flight_ticks(&world->rates.flight, seconds));
    row->effect.giver = giver == row->ship ? 0 : giver; /* Nobody earns its own death. */
    memcpy(row->effect.ability, ability, strlen(ability) + 1);
}

void effect_remove(orr_world *world, bearer bearer, int64_t effect) {
    holding *row = holding_find(world, bearer, HELD_EFFECT, effect);
    if (row) row->gone = true;
    *bearer_effects(bearer) &= ~(UINT32_C(1) << effect);
}

int64_t orr_world_effect(const orr_world *world, orr_kind kind, int64_t id, size_t effect) {
    bearer bearer =
        holding_bearer(world, &(holding){.ship = kind == ORR_SHIP ? id : 0, .actor = kind == ORR_ACTOR ? id : 0});
    const holding *row = bearer.ship || bearer.actor ? holding_find(world, bearer, HELD_EFFECT, (int64_t)effect) : NULL;
    return row ? row->effect.ticks : 0;
}

void actors_dash(orr_world *world) {
    FOR_EACH (row, world->holdings[HELD_DASH]) {
        actor *actor = holding_bearer(world, row).actor;
        if (!actor) continue;
        actor->drive_x = row->dash.vx;
        actor->drive_y = row->dash.vy;
    }
}
