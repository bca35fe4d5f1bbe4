#include "sim/systems/actors/actors.h"

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/bullets.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/terrain/terrain.h"

void actor_fire_at(orr_world *world, actor *actor, const ship *ship) {
    const actor_type *type = type_of(world, actor);
    vec2 way = sub2(PLACE_OF(ship), PLACE_OF(actor));
    if (world->tick < actor->fire_tick || length2(way) > type->bullet_speed * type->bullet_life_s) return;
    actor->fire_tick = world->tick + ticks_between_volleys(world, type);

    vec2 aimed = with_length2(dot2(way, way) > 0 ? way : (vec2){1, 0}, type->bullet_speed);
    for (int64_t i = 0; i < type->shots; i++) {
        /* Each takes the middle of its share of the arc, so that a whole turn is an even ring. */
        vec2 velocity = rotate2(aimed, direction_of(type->spread * (((double)i + 0.5) / (double)type->shots - 0.5)));
        bullet shot = {.body = {.x = actor->x, .y = actor->y, .vx = velocity.x, .vy = velocity.y},
                       .expires_tick = bullet_expiry(world, type->bullet_life_s),
                       .damage = type->damage,
                       .team = actor->team,
                       .actor = actor->id,
                       .ignores_pvp = true};
        rows_add(world, &world->bullets.any, &shot);
    }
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
    double damage = solid ? type->contact_damage : 0;
    actor_announce(world, ORR_EVENT_TOUCH, actor, ship->id)->strength = damage;
    if (type->collectable) actor_retire(world, actor);
    ship_damage(world, ship, damage, ORR_CAUSE_ACTOR, 0);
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
                   meeting_time(actor, ship) != NEVER;
        }
        sorter_order_slots(&world->sorter, slots, met);
        for (size_t i = 0; i < met && ship->alive; i++) actor_touch(world, &actors->rows[slots[i]], ship);
    }
}

static bool in_blast(const orr_world *world, const body *body, const blast_spec *spec) {
    double reach = spec->radius + body->radius;
    return distance_squared(PLACE_OF(body), PLACE_OF(spec)) <= reach * reach &&
           (spec->through_cover || !cover_shelters(world, body, PLACE_OF(spec)));
}

void blast(orr_world *world, const blast_spec *spec, const ship *owner, int64_t team) {
    vec2 centre = PLACE_OF(spec);
    double radius = spec->radius, amount = spec->amount;
    int64_t killer = owner ? owner->id : 0;
    orr_event *event = announce(world, ORR_EVENT_BLAST, killer, in_plane(centre));
    event->team = team;
    event->strength = radius;

    actor_pool *actors = &world->actors;
    size_t near = rows_view(&actors->any, box_around(centre, radius + 1, radius + 1), actors->pool.found);
    sorter_order_slots(&world->sorter, actors->pool.found, near);
    for (size_t i = 0; i < near; i++) {
        actor *actor = &actors->rows[actors->pool.found[i]];
        if (!actor_has_gone(actor) && !type_of(world, actor)->collectable && can_harm(world, team, actor_side(actor)) &&
            in_blast(world, &actor->body, spec))
            actor_damage(world, actor, amount, killer);
    }
    if (owner && !world->config->ship.pvp) return;
    FOR_EACH (ship, world->ships)
        if (ship != owner && ship_is_solid(world, ship) && can_harm(world, team, ship->team) &&
            in_blast(world, &ship->body, spec))
            ship_damage(world, ship, amount, ORR_CAUSE_BLAST, killer);
}
