/* A stage is a world under test, directed in short texts that the library's own schemas interpret:
 *
 *     stage *s = stage_empty("orbs.magnet_range=150 ship.pvp=true");
 *     stage_add_ship(s, 1000, 1000);
 *     int64_t orb = stage_do(s, "spawn_orb x=%g y=1000 amount=5", 1100.0);
 *     stage_step(s, 60);
 *     cr_assert_eq(stage_event(s, ORR_EVENT_PICKUP, 0).target, orb);
 *
 * Commands are separated by semicolons. Lists are written `level_costs=5,10` and `verts=0,0/10,0/0,10`, and a tunable
 * is changed with `set orbs.drag=1`. Whatever goes wrong fails the test, so callers have nothing to check. */
#pragma once

#include "base/memory.h"
#include "sim/orrery.h"

#include <criterion/criterion.h>
#include <math.h>

/* So that "" can stand for no settings. */
#pragma GCC diagnostic ignored "-Wformat-zero-length"

#define STAGE_FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

#define assert_near(actual, expected, tolerance) \
    assert_near_at(actual, expected, tolerance, #actual, __FILE__, __LINE__)
/* Equal but for rounding. */
#define assert_real(actual, expected) assert_near(actual, expected, 1e-9)
/* Equal, for any integers that a double holds. Unlike cr_assert_eq, a failure shows both values. */
#define assert_int(actual, expected) \
    assert_near_at((double)(actual), (double)(expected), 0, #actual, __FILE__, __LINE__)
void assert_near_at(double actual, double expected, double tolerance, const char *what, const char *file, int line);

/* Settings that leave a world with no terrain, ring or asteroids. */
#define EMPTY_WORLD "terrain.pieces=0 terrain.floaters=0 ring.count=0 ring.talents=0 asteroids.count=0"

/* The defaults with "key=value key=value…" applied, where "revision=2" chooses the rules. The caller destroys it. */
orr_config *config_from_text(const char *settings);
/* One command, whose fields must be in range. Lists and texts live in `memory`. */
orr_command command_from_text(const char *text, arena *memory);

typedef struct stage {
    orr_world *world;
    /* Of the last tick that had commands: those commands as resolved, and what came of each. */
    orr_command *commands;
    orr_result *results;
    size_t command_count;
    /* Of every tick of the last call that stepped. */
    orr_event *events;
    size_t event_count;

    size_t queued, command_capacity, event_capacity;
    arena memory;
    struct stage *next;
} stage;

/* A stage lasts until the test ends, unless destroyed sooner. */
stage *stage_empty(const char *settings, ...) STAGE_FORMAT(1) __attribute__((returns_nonnull));
stage *stage_default(const char *settings, ...) STAGE_FORMAT(1) __attribute__((returns_nonnull));
/* Takes over `world`. */
stage *stage_of(orr_world *world) __attribute__((returns_nonnull));
/* An empty world on a level; and on one of square tiles, drawn as lines of equal length such as "###\n#.#\n###". */
stage *stage_level(const orr_level *level, const char *settings) __attribute__((returns_nonnull));
stage *stage_tiles(const char *lines, double tile, const char *settings) __attribute__((returns_nonnull));
/* A second world, by way of save and restore. */
stage *stage_copy(const stage *stage) __attribute__((returns_nonnull));
void stage_destroy(stage *stage);

/* Adds commands for the next tick. */
void stage_queue(stage *stage, const char *commands, ...) STAGE_FORMAT(2);
void stage_queue_command(stage *stage, orr_command command);
/* Simulates `ticks`, the first with the queued commands, all of which must be accepted. */
void stage_step(stage *stage, int64_t ticks);
/* One tick in which commands may be refused. Returns how many were. */
size_t stage_try(stage *stage);
/* Queues and steps one tick. Returns the id that the last command created. */
int64_t stage_do(stage *stage, const char *commands, ...) STAGE_FORMAT(2);
/* Steps one tick with a command that must be refused, and must leave the same hash as a tick without it. */
orr_error stage_refuse(stage *stage, const char *command, ...) STAGE_FORMAT(2);
orr_error stage_refuse_command(stage *stage, orr_command command);
/* Steps up to and including the first tick with such an event, and returns the number of ticks. */
int64_t stage_await(stage *stage, orr_event_type type, int64_t ticks_max);
/* Takes one tick: a ship at rest, with the lowest free id. */
int64_t stage_add_ship(stage *stage, double x, double y);

size_t stage_count(const stage *stage, orr_kind kind);
bool stage_has(const stage *stage, orr_kind kind, int64_t id);
orr_entity stage_entity(const stage *stage, orr_kind kind, int64_t id);
orr_entity stage_ship(const stage *stage, int64_t id);
/* All stage_count of them, in id order. The array lasts as long as the stage. */
orr_entity *stage_entities(stage *stage, orr_kind kind) __attribute__((returns_nonnull));
orr_status stage_status(const stage *stage);
uint64_t stage_hash(const stage *stage);
/* A number or bool of the saved state. `id` is ignored for a table with a single row. */
double stage_field(const stage *stage, const char *table, int64_t id, const char *field);

size_t stage_count_events(const stage *stage, orr_event_type type);
/* The first of its type is 0. */
orr_event stage_event(const stage *stage, orr_event_type type, size_t index);
