/* Finding, making, checking and applying commands. Each kind declares its own; those here act on any kind. */
#include "sim/commands.h"

#include <stdio.h>
#include <string.h>

#include "sim/kinds/declare.h"
#include "sim/registry.h"
#include "sim/tuning.h"

static bool remove_entity(const command_call *call) {
    const __typeof__(call->command->remove) *named = &call->command->remove;
    const kind *kind = all_kinds[named->kind];
    size_t slot = kind_slot_of(call->world, kind, named->id);
    if (slot == kind_pool(call->world, kind)->count)
        return REFUSE(call->error, "id", "there is no %s %" PRId64, orr_kind_name(named->kind), named->id);
    if (kind->remove)
        kind->remove(call->world, slot);
    else
        rows_remove(kind_rows(call->world, kind), slot, 1);
    return true;
}

static bool emit(const command_call *call) {
    const __typeof__(call->command->emit) *burst = &call->command->emit;
    char key[ORR_KEY_SIZE];
    snprintf(key, sizeof key, "emitters.%s.count", burst->emitter);
    if (orr_config_get(call->world->config, key).type == ORR_NONE)
        return REFUSE(call->error, "emitter", "there is no emitter \"%s\"", burst->emitter);
    snprintf(announce(call->world, ORR_EVENT_EMIT, 0, PLACE3_OF(burst))->name, ORR_NAME_SIZE, "%s", burst->emitter);
    return true;
}

static bool set(const command_call *call) {
    const orr_field *tunable = orr_tunable(call->command->set.key);
    uint32_t revision = call->world->config->revision;
    if (tunable->since > revision)
        return REFUSE(call->error, "key", NEEDS_REVISION, call->command->set.key, tunable->since, revision);
    return tuning_set(call->world, call->command->set.key, call->command->set.value, call->error);
}

static bool check_setting(const orr_command *command, orr_error *error) {
    const orr_field *tunable = orr_tunable(command->set.key);
    if (!tunable) return REFUSE(error, "key", "there is no tunable \"%s\"", command->set.key);
    if (tunable->timing == ORR_FIXED)
        return REFUSE(error, "key", "%s is fixed for the life of a world", command->set.key);
    return field_check_named(tunable, command->set.key, command->set.value, error);
}

/* clang-format off */
static const command_def commands[] = {
    [ORR_CMD_REMOVE] = {remove_entity, .schema = SCHEMA("remove",
        "Removes one thing, which drops nothing.",
        ARGUMENT(remove, kind, .choices = kind_names, .required = true, .doc = "Its kind."),
        NUMBER(remove, id, 0, 1, ORR_INT_MAX, "Its id.", .required = true))},
    [ORR_CMD_EMIT] = {emit, .schema = SCHEMA("emit",
        "Sets off a burst of particles.",
        ARGUMENT(emit, emitter, .length_min = 1, .length_max = ORR_NAME_SIZE - 1, .required = true,
                 .doc = "The emitter's name."),
        PLACE(emit, x, 0, "Position."), PLACE(emit, y, 0, "Position."), PLACE(emit, z, 0, "Position."))},
    [ORR_CMD_SET] = {set, check_setting, .schema = SCHEMA("set",
        "Changes a tunable that is not fixed.",
        ARGUMENT(set, key, .length_min = 1, .length_max = ORR_KEY_SIZE - 1, .required = true, .doc = "The tunable."),
        ARGUMENT(set, value, .required = true, .doc = "Its new value."))},
};
/* clang-format on */

/* NULL if there is none. `since` gets the rules revision that added it. */
static const command_def *find_def(orr_command_type type, uint32_t *since) {
    const command_def *declared = declared_command(type, since);
    if (declared) return declared;
    return (size_t)type < COUNT_OF(commands) && commands[type].apply ? &commands[type] : NULL;
}

const orr_schema *orr_command_schema(orr_command_type type) {
    const command_def *def = find_def(type, NULL);
    return def ? &def->schema.info : NULL;
}

bool orr_command_find(const char *name, orr_command_type *type) {
    for (orr_command_type each = 0; orr_command_schema(each); each++) {
        if (strcmp(orr_command_schema(each)->name, name) != 0) continue;
        *type = each;
        return true;
    }
    return false;
}

orr_command orr_command_new_at(orr_command_type type, uint32_t revision) {
    orr_command command;
    memset(&command, 0, sizeof command); /* An initialiser would clear only the first member of the union. */
    command.type = type;
    const command_def *def = find_def(type, NULL);
    if (def) fields_store_defaults(&def->schema, &command, revision);
    return command;
}

orr_command orr_command_new(orr_command_type type) {
    return orr_command_new_at(type, RULES_REVISION);
}

bool orr_command_set(orr_command *command, const orr_field *field, orr_value value, orr_error *error) {
    if (value.type == ORR_NONE && field->initial == ORR_AUTO)
        value = field_value(field, ORR_AUTO);
    else if (!orr_field_check(field, value, error))
        return false;
    field_store(field_of(field), (char *)command + field_of(field)->offset, value);
    return true;
}

static bool check(const command_def *def, const orr_command *command, orr_error *error) {
    return def ? command_check(def, command, error) : REFUSE(error, NULL, "there is no command %u", command->type);
}

bool orr_command_check(const orr_command *command, orr_error *error) {
    return check(find_def(command->type, NULL), command, error);
}

/* A field that came after the world's rules may only be left out, and then has its legacy value. */
static bool rules_allow(const command_call *call, const command_def *def, uint32_t since) {
    uint32_t revision = call->world->config->revision;
    if (revision == RULES_REVISION) return true;
    if (def->since > since) since = def->since;
    if (since > revision) return REFUSE(call->error, NULL, NEEDS_REVISION, def->schema.info.name, since, revision);
    for (size_t i = 0; i < def->schema.info.field_count; i++) {
        const field *row = &def->schema.fields[i];
        if (row->info.since <= revision) continue;
        char *member = (char *)call->command + row->offset;
        if (orr_value_equal(field_load(row, member), field_default(&row->info, RULES_REVISION)))
            field_store(row, member, field_default(&row->info, revision));
        if (!field_check_revision(&row->info, row->info.name, field_load(row, member), revision, call->error))
            return false;
    }
    return true;
}

void apply_command(orr_world *world, orr_command *command, orr_result *result) {
    result->id = 0;
    uint32_t since = 0;
    const command_def *def = find_def(command->type, &since);
    command_call call = {world, command, ship_find(world, command->ship), &result->id, &result->error};
    result->accepted = check(def, command, call.error) && rules_allow(&call, def, since) && def->apply(&call);
}
