/* The inside of an orrc_client. Our own programs use it through orrery_client.h, and reach in here for the mirror's
 * whole entities, for each message as it comes, and for driving a replay. */
#pragma once

#include "client/core/backlog.h"
#include "client/core/orrery_client.h"
#include "client/core/predict/forecast.h"
#include "client/core/predict/playhead.h"

struct orrc_client {
    wire_hello hello;
    mirror *mirror; /* NULL if snapshots are only counted, as a load test wants. */
    bool owns_mirror, unframed, silent;
    frame_reader reader;
    unpacker unpacker;
    buffer unsent;

    bool joined, ship_replaced, camera_unsent;
    uint32_t welcomes;
    int64_t ship;
    wire_error problem;
    double ping_at_s, round_trip_s;
    int64_t newest_tick;
    uint32_t input_seq; /* The last that a snapshot reflects. */

    playhead playhead;
    predictor predictor;
    forecast forecast;
    /* As of the last client_advance. Effects keep to the playhead even when entities are drawn ahead of it. */
    double tick;
    bool predicted;

    wire_control asked; /* Of a replay, and yet to show. */
    uint32_t unanswered;

    backlog backlog;
    orrc_view view;
    buffer entities, labels, players, ranking; /* The view's arrays. */
    orrc_rooms rooms;
    arena room_memory;
};

/* Borrows the mirror, which may be NULL. */
orrc_client *client_create(const wire_hello *hello, mirror *mirror);
/* Takes the body of one frame. A fatal error from the server is no failure, and is left in `problem`. */
bool client_take(orrc_client *self, byte_span body, double now_s, wire_type *type, orr_error *error);
/* Forgets the connection, but not the picture. */
void client_disconnect(orrc_client *self);
void client_ping_if_due(orrc_client *self, double now_s);
void client_steer(orrc_client *self, const orr_input *input, double now_s);
/* Sends a changed input at once and without a stamp, however often it is called. Returns its seq. */
uint32_t client_send_input(orrc_client *self, const orr_input *input, double now_s);
void client_send_camera(orrc_client *self, const wire_camera *camera);

orrc_playback client_playback(const orrc_client *self);
void client_hear_of_playback(orrc_client *self, wire_type type);

/* Call once a frame, after taking all that has arrived. The next three then give that frame. */
void client_advance(orrc_client *self, double now_s);
mirror_entities client_entities(orrc_client *self);
/* False if that ship is not in view. */
bool client_ship(const orrc_client *self, int64_t id, mirror_entity *ship);
orr_point client_camera(const orrc_client *self);
