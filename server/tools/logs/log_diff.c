#include "server/tools/logs/log_diff.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"

typedef struct pair {
    const replay_log *logs[2];
    int64_t from, to;           /* The ticks that both have. */
    replay_divergence state;    /* Where the recorded checks first differ; a tick of -1 for nowhere. */
    int64_t first_command_tick; /* The same for the commands. */
    explanation *out;
} pair;

static bool commands_equal(const orr_command *a, const orr_command *b) {
    const orr_schema *schema = orr_command_schema(a->type);
    for (size_t i = 0; a->type == b->type && i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        if (!orr_value_equal(orr_command_get(a, field), orr_command_get(b, field))) return false;
    }
    return a->type == b->type;
}

static void compare_steps(pair *pair, const orrlog_tick steps[2]) {
    bool same = steps[0].command_count == steps[1].command_count;
    for (size_t i = 0; same && i < steps[0].command_count; i++)
        same = commands_equal(&steps[0].commands[i], &steps[1].commands[i]);
    if (!same && pair->first_command_tick < 0) pair->first_command_tick = steps[0].tick;

    const orrlog_header *a = &pair->logs[0]->header, *b = &pair->logs[1]->header;
    uint32_t systems = 0;
    for (size_t i = 0; i < a->system_count; i++)
        for (size_t j = 0; j < b->system_count; j++)
            if (a->systems[i] == b->systems[j] && steps[0].checks[i] != steps[1].checks[j])
                systems |= UINT32_C(1) << a->systems[i];
    if (systems) systems &= replay_state_systems();
    if (systems) pair->state = (replay_divergence){steps[0].tick + 1, systems};
}

static bool scan(pair *pair, orr_error *error) {
    replay_cursor *cursors[] = {replay_cursor_create(pair->logs[0]), replay_cursor_create(pair->logs[1])};
    bool ok =
        replay_cursor_skip_to(cursors[0], pair->from, error) && replay_cursor_skip_to(cursors[1], pair->from, error);
    for (int64_t tick = pair->from; ok && tick < pair->to && pair->state.tick < 0; tick++) {
        orrlog_tick steps[2];
        ok = replay_cursor_next(cursors[0], &steps[0], error) && replay_cursor_next(cursors[1], &steps[1], error);
        if (ok) compare_steps(pair, steps);
    }
    replay_cursor_destroy(cursors[0]);
    replay_cursor_destroy(cursors[1]);
    return ok;
}

static replay_status load_both(const pair *pair, int64_t tick, orrlog_keyframe worlds[2], orr_error *error) {
    orrlog_keyframe_free(&worlds[0]);
    orrlog_keyframe_free(&worlds[1]);
    replay_status status = recorded_world_at(pair->logs[0], tick, &worlds[0], error);
    return status == REPLAY_OK ? recorded_world_at(pair->logs[1], tick, &worlds[1], error) : status;
}

/* A log that another build made still holds that build's world in its next keyframe. */
static replay_status load_at_keyframe(const pair *pair, orrlog_keyframe worlds[2], orr_error *error) {
    for (size_t i = 0; i < 2; i++) {
        replay_mark mark = replay_log_first_mark(pair->logs[i]);
        bool found;
        if (!find_keyframe(pair->logs[i], &mark, pair->state.tick, pair->to, &found, error)) return REPLAY_FAILED;
        replay_status status = found ? load_both(pair, mark.tick, worlds, error) : REPLAY_DIVERGED;
        if (status != REPLAY_DIVERGED) return status;
    }
    return REPLAY_DIVERGED;
}

static side side_of(const orrlog_keyframe worlds[2], size_t index) {
    return (side){index == 0 ? "A" : "B", worlds[index].config, worlds[index].state};
}

static replay_status explain_state(pair *pair, orrlog_keyframe worlds[2], orr_error *error) {
    explain_place(pair->out, pair->state.tick, pair->state.systems);
    replay_status status = load_both(pair, pair->state.tick, worlds, error);
    if (status == REPLAY_DIVERGED) {
        buffer_format(&pair->out->text, "This build cannot show that tick: %s.\n", error->message);
        status = load_at_keyframe(pair, worlds, error);
    }
    if (status == REPLAY_FAILED) return status;
    if (status == REPLAY_OK) {
        char heading[40];
        snprintf(heading, sizeof heading, "At tick %" PRId64, worlds[0].tick);
        explain_states(pair->out, heading, side_of(worlds, 0), side_of(worlds, 1), pair->state.systems);
        explain_configs(pair->out, side_of(worlds, 0), side_of(worlds, 1));
    }
    bool same_commands = pair->first_command_tick < 0;
    if (!same_commands)
        buffer_format(&pair->out->text, "The commands first differ at tick %" PRId64 ".\n", pair->first_command_tick);
    explain_commands(pair->out, same_commands ? "The commands just before" : "A's commands just before", "commands",
                     pair->logs[0], pair->state.tick);
    if (!same_commands)
        explain_commands(pair->out, "B's commands just before", "commands_b", pair->logs[1], pair->state.tick);
    replay_describe(NULL, "the logs part", pair->state, "", error);
    return REPLAY_DIVERGED;
}

/* The states agree wherever both logs have one. */
static replay_status explain_rest(pair *pair, side a, side b, orr_error *error) {
    const replay_log *const *logs = pair->logs;
    if (explain_configs(pair->out, a, b) > 0) {
        explain_place(pair->out, pair->from, 0);
        error_set(error, "the configs differ, though the states never do");
    } else if (pair->first_command_tick >= 0) {
        explain_place(pair->out, pair->first_command_tick, 0);
        explain_commands(pair->out, "A's commands", "commands", logs[0], pair->first_command_tick + 1);
        explain_commands(pair->out, "B's commands", "commands_b", logs[1], pair->first_command_tick + 1);
        error_set(error, "the commands differ at tick %" PRId64 ", though the states never do",
                  pair->first_command_tick);
    } else if (logs[0]->first_tick != logs[1]->first_tick || logs[0]->last_tick != logs[1]->last_tick) {
        error_set(error,
                  "the logs agree where they overlap, but A runs from tick %" PRId64 " to %" PRId64
                  " and B from %" PRId64 " to %" PRId64,
                  logs[0]->first_tick, logs[0]->last_tick, logs[1]->first_tick, logs[1]->last_tick);
    } else {
        return REPLAY_OK;
    }
    return REPLAY_DIVERGED;
}

static replay_status compare(pair *pair, orrlog_keyframe worlds[2], orr_error *error) {
    replay_status status = load_both(pair, pair->from, worlds, error);
    if (status == REPLAY_FAILED) return status;
    bool loaded = status == REPLAY_OK, same_start = pair->logs[0]->first_tick == pair->logs[1]->first_tick;
    const orrlog_header *a = &pair->logs[0]->header, *b = &pair->logs[1]->header;
    uint32_t systems = loaded       ? replay_systems_differing(&worlds[0].hash, &worlds[1].hash)
                       : same_start ? replay_systems_differing(&a->hash, &b->hash)
                                    : 0;
    systems &= replay_state_systems();
    if (systems) pair->state = (replay_divergence){pair->from, systems};
    if (!scan(pair, error)) return REPLAY_FAILED;
    if (pair->state.tick >= 0) return explain_state(pair, worlds, error);
    return explain_rest(pair, (side){"A", loaded ? worlds[0].config : a->config},
                        (side){"B", loaded ? worlds[1].config : b->config}, error);
}

replay_status log_diff(const replay_log *a, const replay_log *b, explanation *explanation, orr_error *error) {
    pair pair = {
        .logs = {a, b},
        .from = a->first_tick > b->first_tick ? a->first_tick : b->first_tick,
        .to = a->last_tick < b->last_tick ? a->last_tick : b->last_tick,
        .state.tick = -1,
        .first_command_tick = -1,
        .out = explanation,
    };
    if (pair.from > pair.to) {
        error_set(error, "the logs share no tick: one ends at %" PRId64 ", and the other starts at %" PRId64, pair.to,
                  pair.from);
        return REPLAY_DIVERGED;
    }
    orrlog_keyframe worlds[2] = {{0}};
    replay_status status = compare(&pair, worlds, error);
    orrlog_keyframe_free(&worlds[0]);
    orrlog_keyframe_free(&worlds[1]);
    return status;
}
