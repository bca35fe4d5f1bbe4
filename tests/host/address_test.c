#include "host/address.h"

#include "tests/support/rig.h"

TestSuite(address, .timeout = TIMEOUT_S);

Test(address, every_usual_form_reads_and_prints_back) {
    static const char *const forms[][2] = {
        {"10.0.0.1:80", "10.0.0.1:80"},
        {"example.org", "example.org:7777"},
        {":9", "127.0.0.1:9"},
        {"65535", "127.0.0.1:65535"},
        {"[::1]:0", "[::1]:0"},
        {"[::]", "[::]:7777"},
        {"2001:db8::1", "[2001:db8::1]:7777"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        address parsed;
        orr_error error;
        char text[ADDRESS_TEXT_SIZE];
        cr_assert(address_parse(forms[i][0], ADDRESS_GAME_PORT, &parsed, &error), "%s", error.message);
        cr_assert_str_eq(address_format(&parsed, text), forms[i][1]);
    }
}

Test(address, a_mistake_is_named) {
    static const char *const mistakes[][2] = {
        {"", "HOST:PORT"},
        {"[::1", "HOST:PORT"},
        {"[]:1", "HOST:PORT"},
        {"[::1]7", "HOST:PORT"},
        {"a:1:2", "HOST:PORT"},
        {"http://a:1", "HOST:PORT"},
        {"a:", "0 to 65535"},
        {"a:65536", "0 to 65535"},
        {"a:-1", "0 to 65535"},
        {"a:80x", "0 to 65535"},
        {"a:99999999999999999999999", "0 to 65535"},
    };
    address parsed;
    orr_error error;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        cr_assert_not(address_parse(mistakes[i][0], 1, &parsed, &error), "%s", mistakes[i][0]);
        assert_contains(error.message, mistakes[i][1]);
    }
    cr_assert_not(address_parse(text_of("x%0300d", 0), 1, &parsed, &error));
    assert_contains(error.message, "255 bytes");
}

Test(address, numeric_hosts_of_both_families_survive_a_socket_address) {
    static const address cases[] = {{"127.0.0.1", 7777}, {"::1", 65535}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sockaddr_storage socket;
        orr_error error;
        assert_int(address_resolve(&cases[i], &socket, 1, &error), 1);
        address back = address_of_socket(&socket);
        cr_assert_str_eq(back.host, cases[i].host);
        assert_int(back.port, cases[i].port);
    }
}
