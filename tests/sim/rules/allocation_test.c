/* The linker sends the library's calls to the allocator through here: see meson.build. */
#include "tests/sim/rules/brawl.h"

TestSuite(allocation, .timeout = TIMEOUT_S);

static size_t allocations, bytes;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    bytes += size;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    bytes += count * size;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    allocations++;
    bytes += size;
    return __real_realloc(memory, size);
}

/* One bit for each. */
static uint32_t event_types_of(const orr_world *world) {
    orr_events events = orr_world_events(world);
    uint32_t types = 0;
    for (size_t i = 0; i < events.count; i++) types |= 1U << events.items[i].type;
    return types;
}

Test(allocation, an_ordinary_tick_allocates_nothing) {
    stage *s = brawl_start();
    cr_assert_gt(allocations, 0, "the allocator is not being watched");
    uint32_t seen = 0;
    for (int tick = 0; tick < 7200; tick++) {
        brawl_queue_inputs(s);
        allocations = 0;
        orr_world_step(s->world, s->commands, s->queued, NULL);
        orr_world_hash(s->world);
        s->queued = 0;
        uint32_t happened = event_types_of(s->world);
        seen |= happened;
        /* A compression makes the ring larger, so it is no ordinary tick. */
        if (happened >> ORR_EVENT_COMPRESS & 1) continue;
        if (allocations > 0) cr_assert_fail("tick %d allocated %zu times", tick, allocations);
    }
    for (orr_event_type type = ORR_EVENT_PICKUP; type <= ORR_EVENT_COMPRESS; type++) {
        cr_assert(seen >> type & 1, "the brawl had no %s", orr_event_schema(type)->name);
    }
}

static size_t bytes_to_play(const char *settings) {
    size_t before = bytes;
    stage_step(stage_copy(stage_empty("actors.grunt.move=chase %s", settings)), 2);
    return bytes - before;
}

Test(allocation, an_unused_actor_pool_takes_no_memory) {
    assert_int(bytes_to_play("world.actor_capacity=200000"), bytes_to_play("world.actor_capacity=000000"));
}

Test(allocation, a_horde_allocates_nothing_once_it_is_there) {
    stage *s = stage_empty("actors.grunt.move=chase actors.grunt.fire_rate=1 actors.grunt.xp=5 ship.hp=1e9");
    stage_add_ship(s, 1000, 1000);
    for (int i = 0; i < 300; i++) stage_queue(s, "spawn_actor type=grunt x=1200 y=1000");
    stage_do(s, "input ship=1 fire=true");
    size_t before = allocations;
    for (int tick = 0; tick < 300; tick++) orr_world_step(s->world, NULL, 0, NULL);
    assert_int(allocations, before);
    cr_assert_lt(stage_count(s, ORR_ACTOR), 300);
}
