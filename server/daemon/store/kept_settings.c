#include "server/daemon/store/kept_settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "host/file.h"
#include "proto/json/config.h"
#include "server/daemon/store/layout.h"

#define BYTES_MAX (64 * 1024 * 1024)

/* A hidden file in the same folder. */
static disk_path beside(const char *path, const char *ending) {
    const char *name = strrchr(path, '/') + 1;
    return path_of("%.*s.%s%s", (int)(name - path), path, name, ending);
}

static disk_path safe_copy_of(const char *path) {
    return beside(path, ".safe");
}

char *kept_settings_encode(const orr_config *config, const char *notes, int64_t tick) {
    buffer text = {0};
    json_writer json = {.out = &text, .spread = 3};
    json_begin_object(&json, NULL);
    json_int(&json, "tick", tick);
    json_text(&json, "notes", notes ? notes : "");
    json_begin_object(&json, "config");
    json_write_config(&json, config);
    json_end_object(&json);
    json_end_object(&json);
    json_end_line(&json);
    buffer_text(&text);
    return (char *)text.data;
}

/* Whole or not at all, like file_replace, but with no sync: every room's ticks would wait behind it. */
bool kept_settings_write(const char *path, const char *text, orr_error *error) {
    disk_path draft = beside(path, "");
    int fd = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool saved = (fd >= 0 && file_write_all(fd, text, strlen(text)) && rename(draft.text, path) == 0) ||
                 FAIL(error, "%s: %s", path, strerror(errno));
    if (!saved) unlink(draft.text);
    if (fd >= 0) close(fd);
    return saved;
}

bool kept_settings_write_safe_copy(const char *path, const char *text, orr_error *error) {
    return file_replace(safe_copy_of(path).text, text, strlen(text), 0600, error);
}

static bool decode(const buffer *text, const char *path, kept_settings *kept, orr_error *error) {
    arena arena = {0};
    problems problems = {0};
    overrides values = {0};
    orr_config *config = orr_config_create();

    const json_node *root = json_parse(text->data, text->size, path, &arena, &problems);
    const json_node *config_node = json_member(root, "config"), *notes = json_member(root, "notes");
    const json_node *tick = json_member(root, "tick");
    bool complete = config_node && notes && notes->type == JSON_TEXT;
    if (complete && json_read_config(config_node, NULL, &values, &problems))
        overrides_apply(&values, config, &problems);
    if (!complete && problems.count == 0) problems_add(&problems, (place){path}, "'config' or 'notes' is missing");

    bool decoded = problems_conclude(&problems, error) && complete;
    if (decoded) {
        bool stamped = tick && tick->type == JSON_NUMBER && tick->number > 0 && tick->number <= (double)ORR_INT_MAX;
        *kept = (kept_settings){config, mem_text(notes->text), stamped ? (int64_t)tick->number : 0};
    } else {
        orr_config_destroy(config);
    }
    overrides_free(&values);
    arena_free(&arena);
    return decoded;
}

static bool read_one(const char *path, kept_settings *kept, orr_error *error) {
    buffer text = {0};
    bool read = file_read(path, BYTES_MAX, &text, error) && decode(&text, path, kept, error);
    buffer_free(&text);
    return read;
}

bool kept_settings_read(const char *path, int64_t tick, kept_settings *kept, orr_error *error) {
    *kept = (kept_settings){0};
    if (read_one(path, kept, error) && kept->tick <= tick) return true;
    kept_settings safe;
    if (read_one(safe_copy_of(path).text, &safe, &(orr_error){0})) {
        kept_settings_free(kept);
        *kept = safe;
    }
    return kept->config || access(path, F_OK) != 0;
}

void kept_settings_free(kept_settings *kept) {
    if (kept->config) orr_config_destroy(kept->config);
    free(kept->notes);
    *kept = (kept_settings){0};
}

bool kept_settings_move(const char *from, const char *to, orr_error *error) {
    bool moved = rename(from, to) == 0 || kept_settings_write(to, "", error);
    if (moved) rename(safe_copy_of(from).text, safe_copy_of(to).text);
    return moved;
}

void kept_settings_remove(const char *path) {
    unlink(path);
    unlink(safe_copy_of(path).text);
}
