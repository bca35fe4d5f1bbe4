#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "server/daemon/access/gate.h"
#include "tests/support/process.h"
#include "tests/support/tickets.h"

static void forget_secrets(void) {
    unsetenv("ORRERY_PASSWORD");
    unsetenv("ORRERY_SPECTATOR_PASSWORD");
    unsetenv("ORRERY_TICKET_KEY");
}

TestSuite(gate, .init = forget_secrets, .timeout = TIMEOUT_S);

typedef struct rules {
    const char *players, *spectators, *password_file, *ticket_key_file;
} rules;

/* "admitted USER", or why the gate could not be made or said no. */
static const char *verdict(rules wanted, gate_request request) {
    server_settings server = server_settings_default();
    if (wanted.players) snprintf(server.join_access, sizeof server.join_access, "%s", wanted.players);
    if (wanted.spectators) snprintf(server.spectate_access, sizeof server.spectate_access, "%s", wanted.spectators);
    if (wanted.password_file) snprintf(server.password_file, sizeof server.password_file, "%s", wanted.password_file);
    if (wanted.ticket_key_file)
        snprintf(server.ticket_key_file, sizeof server.ticket_key_file, "%s", wanted.ticket_key_file);
    orr_error error;
    gate_pass pass;
    gate *gate = gate_create(&server, &error);
    bool admitted = gate && gate_admit(gate, &request, &pass, &error);
    gate_destroy(gate);
    return admitted ? text_of("admitted %s%s", pass.ticket.user, pass.sees_all ? ", seeing all" : "")
                    : text_of("%s", error.message);
}

static const char *ticket_verdict(const char *ticket, bool spectate) {
    return verdict((rules){.ticket_key_file = temp_file("key", TICKET_KEY "\n")},
                   (gate_request){.ticket = ticket, .spectate = spectate});
}

Test(gate, a_setting_can_give_players_and_spectators_their_own_rules) {
    setenv("ORRERY_PASSWORD", "swordfish", 1);
    rules options = {.spectators = "anyone"};
    assert_contains(verdict(options, (gate_request){.spectate = true}), "admitted");
    assert_contains(verdict(options, (gate_request){0}), "playing here needs a password");
    assert_contains(verdict(options, (gate_request){.password = "swordfish"}), "admitted");
    assert_contains(verdict(options, (gate_request){.password = "swordfis"}), "wrong");
    assert_contains(verdict(options, (gate_request){.password = "swordfish!"}), "wrong");
}

Test(gate, with_any_secret_set_only_the_word_anyone_admits_a_stranger) {
    const char *variables[] = {"ORRERY_PASSWORD", "ORRERY_SPECTATOR_PASSWORD", "ORRERY_TICKET_KEY"};
    const char *choices[] = {"auto", "anyone", "password", "ticket"};
    for (unsigned given = 1; given < 8; given++) {
        forget_secrets();
        for (unsigned i = 0; i < 3; i++)
            if (given >> i & 1) setenv(variables[i], TICKET_KEY, 1);
        for (unsigned both = 0; both < 16; both++) {
            rules options = {choices[both / 4], choices[both % 4]};
            if (strcmp(options.players, "anyone") != 0)
                cr_assert_null(strstr(verdict(options, (gate_request){0}), "admitted"));
            if (strcmp(options.spectators, "anyone") != 0)
                cr_assert_null(strstr(verdict(options, (gate_request){.spectate = true}), "admitted"));
        }
    }
}

Test(gate, the_spectators_password_lets_one_play_only_where_there_is_no_other_secret) {
    setenv("ORRERY_SPECTATOR_PASSWORD", "watch", 1);
    cr_assert_str_eq(verdict((rules){0}, (gate_request){.password = "watch"}), "admitted ");
    cr_assert_str_eq(verdict((rules){0}, (gate_request){.password = "watch", .spectate = true}), "admitted ");
    setenv("ORRERY_PASSWORD", "play", 1);
    assert_contains(verdict((rules){0}, (gate_request){.password = "watch"}), "wrong");
    assert_contains(verdict((rules){0}, (gate_request){.password = "watch", .spectate = true}), "seeing all");
    cr_assert_str_eq(verdict((rules){0}, (gate_request){.password = "play", .spectate = true}), "admitted ");
}

Test(gate, with_a_password_and_a_key_either_will_do) {
    setenv("ORRERY_PASSWORD", "play", 1);
    setenv("ORRERY_TICKET_KEY", TICKET_KEY, 1);
    const char *good = good_ticket("ada", "main", "player");
    assert_contains(verdict((rules){0}, (gate_request){0}), "needs a password or a ticket");
    cr_assert_str_eq(verdict((rules){0}, (gate_request){.password = good, .ticket = good}), "admitted ada");
    cr_assert_str_eq(verdict((rules){0}, (gate_request){.password = "play", .ticket = "a.b.c"}), "admitted ");
    assert_contains(verdict((rules){"ticket"}, (gate_request){.password = "play"}), "needs a ticket");
    assert_contains(verdict((rules){"password"}, (gate_request){.ticket = good}), "needs a password");
}

Test(gate, a_password_file_outranks_the_environment_however_it_was_saved) {
    setenv("ORRERY_PASSWORD", "other", 1);
    const char *files[] = {
        temp_file("bare", "p\xc3\xa9"),
        temp_file("unix", "p\xc3\xa9\n"),
        temp_file("windows", "\xef\xbb\xbfp\xc3\xa9\r\n"),
        temp_file_bytes("utf16", "\xff\xfep\0\xe9\0\r\0\n\0", 10),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        rules options = {.password_file = files[i]};
        assert_contains(verdict(options, (gate_request){.password = "p\xc3\xa9"}), "admitted");
        assert_contains(verdict(options, (gate_request){.password = "other"}), "wrong");
    }
}

Test(gate, a_missing_or_weak_secret_never_leaves_it_open) {
    gate_request request = {0};
    assert_contains(verdict((rules){"password"}, request), "ORRERY_PASSWORD");
    assert_contains(verdict((rules){.spectators = "password"}, request), "ORRERY_PASSWORD");
    assert_contains(verdict((rules){"ticket"}, request), "ORRERY_TICKET_KEY");
    assert_contains(verdict((rules){.password_file = temp_path("none")}, request), "/none");
    assert_contains(verdict((rules){.password_file = temp_file("a", "\n")}, request), "is empty");
    assert_contains(verdict((rules){.password_file = temp_file("b", "a\nb")}, request), "one line");
    assert_contains(verdict((rules){.ticket_key_file = temp_file("c", "short")}, request), "least 32");
    setenv("ORRERY_PASSWORD", "", 1);
    assert_contains(verdict((rules){0}, request), "ORRERY_PASSWORD is empty");
    assert_contains(verdict((rules){"anyone"}, request), "admitted");
}

Test(gate, takes_a_ticket_that_pyjwt_signed_with_a_key_longer_than_a_block) {
    setenv("ORRERY_TICKET_KEY", TICKET_KEY TICKET_KEY TICKET_KEY, 1);
    const char *ticket = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9."
                         "eyJzdWIiOiJab1x1MDBlYiIsInJvb20iOiJtYWluIiwicm9sZSI6InBsYXllciIsImV4cCI6NDEwMjQ0NDgwMCwiaWF0I"
                         "joxNzAwMDAwMDAwfQ.S1yutX6hGsN2JXyHgllL2SDm-2g5PsyLUtL-ZP_2dAo";
    cr_assert_str_eq(verdict((rules){0}, (gate_request){.ticket = ticket}), "admitted Zo\xc3\xab");
}

Test(gate, a_ticket_is_held_to_its_role) {
    cr_assert_str_eq(ticket_verdict(good_ticket("ada", "main", "player"), false), "admitted ada");
    cr_assert_str_eq(ticket_verdict(good_ticket("ada", "*", "player"), true), "admitted ada");
    cr_assert_str_eq(ticket_verdict(good_ticket("ada", "main", "spectator"), true), "admitted ada, seeing all");
    assert_contains(ticket_verdict(good_ticket("ada", "main", "spectator"), false), "watching only");
    assert_contains(ticket_verdict(NULL, true), "watching here needs a ticket");
}

#define WHO "'sub':'ada','room':'main','role':'player'"
#define VALID WHO ",'exp':4102444800"

Test(gate, each_fault_in_a_tickets_claims_is_named) {
    const char *cases[][2] = {
        {"{" VALID ",'user':'bo','aud':['x','orrery'],'nbf':1,'more':{}}", "admitted bo"},
        {text_of("{" WHO ",'exp':%ld}", (long)time(NULL)), "expired"},
        {"{" WHO "}", "needs 'exp'"},
        {"{" WHO ",'exp':'4102444800'}", "needs 'exp'"},
        {"{" WHO ",'exp':1e999}", "JSON objects"},
        {"{" VALID ",'nbf':4102444000}", "not valid yet"},
        {"{" VALID ",'aud':'billing'}", "'aud'"},
        {"{" VALID ",'role':'spectator'}", "JSON objects"},
        {"{" VALID ",'user':'ada\\u0000x'}", "admitted ada\ufffdx"},
        {"{" VALID ",'user':'a\\nb'}", "ticket's 'user'"},
        {text_of("{" VALID ",'user':'%065d'}", 0), "1 to 64 bytes"},
        {"{'room':'main','role':'player','exp':4102444800}", "needs 'sub'"},
        {"{'sub':'ada','role':'player','exp':4102444800}", "needs 'room'"},
        {"{'sub':'ada','room':'main','role':'admin','exp':4102444800}", "needs 'role'"},
        {text_of("{" VALID ",'more':'%02000d'}", 0), "over 2048 bytes"},
        {"{" VALID ",'user':null,'aud':null,'nbf':null,'name':null,'team':null}", "admitted ada"},
        {"{" VALID ",'name':{'given':'Ada'}}", "'name' must be a string"},
        {"{" VALID ",'team':'red'}", "'team' must be a whole number"},
        {"{" VALID ",'team':1.5}", "'team' must be a whole number"},
        {"{" VALID ",'team':'256'}", "'team' must be a whole number"},
        {"{" WHO ",'exp':1600000000000}", "not milliseconds"},
        {"{" VALID ",'nbf':1600000000000}", "'nbf' must be in seconds"},
        {"{" VALID ",'name':'a\\ud83d','bio':['\\uDE00\\ud83d\\ud83d','\xf0\x9f']}", "admitted ada"},
        {"{" VALID ",'user':'\\ud83d\\ude00\\ud83d\\\\ud83d'}", "admitted \xf0\x9f\x98\x80\xef\xbf\xbd\\ud83d"},
        {"{" WHO ",'exp':null}", "needs 'exp'"},
        {"[]", "JSON objects"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(ticket_verdict(sign_ticket(TICKET_HEADER, cases[i][0], TICKET_KEY), false), cases[i][1]);
}

Test(gate, only_hs256_with_the_servers_key_counts) {
    assert_contains(ticket_verdict(sign_ticket(TICKET_HEADER, "{" VALID "}", TICKET_KEY "x"), false), "not signed");
    assert_contains(ticket_verdict(sign_ticket("{\"alg\":\"RS256\"}", "{" VALID "}", TICKET_KEY), false), "'alg'");
    const char *critical = "{\"alg\":\"HS256\",\"crit\":[\"b64\"]}";
    assert_contains(ticket_verdict(sign_ticket(critical, "{" VALID "}", TICKET_KEY), false), "'crit'");

    char *unsigned_ticket = (char *)sign_ticket("{\"alg\":\"none\"}", "{" VALID "}", TICKET_KEY);
    strrchr(unsigned_ticket, '.')[1] = '\0';
    assert_contains(ticket_verdict(unsigned_ticket, false), "not signed");
}

Test(gate, a_ticket_changed_or_cut_anywhere_is_refused) {
    const char *good = good_ticket("ada", "main", "player");
    for (int i = 0; good[i]; i++) {
        assert_contains(ticket_verdict(text_of("%.*s%c%s", i, good, good[i] ^ 1, good + i + 1), false), "ticket");
        assert_contains(ticket_verdict(text_of("%.*s", i, good), false), i ? "malformed" : "needs a ticket");
    }
}

Test(gate, a_malformed_ticket_is_called_malformed) {
    const char *good = good_ticket("ada", "main", "player");
    const char *cases[] = {"ticket",
                           "a.b.c",
                           "a.b.c.d",
                           text_of("%s=", good),
                           text_of("Bearer %s", good),
                           text_of("%s\n", good),
                           sign_ticket(TICKET_HEADER, "not JSON", TICKET_KEY)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_contains(ticket_verdict(cases[i], false), "malformed");
}
