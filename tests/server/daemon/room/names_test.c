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

Test(names, marks_that_would_reorder_a_line_reach_no_terminal) {
    /* NOLINTNEXTLINE(misc-misleading-bidirectional) */
    const char *name = "a\u202eb\u200fc\u2066d\u061ce\u2028f", *marks[] = {"\xe2\x80", "\xe2\x81", "\xd8\x9c"};
    const char *mode = temp_file("echo.lua", "function on.join(event) print(event.name) error(event.name) end");
    served server = SERVE(EMPTY_WORLD, "--mode", mode);
    cr_assert_str_eq(name_given_to(&server, name), name);
    ADMIN(&server, "{'cmd': 'end_round', 'ship': 1}");
    const char *log = serve_log(&server, "main");
    outcome outputs[] = {
        CTL(&server, "players"),
        CTL(&server, "--json", "players"),
        CTL(&server, "dump"),
        serve_stop(&server),
        RUN(ORRERY, "log", "info", log),
        RUN(ORRERY, "log", "info", "--json", log),
        RUN(ORRERY, "log", "events", log),
        RUN(ORRERY, "log", "events", "--json", log),
        RUN(ORRERY, "log", "export", log),
        RUN(ORRERY, "dump", log),
    };
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *text = text_of("%s%s", outputs[i].out, outputs[i].err);
        cr_assert(strstr(text, "a???b") || strstr(text, "a\\u202eb"), "output %zu: %s", i, text);
        for (size_t mark = 0; mark < COUNT_OF(marks); mark++) cr_assert_null(strstr(text, marks[mark]), "%s", text);
    }
}
