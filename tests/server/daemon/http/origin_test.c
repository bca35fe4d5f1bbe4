#include <criterion/criterion.h>

#include "base/memory.h"
#include "server/daemon/http/origin.h"

Test(origin, is_the_pages_own_or_a_listed_one) {
    const struct {
        const char *origin, *host, *list;
        bool allowed;
    } cases[] = {
        {"http://127.0.0.1:7778", "127.0.0.1:7778", "", true},
        {"http://[::1]:7778", "[::1]:7778", "", true},
        {"https://play.example", "PLAY.example:443", "", true},
        {"https://play.example", "play.example:80", "", false},
        {"http://127.0.0.1:7779", "127.0.0.1:7778", "", false},
        {"https://play.example.test", "play.example", "", false},
        {"https://play.example", "", "", false},
        {"null", "null", "", false},
        {"https://b.example", "play.example", "https://a.example, https://B.example/", true},
        {"http://b.example", "play.example", "https://b.example", false},
        {"https://b.example.test", "play.example", "https://b.example,,", false},
        {"https://b.example", "play.example", "*.example", false},
        {"null", "play.example", " * ", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(origin_is_allowed(cases[i].origin, cases[i].host, cases[i].list), cases[i].allowed,
                     "%s to %s with '%s'", cases[i].origin, cases[i].host, cases[i].list);
}
