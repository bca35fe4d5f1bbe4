#include "server/tools/logs/variant.h"

#include <stdio.h>

#include "base/error.h"
#include "server/game/mode/load.h"
#include "server/game/mode/params.h"
#include "server/game/replay/recorded_mode.h"

/* ---- Tunables ---- */

static orr_config *config_of(const mode_code *code) {
    orr_config *config = orr_config_create();
    orr_error ignored;
    for (size_t i = 0; code && i < code->config.count; i++)
        orr_config_set(config, code->config.items[i].key, code->config.items[i].value, &ignored);
    return config;
}

/* A mode ranks below a config file and flags. So where the log does not have the old mode's value, its value stays. */
static void add_mode_changes(overrides *changes, const mode_code *old, const mode_code *new,
                             const orr_config *recorded) {
    orr_config *before = config_of(old), *after = config_of(new);
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(after, i, key); i++) {
        orr_value was = orr_config_get(before, key), is = orr_config_get(after, key);
        orr_value logged = orr_config_get(recorded, key);
        if (orr_value_equal(was, is) || (logged.type != ORR_NONE && !orr_value_equal(logged, was))) continue;
        const override *written = overrides_find(&new->config, key);
        overrides_put(changes, key, is, written ? written->place : (place){new->path});
    }
    orr_config_destroy(before);
    orr_config_destroy(after);
}

static bool check_params(const overrides *changes, const mode_code *code, orr_error *error) {
    problems found = {0};
    for (size_t i = 0; i < changes->count; i++) mode_check_param(code, &changes->items[i], &found);
    return problems_conclude(&found, error);
}

static bool apply_changes(const overrides *changes, orr_config *config, orr_error *error) {
    problems problems = {0};
    overrides_apply(changes, config, &problems);
    return problems_conclude(&problems, error);
}

static bool is_change(const override *change, const orr_config *from, const orr_config *to) {
    return !orr_value_equal(orr_config_get(from, change->key), orr_config_get(to, change->key));
}

/* Queues `change` unless it must wait for another, as a minimum waits for its maximum. */
static bool queue_if_valid(variant *self, const override *change, orr_config *so_far) {
    if (!orr_config_change(so_far, change->key, change->value, &(orr_error){0})) return false;
    orr_command set = orr_command_new(ORR_CMD_SET);
    snprintf(set.set.key, sizeof set.set.key, "%s", change->key);
    set.set.value = change->value;
    match_submit(&self->match, &set);
    self->set_count++;
    return true;
}

/* A world that already exists takes changes as a live server would, through `set` commands. */
static bool queue_changes(variant *self, const orr_config *recorded, const orr_config *wanted, orr_error *error) {
    orr_config *so_far = orr_config_clone(recorded);
    const char *stuck = NULL;
    for (bool moved = true; moved;) {
        moved = false;
        stuck = NULL;
        for (size_t i = 0; i < self->changes.count; i++) {
            const override *change = &self->changes.items[i];
            if (!is_change(change, so_far, wanted)) continue;
            orr_timing timing = orr_tunable(change->key)->timing;
            if (timing == ORR_NEXT_ROUND) self->waiting = change->key;
            if (timing != ORR_FIXED && queue_if_valid(self, change, so_far)) {
                moved = true;
            } else {
                stuck = change->key;
            }
        }
    }
    orr_config_destroy(so_far);
    return !stuck || FAIL(error, "%s cannot change in a world that exists, and this log opens with one", stuck);
}

/* ---- The match ---- */

static bool open_mode(variant *self, const replay_log *log, mode_code *code, mode_listener listener, orr_error *error) {
    buffer saved = {0};
    int64_t tick = orr_world_tick(self->match.world);
    /* In a new world, a mode starts with the state that its own code gives it. */
    if (tick == 0 || recorded_mode_at(log, tick, &saved, error) != RECORDED_MODE_FAILED)
        self->mode = mode_open(code, self->match.world, &saved, listener, error);
    if (self->mode) mode_attach(self->mode, &self->match);
    buffer_free(&saved);
    return self->mode;
}

static bool open_match(variant *self, const replay_log *log, const orr_world *recorded, mode_code *code,
                       mode_listener listener, orr_error *error) {
    bool is_new = log->header.fresh && orr_world_tick(recorded) == 0;
    orr_config *wanted = orr_config_clone(orr_world_config(recorded));
    if (apply_changes(&self->changes, wanted, error)) {
        orr_state *state = is_new ? NULL : orr_world_save(recorded);
        self->match.world =
            state ? orr_world_restore(orr_world_config(recorded), state, error) : orr_world_create(wanted, error);
        if (state) orr_state_destroy(state);
    }
    bool opened = self->match.world && (!code || open_mode(self, log, code, listener, error)) &&
                  (is_new || queue_changes(self, orr_world_config(recorded), wanted, error));
    orr_config_destroy(wanted);
    return opened;
}

bool variant_open(variant *self, const replay_log *log, const orr_world *recorded, const overrides *changes,
                  mode_code *code, mode_listener listener, orr_error *error) {
    bool has_own = log->header.mode_source.size > 0;
    mode_code *own = has_own ? mode_load_packed(&log->header.mode_source, error) : NULL;
    if (has_own && !own) return FAIL_AT(error, "its own mode does not load");
    if (code) add_mode_changes(&self->changes, own, code, orr_world_config(recorded));
    if (changes) overrides_merge(&self->changes, changes);
    bool opened = (!changes || check_params(changes, code ? code : own, error)) &&
                  open_match(self, log, recorded, code ? code : own, listener, error);
    mode_code_release(own);
    return opened;
}

void variant_close(variant *self) {
    mode_close(self->mode);
    orr_world_destroy(self->match.world);
    match_free(&self->match);
    overrides_free(&self->changes);
    *self = (variant){0};
}
