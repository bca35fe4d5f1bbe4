/* A log takes its name only once it holds a world, and grows until it ends or a write fails. Logs leave a reserve of
 * the disk free. Within the reserve a new log is just a checkpoint: it holds the world and no ticks, and replaces the
 * checkpoint before it. So a match on a full disk loses its history, but neither its present nor its results. */
#include "server/daemon/store/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/clock.h"
#include "host/file.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/kept_files.h"
#include "server/daemon/store/kept_settings.h"
#include "server/daemon/store/layout.h"

#define COMPLAIN_EVERY_S 30
/* Of the reserve, what each must leave free. A new log needs more than one that goes on, or it would end at once. */
#define LEFT_BY_NEW_LOG 1.125
#define LEFT_BY_TICKS 1.0
#define LEFT_BY_CHECKPOINT 0.125

struct archive {
    disk *disk;
    archive_progress *progress;
    char *room, *folder;
    uint64_t resumed_aside; /* As in recorder_origin. */
    bool resumed, begun;    /* The second, once it has made a log. */
    char *path;             /* Of the newest log. */
    bool is_checkpoint;
    int fd;                /* -1 between files. */
    uint64_t file, number; /* The recorder's count, and the one in the log's name. */
    int64_t tick, keyframe_tick;
    bool closed;
    memos memos, logged_memos;
    char *settings; /* The latest, or NULL. */
    bool settings_saved;
    const blob *manifest;   /* The world's, or NULL. */
    sync_request next_sync; /* Being filled. */
    double complaint_due_s;
};

archive *archive_create(disk *disk, const char *room, const recorder_origin *origin, archive_progress *progress) {
    archive *archive = mem_alloc(1, sizeof *archive);
    *archive = (struct archive){
        .disk = disk,
        .progress = progress,
        .room = mem_text(room),
        .folder = mem_text(layout_room_folder(disk->data_folder, room).text),
        .resumed = origin->resumed,
        .resumed_aside = origin->aside,
        .fd = -1,
    };
    progress->outbox.leases = store_leases(disk->store);
    progress->outbox.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    outbox_recover(&progress->outbox, origin->memos.texts[MEMO_OUTBOX]);
    progress->syncing = (syncing){disk, archive->room, archive->folder, &progress->outbox, PTHREAD_MUTEX_INITIALIZER};
    for (memo_topic topic = 0; topic < MEMO_TOPICS; topic++)
        memos_set(&archive->memos, topic, mem_text(origin->memos.texts[topic] ? origin->memos.texts[topic] : ""));
    return archive;
}

static void close_file(archive *archive) {
    if (archive->fd >= 0) close(archive->fd);
    archive->fd = -1;
}

void archive_destroy(archive *archive) {
    archive_progress *progress = archive->progress;
    if (archive->closed) {
        layout_sync_folder(archive->folder);
        retention_sweep_soon(archive->disk->retention);
    } else if (!progress->saved || progress->syncing.failed_file == archive->file) {
        logger_error(archive->room, "stopped without saving its last ticks; it will resume from an earlier one");
        archive->disk->rooms_unsaved++;
    }
    outbox_close(&progress->outbox, archive->room);
    close_file(archive);
    sync_request_free(&archive->next_sync);
    memos_free(&archive->memos);
    memos_free(&archive->logged_memos);
    free(archive->room);
    free(archive->folder);
    free(archive->path);
    free(archive->settings);
    blob_release(archive->manifest);
    free(archive);
}

/* ---- Writing ---- */

static void abandon_file(archive *archive, const orr_error *error) {
    close_file(archive);
    double now_s = clock_now_s();
    if (!archive->progress->failing || now_s >= archive->complaint_due_s) {
        logger_error(archive->room, "not recording: %s. The match goes on, and recording starts again when it can",
                     error->message);
        archive->complaint_due_s = now_s + COMPLAIN_EVERY_S;
    }
    archive->progress->errors++;
    archive->progress->failing = true;
    archive->progress->failed_file = archive->file;
}

static bool file_failure(const char *path, orr_error *error) {
    return FAIL(error, "%s: %s", path, strerror(errno));
}

static buffer *emptied_scratch(archive *archive) {
    archive->disk->encoded.size = 0;
    return &archive->disk->encoded;
}

static bool append(archive *archive, const buffer *blocks, double reserve_left, orr_error *error) {
    if (blocks->size > 0 && !layout_check_space(archive->folder, blocks->size, reserve_left, error)) return false;
    if (!file_write_all(archive->fd, blocks->data, blocks->size)) return file_failure(archive->path, error);
    archive->progress->file_bytes += blocks->size;
    archive->progress->bytes += blocks->size;
    return true;
}

static void encode_memos(archive *archive, const char *new_effects, int64_t holds_from, buffer *blocks) {
    memos_set(&archive->memos, MEMO_OUTBOX, outbox_memo(&archive->progress->outbox, new_effects));
    memos_encode(&archive->memos, &archive->logged_memos, archive->tick, holds_from, blocks);
}

static bool write_settings(archive *archive, const char *text, orr_error *error) {
    if (!kept_settings_write(layout_settings_path(archive->folder, 0).text, text, error)) return false;
    free(archive->next_sync.settings);
    archive->next_sync.settings = mem_text(text);
    return true;
}

static bool save_settings(archive *archive, orr_error *error) {
    if (!archive->settings || archive->settings_saved) return true;
    archive->settings_saved = write_settings(archive, archive->settings, error);
    return archive->settings_saved;
}

static void keep_files(const archive *archive, const blob *manifest, const blob *before) {
    const disk *disk = archive->disk;
    if (manifest && manifest != before && archive->fd >= 0)
        kept_files_add(disk->sweeper, disk->data_folder, archive->room, archive->path, manifest, before);
}

static void request_sync(archive *archive) {
    sync_request *request = &archive->next_sync;
    request->log = mem_text(archive->path);
    request->file = archive->file;
    request->number = archive->number;
    request->effects = archive->progress->outbox.added;
    sync_soon(&archive->progress->syncing, request);
}

/* ---- Beginning a log ---- */

static void delete_when_safe(archive *archive, const char *path) {
    sync_request *request = &archive->next_sync;
    if (request->outdated_count < SYNC_OUTDATED_MAX) request->outdated[request->outdated_count++] = mem_text(path);
}

static bool take_back_settings(archive *archive, orr_error *error) {
    disk_path aside = layout_settings_path(archive->folder, archive->resumed_aside);
    kept_settings kept;
    kept_settings_read(aside.text, ORR_INT_MAX, &kept, &(orr_error){0});
    char *text = kept.config ? kept_settings_encode(kept.config, kept.notes, kept.tick) : NULL;
    bool taken = !text || write_settings(archive, text, error);
    kept_settings_free(&kept);
    free(text);
    return taken;
}

/* Another match must not be lost, nor this one be resumed with that one's settings or with none. */
static bool take_over_folder(archive *archive, const room_log *newest, orr_error *error) {
    if (archive->resumed && !archive->resumed_aside) return true;
    disk_path latest = layout_settings_path(archive->folder, 0);
    if (newest && !newest->set_aside && !layout_is_closed(archive->folder)) {
        if (!kept_settings_move(latest.text, layout_settings_path(archive->folder, newest->number).text, error))
            return false;
        logger_info(archive->room, "set aside the match in %s", newest->path);
    }
    kept_settings_remove(latest.text);
    return archive->resumed ? take_back_settings(archive, error) : save_settings(archive, error);
}

static void retire_what_came_before(archive *archive) {
    disk_path reopened = path_of("%s/" LAYOUT_REOPENED, archive->folder);
    rename(path_of("%s/" LAYOUT_CLOSED, archive->folder).text, reopened.text);
    delete_when_safe(archive, reopened.text);
    delete_when_safe(archive, path_of("%s/" LAYOUT_OLD_SEATS, archive->folder).text);
    delete_when_safe(archive, path_of("%s/" LAYOUT_OLD_OUTBOX, archive->folder).text);
    if (archive->resumed_aside)
        delete_when_safe(archive, layout_settings_path(archive->folder, archive->resumed_aside).text);
}

/* `shortage` says why, if it makes a checkpoint. */
static bool append_opening(archive *archive, const orrlog_keyframe *world, orr_error *shortage, orr_error *error) {
    char started[32];
    struct tm parts;
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    orrlog_note notes[] = {{"room", archive->room}, {"started", started}};
    buffer *blocks = emptied_scratch(archive);
    if (!orrlog_encode_start(archive->disk->encoder, world, notes, COUNT_OF(notes), blocks, error)) return false;
    archive->tick = archive->keyframe_tick = world->tick;
    memos_free(&archive->logged_memos);
    encode_memos(archive, "", world->tick, blocks);
    if (!layout_check_space(archive->folder, blocks->size, LEFT_BY_NEW_LOG, shortage))
        orrlog_encode_end(world->tick, blocks);
    archive->progress->opening_bytes = blocks->size;
    archive->progress->file_bytes = 0;
    return append(archive, blocks, LEFT_BY_CHECKPOINT, error);
}

static void note_absence(archive *archive) {
    const char *earlier = archive->memos.texts[MEMO_ABSENCES];
    char *line = mem_format("%" PRIu64 " %" PRIu64 "\n", archive->resumed_aside, archive->number);
    if (!strstr(earlier, line)) memos_set(&archive->memos, MEMO_ABSENCES, mem_format("%s%s", earlier, line));
    free(line);
}

static bool create_log(archive *archive, const orrlog_keyframe *world, const room_log *newest, orr_error *shortage,
                       orr_error *error) {
    archive->number = newest ? newest->number + 1 : 1;
    archive->path = mem_text(layout_log_path(archive->folder, archive->number).text);
    if (archive->resumed_aside && !archive->begun) note_absence(archive);
    disk_path draft = path_of("%s/.next", archive->folder);
    unlink(layout_settings_path(archive->folder, archive->number).text); /* Of a log that was moved away. */
    archive->fd = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    /* Tells the log tools not to replace it. Where there are no locks, recording goes on without. */
    if (archive->fd >= 0) flock(archive->fd, LOCK_EX | LOCK_NB);
    bool created = (archive->fd >= 0 || file_failure(archive->path, error)) &&
                   append_opening(archive, world, shortage, error) &&
                   (archive->begun || take_over_folder(archive, newest, error)) &&
                   (rename(draft.text, archive->path) == 0 || file_failure(archive->path, error));
    if (!created) unlink(draft.text);
    return created;
}

static bool begin_file(archive *archive, const orrlog_keyframe *world, orr_error *shortage, orr_error *error) {
    room_logs logs;
    if (!store_restore_folder(archive->disk->store, error) || !file_make_folder(archive->folder, error) ||
        !layout_list_logs(archive->folder, &logs, error))
        return false;
    char *previous = archive->path;
    archive->settings_saved = false; /* Whatever befell the last log may have taken them too. */
    bool begun = create_log(archive, world, logs.count ? &logs.items[logs.count - 1] : NULL, shortage, error);
    room_logs_free(&logs);
    if (!begun) {
        free(archive->path);
        archive->path = previous;
        return false;
    }
    if (archive->is_checkpoint) delete_when_safe(archive, previous);
    free(previous);
    if (!archive->begun) retire_what_came_before(archive);
    archive->begun = archive->next_sync.log_is_new = archive->next_sync.prunes = true;
    archive->is_checkpoint = shortage->message[0] != '\0';
    return true;
}

static bool switch_file(archive *archive, const orrlog_keyframe *world, uint64_t file) {
    close_file(archive);
    archive->file = file;
    orr_error error, shortage = {0};
    retention *retention = archive->disk->retention;
    bool reopens = layout_is_closed(archive->folder);
    if (reopens) retention_pause(retention);
    bool begun = begin_file(archive, world, &shortage, &error);
    if (reopens) retention_resume(retention);
    if (!begun || archive->is_checkpoint) {
        abandon_file(archive, begun ? &shortage : &error);
        return begun;
    }
    if (archive->progress->failing)
        logger_warn(archive->room, "recording again from tick %" PRId64 " to %s", world->tick, archive->path);
    else
        logger_info(archive->room, "recording to %s", archive->path);
    archive->progress->failing = false;
    archive->progress->begun_file = archive->file;
    keep_files(archive, archive->manifest, NULL);
    return true;
}

/* ---- Going on with one ---- */

/* Writes to a deleted file succeed, and go nowhere. Those to a moved one are kept, but no restart would find them. */
static bool check_in_place(archive *archive, orr_error *error) {
    if (file_is_at(archive->fd, archive->path)) return true;
    struct stat status;
    if (fstat(archive->fd, &status) == 0 && status.st_nlink == 0) return FAIL(error, "%s was deleted", archive->path);
    archive->progress->moved_file = archive->file;
    return true;
}

static const char *describe_effects(const archive *archive, const parcel *parcel, const char *log, buffer *lines) {
    lines->size = 0;
    match_logs logs = {archive->folder, log, archive->memos.texts[MEMO_ABSENCES]};
    for (size_t i = 0; i < parcel->effect_count; i++) outbox_describe(&parcel->effects[i], &logs, lines);
    return buffer_text(lines);
}

static bool append_ticks(archive *archive, const parcel *parcel, const char *effects, orr_error *error) {
    buffer *blocks = emptied_scratch(archive);
    encode_memos(archive, effects, parcel->tick, blocks);
    if (parcel->ticks && !orrlog_encode_batch(archive->disk->encoder, parcel->ticks, blocks, error)) return false;
    if (!append(archive, blocks, LEFT_BY_TICKS, error)) return false;
    archive->tick = parcel->tick;
    return true;
}

static bool append_keyframe(archive *archive, const orrlog_keyframe *keyframe, bool ends_file, orr_error *error) {
    buffer *blocks = emptied_scratch(archive);
    bool is_new = keyframe->tick != archive->keyframe_tick;
    if (is_new && !orrlog_encode_keyframe(archive->disk->encoder, keyframe, blocks, error)) return false;
    archive->keyframe_tick = keyframe->tick;
    archive->next_sync.prunes = true;
    if (ends_file) orrlog_encode_end(keyframe->tick, blocks);
    return append(archive, blocks, LEFT_BY_TICKS, error);
}

/* Returns whether the log has reached the parcel's tick. */
static bool continue_file(archive *archive, const parcel *parcel) {
    size_t ticks = parcel->ticks ? orrlog_batch_ticks(parcel->ticks) : 0;
    bool follows_on = archive->fd >= 0 && archive->tick + (int64_t)ticks == parcel->tick;
    orr_error error;
    buffer effects = {0};
    bool reached = follows_on && check_in_place(archive, &error) &&
                   append_ticks(archive, parcel, describe_effects(archive, parcel, archive->path, &effects), &error);
    outbox_add(&archive->progress->outbox,
               reached ? buffer_text(&effects) : describe_effects(archive, parcel, NULL, &effects));
    buffer_free(&effects);
    if (!reached) archive->progress->lost_ticks += ticks;
    bool sound = reached && (!parcel->keyframe.state || (parcel->begins_file && !parcel->ends_file) ||
                             append_keyframe(archive, &parcel->keyframe, parcel->ends_file, &error));
    if (follows_on && !sound) abandon_file(archive, &error);
    if (reached && parcel->ends_file) close_file(archive);
    return reached;
}

static void close_room(archive *archive) {
    orr_error error;
    archive->closed = true;
    if (!layout_mark_closed(archive->folder, &error))
        logger_error(archive->room, "%s; this closed room may come back at the next start", error.message);
}

static void take_texts(archive *archive, parcel *parcel) {
    for (memo_topic topic = 0; topic < MEMO_TOPICS; topic++)
        if (parcel->memos.texts[topic]) memos_set(&archive->memos, topic, parcel->memos.texts[topic]);
    if (!parcel->settings) return;
    free(archive->settings);
    archive->settings = parcel->settings;
    archive->settings_saved = false;
}

static void take_manifests(archive *archive, parcel *parcel) {
    for (size_t i = 0; i < parcel->manifest_count; i++) {
        keep_files(archive, parcel->manifests[i], archive->manifest);
        blob_release(archive->manifest);
        archive->manifest = parcel->manifests[i];
    }
    free(parcel->manifests);
}

void archive_write(archive *archive, parcel *parcel) {
    take_texts(archive, parcel);
    take_manifests(archive, parcel);
    bool saved = continue_file(archive, parcel);
    /* A room that stops has one last try, so that it resumes where it stopped if the disk allows. */
    bool moved = archive->progress->moved_file == archive->file;
    bool switches = parcel->begins_file || (parcel->is_last && (!saved || moved));
    if (switches) {
        if (saved) request_sync(archive);
        saved = switch_file(archive, &parcel->keyframe, parcel->begins_file ? parcel->begins_file : archive->file + 1);
    }
    orr_error error;
    bool settled = !saved || save_settings(archive, &error);
    if (!settled) abandon_file(archive, &error);
    if (saved && parcel->syncs) request_sync(archive);
    archive->progress->saved = saved && settled;
    if (parcel->closes_room) close_room(archive);

    if (parcel->ticks) orrlog_batch_destroy(parcel->ticks);
    for (size_t i = 0; i < parcel->effect_count; i++) free(parcel->effects[i].object);
    free(parcel->effects);
    orrlog_keyframe_free(&parcel->keyframe);
}
