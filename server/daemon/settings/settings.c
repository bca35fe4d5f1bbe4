#include "server/daemon/settings/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/nearest.h"
#include "host/file.h"
#include "host/ip.h"
#include "proto/json/nest.h"
#include "proto/json/notes.h"
#include "proto/json/value.h"
#include "server/game/art/art.h"
#include "server/game/bots/bots.h"
#include "server/game/content/content.h"

const orr_field settings_bots_field = {
    .name = "bots", .doc = "Bots that play in the room.", .type = ORR_INT, .max = BOTS_MAX};

const orr_field settings_copies_field = {
    .name = "copies",
    .doc = "How many copies of the room may be open, itself included. The others open as players need them.",
    .type = ORR_INT,
    .initial = 1,
    .min = 1,
    .max = SETTINGS_ROOMS_MAX};
const orr_field settings_listed_field = {
    .name = "listed", .doc = "Whether the list of rooms shows it.", .type = ORR_BOOL, .initial = 1, .max = 1};

settings settings_default(void) {
    return (settings){.flag_bots = -1, .server = server_settings_default()};
}

void settings_free(settings *settings) {
    overrides_free(&settings->file);
    overrides_free(&settings->flags);
    overrides_free(&settings->content.loaded);
    mode_choice_free(&settings->file_mode);
    mode_choice_free(&settings->flag_mode);
    for (size_t i = 0; i < settings->created_mode_count; i++) mode_choice_free(&settings->created_modes[i]);
    free(settings->created_modes);
    for (size_t i = 0; i < settings->created_content_count; i++) overrides_free(&settings->created_content[i].loaded);
    free(settings->created_content);
    for (size_t i = 0; i < settings->room_count; i++) {
        overrides_free(&settings->rooms[i].world);
        overrides_free(&settings->rooms[i].content.loaded);
        mode_choice_free(&settings->rooms[i].mode);
    }
    free(settings->rooms);
    *settings = settings_default();
}

bool settings_check_room_name(const char *name, orr_error *error) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return (length > 0 && length < ORR_NAME_SIZE && !name[length]) ||
           FAIL(error, "a room's name is 1 to %d letters, digits, '-' and '_'", ORR_NAME_SIZE - 1);
}

/* ---- Reading ---- */

static const orr_field *find_server_row(const char *name, place place, problems *problems) {
    const orr_field *row = server_setting_find(name);
    if (row) return row;
    nearest search = {.wanted = name};
    for (size_t i = 0; (row = server_setting_at(i)); i++) nearest_offer(&search, row->name);
    if (strcmp(name, settings_bots_field.name) == 0) strcpy(search.hint, "; \"bots\" goes outside the server section");
    problems_add(problems, place, "unknown key 'server.%.80s'%s", name, search.hint);
    return NULL;
}

static bool set_server_value(settings *settings, const orr_field *row, orr_value value, place place,
                             problems *problems) {
    orr_error error;
    bool names_room = strcmp(row->name, "default_room") == 0 && value.text[0];
    bool names_path = strcmp(row->name, "data") == 0 || path_ends_with(row->name, "_file");
    char *path = names_path ? path_expand_home(value.text) : NULL;
    if (path) value.text = path;
    bool names_addresses = strcmp(row->name, "trusted_proxies") == 0;
    bool set = (!names_room || settings_check_room_name(value.text, &error)) &&
               (!names_addresses || ip_list_check(value.text, &error) || FAIL_AT(&error, "server.%s", row->name)) &&
               server_settings_set(&settings->server, row, value, &error);
    free(path);
    return set || PROBLEM(problems, place, "%s", error.message);
}

static void read_server(settings *settings, const json_node *section, arena *arena, problems *problems) {
    if (!section || !json_expect(section, JSON_OBJECT, "server", problems)) return;
    for (const json_node *member = section->first; member; member = member->next) {
        const orr_field *row = find_server_row(member->key, member->key_place, problems);
        char name[ORR_KEY_SIZE];
        snprintf(name, sizeof name, "server.%s", member->key);
        orr_value value;
        if (row && json_read_value(member, row, name, arena, &value, problems))
            set_server_value(settings, row, value, member->place, problems);
    }
}

void settings_read_bots(const json_node *object, const char *key, int64_t *bots, problems *problems) {
    const json_node *node = json_member(object, key);
    orr_value value;
    if (node && json_read_value(node, &settings_bots_field, node->key, NULL, &value, problems)) *bots = value.integer;
}

void settings_name_copy(const room_settings *entry, int64_t number, char *name, size_t size) {
    if (number == 1)
        snprintf(name, size, "%s", entry->name);
    else
        snprintf(name, size, "%s-%" PRId64, entry->name, number);
}

static void read_listing(const json_node *entry, room_settings *room, problems *problems) {
    const json_node *listed = json_member(entry, "listed"), *copies = json_member(entry, "copies");
    orr_value value;
    if (listed && json_read_value(listed, &settings_listed_field, listed->key, NULL, &value, problems))
        room->listed = value.boolean;
    if (!copies || !json_read_value(copies, &settings_copies_field, copies->key, NULL, &value, problems)) return;
    room->copies = value.integer;
    char last[2 * ORR_NAME_SIZE];
    settings_name_copy(room, room->copies, last, sizeof last);
    if (strlen(last) >= ORR_NAME_SIZE)
        problems_add(problems, copies->place, "the last copy's name, '%s', is over %d letters", last,
                     ORR_NAME_SIZE - 1);
}

static void read_rooms(settings *settings, const json_node *map, problems *problems) {
    static const char *const other_keys[] = {"bots", "mode", "copies", "listed", NULL};
    if (!map || !json_expect(map, JSON_OBJECT, "rooms", problems)) return;
    if (map->count > SETTINGS_ROOMS_MAX) {
        problems_add(problems, map->place, "rooms lists %zu rooms; the limit is %d", map->count, SETTINGS_ROOMS_MAX);
        return;
    }
    settings->rooms = mem_resize(settings->rooms, settings->room_count + map->count, sizeof *settings->rooms);
    for (const json_node *entry = map->first; entry; entry = entry->next) {
        room_settings *room = &settings->rooms[settings->room_count++];
        *room = (room_settings){.bots = -1, .copies = 1, .listed = true};
        snprintf(room->name, sizeof room->name, "%s", entry->key);
        orr_error error;
        if (!settings_check_room_name(entry->key, &error))
            problems_add(problems, entry->key_place, "%s", error.message);
        json_read_config(entry, other_keys, &room->world, problems);
        settings_read_bots(entry, "bots", &room->bots, problems);
        read_listing(entry, room, problems);
        mode_choice_read(&room->mode, entry, problems);
    }
}

bool settings_read(settings *settings, const void *bytes, size_t size, const char *source, problems *problems) {
    static const char *const other_keys[] = {"$schema", "bots", "mode", "server", "rooms", NULL};
    size_t known = problems->count;
    arena arena = {0};
    const json_node *root = json_parse(bytes, size, source, &arena, problems);
    if (root) {
        json_read_config(root, other_keys, &settings->file, problems);
        settings_read_bots(root, "bots", &settings->file_bots, problems);
        mode_choice_read(&settings->file_mode, root, problems);
        read_server(settings, json_member(root, "server"), &arena, problems);
        read_rooms(settings, json_member(root, "rooms"), problems);
    }
    arena_free(&arena);
    return problems->count == known;
}

bool settings_read_file(settings *settings, const char *path, problems *problems) {
    buffer bytes = {0};
    orr_error error;
    bool ok = file_read_json(path, SETTINGS_BYTES_MAX, &bytes, &error)
                  ? settings_read(settings, bytes.data, bytes.size, path, problems)
                  : PROBLEM(problems, (place){0}, "%s", error.message);
    buffer_free(&bytes);
    return ok;
}

bool settings_assign(settings *settings, const char *key, const char *word, const char *source, problems *problems) {
    place place = {source};
    if (strcmp(key, "mode") == 0) return mode_choice_make(&settings->flag_mode, word, NULL, problems);
    const char *server_key = dotted_within(key, "server");
    bool is_bots = strcmp(key, settings_bots_field.name) == 0;
    const orr_field *row = is_bots      ? &settings_bots_field
                           : server_key ? find_server_row(server_key, place, problems)
                                        : json_find_tunable(key, place, problems);
    orr_value value;
    if (!row || !json_read_word(word, place, row, key, &settings->flags.arena, &value, problems)) return false;
    if (server_key) return set_server_value(settings, row, value, place, problems);
    if (is_bots)
        settings->flag_bots = value.integer;
    else
        overrides_put(&settings->flags, key, value, place);
    return true;
}

/* ---- Resolving ---- */

static const room_settings *find_entry(const settings *settings, const char *name, size_t length) {
    for (size_t i = 0; i < settings->room_count && length < ORR_NAME_SIZE; i++) {
        const room_settings *entry = &settings->rooms[i];
        if (strncmp(entry->name, name, length) == 0 && !entry->name[length]) return entry;
    }
    return NULL;
}

/* The entry with copies that a name such as NAME-2 belongs to, whatever its number. */
static const room_settings *find_numbered(const settings *settings, const char *name, int64_t *number) {
    const char *dash = strrchr(name, '-');
    if (!dash || dash[1] < '1' || dash[1] > '9') return NULL;
    char *end;
    *number = strtoll(dash + 1, &end, 10);
    const room_settings *entry = find_entry(settings, name, (size_t)(dash - name));
    return entry && entry->copies > 1 && !*end && *number > 1 ? entry : NULL;
}

const room_settings *settings_original(const settings *settings, const char *name) {
    const room_settings *entry = find_entry(settings, name, strlen(name));
    if (entry) return entry;
    int64_t number;
    entry = find_numbered(settings, name, &number);
    return entry && number <= entry->copies ? entry : NULL;
}

const room_settings *settings_room(const settings *settings, const char *name) {
    if (!name) return NULL;
    const room_settings *entry = settings_original(settings, name);
    /* A copy that a reload has made one too many plays on as it was, until it has stood empty. */
    if (!entry) entry = find_numbered(settings, name, &(int64_t){0});
    for (const char *dashes = name; !entry && (dashes = strstr(dashes, "--")); dashes++)
        entry = find_entry(settings, name, (size_t)(dashes - name));
    return entry;
}

void settings_overrides(const settings *settings, const char *room, overrides *list) {
    const room_settings *entry = settings_room(settings, room);
    overrides_merge(list, &settings->file);
    if (entry) overrides_merge(list, &entry->world);
    overrides_merge(list, &settings->flags);
}

static const mode_choice *choice_for(const settings *settings, const char *room) {
    const room_settings *entry = settings_room(settings, room);
    if (settings->flag_mode.made) return &settings->flag_mode;
    return entry && entry->mode.made ? &entry->mode : &settings->file_mode;
}

mode_code *settings_mode(const settings *settings, const char *room) {
    return choice_for(settings, room)->code;
}

size_t settings_mode_problems(const settings *settings) {
    size_t count = settings->flag_mode.problem_count + settings->file_mode.problem_count;
    for (size_t i = 0; i < settings->room_count; i++) count += settings->rooms[i].mode.problem_count;
    return count;
}

bool settings_adopt_mode(settings *settings, const char *room, mode_code *logged) {
    mode_choice *choice = (mode_choice *)choice_for(settings, room);
    if (!choice->failed_name || strcmp(choice->failed_name, mode_code_name(logged)) != 0) return false;
    if (!choice->code) choice->code = mode_code_hold(logged);
    choice->problem_count = 0;
    return true;
}

static overrides gather(const settings *settings, const char *room, const mode_code *mode) {
    overrides given = {0}, all = {0};
    settings_overrides(settings, room, &given);
    mode_lay_under(mode, &given, &all);
    overrides_free(&given);
    return all;
}

static content_choice *content_for(const settings *settings, const char *room) {
    const room_settings *entry = settings_room(settings, room);
    return (content_choice *)(entry && entry->content.made ? &entry->content : &settings->content);
}

const overrides *settings_content(const settings *settings, const char *room) {
    return content_for(settings, room)->made ? &content_for(settings, room)->loaded : NULL;
}

static void load_content(const settings *settings, const char *room, content_choice *choice, problems *problems) {
    if (choice->adopted) return;
    size_t known = problems->count;
    overrides all = gather(settings, room, settings_mode(settings, room));
    overrides_free(&choice->loaded);
    content_load(&all, &choice->loaded, problems);
    overrides_free(&all);
    choice->made = true;
    choice->problem_count = problems->count - known;
}

bool settings_load_own_content(const settings *settings, const char *room, const mode_code *mode, const overrides *own,
                               overrides *loaded, problems *problems) {
    overrides all = gather(settings, room, mode);
    overrides_merge(&all, own);
    bool good = content_load(&all, loaded, problems);
    overrides_free(&all);
    return good;
}

size_t settings_content_problems(const settings *settings) {
    size_t count = settings->content.problem_count;
    for (size_t i = 0; i < settings->room_count; i++) count += settings->rooms[i].content.problem_count;
    return count;
}

bool settings_adopt_content(settings *settings, const char *room, const orr_config *logged) {
    content_choice *choice = content_for(settings, room);
    if (choice->problem_count == 0) return false;
    overrides all = gather(settings, room, settings_mode(settings, room));
    bool adopted = content_adopt(&all, logged, &choice->loaded);
    overrides_free(&all);
    choice->adopted |= adopted;
    return adopted;
}

static orr_config *resolve(const settings *settings, const char *room, const mode_code *mode, const overrides *content,
                           problems *problems) {
    overrides all = gather(settings, room, mode);
    content_lay_over(&all, content ? content : &content_for(settings, room)->loaded);
    orr_config *config = orr_config_create();
    overrides_apply(&all, config, problems);
    overrides_free(&all);
    return config;
}

orr_config *settings_config_with(const settings *settings, const char *room, const mode_code *mode,
                                 const overrides *content) {
    problems none = {0};
    orr_config *config = resolve(settings, room, mode, content, &none);
    problems_free(&none);
    return config;
}

orr_config *settings_config(const settings *settings, const char *room) {
    return settings_config_with(settings, room, settings_mode(settings, room), NULL);
}

bool settings_check_params(const settings *settings, const overrides *list, const mode_code *mode, problems *problems) {
    bool ok = true;
    for (size_t i = 0; i < list->count; i++) {
        const mode_code *owner = mode;
        for (size_t r = 0; settings && mode_is_param(list->items[i].key) && r <= settings->room_count; r++) {
            const mode_code *other = r < settings->room_count ? settings->rooms[r].mode.code : settings->file_mode.code;
            bool settled = owner && overrides_find(&owner->config, list->items[i].key);
            if (!settled && other && (!owner || overrides_find(&other->config, list->items[i].key))) owner = other;
        }
        ok &= mode_check_param(owner, &list->items[i], problems);
    }
    return ok;
}

bool settings_check(settings *settings, problems *problems) {
    size_t known = problems->count;
    const mode_code *mode = settings_mode(settings, NULL);
    /* A mode that did not load has been reported, and its params would only add noise. */
    bool params_known = known == 0;
    if (params_known) settings_check_params(settings, &settings->file, mode, problems);
    if (params_known) settings_check_params(settings, &settings->flags, mode, problems);
    load_content(settings, NULL, &settings->content, problems);
    orr_config_destroy(resolve(settings, NULL, mode, NULL, problems));
    if (problems->count > known + settings->content.problem_count) return false; /* Every room would repeat it. */
    for (size_t i = 0; i < settings->room_count; i++) {
        room_settings *room = &settings->rooms[i];
        mode = settings_mode(settings, room->name);
        if (room->mode.made || content_is_mentioned(&room->world))
            load_content(settings, room->name, &room->content, problems);
        if (params_known)
            settings_check_params(settings->flag_mode.made ? settings : NULL, &room->world, mode, problems);
        orr_config_destroy(resolve(settings, room->name, mode, NULL, problems));
    }
    return problems->count == known;
}

void settings_notes(const settings *settings, problems *notes) {
    notes_on_overrides(&settings->file, notes);
    mode_choice_notes(&settings->file_mode, notes);
    for (size_t i = 0; i < settings->room_count; i++) {
        notes_on_overrides(&settings->rooms[i].world, notes);
        mode_choice_notes(&settings->rooms[i].mode, notes);
    }
    notes_on_overrides(&settings->flags, notes);
    mode_choice_notes(&settings->flag_mode, notes);
}

int64_t settings_bots(const settings *settings, const char *room) {
    const room_settings *entry = settings_room(settings, room);
    if (settings->flag_bots >= 0) return settings->flag_bots;
    return entry && entry->bots >= 0 ? entry->bots : settings->file_bots;
}

/* ---- Writing ---- */

static void write_room(json_writer *json, const settings *settings, const room_settings *room) {
    overrides in_force = {0};
    for (size_t i = 0; i < room->world.count; i++) {
        const override *flag = overrides_find(&settings->flags, room->world.items[i].key);
        const override *winner = flag ? flag : &room->world.items[i];
        overrides_put(&in_force, winner->key, winner->value, winner->place);
    }
    json_begin_object(json, room->name);
    json_write_overrides(json, &in_force);
    json_int(json, "bots", settings_bots(settings, room->name));
    if (room->copies > 1) json_int(json, "copies", room->copies);
    if (!room->listed) json_bool(json, "listed", false);
    const mode_code *mode = settings_mode(settings, room->name);
    if (room->mode.made) json_text(json, "mode", mode ? mode->given : "");
    json_end_object(json);
    overrides_free(&in_force);
}

void settings_write_server(json_writer *json, const server_settings *server) {
    json_begin_object(json, "server");
    const orr_field *row;
    for (size_t i = 0; (row = server_setting_at(i)); i++)
        json_write_value(json, row->name, server_settings_get(server, row));
    json_end_object(json);
}

void settings_write(json_writer *json, const char *key, const settings *settings) {
    json_begin_object(json, key);
    orr_config *config = settings_config(settings, NULL);
    /* The files as they were named, so that what is written goes on reading them. */
    overrides all = gather(settings, NULL, settings_mode(settings, NULL));
    orr_config_set(config, "map.levels", (orr_value){ORR_TEXTS}, NULL);
    orr_config_set(config, "game.manifest", (orr_value){ORR_TEXT, .text = ""}, NULL);
    for (size_t i = 0; i < all.count; i++)
        if (dotted_within(all.items[i].key, "map") || art_key_is_path(all.items[i].key))
            orr_config_set(config, all.items[i].key, all.items[i].value, NULL);
    overrides_free(&all);
    json_write_config(json, config);
    orr_config_destroy(config);
    json_int(json, "bots", settings_bots(settings, NULL));
    if (settings_mode(settings, NULL)) json_text(json, "mode", settings_mode(settings, NULL)->given);
    settings_write_server(json, &settings->server);
    json_begin_object(json, "rooms");
    for (size_t i = 0; i < settings->room_count; i++) write_room(json, settings, &settings->rooms[i]);
    json_end_object(json);
    json_end_object(json);
}
