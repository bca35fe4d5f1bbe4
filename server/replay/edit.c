#include "server/replay/edit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/replay/player.h"
#include "server/replay/writer.h"

typedef struct editor {
    log_edit *edit;
    replay_player *player;
    replay_cursor *cursor; /* For an edit that is not verified, which steps the player's world itself. */
    uint64_t commands_read;
    orr_command *commands; /* Of the latest step. */
    orr_result *results;
    size_t count, command_capacity, result_capacity;
} editor;

static void add_command(editor *editor, const orr_command *command) {
    size_t needed = editor->count + 1;
    editor->commands = mem_grow(editor->commands, &editor->command_capacity, needed, sizeof *editor->commands);
    editor->results = mem_grow(editor->results, &editor->result_capacity, needed, sizeof *editor->results);
    editor->results[editor->count].accepted = true;
    editor->commands[editor->count++] = *command;
}

static bool is_dropped(const log_edit *edit, const orr_command *command, uint64_t number) {
    for (size_t i = 0; i < edit->dropped_ship_count; i++)
        if (command->ship == edit->dropped_ships[i]) return true;
    return number >= edit->drop_from && number < edit->drop_to;
}

/* Steps with the commands already added, and then the log's. */
static replay_status step_edited(editor *editor, orr_error *error) {
    log_edit *edit = editor->edit;
    orrlog_tick step;
    if (!replay_cursor_next(editor->cursor, &step, error)) return REPLAY_FAILED;
    for (size_t i = 0; i < step.command_count; i++)
        if (!is_dropped(edit, &step.commands[i], editor->commands_read++)) add_command(editor, &step.commands[i]);
    orr_world_step(replay_world(editor->player), editor->commands, editor->count, editor->results);
    for (size_t i = 0; i < editor->count; i++) {
        if (editor->results[i].accepted || edit->refused++ > 0) continue;
        error_set(&edit->first_refusal, "%s at tick %" PRId64 ": %s",
                  orr_command_schema(editor->commands[i].type)->name, step.tick, editor->results[i].error.message);
    }
    return REPLAY_OK;
}

static replay_status step_verified(editor *editor, orr_error *error) {
    replay_status status = replay_step(editor->player, error);
    const orrlog_tick *step = replay_last_step(editor->player, NULL);
    for (size_t i = 0; status == REPLAY_OK && i < step->command_count; i++) add_command(editor, &step->commands[i]);
    return status;
}

/* A ship in the opening keyframe has no join to drop. It leaves, and the new log starts a tick later. */
static replay_status start(editor *editor, orr_error *error) {
    log_edit *edit = editor->edit;
    replay_status status = replay_seek(editor->player, edit->from, error);
    if (edit->verified || status == REPLAY_FAILED) return status;
    if (!replay_cursor_skip_to(editor->cursor, edit->from, error)) return REPLAY_FAILED;
    for (size_t i = 0; i < edit->dropped_ship_count; i++) {
        orr_command leave = orr_command_new(ORR_CMD_LEAVE);
        leave.ship = edit->dropped_ships[i];
        orr_entity ship;
        if (orr_world_ship(replay_world(editor->player), leave.ship, &ship)) add_command(editor, &leave);
    }
    if (editor->count == 0) return REPLAY_OK;
    if (edit->to - edit->from > 1) return step_edited(editor, error);
    /* The log's only step must stay, so it moves a tick later. */
    orr_world_step(replay_world(editor->player), editor->commands, editor->count, NULL);
    edit->to++;
    return REPLAY_OK;
}

static exit_code record(editor *editor, replay_writer *writer, orr_error *error) {
    log_edit *edit = editor->edit;
    orr_world *world = replay_world(editor->player);
    while (orr_world_tick(world) < edit->to) {
        editor->count = 0;
        replay_status status = edit->verified ? step_verified(editor, error) : step_edited(editor, error);
        if (status != REPLAY_OK) return replay_exit_code(status);
        if (!replay_writer_add(writer, world, editor->commands, editor->count, editor->results, error))
            return EXIT_OTHER;
        for (size_t i = 0; i < editor->count; i++) edit->commands += editor->results[i].accepted;
    }
    return EXIT_OK;
}

static exit_code rewrite(editor *editor, const char *out_path, orr_error *error) {
    replay_status status = start(editor, error);
    if (status != REPLAY_OK) return replay_exit_code(status);
    const orrlog_header *header = &replay_source(editor->player)->header;
    orr_world *world = replay_world(editor->player);
    replay_writer *writer = replay_writer_open(out_path, world, header->notes, header->note_count, error);
    exit_code code = writer ? record(editor, writer, error) : EXIT_OTHER;
    if (code != EXIT_OK) {
        replay_writer_discard(writer);
        return code;
    }
    return replay_writer_finish(writer, editor->edit->last_keyframe ? world : NULL, error) ? EXIT_OK : EXIT_OTHER;
}

exit_code log_edit_apply(const replay_log *log, log_edit *edit, const char *out_path, orr_error *error) {
    editor editor = {.edit = edit, .player = replay_attach(log), .cursor = replay_cursor_create(log)};
    exit_code code = rewrite(&editor, out_path, error);
    replay_cursor_destroy(editor.cursor);
    replay_close(editor.player);
    free(editor.commands);
    free(editor.results);
    return code;
}
