/* The keyboard, the mouse and gamepads, as what the player wants. All of it is read from events, so that injected ones
 * count like real ones. */
#pragma once

#include <SDL.h>

#include "client/core/orrery_client.h"
#include "sim/orrery.h"

/* What a press does once, as against while it is held. */
typedef enum action {
    ACTION_NONE,
    ACTION_LEAVE,
    ACTION_ENTER, /* Tries again after a refusal, and otherwise opens the chat. */
    ACTION_TEAM_CHAT,
    ACTION_HELP,
    ACTION_FIGURES,
    ACTION_PREDICT,
    ACTION_FULL_SCREEN,
    ACTION_MUTE,
    ACTION_QUIETER,
    ACTION_LOUDER,
    ACTION_CLICK,
    ACTION_PREVIOUS_SHIP,
    ACTION_NEXT_SHIP,
    ACTION_FOLLOW,
    ACTION_PAUSE,
    ACTION_STEP_BACK,
    ACTION_STEP_ON,
    ACTION_SEEK_BACK,
    ACTION_SEEK_ON,
    ACTION_SEEK_START,
    ACTION_SEEK_END,
    ACTION_SLOWER,
    ACTION_FASTER,
    ACTION_CHOOSE /* The first choice; the others follow. */
} action;

/* Starts as {0}. */
typedef struct controls {
    bool keys[SDL_NUM_SCANCODES];
    bool buttons[SDL_CONTROLLER_BUTTON_MAX];
    double axes[SDL_CONTROLLER_AXIS_MAX]; /* From -1 to 1. */
    orr_point pointer;                    /* From the middle of the window, in its own coordinates. */
    orr_point ship;                       /* Where the player's is drawn, in the same way. */
    bool pointer_down, second_down;       /* The left button, and the right. */
    bool pointer_aims, gamepad_in_use;    /* Whichever was touched last. */
    unsigned pressed; /* The input's buttons that went down since the last was taken, so that no tap is too brief. */
    double aim;
} controls;

action controls_hear(controls *controls, const SDL_Event *event, SDL_Window *window);
/* For when no release will come, or none should be waited for. */
void controls_let_go(controls *controls);
/* The last click was on a card, and must not fire. */
void controls_spend_click(controls *controls);
/* No longer than 1. */
orr_point controls_movement(const controls *controls);
bool controls_want_scores(const controls *controls);
orrc_input controls_take_input(controls *controls);
