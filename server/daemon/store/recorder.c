#include "server/daemon/store/recorder.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "host/clock.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/archive.h"
#include "server/daemon/store/kept_settings.h"
#include "server/game/match/match.h"

/* With the wait for the next poll and the write itself, a killed server loses well under a second. */
#define FLUSH_AFTER_S 0.4
#define RETRY_AFTER_S 1.0
/* How far the disk may fall behind one room: about 25 seconds. */
#define QUEUED_PARCELS_MAX 64
#define QUEUED_RESULTS_MAX 4096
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
    size_t results_owed; /* Added, and not yet taken. */

    parcel next; /* Being filled. */
    double flush_due_s;
    uint64_t file; /* 0 until recorder_begin. */
    double file_begun_s;
    int64_t keyframe_tick;
    double keyframe_phase; /* Shortens the first interval of a file, so that rooms do not all fall due together. */
    bool in_gap;           /* Ticks are being dropped until a new file can begin. */
    double retry_due_s;

    archive *archive; /* The writer's. */
    archive_progress progress;
    _Atomic size_t queued_parcels, queued_bytes;
};

typedef struct delivery {
    worker_job job;
    recorder *recorder;
    parcel parcel;
    size_t bytes;
    bool is_last; /* The room has let go of the recorder. */
} delivery;

static void release(worker_job *job) {
    recorder *recorder = ((delivery *)job)->recorder;
    archive_destroy(recorder->archive);
    results_free(&recorder->progress.results);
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
    if (delivery->is_last) {
        job->run = release;
        worker_submit(recorder->disk->syncer, job);
    } else {
        free(delivery);
    }
}

static void send_parcel(recorder *recorder, bool is_last) {
    delivery *delivery = mem_alloc(1, sizeof *delivery);
    *delivery =
        (struct delivery){.job.run = deliver, .recorder = recorder, .parcel = recorder->next, .is_last = is_last};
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
    send_parcel(recorder, false);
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
    if (!recorder->next.ticks || progress->begun_file != recorder->file) return false;
    if (progress->queued_syncs >= QUEUED_SYNCS_MAX) return false;
    if (progress->moved_file == recorder->file || progress->unsynced_file == recorder->file) return true;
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
        send_parcel(recorder, false);
    }
}

void recorder_poll(recorder *recorder) {
    if (recorder->file == 0) return;
    double now_s = clock_now_s();
    if (!recorder->in_gap && recorder->progress.failed_file == recorder->file) begin_gap(recorder, now_s);
    if (recorder->in_gap) {
        if (now_s >= recorder->retry_due_s && recorder->queued_parcels == 0) begin_file(recorder, now_s);
        return;
    }
    const orrlog_batch *ticks = recorder->next.ticks;
    if (recorder->next.settings || (ticks && (now_s >= recorder->flush_due_s || orrlog_batch_full(ticks))))
        flush(recorder, now_s);
}

static void add_tick(recorder *recorder, const orr_command *commands, size_t count, const orr_result *results,
                     size_t from_mode) {
    if (recorder->in_gap) {
        recorder->progress.lost_ticks++;
    } else {
        if (!recorder->next.ticks) {
            recorder->next.ticks = orrlog_batch_create();
            recorder->flush_due_s = clock_now_s() + FLUSH_AFTER_S;
        }
        orrlog_batch_add(recorder->next.ticks, recorder->world, commands, count, results);
        orrlog_batch_mark_mode(recorder->next.ticks, from_mode);
    }
    /* A result goes at once, and even when ticks cannot. */
    if (recorder->next.result_count > 0 && !recorder->in_gap) flush(recorder, clock_now_s());
    if (recorder->next.result_count > 0) send_parcel(recorder, false);
    recorder_poll(recorder);
}

void recorder_tick(recorder *recorder, const orr_command *commands, size_t count, const orr_result *results) {
    add_tick(recorder, commands, count, results, 0);
}

void recorder_step(recorder *recorder, const match *match) {
    add_tick(recorder, match->commands, match->count, match->results, match_mode_accepted(match));
}

void recorder_save_mode_with(recorder *recorder, orrlog_mode_saver mode) {
    recorder->mode = mode;
}

void recorder_add_result(recorder *recorder, round_result result) {
    parcel *next = &recorder->next;
    if (recorder->results_owed >= QUEUED_RESULTS_MAX) {
        logger_error(recorder->room, "the disk has fallen too far behind to keep this result: %s", result.object);
        free(result.object);
        return;
    }
    next->results = mem_resize(next->results, next->result_count + 1, sizeof result);
    next->results[next->result_count++] = result;
    recorder->results_owed++;
}

bool recorder_take_results(recorder *recorder, bool waits, buffer *lines) {
    if (recorder->results_owed == 0) return false;
    if (waits) worker_wait(recorder->disk->writer);
    size_t before = lines->size;
    results_take(&recorder->progress.results, lines);
    for (size_t i = before; i < lines->size; i++) recorder->results_owed -= lines->data[i] == '\n';
    return recorder->results_owed > 0;
}

recorder *recorder_create(store *store, const char *room, orr_world *world, const recorder_options *options) {
    recorder *recorder = mem_alloc(1, sizeof *recorder);
    disk *disk = store_disk(store);
    recorder->disk = disk;
    /* Multiples of the golden ratio are evenly spread, however many there are. */
    recorder->keyframe_phase = fmod(disk->recorders_made++ * 0.6180339887, 1);
    memcpy(recorder->room, room, strnlen(room, sizeof recorder->room - 1));
    recorder->world = world;
    recorder->progress.results.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    recorder_configure(recorder, options);
    recorder->archive = archive_create(disk, room, &recorder->progress);
    /* A new match must not inherit the seats of an earlier one in this folder. */
    if (orr_world_tick(world) == 0) recorder->next.seats = mem_text("");
    return recorder;
}

void recorder_begin(recorder *recorder) {
    begin_file(recorder, clock_now_s());
}

void recorder_end(recorder *recorder) {
    if (recorder->in_gap) return;
    add_keyframe(recorder, false);
    recorder->next.ends_file = true;
    send_parcel(recorder, false);
}

void recorder_close(recorder *recorder, bool closed_for_good) {
    if (!recorder) return;
    /* One last try, so that a server stopped just after its disk was mended resumes where it stopped. */
    if (recorder->in_gap || recorder->progress.failed_file == recorder->file) begin_file(recorder, clock_now_s());
    add_keyframe(recorder, false);
    recorder->next.ends_file = true;
    recorder->next.closes_room = closed_for_good;
    send_parcel(recorder, true);
}

void recorder_configure(recorder *recorder, const recorder_options *options) {
    recorder->options = *options;
    retention_configure(recorder->disk->retention, options);
}

void recorder_keep_settings(recorder *recorder, const orr_config *settings, const char *notes) {
    free(recorder->next.settings);
    recorder->next.settings = kept_settings_encode(settings, notes);
    recorder_poll(recorder);
}

void recorder_keep_seats(recorder *recorder, const char *text) {
    free(recorder->next.seats);
    recorder->next.seats = mem_text(text);
}

recorder_stats recorder_read_stats(const recorder *recorder) {
    const archive_progress *progress = &recorder->progress;
    return (recorder_stats){
        .recording = !recorder->in_gap && !progress->failing,
        .writing = recorder->queued_parcels > 0,
        .bytes = progress->bytes,
        .errors = progress->errors,
        .lost_ticks = progress->lost_ticks,
    };
}
