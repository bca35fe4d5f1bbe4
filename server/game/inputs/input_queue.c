#include "server/game/inputs/input_queue.h"

#include "proto/wire/message.h"

#define PRESSES_MAX 4

static bool moves(orr_input input) {
    return input.move_x != 0 || input.move_y != 0;
}

static void count_press(struct action_button *button, bool was_held, bool held) {
    if (held && !was_held && button->presses < PRESSES_MAX) button->presses++;
}

static bool play_press(struct action_button *button, bool held) {
    button->down = button->presses > 0 ? !button->down : button->down && held;
    if (button->down && button->presses > 0) button->presses--;
    return button->down;
}

void input_queue_feed(input_queue *inputs, orr_input input) {
    if (input.fire && !inputs->latest.fire) inputs->tapped.fire = true;
    if (input.compress && !inputs->latest.compress) inputs->tapped.compress = true;
    for (size_t button = 1; button < ORR_BUTTONS; button++)
        count_press(&inputs->actions[button - 1], orr_input_holds(&inputs->latest, button),
                    orr_input_holds(&input, button));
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
    bool *actions[] = {&input->action1, &input->action2, &input->action3, &input->action4};
    int presses = 0;
    for (size_t i = 0; i < ORR_BUTTONS - 1; i++) {
        *actions[i] = play_press(&inputs->actions[i], *actions[i]);
        presses += inputs->actions[i].presses;
    }
    if (!moves(*input)) {
        input->move_x = inputs->tapped.move_x;
        input->move_y = inputs->tapped.move_y;
    }
    inputs->tapped = (orr_input){0};
    /* The end of a tap is due next tick, whether or not the player sends anything more. */
    inputs->touched = !wire_inputs_equal(input, &inputs->latest) || presses > 0;
    return true;
}
