/* Each file is kept once, as files/HASH. For each log that has any, files/logs/ROOM.LOG.txt lists their hashes, so a
 * sweep reads no log: it deletes the lists whose logs have gone, and then the files that no list names.
 *
 * One thread does all of this, so a sweep never meets a file that is half kept. A list is synced before its files are
 * written, and a file takes its name only when it is whole. A crash therefore leaves at worst a listed file missing,
 * and the resumed room's new log writes it. */
#include "server/daemon/store/kept_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "host/file.h"
#include "host/file_folder.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/layout.h"
#include "server/game/files/restore.h"

#define LIST_BYTES_MAX ((size_t)256 << 20)
#define LIST_ENDING ".txt"

typedef struct addition {
    worker_job job;
    char *folder, *room, *list;
    blob_list files;
} addition;

static bool extend_list(const addition *self, orr_error *error) {
    disk_path lists = path_of("%s/logs", self->folder), path = path_of("%s/%s", lists.text, self->list);
    if (!file_make_folder(lists.text, error)) return false;
    buffer lines = {0};
    /* Each starts its line, in case a crash has cut the last one short. */
    for (size_t i = 0; i < self->files.count; i++) buffer_format(&lines, "\n%s", self->files.items[i]->hash);
    int list = open(path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    bool listed = (list >= 0 && file_write_all(list, lines.data, lines.size) && fsync(list) == 0 &&
                   layout_sync_folder(lists.text)) ||
                  FAIL(error, "%s: %s", path.text, strerror(errno));
    if (list >= 0) close(list);
    buffer_free(&lines);
    return listed;
}

static bool write_file(const char *folder, const blob *file, orr_error *error) {
    byte_span bytes = {file->data, file->size};
    return file_folder_has(folder, file->hash, bytes) ||
           (layout_check_space(folder, file->size, 1, error) && file_folder_write(folder, file->hash, bytes, error));
}

static void add(worker_job *job) {
    addition *self = (addition *)job;
    orr_error error;
    bool kept = extend_list(self, &error);
    for (size_t i = 0; kept && i < self->files.count; i++)
        kept = write_file(self->folder, self->files.items[i], &error);
    if (!kept) logger_warn(self->room, "%s; a replay of this log may show shapes in place of its art", error.message);
    blob_list_free(&self->files);
    free(self->folder);
    free(self->room);
    free(self->list);
    free(self);
}

static bool has_file(const blob *manifest, const blob *file) {
    for (size_t i = 0; manifest && i < manifest->files.count; i++)
        if (manifest->files.items[i] == file) return true;
    return false;
}

void kept_files_add(worker *sweeper, const char *data_folder, const char *room, const char *log, const blob *manifest,
                    const blob *before) {
    addition *job = mem_alloc(1, sizeof *job);
    *job = (addition){{add},
                      mem_format("%s/" LAYOUT_FILES, data_folder),
                      mem_text(room),
                      mem_format("%s.%s" LIST_ENDING, room, strrchr(log, '/') + 1)};
    for (size_t i = 0; i <= manifest->files.count; i++)
        if (!has_file(before, blob_part(manifest, i))) blob_list_add(&job->files, blob_hold(blob_part(manifest, i)));
    worker_submit(sweeper, &job->job);
}

/* Only a log that is known to be missing has gone. */
static bool log_has_gone(const char *data_folder, const char *list) {
    const char *dot = strchr(list, '.');
    int log_length = (int)(strlen(dot + 1) - strlen(LIST_ENDING));
    disk_path log = path_of("%s/rooms/%.*s/%.*s", data_folder, (int)(dot - list), list, log_length, dot + 1);
    return access(log.text, F_OK) != 0 && errno == ENOENT;
}

/* Appends the lists that are still needed. False if one cannot be read, and so any file may be needed. */
static bool read_lists(const char *data_folder, buffer *text) {
    disk_path lists = path_of("%s/" LAYOUT_FILES "/logs", data_folder);
    DIR *listing = opendir(lists.text);
    bool whole = listing != NULL;
    for (const struct dirent *entry; whole && (entry = readdir(listing));) {
        if (!path_ends_with(entry->d_name, ".orrlog" LIST_ENDING)) continue;
        disk_path path = path_of("%s/%s", lists.text, entry->d_name);
        buffer list = {0};
        if (log_has_gone(data_folder, entry->d_name))
            unlink(path.text);
        else
            whole = file_read(path.text, LIST_BYTES_MAX, &list, &(orr_error){0});
        buffer_append(text, list.data, list.size);
        buffer_append_text(text, "\n");
        buffer_free(&list);
    }
    if (listing) closedir(listing);
    return whole;
}

void kept_files_sweep(const char *data_folder) {
    buffer needed = {0};
    disk_path folder = path_of("%s/" LAYOUT_FILES, data_folder);
    DIR *listing = read_lists(data_folder, &needed) ? opendir(folder.text) : NULL;
    const char *text = buffer_text(&needed);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (wire_is_hash(entry->d_name) && !memmem(text, needed.size, entry->d_name, WIRE_HASH_SIZE - 1))
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing) closedir(listing);
    buffer_free(&needed);
}

const blob *kept_files_restore(const char *data_folder, const orr_config *config) {
    orr_value hash = orr_config_get(config, MANIFEST_KEY);
    if (hash.type != ORR_TEXT || !*hash.text) return NULL;
    disk_path folder = path_of("%s/" LAYOUT_FILES, data_folder);
    return manifest_restore(hash.text, (const char *[]){folder.text, NULL}, false);
}
