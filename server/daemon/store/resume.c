#include "server/daemon/store/resume.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/file.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/kept_settings.h"
#include "server/daemon/store/layout.h"
#include "server/game/mode/load.h"
#include "server/game/replay/recorded_mode.h"
#include "server/game/replay/replayer.h"

#define SIDE_FILE_BYTES_MAX (64 * 1024 * 1024)

/* The cause is logged apart, because a long path in it could crowd the advice out of the error. */
static bool refuse(const char *room, const char *path, orr_error *error) {
    logger_error(room, "%s", error->message);
    return FAIL(error,
                "room '%s' cannot be resumed from %s, which is kept as it is. Start with --fresh to begin anew "
                "without deleting anything, or move that file away to resume from the one before it. If another "
                "release wrote it, run that release",
                room, path);
}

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
static void resume_mode(const char *room, const char *path, resumed_room *resumed) {
    orr_error error;
    replay_log *log = replay_log_open(path, REPLAY_TORN_TAIL, NULL, &error);
    if (!log || recorded_mode_at(log, orr_world_tick(resumed->world), &resumed->mode_saved, &error) != RECORDED_MODE_OK)
        logger_warn(room, "%s; the world stands as it was logged", error.message);
    if (log && log->header.mode_source.size > 0) resumed->mode = mode_load_packed(&log->header.mode_source, &error);
    replay_log_close(log);
}

static bool resume_world(const char *room, const char *folder, resumed_room *resumed, orr_error *error) {
    room_logs logs;
    bool sound = layout_list_logs(folder, &logs, error);
    for (size_t i = logs.count; i > 0 && sound && !resumed->world; i--) {
        const char *path = logs.items[i - 1].path;
        bool empty = false;
        resumed->world = play_to_end(room, path, &empty, error);
        if (resumed->world) resume_mode(room, path, resumed);
        if (resumed->world)
            logger_info(room, "resumed at tick %" PRId64 " from %s", orr_world_tick(resumed->world), path);
        else if (empty)
            logger_warn(room, "%s was cut short before it held a world; passing over it", path);
        else
            sound = refuse(room, path, error);
    }
    room_logs_free(&logs);
    return sound;
}

/* A match is worth more than its side files, so a fault in one of those is only a warning. */
static void load_settings(const char *room, const char *folder, resumed_room *resumed) {
    char *path = mem_format("%s/" LAYOUT_SETTINGS, folder);
    buffer text = {0};
    orr_error error;
    if (access(path, F_OK) == 0 && !(file_read(path, SIDE_FILE_BYTES_MAX, &text, &error) &&
                                     kept_settings_decode(&text, path, &resumed->settings, &resumed->notes, &error)))
        logger_warn(room, "%s; going on without the settings as last read", error.message);
    buffer_free(&text);
    free(path);
}

static void load_seats(const char *room, const char *folder, resumed_room *resumed) {
    char *path = mem_format("%s/" LAYOUT_SEATS, folder);
    buffer text = {0};
    orr_error error;
    if (file_read(path, SIDE_FILE_BYTES_MAX, &text, &error))
        resumed->seats = mem_text(buffer_text(&text));
    else if (access(path, F_OK) == 0)
        logger_warn(room, "%s; players cannot reclaim their ships", error.message);
    buffer_free(&text);
    free(path);
}

bool resume_room(store *store, const char *room, resumed_room *resumed, orr_error *error) {
    *resumed = (resumed_room){0};
    char *folder = layout_room_folder(store_folder(store), room);
    bool sound = layout_is_closed(folder) || resume_world(room, folder, resumed, error);
    if (resumed->world) {
        load_settings(room, folder, resumed);
        load_seats(room, folder, resumed);
    }
    free(folder);
    return sound;
}

void resumed_room_free(resumed_room *resumed) {
    if (resumed->world) orr_world_destroy(resumed->world);
    if (resumed->settings) orr_config_destroy(resumed->settings);
    free(resumed->notes);
    free(resumed->seats);
    mode_code_release(resumed->mode);
    buffer_free(&resumed->mode_saved);
    *resumed = (resumed_room){0};
}
