/* Finding the first rock on each of 2,000 bullets' paths among 1,000 rocks, against all pairs with a sphere reject.
 * Both sides end in the same exact test. Ours also pays for moving the rocks, which keeps its grid current. */
#include <math.h>

#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/asteroids/impact.h"
#include "tests/bench/harness.h"

enum { BULLETS = 2000, ROCKS = 1000, TICKS = 20, BULLET_STEP = 20 };

typedef int64_t first_rock_finder(const asteroid_pool *rocks, vec3 from, vec3 to);

static int64_t search_grid(const asteroid_pool *rocks, vec3 from, vec3 to) {
    rock_touch first = asteroids_first_on_path(rocks, from, to, 0);
    return first.time == NEVER ? 0 : rocks->id[first.slot];
}

static int64_t search_all_pairs(const asteroid_pool *rocks, vec3 from, vec3 to) {
    double first_time = NEVER;
    int64_t first_id = 0;
    vec3 middle = between3(from, to, 0.5);
    for (size_t slot = 0; slot < rocks->pool.count; slot++) {
        vec3 apart = sub3(middle, pose_place(&rocks->now, slot));
        double reach = rocks->bound[slot] + BULLET_STEP;
        if (dot3(apart, apart) > reach * reach) continue;
        double time = asteroid_sweep(rocks, slot, from, to, 0);
        if (time >= first_time) continue;
        first_time = time;
        first_id = rocks->id[slot];
    }
    return first_id;
}

static trial run(first_rock_finder *find, bool pays_for_moving) {
    orr_world *world = empty_world((setting[]){{"asteroids.count", ROCKS}, {0}});
    static vec3 from[BULLETS], to[BULLETS];
    dice dice = {1};
    trial result = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        for (size_t i = 0; i < BULLETS; i++) {
            from[i].x = roll_real(&dice, 0, 6144);
            from[i].y = roll_real(&dice, 0, 4096);
            to[i] = add3(from[i], in_plane(scale2(direction_of(roll_real(&dice, 0, TAU)), BULLET_STEP)));
        }
        double start = cpu_us();
        asteroids_move(world);
        if (!pays_for_moving) start = cpu_us();
        for (size_t i = 0; i < BULLETS; i++) result.answer += (double)find(&world->asteroids, from[i], to[i]);
        result.cpu_us += (cpu_us() - start) / TICKS;
    }
    orr_world_destroy(world);
    return result;
}

static trial run_ours(const void *unused) {
    (void)unused;
    return run(search_grid, true);
}

static trial run_all_pairs(const void *unused) {
    (void)unused;
    return run(search_all_pairs, false);
}

void bench_bullets(void) {
    compare((comparison){"2,000 bullets, 1,000 rocks",
                         "µs a tick",
                         NULL,
                         {"ours", run_ours},
                         {"all pairs, sphere reject", run_all_pairs},
                         25});
}
