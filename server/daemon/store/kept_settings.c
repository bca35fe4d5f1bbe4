#include "server/daemon/store/kept_settings.h"

#include "base/error.h"
#include "proto/json/config.h"

char *kept_settings_encode(const orr_config *settings, const char *notes) {
    buffer text = {0};
    json_writer json = {.out = &text, .spread = 3};
    json_begin_object(&json, NULL);
    json_text(&json, "notes", notes ? notes : "");
    json_begin_object(&json, "config");
    json_write_config(&json, settings);
    json_end_object(&json);
    json_end_object(&json);
    json_end_line(&json);
    buffer_text(&text);
    return (char *)text.data;
}

bool kept_settings_decode(const buffer *text, const char *path, orr_config **settings, char **notes, orr_error *error) {
    arena arena = {0};
    problems problems = {0};
    overrides values = {0};
    orr_config *config = orr_config_create();

    const json_node *root = json_parse(text->data, text->size, path, &arena, &problems);
    const json_node *config_node = json_member(root, "config");
    const json_node *notes_node = json_member(root, "notes");
    bool complete = config_node && notes_node && notes_node->type == JSON_TEXT;
    if (complete && json_read_config(config_node, NULL, &values, &problems))
        overrides_apply(&values, config, &problems);
    if (!complete && problems.count == 0) problems_add(&problems, (place){path}, "'config' or 'notes' is missing");

    bool decoded = complete && problems.count == 0;
    if (decoded) {
        *settings = config;
        *notes = mem_text(notes_node->text);
    } else {
        problems_to_error(&problems, error);
        orr_config_destroy(config);
    }
    overrides_free(&values);
    problems_free(&problems);
    arena_free(&arena);
    return decoded;
}
