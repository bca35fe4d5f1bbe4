#include "client/link/room_query.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/memory.h"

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

static bool read_answer(byte_span body, wire_rooms *rooms, wire_error *problem) {
    unpacker unpacker = {0};
    wire_type type = WIRE_UNKNOWN;
    msgpack_object message;
    bool opened = wire_open(&unpacker, body, &type, &message, &(orr_error){0});
    if (opened && type == WIRE_ROOMS) *rooms = wire_read_rooms(&message);
    if (opened && type == WIRE_ERROR) *problem = wire_read_error(&message);
    if (strcmp(problem->code, "hello_first") == 0)
        *problem = wire_error_new("bad_server", "the server is of an earlier release, which does not list its rooms");
    unpacker_free(&unpacker);
    return opened && type == WIRE_ROOMS;
}

static bool ask(int descriptor, wire_rooms *rooms, wire_error *problem) {
    buffer question = {0};
    wire_ask_for_rooms(&question);
    send(descriptor, question.data, question.size, MSG_NOSIGNAL);
    buffer_free(&question);

    frame_reader reader = {.body_max = FRAME_TO_CLIENT_MAX};
    frame_result result = FRAME_INCOMPLETE;
    uint8_t received[4096];
    byte_span body;
    for (ssize_t size; result == FRAME_INCOMPLETE && (size = recv(descriptor, received, sizeof received, 0)) > 0;)
        result = frame_read(&reader, &(byte_span){received, (size_t)size}, &body, &(orr_error){0});
    bool answered = result == FRAME_READY && read_answer(body, rooms, problem);
    frame_reader_free(&reader);
    return answered;
}

bool room_query(const address *server, wire_rooms *rooms, wire_error *problem) {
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
    bool answered = ask(descriptor, rooms, problem);
    close(descriptor);
    return answered;
}
