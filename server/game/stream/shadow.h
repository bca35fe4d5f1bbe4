/* What a predicting client believes of its own ship. */
#pragma once

#include "proto/wire/message.h"
#include "proto/wire/own.h"

typedef struct shadow shadow;

shadow *shadow_create(int64_t ship);
void shadow_destroy(shadow *self);
/* Call after every step. */
void shadow_step(shadow *self, const wire_input_report *report);
/* Adds to a snapshot's state whichever of `flight`, `shapes`, `own`, `lead` and `heard` the client needs. */
void shadow_tell(shadow *self, const orr_world *world, const orr_status *status, pack_list *state);
