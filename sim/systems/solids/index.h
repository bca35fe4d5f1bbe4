/* Finds the circles of a contact step that may meet. */
#pragma once

#include "sim/flight/contact.h"

/* In one cell, those after this many are scattered if they lie deep in another. */
#define HEAP_KEPT 6

typedef struct circle_index circle_index;

circle_index *circle_index_create(void);
void circle_index_destroy(circle_index *index);
void circle_index_reserve(circle_index *index, size_t count);
/* For each circle, after contact_begin. */
void circle_index_add(circle_index *index, const circle *circle, uint32_t slot);
/* Then all that comes before contact_collide. It also becomes the step's `search`. */
void circle_index_pair_up(circle_index *index, contact_step *step);
/* That it holds every colliding circle, with its whole present leg. */
void circle_index_validate(const circle_index *index);
