#include "tests/server/game/mode/game.h"
#include "tests/support/guest.h"

TestSuite(editing, .timeout = TIMEOUT_S);

static double version_of(const served *server) {
    const json_node *version = node_at(ADMIN(server, "{'cmd': 'dump'}"), "dump.mode.state.version");
    return version ? version->number : 0;
}

static const char *next_mistake(guest *client) {
    return guest_expect(client, WIRE_MISTAKE)->state->mistake;
}

Test(editing, a_new_game_passes_its_test_and_keeps_apart_from_another) {
    const char *folder = temp_path("my game"), *game = text_of("%s/game.lua", folder);
    assert_exits(RUN(ORRERY, "new", folder), 0);
    assert_exits(RUN(ORRERY, "test", text_of("%s/tests", folder)), 0);
    assert_contains(RUN(ORRERY, "run", "--mode", game, "--bots", "3", "--summary").out, "ended on 1 of 1");
    const json_node *editor = json_from(RUN("cat", text_of("%s/.luarc.json", folder)));
    assert_exits(RUN("test", "-f", text_of("%s/orrery.lua", json_member(editor, "workspace.library")->first->text)), 0);

    const char *first = file_contents(game, NULL);
    assert_exits(RUN(ORRERY, "new", temp_path("other")), 0);
    cr_assert_str_neq(file_contents(temp_path("other/game.lua"), NULL), first);
    assert_exits(RUN(ORRERY, "new", folder), 2);
    cr_assert_str_eq(file_contents(game, NULL), first);
}

Test(editing, a_save_is_loaded_however_an_editor_makes_it) {
    static const char *const ways[] = {
        "echo \"$1\" >\"$0\"",
        "echo \"$1\" >\"$0.tmp\" && mv \"$0.tmp\" \"$0\"",
        "mv \"$0\" \"$0~\" && sleep 0.4 && echo \"$1\" >\"$0\" && rm \"$0~\"",
        ": >\"$0\" && sleep 0.4 && echo \"$1\" >>\"$0\"",
        "cp -p \"$0\" \"$0.old\" && echo \"$1\" >\"$0\" && touch -r \"$0.old\" \"$0\"",
    };
    const char *module = temp_file("version.lua", "return 1");
    const char *game =
        mode_file_with("game.lua", "local n = require 'version' function on.tick() state.version = n end");
    served server = SERVE("--mode", game, "--watch");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_exits(RUN("sh", "-c", ways[i], module, text_of("return %zu", i + 2)), 0);
        AWAIT(version_of(&server) == (double)i + 2);
    }
    serve_stop_and_verify(&server);
}

Test(editing, clients_see_errors_until_a_save_mends_them) {
    const char *config = temp_file("config.json", "{}");
    served server = SERVE("--mode", mode_file_with("game.lua", "state.version = 1"), "--config", config, "--watch");
    guest *early = JOIN(&server, .name = "Ada");

    mode_file_with("game.lua", "local boss = require 'boss' function on.tick() state.version = boss.hp + 1 end");
    assert_contains(next_mistake(early), "boss.lua");
    assert_contains(next_mistake(JOIN(&server, .name = "Bo")), "boss.lua");
    temp_file("boss/init.lua", "return {}");
    AWAIT(strstr(next_mistake(early), "game.lua:2: attempt to perform arithmetic"));
    temp_file("boss/init.lua", "return {hp = 1}");
    AWAIT(!*next_mistake(early));
    AWAIT(version_of(&server) == 2);

    temp_file("config.json", "{\"ship\": {\"thrusst\": 1}}");
    AWAIT(strstr(next_mistake(early), "config.json:1:"));
    serve_stop_and_verify(&server);
}

Test(editing, without_the_flag_no_client_hears_of_an_error) {
    served server = SERVE("--mode", mode_file_with("game.lua", "function on.tick() error('secret') end"));
    guest *player = JOIN(&server, .name = "Ada");
    guest_await_tick(player, player->state->tick + 60);
    cr_assert_gt(metric_value(&server, "orrery_mode_errors_total{room=\"main\"}"), 0);
    cr_assert_str_eq(player->state->mistake, "");
    serve_stop(&server);
}
