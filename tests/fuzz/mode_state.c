/* Any bytes are either refused with a reason, or are a mode's saved state: one that plays on, and that saves to bytes
 * which restore to themselves. */
#include <stdlib.h>

#include "proto/pack/pack.h"
#include "server/game/mode/load.h"
#include "server/game/mode/mode.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char SOURCE[] = "local ticks, kept = 0, {}\n"
                             "function timer.wave(data) state.last = data; after(0, 'wave', data) end\n"
                             "function on.refused(event) state.refused = event end\n"
                             "function on.tick() for key in pairs(state) do state.key = key end\n"
                             "  ticks = ticks + 1; kept[{}] = ticks; state.roll = math.random(6) end";

static mode_code *load_code(void) {
    buffer packed = {0};
    orr_error error;
    pack_array(&packed, 1);
    pack_array(&packed, 2);
    pack_text(&packed, "fuzz.lua");
    pack_bytes(&packed, SOURCE, strlen(SOURCE));
    mode_code *code = mode_load_packed(&packed, &error);
    buffer_free(&packed);
    if (!code) abort();
    return code;
}

static orr_world *small_world(void) {
    static const char *const counts[] = {"terrain.pieces", "terrain.floaters", "ring.count", "asteroids.count"};
    orr_config *config = orr_config_create();
    orr_error error;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        orr_config_set(config, counts[i], (orr_value){ORR_INT, .integer = 0}, &error);
    orr_world *world = orr_world_create(config, &error);
    orr_config_destroy(config);
    return world;
}

static void check_it_restores(const mode *running, orr_world *world) {
    buffer saved = {0}, again = {0}, text = {0};
    orr_error error;
    mode_save(running, &saved);
    mode *copy = mode_open(mode_code_of(running), world, &saved, (mode_listener){0}, &error);
    if (!copy) abort();
    mode_save(copy, &again);
    if (!buffer_equal(&saved, &again)) abort();
    mode_write_dump(copy, &(json_writer){.out = &text}, NULL, world);
    mode_close(copy);
    buffer_free(&saved);
    buffer_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static mode_code *code;
    if (!code) code = load_code();
    match played = {.world = small_world()};
    orr_error error = {0};
    mode *running = mode_open(code, played.world, &(buffer){(uint8_t *)bytes, size}, (mode_listener){0}, &error);
    if (!running && !error.message[0]) abort();
    if (running) mode_attach(running, &played);
    for (int tick = 0; running && tick < 2; tick++) {
        check_it_restores(running, played.world);
        match_step(&played, &error);
    }
    mode_close(running);
    orr_world_destroy(played.world);
    match_free(&played);
    return 0;
}
