#include "server/daemon/listeners.h"

#include "base/error.h"
#include "server/daemon/ops/logger.h"

#define WEB_PORT 7778
#define METRICS_PORT 7779

static bool resolve(const char *setting, const char *text, uint16_t usual_port, struct sockaddr_storage *found,
                    orr_error *error) {
    address parsed;
    return (address_parse(text, usual_port, &parsed, error) && address_resolve(&parsed, found, 1, error) > 0) ||
           FAIL_AT(error, "--%s", setting);
}

static exit_code cannot_listen(const char *setting, const char *text, orr_error *error) {
    orr_error cause = *error;
    error_set(error, "cannot listen on %s: %s; choose another address with --%s", text, cause.message, setting);
    return EXIT_OTHER;
}

static void on_accepted(void *hub, int descriptor) {
    hub_accept_tcp(hub, descriptor);
}

static exit_code open_game_port(listeners *self, orr_error *error) {
    const char *text = self->settings->listen;
    struct sockaddr_storage where;
    if (!resolve("listen", text, ADDRESS_GAME_PORT, &where, error)) return EXIT_BAD_INPUT;
    self->game_port =
        listener_open(self->loop, (struct sockaddr *)&where, (listener_handlers){self->hub, on_accepted}, error);
    return self->game_port ? EXIT_OK : cannot_listen("listen", text, error);
}

static exit_code open_http_port(listeners *self, bool for_metrics, orr_error *error) {
    const server_settings *server = self->settings;
    const char *setting = for_metrics ? "metrics" : "http", *text = for_metrics ? server->metrics : server->http;
    if (strcmp(text, "off") == 0) return EXIT_OK;
    struct sockaddr_storage where;
    if (!resolve(setting, text, for_metrics ? METRICS_PORT : WEB_PORT, &where, error)) return EXIT_BAD_INPUT;
    http_options options = {.address = (struct sockaddr *)&where,
                            .connections_max = (size_t)server->http_connections_max,
                            .context = self->probes.context,
                            .healthy = self->probes.healthy,
                            .metrics = for_metrics ? self->probes.metrics : NULL,
                            .hub = for_metrics ? NULL : self->hub,
                            .rooms = self->probes.rooms,
                            .settings = server};
    http_server *started = http_start(self->loop, &options, error);
    *(for_metrics ? &self->metrics_port : &self->web_port) = started;
    return started ? EXIT_OK : cannot_listen(setting, text, error);
}

exit_code listeners_open(listeners *self, orr_error *error) {
    exit_code code = open_game_port(self, error);
    if (code == EXIT_OK) code = open_http_port(self, false, error);
    if (code == EXIT_OK) code = open_http_port(self, true, error);
    return code;
}

/* An address to connect to. A wildcard is none, so it becomes this machine. */
static const char *reachable(address where, char text[ADDRESS_TEXT_SIZE]) {
    if (strcmp(where.host, "0.0.0.0") == 0) snprintf(where.host, sizeof where.host, "127.0.0.1");
    if (strcmp(where.host, "::") == 0) snprintf(where.host, sizeof where.host, "::1");
    return address_format(&where, text);
}

void listeners_announce(const listeners *self) {
    char text[ADDRESS_TEXT_SIZE];
    address game = listener_address(self->game_port);
    logger_info(NULL, "Orrery %s is listening on %s", orr_version(), address_format(&game, text));
    if (self->web_port) logger_info(NULL, "  in a browser:  http://%s/", reachable(http_address(self->web_port), text));
    logger_info(NULL, "  in a window:   orrery-view %s", reachable(game, text));
    logger_info(NULL, "  as JSON:       orrery-client watch %s", text);
    if (self->metrics_port)
        logger_info(NULL, "  metrics:       http://%s/metrics", reachable(http_address(self->metrics_port), text));
}

static void write_http_port(json_writer *json, const char *key, const http_server *port) {
    char text[ADDRESS_TEXT_SIZE];
    address where = port ? http_address(port) : (address){0};
    json_text(json, key, port ? address_format(&where, text) : NULL);
}

void listeners_write(const listeners *self, json_writer *json) {
    char text[ADDRESS_TEXT_SIZE];
    address game = listener_address(self->game_port);
    json_text(json, "listen", address_format(&game, text));
    write_http_port(json, "http", self->web_port);
    write_http_port(json, "metrics", self->metrics_port);
}

void listeners_close(listeners *self) {
    listener_close(self->game_port);
    http_stop(self->web_port);
    http_stop(self->metrics_port);
}
