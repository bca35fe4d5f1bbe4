#include "host/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static bool is_number(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static bool is_ipv6(const char *text) {
    struct in6_addr parsed;
    return inet_pton(AF_INET6, text, &parsed) == 1;
}

/* Finds the host's length, and the port's text or NULL. */
static bool split(const char **host, size_t *host_length, const char **port) {
    const char *text = *host;
    if (is_number(text)) {
        *host_length = 0;
        *port = text;
        return true;
    }
    bool bracketed = text[0] == '[';
    if (bracketed) (*host)++;
    *host_length = strcspn(*host, bracketed ? "]" : is_ipv6(text) ? "" : ":");
    const char *rest = *host + *host_length;
    if (bracketed && (*host_length == 0 || *rest++ != ']')) return false;
    *port = *rest == ':' ? rest + 1 : NULL;
    return *port ? !strpbrk(*port, ":/") : *rest == '\0' && *host_length > 0;
}

bool address_parse(const char *text, uint16_t default_port, address *address, orr_error *error) {
    const char *host = text, *port = NULL;
    size_t host_length = 0;
    if (!split(&host, &host_length, &port) || strpbrk(text, " /")) {
        return FAIL(error, "\"%s\" is not an address; write HOST:PORT, such as 127.0.0.1:7777 or [::1]:7777", text);
    }
    if (host_length >= sizeof address->host) {
        return FAIL(error, "a host name is at most %zu bytes long", sizeof address->host - 1);
    }
    if (port && (!is_number(port) || strtoull(port, NULL, 10) > UINT16_MAX)) {
        return FAIL(error, "the port in \"%s\" is not a number from 0 to 65535", text);
    }
    *address = (struct address){.host = "127.0.0.1", .port = port ? (uint16_t)strtoul(port, NULL, 10) : default_port};
    if (host_length > 0) snprintf(address->host, sizeof address->host, "%.*s", (int)host_length, host);
    return true;
}

size_t address_resolve(const address *address, struct sockaddr_storage *found, size_t capacity, orr_error *error) {
    char port[8];
    snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *list = NULL;
    int status = getaddrinfo(address->host, port, &hints, &list);
    if (status != 0) {
        error_set(error, "cannot find the host \"%s\": %s", address->host, gai_strerror(status));
        return 0;
    }
    /* IPv4 first, so that "localhost" means what the default address does. */
    static const int families[] = {AF_INET, AF_INET6};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct addrinfo *item = list; item && count < capacity; item = item->ai_next) {
            if (item->ai_family != families[i]) continue;
            found[count] = (struct sockaddr_storage){0};
            memcpy(&found[count++], item->ai_addr, item->ai_addrlen);
        }
    }
    freeaddrinfo(list);
    if (count == 0) error_set(error, "the host \"%s\" has no IP address", address->host);
    return count;
}

address address_of_socket(const struct sockaddr_storage *socket) {
    address result = {0};
    char port[8] = "0";
    getnameinfo((const struct sockaddr *)socket, sizeof *socket, result.host, sizeof result.host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    result.port = (uint16_t)strtoul(port, NULL, 10);
    return result;
}

const char *address_format(const address *address, char text[ADDRESS_TEXT_SIZE]) {
    snprintf(text, ADDRESS_TEXT_SIZE, strchr(address->host, ':') ? "[%s]:%u" : "%s:%u", address->host, address->port);
    return text;
}
