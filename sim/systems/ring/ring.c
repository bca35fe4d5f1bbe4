#include "sim/systems/ring/ring.h"

#include <inttypes.h>

#include "sim/state/events.h"
#include "sim/support/random.h"
#include "sim/support/refusal.h"

/* Broken roids keep their slots until they outnumber the live ones by this many. */
#define SPARE_SLOTS_MAX 64

static int64_t circumference(const orr_world *world) {
    return world->config->world.width * RING_STEPS_PER_UNIT;
}

static int64_t wrapped(const orr_world *world, int64_t steps) {
    if (steps >= 0 && steps < circumference(world)) return steps;
    steps %= circumference(world);
    return steps < 0 ? steps + circumference(world) : steps;
}

static void set_phase(orr_world *world, int64_t phase) {
    world->ring.phase = wrapped(world, phase);
    world->ring.offset = (double)world->ring.phase / RING_STEPS_PER_UNIT;
}

static double ring_frame_x(const orr_world *world, double x) {
    return (double)wrapped(world, round_int(x * RING_STEPS_PER_UNIT) - world->ring.phase) / RING_STEPS_PER_UNIT;
}

double ring_world_x(const ring_pool *ring, double x) {
    x += ring->offset;
    return x < ring->width ? x : x - ring->width;
}

void ring_create(orr_world *world) {
    ring_pool *ring = &world->ring;
    ring->width = (double)world->config->world.width;
    pool_reserve(&ring->pool, 0);
}

bool ring_restored(orr_world *world, orr_error *error) {
    ring_pool *ring = &world->ring;
    if (ring->phase >= circumference(world)) return REFUSE(error, "ring", "the ring's phase is beyond one lap");
    set_phase(world, ring->phase);
    FOR_EACH (roid, *ring) {
        if (roid->x >= ring->width)
            return REFUSE(error, "ring.roids", "roid %" PRId64 " is outside the world", roid->id);
        roid->x = ring_frame_x(world, roid->x);
        ring->talents += roid->talent;
    }
    ring->live = ring->pool.count;
    ring_index_rebuild(ring, &world->sorter);
    return true;
}

void ring_new_round(orr_world *world) {
    ring_pool *ring = &world->ring;
    const __typeof__(world->config->ring) *config = &world->config->ring;
    pool_clear(&ring->pool);
    pool_reserve(&ring->pool, (size_t)config->count);
    ring->live = ring->talents = ring->sorted = 0;
    ring->full_count = config->count;
    ring->top = config->top;
    ring->height = config->height;
    ring->yield = 1;
    ring->compress_ready_tick = 0;
    set_phase(world, 0);
    for (int64_t i = 0; i < config->count; i++)
        ring_add_random(world, random_between(&ring->pool.random, 0, ring->width), i < config->talents);
    sorter once = {0}; /* The world's would stay resident, though a quiet tick sorts little. */
    ring_index_rebuild(ring, &once);
    sorter_free(&once);
}

int64_t ring_add(orr_world *world, vec2 place, double radius, bool talent) {
    ring_pool *ring = &world->ring;
    pool_reserve(&ring->pool, ring->pool.count + 1);
    ring->rows[pool_push(&ring->pool)] =
        (roid){ring->pool.next_id, ring_frame_x(world, place.x), place.y, radius, world->config->ring.roid_hp, talent};
    ring->live++;
    ring->talents += talent;
    return ring->pool.next_id++;
}

int64_t ring_add_random(orr_world *world, double x, bool talent) {
    ring_pool *ring = &world->ring;
    double y = random_between(&ring->pool.random, ring->top, ring->top + ring->height);
    return ring_add(world, (vec2){x, y}, random_between(&ring->pool.random, 1, world->config->ring.radius_max), talent);
}

void ring_tidy(orr_world *world) {
    ring_pool *ring = &world->ring;
    if (ring->sorted < ring->pool.count || ring->pool.count > 2 * ring->live + SPARE_SLOTS_MAX)
        ring_index_rebuild(ring, &world->sorter);
}

void ring_remove(orr_world *world, size_t slot) {
    ring_pool *ring = &world->ring;
    ring->rows[slot].id = 0;
    ring->talents -= ring->rows[slot].talent;
    ring->live--;
    ring->edits++;
    ring_index_hide(ring, slot);
    pool_touch(&ring->pool, slot);
}

void ring_break(orr_world *world, size_t slot, ship *breaker) {
    const roid *roid = &world->ring.rows[slot];
    vec3 place = {ring_world_x(&world->ring, roid->x), roid->y, 0};
    announce(world, ORR_EVENT_ROID_BROKEN, breaker ? breaker->id : 0, place)->target = roid->id;
    if (roid->talent && breaker) {
        orr_event *event = announce(world, ORR_EVENT_TALENT, breaker->id, place);
        event->target = roid->id;
        event->amount = ++breaker->talents;
    }
    ring_remove(world, slot);
}

void ring_move(orr_world *world) {
    int64_t steps = world->rates.ring_steps;
    world->ring.moved = (double)steps / RING_STEPS_PER_UNIT;
    set_phase(world, world->ring.phase + steps);
}

double ring_speed(const orr_world *world) {
    return (double)(world->rates.ring_steps * world->config->world.tick_rate) / RING_STEPS_PER_UNIT;
}

double ring_integrity(const orr_world *world) {
    return world->ring.full_count ? (double)world->ring.live / (double)world->ring.full_count : 0;
}

double ring_multiplier(const orr_world *world) {
    return most(world->config->ring.multiplier_min, 1 - world->config->ring.penalty * ring_integrity(world));
}

size_t ring_sweep_begin(const orr_world *world, ring_sweep *sweep, vec3 from, vec3 to, double half) {
    const ring_pool *ring = &world->ring;
    if (least(from.y, to.y) - half > ring->max_y || most(from.y, to.y) + half < ring->min_y) return 0;
    interval during = {0, 1};
    double middle = ring->width / 2;
    if (!clip_to_slab(&during, from.x - middle, to.x - middle, middle)) return 0;

    /* Against the ring as it stands now, the path began as much farther along as the ring has moved. */
    from.x += ring->moved;
    orr_box path = box_spanning(flatten(between3(from, to, during.enter)), flatten(between3(from, to, during.leave)));
    *sweep = (ring_sweep){from, to, half, during, box_grown(path, half + 1.0 / 16)};
    /* Only a path from absurdly far away is rounded to outside these bounds. */
    double reach = fabs(ring->moved) + half + 1;
    sweep->box.min_x = clamp(sweep->box.min_x, -reach, ring->width + reach);
    sweep->box.max_x = clamp(sweep->box.max_x, -reach, ring->width + reach);
    return ring_query(ring, &sweep->box, ring->pool.found);
}

/* A circle against a square is a point against two boxes in a cross, and a circle on each corner. */
static double sweep_circle(const ring_sweep *sweep, vec3 centre, double half) {
    interval during = sweep->during;
    vec3 from = sub3(between3(sweep->from, sweep->to, during.enter), centre);
    vec3 to = sub3(between3(sweep->from, sweep->to, during.leave), centre);
    double reach = half + sweep->half;
    double time = least(sweep_box(from, to, (vec3){reach, half, 1}), sweep_box(from, to, (vec3){half, reach, 1}));
    for (int i = 0; i < 4; i++) {
        vec3 corner = {i & 1 ? half : -half, i & 2 ? half : -half, 0};
        time = least(time, sweep_sphere(sub3(from, corner), sub3(to, corner), sweep->half));
    }
    return time == NEVER ? NEVER : during.enter + time * (during.leave - during.enter);
}

double ring_sweep_time(const ring_pool *ring, const ring_sweep *sweep, size_t slot, vec3 *centre) {
    const roid *roid = &ring->rows[slot];
    double x = roid->x + ring->offset, reach = roid->radius + sweep->half, first = NEVER;
    int64_t lap = -(int64_t)floor((x + roid->radius - sweep->box.min_x) / ring->width);
    for (;; lap++) {
        vec3 image = {x + (double)lap * ring->width, roid->y, 0};
        if (image.x - roid->radius > sweep->box.max_x) return first;
        double time = sweep_box_during(sweep->during, sub3(sweep->from, image), sub3(sweep->to, image),
                                       (vec3){reach, reach, reach});
        if (sweep->round && time != NEVER) time = sweep_circle(sweep, image, roid->radius);
        if (time >= first) continue;
        first = time;
        *centre = (vec3){image.x - (1 - time) * ring->moved, image.y, 0};
    }
}
