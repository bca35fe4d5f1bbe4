#include "tests/support/sidecar.h"

#include <criterion/criterion.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/process.h"

typedef struct answer {
    int status;
    const char *body;
} answer;

sidecar sidecar_reserve(void) {
    sidecar sidecar = {.fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), .state = "Scheduled", .capacity = 4};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    cr_assert_eq(bind(sidecar.fd, (struct sockaddr *)&address, sizeof address), 0);
    getsockname(sidecar.fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    setenv("AGONES_SDK_HTTP_PORT", text_of("%d", ntohs(address.sin_port)), 1);
    return sidecar;
}

void sidecar_listen(sidecar *sidecar) {
    cr_assert_eq(listen(sidecar->fd, 64), 0);
}

bool sidecar_is(const sidecar *sidecar, const char *state) {
    return strcmp(sidecar->state, state) == 0;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Like the real one, it writes 64-bit numbers as strings. */
static const char *counter_json(const sidecar *sidecar) {
    return text_of("{\"count\":\"%d\", \"capacity\":\"%d\"}", sidecar->count, sidecar->capacity);
}

static answer describe(sidecar *sidecar) {
    sidecar->state_reads++;
    const char *counters = sidecar->capacity < 0 ? "" : text_of("\"players\":%s", counter_json(sidecar));
    return (answer){200, text_of("{\"object_meta\":{\"labels\":{\"state\":\"Allocated\"}}, "
                                 "\"status\":{\"state\":\"%s\", \"players\":null, \"counters\":{%s}}}",
                                 sidecar->state, counters)};
}

static answer set_count(sidecar *sidecar, const char *body) {
    sidecar->count_requests++;
    if (!starts_with(body, "{\"count\":\"")) return (answer){400, ""};
    int count = (int)strtol(body + strlen("{\"count\":\""), NULL, 10);
    if (count > sidecar->capacity || sidecar->refuses_counts)
        return (answer){500, "{\"code\":2, \"message\":\"out of range\", \"details\":[]}"};
    sidecar->count = count;
    return (answer){200, counter_json(sidecar)};
}

static answer route(sidecar *sidecar, const char *request, const char *body) {
    if (starts_with(request, "GET /gameserver ")) return describe(sidecar);
    if (starts_with(request, "PATCH /v1beta1/counters/players ")) return set_count(sidecar, body);
    if (strcmp(body, "{}") != 0) return (answer){400, ""};
    if (starts_with(request, "POST /health "))
        sidecar->health_pings++;
    else if (starts_with(request, "POST /ready "))
        sidecar->state = "Ready";
    else if (starts_with(request, "POST /shutdown "))
        sidecar->state = "Shutdown";
    else
        return (answer){501, ""};
    return (answer){200, "{}"};
}

void sidecar_serve(sidecar *sidecar) {
    while (poll(&(struct pollfd){.fd = sidecar->fd, .events = POLLIN}, 1, 10) == 1) {
        int fd = accept4(sidecar->fd, NULL, NULL, SOCK_CLOEXEC);
        char request[4096] = "";
        /* A request is one small write, so it arrives whole. */
        const char *blank_line = recv(fd, request, sizeof request - 1, 0) > 0 ? strstr(request, "\r\n\r\n") : NULL;
        if (blank_line) {
            answer answer = route(sidecar, request, blank_line + 4);
            sidecar->bad_requests += answer.status != 200;
            const char *response =
                text_of("HTTP/1.0 %d X\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                        answer.status, strlen(answer.body), answer.body);
            send(fd, response, strlen(response), MSG_NOSIGNAL);
        }
        close(fd);
    }
}
