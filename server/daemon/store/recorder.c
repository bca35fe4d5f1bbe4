#include "server/daemon/store/recorder.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "host/clock.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/archive.h"
#include "server/daemon/store/kept_settings.h"
#include "server/game/files/restore.h"
#include "server/game/match/match.h"

/* With the wait for the next poll and the write itself, a killed server loses well under a second. */
#define FLUSH_AFTER_S 0.4
/* The third flush is synced, which leaves the disk over half of the three seconds that a power cut may cost. */
#define SYNC_AFTER_S 1.1
#define RETRY_AFTER_S 1.0
/* For a room that has not moved since a checkpoint. */
#define IDLE_RETRY_AFTER_S 10.0
/* How far the disk may fall behind one room: about 25 seconds. */
#define QUEUED_PARCELS_MAX 64
#define QUEUED_EFFECTS_MAX 4096
#define QUEUED_BYTES_MAX (32 * 1024 * 1024)
/* Each log needs a sync of its own, so rotation waits for a disk that has this many to do for the room. */
#define QUEUED_SYNCS_MAX 3
/* Keyframes are most of the writer's work, and every room's ticks wait behind them. So one that only shortens a resume
 * is put off while the writer has this many, as it does when busy rooms leave it little CPU. */
#define QUEUED_KEYFRAMES_MAX 4

struct recorder {
    disk *disk;
    char room[ORR_NAME_SIZE];
    orr_world *world;
    recorder_options options;
    orrlog_mode_saver mode;
    uint64_t effects_added, effects_heard; /* The second counts those delivered when it last looked. */

    parcel next; /* Being filled. */
    double flush_due_s;
    double sync_due_s; /* 0 while all that it has sent has been followed by a sync. */
    uint64_t file;     /* 0 until recorder_begin. */
    double file_begun_s;
    int64_t keyframe_tick;
    double keyframe_phase; /* Shortens the first interval of a file, so that rooms do not all fall due together. */
    bool in_gap;           /* Ticks are being dropped until a new file can begin. */
    double retry_due_s;
    int64_t sent_tick;

    archive *archive; /* The writer's. */
    archive_progress progress;
    _Atomic size_t queued_parcels, queued_bytes;
};

typedef struct delivery {
    worker_job job;
    recorder *recorder;
    parcel parcel;
    size_t bytes;
} delivery;

static void release(worker_job *job) {
    recorder *recorder = ((delivery *)job)->recorder;
    archive_destroy(recorder->archive);
    free(recorder);
    free(job);
}

static void deliver(worker_job *job) {
    delivery *delivery = (struct delivery *)job;
    recorder *recorder = delivery->recorder;
    bool has_keyframe = delivery->parcel.keyframe.state != NULL;
    archive_write(recorder->archive, &delivery->parcel);
    recorder->disk->queued_keyframes -= has_keyframe;
    recorder->queued_bytes -= delivery->bytes;
    recorder->queued_parcels--;
    if (delivery->parcel.is_last) {
        job->run = release;
        worker_submit(disk_syncer(recorder->disk, recorder->room), job);
    } else {
        free(delivery);
    }
}

static void sync_later(recorder *recorder) {
    if (recorder->sync_due_s == 0) recorder->sync_due_s = clock_now_s() + SYNC_AFTER_S;
}

static bool sync_is_due(const recorder *recorder, double now_s) {
    return recorder->sync_due_s > 0 && now_s >= recorder->sync_due_s;
}

static void send_parcel(recorder *recorder) {
    parcel *next = &recorder->next;
    next->tick = recorder->sent_tick = orr_world_tick(recorder->world);
    next->syncs = next->effect_count > 0 || next->keyframe.state || sync_is_due(recorder, clock_now_s());
    if (next->syncs) recorder->sync_due_s = 0;
    delivery *delivery = mem_alloc(1, sizeof *delivery);
    *delivery = (struct delivery){.job.run = deliver, .recorder = recorder, .parcel = *next};
    if (recorder->next.ticks) delivery->bytes = orrlog_batch_bytes(recorder->next.ticks);
    recorder->disk->queued_keyframes += recorder->next.keyframe.state != NULL;
    recorder->next = (parcel){0};
    recorder->queued_parcels++;
    recorder->queued_bytes += delivery->bytes;
    worker_submit(recorder->disk->writer, &delivery->job);
}

static double keyframe_interval_ticks(const recorder *recorder) {
    return recorder->options.keyframe_interval_s *
           orr_config_number(orr_world_config(recorder->world), "world.tick_rate");
}

static void add_keyframe(recorder *recorder, bool opens_file) {
    recorder->next.keyframe = orrlog_keyframe_take_with(recorder->world, recorder->mode, opens_file);
    recorder->keyframe_tick = recorder->next.keyframe.tick;
}

static void begin_file(recorder *recorder, double now_s) {
    add_keyframe(recorder, true);
    recorder->keyframe_tick -= (int64_t)(recorder->keyframe_phase * keyframe_interval_ticks(recorder));
    recorder->next.begins_file = ++recorder->file;
    recorder->file_begun_s = now_s;
    recorder->in_gap = false;
    send_parcel(recorder);
}

static void begin_gap(recorder *recorder, double now_s) {
    if (recorder->next.ticks) {
        recorder->progress.lost_ticks += orrlog_batch_ticks(recorder->next.ticks);
        orrlog_batch_destroy(recorder->next.ticks);
        recorder->next.ticks = NULL;
    }
    recorder->in_gap = true;
    recorder->retry_due_s = now_s + RETRY_AFTER_S;
}

static bool rotation_is_due(const recorder *recorder, double now_s) {
    const recorder_options *options = &recorder->options;
    const archive_progress *progress = &recorder->progress;
    if (progress->begun_file != recorder->file || progress->syncing.queued >= QUEUED_SYNCS_MAX) return false;
    if (progress->moved_file == recorder->file || progress->syncing.failed_file == recorder->file)
        return now_s >= recorder->file_begun_s + RETRY_AFTER_S;
    if (!recorder->next.ticks) return false;
    if (options->rotate_s > 0 && now_s - recorder->file_begun_s >= options->rotate_s) return true;
    /* A world larger than the limit must not turn the log into nothing but keyframes. */
    uint64_t bytes = progress->file_bytes;
    return options->rotate_bytes && bytes >= options->rotate_bytes && bytes >= 2 * progress->opening_bytes;
}

static bool keyframe_is_due(const recorder *recorder) {
    if (recorder->disk->queued_keyframes >= QUEUED_KEYFRAMES_MAX) return false;
    double ticks = (double)(orr_world_tick(recorder->world) - recorder->keyframe_tick);
    return recorder->options.keyframe_interval_s > 0 && ticks >= keyframe_interval_ticks(recorder);
}

static void flush(recorder *recorder, double now_s) {
    if (recorder->queued_parcels >= QUEUED_PARCELS_MAX || recorder->queued_bytes >= QUEUED_BYTES_MAX) {
        logger_error(recorder->room, "not recording: the disk has fallen too far behind. The match goes on, and "
                                     "recording starts again when it catches up");
        recorder->progress.errors++;
        begin_gap(recorder, now_s);
    } else if (rotation_is_due(recorder, now_s)) {
        recorder->next.ends_file = true;
        begin_file(recorder, now_s);
    } else {
        if (keyframe_is_due(recorder)) add_keyframe(recorder, false);
        send_parcel(recorder);
    }
}

static bool owes_effects(const recorder *recorder) {
    return recorder->effects_heard < recorder->effects_added;
}

static bool retry_is_due(const recorder *recorder, double now_s) {
    if (recorder->queued_parcels > 0 || recorder->progress.syncing.queued >= QUEUED_SYNCS_MAX) return false;
    bool idle = recorder->progress.saved && recorder->sent_tick == orr_world_tick(recorder->world) &&
                !recorder->next.settings && !owes_effects(recorder);
    return now_s >= recorder->retry_due_s + (idle ? IDLE_RETRY_AFTER_S : 0);
}

void recorder_poll(recorder *recorder) {
    if (recorder->file == 0) return;
    double now_s = clock_now_s();
    /* A sync tries again what could not be delivered, and logs the outbox without what could. */
    if (owes_effects(recorder)) sync_later(recorder);
    recorder->effects_heard = recorder->progress.outbox.delivered;
    if (!recorder->in_gap && recorder->progress.failed_file == recorder->file) begin_gap(recorder, now_s);
    if (recorder->in_gap) {
        if (retry_is_due(recorder, now_s)) begin_file(recorder, now_s);
        return;
    }
    const orrlog_batch *ticks = recorder->next.ticks;
    if (recorder->next.settings || recorder->next.effect_count > 0 ||
        (ticks ? now_s >= recorder->flush_due_s || orrlog_batch_full(ticks) : sync_is_due(recorder, now_s)))
        flush(recorder, now_s);
}

/* The writer holds it from here on, and so it is never a tick that frees the last one's files. */
static void add_manifest(recorder *recorder) {
    parcel *next = &recorder->next;
    next->manifests = mem_resize(next->manifests, next->manifest_count + 1, sizeof(const blob *));
    next->manifests[next->manifest_count++] = manifest_of(orr_world_config(recorder->world));
}

void recorder_step(recorder *recorder, const match *match) {
    for (size_t i = 0; i < match->count; i++)
        if (match->commands[i].type == ORR_CMD_SET && manifest_set_by(&match->commands[i])) add_manifest(recorder);
    if (recorder->in_gap) {
        recorder->progress.lost_ticks++;
    } else {
        if (!recorder->next.ticks) {
            recorder->next.ticks = orrlog_batch_create();
            recorder->flush_due_s = clock_now_s() + FLUSH_AFTER_S;
            sync_later(recorder);
        }
        orrlog_batch_add(recorder->next.ticks, recorder->world, match->commands, match->count, match->results);
        orrlog_batch_mark_mode(recorder->next.ticks, match_mode_accepted(match));
    }
    recorder_poll(recorder);
}

void recorder_save_mode_with(recorder *recorder, orrlog_mode_saver mode) {
    recorder->mode = mode;
}

/* Only results can pile up, since a room has one batch of saves under way at most. */
uint64_t recorder_add_effect(recorder *recorder, effect made) {
    parcel *next = &recorder->next;
    if (made.kind == EFFECT_RESULT && recorder->effects_added - recorder->effects_heard >= QUEUED_EFFECTS_MAX) {
        logger_error(recorder->room, "the disk has fallen too far behind to keep this: %s", made.object);
        free(made.object);
        return 0;
    }
    next->effects = mem_resize(next->effects, next->effect_count + 1, sizeof made);
    next->effects[next->effect_count++] = made;
    return ++recorder->effects_added;
}

bool recorder_has_delivered(const recorder *recorder, uint64_t number) {
    return recorder->progress.outbox.delivered >= number;
}

void recorder_take_news(recorder *recorder, effect_kind kind, buffer *lines) {
    if (recorder->effects_added > 0) outbox_take(&recorder->progress.outbox, kind, lines);
}

void recorder_await_effects(recorder *recorder) {
    if (recorder->progress.outbox.delivered == recorder->effects_added) return;
    if (recorder->in_gap) begin_file(recorder, clock_now_s());
    worker_wait(recorder->disk->writer);
    worker_wait(disk_syncer(recorder->disk, recorder->room));
}

recorder *recorder_create(store *store, const char *room, orr_world *world, const recorder_options *options,
                          const recorder_origin *origin) {
    recorder *recorder = mem_alloc(1, sizeof *recorder);
    disk *disk = store_disk(store);
    recorder->disk = disk;
    /* Multiples of the golden ratio are evenly spread, however many there are. */
    recorder->keyframe_phase = fmod(disk->recorders_made++ * 0.6180339887, 1);
    memcpy(recorder->room, room, strnlen(room, sizeof recorder->room - 1));
    recorder->world = world;
    recorder_configure(recorder, options);
    recorder->archive = archive_create(disk, room, origin, &recorder->progress);
    recorder->effects_added = recorder->progress.outbox.added;
    return recorder;
}

void recorder_begin(recorder *recorder) {
    add_manifest(recorder);
    begin_file(recorder, clock_now_s());
}

void recorder_end(recorder *recorder) {
    if (recorder->in_gap) return;
    add_keyframe(recorder, false);
    recorder->next.ends_file = true;
    send_parcel(recorder);
}

void recorder_close(recorder *recorder, bool closed_for_good) {
    if (!recorder) return;
    add_keyframe(recorder, true);
    recorder->next.ends_file = recorder->next.is_last = true;
    recorder->next.closes_room = closed_for_good;
    send_parcel(recorder);
}

void recorder_configure(recorder *recorder, const recorder_options *options) {
    recorder->options = *options;
    retention_configure(recorder->disk->retention, options);
}

void recorder_keep_settings(recorder *recorder, const orr_config *settings, const char *notes) {
    free(recorder->next.settings);
    recorder->next.settings = kept_settings_encode(settings, notes, orr_world_tick(recorder->world));
    sync_later(recorder);
    recorder_poll(recorder);
}

void recorder_keep_memo(recorder *recorder, memo_topic topic, const char *text) {
    memos_set(&recorder->next.memos, topic, mem_text(text));
}

recorder_stats recorder_read_stats(const recorder *recorder) {
    const archive_progress *progress = &recorder->progress;
    return (recorder_stats){
        .recording = !recorder->in_gap && !progress->failing,
        .writing = recorder->queued_parcels > 0,
        .settled = recorder->sync_due_s == 0 && !recorder->next.ticks && !owes_effects(recorder),
        .bytes = progress->bytes,
        .errors = progress->errors + progress->syncing.errors,
        .lost_ticks = progress->lost_ticks,
    };
}
