/* What a game puts on players' screens and keeps there: labels, questions and cameras. */
#pragma once

#include "sim/state/world.h"

void screen_create(orr_world *world);
bool screen_restored(orr_world *world, orr_error *error);
void screen_clear(orr_world *world);
void screen_forget_ship(orr_world *world, ship *ship);
/* Takes down the labels and answers the questions whose time is up. */
void screen_step(orr_world *world);
void screen_validate(const orr_world *world);

/* The one with this key for exactly this audience, or NULL. */
label *label_find(const orr_world *world, const char *key, int64_t ship, int64_t team);
/* A blank one, where there is none yet. */
label *label_add(orr_world *world, const char *key, int64_t ship, int64_t team);
void label_remove(orr_world *world, label *gone);

/* A ship's open question, or NULL. */
question *question_open_for(const orr_world *world, int64_t ship);
/* Queues the question of an `ask`, and returns its id. */
int64_t question_add(orr_world *world, const orr_command *ask);
/* Removes an open question, and opens the ship's next. */
void question_answer(orr_world *world, question *answered, int64_t choice, bool timed_out);
