#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/daemon/ops/logger.h"
#include "server/daemon/store/disk.h"
#include "server/daemon/store/recorder.h"
#include "server/daemon/store/resume.h"
#include "server/game/match/match.h"
#include "tests/support/daemon.h"
#include "tests/support/logs.h"
#include "tests/support/process.h"
#include "tests/support/world.h"

static const char *data, *messages;
static store *the_store;
static stage *game;

static void reopen_store(void) {
    orr_error error;
    store_close(the_store);
    the_store = store_open(data, &error);
    cr_assert_not_null(the_store, "%s", error.message);
}

static void set_up(void) {
    data = temp_path("a/b/data");
    messages = temp_file("stderr", "");
    dup2(open(messages, O_WRONLY | O_APPEND), STDERR_FILENO);
    reopen_store();
    game = stage_default("");
}

static void tear_down(void) {
    store_close(the_store);
}

TestSuite(store, .init = set_up, .fini = tear_down, .timeout = TIMEOUT_S);

static recorder *record(const char *room, recorder_options options) {
    recorder_origin origin = {.resumed = orr_world_tick(game->world) > 0};
    recorder *recorder = recorder_create(the_store, room, game->world, &options, &origin);
    recorder_begin(recorder);
    return recorder;
}

static void play(recorder *recorder, int ticks) {
    for (int i = 0; i < ticks; i++) {
        stage_do(game, "spawn_orb x=%d y=900 amount=1", 500 + i);
        recorder_step(
            recorder,
            &(struct match){.commands = game->commands, .count = game->command_count, .results = game->results});
    }
}

/* The recorder keeps to the clock, so these tests take real time. */
#define PLAY_UNTIL(recorder, condition) \
    while (!(condition)) (play(recorder, 1), usleep(10000))

static void stop(recorder *recorder) {
    recorder_close(recorder, false);
    reopen_store();
}

static void record_briefly(const char *room, recorder_options options) {
    recorder *recorder = record(room, options);
    play(recorder, 20);
    stop(recorder);
}

/* 0 if there is nothing to resume. */
static uint64_t resumed_hash(const char *room) {
    resumed_room resumed;
    orr_error error;
    cr_assert(resume_room(the_store, room, RESUME_LATEST, &resumed, &error), "%s", error.message);
    uint64_t hash = resumed.world ? orr_world_hash(resumed.world).total : 0;
    resumed_room_free(&resumed);
    return hash;
}

static unsigned mode_of(const char *path) {
    struct stat status;
    cr_assert_eq(stat(path, &status), 0, "no %s", path);
    return status.st_mode & 0777;
}

Test(store, the_folder_and_its_secret_are_the_owners_alone_and_the_secret_lasts) {
    uint8_t secret[STORE_SECRET_BYTES];
    memcpy(secret, store_secret(the_store), sizeof secret);
    reopen_store();
    cr_assert_arr_eq(secret, store_secret(the_store), sizeof secret);
    assert_int(mode_of(data), 0700);
    assert_int(mode_of(text_of("%s/secret", data)), 0600);
}

Test(store, a_damaged_secret_or_a_file_for_a_folder_is_explained) {
    orr_error error;
    cr_assert_null(store_open(temp_file("plain", "x"), &error));
    assert_contains(error.message, "plain: cannot be the data folder");
    temp_file("other/secret", "short");
    cr_assert_null(store_open(temp_path("other"), &error));
    assert_contains(error.message, "delete it");
}

Test(store, the_default_folder_follows_xdg) {
    const char *cases[][2] = {{"/s", "/s/orrery"}, {"", "/h/.local/state/orrery"}, {"s", "/h/.local/state/orrery"}};
    setenv("HOME", "/h", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("XDG_STATE_HOME", cases[i][0], 1);
        char *folder = store_default_folder(&(orr_error){0});
        cr_assert_str_eq(folder, cases[i][1]);
        free(folder);
    }
}

Test(store, saved_rooms_come_back_sorted_and_other_folders_are_left_alone) {
    const char *sorted[] = {"-", "A", "a", "z2345678901234567890123456789012"};
    for (size_t i = 0; i < COUNT_OF(sorted); i++) record_briefly(sorted[i], (recorder_options){0});
    temp_file("a/b/data/rooms/not ours/000001-2020T1Z.orrlog", "");
    reopen_store();
    for (size_t i = 0; i < COUNT_OF(sorted); i++) cr_assert_str_eq(store_saved_room(the_store, i), sorted[i]);
    cr_assert_null(store_saved_room(the_store, COUNT_OF(sorted)));
    cr_assert_eq(count_logs(text_of("%s/rooms", data)), COUNT_OF(sorted) + 1);
}

Test(store, a_room_resumes_with_its_world_and_the_settings_last_read) {
    orr_config *settings = config_from_text("orbs.magnet_range=123.456");
    recorder *recorder = record("main", (recorder_options){0});
    recorder_keep_settings(recorder, settings, "{\"bots\": 3}");
    orr_config_destroy(settings);
    play(recorder, 50);
    stop(recorder);

    resumed_room resumed;
    cr_assert(resume_room(the_store, "main", RESUME_LATEST, &resumed, &(orr_error){0}));
    cr_assert_eq(orr_world_hash(resumed.world).total, stage_hash(game));
    assert_near(orr_config_number(resumed.settings.config, "orbs.magnet_range"), 123.456, 0);
    cr_assert_str_eq(resumed.settings.notes, "{\"bots\": 3}");
    resumed_room_free(&resumed);

    temp_file("a/b/data/rooms/main/settings.json", "{");
    cr_assert(resume_room(the_store, "main", RESUME_LATEST, &resumed, &(orr_error){0}));
    cr_assert_str_eq(resumed.settings.notes, "{\"bots\": 3}", "the safe copy stands in for torn settings");
    resumed_room_free(&resumed);

    temp_file("a/b/data/rooms/main/.settings.json.safe", "{");
    cr_assert_eq(resumed_hash("main"), stage_hash(game));
    assert_contains(file_contents(messages, NULL), "without the settings");
}

Test(store, a_closed_room_keeps_its_logs_and_is_not_resumed_until_it_is_opened_again) {
    recorder_close(record("closed", (recorder_options){0}), true);
    record_briefly("left", (recorder_options){0});
    cr_assert_str_eq(store_saved_room(the_store, 0), "left");
    cr_assert(store_close_saved_rooms(the_store, &(orr_error){0}));
    reopen_store();
    cr_assert_null(store_saved_room(the_store, 0));
    cr_assert_eq(resumed_hash("closed"), 0);
    assert_int(verify_logs(data).count, 2);
    record_briefly("closed", (recorder_options){0});
    cr_assert_eq(resumed_hash("closed"), stage_hash(game));
}

Test(store, a_paused_rooms_last_ticks_still_reach_the_disk) {
    recorder *recorder = record("main", (recorder_options){0});
    play(recorder, 3);
    while (resumed_hash("main") != stage_hash(game)) (recorder_poll(recorder), usleep(20000));
    stop(recorder);
}

Test(store, what_a_power_cut_leaves_is_passed_over) {
    record_briefly("main", (recorder_options){0});
    const char *path = verify_logs(data).items[0].path;
    size_t size;
    file_contents(path, &size);
    cr_assert_eq(truncate(path, (off_t)size - 10), 0);
    cr_assert_eq(truncate(path, (off_t)size + 4096), 0);
    temp_file("a/b/data/rooms/main/000002-20300101T000000Z.orrlog", "");
    cr_assert_eq(resumed_hash("main"), stage_hash(game));
    assert_contains(file_contents(messages, NULL), "no whole block follows");
}

static void assert_rotates(recorder_options options) {
    recorder *recorder = record("main", options);
    PLAY_UNTIL(recorder, count_logs(data) >= 3);
    stop(recorder);
    recorded_logs logs = verify_logs(data);
    assert_unbroken(&logs);
    for (size_t i = 0; i < logs.count; i++) cr_assert(logs.items[i].finished);
    cr_assert_eq(logs.items[logs.count - 1].last_hash, stage_hash(game));
}

Test(store, logs_rotate_by_age_and_each_replays_alone) {
    assert_rotates((recorder_options){.rotate_s = 0.1});
}

Test(store, logs_rotate_by_size_and_each_replays_alone) {
    assert_rotates((recorder_options){.rotate_bytes = 1024, .keyframe_interval_s = 0.1});
}

Test(store, old_logs_are_deleted_only_when_asked_and_never_the_newest_or_a_copy) {
    const char *copy = temp_file("a/b/data/rooms/main/000001-20200101T000000Z copy.orrlog", "");
    for (int i = 0; i < 4; i++) record_briefly("main", (recorder_options){0});
    assert_int(count_logs(data), 1 + 4);
    record_briefly("main", (recorder_options){.keep_files = 3});
    assert_int(count_logs(data), 1 + 3);
    record_briefly("main", (recorder_options){.keep_bytes = 1});
    assert_int(count_logs(data), 1 + 1);
    cr_assert_eq(access(copy, F_OK), 0);
    cr_assert_eq(resumed_hash("main"), stage_hash(game));
}

static _Atomic(const char *) replaced_log;
static _Atomic bool synced_log_first, synced_folder_first;

/* Stands in front of the C library's, for this whole program. */
int fdatasync(int fildes) {
    struct stat status;
    if (replaced_log && access(replaced_log, F_OK) == 0 && fstat(fildes, &status) == 0)
        *(S_ISDIR(status.st_mode) ? &synced_folder_first : &synced_log_first) = true;
    return fsync(fildes);
}

Test(store, a_new_log_and_its_folder_are_synced_before_the_only_other_is_deleted) {
    record_briefly("main", (recorder_options){0});
    replaced_log = verify_logs(data).items[0].path;
    recorder *recorder = record("main", (recorder_options){.keep_files = 1});
    PLAY_UNTIL(recorder, access(replaced_log, F_OK) != 0);
    cr_assert(synced_log_first && synced_folder_first);
    stop(recorder);
}

Test(store, a_memo_is_as_it_stood_at_the_last_tick_wherever_the_log_is_cut) {
    recorder *recorder = record("main", (recorder_options){0});
    for (int tick = 1; tick <= 4; tick++) {
        recorder_keep_memo(recorder, MEMO_SEATS, text_of("the seats at tick %d", tick));
        play(recorder, 1);
        recorder_keep_settings(recorder, orr_world_config(game->world), ""); /* Sends a parcel at once. */
    }
    stop(recorder);
    const char *path = verify_logs(data).items[0].path;
    size_t size;
    file_contents(path, &size);
    for (int64_t tick = 4; tick > 0; size -= tick == 4 ? 100 : 20) {
        resumed_room resumed;
        cr_assert_eq(truncate(path, (off_t)size), 0);
        cr_assert(resume_room(the_store, "main", RESUME_LATEST, &resumed, &(orr_error){0}));
        tick = orr_world_tick(resumed.world);
        cr_assert_str_eq(resumed.origin.memos.texts[MEMO_SEATS],
                         tick ? text_of("the seats at tick %d", (int)tick) : "");
        resumed_room_free(&resumed);
    }
}

Test(store, settings_that_are_ahead_of_the_log_do_not_hide_their_changes) {
    record_briefly("main", (recorder_options){0});
    orr_config *settings = config_from_text("orbs.magnet_range=123");
    recorder *recorder = record("main", (recorder_options){0});
    play(recorder, 5);
    recorder_keep_settings(recorder, settings, "");
    stop(recorder);
    unlink(verify_logs(data).items[1].path);
    resumed_room resumed;
    cr_assert(resume_room(the_store, "main", RESUME_LATEST, &resumed, &(orr_error){0}));
    cr_assert_neq(orr_config_number(resumed.settings.config, "orbs.magnet_range"), 123);
    resumed_room_free(&resumed);
    orr_config_destroy(settings);
}

Test(store, a_closed_match_does_not_come_back_when_a_power_cut_empties_the_next_ones_log) {
    recorder_close(record("main", (recorder_options){0}), true);
    reopen_store();
    RUN("mv", text_of("%s/rooms/main/closed", data), text_of("%s/rooms/main/.reopened", data));
    temp_file("a/b/data/rooms/main/000002-20300101T000000Z.orrlog", "");
    cr_assert_eq(resumed_hash("main"), 0);
}

Test(store, the_limits_spare_a_match_that_is_set_aside_and_rooms_that_an_earlier_release_closed) {
    for (int i = 0; i < 3; i++) recorder_close(record(text_of("old%d", i), (recorder_options){0}), true);
    record_briefly("main", (recorder_options){0});
    for (int i = 0; i < 3; i++) temp_file(text_of("a/b/data/rooms/old%d/closed", i), "");
    recorder *other = recorder_create(the_store, "main", game->world, &(recorder_options){0}, &(recorder_origin){0});
    recorder_begin(other);
    stop(other);
    record_briefly("main", (recorder_options){.keep_files = 1});
    assert_int(count_logs(data), 3 + 2);
    assert_int(resume_earlier_match(the_store, "main", RESUME_LATEST), 1);
}

Test(store, logs_age_out_in_closed_rooms_too) {
    recorder_close(record("closed", (recorder_options){0}), true);
    record_briefly("main", (recorder_options){0});
    RUN("find", data, "-name", "*.orrlog", "-exec", "touch", "-d", "2 hours ago", "{}", "+");
    record_briefly("main", (recorder_options){.keep_s = 3 * 3600});
    assert_int(count_logs(data), 3);
    record_briefly("main", (recorder_options){.keep_s = 3600});
    assert_int(count_logs(data), 2);
    cr_assert_neq(access(text_of("%s/rooms/closed", data), F_OK), 0);
}

static bool has_folder(const char *room) {
    return access(text_of("%s/rooms/%s", data, room), F_OK) == 0;
}

Test(store, closed_rooms_share_the_limits_of_one_room_and_the_oldest_go_first) {
    const char *rooms[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) recorder_close(record(rooms[i], (recorder_options){0}), true);
    record_briefly("main", (recorder_options){.keep_files = 3});
    cr_assert(!has_folder("a") && has_folder("b"));

    recorder_close(record("e", (recorder_options){.keep_files = 3}), true);
    reopen_store();
    cr_assert(!has_folder("b") && has_folder("c") && has_folder("e"));

    size_t bytes;
    file_contents(verify_logs(text_of("%s/rooms/e", data)).items[0].path, &bytes);
    record_briefly("main", (recorder_options){.keep_bytes = bytes});
    cr_assert(!has_folder("d") && has_folder("e"));
    cr_assert_eq(resumed_hash("main"), stage_hash(game));
}

Test(store, logs_age_out_while_no_room_is_running) {
    recorder_close(record("closed", (recorder_options){.keep_s = 1}), true);
    while (!strstr(file_contents(messages, NULL), "deleted the old log")) usleep(20000);
    reopen_store();
    cr_assert_not(has_folder("closed"));
}

typedef struct room_thread {
    pthread_t thread;
    char name[8];
    orr_world *world;
} room_thread;

static void *open_play_and_close(void *argument) {
    room_thread *room = argument;
    for (int round = 10; round > 0; round--) {
        recorder_options options = {.keyframe_interval_s = 0.1, .keep_files = 1 + (unsigned)round % 2};
        recorder *recorder = recorder_create(the_store, room->name, room->world, &options, &(recorder_origin){0});
        recorder_begin(recorder);
        for (int tick = 0; tick < 10; tick++) {
            orr_world_step(room->world, NULL, 0, NULL);
            recorder_step(recorder, &(struct match){0});
        }
        recorder_close(recorder, round > 1);
    }
    return NULL;
}

Test(store, rooms_on_many_threads_open_close_and_reopen_while_old_logs_are_deleted) {
    room_thread rooms[8];
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        snprintf(rooms[i].name, sizeof rooms[i].name, "r%zu", i);
        rooms[i].world = orr_world_create(orr_world_config(game->world), &(orr_error){0});
        pthread_create(&rooms[i].thread, NULL, open_play_and_close, &rooms[i]);
    }
    for (size_t i = 0; i < COUNT_OF(rooms); i++) pthread_join(rooms[i].thread, NULL);
    reopen_store();
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        cr_assert_eq(resumed_hash(rooms[i].name), orr_world_hash(rooms[i].world).total);
        orr_world_destroy(rooms[i].world);
    }
    cr_assert_null(strstr(file_contents(messages, NULL), "error"));
}

static void limit_file_size(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

static void assert_one_counted_gap(recorder *recorder) {
    PLAY_UNTIL(recorder, recorder_read_stats(recorder).recording && count_logs(data) == 2);
    play(recorder, 5);
    recorder_stats stats = recorder_read_stats(recorder);
    stop(recorder);
    recorded_logs logs = verify_logs(data);
    cr_assert_gt(stats.lost_ticks, 0);
    assert_int(logs.items[1].first_tick - logs.items[0].last_tick, stats.lost_ticks);
    cr_assert_eq(resumed_hash("main"), stage_hash(game));
}

Test(store, failing_writes_leave_a_counted_gap_and_no_litter) {
    recorder *recorder = record("main", (recorder_options){0});
    PLAY_UNTIL(recorder, count_logs(data) == 1);
    limit_file_size(1024);
    PLAY_UNTIL(recorder, recorder_read_stats(recorder).errors >= 2);
    cr_assert_not(recorder_read_stats(recorder).recording);
    limit_file_size(0);
    assert_one_counted_gap(recorder);
    assert_contains(file_contents(messages, NULL), "error [main] not recording");
    assert_contains(file_contents(messages, NULL), "recording again");
}

Test(store, a_disk_that_hangs_holds_up_no_tick_and_a_bounded_queue) {
    recorder *recorder = record("main", (recorder_options){0});
    PLAY_UNTIL(recorder, count_logs(data) == 1);
    /* Opening a pipe blocks until it has a reader, and this is where the settings are drafted. */
    const char *pipe_path = text_of("%s/rooms/main/.settings.json", data);
    cr_assert_eq(mkfifo(pipe_path, 0600), 0);
    while (recorder_read_stats(recorder).recording) {
        play(recorder, 1);
        recorder_keep_settings(recorder, orr_world_config(game->world), ""); /* Sends a parcel at once. */
    }
    play(recorder, 100);
    assert_contains(file_contents(messages, NULL), "fallen too far behind");
    int reader = open(pipe_path, O_RDONLY);
    /* A file must take the pipe's place before anything reads the settings. */
    recorder_keep_settings(recorder, orr_world_config(game->world), "");
    assert_one_counted_gap(recorder);
    close(reader);
}

Test(store, keyframes_are_put_off_while_the_writer_is_behind_and_no_tick_is) {
    enum { TICKS = 20 };
    recorder *recorder = record("main", (recorder_options){.keyframe_interval_s = 0.001});
    AWAIT(!recorder_read_stats(recorder).writing);
    const char *pipe_path = text_of("%s/rooms/main/.settings.json", data);
    cr_assert_eq(mkfifo(pipe_path, 0600), 0);
    for (int i = 0; i < TICKS; i++) {
        play(recorder, 1);
        recorder_keep_settings(recorder, orr_world_config(game->world), "");
    }
    assert_int(store_disk(the_store)->queued_keyframes, 4);
    int reader = open(pipe_path, O_RDONLY);
    AWAIT(!recorder_read_stats(recorder).writing);
    assert_int(store_disk(the_store)->queued_keyframes, 0);
    assert_int(verify_logs(data).items[0].last_tick, TICKS);
    stop(recorder);
    close(reader);
}

Test(store, a_folder_deleted_under_it_is_noticed_and_made_again) {
    recorder *recorder = record("main", (recorder_options){0});
    recorder_keep_settings(recorder, orr_world_config(game->world), "");
    const char *settings = text_of("%s/rooms/main/settings.json", data);
    PLAY_UNTIL(recorder, access(settings, F_OK) == 0);
    RUN("rm", "-r", text_of("%s/rooms", data));
    PLAY_UNTIL(recorder, access(settings, F_OK) == 0);
    stop(recorder);
    assert_contains(file_contents(messages, NULL), "was deleted");
    cr_assert_eq(resumed_hash("main"), stage_hash(game));
}
