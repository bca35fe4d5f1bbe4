#include "proto/json/notes.h"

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
