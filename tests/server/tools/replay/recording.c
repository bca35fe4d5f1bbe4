#include "tests/server/tools/replay/recording.h"

#include <stdlib.h>

#include "proto/json/script.h"
#include "server/game/replay/writer.h"

enum { PLAYERS = 3, COMMANDS_MAX = 64 };

static const char small_world[] = "{\"world\": {\"width\": 2000, \"height\": 1500}, \"ring\": {\"count\": 12, "
                                  "\"talents\": 2}, \"terrain\": {\"pieces\": 3, \"floaters\": 1}, "
                                  "\"asteroids\": {\"count\": 4}}";

static void apply_config(const char *text, orr_config *config) {
    arena memory = {0};
    problems problems = {0};
    overrides list = {0};
    const json_node *object = json_parse(text, strlen(text), "config", &memory, &problems);
    cr_assert(object && json_read_config(object, NULL, &list, &problems) && overrides_apply(&list, config, &problems),
              "bad config: %s", text);
    overrides_free(&list);
    arena_free(&memory);
}

static script read_script(const char *text) {
    script script = {0};
    problems problems = {0};
    orr_error error = {0};
    if (text && !script_read(text, strlen(text), "script", &script, &problems)) problems_to_error(&problems, &error);
    cr_assert_eq(problems.count, 0, "%s", error.message);
    return script;
}

static size_t add_lines(const script *script, int64_t tick, orr_command *commands, size_t count) {
    for (size_t i = 0; i < script->count; i++)
        if (script->lines[i].tick == tick) commands[count++] = script->lines[i].command;
    return count;
}

/* Each player changes course at a pace of its own, and not always in every field. */
static size_t add_players(int64_t tick, orr_command *commands) {
    size_t count = 0;
    for (int64_t ship = 1; ship <= PLAYERS; ship++) {
        if (tick > 0 && tick % (5 * ship) != 0) continue;
        orr_command command = orr_command_new(tick == 0 ? ORR_CMD_JOIN : ORR_CMD_INPUT);
        command.ship = ship;
        if (tick == 0) memcpy(command.join.name, (char[]){'p', (char)('0' + ship), 0}, 3);
        if (tick > 0)
            command.input = (orr_input){tick / 40 * 53 * ship % 255 - 127, tick / 70 * 91 % 255 - 127,
                                        tick * 397 * ship % 65536, tick / 30 % 2 == 0, false};
        commands[count++] = command;
    }
    return count;
}

static orr_world *create_world(const char *settings) {
    orr_config *config = orr_config_create();
    apply_config(small_world, config);
    if (settings) apply_config(settings, config);
    orr_error error;
    orr_world *world = orr_world_create(config, &error);
    cr_assert_not_null(world, "%s", error.message);
    orr_config_destroy(config);
    return world;
}

const char *record(const char *name, recording plan) {
    const char *path = temp_path(name);
    orr_world *world = create_world(plan.config);
    script shown = read_script(plan.script), hidden = read_script(plan.hidden);
    replay_writer *writer = NULL;
    orr_error error;
    for (int64_t tick = 0;; tick++) {
        if (tick == plan.unrecorded_ticks) {
            writer = replay_writer_open(path, world, (orrlog_mode_saver){0}, &(orrlog_note){"room", "test"}, 1, &error);
            cr_assert_not_null(writer, "%s", error.message);
            if (plan.keyframe_interval) replay_writer_set_keyframe_interval(writer, plan.keyframe_interval);
        }
        if (tick == plan.unrecorded_ticks + plan.ticks) break;
        orr_command commands[COMMANDS_MAX];
        orr_result results[COMMANDS_MAX];
        size_t logged = add_lines(&shown, tick, commands, add_players(tick, commands));
        size_t count = add_lines(&hidden, tick, commands, logged);
        orr_world_step(world, commands, count, results);
        match step = {world, .commands = commands, .results = results, .count = logged};
        cr_assert(!writer || replay_writer_log(writer).write(writer, &step, &error), "%s", error.message);
    }
    cr_assert(replay_writer_finish(writer, world, &error), "%s", error.message);
    script_free(&shown);
    script_free(&hidden);
    orr_world_destroy(world);
    return path;
}

outcome expect_exit(int code, const char *const *words) {
    outcome result = process_run(words, NULL);
    cr_assert_eq(result.code, code, "%s exited with %d, not %d:\n%.2000s%s", words[1], result.code, code, result.out,
                 result.err);
    return result;
}

static const json_node *child_of(const json_node *node, const char *name) {
    if (!node || node->type != JSON_ARRAY) return json_member(node, name);
    const json_node *item = node->first;
    for (long index = strtol(name, NULL, 10); item && index > 0; index--) item = item->next;
    return item;
}

const char *json_at(const char *text, const char *path) {
    arena memory = {0};
    problems problems = {0};
    const json_node *node = json_parse(text, strlen(text), "output", &memory, &problems);
    cr_assert_eq(problems.count, 0, "not JSON: %s", text);
    for (char *rest = arena_text(&memory, path, strlen(path)); rest;) node = child_of(node, strsep(&rest, "."));
    cr_assert_not_null(node, "no %s in %s", path, text);
    buffer value = {0};
    json_write_node(&(json_writer){.out = &value}, NULL, node);
    const char *result = text_of("%s", node->type == JSON_TEXT ? node->text : buffer_text(&value));
    buffer_free(&value);
    arena_free(&memory);
    return result;
}

buffer bytes_of(const char *path) {
    size_t size;
    const char *contents = file_contents(path, &size);
    buffer bytes = {0};
    buffer_append(&bytes, contents, size);
    return bytes;
}

size_t list_blocks(const char *path, replay_block *blocks, size_t capacity) {
    orr_error error;
    replay_log *log = replay_log_open(path, REPLAY_INTACT, NULL, &error);
    cr_assert_not_null(log, "%s", error.message);
    size_t count = 0;
    for (uint64_t offset = ORRLOG_PREAMBLE_SIZE; offset < log->end_offset; offset = blocks[count++].next_offset) {
        cr_assert_lt(count, capacity);
        cr_assert(replay_log_block(log, offset, &blocks[count], &error));
    }
    replay_log_close(log);
    return count;
}
