/* Spectators that read and discard, over either transport, so that both wake the same reader. The nth follows ship n.
 * It runs until the server hangs up. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/memory.h"
#include "proto/wire/message.h"

static void require(bool succeeded, const char *what) {
    if (succeeded) return;
    perror(what);
    exit(3);
}

static void write_all(int server, const void *bytes, size_t size) {
    require(write(server, bytes, size) == (ssize_t)size, "write");
}

static void upgrade(int server) {
    static const char request[] = "GET /ws HTTP/1.1\r\nHost: bench\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                                  "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: b3JyZXJ5b3JyZXJ5MTIzNA==\r\n\r\n";
    write_all(server, request, strlen(request));
    char answer[1024] = "";
    require(read(server, answer, sizeof answer - 1) > 0 && strstr(answer, " 101 "), "upgrade");
}

static int spectate(uint16_t port, bool websocket, int64_t ship) {
    struct sockaddr_in place = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int server = socket(AF_INET, SOCK_STREAM, 0);
    require(server >= 0 && connect(server, (struct sockaddr *)&place, sizeof place) == 0, "connect");
    buffer hello = {0};
    wire_write_hello(&hello, &(wire_hello){.spectate = true, .camera.follow = ship});
    if (websocket) {
        upgrade(server);
        /* A short binary message whose mask is zeros, which take the place of the length. */
        write_all(server, (uint8_t[]){0x82, (uint8_t)(0x80 | (hello.size - FRAME_HEADER_SIZE))}, 2);
        memset(hello.data, 0, FRAME_HEADER_SIZE);
    }
    write_all(server, hello.data, hello.size);
    buffer_free(&hello);
    return server;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: bench-read tcp|websocket PORT CLIENTS\n", stderr);
        return 2;
    }
    int watcher = epoll_create1(0);
    for (int64_t ship = 1; ship <= strtol(argv[3], NULL, 10); ship++) {
        int server = spectate((uint16_t)strtol(argv[2], NULL, 10), strcmp(argv[1], "websocket") == 0, ship);
        require(epoll_ctl(watcher, EPOLL_CTL_ADD, server, &(struct epoll_event){EPOLLIN, {.fd = server}}) == 0,
                "epoll");
    }
    for (;;) {
        static uint8_t discarded[65536];
        struct epoll_event events[256];
        int count = epoll_wait(watcher, events, COUNT_OF(events), -1);
        for (int i = 0; i < count; i++)
            if (read(events[i].data.fd, discarded, sizeof discarded) <= 0) return 0;
    }
}
