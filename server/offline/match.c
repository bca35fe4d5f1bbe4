#include "server/offline/match.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/file.h"
#include "server/bots/crew.h"
#include "server/offline/judge.h"
#include "server/replay/writer.h"

typedef struct match {
    const match_plan *plan;
    const script *script;
    match_result result;
    crew *crew; /* NULL without bots: an empty crew would retire the bots of an exported log. */
    replay_writer *writer;
    judge judge;
    size_t next_line;
    /* One tick's commands: first the script's, then the bots'. */
    orr_command *commands;
    orr_result *results;
    size_t command_count, command_capacity;
} match;

bool match_load_script(const char *path, script *script, problems *problems) {
    *script = (struct script){0};
    buffer bytes = {0};
    orr_error error;
    bool ok = file_read(path, SCRIPT_BYTES_MAX, &bytes, &error)
                  ? script_read(bytes.data, bytes.size, path, script, problems)
                  : PROBLEM(problems, (place){0}, "%s", error.message);
    buffer_free(&bytes);
    return ok;
}

int64_t match_script_ticks(const script *script) {
    if (script->ticks >= 0) return script->ticks;
    int64_t end = script->start.tick;
    for (const script_line *line = script->lines; script->count && line < script->lines + script->count; line++)
        if (line->tick + !line->expectation > end) end = line->tick + !line->expectation;
    return end - script->start.tick;
}

static bool stop(match *match, exit_code outcome, place place, const char *message) {
    match->result.outcome = outcome;
    return PROBLEM(&match->result.faults, place, "%s", message);
}

/* ---- Beginning ---- */

static void gather_overrides(match *match, overrides *given) {
    const match_plan *plan = match->plan;
    settings_overrides(plan->settings, plan->room, given);
    for (size_t i = 0; i < match->script->config.count; i++) {
        const override *own = &match->script->config.items[i], *file = overrides_find(given, own->key);
        if (overrides_find(&plan->settings->flags, own->key)) continue;
        if (file && !orr_value_equal(file->value, own->value))
            problems_add(&match->result.notes, own->place, "the script's %s outranks the one in %s", own->key,
                         file->place.source);
        overrides_put(given, own->key, own->value, own->place);
    }
    if (plan->seed) overrides_put(given, "world.seed", (orr_value){.type = ORR_BITS, .bits = *plan->seed}, (place){0});
}

static bool create_world(match *match) {
    const dump *start = &match->script->start;
    match_result *result = &match->result;
    orr_config *config =
        start->config ? orr_config_clone(start->config) : orr_config_create_at(match->script->revision);
    overrides given = {0};
    gather_overrides(match, &given);
    if (overrides_apply(&given, config, &result->faults)) {
        orr_error error;
        result->world =
            start->state ? orr_world_restore(config, start->state, &error) : orr_world_create(config, &error);
        if (!result->world) problems_add(&result->faults, match->script->opening, "%s", error.message);
    }
    if (!result->world)
        result->outcome = EXIT_BAD_INPUT;
    else if (start->has_hash && orr_world_hash(result->world).total != start->hash)
        problems_add(&result->notes, match->script->opening, "the state or its config has changed since it was dumped");
    overrides_free(&given);
    orr_config_destroy(config);
    return result->world != NULL;
}

int64_t match_bots(const match_plan *plan) {
    bool script_decides = plan->script && plan->script->bots >= 0 && plan->settings->flag_bots < 0;
    return script_decides ? plan->script->bots : settings_bots(plan->settings, plan->room);
}

static bool begin(match *match) {
    if (!create_world(match)) return false;
    const match_plan *plan = match->plan;
    orr_world *world = match->result.world;
    if (plan->ticks > ORR_INT_MAX - orr_world_tick(world))
        return stop(match, EXIT_BAD_INPUT, match->script->opening, "the match would pass tick 2^53 - 1, the last one");
    int64_t bots = match_bots(plan);
    if (match->script->for_server.line)
        problems_add(&match->result.notes, match->script->for_server, "a script does not use server or rooms");
    int64_t capacity = orr_config_get(orr_world_config(world), "ship.capacity").integer;
    if (bots > capacity)
        problems_add(&match->result.notes, (place){0},
                     "ship.capacity has room for only %" PRId64 " of the %" PRId64 " bots", capacity, bots);
    if (bots > 0) match->crew = crew_create((size_t)bots, orr_config_get(orr_world_config(world), "world.seed").bits);
    match->judge = judge_start(match->script);
    if (!plan->record_path) return true;
    orr_error error;
    match->writer = replay_writer_open(plan->record_path, world, NULL, 0, &error);
    return match->writer || stop(match, EXIT_OTHER, (place){0}, error.message);
}

/* ---- A tick ---- */

/* The script's line at `index`, if it is for the current tick. */
static const script_line *due_line(const match *match, size_t index) {
    const script *script = match->script;
    bool due = index < script->count && script->lines[index].tick == orr_world_tick(match->result.world);
    return due ? &script->lines[index] : NULL;
}

static bool check_expectations(match *match) {
    match_result *result = &match->result;
    const script_line *line;
    for (size_t i = match->next_line; (line = due_line(match, i)); i++) {
        if (!line->expectation) continue;
        result->expectations++;
        orr_error error;
        verdict verdict = judge_check(&match->judge, result->world, line->expectation, &error);
        if (verdict == EXPECTATION_INVALID) return stop(match, EXIT_BAD_INPUT, line->place, error.message);
        if (verdict == EXPECTATION_MET) continue;
        result->outcome = EXIT_DIFFERENT;
        problems_add(&result->faults, line->place, "tick %" PRId64 ": %s", line->tick, error.message);
    }
    return true;
}

static void add_command(match *match, const orr_command *command) {
    if (match->command_count == match->command_capacity) {
        match->commands =
            mem_grow(match->commands, &match->command_capacity, match->command_count + 1, sizeof *command);
        match->results = mem_resize(match->results, match->command_capacity, sizeof *match->results);
    }
    match->commands[match->command_count++] = *command;
}

static void gather_commands(match *match) {
    match->command_count = 0;
    for (const script_line *line; (line = due_line(match, match->next_line)); match->next_line++)
        if (!line->expectation) add_command(match, &line->command);
    if (!match->crew) return;
    crew_commands bots = crew_think(match->crew, match->result.world);
    for (size_t i = 0; i < bots.count; i++) add_command(match, &bots.items[i]);
}

static bool script_was_obeyed(match *match, size_t first_line) {
    const orr_result *answer = match->results;
    for (size_t i = first_line; i < match->next_line; i++) {
        const script_line *line = &match->script->lines[i];
        if (line->expectation) continue;
        if (!answer->accepted) {
            match->result.outcome = EXIT_BAD_INPUT;
            problems_add(&match->result.faults, line->place, "tick %" PRId64 ": %s was refused: %s", line->tick,
                         orr_command_schema(line->command.type)->name, answer->error.message);
        }
        answer++;
    }
    return match->result.outcome != EXIT_BAD_INPUT;
}

static bool step(match *match) {
    orr_world *world = match->result.world;
    size_t first_line = match->next_line;
    gather_commands(match);
    orr_world_step(world, match->commands, match->command_count, match->results);
    match->result.ticks++;
    judge_note_events(&match->judge, world);
    orr_error error;
    if (match->writer &&
        !replay_writer_add(match->writer, world, match->commands, match->command_count, match->results, &error))
        return stop(match, EXIT_OTHER, (place){0}, error.message);
    return script_was_obeyed(match, first_line);
}

/* ---- Ending ---- */

static void note_lines_not_reached(match *match) {
    for (size_t i = match->next_line; i < match->script->count; i++) {
        const script_line *line = &match->script->lines[i];
        if (line->expectation && due_line(match, i)) continue;
        problems_add(&match->result.notes, line->place, "the match ended at tick %" PRId64 ", before this line",
                     orr_world_tick(match->result.world));
        return;
    }
}

static void finish(match *match) {
    note_lines_not_reached(match);
    orr_error error;
    if (match->writer && !replay_writer_finish(match->writer, match->result.world, &error))
        stop(match, EXIT_OTHER, (place){0}, error.message);
    match->writer = NULL;
}

match_result match_play(const match_plan *plan) {
    const script empty = {.revision = orr_rules_revision()};
    match match = {.plan = plan, .script = plan->script ? plan->script : &empty};
    bool sound = begin(&match) && check_expectations(&match);
    for (bool wanted = true; sound && wanted && match.result.ticks < plan->ticks;) {
        sound = step(&match);
        wanted = !plan->watch || plan->watch(match.result.world, plan->context);
        sound = sound && check_expectations(&match);
    }
    if (sound) finish(&match);

    replay_writer_discard(match.writer);
    if (match.crew) crew_destroy(match.crew);
    judge_free(&match.judge);
    free(match.commands);
    free(match.results);
    return match.result;
}

void match_result_free(match_result *result) {
    if (result->world) orr_world_destroy(result->world);
    problems_free(&result->faults);
    problems_free(&result->notes);
    *result = (match_result){0};
}
