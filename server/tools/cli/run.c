#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "proto/json/value.h"
#include "server/tools/cli/program.h"
#include "server/tools/cli/world_options.h"
#include "server/tools/run/survey.h"

enum { DEFAULT_TICKS = 3600, DEFAULT_SUMMARY_TICKS = 108000, JOBS_MAX = 1024 };

static const flag flags[] = {
    {"ticks", "N", "Simulate this many ticks (default: the script's length, or 3600)."},
    {"script", "FILE", "Apply a script's commands and check its expectations; - is standard input."},
    WORLD_FLAG_ROOM,
    {"record", "LOG", "Record the match.", .writes = &output_log},
    {"events", NULL, "Print every event as a line of JSON."},
    {"dump", NULL, "Print the final state as a line of JSON."},
    {"json", NULL, "Print the result as JSON."},
    {"seeds", "A..B", "Play once for each of these seeds."},
    {"summary", NULL, "Play one round a seed, up to --ticks (default 108000), and print the spread of the results."},
    {"paranoid", NULL, "Check at every tick that the mode would act the same after a restart."},
    {"jobs", "N", "Play this many seeds at once (default: one for each core)."},
    {0},
};

static void print_ending(const arguments *arguments, const uint64_t *seed, int64_t tick, uint64_t hash) {
    if (!flag_given(arguments, "json")) {
        if (seed) printf("seed %" PRIu64 " ", *seed);
        printf("tick %" PRId64 " hash %016" PRIx64 "\n", tick, hash);
        return;
    }
    buffer line = {0};
    json_writer json = {.out = &line};
    json_begin_object(&json, NULL);
    if (seed) json_bits(&json, "seed", *seed);
    json_int(&json, "tick", tick);
    json_hash(&json, "hash", hash);
    json_end_object(&json);
    json_end_line(&json);
    cli_print(&line);
    buffer_free(&line);
}

/* ---- One match ---- */

static bool print_events(const orr_world *world, void *text) {
    json_writer json = {.out = text};
    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        json_begin_object(&json, NULL);
        json_write_event(&json, &events.items[i]);
        json_end_object(&json);
        json_end_line(&json);
    }
    cli_print(text);
    return !ferror(stdout);
}

static exit_code run_once(const arguments *arguments, run_plan plan) {
    buffer text = {0};
    plan.watch = flag_given(arguments, "events") ? print_events : NULL;
    plan.context = &text;
    run_result result = run_play(&plan);
    exit_code outcome = result.outcome;
    if (outcome <= EXIT_DIFFERENT && flag_given(arguments, "dump")) {
        json_writer json = {.out = &text};
        mode_write_dump(result.mode, &json, NULL, result.world);
        json_end_line(&json);
        cli_print(&text);
    } else if (outcome <= EXIT_DIFFERENT && !plan.watch) {
        print_ending(arguments, NULL, orr_world_tick(result.world), orr_world_hash(result.world).total);
    }
    cli_report(arguments, &result.notes);
    cli_report(arguments, &result.faults);
    run_result_free(&result);
    buffer_free(&text);
    return outcome;
}

/* ---- Many seeds ---- */

static bool take_seed(const char **text, uint64_t *seed) {
    char *end;
    errno = 0;
    *seed = strtoull(*text, &end, 10);
    bool ok = isdigit((unsigned char)**text) && errno == 0;
    *text = end;
    return ok;
}

static bool parse_seeds(const char *text, survey *survey) {
    if (!take_seed(&text, &survey->first_seed)) return false;
    uint64_t last = survey->first_seed;
    if (strncmp(text, "..", 2) == 0) {
        text += 2;
        if (!take_seed(&text, &last)) return false;
    }
    survey->count = (size_t)(last - survey->first_seed) + 1;
    return !*text && last >= survey->first_seed && last - survey->first_seed < SURVEY_SEEDS_MAX;
}

static bool own_seed(const arguments *arguments, run_plan plan, uint64_t *seed) {
    plan.ticks = 0;
    run_result start = run_play(&plan);
    bool ok = start.world != NULL;
    if (ok)
        *seed = orr_config_get(orr_world_config(start.world), "world.seed").bits;
    else
        cli_report(arguments, &start.faults);
    run_result_free(&start);
    return ok;
}

static exit_code report_faults(const arguments *arguments, survey *survey) {
    cli_report(arguments, &survey->runs[0].result.notes);
    exit_code worst = EXIT_OK;
    for (size_t i = 0; i < survey->count && worst <= EXIT_DIFFERENT; i++) {
        survey_run *run = &survey->runs[i];
        if (run->result.outcome == EXIT_OK) continue;
        worst = cli_fail(arguments, run->result.outcome, "with seed %" PRIu64 ":", run->seed);
        cli_report(arguments, &run->result.faults);
    }
    return worst;
}

static void print_survey(const arguments *arguments, const survey *survey) {
    for (size_t i = 0; !survey->one_round && i < survey->count; i++)
        print_ending(arguments, &survey->runs[i].seed, survey->runs[i].tick, survey->runs[i].hash);
    if (!survey->one_round) return;
    buffer text = {0};
    (flag_given(arguments, "json") ? survey_write_json : survey_write_table)(survey, &text);
    cli_print(&text);
    buffer_free(&text);
}

static exit_code run_survey(const arguments *arguments, run_plan plan) {
    survey survey = {.count = 1, .one_round = flag_given(arguments, "summary")};
    const char *seeds = flag_text(arguments, "seeds");
    int64_t jobs = uv_available_parallelism();
    if (!flag_integer(arguments, "jobs", 1, JOBS_MAX, &jobs) || !own_seed(arguments, plan, &survey.first_seed))
        return EXIT_BAD_INPUT;
    if (seeds && !parse_seeds(seeds, &survey))
        return cli_fail(arguments, EXIT_BAD_INPUT,
                        "--seeds is '%s'; give a rising range such as 1..50, of up to %d seeds", seeds,
                        SURVEY_SEEDS_MAX);
    if (survey.one_round && !plan.script && run_bots(&plan) == 0 && !settings_mode(plan.settings, plan.room))
        return cli_fail(arguments, EXIT_BAD_INPUT, "--summary needs players; add --bots N");
    survey_play(&survey, &plan, (size_t)jobs);
    exit_code outcome = report_faults(arguments, &survey);
    if (outcome <= EXIT_DIFFERENT) print_survey(arguments, &survey);
    survey_free(&survey);
    return outcome;
}

/* ---- The command ---- */

static void check_flags(const arguments *arguments, const settings *settings, problems *problems) {
    static const char *const clashes[][2] = {{"seeds", "seed"},  {"seeds", "record"},   {"seeds", "events"},
                                             {"seeds", "dump"},  {"summary", "record"}, {"summary", "events"},
                                             {"summary", "dump"}};
    const place nowhere = {0};
    for (size_t i = 0; i < COUNT_OF(clashes); i++)
        if (flag_given(arguments, clashes[i][0]) && flag_given(arguments, clashes[i][1]))
            problems_add(problems, nowhere, "--%s cannot be used with --%s", clashes[i][1], clashes[i][0]);
    if (flag_given(arguments, "jobs") && !flag_given(arguments, "seeds"))
        problems_add(problems, nowhere, "--jobs needs --seeds");

    world_options_check_room(arguments, settings, problems);
}

static exit_code run_loaded(const arguments *arguments, const settings *settings, const script *script,
                            mode_code *mode) {
    bool summary = flag_given(arguments, "summary");
    run_plan plan = {.settings = settings,
                     .room = flag_text(arguments, "room"),
                     .script = script,
                     .mode = mode,
                     .paranoid = flag_given(arguments, "paranoid"),
                     .ticks = summary ? DEFAULT_SUMMARY_TICKS : DEFAULT_TICKS,
                     .record_path = flag_text(arguments, "record")};
    if (script && script->count == 0 && script->opening.line == 0 && !flag_given(arguments, "ticks"))
        return cli_fail(arguments, EXIT_BAD_INPUT, "%s: the script is empty", script->opening.source);
    if (script && (script->ticks >= 0 || !summary)) plan.ticks = run_script_ticks(script);
    if (!flag_integer(arguments, "ticks", 0, ORR_INT_MAX, &plan.ticks)) return EXIT_BAD_INPUT;
    return summary || flag_given(arguments, "seeds") ? run_survey(arguments, plan) : run_once(arguments, plan);
}

static exit_code run(const arguments *arguments) {
    const char *script_path = flag_text(arguments, "script");
    problems problems = {0};
    settings settings;
    script script = {0};
    /* A script may mend a clash between the file's values, so with one the whole is checked only later. */
    (script_path ? world_options_gather : world_options_read)(arguments, &settings, &problems);
    if (script_path) run_load_script(script_path, &script, &problems);
    check_flags(arguments, &settings, &problems);
    mode_code *mode = NULL;
    if (problems.count == 0)
        run_choose_mode(&settings, flag_text(arguments, "room"), script_path ? &script : NULL, &mode, &problems);
    exit_code outcome = problems.count ? cli_report(arguments, &problems)
                                       : run_loaded(arguments, &settings, script_path ? &script : NULL, mode);
    mode_code_release(mode);
    script_free(&script);
    settings_free(&settings);
    return outcome;
}

const cli_command run_command = {
    .name = "run",
    .summary = "Simulate flat out, with no network.",
    .flags = flags,
    .shared_flags = world_options,
    .run = run,
};
