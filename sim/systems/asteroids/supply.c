#include "sim/systems/asteroids/asteroids.h"

#include "sim/state/ships.h"
#include "sim/support/random.h"

enum { RANDOM_TRIES = 16, LATTICE_STEPS = 32 };

/* A rock at the origin. */
static asteroid_spec random_rock(orr_world *world) {
    const __typeof__(world->config->asteroids) *config = &world->config->asteroids;
    uint64_t *random = &world->asteroids.pool.random;
    asteroid_spec rock = {.radius = random_between(random, config->radius_min, config->radius_max)};
    rock.hx = rock.radius * random_between(random, 1 - config->stretch, 1 + config->stretch);
    rock.hy = rock.radius * random_between(random, 1 - config->stretch, 1 + config->stretch);
    rock.hz = rock.radius * random_between(random, 1 - config->stretch, 1 + config->stretch);
    /* Near enough to the plane to cross it at its smallest, whichever way it is turned. */
    rock.z = least(rock.hx, least(rock.hy, rock.hz)) * config->scale_min * random_between(random, -0.5, 0.5);

    double speed = random_between(random, config->speed_min, config->speed_max);
    vec2 velocity = scale2(random_direction(random), speed);
    rock.vx = velocity.x;
    rock.vy = velocity.y;

    vec3 axis = random_direction3(random);
    vec2 half_turn = random_direction(random);
    rock.qx = axis.x * half_turn.y;
    rock.qy = axis.y * half_turn.y;
    rock.qz = axis.z * half_turn.y;
    rock.qw = half_turn.x;

    double tumble = config->tumble * random_between(random, 0.25, 1);
    vec3 spin = scale3(random_direction3(random), tumble);
    rock.wx = spin.x;
    rock.wy = spin.y;
    rock.wz = spin.z;
    return rock;
}

/* Tries places at random until one has no ship within `keep_out` of it, which is a box around the origin. */
static bool try_at_random(orr_world *world, orr_box keep_out, vec2 *place) {
    for (int tries = 0; tries < RANDOM_TRIES; tries++) {
        *place = random_point(&world->asteroids.pool.random, world_box(world));
        if (!any_ship_in(world, box_around(*place, keep_out.max_x, keep_out.max_y))) return true;
    }
    return false;
}

/* Finds what little room views that cover most of the world have left. */
static bool try_lattice(orr_world *world, orr_box keep_out, vec2 *place) {
    orr_box whole = world_box(world);
    int64_t side = LATTICE_STEPS + 1, start = random_below(&world->asteroids.pool.random, side * side);
    for (int64_t i = start; i < start + side * side; i++) {
        int64_t column = i % side, row = i / side % side;
        *place = (vec2){whole.max_x * (double)column / LATTICE_STEPS, whole.max_y * (double)row / LATTICE_STEPS};
        if (!any_ship_in(world, box_around(*place, keep_out.max_x, keep_out.max_y))) return true;
    }
    return false;
}

static void add_rocks(orr_world *world, int64_t count, bool out_of_view) {
    count = least_int(count, world->asteroids.full_count - (int64_t)world->asteroids.pool.count);
    bool can_hide = out_of_view;
    for (; count > 0; count--) {
        asteroid_spec rock = random_rock(world);
        double bound = length3((vec3){rock.hx, rock.hy, rock.hz}),
               elbow_room = bound + world->config->ship.spawn_clearance;
        orr_box unseen = view_box(world, (vec2){0, 0}, bound);
        vec2 place = {0, 0};
        can_hide = can_hide && (try_at_random(world, unseen, &place) || try_lattice(world, unseen, &place));
        if (!can_hide && out_of_view) try_at_random(world, box_around((vec2){0, 0}, elbow_room, elbow_room), &place);
        if (!out_of_view) place = random_point(&world->asteroids.pool.random, world_box(world));
        rock.x = place.x;
        rock.y = place.y;
        asteroids_add(world, &rock);
    }
}

void asteroids_new_round(orr_world *world) {
    world->asteroids.full_count = world->config->asteroids.count;
    asteroids_clear(world);
    add_rocks(world, world->asteroids.full_count, false);
}

void asteroids_replace_due(orr_world *world) {
    vacancy_pool *vacancies = &world->vacancies;
    size_t waiting = 0, before = vacancies->pool.count;
    FOR_EACH (vacancy, *vacancies)
        if (vacancy->due_tick > world->tick) vacancies->rows[waiting++] = *vacancy;
    vacancies->pool.count = waiting;
    add_rocks(world, (int64_t)(before - waiting), true);
}

void asteroids_refill(orr_world *world) {
    pool_clear(&world->vacancies.pool);
    add_rocks(world, world->asteroids.full_count, true);
}
