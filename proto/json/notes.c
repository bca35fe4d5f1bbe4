#include "proto/json/notes.h"

#include "proto/json/config.h"
#include "proto/json/value.h"

static void notes_on_value(const char *key, orr_value value, place place, problems *notes) {
    orr_error note;
    for (size_t i = 0; value.type == ORR_SHAPES && i < value.count; i++)
        if (orr_command_note(&value.shapes[i], &note)) problems_add(notes, place, "%s[%zu]: %s", key, i, note.message);
}

void notes_on_command(const orr_command *command, place place, problems *notes) {
    orr_error note;
    if (command->type == ORR_CMD_SET)
        notes_on_value(command->set.key, command->set.value, place, notes);
    else if (orr_command_note(command, &note))
        problems_add(notes, place, "%s", note.message);
}

void notes_on_overrides(const overrides *list, problems *notes) {
    for (size_t i = 0; i < list->count; i++)
        notes_on_value(list->items[i].key, list->items[i].value, list->items[i].place, notes);
}

void notes_on_request(const void *line, size_t size, problems *notes) {
    static const char *const envelope_keys[] = {"room", "ref", "tick", NULL};
    arena memory = {0};
    problems ignored = {0};
    overrides tunables = {0};
    orr_command command;
    const json_node *request = json_parse(line, size, NULL, &memory, &ignored);
    const json_node *config = json_member(request, "config");
    if (config && json_read_config(config, NULL, &tunables, &ignored))
        notes_on_overrides(&tunables, notes);
    else if (json_member(request, "cmd") && json_read_command(request, envelope_keys, &memory, &command, &ignored))
        notes_on_command(&command, (place){0}, notes);
    overrides_free(&tunables);
    problems_free(&ignored);
    arena_free(&memory);
}
