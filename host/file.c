#include "host/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/headroom.h"
#include "proto/log/block.h"

enum { READ_CHUNK_BYTES = 64 * 1024 };
/* Less than this is within the margin that every check leaves. */
#define UNCHECKED_BYTES ((uint64_t)4 << 20)
/* Parsing copies the text twice, and makes a few nodes for each value. */
#define JSON_COPIES 3
#define JSON_VALUE_BYTES 256

static bool fail_errno(orr_error *error, const char *path, const char *action) {
    return FAIL(error, "%s: cannot %s: %s", path, action, strerror(errno));
}

bool path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

static char *home_of(const char *user) {
    const char *variable = getenv("HOME");
    if (!*user && variable && *variable) return mem_text(variable);
    struct passwd entry, *found = NULL;
    char texts[4096];
    if (*user)
        getpwnam_r(user, &entry, texts, sizeof texts, &found);
    else
        getpwuid_r(getuid(), &entry, texts, sizeof texts, &found);
    return found ? mem_text(found->pw_dir) : NULL;
}

char *path_expand_home(const char *path) {
    if (path[0] != '~') return mem_text(path);
    size_t length = strcspn(path, "/");
    char *user = mem_format("%.*s", (int)length - 1, path + 1), *home = home_of(user);
    char *expanded = home ? mem_format("%s%s", home, path + length) : NULL;
    free(user);
    free(home);
    /* Release 1.0 took the ~ literally, and what it stored there must still be found. */
    if (expanded && (access(expanded, F_OK) == 0 || access(path, F_OK) != 0)) return expanded;
    free(expanded);
    return mem_text(path);
}

char *path_beside(const char *named_in, const char *path) {
    const char *slash = named_in && path[0] != '/' ? strrchr(named_in, '/') : NULL;
    return mem_format("%.*s%s", slash ? (int)(slash + 1 - named_in) : 0, slash ? named_in : "", path);
}

const char *path_file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

char *path_absolute(const char *path) {
    char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *whole = here ? mem_format("%s/%s", here, path) : mem_text(path);
    free(here);
    return whole;
}

static bool check_memory(const char *path, uint64_t bytes, orr_error *error) {
    return bytes < UNCHECKED_BYTES || headroom_check((memory_need){bytes, bytes}, error) || FAIL_AT(error, "%s", path);
}

static bool read_to_end(int descriptor, const char *path, size_t limit_bytes, buffer *out, orr_error *error) {
    struct stat status;
    bool fits = fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size <= limit_bytes;
    size_t start = out->size;
    do {
        if (out->capacity - out->size < READ_CHUNK_BYTES && !check_memory(path, 2 * out->capacity, error)) return false;
        ssize_t size = read(descriptor, buffer_reserve(out, READ_CHUNK_BYTES), READ_CHUNK_BYTES);
        if (size == 0) return true;
        if (size < 0 && errno != EINTR) return fail_errno(error, path, "read");
        if (size > 0) out->size += (size_t)size;
    } while (fits && out->size - start <= limit_bytes);
    return FAIL(error, "%s: larger than the limit of %zu bytes", path, limit_bytes);
}

bool file_read(const char *path, size_t limit_bytes, buffer *out, orr_error *error) {
    if (strcmp(path, "-") == 0) return read_to_end(STDIN_FILENO, path, limit_bytes, out, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return fail_errno(error, path, "open");
    bool ok = read_to_end(descriptor, path, limit_bytes, out, error);
    close(descriptor);
    return ok;
}

/* Even of a file that is too large, the start has been read. */
bool file_read_text(const char *path, size_t limit_bytes, buffer *out, orr_error *error) {
    size_t start = out->size;
    bool read = file_read(path, limit_bytes, out, error);
    if (out->size - start < ORRLOG_PREAMBLE_SIZE ||
        orrlog_preamble_read(out->data + start, ORRLOG_PREAMBLE_SIZE, &(uint32_t){0}) == ORRLOG_PREAMBLE_FOREIGN)
        return read;
    return FAIL(error,
                "%s: this is a log, and text is wanted here; `orrery replay` verifies a log, and `orrery log scenario` "
                "makes a script of one",
                path);
}

bool file_read_json(const char *path, size_t limit_bytes, buffer *out, orr_error *error) {
    if (!file_read_text(path, limit_bytes, out, error)) return false;
    uint64_t values = 0;
    for (size_t i = 0; i < out->size; i++) values += out->data[i] == ',' || out->data[i] == '[' || out->data[i] == '{';
    return check_memory(path, JSON_COPIES * out->size + JSON_VALUE_BYTES * values, error);
}

bool file_check_rereadable(const char *path, orr_error *error) {
    struct stat status;
    bool special = strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
    return !special || FAIL(error, "%s: only a regular file can be read again", path);
}

bool file_write_all(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

bool file_sync(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    int failure = fdatasync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    errno = failure;
    return !failure;
}

bool file_check_replaceable(const char *path, orr_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return true;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return true;
    bool locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return !locked || FAIL(error, "%s: a server is still recording it; stop that, or write to another file", path);
}

static int open_folder_of(const char *path, int flags, unsigned mode) {
    char *copy = mem_text(path);
    int descriptor = open(dirname(copy), flags | O_CLOEXEC, mode);
    free(copy);
    return descriptor;
}

/* Gives the draft a free name beside its path: by linking it if it is open already, or else by creating it.
 * Not mkstemp, whose fixed mode would pass over the umask. */
static bool name_draft(file_draft *draft, unsigned mode) {
    char open_file[32];
    snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", draft->descriptor);
    for (unsigned attempt = 0;; attempt++) {
        char *name = mem_format("%s.%d-%u.tmp", draft->path, (int)getpid(), attempt);
        if (draft->unnamed ? linkat(AT_FDCWD, open_file, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0
                           : (draft->descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode)) >= 0) {
            draft->temporary_path = name;
            return true;
        }
        free(name);
        if (errno != EEXIST) return false;
    }
}

/* Where it can be, a draft is nameless until its commit, so that even a killed process leaves nothing behind. */
static void open_temporary(file_draft *draft, unsigned mode) {
    draft->descriptor = access("/proc/self/fd", X_OK) == 0 ? open_folder_of(draft->path, O_TMPFILE | O_RDWR, mode) : -1;
    draft->unnamed = draft->descriptor >= 0;
    if (!draft->unnamed) name_draft(draft, mode);
}

bool file_draft_open(file_draft *draft, const char *path, unsigned mode, orr_error *error) {
    *draft = (file_draft){.descriptor = -1};
    if (strcmp(path, "-") == 0) return FAIL(error, "-: this output cannot go to standard output; name a file");
    if (!file_check_replaceable(path, error)) return false;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path || path_ends_with(path, "/"))) return fail_errno(error, path, "write");
    char *target = realpath(path, NULL); /* Replace what a link points to, and keep the link. */
    draft->path = target ? target : mem_text(path);
    if (exists && !S_ISREG(old.st_mode))
        draft->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        open_temporary(draft, mode);
    if (draft->descriptor >= 0) {
        if (exists && S_ISREG(old.st_mode)) fchmod(draft->descriptor, old.st_mode & 0777);
        return true;
    }
    fail_errno(error, path, "write");
    file_draft_discard(draft);
    return false;
}

/* Makes a rename outlast a power cut. Some file systems cannot, and the file is in place either way. */
static void sync_folder_of(const char *path) {
    int folder = open_folder_of(path, O_RDONLY | O_DIRECTORY, 0);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

bool file_draft_commit(file_draft *draft, orr_error *error) {
    bool ok = file_check_replaceable(draft->path, error);
    if (ok && (draft->unnamed || draft->temporary_path)) {
        ok = fsync(draft->descriptor) == 0 && (!draft->unnamed || name_draft(draft, 0)) &&
             rename(draft->temporary_path, draft->path) == 0;
        if (ok) {
            sync_folder_of(draft->path);
            free(draft->temporary_path);
            draft->temporary_path = NULL;
        } else {
            fail_errno(error, draft->path, "write");
        }
    }
    file_draft_discard(draft);
    return ok;
}

void file_draft_discard(file_draft *draft) {
    if (draft->path && draft->descriptor >= 0) close(draft->descriptor);
    if (draft->temporary_path) unlink(draft->temporary_path);
    free(draft->temporary_path);
    free(draft->path);
    *draft = (file_draft){.descriptor = -1};
}

bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode, orr_error *error) {
    file_draft draft;
    if (!file_draft_open(&draft, path, mode, error)) return false;
    if (file_write_all(draft.descriptor, bytes, size)) return file_draft_commit(&draft, error);
    fail_errno(error, path, "write");
    file_draft_discard(&draft);
    return false;
}

bool file_make_folder(const char *path, orr_error *error) {
    char *parent = mem_text(path);
    for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0700); /* If this matters, the last one fails too. */
        *slash = '/';
    }
    free(parent);
    if (mkdir(path, 0700) == 0 || errno == EEXIST) return true;
    return FAIL(error, "%s: cannot create the folder: %s", path, strerror(errno));
}

static bool same_node(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_is_at(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 && same_node(&opened, &named);
}

bool file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && same_node(&first, &second);
}

/* A folder being walked, and the ones that enclose it. */
typedef struct folder {
    struct stat status;
    const struct folder *parent;
} folder;

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool find_below(const char *path, const folder *parent, const char *extension, file_list *list,
                       orr_error *error) {
    bool wanted = !parent || path_ends_with(path, extension);
    folder here = {.parent = parent};
    if (stat(path, &here.status) != 0) return !wanted || fail_errno(error, path, "open");
    if (!S_ISDIR(here.status.st_mode)) {
        if (!wanted) return true;
        list->paths = mem_grow(list->paths, &list->capacity, list->count + 1, sizeof *list->paths);
        list->paths[list->count++] = mem_text(path);
        return true;
    }
    for (const folder *outer = parent; outer; outer = outer->parent)
        if (same_node(&outer->status, &here.status)) return true;

    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, by_bytes);
    if (count < 0) return fail_errno(error, path, "list");
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *child = mem_format("%s%s%s", path, path_ends_with(path, "/") ? "" : "/", entries[i]->d_name);
        ok = ok && find_below(child, &here, extension, list, error);
        free(child);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool file_find(const char *path, const char *extension, file_list *list, orr_error *error) {
    return find_below(path, NULL, extension, list, error);
}

void file_list_free(file_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->paths[i]);
    free(list->paths);
    *list = (file_list){0};
}
