/* All that there is to draw: the mirror, the moment of it to show, and the effects playing over it.
 * Nothing in this folder knows of SDL, sockets or a clock. */
#pragma once

#include "client/core/client.h"
#include "client/view/stage/effects.h"
#include "client/view/stage/particles.h"
#include "client/view/stage/rock.h"

typedef struct stage {
    mirror *mirror;
    const mirror_state *state;
    uint64_t resets_seen;
    int64_t welcome_tick;
    orrc_client *client; /* Borrowed from the link that feeds the mirror. */
    double tick, time_s; /* The playhead, which effects keep to. Predicted entities are ahead of it. */
    particles particles;
    effects effects;
    rock_mesh rock_mesh;
} stage;

stage *stage_create(void);
void stage_destroy(stage *stage);
/* Call after each message that the mirror has taken… */
void stage_hear(stage *stage, wire_type type);
/* …and then once for the frame. */
void stage_advance(stage *stage, double now_s);
/* From the picture's moment to `tick`, in seconds of the match; 0 once it has passed. */
double stage_seconds_until(const stage *stage, int64_t tick);
bool stage_has_ring(const stage *stage);
bool stage_can_compress(const stage *stage);
/* False if the camera follows no ship. */
bool stage_followed(const stage *stage, mirror_entity *ship);
