/* Maps through the real programs. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/daemon.h"

TestSuite(maps, .timeout = TIMEOUT_S);

static const char *save_map(const char *name, int columns) {
    return temp_file(
        name, text_of("<map orientation=\"orthogonal\" width=\"%d\" height=\"10\" tilewidth=\"32\" tileheight=\"32\">"
                      "<tileset firstgid=\"1\" source=\"set.tsx\"/><layer width=\"2\" height=\"1\"><data "
                      "encoding=\"csv\">1,0</data></layer>"
                      "<objectgroup name=\"walls\"><object id=\"7\" type=\"door\" x=\"100\" y=\"0\" width=\"20\" "
                      "height=\"320\"><properties>"
                      "<property name=\"cost\" type=\"int\" value=\"3\"/></properties></object></objectgroup></map>",
                      columns));
}

static void save_tileset(bool solid) {
    temp_file("game/set.tsx",
              text_of("<tileset tilewidth=\"32\" tileheight=\"32\"><tile id=\"0\"><properties><property "
                      "name=\"solid\" type=\"bool\" value=\"%s\"/></properties></tile></tileset>",
                      solid ? "true" : "false"));
}

static const json_node *dump_of(const served *server, const char *room) {
    return node_at(ADMIN(server, "{'cmd': 'dump', 'room': '%s'}", room), "dump");
}

static double width_of(const served *server, const char *room) {
    return number_at(dump_of(server, room), "config.world.width");
}

Test(maps, a_mode_reads_objects_opens_a_door_and_chooses_the_next_map) {
    save_tileset(true);
    const char *a = save_map("game/a.tmx", 20), *b = save_map("game/b.tmx", 30), *log = temp_path("match.orrlog");
    const char *mode = temp_file(
        "game/game.lua",
        "config = {map = {files = {'a.tmx', 'b.tmx'}, file = 'b.tmx', scale = 2}, asteroids = {count = 1}}\n"
        "function on.round_start(event)\n"
        "  local door = world.objects('door')[1]\n"
        "  print(world.tunable('world.width'), door.x, door.properties.cost, world.count('terrain'), "
        "world.count('roid'),\n"
        "        world.count('asteroid'), #world.objects('none'), (pcall(cmd.set, {key = 'map.scale', value = 1})))\n"
        "  cmd.set_object{id = door.id, solid = false}\n"
        "  if event.round == 1 then cmd.set{key = 'map.file', value = 'a.tmx'}; cmd.new_round{} end\n"
        "end\n");
    outcome run = RUN(ORRERY, "run", "--mode", mode, "--ticks", "9", "--bots", "1", "--record", log);
    cr_assert_eq(run.code, 0, "%s", run.err);
    assert_contains(run.err, "1920 220.0 3 2 0 1 0 false");
    assert_contains(run.err, "1280 220.0");
    unlink(a);
    unlink(b);
    cr_assert_eq(RUN(ORRERY, "replay", "--paranoid", log).code, 0);
    run = process_run(WORDS(ORRERY, "run", "--script", "-"), RUN(ORRERY, "log", "export", log).out);
    cr_assert_eq(run.code, 0, "%s", run.err);
}

Test(maps, a_room_resumes_with_its_map_gone_but_not_on_a_name_that_it_never_had) {
    save_tileset(true);
    const char *map = save_map("game/a.tmx", 20);
    served server = SERVE("--map", map, "--bots", "1");
    ADMIN(&server, "{'cmd': 'set_object', 'id': 7, 'solid': false}");
    ADMIN(&server, "{'cmd': 'create', 'name': 'side', 'config': {'map': {'file': '%s'}}}", save_map("game/b.tmx", 30));
    serve_stop(&server);
    cr_assert_null(strstr(RUN(ORRERY, "log", "export", serve_log(&server, "main")).out, "/a.tmx"));
    unlink(map);
    unlink(temp_path("game/b.tmx"));
    outcome typo =
        RUN(ORRERY, "serve", "--data", server.data, "--listen", "127.0.0.1:0", "--http", "off", "--map", "typo.tmx");
    cr_assert_neq(typo.code, 0);
    assert_contains(typo.err, "typo.tmx");
    server = SERVE("--data", server.data, "--map", map, "--bots", "1");
    cr_assert_eq(count_at(dump_of(&server, "main"), "terrain"), 1);
    cr_assert(width_of(&server, "main") == 640 && width_of(&server, "side") == 960);
    assert_contains(serve_stop_and_verify(&server).err, "going on with the level that its log holds");
}

Test(maps, saving_a_map_or_its_tileset_starts_a_round_and_a_bad_save_changes_nothing) {
    save_tileset(true);
    const char *map = save_map("game/a.tmx", 20);
    served server = SERVE("--map", map, "--watch", "--bots", "1");
    save_map("game/a.tmx", 50);
    AWAIT(width_of(&server, "main") == 1600);
    save_tileset(false);
    AWAIT(count_at(dump_of(&server, "main"), "terrain") == 1);
    temp_file("game/a.tmx", "<map orientation=\"hexagonal\"/>");
    process_await(&server.process, "a.tmx:1:1: the map is hexagonal");
    serve_await_ticks(&server, 2);
    cr_assert_eq(number_at(dump_of(&server, "main"), "round.number"), 3);
    assert_contains(REFUSAL(&server, "{'cmd': 'set', 'key': 'map.scale', 'value': 2}"), "and reload");
    assert_contains(REFUSAL(&server, "{'cmd': 'set', 'key': 'map.file', 'value': 'b.tmx'}"), "there are: a.tmx");
    serve_stop_and_verify(&server);
}

Test(maps, a_created_room_reads_its_own_map_again_also_after_a_restart) {
    save_tileset(true);
    const char *mode = temp_file("game/game.lua", "config = {map = {file = 'b.tmx'}}\n");
    save_map("game/b.tmx", 30);
    served server = SERVE("--watch");
    ADMIN(&server, "{'cmd': 'create', 'name': 'a', 'config': {'map': {'file': '%s'}}}", save_map("game/a.tmx", 20));
    ADMIN(&server, "{'cmd': 'create', 'name': 'b', 'mode': '%s'}", mode);
    save_map("game/a.tmx", 40);
    AWAIT(width_of(&server, "a") == 1280);
    cr_assert_eq(number_at(dump_of(&server, "b"), "round.number"), 1);
    serve_stop(&server);
    server = SERVE("--data", server.data, "--watch");
    save_map("game/a.tmx", 50);
    save_map("game/b.tmx", 60);
    AWAIT(width_of(&server, "a") == 1600 && width_of(&server, "b") == 1920);
    serve_stop_and_verify(&server);
}

Test(maps, a_room_may_be_created_on_a_listed_map_and_a_save_does_not_end_the_rotation) {
    save_tileset(true);
    save_map("game/a.tmx", 20);
    save_map("game/b.tmx", 30);
    const char *mode = temp_file("game/game.lua", "config = {map = {files = {'a.tmx', 'b.tmx'}}}\n");
    served server = SERVE("--mode", mode, "--watch", "--bots", "1");
    ADMIN(&server, "{'cmd': 'create', 'name': 'side', 'config': {'map': {'file': 'b.tmx'}}}");
    cr_assert_eq(width_of(&server, "side"), 960);
    save_map("game/b.tmx", 50);
    AWAIT(width_of(&server, "main") == 1600);
    ADMIN(&server, "{'cmd': 'new_round', 'room': 'main'}");
    AWAIT(width_of(&server, "main") == 640);
    serve_stop_and_verify(&server);
}

Test(maps, a_script_or_a_what_if_may_not_set_how_a_map_is_read) {
    save_tileset(true);
    const char *map = save_map("game/a.tmx", 20), *log = temp_path("match.orrlog");
    outcome run = process_run(WORDS(ORRERY, "run", "--map", map, "--ticks", "5", "--script", "-"),
                              "{\"tick\": 1, \"cmd\": \"set\", \"key\": \"map.scale\", \"value\": 2}\n");
    cr_assert_neq(run.code, 0);
    assert_contains(run.err, ":1:1: map.scale is used when maps are read");
    cr_assert_eq(RUN(ORRERY, "run", "--map", map, "--ticks", "5", "--record", log).code, 0);
    assert_contains(RUN(ORRERY, "replay", "--set", "map.scale=2", log).err, "set map.file too");
    assert_contains(RUN(ORRERY, "run", "--map", map, "--set", "map.solid=wals").err, "names the layer 'wals'");
}

static const char *save_as_utf16(const char *name, const char *ascii) {
    const char *path = temp_path(name);
    FILE *file = fopen(path, "wb");
    fputs("\xff\xfe", file);
    for (; *ascii; ascii++) fwrite((char[]){*ascii, 0}, 1, 2, file);
    fclose(file);
    return path;
}

Test(maps, files_in_utf_16_and_paths_with_backslashes_read_the_same) {
    save_tileset(true);
    static const char json[] = "{\"orientation\": \"orthogonal\", \"width\": 9, \"height\": 9, \"tilewidth\": 32, "
                               "\"tileheight\": 32, \"tilesets\": [{\"firstgid\": 1, \"source\": \"%s\"}], \"layers\": "
                               "[{\"type\": \"tilelayer\", \"width\": 2, \"height\": 1, \"data\": [1, 0]}]}";
    save_as_utf16("game/wide.tsx",
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?><tileset tilewidth=\"32\"><tile id=\"0\">"
                  "<properties><property name=\"solid\" value=\"true\"/></properties></tile></tileset>");
    const char *maps[] = {temp_file("plain.tmj", text_of(json, "game/set.tsx")),
                          save_as_utf16("wide.tmj", text_of(json, "game\\\\wide.tsx"))};
    const char *hashes[2];
    for (size_t i = 0; i < 2; i++) {
        outcome run = RUN(ORRERY, "run", "--map", maps[i], "--ticks", "1");
        cr_assert_eq(run.code, 0, "%s", run.err);
        hashes[i] = strndup(strstr(run.out, "hash"), 24);
    }
    cr_assert_str_eq(hashes[0], hashes[1]);
    for (size_t i = 0; i < 2; i++) free((void *)hashes[i]);
}
