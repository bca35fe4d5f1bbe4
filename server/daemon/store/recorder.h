/* Records one room. No call here touches the disk or waits for it. When a write fails or the disk falls too far
 * behind, the recorder says so, drops ticks, and keeps trying to begin a new file with a keyframe.
 * A recorder belongs to one thread at a time, and different recorders may be used at once. */
#pragma once

#include "proto/log/keyframe.h"
#include "server/daemon/store/memo.h"
#include "server/daemon/store/outbox.h"
#include "server/daemon/store/store.h"

struct match;
typedef struct recorder recorder;

/* 0 turns any of these off. Deleting never touches the file being written. */
typedef struct recorder_options {
    double keyframe_interval_s;
    uint64_t rotate_bytes;
    double rotate_s;
    uint64_t keep_files, keep_bytes; /* These three are the store's: the last given hold for every room. */
    double keep_s;
} recorder_options;

typedef struct recorder_stats {
    bool recording;
    bool writing; /* Something that it has handed to the disk has yet to be written. */
    bool settled; /* It has nothing more to send to the disk, or to hear from it. */
    uint64_t bytes, errors, lost_ticks;
} recorder_stats;

/* Where a match comes from. {0} is a new one. */
typedef struct recorder_origin {
    bool resumed;
    uint64_t aside; /* The number of the log at which it had been set aside, or 0. */
    memos memos;
} recorder_origin;

/* The world must outlive the recorder. Any other match that the room's folder holds is set aside. */
recorder *recorder_create(store *store, const char *room, orr_world *world, const recorder_options *options,
                          const recorder_origin *origin);
/* Begins a new file at the world's present state. Call it before any tick, and after recorder_end. From then on, the
 * recorder holds and keeps whichever manifest the world names, if somebody held it when it was named. */
void recorder_begin(recorder *recorder);
/* Ends the file at the present state, so that the next may begin at another. */
void recorder_end(recorder *recorder);
/* Ends the file. A room that is `closed_for_good` will not be resumed. Accepts NULL. */
void recorder_close(recorder *recorder, bool closed_for_good);
void recorder_configure(recorder *recorder, const recorder_options *options);

/* After every step. Refused commands are left out, and the mode's are marked. */
void recorder_step(recorder *recorder, const struct match *match);
/* Keyframes will hold what this saves. Call it before recorder_begin. */
void recorder_save_mode_with(recorder *recorder, orrlog_mode_saver mode);
/* Takes over an effect of the next tick to be recorded, or between ticks of the last. Returns its number. */
uint64_t recorder_add_effect(recorder *recorder, effect made);
bool recorder_has_delivered(const recorder *recorder, uint64_t number);
/* Appends the objects of this kind that have been delivered since the last call, a line each. */
void recorder_take_news(recorder *recorder, effect_kind kind, buffer *lines);
/* For a room that is closing, and the one call that waits: until the disk has had a try at every effect. */
void recorder_await_effects(recorder *recorder);
/* A few times a second, paused or not, so that no tick waits in memory for a next one. */
void recorder_poll(recorder *recorder);

/* Keeps the settings as last read from the file and flags, for resume_room to give back. Call it before
 * recorder_begin, and after the tick that applied a reload. `notes` is any text of the caller's. */
void recorder_keep_settings(recorder *recorder, const orr_config *settings, const char *notes);
/* The text holds from the next tick to be recorded, and resume_room gives back the one that held at the log's end. */
void recorder_keep_memo(recorder *recorder, memo_topic topic, const char *text);

recorder_stats recorder_read_stats(const recorder *recorder);
