/* A whole config file with the flags laid over it: world tunables, "bots", "server" and the "rooms" map.
 * For a room, the ranks are: defaults < its mode < the file < the file's entry for that room < flags. */
#pragma once

#include "proto/json/config.h"
#include "server/daemon/settings/mode_choice.h"
#include "server/daemon/settings/server_table.h"

#define SETTINGS_BYTES_MAX ((size_t)16 << 20)
#define SETTINGS_ROOMS_MAX 4096

/* What was loaded of the content that applies to a room. */
typedef struct content_choice {
    bool made, adopted;
    overrides loaded;
    size_t problem_count;
} content_choice;

/* The content of a room that was created with its own, or with its own mode. */
typedef struct created_content {
    char room[ORR_NAME_SIZE];
    overrides loaded;
} created_content;

typedef struct room_settings {
    char name[ORR_NAME_SIZE];
    overrides world;
    int64_t bots; /* -1 if the entry does not say. */
    int64_t copies;
    bool listed;
    mode_choice mode;
    content_choice content; /* Not made if it is that of every other room. */
} room_settings;

typedef struct settings {
    overrides file, flags;        /* World tunables. */
    int64_t file_bots, flag_bots; /* The second is -1 if not given. */
    mode_choice file_mode, flag_mode;
    content_choice content;
    mode_choice *created_modes;       /* Those that rooms were created with, when a reload has read them again. */
    created_content *created_content; /* Likewise. */
    size_t created_mode_count, created_content_count;
    server_settings server;
    room_settings *rooms; /* In the file's order. */
    size_t room_count;
} settings;

/* The row of "bots", at the top of the file and in a room's entry. */
extern const orr_field settings_bots_field;
/* Those that only a room's entry has. */
extern const orr_field settings_copies_field, settings_listed_field;

settings settings_default(void);

/* `path` and `source` are borrowed, for messages. Read the file first, then assign. */
bool settings_read_file(settings *settings, const char *path, problems *problems);
bool settings_read(settings *settings, const void *bytes, size_t size, const char *source, problems *problems);
/* Sets a tunable, "bots" or "server.KEY" from a word of a command line. `source` is the flag, such as "--listen". */
bool settings_assign(settings *settings, const char *key, const char *word, const char *source, problems *problems);
/* Loads the content, and checks what relates one tunable to another, over the defaults, for every room. */
bool settings_check(settings *settings, problems *problems);
/* Adds what is valid but may not be meant. */
void settings_notes(const settings *settings, problems *notes);
/* Checks that each param in `list` is one of `mode`, or else of some mode in the settings. Both may be NULL. */
bool settings_check_params(const settings *settings, const overrides *list, const mode_code *mode, problems *problems);
void settings_free(settings *settings);

/* In these, `room` may be NULL or a name that the file does not list: then no entry applies. */

/* The entry that this room is, or is a copy of: NAME, or NAME-2 up to its number of copies. NULL if there is none. */
const room_settings *settings_original(const settings *settings, const char *name);
/* `number` counts from 1. */
void settings_name_copy(const room_settings *entry, int64_t number, char *name, size_t size);
/* The entry that applies, or NULL. That is the original, or NAME for a private room called NAME--ANYTHING. */
const room_settings *settings_room(const settings *settings, const char *name);
/* Adds to `list` just the tunables that were given, each with its final value: for reloads and what-ifs. */
void settings_overrides(const settings *settings, const char *room, overrides *list);
/* A new config for the caller to destroy. The settings must have passed settings_check. */
orr_config *settings_config(const settings *settings, const char *room);
/* The same for a room that has chosen its own mode, or NULL for none; and its own content, or NULL for the settings'.
 */
orr_config *settings_config_with(const settings *settings, const char *room, const mode_code *mode,
                                 const overrides *content);
/* As from content_load; NULL before settings_check. */
const overrides *settings_content(const settings *settings, const char *room);
/* As content_load, for a room that has this mode and lays `own` over the settings. */
bool settings_load_own_content(const settings *settings, const char *room, const mode_code *mode, const overrides *own,
                               overrides *loaded, problems *problems);
/* How many problems were reported by content that did not load. */
size_t settings_content_problems(const settings *settings);
/* If the room's content did not load, and `logged` has files of the same names, those take its place. Says whether they
 * did. */
bool settings_adopt_content(settings *settings, const char *room, const orr_config *logged);
/* --mode, else the room's "mode", else the file's; NULL for none. */
mode_code *settings_mode(const settings *settings, const char *room);
/* How many problems were reported by modes that did not load, and for which nothing has been adopted. */
size_t settings_mode_problems(const settings *settings);
/* If the room's mode did not load, and `logged` has the same name, that takes its place. Says whether it did. */
bool settings_adopt_mode(settings *settings, const char *room, mode_code *logged);
/* --bots, else the room's "bots", else the file's. */
int64_t settings_bots(const settings *settings, const char *room);

/* Letters, digits, '-' and '_', because a room's name is also a folder's. */
bool settings_check_room_name(const char *name, orr_error *error);

/* Leaves `bots` alone unless the object has that member, with a good number. */
void settings_read_bots(const json_node *object, const char *key, int64_t *bots, problems *problems);

/* The member "server". */
void settings_write_server(json_writer *json, const server_settings *server);
/* Everything, resolved, as one object that reads back the same. */
void settings_write(json_writer *json, const char *key, const settings *settings);
