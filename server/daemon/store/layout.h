/* Where things are in the data folder (docs/operating.md). Every path returned is the caller's to free. */
#pragma once

#include <time.h>

#include "sim/orrery.h"

#define LAYOUT_SETTINGS "settings.json"
#define LAYOUT_SEATS "seats"
#define LAYOUT_RESULTS "results.jsonl"
#define LAYOUT_CLOSED "closed"

typedef struct room_log {
    char *path;
    uint64_t number, bytes;
    struct timespec modified;
} room_log;

typedef struct room_logs {
    room_log *items; /* Oldest first. */
    size_t count, capacity;
} room_logs;

typedef struct room_names {
    char (*items)[ORR_NAME_SIZE]; /* Sorted. */
    size_t count, capacity;
} room_names;

char *layout_room_folder(const char *data_folder, const char *room);
char *layout_log_path(const char *room_folder, uint64_t number);
/* With its parents, for the owner alone. */
bool layout_make_folder(const char *path, orr_error *error);

/* These pass over names that the server would not have made, and take a missing folder for an empty one. */
bool layout_list_rooms(const char *data_folder, room_names *names, orr_error *error);
bool layout_list_logs(const char *room_folder, room_logs *logs, orr_error *error);
void room_logs_free(room_logs *logs);

bool layout_is_closed(const char *room_folder);
/* Sync the folder afterwards. */
bool layout_mark_closed(const char *room_folder, orr_error *error);
/* Removes a file of the room's, if it is there. */
bool layout_remove(const char *room_folder, const char *name, orr_error *error);
