#include "sim/state/events.h"

#include "base/memory.h"

void events_reserve(event_list *events, size_t capacity) {
    events->items = mem_resize(events->items, capacity, sizeof *events->items);
    events->capacity = capacity;
}

orr_event *announce(orr_world *world, orr_event_type type, int64_t ship, vec3 place) {
    event_list *events = &world->events;
    if (events->count == events->capacity) events_reserve(events, events->capacity * 2);
    orr_event *event = &events->items[events->count++];
    *event = (orr_event){.type = type, .tick = world->tick, .ship = ship, .x = place.x, .y = place.y, .z = place.z};
    return event;
}

orr_events orr_world_events(const orr_world *world) {
    return (orr_events){world->events.items, world->events.count};
}

orr_value orr_event_get(const orr_event *event, const orr_field *field) {
    return field_load(field_of(field), (const char *)event + field_of(field)->offset);
}
