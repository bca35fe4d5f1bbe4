#include "sim/systems/combat/combat.h"

#include "sim/flight/abilities.h"
#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/actors/actors.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/terrain/terrain.h"

static bool lives(bearer target) {
    return target.ship ? target.ship->alive : !actor_has_gone(target.actor);
}

static void knock(orr_world *world, bearer target, vec2 way, double speed, int64_t ship) {
    if (speed != 0 && target.ship) ship_knock(target.ship, scale2(unit2(way), speed));
    if (speed != 0 && target.actor) actor_knock(world, target.actor, scale2(unit2(way), speed), ship);
}

void attack_land(orr_world *world, const bullet *attack, bearer target, orr_cause cause, vec2 way) {
    const orr_ability *ability = ability_of(world, attack);
    if (target.ship)
        ship_damage(world, target.ship, attack->damage, cause, attack->ship, ability->name);
    else
        actor_damage(world, target.actor, attack->damage, attack->ship, ability->name);
    if (!attack->ability || !lives(target)) return;
    knock(world, target, way, ability->knockback, attack->ship);
    if (ability->effect != ORR_NO_EFFECT)
        effect_give(world, target, ability->effect, world->rates.effects[ability->effect].seconds, attack->ship,
                    ability->name);
}

void announce_hit(orr_world *world, const bullet *attack, const target *struck, vec3 point, vec3 normal) {
    if (attack->ability && ++world->events.ability_hits > ABILITY_HITS_MAX) return;
    vec3 direction = unit3(VELOCITY3_OF(attack));
    orr_event *event = announce(world, ORR_EVENT_HIT, attack->ship, point);
    event->part = struck->kind;
    event->target = struck->id;
    event->other = attack->id;
    event->strength = attack->damage;
    event->dx = direction.x;
    event->dy = direction.y;
    event->dz = direction.z;
    event_set_normal(event, normal);
    event_set_ability(world, event, ability_of(world, attack)->name);
}

typedef struct area {
    const bullet *attack;
    double reach;
    bool through_cover;
    const body *spared;
    void (*land)(orr_world *world, const struct area *area, bearer target);
    double knockback;
} area;

static void offer(orr_world *world, const area *area, bearer target) {
    const body *body = bearer_body(target);
    double reach = area->reach + body->radius;
    if (body != area->spared && distance_squared(PLACE_OF(body), PLACE_OF(area->attack)) <= reach * reach &&
        world->kinds[target.ship ? ORR_SHIP : ORR_ACTOR]->stops(world, body, area->attack) &&
        (area->through_cover || !cover_shelters(world, body, PLACE_OF(area->attack))))
        area->land(world, area, target);
}

/* Lands on all that it may harm within its reach: actors and then ships, each in id order. */
static void cover_area(orr_world *world, const area *area) {
    actor_pool *actors = &world->actors;
    size_t near = rows_view(&actors->any, box_around(PLACE_OF(area->attack), area->reach + 1, area->reach + 1),
                            actors->pool.found);
    sorter_order_slots(&world->sorter, actors->pool.found, near);
    for (size_t i = 0; i < near; i++) offer(world, area, (bearer){.actor = &actors->rows[actors->pool.found[i]]});
    if (!world->config->ship.pvp && !area->attack->ignores_pvp) return;
    FOR_EACH (ship, world->ships) offer(world, area, (bearer){ship});
}

static void land_blast(orr_world *world, const area *area, bearer target) {
    vec2 way = sub2(PLACE_OF(bearer_body(target)), PLACE_OF(area->attack));
    attack_land(world, area->attack, target, ORR_CAUSE_BLAST, way);
    if (lives(target)) knock(world, target, way, area->knockback, area->attack->ship);
}

void blast(orr_world *world, const bullet *attack, double radius, double knockback, bool through_cover,
           const body *spared) {
    orr_event *event = announce(world, ORR_EVENT_BLAST, attack->ship, in_plane(PLACE_OF(attack)));
    event->team = attack->team;
    event->strength = radius;
    event_set_ability(world, event, ability_of(world, attack)->name);
    cover_area(world, &(area){attack, radius, through_cover, spared, land_blast, knockback});
}

static void land_strike(orr_world *world, const area *area, bearer victim) {
    const bullet *attack = area->attack;
    const body *body = bearer_body(victim);
    const orr_ability *ability = ability_of(world, attack);
    vec2 heading = {attack->vx, attack->vy}, way;
    if (!orr_strike_touches(ability, PLACE_OF(attack), heading, PLACE_OF(body), body->radius, &way)) return;
    announce_hit(world, attack, &(target){.id = body->id, .kind = victim.ship ? ORR_SHIP : ORR_ACTOR},
                 in_plane(sub2(PLACE_OF(body), scale2(way, body->radius))), in_plane(scale2(way, -1)));
    bool rolls = victim.actor && type_of(world, victim.actor)->move == ORR_MOVE_ROLL;
    attack_land(world, attack, victim, ORR_CAUSE_STRIKE, rolls ? kick_direction(ability, heading, way) : way);
}

void resolve_strikes(orr_world *world) {
    for (size_t i = 0; i < world->strikes.count; i++) {
        const bullet *attack = &world->strikes.items[i];
        cover_area(world, &(area){attack, ability_of(world, attack)->reach, .land = land_strike});
    }
    world->strikes.count = 0;
}
