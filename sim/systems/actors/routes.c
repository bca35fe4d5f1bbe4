/* An actor that may sleep or must find its way has a route, which says where it is heading for now. Routes stand apart
 * from actors, so that a horde in the open pays nothing for them.
 *
 * An actor thinks again about four times a second, in a turn that comes from its id, and when it reaches a waypoint. If
 * nothing is in the way, it goes straight. Otherwise it follows a field, which for a chaser leads to where the ships
 * were last marked. Marks are state and are renewed on the same beat, so one field serves every actor's turn.
 *
 * A search links each waypoint that it is the first to settle, which is slow. What is linked may decide nothing, so the
 * chasers' search has a reach, in waypoints, which is state too. It grows in each tick in which a chaser is beyond it.
 */
#include "sim/systems/actors/actors.h"

#include "sim/systems/paths/paths.h"
#include "sim/systems/terrain/terrain.h"

enum { REACH_STEP = 128, WAKERS_MAX = 1000 };

#define BEAT_MAX_S 0.3
#define SHOVE_FROM_RADII 1.5 /* Before a waypoint. */
#define SHOVE_FOR_RADII 2
#define SHOVE_MAX_S 4

static bool finds_its_way(const actor_type *type) {
    return type->blocked && (type->move == ORR_MOVE_CHASE || type->move == ORR_MOVE_GOAL);
}

static bool needs_route(const actor_type *type) {
    return finds_its_way(type) || type->sight > 0;
}

/* A power of two. */
static int64_t ticks_in_a_beat(const orr_world *world) {
    int64_t ticks = 1;
    while (2 * ticks <= ticks_in(world, BEAT_MAX_S)) ticks *= 2;
    return ticks;
}

static void mark_ships(orr_world *world) {
    mark_pool *marks = &world->marks;
    pool_clear(&marks->pool);
    pool_reserve(&marks->pool, world->ships.pool.count);
    FOR_EACH (ship, world->ships)
        if (ship->alive) marks->rows[marks->pool.count++] = (mark){ship->id, ship->team, ship->x, ship->y};
}

/* Whether it can go straight until it is within `touching` of the goal, or at its distance with the goal in sight. */
static bool can_go_straight(const orr_world *world, const actor *actor, vec2 goal, double touching) {
    vec2 from = PLACE_OF(actor), line = sub2(goal, from);
    double keep_away = type_of(world, actor)->keep_away;
    if (keep_away > touching && terrain_sees(&world->terrain, from, goal)) touching = keep_away;
    double distance = length2(line) - touching;
    return distance <= 0 ||
           terrain_lets_pass(&world->terrain, from, add2(from, with_length2(line, distance)), actor->radius - SQUEEZE);
}

/* Without `search`, it only looks whether the way is straight. */
static way think(const orr_world *world, const actor *actor, way last, bool search) {
    const ship *quarry = NULL;
    vec2 goals[SHIPS_MAX];
    goals[0] = (vec2){actor->goal_x, actor->goal_y};
    if (type_of(world, actor)->move == ORR_MOVE_CHASE) {
        quarry = actor_quarry(world, actor);
        if (!quarry) return (way){WAY_LOST};
        goals[0] = PLACE_OF(quarry);
    }
    if (can_go_straight(world, actor, goals[0], quarry ? CHASE_DEPTH * (actor->radius + quarry->radius) : 0))
        return (way){WAY_STRAIGHT};
    if (!search) return (way){WAY_LOST};
    size_t count = quarry ? 0 : 1;
    FOR_EACH (mark, world->marks)
        if (quarry && (quarry->id == actor->target ? mark->id == quarry->id : mark->team != actor_side(actor)))
            goals[count++] = PLACE_OF(mark);
    size_t reach = quarry ? (size_t)world->routes.reach + REACH_STEP : SIZE_MAX;
    return paths_onward(world, PLACE_OF(actor), actor->radius, (orr_points){goals, count}, reach, last);
}

static bool is_arriving(const orr_world *world, const actor *actor, const way *way) {
    double near = ARRIVAL_SHARE * actor->radius + actor->speed * world->rates.dt;
    return way->kind == WAY_ROUND && distance_squared(PLACE_OF(actor), PLACE_OF(way)) < near * near;
}

/* A new route starts asleep. As a horde may wake at once, only the first `WAKERS_MAX` in a tick look whether they can
 * go straight. The rest, and those whose way is blocked, wait for their turn. */
static void follow(const orr_world *world, const actor *actor, way *way, bool its_turn, size_t *wakers) {
    const actor_type *type = type_of(world, actor);
    bool asleep = way->kind == WAY_ASLEEP;
    if (asleep && type->sight > 0 && actor->hp == actor->max_hp && !actor_nearest_seen(world, actor, type->sight))
        return;
    if (!finds_its_way(type))
        *way = (struct way){WAY_STRAIGHT};
    else if (asleep && !its_turn && ++*wakers > WAKERS_MAX)
        *way = (struct way){WAY_LOST};
    else if (asleep || its_turn || is_arriving(world, actor, way))
        *way = think(world, actor, *way, !asleep || its_turn);
}

/* Those who press on a doorway from both sides would hold each other out, as the stones of an arch do. So one that is
 * rounding a corner pushes and is not pushed. */
static void claim_right_of_way(const orr_world *world, const actor *actor, route *route) {
    double near = SHOVE_FROM_RADII * actor->radius;
    route->shove_ticks -= route->shove_ticks > 0;
    if (route->way.kind == WAY_ROUND && actor->speed > 0 &&
        distance_squared(PLACE_OF(actor), PLACE_OF(&route->way)) < near * near)
        route->shove_ticks = 1 + ticks_in(world, least(SHOVE_FOR_RADII * actor->radius / actor->speed, SHOVE_MAX_S));
}

void actors_find_ways(orr_world *world) {
    route_pool *routes = &world->routes;
    size_t actors = world->actors.pool.count, had = routes->pool.count;
    bool needed = had > 0;
    for (size_t i = 0; actors > 0 && i < world->config->actors.count; i++)
        needed |= world->config->revision >= 3 && needs_route(actor_type_at(world->config, i));
    if (!needed) return;

    int64_t beat = ticks_in_a_beat(world) - 1;
    if (had == 0 || (world->tick & beat) == 0) mark_ships(world);
    /* The old rows move up, out of the way of their merge with the actors. */
    pool_reserve(&routes->pool, actors + had);
    const route *old = memmove(routes->rows + actors, routes->rows, had * sizeof *old), *end = old + had;
    routes->pool.count = 0;
    size_t wakers = 0, were_pending = 0;
    bool pending = false;
    FOR_EACH (actor, world->actors) {
        actor->route = 0;
        if (actor_has_gone(actor) || !needs_route(type_of(world, actor))) continue;
        while (old < end && old->id < actor->id) old++;
        route *kept = &routes->rows[routes->pool.count++];
        *kept = old < end && old->id == actor->id ? *old : (route){actor->id, {WAY_ASLEEP}};
        actor->route = (uint32_t)routes->pool.count;
        /* The first that is pending asks in every tick, so that the search grows evenly. */
        bool leads = kept->way.kind == WAY_PENDING && were_pending++ == 0;
        follow(world, actor, &kept->way, leads || ((world->tick + actor->id) & beat) == 0, &wakers);
        pending |= kept->way.kind == WAY_PENDING;
        claim_right_of_way(world, actor, kept);
    }
    if (pending) routes->reach = least_int(routes->reach + REACH_STEP, INT32_MAX);
    if (routes->pool.count > 0) return;
    pool_clear(&world->marks.pool);
    routes->reach = 0;
}
