#include "host/ip.h"

#include <criterion/criterion.h>

#include "base/memory.h"
#include "tests/support/process.h"

static const char *shown(ip_range range) {
    char text[IP_TEXT_SIZE];
    return text_of("%s", ip_range_format(range, text));
}

static ip_range parsed(const char *text) {
    ip_range range;
    orr_error error;
    cr_assert(ip_range_parse(text, &range, &error), "%s", error.message);
    return range;
}

Test(ip, each_way_of_writing_a_range_gives_one_form) {
    const char *cases[][2] = {{"192.0.2.7", "192.0.2.7"},          {"192.0.2.7:80", "192.0.2.7"},
                              {"::ffff:192.0.2.7", "192.0.2.7"},   {"192.0.2.7/24", "192.0.2.0/24"},
                              {"[2001:DB8::1]:80", "2001:db8::1"}, {"2001:db8:1::1/32", "2001:db8::/32"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) cr_assert_str_eq(shown(parsed(cases[i][0])), cases[i][1]);
}

Test(ip, anything_else_is_refused) {
    const char *cases[] = {"",           "7777",         "example.org", "192.0.2", "192.0.2.7/33",
                           "192.0.2.7/", "192.0.2.7/-1", "::/129"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_not(ip_range_parse(cases[i], &(ip_range){0}, &(orr_error){0}), "%s", cases[i]);
}

Test(ip, a_customer_has_one_ipv4_address_or_an_ipv6_network) {
    cr_assert_str_eq(shown(ip_customer(parsed("192.0.2.7").first)), "192.0.2.7");
    cr_assert_str_eq(shown(ip_customer(parsed("2001:db8:1:2:3:4:5:6").first)), "2001:db8:1:2::/64");
}

Test(ip, a_forwarded_address_is_believed_only_as_far_as_trusted_proxies_vouch_for_it) {
    const char *cases[][3] = {{"192.0.2.1", "192.0.2.7", "192.0.2.1"},
                              {"127.0.0.1", "192.0.2.7", "192.0.2.7"},
                              {"127.0.0.1", "192.0.2.9, 192.0.2.7", "192.0.2.7"},
                              {"127.0.0.1", "192.0.2.9, 192.0.2.7,198.51.100.3", "192.0.2.7"},
                              {"127.0.0.1", "192.0.2.9, unknown", "127.0.0.1"},
                              {"127.0.0.1", " , ", "127.0.0.1"},
                              {"127.0.0.1", NULL, "127.0.0.1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ip_address found = ip_behind_proxies(parsed(cases[i][0]).first, cases[i][1], "127.0.0.1, 198.51.100.0/24");
        cr_assert_str_eq(shown((ip_range){found, 128}), cases[i][2]);
    }
}
