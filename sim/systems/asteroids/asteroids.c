#include "sim/systems/asteroids/asteroids.h"

#include <inttypes.h>

#include "sim/base/text.h"

/* A rock that turns farther than this in a tick, or is larger or moves farther than two cells, would widen every
 * search. It is tested against every path instead. */
#define INDEXED_TURN_MAX 0.5
#define INDEXED_CELLS_MAX 2

static void adopt_pose(pool *pool, pose_columns *pose) {
    POOL_ADOPT(pool, pose->x);
    POOL_ADOPT(pool, pose->y);
    POOL_ADOPT(pool, pose->z);
    POOL_ADOPT(pool, pose->qx);
    POOL_ADOPT(pool, pose->qy);
    POOL_ADOPT(pool, pose->qz);
    POOL_ADOPT(pool, pose->qw);
}

void asteroids_create(orr_world *world) {
    asteroid_pool *rocks = &world->asteroids;
    rocks->next_id = 1;
    adopt_pose(&rocks->pool, &rocks->before);
    POOL_ADOPT(&rocks->pool, rocks->bound);
    POOL_ADOPT(&rocks->pool, rocks->ripples);
}

void asteroids_destroy(orr_world *world) {
    grid_free(&world->asteroids.grid);
}

static void index_from(orr_world *world, size_t first_slot) {
    asteroid_pool *rocks = &world->asteroids;
    double dt = world->rates.dt, size_max = INDEXED_CELLS_MAX / rocks->grid.cells_per_unit;
    double widest = 0, move_squared = 0, turn_squared = 0;
    for (size_t slot = first_slot; slot < rocks->pool.count; slot++) {
        vec3 velocity = {rocks->vx[slot], rocks->vy[slot], rocks->vz[slot]};
        vec3 spin = {rocks->wx[slot], rocks->wy[slot], rocks->wz[slot]};
        double move = dot3(velocity, velocity) * dt * dt, turn = dot3(spin, spin) * dt * dt;
        if (rocks->bound[slot] > size_max || move > size_max * size_max || turn > INDEXED_TURN_MAX * INDEXED_TURN_MAX) {
            grid_place_everywhere(&rocks->grid, slot);
            continue;
        }
        grid_place(&rocks->grid, slot, (vec2){rocks->now.x[slot], rocks->now.y[slot]});
        widest = most(widest, rocks->bound[slot]);
        move_squared = most(move_squared, move);
        turn_squared = most(turn_squared, turn);
    }
    rocks->widest = most(widest, first_slot ? rocks->widest : 0);
    rocks->longest_move = most(sqrt(move_squared), first_slot ? rocks->longest_move : 0);
    rocks->sharpest_turn = most(sqrt(turn_squared), first_slot ? rocks->sharpest_turn : 0);
}

static void reserve(orr_world *world, size_t capacity) {
    asteroid_pool *rocks = &world->asteroids;
    pool_reserve(&rocks->pool, capacity);
    pool_reserve(&world->vacancies.pool, (size_t)rocks->full_count);
    grid_reset(&rocks->grid, rocks->pool.capacity, most(128, 4 * world->config->asteroids.radius_max));
    index_from(world, 0);
}

bool asteroids_restored(orr_world *world, orr_error *error) {
    asteroid_pool *rocks = &world->asteroids;
    for (size_t slot = 0; slot < rocks->pool.count; slot++) {
        if (fabs(quat_length(pose_turn(&rocks->now, slot)) - 1) > 1e-6 ||
            rocks->radius[slot] > rocks->full_radius[slot])
            return REFUSE(error, "asteroids", "asteroid %" PRId64 " has no unit quaternion, or has grown",
                          rocks->id[slot]);
        rocks->bound[slot] = length3(asteroid_half(rocks, slot));
    }
    if ((int64_t)world->vacancies.pool.count > rocks->full_count)
        return REFUSE(error, "vacancies", "more rocks are to be replaced than a full field holds");
    reserve(world, (size_t)rocks->full_count);
    return true;
}

void asteroids_clear(orr_world *world) {
    pool_clear(&world->asteroids.pool);
    pool_clear(&world->vacancies.pool);
    reserve(world, (size_t)world->asteroids.full_count);
}

int64_t asteroids_add(orr_world *world, const asteroid_spec *spec) {
    asteroid_pool *rocks = &world->asteroids;
    if (rocks->pool.count == rocks->pool.capacity) reserve(world, rocks->pool.count + 1);
    size_t slot = pool_push(&rocks->pool);
    quat turn = quat_unit((quat){spec->qx, spec->qy, spec->qz, spec->qw});
    rocks->now.x[slot] = spec->x;
    rocks->now.y[slot] = spec->y;
    rocks->now.z[slot] = spec->z;
    rocks->now.qx[slot] = turn.x;
    rocks->now.qy[slot] = turn.y;
    rocks->now.qz[slot] = turn.z;
    rocks->now.qw[slot] = turn.w;
    rocks->vx[slot] = spec->vx;
    rocks->vy[slot] = spec->vy;
    rocks->vz[slot] = spec->vz;
    rocks->wx[slot] = spec->wx;
    rocks->wy[slot] = spec->wy;
    rocks->wz[slot] = spec->wz;
    rocks->hx[slot] = spec->hx;
    rocks->hy[slot] = spec->hy;
    rocks->hz[slot] = spec->hz;
    rocks->radius[slot] = rocks->full_radius[slot] = spec->radius;
    rocks->bound[slot] = length3(asteroid_half(rocks, slot));
    index_from(world, slot);
    return rocks->id[slot] = rocks->next_id++;
}

void asteroids_remove(orr_world *world, size_t slot) {
    asteroid_pool *rocks = &world->asteroids;
    vacancy_pool *vacancies = &world->vacancies;
    vacancy left = {rocks->id[slot], world->tick + ticks_in(world, world->config->asteroids.respawn_s)};
    pool_swap_remove(&rocks->pool, slot);
    grid_swap_remove(&rocks->grid, slot);
    if ((int64_t)(rocks->pool.count + vacancies->pool.count) < rocks->full_count)
        vacancies->rows[pool_push(&vacancies->pool)] = left;
}

/* A rock that is wholly outside comes in again on the other side. */
static void wrap_around(double *restrict places, const double *restrict bounds, size_t count, double size) {
    for (size_t slot = 0; slot < count; slot++) {
        double bound = bounds[slot], lap = size + 2 * bound;
        if (places[slot] < -bound || places[slot] > size + bound)
            places[slot] -= floor((places[slot] + bound) / lap) * lap;
    }
}

static void advance(double *restrict places, double *restrict before, const double *restrict speeds, size_t count,
                    double dt) {
    for (size_t slot = 0; slot < count; slot++) {
        before[slot] = places[slot];
        places[slot] += speeds[slot] * dt;
    }
}

/* The turn by a rotation vector of twice `half`, not yet of unit length. A Padé form of the tangent stands in for
 * the sine and cosine: it is exact to the last bits at ordinary spins, and the loop around it vectorises. */
static inline quat turn_by(vec3 half) {
    double square = dot3(half, half);
    vec3 axis = scale3(half, 105 - 10 * square);
    return (quat){axis.x, axis.y, axis.z, 105 - 45 * square + square * square};
}

static void tumble(const asteroid_pool *rocks, double dt) {
    const pose_columns now = rocks->now, before = rocks->before;
    const double *wx = rocks->wx, *wy = rocks->wy, *wz = rocks->wz;
    size_t count = rocks->pool.count;
    INDEPENDENT_ITERATIONS
    for (size_t slot = 0; slot < count; slot++) {
        quat old = pose_turn(&now, slot);
        quat turned = quat_unit(quat_after(old, turn_by(scale3((vec3){wx[slot], wy[slot], wz[slot]}, dt / 2))));
        before.qx[slot] = old.x;
        before.qy[slot] = old.y;
        before.qz[slot] = old.z;
        before.qw[slot] = old.w;
        now.qx[slot] = turned.x;
        now.qy[slot] = turned.y;
        now.qz[slot] = turned.z;
        now.qw[slot] = turned.w;
    }
}

void asteroids_move(orr_world *world) {
    asteroid_pool *rocks = &world->asteroids;
    size_t count = rocks->pool.count;
    double dt = world->rates.dt;
    /* Wrapping first keeps the jump out of this tick's sweep. */
    wrap_around(rocks->now.x, rocks->bound, count, world_box(world).max_x);
    wrap_around(rocks->now.y, rocks->bound, count, world_box(world).max_y);
    advance(rocks->now.x, rocks->before.x, rocks->vx, count, dt);
    advance(rocks->now.y, rocks->before.y, rocks->vy, count, dt);
    advance(rocks->now.z, rocks->before.z, rocks->vz, count, dt);
    tumble(rocks, dt);
    index_from(world, 0);
}

/* The hit test joins the path's two ends by a straight line in the turning frame, which is a curve in the world.
 * For a turn of k radians and a relative path of length L, a point of that curve within r of the centre means a
 * point of the straight path within (r + kL/4) / (1 - k/2). */
size_t asteroids_near_path(const asteroid_pool *rocks, vec3 from, vec3 to, double growth) {
    double turn = rocks->sharpest_turn * 1.01, length = length3(sub3(to, from)) + rocks->longest_move;
    double corner = rocks->widest + growth * 1.7321; /* The diagonal of a cube. */
    double margin = (corner + turn * length / 4) / (1 - turn / 2) + rocks->longest_move + 1;
    return grid_query(&rocks->grid, box_grown(box_spanning(flatten(from), flatten(to)), margin), rocks->pool.found);
}

size_t asteroids_query(const asteroid_pool *rocks, orr_box box, uint32_t *slots) {
    size_t near = grid_query(&rocks->grid, box_grown(box, rocks->widest + 1), slots), found = 0;
    for (size_t i = 0; i < near; i++) {
        uint32_t slot = slots[found] = slots[i];
        found += boxes_touch(
            box, box_around(flatten(pose_place(&rocks->now, slot)), rocks->bound[slot], rocks->bound[slot]));
    }
    return found;
}
