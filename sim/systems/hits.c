#include "sim/systems/hits.h"

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/asteroids/impact.h"
#include "sim/systems/asteroids/paths.h"
#include "sim/systems/debris.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/ships/life.h"

typedef struct target {
    double time;
    int64_t id;
    orr_kind kind;
    size_t slot;
    vec3 centre; /* At that time. */
} target;

/* Equal ids of different kinds go to the kind that is searched first. */
static bool comes_first(const target *first, double time, int64_t id) {
    return time < first->time || (time == first->time && id < first->id);
}

static void search_asteroids(const orr_world *world, const bullet *bullet, const rock_forecast *forecast,
                             target *first) {
    const asteroid_pool *rocks = &world->asteroids;
    rock_touch rock = asteroids_confirm(rocks, bullet, forecast);
    if (rock.time != NEVER && comes_first(first, rock.time, rocks->id[rock.slot]))
        *first = (target){rock.time, rocks->id[rock.slot], ORR_ASTEROID, rock.slot,
                          asteroid_centre_at(rocks, rock.slot, rock.time)};
}

static void search_roids(const orr_world *world, const bullet *bullet, target *first) {
    const ring_pool *ring = &world->ring;
    ring_sweep sweep;
    size_t count = ring_sweep_begin(world, &sweep, bullet->from, PLACE3_OF(bullet), 0);
    for (size_t i = 0; i < count; i++) {
        target roid = {.kind = ORR_ROID, .slot = ring->pool.found[i], .id = ring->rows[ring->pool.found[i]].id};
        roid.time = ring_sweep_time(ring, &sweep, roid.slot, &roid.centre);
        if (comes_first(first, roid.time, roid.id)) *first = roid;
    }
}

static size_t spheres_near(const grid *grid, const bullet *bullet, double reach, uint32_t *slots) {
    if (grid->count == 0) return 0;
    return grid_query(grid, box_grown(box_spanning(flatten(bullet->from), PLACE_OF(bullet)), reach + 1), slots);
}

/* `sphere` has all but its time and centre. */
static void consider_sphere(target *first, target sphere, const bullet *bullet, vec3 from, vec3 to, double radius) {
    sphere.time = sweep_sphere(sub3(bullet->from, from), sub3(PLACE3_OF(bullet), to), radius);
    sphere.centre = between3(from, to, sphere.time);
    if (comes_first(first, sphere.time, sphere.id)) *first = sphere;
}

static void search_debris(const orr_world *world, const bullet *bullet, target *first) {
    const debris_pool *debris = &world->debris;
    double radius = world->config->debris.radius;
    size_t count = spheres_near(&debris->grid, bullet, radius + debris->longest_move, debris->pool.found);
    for (size_t i = 0; i < count; i++) {
        const chunk *chunk = &debris->rows[debris->pool.found[i]];
        target sphere = {.id = chunk->id, .kind = ORR_DEBRIS, .slot = debris->pool.found[i]};
        consider_sphere(first, sphere, bullet, chunk->from, PLACE3_OF(chunk), radius);
    }
}

static void search_ships(const orr_world *world, const bullet *bullet, target *first) {
    const ship_pool *ships = &world->ships;
    double radius = world->config->ship.radius;
    size_t count = spheres_near(&ships->grid, bullet, radius + ships->longest_move, ships->pool.found);
    for (size_t i = 0; i < count; i++) {
        const ship *ship = &ships->rows[ships->pool.found[i]];
        if (ship->id == bullet->ship || !ship_is_solid(world, ship)) continue;
        target sphere = {.id = ship->id, .kind = ORR_SHIP, .slot = ships->pool.found[i]};
        consider_sphere(first, sphere, bullet, in_plane(ship->from), in_plane(PLACE_OF(ship)), radius);
    }
}

static void announce_hit(orr_world *world, const bullet *bullet, const target *hit, vec3 point, vec3 normal) {
    vec3 direction = unit3(VELOCITY3_OF(bullet));
    orr_event *event = announce(world, ORR_EVENT_HIT, bullet->ship, point);
    event->part = hit->kind;
    event->target = hit->id;
    event->other = bullet->id;
    event->strength = bullet->damage;
    event->dx = direction.x;
    event->dy = direction.y;
    event->dz = direction.z;
    event_set_normal(event, normal);
}

static void damage_roid(orr_world *world, size_t slot, const bullet *bullet) {
    world->ring.rows[slot].hp -= bullet->damage;
    world->ring.edits++;
    pool_touch(&world->ring.pool, slot);
    if (world->ring.rows[slot].hp <= 0) ring_break(world, slot, ship_find(world, bullet->ship));
}

static void damage_chunk(orr_world *world, size_t slot, const bullet *bullet) {
    world->debris.rows[slot].hp -= bullet->damage;
    if (world->debris.rows[slot].hp <= 0) debris_remove(world, slot);
}

static void strike(orr_world *world, bullet *bullet, const target *hit) {
    vec3 point = between3(bullet->from, PLACE3_OF(bullet), hit->time), normal = unit3(sub3(point, hit->centre));
    announce_hit(world, bullet, hit, point, normal);
    bullet->expires_tick = 0;
    switch (hit->kind) {
    case ORR_ASTEROID:
        asteroid_take_hit(world, hit->slot, bullet, point, normal);
        break;
    case ORR_ROID:
        damage_roid(world, hit->slot, bullet);
        break;
    case ORR_DEBRIS:
        damage_chunk(world, hit->slot, bullet);
        break;
    case ORR_SHIP:
        ship_damage(world, &world->ships.rows[hit->slot], bullet->damage, ORR_CAUSE_BULLET, bullet->ship);
        break;
    case ORR_ORB: /* No search finds these. */
    case ORR_BULLET:
    case ORR_TERRAIN:
        break;
    }
}

static void resolve_volley(orr_world *world, bullet *volley, size_t count) {
    rock_forecast forecasts[VOLLEY_MAX];
    asteroids_forecast(&world->asteroids, volley, count, forecasts);
    for (size_t i = 0; i < count; i++) {
        bullet *bullet = &volley[i];
        target first = {.time = NEVER};
        search_asteroids(world, bullet, &forecasts[i], &first);
        search_roids(world, bullet, &first);
        search_debris(world, bullet, &first);
        if (world->config->ship.pvp) search_ships(world, bullet, &first);
        if (first.time != NEVER) strike(world, bullet, &first);
    }
}

void resolve_bullet_hits(orr_world *world) {
    size_t count = world->bullets.pool.count;
    for (size_t done = 0; done < count; done += VOLLEY_MAX)
        resolve_volley(world, world->bullets.rows + done, count - done < VOLLEY_MAX ? count - done : VOLLEY_MAX);
}
