#include "host/headroom.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <uv.h>

#include "base/error.h"
#include "base/memory.h"

#define MIB ((uint64_t)1 << 20)
/* Enough for a thread's stack and a mode's whole allowance. */
#define MARGIN_RESERVED_BYTES (48 * MIB)
#define MARGIN_FILLED_BYTES (8 * MIB)
#define WORLD_BASE_BYTES MIB
#define LEVEL_BYTES_PER_BYTE 40 /* Of its text, as walls and again in a keyframe. */

/* The tunables that size a world. A test measures each of them, and looks for any that is missing. */
static const struct {
    const char *key;
    uint64_t bytes_each;
    bool filled; /* A capacity costs nothing until it is used. A count does, and again in every keyframe. */
} sizes[] = {
    {"ship.capacity", 2048},         {"ship.bullet_capacity", 320},  {"orbs.capacity", 320},
    {"debris.capacity", 256},        {"world.actor_capacity", 768},  {"ring.count", 384, true},
    {"asteroids.count", 2048, true}, {"terrain.pieces", 2048, true}, {"terrain.floaters", 2048, true},
};

static void add(memory_need *need, size_t row, orr_value count) {
    double items = count.type == ORR_INT ? (double)count.integer : count.type == ORR_REAL ? count.real : 0;
    uint64_t bytes = (uint64_t)items * sizes[row].bytes_each;
    need->reserved_bytes += bytes;
    if (sizes[row].filled) need->filled_bytes += bytes;
}

static void add_levels(memory_need *need, orr_value levels) {
    uint64_t largest = 0;
    for (size_t i = 0; levels.type == ORR_TEXTS && i < levels.count; i++)
        if (strlen(levels.texts[i]) > largest) largest = strlen(levels.texts[i]);
    need->reserved_bytes += largest * LEVEL_BYTES_PER_BYTE;
    need->filled_bytes += largest * LEVEL_BYTES_PER_BYTE;
}

void memory_need_add_world(memory_need *need, const orr_config *config) {
    need->reserved_bytes += WORLD_BASE_BYTES;
    need->filled_bytes += WORLD_BASE_BYTES;
    add_levels(need, orr_config_get(config, "map.levels"));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) add(need, i, orr_config_get(config, sizes[i].key));
}

void memory_need_add_change(memory_need *need, const orr_config *config, const char *key, orr_value value) {
    if (strcmp(key, "map.levels") == 0) add_levels(need, value);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (strcmp(key, sizes[i].key) != 0 || !orr_config_allows(config, key, value)) continue;
        double wanted = value.type == ORR_INT ? (double)value.integer : value.real;
        if (wanted > orr_config_number(config, key)) add(need, i, value);
    }
}

static bool can_reserve(uint64_t bytes) {
    void *probe = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

/* libuv reads a version 2 control group only from its release 1.45, and Debian 12 has 1.44. */
static uint64_t container_limit_bytes(void) {
    char text[32] = "";
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    if (!file) return uv_get_constrained_memory();
    uint64_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return limit;
}

static bool can_fill(uint64_t bytes) {
    uint64_t limit = uv_get_total_memory(), container = container_limit_bytes();
    if (container > 0 && container < limit) limit = container;
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    return limit == 0 || resident + bytes <= limit;
}

bool headroom_check(memory_need need, orr_error *error) {
    if (need.reserved_bytes == 0) return true;
    uint64_t reserved = need.reserved_bytes + MARGIN_RESERVED_BYTES, filled = need.filled_bytes + MARGIN_FILLED_BYTES;
    if (!can_reserve(reserved))
        return FAIL(error, "not enough memory: it needs %" PRIu64 " MiB of address space to be free (see ulimit -v)",
                    reserved / MIB);
    return can_fill(filled) ||
           FAIL(error, "not enough memory: it needs %" PRIu64 " MiB to be free in this machine or container",
                filled / MIB);
}

bool headroom_check_world(const orr_config *config, orr_error *error) {
    memory_need need = {0};
    memory_need_add_world(&need, config);
    return headroom_check(need, error);
}
