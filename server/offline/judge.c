#include "server/offline/judge.h"

#include <assert.h>

#include "proto/json/value.h"

judge judge_start(const script *script) {
    judge judge = {0};
    buffer_append_text(&judge.event_text, "[");
    for (size_t i = 0; i < script->count; i++) {
        const script_line *line = &script->lines[i];
        if (line->expectation && line->expectation->path.into_events) judge.events_needed_until = line->tick;
    }
    return judge;
}

void judge_note_events(judge *judge, const orr_world *world) {
    arena_free(&judge->arena);
    judge->dump = judge->events = NULL;
    if (orr_world_tick(world) > judge->events_needed_until) return;
    json_writer json = {.out = &judge->event_text, .follows = judge->event_text.size > 1};
    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        json_begin_object(&json, NULL);
        json_write_event(&json, &events.items[i]);
        json_end_object(&json);
    }
}

static const json_node *parse_own(judge *judge, const buffer *text) {
    problems none = {0};
    const json_node *root = json_parse(text->data, text->size, NULL, &judge->arena, &none);
    assert(root && none.count == 0);
    return root;
}

verdict judge_check(judge *judge, orr_world *world, const expectation *expectation, orr_error *error) {
    bool into_events = expectation->path.into_events;
    if (into_events && !judge->events) {
        buffer_append_text(&judge->event_text, "]");
        judge->events = parse_own(judge, &judge->event_text);
        judge->event_text.size--;
    }
    if (!into_events && !judge->dump) {
        buffer text = {0};
        json_write_dump(&(json_writer){.out = &text}, NULL, world);
        judge->dump = parse_own(judge, &text);
        buffer_free(&text);
    }
    return expectation_check(expectation, into_events ? judge->events : judge->dump, error);
}

void judge_free(judge *judge) {
    buffer_free(&judge->event_text);
    arena_free(&judge->arena);
}
