#include "server/net/peer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

/* Without this limit the kernel hides megabytes of stale snapshots from a transport's `backlog_bytes`. */
#define UNSENT_BYTES 16384
/* A paused room sends nothing, so nothing else would reveal a peer that has vanished. */
#define KEEPALIVE_S 30
/* A slow stream is acknowledged seldom, so a long silence and one lost packet prove nothing. */
#define RETRANSMISSIONS_MIN 3

static void set_option(int descriptor, int level, int name, int value) {
    setsockopt(descriptor, level, name, &value, sizeof value);
}

void peer_tune_socket(int descriptor) {
    set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES);
    set_option(descriptor, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_S);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, 1);
}

/* TCP_USER_TIMEOUT would also end a peer that is only slow to read, and without a word. */
double peer_unreachable_s(int descriptor) {
    struct tcp_info info = {0};
    getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_retransmits >= RETRANSMISSIONS_MIN ? info.tcpi_last_ack_recv / 1000.0 : 0;
}
