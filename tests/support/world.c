#include "tests/support/world.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_SIZE 8192

/* Formats the caller's own variable arguments into the array `text`. */
#define FORMAT_INTO(text, format)                                      \
    do {                                                               \
        va_list arguments;                                             \
        va_start(arguments, format);                                   \
        int length = vsnprintf(text, sizeof(text), format, arguments); \
        va_end(arguments);                                             \
        if (length >= TEXT_SIZE) cr_assert_fail("text too long");      \
    } while (0)

/* Keeps every stage reachable, so that tests need not destroy them to satisfy the leak checker. */
static stage *stages;

/* A passing cr_assert sends a message to the runner, which is too slow for loops; hence `if … cr_assert_fail`. */
void assert_near_at(double actual, double expected, double tolerance, const char *what, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance) return;
    cr_assert_fail("%s:%d: %s is %.17g, not %.17g (within %g)", file, line, what, actual, expected, tolerance);
}

stage *stage_of(orr_world *world) {
    stage *created = mem_alloc(1, sizeof *created);
    created->world = world;
    created->next = stages;
    stages = created;
    return created;
}

static stage *stage_from(const char *base, const char *settings) {
    char *all = mem_format("%s %s", base, settings);
    orr_config *config = config_from_text(all);
    free(all);
    orr_error error;
    orr_world *world = orr_world_create(config, &error);
    orr_config_destroy(config);
    cr_assert_not_null(world, "%s", error.message);
    return stage_of(world);
}

stage *stage_empty(const char *settings, ...) {
    char text[TEXT_SIZE];
    FORMAT_INTO(text, settings);
    return stage_from(EMPTY_WORLD, text);
}

stage *stage_default(const char *settings, ...) {
    char text[TEXT_SIZE];
    FORMAT_INTO(text, settings);
    return stage_from("", text);
}

stage *stage_level(const orr_level *level, const char *settings) {
    char *all = mem_format(EMPTY_WORLD " %s", settings);
    orr_config *config = config_from_text(all);
    orr_error error;
    const char *text = orr_level_compile(level, &error);
    cr_assert(text && orr_config_set(config, "map.levels", (orr_value){ORR_TEXTS, 1, .texts = &text}, &error), "%s",
              error.message);
    orr_world *world = orr_world_create(config, &error);
    cr_assert_not_null(world, "%s", error.message);
    orr_config_destroy(config);
    free((void *)text);
    free(all);
    return stage_of(world);
}

stage *stage_tiles(const char *lines, double tile, const char *settings) {
    size_t columns = strcspn(lines, "\n"), rows = (strlen(lines) + 1) / (columns + 1);
    char *cells = mem_alloc(rows, columns);
    for (size_t row = 0; row < rows; row++) memcpy(cells + row * columns, lines + row * (columns + 1), columns);
    orr_level level = {"tiles", (int64_t)fmax((double)columns * tile, ORR_WORLD_SIZE_MIN),
                       (int64_t)fmax((double)rows * tile, ORR_WORLD_SIZE_MIN),
                       &(orr_tiles){cells, columns, rows, tile, tile}, .tiles_count = 1};
    stage *made = stage_level(&level, settings);
    free(cells);
    return made;
}

stage *stage_copy(const stage *stage) {
    orr_state *state = orr_world_save(stage->world);
    orr_error error;
    orr_world *world = orr_world_restore(orr_world_config(stage->world), state, &error);
    orr_state_destroy(state);
    cr_assert_not_null(world, "%s", error.message);
    return stage_of(world);
}

void stage_destroy(stage *stage) {
    struct stage **link = &stages;
    while (*link != stage) link = &(*link)->next;
    *link = stage->next;
    orr_world_destroy(stage->world);
    free(stage->commands);
    free(stage->results);
    free(stage->events);
    arena_free(&stage->memory);
    free(stage);
}

/* ---- Directing ---- */

void stage_queue_command(stage *stage, orr_command command) {
    stage->commands = mem_grow(stage->commands, &stage->command_capacity, stage->queued + 1, sizeof command);
    stage->commands[stage->queued++] = command;
}

static void queue_text(stage *stage, char *commands) {
    for (char *text; (text = strtok_r(commands, ";", &commands));) {
        stage_queue_command(stage, command_from_text(text, &stage->memory));
    }
}

void stage_queue(stage *stage, const char *commands, ...) {
    char text[TEXT_SIZE];
    FORMAT_INTO(text, commands);
    queue_text(stage, text);
}

static void keep_event(stage *stage, orr_event event) {
    if (event.ability) event.ability = arena_text(&stage->memory, event.ability, strlen(event.ability));
    if (event.text) event.text = arena_text(&stage->memory, event.text, strlen(event.text));
    if (event.scores.count > 0) {
        orr_score *scores = arena_alloc(&stage->memory, event.scores.count, sizeof *scores);
        event.scores.items = memcpy(scores, event.scores.items, event.scores.count * sizeof *scores);
    }
    stage->events = mem_grow(stage->events, &stage->event_capacity, stage->event_count + 1, sizeof event);
    stage->events[stage->event_count++] = event;
}

static size_t tick(stage *stage) {
    size_t count = stage->queued;
    stage->queued = 0;
    if (count > 0) {
        stage->command_count = count;
        stage->results = mem_resize(stage->results, count, sizeof *stage->results);
    }
    size_t refusals = orr_world_step(stage->world, stage->commands, count, stage->results);
    orr_events events = orr_world_events(stage->world);
    for (size_t i = 0; i < events.count; i++) keep_event(stage, events.items[i]);
    return refusals;
}

static void tick_accepting_all(stage *stage) {
    if (tick(stage) == 0) return;
    for (size_t i = 0; i < stage->command_count; i++) {
        cr_assert(stage->results[i].accepted, "%s was refused: %s", orr_command_schema(stage->commands[i].type)->name,
                  stage->results[i].error.message);
    }
}

void stage_step(stage *stage, int64_t ticks) {
    stage->event_count = 0;
    for (int64_t i = 0; i < ticks; i++) tick_accepting_all(stage);
}

size_t stage_try(stage *stage) {
    stage->event_count = 0;
    return tick(stage);
}

int64_t stage_do(stage *stage, const char *commands, ...) {
    char text[TEXT_SIZE];
    FORMAT_INTO(text, commands);
    queue_text(stage, text);
    stage_step(stage, 1);
    return stage->results[stage->command_count - 1].id;
}

orr_error stage_refuse(stage *stage, const char *command, ...) {
    char text[TEXT_SIZE];
    FORMAT_INTO(text, command);
    return stage_refuse_command(stage, command_from_text(text, &stage->memory));
}

orr_error stage_refuse_command(stage *stage, orr_command command) {
    const char *name = orr_command_schema(command.type) ? orr_command_schema(command.type)->name : "the command";
    struct stage *twin = stage_copy(stage);
    stage_step(twin, 1);
    stage_queue_command(stage, command);
    cr_assert_eq(stage_try(stage), 1, "%s was accepted", name);
    cr_assert_eq(stage_hash(stage), stage_hash(twin), "%s was refused, yet changed the world", name);
    cr_assert_eq(stage->event_count, twin->event_count, "%s was refused, yet made an event", name);
    cr_assert_str_not_empty(stage->results[0].error.message);
    stage_destroy(twin);
    return stage->results[0].error;
}

int64_t stage_await(stage *stage, orr_event_type type, int64_t ticks_max) {
    stage->event_count = 0;
    size_t checked = 0;
    for (int64_t ticks = 1; ticks <= ticks_max; ticks++) {
        tick_accepting_all(stage);
        for (; checked < stage->event_count; checked++) {
            if (stage->events[checked].type == type) return ticks;
        }
    }
    cr_assert_fail("no %s in %lld ticks", orr_event_schema(type)->name, (long long)ticks_max);
    return 0;
}

int64_t stage_add_ship(stage *stage, double x, double y) {
    long long id = 1;
    while (stage_has(stage, ORR_SHIP, id)) id++;
    stage_do(stage, "join ship=%lld; place_ship ship=%lld x=%.17g y=%.17g", id, id, x, y);
    return id;
}

/* ---- Looking ---- */

size_t stage_count(const stage *stage, orr_kind kind) {
    size_t count = 0;
    orr_entity entity;
    for (size_t slot = 0; slot < orr_world_slots(stage->world, kind); slot++) {
        count += orr_world_entity(stage->world, kind, slot, &entity);
    }
    return count;
}

static bool find_entity(const stage *stage, orr_kind kind, int64_t id, orr_entity *entity) {
    for (size_t slot = 0; slot < orr_world_slots(stage->world, kind); slot++) {
        if (orr_world_entity(stage->world, kind, slot, entity) && entity->id == id) return true;
    }
    return false;
}

bool stage_has(const stage *stage, orr_kind kind, int64_t id) {
    orr_entity entity;
    return find_entity(stage, kind, id, &entity);
}

orr_entity stage_entity(const stage *stage, orr_kind kind, int64_t id) {
    orr_entity entity = {0};
    if (!find_entity(stage, kind, id, &entity)) cr_assert_fail("no %s %lld", orr_kind_name(kind), (long long)id);
    return entity;
}

orr_entity stage_ship(const stage *stage, int64_t id) {
    return stage_entity(stage, ORR_SHIP, id);
}

static int by_id(const void *a, const void *b) {
    int64_t first = ((const orr_entity *)a)->id;
    int64_t second = ((const orr_entity *)b)->id;
    return (first > second) - (first < second);
}

orr_entity *stage_entities(stage *stage, orr_kind kind) {
    size_t slots = orr_world_slots(stage->world, kind);
    orr_entity *entities = arena_alloc(&stage->memory, slots + 1, sizeof *entities);
    size_t count = 0;
    for (size_t slot = 0; slot < slots; slot++) count += orr_world_entity(stage->world, kind, slot, &entities[count]);
    qsort(entities, count, sizeof *entities, by_id);
    return entities;
}

orr_status stage_status(const stage *stage) {
    return orr_world_status(stage->world);
}

uint64_t stage_hash(const stage *stage) {
    return orr_world_hash(stage->world).total;
}

double stage_field(const stage *stage, const char *table, int64_t id, const char *field) {
    const orr_schema *schema = orr_state_schema_find(table);
    const orr_field *column = schema ? orr_schema_find(schema, field) : NULL;
    if (!column) {
        cr_assert_fail("the state has no %s.%s", table, field);
        return NAN;
    }
    orr_state *state = orr_world_save(stage->world);
    orr_value value = {.type = ORR_NONE};
    for (size_t row = 0; row < orr_state_rows(state, schema); row++) {
        if (schema->single || orr_state_get(state, schema, row, orr_schema_field(schema, 0)).integer == id) {
            value = orr_state_get(state, schema, row, column);
        }
    }
    orr_state_destroy(state);
    if (value.type == ORR_BOOL) return value.boolean;
    if (value.type == ORR_INT) return (double)value.integer;
    if (value.type != ORR_REAL) cr_assert_fail("%s[id=%lld].%s is not a number", table, (long long)id, field);
    return value.real;
}

size_t stage_count_events(const stage *stage, orr_event_type type) {
    size_t count = 0;
    for (size_t i = 0; i < stage->event_count; i++) count += stage->events[i].type == type;
    return count;
}

orr_event stage_event(const stage *stage, orr_event_type type, size_t index) {
    size_t seen = 0;
    for (size_t i = 0; i < stage->event_count; i++) {
        if (stage->events[i].type == type && seen++ == index) return stage->events[i];
    }
    cr_assert_fail("only %zu %s events", seen, orr_event_schema(type)->name);
    return (orr_event){0};
}
