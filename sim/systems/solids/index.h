/* Finds the circles of a contact step that may meet. */
#pragma once

#include "sim/flight/contact.h"

/* In one cell, those after this many are scattered if they lie deep in another. */
#define HEAP_KEPT 16

typedef struct circle_index circle_index;

circle_index *circle_index_create(void);
void circle_index_destroy(circle_index *index);
/* All that comes between contact_begin and contact_finish. It also becomes the step's `search`. */
void circle_index_pair_up(circle_index *index, contact_step *step);
/* That it holds every colliding circle, with its whole present leg. */
void circle_index_validate(const circle_index *index);
