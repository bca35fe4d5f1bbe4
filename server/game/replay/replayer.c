#include "server/game/replay/replayer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"

struct replayer {
    const replay_log *log;
    replay_log *own_log;
    replay_cursor *cursor;
    match match;      /* It owns the world. */
    replay_mark mark; /* Where the world started from. */
    bool astray;      /* It has diverged or failed since then, so a seek must start afresh. */
    orrlog_tick step;
    replay_divergence divergence;
};

exit_code replay_exit_code(replay_status status) {
    return status == REPLAY_FAILED ? EXIT_BAD_INPUT : status == REPLAY_DIVERGED ? EXIT_DIFFERENT : EXIT_OK;
}

uint32_t replay_systems_differing(const orr_hash *a, const orr_hash *b) {
    uint32_t systems = 0;
    for (size_t i = 0; orr_system_name(i); i++) systems |= (uint32_t)(a->systems[i] != b->systems[i]) << i;
    return systems;
}

uint32_t replay_state_systems(void) {
    uint32_t systems = 0;
    for (size_t i = 0; orr_state_schema(i); i++) systems |= UINT32_C(1) << orr_state_schema(i)->system;
    return systems;
}

void replay_describe(const replay_log *log, const char *verb, replay_divergence divergence, const char *remark,
                     orr_error *error) {
    buffer names = {0};
    for (size_t i = 0; orr_system_name(i); i++)
        if (divergence.systems >> i & 1) buffer_format(&names, "%s%s", names.size ? ", " : " in ", orr_system_name(i));
    error_set(error, "%s at tick %" PRId64 "%s%s%s", verb, divergence.tick, buffer_text(&names), *remark ? ": " : "",
              remark);
    if (log) error_prefix(error, "%s", log->path);
    buffer_free(&names);
}

replayer *replay_attach(const replay_log *log) {
    replayer *replayer = mem_alloc(1, sizeof *replayer);
    replayer->log = log;
    replayer->cursor = replay_cursor_create(log);
    replayer->mark = replay_log_first_mark(log);
    return replayer;
}

static replayer *open_without_world(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error) {
    replay_log *log = replay_log_open(path, tolerance, empty, error);
    if (!log) return NULL;
    if (empty) *empty = !log->has_world;
    replayer *replayer = replay_attach(log);
    replayer->own_log = log;
    return replayer;
}

replayer *replay_open(const char *path, replay_tolerance tolerance, orr_error *error) {
    replayer *replayer = open_without_world(path, tolerance, NULL, error);
    /* A first world that has diverged can still be played, and the first step will say so. */
    if (!replayer || replay_start(replayer, replayer->mark, error) != REPLAY_FAILED) return replayer;
    replay_close(replayer);
    return NULL;
}

void replay_close(replayer *replayer) {
    if (!replayer) return;
    if (replayer->match.world) orr_world_destroy(replayer->match.world);
    replay_cursor_destroy(replayer->cursor);
    replay_log_close(replayer->own_log);
    match_free(&replayer->match);
    free(replayer);
}

orr_world *replay_world(const replayer *replayer) {
    return replayer->match.world;
}

const replay_log *replay_source(const replayer *replayer) {
    return replayer->log;
}

const orrlog_tick *replay_last_step(const replayer *replayer) {
    return &replayer->step;
}

const match *replay_match(const replayer *replayer) {
    return &replayer->match;
}

replay_divergence replay_last_divergence(const replayer *replayer) {
    return replayer->divergence;
}

static replay_status diverge(replayer *replayer, uint32_t systems, const char *remark, orr_error *error) {
    replayer->astray = true;
    replayer->divergence = (replay_divergence){orr_world_tick(replayer->match.world), systems};
    replay_describe(replayer->log, "diverges", replayer->divergence, remark, error);
    return REPLAY_DIVERGED;
}

static replay_status compare_hash(replayer *replayer, const orr_hash *recorded, const char *remark, orr_error *error) {
    const orrlog_header *header = &replayer->log->header;
    orr_hash hash = orr_world_hash(replayer->match.world);
    uint32_t known = 0;
    for (size_t i = 0; i < header->system_count; i++) known |= UINT32_C(1) << header->systems[i];
    uint32_t systems = replay_systems_differing(&hash, recorded) & known;
    return systems || hash.total != recorded->total ? diverge(replayer, systems, remark, error) : REPLAY_OK;
}

replay_status replay_start(replayer *replayer, replay_mark mark, orr_error *error) {
    orr_hash recorded;
    orr_world *world = replay_cursor_world(replayer->cursor, mark, &recorded, error);
    if (!world) return REPLAY_FAILED;
    if (replayer->match.world) orr_world_destroy(replayer->match.world);
    replayer->match.world = world;
    replayer->mark = mark;
    replayer->astray = false;
    replayer->step = (orrlog_tick){0};
    replay_cursor_move(replayer->cursor, mark);
    const char *remark = mark.offset ? "the keyframe restores to another world" : "the config creates another world";
    return compare_hash(replayer, &recorded, remark, error);
}

replay_status replay_arrive(replayer *replayer, replay_mark mark, orr_error *error) {
    orrlog_keyframe keyframe;
    if (!replay_cursor_keyframe(replayer->cursor, mark, &keyframe, error)) return REPLAY_FAILED;
    orr_hash recorded = keyframe.hash;
    orrlog_keyframe_free(&keyframe);
    return compare_hash(replayer, &recorded, "the keyframe is not where the ticks before it lead", error);
}

static replay_status report_refusal(replayer *replayer, uint32_t systems, orr_error *error) {
    size_t first = 0;
    while (replayer->match.results[first].accepted) first++;
    orr_error why = replayer->match.results[first].error;
    error_prefix(&why, "a recorded %s is now refused", orr_command_schema(replayer->step.commands[first].type)->name);
    return diverge(replayer, systems, why.message, error);
}

replay_status replay_step(replayer *replayer, orr_error *error) {
    orrlog_tick *step = &replayer->step;
    if (replay_cursor_tick(replayer->cursor) == replayer->log->last_tick) return REPLAY_END;
    if (!replay_cursor_next(replayer->cursor, step, error)) {
        replayer->astray = true;
        return REPLAY_FAILED;
    }
    for (size_t i = 0; i < step->command_count; i++) match_submit(&replayer->match, &step->commands[i]);
    match_step(&replayer->match, error);
    replayer->match.mode_commands = step->mode_commands;

    const orrlog_header *header = &replayer->log->header;
    orr_hash hash = orr_world_hash(replayer->match.world);
    uint32_t systems = 0;
    for (size_t i = 0; i < header->system_count; i++)
        systems |= (uint32_t)((uint16_t)hash.systems[header->systems[i]] != step->checks[i]) << header->systems[i];
    if (replayer->match.refusals > 0) return report_refusal(replayer, systems, error);
    if (systems) return diverge(replayer, systems, "", error);
    if (step->has_total && step->total != hash.total)
        return diverge(replayer, 0, "only the whole hash differs, so it may have begun earlier", error);
    return REPLAY_OK;
}

replay_status replay_seek(replayer *replayer, int64_t tick, orr_error *error) {
    const replay_log *log = replayer->log;
    if (tick < log->first_tick || tick > log->last_tick) {
        error_set(error, "%s: it has no tick %" PRId64 "; it runs from %" PRId64 " to %" PRId64, log->path, tick,
                  log->first_tick, log->last_tick);
        return REPLAY_FAILED;
    }
    replay_mark mark = replayer->mark.tick <= tick ? replayer->mark : replay_log_first_mark(log);
    for (bool moved = true; moved;)
        if (!replay_log_next_mark(log, &mark, tick, &moved, error)) return REPLAY_FAILED;

    int64_t now = replayer->match.world && !replayer->astray ? orr_world_tick(replayer->match.world) : -1;
    replay_status status = now >= mark.tick && now <= tick ? REPLAY_OK : replay_start(replayer, mark, error);
    replay_divergence first = replayer->divergence;
    while (status != REPLAY_FAILED && orr_world_tick(replayer->match.world) < tick) {
        orr_error why;
        replay_status step = replay_step(replayer, &why);
        if (step == REPLAY_OK || (step == REPLAY_DIVERGED && status == REPLAY_DIVERGED)) continue;
        status = step;
        first = replayer->divergence;
        *error = why;
    }
    replayer->divergence = first;
    return status;
}

orr_world *replay_resume(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error) {
    replayer *replayer = open_without_world(path, tolerance, empty, error);
    orr_world *world = NULL;
    if (replayer && replay_seek(replayer, replayer->log->last_tick, error) == REPLAY_OK) {
        world = replayer->match.world;
        replayer->match.world = NULL;
    }
    replay_close(replayer);
    return world;
}
