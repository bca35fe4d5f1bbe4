#include "host/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "host/file.h"
#include "proto/log/block.h"

bool bytes_begin_with(byte_span bytes, const char *start) {
    return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

static bool is_log(byte_span contents) {
    uint32_t format;
    return orrlog_preamble_read(contents.data, contents.size, &format) != ORRLOG_PREAMBLE_FOREIGN;
}

static bool is_report(byte_span contents) {
    return bytes_begin_with(contents, "<?xml") && memmem(contents.data, contents.size, "<testsuite", 10);
}

static bool is_frames(byte_span contents) {
    frame_reader reader = {.body_max = FRAME_TO_CLIENT_MAX};
    byte_span body;
    frame_result result;
    while ((result = frame_read(&reader, &contents, &body, &(orr_error){0})) == FRAME_READY) continue;
    bool whole = result == FRAME_INCOMPLETE && !frame_reader_waiting(&reader);
    frame_reader_free(&reader);
    return whole;
}

static bool is_png(byte_span contents) {
    return bytes_begin_with(contents, "\x89PNG");
}

/* ffmpeg has too many formats to list, and itself refuses a name that does not end like one of them. */
static bool is_video(byte_span contents) {
    return !is_log(contents) && memchr(contents.data, 0, contents.size);
}

const output_kind output_log = {"a log", is_log}, output_report = {"a JUnit report", is_report},
                  output_frames = {"a file of saved frames", is_frames}, output_png = {"a PNG picture", is_png},
                  output_video = {"a video", is_video};

bool output_check(const char *path, const output_kind *kind, orr_error *error) {
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return true;
    if (!file_check_replaceable(path, error)) return false;
    if (!(status.st_mode & S_IWUSR))
        return FAIL(error, "%s: it is read-only; allow writing, or name another file", path);
    if (status.st_size == 0) return true;
    size_t size = (size_t)status.st_size;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    void *contents = descriptor < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    int failure = errno;
    if (descriptor >= 0) close(descriptor);
    if (contents == MAP_FAILED) return FAIL(error, "%s: cannot see what it holds: %s", path, strerror(failure));
    bool same_kind = kind->recognises((byte_span){contents, size});
    munmap(contents, size);
    return same_kind ||
           FAIL(error, "%s would be lost, as it is not %s; delete it, or name another file", path, kind->noun);
}
