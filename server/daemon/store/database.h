/* The SQLite file of saved data. Each call opens it, is one transaction that outlasts a power cut, and closes it. So
 * it costs no memory in between, and a file that was mended or put back is used at once. Calls wait for the disk. */
#pragma once

#include "server/daemon/store/save_record.h"

#define DATABASE_NAME "saves.sqlite"

typedef enum database_outcome { DATABASE_DONE, DATABASE_LOCKED, DATABASE_FAILED } database_outcome;

/* Adds a record for each game that has a row. */
database_outcome database_list_games(const char *path, save_records *found, orr_error *error);
/* Makes each record's lease the latest, and fills in its version and data. One whose row is damaged gets no
 * `has_data`, and the error says why. */
database_outcome database_load(const char *path, save_records *records, orr_error *error);
/* Stores the data of each record that is newer than its row. A record whose lease is not the latest changes nothing,
 * and its `version` becomes -1. Appends a line to `news`, which may be NULL, for each save and each user who left. */
database_outcome database_write(const char *path, save_records *records, buffer *news, orr_error *error);
/* Only sets `version` to -1: in those records, and in any that is behind its row. */
database_outcome database_check(const char *path, save_records *records, orr_error *error);

/* Replaces the data and ends its lease, unless the record has a version that is not above the row's. Leaves the row's
 * version in the record, and in `has_data` whether it was stored. */
database_outcome database_set(const char *path, save_record *record, orr_error *error);
/* Rewrites the file, so that no trace of an erased row is left. It keeps others out for as long as that takes. */
database_outcome database_scrub(const char *path, orr_error *error);
/* In these two, an empty game or user matches any. */
database_outcome database_erase(const char *path, const save_key *key, int64_t *count, orr_error *error);
/* Reads a page of the rows that follow `*cursor`, which starts at 0 and ends at 0. */
database_outcome database_list(const char *path, const save_key *key, int64_t *cursor, save_records *found,
                               orr_error *error);
