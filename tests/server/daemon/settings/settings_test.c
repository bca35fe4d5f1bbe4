#include <criterion/criterion.h>

#include "server/daemon/settings/settings.h"
#include "tests/support/reported.h"

static settings loaded;

static void begin(void) {
    loaded = settings_default();
}

static void end(void) {
    settings_free(&loaded);
}

TestSuite(settings, .init = begin, .fini = end, .timeout = TIMEOUT_S);

static const char *load(const char *text) {
    problems problems = {0};
    settings_free(&loaded);
    settings_read(&loaded, text, strlen(text), "f", &problems);
    settings_check(&loaded, &problems);
    return reported(&problems);
}

static const char *assign(const char *key, const char *word) {
    problems problems = {0};
    settings_assign(&loaded, key, word, "--set", &problems);
    return reported(&problems);
}

/* For numbers only: anything else would be borrowed from a config that is gone. */
static orr_value value_in(const char *room, const char *key) {
    orr_config *config = settings_config(&loaded, room);
    orr_value value = orr_config_get(config, key);
    orr_config_destroy(config);
    return value;
}

static const char *printed(void) {
    buffer text = {0};
    settings_write(&(json_writer){.out = &text}, NULL, &loaded);
    const char *kept = text_of("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

Test(settings, a_file_need_only_name_what_it_changes) {
    cr_assert_str_empty(load("{\"$schema\": \"x\", \"orbs\": {\"magnet_range\": 150}, \"ring.count\": 1e3}"));
    cr_assert_eq(value_in(NULL, "orbs.magnet_range").real, 150);
    cr_assert_eq(value_in(NULL, "ring.count").integer, 1000);
    cr_assert_eq(value_in(NULL, "orbs.snap_radius").real, 20);
}

Test(settings, a_seed_keeps_all_64_bits_however_it_is_written) {
    static const char *const forms[] = {"18446744073709551613", "\"18446744073709551613\"", "\"0xfffffffffffffffd\""};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        cr_assert_str_empty(load(text_of("{\"world\": {\"seed\": %s}}", forms[i])));
        cr_assert_eq(value_in(NULL, "world.seed").bits, UINT64_MAX - 2);
    }
    cr_assert_str_empty(assign("world.seed", "9007199254740993"));
    cr_assert_eq(value_in(NULL, "world.seed").bits, 9007199254740993u);

    static const char *const inexact[] = {"18446744073709551616", "-1", "1.5", "1.8e19", "\"\"", "\"12x\""};
    for (size_t i = 0; i < COUNT_OF(inexact); i++)
        assert_contains(load(text_of("{\"world\": {\"seed\": %s}}", inexact[i])), "f:1:20: world.seed is");
}

Test(settings, all_faults_are_reported_at_once_in_the_order_of_the_file) {
    const char *faults = load("{\"orbs\": {\"magnet_rnage\": 150,\n"
                              "  \"drag\": 0,5,\n"
                              "  \"radius\": \"4\",\n"
                              "  \"capacity\": 0},\n"
                              " \"server\": {\"listn\": \"x\"},\n"
                              " \"asteroids\": {\"radius_max\": 5}} ]");
    cr_assert_str_eq(faults,
                     "f:1:11: unknown key 'orbs.magnet_rnage'; did you mean 'orbs.magnet_range'?\n"
                     "f:2:11: '0,5' has a comma in it; write a decimal point, and no thousands separator\n"
                     "f:3:13: orbs.radius must be a number, not the text \"4\"; remove the quotes\n"
                     "f:4:15: orbs.capacity is 0; choose a whole number from 1 to 1000000\n"
                     "f:5:13: unknown key 'server.listn'; did you mean 'listen'?\n"
                     "f:6:30: asteroids.radius_min (20) is above asteroids.radius_max (5)\n"
                     "f:6:34: expected nothing after the end of the value, but found ']'\n",
                     "%s", faults);
}

Test(settings, nothing_is_silently_ignored) {
    static const char *const cases[][2] = {
        {"{\"orb\": {}}", "did you mean 'orbs'?"},
        {"{\"Orbs\": {}}", "did you mean 'orbs'?"},
        {"{\"room\": {}}", "did you mean 'rooms'?"},
        {"{\"seed\": 5}", "did you mean 'world.seed'?"},
        {"{\"ship\": {\"magnet_range\": 5}}", "did you mean 'orbs.magnet_range'?"},
        {"{\"emitters\": {\"mine\": {\"colour\": 1}}}", "did you mean 'emitters.mine.color'?"},
        {"{\"emitters\": {\"mine\": {}}}", "emitters.mine sets nothing"},
        {"{\"emitters\": {\"a b\": {\"count\": 1}}}", "a name in emitters is"},
        {"{\"orbs\": {\"drag\": 1}, \"orbs.drag\": 1}", "duplicate key 'orbs.drag'"},
        {"{\"orbs\": {\"drag\": null}}", "orbs.drag must be a number, not null"},
        {"{\"orbs\": 5}", "orbs must be an object"},
        {"{\"ring\": {\"count\": 1.5}}", "not a whole number"},
        {"{\"ship\": {\"pvp\": 1}}", "ship.pvp must be true or false"},
        {"{\"terrain\": {\"shapes\": [{\"vert\": []}]}}", "did you mean 'verts'?"},
        {"{\"terrain\": {\"shapes\": [{\"verts\": [[0, 0], [1, 1]]}]}}", "f:1:35: verts has 2 points"},
        {"{\"rooms\": {\"../x\": {}}}", "a room's name is"},
        {"{\"server\": {\"default_room\": \"..\"}}", "a room's name is"},
        {"{\"rooms\": {\"a\": {\"server\": {}}}}", "unknown key 'server'"},
        {"{\"rooms\": {\"a\": {\"ring.count\": 1000000}}}", "f:1:32: ring.count is 1000000"},
        {"[]", "a config must be an object"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_contains(load(cases[i][0]), cases[i][1]);
}

Test(settings, flags_outrank_a_room_which_outranks_the_file) {
    cr_assert_str_empty(load("{\"bots\": 2, \"ship\": {\"hp\": 1, \"damage\": 1, \"thrust\": 1},"
                             " \"rooms\": {\"duel\": {\"bots\": 0, \"ship\": {\"hp\": 2, \"damage\": 2}}}}"));
    cr_assert_str_empty(assign("ship.hp", "3"));
    cr_assert_eq(value_in("duel", "ship.hp").real, 3);
    cr_assert_eq(value_in("duel", "ship.damage").real, 2);
    cr_assert_eq(value_in("duel", "ship.thrust").real, 1);
    cr_assert_eq(value_in("other", "ship.damage").real, 1);
    cr_assert(settings_bots(&loaded, "duel") == 0 && settings_bots(&loaded, "other") == 2);
    cr_assert_str_empty(assign("bots", "5"));
    cr_assert_eq(settings_bots(&loaded, "duel"), 5);
}

Test(settings, a_word_from_a_flag_is_read_in_the_type_of_its_key) {
    cr_assert_str_empty(assign("server.listen", "[::1]:0"));
    cr_assert_str_eq(loaded.server.listen, "[::1]:0");
    cr_assert_str_empty(assign("ship.level_costs", "[5, 6]"));
    assert_contains(printed(), "\"level_costs\":[5,6]");
    assert_contains(assign("orbs.drag", "0,5"), "--set: orbs.drag: '0,5' has a comma");
    assert_contains(assign("orbs.drag", "2"), "--set: orbs.drag is 2; choose 0 to 1");
    assert_contains(assign("orbs.drag", ""), "--set: orbs.drag: expected a value");
}

Test(settings, the_order_of_keys_leaves_no_trace) {
    cr_assert_str_empty(load("{\"rooms\": {\"a\": {\"ship.hp\": 1, \"orbs.drag\": 1}}}"));
    const char *first = printed();
    cr_assert_str_empty(load("{\"rooms\": {\"a\": {\"orbs.drag\": 1, \"ship.hp\": 1}}}"));
    cr_assert_str_eq(printed(), first);
}

Test(settings, what_is_printed_reads_back_the_same) {
    cr_assert_str_empty(load("{\"orbs\": {\"drag\": 0.30000000000000004}, \"emitters\": {\"mine\": {\"count\": 3}},"
                             " \"terrain\": {\"shapes\": [{\"layer\": \"wall\", \"hx\": 1, \"hy\": 2},"
                             " {\"verts\": [[0, 0], [9, 0], [0, 9]]}]},"
                             " \"server\": {\"grace_s\": 1}, \"rooms\": {\"a\": {\"ship.pvp\": true}}}"));
    const char *first = printed();
    assert_contains(first, "\"drag\":0.30000000000000004");
    assert_contains(first, "\"verts\":[[0,0],[9,0],[0,9]]");
    assert_contains(first, "\"a\":{\"ship\":{\"pvp\":true}");
    cr_assert_str_empty(load(first));
    cr_assert_str_eq(printed(), first);
}
