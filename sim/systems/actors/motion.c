/* Every actor decides from where all of them were when the tick began, and then all move.
 *
 * An actor's drive eases towards the velocity that it wants, and the crowd pushes it out of whatever it overlaps. It
 * also wants less speed the more it overlaps those straight ahead of it, as cars queue. Without that, the pressure in a
 * horde would grow with its depth and crush the middle into a stack; with it, the density, and so the cost of an actor,
 * is the same in a horde of any size. Braking goes through the easing, since a crowd that brakes at once rings.
 *
 * Actors are taken a block at a time. What branches is done row by row, and the arithmetic on columns, as vectors. The
 * rows of a large horde do not fit in the cache, so each block is fetched while the one before it is worked on. */
#include "sim/systems/actors/actors.h"

#include "base/memory.h"
#include "base/simd.h"
#include "sim/state/ships.h"
#include "sim/systems/abilities/abilities.h"
#include "sim/systems/actors/crowd.h"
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
        INDEPENDENT_ITERATIONS
        for (size_t i = 0; i < count; i++) {
            /* Sums and maxima, since a plain choice becomes a store behind a branch. Slots only rise. */
            double squared = distance_squared((vec2){x[i], y[i]}, place) + (team[i] == friends ? INFINITY : 0);
            nearest[i] = most(nearest[i], squared < best[i] ? slot : -1);
            best[i] = least(best[i], squared);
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

/* What the crowd must know of a block of actors. */
typedef struct intentions {
    double x[BLOCK_ACTORS], y[BLOCK_ACTORS], radius[BLOCK_ACTORS];
    double heading_x[BLOCK_ACTORS], heading_y[BLOCK_ACTORS], speed[BLOCK_ACTORS];
    uint32_t id[BLOCK_ACTORS];
} intentions;

static void join_crowd(const crowd_members *members, size_t first, size_t count, const intentions *block) {
    const crowd_circles *circles = &members->circles;
    INDEPENDENT_ITERATIONS
    for (size_t i = 0, slot = first; i < count; i++, slot++) {
        /* Each id has its own offset of up to an eighth of a unit, so that actors on one spot have a way to part. */
        uint32_t offset = block->id[i] * 10125;
        circles->x[slot] = (int32_t)(block->x[i] * CROWD_STEPS_PER_UNIT) + (int32_t)(offset & 127);
        circles->y[slot] = (int32_t)(block->y[i] * CROWD_STEPS_PER_UNIT) + (int32_t)(offset >> 7 & 127);
        circles->radius[slot] = (float)(block->radius[i] * CROWD_STEPS_PER_UNIT);
        circles->heading_x[slot] = (float)block->heading_x[i];
        circles->heading_y[slot] = (float)block->heading_y[i];
        members->wanted_x[slot] = block->heading_x[i] * block->speed[i];
        members->wanted_y[slot] = block->heading_y[i] * block->speed[i];
    }
}

static size_t block_length(const orr_world *world, size_t first) {
    return (size_t)least_int((int64_t)(world->actors.pool.count - first), BLOCK_ACTORS);
}

WIDEST_VECTORS static void decide(orr_world *world) {
    const crowd_members members = crowd_columns(world->crowd);
    uint8_t size_classes[ACTOR_TYPES_MAX];
    for (size_t i = 0; i < world->config->actors.count; i++) {
        const actor_type *type = actor_type_at(world->config, i);
        size_classes[i] =
            type->collectable || type->move == ORR_MOVE_ROLL ? CROWD_APART : crowd_size_class(type->radius);
    }
    for (size_t first = 0; first < world->actors.pool.count; first += BLOCK_ACTORS) {
        size_t count = block_length(world, first);
        intentions block;
        double nearest[BLOCK_ACTORS];
        find_nearest_ships(world, &world->actors.rows[first], count, nearest);
        for (size_t i = 0; i < count; i++) {
            actor *actor = &world->actors.rows[first + i];
            mem_prefetch(actor, BLOCK_ACTORS * sizeof *actor, sizeof *actor);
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
            block.id[i] = (uint32_t)actor->id;
            block.x[i] = actor->x;
            block.y[i] = actor->y;
            block.radius[i] = actor->radius;
            block.heading_x[i] = course.heading.x;
            block.heading_y[i] = course.heading.y;
            block.speed[i] = course.speed;
            uint8_t size_class = size_classes[actor->type_index];
            bool shoving = route && route->shove_ticks > 0;
            members.yields[first + i] = type->move != ORR_MOVE_STILL && size_class != CROWD_APART && !shoving;
            members.size_class[first + i] = size_class;
        }
        join_crowd(&members, first, count, &block);
    }
}

/* The moves of a block of actors, before anything stops them. */
typedef struct strides {
    double radius[BLOCK_ACTORS], speed[BLOCK_ACTORS], time[BLOCK_ACTORS];
    double agility[BLOCK_ACTORS]; /* Negative for one that keeps its drive. */
    double drive_x[BLOCK_ACTORS], drive_y[BLOCK_ACTORS], move_x[BLOCK_ACTORS], move_y[BLOCK_ACTORS];
} strides;

static void read_strides(const orr_world *world, const actor *actor, size_t count, strides *restrict block) {
    for (size_t i = 0; i < count; i++, actor++) {
        const actor_type *type = type_of(world, actor);
        bool drifts = type->move == ORR_MOVE_DRIFT;
        block->radius[i] = actor->radius;
        block->speed[i] = actor->speed;
        block->time[i] = drifts ? world->rates.dt * factors_of(world, actor->effects).speed : world->rates.dt;
        block->agility[i] = drifts || actor->holdings[HELD_DASH] ? -1 : type->agility;
        block->drive_x[i] = actor->drive_x;
        block->drive_y[i] = actor->drive_y;
    }
}

/* It has no branch, so that it is vectorised. */
static void find_strides(const orr_world *world, const crowd_members *members, size_t first, size_t count,
                         strides *restrict block) {
    const crowd_circles *circles = &members->circles;
    double dt = world->rates.dt, rest_speed = world->config->world.rest_speed;
    for (size_t i = 0, slot = first; i < count; i++, slot++) {
        /* The overlap ahead that stops it. A fast one needs more, or it would stop and start. */
        double radius = block->radius[i], queued = most(radius / 4, block->speed[i] * dt) * CROWD_STEPS_PER_UNIT;
        double eagerness = most(0, 1 - circles->ahead[slot] / queued), kept = most(0, 1 - block->agility[i] * dt);
        vec2 wanted = scale2((vec2){members->wanted_x[slot], members->wanted_y[slot]}, eagerness);
        vec2 drive = {block->drive_x[i], block->drive_y[i]}, gap = scale2(sub2(drive, wanted), kept);
        bool settled = dot2(gap, gap) < rest_speed * rest_speed, eases = block->agility[i] >= 0;
        block->drive_x[i] = drive.x = eases ? wanted.x + (settled ? 0 : gap.x) : drive.x;
        block->drive_y[i] = drive.y = eases ? wanted.y + (settled ? 0 : gap.y) : drive.y;

        vec2 push = {(int32_t)circles->push_x[slot], (int32_t)circles->push_y[slot]};
        push = scale2(push, PUSH_SHARE / CROWD_STEPS_PER_UNIT);
        push = scale2(push, dot2(push, push) > radius * radius ? radius / length2(push) : 1);
        block->move_x[i] = drive.x * block->time[i] + push.x;
        block->move_y[i] = drive.y * block->time[i] + push.y;
    }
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
    terrain_move_circle(world, actor->radius, &place, &left);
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

/* Returns how far it went along either axis. */
static double take_stride(const orr_world *world, actor *actor, vec2 drive, vec2 move, orr_box inside) {
    const actor_type *type = type_of(world, actor);
    bool was_moving_pickup = type->collectable && !is_resting_pickup(actor, type);
    actor->drive_x = drive.x;
    actor->drive_y = drive.y;
    if (was_moving_pickup && is_resting_pickup(actor, type)) dig_out(world, actor);
    vec2 from = PLACE_OF(actor);
    vec2 free = type->blocked ? move_among_terrain(world, actor, type, move) : add2(from, move);
    vec2 place = box_holds(inside, free) ? free : kept_inside(inside, actor, type, free);

    move = sub2(place, from);
    actor->from = in_plane(from);
    actor->x = place.x;
    actor->y = place.y;
    actor->vx = move.x * (double)world->config->world.tick_rate;
    actor->vy = move.y * (double)world->config->world.tick_rate;
    return most(fabs(move.x), fabs(move.y));
}

WIDEST_VECTORS static void advance(orr_world *world) {
    const crowd_members members = crowd_columns(world->crowd);
    actor_pool *actors = &world->actors;
    orr_box inside = world_box(world);
    double longest_move = 0;
    for (size_t first = 0; first < actors->pool.count; first += BLOCK_ACTORS) {
        size_t count = block_length(world, first);
        actor *actor = &actors->rows[first];
        strides block;
        vec2 places[BLOCK_ACTORS];
        read_strides(world, actor, count, &block);
        find_strides(world, &members, first, count, &block);
        for (size_t i = 0; i < count; i++, actor++) {
            mem_prefetch(actor, BLOCK_ACTORS * sizeof *actor, sizeof *actor);
            vec2 drive = {block.drive_x[i], block.drive_y[i]}, move = {block.move_x[i], block.move_y[i]};
            if (type_of(world, actor)->move != ORR_MOVE_ROLL)
                longest_move = most(longest_move, take_stride(world, actor, drive, move, inside));
            places[i] = PLACE_OF(actor);
        }
        grid_move_run(&actors->grid, first, count, places);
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
    decide(world);
    actors_dash(world);
    crowd_push(world->crowd, world->actors.pool.count, world->config->revision >= 3 ? CROWD_PUSHERS_MAX : UINT32_MAX);
    advance(world);
}
