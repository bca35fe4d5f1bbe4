#include "tests/sim/plain/orbs.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static double tunable(const plain_orbs *plain, const char *key) {
    return orr_config_number(plain->config, key);
}

static int64_t ticks(const plain_orbs *plain, const char *key) {
    return (int64_t)floor(tunable(plain, key) * tunable(plain, "world.tick_rate") + 0.5);
}

static double squared(double x, double y) {
    return x * x + y * y;
}

static orr_value saved(const orr_state *state, size_t row, const char *field) {
    const orr_schema *orbs = orr_state_schema_find("orbs");
    return orr_state_get(state, orbs, row, orr_schema_find(orbs, field));
}

plain_orbs plain_orbs_of(const orr_world *world) {
    plain_orbs plain = {.config = orr_world_config(world),
                        .tick = orr_world_tick(world),
                        .cap = orr_world_status(world).merge_cap,
                        .orb_count = orr_world_slots(world, ORR_ORB),
                        .ship_count = orr_world_slots(world, ORR_SHIP)};
    size_t capacity = (size_t)tunable(&plain, "orbs.capacity");
    plain.orbs = mem_alloc(capacity, sizeof *plain.orbs);
    plain.merges = mem_alloc(capacity, sizeof *plain.merges);
    plain.ships = mem_alloc(plain.ship_count, sizeof *plain.ships);

    orr_state *state = orr_world_save(world);
    for (size_t i = 0; i < plain.orb_count; i++)
        plain.orbs[i] = (plain_orb){saved(state, i, "id").integer,
                                    saved(state, i, "amount").integer,
                                    saved(state, i, "born_tick").integer,
                                    saved(state, i, "locked_to").integer,
                                    saved(state, i, "lock_ticks").integer,
                                    saved(state, i, "x").real,
                                    saved(state, i, "y").real,
                                    saved(state, i, "vx").real,
                                    saved(state, i, "vy").real,
                                    saved(state, i, "radius").real,
                                    saved(state, i, "pulled").real};
    orr_state_destroy(state);

    orr_entity ship;
    for (size_t i = 0; orr_world_entity(world, ORR_SHIP, i, &ship); i++)
        plain.ships[i] = (plain_ship){ship.id, ship.ship.xp, ship.ship.alive, ship.x, ship.y, ship.ship.magnet_range};
    return plain;
}

void plain_orbs_spawn(plain_orbs *plain, int64_t id, const orr_command *spawn_orb) {
    const __typeof__(spawn_orb->spawn_orb) *orb = &spawn_orb->spawn_orb;
    plain->orbs[plain->orb_count++] =
        (plain_orb){id, orb->amount, plain->tick, 0, 0, orb->x, orb->y, orb->vx, orb->vy, orb->radius};
}

void plain_orbs_free(plain_orbs *plain) {
    free(plain->orbs);
    free(plain->merges);
    free(plain->ships);
}

/* An orb that is gone has an amount of 0 until the end of the step. */
static bool takes_part(const plain_orb *orb, int64_t born_by) {
    return orb->amount > 0 && !orb->locked_to && orb->born_tick <= born_by;
}

static bool has_room(const plain_orbs *plain, const plain_orb *taker, const plain_orb *giver, int64_t born_by) {
    return taker != giver && taker->amount + giver->amount <= plain->cap && takes_part(taker, born_by);
}

static bool sees(const plain_ship *ship, const plain_orb *orb, double half_width, double half_height) {
    return fabs(orb->x - ship->x) <= half_width && fabs(orb->y - ship->y) <= half_height;
}

static void join(plain_orbs *plain, plain_orb *survivor, plain_orb *absorbed, orr_merge_pass pass) {
    bool nearby = pass == ORR_MERGE_NEARBY;
    double growth = tunable(plain, nearby ? "orbs.merge_growth" : "orbs.offscreen_growth");
    double limit = tunable(plain, nearby ? "orbs.merge_radius_max" : "orbs.offscreen_radius_max");
    if (survivor->radius < limit) survivor->radius = fmin(survivor->radius + growth, limit);
    double dx = survivor->x - absorbed->x, dy = survivor->y - absorbed->y, distance = sqrt(squared(dx, dy));
    if (nearby && distance > 0) {
        survivor->vx += dx / distance * tunable(plain, "orbs.merge_nudge");
        survivor->vy += dy / distance * tunable(plain, "orbs.merge_nudge");
    }
    survivor->amount += absorbed->amount;
    absorbed->amount = 0;
    plain->merges[plain->merge_count++] = (plain_merge){survivor->id, absorbed->id, pass};
}

static void merge_offscreen(plain_orbs *plain, int64_t born_by) {
    double margin = tunable(plain, "orbs.offscreen_margin"), budget = tunable(plain, "orbs.offscreen_budget");
    double half_width = tunable(plain, "world.view_width") / 2, half_height = tunable(plain, "world.view_height") / 2;
    for (size_t i = plain->orb_count; i-- > 0 && (double)plain->merge_count < budget;) {
        plain_orb *orb = &plain->orbs[i], *nearest = NULL;
        bool stays = !takes_part(orb, born_by);
        for (size_t s = 0; s < plain->ship_count; s++)
            stays |= sees(&plain->ships[s], orb, half_width + margin, half_height + margin);
        double least = INFINITY;
        for (plain_orb *other = plain->orbs; !stays && other < plain->orbs + plain->orb_count; other++) {
            if (!has_room(plain, other, orb, born_by) || squared(other->x - orb->x, other->y - orb->y) >= least)
                continue;
            least = squared(other->x - orb->x, other->y - orb->y);
            nearest = other;
        }
        if (nearest) join(plain, nearest, orb, ORR_MERGE_OFFSCREEN);
    }
}

static void merge_soft_cap(plain_orbs *plain, const plain_ship *ship, int64_t born_by) {
    double half_width = tunable(plain, "world.view_width") / 2, half_height = tunable(plain, "world.view_height") / 2;
    for (double view_cap = tunable(plain, "orbs.view_cap");;) {
        plain_orb *smallest = NULL, *largest = NULL, *end = plain->orbs + plain->orb_count;
        double in_view = 0;
        for (plain_orb *orb = plain->orbs; orb < end; orb++) {
            if (orb->amount == 0 || !sees(ship, orb, half_width, half_height)) continue;
            in_view++;
            if (takes_part(orb, born_by) && (!smallest || orb->amount < smallest->amount)) smallest = orb;
        }
        if (in_view <= view_cap || !smallest) return;
        for (plain_orb *orb = plain->orbs; orb < end; orb++)
            if (sees(ship, orb, half_width, half_height) && has_room(plain, orb, smallest, born_by) &&
                (!largest || orb->amount > largest->amount))
                largest = orb;
        if (!largest) return;
        join(plain, largest, smallest, ORR_MERGE_SOFT_CAP);
    }
}

static void merge_nearby(plain_orbs *plain, int64_t born_by) {
    double radius = tunable(plain, "orbs.merge_radius");
    for (size_t i = plain->orb_count; i-- > 0;) {
        plain_orb *orb = &plain->orbs[i];
        for (plain_orb *older = plain->orbs; older < orb && takes_part(orb, born_by); older++)
            if (has_room(plain, older, orb, born_by) &&
                squared(older->x - orb->x, older->y - orb->y) <= radius * radius)
                join(plain, older, orb, ORR_MERGE_NEARBY);
    }
}

typedef struct motion {
    double dt, snap, pull_speed, pull_floor, lock_after, lock_speed, lock_growth, lock_step_max;
    double drag, rest_speed, ship_radius, width, height;
} motion;

static plain_ship *ship_of(const plain_orbs *plain, const plain_orb *orb) {
    plain_ship *nearest = NULL;
    double least = INFINITY;
    for (plain_ship *ship = plain->ships; ship < plain->ships + plain->ship_count; ship++) {
        if (ship->id == orb->locked_to) return ship;
        double distance = squared(ship->x - orb->x, ship->y - orb->y);
        if (!ship->alive || distance >= least) continue;
        least = distance;
        nearest = ship;
    }
    return nearest;
}

static double distance_to(const plain_orb *orb, const plain_ship *ship) {
    return ship ? sqrt(squared(ship->x - orb->x, ship->y - orb->y)) : INFINITY;
}

static void approach(plain_orb *orb, const plain_ship *ship, double step) {
    double distance = distance_to(orb, ship);
    if (distance == 0) return;
    orb->x += (ship->x - orb->x) / distance * step;
    orb->y += (ship->y - orb->y) / distance * step;
}

static void drift(plain_orb *orb, const motion *rules) {
    orb->x += orb->vx * rules->dt;
    orb->y += orb->vy * rules->dt;
    orb->vx *= orb->x < 0 || orb->x > rules->width ? 0 : rules->drag;
    orb->vy *= orb->y < 0 || orb->y > rules->height ? 0 : rules->drag;
    orb->x = orb->x < 0 ? 0 : orb->x > rules->width ? rules->width : orb->x;
    orb->y = orb->y < 0 ? 0 : orb->y > rules->height ? rules->height : orb->y;
    if (squared(orb->vx, orb->vy) < rules->rest_speed * rules->rest_speed) orb->vx = orb->vy = 0;
}

/* True if the ship collects it. */
static bool move(plain_orb *orb, const plain_ship *ship, const motion *rules) {
    double distance = distance_to(orb, ship);
    if (distance < rules->snap) return true;
    if (ship && !orb->locked_to && distance < ship->magnet_range) {
        double p = 1 - distance / ship->magnet_range;
        double step =
            fmin(distance, rules->pull_speed * (rules->pull_floor + (1 - rules->pull_floor) * p * p) * rules->dt);
        approach(orb, ship, step);
        orb->pulled += step;
        if (orb->pulled > rules->lock_after) {
            orb->locked_to = ship->id;
            orb->vx = orb->vy = orb->pulled = 0;
        }
    }
    if (ship && orb->locked_to) {
        double step = rules->lock_speed * pow(rules->lock_growth, (double)++orb->lock_ticks * rules->dt) * rules->dt;
        approach(orb, ship, fmin(step, rules->lock_step_max * distance_to(orb, ship)));
    } else {
        drift(orb, rules);
    }
    return distance_to(orb, ship) < rules->ship_radius + orb->radius;
}

static void move_all(plain_orbs *plain) {
    double tick_rate = tunable(plain, "world.tick_rate");
    motion rules = {1 / tick_rate,
                    tunable(plain, "orbs.snap_radius"),
                    tunable(plain, "orbs.magnet_speed") * tunable(plain, "orbs.pull_scale"),
                    tunable(plain, "orbs.pull_floor"),
                    tunable(plain, "orbs.lock_after"),
                    tunable(plain, "orbs.lock_speed"),
                    tunable(plain, "orbs.lock_growth"),
                    tunable(plain, "orbs.lock_step_max"),
                    pow(tunable(plain, "orbs.drag"), 60 / tick_rate),
                    tunable(plain, "world.rest_speed"),
                    tunable(plain, "ship.radius"),
                    tunable(plain, "world.width"),
                    tunable(plain, "world.height")};
    size_t kept = 0;
    for (plain_orb *orb = plain->orbs; orb < plain->orbs + plain->orb_count; orb++) {
        if (orb->amount == 0) continue;
        plain_ship *ship = ship_of(plain, orb);
        if (move(orb, ship, &rules) && ship)
            ship->xp += orb->amount;
        else
            plain->orbs[kept++] = *orb;
    }
    plain->orb_count = kept;
}

static bool is_due(const plain_orbs *plain, const char *interval) {
    return ticks(plain, interval) == 0 || plain->tick % ticks(plain, interval) == 0;
}

void plain_orbs_step(plain_orbs *plain) {
    int64_t born_by = plain->tick - ticks(plain, "orbs.merge_cooldown_s");
    plain->merge_count = 0;
    if (plain->ship_count > 0 && is_due(plain, "orbs.offscreen_interval_s")) {
        merge_offscreen(plain, born_by);
        for (size_t i = 0; i < plain->ship_count; i++) merge_soft_cap(plain, &plain->ships[i], born_by);
    }
    if (is_due(plain, "orbs.merge_interval_s")) merge_nearby(plain, born_by);
    move_all(plain);
    plain->tick++;
}
