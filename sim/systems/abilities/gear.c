#include "sim/systems/abilities/abilities.h"

#include "sim/state/ships.h"
#include "sim/tables/bodies.h"

void gear_equip(const orr_world *world, ship *ship) {
    ship->body_number = (uint8_t)body_number(world->config, ship->body_name);
    assert(ship->body_number <= world->config->bodies.count);
    ship->radius = ship_body(world, ship)->radius;
    for (size_t button = 0; button < ORR_BUTTONS; button++) {
        const holding *swapped = holding_find(world, (bearer){ship}, HELD_BUTTON, (int64_t)button);
        ship->abilities[button] = (int8_t)(swapped ? ability_number_on(world->config, button, swapped->name)
                                                   : ship_body(world, ship)->abilities[button]);
    }
}

static int64_t ammo_in(const orr_world *world, ship *ship, int64_t pool) {
    const holding *row = holding_find(world, (bearer){ship}, HELD_AMMO, pool);
    return row ? row->amount : 0;
}

void gear_load(const orr_world *world, ship *ship, orr_flight *flight) {
    flight->id = ship->id;
    flight->haste = ship_level_factor(world, ship) * ship->multipliers.fire_rate;
    const holding *dash = holding_find(world, (bearer){ship}, HELD_DASH, 0);
    flight->dash_ticks = dash ? dash->dash.ticks : 0;
    flight->dash_vx = dash ? dash->dash.vx : 0;
    flight->dash_vy = dash ? dash->dash.vy : 0;
    for (size_t button = 0; button < ORR_BUTTONS; button++) {
        int64_t number = (int64_t)ship->abilities[button];
        const holding *row = number > 0 ? holding_find(world, (bearer){ship}, HELD_COOLDOWN, number) : NULL;
        flight->buttons[button] = row ? row->cooldown : (orr_ability_state){0};
        flight->buttons[button].ability = number;
        if (number > 0) flight->buttons[button].ammo = ammo_in(world, ship, world->rates.abilities[number].pool);
    }
    memset(flight->effects, 0, sizeof flight->effects);
    FOR_EACH_HELD (row, world, (bearer){ship}, HELD_EFFECT)
        if (!row->gone) flight->effects[row->key] = row->effect.ticks;
}

/* Effects are not taken back from the step: ability_use gives them, and holdings_step counts them down as it did. */
void gear_keep(orr_world *world, ship *ship, const orr_flight *flight, orr_uses used) {
    bearer user = {ship};
    for (size_t button = 0; button < ORR_BUTTONS; button++) {
        const orr_ability_state *state = &flight->buttons[button];
        if (state->ability <= 0) continue;
        const orr_ability *ability = &world->rates.abilities[state->ability];
        if (used.buttons >> button & 1) {
            holding_for(world, user, HELD_COOLDOWN, ability->number, ability->name);
            if (ability->pool) holding_for(world, user, HELD_AMMO, ability->pool, ability->ammo)->amount = state->ammo;
            if (ability->dash_speed > 0) holding_for(world, user, HELD_DASH, 0, ability->name);
        }
        holding *row = holding_find(world, user, HELD_COOLDOWN, ability->number);
        if (!row) continue;
        row->cooldown = *state;
        row->worked = true;
    }
    holding *dash = holding_find(world, user, HELD_DASH, 0);
    if (!dash) return;
    dash->dash = (__typeof__(dash->dash)){flight->dash_ticks, flight->dash_vx, flight->dash_vy};
    dash->gone = flight->dash_ticks == 0;
}

/* Cooldowns run on, and a magazine takes its time to fill, so that dying is no way to be ready sooner. */
void gear_ship_died(orr_world *world, ship *ship) {
    holdings_drop(world, (bearer){ship}, HELD_EFFECT);
    holdings_drop(world, (bearer){ship}, HELD_DASH);
    FOR_EACH_HELD (row, world, (bearer){ship}, HELD_COOLDOWN)
        if (row->cooldown.spent > 0 && row->cooldown.reload_ticks == 0)
            row->cooldown.reload_ticks = flight_ticks(&world->rates.flight, world->rates.abilities[row->key].reload_s);
}

void gear_ship_left(orr_world *world, ship *ship) {
    for (holding_kind kind = 0; kind < HOLDING_KINDS; kind++) holdings_drop(world, (bearer){ship}, kind);
    FOR_EACH (row, world->holdings[HELD_EFFECT])
        if (row->effect.giver == ship->id) row->effect.giver = 0;
}

int64_t orr_world_ammo(const orr_world *world, int64_t id, const char *pool) {
    ship *ship = ship_find(world, id);
    return ship ? ammo_in(world, ship, pool_number(world->config, pool)) : 0;
}
