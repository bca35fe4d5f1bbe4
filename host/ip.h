/* Numeric IP addresses, and ranges of them such as 192.0.2.0/24. */
#pragma once

#include "sim/orrery.h"

#define IP_TEXT_SIZE 52

/* IPv4 is held as ::ffff:a.b.c.d, which is also how a socket that listens on both families reports it. */
typedef struct ip_address {
    uint8_t bytes[16];
} ip_address;

typedef struct ip_range {
    ip_address first;
    unsigned bits; /* Of the 128, how many all its addresses share. */
} ip_range;

/* Takes ADDRESS or ADDRESS/BITS. A port, as in [::1]:7777, is dropped. */
bool ip_range_parse(const char *text, ip_range *range, orr_error *error);
/* Returns `text`. */
const char *ip_range_format(ip_range range, char text[IP_TEXT_SIZE]);
bool ip_range_holds(ip_range range, ip_address address);
bool ip_is_loopback(ip_address address);
/* Whether a client could have an address in the range: it is neither unspecified nor multicast. */
bool ip_range_can_connect(ip_range range);
/* What one customer of a provider usually has: one IPv4 address, or an IPv6 /64. */
ip_range ip_customer(ip_address address);

/* A list is of ranges, separated by commas or spaces. */
bool ip_list_check(const char *list, orr_error *error);
bool ip_list_holds(const char *list, ip_address address);
/* Who a connection from `peer` is for: the last hop in its X-Forwarded-For header (or NULL) that a trusted proxy
 * vouches for. Whatever stands before that hop, the client may have made up. */
ip_address ip_behind_proxies(ip_address peer, const char *forwarded_for, const char *trusted_list);
