/* The real viewer, headless in the test's own process, with hands on its controls. */
#pragma once

#include <criterion/criterion.h>

#include "client/view/viewer.h"
#include "tests/support/daemon.h"

#define ORRERY_VIEW (BUILD_ROOT "/client/orrery-view")
#define SEAT_WIDTH 800
#define SEAT_HEIGHT 450

/* A world with nothing to run into. */
#define EMPTY_WORLD \
    "--set", "terrain.pieces=0", "--set", "terrain.floaters=0", "--set", "asteroids.count=0", "--set", "ring.count=0"

/* Runs the viewer until the condition holds. */
#define PLAY_UNTIL(condition) AWAIT((seat_update(), (condition)))

extern viewer seat;
#define SEEN (seat.view ? seat.view : &(orrc_view){0})

void seat_open(const char *address, wire_hello hello);
/* The same, and waits for the first snapshot. */
void seat_join(const served *server, wire_hello hello);
/* A suite's `.fini`. */
void seat_close(void);
void seat_update(void);

void press(SDL_Scancode key);
void release(SDL_Scancode key);
void tap(SDL_Scancode key);
void move_mouse(orr_point pixel);
void click(orr_point pixel);
/* Of a gamepad, and lets go. */
void push_button(Uint8 button);

/* Pixels near the colour, within `radius` of a point. */
int count_pixels(orr_point centre, int radius, uint32_t rgb);
/* Of a place in the world. */
orr_point pixel_of(double x, double y);
bool seat_says(const char *title);
/* A number of the first ship, as the server has it. */
double ship_number(const served *server, const char *field);
/* Pauses the room, steps it, and lets the picture come to rest there. */
void step_and_settle(const served *server, int ticks);
