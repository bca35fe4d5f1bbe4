/* Every actor decides from where all of them were when the tick began, and then all move.
 *
 * An actor's drive eases towards the velocity that it wants, and the crowd pushes it out of whatever it overlaps. It
 * also wants less speed the more it overlaps those straight ahead of it, as cars queue. Without that, the pressure in a
 * horde would grow with its depth and crush the middle into a stack; with it, the density, and so the cost of an actor,
 * is the same in a horde of any size. Braking goes through the easing, since a crowd that brakes at once rings. */
#include "sim/systems/actors/actors.h"

#include "base/simd.h"
#include "sim/state/ships.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/actors/crowd.h"
#include "sim/systems/terrain/reach.h"
#include "sim/systems/terrain/terrain.h"

enum { BLOCK_ACTORS = 64 };

#define PUSH_SHARE 0.4 /* Of an overlap, undone in a tick. A packed crowd is unstable above 2/3. */

/* For a block of actors, the slot of each one's nearest hostile living ship, or -1. A tie goes to the lowest id. */
WIDEST_VECTORS static void find_nearest_ships(const orr_world *world, const actor *block, size_t count,
                                              double nearest[restrict BLOCK_ACTORS]) {
    double x[BLOCK_ACTORS], y[BLOCK_ACTORS], team[BLOCK_ACTORS], best[BLOCK_ACTORS];
    for (size_t i = 0; i < count; i++) {
        x[i] = block[i].x;
        y[i] = block[i].y;
        team[i] = (double)actor_side(&block[i]);
        best[i] = INFINITY;
        nearest[i] = -1;
    }
    FOR_EACH (ship, world->ships) {
        if (!ship->alive) continue;
        double slot = (double)(ship - world->ships.rows), friends = (double)ship->team;
        vec2 place = PLACE_OF(ship);
        for (size_t i = 0; i < count; i++) {
            double squared = distance_squared((vec2){x[i], y[i]}, place);
            squared = team[i] == friends ? INFINITY : squared;
            nearest[i] = squared < best[i] ? slot : nearest[i];
            best[i] = least(squared, best[i]);
        }
    }
}

static const ship *quarry_of(const orr_world *world, const actor *actor, double nearest) {
    const ship *target = actor->target ? ship_find(world, actor->target) : NULL;
    if (target && target->alive) return target;
    return nearest < 0 ? NULL : &world->ships.rows[(int)nearest];
}

const ship *actor_quarry(const orr_world *world, const actor *actor) {
    double nearest[BLOCK_ACTORS];
    find_nearest_ships(world, actor, 1, nearest);
    return quarry_of(world, actor, nearest[0]);
}

typedef struct course {
    vec2 heading; /* A unit vector, or 0. */
    double speed;
} course;

/* A quarter of its agility is the briskest approach that does not overshoot. */
static course approach(const orr_world *world, const actor *actor, vec2 heading, double distance) {
    double speed = distance * least(type_of(world, actor)->agility, (double)world->config->world.tick_rate) / 4;
    if (fabs(speed) < world->config->world.rest_speed) speed = 0;
    return (course){speed < 0 ? scale2(heading, -1) : heading, least(fabs(speed), actor->speed)};
}

static course detour(const orr_world *world, const actor *actor, const way *way) {
    vec2 line = sub2(PLACE_OF(way), PLACE_OF(actor));
    if (way->kind == WAY_ROUND) return (course){unit2(line), actor->speed};
    return way->kind == WAY_LAST ? approach(world, actor, unit2(line), length2(line)) : (course){{0, 0}, 0};
}

static course wanted_course(const orr_world *world, const actor *actor, const actor_type *type, const ship *quarry) {
    bool chasing = type->move == ORR_MOVE_CHASE && quarry;
    if (!chasing && type->move != ORR_MOVE_GOAL) return (course){{0, 0}, 0};
    vec2 way = sub2(chasing ? PLACE_OF(quarry) : (vec2){actor->goal_x, actor->goal_y}, PLACE_OF(actor));
    double distance = length2(way);
    vec2 heading = distance > 1e-9 ? scale2(way, 1 / distance) : (vec2){1, 0};
    if (chasing && type->keep_away == 0)
        return (course){heading, distance > CHASE_DEPTH * (actor->radius + quarry->radius) ? actor->speed : 0};
    return approach(world, actor, heading, distance - type->keep_away);
}

/* Each id has its own offset of up to an eighth of a unit, so that actors on one spot have a way to part. */
static crowd_member member_for(const actor *actor, const actor_type *type, uint8_t size_class, course course) {
    uint32_t offset = (uint32_t)((uint64_t)actor->id * 10125);
    return (crowd_member){.wanted = scale2(course.heading, course.speed),
                          .x = (int32_t)(actor->x * CROWD_STEPS_PER_UNIT) + (int32_t)(offset & 127),
                          .y = (int32_t)(actor->y * CROWD_STEPS_PER_UNIT) + (int32_t)(offset >> 7 & 127),
                          .radius = (float)(actor->radius * CROWD_STEPS_PER_UNIT),
                          .heading_x = (float)course.heading.x,
                          .heading_y = (float)course.heading.y,
                          .size_class = size_class,
                          .yields = type->move != ORR_MOVE_STILL && size_class != CROWD_APART};
}

static void decide(orr_world *world, crowd_member *members) {
    uint8_t size_classes[ACTOR_TYPES_MAX];
    for (size_t i = 0; i < world->config->actors.count; i++) {
        const actor_type *type = actor_type_at(world->config, i);
        size_classes[i] =
            type->collectable || type->move == ORR_MOVE_ROLL ? CROWD_APART : crowd_size_class(type->radius);
    }
    for (size_t first = 0; first < world->actors.pool.count; first += BLOCK_ACTORS) {
        size_t count =
            world->actors.pool.count - first < BLOCK_ACTORS ? world->actors.pool.count - first : BLOCK_ACTORS;
        double nearest[BLOCK_ACTORS];
        find_nearest_ships(world, &world->actors.rows[first], count, nearest);
        for (size_t i = 0; i < count; i++) {
            actor *actor = &world->actors.rows[first + i];
            const actor_type *type = type_of(world, actor);
            const ship *quarry = quarry_of(world, actor, nearest[i]);
            const route *route = actor->route ? &world->routes.rows[actor->route - 1] : NULL;
            const way *way = route ? &route->way : NULL;
            if (quarry && (type->fire_rate > 0 || *type->weapon) && !(way && way->kind == WAY_ASLEEP))
                actor_fire_at(world, actor, quarry);
            course course = way && way->kind != WAY_STRAIGHT ? detour(world, actor, way)
                                                             : wanted_course(world, actor, type, quarry);
            if (actor->effects)
                course.speed = least(course.speed * factors_of(world, actor->effects).speed, ACTOR_SPEED_MAX);
            members[first + i] = member_for(actor, type, size_classes[actor->type_index], course);
            if (route && route->shove_ticks > 0) members[first + i].yields = false;
        }
    }
}

static void ease_drive(const orr_world *world, actor *actor, const actor_type *type, const crowd_member *member) {
    /* The overlap ahead that stops it. A fast one needs more, or it would stop and start. */
    double queued = most(actor->radius / 4, actor->speed * world->rates.dt) * CROWD_STEPS_PER_UNIT;
    vec2 wanted = scale2(member->wanted, most(0, 1 - member->ahead / queued));
    vec2 gap = sub2((vec2){actor->drive_x, actor->drive_y}, wanted);
    gap = decayed(world, gap, most(0, 1 - type->agility * world->rates.dt));
    actor->drive_x = wanted.x + gap.x;
    actor->drive_y = wanted.y + gap.y;
}

static vec2 move_in_crowd(const actor *actor, const crowd_member *member, double time) {
    vec2 push = {(int32_t)member->push_x, (int32_t)member->push_y};
    return add2(scale2((vec2){actor->drive_x, actor->drive_y}, time),
                limit2(scale2(push, PUSH_SHARE / CROWD_STEPS_PER_UNIT), actor->radius));
}

/* Only a drifter, which has no other way to turn. */
static void rebound(actor *actor, const actor_type *type, vec2 normal) {
    double approach = least(0, actor->drive_x * normal.x + actor->drive_y * normal.y);
    if (type->move != ORR_MOVE_DRIFT) return;
    actor->drive_x -= 2 * approach * normal.x;
    actor->drive_y -= 2 * approach * normal.y;
}

static vec2 move_among_terrain(const orr_world *world, actor *actor, const actor_type *type, vec2 move) {
    vec2 place = PLACE_OF(actor), wanted = scale2(move, (double)world->config->world.tick_rate), left = wanted;
    terrain_move_circle(world, NULL, actor->radius, &place, &left);
    rebound(actor, type, unit2(sub2(left, wanted)));
    return place;
}

static vec2 kept_inside(orr_box inside, actor *actor, const actor_type *type, vec2 free) {
    vec2 place = box_clamp(inside, free);
    if (place.x != free.x) rebound(actor, type, (vec2){place.x > free.x ? 1 : -1, 0});
    if (place.y != free.y) rebound(actor, type, (vec2){0, place.y > free.y ? 1 : -1});
    return place;
}

/* One that chases or has a goal is only passing, wherever it is. */
static bool is_resting_pickup(const actor *actor, const actor_type *type) {
    return type->collectable && type->move != ORR_MOVE_CHASE && type->move != ORR_MOVE_GOAL && actor->drive_x == 0 &&
           actor->drive_y == 0;
}

static void dig_out(const orr_world *world, actor *pickup) {
    vec2 place = reach_for_pickup(world, PLACE_OF(pickup));
    pickup->x = place.x;
    pickup->y = place.y;
}

void actors_dig_out(orr_world *world) {
    FOR_EACH (actor, world->actors)
        if (is_resting_pickup(actor, type_of(world, actor))) dig_out(world, actor);
}

static void advance(orr_world *world, const crowd_member *members) {
    actor_pool *actors = &world->actors;
    orr_box inside = world_box(world);
    double longest_move = 0, tick_rate = (double)world->config->world.tick_rate;
    for (size_t slot = 0; slot < actors->pool.count; slot++) {
        actor *actor = &actors->rows[slot];
        const actor_type *type = type_of(world, actor);
        if (type->move == ORR_MOVE_ROLL) continue;
        double time = world->rates.dt;
        if (type->move == ORR_MOVE_DRIFT) {
            time *= factors_of(world, actor->effects).speed;
        } else if (!actor->holdings[HELD_DASH]) {
            bool was_moving_pickup = type->collectable && !is_resting_pickup(actor, type);
            ease_drive(world, actor, type, &members[slot]);
            if (was_moving_pickup && is_resting_pickup(actor, type)) dig_out(world, actor);
        }
        vec2 from = PLACE_OF(actor), move = move_in_crowd(actor, &members[slot], time);
        vec2 free = type->blocked ? move_among_terrain(world, actor, type, move) : add2(from, move);
        vec2 place = box_holds(inside, free) ? free : kept_inside(inside, actor, type, free);

        move = sub2(place, from);
        actor->from = in_plane(from);
        actor->x = place.x;
        actor->y = place.y;
        actor->vx = move.x * tick_rate;
        actor->vy = move.y * tick_rate;
        longest_move = most(longest_move, most(fabs(move.x), fabs(move.y)));
        grid_place(&actors->grid, slot, place);
    }
    actors->longest_move = longest_move;
}

vec2 actor_free_place(const orr_world *world, const actor_type *type, vec2 place, bool at_rest) {
    place = box_clamp(world_box(world), place);
    if (type->blocked) place = box_clamp(world_box(world), terrain_settle_circle(world, place, type->radius));
    return type->collectable && at_rest ? reach_for_pickup(world, place) : place;
}

void actors_settle(orr_world *world) {
    for (size_t slot = 0; world->terrain.disturbed && slot < world->actors.pool.count; slot++) {
        actor *actor = &world->actors.rows[slot];
        if (!type_of(world, actor)->blocked) continue;
        vec2 place = box_clamp(world_box(world), terrain_settle_circle(world, PLACE_OF(actor), actor->radius));
        actor->x = place.x;
        actor->y = place.y;
    }
}

static bool all_only_roll(const orr_config *config) {
    for (size_t i = 0; i < config->actors.count; i++) {
        const actor_type *type = actor_type_at(config, i);
        if (type->move != ORR_MOVE_ROLL || type->fire_rate > 0 || *type->weapon) return false;
    }
    return true;
}

void actors_move_and_fire(orr_world *world) {
    actors_sweep(world);
    if (world->actors.pool.count == 0) return;
    if (all_only_roll(world->config)) {
        actors_dash(world);
        world->actors.longest_move = 0;
        return;
    }
    if (!world->crowd) world->crowd = crowd_create(world->actors.pool.capacity);
    decide(world, crowd_members(world->crowd));
    actors_dash(world);
    crowd_push(world->crowd, world->actors.pool.count, world->config->revision >= 3 ? CROWD_PUSHERS_MAX : UINT32_MAX);
    advance(world, crowd_members(world->crowd));
}
