#include <stdlib.h>

#include "server/tools/cli/program.h"
#include "server/tools/cli/world_options.h"
#include "server/tools/report/report.h"
#include "server/tools/run/run.h"

static const flag flags[] = {
    WORLD_FLAG_ROOM,
    {"paranoid", NULL, "Check at every tick that the mode would act the same after a restart."},
    REPORT_FLAG_JSON,
    REPORT_FLAG_JUNIT,
    {0}};

typedef struct progress {
    report *report;
    int64_t done, ticks;
} progress;

static bool show_progress(const orr_world *world, void *context) {
    (void)world;
    progress *progress = context;
    report_progress(progress->report, (double)++progress->done / (double)progress->ticks);
    return true;
}

static run_result play_script(const arguments *arguments, const char *path, const settings *settings, report *report) {
    const char *room = flag_text(arguments, "room");
    run_result result = {.outcome = EXIT_BAD_INPUT};
    script script;
    mode_code *mode = NULL;
    if (run_load_script(path, &script, &result.faults) &&
        run_choose_mode(settings, room, &script, &mode, &result.faults)) {
        progress progress = {report, 0, run_script_ticks(&script)};
        result = run_play(&(run_plan){.settings = settings,
                                      .room = room,
                                      .script = &script,
                                      .mode = mode,
                                      .paranoid = flag_given(arguments, "paranoid"),
                                      .ticks = progress.ticks,
                                      .watch = show_progress,
                                      .context = &progress});
    }
    mode_code_release(mode);
    script_free(&script);
    if (result.outcome == EXIT_OK && result.expectations == 0) {
        result.outcome = EXIT_BAD_INPUT;
        problems_add(&result.faults, (place){path}, "no \"expect\" lines, so it tests nothing");
    }
    return result;
}

/* The message is the first fault, and the details are the others. */
static void report_script(report *report, const char *path, const run_result *result) {
    buffer text = {0};
    if (result->outcome == EXIT_OK)
        buffer_format(&text, "%zu expectation%s met\n", result->expectations, result->expectations == 1 ? "" : "s");
    problems_write(&result->faults, &text);
    const char *lines = buffer_text(&text);
    size_t first_length = strcspn(lines, "\n");
    char *message = mem_format("%.*s", (int)first_length, lines);
    char *json = mem_format("\"expectations\":%zu,\"faults\":%zu", result->expectations, result->faults.count);
    const char *details = text.size > first_length + 1 ? lines + first_length + 1 : NULL;
    report_add(report, &(report_case){path, result->outcome, message, details, json, result->ticks});
    free(message);
    free(json);
    buffer_free(&text);
}

static exit_code test_scripts(const arguments *arguments, const settings *settings) {
    static const char *const suffixes[] = {".jsonl", ".ndjson", NULL};
    report *report = report_begin(arguments, "script", suffixes);
    if (!report) return EXIT_BAD_INPUT;
    for (size_t i = 0; i < report_files(report)->count; i++) {
        const char *path = report_files(report)->paths[i];
        run_result result = play_script(arguments, path, settings, report);
        report_script(report, path, &result);
        cli_report(arguments, &result.notes);
        run_result_free(&result);
    }
    return report_end(report);
}

static exit_code run(const arguments *arguments) {
    problems problems = {0};
    settings settings;
    bool read = world_options_gather(arguments, &settings, &problems) &&
                world_options_check_room(arguments, &settings, &problems);
    if (read && settings.room_count > 0 && !flag_given(arguments, "room"))
        cli_fail(arguments, EXIT_OK, "%s: its \"rooms\" are used only with --room", flag_text(arguments, "config"));
    exit_code outcome = read ? test_scripts(arguments, &settings) : cli_report(arguments, &problems);
    settings_free(&settings);
    return outcome;
}

const cli_command test_command = {
    .name = "test",
    .summary = "Run scripts, or folders of them, and check their expectations.",
    .operands = "SCRIPT...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .flags = flags,
    .shared_flags = world_options,
    .run = run,
};
