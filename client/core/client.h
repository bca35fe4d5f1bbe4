/* The inside of an orrc_client. client/link reaches in here to take one message at a time, and the load test to skim.
 */
#pragma once

#include "client/core/backlog.h"
#include "client/core/files.h"
#include "client/core/orrery_client.h"
#include "client/core/predict/forecast.h"
#include "client/core/predict/playhead.h"
#include "client/core/presentation.h"
#include "client/core/uses.h"

struct orrc_client {
    wire_hello hello;
    mirror *mirror; /* NULL if snapshots are only counted, as a load test wants. */
    bool unframed, silent;
    frame_reader reader;
    unpacker unpacker;
    buffer unsent;

    int64_t missed_round; /* The one that it watched while it waited for a ship, or 0. */
    bool joined, ship_replaced, camera_unsent, waiting, has_overview;
    uint32_t welcomes;
    int64_t ship;
    wire_error problem;
    double ping_at_s, round_trip_s;
    int64_t newest_tick;
    uint32_t input_seq; /* The last that a snapshot reflects. */

    playhead playhead;
    predictor predictor;
    forecast forecast;
    /* As of the last frame. Effects keep to the playhead even when entities are drawn ahead of it. */
    double tick;
    bool predicted;

    wire_control asked; /* Of a replay, and yet to show. */
    int64_t unanswered;

    backlog backlog;
    buffer talkers; /* The ships that have chatted or been muted. */
    uses uses;
    presentation presentation;
    file_store *files;
    int64_t shown_question;   /* Its id in the last view. */
    uint32_t described_room;  /* Its revision in the last view. */
    buffer entities, ranking; /* The view's arrays, like the next two. */
    orrc_button buttons[ORR_BUTTONS];
    orrc_effect effects[ORR_EFFECTS_MAX];
    orrc_rooms rooms;
    arena room_memory;
};

orrc_client *client_create(const wire_hello *hello, bool skim);
/* Takes the body of one frame. A fatal error from the server is no failure, and is left in `problem`. */
bool client_take(orrc_client *self, byte_span body, double now_s, wire_type *type, orr_error *error);
bool client_is_flying(const orrc_client *self);
void client_steer(orrc_client *self, const orr_input *input, double now_s);
/* Sends a changed input at once and without a stamp, however often it is called. Returns its seq. */
uint32_t client_send_input(orrc_client *self, const orr_input *input, double now_s);

orrc_playback client_playback(const orrc_client *self);
void client_hear_of_playback(orrc_client *self, wire_type type);
