#include "server/room/input_queue.h"

static bool moves(orr_input input) {
    return input.move_x != 0 || input.move_y != 0;
}

bool inputs_equal(orr_input a, orr_input b) {
    return a.move_x == b.move_x && a.move_y == b.move_y && a.aim == b.aim && a.fire == b.fire &&
           a.compress == b.compress;
}

void input_queue_feed(input_queue *inputs, orr_input input) {
    if (input.fire && !inputs->latest.fire) inputs->tapped.fire = true;
    if (input.compress && !inputs->latest.compress) inputs->tapped.compress = true;
    if (moves(input) && !moves(inputs->latest)) {
        inputs->tapped.move_x = input.move_x;
        inputs->tapped.move_y = input.move_y;
    }
    inputs->latest = input;
    inputs->touched = true;
}

void input_queue_release(input_queue *inputs) {
    input_queue_feed(inputs, (orr_input){.aim = inputs->latest.aim});
}

bool input_queue_take(input_queue *inputs, orr_input *input) {
    if (!inputs->touched) return false;
    *input = inputs->latest;
    input->fire |= inputs->tapped.fire;
    input->compress |= inputs->tapped.compress;
    if (!moves(*input)) {
        input->move_x = inputs->tapped.move_x;
        input->move_y = inputs->tapped.move_y;
    }
    inputs->tapped = (orr_input){0};
    /* The end of a tap is due next tick, whether or not the player sends anything more. */
    inputs->touched = !inputs_equal(*input, inputs->latest);
    return true;
}
