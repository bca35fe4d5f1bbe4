/* Flies in a circle for three seconds with liborrery-client, and prints what it would draw.
 *
 *     cc fly.c $(pkg-config --cflags --libs orrery-client) -lm -o fly && ./fly 127.0.0.1 7777
 */
#include <math.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <orrery_client.h>
#include <poll.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int dial(const char *host, const char *port) {
    struct addrinfo *found;
    if (getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0) return -1;
    int server = socket(found->ai_family, SOCK_STREAM, 0);
    setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    bool connected = connect(server, found->ai_addr, found->ai_addrlen) == 0;
    freeaddrinfo(found);
    return connected ? server : -1;
}

/* Sends what is waiting, and takes what comes in the next few milliseconds. */
static bool exchange(orrc_client *client, int server) {
    orrc_bytes out = orrc_output(client);
    ssize_t size = send(server, out.data, out.size, MSG_NOSIGNAL);
    if (size > 0) orrc_sent(client, (size_t)size);
    if (poll(&(struct pollfd){.fd = server, .events = POLLIN}, 1, 8) <= 0) return true;
    char in[65536];
    size = recv(server, in, sizeof in, 0);
    return size > 0 && orrc_receive(client, in, (size_t)size, seconds());
}

int main(int argc, char **argv) {
    int server = dial(argc > 1 ? argv[1] : "127.0.0.1", argc > 2 ? argv[2] : "7777");
    if (server < 0) {
        fputs("cannot connect; usage: fly [HOST [PORT]]\n", stderr);
        return 1;
    }
    orrc_client *client = orrc_create(&(orrc_options){.name = "Ada"});
    orrc_connect(client);
    int lines = 0;
    for (double print_s = 0; lines < 6 && exchange(client, server);) {
        double now_s = seconds();
        orrc_steer(client, &(orrc_input){cos(now_s), sin(now_s), now_s, ORRC_FIRE}, now_s);
        const orrc_view *view = orrc_frame(client, now_s);
        if (!view || !view->ship || now_s < print_s) continue;
        printf("tick %.1f: at %.0f, %.0f among %zu things, %s\n", view->tick, view->ship->x, view->ship->y,
               view->entity_count, view->predicted ? "predicted" : "as last heard");
        print_s = now_s + 0.5;
        lines++;
    }
    if (lines < 6) fprintf(stderr, "the connection ended. %s\n", orrc_read_status(client).error_message);
    orrc_destroy(client);
    close(server);
    return lines < 6;
}
