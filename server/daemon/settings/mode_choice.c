#include "server/daemon/settings/mode_choice.h"

#include <stdlib.h>

#include "proto/json/notes.h"
#include "server/game/mode/load.h"

bool mode_choice_make(mode_choice *self, const char *given, const char *named_in, problems *problems) {
    mode_choice_free(self);
    self->made = true;
    size_t known = problems->count;
    if (!*given || (self->code = mode_load(given, named_in, problems))) return true;
    const char *slash = strrchr(given, '/');
    self->failed_name = mem_format("%s%s", slash ? slash + 1 : given, mode_is_name(given) ? ".lua" : "");
    self->problem_count = problems->count - known;
    return false;
}

bool mode_choice_read(mode_choice *self, const json_node *object, problems *problems) {
    const json_node *node = json_member(object, "mode");
    return !node || (json_expect(node, JSON_TEXT, "mode", problems) &&
                     mode_choice_make(self, node->text, node->place.source, problems));
}

void mode_choice_notes(const mode_choice *self, problems *notes) {
    if (self->code) notes_on_overrides(&self->code->config, notes);
}

void mode_choice_free(mode_choice *self) {
    mode_code_release(self->code);
    free(self->failed_name);
    *self = (mode_choice){0};
}
