#include "server/daemon/net/peer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>

#include "host/address.h"

/* Without this limit the kernel hides megabytes of stale snapshots from a channel's backlog. */
#define UNSENT_BYTES 16384
/* A paused room sends nothing, so nothing else would reveal a peer that has vanished. */
#define KEEPALIVE_S 30
/* A slow stream is acknowledged seldom, so a long silence and one lost packet prove nothing. */
#define RETRANSMISSIONS_MIN 3

void peer_name(int descriptor, char name[PEER_NAME_SIZE]) {
    struct sockaddr_storage peer = {0};
    name[0] = '\0';
    if (getpeername(descriptor, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) != 0) return;
    address where = address_of_socket(&peer);
    char text[ADDRESS_TEXT_SIZE];
    snprintf(name, PEER_NAME_SIZE, "%s", address_format(&where, text));
}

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

static struct tcp_info read_info(int descriptor) {
    struct tcp_info info = {0};
    getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info;
}

/* TCP_USER_TIMEOUT would also end a peer that is only slow to read, and without a word. */
double peer_unreachable_s(int descriptor) {
    struct tcp_info info = read_info(descriptor);
    return info.tcpi_retransmits >= RETRANSMISSIONS_MIN ? info.tcpi_last_ack_recv / 1000.0 : 0;
}

double peer_waited_s(int descriptor) {
    return read_info(descriptor).tcpi_last_data_sent / 1000.0;
}
