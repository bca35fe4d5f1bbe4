#include "client/view/controls.h"

#include "base/memory.h"
#include "base/vector.h"

#define STICK_DEAD_ZONE 0.2
#define AIM_DEAD_ZONE 0.4
#define TRIGGER_PULLED 0.3
#define NO_BUTTON SDL_CONTROLLER_BUTTON_INVALID

/* Keys go by where they are on the keyboard, whatever its layout. */
static const struct binding {
    SDL_Scancode key;
    SDL_GameControllerButton button;
    action action;
    bool repeats;
} bindings[] = {
    {SDL_SCANCODE_ESCAPE, NO_BUTTON, ACTION_LEAVE},
    {SDL_SCANCODE_RETURN, NO_BUTTON, ACTION_ENTER},
    {SDL_SCANCODE_KP_ENTER, NO_BUTTON, ACTION_ENTER},
    {SDL_SCANCODE_T, NO_BUTTON, ACTION_TEAM_CHAT},
    {SDL_SCANCODE_H, SDL_CONTROLLER_BUTTON_START, ACTION_HELP},
    {SDL_SCANCODE_F3, NO_BUTTON, ACTION_FIGURES},
    {SDL_SCANCODE_F4, NO_BUTTON, ACTION_PREDICT},
    {SDL_SCANCODE_F11, NO_BUTTON, ACTION_FULL_SCREEN},
    {SDL_SCANCODE_M, NO_BUTTON, ACTION_MUTE},
    {SDL_SCANCODE_9, NO_BUTTON, ACTION_QUIETER, true},
    {SDL_SCANCODE_0, NO_BUTTON, ACTION_LOUDER, true},
    {SDL_SCANCODE_Q, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, ACTION_PREVIOUS_SHIP},
    {SDL_SCANCODE_E, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, ACTION_NEXT_SHIP},
    {SDL_SCANCODE_F, SDL_CONTROLLER_BUTTON_X, ACTION_FOLLOW},
    {SDL_SCANCODE_SPACE, SDL_CONTROLLER_BUTTON_A, ACTION_PAUSE},
    {SDL_SCANCODE_P, NO_BUTTON, ACTION_PAUSE},
    {SDL_SCANCODE_COMMA, NO_BUTTON, ACTION_STEP_BACK, true},
    {SDL_SCANCODE_PERIOD, NO_BUTTON, ACTION_STEP_ON, true},
    {SDL_SCANCODE_LEFTBRACKET, SDL_CONTROLLER_BUTTON_DPAD_LEFT, ACTION_SEEK_BACK, true},
    {SDL_SCANCODE_RIGHTBRACKET, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, ACTION_SEEK_ON, true},
    {SDL_SCANCODE_HOME, NO_BUTTON, ACTION_SEEK_START},
    {SDL_SCANCODE_END, NO_BUTTON, ACTION_SEEK_END},
    {SDL_SCANCODE_MINUS, SDL_CONTROLLER_BUTTON_DPAD_DOWN, ACTION_SLOWER},
    {SDL_SCANCODE_EQUALS, SDL_CONTROLLER_BUTTON_DPAD_UP, ACTION_FASTER},
    {SDL_SCANCODE_KP_MINUS, NO_BUTTON, ACTION_SLOWER},
    {SDL_SCANCODE_KP_PLUS, NO_BUTTON, ACTION_FASTER},
};

/* The input's buttons that are down now. */
static unsigned held_buttons(const controls *controls) {
    const bool *keys = controls->keys, *pad = controls->buttons;
    bool fire = controls->pointer_down || keys[SDL_SCANCODE_SPACE] || pad[SDL_CONTROLLER_BUTTON_A] ||
                controls->axes[SDL_CONTROLLER_AXIS_TRIGGERRIGHT] > TRIGGER_PULLED;
    bool compress = keys[SDL_SCANCODE_C] || pad[SDL_CONTROLLER_BUTTON_Y];
    bool first = controls->second_down || keys[SDL_SCANCODE_E] || pad[SDL_CONTROLLER_BUTTON_X] ||
                 controls->axes[SDL_CONTROLLER_AXIS_TRIGGERLEFT] > TRIGGER_PULLED;
    bool second = keys[SDL_SCANCODE_Q] || pad[SDL_CONTROLLER_BUTTON_B] || pad[SDL_CONTROLLER_BUTTON_LEFTSHOULDER];
    bool third = keys[SDL_SCANCODE_R] || pad[SDL_CONTROLLER_BUTTON_RIGHTSHOULDER];
    bool fourth = keys[SDL_SCANCODE_F] || pad[SDL_CONTROLLER_BUTTON_RIGHTSTICK] || pad[SDL_CONTROLLER_BUTTON_DPAD_DOWN];
    return fire * ORRC_FIRE | compress * ORRC_COMPRESS | first * ORRC_ACTION_1 | second * ORRC_ACTION_2 |
           third * ORRC_ACTION_3 | fourth * ORRC_ACTION_4;
}

static action choice_of(SDL_Scancode key) {
    if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_8) return (action)(ACTION_CHOOSE + key - SDL_SCANCODE_1);
    if (key >= SDL_SCANCODE_KP_1 && key <= SDL_SCANCODE_KP_8) return (action)(ACTION_CHOOSE + key - SDL_SCANCODE_KP_1);
    return ACTION_NONE;
}

static action hear_key(controls *controls, const SDL_KeyboardEvent *event) {
    SDL_Scancode key = event->keysym.scancode;
    if (key >= SDL_NUM_SCANCODES) return ACTION_NONE;
    controls->keys[key] = event->state == SDL_PRESSED;
    if (!controls->keys[key]) return ACTION_NONE;
    controls->gamepad_in_use = false;
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (bindings[i].key == key && (bindings[i].repeats || !event->repeat)) return bindings[i].action;
    }
    return event->repeat ? ACTION_NONE : choice_of(key);
}

static void point_at(controls *controls, SDL_Window *window, int x, int y) {
    int width = 0, height = 0;
    SDL_GetWindowSize(window, &width, &height);
    controls->pointer = (orr_point){x - width / 2.0, y - height / 2.0};
    controls->pointer_aims = true;
    controls->gamepad_in_use = false;
}

static action hear_click(controls *controls, const SDL_MouseButtonEvent *event, SDL_Window *window) {
    point_at(controls, window, event->x, event->y);
    if (event->button == SDL_BUTTON_RIGHT) controls->second_down = event->state == SDL_PRESSED;
    if (event->button != SDL_BUTTON_LEFT) return ACTION_NONE;
    controls->pointer_down = event->state == SDL_PRESSED;
    return controls->pointer_down ? ACTION_CLICK : ACTION_NONE;
}

static void pick_up_gamepad(controls *controls) {
    controls->gamepad_in_use = true;
    controls->pointer_aims = false;
}

static action hear_button(controls *controls, const SDL_ControllerButtonEvent *event) {
    if (event->button >= SDL_CONTROLLER_BUTTON_MAX) return ACTION_NONE;
    controls->buttons[event->button] = event->state == SDL_PRESSED;
    if (event->state != SDL_PRESSED) return ACTION_NONE;
    pick_up_gamepad(controls);
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (bindings[i].button == event->button) return bindings[i].action;
    }
    return ACTION_NONE;
}

static void hear_axis(controls *controls, const SDL_ControllerAxisEvent *event) {
    if (event->axis >= SDL_CONTROLLER_AXIS_MAX) return;
    controls->axes[event->axis] = event->value / (double)SDL_JOYSTICK_AXIS_MAX;
    if (fabs(controls->axes[event->axis]) > AIM_DEAD_ZONE) pick_up_gamepad(controls);
}

void controls_let_go(controls *controls) {
    memset(controls->keys, 0, sizeof controls->keys);
    memset(controls->buttons, 0, sizeof controls->buttons);
    memset(controls->axes, 0, sizeof controls->axes);
    controls->pointer_down = controls->second_down = false;
}

static action hear(controls *controls, const SDL_Event *event, SDL_Window *window) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return hear_key(controls, &event->key);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return hear_click(controls, &event->button, window);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return hear_button(controls, &event->cbutton);
    case SDL_MOUSEMOTION:
        point_at(controls, window, event->motion.x, event->motion.y);
        break;
    case SDL_CONTROLLERAXISMOTION:
        hear_axis(controls, &event->caxis);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        SDL_GameControllerOpen(event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        controls_let_go(controls);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) controls_let_go(controls);
        break;
    default:
        break;
    }
    return ACTION_NONE;
}

action controls_hear(controls *controls, const SDL_Event *event, SDL_Window *window) {
    unsigned before = held_buttons(controls);
    action asked = hear(controls, event, window);
    controls->pressed |= held_buttons(controls) & ~before;
    return asked;
}

void controls_spend_click(controls *controls) {
    controls->pointer_down = false;
    controls->pressed &= ~(unsigned)ORRC_FIRE;
}

orr_point controls_movement(const controls *controls) {
    const bool *keys = controls->keys;
    int x = (keys[SDL_SCANCODE_D] || keys[SDL_SCANCODE_RIGHT]) - (keys[SDL_SCANCODE_A] || keys[SDL_SCANCODE_LEFT]);
    int y = (keys[SDL_SCANCODE_S] || keys[SDL_SCANCODE_DOWN]) - (keys[SDL_SCANCODE_W] || keys[SDL_SCANCODE_UP]);
    orr_point push = {x, y};
    if (x == 0 && y == 0) {
        push = (orr_point){controls->axes[SDL_CONTROLLER_AXIS_LEFTX], controls->axes[SDL_CONTROLLER_AXIS_LEFTY]};
    }
    double length = hypot(push.x, push.y);
    if (length <= STICK_DEAD_ZONE) return (orr_point){0};
    return scale2(push, fmin((length - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE), 1) / length);
}

bool controls_want_scores(const controls *controls) {
    return controls->keys[SDL_SCANCODE_TAB] || controls->buttons[SDL_CONTROLLER_BUTTON_BACK];
}

/* With neither stick nor mouse, the ship points the way it is pushed. */
static void take_aim(controls *controls, orr_point movement) {
    orr_point stick = {controls->axes[SDL_CONTROLLER_AXIS_RIGHTX], controls->axes[SDL_CONTROLLER_AXIS_RIGHTY]};
    orr_point towards = controls->pointer_aims ? sub2(controls->pointer, controls->ship) : movement;
    if (hypot(stick.x, stick.y) > AIM_DEAD_ZONE) towards = stick;
    if (towards.x != 0 || towards.y != 0) controls->aim = atan2(towards.y, towards.x);
}

orrc_input controls_take_input(controls *controls) {
    orr_point movement = controls_movement(controls);
    take_aim(controls, movement);
    orrc_input input = {movement.x, movement.y, controls->aim, controls->pressed | held_buttons(controls)};
    controls->pressed = 0;
    return input;
}
