#include "client/core/backlog.h"

#include <stdlib.h>

#include "base/utf8.h"

typedef struct held {
    int64_t due_tick;
    arena memory;
    union {
        orrc_event event;
        orrc_burst burst;
        orrc_notice notice;
        orrc_line line;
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
    return *text ? arena_text(&item->memory, text, strlen(text)) : "";
}

static void *keep_list(held *item, const void *items, size_t count, size_t size) {
    return count > 0 ? memcpy(arena_alloc(&item->memory, count, size), items, count * size) : NULL;
}

/* An event's name and keys are the welcome's, which outlasts the backlog. */
static void keep_event(held *item, const orrc_event *event) {
    orrc_field *fields = keep_list(item, event->fields, event->field_count, sizeof *fields);
    for (size_t i = 0; i < event->field_count; i++) fields[i].text = keep_text(item, fields[i].text);
    item->as.event = *event;
    item->as.event.fields = fields;
    item->as.event.scores = keep_list(item, event->scores, event->score_count, sizeof *event->scores);
    item->as.event.orbs = keep_list(item, event->orbs, event->orb_count, sizeof *event->orbs);
}

static void keep_burst(held *item, const orrc_burst *burst) {
    item->as.burst = *burst;
    item->as.burst.emitter = keep_text(item, burst->emitter);
    item->as.burst.particles = keep_list(item, burst->particles, burst->particle_count, sizeof *burst->particles);
}

void backlog_add_snapshot(backlog *self, const mirror_state *state) {
    for (size_t i = 0; i < state->event_count; i++)
        keep_event(add(&self->events, least_int(state->events[i].tick + 1, state->tick)), &state->events[i]);
    for (size_t i = 0; i < state->burst_count; i++)
        keep_burst(add(&self->bursts, least_int(state->bursts[i].tick + 1, state->tick)), &state->bursts[i]);
}

void backlog_add_notice(backlog *self, const char *text, bool refusal) {
    held *item = add(&self->notices, 0);
    item->as.notice = (orrc_notice){keep_text(item, text), refusal};
}

static const char *keep_plain(held *item, const msgpack_object *value) {
    char text[ORR_CHAT_SIZE] = "";
    unpack_text(value, text, sizeof text);
    utf8_make_plain(text);
    return keep_text(item, text);
}

void backlog_add_line(backlog *self, const msgpack_object *map) {
    held *item = add(&self->lines, 0);
    orrc_line *line = &item->as.line;
    *line = (orrc_line){0, keep_plain(item, unpack_key(map, "name")), keep_plain(item, unpack_key(map, "text"))};
    unpack_int(unpack_key(map, "ship"), 0, ORR_INT_MAX, &line->ship);
    unpack_int(unpack_key(map, "team"), 0, ORR_TEAM_MAX, &line->team);
    unpack_bool(unpack_key(map, "whisper"), &line->whisper);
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
    view->lines = show(&self->lines, view->playhead_tick, sizeof *view->lines, &view->line_count);
}

static void clear(backlog_queue *queue) {
    drop_oldest(queue, queue->count);
    free(queue->items);
    buffer_free(&queue->flat);
    *queue = (backlog_queue){0};
}

void backlog_clear(backlog *self, bool with_chat) {
    clear(&self->events);
    clear(&self->bursts);
    clear(&self->notices);
    if (with_chat) clear(&self->lines);
}
