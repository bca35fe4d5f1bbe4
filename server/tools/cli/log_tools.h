/* What the subcommands that read logs have in common. */
#pragma once

#include "host/file.h"
#include "host/timeline.h"
#include "server/game/mode/code.h"
#include "server/game/replay/replayer.h"
#include "server/tools/cli/program.h"

#define LOG_EXTENSION ".orrlog"

typedef exit_code log_tool(const arguments *arguments, const replay_log *log);

/* The logs that the operands name, looking into folders. On failure it has said why, and the list is empty. */
exit_code find_logs(const arguments *arguments, file_list *logs);
/* Opens the log that is the first operand, for as long as the tool runs. */
exit_code with_log(const arguments *arguments, replay_tolerance tolerance, log_tool *tool);
/* The files of its mode, to be released; NULL without one. */
mode_code *log_mode_files(const replay_log *log);
/* NULL, having said why. Remarks on a log that is unfinished. */
replay_log *open_log(const arguments *arguments, const char *path, replay_tolerance tolerance);
/* Appends the saved bytes of the log's mode at a tick, if it has one. Remarks on any doubt about them. */
void read_log_mode(const arguments *arguments, const replay_log *log, int64_t tick, buffer *saved);
/* Whether --output is given, and is not the log itself; says so if not. */
bool check_output(const arguments *arguments);

static inline timeline log_timeline(const replay_log *log) {
    return (timeline){log->first_tick, log->last_tick, orr_config_number(log->header.config, "world.tick_rate")};
}

/* Rows for the flag table of a command that makes a log. */
#define LOG_FLAG_FROM \
    { "from", "TICK", "Start with the state at this tick, or at a time such as 2:50 (default: the first)." }
#define LOG_FLAG_TO \
    { "to", "TICK", "End with the state at this tick or time (default: the last)." }
#define LOG_FLAG_JSON \
    { "json", NULL, "Print the result as JSON." }

/* A log that an edit has made. */
typedef struct made_log {
    const char *path;
    int64_t first_tick, last_tick;
    uint64_t commands;
    struct {
        const char *name;
        int64_t value;
    } counts[2]; /* The edit's own, as far as they have a name. */
} made_log;

/* One line: JSON with --json, and otherwise text. */
void print_made_log(const arguments *arguments, const made_log *log);
