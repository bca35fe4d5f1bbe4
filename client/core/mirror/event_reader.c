#include "client/core/mirror/event_reader.h"

#include "base/error.h"

/* These bound what a snapshot can make us allocate. */
#define EVENT_FIELDS_MAX 32
#define EFFECTS_MAX 16384
#define SCORES_MAX 4096

struct event_layout {
    const char *name;
    const char **keys;
    double *scales;
    size_t count;
};

void event_reader_learn(event_reader *reader, const msgpack_object *layouts) {
    arena *memory = &reader->layout_memory;
    reader->layout_count = count_up_to(layouts, EFFECTS_MAX);
    reader->layouts = arena_alloc(memory, reader->layout_count, sizeof *reader->layouts);
    for (size_t type = 0; type < reader->layout_count; type++) {
        const msgpack_object *fields = unpack_key(unpack_item(layouts, type), "fields");
        struct event_layout *layout = &reader->layouts[type];
        layout->name = unpack_copy(unpack_key(unpack_item(layouts, type), "name"), memory);
        layout->count = count_up_to(fields, EVENT_FIELDS_MAX);
        layout->keys = arena_alloc(memory, layout->count, sizeof *layout->keys);
        layout->scales = arena_alloc(memory, layout->count, sizeof *layout->scales);
        for (size_t i = 0; i < layout->count; i++) {
            layout->keys[i] = unpack_copy(unpack_item(unpack_item(fields, i), 0), memory);
            unpack_real(unpack_item(unpack_item(fields, i), 1), &layout->scales[i]);
            if (layout->scales[i] < 1) layout->scales[i] = 1;
        }
    }
}

/* 0 for anything but a whole number. */
static int64_t int_at(const msgpack_object *array, size_t index) {
    int64_t number = 0;
    unpack_int(unpack_item(array, index), -ORR_INT_MAX, ORR_INT_MAX, &number);
    return number;
}

static double real_at(const msgpack_object *array, size_t index, double scale) {
    return (double)int_at(array, index) / scale;
}

static void read_scores(arena *memory, const msgpack_object *rows, orrc_event *event) {
    event->score_count = count_up_to(rows, SCORES_MAX);
    orrc_score *scores = arena_alloc(memory, event->score_count, sizeof *scores);
    for (size_t i = 0; i < event->score_count; i++)
        scores[i] = (orrc_score){int_at(unpack_item(rows, i), 0), int_at(unpack_item(rows, i), 1)};
    event->scores = scores;
}

static bool read_event(event_reader *reader, const msgpack_object *item, int64_t tick, orrc_event *event,
                       orr_error *error) {
    int64_t type = 0;
    if (!unpack_int(unpack_item(item, 1), 0, (int64_t)reader->layout_count - 1, &type)) {
        return FAIL(error, "an event's type is not in the welcome");
    }
    const struct event_layout *layout = &reader->layouts[type];
    arena *memory = &reader->snapshot_memory;
    orrc_field *fields = arena_alloc(memory, layout->count, sizeof *fields);
    *event = (orrc_event){layout->name, tick - int_at(item, 0), .fields = fields};
    for (size_t i = 0; i < layout->count; i++) {
        const msgpack_object *value = unpack_item(item, 2 + i);
        if (value->type == MSGPACK_OBJECT_ARRAY)
            read_scores(memory, value, event);
        else
            fields[event->field_count++] =
                (orrc_field){layout->keys[i], unpack_copy(value, memory), real_at(item, 2 + i, layout->scales[i]),
                             value->type == MSGPACK_OBJECT_STR};
    }
    event->ship = (int64_t)orrc_event_number(event, "ship");
    event->x = orrc_event_number(event, "x");
    event->y = orrc_event_number(event, "y");
    return true;
}

static bool read_burst(arena *memory, const msgpack_object *item, int64_t tick, orrc_burst *burst, orr_error *error) {
    const msgpack_object *numbers = unpack_item(item, 8);
    size_t count = unpack_count(numbers) / WIRE_PARTICLE_ITEMS;
    if (count > ORR_BURST_MAX) return FAIL(error, "a burst has over %d particles", ORR_BURST_MAX);
    orrc_particle *particles = arena_alloc(memory, count, sizeof *particles);
    for (size_t i = 0, at = 0; i < count; i++, at += WIRE_PARTICLE_ITEMS) {
        particles[i] = (orrc_particle){
            .vx = (float)int_at(numbers, at),
            .vy = (float)int_at(numbers, at + 1),
            .vz = (float)int_at(numbers, at + 2),
            .size = (float)real_at(numbers, at + 3, WIRE_SIZE_SCALE),
            .life_s = (float)real_at(numbers, at + 4, WIRE_LIFE_SCALE),
        };
    }
    *burst = (orrc_burst){
        .emitter = unpack_copy(unpack_item(item, 1), memory),
        .tick = tick - int_at(item, 0),
        .x = real_at(item, 2, WIRE_PLACE_SCALE),
        .y = real_at(item, 3, WIRE_PLACE_SCALE),
        .z = real_at(item, 4, WIRE_PLACE_SCALE),
        .rgb = (uint32_t)int_at(item, 5) & 0xffffff,
        .alpha = real_at(item, 6, UINT8_MAX),
        .flat = int_at(item, 7) != 0,
        .particle_count = count,
        .particles = particles,
    };
    return true;
}

bool event_reader_read(event_reader *reader, const msgpack_object *events, const msgpack_object *bursts,
                       mirror_state *state, orr_error *error) {
    arena *memory = &reader->snapshot_memory;
    arena_free(memory);
    state->event_count = 0;
    state->burst_count = 0;
    if (unpack_count(events) > EFFECTS_MAX || unpack_count(bursts) > EFFECTS_MAX) {
        return FAIL(error, "over %d events or bursts", EFFECTS_MAX);
    }
    orrc_event *new_events = arena_alloc(memory, unpack_count(events), sizeof *new_events);
    orrc_burst *new_bursts = arena_alloc(memory, unpack_count(bursts), sizeof *new_bursts);
    state->events = new_events;
    state->bursts = new_bursts;
    for (size_t i = 0; i < unpack_count(events); i++, state->event_count++) {
        if (!read_event(reader, unpack_item(events, i), state->tick, &new_events[i], error)) return false;
    }
    for (size_t i = 0; i < unpack_count(bursts); i++, state->burst_count++) {
        if (!read_burst(memory, unpack_item(bursts, i), state->tick, &new_bursts[i], error)) return false;
    }
    return true;
}

void event_reader_clear(event_reader *reader) {
    arena_free(&reader->layout_memory);
    arena_free(&reader->snapshot_memory);
    reader->layout_count = 0;
}

static const orrc_field *find_field(const orrc_event *event, const char *key) {
    static const orrc_field none = {"", ""};
    for (size_t i = 0; i < event->field_count; i++)
        if (strcmp(event->fields[i].key, key) == 0) return &event->fields[i];
    return &none;
}

double orrc_event_number(const orrc_event *event, const char *key) {
    return find_field(event, key)->number;
}

const char *orrc_event_text(const orrc_event *event, const char *key) {
    return find_field(event, key)->text;
}
