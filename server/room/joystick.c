#include "server/room/joystick.h"

static bool moves(orr_input input) {
    return input.move_x != 0 || input.move_y != 0;
}

bool inputs_equal(orr_input a, orr_input b) {
    return a.move_x == b.move_x && a.move_y == b.move_y && a.aim == b.aim && a.fire == b.fire &&
           a.compress == b.compress;
}

void joystick_feed(joystick *stick, orr_input input) {
    if (input.fire && !stick->latest.fire) stick->tapped.fire = true;
    if (input.compress && !stick->latest.compress) stick->tapped.compress = true;
    if (moves(input) && !moves(stick->latest)) {
        stick->tapped.move_x = input.move_x;
        stick->tapped.move_y = input.move_y;
    }
    stick->latest = input;
    stick->touched = true;
}

void joystick_release(joystick *stick) {
    joystick_feed(stick, (orr_input){.aim = stick->latest.aim});
}

bool joystick_take(joystick *stick, orr_input *input) {
    if (!stick->touched) return false;
    *input = stick->latest;
    input->fire |= stick->tapped.fire;
    input->compress |= stick->tapped.compress;
    if (!moves(*input)) {
        input->move_x = stick->tapped.move_x;
        input->move_y = stick->tapped.move_y;
    }
    stick->tapped = (orr_input){0};
    /* The end of a tap is due next tick, whether or not the player sends anything more. */
    stick->touched = !inputs_equal(*input, stick->latest);
    return true;
}
