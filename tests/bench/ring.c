/* The ring's motion and box queries, against moving every roid. An update moves the ring and asks about ten boxes;
 * the answer is the number of contacts. */
#include <math.h>
#include <stdlib.h>

#include "sim/systems/ring/ring.h"
#include "tests/bench/harness.h"

enum { BOXES = 10, BOX_SIDE = 20, RADIUS_MAX = 10, BAND_TOP = 256, BAND_HEIGHT = 100 };

typedef struct workload {
    double count, width;
    int updates;
    bool restless; /* The boxes jump about, and each breaks the leftmost roid that it touches. */
} workload;

typedef struct plain_roid {
    double x, y, radius;
    bool live;
} plain_roid;

static orr_world *ring_world(const workload *work) {
    return empty_world((setting[]){{"world.width", work->width}, {"ring.count", work->count}, {0}});
}

/* Away from the seam, which spares the baselines any work for it. */
static orr_box *place_boxes(const workload *work) {
    size_t count = BOXES * (work->restless ? (size_t)work->updates : 1);
    orr_box *boxes = mem_alloc(count, sizeof *boxes);
    dice dice = {1};
    for (size_t i = 0; i < count; i++) {
        double x = roll_real(&dice, 100, work->width - 100),
               y = roll_real(&dice, BAND_TOP, BAND_TOP + BAND_HEIGHT - BOX_SIDE);
        boxes[i] = (orr_box){x, y, x + BOX_SIDE, y + BOX_SIDE};
    }
    return boxes;
}

static const orr_box *boxes_of(const workload *work, const orr_box *boxes, int update) {
    return boxes + (work->restless ? (size_t)update * BOXES : 0);
}

static trial run_ours(const void *context) {
    const workload *work = context;
    orr_world *world = ring_world(work);
    ring_pool *ring = &world->ring;
    orr_box *boxes = place_boxes(work);
    size_t contacts = 0;
    double start = cpu_us();
    for (int update = 0; update < work->updates; update++) {
        ring_tidy(world);
        ring_move(world);
        for (const orr_box *box = boxes_of(work, boxes, update), *end = box + BOXES; box < end; box++) {
            size_t count = ring_query(ring, box, ring->pool.found);
            contacts += count;
            if (work->restless && count > 0) ring_remove(world, ring->pool.found[0]);
        }
    }
    trial result = {(cpu_us() - start) / work->updates, (double)contacts};
    orr_world_destroy(world);
    free(boxes);
    return result;
}

static inline double left_edge(const plain_roid *roid) {
    return roid->x - roid->radius;
}

static int leftmost_first(const void *a, const void *b) {
    return (left_edge(a) > left_edge(b)) - (left_edge(a) < left_edge(b));
}

static plain_roid *plain_ring(const workload *work) {
    orr_world *world = ring_world(work);
    plain_roid *roids = mem_alloc((size_t)work->count, sizeof *roids);
    for (size_t i = 0; i < (size_t)work->count; i++) {
        const roid *roid = &world->ring.rows[i];
        roids[i] = (plain_roid){roid->x, roid->y, roid->radius, true};
        if (left_edge(&roids[i]) >= work->width - RADIUS_MAX) roids[i].x -= work->width;
    }
    qsort(roids, (size_t)work->count, sizeof *roids, leftmost_first);
    orr_world_destroy(world);
    return roids;
}

static inline bool touches(const plain_roid *roid, const orr_box *box) {
    return roid->x + roid->radius >= box->min_x && roid->x - roid->radius <= box->max_x &&
           roid->y + roid->radius >= box->min_y && roid->y - roid->radius <= box->max_y && roid->live;
}

typedef struct plain_ring_state {
    plain_roid *roids;
    size_t count, head; /* The head is the leftmost roid of the circular buffer. */
    double width;
} plain_ring_state;

static void move_every_roid(plain_ring_state *ring) {
    for (size_t i = 0; i < ring->count; i++) ring->roids[i].x += 1;
    for (;;) {
        size_t last = (ring->head ? ring->head : ring->count) - 1;
        if (ring->roids[last].x - ring->roids[last].radius < ring->width - RADIUS_MAX) return;
        ring->roids[last].x -= ring->width;
        ring->head = last;
    }
}

static size_t test_every_roid(const plain_ring_state *ring, const orr_box *box, uint32_t *slots) {
    size_t found = 0;
    for (size_t slot = 0; slot < ring->count; slot++)
        if (touches(&ring->roids[slot], box)) slots[found++] = (uint32_t)slot;
    return found;
}

static inline const plain_roid *nth_from_left(const plain_ring_state *ring, size_t rank) {
    return &ring->roids[ring->head + rank < ring->count ? ring->head + rank : ring->head + rank - ring->count];
}

static size_t guess_and_walk(const plain_ring_state *ring, const orr_box *box, uint32_t *slots) {
    double from = box->min_x - 2 * RADIUS_MAX;
    size_t rank = (size_t)(from / ring->width * (double)ring->count), found = 0;
    while (rank > 0 && left_edge(nth_from_left(ring, rank)) >= from) rank--;
    for (; rank < ring->count && left_edge(nth_from_left(ring, rank)) <= box->max_x; rank++)
        if (touches(nth_from_left(ring, rank), box))
            slots[found++] = (uint32_t)(nth_from_left(ring, rank) - ring->roids);
    return found;
}

static trial run_plain(const workload *work, size_t query(const plain_ring_state *, const orr_box *, uint32_t *)) {
    plain_ring_state ring = {plain_ring(work), (size_t)work->count, 0, work->width};
    orr_box *boxes = place_boxes(work);
    uint32_t *slots = mem_alloc(ring.count, sizeof *slots);
    size_t contacts = 0;
    double start = cpu_us();
    for (int update = 0; update < work->updates; update++) {
        move_every_roid(&ring);
        for (const orr_box *box = boxes_of(work, boxes, update), *end = box + BOXES; box < end; box++) {
            size_t count = query(&ring, box, slots);
            contacts += count;
            if (work->restless && count > 0) ring.roids[slots[0]].live = false;
        }
    }
    trial result = {(cpu_us() - start) / work->updates, (double)contacts};
    free(ring.roids);
    free(boxes);
    free(slots);
    return result;
}

static trial run_every_roid(const void *work) {
    return run_plain(work, test_every_roid);
}

static trial run_circular(const void *work) {
    return run_plain(work, guess_and_walk);
}

void bench_ring(void) {
    static const workload small = {1500, 61500, 10000, false}, large = {1e6, 62500, 500, true};
    side ours = {"ours", run_ours}, circular = {"circular buffer", run_circular};
    compare((comparison){"Ring, 1,500 roids", "µs an update", &small, ours, {"test every roid", run_every_roid}, 150});
    compare((comparison){"Ring, 1,500 roids", "µs an update", &small, ours, circular, 10});
    compare((comparison){"Ring, a million roids, breaking", "µs an update", &large, ours, circular, 100});
}
