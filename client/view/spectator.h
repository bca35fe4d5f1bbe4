/* Watching without a ship: where the camera looks, and how a served replay runs. */
#pragma once

#include "client/link/link.h"
#include "client/view/controls.h"
#include "client/view/stage/stage.h"

typedef struct spectator {
    client_link *link;
    stage *stage;
    /* While fixed, the picture is centred here at once, and what the server streams catches up. */
    wire_camera camera;
    bool camera_unsent;
    bool scrubbing;
    int64_t scrubbed_tick;
    double sent_s;
    /* Each request to a replay builds on those that are still on their way, so that quick presses add up. */
    wire_control asked;
    int unanswered;
} spectator;

/* `pointer` is in pixels. */
void spectator_act(spectator *spectator, action action, const lens *lens, orr_point pointer);
/* Call for each message from the server. */
void spectator_hear(spectator *spectator, wire_type type);
/* Call once a frame, for what is held down. */
void spectator_update(spectator *spectator, const controls *controls, const lens *lens, orr_point pointer, double now_s,
                      double elapsed_s);
