/* Art is often made on a system that ignores case and writes backslashes. */
#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/nearest.h"
#include "host/file.h"
#include "host/watch.h"
#include "server/game/art/manifest.h"

/* The paths that match `path` up to `end`, in any case from `start` on, and then the pattern `tail`. */
static glob_t match(const char *path, const char *start, const char *end, const char *tail) {
    buffer pattern = {0};
    for (const char *at = path; at < end; at++) {
        int letter = (unsigned char)*at;
        if (at >= start && letter < 128 && isalpha(letter))
            buffer_format(&pattern, "[%c%c]", tolower(letter), toupper(letter));
        else
            buffer_format(&pattern, "%s%c", strchr("*?[\\", letter) ? "\\" : "", letter);
    }
    buffer_format(&pattern, "%s", tail);
    glob_t found = {0};
    glob(buffer_text(&pattern), 0, NULL, &found);
    buffer_free(&pattern);
    return found;
}

char *art_find(const char *named_in, const char *written) {
    char *expanded = path_expand_home(written), *path = path_beside(named_in, expanded);
    char *end = path + strlen(path), *own = expanded[0] == '/' ? path : end - strlen(expanded);
    free(expanded);
    if (access(path, F_OK) == 0) return path;
    for (char *at = own; at < end; at++)
        if (*at == '\\') *at = '/';
    glob_t found = match(path, own, end, "");
    if (found.gl_pathc == 1) {
        free(path);
        path = mem_text(found.gl_pathv[0]);
    }
    globfree(&found);
    return path;
}

static bool refuse_missing(const char *path, orr_error *error) {
    const char *name = path_file_name(path);
    glob_t beside = match(path, name, name, "*");
    nearest search = {.wanted = name};
    for (size_t i = 0; i < beside.gl_pathc; i++) nearest_offer(&search, beside.gl_pathv[i] + (name - path));
    error_set(error, "%s: there is no such file%s", path, search.hint);
    globfree(&beside);
    return false;
}

bool art_read(const char *path, buffer *bytes, orr_error *error) {
    watch_file(path);
    struct stat facts;
    if (stat(path, &facts) != 0) return refuse_missing(path, error);
    if (!S_ISREG(facts.st_mode) || strcmp(path, "-") == 0) return FAIL(error, "%s: it is not an ordinary file", path);
    if (facts.st_size > WIRE_FILE_SIZE_MAX)
        return FAIL(error, "%s: it has %lld bytes; the limit is %d MiB", path, (long long)facts.st_size,
                    WIRE_FILE_SIZE_MAX >> 20);
    return file_read(path, WIRE_FILE_SIZE_MAX, bytes, error);
}
