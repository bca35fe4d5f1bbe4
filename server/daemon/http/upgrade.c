#include "server/daemon/http/upgrade.h"

#include <fcntl.h>
#include <gnutls/crypto.h>
#include <sodium.h>
#include <strings.h>

#include "server/daemon/http/origin.h"
#include "server/daemon/http/request.h"
#include "server/daemon/ops/logger.h"

#define KEY_LENGTH 24
#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11" /* RFC 6455, section 1.3. */
#define SHA1_BYTES 20
#define ACCEPT_SIZE sodium_base64_ENCODED_LEN(SHA1_BYTES, sodium_base64_VARIANT_ORIGINAL)

/* Both mean the same. Some engines, such as Emscripten, always offer the second and insist on hearing it back. */
static const char *const subprotocols[] = {"orrery", "binary"};

bool upgrade_wanted(http_request *request) {
    return http_request_lists(request, "Upgrade", "websocket", strncasecmp);
}

/* The library is given its descriptor back at once. Our copy keeps the connection open, on whichever thread. */
static void on_upgraded(void *hub, struct MHD_Connection *connection, void *state, const char *unread,
                        size_t unread_size, MHD_socket socket, struct MHD_UpgradeResponseHandle *upgrade) {
    (void)state;
    http_request request = {connection};
    int descriptor = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (descriptor >= 0)
        hub_accept_websocket(hub, descriptor, (byte_span){(const uint8_t *)unread, unread_size},
                             http_request_header(&request, "X-Forwarded-For"));
    arena_free(&request.memory);
    MHD_upgrade_action(upgrade, MHD_UPGRADE_ACTION_CLOSE);
}

/* No extension is named in the answer, which declines any offer of compression. */
static void accept_upgrade(http_request *request, session_hub *hub, const char *key) {
    char challenge[KEY_LENGTH + sizeof KEY_SUFFIX], proof[ACCEPT_SIZE];
    uint8_t digest[SHA1_BYTES];
    snprintf(challenge, sizeof challenge, "%s" KEY_SUFFIX, key);
    if (gnutls_hash_fast(GNUTLS_DIG_SHA1, challenge, strlen(challenge), digest) != 0) {
        http_answer_text(request, MHD_HTTP_INTERNAL_SERVER_ERROR, "this system's GnuTLS does not allow SHA-1\n");
        return;
    }
    sodium_bin2base64(proof, sizeof proof, digest, sizeof digest, sodium_base64_VARIANT_ORIGINAL);

    request->status = MHD_HTTP_SWITCHING_PROTOCOLS;
    request->response = MHD_create_response_for_upgrade(on_upgraded, hub);
    http_add_header(request, "Upgrade", "websocket");
    http_add_header(request, "Sec-WebSocket-Accept", proof);
    for (size_t i = 0; i < COUNT_OF(subprotocols); i++) {
        if (!http_request_lists(request, "Sec-WebSocket-Protocol", subprotocols[i], strncmp)) continue;
        http_add_header(request, "Sec-WebSocket-Protocol", subprotocols[i]);
        break;
    }
}

static void refuse_origin(http_request *request, const char *origin) {
    char peer[PEER_NAME_SIZE];
    peer_name(http_request_descriptor(request->connection), peer);
    logger_info(NULL, "%s: refused a WebSocket to %.100s from a page of %.100s, which is not in server.origins", peer,
                request->host, origin);
    http_answer_text(request, MHD_HTTP_FORBIDDEN, "this page's origin is not in server.origins\n");
}

void upgrade_answer(http_request *request, const http_options *options) {
    const char *key = http_request_header(request, "Sec-WebSocket-Key");
    /* Only browsers send an origin, and only they need holding to one: any other program could forge it. */
    const char *origin = http_request_header(request, "Origin");
    if (!upgrade_wanted(request) || !http_request_lists(request, "Connection", "upgrade", strncasecmp)) {
        http_answer_text(request, MHD_HTTP_BAD_REQUEST,
                         "/ws takes WebSockets; a proxy must pass the Upgrade and Connection headers on\n");
    } else if (strcmp(request->method, "GET") != 0 || strcmp(request->version, MHD_HTTP_VERSION_1_1) != 0) {
        http_answer_text(request, MHD_HTTP_BAD_REQUEST,
                         "a WebSocket begins with a GET in HTTP/1.1; nginx needs proxy_http_version 1.1\n");
    } else if (!http_request_lists(request, "Sec-WebSocket-Version", "13", strncmp)) {
        http_answer_text(request, MHD_HTTP_UPGRADE_REQUIRED, "Sec-WebSocket-Version must be 13\n");
        http_add_header(request, "Sec-WebSocket-Version", "13");
    } else if (!key || strlen(key) != KEY_LENGTH) {
        http_answer_text(request, MHD_HTTP_BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64\n");
    } else if (origin && !origin_is_allowed(origin, request->host, options->settings->origins)) {
        refuse_origin(request, origin);
    } else {
        accept_upgrade(request, options->hub, key);
    }
}
