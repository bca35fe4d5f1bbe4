/* Where a room's config comes from, and how a change to that becomes `set` commands. */
#pragma once

#include "server/daemon/settings/settings.h"
#include "server/game/files/blob.h"

typedef enum room_origin {
    ROOM_CONFIGURED, /* In the config, or the default room. It stays open when empty. */
    ROOM_CREATED,
    ROOM_JOINED,
    ROOM_COPY
} room_origin;

/* In the order of the enum; ends with NULL. */
extern const char *const room_origin_names[];

#define GAME_ID_SIZE 128

/* Whose share of rooms one counts against. Empty if no player opened it. */
typedef struct room_opener {
    char hash[33];
} room_opener;

typedef struct room_config {
    room_origin origin;
    room_opener opener;
    bool listed;      /* Whoever opened it asked for it to be in the list of rooms. */
    overrides own;    /* Given when it was created, and laid over the server's settings. */
    int64_t own_bots; /* Likewise; -1 if not given. */
    mode_choice own_mode;
    overrides own_content;   /* As it was loaded when it opened, if it has its own. */
    char *own_mode_name;     /* As it is loaded by, if a choice was made. */
    char game[GAME_ID_SIZE]; /* Whose match it is; empty for the built-in game. */
    bool knows_game;
    bool was_configured; /* Then its match is kept for a config that lists it again. */
    bool paused;         /* By a command, which outlasts a restart. */
    /* The result when the settings were last read. Only what differs from this is applied by a reload, so that a live
     * `set` of any other key stands. */
    orr_config *resolved;
    orr_config *coming; /* Both as in config_change. */
    const blob *manifest;
    int64_t bots;
    bool directed_unlisted; /* Its notes were an earlier release's; see players_resume. */
} room_config;

/* What reading the settings again would do to one room. */
typedef struct config_change {
    orr_config *config;
    orr_config *coming; /* Under older rules, the config for the next round; otherwise NULL. */
    int64_t bots;
    mode_code *mode;      /* Held; NULL for none. */
    const blob *manifest; /* That of the settings, held; NULL for none. */
    overrides sets;       /* In an order in which each is valid by itself. */
    bool needs_new_match; /* Why planning failed: the game or a fixed tunable is another. */
} config_change;

/* game.id, or else the name of the mode's first file without its ending. `mode` may be NULL. */
void room_config_name_game(const orr_config *config, const mode_code *mode, char game[GAME_ID_SIZE]);

/* Whether it was created with its own content or its own mode, and so does not take the settings' levels. */
bool room_config_has_own_content(const room_config *self);

/* Fills in `config` and `bots`, but no `sets`. Call config_change_free whatever the outcome. */
bool room_config_resolve(const room_config *self, const settings *from, const char *room, config_change *plan,
                         orr_error *error);
/* The same, with the sets that a world under the `running` config needs. Fails if any of them would be refused. */
bool room_config_plan(const room_config *self, const settings *from, const char *room, const orr_config *running,
                      config_change *plan, orr_error *error);
void config_change_free(config_change *plan);

/* Loads the mode that a room is created with. This reads the disk. */
bool room_config_choose_mode(room_config *self, const char *given, problems *found);
/* The same for its content, once it has its mode and its own tunables. The levels become part of those. */
bool room_config_load_content(room_config *self, const settings *from, const char *room, problems *found);

/* All but `resolved`, as members of the notes that are kept across a restart, with the number of bots now wanted. */
void room_config_write_notes(const room_config *self, int64_t live_bots, json_writer *json);
bool room_config_read_notes(const char *text, room_config *self, int64_t *live_bots, orr_error *error);
void room_config_free(room_config *self);
