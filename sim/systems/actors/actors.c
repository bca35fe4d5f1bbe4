#include "sim/systems/actors/actors.h"

#include <inttypes.h>

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/support/refusal.h"
#include "sim/systems/orbs/orbs.h"

bool actors_restored(orr_world *world, orr_error *error) {
    FOR_EACH (actor, world->actors) {
        actor->type_index = (uint32_t)named_find(world->config, &actor_section, actor->type);
        if (actor->type_index == world->config->actors.count)
            return REFUSE(error, "actors", "actor %" PRId64 " has the type \"%s\", which the config lacks", actor->id,
                          actor->type);
        if (!box_holds(world_box(world), PLACE_OF(actor)))
            return REFUSE(error, "actors", "actor %" PRId64 " is outside the world", actor->id);
        if (actor->hp == 0 || actor->hp > actor->max_hp)
            return REFUSE(error, "actors", "actor %" PRId64 " needs hp above 0 and up to its max_hp", actor->id);
        if (actor->target && !ship_find(world, actor->target))
            return REFUSE(error, "actors", "actor %" PRId64 " has a target that is not here", actor->id);
        if (actor->last_ship && !ship_find(world, actor->last_ship))
            return REFUSE(error, "actors", "actor %" PRId64 " has a last_ship that is not here", actor->id);
    }
    return true;
}

/* No wait may outlast one that began in the last tick under the type as it now is. */
static void shorten_waits(const orr_world *world, actor *actor) {
    const actor_type *type = type_of(world, actor);
    actor->touch_tick = least_int(actor->touch_tick, world->tick - 1 + ticks_between_touches(world, type));
    if (type->fire_rate > 0)
        actor->fire_tick = least_int(actor->fire_tick, world->tick - 1 + ticks_between_volleys(world, type->fire_rate));
}

/* A new type renumbers the later ones. An actor follows its type's speed, unless it was given another. */
void actors_retuned(orr_world *world, const orr_config *before) {
    uint32_t renumbered[ACTOR_TYPES_MAX];
    for (size_t i = 0; i < before->actors.count; i++) {
        const actor_type *was = actor_type_at(before, i);
        renumbered[i] = (uint32_t)named_find(world->config, &actor_section, was->name);
        const actor_type *now = actor_type_at(world->config, renumbered[i]);
        world->terrain.disturbed |= now->blocked && (!was->blocked || now->radius > was->radius);
    }
    FOR_EACH (actor, world->actors) {
        bool follows = actor->speed == actor_type_at(before, actor->type_index)->speed;
        actor->type_index = renumbered[actor->type_index];
        assert(actor->type_index < world->config->actors.count);
        if (follows) actor->speed = type_of(world, actor)->speed;
        shorten_waits(world, actor);
    }
}

actor *actor_find(const orr_world *world, int64_t id) {
    actor *found = pool_find(&world->actors.pool, id);
    return found && !actor_has_gone(found) ? found : NULL;
}

orr_event *actor_announce(orr_world *world, orr_event_type type, const actor *actor, int64_t ship) {
    orr_event *event = announce(world, type, ship, in_plane(PLACE_OF(actor)));
    event->target = actor->id;
    event->team = actor->team;
    event->tag = actor->tag;
    memcpy(event->name, actor->type, sizeof event->name);
    return event;
}

void actor_discard(orr_world *world, size_t slot) {
    world->actors.rows[slot].hp = 0;
    world->actors_gone++;
}

void actor_retire(orr_world *world, actor *actor) {
    if (type_of(world, actor)->xp > 0) orbs_drop(world, PLACE_OF(actor), type_of(world, actor)->xp);
    actor_discard(world, (size_t)(actor - world->actors.rows));
}

void actor_kill(orr_world *world, actor *actor, int64_t killer, const char *ability) {
    event_set_ability(world, actor_announce(world, ORR_EVENT_ACTOR_DIED, actor, killer), ability);
    actor_retire(world, actor);
}

void actor_damage(orr_world *world, actor *actor, double amount, int64_t killer, const char *ability) {
    assert(!actor_has_gone(actor));
    if (type_of(world, actor)->hp == 0) return;
    actor->hp -= amount;
    if (actor->hp <= 0) actor_kill(world, actor, killer, ability);
}

void actors_sweep(orr_world *world) {
    if (world->actors_gone > 0) rows_remove_if(world, &world->actors.any, world->actors.kind->has_gone);
    world->actors_gone = 0;
}
