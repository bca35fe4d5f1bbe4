#include "server/daemon/store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "proto/json/packed.h"
#include "server/daemon/ops/logger.h"

#define SCHEMA_VERSION 1
#define APPLICATION_ID 1330795097 /* "ORRY" */
#define PAGE_ROWS 256
/* Of guests' rows, this many of the longest played are kept, and as many of the latest seen. Time is what a flood of
 * new guests cannot fake. The others go once for each SWEEP_ROWS that are added. */
#define GUESTS_KEPT 100000
#define SWEEP_ROWS 1000
/* Short, because the caller may be the thread that syncs a log. */
#define LOCK_PATIENCE_MS 200
#define SCRUB_PATIENCE_MS 5000

#define SPELL(number) #number
#define SPELL_VALUE(number) SPELL(number)
#define NOW "CAST(strftime('%s') AS INTEGER)"

/* A rollback journal is deleted by each commit, where a write-ahead log would keep copies of what is erased. */
static const char PRAGMAS[] = "PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;"
                              "PRAGMA temp_store = MEMORY";

/* `data` is msgpack, or NULL for a user who is playing and has yet to save. */
/* clang-format off */
static const char SCHEMA[] =
    "CREATE TABLE saves (id INTEGER PRIMARY KEY, game TEXT NOT NULL, user TEXT NOT NULL, guest INTEGER NOT NULL,"
    " lease INTEGER NOT NULL, version INTEGER NOT NULL, played_s INTEGER NOT NULL DEFAULT 0,"
    " seen_at INTEGER NOT NULL DEFAULT (" NOW "), data BLOB, UNIQUE (user, guest, game)) STRICT;"
    "PRAGMA application_id = " SPELL_VALUE(APPLICATION_ID) "; PRAGMA user_version = " SPELL_VALUE(SCHEMA_VERSION);
/* clang-format on */

#define ITS_ROW "game = ?1 AND user = ?2 AND guest = ?3"
#define MATCHING_ROWS "?1 IN ('', game) AND (?2 = '' OR user = ?2 AND guest = ?3)"
#define LISTING(filter)                                                                         \
    "SELECT lease, version, data, id, game, user, guest FROM saves WHERE " filter MATCHING_ROWS \
    " AND data NOT NULL AND id > ?4 ORDER BY id"
#define COUNT_PLAY "played_s = played_s + max(0, " NOW " - seen_at), seen_at = " NOW
#define FIRST_GUESTS(order) "(SELECT id FROM saves WHERE guest ORDER BY " order " LIMIT " SPELL_VALUE(GUESTS_KEPT) ")"
#define LONGEST_PLAYED FIRST_GUESTS("played_s DESC, id")
#define LATEST_SEEN FIRST_GUESTS("seen_at DESC, id DESC")
#define UPSERT "INSERT INTO saves (game, user, guest, lease, version, data) VALUES (?1, ?2, ?3, ?4, "

/* After its first failure every call does nothing, so only the end need look. */
typedef struct transaction {
    sqlite3 *connection;
    const char *path;
    database_outcome outcome;
    orr_error *error;
} transaction;

static void fail(transaction *self, database_outcome outcome, const char *cause) {
    if (self->outcome != DATABASE_DONE) return;
    self->outcome = outcome;
    error_set(self->error, "%s: %s", self->path, cause);
}

static bool check(transaction *self, int code) {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        fail(self, code == SQLITE_BUSY ? DATABASE_LOCKED : DATABASE_FAILED, sqlite3_errmsg(self->connection));
    return self->outcome == DATABASE_DONE;
}

static void execute(transaction *self, const char *sql) {
    if (self->outcome == DATABASE_DONE) check(self, sqlite3_exec(self->connection, sql, NULL, NULL, NULL));
}

/* ?1 to ?6 are the record's game, user, guest, lease, version and data. The caller finalizes it, and it may be NULL. */
static sqlite3_stmt *prepare(transaction *self, const char *sql, const save_record *record) {
    sqlite3_stmt *statement = NULL;
    if (self->outcome != DATABASE_DONE || !check(self, sqlite3_prepare_v2(self->connection, sql, -1, &statement, NULL)))
        return NULL;
    sqlite3_bind_text(statement, 1, record->key.game, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, record->key.user, -1, SQLITE_STATIC);
    sqlite3_bind_int(statement, 3, record->key.guest);
    sqlite3_bind_int64(statement, 4, record->lease);
    sqlite3_bind_int64(statement, 5, record->version);
    sqlite3_bind_blob64(statement, 6, record->data.size ? (void *)record->data.data : "", record->data.size,
                        SQLITE_STATIC);
    return statement;
}

static bool next_row(transaction *self, sqlite3_stmt *statement) {
    int code = statement ? sqlite3_step(statement) : SQLITE_DONE;
    return check(self, code) && code == SQLITE_ROW;
}

static void change(transaction *self, const char *sql, const save_record *record) {
    sqlite3_stmt *statement = prepare(self, sql, record);
    next_row(self, statement);
    sqlite3_finalize(statement);
}

static void check_schema(transaction *self) {
    sqlite3_stmt *facts = prepare(self,
                                  "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM "
                                  "pragma_application_id, pragma_user_version",
                                  &(save_record){0});
    bool read = next_row(self, facts);
    bool ours = read && sqlite3_column_int(facts, 0) == APPLICATION_ID;
    int version = read ? sqlite3_column_int(facts, 1) : 0, tables = read ? sqlite3_column_int(facts, 2) : 0;
    sqlite3_finalize(facts);
    char newer[160];
    snprintf(newer, sizeof newer, "its schema has version %d, and this release knows %d; run the release that wrote it",
             version, SCHEMA_VERSION);
    if (ours && version != SCHEMA_VERSION) fail(self, DATABASE_FAILED, newer);
    if (!ours && tables > 0) fail(self, DATABASE_FAILED, "it is another program's database");
    if (!ours) execute(self, SCHEMA);
}

static transaction connect_to(const char *path, int patience_ms, orr_error *error) {
    transaction self = {.path = path, .error = error};
    /* SQLite would let others read it. */
    int created = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (created >= 0) close(created);
    if (created < 0 && errno != EEXIST) fail(&self, DATABASE_FAILED, strerror(errno));
    if (check(&self, sqlite3_open_v2(path, &self.connection, SQLITE_OPEN_READWRITE, NULL)))
        sqlite3_busy_timeout(self.connection, patience_ms);
    execute(&self, PRAGMAS);
    return self;
}

static transaction begin(const char *path, orr_error *error) {
    transaction self = connect_to(path, LOCK_PATIENCE_MS, error);
    execute(&self, "BEGIN IMMEDIATE");
    check_schema(&self);
    return self;
}

/* Closing rolls back what was not committed. */
static database_outcome end(transaction *self, const char *last_sql) {
    execute(self, last_sql);
    sqlite3_close(self->connection);
    return self->outcome;
}

static bool is_missing(const char *path) {
    return access(path, F_OK) != 0 && errno == ENOENT;
}

static void read_text(sqlite3_stmt *statement, int column, char *text, size_t size) {
    const char *found = (const char *)sqlite3_column_text(statement, column);
    snprintf(text, size, "%s", found ? found : "");
}

/* From the first three columns. Data that is no table leaves it without `has_data`, and the error set. */
static void take_row(const transaction *self, sqlite3_stmt *statement, save_record *row) {
    row->lease = sqlite3_column_int64(statement, 0);
    row->version = sqlite3_column_int64(statement, 1);
    const uint8_t *bytes = sqlite3_column_blob(statement, 2);
    size_t size = (size_t)sqlite3_column_bytes(statement, 2);
    arena memory = {0};
    orr_value table = {0};
    orr_error cause = {"it is too large"};
    row->has_data = size <= ORR_TABLE_BYTES_MAX && packed_read_table(bytes, size, &memory, &table, &cause);
    if (row->has_data)
        buffer_append(&row->data, table.bytes, table.count);
    else
        error_set(self->error, "%s: the data of '%s' in '%s' is damaged: %s", self->path, row->key.user, row->key.game,
                  cause.message);
    arena_free(&memory);
}

/* A row that is missing has no lease and no version. */
static save_record read_row(transaction *self, const save_record *wanted) {
    save_record row = {wanted->key};
    sqlite3_stmt *statement = prepare(self, "SELECT lease, version, data FROM saves WHERE " ITS_ROW, wanted);
    if (next_row(self, statement)) take_row(self, statement, &row);
    sqlite3_finalize(statement);
    return row;
}

/* ---- For rooms ---- */

database_outcome database_list_games(const char *path, save_records *found, orr_error *error) {
    if (is_missing(path)) return DATABASE_DONE;
    transaction self = begin(path, error);
    sqlite3_stmt *rows = prepare(&self, "SELECT DISTINCT game FROM saves", &(save_record){0});
    while (next_row(&self, rows)) read_text(rows, 0, save_records_add(found, (save_record){0})->key.game, GAME_ID_SIZE);
    sqlite3_finalize(rows);
    return end(&self, "COMMIT");
}

static void sweep_guests(transaction *self) {
    execute(self, "DELETE FROM saves WHERE guest AND id NOT IN " LONGEST_PLAYED " AND id NOT IN " LATEST_SEEN);
    int dropped = self->outcome == DATABASE_DONE ? sqlite3_changes(self->connection) : 0;
    if (dropped > 0) logger_warn(NULL, "%s has too many guests; dropping the %d who played least", self->path, dropped);
}

database_outcome database_load(const char *path, save_records *records, orr_error *error) {
    transaction self = begin(path, error);
    bool sweeps = false;
    for (size_t i = 0; i < records->count; i++) {
        save_record *record = &records->items[i];
        change(&self, UPSERT "0, NULL) ON CONFLICT DO UPDATE SET lease = ?4, seen_at = " NOW, record);
        int64_t added = self.outcome == DATABASE_DONE ? sqlite3_last_insert_rowid(self.connection) : 0;
        if (added > GUESTS_KEPT && added % SWEEP_ROWS == 0) sweeps = true;
        save_record row = read_row(&self, record);
        record->version = row.version;
        record->has_data = row.has_data;
        record->data = row.data;
    }
    if (sweeps) sweep_guests(&self);
    return end(&self, "COMMIT");
}

database_outcome database_write(const char *path, save_records *records, buffer *news, orr_error *error) {
    transaction self = begin(path, error);
    for (size_t i = 0; i < records->count; i++) {
        save_record *record = &records->items[i];
        save_record row = read_row(&self, record);
        bool holds = row.lease == record->lease, stores = holds && record->has_data && record->version > row.version;
        if (stores) change(&self, "UPDATE saves SET version = ?5, data = ?6 WHERE " ITS_ROW, record);
        if (holds) change(&self, "UPDATE saves SET " COUNT_PLAY " WHERE " ITS_ROW, record);
        if (holds && record->left) change(&self, "DELETE FROM saves WHERE data IS NULL AND " ITS_ROW, record);
        if (news && (stores || (holds && record->left))) {
            json_writer json = {.out = news};
            json_begin_object(&json, NULL);
            save_record_show(&json, stores ? record : &row);
            json_bool(&json, "left", record->left);
            json_end_object(&json);
            json_end_line(&json);
        }
        if (!holds && self.outcome == DATABASE_DONE) record->version = -1;
        buffer_free(&row.data);
    }
    return end(&self, "COMMIT");
}

database_outcome database_check(const char *path, save_records *records, orr_error *error) {
    transaction self = begin(path, error);
    for (size_t i = 0; i < records->count; i++) {
        save_record *record = &records->items[i], row = read_row(&self, record);
        if (row.lease != record->lease || row.version > record->version) record->version = -1;
        buffer_free(&row.data);
    }
    return end(&self, "COMMIT");
}

/* ---- For operators ---- */

database_outcome database_set(const char *path, save_record *record, orr_error *error) {
    transaction self = begin(path, error);
    save_record row = read_row(&self, record);
    if (record->version == 0) record->version = row.version + 1;
    record->has_data = record->version > row.version;
    if (record->has_data)
        change(&self, UPSERT "?5, ?6) ON CONFLICT DO UPDATE SET lease = ?4, version = ?5, data = ?6", record);
    else
        record->version = row.version;
    buffer_free(&row.data);
    return end(&self, "COMMIT");
}

database_outcome database_erase(const char *path, const save_key *key, int64_t *count, orr_error *error) {
    transaction self = begin(path, error);
    change(&self, "DELETE FROM saves WHERE " MATCHING_ROWS, &(save_record){*key});
    int64_t deleted = self.outcome == DATABASE_DONE ? sqlite3_changes(self.connection) : 0;
    *count = end(&self, "COMMIT") == DATABASE_DONE ? deleted : 0;
    return self.outcome;
}

/* secure_delete clears a row, but not the copies that were left behind as it moved within its page. */
database_outcome database_scrub(const char *path, orr_error *error) {
    transaction self = connect_to(path, SCRUB_PATIENCE_MS, error);
    return end(&self, "VACUUM");
}

database_outcome database_list(const char *path, const save_key *key, int64_t *cursor, save_records *found,
                               orr_error *error) {
    const save_record wanted = {*key, *cursor};
    *cursor = 0;
    if (is_missing(path)) return DATABASE_DONE;
    transaction self = begin(path, error);
    /* The first can use the index. */
    sqlite3_stmt *rows = prepare(&self, key->user[0] ? LISTING("user = ?2 AND ") : LISTING(""), &wanted);
    while (found->count < PAGE_ROWS && next_row(&self, rows)) {
        save_record *row = save_records_add(found, (save_record){.key.guest = sqlite3_column_int(rows, 6) != 0});
        read_text(rows, 4, row->key.game, sizeof row->key.game);
        read_text(rows, 5, row->key.user, sizeof row->key.user);
        take_row(&self, rows, row);
        if (!row->has_data) self.outcome = DATABASE_FAILED;
        if (found->count == PAGE_ROWS) *cursor = sqlite3_column_int64(rows, 3);
    }
    sqlite3_finalize(rows);
    return end(&self, "COMMIT");
}
