/* Abilities and effects, which belong to no one kind. Their types are in sim/tables/bodies.c, and their rules in
 * sim/flight/ and sim/systems/abilities/. */
#include "sim/kinds/declare.h"
#include "sim/kinds/subject.h"
#include "sim/systems/combat/combat.h"
#include "sim/tables/bodies.h"

#define SYSTEM SYSTEM_ABILITIES

/* ---- Commands ---- */

static bool add_effect(const command_call *call) {
    const __typeof__(call->command->add_effect) *given = &call->command->add_effect;
    orr_world *world = call->world;
    bearer bearer = {call->ship};
    if (!named_check(world->config, &effect_section, "effect", given->effect, call->error) ||
        !needs_ship_or_actor(call, given->actor, &bearer.actor))
        return false;
    if (!allows_ship(call, "giver", given->giver)) return false;
    int64_t effect = effect_index(world->config, given->effect);
    if (!holding_find(world, bearer, HELD_EFFECT, effect) &&
        !needs_space(call, world->holdings[HELD_EFFECT].pool.count, EFFECTS_BORNE_MAX, "effects on ships and actors"))
        return false;
    effect_give(world, bearer, effect, given_or(given->seconds, world->rates.effects[effect].seconds), given->giver,
                "");
    return true;
}

static bool remove_effect(const command_call *call) {
    const __typeof__(call->command->remove_effect) *given = &call->command->remove_effect;
    bearer bearer = {call->ship};
    if (!named_check(call->world->config, &effect_section, "effect", given->effect, call->error) ||
        !needs_ship_or_actor(call, given->actor, &bearer.actor))
        return false;
    effect_remove(call->world, bearer, effect_index(call->world->config, given->effect));
    return true;
}

static bool give_ammo(const command_call *call) {
    const __typeof__(call->command->give_ammo) *given = &call->command->give_ammo;
    const orr_config *config = call->world->config;
    if (!pool_check(config, "ammo", given->ammo, call->error) || !needs_ship(call)) return false;
    holding *row =
        holding_for(call->world, (bearer){call->ship}, HELD_AMMO, pool_number(config, given->ammo), given->ammo);
    row->amount = most_int(0, least_int(row->amount + given->amount, AMMO_MAX));
    return true;
}

static vec2 heading_of(const orr_world *world, bearer user) {
    if (user.ship) return direction_of(user.ship->heading);
    const ship *quarry = actor_quarry(world, user.actor);
    vec2 way = quarry ? sub2(PLACE_OF(quarry), PLACE_OF(user.actor)) : (vec2){0, 0};
    return dot2(way, way) > 0 ? unit2(way) : (vec2){1, 0};
}

static bool use(const command_call *call) {
    const __typeof__(call->command->use) *given = &call->command->use;
    orr_world *world = call->world;
    bearer user = {call->ship};
    if (!named_check(world->config, &ability_section, "ability", given->ability, call->error) ||
        !needs_ship_or_actor(call, given->actor, &user.actor))
        return false;
    vec2 heading = given->angle == ORR_AUTO ? heading_of(world, user) : direction_of(given->angle);
    /* It is not counted among its user's uses, so the next bullet's id seeds its scatter. */
    ability_use_along(world, user, &world->rates.abilities[ability_number(world->config, given->ability)], heading,
                      -world->bullets.pool.next_id);
    resolve_strikes(world);
    return true;
}

/* ---- Tables ---- */

/* clang-format off */
#define HELD(kind, name_, path, ...) ROW_AS(name_, holdings[HELD_##kind], path, __VA_ARGS__, .since = 3)
#define OF_SHIP(kind) HELD(kind, "id", id, ENTITY_ID), HELD(kind, "ship", ship, WITHIN(1, SHIP_ID_MAX, "Its ship."))
#define OF_EITHER(kind) HELD(kind, "id", id, ENTITY_ID), HELD(kind, "ship", ship, WITHIN(0, SHIP_ID_MAX, "Its ship, or 0.")), \
    HELD(kind, "actor", actor, WHOLE("Its actor, or 0."))
#define TICKS_LEFT WITHIN(1, 1e15, "Ticks left.")
#define DASH_VELOCITY WITHIN(-2 * ACTOR_SPEED_MAX, 2 * ACTOR_SPEED_MAX, "Velocity.")

static const field effect_fields[] = {
    OF_EITHER(EFFECT), HELD(EFFECT, "effect", name, UP_TO(ORR_NAME_SIZE, "Its name.")),
    HELD(EFFECT, "ticks", effect.ticks, TICKS_LEFT),
    HELD(EFFECT, "giver", effect.giver, WITHIN(0, SHIP_ID_MAX, "The ship that gave it, or 0.")),
    HELD(EFFECT, "ability", effect.ability, UP_TO(ORR_NAME_SIZE, "The ability that gave it, or empty.")),
};

static const field dash_fields[] = {
    OF_EITHER(DASH), HELD(DASH, "ability", name, UP_TO(ORR_NAME_SIZE, "The ability that began it.")),
    HELD(DASH, "ticks", dash.ticks, TICKS_LEFT),
    HELD(DASH, "vx", dash.vx, DASH_VELOCITY), HELD(DASH, "vy", dash.vy, DASH_VELOCITY),
};

static const field cooldown_fields[] = {
    OF_EITHER(COOLDOWN), HELD(COOLDOWN, "ability", name, UP_TO(ORR_NAME_SIZE, "Its name.")),
    HELD(COOLDOWN, "wait", cooldown.wait, WITHIN(0, 1e15, "Ticks of cooldown left.")),
    HELD(COOLDOWN, "spent", cooldown.spent, WITHIN(0, AMMO_MAX, "Uses since the magazine was full.")),
    HELD(COOLDOWN, "reload_ticks", cooldown.reload_ticks, WITHIN(0, 1e15, "Ticks until it is full again, or 0.")),
    HELD(COOLDOWN, "uses", cooldown.uses, WHOLE("Uses this round.")),
};

static const field ammo_fields[] = {
    OF_SHIP(AMMO), HELD(AMMO, "pool", name, UP_TO(ORR_NAME_SIZE, "Its name.")),
    HELD(AMMO, "amount", amount, WITHIN(0, AMMO_MAX, "What is in it.")),
};

static const field button_fields[] = {
    OF_SHIP(BUTTON), HELD(BUTTON, "button", button, WITHIN(0, ORR_BUTTONS - 1, "0 for fire, or an action button.")),
    HELD(BUTTON, "ability", name, UP_TO(ORR_NAME_SIZE, "What it uses; empty for nothing.")),
};

static const field shot_fields[] = {
    ROW(shots, id, WITHIN(1, ORR_INT_MAX, "Its bullet's id."), .since = 3),
    ROW(shots, ability, UP_TO(ORR_NAME_SIZE, "The ability that fired it."), .since = 3),
    ROW(shots, pierce, WITHIN(0, SHOT_CHARGES_MAX, "How many more it may fly through."), .since = 3),
    ROW(shots, bounces, WITHIN(0, SHOT_CHARGES_MAX, "How many more times it may rebound."), .since = 3),
    ROW(shots, pierced, WITHIN(-ORR_INT_MAX, SHIP_ID_MAX, "What it has flown through: a ship's id, or minus an actor's."),
        .length_max = RECENT_IDS_MAX, .since = 3),
};

static const table tables[] = {
    MANY("effects", effect_fields, holdings[HELD_EFFECT], EFFECTS_BORNE_MAX, REHASHED, "The effects that ships and actors bear."),
    MANY("dashes", dash_fields, holdings[HELD_DASH], SHIPS_MAX + ACTORS_MAX, REHASHED, "The dashes under way."),
    MANY("cooldowns", cooldown_fields, holdings[HELD_COOLDOWN], SHIPS_MAX * ORR_ABILITIES_MAX + ACTORS_MAX, REHASHED,
         "How ready each ship and actor is with each ability that it has used."),
    MANY("ammo", ammo_fields, holdings[HELD_AMMO], SHIPS_MAX * ORR_ABILITIES_MAX, REHASHED, "Ships' pools of ammunition."),
    MANY("buttons", button_fields, holdings[HELD_BUTTON], SHIPS_MAX * ORR_BUTTONS, REHASHED,
         "The abilities that set_ship has put in place of a body's own."),
    MANY("shots", shot_fields, shots, BULLETS_MAX, REHASHED, "The rest of each bullet that an ability fired."),
};

static const command_def commands[] = {
    [ORR_CMD_ADD_EFFECT] = {add_effect, .schema = SCHEMA("add_effect",
        "Gives a ship or an actor an effect, or renews it.", SHIP_OR_ACTOR(add_effect),
        NAME(add_effect, effect, "A name in the config's effects."),
        NUMBER(add_effect, seconds, ORR_AUTO, 0, DURATION_MAX_S, "How long it lasts; the effect's own time if left out."),
        NUMBER(add_effect, giver, 0, 0, SHIP_ID_MAX, "The ship that gets any kill; 0 for nobody."))},
    [ORR_CMD_REMOVE_EFFECT] = {remove_effect, .schema = SCHEMA("remove_effect",
        "Ends an effect on a ship or an actor, if it has it.", SHIP_OR_ACTOR(remove_effect),
        NAME(remove_effect, effect, "A name in the config's effects."))},
    [ORR_CMD_GIVE_AMMO] = {give_ammo, .schema = SCHEMA("give_ammo",
        "Adds to one of a ship's pools of ammunition.", SHIP,
        NAME(give_ammo, ammo, "The pool, as an ability's ammo names it."),
        NUMBER(give_ammo, amount, 1, -AMMO_MAX, AMMO_MAX, "Uses; below 0, it takes them away."))},
    [ORR_CMD_USE] = {use, .schema = SCHEMA("use",
        "Makes a ship or an actor use any ability, with no cooldown, magazine or ammunition.", SHIP_OR_ACTOR(use),
        NAME(use, ability, "A name in the config's abilities."),
        NUMBER(use, angle, ORR_AUTO, -1e6, 1e6, "In radians; a ship's heading, or towards an actor's quarry, if left out."))},
};

static const schema events[] = {
    [ORR_EVENT_USE] = SCHEMA("use", "A ship or an actor used an ability.", HAS(ship, "The ship, or 0."),
        AS("actor", target, "The actor, or 0."), HAS(ability, "The ability."), EVENT_PLACE,
        HAS(dx, "Its direction."), HAS(dy, "Its direction.")),
};
/* clang-format on */

const declarations ability_declarations = {"abilities", 3, .tables = LIST(tables), .commands = LIST(commands),
                                           .events = LIST(events)};
