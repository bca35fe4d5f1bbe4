/* Which web pages may talk to the server. */
#pragma once

#include <stdbool.h>

/* Whether a page from `origin` may open a WebSocket to the server that it knows as `host`. Those are the request's
 * headers, and `allowed` is server.origins. */
bool origin_is_allowed(const char *origin, const char *host, const char *allowed);
/* Whether a server on loopback, which was told to listen on `own_address`, answers to `host`. Anybody can point a name
 * of theirs at 127.0.0.1, and their page is then of the same origin as ours. Nobody can do that with a number. */
bool origin_host_is_ours(const char *host, const char *own_address, const char *allowed);
