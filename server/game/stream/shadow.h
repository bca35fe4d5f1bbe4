/* What a predicting client believes of its own ship. */
#pragma once

#include "proto/wire/message.h"
#include "proto/wire/own.h"
#include "server/game/stream/visibility.h"

typedef struct shadow shadow;

/* `step` is the hello's. */
shadow *shadow_create(int64_t ship, int64_t step);
void shadow_destroy(shadow *self);
/* For a reset, after which the client knows nothing. */
void shadow_reset(shadow *self);
/* Whether the client is predicting a ship that it can no longer fly. Only a reset will stop it. */
bool shadow_is_outgrown(const shadow *self, const orr_world *world);
/* Call after every step. */
void shadow_step(shadow *self, const wire_input_report *report);
/* Adds to a snapshot's state whichever of `flight`, `solids`, `shapes`, `own`, `lead` and `heard` the client needs. */
void shadow_tell(shadow *self, const orr_world *world, const orr_status *status, const viewer *viewer,
                 pack_list *state);
