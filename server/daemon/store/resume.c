#include "server/daemon/store/resume.h"

#include <stdlib.h>

#include "base/memory.h"
#include "host/file.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/layout.h"
#include "server/game/mode/load.h"
#include "server/game/replay/recorded_mode.h"
#include "server/game/replay/replayer.h"

#define OLD_FILE_BYTES_MAX (64 * 1024 * 1024)

/* A power cut can leave rubbish after the last whole block. That is no reason to stay down, but it must be said. */
static orr_world *play_to_end(const char *room, const char *path, bool *empty, orr_error *error) {
    orr_error damage;
    orr_world *world = replay_resume(path, REPLAY_INTACT, empty, &damage);
    if (world) return world;
    world = replay_resume(path, REPLAY_TORN_TAIL, empty, error);
    if (world) logger_warn(room, "%s; no whole block follows, so the match goes on from before it", damage.message);
    return world;
}

/* The world stands, whatever becomes of its mode. */
static bool read_mode_and_memos(const char *room, resumed_room *resumed, orr_error *error) {
    replay_log *log = replay_log_open(resumed->log, REPLAY_TORN_TAIL, NULL, error);
    if (!log) return false;
    if (recorded_mode_at(log, orr_world_tick(resumed->world), &resumed->mode_saved, error) != RECORDED_MODE_OK)
        logger_warn(room, "%s; the world stands as it was logged", error->message);
    if (log->header.mode_source.size > 0) resumed->mode = mode_load_packed(&log->header.mode_source, error);
    bool read = memos_read(log, &resumed->origin.memos, error);
    replay_log_close(log);
    return read;
}

static bool resume_world(const char *room, const char *folder, uint64_t match, resumed_room *resumed,
                         orr_error *error) {
    room_logs logs;
    bool sound = layout_list_logs(folder, &logs, error);
    for (size_t i = logs.count; i-- > 0 && sound && !resumed->world;) {
        const room_log *log = &logs.items[i];
        if (log->number > match) continue;
        if (log->set_aside) resumed->origin.aside = log->number;
        bool empty = false;
        resumed->world = play_to_end(room, log->path, &empty, error);
        if (resumed->world) resumed->log = mem_text(log->path);
        sound = resumed->world ? read_mode_and_memos(room, resumed, error) : empty;
        if (resumed->world || !empty) continue;
        logger_warn(room, "%s was cut short before it held a world; passing over it", log->path);
        if (layout_has(folder, LAYOUT_REOPENED)) break; /* The one before is of a match that has ended. */
    }
    room_logs_free(&logs);
    return sound;
}

/* A match is worth more than its settings, so a fault in those is only a warning. */
static void load_settings(const char *room, const char *folder, resumed_room *resumed) {
    disk_path path = layout_settings_path(folder, resumed->origin.aside);
    kept_settings *kept = &resumed->settings;
    orr_error error;
    if (!kept_settings_read(path.text, orr_world_tick(resumed->world), kept, &error))
        logger_warn(room, "%s; going on without the settings as last read", error.message);
    if (kept->tick <= orr_world_tick(resumed->world)) return;
    /* They tell of changes that this world has not had. */
    orr_config_destroy(kept->config);
    kept->config = orr_config_clone(orr_world_config(resumed->world));
}

static char *read_old_file(const char *folder, const char *name) {
    disk_path path = path_of("%s/%s", folder, name);
    buffer text = {0};
    char *read = file_read(path.text, OLD_FILE_BYTES_MAX, &text, &(orr_error){0}) ? mem_text(buffer_text(&text)) : NULL;
    buffer_free(&text);
    return read;
}

/* The old outbox was a tick, a space and a result, which counts if the log has reached that tick. */
static void migrate_old_files(const char *folder, resumed_room *resumed) {
    memos *kept = &resumed->origin.memos;
    memos_set(kept, MEMO_SEATS, read_old_file(folder, LAYOUT_OLD_SEATS));
    char *text = read_old_file(folder, LAYOUT_OLD_OUTBOX), *result;
    if (text && strtoll(text, &result, 10) <= orr_world_tick(resumed->world) && *result == ' ' && strchr(result, '\n'))
        memos_set(kept, MEMO_OUTBOX, mem_format("result%.*s\n", (int)strcspn(result, "\n"), result));
    free(text);
}

bool resume_room(store *store, const char *room, uint64_t match, resumed_room *resumed, orr_error *error) {
    *resumed = (resumed_room){0};
    disk_path folder = layout_room_folder(store_folder(store), room);
    bool sound = (match == RESUME_LATEST && layout_is_closed(folder.text)) ||
                 resume_world(room, folder.text, match, resumed, error);
    if (sound && resumed->world) {
        resumed->origin.resumed = true;
        load_settings(room, folder.text, resumed);
        if (!resumed->origin.memos.texts[MEMO_SEATS]) migrate_old_files(folder.text, resumed);
    } else {
        resumed_room_free(resumed);
    }
    return sound;
}

uint64_t resume_earlier_match(store *store, const char *room, uint64_t match) {
    disk_path folder = layout_room_folder(store_folder(store), room);
    room_logs logs;
    layout_list_logs(folder.text, &logs, &(orr_error){0});
    uint64_t found = 0;
    for (size_t i = 0; i + 1 < logs.count && logs.items[i].number < match; i++)
        if (logs.items[i].set_aside) found = logs.items[i].number;
    room_logs_free(&logs);
    return found;
}

void resumed_room_free(resumed_room *resumed) {
    if (resumed->world) orr_world_destroy(resumed->world);
    free(resumed->log);
    kept_settings_free(&resumed->settings);
    memos_free(&resumed->origin.memos);
    mode_code_release(resumed->mode);
    buffer_free(&resumed->mode_saved);
    *resumed = (resumed_room){0};
}
