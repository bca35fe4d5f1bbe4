#include "client/core/backlog.h"

#include <stdlib.h>

typedef struct held {
    int64_t due_tick;
    arena memory;
    union {
        orrc_event event;
        orrc_burst burst;
        orrc_notice notice;
    } as;
} held;

static held *item_at(const backlog_queue *queue, size_t index) {
    return &queue->items[(queue->first + index) % BACKLOG_MAX];
}

static void drop_oldest(backlog_queue *queue, size_t count) {
    for (size_t i = 0; i < count; i++) arena_free(&item_at(queue, i)->memory);
    queue->first = (queue->first + count) % BACKLOG_MAX;
    queue->count -= count;
    queue->shown = 0;
}

static held *add(backlog_queue *queue, int64_t due_tick) {
    if (!queue->items) queue->items = mem_alloc(BACKLOG_MAX, sizeof *queue->items);
    drop_oldest(queue, queue->shown);
    if (queue->count == BACKLOG_MAX) drop_oldest(queue, 1);
    held *item = item_at(queue, queue->count++);
    *item = (held){due_tick};
    return item;
}

static const char *keep_text(held *item, const char *text) {
    return arena_text(&item->memory, text, strlen(text));
}

static void *keep_list(held *item, const void *items, size_t count, size_t size) {
    return count > 0 ? memcpy(arena_alloc(&item->memory, count, size), items, count * size) : NULL;
}

static void keep_fields(held *item, const mirror_event *event) {
    _Static_assert(sizeof(orrc_score) == sizeof(orr_score), "They are copied whole.");
    orrc_event *kept = &item->as.event;
    orrc_field *fields = arena_alloc(&item->memory, event->field_count, sizeof *fields);
    kept->fields = fields;
    for (size_t i = 0; i < event->field_count; i++) {
        const orr_value *value = &event->values[i];
        if (value->type == ORR_SCORES) {
            kept->scores = keep_list(item, value->scores, value->count, sizeof *kept->scores);
            kept->score_count = value->count;
            continue;
        }
        bool is_text = value->type == ORR_TEXT;
        double number = is_text ? 0 : value->type == ORR_REAL ? value->real : (double)value->integer;
        fields[kept->field_count++] =
            (orrc_field){event->keys[i], is_text ? keep_text(item, value->text) : "", number, is_text};
    }
}

/* An event's name and keys are the welcome's, which outlasts the backlog. */
static orrc_event *keep_event(held *item, const mirror_event *event) {
    orrc_event *kept = &item->as.event;
    *kept = (orrc_event){event->name, event->tick};
    keep_fields(item, event);
    kept->ship = (int64_t)clamp(orrc_event_number(kept, "ship"), 0, (double)ORR_INT_MAX);
    kept->x = orrc_event_number(kept, "x");
    kept->y = orrc_event_number(kept, "y");
    return kept;
}

static void keep_burst(held *item, const mirror_burst *burst) {
    _Static_assert(sizeof(orrc_particle) == sizeof(orr_particle), "They are copied whole.");
    item->as.burst = (orrc_burst){
        keep_text(item, burst->emitter),
        burst->tick,
        burst->x,
        burst->y,
        burst->z,
        (uint32_t)(burst->red << 16 | burst->green << 8 | burst->blue),
        burst->alpha,
        burst->flat,
        keep_list(item, burst->particles, burst->count, sizeof(orrc_particle)),
        burst->count,
    };
}

void backlog_add_snapshot(backlog *self, mirror *mirror) {
    const mirror_state *state = mirror_read(mirror);
    bool orbs_given = false;
    for (size_t i = 0; i < state->event_count; i++) {
        held *item = add(&self->events, least_int(state->events[i].tick + 1, state->tick));
        orrc_event *event = keep_event(item, &state->events[i]);
        if (orbs_given || strcmp(event->name, "compress") != 0) continue;
        event->orbs = mirror_departed_orbs(mirror, &item->memory, &event->orb_count);
        orbs_given = true;
    }
    for (size_t i = 0; i < state->burst_count; i++)
        keep_burst(add(&self->bursts, least_int(state->bursts[i].tick + 1, state->tick)), &state->bursts[i]);
}

void backlog_add_notice(backlog *self, const char *text, bool refusal) {
    held *item = add(&self->notices, 0);
    item->as.notice = (orrc_notice){keep_text(item, text), refusal};
}

static const void *show(backlog_queue *queue, double tick, size_t size, size_t *count) {
    drop_oldest(queue, queue->shown);
    queue->flat.size = 0;
    while (queue->shown < queue->count && (double)item_at(queue, queue->shown)->due_tick <= tick)
        buffer_append(&queue->flat, &item_at(queue, queue->shown++)->as, size);
    *count = queue->shown;
    return queue->flat.data;
}

void backlog_show(backlog *self, orrc_view *view) {
    view->events = show(&self->events, view->playhead_tick, sizeof *view->events, &view->event_count);
    view->bursts = show(&self->bursts, view->playhead_tick, sizeof *view->bursts, &view->burst_count);
    view->notices = show(&self->notices, view->playhead_tick, sizeof *view->notices, &view->notice_count);
}

static void clear(backlog_queue *queue) {
    drop_oldest(queue, queue->count);
    free(queue->items);
    buffer_free(&queue->flat);
    *queue = (backlog_queue){0};
}

void backlog_clear(backlog *self) {
    clear(&self->events);
    clear(&self->bursts);
    clear(&self->notices);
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
