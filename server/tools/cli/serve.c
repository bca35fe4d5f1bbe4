#include "host/file.h"
#include "host/watch.h"
#include "server/daemon/service.h"
#include "server/tools/cli/program.h"
#include "server/tools/cli/world_options.h"

/* Flags that are short for --set server.KEY=VALUE. */
static const struct {
    const char *flag, *key;
} shorthands[] = {
    {"--listen", "server.listen"}, {"--http", "server.http"},           {"--metrics", "server.metrics"},
    {"--data", "server.data"},     {"--log-level", "server.log_level"}, {"--log-format", "server.log_format"},
};

static bool read_settings(const arguments *given, settings *read, problems *found) {
    world_options_read(given, read, found);
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        const char *word = flag_text(given, shorthands[i].flag + 2);
        if (word) settings_assign(read, shorthands[i].key, word, shorthands[i].flag, found);
    }
    return found->count == 0;
}

static bool read_settings_again(const void *context, settings *read, problems *found) {
    const char *path = flag_text(context, "config");
    orr_error error;
    if (path && !file_check_rereadable(path, &error)) return PROBLEM(found, (place){0}, "%s", error.message);
    return read_settings(context, read, found);
}

static exit_code serve(const arguments *given) {
    service_options options = {.replay_path = flag_text(given, "replay"),
                               .fresh = flag_given(given, "fresh"),
                               .paused = flag_given(given, "paused"),
                               .agones = flag_given(given, "agones"),
                               .reader = {read_settings_again, given}};
    if (flag_given(given, "watch")) watch_start();
    if (flag_given(given, "config")) watch_file(flag_text(given, "config"));
    settings read;
    problems found = {0};
    read_settings(given, &read, &found);
    if (options.replay_path && (read.flags.count > 0 || read.flag_bots >= 0 || read.flag_mode.made || options.fresh))
        problems_add(&found, (place){.source = "--replay"},
                     "a log plays as it was recorded, so it takes no tunables, --seed, --bots, --mode or --fresh");
    bool resumes = !options.fresh && !options.replay_path;
    if (found.count > (resumes ? settings_mode_problems(&read) + settings_content_problems(&read) : 0)) {
        settings_free(&read);
        return cli_report(given, &found);
    }
    orr_error error;
    options.mode_problems = &found;
    exit_code code = service_run(&options, &read, &error);
    problems_free(&found);
    return code == EXIT_OK ? code : cli_fail(given, code, "%s", error.message);
}

static const flag flags[] = {
    {"listen", "ADDR", "Where game clients connect over TCP (127.0.0.1:7777). Port 0 picks a free one."},
    {"http", "ADDR", "Where the web page, WebSocket and /healthz are served (127.0.0.1:7778), or off."},
    {"metrics", "ADDR", "Where Prometheus /metrics and /healthz are served (off)."},
    {"data", "DIR", "The folder for logs and the control socket ($XDG_STATE_HOME/orrery)."},
    {"fresh", NULL, "Start new worlds instead of resuming. Deletes nothing."},
    {"watch", NULL, "Reload when the config, a map or a file of a mode is saved, and show its errors to every client."},
    {"paused", NULL, "Start with every room paused."},
    {"replay", "LOG", "Play this log to clients instead of a live match."},
    {"agones", NULL, "Report to the Agones sidecar."},
    {"log-level", "LEVEL", "The least severe messages to print: debug, info, warn or error (info)."},
    {"log-format", "FORMAT", "Messages as text or json (text)."},
    {0},
};

const cli_command serve_command = {
    .name = "serve",
    .summary = "Host matches, record them, and resume them after a restart.",
    .flags = flags,
    .shared_flags = world_options,
    .run = serve,
};
