#include "server/tools/run/checker.h"

#include <assert.h>

#include "proto/json/value.h"

checker checker_start(const script *script) {
    checker checker = {0};
    buffer_append_text(&checker.event_text, "[");
    for (size_t i = 0; i < script->count; i++) {
        const script_line *line = &script->lines[i];
        if (line->expectation && line->expectation->path.into_events) checker.events_needed_until = line->tick;
    }
    return checker;
}

void checker_note_events(checker *checker, const orr_world *world) {
    arena_free(&checker->arena);
    checker->dump = checker->events = NULL;
    if (orr_world_tick(world) > checker->events_needed_until) return;
    json_writer json = {.out = &checker->event_text, .follows = checker->event_text.size > 1};
    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        json_begin_object(&json, NULL);
        json_write_event(&json, &events.items[i]);
        json_end_object(&json);
    }
}

static const json_node *parse_own(checker *checker, const buffer *text) {
    problems none = {0};
    const json_node *root = json_parse(text->data, text->size, NULL, &checker->arena, &none);
    assert(root && none.count == 0);
    return root;
}

verdict checker_check(checker *checker, orr_world *world, const mode *mode, const expectation *expectation,
                      orr_error *error) {
    bool into_events = expectation->path.into_events;
    if (into_events && !checker->events) {
        buffer_append_text(&checker->event_text, "]");
        checker->events = parse_own(checker, &checker->event_text);
        checker->event_text.size--;
    }
    if (!into_events && !checker->dump) {
        buffer text = {0};
        mode_write_dump(mode, &(json_writer){.out = &text}, NULL, world);
        checker->dump = parse_own(checker, &text);
        buffer_free(&text);
    }
    return expectation_check(expectation, into_events ? checker->events : checker->dump, error);
}

void checker_free(checker *checker) {
    buffer_free(&checker->event_text);
    arena_free(&checker->arena);
}
