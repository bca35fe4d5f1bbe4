/* Watching without a ship: where the camera looks, and how a served replay runs. */
#pragma once

#include "client/core/orrery_client.h"
#include "client/core/picture/orrery_picture.h"
#include "client/view/controls.h"

typedef struct spectator {
    orrc_client *client;
    int64_t follow; /* The ship chosen, which a roaming camera goes back to; 0 for the server's choice. */
    bool roaming;   /* The picture is centred on `place` at once, and what the server streams catches up. */
    orr_point place;
    bool place_unsent;
    bool scrubbing;
    int64_t scrubbed_tick;
    double sent_s;
} spectator;

/* The last frame, which the spectator is answering. */
typedef struct shown {
    const orrc_view *view; /* Or NULL. */
    const orrc_draw_data *picture;
    orr_point size, pointer; /* In pixels. */
} shown;

void spectator_follow(spectator *spectator, int64_t ship);
void spectator_act(spectator *spectator, action action, const shown *shown);
/* Call once a frame, for what is held down. */
void spectator_update(spectator *spectator, const controls *controls, const shown *shown, double now_s,
                      double elapsed_s);
