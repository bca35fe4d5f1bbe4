#include "server/tools/logs/edit.h"

#include <inttypes.h>

#include "base/error.h"
#include "server/game/replay/recorded_mode.h"
#include "server/game/replay/replayer.h"
#include "server/game/replay/writer.h"
#include "server/tools/logs/variant.h"

typedef struct editor {
    log_edit *edit;
    replayer *replayer;
    /* For an edit that is not verified. */
    replay_cursor *cursor;
    uint64_t commands_read;
    variant edited;
    bool mode_failed;
    orr_error mode_error;
} editor;

/* The mistakes of a log's own mode are part of the recording. */
static void hear_mode(void *context, mode_message kind, const char *message) {
    editor *editor = context;
    if (kind != MODE_MISTAKE || !editor->edit->mode || editor->mode_failed) return;
    editor->mode_failed = true;
    error_set(&editor->mode_error, "%s", message);
}

/* A verified edit runs no mode of its own, so each of its keyframes takes the recorded one. */
static void save_recorded_mode(const void *context, buffer *source, buffer *saved) {
    const replay_log *log = replay_source(context);
    orr_error ignored; /* The ticks are worth keeping even so. */
    if (source) buffer_append(source, log->header.mode_source.data, log->header.mode_source.size);
    recorded_mode_at(log, orr_world_tick(replay_world(context)), saved, &ignored);
}

static const match *played_match(const editor *editor) {
    return editor->edit->verified ? replay_match(editor->replayer) : &editor->edited.match;
}

static bool is_dropped(const log_edit *edit, const orr_command *command, uint64_t number) {
    for (size_t i = 0; i < edit->dropped_ship_count; i++)
        if (command->ship == edit->dropped_ships[i]) return true;
    return number >= edit->drop_from && number < edit->drop_to;
}

/* Steps with the commands already added, and then the log's. */
static replay_status step_edited(editor *editor, orr_error *error) {
    log_edit *edit = editor->edit;
    match *edited = &editor->edited.match;
    orrlog_tick step;
    if (!replay_cursor_next(editor->cursor, &step, error)) return REPLAY_FAILED;
    for (size_t i = step.mode_commands; i < step.command_count; i++)
        if (!is_dropped(edit, &step.commands[i], editor->commands_read++)) match_submit(edited, &step.commands[i]);
    match_step(edited, error);
    for (size_t i = edited->mode_commands; i < edited->count; i++) {
        if (edited->results[i].accepted || edit->refused++ > 0) continue;
        error_set(&edit->first_refusal, "%s at tick %" PRId64 ": %s",
                  orr_command_schema(edited->commands[i].type)->name, step.tick, edited->results[i].error.message);
    }
    if (editor->mode_failed) *error = editor->mode_error;
    return editor->mode_failed ? REPLAY_FAILED : REPLAY_OK;
}

/* A ship in the opening keyframe has no join to drop. It leaves, and the new log starts a tick later. */
static replay_status start(editor *editor, orr_error *error) {
    log_edit *edit = editor->edit;
    replay_status status = replay_seek(editor->replayer, edit->from, error);
    if (edit->verified || status == REPLAY_FAILED) return status;
    const replay_log *log = replay_source(editor->replayer);
    if (!variant_open(&editor->edited, log, replay_world(editor->replayer), NULL, edit->mode,
                      (mode_listener){hear_mode, editor}, error)) {
        error_prefix(error, "%s", log->path);
        return REPLAY_FAILED;
    }
    if (!replay_cursor_skip_to(editor->cursor, edit->from, error)) return REPLAY_FAILED;
    bool left = false;
    for (size_t i = 0; i < edit->dropped_ship_count; i++) {
        orr_command leave = orr_command_new(ORR_CMD_LEAVE);
        leave.ship = edit->dropped_ships[i];
        orr_entity ship;
        if (!orr_world_ship(replay_world(editor->replayer), leave.ship, &ship)) continue;
        match_submit(&editor->edited.match, &leave);
        left = true;
    }
    if (!left) return REPLAY_OK;
    if (edit->to - edit->from > 1) return step_edited(editor, error);
    /* The log's only step must stay, so it moves a tick later. */
    match_step(&editor->edited.match, error);
    edit->to++;
    return REPLAY_OK;
}

static exit_code copy_ticks(editor *editor, replay_writer *writer, orr_error *error) {
    log_edit *edit = editor->edit;
    const match *last = played_match(editor);
    match_log out = replay_writer_log(writer);
    while (orr_world_tick(last->world) < edit->to) {
        replay_status status = edit->verified ? replay_step(editor->replayer, error) : step_edited(editor, error);
        if (status != REPLAY_OK) return replay_exit_code(status);
        if (!out.write(out.context, last, error)) return EXIT_OTHER;
        edit->commands += last->count - last->refusals;
    }
    return EXIT_OK;
}

static exit_code rewrite(editor *editor, const char *out_path, orr_error *error) {
    replay_status status = start(editor, error);
    if (status != REPLAY_OK) return replay_exit_code(status);
    const orrlog_header *header = &replay_source(editor->replayer)->header;
    orr_world *world = played_match(editor)->world;
    orrlog_mode_saver saver = editor->edit->verified ? (orrlog_mode_saver){save_recorded_mode, editor->replayer}
                                                     : mode_saver(editor->edited.mode);
    replay_writer *writer = replay_writer_open(out_path, world, saver, header->notes, header->note_count, error);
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
    variant_close(&editor.edited);
    return code;
}
