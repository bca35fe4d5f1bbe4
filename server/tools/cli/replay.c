#include <inttypes.h>
#include <stdio.h>
#include <uv.h>

#include "host/file.h"
#include "server/tools/cli/log_tools.h"
#include "server/tools/cli/world_options.h"
#include "server/tools/logs/child.h"
#include "server/tools/logs/verifier.h"
#include "server/tools/logs/what_if.h"

static bool changes_tunables(const arguments *arguments) {
    return flag_given(arguments, "set") || flag_given(arguments, "config");
}

static bool is_what_if(const arguments *arguments) {
    return changes_tunables(arguments) || flag_given(arguments, "mode");
}

static exit_code describe_success(const arguments *arguments, replay_verdict *verdict, buffer *message) {
    json_writer json = explanation_json(&verdict->explanation);
    json_bool(&json, "finished", verdict->finished);
    json_int(&json, "first_tick", verdict->first_tick);
    json_int(&json, "last_tick", verdict->last_tick);
    if (verdict->has_world) {
        json_hash(&json, "hash", verdict->hash);
        buffer_format(message, "%s from tick %" PRId64 " to %" PRId64 ", hash %016" PRIx64,
                      is_what_if(arguments) ? "no difference" : "verified", verdict->first_tick, verdict->last_tick,
                      verdict->hash);
    } else {
        buffer_append_text(message, "cut before its opening keyframe, so nothing to verify");
    }
    if (verdict->finished) return EXIT_OK;
    bool strict = flag_given(arguments, "strict");
    buffer_format(message, "; unfinished (no end block)%s", strict ? ", which --strict refuses" : "");
    return strict ? EXIT_BAD_INPUT : EXIT_OK;
}

static void report_verdict(const arguments *arguments, report *report, const char *path, replay_verdict *verdict) {
    buffer message = {0};
    report_case result = {.path = path, .outcome = replay_exit_code(verdict->status), .ticks = verdict->ticks_played};
    if (verdict->status == REPLAY_OK) result.outcome = describe_success(arguments, verdict, &message);
    if (verdict->status == REPLAY_DIVERGED) {
        explain_place(&verdict->explanation, verdict->divergence.tick, verdict->divergence.systems);
        if (!verdict->explained) verdict_explain(verdict, path, flag_text(arguments, "against"));
    }
    result.message = verdict->status == REPLAY_OK ? buffer_text(&message) : verdict->error.message;
    result.details = buffer_text(&verdict->explanation.text);
    result.json = buffer_text(&verdict->explanation.members);
    report_add(report, &result);
    explanation_free(&verdict->explanation);
    buffer_free(&message);
}

static void verify_all(const arguments *arguments, report *report, size_t threads) {
    size_t count = report_files(report)->count;
    const char *const *paths = (const char *const *)report_files(report)->paths;
    verifier *verifier = verifier_start(paths, count, threads, flag_given(arguments, "paranoid"));
    for (size_t i = 0; verifier && i < count; i++) {
        replay_verdict verdict;
        for (double fraction; !verifier_poll(verifier, i, &verdict, &fraction);) report_progress(report, fraction);
        if (verdict.status == REPLAY_OK && verdict.has_mode && verdict.has_world && flag_given(arguments, "paranoid"))
            verdict = what_if(paths[i], &(what_if_question){&(overrides){0}, .paranoid = true}, report);
        report_verdict(arguments, report, paths[i], &verdict);
    }
    if (verifier) verifier_destroy(verifier);
    if (!verifier) report_add(report, &(report_case){paths[0], EXIT_OTHER, "cannot start a thread"});
}

/* Straight through, never restarting from a keyframe, and on past a divergence. */
static exit_code print_hashes(const arguments *arguments, const char *path) {
    orr_error error;
    replayer *replayer = replay_open(path, REPLAY_INTACT, &error);
    if (!replayer) return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    exit_code code = EXIT_OK;
    replay_status status = replay_seek(replayer, replay_source(replayer)->first_tick, &error);
    for (; status != REPLAY_END; status = replay_step(replayer, &error)) {
        if (replay_exit_code(status) > code) code = cli_fail(arguments, replay_exit_code(status), "%s", error.message);
        if (status == REPLAY_FAILED) break;
        orr_world *world = replay_world(replayer);
        printf("%" PRId64 " %016" PRIx64 "\n", orr_world_tick(world), orr_world_hash(world).total);
    }
    if (!replay_source(replayer)->finished) {
        bool strict = flag_given(arguments, "strict");
        code = cli_fail(arguments, strict ? EXIT_BAD_INPUT : code, "%s: unfinished (no end block)", path);
    }
    replay_close(replayer);
    return code;
}

static exit_code print_all_hashes(const arguments *arguments) {
    file_list logs = {0};
    exit_code worst = find_logs(arguments, &logs);
    for (size_t i = 0; i < logs.count; i++) {
        exit_code code = print_hashes(arguments, logs.paths[i]);
        if (code > worst) worst = code;
    }
    file_list_free(&logs);
    return worst;
}

static exit_code check_flags(const arguments *arguments) {
    static const char *const clashes[][2] = {
        {"hashes", "json"},   {"hashes", "junit"},    {"hashes", "set"},
        {"hashes", "config"}, {"hashes", "against"},  {"hashes", "paranoid"},
        {"paranoid", "set"},  {"paranoid", "config"}, {"hashes", "mode"},
    };
    for (size_t i = 0; i < COUNT_OF(clashes); i++)
        if (flag_given(arguments, clashes[i][0]) && flag_given(arguments, clashes[i][1]))
            return cli_fail(arguments, EXIT_BAD_INPUT, "--%s cannot go with --%s", clashes[i][0], clashes[i][1]);
    const char *against[] = {flag_text(arguments, "against"), "--version", NULL};
    orr_error error;
    int code;
    if (against[0] && !child_run(against, NULL, NULL, &code, &error))
        return cli_fail(arguments, EXIT_BAD_INPUT, "--against: %s", error.message);
    return EXIT_OK;
}

static exit_code run(const arguments *arguments) {
    int64_t jobs = uv_available_parallelism();
    if (check_flags(arguments) != EXIT_OK || !flag_integer(arguments, "jobs", 1, 1024, &jobs)) return EXIT_BAD_INPUT;
    if (flag_given(arguments, "hashes")) return print_all_hashes(arguments);

    overrides changes = {0};
    what_if_question asked = {&changes, .paranoid = flag_given(arguments, "paranoid")};
    bool understood = world_options_mode(arguments, &asked.mode) &&
                      (!changes_tunables(arguments) || world_options_overrides(arguments, &changes));
    report *report = understood ? report_begin(arguments, "log", (const char *[]){LOG_EXTENSION, NULL}) : NULL;
    if (report && !is_what_if(arguments)) verify_all(arguments, report, (size_t)jobs);
    for (size_t i = 0; report && is_what_if(arguments) && i < report_files(report)->count; i++) {
        const char *path = report_files(report)->paths[i];
        replay_verdict verdict = what_if(path, &asked, report);
        report_verdict(arguments, report, path, &verdict);
    }
    mode_code_release(asked.mode);
    overrides_free(&changes);
    return report ? report_end(report) : EXIT_BAD_INPUT;
}

const cli_command replay_command = {
    .name = "replay",
    .summary = "Verify logs, or folders of them, and explain where one diverges.",
    .operands = "LOG...",
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .flags =
        (const flag[]){
            {"strict", NULL, "Refuse a log that is unfinished."},
            {"against", "PROGRAM", "Explain a divergence by comparing with this orrery, which still passes."},
            {"set", "KEY=VALUE", "Ask what if: find where this setting would first change the match.", .repeats = true},
            {"config", "FILE", "The same for every tunable that this file names."},
            {"mode", "FILE", "Play the recorded players against this mode, and compare its commands with the log's."},
            {"paranoid", NULL, "Also save and restore the world, and the mode, at every tick."},
            {"jobs", "N", "Use this many threads (default: one for each core).", 'j'},
            {"hashes", NULL, "Print every tick and its hash in place of a report."},
            REPORT_FLAG_JSON,
            REPORT_FLAG_JUNIT,
            {0},
        },
    .run = run,
};
