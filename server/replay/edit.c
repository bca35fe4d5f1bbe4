#include "server/replay/edit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/replay/replayer.h"
#include "server/replay/writer.h"

typedef struct editor {
    log_edit *edit;
    replayer *replayer;
    replay_cursor *cursor; /* For an edit that is not verified, which steps the replayer's world itself. */
    uint64_t commands_read;
    match edited;
} editor;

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
        if (!is_dropped(edit, &step.commands[i], editor->commands_read++))
            match_submit(&editor->edited, &step.commands[i]);
    match_step(&editor->edited, error);
    for (size_t i = 0; i < editor->edited.count; i++) {
        if (editor->edited.results[i].accepted || edit->refused++ > 0) continue;
        error_set(&edit->first_refusal, "%s at tick %" PRId64 ": %s",
                  orr_command_schema(editor->edited.commands[i].type)->name, step.tick,
                  editor->edited.results[i].error.message);
    }
    return REPLAY_OK;
}

/* A ship in the opening keyframe has no join to drop. It leaves, and the new log starts a tick later. */
static replay_status start(editor *editor, orr_error *error) {
    log_edit *edit = editor->edit;
    replay_status status = replay_seek(editor->replayer, edit->from, error);
    if (edit->verified || status == REPLAY_FAILED) return status;
    editor->edited.world = replay_world(editor->replayer);
    if (!replay_cursor_skip_to(editor->cursor, edit->from, error)) return REPLAY_FAILED;
    for (size_t i = 0; i < edit->dropped_ship_count; i++) {
        orr_command leave = orr_command_new(ORR_CMD_LEAVE);
        leave.ship = edit->dropped_ships[i];
        orr_entity ship;
        if (orr_world_ship(replay_world(editor->replayer), leave.ship, &ship)) match_submit(&editor->edited, &leave);
    }
    if (editor->edited.count == 0) return REPLAY_OK;
    if (edit->to - edit->from > 1) return step_edited(editor, error);
    /* The log's only step must stay, so it moves a tick later. */
    match_step(&editor->edited, error);
    edit->to++;
    return REPLAY_OK;
}

static exit_code copy_ticks(editor *editor, replay_writer *writer, orr_error *error) {
    log_edit *edit = editor->edit;
    orr_world *world = replay_world(editor->replayer);
    while (orr_world_tick(world) < edit->to) {
        replay_status status = edit->verified ? replay_step(editor->replayer, error) : step_edited(editor, error);
        if (status != REPLAY_OK) return replay_exit_code(status);
        const match *last = edit->verified ? replay_match(editor->replayer) : &editor->edited;
        if (!replay_writer_add(writer, world, last->commands, last->count, last->results, error)) return EXIT_OTHER;
        edit->commands += last->count - last->refusals;
    }
    return EXIT_OK;
}

static exit_code rewrite(editor *editor, const char *out_path, orr_error *error) {
    replay_status status = start(editor, error);
    if (status != REPLAY_OK) return replay_exit_code(status);
    const orrlog_header *header = &replay_source(editor->replayer)->header;
    orr_world *world = replay_world(editor->replayer);
    replay_writer *writer = replay_writer_open(out_path, world, header->notes, header->note_count, error);
    exit_code code = writer ? copy_ticks(editor, writer, error) : EXIT_OTHER;
    if (code != EXIT_OK) {
        replay_writer_discard(writer);
        return code;
    }
    return replay_writer_finish(writer, editor->edit->last_keyframe ? world : NULL, error) ? EXIT_OK : EXIT_OTHER;
}

exit_code log_edit_apply(const replay_log *log, log_edit *edit, const char *out_path, orr_error *error) {
    editor editor = {.edit = edit, .replayer = replay_attach(log), .cursor = replay_cursor_create(log)};
    exit_code code = rewrite(&editor, out_path, error);
    replay_cursor_destroy(editor.cursor);
    replay_close(editor.replayer);
    match_free(&editor.edited);
    return code;
}
