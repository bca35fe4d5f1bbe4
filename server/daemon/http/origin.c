#include "server/daemon/http/origin.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "host/address.h"
#include "host/ip.h"

#define SEPARATORS ", \t"

/* The length of a text that ends in `suffix` without it, and of any other as it is. */
static size_t length_without(const char *text, size_t length, const char *suffix) {
    size_t size = strlen(suffix);
    return length >= size && memcmp(text + length - size, suffix, size) == 0 ? length - size : length;
}

/* Browsers leave a default port out and add no slash; proxies and people may do either. */
static bool names_the_same(const char *from_browser, const char *other, size_t length, const char *default_port) {
    length = length_without(other, length_without(other, length, "/"), default_port);
    return length == strlen(from_browser) && strncasecmp(from_browser, other, length) == 0;
}

bool origin_is_allowed(const char *origin, const char *host, const char *allowed) {
    bool secure = strncmp(origin, "https://", 8) == 0;
    const char *default_port = secure ? ":443" : ":80";
    /* The scheme is not compared, because behind a proxy that ends TLS the server cannot know its own. */
    if ((secure || strncmp(origin, "http://", 7) == 0) &&
        names_the_same(origin + (secure ? 8 : 7), host, strlen(host), default_port))
        return true;

    for (const char *item = allowed; *(item += strspn(item, SEPARATORS));) {
        size_t length = strcspn(item, SEPARATORS);
        if ((length == 1 && *item == '*') || names_the_same(origin, item, length, default_port)) return true;
        item += length;
    }
    return false;
}

static bool is_listed(const char *scheme, const char *host, const char *allowed) {
    char origin[ADDRESS_TEXT_SIZE + 8];
    snprintf(origin, sizeof origin, "%s://%s", scheme, host);
    return origin_is_allowed(origin, "", allowed);
}

bool origin_host_is_ours(const char *host, const char *own_address, const char *allowed) {
    orr_error ignored;
    address asked, own = {0};
    char machine[sizeof asked.host] = "";
    if (!*host || ip_range_parse(host, &(ip_range){0}, &ignored)) return true;
    if (!address_parse(host, 0, &asked, &ignored)) return false;
    asked.host[length_without(asked.host, strlen(asked.host), ".")] = '\0';
    const char *last_dot = strrchr(asked.host, '.');
    address_parse(own_address, 0, &own, &ignored);
    gethostname(machine, sizeof machine - 1);
    return strcasecmp(last_dot ? last_dot + 1 : asked.host, "localhost") == 0 ||
           strcasecmp(asked.host, own.host) == 0 || strcasecmp(asked.host, machine) == 0 ||
           is_listed("http", host, allowed) || is_listed("https", host, allowed);
}
