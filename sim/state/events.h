/* The events of the step under way. */
#pragma once

#include "sim/state/world.h"

void events_reserve(event_list *events, size_t capacity);
/* Adds an event for the caller to complete. The pointer lasts until the next one is added. */
orr_event *announce(orr_world *world, orr_event_type type, int64_t ship, vec3 place);
/* A copy that lasts until the next step. */
static inline const char *event_text(orr_world *world, const char *text) {
    return arena_text(&world->event_memory, text, strlen(text));
}

static inline void event_set_table(orr_world *world, orr_event *event, orr_table table) {
    if (table.size == 0) return;
    event->table =
        (orr_table){memcpy(arena_alloc(&world->event_memory, table.size, 1), table.bytes, table.size), table.size};
}

/* `name` may be NULL. */
static inline void event_set_ability(orr_world *world, orr_event *event, const char *name) {
    if (name && *name) event->ability = event_text(world, name);
}

static inline void event_set_normal(orr_event *event, vec3 normal) {
    event->nx = normal.x;
    event->ny = normal.y;
    event->nz = normal.z;
}
