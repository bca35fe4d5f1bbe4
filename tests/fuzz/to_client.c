/* Bytes from a server, through the mirror. Whatever they are, its picture stays safe to read, and finite. */
#include <assert.h>
#include <math.h>

#include "client/core/mirror/mirror.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void look(mirror *mirror, double tick) {
    mirror_entities entities = mirror_sample(mirror, tick);
    for (const mirror_entity *entity = entities.items; entity < entities.items + entities.count; entity++) {
        const orr_entity *status = &entity->status;
        assert(isfinite(entity->motion.x + entity->motion.y + entity->motion.heading + entity->motion.qw));
        assert(entity->kind != ORR_SHIP || strlen(status->ship.name) < ORR_NAME_SIZE);
        for (size_t i = 0; entity->kind == ORR_TERRAIN && i < status->terrain.verts.count; i++)
            assert(isfinite(status->terrain.verts.items[i].y));
        for (size_t i = 0; entity->kind == ORR_ASTEROID && i < status->asteroid.ripple_count; i++)
            assert(isfinite(status->asteroid.ripples[i].nz));
    }
    assert(isfinite(mirror_camera(mirror, tick).x));

    const mirror_state *state = mirror_read(mirror);
    for (size_t i = 0; i < state->event_count; i++) assert(isfinite(mirror_event_number(&state->events[i], "x")));
    for (const mirror_burst *burst = state->bursts; burst && burst < state->bursts + state->burst_count; burst++) {
        assert(burst->count == 0 || isfinite(burst->particles[burst->count - 1].life_s));
    }
    for (size_t i = 0; i < state->overview.player_count; i++) assert(state->overview.players[i].ship > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mirror *mirror = mirror_create();
    frame_reader reader = {.body_max = FRAME_TO_CLIENT_MAX};
    byte_span input = {data, size}, body;
    orr_error error;
    while (frame_read(&reader, &input, &body, &error) == FRAME_READY) {
        wire_type type;
        if (!mirror_receive(mirror, body, &type, &error)) assert(error.message[0]);
        look(mirror, (double)mirror_read(mirror)->tick - 1.5);
    }
    look(mirror, (double)mirror_read(mirror)->tick + 0.5);
    frame_reader_free(&reader);
    mirror_destroy(mirror);
    return 0;
}
