#include <criterion/criterion.h>
#include <stdio.h>

#include "tests/support/guest.h"

TestSuite(names, .timeout = TIMEOUT_S);

static const char *name_given_to(const served *server, const char *asked) {
    wire_hello hello = {0};
    snprintf(hello.name, sizeof hello.name, "%s", asked);
    guest_expect(guest_greet(guest_connect(server), &hello), WIRE_WELCOME);
    const json_node *players = ADMIN(server, "{'cmd': 'players'}");
    return text_at(players, text_of("players.%zu.name", count_at(players, "players") - 1));
}

Test(names, one_with_nothing_to_see_is_replaced_and_any_other_is_kept) {
    const char *blank[] = {"", "   ", "\u00a0\u3000", "\u200b\u200d\ufeff", "\u3164", "\u2800 ", "\u200f", "\ufe0f"};
    const char *visible[] = {"Ada L", "_", "\u05d0\u05d1", "\u200f\u0633", "\U0001f469\u200d\U0001f680"};
    served server = SERVE(NULL);
    for (size_t i = 0; i < COUNT_OF(blank); i++) assert_contains(name_given_to(&server, blank[i]), "pilot ");
    for (size_t i = 0; i < COUNT_OF(visible); i++) cr_assert_str_eq(name_given_to(&server, visible[i]), visible[i]);
    serve_stop(&server);
}
