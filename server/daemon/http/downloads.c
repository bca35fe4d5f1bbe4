#include "server/daemon/http/downloads.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <zlib.h>

#include "server/daemon/http/web_files.h"
#include "server/game/files/blob.h"

#define FILES_PATH "/files/"
#define FOR_GOOD "public, max-age=31536000, immutable"

static const struct {
    const char *extension, *type;
} content_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".wasm", "application/wasm"},
    {".svg", "image/svg+xml"},
};

static const char *content_type(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(content_types); i++)
        if (strcmp(extension, content_types[i].extension) == 0) return content_types[i].type;
    return "application/octet-stream";
}

/* The library sends no body with a 304. The tag is weak, since it stands for the gzipped form too. */
static void answer_tagged(http_request *request, unsigned status, struct MHD_Response *body, const char *type,
                          const char *version, bool for_good) {
    char tag[WIRE_HASH_SIZE + sizeof "W/\"\""];
    snprintf(tag, sizeof tag, "W/\"%s\"", version);
    const char *known = http_request_header(request, "If-None-Match");
    bool unchanged = known && strstr(known, tag + strlen("W/"));
    http_answer_with(request, unchanged ? MHD_HTTP_NOT_MODIFIED : status, type, for_good ? FOR_GOOD : "no-cache", body);
    http_add_header(request, "ETag", tag);
}

static bool accepts_gzip(http_request *request) {
    const char *list = http_request_header(request, "Accept-Encoding");
    const char *rest = list ? strcasestr(list, "gzip") : NULL;
    if (!rest) return false;
    rest += strlen("gzip");
    rest += strspn(rest, " ;");
    return strncasecmp(rest, "q=", 2) != 0 || strtod(rest + 2, NULL) > 0;
}

static struct MHD_Response *inflated(const web_file *file) {
    enum { GZIP_HEADER = 16 };
    z_stream stream = {.next_in = (Bytef *)file->gzipped,
                       .avail_in = (uInt)file->gzipped_size,
                       .next_out = mem_alloc(file->size, 1),
                       .avail_out = (uInt)file->size};
    void *bytes = stream.next_out;
    if (inflateInit2(&stream, MAX_WBITS + GZIP_HEADER) != Z_OK || inflate(&stream, Z_FINISH) != Z_STREAM_END) abort();
    inflateEnd(&stream);
    return MHD_create_response_from_buffer(file->size, bytes, MHD_RESPMEM_MUST_FREE);
}

static const web_file *find_page_file(const char *path) {
    for (const web_file *file = web_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file;
    return NULL;
}

/* Another version's page gets this version's files, as it would in mid-upgrade anyway, but may not keep them. */
static bool answer_page(http_request *request) {
    const char *path = strcmp(request->path, "/") == 0 ? "/index.html" : request->path;
    size_t length = strlen(web_version);
    bool versioned = *path == '/' && strspn(path + 1, "0123456789abcdef") == length;
    const web_file *file = find_page_file(versioned ? path + 1 + length : path);
    if (!file) return false;
    bool gzip = accepts_gzip(request);
    struct MHD_Response *body =
        gzip ? MHD_create_response_from_buffer(file->gzipped_size, (void *)file->gzipped, MHD_RESPMEM_PERSISTENT)
             : inflated(file);
    answer_tagged(request, MHD_HTTP_OK, body, content_type(path), web_version,
                  versioned && strncmp(path + 1, web_version, length) == 0);
    if (gzip) http_add_header(request, "Content-Encoding", "gzip");
    http_add_header(request, "Vary", "Accept-Encoding");
    return true;
}

static void release_file(void *file) {
    blob_release(file);
}

/* One range that starts within the file. HTTP lets any other be answered with the whole. */
static bool read_range(http_request *request, size_t size, size_t *first, size_t *end) {
    const char *range = http_request_header(request, "Range");
    char from[11], to[11], rest;
    if (!range || sscanf(range, "bytes=%10[0-9]-%10[0-9]%c", from, to, &rest) != 2) return false;
    unsigned long long low = strtoull(from, NULL, 10), high = strtoull(to, NULL, 10);
    if (low > high || low >= size) return false;
    *first = (size_t)low;
    *end = high < size ? (size_t)high + 1 : size;
    return true;
}

/* The answer holds the blob and copies nothing. */
static void answer_blob(http_request *request, const blob *file, const char *hash) {
    size_t first = 0, end = file->size;
    bool part = read_range(request, file->size, &first, &end);
    struct MHD_Response *body = MHD_create_response_from_buffer_with_free_callback_cls(
        end - first, (void *)(file->data + first), release_file, (void *)file);
    answer_tagged(request, part ? MHD_HTTP_PARTIAL_CONTENT : MHD_HTTP_OK, body, content_type(""), hash, true);
    if (!part) return;
    char range[80];
    snprintf(range, sizeof range, "bytes %zu-%zu/%zu", first, end - 1, file->size);
    http_add_header(request, "Content-Range", range);
    http_add_header(request, "Access-Control-Expose-Headers", "Content-Range");
    http_add_header(request, "Timing-Allow-Origin", "*");
}

/* Whoever knows the hash may have the file, so a page on any origin may. */
static void answer_game_file(http_request *request, const char *hash) {
    const blob *file = blob_find(hash);
    if (file)
        answer_blob(request, file, hash);
    else
        http_answer_text(request, MHD_HTTP_NOT_FOUND, "no game here has a file with that hash\n");
    http_add_header(request, "Access-Control-Allow-Origin", "*");
}

bool downloads_answer(http_request *request) {
    if (strncmp(request->path, FILES_PATH, strlen(FILES_PATH)) != 0) return answer_page(request);
    answer_game_file(request, request->path + strlen(FILES_PATH));
    return true;
}
