/* What is known of one user's saved data in one game, and its form in a log's memos and effects. */
#pragma once

#include "proto/json/writer.h"
#include "server/daemon/settings/room_config.h"

typedef struct save_key {
    char game[GAME_ID_SIZE];
    char user[ORR_USER_SIZE]; /* A ticket's, or a guest's id. */
    bool guest;               /* So no ticket can name a guest, whatever its text. */
} save_key;

typedef struct save_record {
    save_key key;
    int64_t lease;   /* Random, and new with each load. The database takes saves under its latest alone. */
    int64_t version; /* Rises with each save. */
    int64_t ship;
    bool left; /* No save will follow under this lease. */
    bool has_data;
    buffer data;
} save_record;

typedef struct save_records {
    save_record *items;
    size_t count, capacity;
} save_records;

bool save_key_equal(const save_key *a, const save_key *b);
/* Writes members of an object, for people: the key, the version, and the data as JSON. */
void save_record_show(json_writer *json, const save_record *record);

/* Takes over its data. */
save_record *save_records_add(save_records *list, save_record record);
/* One item of a JSON list. */
void save_record_write(json_writer *json, const save_record *record);
/* Adds the items of each such list in the text, which may be NULL. */
void save_records_read(save_records *list, const char *text);
void save_records_free(save_records *list);
