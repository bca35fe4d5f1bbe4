#include "tests/support/logs.h"

#include <stdio.h>

#include "host/file.h"
#include "server/game/replay/replayer.h"
#include "tests/support/process.h"
#include "tests/support/world.h"

size_t count_logs(const char *folder) {
    file_list files = {0};
    file_find(folder, ".orrlog", &files, &(orr_error){0});
    size_t count = files.count;
    file_list_free(&files);
    return count;
}

static recorded_log verify_log(const char *path) {
    orr_error error;
    replayer *player = replay_open(path, REPLAY_INTACT, &error);
    cr_assert_not_null(player, "%s", error.message);
    replay_status status;
    while ((status = replay_step(player, &error)) == REPLAY_OK) continue;
    cr_assert_eq(status, REPLAY_END, "%s", error.message);
    recorded_log log = {text_of("%s", path), replay_source(player)->first_tick, replay_source(player)->last_tick,
                        orr_world_hash(replay_world(player)).total, replay_source(player)->finished};
    replay_close(player);
    return log;
}

recorded_logs verify_logs(const char *folder) {
    file_list files = {0};
    orr_error error;
    cr_assert(file_find(folder, ".orrlog", &files, &error), "%s", error.message);
    cr_assert(files.count > 0 && files.count <= LOGS_MAX, "%zu logs in %s", files.count, folder);
    recorded_logs logs = {.count = files.count};
    for (size_t i = 0; i < files.count && i < LOGS_MAX; i++) logs.items[i] = verify_log(files.paths[i]);
    file_list_free(&files);
    return logs;
}

void assert_unbroken(const recorded_logs *logs) {
    for (size_t i = 1; i < logs->count; i++) assert_int(logs->items[i].first_tick, logs->items[i - 1].last_tick);
}

void flip_bit_in_middle(const char *path) {
    size_t size;
    char *bytes = file_contents(path, &size);
    bytes[size / 2] ^= 4;
    cr_assert(file_replace(path, bytes, size, 0600, &(orr_error){0}));
}
