#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "server/http/connection.h"
#include "server/http/origin.h"
#include "server/http/web_files.h"
#include "server/ops/logger.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

/* The page runs only its own files and talks only to its own server, so a name that slipped into the markup could
 * still do nothing. */
static const char common_headers[] =
    "Content-Security-Policy: default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cache-Control: no-cache\r\n"
    "Allow: GET, HEAD\r\n"
    "Connection: close\r\n";

static const struct {
    const char *extension, *type;
} content_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

static const char *content_type(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(content_types); i++)
        if (strcmp(extension, content_types[i].extension) == 0) return content_types[i].type;
    return "application/octet-stream";
}

static bool has_header(const http_connection *connection, enum lws_token_indexes header) {
    return lws_hdr_total_length(connection->socket, header) > 0;
}

/* To be freed. Empty if the request has none. */
static char *copy_header(const http_connection *connection, enum lws_token_indexes header) {
    int size = lws_hdr_total_length(connection->socket, header) + 2;
    char *text = mem_alloc((size_t)size, 1);
    lws_hdr_copy(connection->socket, text, size, header);
    return text;
}

static void respond(http_connection *connection, const char *status, const char *type, const void *body, size_t size) {
    buffer response = {0};
    buffer_format(&response, "HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n%s\r\n", status, type, size,
                  common_headers);
    if (!has_header(connection, WSI_TOKEN_HEAD_URI)) buffer_append(&response, body, size);
    uint8_t *staged = http_connection_stage(connection, response.data, response.size);
    /* Best if the kernel takes it all: while the library holds a remainder, more input makes it poll without rest. */
    if (response.size > 16384)
        setsockopt(lws_get_socket_fd(connection->socket), SOL_SOCKET, SO_SNDBUF, &(int){(int)response.size},
                   sizeof(int));
    lws_write(connection->socket, staged, response.size, LWS_WRITE_HTTP);
    buffer_free(&response);
}

static void respond_text(http_connection *connection, const char *status, const char *text) {
    respond(connection, status, PLAIN_TEXT, text, strlen(text));
}

static void answer_health(http_connection *connection, const http_options *options) {
    buffer reason = {0};
    bool healthy = options->healthy(options->context, &reason);
    if (reason.size == 0) buffer_append_text(&reason, "ticks have stopped");
    buffer_append_text(&reason, "\n");
    respond_text(connection, healthy ? "200 OK" : "503 Service Unavailable", healthy ? "ok\n" : buffer_text(&reason));
    buffer_free(&reason);
}

static void answer_metrics(http_connection *connection, const http_options *options) {
    buffer text = {0};
    options->metrics(options->context, &text);
    respond(connection, "200 OK", "text/plain; version=0.0.4; charset=utf-8", text.data, text.size);
    buffer_free(&text);
}

static const web_file *find_file(const char *path) {
    for (const web_file *file = web_files; file->path; file++)
        if (strcmp(file->path, strcmp(path, "/") == 0 ? "/index.html" : path) == 0) return file;
    return NULL;
}

void routes_answer(http_connection *connection, const char *path) {
    const http_options *options = http_server_options(connection->server);
    const web_file *file = options->hub ? find_file(path) : NULL;
    if (!has_header(connection, WSI_TOKEN_GET_URI) && !has_header(connection, WSI_TOKEN_HEAD_URI))
        respond_text(connection, "405 Method Not Allowed", "only GET and HEAD are served\n");
    else if (strcmp(path, "/healthz") == 0)
        answer_health(connection, options);
    else if (strcmp(path, "/metrics") == 0 && options->metrics)
        answer_metrics(connection, options);
    else if (strcmp(path, "/ws") == 0 && options->hub)
        respond_text(connection, "400 Bad Request", "/ws takes WebSockets; a proxy must pass the Upgrade header on\n");
    else if (file)
        respond(connection, "200 OK", content_type(file->path), file->bytes, file->size);
    else
        respond_text(connection, "404 Not Found", "not found\n");
}

/* Only browsers send an origin, and only they need holding to one: any other program could forge it. */
static bool check_origin(http_connection *connection, const http_options *options) {
    if (!has_header(connection, WSI_TOKEN_ORIGIN)) return true;
    char *origin = copy_header(connection, WSI_TOKEN_ORIGIN);
    char *host = copy_header(connection, WSI_TOKEN_HOST);
    bool allowed = origin_is_allowed(origin, host, options->origins);
    if (!allowed) {
        logger_info(NULL, "%s: refused a WebSocket to %.100s from a page of %.100s, which is not in server.origins",
                    connection->transport.peer, host, origin);
        respond_text(connection, "403 Forbidden", "this page's origin is not in server.origins\n");
    }
    free(origin);
    free(host);
    return allowed;
}

bool routes_allow_upgrade(http_connection *connection, const char *protocol) {
    const http_options *options = http_server_options(connection->server);
    char *path = copy_header(connection, WSI_TOKEN_GET_URI);
    bool allowed = false;
    if (strcasecmp(protocol, "websocket") != 0)
        routes_answer(connection, path); /* An offer of HTTP/2, which a server is free to pass over. */
    else if (!options->hub || strcmp(path, "/ws") != 0)
        respond_text(connection, "404 Not Found", "the game's WebSocket is at /ws, on the --http address\n");
    else
        allowed = check_origin(connection, options);
    free(path);
    return allowed;
}
