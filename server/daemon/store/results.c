/* Two files cannot change in one step. So the line is first set aside with its tick, then the ticks are written, then
 * the line is appended and the copy is deleted. A copy that outlives a crash is appended only if the log reached its
 * tick and the line is not there already. Otherwise the round is still to end, and will give its result then. */
#include "server/daemon/store/results.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/file.h"
#include "proto/json/writer.h"
#include "proto/log/block.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/layout.h"

#define SET_ASIDE ".result"
#define UNSAVED_BYTES_MAX ((size_t)16 << 20)

/* ---- Naming the logs ---- */

static int64_t first_tick_of(const char *log) {
    uint8_t bytes[ORRLOG_BLOCK_HEADER_SIZE];
    orrlog_block header;
    int fd = open(log, O_RDONLY | O_CLOEXEC);
    bool read = fd >= 0 && pread(fd, bytes, sizeof bytes, ORRLOG_PREAMBLE_SIZE) == sizeof bytes &&
                orrlog_block_read_header(bytes, &header);
    if (fd >= 0) close(fd);
    return read ? header.tick : 0;
}

static void write_path(json_writer *json, const char *key, const char *path) {
    char *whole = path ? realpath(path, NULL) : NULL;
    json_text(json, key, whole ? whole : path);
    free(whole);
}

static void write_logs(json_writer *json, const char *folder, const char *log, int64_t first_tick) {
    room_logs logs = {0};
    write_path(json, "log", log);
    json_begin_array(json, "logs");
    if (log && first_tick_of(log) > first_tick) layout_list_logs(folder, &logs, &(orr_error){0});
    size_t first = logs.count;
    while (first > 0 && first_tick_of(logs.items[--first].path) > first_tick) continue;
    for (size_t i = first; i < logs.count; i++) write_path(json, NULL, logs.items[i].path);
    if (log && logs.count == 0) write_path(json, NULL, log);
    json_end_array(json);
    room_logs_free(&logs);
}

void results_describe(const char *folder, const char *log, const round_result *result, buffer *lines) {
    buffer_append(lines, result->object, strlen(result->object) - 1);
    json_writer json = {.out = lines, .depth = 1, .follows = true};
    write_logs(&json, folder, log, result->first_tick);
    json_int(&json, "first_tick", result->first_tick);
    json_int(&json, "last_tick", result->last_tick);
    json_end_object(&json);
    json_end_line(&json);
}

/* If this fails, only a crash in the next moment would show it. */
void results_set_aside(const char *folder, int64_t tick, const buffer *lines) {
    char *path = mem_format("%s/" SET_ASIDE, folder);
    char *text = mem_format("%" PRId64 " %.*s", tick, (int)lines->size, (const char *)lines->data);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd >= 0 && !file_write_all(fd, text, strlen(text))) unlink(path);
    if (fd >= 0) close(fd);
    free(text);
    free(path);
}

/* ---- Appending ---- */

static bool ends_with(int fd, off_t size, const buffer *lines) {
    if (size < (off_t)lines->size) return false;
    uint8_t *tail = mem_alloc(lines->size, 1);
    bool same = pread(fd, tail, lines->size, size - (off_t)lines->size) == (ssize_t)lines->size &&
                memcmp(tail, lines->data, lines->size) == 0;
    free(tail);
    return same;
}

/* Whole lines or none, and never after a line that a power cut tore. Sets errno. */
static bool append(const char *path, const buffer *lines) {
    int fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0) return false;
    off_t size = lseek(fd, 0, SEEK_END);
    bool torn = size > 0 && !ends_with(fd, size, &(buffer){(uint8_t *)"\n", 1});
    bool saved = ends_with(fd, size, lines) ||
                 ((!torn || file_write_all(fd, "\n", 1)) && file_write_all(fd, lines->data, lines->size));
    int cause = errno;
    if (!saved && ftruncate(fd, size) != 0) cause = errno;
    close(fd);
    errno = cause;
    return saved;
}

static void save(results_file *self, const char *folder, const char *room, bool complains) {
    char *path = mem_format("%s/" LAYOUT_RESULTS, folder);
    if (append(path, &self->unsaved)) {
        self->unsaved.size = 0;
        layout_remove(folder, SET_ASIDE, &(orr_error){0});
    } else if (complains) {
        bool kept = self->unsaved.size <= UNSAVED_BYTES_MAX;
        logger_error(room, "%s: %s; %s", path, strerror(errno),
                     kept ? "the result will be added when it can be" : "the results that were waiting are lost");
        if (!kept) self->unsaved.size = 0;
    }
    free(path);
}

void results_add(results_file *self, const char *folder, const char *room, const buffer *lines) {
    buffer_append(&self->unsaved, lines->data, lines->size);
    save(self, folder, room, true);
    pthread_mutex_lock(&self->lock);
    buffer_append(&self->finished, lines->data, lines->size);
    pthread_mutex_unlock(&self->lock);
}

void results_retry(results_file *self, const char *folder, const char *room) {
    if (self->unsaved.size > 0) save(self, folder, room, false);
}

void results_recover(results_file *self, const char *folder, const char *room, int64_t tick) {
    char *path = mem_format("%s/" SET_ASIDE, folder), *line = NULL;
    buffer text = {0};
    bool read = file_read(path, UNSAVED_BYTES_MAX, &text, &(orr_error){0}) && text.size > 0;
    if (read && text.data[text.size - 1] == '\n' && strtoll(buffer_text(&text), &line, 10) <= tick && *line == ' ') {
        buffer_append_text(&self->unsaved, line + 1);
        save(self, folder, room, true);
    } else {
        unlink(path);
    }
    buffer_free(&text);
    free(path);
}

void results_take(results_file *self, buffer *out) {
    pthread_mutex_lock(&self->lock);
    buffer_append(out, self->finished.data, self->finished.size);
    self->finished.size = 0;
    pthread_mutex_unlock(&self->lock);
}

void results_free(results_file *self) {
    buffer_free(&self->unsaved);
    buffer_free(&self->finished);
}
