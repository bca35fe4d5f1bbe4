/* Finding the first rock on each of 2,000 bullets' paths among 1,000 rocks, against all pairs with a sphere reject.
 * Both sides end in the same exact test. Ours also pays for moving the rocks, which keeps its grid current. */
#include <math.h>

#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/asteroids/paths.h"
#include "tests/bench/harness.h"

enum { BULLETS = 2000, ROCKS = 1000, TICKS = 20, BULLET_STEP = 20 };

/* Returns the sum of the ids of the rocks that are hit. */
typedef int64_t search(const asteroid_pool *rocks, const bullet *bullets);

static int64_t search_in_volleys(const asteroid_pool *rocks, const bullet *bullets) {
    int64_t sum = 0;
    for (size_t done = 0; done < BULLETS; done += VOLLEY_MAX) {
        size_t count = BULLETS - done < VOLLEY_MAX ? BULLETS - done : VOLLEY_MAX;
        rock_forecast forecasts[VOLLEY_MAX];
        asteroids_forecast(rocks, bullets + done, count, forecasts);
        for (size_t i = 0; i < count; i++) {
            rock_touch first = asteroids_confirm(rocks, &bullets[done + i], &forecasts[i]);
            sum += first.time == NEVER ? 0 : rocks->id[first.slot];
        }
    }
    return sum;
}

static int64_t first_of_all(const asteroid_pool *rocks, vec3 from, vec3 to) {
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

static int64_t search_all_pairs(const asteroid_pool *rocks, const bullet *bullets) {
    int64_t sum = 0;
    for (size_t i = 0; i < BULLETS; i++) sum += first_of_all(rocks, bullets[i].from, PLACE3_OF(&bullets[i]));
    return sum;
}

static bullet random_bullet(dice *dice) {
    vec3 from = {.x = roll_real(dice, 0, 6144)};
    from.y = roll_real(dice, 0, 4096);
    vec2 to = add2(flatten(from), scale2(direction_of(roll_real(dice, 0, TAU)), BULLET_STEP));
    return (bullet){.from = from, .x = to.x, .y = to.y};
}

static trial run(search *search, bool pays_for_moving) {
    orr_world *world = empty_world((setting[]){{"asteroids.count", ROCKS}, {0}});
    static bullet bullets[BULLETS];
    dice dice = {1};
    trial result = {0};
    for (int tick = 0; tick < TICKS; tick++, world->tick++) {
        for (size_t i = 0; i < BULLETS; i++) bullets[i] = random_bullet(&dice);
        double start = cpu_us();
        asteroids_move(world);
        if (!pays_for_moving) start = cpu_us();
        result.answer += (double)search(&world->asteroids, bullets);
        result.cpu_us += (cpu_us() - start) / TICKS;
    }
    orr_world_destroy(world);
    return result;
}

static trial run_ours(const void *unused) {
    (void)unused;
    return run(search_in_volleys, true);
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
