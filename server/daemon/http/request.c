#include "server/daemon/http/request.h"

#include <string.h>
#include <strings.h>

#include "base/buffer.h"

/* The page runs only its own files and talks only to its own server, so a name that slipped into the markup could
 * still do nothing. */
static const struct {
    const char *name, *value;
} common_headers[] = {
    {"Content-Security-Policy", "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; "
                                "object-src 'none'; base-uri 'none'; "
                                "form-action 'self'; frame-ancestors 'self'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Allow", "GET, HEAD, OPTIONS"},
};

http_request http_request_begin(struct MHD_Connection *connection, const char *method, const char *target,
                                const char *version) {
    http_request request = {.connection = connection, .method = method, .version = version, .path = target};
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    request.host = host ? host : "";
    /* A proxy may send a whole URL, whose host then outranks the header. */
    const char *scheme_end = *target == '/' ? NULL : strstr(target, "://");
    if (scheme_end) {
        host = scheme_end + strlen("://");
        size_t length = strcspn(host, "/");
        request.host = arena_text(&request.memory, host, length);
        request.path = host[length] ? host + length : "/";
    }
    /* One that strips a prefix may leave a second slash. */
    while (strncmp(request.path, "//", 2) == 0) request.path++;
    return request;
}

bool http_request_finish(http_request *request) {
    arena_free(&request->memory);
    if (!request->response) return false;
    bool queued = MHD_queue_response(request->connection, request->status, request->response) == MHD_YES;
    MHD_destroy_response(request->response);
    return queued;
}

int http_request_descriptor(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

typedef struct header_search {
    const char *name;
    bool found;
    buffer joined;
} header_search;

static enum MHD_Result join_line(void *context, enum MHD_ValueKind kind, const char *name, const char *value) {
    (void)kind;
    header_search *search = context;
    if (strcasecmp(name, search->name) != 0) return MHD_YES;
    buffer_format(&search->joined, "%s%s", search->found ? ", " : "", value);
    search->found = true;
    return MHD_YES;
}

const char *http_request_header(http_request *request, const char *name) {
    header_search search = {name};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, join_line, &search);
    if (!search.found) return NULL;
    const char *text = buffer_text(&search.joined);
    size_t length = search.joined.size;
    while (length > 0 && strchr(" \t", text[length - 1])) length--;
    text = arena_text(&request->memory, text, length);
    buffer_free(&search.joined);
    return text;
}

bool http_request_lists(http_request *request, const char *name, const char *item,
                        int (*compare)(const char *, const char *, size_t)) {
    static const char separators[] = ", \t";
    const char *list = http_request_header(request, name);
    while (list && *(list += strspn(list, separators))) {
        size_t length = strcspn(list, separators);
        if (length == strlen(item) && compare(list, item, length) == 0) return true;
        list += length;
    }
    return false;
}

void http_add_header(http_request *request, const char *name, const char *value) {
    if (request->response) MHD_add_response_header(request->response, name, value);
}

void http_answer_with(http_request *request, unsigned status, const char *type, const char *caching,
                      struct MHD_Response *body) {
    request->status = status;
    request->response = body;
    http_add_header(request, "Content-Type", type);
    http_add_header(request, "Cache-Control", caching);
    for (size_t i = 0; i < COUNT_OF(common_headers); i++)
        http_add_header(request, common_headers[i].name, common_headers[i].value);
}

void http_answer(http_request *request, unsigned status, const char *type, const void *body, size_t size) {
    http_answer_with(request, status, type, "no-cache",
                     MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY));
}

void http_answer_text(http_request *request, unsigned status, const char *text) {
    http_answer(request, status, HTTP_PLAIN_TEXT, text, strlen(text));
}
