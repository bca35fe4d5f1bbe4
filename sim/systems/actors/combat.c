#include "sim/systems/actors/actors.h"

#include "sim/state/ships.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/terrain/terrain.h"

const ship *actor_nearest_seen(const orr_world *world, const actor *actor, double range) {
    const ship *seen = NULL;
    double nearest = range * range;
    FOR_EACH (ship, world->ships) {
        double squared = distance_squared(PLACE_OF(ship), PLACE_OF(actor));
        if (squared > nearest || (seen && squared == nearest) || !ship->alive || ship->team == actor_side(actor))
            continue;
        if (!terrain_sees(&world->terrain, PLACE_OF(actor), PLACE_OF(ship))) continue;
        seen = ship;
        nearest = squared;
    }
    return seen;
}

/* The ship to fire at, or NULL. It is the quarry, unless that is hidden and is not its `target`. */
static const ship *actor_aim(const orr_world *world, const actor *actor, const ship *quarry, double range) {
    if (length2(sub2(PLACE_OF(quarry), PLACE_OF(actor))) > range) return NULL;
    if (world->config->revision < 3 || world->terrain.cover == 0) return quarry;
    if (quarry->id != actor->target) return actor_nearest_seen(world, actor, range);
    return terrain_sees(&world->terrain, PLACE_OF(actor), PLACE_OF(quarry)) ? quarry : NULL;
}

/* One that only gives its user an effect has no range to wait for. */
static double range_of(const orr_ability *ability, double radius) {
    double reach = ability->reach > 0 ? ability->reach + radius : 0;
    if (ability->shots > 0) return most(reach, ability->bullet_speed * ability->bullet_life_s);
    if (ability->reach > 0) return reach;
    return ability->dash_speed == 0 ? INFINITY : ability->dash_speed * ability->dash_s + radius;
}

static void use_weapon(orr_world *world, actor *actor, const orr_ability *weapon, const ship *quarry) {
    const ship *ship = actor_aim(world, actor, quarry, range_of(weapon, quarry->radius));
    holding *row = holding_for(world, (bearer){.actor = actor}, HELD_COOLDOWN, weapon->number, weapon->name);
    row->cooldown.ammo = 1;
    row->worked = true;
    double rate = factors_of(world, actor->effects).fire_rate;
    if (!work_ability(&row->cooldown, weapon, rate, ship != NULL, &world->rates.flight) || !ship) return;
    vec2 way = sub2(PLACE_OF(ship), PLACE_OF(actor));
    ability_use_along(world, (bearer){.actor = actor}, weapon, dot2(way, way) > 0 ? unit2(way) : (vec2){1, 0},
                      row->cooldown.uses);
}

static void fire_volley(orr_world *world, actor *actor, const ship *quarry) {
    const actor_type *type = type_of(world, actor);
    if (world->tick < actor->fire_tick) return;
    const ship *ship = actor_aim(world, actor, quarry, type->bullet_speed * type->bullet_life_s);
    if (!ship) return;
    vec2 way = sub2(PLACE_OF(ship), PLACE_OF(actor));
    double fire_rate = type->fire_rate * factors_of(world, actor->effects).fire_rate;
    if (fire_rate == 0) return;
    actor->fire_tick = world->tick + ticks_between_volleys(world, fire_rate);
    orr_ability volley = {
        .shots = type->shots, .spread = type->spread, .bullet_life_s = type->bullet_life_s, .damage = type->damage};
    vec2 aimed = with_length2(dot2(way, way) > 0 ? way : (vec2){1, 0}, type->bullet_speed);
    ability_use(world, (bearer){.actor = actor}, &volley, way, aimed, 0);
}

void actor_fire_at(orr_world *world, actor *actor, const ship *ship) {
    int64_t weapon = (int64_t)world->rates.actor_weapons[actor->type_index];
    if (weapon == ORR_NO_ABILITY)
        fire_volley(world, actor, ship);
    else
        use_weapon(world, actor, &world->rates.abilities[weapon], ship);
}

static double meeting_time(const actor *actor, const ship *ship) {
    return body_sweep(&actor->body, ship->from, PLACE3_OF(ship), ship->radius);
}

/* Whether another ship gets to a pickup earlier in the tick, or as early and ends nearer. */
static bool is_beaten_to(const orr_world *world, const ship *ship, const actor *pickup) {
    const ship_pool *ships = &world->ships;
    double time = meeting_time(pickup, ship), squared = distance_squared(PLACE_OF(ship), PLACE_OF(pickup));
    size_t near = rows_near_path(&ships->any, pickup->from, PLACE3_OF(pickup), pickup->radius);
    for (size_t i = 0; i < near; i++) {
        const struct ship *rival = &ships->rows[ships->pool.found[i]];
        if (!rival->alive || !can_harm(world, actor_side(pickup), rival->team)) continue;
        double rivals = meeting_time(pickup, rival);
        if (rivals < time || (rivals == time && distance_squared(PLACE_OF(rival), PLACE_OF(pickup)) < squared))
            return true;
    }
    return false;
}

void actor_touch(orr_world *world, actor *actor, ship *ship) {
    const actor_type *type = type_of(world, actor);
    bool solid = ship_is_solid(world, ship);
    int64_t next_tick = world->tick + ticks_between_touches(world, type);
    /* Having touched another ship in this same tick does not make it wait. */
    bool ready = world->tick >= actor->touch_tick || actor->touch_tick == next_tick;
    if (!type->collectable && !(solid && ready)) return;
    if (type->collectable && world->config->revision >= 3 && is_beaten_to(world, ship, actor)) return;

    actor->touch_tick = next_tick;
    double damage = solid ? type->contact_damage * factors_of(world, actor->effects).damage : 0;
    actor_announce(world, ORR_EVENT_TOUCH, actor, ship->id)->strength = damage;
    if (type->collectable) actor_retire(world, actor);
    ship_damage(world, ship, damage, ORR_CAUSE_ACTOR, 0, NULL);
}

/* Such a pair touches by bumping, since their paths never cross. */
static bool collide(const orr_world *world, const actor *actor, const ship *ship) {
    const actor_type *type = type_of(world, actor);
    return type->move == ORR_MOVE_ROLL && !type->collectable && ship_body(world, ship)->solid;
}

void actors_touch_ships(orr_world *world) {
    actor_pool *actors = &world->actors;
    if (actors->pool.count == 0) return;
    uint32_t *slots = actors->pool.found;
    FOR_EACH (ship, world->ships) {
        if (!ship->alive) continue;
        size_t near = rows_near_path(&actors->any, ship->from, PLACE3_OF(ship), ship->radius), met = 0;
        for (size_t i = 0; i < near; i++) {
            const actor *actor = &actors->rows[slots[met] = slots[i]];
            met += !actor_has_gone(actor) && can_harm(world, actor_side(actor), ship->team) &&
                   meeting_time(actor, ship) != NEVER && !collide(world, actor, ship);
        }
        sorter_order_slots(&world->sorter, slots, met);
        for (size_t i = 0; i < met && ship->alive; i++) actor_touch(world, &actors->rows[slots[i]], ship);
    }
}
