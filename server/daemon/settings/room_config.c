#include "server/daemon/settings/room_config.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "host/file.h"
#include "proto/json/nest.h"
#include "server/game/content/content.h"
#include "server/game/files/restore.h"
#include "server/game/mode/load.h"

const char *const room_origin_names[] = {"config", "ctl", "join", "copy", NULL};

bool room_config_choose_mode(room_config *self, const char *given, problems *found) {
    /* A restart may have another working folder. */
    char *whole = mode_is_name(given) || given[0] == '/' ? NULL : realpath(given, NULL);
    self->own_mode_name = whole ? whole : mem_text(given);
    return mode_choice_make(&self->own_mode, self->own_mode_name, NULL, found);
}

static mode_code *choose_mode(const room_config *self, const settings *from, const char *room) {
    if (!self->own_mode.made) return settings_mode(from, room);
    /* A room that is being created has just read its file. */
    for (size_t i = 0; self->resolved && i < from->created_mode_count; i++) {
        mode_code *read_again = from->created_modes[i].code;
        if (read_again && strcmp(read_again->given, self->own_mode_name) == 0) return read_again;
    }
    return self->own_mode.code;
}

bool room_config_has_own_content(const room_config *self) {
    return self->own_mode.made || content_is_mentioned(&self->own);
}

bool room_config_load_content(room_config *self, const settings *from, const char *room, problems *found) {
    if (!room_config_has_own_content(self)) return true;
    content_anchor(&self->own);
    return settings_load_own_content(from, room, choose_mode(self, from, room), &self->own, &self->own_content, found);
}

static const overrides *choose_own_content(const room_config *self, const settings *from, const char *room) {
    for (size_t i = 0; self->resolved && i < from->created_content_count; i++)
        if (strcmp(from->created_content[i].room, room) == 0) return &from->created_content[i].loaded;
    return &self->own_content;
}

/* A copy keeps its original's settings even if the config now allows no copies. Its name alone would not say so. */
static const char *entry_name(const room_config *self, const settings *from, const char *room,
                              char name[ORR_NAME_SIZE]) {
    const char *dash = strrchr(room, '-');
    if (self->origin != ROOM_COPY || !dash || settings_room(from, room)) return room;
    snprintf(name, ORR_NAME_SIZE, "%.*s", (int)(dash - room), room);
    return name;
}

bool room_config_resolve(const room_config *self, const settings *from, const char *room, config_change *plan,
                         orr_error *error) {
    char original[ORR_NAME_SIZE];
    room = entry_name(self, from, room, original);
    mode_code *mode = mode_code_hold(choose_mode(self, from, room));
    overrides own = {0};
    overrides_merge(&own, &self->own);
    const overrides *content = room_config_has_own_content(self) ? &own : NULL;
    if (content) overrides_merge(&own, choose_own_content(self, from, room));
    *plan = (config_change){.config = settings_config_with(from, room, mode, content),
                            .mode = mode,
                            .bots = self->own_bots >= 0 ? self->own_bots : settings_bots(from, room)};
    problems found = {0};
    if (!self->resolved) settings_check_params(NULL, &self->own, mode, &found); /* Later code may drop one. */
    overrides_apply(&own, plan->config, &found);
    overrides_free(&own);
    plan->manifest = manifest_of(plan->config);
    return problems_conclude(&found, error);
}

void room_config_name_game(const orr_config *config, const mode_code *mode, char game[GAME_ID_SIZE]) {
    orr_value id = orr_config_get(config, "game.id");
    const char *name = id.type == ORR_TEXT && id.text[0] ? id.text : mode ? mode_code_name(mode) : "";
    size_t length = strlen(name) - (path_ends_with(name, ".lua") ? strlen(".lua") : 0);
    snprintf(game, GAME_ID_SIZE, "%.*s", (int)length, name);
}

static bool check_game(const room_config *self, config_change *plan, orr_error *error) {
    char game[GAME_ID_SIZE];
    room_config_name_game(plan->config, plan->mode, game);
    plan->needs_new_match = strcmp(game, self->game) != 0;
    return !plan->needs_new_match || FAIL(error, "the match belongs to the game '%s', and not to '%s'",
                                          self->game[0] ? self->game : "built-in", game[0] ? game : "built-in");
}

/* A round under older rules ends as it began, but for what the operator gives. Today's defaults and the config of
 * today's mode were written for today's rules. */
static void hold_back(const room_config *self, const settings *from, const char *room, const orr_config *before,
                      const orr_config *running, config_change *plan) {
    char original[ORR_NAME_SIZE], key[ORR_KEY_SIZE];
    overrides given = {0};
    settings_overrides(from, entry_name(self, from, room, original), &given);
    overrides_merge(&given, &self->own);
    plan->coming = plan->config;
    plan->config = orr_config_clone(before);
    const orr_field *field;
    for (size_t i = 0; (field = orr_config_key(plan->coming, i, key)); i++) {
        orr_value value = orr_config_get(plan->coming, key);
        if ((field->timing == ORR_FIXED || overrides_find(&given, key)) && orr_config_allows(running, key, value))
            orr_config_set(plan->config, key, value, &(orr_error){0});
    }
    overrides_free(&given);
}

static bool has_map(const orr_config *config) {
    return orr_config_get(config, "map.levels").count > 0;
}

static bool list_changes(const orr_config *before, config_change *plan, const orr_config *running, overrides *changes,
                         orr_error *error) {
    const orr_config *after = plan->config;
    char key[ORR_KEY_SIZE];
    const orr_field *field;
    for (size_t i = 0; (field = orr_config_key(after, i, key)); i++) {
        if (strcmp(key, "game.id") == 0) continue; /* A game may gain the id that it was known by. */
        orr_value value = orr_config_get(after, key);
        if (!orr_config_allows(running, key, value)) continue;                           /* It waits for upgrade.c. */
        bool size = strcmp(key, "world.width") == 0 || strcmp(key, "world.height") == 0; /* A map sets these. */
        if (size && has_map(after)) continue;
        if (!(size && has_map(running)) && orr_value_equal(value, orr_config_get(before, key))) continue;
        if (orr_value_equal(value, orr_config_get(running, key))) continue;
        plan->needs_new_match = field->timing == ORR_FIXED;
        if (plan->needs_new_match) return FAIL(error, "%s is fixed for the life of a match", key);
        overrides_put(changes, key, value, (place){0});
    }
    return true;
}

/* No command deletes an emitter, so one that has gone from the settings is left with no particles. */
static void silence_removed_emitters(const orr_config *before, const orr_config *after, overrides *changes) {
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; orr_config_key(before, i, key); i++)
        if (dotted_within(key, "emitters") && orr_config_get(after, key).type == ORR_NONE &&
            strcmp(strrchr(key, '.'), ".count") == 0)
            overrides_put(changes, key, (orr_value){.type = ORR_INT, .integer = 0}, (place){0});
}

/* A world checks each `set` by itself, so a minimum that rises past the old maximum must wait for the new one. Most
 * fields of a new sprite are at their defaults, and need none. Uses up `changes`. */
static bool order_changes(overrides *changes, const orr_config *running, overrides *ordered, orr_error *error) {
    orr_config *config = orr_config_clone(running);
    for (size_t tried = SIZE_MAX; changes->count > 0 && changes->count < tried;) {
        tried = changes->count;
        changes->count = 0;
        for (const override *change = changes->items; change < changes->items + tried; change++) {
            if (orr_tunable(change->key)->cosmetic &&
                orr_value_equal(change->value, orr_config_get(config, change->key)))
                continue;
            if (orr_config_change(config, change->key, change->value, error))
                overrides_put(ordered, change->key, change->value, change->place);
            else
                changes->items[changes->count++] = *change;
        }
    }
    orr_config_destroy(config);
    return changes->count == 0;
}

bool room_config_plan(const room_config *self, const settings *from, const char *room, const orr_config *running,
                      config_change *plan, orr_error *error) {
    const orr_config *before = self->resolved ? self->resolved : running;
    overrides changes = {0};
    bool planned = room_config_resolve(self, from, room, plan, error) && check_game(self, plan, error);
    if (planned && orr_config_revision(running) < orr_rules_revision())
        hold_back(self, from, room, before, running, plan);
    planned = planned && list_changes(before, plan, running, &changes, error);
    if (planned) silence_removed_emitters(before, plan->config, &changes);
    planned = planned && order_changes(&changes, running, &plan->sets, error);
    overrides_free(&changes);
    return planned;
}

void config_change_free(config_change *plan) {
    if (plan->config) orr_config_destroy(plan->config);
    if (plan->coming) orr_config_destroy(plan->coming);
    mode_code_release(plan->mode);
    blob_release(plan->manifest);
    overrides_free(&plan->sets);
    *plan = (config_change){0};
}

void room_config_write_notes(const room_config *self, int64_t live_bots, json_writer *json) {
    json_text(json, "origin", room_origin_names[self->origin]);
    if (self->opener.hash[0]) json_text(json, "opener", self->opener.hash);
    if (self->listed) json_bool(json, "listed", true);
    json_int(json, "bots", self->bots);
    json_int(json, "live_bots", live_bots);
    if (self->own_bots >= 0) json_int(json, "own_bots", self->own_bots);
    if (self->own_mode_name) json_text(json, "own_mode", self->own_mode_name);
    json_text(json, "game", self->game);
    if (self->was_configured) json_bool(json, "was_configured", true);
    if (self->paused) json_bool(json, "paused", true);
    json_begin_object(json, "own");
    json_write_overrides(json, &self->own);
    json_end_object(json);
    json_bool(json, "lists_directed", true);
}

bool room_config_read_notes(const char *text, room_config *self, int64_t *live_bots, orr_error *error) {
    arena memory = {0};
    problems found = {0};
    const json_node *notes = json_parse(text, strlen(text), NULL, &memory, &found);
    const json_node *origin = json_member(notes, "origin"), *own = json_member(notes, "own");
    if (origin && origin->type == JSON_TEXT) self->origin = (room_origin)choice_index(room_origin_names, origin->text);
    const json_node *opener = json_member(notes, "opener");
    if (opener && opener->type == JSON_TEXT) snprintf(self->opener.hash, sizeof self->opener.hash, "%s", opener->text);
    self->listed = json_member(notes, "listed") != NULL;
    settings_read_bots(notes, "bots", &self->bots, &found);
    settings_read_bots(notes, "live_bots", live_bots, &found);
    settings_read_bots(notes, "own_bots", &self->own_bots, &found);
    self->directed_unlisted = !json_member(notes, "lists_directed");
    const json_node *mode = json_member(notes, "own_mode"), *game = json_member(notes, "game");
    if (mode && mode->type == JSON_TEXT) self->own_mode_name = mem_text(mode->text);
    self->knows_game = game && game->type == JSON_TEXT;
    if (self->knows_game) snprintf(self->game, sizeof self->game, "%s", game->text);
    self->was_configured = self->origin == ROOM_CONFIGURED || json_member(notes, "was_configured");
    self->paused = json_member(notes, "paused") != NULL;
    if (own) json_read_config(own, NULL, &self->own, &found);
    arena_free(&memory);
    return problems_conclude(&found, error);
}

void room_config_free(room_config *self) {
    overrides_free(&self->own);
    overrides_free(&self->own_content);
    mode_choice_free(&self->own_mode);
    free(self->own_mode_name);
    self->own_mode_name = NULL;
    if (self->resolved) orr_config_destroy(self->resolved);
    if (self->coming) orr_config_destroy(self->coming);
    self->resolved = self->coming = NULL;
    blob_release(self->manifest);
    self->manifest = NULL;
}
