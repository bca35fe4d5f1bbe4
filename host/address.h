/* Network addresses as people write them: 127.0.0.1:7777, [::1]:7777, example.org:7777. */
#pragma once

#include <sys/socket.h>

#include "sim/orrery.h"

#define ADDRESS_TEXT_SIZE 272
#define ADDRESS_GAME_PORT 7777

typedef struct address {
    char host[256]; /* Without brackets. */
    uint16_t port;  /* 0 asks the system for a free one. */
} address;

/* Also takes HOST alone, with `default_port`, and :PORT or PORT alone, on 127.0.0.1. Looks nothing up. */
bool address_parse(const char *text, uint16_t default_port, address *address, orr_error *error);
/* Writes the first `capacity` of the host's addresses, IPv4 first, and returns how many; 0 is an error.
 * Looking up a name blocks. */
size_t address_resolve(const address *address, struct sockaddr_storage *found, size_t capacity, orr_error *error);
/* The numeric address of an IPv4 or IPv6 socket, such as getsockname gives. */
address address_of_socket(const struct sockaddr_storage *socket);
/* HOST:PORT, in a form that address_parse reads. Returns `text`. */
const char *address_format(const address *address, char text[ADDRESS_TEXT_SIZE]);
