#include "sim/systems/hits.h"

#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/systems/asteroids/paths.h"

/* The kinds that bullets search for one at a time, newest first: that order settles a tie. */
typedef struct searched_kinds {
    orr_kind items[ORR_KIND_COUNT];
    size_t count;
} searched_kinds;

static void search_asteroids(const orr_world *world, const bullet *bullet, const rock_forecast *forecast,
                             target *first) {
    const asteroid_pool *rocks = &world->asteroids;
    rock_touch rock = asteroids_confirm(rocks, bullet, forecast);
    if (rock.time != NEVER && comes_first(first, rock.time, rocks->id[rock.slot]))
        *first = (target){rock.time, rocks->id[rock.slot], ORR_ASTEROID, rock.slot,
                          asteroid_centre_at(rocks, rock.slot, rock.time)};
}

static void search_rows(const orr_world *world, orr_kind id, const bullet *bullet, target *first) {
    const kind *kind = world->kinds[id];
    const row_pool *rows = kind_rows(world, kind);
    size_t count = rows_near_path(rows, bullet->from, PLACE3_OF(bullet), 0);
    for (size_t i = 0; i < count; i++) {
        const body *row = rows_at(rows, rows->pool.found[i]);
        double time = body_sweep(row, bullet->from, PLACE3_OF(bullet), 0);
        if (comes_first(first, time, row->id) && (!kind->stops || kind->stops(world, row, bullet)))
            *first = (target){time, row->id, id, rows->pool.found[i], between3(row->from, PLACE3_OF(row), time)};
    }
}

static void announce_hit(orr_world *world, const bullet *bullet, const target *struck, vec3 point, vec3 normal) {
    vec3 direction = unit3(VELOCITY3_OF(bullet));
    orr_event *event = announce(world, ORR_EVENT_HIT, bullet->ship, point);
    event->part = struck->kind;
    event->target = struck->id;
    event->other = bullet->id;
    event->strength = bullet->damage;
    event->dx = direction.x;
    event->dy = direction.y;
    event->dz = direction.z;
    event_set_normal(event, normal);
}

static void strike(orr_world *world, bullet *bullet, const target *first) {
    vec3 point = between3(bullet->from, PLACE3_OF(bullet), first->time), normal = unit3(sub3(point, first->centre));
    announce_hit(world, bullet, first, point, normal);
    bullet->expires_tick = 0;
    world->kinds[first->kind]->take_hit(world, &(hit){first->slot, bullet, point, normal});
}

static void resolve_volley(orr_world *world, const searched_kinds *searched, bullet *volley, size_t count) {
    rock_forecast forecasts[VOLLEY_MAX];
    asteroids_forecast(&world->asteroids, volley, count, forecasts);
    for (size_t i = 0; i < count; i++) {
        bullet *bullet = &volley[i];
        target first = {.time = NEVER};
        search_asteroids(world, bullet, &forecasts[i], &first);
        for (const orr_kind *id = searched->items; id < searched->items + searched->count; id++) {
            if (world->kinds[*id]->search)
                world->kinds[*id]->search(world, bullet, &first);
            else
                search_rows(world, *id, bullet, &first);
        }
        if (first.time != NEVER) strike(world, bullet, &first);
    }
}

void resolve_bullet_hits(orr_world *world) {
    searched_kinds searched = {.count = 0};
    for (orr_kind id = ORR_KIND_COUNT; id-- > 0;) {
        const kind *kind = world->kinds[id];
        bool searchable = kind->take_hit && (kind->search || kind->row_size);
        if (searchable && (!kind->shootable || kind->shootable(world))) searched.items[searched.count++] = id;
    }
    size_t count = world->bullets.pool.count;
    for (size_t done = 0; done < count; done += VOLLEY_MAX)
        resolve_volley(world, &searched, world->bullets.rows + done,
                       count - done < VOLLEY_MAX ? count - done : VOLLEY_MAX);
}
