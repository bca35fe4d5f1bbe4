#include "server/tools/logs/what_if.h"

#include <inttypes.h>

#include "base/error.h"
#include "server/tools/logs/mode_explanation.h"
#include "server/tools/logs/variant.h"

typedef struct trial {
    const what_if_question *asked;
    replayer *replayer; /* The match as recorded. */
    variant other;
    replay_status mode_status; /* Not REPLAY_OK once the mode has had something to answer for. */
    orr_error mode_error;
} trial;

/* The mistakes of a log's own mode are part of the recording. */
static void hear_mode(void *context, mode_message kind, const char *message) {
    trial *trial = context;
    if (kind == MODE_PRINTED || (kind == MODE_MISTAKE && !trial->asked->mode) || trial->mode_status != REPLAY_OK)
        return;
    trial->mode_status = kind == MODE_MISTAKE ? REPLAY_FAILED : REPLAY_DIVERGED;
    error_set(&trial->mode_error, "%s", message);
}

static bool step_world(trial *trial, orr_error *error) {
    const orrlog_tick *step = replay_last_step(trial->replayer);
    match *other = &trial->other.match;
    for (size_t i = step->mode_commands; i < step->command_count; i++) {
        const orr_command *command = &step->commands[i];
        bool overridden = command->type == ORR_CMD_SET && overrides_find(trial->asked->changes, command->set.key);
        if (!overridden) match_submit(other, command);
    }
    match_step(other, error);
    /* Any other refusal is part of the answer, and shows in the state. */
    for (size_t i = other->mode_commands; other->refusals > 0 && i < other->count; i++) {
        if (other->results[i].accepted || other->commands[i].type != ORR_CMD_SET) continue;
        return FAIL(error, "at tick %" PRId64 ", %s: %s", step->tick,
                    i < other->mode_commands + trial->other.set_count ? "it is refused"
                                                                      : "it clashes with a recorded set",
                    other->results[i].error.message);
    }
    trial->other.set_count = 0;
    orr_events events = orr_world_events(other->world);
    for (size_t i = 0; trial->other.waiting && i < events.count; i++)
        if (events.items[i].type == ORR_EVENT_ROUND_START) trial->other.waiting = NULL;
    return true;
}

static replay_status check_mode(trial *trial, replay_verdict *verdict) {
    const replay_log *log = replay_source(trial->replayer);
    const orrlog_tick *step = replay_last_step(trial->replayer);
    mode_difference found;
    if (mode_differs(trial->other.mode, &trial->other.match, step, &found)) {
        explain_mode_difference(verdict, log, step, &found, mode_code_of(trial->other.mode));
        return REPLAY_DIVERGED;
    }
    if (trial->mode_status == REPLAY_OK) {
        bool is_final = mode_round_ended(trial->other.mode) || step->tick + 1 == verdict->last_tick;
        return is_final && explain_if_report_differs(verdict, log, step->tick, trial->other.mode) ? REPLAY_DIVERGED
                                                                                                  : REPLAY_OK;
    }
    error_set(&verdict->error, "%s: at tick %" PRId64 ": %s", log->path, step->tick, trial->mode_error.message);
    verdict_place(verdict, step->tick, 0);
    return trial->mode_status;
}

static void explain_mode_tunables(const trial *trial, buffer *text) {
    const overrides *all = &trial->other.changes;
    for (const override *item = all->items; all->count && item < all->items + all->count; item++) {
        if (overrides_find(trial->asked->changes, item->key)) continue;
        buffer_append_text(text, item->place.source);
        if (item->place.line) buffer_format(text, ":%" PRIu32, item->place.line);
        buffer_format(text, " changes %s.\n", item->key);
    }
}

static bool have_parted(trial *trial, replay_verdict *verdict) {
    orr_world *recorded = replay_world(trial->replayer);
    orr_hash hash = orr_world_hash(recorded), other_hash = orr_world_hash(trial->other.match.world);
    uint32_t systems = replay_systems_differing(&hash, &other_hash) & replay_state_systems();
    if (!systems) return false;
    const replay_log *log = replay_source(trial->replayer);
    verdict_place(verdict, orr_world_tick(recorded), systems);
    replay_describe(log, "parts", verdict->divergence, "", &verdict->error);
    explain_worlds(&verdict->explanation, "recorded", recorded, "what if", trial->other.match.world, systems);
    explain_commands(&verdict->explanation, "The commands just before", "commands", log, verdict->divergence.tick);
    return true;
}

static replay_status refuse(const trial *trial, orr_error *error) {
    error_prefix(error, "%s: the change cannot apply", replay_source(trial->replayer)->path);
    return REPLAY_FAILED;
}

static replay_status play(trial *trial, replay_verdict *verdict, report *progress) {
    orr_error *error = &verdict->error;
    replay_status status = replay_start(trial->replayer, verdict->mark, error);
    if (status == REPLAY_OK &&
        !variant_open(&trial->other, replay_source(trial->replayer), replay_world(trial->replayer),
                      trial->asked->changes, trial->asked->mode, (mode_listener){hear_mode, trial}, error))
        return refuse(trial, error);
    if (trial->other.mode && trial->asked->paranoid) mode_be_paranoid(trial->other.mode);
    while (status == REPLAY_OK) {
        if (have_parted(trial, verdict)) return REPLAY_DIVERGED;
        status = replay_step(trial->replayer, error);
        if (status == REPLAY_OK && !step_world(trial, error)) return refuse(trial, error);
        replay_status of_mode = status == REPLAY_OK && trial->other.mode ? check_mode(trial, verdict) : REPLAY_OK;
        if (of_mode != REPLAY_OK) return of_mode;
        if (status == REPLAY_OK && ++verdict->ticks_played % 256 == 0)
            report_progress(progress,
                            (double)verdict->ticks_played / (double)(verdict->last_tick - verdict->first_tick));
    }
    verdict->divergence = replay_last_divergence(trial->replayer);
    if (status != REPLAY_END) return status;
    verdict->hash = orr_world_hash(replay_world(trial->replayer)).total;
    if (!trial->other.waiting) return REPLAY_OK;
    error_set(error, "%s waits for a new round, and none begins in this log", trial->other.waiting);
    return refuse(trial, error);
}

replay_verdict what_if(const char *path, const what_if_question *asked, report *progress) {
    replay_verdict verdict = {.status = REPLAY_FAILED};
    replay_log *log = replay_log_open(path, REPLAY_INTACT, NULL, &verdict.error);
    if (!log) return verdict;
    verdict = verdict_for(log);
    trial trial = {.asked = asked, .replayer = replay_attach(log)};
    verdict.status = play(&trial, &verdict, progress);
    if (verdict.status == REPLAY_DIVERGED) explain_mode_tunables(&trial, &verdict.explanation.text);
    variant_close(&trial.other);
    replay_close(trial.replayer);
    replay_log_close(log);
    return verdict;
}
