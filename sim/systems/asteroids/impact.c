#include "sim/systems/asteroids/impact.h"

#include "sim/base/random.h"
#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/orbs/orbs.h"

/* Decimal tunables are not exact, and a rock at precisely scale_min must not go a hit early. */
#define SCALE_TOLERANCE 1e-9
#define CUBE_DIAGONAL 1.7321

double asteroid_sweep(const asteroid_pool *rocks, size_t slot, vec3 from, vec3 to, double growth) {
    vec3 start = sub3(from, pose_place(&rocks->before, slot)), end = sub3(to, pose_place(&rocks->now, slot));
    return sweep_box(quat_to_local(pose_turn(&rocks->before, slot), start),
                     quat_to_local(pose_turn(&rocks->now, slot), end),
                     add3(asteroid_half(rocks, slot), (vec3){growth, growth, growth}));
}

/* The hit test joins the path's two ends by a straight line in the turning frame, which is a curve in the world.
 * For a turn of k radians and a relative path of length L, a point of that curve within r of the centre means a
 * point of the straight path within (r + kL/4) / (1 - k/2). */
rock_touch asteroids_first_on_path(const asteroid_pool *rocks, vec3 from, vec3 to, double growth) {
    double turn = rocks->sharpest_turn * 1.01, stretch = 1 / (1 - turn / 2), length = length3(sub3(to, from));
    double slack =
        (growth * CUBE_DIAGONAL + turn * (length + rocks->longest_move) / 4) * stretch + rocks->longest_move + 1;
    orr_box near = box_grown(box_spanning(flatten(from), flatten(to)), rocks->widest * stretch + slack);
    size_t count = grid_query(&rocks->grid, near, rocks->pool.found), close = 0;

    vec2 middle = flatten(between3(from, to, 0.5));
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = rocks->pool.found[close] = rocks->pool.found[i];
        double reach = rocks->bound[slot] * stretch + slack + length / 2;
        /* A rock that the grid holds everywhere is at NaN, and so is kept. */
        close += distance_squared(rocks->grid.points[slot], middle) > reach * reach ? 0 : 1;
    }

    rock_touch first = {NEVER, 0};
    for (size_t i = 0; i < close; i++) {
        size_t slot = rocks->pool.found[i];
        double time = asteroid_sweep(rocks, slot, from, to, growth);
        if (time < first.time || (time == first.time && rocks->id[slot] < rocks->id[first.slot]))
            first = (rock_touch){time, slot};
    }
    return first;
}

vec3 asteroid_centre_at(const asteroid_pool *rocks, size_t slot, double time) {
    return between3(pose_place(&rocks->before, slot), pose_place(&rocks->now, slot), time);
}

static void push(orr_world *world, size_t slot, vec3 bullet_velocity, vec3 normal) {
    asteroid_pool *rocks = &world->asteroids;
    const __typeof__(world->config->asteroids) *config = &world->config->asteroids;
    double kick = config->push / most(config->push_radius_min, rocks->full_radius[slot]);
    vec3 gain = scale3(unit3(bullet_velocity), kick);
    rocks->vx[slot] += gain.x;
    rocks->vy[slot] += gain.y;
    rocks->vz[slot] += gain.z;

    vec3 spin = add3((vec3){rocks->wx[slot], rocks->wy[slot], rocks->wz[slot]},
                     scale3(cross3(normal, bullet_velocity), config->spin_scale * kick));
    if (length3(spin) > config->spin_max) spin = scale3(unit3(spin), config->spin_max);
    rocks->wx[slot] = spin.x;
    rocks->wy[slot] = spin.y;
    rocks->wz[slot] = spin.z;
    asteroids_note_push(world, slot);
}

static void shrink_to(asteroid_pool *rocks, size_t slot, double scale) {
    double radius = least(rocks->full_radius[slot] * scale, rocks->radius[slot]), ratio = radius / rocks->radius[slot];
    rocks->radius[slot] = radius;
    rocks->hx[slot] *= ratio;
    rocks->hy[slot] *= ratio;
    rocks->hz[slot] *= ratio;
    rocks->bound[slot] = length3(asteroid_half(rocks, slot));
}

static void shatter(orr_world *world, size_t slot, int64_t shooter_id) {
    vec3 centre = pose_place(&world->asteroids.now, slot);
    announce(world, ORR_EVENT_ASTEROID_BROKEN, shooter_id, centre)->target = world->asteroids.id[slot];
    asteroids_remove(world, slot);
    for (int64_t i = 0; i < world->config->asteroids.break_orbs; i++)
        orbs_drop(world, flatten(centre), world->config->asteroids.break_xp);

    const ship *shooter = ship_find(world, shooter_id);
    bool lucky = random_unit(&world->orbs.random) < world->config->orbs.magnet_chance;
    if (lucky && shooter && shooter->alive) orbs_lock_all(world, shooter_id);
}

void asteroid_take_hit(orr_world *world, size_t slot, const bullet *bullet, vec3 point, vec3 normal) {
    const __typeof__(world->config->asteroids) *config = &world->config->asteroids;
    push(world, slot, VELOCITY3_OF(bullet), normal);
    asteroid_ripple(world, slot, normal, config->hit_ripple);
    orbs_drop(world, flatten(point), config->hit_xp);

    double scale = 1 - (double)++world->asteroids.hits[slot] * config->shrink;
    if (scale < most(config->scale_min - SCALE_TOLERANCE, SCALE_TOLERANCE))
        shatter(world, slot, bullet->ship);
    else
        shrink_to(&world->asteroids, slot, scale);
}

void asteroid_ripple(orr_world *world, size_t slot, vec3 normal, double amplitude) {
    ripple_list *ripples = &world->asteroids.ripples[slot];
    if (ripples->count == ORR_RIPPLES_MAX)
        memmove(ripples->items, ripples->items + 1, --ripples->count * sizeof(orr_ripple));
    vec3 local = quat_to_local(pose_turn(&world->asteroids.now, slot), normal);
    ripples->items[ripples->count++] =
        (orr_ripple){world->tick, (float)amplitude, (float)local.x, (float)local.y, (float)local.z};
}

size_t asteroid_live_ripples(const orr_world *world, size_t slot, const orr_ripple **ripples) {
    const ripple_list *list = &world->asteroids.ripples[slot];
    size_t first = 0;
    while (first < list->count &&
           world->tick - list->items[first].tick > ticks_in(world, world->config->asteroids.ripple_life_s))
        first++;
    *ripples = list->items + first;
    return list->count - first;
}
