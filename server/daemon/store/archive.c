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
#include "server/daemon/store/layout.h"

#define COMPLAIN_EVERY_S 30

typedef struct side_file {
    const char *name;
    char *text; /* The latest, or NULL. */
    bool saved;
} side_file;

struct archive {
    disk *disk;
    archive_progress *progress;
    char *room, *folder;
    char *path;            /* Of the newest log. */
    int fd;                /* -1 between files. */
    uint64_t file, number; /* The recorder's count, and the one in the log's name. */
    _Atomic uint64_t file_awaiting_sync;
    bool closed;
    int64_t keyframe_tick;
    side_file seats, settings;
    double complaint_due_s;
};

archive *archive_create(disk *disk, const char *room, archive_progress *progress) {
    archive *archive = mem_alloc(1, sizeof *archive);
    *archive = (struct archive){
        .disk = disk,
        .progress = progress,
        .room = mem_text(room),
        .folder = layout_room_folder(disk->data_folder, room),
        .fd = -1,
        .seats.name = LAYOUT_SEATS,
        .settings.name = LAYOUT_SETTINGS,
    };
    return archive;
}

static void close_file(archive *archive) {
    if (archive->fd >= 0) close(archive->fd);
    archive->fd = -1;
}

void archive_destroy(archive *archive) {
    if (archive->closed) {
        file_sync(archive->folder);
    } else if (archive->progress->failing || archive->progress->unsynced_file == archive->file) {
        logger_error(archive->room, "stopped without saving its last ticks; it will resume from an earlier one");
        archive->disk->rooms_unsaved++;
    }
    close_file(archive);
    free(archive->room);
    free(archive->folder);
    free(archive->path);
    free(archive->seats.text);
    free(archive->settings.text);
    free(archive);
}

static void abandon_file(archive *archive, const orr_error *error) {
    close_file(archive);
    archive->seats.saved = false; /* Whatever befell the log may have taken these too. */
    archive->settings.saved = false;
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

/* Whole or not at all, like file_replace, but with no sync: every room's ticks would wait behind it. */
static bool save_side_file(archive *archive, side_file *file, orr_error *error) {
    if (!file->text || file->saved) return true;
    char *path = mem_format("%s/%s", archive->folder, file->name);
    char *draft = mem_format("%s/.%s", archive->folder, file->name);
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    file->saved = fd >= 0 && file_write_all(fd, file->text, strlen(file->text)) && rename(draft, path) == 0;
    if (!file->saved) {
        file_failure(path, error);
        unlink(draft);
    }
    if (fd >= 0) close(fd);
    free(draft);
    free(path);
    return file->saved;
}

typedef struct sync_job {
    worker_job job;
    archive *archive;
    char *path;
    uint64_t file, number;
} sync_job;

/* A sync bounds what a power cut can take, and is the only way to hear that the disk failed a write. It goes by path,
 * so that a slow disk ties up no descriptors. */
static void sync_and_prune(worker_job *job) {
    sync_job *sync = (sync_job *)job;
    archive *archive = sync->archive;
    atomic_compare_exchange_strong(&archive->file_awaiting_sync, &(uint64_t){sync->file}, 0);
    if (file_sync(sync->path)) {
        retention_prune_room(archive->disk->retention, archive->room, sync->number);
    } else if (errno != ENOENT) {
        logger_error(archive->room, "%s: cannot sync: %s. The match goes on in a new log", sync->path, strerror(errno));
        archive->progress->errors++;
        archive->progress->unsynced_file = sync->file;
    }
    archive->progress->queued_syncs--;
    free(sync->path);
    free(sync);
}

/* One that has not begun yet covers what was written since, too. */
static void sync_soon(archive *archive) {
    if (atomic_exchange(&archive->file_awaiting_sync, archive->file) == archive->file) return;
    sync_job *sync = mem_alloc(1, sizeof *sync);
    *sync = (sync_job){{sync_and_prune}, archive, mem_text(archive->path), archive->file, archive->number};
    archive->progress->queued_syncs++;
    worker_submit(archive->disk->syncer, &sync->job);
}

static buffer *emptied_scratch(archive *archive) {
    archive->disk->encoded.size = 0;
    return &archive->disk->encoded;
}

static bool append(archive *archive, const buffer *blocks, orr_error *error) {
    if (!file_write_all(archive->fd, blocks->data, blocks->size)) return file_failure(archive->path, error);
    archive->progress->file_bytes += blocks->size;
    archive->progress->bytes += blocks->size;
    return true;
}

/* Writes to a deleted file succeed, and go nowhere. Those to a moved one are kept, but no restart would find them. */
static bool check_in_place(archive *archive, orr_error *error) {
    if (file_is_at(archive->fd, archive->path)) return true;
    struct stat status;
    if (fstat(archive->fd, &status) == 0 && status.st_nlink == 0) return FAIL(error, "%s was deleted", archive->path);
    archive->progress->moved_file = archive->file;
    return true;
}

static bool append_ticks(archive *archive, const orrlog_batch *ticks, orr_error *error) {
    buffer *blocks = emptied_scratch(archive);
    return save_side_file(archive, &archive->seats, error) &&
           orrlog_encode_batch(archive->disk->encoder, ticks, blocks, error) && append(archive, blocks, error);
}

static bool append_keyframe(archive *archive, const orrlog_keyframe *keyframe, bool ends_file, orr_error *error) {
    buffer *blocks = emptied_scratch(archive);
    bool is_new = keyframe->tick != archive->keyframe_tick;
    if (is_new && !orrlog_encode_keyframe(archive->disk->encoder, keyframe, blocks, error)) return false;
    archive->keyframe_tick = keyframe->tick;
    if (ends_file) orrlog_encode_end(keyframe->tick, blocks);
    if (!append(archive, blocks, error)) return false;
    sync_soon(archive);
    return true;
}

static bool choose_next_path(archive *archive, orr_error *error) {
    room_logs logs;
    if (!store_restore_folder(archive->disk->store, error) || !layout_make_folder(archive->folder, error) ||
        !layout_list_logs(archive->folder, &logs, error))
        return false;
    free(archive->path);
    archive->number = logs.count ? logs.items[logs.count - 1].number + 1 : 1;
    archive->path = layout_log_path(archive->folder, archive->number);
    room_logs_free(&logs);
    return true;
}

static bool append_opening(archive *archive, const orrlog_keyframe *world, orr_error *error) {
    char started[32];
    struct tm parts;
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    orrlog_note notes[] = {{"room", archive->room}, {"started", started}};
    buffer *blocks = emptied_scratch(archive);
    if (!orrlog_encode_start(archive->disk->encoder, world, notes, COUNT_OF(notes), blocks, error)) return false;
    archive->keyframe_tick = world->tick;
    archive->progress->opening_bytes = blocks->size;
    archive->progress->file_bytes = 0;
    return append(archive, blocks, error);
}

/* A new match must not be resumed without its settings, or with those of the last one in this folder. Any other
 * saves them after its log, because they would hide changes that only this log holds. */
static bool save_first_side_files(archive *archive, const orrlog_keyframe *world, orr_error *error) {
    return save_side_file(archive, &archive->seats, error) &&
           (world->tick > 0 || save_side_file(archive, &archive->settings, error));
}

/* A log takes its name only once it holds a world, so a full disk does not collect empty ones. */
static bool begin_file(archive *archive, const parcel *parcel, orr_error *error) {
    const orrlog_keyframe *world = &parcel->keyframe;
    if (!choose_next_path(archive, error)) return false;
    char *draft = mem_format("%s/.next", archive->folder);
    archive->fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    /* Tells `log bless` not to replace it. Where there are no locks, recording goes on without. */
    if (archive->fd >= 0) flock(archive->fd, LOCK_EX | LOCK_NB);
    bool begun = (archive->fd >= 0 || file_failure(archive->path, error)) && append_opening(archive, world, error) &&
                 save_first_side_files(archive, world, error) &&
                 (rename(draft, archive->path) == 0 || file_failure(archive->path, error));
    if (!begun) unlink(draft);
    free(draft);
    return begun && layout_remove(archive->folder, LAYOUT_CLOSED, error);
}

static void switch_file(archive *archive, const parcel *parcel) {
    close_file(archive);
    archive->file = parcel->begins_file;
    orr_error error;
    retention *retention = archive->disk->retention;
    bool reopens = layout_is_closed(archive->folder);
    if (reopens) retention_pause(retention);
    bool begun = begin_file(archive, parcel, &error);
    if (reopens) retention_resume(retention);
    if (!begun) {
        abandon_file(archive, &error);
        return;
    }
    if (retention_is_on(retention)) sync_soon(archive); /* The older logs can go once this one is safe. */
    if (archive->progress->failing)
        logger_warn(archive->room, "recording again from tick %" PRId64 " to %s", parcel->keyframe.tick, archive->path);
    else
        logger_info(archive->room, "recording to %s", archive->path);
    archive->progress->failing = false;
    archive->progress->begun_file = archive->file;
}

static void continue_file(archive *archive, const parcel *parcel) {
    orr_error error;
    if (archive->fd >= 0 && !check_in_place(archive, &error)) abandon_file(archive, &error);
    if (parcel->ticks && archive->fd >= 0 && !append_ticks(archive, parcel->ticks, &error))
        abandon_file(archive, &error);
    if (parcel->ticks && archive->fd < 0) archive->progress->lost_ticks += orrlog_batch_ticks(parcel->ticks);

    /* A new file with no end to the old one follows a gap, and the keyframe belongs to the new file alone. */
    bool follows_gap = parcel->begins_file && !parcel->ends_file;
    if (!parcel->keyframe.state || follows_gap || archive->fd < 0) return;
    if (!append_keyframe(archive, &parcel->keyframe, parcel->ends_file, &error)) abandon_file(archive, &error);
}

typedef struct file_sync_job {
    worker_job job;
    char *path;
} file_sync_job;

static void sync_file(worker_job *job) {
    file_sync(((file_sync_job *)job)->path);
    free(((file_sync_job *)job)->path);
    free(job);
}

static void continue_with_results(archive *archive, const parcel *parcel) {
    results_file *results = &archive->progress->results;
    results_retry(results, archive->folder, archive->room);
    buffer lines = {0};
    for (size_t i = 0; i < parcel->result_count; i++) {
        results_describe(archive->folder, archive->fd >= 0 ? archive->path : NULL, &parcel->results[i], &lines);
        free(parcel->results[i].object);
    }
    if (lines.size > 0) results_set_aside(archive->folder, parcel->results[0].last_tick, &lines);
    continue_file(archive, parcel);
    if (lines.size > 0) {
        results_add(results, archive->folder, archive->room, &lines);
        if (archive->fd >= 0) sync_soon(archive);
        file_sync_job sync = {{sync_file}, mem_format("%s/" LAYOUT_RESULTS, archive->folder)};
        worker_submit(archive->disk->syncer, mem_copy(&sync, 1, sizeof sync));
    }
    buffer_free(&lines);
    free(parcel->results);
}

static void close_room(archive *archive) {
    orr_error error;
    archive->closed = true;
    if (!layout_mark_closed(archive->folder, &error))
        logger_error(archive->room, "%s; this closed room may come back at the next start", error.message);
    retention_sweep_soon(archive->disk->retention);
}

static void replace_text(side_file *file, char *newer) {
    if (!newer) return;
    free(file->text);
    file->text = newer;
    file->saved = false;
}

void archive_write(archive *archive, parcel *parcel) {
    replace_text(&archive->seats, parcel->seats);
    replace_text(&archive->settings, parcel->settings);
    if (parcel->begins_file == 1)
        results_recover(&archive->progress->results, archive->folder, archive->room, parcel->keyframe.tick);
    continue_with_results(archive, parcel);
    if (parcel->begins_file) switch_file(archive, parcel);

    orr_error error;
    if (archive->fd >= 0 && !save_side_file(archive, &archive->settings, &error)) abandon_file(archive, &error);
    if (parcel->closes_room) close_room(archive);

    if (parcel->ticks) orrlog_batch_destroy(parcel->ticks);
    orrlog_keyframe_free(&parcel->keyframe);
}
