#include "client/link/room_query.h"

#include <errno.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/memory.h"
#include "client/core/client.h"

#define ADDRESSES_MAX 4
#define TIMEOUT_S 5

/* Sets errno on failure. */
static int connect_to(const struct sockaddr_storage *where) {
    int descriptor = socket(where->ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return -1;
    struct timeval patience = {.tv_sec = TIMEOUT_S};
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(descriptor, (const struct sockaddr *)where, sizeof *where) == 0) return descriptor;
    int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    close(descriptor);
    errno = cause;
    return -1;
}

static wire_rooms copy_of(const orrc_rooms *list) {
    wire_rooms rooms = {mem_alloc(list->room_count, sizeof *rooms.items),
                        list->room_count,
                        list->private_rooms,
                        list->replay,
                        list->draining,
                        list->takes_password,
                        list->takes_ticket,
                        list->locked};
    for (size_t i = 0; i < rooms.count; i++) {
        const orrc_room *from = &list->rooms[i];
        wire_room *room = &rooms.items[i];
        *room = (wire_room){.players = from->players, from->capacity, from->bots, from->spectators, from->copies};
        snprintf(room->name, sizeof room->name, "%s", from->name);
        snprintf(room->mode, sizeof room->mode, "%s", from->mode);
        snprintf(room->title, sizeof room->title, "%s", from->title);
        snprintf(room->help, sizeof room->help, "%s", from->help);
        snprintf(room->late_join, sizeof room->late_join, "%s", from->late_join);
        room->closed = from->closed;
        snprintf(room->copy_of, sizeof room->copy_of, "%s", from->copy_of);
    }
    return rooms;
}

static bool ask(int descriptor, const wire_hello *secrets, wire_rooms *rooms, wire_error *problem) {
    orrc_client *client = orrc_create(&(orrc_options){.password = secrets->password, .ticket = secrets->ticket});
    orrc_ask_for_rooms(client);
    send(descriptor, orrc_output(client).data, orrc_output(client).size, MSG_NOSIGNAL);
    uint8_t received[4096];
    for (ssize_t size; !orrc_read_rooms(client) && (size = recv(descriptor, received, sizeof received, 0)) > 0;)
        if (!orrc_receive(client, received, (size_t)size, 0)) break;
    const orrc_rooms *list = orrc_read_rooms(client);
    if (list)
        *rooms = copy_of(list);
    else if (*client->problem.code && strcmp(client->problem.code, "bad_server") != 0)
        *problem = client->problem;
    orrc_destroy(client);
    return list != NULL;
}

bool room_query(const link_options *options, wire_rooms *rooms, wire_error *problem) {
    const address *server = &options->address;
    struct sockaddr_storage found[ADDRESSES_MAX];
    orr_error error;
    size_t count = address_resolve(server, found, COUNT_OF(found), &error);
    int descriptor = -1;
    for (size_t i = 0; i < count && descriptor < 0; i++) descriptor = connect_to(&found[i]);
    const char *cause = count > 0 ? strerror(errno) : error.message;
    char place[ADDRESS_TEXT_SIZE];
    address_format(server, place);
    if (descriptor < 0) {
        *problem = wire_error_new("unreachable", "cannot connect to %s: %s", place, cause);
        return false;
    }
    *problem = wire_error_new("bad_server", "%s gave no list of rooms; is that the game port?", place);
    bool answered = ask(descriptor, &options->hello, rooms, problem);
    close(descriptor);
    return answered;
}
