/* The floor under any server: one write to each client at 60 Hz, and nothing else.
 * It says just enough of the protocol for `orrery-client swarm` to read it, so that the daemon and this baseline wake
 * the same reader. Prints its port, then the CPU microseconds a write for each second. */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "proto/wire/frame.h"
#include "proto/wire/message.h"
#include "tests/bench/harness.h"

enum { TICK_RATE = 60, JOIN_TIMEOUT_S = 60, SECOND_NS = 1000000000 };

static void require(bool succeeded, const char *what) {
    if (succeeded) return;
    perror(what);
    exit(3);
}

static int listen_and_announce(void) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    require(listener >= 0, "socket");
    require(bind(listener, (struct sockaddr *)&place, sizeof place) == 0 && listen(listener, SOMAXCONN) == 0, "listen");
    require(getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place}) == 0, "getsockname");
    printf("%d\n", ntohs(place.sin_port));
    fflush(stdout);
    return listener;
}

static void write_frame(int client, const buffer *frame) {
    require(write(client, frame->data, frame->size) == (ssize_t)frame->size, "write");
}

static int welcome_client(int listener) {
    int client = accept(listener, NULL, NULL);
    require(client >= 0, "accept");
    require(setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0, "TCP_NODELAY");
    buffer welcome = {0};
    wire_write_map(&welcome, WIRE_WELCOME, &(pack_list){0});
    write_frame(client, &welcome);
    buffer_free(&welcome);
    return client;
}

/* Zeros: a tick, an input's number, and then padding that the swarm does not read. */
static buffer snapshot_of(size_t bytes) {
    buffer frame = {0};
    size_t begun = wire_begin(&frame, WIRE_SNAPSHOT, 2);
    while (frame.size < bytes) pack_int(&frame, 0);
    frame_end(&frame, begun);
    return frame;
}

static void await_tick(struct timespec *deadline) {
    deadline->tv_nsec += SECOND_NS / TICK_RATE;
    deadline->tv_sec += deadline->tv_nsec / SECOND_NS;
    deadline->tv_nsec %= SECOND_NS;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, deadline, NULL);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: bench-write CLIENTS BYTES SECONDS\n", stderr);
        return 2;
    }
    size_t count = strtoul(argv[1], NULL, 10), seconds = strtoul(argv[3], NULL, 10);
    buffer snapshot = snapshot_of(strtoul(argv[2], NULL, 10));
    int listener = listen_and_announce(), *clients = mem_alloc(count, sizeof *clients);
    alarm(JOIN_TIMEOUT_S);
    for (size_t i = 0; i < count; i++) clients[i] = welcome_client(listener);
    alarm(0);

    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    for (size_t second = 0; second < seconds; second++) {
        double start = cpu_us();
        for (int tick = 0; tick < TICK_RATE; tick++) {
            await_tick(&deadline);
            for (size_t i = 0; i < count; i++) write_frame(clients[i], &snapshot);
        }
        printf("%.3f\n", (cpu_us() - start) / (double)(count * TICK_RATE));
    }
    buffer_free(&snapshot);
    free(clients);
    return 0;
}
