#include "host/ip.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "host/address.h"

#define SEPARATORS ", \t"
#define IPV4_PREFIX_BYTES 12

static const ip_range all_ipv4 = {{{[10] = 0xff, 0xff}}, 8 * IPV4_PREFIX_BYTES};

static ip_range range_around(ip_address address, unsigned bits) {
    for (unsigned bit = bits; bit < 128; bit++) address.bytes[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
    return (ip_range){address, bits};
}

bool ip_range_holds(ip_range range, ip_address address) {
    return memcmp(range_around(address, range.bits).first.bytes, range.first.bytes, sizeof address.bytes) == 0;
}

bool ip_is_loopback(ip_address address) {
    return ip_list_holds("127.0.0.0/8 ::1", address);
}

bool ip_range_can_connect(ip_range range) {
    static const char *const nobody[] = {"0.0.0.0/8", "224.0.0.0/4", "255.255.255.255", "::", "ff00::/8"};
    for (size_t i = 0; i < sizeof nobody / sizeof *nobody; i++) {
        ip_range unused;
        if (ip_range_parse(nobody[i], &unused, &(orr_error){0}) && unused.bits <= range.bits &&
            ip_range_holds(unused, range.first))
            return false;
    }
    return true;
}

/* The first /64 holds all of IPv4, and ::1. */
ip_range ip_customer(ip_address address) {
    return range_around(address, ip_range_holds((ip_range){.bits = 64}, address) ? 128 : 64);
}

/* Returns how many bits the text's family has, or 0. */
static unsigned parse_address(const char *text, ip_address *result) {
    address with_port;
    if (inet_pton(AF_INET6, text, result->bytes) == 1) return 128;
    if (strpbrk(text, ".[") == NULL || !address_parse(text, 0, &with_port, &(orr_error){0})) return 0;
    if (inet_pton(AF_INET6, with_port.host, result->bytes) == 1) return 128;
    *result = all_ipv4.first;
    return inet_pton(AF_INET, with_port.host, result->bytes + IPV4_PREFIX_BYTES) == 1 ? 32 : 0;
}

static bool parse_range(const char *start, size_t length, ip_range *range, orr_error *error) {
    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)length, start);
    char *slash = strchr(text, '/'), *end = NULL;
    if (slash) *slash = '\0';
    ip_address address;
    unsigned long most = length < sizeof text ? parse_address(text, &address) : 0;
    unsigned long bits = slash ? strtoul(slash + 1, &end, 10) : most;
    if (most == 0 || bits > most || (slash && (*end || end == slash + 1)))
        return FAIL(error, "'%.*s' is not an IP address, or a range such as 192.0.2.0/24", (int)length, start);
    *range = range_around(address, (unsigned)(128 - most + bits));
    return true;
}

bool ip_range_parse(const char *text, ip_range *range, orr_error *error) {
    return parse_range(text, strlen(text), range, error);
}

const char *ip_range_format(ip_range range, char text[IP_TEXT_SIZE]) {
    bool ipv4 = ip_range_holds(all_ipv4, range.first);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, range.first.bytes + (ipv4 ? IPV4_PREFIX_BYTES : 0), text, IP_TEXT_SIZE);
    size_t length = strlen(text);
    if (range.bits < 128)
        snprintf(text + length, IP_TEXT_SIZE - length, "/%u", range.bits - (ipv4 ? all_ipv4.bits : 0));
    return text;
}

/* Moves to the start of the next item, and returns its length; 0 at the end. */
static size_t next_item(const char **list) {
    *list += strspn(*list, SEPARATORS);
    return strcspn(*list, SEPARATORS);
}

bool ip_list_check(const char *list, orr_error *error) {
    ip_range range;
    for (size_t length; (length = next_item(&list)); list += length)
        if (!parse_range(list, length, &range, error)) return false;
    return true;
}

bool ip_list_holds(const char *list, ip_address address) {
    ip_range range;
    for (size_t length; (length = next_item(&list)); list += length)
        if (parse_range(list, length, &range, &(orr_error){0}) && ip_range_holds(range, address)) return true;
    return false;
}

ip_address ip_behind_proxies(ip_address peer, const char *forwarded_for, const char *trusted_list) {
    for (size_t end = forwarded_for ? strlen(forwarded_for) : 0; end > 0 && ip_list_holds(trusted_list, peer);) {
        while (end > 0 && strchr(SEPARATORS, forwarded_for[end - 1])) end--;
        size_t start = end;
        while (start > 0 && !strchr(SEPARATORS, forwarded_for[start - 1])) start--;
        ip_range hop;
        if (!parse_range(forwarded_for + start, end - start, &hop, &(orr_error){0})) break;
        peer = hop.first;
        end = start;
    }
    return peer;
}
