#include "server/daemon/descriptors.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "server/daemon/ops/logger.h"
#include "server/daemon/threads/room_thread.h"

/* For the loop, the listeners, files being read, and refused clients that are being told why. */
#define OWN_DESCRIPTORS 48

static rlim_t raise_limit(rlim_t wanted) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur >= wanted) return limit.rlim_cur;
    limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

descriptor_budget descriptors_claim(const server_settings *server) {
    rlim_t rooms = (rlim_t)server->rooms_max;
    rlim_t reserve = OWN_DESCRIPTORS + (rlim_t)(2 * server->http_connections_max + server->control_connections_max) +
                     rooms * ROOM_DESCRIPTORS;
    rlim_t limit = raise_limit((rlim_t)server->clients_max + reserve);
    /* Under a low limit the full reserve would leave the clients nothing, so all its parts shrink alike. */
    rlim_t for_clients = (rlim_t)server->clients_max < limit / 4 ? (rlim_t)server->clients_max : limit / 4;
    if (reserve > limit - for_clients) {
        rooms = rooms * (limit - for_clients) / reserve;
        reserve = limit - for_clients;
    }
    return (descriptor_budget){.limit = limit, .rooms = rooms > 0 ? rooms : 1, .clients = limit - reserve};
}

void descriptors_report(descriptor_budget budget, const server_settings *server) {
    if (budget.clients >= (size_t)server->clients_max && budget.rooms >= (size_t)server->rooms_max) return;
    logger_warn(NULL, "the limit of %" PRIu64 " open files (ulimit -n) leaves room for %zu clients and %zu rooms",
                budget.limit, budget.clients, budget.rooms);
}
