#include "server/tools/logs/shrink.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/tools/logs/log_stats.h"

typedef struct shrinker {
    const shrink_task *task;
    replay_log *best;
    log_stats log_stats; /* Of the best. */
    bool stopped;
    exit_code code;
    orr_error *error;
} shrinker;

static bool adopt_candidate(shrinker *shrinker) {
    const shrink_task *task = shrinker->task;
    if (rename(task->candidate_path, task->best_path) != 0)
        return FAIL(shrinker->error, "%s: cannot keep it: %s", task->candidate_path, strerror(errno));
    replay_log *best = replay_log_open(task->best_path, REPLAY_INTACT, NULL, shrinker->error);
    if (!best) return false;
    replay_log_close(shrinker->best);
    shrinker->best = best;
    if (!log_stats_read(best, &shrinker->log_stats, shrinker->error)) return false;
    task->improved(task->context, best, shrinker->log_stats.player_count, shrinker->log_stats.commands);
    return true;
}

static bool try_edit(shrinker *shrinker, const replay_log *log, log_edit edit) {
    if (shrinker->stopped) return false;
    const shrink_task *task = shrinker->task;
    shrinker->code = log_edit_apply(log, &edit, task->candidate_path, shrinker->error);
    shrink_answer answer = shrinker->code == EXIT_OK ? task->test(task->context) : SHRINK_STOP;
    if (answer == SHRINK_STILL_FAILS && !adopt_candidate(shrinker)) shrinker->code = EXIT_OTHER;
    shrinker->stopped = answer == SHRINK_STOP || shrinker->code != EXIT_OK;
    return !shrinker->stopped && answer == SHRINK_STILL_FAILS;
}

static log_edit whole(const replay_log *log) {
    return (log_edit){.from = log->first_tick, .to = log->last_tick};
}

/* Bisects for the most ticks that can go from one end. One step always stays, for the failure to happen in. */
static void trim(shrinker *shrinker, bool from_start) {
    int64_t too_many = shrinker->best->last_tick - shrinker->best->first_tick;
    while (too_many > 1 && !shrinker->stopped) {
        int64_t ticks = too_many / 2;
        log_edit edit = whole(shrinker->best);
        if (from_start) edit.from += ticks;
        if (!from_start) edit.to -= ticks;
        too_many = try_edit(shrinker, shrinker->best, edit) ? too_many - ticks : ticks;
    }
}

static bool drop_players(shrinker *shrinker, uint64_t from, uint64_t to) {
    int64_t ships[LOG_STATS_SHIPS_MAX];
    log_edit edit = whole(shrinker->best);
    edit.dropped_ships = ships;
    for (uint64_t i = from; i < to; i++) ships[edit.dropped_ship_count++] = shrinker->log_stats.players[i].ship;
    /* Dropping a ship that is there from the start moves the start. */
    bool possible = shrinker->best->header.fresh || (edit.to > edit.from && !shrinker->task->keep_start);
    return possible && try_edit(shrinker, shrinker->best, edit);
}

static bool drop_commands(shrinker *shrinker, uint64_t from, uint64_t to) {
    log_edit edit = whole(shrinker->best);
    edit.drop_from = from;
    edit.drop_to = to;
    return try_edit(shrinker, shrinker->best, edit);
}

static uint64_t count_of(const shrinker *shrinker, bool players) {
    return players ? shrinker->log_stats.player_count
                   : shrinker->log_stats.commands - shrinker->log_stats.mode_commands;
}

static uint64_t size_of_best(const shrinker *shrinker) {
    return (uint64_t)(shrinker->best->last_tick - shrinker->best->first_tick) + count_of(shrinker, true) +
           count_of(shrinker, false);
}

/* Delta debugging: tries dropping all of them, then halves, then quarters, down to one at a time. */
static void thin_out(shrinker *shrinker, bool players) {
    for (uint64_t run = count_of(shrinker, players); run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
        for (uint64_t from = 0, count; from < (count = count_of(shrinker, players)) && !shrinker->stopped;) {
            uint64_t to = count - from < run ? count : from + run;
            /* A ship that the mode brings in is still there after it has been dropped. */
            if (!(players ? drop_players : drop_commands)(shrinker, from, to) || count_of(shrinker, players) >= count)
                from = to;
        }
    }
}

exit_code shrink(const replay_log *log, const shrink_task *task, orr_error *error) {
    shrinker *state = mem_alloc(1, sizeof *state);
    state->task = task;
    state->error = error;
    try_edit(state, log, whole(log));
    /* Each kind of cut can make room for another. The end goes first because it makes every later run shorter. */
    for (uint64_t before = UINT64_MAX; state->best && size_of_best(state) < before && !state->stopped;) {
        before = size_of_best(state);
        trim(state, false);
        thin_out(state, true);
        if (!task->keep_start) trim(state, true);
        thin_out(state, false);
    }
    exit_code code = state->code;
    replay_log_close(state->best);
    free(state);
    return code;
}
