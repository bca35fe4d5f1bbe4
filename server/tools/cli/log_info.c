#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "proto/json/config.h"
#include "server/tools/cli/log_tools.h"
#include "server/tools/logs/log_stats.h"

static double seconds_of(const replay_log *log) {
    return (double)(log->last_tick - log->first_tick) / orr_config_number(log->header.config, "world.tick_rate");
}

static void write_mode(json_writer *json, const replay_log *log, const log_stats *log_stats) {
    mode_code *mode = log_mode_files(log);
    if (!mode) return;
    json_begin_object(json, "mode");
    json_text(json, "name", mode_code_name(mode));
    json_int(json, "commands", (int64_t)log_stats->mode_commands);
    json_begin_object(json, "files");
    for (size_t i = 0; i < mode->file_count; i++)
        json_text(json, mode->files[i].name, buffer_text(&mode->files[i].text));
    json_end_object(json);
    json_end_object(json);
    mode_code_release(mode);
}

/* A log's text is its players' and its maker's. The result lasts as long as `memory`. */
static const char *printable(arena *memory, const char *text) {
    char *copy = arena_text(memory, text, strlen(text));
    utf8_make_printable(copy);
    return copy;
}

static void print_text(const replay_log *log, const log_stats *log_stats) {
    arena memory = {0};
    const orrlog_header *header = &log->header;
    int64_t seconds = (int64_t)seconds_of(log);
    printf("%-10s orrery %s, log format %" PRIu32 ", rules revision %" PRIu32 "\n", "made by",
           printable(&memory, header->version), log->format, orr_config_revision(header->config));
    for (size_t i = 0; i < header->note_count; i++)
        printf("%-10s %s\n", printable(&memory, header->notes[i].key), printable(&memory, header->notes[i].value));
    mode_code *mode = log_mode_files(log);
    if (mode)
        printf("%-10s %s, which gave %" PRIu64 " of the commands\n", "mode", printable(&memory, mode_code_name(mode)),
               log_stats->mode_commands);
    mode_code_release(mode);
    printf("%-10s %" PRIu64 "\n", "seed", orr_config_get(header->config, "world.seed").bits);
    printf("%-10s %" PRId64 " to %" PRId64 " (%" PRId64 ":%02" PRId64 ":%02" PRId64 "), from %s, %s\n", "ticks",
           log->first_tick, log->last_tick, seconds / 3600, seconds / 60 % 60, seconds % 60,
           header->fresh ? "a new world" : "a keyframe", log->finished ? "finished" : "unfinished");
    printf("%-10s %016" PRIx64 "\n", "last hash", log_stats->last_hash);
    printf("%-10s %" PRIu64 " bytes in %" PRIu64 " blocks\n", "size", log->file_size, log->blocks);
    printf("%-10s %" PRIu64 " (%" PRIu64 " bytes)\n", "keyframes", log->keyframes, log->keyframe_bytes);
    printf("%-10s %" PRIu64 "\n", "commands", log_stats->commands);
    for (orr_command_type type = 0; orr_command_schema(type); type++)
        if (log_stats->commands_by_type[type])
            printf("  %-16s %" PRIu64 "\n", orr_command_schema(type)->name, log_stats->commands_by_type[type]);
    printf("%-10s %zu%s\n", "players", log_stats->player_count,
           log_stats->player_count < LOG_STATS_SHIPS_MAX ? "" : " or more");
    for (const struct log_stats_ship *player = log_stats->players;
         player < log_stats->players + log_stats->player_count; player++)
        printf("  ship %-11" PRId64 " %s%s\n", player->ship, printable(&memory, player->name),
               player->bot ? " (bot)" : "");
    arena_free(&memory);
}

static void write_census(json_writer *json, const log_stats *log_stats) {
    json_hash(json, "hash", log_stats->last_hash);
    json_begin_object(json, "commands");
    for (orr_command_type type = 0; orr_command_schema(type); type++)
        if (log_stats->commands_by_type[type])
            json_int(json, orr_command_schema(type)->name, (int64_t)log_stats->commands_by_type[type]);
    json_end_object(json);
    json_begin_array(json, "players");
    for (size_t i = 0; i < log_stats->player_count; i++) {
        json_begin_object(json, NULL);
        json_int(json, "ship", log_stats->players[i].ship);
        json_text(json, "name", log_stats->players[i].name);
        json_bool(json, "bot", log_stats->players[i].bot);
        json_end_object(json);
    }
    json_end_array(json);
}

static void print_json(const replay_log *log, const log_stats *log_stats) {
    const orrlog_header *header = &log->header;
    buffer text = {0};
    json_writer json = {.out = &text};
    json_begin_object(&json, NULL);
    json_text(&json, "path", log->path);
    json_text(&json, "version", header->version);
    json_int(&json, "format", log->format);
    json_int(&json, "rules_revision", orr_config_revision(header->config));
    json_int(&json, "first_tick", log->first_tick);
    json_int(&json, "last_tick", log->last_tick);
    json_int(&json, "ticks", log->last_tick - log->first_tick);
    json_real(&json, "seconds", seconds_of(log));
    json_bool(&json, "fresh", header->fresh);
    json_bool(&json, "finished", log->finished);
    json_int(&json, "bytes", (int64_t)log->file_size);
    json_int(&json, "blocks", (int64_t)log->blocks);
    json_int(&json, "keyframes", (int64_t)log->keyframes);
    write_census(&json, log_stats);
    write_mode(&json, log, log_stats);
    json_begin_object(&json, "notes");
    for (size_t i = 0; i < header->note_count; i++) json_text(&json, header->notes[i].key, header->notes[i].value);
    json_end_object(&json);
    json_begin_object(&json, "config");
    json_write_config(&json, header->config);
    json_end_object(&json);
    json_end_object(&json);
    puts(buffer_text(&text));
    buffer_free(&text);
}

static exit_code run(const arguments *arguments) {
    orr_error error;
    replay_log *log = replay_log_open(arguments->operands[0], REPLAY_INTACT, NULL, &error);
    log_stats *log_stats = mem_alloc(1, sizeof *log_stats);
    bool read = log && log_stats_read(log, log_stats, &error);
    if (read) (flag_given(arguments, "json") ? print_json : print_text)(log, log_stats);
    free(log_stats);
    replay_log_close(log);
    return read ? EXIT_OK : cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
}

const cli_command log_info_command = {
    .name = "info",
    .summary = "Say what a log holds, without simulating it.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags = (const flag[]){{"json", NULL, "Print one JSON object, with the config."}, {0}},
    .run = run,
};
