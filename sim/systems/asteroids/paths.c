#include "sim/systems/asteroids/paths.h"

#include <assert.h>

#include "base/simd.h"
#include "sim/systems/asteroids/asteroids.h"

#define CUBE_DIAGONAL 1.7321
#define VOLLEY_PAIRS_MAX 2048

double asteroid_sweep(const asteroid_pool *rocks, size_t slot, vec3 from, vec3 to, double growth) {
    vec3 start = sub3(from, pose_place(&rocks->before, slot)), end = sub3(to, pose_place(&rocks->now, slot));
    return sweep_box(quat_to_local(pose_turn(&rocks->before, slot), start),
                     quat_to_local(pose_turn(&rocks->now, slot), end),
                     add3(asteroid_half(rocks, slot), (vec3){growth, growth, growth}));
}

/* The same for a solid inside the box, which the path can touch no sooner than it touches the grown box. */
static double sweep_solid(const asteroid_pool *rocks, size_t slot, rock_solid solid, sphere_path path) {
    path.from = quat_to_local(pose_turn(&rocks->before, slot), sub3(path.from, pose_place(&rocks->before, slot)));
    path.to = quat_to_local(pose_turn(&rocks->now, slot), sub3(path.to, pose_place(&rocks->now, slot)));
    vec3 half = asteroid_half(rocks, slot);
    return solid == ROCK_DRAWN ? ram_drawn(half, rocks->id[slot], &path) : ram_rounded(half, &path);
}

vec3 asteroid_centre_at(const asteroid_pool *rocks, size_t slot, double time) {
    return between3(pose_place(&rocks->before, slot), pose_place(&rocks->now, slot), time);
}

/* A rock that the path can touch has its centre in `box`, and within its bound × stretch + slack of `middle`. */
typedef struct surroundings {
    orr_box box;
    vec2 middle;
    double stretch, slack;
} surroundings;

/* The hit test joins the path's two ends by a straight line in the turning frame, which is a curve in the world.
 * For a turn of k radians and a relative path of length L, a point of that curve within r of the centre means a
 * point of the straight path within (r + kL/4) / (1 - k/2). */
static inline surroundings around_path(const asteroid_pool *rocks, vec3 from, vec3 to, double growth) {
    double turn = rocks->sharpest_turn * 1.01, stretch = 1 / (1 - turn / 2), length = length3(sub3(to, from));
    double slack =
        (growth * CUBE_DIAGONAL + turn * (length + rocks->longest_move) / 4) * stretch + rocks->longest_move + 1;
    return (surroundings){box_grown(box_spanning(flatten(from), flatten(to)), rocks->widest * stretch + slack),
                          flatten(between3(from, to, 0.5)), stretch, slack + length / 2};
}

static inline bool is_within_reach(const asteroid_pool *rocks, size_t slot, const surroundings *around) {
    double reach = rocks->bound[slot] * around->stretch + around->slack;
    /* A rock that the grid holds everywhere is at NaN, and so is kept. */
    return !(distance_squared(rocks->grid.points[slot], around->middle) > reach * reach);
}

static inline void keep_first(const asteroid_pool *rocks, rock_touch *first, rock_touch other) {
    if (other.time < first->time || (other.time == first->time && rocks->id[other.slot] < rocks->id[first->slot]))
        *first = other;
}

rock_touch asteroids_first_on_path(const asteroid_pool *rocks, vec3 from, vec3 to, double growth, rock_solid solid) {
    surroundings around = around_path(rocks, from, to, growth);
    uint32_t *slots = rocks->pool.found;
    size_t count = grid_query(&rocks->grid, around.box, slots), close = 0;
    for (size_t i = 0; i < count; i++) {
        slots[close] = slots[i];
        close += is_within_reach(rocks, slots[i], &around);
    }

    rock_touch first = {NEVER, 0};
    for (size_t i = 0; i < close; i++) {
        double time = asteroid_sweep(rocks, slots[i], from, to, growth);
        if (solid != ROCK_BOX && time != NEVER)
            time = sweep_solid(rocks, slots[i], solid, (sphere_path){from, to, growth, time});
        keep_first(rocks, &first, (rock_touch){time, slots[i]});
    }
    return first;
}

/* Each bullet with each rock within its reach. False if there are too many. */
static bool pair_up(const asteroid_pool *rocks, const bullet *volley, size_t count, grid_pair *pairs, size_t *close) {
    surroundings around[VOLLEY_MAX];
    orr_box boxes[VOLLEY_MAX];
    for (size_t i = 0; i < count; i++) {
        around[i] = around_path(rocks, volley[i].from, PLACE3_OF(&volley[i]), 0);
        boxes[i] = around[i].box;
    }
    size_t near = grid_pair_up(&rocks->grid, boxes, count, pairs, VOLLEY_PAIRS_MAX), kept = 0;
    if (near == VOLLEY_PAIRS_MAX) return false;
    for (size_t i = 0; i < near; i++) {
        grid_pair pair = pairs[kept] = pairs[i];
        kept += is_within_reach(rocks, pair.slot, &around[pair.box]);
    }
    *close = kept;
    return true;
}

WIDEST_VECTORS static void sweep_pairs(const asteroid_pool *rocks, const bullet *volley, grid_pair *pairs, size_t count,
                                       rock_forecast *forecasts) {
    double times[VOLLEY_PAIRS_MAX];
    INDEPENDENT_ITERATIONS
    for (size_t i = 0; i < count; i++) {
        const bullet *bullet = &volley[pairs[i].box];
        times[i] = asteroid_sweep(rocks, pairs[i].slot, bullet->from, PLACE3_OF(bullet), 0);
    }
    size_t touching = 0;
    for (size_t i = 0; i < count; i++) {
        pairs[touching] = pairs[i];
        times[touching] = times[i];
        touching += times[i] != NEVER;
    }
    assert(touching <= count);
    for (size_t i = 0; i < touching; i++)
        keep_first(rocks, &forecasts[pairs[i].box].touch, (rock_touch){times[i], pairs[i].slot});
}

void asteroids_forecast(const asteroid_pool *rocks, const bullet *volley, size_t count, rock_forecast *forecasts) {
    for (size_t i = 0; i < count; i++) forecasts[i].touch = (rock_touch){NEVER, 0};
    if (count == 0 || rocks->pool.count == 0) return;

    grid_pair pairs[VOLLEY_PAIRS_MAX];
    size_t close;
    if (pair_up(rocks, volley, count, pairs, &close)) {
        sweep_pairs(rocks, volley, pairs, close, forecasts);
    } else {
        for (size_t i = 0; i < count; i++)
            forecasts[i].touch = asteroids_first_on_path(rocks, volley[i].from, PLACE3_OF(&volley[i]), 0, ROCK_BOX);
    }
    for (size_t i = 0; i < count; i++) {
        forecasts[i].id = rocks->id[forecasts[i].touch.slot];
        forecasts[i].hits = rocks->hits[forecasts[i].touch.slot];
    }
}

/* A hit only shrinks or removes a rock, so no other rock can have come to be first. */
rock_touch asteroids_confirm(const asteroid_pool *rocks, const bullet *bullet, const rock_forecast *forecast) {
    size_t slot = forecast->touch.slot;
    if (forecast->touch.time == NEVER ||
        (slot < rocks->pool.count && rocks->id[slot] == forecast->id && rocks->hits[slot] == forecast->hits))
        return forecast->touch;
    return asteroids_first_on_path(rocks, bullet->from, PLACE3_OF(bullet), 0, ROCK_BOX);
}
