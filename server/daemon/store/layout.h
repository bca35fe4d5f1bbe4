/* Where things are in the data folder (docs/operating.md). */
#pragma once

#include <limits.h>
#include <time.h>

#include "sim/orrery.h"

#define LAYOUT_RESULTS "results.jsonl"
#define LAYOUT_FILES "files"
#define LAYOUT_CLOSED "closed"
/* What LAYOUT_CLOSED becomes until the first log of the next match is safe. */
#define LAYOUT_REOPENED ".reopened"
/* Releases before 2.0 kept these two memos in files. */
#define LAYOUT_OLD_SEATS "seats"
#define LAYOUT_OLD_OUTBOX ".result"

/* A value, so there is nothing to free. One that had to be cut short is still too long for the system, and names no
 * file. */
typedef struct disk_path {
    char text[PATH_MAX + 1];
} disk_path;

typedef struct room_log {
    char *path;
    uint64_t number, bytes;
    struct timespec modified;
    bool set_aside; /* It is the last of a match that may yet be resumed. */
} room_log;

typedef struct room_logs {
    room_log *items; /* Oldest first. */
    size_t count, capacity;
} room_logs;

typedef struct room_names {
    char (*items)[ORR_NAME_SIZE]; /* Sorted. */
    size_t count, capacity;
} room_names;

/* Where a match's logs are. */
typedef struct match_logs {
    const char *folder;
    const char *newest;   /* The one being written, or NULL. */
    const char *absences; /* As in MEMO_ABSENCES. */
} match_logs;

disk_path path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
disk_path layout_room_folder(const char *data_folder, const char *room);
disk_path layout_log_path(const char *room_folder, uint64_t number);
/* Of the match that was set aside at this log, or for 0 of the room's latest match. */
disk_path layout_settings_path(const char *room_folder, uint64_t number);
/* Whether writing this much would leave that share of the disk's reserve free. */
bool layout_check_space(const char *folder, size_t size, double reserve_left, orr_error *error);
/* Waits until its names would outlast a power cut, on a file system that offers that. Sets errno on failure. */
bool layout_sync_folder(const char *path);

/* These pass over names that the server would not have made, and take a missing folder for an empty one. */
bool layout_list_rooms(const char *data_folder, room_names *names, orr_error *error);
bool layout_list_logs(const char *room_folder, room_logs *logs, orr_error *error);
void room_logs_free(room_logs *logs);

bool layout_has(const char *room_folder, const char *name);
bool layout_is_closed(const char *room_folder);
/* Whether a release before 2.0 closed it. */
bool layout_closed_long_ago(const char *room_folder);
/* Sync the folder afterwards. */
bool layout_mark_closed(const char *room_folder, orr_error *error);
