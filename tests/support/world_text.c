/* Reads the short texts of world.h. */
#include "tests/support/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t count_items(const char *text, char separator) {
    size_t count = *text != '\0';
    for (; *text; text++) count += *text == separator;
    return count;
}

/* Also steps over the separator that follows. */
static double read_number(const char **text) {
    char *end;
    double number = strtod(*text, &end);
    cr_assert(end != *text && strchr(",/", *end), "\"%s\" is not a number", *text);
    *text = *end ? end + 1 : end;
    return number;
}

static orr_value read_integers(const char *text, arena *memory) {
    size_t count = count_items(text, ',');
    int64_t *items = arena_alloc(memory, count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++) items[i] = (int64_t)read_number(&text);
    return (orr_value){.type = ORR_INTS, .count = count, .integers = items};
}

static orr_value read_points(const char *text, arena *memory) {
    size_t count = count_items(text, '/');
    orr_point *items = arena_alloc(memory, count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i].x = read_number(&text);
        items[i].y = read_number(&text);
    }
    return (orr_value){.type = ORR_POINTS, .count = count, .points = items};
}

static orr_value read_texts(const char *text, arena *memory) {
    size_t count = count_items(text, ',');
    const char **items = arena_alloc(memory, count + 1, sizeof *items);
    for (size_t i = 0; i < count; text += strcspn(text, ",") + 1)
        items[i++] = arena_text(memory, text, strcspn(text, ","));
    return (orr_value){.type = ORR_TEXTS, .count = count, .texts = items};
}

static orr_value read_value(orr_type type, const char *text, arena *memory) {
    switch (type) {
    case ORR_BOOL:
        cr_assert(strcmp(text, "true") == 0 || strcmp(text, "false") == 0, "\"%s\" is not a bool", text);
        return (orr_value){.type = ORR_BOOL, .boolean = text[0] == 't'};
    case ORR_INT:
        return (orr_value){.type = ORR_INT, .integer = (int64_t)read_number(&text)};
    case ORR_BITS:
        return (orr_value){.type = ORR_BITS, .bits = strtoull(text, NULL, 0)};
    case ORR_TEXT:
        return (orr_value){.type = ORR_TEXT, .text = text};
    case ORR_INTS:
        return read_integers(text, memory);
    case ORR_TEXTS:
        return read_texts(text, memory);
    case ORR_POINTS:
        return read_points(text, memory);
    default:
        return (orr_value){.type = ORR_REAL, .real = read_number(&text)};
    }
}

/* Cuts "key=value" in two, and returns the value. */
static const char *split_pair(char *pair) {
    char *equals = pair + strcspn(pair, "=");
    cr_assert(*equals, "\"%s\" is not key=value", pair);
    *equals = '\0';
    return equals + 1;
}

static orr_value read_setting(const char *key, const char *text, arena *memory) {
    const orr_field *tunable = orr_tunable(key);
    return read_value(tunable ? tunable->type : ORR_REAL, text, memory);
}

orr_config *config_from_text(const char *settings) {
    const char *named = strstr(settings, "revision=");
    orr_config *config =
        named ? orr_config_create_at((uint32_t)strtoul(named + strlen("revision="), NULL, 10)) : orr_config_create();
    arena memory = {0};
    char *rest = arena_text(&memory, settings, strlen(settings));
    for (char *key; (key = strtok_r(rest, " ", &rest));) {
        const char *text = split_pair(key);
        if (strcmp(key, "revision") == 0) continue;
        orr_error error;
        cr_assert(orr_config_set(config, key, read_setting(key, text, &memory), &error), "%s", error.message);
    }
    arena_free(&memory);
    return config;
}

static void read_field(orr_command *command, const char *name, const char *text, arena *memory) {
    const orr_schema *schema = orr_command_schema(command->type);
    const orr_field *field = orr_schema_find(schema, name);
    if (!field) {
        cr_assert_fail("%s has no field %s", schema->name, name);
        return;
    }
    orr_error error;
    cr_assert(orr_command_set(command, field, read_value(field->type, text, memory), &error), "%s", error.message);
}

orr_command command_from_text(const char *text, arena *memory) {
    char *rest = arena_text(memory, text, strlen(text));
    const char *name = strtok_r(rest, " ", &rest);
    orr_command_type type = ORR_CMD_JOIN;
    cr_assert(name && orr_command_find(name, &type), "\"%s\" is not a command", text);
    orr_command command = orr_command_new(type);
    for (char *key; (key = strtok_r(rest, " ", &rest));) {
        const char *value = split_pair(key);
        if (type == ORR_CMD_SET) {
            snprintf(command.set.key, sizeof command.set.key, "%s", key);
            command.set.value = read_setting(key, value, memory);
        } else {
            read_field(&command, key, value, memory);
        }
    }
    return command;
}
