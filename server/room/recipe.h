/* Where a room's config comes from, and how a change to that becomes `set` commands. */
#pragma once

#include "server/settings/settings.h"

typedef enum room_origin {
    ROOM_LISTED, /* In the config, or the default room. It stays open when empty. */
    ROOM_ORDERED,
    ROOM_JOINED
} room_origin;

/* In the order of the enum; ends with NULL. */
extern const char *const room_origin_names[];

typedef struct recipe {
    room_origin origin;
    overrides own;    /* Given when it was created, and laid over the server's settings. */
    int64_t own_bots; /* Likewise; -1 if not given. */
    /* The result when the settings were last read. Only what differs from this is applied by a reload, so that a live
     * `set` of any other key stands. */
    orr_config *config;
    int64_t bots;
} recipe;

/* What reading the settings again would do to one room. */
typedef struct retuning {
    orr_config *config;
    int64_t bots;
    overrides sets; /* In an order in which each is valid by itself. */
} retuning;

/* Fills in `config` and `bots`, but no `sets`. Call retuning_free whatever the outcome. */
bool recipe_resolve(const recipe *self, const settings *from, const char *room, retuning *plan, orr_error *error);
/* The same, with the sets that a world under the `running` config needs. Fails if any of them would be refused. */
bool recipe_plan(const recipe *self, const settings *from, const char *room, const orr_config *running, retuning *plan,
                 orr_error *error);
void retuning_free(retuning *plan);

/* All but `config`, as text to keep across a restart, with the number of bots now wanted. */
void recipe_write_notes(const recipe *self, int64_t live_bots, buffer *out);
bool recipe_read_notes(const char *text, recipe *self, int64_t *live_bots, orr_error *error);
void recipe_free(recipe *self);
