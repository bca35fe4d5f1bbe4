#include "sim/systems/orbs/orbs.h"

#include "base/simd.h"
#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/terrain/terrain.h"

/* No ship's path this tick is longer. Before revision 3, a ship touches orbs only where its path ends. */
static double longest_path(const orr_world *world) {
    return world->config->revision >= 3 ? 1.5 * world->ships.longest_move : 0;
}

static bool touches(const orr_world *world, const ship *ship, vec2 place, double contact) {
    if (distance_squared(place, PLACE_OF(ship)) < contact * contact) return true;
    vec2 path = sub2(PLACE_OF(ship), flatten(ship->from)), offset = sub2(place, flatten(ship->from));
    double along = dot2(offset, path), aside = cross2(offset, path), squared = dot2(path, path);
    return world->config->revision >= 3 && along >= 0 && along < squared && aside * aside < contact * contact * squared;
}

/* An orb at rest that is farther than this from every living ship has nothing to do. */
static double longest_reach(const orr_world *world) {
    double reach =
        most(world->config->orbs.snap_radius, world->ships.widest + world->orbs.widest + longest_path(world));
    FOR_EACH (ship, world->ships)
        if (ship->alive) reach = most(reach, ship_magnet_range(world, ship));
    return reach + 1;
}

/* Ships go in id order, and only a strictly nearer one takes an orb over. */
static size_t claim_orbs_in_reach(orr_world *world, double reach) {
    orb_pool *orbs = &world->orbs;
    size_t active = 0;
    FOR_EACH (ship, world->ships) {
        if (!ship->alive) continue;
        size_t count = grid_query(&orbs->grid, box_around(PLACE_OF(ship), reach, reach), orbs->pool.found);
        for (size_t i = 0; i < count; i++) {
            uint32_t slot = orbs->pool.found[i], rival = orbs->nearest[slot];
            vec2 place = orb_place(orbs, slot);
            double to_beat = rival ? distance_squared(place, PLACE_OF(&world->ships.rows[rival - 1])) : reach * reach;
            if (distance_squared(place, PLACE_OF(ship)) >= to_beat) continue;
            if (!rival) orbs->active[active++] = slot;
            orbs->nearest[slot] = (uint32_t)(ship - world->ships.rows) + 1;
        }
    }
    return active;
}

static inline bool is_moving(const orb_pool *orbs, size_t slot) {
    return (orbs->vx[slot] != 0) | (orbs->vy[slot] != 0) | (orbs->locked_to[slot] != 0);
}

/* Most orbs are at rest, and a vector loop sees that of a whole run at once. */
WIDEST_VECTORS static size_t add_moving_orbs(orb_pool *orbs, size_t active) {
    enum { RUN_SLOTS = 32 };
    for (size_t first = 0; first < orbs->pool.count; first += RUN_SLOTS) {
        size_t end = first + RUN_SLOTS < orbs->pool.count ? first + RUN_SLOTS : orbs->pool.count;
        int64_t moving = 0;
        for (size_t slot = first; slot < end; slot++) moving += is_moving(orbs, slot) ? 1 : 0;
        for (size_t slot = first; moving > 0 && slot < end; slot++)
            if (is_moving(orbs, slot) && !orbs->nearest[slot]) orbs->active[active++] = (uint32_t)slot;
    }
    return active;
}

static vec2 stepped_towards(vec2 place, vec2 goal, double step) {
    return add2(place, scale2(unit2(sub2(goal, place)), step));
}

static vec2 pull(orr_world *world, size_t slot, vec2 place, const ship *ship, double distance) {
    const __typeof__(world->config->orbs) *config = &world->config->orbs;
    double range = ship_magnet_range(world, ship);
    if (distance >= range) return place;
    double closeness = 1 - distance / range;
    double strength = config->pull_floor + (1 - config->pull_floor) * closeness * closeness;
    double step = least(config->magnet_speed * config->pull_scale * strength * world->rates.dt, distance);
    world->orbs.pulled[slot] += step;
    if (world->orbs.pulled[slot] > config->lock_after) orb_lock(&world->orbs, slot, ship->id);
    return stepped_towards(place, PLACE_OF(ship), step);
}

static vec2 home_in(orr_world *world, size_t slot, vec2 place, const ship *ship) {
    const __typeof__(world->config->orbs) *config = &world->config->orbs;
    double lock_time_s = (double)++world->orbs.lock_ticks[slot] * world->rates.dt;
    double step =
        config->lock_speed * world->rates.dt * exponential(least(world->rates.log_lock_growth * lock_time_s, 100));
    double distance = length2(sub2(PLACE_OF(ship), place));
    return stepped_towards(place, PLACE_OF(ship), least(step, config->lock_step_max * distance));
}

static vec2 drift(orr_world *world, size_t slot, vec2 place) {
    orb_pool *orbs = &world->orbs;
    vec2 velocity = {orbs->vx[slot], orbs->vy[slot]};
    vec2 free = add2(place, scale2(velocity, world->rates.dt)), kept = box_clamp(world_box(world), free);
    bool was_moving = velocity.x != 0 || velocity.y != 0;
    velocity = (vec2){kept.x == free.x ? velocity.x : 0, kept.y == free.y ? velocity.y : 0};
    velocity = decayed(velocity, world->rates.orb_drag, world->config->world.rest_speed);
    orbs->vx[slot] = velocity.x;
    orbs->vy[slot] = velocity.y;
    return was_moving && velocity.x == 0 && velocity.y == 0 ? reach_for_orb(world, kept) : kept;
}

/* An orb that began out of reach may still have drifted into contact. That is rare enough to ask every ship. */
static const ship *distant_ship(const orr_world *world, vec2 start, vec2 end, double contact, double reach) {
    if (fabs(end.x - start.x) + fabs(end.y - start.y) + contact + 1 < reach) return NULL;
    if (!any_ship_in(world, box_around(end, contact + 1, contact + 1))) return NULL;
    const ship *nearest = NULL;
    FOR_EACH (ship, world->ships)
        if (ship->alive &&
            (!nearest || distance_squared(start, PLACE_OF(ship)) < distance_squared(start, PLACE_OF(nearest))))
            nearest = ship;
    return nearest;
}

/* Returns the ship that collects the orb, if one does. */
static const ship *move_orb(orr_world *world, size_t slot, double reach) {
    orb_pool *orbs = &world->orbs;
    const ship *ship = orbs->nearest[slot] ? &world->ships.rows[orbs->nearest[slot] - 1] : NULL;
    if (orbs->locked_to[slot]) ship = ship_find(world, orbs->locked_to[slot]);

    vec2 start = orb_place(orbs, slot), place = start;
    if (ship) {
        double distance = length2(sub2(PLACE_OF(ship), place));
        if (distance < world->config->orbs.snap_radius) return ship;
        if (!orbs->locked_to[slot]) place = pull(world, slot, place, ship, distance);
    }
    place = ship && orbs->locked_to[slot] ? home_in(world, slot, place, ship) : drift(world, slot, place);
    place = box_clamp(world_box(world), place);
    orb_set_place(orbs, slot, place);

    if (!ship)
        ship = distant_ship(world, start, place, world->ships.widest + orbs->radius[slot] + longest_path(world), reach);
    return ship && touches(world, ship, place, ship->radius + orbs->radius[slot]) ? ship : NULL;
}

static void collect(orr_world *world, size_t slot, ship *ship) {
    orb_pool *orbs = &world->orbs;
    orr_event *event = announce(world, ORR_EVENT_PICKUP, ship->id, in_plane(orb_place(orbs, slot)));
    event->target = orbs->id[slot];
    event->amount = orbs->amount[slot];
    event->xp = round_int((double)event->amount * ship->multipliers.xp_gain * ring_multiplier(world));
    ship_gain_xp(ship, event->xp);
    ship->pickups++;
    orbs->ledger.collected += event->amount;
}

void orbs_move(orr_world *world) {
    orb_pool *orbs = &world->orbs;
    double reach = longest_reach(world);
    size_t active = add_moving_orbs(orbs, claim_orbs_in_reach(world, reach));

    sorter *collected = &world->sorter;
    sorter_begin(collected, active);
    for (size_t i = 0; i < active; i++) {
        uint32_t slot = orbs->active[i];
        const ship *collector = move_orb(world, slot, reach);
        orbs->nearest[slot] = collector ? (uint32_t)(collector - world->ships.rows) + 1 : 0;
        if (collector) sorter_add(collected, lowest_first(orbs->id[slot]), slot);
    }
    sorter_sort(collected);
    for (size_t i = 0; i < collected->count; i++) {
        uint32_t slot = orbs->active[i] = collected->items[i].slot;
        collect(world, slot, &world->ships.rows[orbs->nearest[slot] - 1]);
        orbs->nearest[slot] = 0;
    }
    orbs_remove_all(world, orbs->active, collected->count);
}
