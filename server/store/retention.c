#include "server/store/retention.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/ops/logger.h"
#include "server/store/layout.h"

bool retention_is_on(const recorder_options *options) {
    return options->keep_files || options->keep_bytes || options->keep_s > 0;
}

static bool too_old(const room_log *log, const recorder_options *options) {
    return options->keep_s > 0 && difftime(time(NULL), log->modified) > options->keep_s;
}

static bool delete_log(const char *room, const room_log *log) {
    bool deleted = unlink(log->path) == 0;
    if (deleted)
        logger_info(room, "deleted the old log %s", log->path);
    else
        logger_warn(room, "cannot delete the old log %s: %s", log->path, strerror(errno));
    return deleted;
}

void retention_prune_room(const char *room, const char *room_folder, const recorder_options *options) {
    if (!retention_is_on(options)) return;
    room_logs logs;
    layout_list_logs(room_folder, &logs, &(orr_error){0});
    uint64_t bytes = 0;
    for (size_t i = 0; i < logs.count; i++) bytes += logs.items[i].bytes;

    for (size_t i = 0; i + 1 < logs.count; i++) {
        bool too_many = options->keep_files && logs.count - i > options->keep_files;
        bool too_large = options->keep_bytes && bytes > options->keep_bytes;
        if (too_many || too_large || too_old(&logs.items[i], options)) delete_log(room, &logs.items[i]);
        bytes -= logs.items[i].bytes;
    }
    room_logs_free(&logs);
}

static void sweep_closed_room(const char *room, const char *folder, const recorder_options *options) {
    room_logs logs;
    orr_error ignored;
    if (!layout_list_logs(folder, &logs, &ignored)) return;
    size_t left = logs.count;
    for (size_t i = 0; i < logs.count; i++)
        left -= too_old(&logs.items[i], options) && delete_log(room, &logs.items[i]);
    room_logs_free(&logs);
    if (left > 0) return;
    layout_remove(folder, LAYOUT_SEATS, &ignored);
    layout_remove(folder, LAYOUT_SETTINGS, &ignored);
    layout_remove(folder, LAYOUT_CLOSED, &ignored);
    rmdir(folder); /* It stays if somebody has put other files there. */
}

void retention_sweep_closed_rooms(const char *data_folder, const recorder_options *options) {
    if (options->keep_s <= 0) return;
    room_names rooms;
    layout_list_rooms(data_folder, &rooms, &(orr_error){0});
    for (size_t i = 0; i < rooms.count; i++) {
        char *folder = layout_room_folder(data_folder, rooms.items[i]);
        if (layout_is_closed(folder)) sweep_closed_room(rooms.items[i], folder, options);
        free(folder);
    }
    free(rooms.items);
}
