#include "server/daemon/store/results.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "host/file.h"
#include "proto/json/writer.h"
#include "proto/log/block.h"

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

static bool is_another_matchs(const char *absences, uint64_t number) {
    for (char *rest = (char *)absences; strchr(rest, ' ');) {
        uint64_t left = strtoull(rest, &rest, 10), returned = strtoull(rest, &rest, 10);
        if (left < number && number < returned) return true;
        if (returned == 0) break;
    }
    return false;
}

static void write_logs(json_writer *json, const match_logs *own, int64_t first_tick) {
    room_logs logs = {0};
    write_path(json, "log", own->newest);
    json_begin_array(json, "logs");
    if (own->newest && first_tick_of(own->newest) > first_tick) layout_list_logs(own->folder, &logs, &(orr_error){0});
    size_t first = logs.count;
    while (first > 0) {
        const room_log *log = &logs.items[--first];
        if (!is_another_matchs(own->absences, log->number) && first_tick_of(log->path) <= first_tick) break;
    }
    for (size_t i = first; i < logs.count; i++)
        if (!is_another_matchs(own->absences, logs.items[i].number)) write_path(json, NULL, logs.items[i].path);
    if (own->newest && logs.count == 0) write_path(json, NULL, own->newest);
    json_end_array(json);
    room_logs_free(&logs);
}

void results_complete(const match_logs *logs, const char *object, int64_t first_tick, int64_t last_tick, buffer *out) {
    buffer_append(out, object, strlen(object) - 1);
    json_writer json = {.out = out, .depth = 1, .follows = true};
    write_logs(&json, logs, first_tick);
    json_int(&json, "first_tick", first_tick);
    json_int(&json, "last_tick", last_tick);
    json_end_object(&json);
}

/* ---- Appending ---- */

/* Each has an id of its own, so a line that is the same is the same result. */
static void drop_those_in(const char *path, buffer *lines) {
    FILE *file = fopen(path, "re");
    if (!file) return;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t size; lines->size > 0 && (size = getline(&line, &capacity, file)) > 0;) {
        uint8_t *same = memmem(lines->data, lines->size, line, (size_t)size);
        if (!same || line[size - 1] != '\n' || (same > lines->data && same[-1] != '\n')) continue;
        lines->size -= (size_t)size;
        memmove(same, same + size, lines->size - (size_t)(same - lines->data));
    }
    free(line);
    fclose(file);
}

/* Whole lines or none, and never on the end of a line that a power cut tore. Sets errno. */
static bool append(const char *folder, const char *path, const buffer *lines) {
    int fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0) return false;
    off_t size = lseek(fd, 0, SEEK_END);
    char last;
    bool torn = size > 0 && pread(fd, &last, 1, size - 1) == 1 && last != '\n';
    bool saved = (!torn || file_write_all(fd, "\n", 1)) && file_write_all(fd, lines->data, lines->size) &&
                 fdatasync(fd) == 0 && layout_sync_folder(folder);
    int cause = errno;
    if (!saved && ftruncate(fd, size) != 0) cause = errno;
    close(fd);
    errno = cause;
    return saved;
}

bool results_append(const char *folder, const char *lines, bool may_repeat, buffer *news, orr_error *error) {
    disk_path path = path_of("%s/" LAYOUT_RESULTS, folder);
    buffer_append_text(news, lines);
    if (may_repeat) drop_those_in(path.text, news);
    return append(folder, path.text, news) || FAIL(error, "%s: cannot add a result: %s", path.text, strerror(errno));
}
