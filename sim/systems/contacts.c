#include "sim/systems/contacts.h"

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/asteroids/impact.h"
#include "sim/systems/asteroids/paths.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/ships/life.h"

static void ram_first_rock(orr_world *world, ship *ship) {
    vec3 from = in_plane(ship->from), to = in_plane(PLACE_OF(ship));
    rock_touch rock = asteroids_first_on_path(&world->asteroids, from, to, world->config->ship.radius);
    if (rock.time == NEVER) return;

    vec3 point = between3(from, to, rock.time);
    vec3 normal = unit3(sub3(point, asteroid_centre_at(&world->asteroids, rock.slot, rock.time)));
    orr_event *event = announce(world, ORR_EVENT_RAM, ship->id, point);
    event->target = world->asteroids.id[rock.slot];
    event_set_normal(event, normal);
    asteroid_ripple(world, rock.slot, normal, world->config->asteroids.ram_ripple);
    ship_kill(world, ship, ORR_CAUSE_ASTEROID, 0);
}

/* In the order that it reaches them, for as long as it lives. */
static void break_touched_roids(orr_world *world, ship *ship) {
    const ring_pool *ring = &world->ring;
    ring_sweep sweep;
    size_t count =
        ring_sweep_begin(world, &sweep, in_plane(ship->from), in_plane(PLACE_OF(ship)), world->config->ship.radius);
    if (count == 0) return;

    sorter *order = &world->sorter;
    sorter_begin(order, count);
    for (size_t i = 0; i < count; i++)
        sorter_add(order, lowest_first(ring->rows[ring->pool.found[i]].id), ring->pool.found[i]);
    sorter_sort(order);
    vec3 centre;
    for (size_t i = 0; i < count; i++)
        order->items[i].key = lowest_real_first(ring_sweep_time(ring, &sweep, order->items[i].slot, &centre));
    sorter_sort(order);

    for (size_t i = 0; i < count && ship->alive && order->items[i].key != lowest_real_first(NEVER); i++) {
        ring_break(world, order->items[i].slot, ship);
        ship_damage(world, ship, world->config->ring.contact_damage, ORR_CAUSE_ROID, 0);
    }
}

void resolve_ship_contacts(orr_world *world) {
    FOR_EACH (ship, world->ships) {
        if (ship_is_solid(world, ship)) ram_first_rock(world, ship);
        if (ship_is_solid(world, ship)) break_touched_roids(world, ship);
    }
}
