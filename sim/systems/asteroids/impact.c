#include "sim/systems/asteroids/asteroids.h"

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/support/random.h"
#include "sim/systems/orbs/orbs.h"

/* Decimal tunables are not exact, and a rock at precisely scale_min must not go a hit early. */
#define SCALE_TOLERANCE 1e-9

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
    bool lucky = random_unit(&world->orbs.pool.random) < world->config->orbs.magnet_chance;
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
    uint8_t *count = &world->asteroids.ripple_count[slot];
    if (*count == ORR_RIPPLES_MAX) memmove(ripples->items, ripples->items + 1, --*count * sizeof(orr_ripple));
    vec3 local = quat_to_local(pose_turn(&world->asteroids.now, slot), normal);
    ripples->items[(*count)++] =
        (orr_ripple){world->tick, (float)amplitude, (float)local.x, (float)local.y, (float)local.z};
}

size_t asteroid_live_ripples(const orr_world *world, size_t slot, const orr_ripple **ripples) {
    const ripple_list *list = &world->asteroids.ripples[slot];
    size_t first = 0, count = world->asteroids.ripple_count[slot];
    while (first < count &&
           world->tick - list->items[first].tick > ticks_in(world, world->config->asteroids.ripple_life_s))
        first++;
    *ripples = list->items + first;
    return count - first;
}
