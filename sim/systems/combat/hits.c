/* A plain bullet ends at the first thing on its path. A shot that pierces searches the same path again for what comes
 * after its last hit, and one that bounces makes a new path of what is left.
 *
 * A shot remembers what it has flown through, since it may curve back, or its own knockback may throw those ahead of
 * it. That list is short. Once it is full, the shot meets a circle only by entering it, which on a straight path
 * happens once. */
#include "sim/systems/combat/combat.h"

#include "sim/state/rows.h"
#include "sim/systems/asteroids/paths.h"
#include "sim/systems/terrain/terrain.h"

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

/* A shot's way along one straight path. */
typedef struct passage {
    shot *shot;
    bool forgetful; /* Its list was full before the path began. */
    target last;    /* On this path; its time is below 0 until there is one. */
} passage;

static bool may_meet(const orr_world *world, const passage *passage, const bullet *bullet, const target *next,
                     const body *row) {
    const target *last = &passage->last;
    bool later = comes_first(next, last->time, last->id) ||
                 (next->time == last->time && next->id == last->id && next->kind < last->kind);
    if (!later || (passage->forgetful && next->time == 0) || shot_has_pierced(passage->shot, next->kind, next->id))
        return false;
    /* A wide shot flies along cover, and must not reach through it. */
    return bullet->radius == 0 ||
           !cover_shelters(world, row, flatten(between3(bullet->from, PLACE3_OF(bullet), next->time)));
}

static inline void search_rows(const orr_world *world, orr_kind id, const bullet *bullet, const passage *passage,
                               target *first) {
    const kind *kind = world->kinds[id];
    const row_pool *rows = kind_rows(world, kind);
    size_t count = rows_near_path(rows, bullet->from, PLACE3_OF(bullet), bullet->radius);
    for (size_t i = 0; i < count; i++) {
        const body *row = rows_at(rows, rows->pool.found[i]);
        double time = body_sweep(row, bullet->from, PLACE3_OF(bullet), bullet->radius);
        if (!comes_first(first, time, row->id) || (kind->stops && !kind->stops(world, row, bullet))) continue;
        target next = {time, row->id, id, rows->pool.found[i], between3(row->from, PLACE3_OF(row), time)};
        if (!passage || may_meet(world, passage, bullet, &next, row)) *first = next;
    }
}

/* `passage` is NULL for a plain bullet. */
static inline target first_on_path(const orr_world *world, const searched_kinds *searched, const bullet *bullet,
                                   const rock_forecast *forecast, const passage *passage) {
    target first = {.time = NEVER};
    search_asteroids(world, bullet, forecast, &first);
    for (const orr_kind *id = searched->items; id < searched->items + searched->count; id++) {
        if (world->kinds[*id]->search)
            world->kinds[*id]->search(world, bullet, &first);
        else
            search_rows(world, *id, bullet, passage, &first);
    }
    return first;
}

static hit land(orr_world *world, const bullet *bullet, const target *first) {
    vec3 point = between3(bullet->from, PLACE3_OF(bullet), first->time);
    hit hit = {first->slot, bullet, point, unit3(sub3(point, first->centre))};
    announce_hit(world, bullet, first, point, hit.normal);
    world->kinds[first->kind]->take_hit(world, &hit);
    return hit;
}

static vec2 reflected(vec2 v, vec2 normal) {
    return sub2(v, scale2(normal, 2 * dot2(v, normal)));
}

static void rebound(bullet *bullet, const hit *hit) {
    vec2 normal = flatten(hit->normal), from = add2(flatten(hit->point), scale2(normal, CONTACT_GAP));
    vec2 to = add2(from, reflected(sub2(PLACE_OF(bullet), flatten(hit->point)), normal));
    vec2 velocity = reflected((vec2){bullet->vx, bullet->vy}, normal);
    bullet->from = (vec3){from.x, from.y, hit->point.z};
    bullet->x = to.x;
    bullet->y = to.y;
    bullet->vx = velocity.x;
    bullet->vy = velocity.y;
}

static passage passage_of(shot *shot) {
    return (passage){shot, shot->pierced.count == RECENT_IDS_MAX, {.time = -1}};
}

/* What it hit is spared the blast, so that a rocket does its damage once. */
static void end_shot(orr_world *world, bullet *bullet, vec3 place, const body *struck) {
    bullet->expires_tick = 0;
    bullet->x = place.x;
    bullet->y = place.y;
    double radius = ability_of(world, bullet)->blast_radius;
    if (radius > 0) blast(world, bullet, radius, 0, false, struck);
}

static void resolve_shot(orr_world *world, const searched_kinds *searched, bullet *bullet, shot *shot,
                         rock_forecast *forecast) {
    passage passage = passage_of(shot);
    for (target first; (first = first_on_path(world, searched, bullet, forecast, &passage)).time != NEVER;) {
        hit hit = land(world, bullet, &first);
        bool is_body = first.kind == ORR_SHIP || first.kind == ORR_ACTOR;
        bool may_fly_on = world->events.ability_hits < ABILITY_HITS_MAX;
        if (may_fly_on && is_body && shot->pierce > 0) {
            shot_pierce(shot, first.kind, first.id);
            passage.last = first;
        } else if (may_fly_on && first.kind == ORR_TERRAIN && shot->bounces > 0 && first.time > 0) {
            rebound(bullet, &hit);
            shot_rebound(world, shot, bullet);
            passage = passage_of(shot);
            asteroids_forecast(&world->asteroids, bullet, 1, forecast);
        } else {
            end_shot(world, bullet, hit.point,
                     is_body ? rows_at(kind_rows(world, world->kinds[first.kind]), first.slot) : NULL);
            return;
        }
    }
    if (bullet->expires_tick <= world->tick + 1) end_shot(world, bullet, PLACE3_OF(bullet), NULL);
}

static void resolve_volley(orr_world *world, const searched_kinds *searched, bullet *volley, size_t count,
                           size_t *cursor) {
    rock_forecast forecasts[VOLLEY_MAX];
    asteroids_forecast(&world->asteroids, volley, count, forecasts);
    for (size_t i = 0; i < count; i++) {
        bullet *bullet = &volley[i];
        if (bullet->ability) {
            resolve_shot(world, searched, bullet, shot_of(world, bullet, cursor), &forecasts[i]);
            continue;
        }
        target first = first_on_path(world, searched, bullet, &forecasts[i], NULL);
        if (first.time == NEVER) continue;
        bullet->expires_tick = 0;
        land(world, bullet, &first);
    }
}

void resolve_bullet_hits(orr_world *world) {
    searched_kinds searched = {.count = 0};
    for (orr_kind id = ORR_KIND_COUNT; id-- > 0;) {
        const kind *kind = world->kinds[id];
        bool searchable = kind->take_hit && (kind->search || kind->row_size);
        if (searchable && (!kind->shootable || kind->shootable(world))) searched.items[searched.count++] = id;
    }
    size_t count = world->bullets.pool.count, cursor = 0;
    for (size_t done = 0; done < count; done += VOLLEY_MAX)
        resolve_volley(world, &searched, world->bullets.rows + done,
                       count - done < VOLLEY_MAX ? count - done : VOLLEY_MAX, &cursor);
}
