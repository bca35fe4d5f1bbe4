#include "server/tools/run/run.h"

#include <inttypes.h>
#include <stdio.h>

#include "host/file.h"
#include "host/headroom.h"
#include "proto/json/notes.h"
#include "server/game/content/content.h"
#include "server/game/files/restore.h"
#include "server/game/match/bot_source.h"
#include "server/game/replay/writer.h"
#include "server/tools/run/checker.h"

typedef struct script_run {
    const run_plan *plan;
    const script *script;
    run_result result;
    bots *bots; /* NULL for none: a count of 0 would retire the bots of an exported log. */
    replay_writer *writer;
    checker checker;
    size_t next_line;
    size_t first_line; /* Of the latest step. */
    match match;
    bool stopped; /* By the mode. */
} script_run;

bool run_load_script(const char *path, script *script, problems *problems) {
    *script = (struct script){0};
    buffer bytes = {0};
    orr_error error;
    bool ok = file_read_json(path, SCRIPT_BYTES_MAX, &bytes, &error)
                  ? script_read(bytes.data, bytes.size, path, script, problems)
                  : PROBLEM(problems, (place){0}, "%s", error.message);
    buffer_free(&bytes);
    return ok;
}

/* What only repeats the script's state may be a param that an earlier version of the mode left there. */
static bool check_script_params(const script *script, const mode_code *mode, problems *problems) {
    bool ok = true;
    for (size_t i = 0; i < script->config.count; i++) {
        const override *item = &script->config.items[i];
        const orr_config *state = script->start.config;
        if (!state || !orr_value_equal(item->value, orr_config_get(state, item->key)))
            ok &= mode_check_param(mode, item, problems);
    }
    for (size_t i = 0; i < script->count; i++) {
        const script_line *line = &script->lines[i];
        if (!line->expectation) ok &= mode_check_command(mode, &line->command, line->place, problems);
    }
    return ok;
}

bool run_choose_mode(const settings *settings, const char *room, const script *script, mode_code **mode,
                     problems *problems) {
    mode_choice own = {0};
    bool script_decides = script && script->mode && !settings->flag_mode.made;
    bool loaded = !script_decides || mode_choice_make(&own, script->mode, script->opening.source, problems);
    *mode = mode_code_hold(script_decides ? own.code : settings_mode(settings, room));
    mode_choice_free(&own);
    if (!loaded) return false;
    /* An exported script has the params of a mode that it does not play. */
    bool ok = !script || !*mode || check_script_params(script, *mode, problems);
    ok &= settings_check_params(settings, &settings->file, *mode, problems);
    return settings_check_params(settings, &settings->flags, *mode, problems) && ok;
}

int64_t run_script_ticks(const script *script) {
    if (script->ticks >= 0) return script->ticks;
    int64_t end = script->start.tick;
    for (const script_line *line = script->lines; script->count && line < script->lines + script->count; line++)
        if (line->tick + !line->expectation > end) end = line->tick + !line->expectation;
    return end - script->start.tick;
}

static bool stop(script_run *self, exit_code outcome, place place, const char *message) {
    self->result.outcome = outcome;
    return PROBLEM(&self->result.faults, place, "%s", message);
}

/* ---- Beginning ---- */

static void gather_overrides(script_run *self, overrides *given) {
    const run_plan *plan = self->plan;
    settings_overrides(plan->settings, plan->room, given);
    for (size_t i = 0; i < self->script->config.count; i++) {
        const override *own = &self->script->config.items[i], *file = overrides_find(given, own->key);
        if (overrides_find(&plan->settings->flags, own->key)) continue;
        if (file && !orr_value_equal(file->value, own->value))
            problems_add(&self->result.notes, own->place, "the script's %s outranks the one in %s", own->key,
                         file->place.source);
        overrides_put(given, own->key, own->value, own->place);
    }
    if (plan->seed) overrides_put(given, "world.seed", (orr_value){.type = ORR_BITS, .bits = *plan->seed}, (place){0});
}

/* A state has the mode's config as it then stood, so only what is new to it applies. */
static void lay_mode_under(const script_run *self, overrides *given) {
    const mode_code *mode = self->plan->mode;
    const orr_config *state = self->script->start.config;
    overrides all = {0}, kept = {0};
    mode_lay_under(mode, given, &all);
    for (size_t i = 0; i < all.count; i++) {
        const override *item = &all.items[i];
        if (!state || overrides_find(given, item->key) || orr_config_get(state, item->key).type == ORR_NONE)
            overrides_put(&kept, item->key, item->value, item->place);
    }
    overrides_free(&all);
    overrides_free(given);
    *given = kept;
}

/* With no script, the settings have read them already. */
static bool load_content(script_run *self, overrides *given) {
    const overrides *loaded = self->plan->script ? NULL : settings_content(self->plan->settings, self->plan->room);
    if (loaded) content_lay_over(given, loaded);
    return loaded || content_load_into(given, &self->result.faults);
}

/* An exported script has its levels, and the sets that a reload made along with them. */
static bool check_map_commands(script_run *self) {
    const script *script = self->script;
    bool good = true, exported = overrides_find(&script->config, "map.levels") != NULL;
    for (const script_line *line = script->lines; !exported && line && line < script->lines + script->count; line++)
        if (!line->expectation) good &= content_check_command(&line->command, line->place, &self->result.faults);
    return good;
}

static bool create_world(script_run *self) {
    const dump *start = &self->script->start;
    run_result *result = &self->result;
    orr_config *config = start->config ? orr_config_clone(start->config) : orr_config_create_at(self->script->revision);
    overrides given = {0};
    gather_overrides(self, &given);
    if (self->plan->mode) lay_mode_under(self, &given);
    notes_on_overrides(&given, &result->notes);
    for (size_t i = 0; i < self->script->count; i++) {
        const script_line *line = &self->script->lines[i];
        if (!line->expectation) notes_on_command(&line->command, line->place, &result->notes);
    }
    if (check_map_commands(self) && load_content(self, &given) && overrides_apply(&given, config, &result->faults)) {
        orr_error error;
        if (headroom_check_world(config, &error))
            result->world =
                start->state ? orr_world_restore(config, start->state, &error) : orr_world_create(config, &error);
        if (!result->world) problems_add(&result->faults, self->script->opening, "%s", error.message);
        if (result->world && self->plan->record_path && !manifest_cache(config, &error))
            problems_add(&result->notes, (place){0}, "%s; a replay will show shapes in place of the art",
                         error.message);
    }
    if (!result->world)
        result->outcome = EXIT_BAD_INPUT;
    else if (start->has_hash && orr_world_hash(result->world).total != start->hash)
        problems_add(&result->notes, self->script->opening, "the state or its config has changed since it was dumped");
    overrides_free(&given);
    orr_config_destroy(config);
    return result->world != NULL;
}

int64_t run_bots(const run_plan *plan) {
    bool script_decides = plan->script && plan->script->bots >= 0 && plan->settings->flag_bots < 0;
    return script_decides ? plan->script->bots : settings_bots(plan->settings, plan->room);
}

static void hear_mode(void *context, mode_message kind, const char *message) {
    script_run *self = context;
    if (kind == MODE_PRINTED) {
        fprintf(stderr, "%s\n", message);
    } else if (!self->stopped) {
        self->stopped = true;
        self->result.outcome = kind == MODE_MISTAKE ? EXIT_BAD_INPUT : EXIT_DIFFERENT;
        problems_add(&self->result.faults, (place){0}, "%s (tick %" PRId64 ")", message,
                     orr_world_tick(self->result.world) - 1);
    }
}

static bool open_mode(script_run *self) {
    orr_error error;
    self->result.mode = mode_open(self->plan->mode, self->result.world, &self->script->start.mode_saved,
                                  (mode_listener){hear_mode, self}, &error);
    if (!self->result.mode) return stop(self, EXIT_BAD_INPUT, self->script->opening, error.message);
    if (self->plan->paranoid) mode_be_paranoid(self->result.mode);
    return true;
}

/* An exported script holds the mode's commands, and so plays whole without it. */
static bool misses_its_mode(const script *script) {
    if (script->start.mode_saved.size == 0) return false;
    for (size_t i = 0; i < script->count; i++)
        if (script->lines[i].by_mode) return false;
    return true;
}

static bool begin(script_run *self) {
    if (!create_world(self)) return false;
    const run_plan *plan = self->plan;
    orr_world *world = self->result.world;
    if (plan->ticks > ORR_INT_MAX - orr_world_tick(world))
        return stop(self, EXIT_BAD_INPUT, self->script->opening, "the match would pass tick 2^53 - 1, the last one");
    int64_t bots = run_bots(plan);
    if (self->script->for_server.line)
        problems_add(&self->result.notes, self->script->for_server, "a script does not use server or rooms");
    if (!plan->mode && misses_its_mode(self->script))
        problems_add(&self->result.notes, self->script->opening, "this state had a mode; give --mode to carry it on");
    int64_t capacity = orr_config_get(orr_world_config(world), "ship.capacity").integer;
    if (bots > capacity)
        problems_add(&self->result.notes, (place){0},
                     "ship.capacity has room for only %" PRId64 " of the %" PRId64 " bots", capacity, bots);
    if (bots > 0) self->bots = bots_create((size_t)bots, orr_config_get(orr_world_config(world), "world.seed").bits);
    self->checker = checker_start(self->script);
    if (plan->mode && !open_mode(self)) return false;
    if (!plan->record_path) return true;
    orr_error error;
    self->writer = replay_writer_open(plan->record_path, world, mode_saver(self->result.mode), NULL, 0, &error);
    return self->writer || stop(self, EXIT_OTHER, (place){0}, error.message);
}

/* ---- A tick ---- */

/* The script's line at `index`, if it is for the current tick. */
static const script_line *due_line(const script_run *self, size_t index) {
    const script *script = self->script;
    bool due = index < script->count && script->lines[index].tick == orr_world_tick(self->result.world);
    return due ? &script->lines[index] : NULL;
}

static bool check_expectations(script_run *self) {
    run_result *result = &self->result;
    const script_line *line;
    for (size_t i = self->next_line; (line = due_line(self, i)); i++) {
        if (!line->expectation) continue;
        result->expectations++;
        orr_error error;
        verdict verdict = checker_check(&self->checker, result->world, result->mode, line->expectation, &error);
        if (verdict == EXPECTATION_INVALID) return stop(self, EXIT_BAD_INPUT, line->place, error.message);
        if (verdict == EXPECTATION_MET) continue;
        result->outcome = EXIT_DIFFERENT;
        problems_add(&result->faults, line->place, "tick %" PRId64 ": %s", line->tick, error.message);
    }
    return true;
}

static bool is_submitted(const script_run *self, const script_line *line) {
    return !line->expectation && !(line->by_mode && self->result.mode);
}

static void submit_lines(void *context, match *match) {
    script_run *self = context;
    self->first_line = self->next_line;
    for (const script_line *line; (line = due_line(self, self->next_line)); self->next_line++)
        if (is_submitted(self, line)) match_submit(match, &line->command);
}

static void report_refused_lines(void *context, const match *match, const orr_result *answer) {
    (void)match;
    script_run *self = context;
    for (size_t i = self->first_line; i < self->next_line; i++) {
        const script_line *line = &self->script->lines[i];
        if (!is_submitted(self, line)) continue;
        if (!answer->accepted) {
            self->result.outcome = EXIT_BAD_INPUT;
            problems_add(&self->result.faults, line->place, "tick %" PRId64 ": %s was refused: %s", line->tick,
                         orr_command_schema(line->command.type)->name, answer->error.message);
        }
        answer++;
    }
}

static void connect_match(script_run *self) {
    self->match.world = self->result.world;
    if (self->result.mode) mode_attach(self->result.mode, &self->match);
    match_add_source(&self->match, (command_source){submit_lines, report_refused_lines, self});
    if (self->bots) match_add_source(&self->match, bot_source(self->bots));
    if (self->writer) self->match.log = replay_writer_log(self->writer);
}

static bool step(script_run *self) {
    orr_error error;
    bool logged = match_step(&self->match, &error);
    self->result.ticks++;
    checker_note_events(&self->checker, self->result.world);
    if (!logged) return stop(self, EXIT_OTHER, (place){0}, error.message);
    return self->result.outcome != EXIT_BAD_INPUT && !self->stopped;
}

/* ---- Ending ---- */

static void note_lines_not_reached(script_run *self) {
    for (size_t i = self->next_line; i < self->script->count; i++) {
        const script_line *line = &self->script->lines[i];
        if (line->expectation && due_line(self, i)) continue;
        problems_add(&self->result.notes, line->place, "the match ended at tick %" PRId64 ", before this line",
                     orr_world_tick(self->result.world));
        return;
    }
}

static void finish(script_run *self) {
    note_lines_not_reached(self);
    orr_error error;
    if (self->writer && !replay_writer_finish(self->writer, self->result.world, &error))
        stop(self, EXIT_OTHER, (place){0}, error.message);
    self->writer = NULL;
}

run_result run_play(const run_plan *plan) {
    const script empty = {.revision = orr_rules_revision()};
    script_run self = {.plan = plan, .script = plan->script ? plan->script : &empty};
    bool sound = begin(&self) && check_expectations(&self);
    if (sound) connect_match(&self);
    for (bool wanted = true; sound && wanted && self.result.ticks < plan->ticks;) {
        sound = step(&self);
        wanted = !plan->watch || plan->watch(self.result.world, plan->context);
        sound = sound && check_expectations(&self);
    }
    if (sound) finish(&self);

    replay_writer_discard(self.writer);
    if (self.result.mode) mode_listen(self.result.mode, (mode_listener){0});
    if (self.bots) bots_destroy(self.bots);
    checker_free(&self.checker);
    match_free(&self.match);
    return self.result;
}

void run_result_free(run_result *result) {
    if (result->world) orr_world_destroy(result->world);
    mode_close(result->mode);
    problems_free(&result->faults);
    problems_free(&result->notes);
    *result = (run_result){0};
}
