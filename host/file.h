/* Whole files and folders. Every error starts with the path. These block, so keep them out of a tick. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

/* Appends the contents to `out`, if there is the memory. Works on pipes too, and "-" is standard input. */
bool file_read(const char *path, size_t limit_bytes, buffer *out, orr_error *error);
/* The same for a file that people write. A log that is given in its place is called a log. */
bool file_read_text(const char *path, size_t limit_bytes, buffer *out, orr_error *error);
/* The same, if there is also the memory to parse it. */
bool file_read_json(const char *path, size_t limit_bytes, buffer *out, orr_error *error);
/* Refuses a pipe, a terminal or standard input, where a second read could wait for good. A missing file passes. */
bool file_check_rereadable(const char *path, orr_error *error);

/* Writes all of it, through interruptions and short writes. Sets errno on failure. */
bool file_write_all(int descriptor, const void *bytes, size_t size);

/* Waits until a file's contents, or a folder's names, would outlast a power cut. Sets errno on failure. */
bool file_sync(const char *path);

/* Refuses a log that a server is recording, which holds a lock on it. A rename would not heed that, so a draft
 * checks this when it opens and again when it commits. */
bool file_check_replaceable(const char *path, orr_error *error);

/* A new version of a file. It takes the old one's place in one step, so a failure or a crash leaves the old intact.
 * A device or a pipe cannot be replaced, and is written directly. */
typedef struct file_draft {
    int descriptor; /* Write here. */
    char *path, *temporary_path;
    bool unnamed;
} file_draft;

/* `mode` is for a file that does not exist yet, such as 0666 or 0600; an existing one keeps its own.
 * "-" is refused, since whoever types it does not mean a file of that name. */
bool file_draft_open(file_draft *draft, const char *path, unsigned mode, orr_error *error);
/* Syncs, renames and releases the draft, whatever the outcome. */
bool file_draft_commit(file_draft *draft, orr_error *error);
/* Harmless after a commit, and on {0}. */
void file_draft_discard(file_draft *draft);
/* A draft opened, written and committed. */
bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode, orr_error *error);

/* With its parents, for the owner alone. */
bool file_make_folder(const char *path, orr_error *error);

/* In any case of letters. */
bool path_ends_with(const char *path, const char *ending);
/* Replaces a leading ~ or ~user with that home folder, as a shell would have. The caller frees it. */
char *path_expand_home(const char *path);
/* A path as it is meant in the file `named_in`, which may be NULL. The caller frees it. */
char *path_beside(const char *named_in, const char *path);
/* From the root, with links left as they are. The caller frees it. */
char *path_absolute(const char *path);
/* What follows the last slash, or all of it. */
const char *path_file_name(const char *path);
/* Whether the path still leads to this open file. */
bool file_is_at(int descriptor, const char *path);
/* True if both exist and are one file, under whatever names. */
bool file_same(const char *a, const char *b);

/* Starts as {0}. */
typedef struct file_list {
    char **paths;
    size_t count, capacity;
} file_list;

/* Adds `path` if it is a file. If it is a folder, adds the files below it that end in `extension` (".orrlog", in any
 * case) in byte order of their names, passing over hidden entries and links back to an enclosing folder. */
bool file_find(const char *path, const char *extension, file_list *list, orr_error *error);
void file_list_free(file_list *list);
