#include "sim/art_check.h"

#include <stdio.h>

#include "base/nearest.h"
#include "sim/support/refusal.h"
#include "sim/tables/actor_types.h"
#include "sim/tables/art.h"
#include "sim/tables/bodies.h"

static const char *const panel_names[] = {ORR_PANEL_NAMES, NULL};

static bool check_shapes(const orr_config *config, const char *key, const orr_field *row, orr_value shapes,
                         orr_error *error) {
    const orr_field *sprite = orr_schema_find(row->item, "sprite");
    orr_error cause;
    for (size_t i = 0; i < shapes.count; i++) {
        if (row->item_type == ORR_CMD_ADD_TERRAIN && *shapes.shapes[i].add_terrain.trace)
            return REFUSE(error, key, "%s[%zu]: " TRACE_REFUSAL, key, i);
        if (!sprite_check(config, "sprite", orr_command_get(&shapes.shapes[i], sprite).text, &cause))
            return REFUSE(error, key, "%s[%zu]: %s", key, i, cause.message);
    }
    return true;
}

static bool check_panels(const orr_config *config, const char *key, orr_error *error) {
    for (size_t i = 0; i < config->game.panels.count; i++) {
        nearest search = {.wanted = config->game.panels.items[i]};
        const char *const *panel = panel_names;
        for (; *panel && strcmp(*panel, search.wanted) != 0; panel++) nearest_offer(&search, *panel);
        if (!*panel) return REFUSE(error, key, "%s has \"%s\", which is no panel%s", key, search.wanted, search.hint);
    }
    return true;
}

/* A sound that names what its event does not have would never be heard. */
static bool check_filter(const orr_config *config, const char *key, const orr_field *row, const char *name,
                         orr_error *error) {
    if (!*name) return true;
    bool of_ability = strcmp(row->name, "ability") == 0;
    if (of_ability ? !button_check(config, 0, key, name, error)
                   : !named_check(config, &actor_section, key, name, error))
        return false;
    char entry[ORR_NAME_SIZE];
    snprintf(entry, sizeof entry, "%.*s", (int)(strlen(key) - strlen(row->name) - strlen("sounds..")),
             key + strlen("sounds."));
    orr_sound sound = {.event = ""};
    orr_sound_at(config, named_find(config, &sound_section, entry), &sound);
    const char *event = sound.event;
    for (orr_event_type type = 0; orr_event_schema(type); type++)
        if (strcmp(orr_event_schema(type)->name, event) == 0 && orr_schema_find(orr_event_schema(type), row->name))
            return true;
    return REFUSE(error, key, "%s is set, but sounds.%s.event is %s, which has no %s; choose one that has, such as %s",
                  key, entry, event, row->name, of_ability ? "use or hit" : "actor_died or touch");
}

bool art_check(const orr_config *config, const char *key, const orr_field *row, orr_value value, orr_error *error) {
    if (row->type == ORR_SHAPES) return check_shapes(config, key, row, value, error);
    size_t length = strlen(key);
    if (row->type == ORR_TEXT &&
        (strcmp(key + length - strlen("sprite"), "sprite") == 0 || strcmp(key, "game.background") == 0))
        return sprite_check(config, key, value.text, error);
    if (strcmp(key, "game.music") == 0)
        return !*config->game.music || named_check(config, &sound_section, key, config->game.music, error);
    if (strcmp(key, "game.panels") == 0) return check_panels(config, key, error);
    if (strcmp(key, "game.background_color") == 0)
        return config->game.background_color.count % 3 == 0 || REFUSE(error, key, "%s needs red, green and blue", key);
    if (row == &sprite_section.schema.fields->info || row == &sound_section.schema.fields->info)
        return *value.text || REFUSE(error, key, "%.*s has no file", (int)(length - strlen(".file")), key);
    const orr_schema *sound = &sound_section.schema.info;
    bool filters = row == orr_schema_find(sound, "ability") || row == orr_schema_find(sound, "type");
    return !filters || check_filter(config, key, row, value.text, error);
}
