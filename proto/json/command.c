#include "base/nearest.h"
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

bool json_read_command(const json_node *object, const char *const *other_keys, arena *arena, orr_command *command,
                       problems *problems) {
    orr_command_type type;
    if (!json_read_command_type(object, &type, problems)) return false;
    *command = orr_command_new(type);
    return json_read_command_fields(object, other_keys, arena, command, problems);
}
