#include "server/store/archive.h"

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
#include "server/ops/logger.h"
#include "server/store/layout.h"
#include "server/store/retention.h"

#define COMPLAIN_EVERY_S 30
#define SWEEP_EVERY_S 600

typedef struct side_file {
    const char *name;
    char *text; /* The latest, or NULL. */
    bool saved;
} side_file;

struct archive {
    disk *disk;
    archive_progress *progress;
    char *room, *folder;
    char *path; /* Of the newest log. */
    int fd;     /* -1 between files. */
    uint64_t file;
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

static bool append_ticks(archive *archive, const orrlog_batch *ticks, orr_error *error) {
    /* Writes to a deleted file succeed, and go nowhere. */
    struct stat status;
    if (fstat(archive->fd, &status) == 0 && status.st_nlink == 0) return FAIL(error, "%s was deleted", archive->path);
    buffer *blocks = emptied_scratch(archive);
    return save_side_file(archive, &archive->seats, error) &&
           orrlog_encode_batch(archive->disk->encoder, ticks, blocks, error) && append(archive, blocks, error);
}

/* The sync bounds what a power cut can take, and is the only way to hear that the disk failed a write. */
static bool append_keyframe(archive *archive, const orrlog_keyframe *keyframe, bool ends_file, orr_error *error) {
    buffer *blocks = emptied_scratch(archive);
    bool is_new = keyframe->tick != archive->keyframe_tick;
    if (is_new && !orrlog_encode_keyframe(archive->disk->encoder, keyframe, blocks, error)) return false;
    archive->keyframe_tick = keyframe->tick;
    if (ends_file) orrlog_encode_end(keyframe->tick, blocks);
    return append(archive, blocks, error) && (fdatasync(archive->fd) == 0 || file_failure(archive->path, error));
}

static bool choose_next_path(archive *archive, orr_error *error) {
    room_logs logs;
    if (!layout_make_folder(archive->folder, error) || !layout_list_logs(archive->folder, &logs, error)) return false;
    free(archive->path);
    archive->path = layout_log_path(archive->folder, logs.count ? logs.items[logs.count - 1].number + 1 : 1);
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

/* The older logs may be about to go, and a power cut must not then take the only one. */
static bool sync_before_deleting(archive *archive, const recorder_options *options, orr_error *error) {
    return !retention_is_on(options) || fdatasync(archive->fd) == 0 || file_failure(archive->path, error);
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
                 sync_before_deleting(archive, &parcel->options, error) &&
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
    if (!begin_file(archive, parcel, &error)) {
        abandon_file(archive, &error);
        return;
    }
    if (archive->progress->failing)
        logger_warn(archive->room, "recording again from tick %" PRId64 " to %s", parcel->keyframe.tick, archive->path);
    else
        logger_info(archive->room, "recording to %s", archive->path);
    archive->progress->failing = false;
    archive->progress->begun_file = archive->file;
}

static void continue_file(archive *archive, const parcel *parcel) {
    orr_error error;
    if (parcel->ticks && archive->fd >= 0 && !append_ticks(archive, parcel->ticks, &error))
        abandon_file(archive, &error);
    if (parcel->ticks && archive->fd < 0) archive->progress->lost_ticks += orrlog_batch_ticks(parcel->ticks);

    /* A new file with no end to the old one follows a gap, and the keyframe belongs to the new file alone. */
    bool follows_gap = parcel->begins_file && !parcel->ends_file;
    if (!parcel->keyframe.state || follows_gap || archive->fd < 0) return;
    if (!append_keyframe(archive, &parcel->keyframe, parcel->ends_file, &error)) abandon_file(archive, &error);
}

static void delete_old_logs(archive *archive, const recorder_options *options) {
    retention_prune_room(archive->room, archive->folder, options);
    double now_s = clock_now_s();
    if (now_s < archive->disk->sweep_due_s) return;
    archive->disk->sweep_due_s = now_s + SWEEP_EVERY_S;
    retention_sweep_closed_rooms(archive->disk->data_folder, options);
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
    continue_file(archive, parcel);
    if (parcel->begins_file) switch_file(archive, parcel);

    orr_error error;
    if (archive->fd >= 0 && !save_side_file(archive, &archive->settings, &error)) abandon_file(archive, &error);
    if (parcel->closes_room && !layout_mark_closed(archive->folder, &error))
        logger_error(archive->room, "%s; this closed room may come back at the next start", error.message);
    if (parcel->keyframe.state) delete_old_logs(archive, &parcel->options);

    if (parcel->ticks) orrlog_batch_destroy(parcel->ticks);
    orrlog_keyframe_free(&parcel->keyframe);
}
