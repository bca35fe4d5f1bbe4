#include "tests/client/core/predict/fixture.h"

trial *room;
seat *ada;
const line far = {0.15, 0.02};
const trial_setting no_terrain[] = {{"terrain.pieces", 0}, {"terrain.floaters", 0}, {0}};
static arena memory;

void finish_trial(void) {
    if (room) trial_destroy(room);
    room = NULL;
    arena_free(&memory);
}

void enter(trial *next, line line, trial_pilot *pilot, orrc_options options) {
    finish_trial();
    room = next;
    ada = trial_join(room, line, pilot, options);
}

void order(const char *text) {
    trial_command(room, command_from_text(text, &memory));
}

void settle(double seconds) {
    trial_run(room, seconds);
    ada->tally = (tally){0};
}

size_t count_drawn(uint32_t kind) {
    size_t count = 0;
    for (size_t i = 0; i < ada->view->entity_count; i++) count += ada->view->entities[i].kind == kind;
    return count;
}
