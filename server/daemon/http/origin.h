#pragma once

#include <stdbool.h>

/* Whether a page from `origin` may open a WebSocket to the server that it knows as `host`. Those are the request's
 * headers, and `allowed` is as in http_options. */
bool origin_is_allowed(const char *origin, const char *host, const char *allowed);
