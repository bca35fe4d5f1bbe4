/* Prints the reference pages from the tables, for scripts/generate-docs. It is not installed. */
#include <stdio.h>

#include "proto/json/dump.h"
#include "proto/json/keys.h"
#include "proto/json/nest.h"
#include "proto/json/value.h"
#include "server/daemon/settings/schema.h"
#include "server/daemon/settings/settings.h"
#include "server/tools/reference/mode_api.h"

#define GENERATED "<!-- " GENERATED_BY " -->\n\n"

static const char *const type_names[] = {
    [ORR_BOOL] = "true or false",
    [ORR_INT] = "integer",
    [ORR_REAL] = "number",
    [ORR_BITS] = "64-bit integer",
    [ORR_TEXT] = "text",
    [ORR_INTS] = "integers",
    [ORR_POINTS] = "`[x, y]` points",
    [ORR_SHAPES] = "objects",
    [ORR_TEXTS] = "texts",
    [ORR_TABLE] = "table",
    [ORR_SCORES] = "`{ship, score}` objects",
    [ORR_ANY] = "as for the tunable",
};

static void print_value(orr_value value) {
    buffer text = {0};
    json_write_value(&(json_writer){.out = &text, .spread = 1}, NULL, value);
    if (value.type != ORR_NONE) printf("`%s`", buffer_text(&text));
    buffer_free(&text);
}

static void print_type(const orr_field *field) {
    if (!field->choices) fputs(type_names[field->type], stdout);
    for (const char *const *choice = field->choices; choice && *choice; choice++)
        printf("%s`%s`", choice == field->choices ? "" : ", ", *choice);
}

static void print_allowed(const orr_field *field) {
    orr_type type = field->type;
    if (type == ORR_INTS || type == ORR_POINTS || type == ORR_SHAPES || type == ORR_TEXTS) {
        if (field->length_min < field->length_max) printf("%zu to ", field->length_min);
        printf("%zu ", field->length_max);
    }
    if (type == ORR_SHAPES) printf("`%s` ", field->item->name);
    print_type(field);
    if (type == ORR_INT || type == ORR_REAL || type == ORR_INTS || type == ORR_POINTS)
        printf(", %.16g to %.16g", field->min, field->max);
    if (type == ORR_TEXT && !field->choices) printf(", up to %zu bytes", field->length_max);
    if (type == ORR_TABLE) printf(", up to %d bytes as msgpack", ORR_TABLE_BYTES_MAX);
    if (type == ORR_TEXTS) printf(", each up to %.0f bytes", field->max);
}

/* ---- config.md ---- */

static void begin_settings(const char *section, const char *about) {
    printf("\n## `%s`\n\n%s| Key | Default | Allowed | Applies | Meaning |\n|---|---|---|---|---|\n", section, about);
}

static void print_setting(const char *name, const orr_field *field, orr_value initial) {
    static const char *const timings[] = {[ORR_LIVE] = "live", [ORR_NEXT_ROUND] = "next round", [ORR_FIXED] = "fixed"};
    printf("| `%s` | ", name);
    print_value(initial);
    fputs(" | ", stdout);
    print_allowed(field);
    printf(" | %s | %s |\n", timings[field->timing], field->doc);
}

static void print_tunables(const orr_config *config) {
    char key[ORR_KEY_SIZE], section[ORR_KEY_SIZE] = "";
    const orr_field *row;
    for (size_t i = 0; (row = orr_config_key(config, i, key)); i++) {
        const orr_schema *named = keys_named_section(key);
        if (named && !strstr(key, "." SETTINGS_SAMPLE_NAME)) continue;
        if (!*section || !dotted_within(key, section)) {
            snprintf(section, sizeof section, "%.*s", (int)(strrchr(key, '.') - key), key);
            begin_settings(section, named ? "A new name makes a new entry, with these defaults.\n\n" : "");
        }
        print_setting(dotted_within(key, section), row, orr_config_get(config, key));
    }
}

static void print_built_in_emitters(void) {
    orr_config *config = orr_config_create();
    fputs("\nThese are built in; `orrery config` prints their values.\n\n| Emitter | Event |\n|---|---|\n", stdout);
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(config, i, key); i++) {
        const char *name = dotted_within(key, "emitters"), *field = strrchr(key, '.');
        if (name && strcmp(field, ".event") == 0)
            printf("| `%.*s` | `%s` |\n", (int)(field - name), name, orr_config_get(config, key).text);
    }
    orr_config_destroy(config);
}

static void print_config_page(void) {
    fputs("# Config reference\n\n" GENERATED
          "Every key of a config file. [Configuring](configuring.md) covers the file's syntax, flags and rooms.\n"
          "A change to a *live* key applies at once, to a *next round* key when the next level is made, and a *fixed*\n"
          "key holds for the life of the world, or in `server` until a restart.\n",
          stdout);
    orr_config *config = settings_sample_config();
    print_tunables(config);
    orr_config_destroy(config);
    print_built_in_emitters();

    begin_settings("bots", "At the top of the file, or in an entry of `rooms`.\n\n");
    print_setting(settings_bots_field.name, &settings_bots_field, (orr_value){.type = ORR_INT});
    begin_settings(
        "rooms", "Each entry opens a [room](operating.md#rooms), and may hold tunables, `bots`, `mode` and these.\n\n");
    print_setting(settings_copies_field.name, &settings_copies_field, (orr_value){.type = ORR_INT, .integer = 1});
    print_setting(settings_listed_field.name, &settings_listed_field, (orr_value){.type = ORR_BOOL, .boolean = true});
    begin_settings("server", "How `orrery serve` runs. None of it is logged or hashed.\n\n");
    server_settings defaults = server_settings_default();
    const orr_field *row;
    for (size_t i = 0; (row = server_setting_at(i)); i++)
        print_setting(row->name, row, server_settings_get(&defaults, row));
}

/* ---- commands.md ---- */

static void print_command(orr_command_type type, const orr_schema *schema) {
    orr_command defaults = orr_command_new(type);
    printf("\n### `%s`\n\n%s\n", schema->name, schema->doc);
    if (schema->field_count) fputs("\n| Field | Default | Allowed | Meaning |\n|---|---|---|---|\n", stdout);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        printf("| `%s` | ", field->name);
        if (field->required)
            fputs("required", stdout);
        else
            print_value(orr_command_get(&defaults, field));
        fputs(" | ", stdout);
        print_allowed(field);
        printf(" | %s |\n", field->doc);
    }
}

/* Neighbours with one type and one meaning, such as x and y, share a row. */
static void print_fields(const orr_schema *schema) {
    fputs("\n| Field | Type | Meaning |\n|---|---|---|\n", stdout);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i), *next;
        printf("| `%s`", field->name);
        for (; (next = orr_schema_field(schema, i + 1)) && next->type == field->type && !strcmp(next->doc, field->doc);
             i++)
            printf(", `%s`", next->name);
        fputs(" | ", stdout);
        print_type(field);
        printf(" | %s |\n", field->doc);
    }
}

static void print_state(void) {
    fputs("\n## State\n\nThe members of a dump.\n", stdout);
    const orr_schema *table;
    for (size_t i = 0; (table = orr_state_schema(i)); i++) {
        if (i == 0)
            printf("\n### Top level\n\n%s\n", table->doc);
        else
            printf("\n### `%s%s`\n\n%s\n", table->name, table->single ? "" : "[]", table->doc);
        print_fields(table);
    }
    fputs("\n### Read-only\n\nThese follow from the state, and are passed over when a dump is read.\n\n"
          "| Field | Type | Meaning |\n|---|---|---|\n",
          stdout);
    for (const dump_extra *extra = dump_extras; extra->name; extra++)
        printf("| `%s` | %s | %s |\n", extra->name, type_names[extra->type], extra->doc);
}

static void print_commands_page(void) {
    fputs("# Commands, events and state\n\n" GENERATED
          "The vocabulary of [scripts](scripts.md), exported logs, dumps and the control socket.\n\n"
          "## Commands\n\nEach is an object with `cmd` and its fields. An empty default depends on the world.\n",
          stdout);
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++) print_command(type, schema);
    fputs("\n## Events\n\nEach is an object with `tick`, `event` and its fields.\n", stdout);
    for (orr_event_type type = 0; (schema = orr_event_schema(type)); type++) {
        printf("\n### `%s` event\n\n%s\n", schema->name, schema->doc);
        print_fields(schema);
    }
    print_state();
}

int main(int argc, char **argv) {
    const char *page = argc == 2 ? argv[1] : "";
    if (strcmp(page, "config") == 0) {
        print_config_page();
    } else if (strcmp(page, "commands") == 0) {
        print_commands_page();
    } else if (strcmp(page, "mode") == 0) {
        print_mode_page();
    } else if (strcmp(page, "lua") == 0) {
        print_mode_definitions();
    } else {
        fputs("Usage: orrery-reference config|commands|mode|lua\n", stderr);
        return 2;
    }
    return fflush(stdout) == 0 ? 0 : 3;
}
