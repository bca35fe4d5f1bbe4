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

bool sidecar_allocate(sidecar *sidecar, int places) {
    if (sidecar_is(sidecar, "Shutdown") || (places > 0 && sidecar->count + places > sidecar->capacity)) return false;
    if (sidecar->in_batch && sidecar->allocated_in_batch) return false;
    sidecar->allocated_in_batch = sidecar->in_batch;
    if (sidecar->slow_to_hear) sidecar->unseen += places;
    sidecar->state = "Allocated";
    sidecar->count += places;
    sidecar->allocations++;
    return true;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Like the real one, it writes 64-bit numbers as strings. */
static const char *counter_json(const sidecar *sidecar) {
    return text_of("{\"count\":\"%d\", \"capacity\":\"%d\"}", sidecar->count - sidecar->unseen, sidecar->capacity);
}

static answer describe(sidecar *sidecar) {
    sidecar->state_reads++;
    const char *counters = sidecar->capacity < 0 ? "" : text_of("\"players\":%s", counter_json(sidecar));
    const char *stamp = text_of("\"agones.dev/last-allocated\":\"2030-01-01T00:00:00.%09dZ\"", sidecar->allocations);
    return (answer){
        200,
        text_of("{\"object_meta\":{\"name\":\"orrery-1\", \"annotations\":{%s}, \"labels\":{\"state\":\"Allocated\"}}, "
                "\"status\":{\"state\":\"%s\", \"players\":null, \"counters\":{%s}}}",
                sidecar->allocations ? stamp : "", sidecar->state, counters)};
}

static const answer refusal = {500, "{\"code\":2, \"message\":\"out of range, or not found\", \"details\":[]}"};

static answer read_counter(sidecar *sidecar) {
    sidecar->counter_reads++;
    return sidecar->capacity < 0 ? refusal : (answer){200, counter_json(sidecar)};
}

static bool read_number(const char *body, const char *key, int *number) {
    const char *start = text_of("{\"%s\":\"", key);
    if (starts_with(body, start)) *number = (int)strtol(body + strlen(start), NULL, 10);
    return starts_with(body, start);
}

static answer change_counter(sidecar *sidecar, const char *body) {
    if (sidecar->allocates_before_next_change) cr_assert(sidecar_allocate(sidecar, 1));
    sidecar->allocates_before_next_change = false;
    int count = sidecar->count, difference = 0;
    if (sidecar->capacity >= 0 && read_number(body, "capacity", &sidecar->capacity)) {
        if (count > sidecar->capacity) sidecar->count = sidecar->capacity;
        return (answer){200, counter_json(sidecar)};
    }
    sidecar->count_requests++;
    if (!read_number(body, "count", &count) && !read_number(body, "countDiff", &difference)) return (answer){400, ""};
    count += difference;
    if (count < 0 || count > sidecar->capacity || sidecar->refuses_counts) return refusal;
    sidecar->count = count;
    return (answer){200, counter_json(sidecar)};
}

static answer route(sidecar *sidecar, const char *request, const char *body) {
    if (starts_with(request, "GET /gameserver ")) return describe(sidecar);
    if (starts_with(request, "PATCH /v1beta1/counters/players ")) return change_counter(sidecar, body);
    if (starts_with(request, "GET /v1beta1/counters/players ")) return read_counter(sidecar);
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
