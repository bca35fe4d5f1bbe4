#include "server/daemon/store/store.h"

#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/file.h"
#include "server/daemon/store/disk.h"
#include "server/daemon/store/folder_lock.h"
#include "server/daemon/store/kept_settings.h"
#include "server/daemon/store/layout.h"
#include "server/daemon/store/leases.h"

typedef enum reclaim_state { RECLAIM_IDLE, RECLAIM_ASKED, RECLAIM_DONE } reclaim_state;

struct store {
    worker_job reclaim; /* First, so that the job leads back here. */
    _Atomic reclaim_state reclaim_state;
    char *folder;
    folder_lock lock;
    uint8_t secret[STORE_SECRET_BYTES];
    room_names saved_rooms;
    leases *leases;
    disk disk;
};

char *store_default_folder(orr_error *error) {
    /* The XDG specification says to ignore a relative path. */
    const char *state = getenv("XDG_STATE_HOME");
    if (state && state[0] == '/') return mem_format("%s/orrery", state);
    const char *home = getenv("HOME");
    if (home && home[0]) return mem_format("%s/.local/state/orrery", home);
    error_set(error, "neither XDG_STATE_HOME nor HOME is set; name a data folder with --data");
    return NULL;
}

static bool read_secret(store *store, const char *path, orr_error *error) {
    buffer bytes = {0};
    bool read = file_read(path, 4096, &bytes, error);
    if (read && bytes.size != sizeof store->secret)
        read = FAIL(error,
                    "%s should hold %d bytes and has %zu; delete it to get a new secret, which ends every "
                    "reclaim token and makes every guest a newcomer",
                    path, STORE_SECRET_BYTES, bytes.size);
    if (read) memcpy(store->secret, bytes.data, sizeof store->secret);
    buffer_free(&bytes);
    return read;
}

static bool load_secret(store *store, orr_error *error) {
    if (sodium_init() < 0) return FAIL(error, "libsodium cannot start");
    disk_path path = path_of("%s/secret", store->folder);
    randombytes_buf(store->secret, sizeof store->secret);
    return access(path.text, F_OK) == 0 ? read_secret(store, path.text, error)
                                        : file_replace(path.text, store->secret, sizeof store->secret, 0600, error);
}

/* A folder that cannot be listed counts, so that resuming it reports why. */
static bool holds_a_match(const store *store, const char *room) {
    disk_path folder = layout_room_folder(store->folder, room);
    room_logs logs = {0};
    bool listed = layout_list_logs(folder.text, &logs, &(orr_error){0});
    bool holds = !layout_is_closed(folder.text) && (!listed || logs.count > 0);
    for (size_t i = 0; i < logs.count; i++) holds |= logs.items[i].set_aside;
    room_logs_free(&logs);
    return holds;
}

static bool find_saved_rooms(store *store, orr_error *error) {
    room_names *rooms = &store->saved_rooms;
    if (!layout_list_rooms(store->folder, rooms, error)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < rooms->count; i++)
        if (holds_a_match(store, rooms->items[i])) memmove(rooms->items[kept++], rooms->items[i], sizeof *rooms->items);
    rooms->count = kept;
    return true;
}

/* A room is only as safe as the names of the folders above it. */
static bool make_folders(const char *folder, orr_error *error) {
    disk_path rooms = path_of("%s/rooms", folder), parent = path_of("%s/..", folder);
    bool is_new = access(rooms.text, F_OK) != 0, made = file_make_folder(folder, error);
    if (made && is_new && file_make_folder(rooms.text, &(orr_error){0}) && layout_sync_folder(folder))
        layout_sync_folder(parent.text);
    return made;
}

store *store_open(const char *folder, orr_error *error) {
    store *store = mem_alloc(1, sizeof *store);
    store->folder = mem_text(folder);
    store->lock = FOLDER_LOCK_NONE;
    if (!make_folders(folder, error) || !folder_lock_take(&store->lock, folder, error) || !load_secret(store, error) ||
        !find_saved_rooms(store, error)) {
        store_close(store);
        return NULL;
    }
    store->leases = leases_create(folder);
    disk *disk = &store->disk;
    disk->store = store;
    disk->data_folder = store->folder;
    disk->encoder = orrlog_encoder_create();
    disk->writer = worker_start("orrery-write");
    for (size_t i = 0; i < DISK_SYNCERS; i++) disk->syncers[i] = worker_start("orrery-sync");
    disk->sweeper = worker_start("orrery-sweep");
    disk->retention = retention_create(disk->sweeper, store->folder);
    return store;
}

bool store_restore_folder(store *store, orr_error *error) {
    if (!file_make_folder(store->folder, error) || !folder_lock_renew(&store->lock, store->folder, error)) return false;
    disk_path path = path_of("%s/secret", store->folder);
    return access(path.text, F_OK) == 0 || file_replace(path.text, store->secret, sizeof store->secret, 0600, error);
}

static void reclaim(worker_job *job) {
    store *store = (struct store *)job;
    store->reclaim_state = store_restore_folder(store, &(orr_error){0}) ? RECLAIM_DONE : RECLAIM_IDLE;
}

bool store_reclaim_folder(store *store) {
    reclaim_state state = store->reclaim_state;
    if (state == RECLAIM_DONE) store->reclaim_state = RECLAIM_IDLE;
    if (state == RECLAIM_IDLE) {
        store->reclaim_state = RECLAIM_ASKED;
        store->reclaim = (worker_job){reclaim};
        worker_submit(store->disk.writer, &store->reclaim);
    }
    return state == RECLAIM_DONE;
}

bool store_close(store *store) {
    if (!store) return true;
    disk *disk = &store->disk;
    worker_stop(disk->writer); /* First, because it gives the syncers work, as they do the sweeper. */
    for (size_t i = 0; i < DISK_SYNCERS; i++) worker_stop(disk->syncers[i]);
    worker_stop(disk->sweeper);
    leases_destroy(store->leases);
    bool saved = disk->rooms_unsaved == 0;
    retention_destroy(disk->retention);
    orrlog_encoder_destroy(disk->encoder);
    buffer_free(&disk->encoded);
    folder_lock_release(&store->lock);
    sodium_memzero(store->secret, sizeof store->secret);
    free(store->saved_rooms.items);
    free(store->folder);
    free(store);
    return saved;
}

void store_flush(store *store) {
    if (!store) return;
    worker_wait(store->disk.writer);
    for (size_t i = 0; i < DISK_SYNCERS; i++) worker_wait(store->disk.syncers[i]);
}

void store_await_writes(store *store) {
    worker_wait(store->disk.writer);
}

worker *disk_syncer(const disk *disk, const char *room) {
    return disk->syncers[orrlog_checksum((const uint8_t *)room, strlen(room)) % DISK_SYNCERS];
}

const char *store_folder(const store *store) {
    return store->folder;
}

const uint8_t *store_secret(const store *store) {
    return store->secret;
}

leases *store_leases(const store *store) {
    return store->leases;
}

disk *store_disk(store *store) {
    return &store->disk;
}

const char *store_saved_room(const store *store, size_t index) {
    return index < store->saved_rooms.count ? store->saved_rooms.items[index] : NULL;
}

static bool end_matches(const char *folder, orr_error *error) {
    room_logs logs;
    bool ended = layout_list_logs(folder, &logs, error) &&
                 (logs.count == 0 || layout_is_closed(folder) || layout_mark_closed(folder, error));
    for (size_t i = 0; ended && i < logs.count; i++)
        if (logs.items[i].set_aside) kept_settings_remove(layout_settings_path(folder, logs.items[i].number).text);
    room_logs_free(&logs);
    layout_sync_folder(folder);
    return ended;
}

bool store_close_saved_rooms(store *store, orr_error *error) {
    room_names rooms;
    bool closed = layout_list_rooms(store->folder, &rooms, error);
    for (size_t i = 0; closed && i < rooms.count; i++)
        closed = end_matches(layout_room_folder(store->folder, rooms.items[i]).text, error);
    free(rooms.items);
    store->saved_rooms.count = 0;
    return closed;
}
