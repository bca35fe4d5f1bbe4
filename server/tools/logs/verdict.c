#include "server/tools/logs/verdict.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "host/flags.h"
#include "server/tools/logs/child.h"

bool find_keyframe(const replay_log *log, replay_mark *mark, int64_t tick, int64_t tick_max, bool *found,
                   orr_error *error) {
    for (*found = true; *found && (mark->offset == 0 || mark->tick < tick);)
        if (!replay_log_next_mark(log, mark, tick_max, found, error)) return false;
    return true;
}

replay_status recorded_world_at(const replay_log *log, int64_t tick, orrlog_keyframe *world, orr_error *error) {
    replayer *replayer = replay_attach(log);
    replay_status status = replay_seek(replayer, tick, error);
    if (status == REPLAY_OK) *world = orrlog_keyframe_take(replay_world(replayer));
    replay_close(replayer);
    return status;
}

bool parse_dump(const buffer *text, const char *source, dump *dump, problems *problems) {
    arena memory = {0};
    const json_node *object = json_parse(text->data, text->size, source, &memory, problems);
    bool read = object && json_read_dump(object, dump, problems);
    arena_free(&memory);
    return read;
}

/* Carries on through divergences, which are the point here. */
static bool play_to(replayer *replayer, int64_t tick, orr_error *error) {
    while (orr_world_tick(replay_world(replayer)) < tick)
        if (replay_step(replayer, error) == REPLAY_FAILED) return false;
    return true;
}

static void compare_with(replay_verdict *verdict, replayer *replayer, const char *when, side expected) {
    explanation *out = &verdict->explanation;
    orr_world *world = replay_world(replayer);
    orr_state *state = orr_world_save(world);
    side actual = {"this build", orr_world_config(world), state};
    char heading[96];
    snprintf(heading, sizeof heading, "At tick %" PRId64 "%s", orr_world_tick(world), when);
    json_writer json = explanation_json(out);
    json_int(&json, "compared_at", orr_world_tick(world));
    size_t count = explain_states(out, heading, expected, actual, verdict->divergence.systems);
    if (count + explain_configs(out, expected, actual) == 0)
        buffer_format(&out->text, "%s: no field differs, so %s.\n", heading,
                      orr_world_tick(world) > verdict->divergence.tick
                          ? "the difference has passed or only the hash has changed"
                          : "only the hash has changed");
    orr_state_destroy(state);
}

static bool ask_for_dump(const char *program, const char *path, int64_t tick, dump *dump, orr_error *error) {
    char tick_text[24];
    snprintf(tick_text, sizeof tick_text, "%" PRId64, tick);
    const char *words[] = {program, "dump", "--tick", tick_text, "--", path, NULL};
    buffer out = {0};
    int code;
    bool ok = child_run(words, &out, NULL, &code, error);
    if (ok && code == EXIT_DIFFERENT) ok = FAIL(error, "%s does not pass this log either", program);
    if (ok && code != EXIT_OK) ok = FAIL(error, "'%s dump' failed with status %d", program, code);
    problems problems = {0};
    if (ok && !(ok = parse_dump(&out, program, dump, &problems))) problems_to_error(&problems, error);
    problems_free(&problems);
    buffer_free(&out);
    return ok;
}

static bool compare_against(replay_verdict *verdict, replayer *replayer, const char *program) {
    dump theirs;
    orr_error error;
    if (!ask_for_dump(program, replay_source(replayer)->path, verdict->divergence.tick, &theirs, &error)) {
        buffer_format(&verdict->explanation.text, "--against gave nothing to compare: %s.\n", error.message);
        return false;
    }
    compare_with(verdict, replayer, "", (side){"--against", theirs.config, theirs.state});
    dump_free(&theirs);
    return true;
}

static bool compare_at_keyframe(replay_verdict *verdict, replayer *replayer, orr_error *error) {
    const replay_log *log = replay_source(replayer);
    replay_mark mark = verdict->mark;
    bool found;
    if (!find_keyframe(log, &mark, verdict->divergence.tick, log->last_tick, &found, error)) return false;
    if (!found) {
        buffer_append_text(&verdict->explanation.text, "No keyframe follows, so the log cannot say what differs.\n");
        return true;
    }
    replay_cursor *cursor = replay_cursor_create(log);
    orrlog_keyframe keyframe = {0};
    bool ok = play_to(replayer, mark.tick, error) && replay_cursor_keyframe(cursor, mark, &keyframe, error);
    if (ok) compare_with(verdict, replayer, ", the next keyframe", (side){"recorded", keyframe.config, keyframe.state});
    orrlog_keyframe_free(&keyframe);
    replay_cursor_destroy(cursor);
    return ok;
}

static bool explain(replay_verdict *verdict, replayer *replayer, const char *against, orr_error *error) {
    int64_t tick = verdict->divergence.tick;
    if (replay_start(replayer, verdict->mark, error) == REPLAY_FAILED || !play_to(replayer, tick, error)) return false;
    bool compared = against && compare_against(verdict, replayer, against);
    if (!compared && !compare_at_keyframe(verdict, replayer, error)) return false;
    explain_commands(&verdict->explanation, "The commands just before", "commands", replay_source(replayer), tick);
    if (!against)
        buffer_format(&verdict->explanation.text,
                      "For the values at tick %" PRId64 " itself, add --against with a build that passes.\n", tick);
    return true;
}

void verdict_explain(replay_verdict *verdict, const char *path, const char *against) {
    orr_error error;
    replay_log *log = replay_log_open(path, REPLAY_INTACT, NULL, &error);
    replayer *replayer = log ? replay_attach(log) : NULL;
    if (!replayer || !explain(verdict, replayer, against, &error))
        buffer_format(&verdict->explanation.text, "It cannot be explained: %s.\n", error.message);
    replay_close(replayer);
    replay_log_close(log);
}
