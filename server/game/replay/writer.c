#include "server/game/replay/writer.h"

#include <errno.h>
#include <stdlib.h>

#include "base/error.h"
#include "host/file.h"

struct replay_writer {
    file_draft file;
    orrlog_encoder *encoder;
    orrlog_batch *batch;
    orrlog_mode_saver mode;
    buffer bytes;
    int64_t tick, keyframe_tick, keyframe_interval_ticks;
};

static bool flush(replay_writer *writer, orr_error *error) {
    size_t size = writer->bytes.size;
    writer->bytes.size = 0;
    return file_write_all(writer->file.descriptor, writer->bytes.data, size) ||
           FAIL(error, "%s: cannot write: %s", writer->file.path, strerror(errno));
}

static bool write_batch(replay_writer *writer, orr_error *error) {
    bool encoded = orrlog_encode_batch(writer->encoder, writer->batch, &writer->bytes, error);
    orrlog_batch_clear(writer->batch);
    return encoded && flush(writer, error);
}

static bool write_keyframe(replay_writer *writer, orr_world *world, orr_error *error) {
    if (!write_batch(writer, error)) return false;
    orrlog_keyframe keyframe = orrlog_keyframe_take_with(world, writer->mode, false);
    bool encoded = orrlog_encode_keyframe(writer->encoder, &keyframe, &writer->bytes, error);
    orrlog_keyframe_free(&keyframe);
    writer->keyframe_tick = writer->tick;
    return encoded && flush(writer, error);
}

replay_writer *replay_writer_open(const char *path, orr_world *world, orrlog_mode_saver mode, const orrlog_note *notes,
                                  size_t note_count, orr_error *error) {
    replay_writer *writer = mem_alloc(1, sizeof *writer);
    writer->mode = mode;
    writer->encoder = orrlog_encoder_create();
    writer->batch = orrlog_batch_create();
    writer->tick = writer->keyframe_tick = orr_world_tick(world);
    double tick_rate = orr_config_number(orr_world_config(world), "world.tick_rate");
    writer->keyframe_interval_ticks = (int64_t)tick_rate * ORRLOG_KEYFRAME_INTERVAL_S;

    orrlog_keyframe start = orrlog_keyframe_take_with(world, mode, true);
    bool started = file_draft_open(&writer->file, path, 0666, error) &&
                   orrlog_encode_start(writer->encoder, &start, notes, note_count, &writer->bytes, error) &&
                   flush(writer, error);
    orrlog_keyframe_free(&start);
    if (started) return writer;
    replay_writer_discard(writer);
    return NULL;
}

void replay_writer_set_keyframe_interval(replay_writer *writer, int64_t ticks) {
    writer->keyframe_interval_ticks = ticks;
}

static bool write_step(void *context, const match *match, orr_error *error) {
    replay_writer *writer = context;
    orrlog_batch_add(writer->batch, match->world, match->commands, match->count, match->results);
    orrlog_batch_mark_mode(writer->batch, match_mode_accepted(match));
    writer->tick = orr_world_tick(match->world);
    if (writer->tick - writer->keyframe_tick >= writer->keyframe_interval_ticks)
        return write_keyframe(writer, match->world, error);
    /* Blocks of a few seconds compress about as well as longer ones, and a copy cut short loses little. */
    enum { BLOCK_TICKS = 240 };
    bool due = orrlog_batch_ticks(writer->batch) >= BLOCK_TICKS || orrlog_batch_full(writer->batch);
    return !due || write_batch(writer, error);
}

match_log replay_writer_log(replay_writer *writer) {
    return (match_log){write_step, writer};
}

bool replay_writer_finish(replay_writer *writer, orr_world *world, orr_error *error) {
    bool wants_keyframe = world && writer->keyframe_tick != writer->tick;
    bool done = wants_keyframe ? write_keyframe(writer, world, error) : write_batch(writer, error);
    orrlog_encode_end(writer->tick, &writer->bytes);
    done = done && flush(writer, error) && file_draft_commit(&writer->file, error);
    replay_writer_discard(writer);
    return done;
}

void replay_writer_discard(replay_writer *writer) {
    if (!writer) return;
    file_draft_discard(&writer->file);
    orrlog_encoder_destroy(writer->encoder);
    orrlog_batch_destroy(writer->batch);
    buffer_free(&writer->bytes);
    free(writer);
}
