/* The schema keeps to standard keywords and to one type a schema, since strict validators such as ajv refuse anything
 * else. It refuses what Orrery does, but for what JSON Schema cannot say: geometry, and rules that compare two values.
 */
#include "server/daemon/settings/schema.h"

#include <stdio.h>

#include "proto/json/keys.h"
#include "proto/json/nest.h"
#include "proto/json/value.h"
#include "server/daemon/settings/settings.h"

#define PRINTABLE_PATTERN "^[^\\u0000-\\u001f\\u007f-\\u009f]*$"
#define NAME_PATTERN "^[A-Za-z0-9_-]{1,32}$"
_Static_assert(ORR_NAME_SIZE == 33, "NAME_PATTERN states the length of a name.");

/* Leaves "properties" open; end_record closes both. */
static void begin_record(json_writer *json, const char *key) {
    json_begin_object(json, key);
    json_text(json, "type", "object");
    json_bool(json, "additionalProperties", false);
    json_begin_object(json, "properties");
}

static void end_record(json_writer *json) {
    json_end_object(json);
    json_end_object(json);
}

static void write_reference(json_writer *json, const char *key, const char *definition) {
    char pointer[2 * ORR_KEY_SIZE];
    snprintf(pointer, sizeof pointer, "#/definitions/%s", definition);
    json_begin_object(json, key);
    json_text(json, "$ref", pointer);
    json_end_object(json);
}

static void write_range(json_writer *json, const char *type, const orr_field *field) {
    json_text(json, "type", type);
    json_real(json, "minimum", field->min);
    json_real(json, "maximum", field->max);
}

static void write_array(json_writer *json, size_t length_min, size_t length_max) {
    json_text(json, "type", "array");
    json_int(json, "minItems", (int64_t)length_min);
    json_int(json, "maxItems", (int64_t)length_max);
}

static void write_text(json_writer *json, const orr_field *field) {
    if (!field->choices) {
        json_text(json, "type", "string");
        if (field->length_min > 0) json_int(json, "minLength", (int64_t)field->length_min);
        json_int(json, "maxLength", (int64_t)field->length_max);
        json_text(json, "pattern", strcmp(field->name, "default_room") == 0 ? "^$|" NAME_PATTERN : PRINTABLE_PATTERN);
        return;
    }
    json_begin_array(json, "enum");
    for (const char *const *choice = field->choices; *choice; choice++) json_text(json, NULL, *choice);
    json_end_array(json);
}

static void write_coordinate(json_writer *json, const char *key, const orr_field *field) {
    json_begin_object(json, key);
    write_range(json, "number", field);
    json_end_object(json);
}

static void write_point(json_writer *json, const orr_field *field) {
    json_begin_array(json, "anyOf");
    json_begin_object(json, NULL);
    write_array(json, 2, 2);
    write_coordinate(json, "items", field);
    json_end_object(json);

    begin_record(json, NULL);
    write_coordinate(json, "x", field);
    write_coordinate(json, "y", field);
    json_end_object(json);
    json_raw(json, "required", "[\"x\", \"y\"]");
    json_end_object(json);
    json_end_array(json);
}

/* Digits that are no more than 2^64 - 1: fewer of them, or the same up to one that is lower. */
static void write_bits_pattern(json_writer *json) {
    static const char most[] = "18446744073709551615";
    buffer pattern = {0};
    buffer_format(&pattern, "^(0x[0-9A-Fa-f]{1,16}|[0-9]{1,19}|%s", most);
    for (int i = 0; most[i]; i++)
        if (most[i] > '0') buffer_format(&pattern, "|%.*s[0-%c][0-9]{%d}", i, most, most[i] - 1, 19 - i);
    buffer_append_text(&pattern, ")$");
    json_text(json, "pattern", buffer_text(&pattern));
    buffer_free(&pattern);
}

static void write_bits(json_writer *json) {
    json_begin_array(json, "anyOf");
    json_raw(json, NULL, "{\"type\": \"integer\", \"minimum\": 0, \"maximum\": 18446744073709551615}");
    json_begin_object(json, NULL);
    json_text(json, "type", "string");
    write_bits_pattern(json);
    json_end_object(json);
    json_end_array(json);
}

static void write_list(json_writer *json, const orr_field *field) {
    write_array(json, field->length_min, field->length_max);
    if (field->type == ORR_SHAPES) {
        write_reference(json, "items", field->item->name);
        return;
    }
    json_begin_object(json, "items");
    if (field->type == ORR_POINTS) {
        write_point(json, field);
    } else if (field->type == ORR_TEXTS) {
        json_text(json, "type", "string");
    } else {
        write_range(json, "integer", field);
    }
    json_end_object(json);
}

static void write_field(json_writer *json, const char *key, const orr_field *field, orr_value initial) {
    json_begin_object(json, key);
    json_text(json, "description", field->doc);
    if (field->type == ORR_BOOL) {
        json_text(json, "type", "boolean");
    } else if (field->type == ORR_INT || field->type == ORR_REAL) {
        write_range(json, field->type == ORR_INT ? "integer" : "number", field);
    } else if (field->type == ORR_BITS) {
        write_bits(json);
    } else if (field->type == ORR_TEXT) {
        write_text(json, field);
    } else {
        write_list(json, field);
    }
    if (initial.type != ORR_NONE) json_write_value(json, "default", initial);
    json_end_object(json);
}

/* The section of the key at `index`, if that key is its first. Each named entry counts as a section. */
static bool section_begins(const orr_config *config, size_t index, char section[ORR_KEY_SIZE]) {
    char before[ORR_KEY_SIZE];
    orr_config_key(config, index, section);
    *strrchr(section, '.') = '\0';
    return index == 0 || (orr_config_key(config, index - 1, before) && !dotted_within(before, section));
}

static void write_section(json_writer *json, const char *name, const orr_config *config, const char *section) {
    begin_record(json, name);
    char key[ORR_KEY_SIZE];
    const orr_field *row;
    for (size_t i = 0; (row = orr_config_key(config, i, key)); i++)
        if (dotted_within(key, section))
            write_field(json, dotted_within(key, section), row, orr_config_get(config, key));
    json_end_object(json);
    if (keys_named_section(section)) json_int(json, "minProperties", 1);
    json_end_object(json);
}

/* Defines every section but the named ones; or, without `define`, refers to them all. */
static void write_sections(json_writer *json, const orr_config *config, bool define) {
    char section[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(config, i, section); i++) {
        if (!section_begins(config, i, section) || keys_named_section(section)) continue;
        if (define)
            write_section(json, section, config, section);
        else
            write_reference(json, section, section);
    }
    if (define) return;
    const orr_schema *named;
    for (size_t i = 0; (named = orr_named_section(i)); i++) write_reference(json, named->name, named->name);
    write_reference(json, "bots", "bots");
    write_reference(json, "mode", "mode");
    write_reference(json, "params", "params");
}

static void write_map(json_writer *json, const char *key, const char *description, const char *definition) {
    json_begin_object(json, key);
    json_text(json, "description", description);
    json_text(json, "type", "object");
    json_bool(json, "additionalProperties", false);
    json_begin_object(json, "patternProperties");
    write_reference(json, NAME_PATTERN, definition);
    end_record(json);
}

#define NO_POINTS(field) "\"" field "\": {\"type\": \"array\", \"maxItems\": 0}"
#define POLYGON(field) "\"" field "\": {\"type\": \"array\", \"minItems\": 3}"
#define ZERO(field) "\"" field "\": {\"const\": 0}"
#define SOME(field) "\"" field "\": {\"type\": \"number\", \"minimum\": 0.001}"
#define WALL "\"layer\": {\"const\": \"wall\"}"
#define NO_WALL "\"layer\": {\"not\": {\"const\": \"wall\"}}"
#define FORM(title, required, properties) \
    "{\"title\": \"" title "\", \"required\": [" required "], \"properties\": {" properties "}}"

/* The combinations of fields that add_terrain takes. */
static void write_shape_forms(json_writer *json) {
    static const char *const forms[] = {
        FORM("A hull", "\"verts\"",
             POLYGON("verts") ", " NO_WALL ", " NO_POINTS("outline") ", " ZERO("hx") ", " ZERO("hy")),
        FORM("An outline", "\"outline\"", POLYGON("outline") ", " NO_POINTS("verts") ", " ZERO("hx") ", " ZERO("hy")),
        FORM("A ball", "\"radius\"",
             SOME("radius") ", " NO_POINTS("verts") ", " NO_POINTS("outline") ", " ZERO("hx") ", " ZERO("hy")),
        FORM("A box", "\"layer\", \"hx\", \"hy\"",
             WALL ", " SOME("hx") ", " SOME("hy") ", " NO_POINTS("verts") ", " NO_POINTS("outline")),
    };
    json_begin_array(json, "anyOf");
    for (size_t i = 0; i < COUNT_OF(forms); i++) json_raw(json, NULL, forms[i]);
    json_end_array(json);
    json_raw(json, "if", FORM("A wall", "\"layer\"", WALL));
    json_raw(json, "then", "{\"properties\": {" ZERO("restitution") ", " ZERO("friction") "}}");
}

static void write_named_section(json_writer *json, const orr_config *config, const orr_schema *section) {
    char sample[ORR_KEY_SIZE];
    snprintf(sample, sizeof sample, "%s." SETTINGS_SAMPLE_NAME, section->name);
    write_map(json, section->name, section->doc, sample);
    write_section(json, sample, config, sample);
}

static void write_shape(json_writer *json, orr_command_type type) {
    const orr_schema *schema = orr_command_schema(type);
    orr_command defaults = orr_command_new(type);
    begin_record(json, schema->name);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        write_field(json, field->name, field, orr_command_get(&defaults, field));
    }
    json_end_object(json);
    if (type == ORR_CMD_ADD_TERRAIN)
        write_shape_forms(json);
    else
        json_raw(json, "anyOf",
                 "[" FORM("A circle", "\"radius\"", SOME("radius") ", " ZERO("hx") ", " ZERO("hy")) ", " FORM(
                     "A box", "\"hx\", \"hy\"", SOME("hx") ", " SOME("hy") ", " ZERO("radius")) "]");
    json_end_object(json);
}

static void write_server(json_writer *json) {
    server_settings defaults = server_settings_default();
    begin_record(json, "server");
    const orr_field *row;
    for (size_t i = 0; (row = server_setting_at(i)); i++)
        write_field(json, row->name, row, server_settings_get(&defaults, row));
    end_record(json);
}

static void write_mode(json_writer *json) {
    json_begin_object(json, "mode");
    json_text(json, "description", "The game mode: a Lua file, the name of a shipped one, or empty for none.");
    json_text(json, "type", "string");
    json_end_object(json);
    write_map(json, "params", "The mode's own tunables, by name.", "param");
    json_raw(json, "param", "{\"anyOf\": [{\"type\": \"number\"}, {\"type\": \"boolean\"}, {\"type\": \"string\"}]}");
}

static void write_definitions(json_writer *json, const orr_config *config) {
    json_begin_object(json, "definitions");
    write_sections(json, config, true);
    write_shape(json, ORR_CMD_ADD_TERRAIN);
    write_shape(json, ORR_CMD_ADD_ZONE);
    for (size_t i = 0; orr_named_section(i); i++) write_named_section(json, config, orr_named_section(i));
    write_field(json, "bots", &settings_bots_field, (orr_value){.type = ORR_INT});
    write_mode(json);
    begin_record(json, "room");
    write_sections(json, config, false);
    write_field(json, "copies", &settings_copies_field, (orr_value){.type = ORR_INT, .integer = 1});
    write_field(json, "listed", &settings_listed_field, (orr_value){.type = ORR_BOOL, .boolean = true});
    end_record(json);
    json_end_object(json);
}

orr_config *settings_sample_config(void) {
    orr_config *config = orr_config_create();
    const orr_schema *section;
    for (size_t i = 0; (section = orr_named_section(i)); i++) {
        const orr_field *number = orr_schema_field(section, 0);
        for (size_t next = 1; number->type != ORR_REAL && number->type != ORR_INT; next++)
            number = orr_schema_field(section, next);
        char key[ORR_KEY_SIZE];
        snprintf(key, sizeof key, "%s." SETTINGS_SAMPLE_NAME ".%s", section->name, number->name);
        orr_config_set(config, key, (orr_value){.type = ORR_REAL, .real = number->initial}, NULL);
    }
    return config;
}

void settings_write_schema(json_writer *json) {
    orr_config *config = settings_sample_config();
    json_begin_object(json, NULL);
    json_text(json, "$schema", "http://json-schema.org/draft-07/schema#");
    json_text(json, "title", "Orrery config");
    json_text(json, "type", "object");
    json_bool(json, "additionalProperties", false);
    json_begin_object(json, "properties");
    json_raw(json, "$schema", "{\"type\": \"string\"}");
    write_sections(json, config, false);
    write_server(json);
    write_map(json, "rooms", "Rooms by name, each with what it changes.", "room");
    json_end_object(json);
    write_definitions(json, config);
    json_end_object(json);
    orr_config_destroy(config);
}
