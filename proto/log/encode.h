/* Turns a match into the bytes of an .orrlog (docs/log-format.md). A file is
 *
 *     start, then any mix of ticks and keyframes in tick order, then after a clean stop a last keyframe and the end.
 *
 * The tick thread fills batches and takes keyframes, which is cheap. Both own all their memory, so they can be handed
 * to the thread that has the encoder, which compresses and checksums. */
#pragma once

#include "base/buffer.h"
#include "proto/log/header.h"

/* How often writers add a keyframe. Seeking simulates at most this much. */
#define ORRLOG_KEYFRAME_INTERVAL_S 60

/* ---- On the tick thread ---- */

/* Consecutive ticks, which become one block. Half a second of them is still compact. */
typedef struct orrlog_batch orrlog_batch;

orrlog_batch *orrlog_batch_create(void);
void orrlog_batch_destroy(orrlog_batch *batch);
/* Call after every orr_world_step, with the same arguments. Keeps the accepted commands (all, if `results` is NULL)
 * and the world's checks. An input costs only the fields that changed. */
void orrlog_batch_add(orrlog_batch *batch, orr_world *world, const orr_command *commands, size_t count,
                      const orr_result *results);
/* Marks the first so many commands that were kept of the tick just added as a mode's. */
void orrlog_batch_mark_mode(orrlog_batch *batch, size_t count);
size_t orrlog_batch_ticks(const orrlog_batch *batch);
size_t orrlog_batch_bytes(const orrlog_batch *batch);
/* It must be encoded before another tick is added. */
bool orrlog_batch_full(const orrlog_batch *batch);
/* Empties it and keeps its memory. */
void orrlog_batch_clear(orrlog_batch *batch);
/* The body of its block, for orrlog_encode_batch. */
bool orrlog_batch_write(buffer *body, const orrlog_batch *batch, int64_t *first_tick, orr_error *error);

/* ---- On any one thread ---- */

/* Holds only scratch memory, so one encoder can serve many files. Each function appends whole blocks to `out`,
 * and fails, appending nothing, only for something past the format's limits. */
typedef struct orrlog_encoder orrlog_encoder;

orrlog_encoder *orrlog_encoder_create(void);
void orrlog_encoder_destroy(orrlog_encoder *encoder);

/* The header, and `world` as a keyframe unless it is just what its config creates. */
bool orrlog_encode_start(orrlog_encoder *encoder, const orrlog_keyframe *world, const orrlog_note *notes,
                         size_t note_count, buffer *out, orr_error *error);
/* An empty batch gives no bytes. */
bool orrlog_encode_batch(orrlog_encoder *encoder, const orrlog_batch *batch, buffer *out, orr_error *error);
/* Every tick before the keyframe's must have been encoded. */
bool orrlog_encode_keyframe(orrlog_encoder *encoder, const orrlog_keyframe *keyframe, buffer *out, orr_error *error);
/* `tick` is the world's after the last step. A keyframe just before lets a divergence in the last minute be
 * explained, and makes resuming instant. */
void orrlog_encode_end(int64_t tick, buffer *out);
