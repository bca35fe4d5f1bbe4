/* The mode takes its part in the match again, because only then does it hear of its refusals, which a log leaves out.
 * If it gives other commands than the log has, that world is no longer the recorded one. So it is played once more,
 * and from that tick on the mode only watches the recorded commands. */
#include "server/game/replay/recorded_mode.h"

#include <inttypes.h>

#include "base/error.h"
#include "server/game/mode/load.h"
#include "server/game/replay/cursor.h"
#include "server/game/replay/mode_compare.h"

typedef struct replay_plan {
    replay_cursor *cursor;
    replay_mark mark;
    mode_code *code;
    const buffer *start;
    int64_t tick, watch_from;
    void (*read)(const mode *running, buffer *out);
} replay_plan;

static recorded_mode_status play_ticks(replay_plan *plan, match *played, mode *running, orr_error *error) {
    mode_attach(running, played);
    while (orr_world_tick(played->world) < plan->tick) {
        orrlog_tick step;
        if (!replay_cursor_next(plan->cursor, &step, error)) return RECORDED_MODE_FAILED;
        bool watches = step.tick >= plan->watch_from;
        if (watches) played->mode = (match_mode){0};
        for (size_t i = watches ? 0 : step.mode_commands; i < step.command_count; i++)
            match_submit(played, &step.commands[i]);
        match_step(played, error);
        mode_difference found;
        if (watches) {
            mode_observe(running, played->world);
        } else if (mode_differs(running, played, &step, &found)) {
            plan->watch_from = step.tick;
            error_set(error,
                      "%s: the mode does not repeat its logged commands at tick %" PRId64
                      "; --paranoid finds what it depends on that is not saved",
                      found.given_at ? found.given_at : mode_code_name(plan->code), step.tick);
            return RECORDED_MODE_STRAYED;
        }
    }
    return RECORDED_MODE_OK;
}

static recorded_mode_status play(replay_plan *plan, buffer *saved, orr_error *error) {
    orr_hash recorded;
    match played = {.world = replay_cursor_world(plan->cursor, plan->mark, &recorded, error)};
    if (!played.world) return RECORDED_MODE_FAILED;
    replay_cursor_move(plan->cursor, plan->mark);
    mode *running = mode_open(plan->code, played.world, plan->start, (mode_listener){0}, error);
    recorded_mode_status status = running ? play_ticks(plan, &played, running, error) : RECORDED_MODE_FAILED;
    if (status == RECORDED_MODE_OK) plan->read(running, saved);
    mode_close(running);
    orr_world_destroy(played.world);
    match_free(&played);
    return status;
}

static recorded_mode_status play_from_mark(const replay_log *log, replay_plan *plan, buffer *saved, orr_error *error) {
    plan->code = mode_load_packed(&log->header.mode_source, error);
    recorded_mode_status status = plan->code ? play(plan, saved, error) : RECORDED_MODE_FAILED;
    orr_error second;
    if (status == RECORDED_MODE_STRAYED && play(plan, saved, &second) != RECORDED_MODE_OK) {
        status = RECORDED_MODE_FAILED;
        *error = second;
    }
    mode_code_release(plan->code);
    if (status != RECORDED_MODE_OK) error_prefix(error, "%s", log->path);
    return status;
}

/* Plays to `tick` from the last keyframe that is no later than `from`. */
static recorded_mode_status read_at(const replay_log *log, int64_t from, int64_t tick,
                                    void (*read_mode)(const mode *, buffer *), buffer *saved, orr_error *error) {
    if (log->header.mode_source.size == 0) return RECORDED_MODE_OK;
    orrlog_keyframe keyframe = {0};
    replay_plan plan = {
        replay_cursor_create(log), replay_log_first_mark(log), NULL, &keyframe.mode_saved, tick, INT64_MAX, read_mode};
    bool read = true;
    for (bool moved = true; moved && read;) read = replay_log_next_mark(log, &plan.mark, from, &moved, error);
    read = read && (plan.mark.offset == 0 || replay_cursor_keyframe(plan.cursor, plan.mark, &keyframe, error));

    recorded_mode_status status = read ? RECORDED_MODE_OK : RECORDED_MODE_FAILED;
    if (read && plan.mark.tick == tick && keyframe.mode_saved.size > 0)
        buffer_append(saved, keyframe.mode_saved.data, keyframe.mode_saved.size);
    else if (read)
        status = play_from_mark(log, &plan, saved, error);
    orrlog_keyframe_free(&keyframe);
    replay_cursor_destroy(plan.cursor);
    return status;
}

recorded_mode_status recorded_mode_at(const replay_log *log, int64_t tick, buffer *saved, orr_error *error) {
    return read_at(log, tick, tick, mode_save, saved, error);
}

static void read_report(const mode *running, buffer *out) {
    buffer_append(out, mode_report(running)->data, mode_report(running)->size);
}

recorded_mode_status recorded_report(const replay_log *log, int64_t step_tick, buffer *report, orr_error *error) {
    return read_at(log, step_tick, step_tick + 1, read_report, report, error);
}
