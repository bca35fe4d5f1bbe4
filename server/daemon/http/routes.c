#include "server/daemon/http/routes.h"

#include <strings.h>

#include "server/daemon/http/downloads.h"
#include "server/daemon/http/origin.h"
#include "server/daemon/http/request.h"
#include "server/daemon/http/upgrade.h"

static void answer_health(http_request *request, const http_options *options) {
    buffer reason = {0};
    bool healthy = options->healthy(options->context, &reason);
    if (reason.size == 0) buffer_append_text(&reason, "ticks have stopped");
    buffer_append_text(&reason, "\n");
    http_answer_text(request, healthy ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE,
                     healthy ? "ok\n" : buffer_text(&reason));
    buffer_free(&reason);
}

static void answer_metrics(http_request *request, const http_options *options) {
    buffer text = {0};
    options->metrics(options->context, &text);
    http_answer(request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text.data, text.size);
    buffer_free(&text);
}

/* A page that may open a WebSocket here may read the list too. */
static void answer_rooms(http_request *request, const http_options *options) {
    buffer text = {0};
    options->rooms(options->context, &text);
    http_answer(request, MHD_HTTP_OK, "application/json", text.data, text.size);
    buffer_free(&text);
    const char *origin = http_request_header(request, "Origin");
    if (origin && origin_is_allowed(origin, request->host, options->settings->origins))
        http_add_header(request, "Access-Control-Allow-Origin", origin);
    http_add_header(request, "Vary", "Origin");
}

typedef enum route_port { EVERY_PORT, WEB_PORT, METRICS_PORT } route_port;

typedef struct route {
    const char *path;
    route_port port;
    void (*answer)(http_request *request, const http_options *options);
} route;

/* With `OPTIONS *`, proxies ask after a server as a whole. */
static const route routes[] = {
    {"/healthz", EVERY_PORT, answer_health},    {"*", EVERY_PORT, answer_health},
    {"/metrics", METRICS_PORT, answer_metrics}, {"/rooms", WEB_PORT, answer_rooms},
    {"/ws", WEB_PORT, upgrade_answer},
};

static const route *find_route(const char *path, const http_options *options) {
    const bool served[] = {[EVERY_PORT] = true, [WEB_PORT] = options->hub, [METRICS_PORT] = options->metrics};
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (served[routes[i].port] && strcmp(routes[i].path, path) == 0) return &routes[i];
    return NULL;
}

/* HAProxy's health check sends OPTIONS, and goes by the status. */
bool routes_take_method(const char *method) {
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0 || strcmp(method, "OPTIONS") == 0;
}

/* A page cannot add X-Forwarded-For to a WebSocket's request, but can to a fetch. What it cannot do is take away its
 * browser's keep-alive, or add a Sec- header, which browsers send to a foreign name only over HTTPS. */
static bool came_by_proxy(http_request *request) {
    if (!http_request_header(request, "X-Forwarded-For")) return false;
    return upgrade_wanted(request) || !http_request_lists(request, "Connection", "keep-alive", strncasecmp) ||
           http_request_header(request, "Sec-Fetch-Site");
}

/* A proxy passes on the name that the public knows. Only a page need be held to a name. */
static bool is_misdirected(http_request *request, const route *found, const http_options *options) {
    if (!options->on_loopback || !found || found->port == EVERY_PORT) return false;
    if (options->hub && came_by_proxy(request)) return false;
    if (found->answer == upgrade_answer && !http_request_header(request, "Origin")) return false;
    const server_settings *server = options->settings;
    return !origin_host_is_ours(request->host, options->hub ? server->http : server->metrics, server->origins);
}

void routes_answer(http_request *request, const http_options *options) {
    const route *found = find_route(request->path, options);
    if (!routes_take_method(request->method))
        http_answer_text(request, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET, HEAD and OPTIONS are served\n");
    else if (is_misdirected(request, found, options))
        http_answer_text(request, MHD_HTTP_FORBIDDEN,
                         "this server is on loopback, and does not know that Host; list it in server.origins, or have "
                         "the proxy send X-Forwarded-For\n");
    else if (found)
        found->answer(request, options);
    else if (upgrade_wanted(request))
        http_answer_text(request, MHD_HTTP_NOT_FOUND, "the game's WebSocket is at /ws, on the --http address\n");
    else if (!options->hub || !downloads_answer(request))
        http_answer_text(request, MHD_HTTP_NOT_FOUND, "not found\n");
}
