#include "server/game/mode/params.h"

#include "base/nearest.h"
#include "proto/json/nest.h"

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

static bool is_in_force(const mode_code *code, const char *key) {
    return !mode_is_param(key) || (code && overrides_find(&code->config, key));
}

void mode_lay_under(const mode_code *code, const overrides *given, overrides *list) {
    if (code) overrides_merge(list, &code->config);
    for (size_t i = 0; i < given->count; i++) {
        const override *item = &given->items[i];
        if (is_in_force(code, item->key)) overrides_put(list, item->key, item->value, item->place);
    }
}

orr_config *mode_config_in_force(const mode_code *code, const orr_config *config) {
    orr_config *copy = orr_config_create_at(orr_config_revision(config));
    char key[ORR_KEY_SIZE];
    orr_error ignored; /* Only a key that is newer than the rules fails, and that has its default. */
    for (size_t i = 0; orr_config_key(config, i, key); i++)
        if (is_in_force(code, key)) orr_config_set(copy, key, orr_config_get(config, key), &ignored);
    return copy;
}
