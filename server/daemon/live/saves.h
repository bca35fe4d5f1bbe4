/* A live room's side of saved data: the users whose leases it has (store/leases.h), from their hello until their last
 * save is in the database.
 *
 * A save is in the room's memo from its tick on, so whatever a crash leaves of the log, the two agree. All that are
 * waiting go through the outbox together, one batch at a time, and a batch is one transaction. So the database always
 * shows the room as it stood at some safe tick, and never half of a trade. */
#pragma once

#include "server/daemon/live/room_mode.h"
#include "server/daemon/seats/players.h"
#include "server/daemon/store/leases.h"
#include "server/daemon/store/resume.h"

typedef struct room_saves {
    players *players;
    recorder *recorder;
    store *store;
    struct holder **holders;
    size_t count, capacity;
    uint64_t batch; /* The number of the effect that is under way, or 0. */
    double batch_due_s;
    bool memo_outdated, warned;
} room_saves;

/* Follows players_resume. `memo` is a resumed room's, or NULL. */
void saves_open(room_saves *self, players *seated, recorder *recorder, store *folder, const char *memo);
/* Releases every lease. What a room that is closing `for_good` still owes is written without it. */
void saves_close(room_saves *self, bool for_good);

/* Whose data a player would have. False if the game saves nothing. */
bool saves_identify(const room_saves *self, const room_mode *mode, const char *game, const char *user,
                    const char *guest, save_key *key);
/* The player who has that data in this room and may go on with it, or NULL. */
room_client *saves_find_player(const room_saves *self, const save_key *key);
/* Queues the join once the data is loaded, or else turns the player away. */
void saves_join(room_saves *self, const save_key *key, room_client *player, const orr_command *join);

/* Just before the step is recorded. */
void saves_after_step(room_saves *self, const match *stepped);
/* Between ticks, and a few times a second without them. Returns whether the database has yet to hear of something. */
bool saves_tend(room_saves *self);
/* Whether a ship has left, and the mode's answer to that waits for a tick. */
bool saves_need_tick(const room_saves *self);
/* Whether a user has joined again, and waits for a ship here to leave. */
bool saves_are_wanted(const room_saves *self);
/* How many have left, and cannot yet join elsewhere. */
size_t saves_leaving_count(const room_saves *self);

/* For a room that is closing. The first removes the ships that have saved data, and the second waits for the disk. */
void saves_dismiss_all(room_saves *self, const wire_error *reason);
void saves_flush(room_saves *self);

/* For a match that does not go on now: has the database take what its log still owes. If its ships are `leaving`, that
 * includes what on.leave saves, for which the world is stepped. */
void saves_rescue(store *folder, resumed_room *saved, bool leaving);
