#include "sim/systems/combat/combat.h"

#include "sim/state/ships.h"
#include "sim/systems/actors/actors.h"
#include "sim/systems/ships/ships.h"

static void change_hit_points(orr_world *world, const holding *row) {
    double amount = world->rates.effects[row->key].hp_per_s / (double)world->config->world.tick_rate;
    if (row->gone || amount == 0) return;
    bearer bearer = holding_bearer(world, row);
    if (bearer.ship && amount > 0)
        add_hit_points(&bearer.ship->hp, amount, ship_max_hp(world, bearer.ship));
    else if (bearer.ship && ship_is_solid(world, bearer.ship))
        ship_damage(world, bearer.ship, -amount, ORR_CAUSE_EFFECT, row->effect.giver, row->effect.ability);
    else if (bearer.actor && amount > 0)
        add_hit_points(&bearer.actor->hp, amount, bearer.actor->max_hp);
    else if (bearer.actor && actor_can_be_hit(world, bearer.actor))
        actor_damage(world, bearer.actor, -amount, row->effect.giver, row->effect.ability);
}

static void count_down_dash(const orr_world *world, holding *row) {
    actor *actor = holding_bearer(world, row).actor;
    if (!actor || --row->dash.ticks > 0) return;
    vec2 drive = limit2((vec2){actor->drive_x, actor->drive_y}, actor->speed);
    actor->drive_x = drive.x;
    actor->drive_y = drive.y;
    row->gone = true;
}

void holdings_step(orr_world *world) {
    FOR_EACH (row, world->holdings[HELD_EFFECT]) change_hit_points(world, row);
    FOR_EACH (row, world->holdings[HELD_EFFECT]) row->gone |= --row->effect.ticks == 0;
    FOR_EACH (row, world->holdings[HELD_DASH]) count_down_dash(world, row);
    FOR_EACH (row, world->holdings[HELD_COOLDOWN]) {
        if (!row->worked)
            work_ability(&row->cooldown, &world->rates.abilities[row->key], 1, false, &world->rates.flight);
        row->worked = false;
    }
    holdings_sweep(world);
}
