/* Who is in a zone is not state. It follows from where things are when a step ends, so a restored world works it out
 * again. Each step lists the occupants by zone, kind and id, and one pass along that list and the last gives the exits
 * and the entries, whether by flight, by command, by death or by leaving.
 *
 * From revision 3 the list also has, for that pass alone, those whose path crossed a zone and ended outside it. A zone
 * that moves or changes size does so evenly through the step, and paths are swept against that. */
#include "sim/systems/zones.h"

#include "sim/state/call.h"
#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/support/random.h"
#include "sim/systems/looks.h"
#include "sim/systems/terrain/level.h"

/* A size of 0 would leave a zone with no shape. */
#define SIZE_MIN (1.0 / 1024)

/* Holds what its exit must say, since it may be gone by then. */
typedef struct occupant {
    int64_t zone, id, team, tag;
    orr_kind kind;
    vec2 place;
    bool has_left; /* Then a ship that has its id is somebody else. */
    bool passing;  /* It ended the step outside, and `place` is where it came in. */
    double time;   /* When in the step its path first met the zone. */
} occupant;

int64_t zones_add(orr_world *world, const orr_command *command) {
    const __typeof__(command->add_zone) *given = &command->add_zone;
    zone added = {.body = {.x = given->x, .y = given->y},
                  .hx = given->hx,
                  .hy = given->hy,
                  .circle = given->radius,
                  .from_hx = given->hx,
                  .from_hy = given->hy,
                  .from_circle = given->radius,
                  .team = given->team,
                  .spawn = given->spawn,
                  .visible = given->visible,
                  .actors = given->actors,
                  .conceals = given->conceals};
    memcpy(added.name, given->name, strlen(given->name));
    int64_t id = rows_add(world, &world->zones.any, &added);
    look_set(world, ZONE_LOOKS, id, given->sprite);
    return id;
}

/* One step of those that are left. The last is exact, and forgets the goal. */
static void approach(double *value, double *goal, int64_t ticks_left) {
    *value = ticks_left > 1 ? *value + (*goal - *value) / (double)ticks_left : *goal;
    if (ticks_left <= 1) *goal = 0;
}

static void approach_place(zone *zone) {
    approach(&zone->x, &zone->goal_x, zone->place_ticks);
    approach(&zone->y, &zone->goal_y, zone->place_ticks);
    zone->place_ticks -= zone->place_ticks > 0;
}

static void approach_size(zone *zone) {
    approach(&zone->hx, &zone->goal_hx, zone->size_ticks);
    approach(&zone->hy, &zone->goal_hy, zone->size_ticks);
    approach(&zone->circle, &zone->goal_circle, zone->size_ticks);
    zone->size_ticks -= zone->size_ticks > 0;
}

static double size_or(double given, double otherwise) {
    return given == ORR_AUTO ? otherwise : most(given, SIZE_MIN);
}

void zones_set(orr_world *world, zone *zone, const orr_command *command) {
    const __typeof__(command->set_zone) *given = &command->set_zone;
    int64_t ticks = ticks_in(world, given->seconds);
    if (given->x != ORR_AUTO || given->y != ORR_AUTO) {
        zone->goal_x = given_or(given->x, zone->place_ticks ? zone->goal_x : zone->x);
        zone->goal_y = given_or(given->y, zone->place_ticks ? zone->goal_y : zone->y);
        zone->place_ticks = ticks;
        if (ticks == 0) approach_place(zone);
    }
    if (given->hx != ORR_AUTO || given->hy != ORR_AUTO || given->radius != ORR_AUTO) {
        zone->goal_hx = size_or(given->hx, zone->size_ticks ? zone->goal_hx : zone->hx);
        zone->goal_hy = size_or(given->hy, zone->size_ticks ? zone->goal_hy : zone->hy);
        zone->goal_circle = size_or(given->radius, 0);
        zone->size_ticks = ticks;
        if (ticks == 0) approach_size(zone);
    }
    rows_reindex(world, &world->zones.any);
}

void zones_move(orr_world *world) {
    bool changed = false;
    FOR_EACH (zone, world->zones) {
        zone->from = PLACE3_OF(zone);
        zone->from_hx = zone->hx;
        zone->from_hy = zone->hy;
        zone->from_circle = zone->circle;
        changed |= zone->place_ticks > 0 || zone->size_ticks > 0;
        if (zone->place_ticks > 0) approach_place(zone);
        if (zone->size_ticks > 0) approach_size(zone);
    }
    if (changed) rows_reindex(world, &world->zones.any);
}

void zones_new_round(orr_world *world) {
    world->occupants.count = 0;
    shape_list listed = world->config->terrain.zones;
    for (size_t i = 0; i < listed.count; i++) zones_add(world, &listed.items[i]);
    orr_command zone;
    FOR_EACH (object, world->objects)
        if (object_as_zone(&object->read, &zone)) zones_add(world, &zone);
}

static void announce_crossing(orr_world *world, orr_event_type type, const occupant *who) {
    const zone *zone = pool_find(&world->zones.pool, who->zone);
    const body *still_here = pool_find(kind_pool(world, world->kinds[who->kind]), who->id);
    vec2 place = still_here && !who->has_left && type == ORR_EVENT_EXIT ? PLACE_OF(still_here) : who->place;
    orr_event *event = announce(world, type, who->kind == ORR_SHIP ? who->id : 0, in_plane(place));
    event->other = who->kind == ORR_ACTOR ? who->id : 0;
    event->target = zone->id;
    event->team = who->team;
    event->tag = who->tag;
    memcpy(event->name, zone->name, sizeof event->name);
}

void zones_remove(orr_world *world, size_t slot) {
    occupant_list *list = &world->occupants;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].zone == world->zones.rows[slot].id)
            announce_crossing(world, ORR_EVENT_EXIT, &list->items[i]);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    rows_remove(&world->zones.any, slot, 1);
}

void zones_ship_left(orr_world *world, const ship *ship) {
    for (size_t i = 0; i < world->occupants.count; i++) {
        occupant *each = &world->occupants.items[i];
        each->has_left |= each->kind == ORR_SHIP && each->id == ship->id;
    }
}

/* Narrows `during` to when something that goes evenly from `from` to `to` is not above 0. */
static void clip_below_zero(interval *during, double from, double to) {
    if (from > 0) during->enter = most(during->enter, to > 0 ? NEVER : from / (from - to));
    if (from <= 0 && to > 0) during->leave = least(during->leave, from / (from - to));
}

static double sweep_resizing_box(const zone *zone, vec3 from, vec3 to) {
    interval during = {0, 1};
    for (int side = -1; side <= 1; side += 2) {
        clip_below_zero(&during, side * from.x - zone->from_hx, side * to.x - zone->hx);
        clip_below_zero(&during, side * from.y - zone->from_hy, side * to.y - zone->hy);
    }
    return during.enter <= during.leave ? during.enter : NEVER;
}

/* The first root of |from + t path|² = (radius + t growth)². */
static double sweep_resizing_circle(const zone *zone, vec3 from, vec3 to) {
    vec3 path = sub3(to, from);
    double radius = zone->from_circle, growth = zone->circle - radius;
    double outside = dot3(from, from) - radius * radius, closing = radius * growth - dot3(from, path);
    if (outside <= 0) return 0;
    double discriminant = closing * closing - (dot3(path, path) - growth * growth) * outside;
    if (discriminant < 0 || closing + sqrt(discriminant) < outside) return NEVER;
    return outside / (closing + sqrt(discriminant));
}

static double meeting_time(const zone *zone, const body *body) {
    vec3 from = sub3(body->from, zone->from), to = sub3(PLACE3_OF(body), PLACE3_OF(zone));
    if (zone->circle != zone->from_circle) return sweep_resizing_circle(zone, from, to);
    if (zone->hx != zone->from_hx || zone->hy != zone->from_hy) return sweep_resizing_box(zone, from, to);
    return zone->circle > 0 ? sweep_sphere(from, to, zone->circle) : sweep_box(from, to, (vec3){zone->hx, zone->hy, 1});
}

static void list_kind(orr_world *world, const zone *zone, orr_kind kind, bool swept, occupant_list *list) {
    const row_pool *rows = kind_rows(world, world->kinds[kind]);
    orr_box bounds = zone_bounds(zone);
    if (swept) {
        vec2 half = {zone->from_hx + zone->from_circle + 1, zone->from_hy + zone->from_circle + 1};
        bounds = box_grown(box_joined(bounds, box_around(flatten(zone->from), half.x, half.y)), rows->longest_move);
    }
    size_t count = grid_query(&rows->grid, bounds, rows->pool.found);
    if (count == 0) return;
    sorter_order_slots(&world->sorter, rows->pool.found, count);
    list->items = mem_grow(list->items, &list->capacity, list->count + count, sizeof *list->items);
    for (const uint32_t *slot = rows->pool.found; slot < rows->pool.found + count; slot++) {
        const body *row = rows_at(rows, *slot);
        if (kind == ORR_SHIP && !world->ships.rows[*slot].alive) continue;
        bool passing = !zone_holds(zone, PLACE_OF(row));
        double time = swept ? meeting_time(zone, row) : NEVER;
        if (passing && time == NEVER) continue;
        vec2 place = passing ? flatten(between3(row->from, PLACE3_OF(row), time)) : PLACE_OF(row);
        const actor *actor = kind == ORR_ACTOR ? &world->actors.rows[*slot] : NULL;
        int64_t team = actor ? actor->team : world->ships.rows[*slot].team;
        list->items[list->count++] =
            (occupant){zone->id, row->id, team, actor ? actor->tag : 0, kind, place, false, passing, time};
    }
}

/* The list that it replaces is left in `next_occupants`. */
static void list_all(orr_world *world, bool swept) {
    occupant_list now = world->next_occupants;
    now.count = 0;
    FOR_EACH (zone, world->zones) {
        list_kind(world, zone, ORR_SHIP, swept, &now);
        if (zone->actors) list_kind(world, zone, ORR_ACTOR, swept, &now);
    }
    world->next_occupants = world->occupants;
    world->occupants = now;
}

void zones_find_occupants(orr_world *world) {
    list_all(world, false);
}

static bool comes_before(const occupant *a, const occupant *b) {
    return a->zone != b->zone ? a->zone < b->zone : a->kind != b->kind ? a->kind < b->kind : a->id < b->id;
}

/* The entry of `list` that is for the same body in the same zone, or NULL. `cursor` only moves on. */
static const occupant *find_same(occupant_list list, size_t *cursor, const occupant *who) {
    while (*cursor < list.count && comes_before(&list.items[*cursor], who)) ++*cursor;
    if (*cursor == list.count) return NULL;
    const occupant *found = &list.items[*cursor];
    return comes_before(who, found) || who->has_left || found->has_left ? NULL : found;
}

static void announce_exits(orr_world *world, occupant_list before, occupant_list now) {
    for (size_t i = 0, cursor = 0; i < before.count; i++) {
        const occupant *same = find_same(now, &cursor, &before.items[i]);
        if (!same || same->passing) announce_crossing(world, ORR_EVENT_EXIT, &before.items[i]);
    }
}

/* Earliest first, so that a close finish goes to whoever was ahead. */
static void announce_entries(orr_world *world, occupant_list before, occupant_list now) {
    sorter *order = &world->sorter;
    sorter_begin(order, now.count);
    for (size_t i = 0, cursor = 0; i < now.count; i++)
        if (!find_same(before, &cursor, &now.items[i])) sorter_add(order, lowest_real_first(now.items[i].time), i);
    sorter_sort(order);
    for (size_t i = 0; i < order->count; i++) {
        const occupant *who = &now.items[order->items[i].slot];
        announce_crossing(world, ORR_EVENT_ENTER, who);
        if (who->passing) announce_crossing(world, ORR_EVENT_EXIT, who);
    }
}

void zones_step(orr_world *world) {
    list_all(world, world->config->revision >= 3);
    occupant_list *now = &world->occupants;
    announce_exits(world, world->next_occupants, *now);
    announce_entries(world, world->next_occupants, *now);
    size_t kept = 0;
    for (size_t i = 0; i < now->count; i++)
        if (!now->items[i].passing) now->items[kept++] = now->items[i];
    now->count = kept;
}

/* Into the pool's `found`. */
static size_t list_spawn_zones(const zone_pool *zones, int64_t team) {
    size_t count = 0;
    for (size_t slot = 0; slot < zones->pool.count; slot++)
        if (zones->rows[slot].spawn && zones->rows[slot].team == team) zones->pool.found[count++] = (uint32_t)slot;
    return count;
}

vec2 zones_spawn_point(orr_world *world, const ship *ship, orr_box bounds) {
    uint64_t *random = &world->ships.pool.random;
    size_t count = list_spawn_zones(&world->zones, ship->team);
    if (count == 0) count = list_spawn_zones(&world->zones, 0);
    if (count == 0) return random_point(random, bounds);

    const zone *zone = &world->zones.rows[world->zones.pool.found[random_below(random, (int64_t)count)]];
    double inset = ship->radius; /* The whole ship is inside, if it fits. */
    if (zone->circle == 0) {
        orr_box box = box_around(PLACE_OF(zone), most(zone->hx - inset, 0), most(zone->hy - inset, 0));
        return box_clamp(bounds, random_point(random, box));
    }
    double distance = most(zone->circle - inset, 0) * sqrt(random_unit(random));
    return box_clamp(bounds, add2(PLACE_OF(zone), scale2(random_direction(random), distance)));
}
