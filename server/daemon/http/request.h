/* One HTTP request, and the ways to answer it. */
#pragma once

#include <microhttpd.h>
#include <stdbool.h>

#include "base/memory.h"

#define HTTP_PLAIN_TEXT "text/plain; charset=utf-8"

typedef struct http_request {
    struct MHD_Connection *connection;
    const char *method, *version;
    const char *path; /* Decoded, and without the query. */
    const char *host; /* As the client knows this server. It may be empty. */
    arena memory;

    unsigned status;
    struct MHD_Response *response; /* NULL until it is answered. */
} http_request;

http_request http_request_begin(struct MHD_Connection *connection, const char *method, const char *target,
                                const char *version);
/* Queues the answer and frees the request. False if the connection must close instead. */
bool http_request_finish(http_request *request);

int http_request_descriptor(struct MHD_Connection *connection);
/* The header's lines joined by commas, for as long as the request lasts; NULL if there are none. */
const char *http_request_header(http_request *request, const char *name);
/* Whether the header's comma-separated list has the item. `compare` is strncmp or strncasecmp. */
bool http_request_lists(http_request *request, const char *name, const char *item,
                        int (*compare)(const char *, const char *, size_t));

/* `caching` is for Cache-Control. */
void http_answer_with(http_request *request, unsigned status, const char *type, const char *caching,
                      struct MHD_Response *body);
/* Copies the body. */
void http_answer(http_request *request, unsigned status, const char *type, const void *body, size_t size);
void http_answer_text(http_request *request, unsigned status, const char *text);
/* After the answer. */
void http_add_header(http_request *request, const char *name, const char *value);
