#include "server/tools/cli/ctl_words.h"

#include <stdlib.h>

#include "proto/json/value.h"
#include "server/daemon/control/admin_commands.h"
#include "server/game/mode/load.h"

typedef struct translation {
    const char *command, *room;
    json_writer json;
    overrides tunables;
    arena memory;
    problems *problems;
} translation;

/* NULL past the last, and for an unknown command, which the server will refuse. */
static const orr_field *field_at(const char *command, size_t index) {
    orr_command_type type;
    if (orr_command_find(command, &type)) return orr_schema_field(orr_command_schema(type), index);
    const admin_command *kind = admin_command_find(command);
    return kind && index < ADMIN_FIELDS_MAX && kind->fields[index].name ? &kind->fields[index] : NULL;
}

static const orr_field *find_field(const char *command, const char *name) {
    const orr_field *field;
    for (size_t i = 0; (field = field_at(command, i)); i++)
        if (strcmp(field->name, name) == 0) return field;
    return NULL;
}

/* The field that a word without a key is for: the first that is required, or else the first. */
static const orr_field *main_field(const char *command) {
    const orr_field *field;
    for (size_t i = 0; (field = field_at(command, i)); i++)
        if (field->required) return field;
    return field_at(command, 0);
}

static void write_list(json_writer *json, const char *key, char *items) {
    json_begin_array(json, key);
    for (const char *item; (item = strsep(&items, ","));) json_text(json, NULL, item);
    json_end_array(json);
}

/* A word is JSON if it reads as JSON and its field is not text. The server does the checking. */
static void write_word(translation *self, const char *key, const char *word) {
    const orr_field *field = find_field(self->command, key);
    if (strcmp(key, "events") == 0 && word[0] != '[') {
        write_list(&self->json, key, arena_text(&self->memory, word, strlen(word)));
        return;
    }
    /* The server has another working folder. */
    char *whole = field && strcmp(key, "mode") == 0 && !mode_is_name(word) ? realpath(word, NULL) : NULL;
    if (whole) word = arena_text(&self->memory, whole, strlen(whole));
    free(whole);
    bool is_text = (field && field->type == ORR_TEXT) || strcmp(key, "text") == 0 || strcmp(key, "room") == 0;
    problems ignored = {0};
    const json_node *value = is_text ? NULL : json_parse(word, strlen(word), NULL, &self->memory, &ignored);
    if (value && ignored.count == 0)
        json_write_node(&self->json, key, value);
    else
        json_text(&self->json, key, word);
    problems_free(&ignored);
}

static void add_tunable(translation *self, const char *key, const char *word) {
    if (strncmp(key, "server.", strlen("server.")) == 0) {
        problems_add(self->problems, (place){0}, "%s is no tunable: change it in the config file, and reload", key);
        return;
    }
    const orr_field *field = json_find_tunable(key, (place){0}, self->problems);
    orr_value value;
    if (field && json_read_word(word, (place){0}, field, key, &self->memory, &value, self->problems))
        overrides_put(&self->tunables, key, value, (place){0});
}

static void take_word(translation *self, const char *word, bool first) {
    size_t key_length = strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-");
    if (key_length == 0 || word[key_length] != '=') {
        const orr_field *field = first ? main_field(self->command) : NULL;
        if (field)
            write_word(self, field->name, word);
        else
            problems_add(self->problems, (place){0}, "'%s' should be key=value; see `orrery ctl help`", word);
        return;
    }
    const char *key = arena_text(&self->memory, word, key_length);
    bool takes_tunables = strcmp(self->command, "set") == 0 || strcmp(self->command, "create") == 0;
    if (takes_tunables && strchr(key, '.'))
        add_tunable(self, key, word + key_length + 1);
    else
        write_word(self, key, word + key_length + 1);
}

static void begin_request(translation *self) {
    json_begin_object(&self->json, NULL);
    json_text(&self->json, "cmd", self->command);
    if (self->room) json_text(&self->json, "room", self->room);
}

static void end_request(translation *self) {
    json_end_object(&self->json);
    json_end_line(&self->json);
}

static void write_tunables(translation *self) {
    if (self->tunables.count == 0) return;
    if (strcmp(self->command, "create") == 0) {
        json_begin_object(&self->json, "config");
        json_write_overrides(&self->json, &self->tunables);
        json_end_object(&self->json);
        return;
    }
    for (size_t i = 0; i < self->tunables.count; i++) {
        if (i > 0) {
            end_request(self);
            begin_request(self);
        }
        json_text(&self->json, "key", self->tunables.items[i].key);
        json_write_value(&self->json, "value", self->tunables.items[i].value);
    }
}

bool ctl_words_to_requests(char *const *words, size_t count, const char *room_name, buffer *out, problems *found) {
    translation self = {.command = words[0], .room = room_name, .json = {.out = out}, .problems = found};
    begin_request(&self);
    for (size_t i = 1; i < count; i++) take_word(&self, words[i], i == 1);
    write_tunables(&self);
    end_request(&self);
    overrides_free(&self.tunables);
    arena_free(&self.memory);
    return found->count == 0;
}

static void describe(buffer *out, const char *command, const char *doc) {
    buffer_format(out, "  %s", command);
    const orr_field *field;
    for (size_t i = 0; (field = field_at(command, i)); i++)
        buffer_format(out, field->required ? " %s=" : " [%s=]", field->name);
    buffer_format(out, "\n      %s\n", doc);
}

void ctl_words_help(buffer *out) {
    buffer_append_text(out, "Admin commands:\n");
    for (size_t i = 0; admin_command_at(i); i++) describe(out, admin_command_at(i)->name, admin_command_at(i)->doc);
    buffer_append_text(out, "\nWorld commands:\n");
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++)
        describe(out, schema->name, schema->doc);
    buffer_append_text(out, "\nThe first key may be left out, as in `step 10`. `set` and `create` take tunables as\n"
                            "section.key=value. With `-` for a command, JSON Lines are read from standard input.\n");
}

void ctl_words_suggest(const suggestions *offer) {
    for (size_t i = 0; admin_command_at(i); i++)
        cli_suggest(offer, admin_command_at(i)->name, admin_command_at(i)->doc);
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++)
        cli_suggest(offer, schema->name, schema->doc);
}
