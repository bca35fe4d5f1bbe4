#include "client/view/stage/stage.h"

#include <stdlib.h>

#include "base/memory.h"

stage *stage_create(void) {
    stage *stage = mem_alloc(1, sizeof *stage);
    stage->mirror = mirror_create();
    stage->state = mirror_read(stage->mirror);
    rock_mesh_build(&stage->rock_mesh);
    return stage;
}

void stage_destroy(stage *stage) {
    if (!stage) return;
    mirror_destroy(stage->mirror);
    free(stage);
}

void stage_hear(stage *stage, wire_type type) {
    const mirror_state *state = stage->state;
    if (state->resets != stage->resets_seen) {
        stage->resets_seen = state->resets;
        stage->effects = (effects){0};
        particles_clear(&stage->particles);
    }
    if (type == WIRE_WELCOME) stage->welcome_tick = state->tick;
    if (type == WIRE_ERROR && !state->error.fatal) {
        effects_add_notice(&stage->effects, 0, stage->time_s, "%s", state->error.message);
    }
    if (type != WIRE_SNAPSHOT) return;
    effects_take(&stage->effects, stage->mirror);
    for (size_t i = 0; i < state->burst_count; i++) {
        particles_launch(&stage->particles, &state->bursts[i], (double)(state->bursts[i].tick + 1) / state->tick_rate);
    }
}

void stage_advance(stage *stage, double now_s) {
    const mirror_state *state = stage->state;
    if (!state->has_snapshot) return;
    client_advance(stage->client, now_s);
    stage->tick = stage->client->playhead.tick;
    stage->time_s = stage->tick / state->tick_rate;
    particles_expire(&stage->particles, stage->time_s);
}

double stage_seconds_until(const stage *stage, int64_t tick) {
    return fmax(((double)tick - stage->tick) / stage->state->tick_rate, 0);
}

bool stage_has_ring(const stage *stage) {
    return stage->state->overview.roids > 0 || mirror_tunable(stage->mirror, "ring.count", 1) > 0;
}

bool stage_can_compress(const stage *stage) {
    return stage_has_ring(stage) && mirror_tunable(stage->mirror, "ring.compress_button", 1) != 0;
}

bool stage_followed(const stage *stage, mirror_entity *ship) {
    return stage->state->has_snapshot && client_ship(stage->client, stage->state->follow, ship);
}
