#include "sim/systems/asteroids/asteroids.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/simd.h"
#include "sim/support/refusal.h"

/* A rock that turns farther than this in a tick, or is larger or moves farther than four cells, would widen every
 * search. It is tested against every path instead. */
#define INDEXED_TURN_MAX 0.5
#define INDEXED_CELLS_MAX 4
/* Between two surveys, the margins of searches only grow. */
#define SURVEY_TICKS 64
/* In radii of the largest new rock. Just over its bound, so that a bullet searches three cells each way. */
#define CELL_RADII 2.6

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
    adopt_pose(&rocks->pool, &rocks->before);
    POOL_ADOPT(&rocks->pool, rocks->bound);
    POOL_ADOPT(&rocks->pool, rocks->ripple_count);
}

void asteroids_destroy(orr_world *world) {
    grid_free(&world->asteroids.grid);
    free(world->asteroids.ripples);
}

static double move_of(const orr_world *world, size_t slot) {
    const asteroid_pool *rocks = &world->asteroids;
    return length3((vec3){rocks->vx[slot], rocks->vy[slot], rocks->vz[slot]}) * world->rates.dt;
}

static double turn_of(const orr_world *world, size_t slot) {
    const asteroid_pool *rocks = &world->asteroids;
    return length3((vec3){rocks->wx[slot], rocks->wy[slot], rocks->wz[slot]}) * world->rates.dt;
}

/* Widens the margins of searches to allow for this rock, unless it would widen them too far. */
static bool fits_margins(orr_world *world, size_t slot) {
    asteroid_pool *rocks = &world->asteroids;
    double size_max = INDEXED_CELLS_MAX / rocks->grid.cells_per_unit;
    double move = move_of(world, slot), turn = turn_of(world, slot);
    if (rocks->bound[slot] > size_max || move > size_max || turn > INDEXED_TURN_MAX) return false;
    rocks->widest = most(rocks->widest, rocks->bound[slot]);
    rocks->longest_move = most(rocks->longest_move, move);
    rocks->sharpest_turn = most(rocks->sharpest_turn, turn);
    return true;
}

static void index_rock(orr_world *world, size_t slot) {
    asteroid_pool *rocks = &world->asteroids;
    if (fits_margins(world, slot))
        grid_place(&rocks->grid, slot, flatten(pose_place(&rocks->now, slot)));
    else
        grid_place_everywhere(&rocks->grid, slot);
}

void asteroids_note_push(orr_world *world, size_t slot) {
    if (!fits_margins(world, slot)) grid_place_everywhere(&world->asteroids.grid, slot);
}

static void survey(orr_world *world) {
    asteroid_pool *rocks = &world->asteroids;
    rocks->widest = rocks->longest_move = rocks->sharpest_turn = 0;
    for (size_t slot = 0; slot < rocks->pool.count; slot++) index_rock(world, slot);
}

static void reserve(orr_world *world, size_t capacity) {
    asteroid_pool *rocks = &world->asteroids;
    pool_reserve(&rocks->pool, capacity);
    rocks->ripples = mem_resize(rocks->ripples, rocks->pool.capacity, sizeof *rocks->ripples);
    pool_reserve(&world->vacancies.pool, (size_t)rocks->full_count);
    grid_reset(&rocks->grid, rocks->pool.capacity, most(64, CELL_RADII * world->config->asteroids.radius_max));
    survey(world);
}

/* Both tables are in id order, having just been loaded. */
static bool check_vacancies(const orr_world *world, orr_error *error) {
    const asteroid_pool *rocks = &world->asteroids;
    if ((int64_t)world->vacancies.pool.count > rocks->full_count)
        return REFUSE(error, "vacancies", "more rocks are to be replaced than a full field holds");
    size_t slot = 0;
    FOR_EACH (vacancy, world->vacancies) {
        while (slot < rocks->pool.count && rocks->id[slot] < vacancy->id) slot++;
        if (vacancy->id >= rocks->pool.next_id || (slot < rocks->pool.count && rocks->id[slot] == vacancy->id))
            return REFUSE(error, "vacancies", "asteroid %" PRId64 " is to be replaced, but has not gone", vacancy->id);
    }
    return true;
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
    reserve(world, (size_t)rocks->full_count);
    return check_vacancies(world, error);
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
    index_rock(world, slot);
    return rocks->id[slot] = rocks->pool.next_id++;
}

void asteroids_remove(orr_world *world, size_t slot) {
    asteroid_pool *rocks = &world->asteroids;
    vacancy_pool *vacancies = &world->vacancies;
    vacancy left = {rocks->id[slot], world->tick + ticks_in(world, world->config->asteroids.respawn_s)};
    pool_swap_remove(&rocks->pool, slot);
    grid_swap_remove(&rocks->grid, slot);
    memmove(&rocks->ripples[slot], &rocks->ripples[rocks->pool.count], sizeof *rocks->ripples);
    if ((int64_t)(rocks->pool.count + vacancies->pool.count) < rocks->full_count)
        vacancies->rows[pool_push(&vacancies->pool)] = left;
}

static inline bool is_outside(double place, double bound, double size) {
    return (place < -bound) | (place > size + bound);
}

/* A rock that is wholly outside comes in again on the other side. */
static void wrap_around(double *restrict places, const double *restrict bounds, size_t count, double size) {
    int64_t outside = 0;
    for (size_t slot = 0; slot < count; slot++) outside += is_outside(places[slot], bounds[slot], size) ? 1 : 0;
    for (size_t slot = 0; outside > 0 && slot < count; slot++) {
        double bound = bounds[slot], lap = size + 2 * bound;
        if (is_outside(places[slot], bound, size)) places[slot] -= floor((places[slot] + bound) / lap) * lap;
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

WIDEST_VECTORS static void move_columns(const asteroid_pool *rocks, orr_box world, double dt) {
    size_t count = rocks->pool.count;
    /* Wrapping first keeps the jump out of this tick's sweep. */
    wrap_around(rocks->now.x, rocks->bound, count, world.max_x);
    wrap_around(rocks->now.y, rocks->bound, count, world.max_y);
    advance(rocks->now.x, rocks->before.x, rocks->vx, count, dt);
    advance(rocks->now.y, rocks->before.y, rocks->vy, count, dt);
    advance(rocks->now.z, rocks->before.z, rocks->vz, count, dt);
    tumble(rocks, dt);
}

void asteroids_move(orr_world *world) {
    asteroid_pool *rocks = &world->asteroids;
    move_columns(rocks, world_box(world), world->rates.dt);
    if (world->tick % SURVEY_TICKS == 0) survey(world);
    for (size_t slot = 0; slot < rocks->pool.count; slot++)
        if (!grid_is_everywhere(&rocks->grid, slot))
            grid_place(&rocks->grid, slot, flatten(pose_place(&rocks->now, slot)));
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

void asteroids_validate(const orr_world *world) {
    const asteroid_pool *rocks = &world->asteroids;
    grid_validate(&rocks->grid, rocks->pool.count, world->tick);
    for (size_t slot = 0; slot < rocks->pool.count; slot++) {
        assert(rocks->bound[slot] == length3(asteroid_half(rocks, slot)));
        if (grid_is_everywhere(&rocks->grid, slot)) continue;
        assert(grid_has_at(&rocks->grid, slot, flatten(pose_place(&rocks->now, slot))));
        assert(rocks->bound[slot] <= rocks->widest);
        assert(move_of(world, slot) <= rocks->longest_move && turn_of(world, slot) <= rocks->sharpest_turn);
    }
}
