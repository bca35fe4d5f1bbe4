/* Reading commands. They are declared with values, because each can hold the other. */
#include "proto/json/config.h"
#include "proto/json/nearest.h"
#include "proto/json/value.h"

bool json_read_command_type(const json_node *object, orr_command_type *type, problems *problems) {
    if (!json_expect(object, JSON_OBJECT, "a command", problems)) return false;
    const json_node *name = json_member(object, "cmd");
    if (!name) return PROBLEM(problems, object->place, "a command needs \"cmd\"");
    if (!json_expect(name, JSON_TEXT, "cmd", problems)) return false;
    if (orr_command_find(name->text, type)) return true;
    nearest search = {.wanted = name->text};
    const orr_schema *schema;
    for (int i = 0; (schema = orr_command_schema((orr_command_type)i)); i++) nearest_offer(&search, schema->name);
    return PROBLEM(problems, name->place, "unknown command '%.80s'%s", name->text, search.hint);
}

/* The value of a `set` has the type of the tunable that its key names. */
static bool read_tunable_value(const json_node *object, const json_node *member, arena *arena, orr_value *value,
                               problems *problems) {
    const json_node *key = json_member(object, "key");
    if (!key || key->type != JSON_TEXT) return false; /* Reported as a fault of the key's. */
    const orr_field *tunable = json_find_tunable(key->text, key->place, problems);
    return tunable && json_read_value(member, tunable, key->text, arena, value, problems);
}

static bool is_bit(const json_node *node) {
    return node->type == JSON_NUMBER && (node->number == 0 || node->number == 1);
}

static bool read_member(const json_node *object, const json_node *member, const orr_field *field, arena *arena,
                        orr_value *value, problems *problems) {
    if (field->type == ORR_ANY) return read_tunable_value(object, member, arena, value, problems);
    if (field->type != ORR_BOOL || !is_bit(member))
        return json_read_value(member, field, field->name, arena, value, problems);
    *value = (orr_value){ORR_BOOL, .boolean = member->number == 1};
    return true;
}

static bool read_field(const json_node *object, const orr_field *field, arena *arena, orr_command *command,
                       problems *problems) {
    const json_node *member = json_member(object, field->name);
    if (!member)
        return !field->required || PROBLEM(problems, object->place, "%s needs \"%s\"",
                                           orr_command_schema(command->type)->name, field->name);
    orr_value value;
    if (!read_member(object, member, field, arena, &value, problems)) return false;
    orr_error error;
    return orr_command_set(command, field, value, &error) || PROBLEM(problems, member->place, "%s", error.message);
}

static bool check_keys(const json_node *object, const orr_schema *schema, const char *const *other_keys,
                       problems *problems) {
    bool ok = true;
    for (const json_node *member = object->first; member; member = member->next) {
        if (orr_schema_find(schema, member->key) || json_key_listed(member->key, other_keys)) continue;
        if (strcmp(member->key, "cmd") == 0 && member->type == JSON_TEXT && strcmp(member->text, schema->name) == 0)
            continue;
        nearest search = {.wanted = member->key};
        nearest_offer_fields(&search, schema);
        nearest_offer_all(&search, other_keys);
        ok = PROBLEM(problems, member->key_place, "%s has no field '%.80s'%s", schema->name, member->key, search.hint);
    }
    return ok;
}

bool json_read_command_fields(const json_node *object, const char *const *other_keys, arena *arena,
                              orr_command *command, problems *problems) {
    const orr_schema *schema = orr_command_schema(command->type);
    bool ok = check_keys(object, schema, other_keys, problems);
    for (size_t i = 0; i < schema->field_count; i++)
        ok &= read_field(object, orr_schema_field(schema, i), arena, command, problems);
    orr_error error;
    if (!ok || orr_command_check(command, &error)) return ok;
    const json_node *culprit = json_member(object, error.field);
    return PROBLEM(problems, (culprit ? culprit : object)->place, "%s", error.message);
}

bool json_read_command(const json_node *object, const char *const *other_keys, arena *arena, orr_command *command,
                       problems *problems) {
    orr_command_type type;
    if (!json_read_command_type(object, &type, problems)) return false;
    *command = orr_command_new(type);
    return json_read_command_fields(object, other_keys, arena, command, problems);
}
