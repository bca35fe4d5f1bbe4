/* Turns a world into each client's frames. No sockets and no clock.
 *
 * A room has one publisher, and each of its clients a subscriber. An entity is looked at and encoded at most once a
 * tick, and only while a subscriber holds it, so what nobody watches costs nothing. */
#pragma once

#include "proto/wire/message.h"

/* How long an announcement shows. */
#define BANNER_S 4.0

typedef struct publisher publisher;
typedef struct subscriber subscriber;

/* Borrows the world, which subscribers read whenever they write. */
publisher *publisher_create(const orr_world *world);
/* Destroy its subscribers first. */
void publisher_destroy(publisher *publisher);
/* Call after every step, before any subscriber writes. */
void publisher_update(publisher *publisher);
/* Whatever a paused room shows stays on screen, so then no client is left with an older tick or overview. In a replay,
 * a spectator also gets the labels, banners and questions of the ship that it follows. */
void publisher_set_playback(publisher *publisher, const wire_playback *playback);
/* Whether anything listens to `button` events, in which case clients offer action buttons that have no ability. */
void publisher_set_buttons_heard(publisher *publisher, bool heard);
/* After a seek, or whenever the world is replaced: every subscriber's next write starts with a reset. */
void publisher_reset(publisher *publisher, const orr_world *world);
/* In place of publisher_update, on the way from a reset to the tick sought: no client gets the step's events. */
void publisher_skip(publisher *publisher);
/* Whether it can say how each dead ship died, having seen that since the last reset. */
bool publisher_knows_every_death(const publisher *publisher);

/* Real time, before each round of writes. It holds clients to their rates while the world's own time stands still. */
void publisher_set_time(publisher *publisher, double now_s);

/* `ship` is 0 for a spectator. It need not have joined the world yet. Takes the rate and options from `hello`. */
subscriber *subscriber_create(publisher *publisher, const wire_hello *hello, int64_t ship);
void subscriber_destroy(subscriber *subscriber);
/* For a spectator who has shown that it is no player, and so may see what the game hides. */
void subscriber_trust(subscriber *subscriber);
/* For a latecomer who watches until the room has a ship for it. Call it before the welcome. */
void subscriber_keep_waiting(subscriber *subscriber);
/* For a client on a slow link: about how much a snapshot may spend on what can wait or be left out, which is entities
 * that enter, and effects. It starts at SIZE_MAX. */
void subscriber_ration(subscriber *subscriber, size_t bytes);
/* Ignored for a player, whose view only the game can move. */
void subscriber_set_camera(subscriber *subscriber, const wire_camera *camera);
/* For a player whose hello asked to predict: call after every step. */
void subscriber_report_inputs(subscriber *subscriber, const wire_input_report *report);

/* Appends the welcome, which comes first. `token` is NULL or empty for none. Follow it with wire_write_playback if
 * the room is a replay or paused. */
void subscriber_welcome(subscriber *subscriber, const char *room, const char *token, const char *guest, buffer *out);
/* Whether there is something to write: a tick at the client's rate, a moved camera, a reset, or more of an overfull
 * view. Ask on every turn of the clock, in a paused room too. */
bool subscriber_due(const subscriber *subscriber);
/* Appends whole frames: any reset, tunables and overview that the client lacks, then one snapshot. All of them must
 * be delivered. To skip a snapshot, do not call this: the next call makes up for it.
 * `input_seq` is that of the client's last input that the world has applied. */
void subscriber_write(subscriber *subscriber, uint32_t input_seq, buffer *out);
/* What a client was told has left the cache by the next tick. Starts loading it for the two whose turns come next, each
 * of which may be NULL. */
void subscriber_prefetch(const subscriber *next, const subscriber *after_next);
