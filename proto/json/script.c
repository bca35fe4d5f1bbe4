#include "proto/json/script.h"

#include <inttypes.h>
#include <stdlib.h>

#include "proto/json/value.h"

static const orr_field any_count = {.type = ORR_INT, .max = (double)ORR_INT_MAX};

typedef struct script_reader {
    script *script;
    problems *problems;
    size_t lines_seen;
    int64_t tick;            /* Of the line before. */
    place untimed, backward; /* The first line without a tick, and the first with an earlier one than the last. */
} script_reader;

/* Takes whatever a config file may hold, so that one can be pasted in. */
static void read_config(const json_node *config, script *script, problems *problems) {
    static const char *const other_keys[] = {"$schema", "bots", "mode", "server", "rooms", NULL};
    json_read_config(config, other_keys, &script->config, problems);
    const json_node *bots = json_member(config, "bots");
    const json_node *server = json_member(config, "server"), *rooms = json_member(config, "rooms");
    orr_value value;
    if (bots && json_read_value(bots, &any_count, "bots", NULL, &value, problems)) script->bots = value.integer;
    if (server || rooms) script->for_server = (server ? server : rooms)->key_place;
}

static void read_opening(script_reader *reader, const json_node *object) {
    static const char *const keys[] = {"config", "state", "ticks", "rules_revision", "mode", NULL};
    script *script = reader->script;
    script->opening = object->place;
    json_expect_keys(object, keys, reader->problems);
    const json_node *config = json_member(object, "config"), *state = json_member(object, "state");
    const json_node *ticks = json_member(object, "ticks");
    if (config) read_config(config, script, reader->problems);
    const json_node *mode = json_member(json_member(object, "mode") ? object : config, "mode");
    if (mode && json_expect(mode, JSON_TEXT, "mode", reader->problems))
        script->mode = arena_text(&script->arena, mode->text, strlen(mode->text));
    if (state && json_read_dump(state, &script->start, reader->problems)) {
        script->revision = orr_config_revision(script->start.config);
        reader->tick = script->start.tick;
    }
    json_read_revision(object, &script->revision, reader->problems);
    if (script->start.config && script->revision != orr_config_revision(script->start.config))
        problems_add(reader->problems, object->place, "rules_revision is not the same as the state's");
    orr_value value;
    if (ticks && json_read_value(ticks, &any_count, "ticks", NULL, &value, reader->problems))
        script->ticks = value.integer;
}

static bool read_tick(script_reader *reader, const json_node *object, bool is_command) {
    const script *script = reader->script;
    const json_node *node = json_member(object, "tick");
    orr_value value = {.integer = reader->tick};
    if (!node && !reader->untimed.line) reader->untimed = object->place;
    if (node && !json_read_value(node, &any_count, "tick", NULL, &value, reader->problems)) return false;
    place place = (node ? node : object)->place;
    int64_t tick = value.integer, end = script->start.tick + script->ticks;
    if (tick < script->start.tick)
        return PROBLEM(reader->problems, place, "tick %" PRId64 " is before the state's tick, %" PRId64, tick,
                       script->start.tick);
    if (script->ticks >= 0 && tick + is_command > end)
        return PROBLEM(reader->problems, place,
                       "this line would never run, because \"ticks\" ends the script at tick %" PRId64, end);
    if (tick < reader->tick && !reader->backward.line) reader->backward = object->place;
    reader->tick = tick;
    return true;
}

static bool read_command(const script_reader *reader, const json_node *object, orr_command *command) {
    static const char *const other_keys[] = {"tick", "by_mode", NULL};
    orr_command_type type;
    if (!json_read_command_type(object, &type, reader->problems)) return false;
    *command = orr_command_new_at(type, reader->script->revision);
    return json_read_command_fields(object, other_keys, &reader->script->arena, command, reader->problems);
}

static void read_timed_line(script_reader *reader, const json_node *object, bool is_command) {
    script *script = reader->script;
    bool ok = read_tick(reader, object, is_command);
    script_line line = {.tick = reader->tick, .place = object->place};
    if (is_command) {
        ok &= read_command(reader, object, &line.command);
        const json_node *by_mode = json_member(object, "by_mode");
        line.by_mode = by_mode && json_expect(by_mode, JSON_BOOL, "by_mode", reader->problems) && by_mode->boolean;
    } else {
        expectation *expectation = arena_alloc(&script->arena, 1, sizeof *expectation);
        ok &= json_read_expectation(object, &script->arena, expectation, reader->problems);
        line.expectation = expectation;
    }
    if (!ok) return;
    script->lines = mem_grow(script->lines, &script->capacity, script->count + 1, sizeof line);
    script->lines[script->count++] = line;
}

static void read_line(script_reader *reader, const json_node *object) {
    bool first = reader->lines_seen++ == 0;
    if (!json_expect(object, JSON_OBJECT, "a line of a script", reader->problems)) return;
    bool is_command = json_member(object, "cmd");
    bool opens = json_member(object, "config") || json_member(object, "state") || json_member(object, "ticks") ||
                 json_member(object, "rules_revision") || json_member(object, "mode") || (first && object->count == 0);
    if (is_command || json_member(object, "expect"))
        read_timed_line(reader, object, is_command);
    else if (json_member(object, "hash"))
        problems_add(reader->problems, object->place, "this is a dump; to start from it, write {\"state\": DUMP}");
    else if (opens && first)
        read_opening(reader, object);
    else if (opens)
        problems_add(reader->problems, object->place, "config, state and ticks belong in a script's first line");
    else
        problems_add(reader->problems, object->place, "a line needs \"cmd\" or \"expect\"");
}

/* A script saved as one JSON array reads the same as its lines. */
static void take_value(const json_node *value, void *reader) {
    if (value->type != JSON_ARRAY) {
        read_line(reader, value);
        return;
    }
    for (const json_node *item = value->first; item; item = item->next) read_line(reader, item);
}

static int by_tick_then_place(const void *a, const void *b) {
    const script_line *first = a, *second = b;
    if (first->tick != second->tick) return first->tick < second->tick ? -1 : 1;
    return place_order(first->place, second->place);
}

bool script_read(const void *bytes, size_t size, const char *source, script *script, problems *problems) {
    *script = (struct script){.opening = {source}, .revision = orr_rules_revision(), .bots = -1, .ticks = -1};
    size_t known = problems->count;
    script_reader reader = {.script = script, .problems = problems};
    json_parse_each(bytes, size, source, take_value, &reader, problems);
    if (reader.backward.line && reader.untimed.line)
        problems_add(problems, reader.untimed, "this line needs a tick, because line %" PRIu32 " is out of tick order",
                     reader.backward.line);
    if (reader.backward.line && script->count > 1)
        qsort(script->lines, script->count, sizeof *script->lines, by_tick_then_place);
    return problems->count == known;
}

void script_free(script *script) {
    overrides_free(&script->config);
    dump_free(&script->start);
    free(script->lines);
    arena_free(&script->arena);
    *script = (struct script){0};
}

void script_write_opening(buffer *out, orr_world *world, bool with_state, const buffer *mode_saved, int64_t ticks) {
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_int(&json, "rules_revision", orr_config_revision(orr_world_config(world)));
    json_int(&json, "ticks", ticks);
    json_begin_object(&json, "config");
    json_write_config(&json, orr_world_config(world));
    json_int(&json, "bots", 0); /* Their inputs follow, and a config file's bots would take over the ships. */
    json_end_object(&json);
    if (with_state) json_write_dump(&json, "state", world, mode_saved);
    json_end_object(&json);
    json_end_line(&json);
}

static void write_command(buffer *out, int64_t tick, const orr_command *command, bool by_mode) {
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_int(&json, "tick", tick);
    json_write_command(&json, command);
    if (by_mode) json_bool(&json, "by_mode", true);
    json_end_object(&json);
    json_end_line(&json);
}

void script_write_command(buffer *out, int64_t tick, const orr_command *command) {
    write_command(out, tick, command, false);
}

void script_write_mode_command(buffer *out, int64_t tick, const orr_command *command) {
    write_command(out, tick, command, true);
}
