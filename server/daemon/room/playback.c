#include "server/daemon/room/playback.h"

#include <stdlib.h>
#include <uv.h>

#include "base/maths.h"
#include "base/memory.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/room/replay_files.h"
#include "server/game/replay/recorded_mode.h"

/* Every viewer is sent its whole view again after a seek, so clients may cause them no oftener than this. */
#define SEEK_INTERVAL_NS 100000000
/* How far back a seek looks for the death of a ship that is still dead. */
#define WRECK_MEMORY_S 60

typedef struct playback {
    room room;
    replayer *log;
    blob_list manifests;
    double ticks_earned; /* The fraction of a tick that its speed has left over. */
    int64_t seek_tick;
    uint64_t next_seek_ns;
    bool awaiting_viewer, diverged;
} playback;

static void halt(playback *self) {
    self->room.steps_owed = 0;
    self->ticks_earned = 0;
    self->room.clients.playback.paused = true;
}

/* Whether the replay reached the tick that it was sent to. */
static bool note_replay_status(playback *self, replay_status status, const orr_error *error) {
    if (status == REPLAY_FAILED) logger_error(self->room.name, "%s", error->message);
    if (status == REPLAY_DIVERGED && !self->diverged) {
        logger_warn(self->room.name, "%s; what is shown from here is not what was recorded", error->message);
        self->diverged = true;
    }
    if (status == REPLAY_OK || status == REPLAY_DIVERGED) return true;
    halt(self);
    return false;
}

static bool step(room *base) {
    playback *self = (playback *)base;
    orr_error error;
    if (!note_replay_status(self, replay_step(self->log, &error), &error)) return false;
    publisher_update(base->clients.publisher);
    return true;
}

/* Announcements and causes of death are in no world, so the publisher has to see the ticks that led up to the seek's.
 */
static void seek_with_run_up(playback *self, double seconds) {
    room *base = &self->room;
    int64_t ticks = (int64_t)(seconds * orr_config_number(orr_world_config(base->world), "world.tick_rate"));
    int64_t from = most_int(base->clients.playback.first_tick, self->seek_tick - ticks);
    orr_error error;
    bool going = note_replay_status(self, replay_seek(self->log, from, &error), &error);
    base->world = replay_world(self->log);
    publisher_reset(base->clients.publisher, base->world);
    while (going && orr_world_tick(base->world) < self->seek_tick) {
        going = note_replay_status(self, replay_step(self->log, &error), &error);
        if (going) publisher_skip(base->clients.publisher);
    }
}

static void seek_if_asked(room *base) {
    playback *self = (playback *)base;
    if (!base->seeking || (uv_hrtime() < self->next_seek_ns && !base->hurried)) return;
    base->seeking = false;
    seek_with_run_up(self, BANNER_S);
    if (!publisher_knows_every_death(base->clients.publisher)) seek_with_run_up(self, WRECK_MEMORY_S);
    self->next_seek_ns = uv_hrtime() + SEEK_INTERVAL_NS;
}

static uint64_t run(room *base, ticks_due due, uint64_t began_ns) {
    playback *self = (playback *)base;
    double speed = base->clients.playback.speed;
    self->ticks_earned += (double)due.ticks * speed;
    while (self->ticks_earned >= 1) {
        self->ticks_earned--;
        room_step(base);
        if (uv_hrtime() > began_ns + ROOM_HURRY_NS && speed > 1) self->ticks_earned = 0;
    }
    return began_ns;
}

/* Only the last of those that are waiting happens, so dragging a timeline costs little. */
static void queue_seek(playback *self, int64_t tick) {
    const wire_playback *log = &self->room.clients.playback;
    self->seek_tick = most_int(log->first_tick, least_int(tick, log->last_tick));
    self->room.seeking = true;
    self->room.steps_owed = 0;
}

static int64_t coming_tick(const playback *self) {
    return (self->room.seeking ? self->seek_tick : orr_world_tick(self->room.world)) + self->room.steps_owed;
}

static void obey(room *base, const wire_control *control) {
    playback *self = (playback *)base;
    wire_playback *shown = &base->clients.playback;
    if (control->has_seek) queue_seek(self, control->seek);
    if (control->has_speed) shown->speed = control->speed;
    bool resumes = control->has_paused && !control->paused && !control->has_seek;
    if (resumes && coming_tick(self) >= shown->last_tick) queue_seek(self, shown->first_tick);
    room_pause_or_step(base, control);
    if (control->step < 0) queue_seek(self, coming_tick(self) + control->step);
    if (control->has_paused || control->step != 0) self->awaiting_viewer = false;
}

static void start_for_first_viewer(room *base) {
    if (((playback *)base)->awaiting_viewer) obey(base, &(wire_control){.has_paused = true, .paused = false});
}

static void close_log(room *base, bool for_good) {
    (void)for_good;
    replay_close(((playback *)base)->log);
    blob_list_free(&((playback *)base)->manifests);
    free(base);
}

static const room_methods methods = {
    step, run, obey, close_log, .begin_turn = seek_if_asked, .spectator_arrived = start_for_first_viewer,
};

room *playback_open(const char *name, replayer *log, const char *data_folder, room_host *host) {
    playback *self = mem_alloc(1, sizeof *self);
    room_init(&self->room, &methods, name, replay_world(log), host);
    self->log = log;
    replay_files_restore(replay_source(log), data_folder, &self->manifests);
    self->awaiting_viewer = true;
    self->room.clients.playback = (wire_playback){.replay = true,
                                                  .paused = true,
                                                  .speed = 1,
                                                  .first_tick = replay_source(log)->first_tick,
                                                  .last_tick = replay_source(log)->last_tick};
    return &self->room;
}

void playback_save_mode(const room *base, buffer *saved) {
    const replay_log *log = replay_source(((const playback *)base)->log);
    orr_error error;
    if (recorded_mode_at(log, orr_world_tick(base->world), saved, &error) != RECORDED_MODE_OK)
        logger_warn(base->name, "%s", error.message);
}
