#include "server/settings/mode_choice.h"

#include <stdlib.h>

#include "proto/json/nearest.h"
#include "proto/json/nest.h"
#include "proto/json/notes.h"
#include "server/mode/load.h"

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

bool mode_is_param(const char *key) {
    return dotted_within(key, "params");
}

static const char *type_name(orr_value value) {
    return value.type == ORR_BOOL ? "true or false" : value.type == ORR_TEXT ? "text" : "a number";
}

bool mode_check_param(const mode_code *code, const override *change, problems *problems) {
    if (!mode_is_param(change->key)) return true;
    if (!code) return PROBLEM(problems, change->place, "%s is for a mode, and there is none", change->key);
    const override *initial = overrides_find(&code->config, change->key);
    if (initial)
        return strcmp(type_name(initial->value), type_name(change->value)) == 0 ||
               PROBLEM(problems, change->place, "%s must be %s", change->key, type_name(initial->value));
    nearest search = {.wanted = change->key};
    for (size_t i = 0; i < code->config.count; i++)
        if (mode_is_param(code->config.items[i].key)) nearest_offer(&search, code->config.items[i].key);
    return PROBLEM(problems, change->place, "%s has no '%s'%s", code->path, change->key, search.hint);
}

bool mode_check_command(const mode_code *code, const orr_command *command, place place, problems *problems) {
    if (command->type != ORR_CMD_SET) return true;
    override change = {.value = command->set.value, .place = place};
    memcpy(change.key, command->set.key, sizeof change.key);
    return mode_check_param(code, &change, problems);
}

void mode_lay_under(const mode_code *code, const overrides *given, overrides *list) {
    if (code) overrides_merge(list, &code->config);
    for (size_t i = 0; i < given->count; i++) {
        const override *item = &given->items[i];
        if (!mode_is_param(item->key) || (code && overrides_find(&code->config, item->key)))
            overrides_put(list, item->key, item->value, item->place);
    }
}
