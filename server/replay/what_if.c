#include "server/replay/what_if.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

typedef struct trial {
    const overrides *changes;
    replayer *replayer;  /* The match as recorded. */
    match other;         /* The match as it might have been. */
    size_t own_count;    /* How many of its next commands, at the front, are the changes. */
    const char *waiting; /* A changed key that takes effect only with a new round. */
} trial;

static bool apply_changes(const overrides *changes, orr_config *config, orr_error *error) {
    problems problems = {0};
    bool applied = overrides_apply(changes, config, &problems);
    if (!applied) problems_to_error(&problems, error);
    problems_free(&problems);
    return applied;
}

static bool is_change(const override *change, const orr_config *from, const orr_config *to) {
    return !orr_value_equal(orr_config_get(from, change->key), orr_config_get(to, change->key));
}

/* Queues `change` unless it must wait for another, as a minimum waits for its maximum. */
static bool queue_if_valid(trial *trial, const override *change, orr_config *so_far) {
    orr_error ignored;
    orr_config *next = orr_config_clone(so_far);
    bool valid = orr_config_set(next, change->key, change->value, &ignored) && !orr_config_check(next, &ignored, 1);
    orr_config_destroy(next);
    if (!valid || !orr_config_set(so_far, change->key, change->value, &ignored)) return false;
    orr_command set = orr_command_new(ORR_CMD_SET);
    snprintf(set.set.key, sizeof set.set.key, "%s", change->key);
    set.set.value = change->value;
    match_submit(&trial->other, &set);
    return true;
}

/* A world that already exists takes changes as a live server would, through `set` commands. */
static bool queue_changes(trial *trial, const orr_config *recorded, const orr_config *wanted, orr_error *error) {
    orr_config *so_far = orr_config_clone(recorded);
    const char *stuck = NULL;
    for (bool moved = true; moved;) {
        moved = false;
        stuck = NULL;
        for (size_t i = 0; i < trial->changes->count; i++) {
            const override *change = &trial->changes->items[i];
            if (!is_change(change, so_far, wanted)) continue;
            orr_timing timing = orr_tunable(change->key)->timing;
            if (timing == ORR_NEXT_ROUND) trial->waiting = change->key;
            if (timing != ORR_FIXED && queue_if_valid(trial, change, so_far)) {
                moved = true;
            } else {
                stuck = change->key;
            }
        }
    }
    orr_config_destroy(so_far);
    trial->own_count = trial->other.count;
    return !stuck || FAIL(error, "%s cannot change in a world that exists, and this log opens with one", stuck);
}

static bool make_world(trial *trial, orr_error *error) {
    const orr_world *recorded = replay_world(trial->replayer);
    orr_config *wanted = orr_config_clone(orr_world_config(recorded));
    bool valid = apply_changes(trial->changes, wanted, error);
    if (valid && replay_source(trial->replayer)->header.fresh) {
        trial->other.world = orr_world_create(wanted, error);
    } else if (valid && queue_changes(trial, orr_world_config(recorded), wanted, error)) {
        orr_state *state = orr_world_save(recorded);
        trial->other.world = orr_world_restore(orr_world_config(recorded), state, error);
        orr_state_destroy(state);
    }
    orr_config_destroy(wanted);
    return trial->other.world;
}

static bool step_world(trial *trial, orr_error *error) {
    const orrlog_tick *step = replay_last_step(trial->replayer, NULL);
    for (size_t i = 0; i < step->command_count; i++) {
        const orr_command *command = &step->commands[i];
        bool overridden = command->type == ORR_CMD_SET && overrides_find(trial->changes, command->set.key);
        if (!overridden) match_submit(&trial->other, command);
    }
    match_step(&trial->other, error);
    /* Any other refusal is part of the answer, and shows in the state. */
    for (size_t i = 0; trial->other.refusals > 0 && i < trial->other.count; i++) {
        if (trial->other.results[i].accepted || trial->other.commands[i].type != ORR_CMD_SET) continue;
        return FAIL(error, "at tick %" PRId64 ", %s: %s", step->tick,
                    i < trial->own_count ? "it is refused" : "it clashes with a recorded set",
                    trial->other.results[i].error.message);
    }
    trial->own_count = 0;
    orr_events events = orr_world_events(trial->other.world);
    for (size_t i = 0; trial->waiting && i < events.count; i++)
        if (events.items[i].type == ORR_EVENT_ROUND_START) trial->waiting = NULL;
    return true;
}

static bool have_parted(trial *trial, replay_verdict *verdict) {
    orr_world *recorded = replay_world(trial->replayer);
    orr_hash hash = orr_world_hash(recorded), other_hash = orr_world_hash(trial->other.world);
    uint32_t systems = replay_systems_differing(&hash, &other_hash) & replay_state_systems();
    if (!systems) return false;
    const replay_log *log = replay_source(trial->replayer);
    verdict->divergence = (replay_divergence){orr_world_tick(recorded), systems};
    verdict->explained = true;
    replay_describe(log, "parts", verdict->divergence, "", &verdict->error);
    orr_state *state = orr_world_save(recorded), *other = orr_world_save(trial->other.world);
    explain_states(&verdict->explanation, "The two differ in", (side){"recorded", .state = state},
                   (side){"what if", .state = other}, systems);
    explain_commands(&verdict->explanation, "The commands just before", "commands", log, verdict->divergence.tick);
    orr_state_destroy(state);
    orr_state_destroy(other);
    return true;
}

static replay_status refuse(const trial *trial, orr_error *error) {
    error_prefix(error, "%s: the change cannot apply", replay_source(trial->replayer)->path);
    return REPLAY_FAILED;
}

static replay_status play(trial *trial, replay_verdict *verdict, report *progress) {
    orr_error *error = &verdict->error;
    replay_status status = replay_start(trial->replayer, verdict->mark, error);
    if (status == REPLAY_OK && !make_world(trial, error)) return refuse(trial, error);
    while (status == REPLAY_OK) {
        if (have_parted(trial, verdict)) return REPLAY_DIVERGED;
        status = replay_step(trial->replayer, error);
        if (status == REPLAY_OK && !step_world(trial, error)) return refuse(trial, error);
        if (status == REPLAY_OK && ++verdict->ticks_played % 256 == 0)
            report_progress(progress,
                            (double)verdict->ticks_played / (double)(verdict->last_tick - verdict->first_tick));
    }
    verdict->divergence = replay_last_divergence(trial->replayer);
    if (status != REPLAY_END) return status;
    verdict->hash = orr_world_hash(replay_world(trial->replayer)).total;
    if (!trial->waiting) return REPLAY_OK;
    error_set(error, "%s waits for a new round, and none begins in this log", trial->waiting);
    return refuse(trial, error);
}

replay_verdict what_if(const char *path, const overrides *changes, report *progress) {
    replay_verdict verdict = {.status = REPLAY_FAILED};
    replay_log *log = replay_log_open(path, REPLAY_INTACT, NULL, &verdict.error);
    if (!log) return verdict;
    verdict = verdict_for(log);
    trial trial = {.changes = changes, .replayer = replay_attach(log)};
    verdict.status = play(&trial, &verdict, progress);
    if (trial.other.world) orr_world_destroy(trial.other.world);
    match_free(&trial.other);
    replay_close(trial.replayer);
    replay_log_close(log);
    return verdict;
}
