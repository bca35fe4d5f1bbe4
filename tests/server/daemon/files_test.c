/* A game's files, from its folder to clients and to replays, through the real programs. */
#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/link/file_cache.h"
#include "client/link/link.h"
#include "server/game/files/blob.h"
#include "tests/support/guest.h"
#include "tests/support/web.h"

static void use_own_folders(void) {
    setenv("XDG_CACHE_HOME", temp_path("cache"), 1);
    setenv("XDG_STATE_HOME", temp_path("state"), 1);
}

TestSuite(files, .timeout = TIMEOUT_S, .init = use_own_folders);

static const char *hash_of(const char *path) {
    size_t size;
    const char *bytes = file_contents(path, &size);
    char hash[WIRE_HASH_SIZE];
    blob_hash(bytes, size, hash);
    return text_of("%s", hash);
}

/* A WAV of so many samples. Returns its hash. */
static const char *save_sound(const char *name, uint32_t samples) {
    static const char header[] = "RIFF....WAVEfmt \x10\0\0\0\1\0\1\0\x44\xac\0\0\x44\xac\0\0\1\0\x08\0data....";
    uint8_t *bytes = mem_alloc(44 + samples, 1);
    memcpy(bytes, header, sizeof header);
    for (size_t i = 0; i < 4; i++) {
        bytes[4 + i] = (uint8_t)((36 + samples) >> 8 * i);
        bytes[40 + i] = (uint8_t)(samples >> 8 * i);
    }
    for (size_t i = 0; i < samples; i++) bytes[44 + i] = (uint8_t)(i % 251);
    const char *path = temp_file_bytes(name, bytes, 44 + samples);
    free(bytes);
    return hash_of(path);
}

static const char *save_game(void) {
    return temp_file("game/game.lua", "config = {sounds = {bang = {file = 'bang.wav'}}}\n");
}

typedef struct watcher {
    client_link *link;
    file_cache *cache;
    const orrc_view *view;
} watcher;

static watcher watch(const served *server, const char *room) {
    link_options options = {.hello.spectate = true};
    snprintf(options.hello.room, sizeof options.hello.room, "%s", room);
    cr_assert(address_parse(server->listen, 0, &options.address, &(orr_error){0}));
    orr_error error;
    return (watcher){.link = link_open(&options, &error)};
}

/* The hash of the one file that the client has, or "none"; empty while it is waiting. */
static const char *file_held(watcher *self) {
    link_update(self->link);
    file_cache_supply(&self->cache, link_client(self->link));
    const orrc_view *view = self->view = orrc_frame(link_client(self->link), clock_now_s());
    file_cache_keep(self->cache, view);
    link_flush(self->link);
    if (!view || view->files_pending > 0) return "";
    return view->file_count == 1 && view->files[0].data ? view->files[0].hash : "none";
}

#define AWAIT_FILE(self, hash) AWAIT(strcmp(file_held(self), hash) == 0)

/* Returns how many bytes it was sent. */
static uint64_t stop_watching(watcher *self) {
    uint64_t received = link_read(self->link)->bytes_received;
    file_cache_close(self->cache);
    link_close(self->link);
    return received;
}

static void forget_cache(void) {
    cr_assert_eq(RUN("rm", "-rf", temp_path("cache")).code, 0);
}

static void expect_file(const served *server, const char *room, const char *hash) {
    forget_cache();
    watcher client = watch(server, room);
    AWAIT_FILE(&client, hash);
    stop_watching(&client);
    forget_cache();
}

static bool is_served(const served *server, const char *hash) {
    return strstr(web_get(server->http, text_of("/files/%s", hash)), " 200 OK");
}

static bool is_kept(const served *server, const char *hash) {
    return access(text_of("%s/files/%s", server->data, hash), F_OK) == 0;
}

Test(files, only_what_the_config_names_is_given_out) {
    const char *bang = save_sound("game/bang.wav", 1000), *other = save_sound("game/other.wav", 2000);
    served server = SERVE("--mode", save_game());
    const char *answer = web_get(server.http, text_of("/files/%s", bang));
    assert_contains(answer, "Content-Length: 1044\r\n");
    assert_contains(answer, "immutable");
    assert_contains(answer, "Access-Control-Allow-Origin: *\r\n");
    const char *others[] = {other, hash_of(temp_path("game/game.lua")), "bang.wav", "../secret", "", "logs"};
    for (size_t i = 0; i < COUNT_OF(others); i++) cr_assert_not(is_served(&server, others[i]), "%s", others[i]);
    assert_contains(web_get(server.metrics, text_of("/files/%s", bang)), " 404 ");

    buffer request = {0};
    wire_write_piece_request(&request, &(wire_piece){"../secret", 0, 32});
    guest *asker = JOIN(&server, .spectate = true);
    guest_send_frames(asker, &request);
    guest_expect_dismissal(asker, "bad_message", "64 hexadecimal digits");
    wire_piece piece = {.length = 32};
    memcpy(piece.hash, bang, sizeof piece.hash);
    wire_write_piece_request(&request, &piece);
    guest_send_frames(asker = guest_connect(&server), &request);
    guest_expect_dismissal(asker, "hello_first", "hello");
    serve_stop(&server);
}

Test(files, a_second_visit_is_served_from_the_cache_unless_that_is_damaged) {
    enum { SAMPLES = 1000000 };
    const char *bang = save_sound("game/bang.wav", SAMPLES);
    served server = SERVE("--mode", save_game(), EMPTY_WORLD, "--set", "server.message_rate_max=2");
    for (int visit = 0; visit < 4; visit++) {
        if (visit == 2) temp_file(text_of("cache/orrery/files/%s", bang), "damaged");
        watcher client = watch(&server, "");
        AWAIT_FILE(&client, bang);
        cr_assert_eq(stop_watching(&client) > SAMPLES, visit % 2 == 0, "visit %d", visit);
    }
    serve_stop(&server);
}

Test(files, a_client_that_asks_and_does_not_read_has_no_files_queued_for_it) {
    wire_piece piece = {.length = WIRE_PIECE_SIZE_MAX};
    memcpy(piece.hash, save_sound("game/bang.wav", 100000), sizeof piece.hash);
    served server = SERVE("--mode", save_game(), EMPTY_WORLD);
    guest *greedy = guest_expect(guest_greet(guest_connect_narrow(&server), &(wire_hello){0}), WIRE_WELCOME);
    double before = metric_value(&server, "orrery_received_bytes_total");
    buffer requests = {0};
    for (int i = 0; i < 1000; i++) wire_write_piece_request(&requests, &piece);
    double asked = (double)requests.size;
    guest_send_frames(greedy, &requests);
    AWAIT(metric_value(&server, "orrery_received_bytes_total") >= before + asked);
    serve_await_ticks(&server, 2);
    cr_assert_lt(metric_value(&server, "orrery_sent_bytes_total"), 4 * WIRE_PIECE_SIZE_MAX);
    guest_sync(greedy);
    serve_stop(&server);
}

Test(files, a_save_reaches_clients_a_bad_one_changes_nothing_and_a_replay_has_each_in_its_time) {
    const char *first = save_sound("game/bang.wav", 1000);
    served server = SERVE("--mode", save_game(), "--watch", EMPTY_WORLD);
    watcher client = watch(&server, "");
    AWAIT_FILE(&client, first);
    const char *second = save_sound("game/bang.wav", 2000);
    AWAIT_FILE(&client, second);
    AWAIT(!is_served(&server, first));
    temp_file("game/bang.wav", "RIFF");
    AWAIT(file_held(&client) && strstr(orrc_read_status(link_client(client.link)).mistake, "bang.wav"));
    stop_watching(&client);
    expect_file(&server, "", second);
    serve_stop_and_verify(&server);

    unlink(temp_path("game/bang.wav"));
    served replay = SERVE("--replay", serve_log(&server, "main"), "--paused");
    expect_file(&replay, "", first);
    ADMIN(&replay, "{'cmd': 'seek', 'tick': 1000000}");
    expect_file(&replay, "", second);
    serve_stop(&replay);
}

Test(files, a_room_resumes_with_its_art_gone_and_after_a_crash) {
    const char *bang = save_sound("game/bang.wav", 1000), *own = save_sound("game/own.wav", 3000);
    served server = SERVE("--mode", save_game(), EMPTY_WORLD);
    ADMIN(&server, "{'cmd': 'create', 'name': 'side', 'config': {'sounds': {'bang': {'file': '%s'}}}}",
          temp_path("game/own.wav"));
    expect_file(&server, "side", own);
    AWAIT(count_at(ADMIN(&server, "{'cmd': 'rooms'}"), "rooms") == 2 &&
          strlen(RUN("ls", text_of("%s/files", server.data)).out) == 4 * WIRE_HASH_SIZE + strlen("logs\n"));
    process_stop(&server.process, SIGKILL);
    unlink(temp_path("game/bang.wav"));
    unlink(temp_path("game/own.wav"));
    server = SERVE("--data", server.data, "--mode", save_game(), EMPTY_WORLD);
    expect_file(&server, "main", bang);
    expect_file(&server, "side", own);
    assert_contains(serve_stop_and_verify(&server).err, "bang.wav");
}

#define SET_FILE "{'cmd': 'set', 'key': 'sounds.bang.file', 'value': '%s'}"

Test(files, a_set_of_a_file_loads_it_and_outlasts_a_reload_and_a_restart) {
    const char *bang = save_sound("game/bang.wav", 1000), *other = save_sound("game/other.wav", 2000);
    served server = SERVE("--mode", save_game(), EMPTY_WORLD);
    ADMIN(&server, "{'cmd': 'create', 'name': 'side'}");
    assert_contains(REFUSAL(&server, SET_FILE, temp_path("game/game.lua")), "game.lua");
    assert_contains(REFUSAL(&server, "{'cmd': 'set', 'key': 'game.manifest', 'value': '%s'}", other), "game.manifest");
    expect_file(&server, "main", bang);
    ADMIN(&server, SET_FILE, temp_path("game/other.wav"));
    expect_file(&server, "main", other);
    expect_file(&server, "side", bang);
    const char *edited = save_sound("game/other.wav", 3000);
    ADMIN(&server, "{'cmd': 'reload'}");
    expect_file(&server, "main", edited);
    serve_stop_and_verify(&server);
    cr_assert_null(strstr(RUN(ORRERY, "log", "export", serve_log(&server, "main")).out, temp_path("game")));
    server = SERVE("--data", server.data, "--mode", save_game(), EMPTY_WORLD);
    serve_await_ticks(&server, 2);
    expect_file(&server, "main", edited);
    serve_stop(&server);
}

Test(files, a_file_is_deleted_with_the_last_log_that_needs_it) {
    const char *first = save_sound("game/bang.wav", 1000), *data = temp_folder(), *second = NULL;
    for (int logs = 1; logs <= 5; logs++) {
        if (logs == 2) second = save_sound("game/bang.wav", 2000);
        served server = SERVE("--data", data, "--mode", save_game(), EMPTY_WORLD, "--set", "server.keep_files=2");
        serve_await_ticks(&server, 2);
        serve_stop(&server);
        /* The second log begins with the first's art, as the match stood. */
        cr_assert_eq(is_kept(&server, first), logs <= 3, "with %d logs", logs);
        cr_assert(!second || is_kept(&server, second));
    }
}

Test(files, a_log_finds_its_art_in_the_cache_or_beside_it_and_otherwise_has_shapes) {
    const char *bang = save_sound("game/bang.wav", 1000), *log = temp_path("match.orrlog");
    cr_assert_eq(RUN(ORRERY, "run", "--mode", save_game(), "--ticks", "9", "--record", log).code, 0);
    unlink(temp_path("game/bang.wav"));
    served replay = SERVE("--replay", log);
    cr_assert_eq(RUN("mv", temp_path("cache/orrery/files"), temp_path("files")).code, 0);
    expect_file(&replay, "", bang);
    serve_stop(&replay);

    replay = SERVE("--replay", log);
    expect_file(&replay, "", bang);
    serve_stop(&replay);

    temp_file(text_of("files/%s", bang), "damaged");
    replay = SERVE("--replay", log);
    expect_file(&replay, "", "none");
    serve_stop(&replay);

    cr_assert_eq(RUN("rm", "-r", temp_path("files")).code, 0);
    replay = SERVE("--replay", log);
    expect_file(&replay, "", "none");
    assert_contains(serve_stop(&replay).err, "its art is missing or damaged");
}

Test(files, a_log_in_its_games_folder_finds_the_art_there_unless_that_has_changed) {
    const char *bang = save_sound("game/bang.wav", 1000), *log = temp_path("game/match.orrlog");
    cr_assert_eq(RUN(ORRERY, "run", "--mode", save_game(), "--ticks", "9", "--record", log).code, 0);
    forget_cache();
    served replay = SERVE("--replay", log);
    expect_file(&replay, "", bang);
    serve_stop(&replay);
    const char *changed = save_sound("game/bang.wav", 2000);
    replay = SERVE("--replay", log);
    expect_file(&replay, "", "none");
    cr_assert_not(is_served(&replay, changed));
    serve_stop(&replay);
}

Test(files, a_replay_loses_only_the_file_that_is_damaged) {
    const char *bang = save_sound("game/bang.wav", 1000), *thud = save_sound("game/thud.wav", 2000);
    const char *game =
        temp_file("game/game.lua", "config = {sounds = {a = {file = 'bang.wav'}, b = {file = 'thud.wav'}}}");
    cr_assert_eq(RUN(ORRERY, "run", "--mode", game, "--ticks", "9", "--record", temp_path("match.orrlog")).code, 0);
    temp_file(text_of("cache/orrery/files/%s", bang), "damaged");
    served replay = SERVE("--replay", temp_path("match.orrlog"));
    forget_cache();
    watcher client = watch(&replay, "");
    AWAIT(*file_held(&client));
    cr_assert(client.view->file_count == 2 && !client.view->files[0].data && client.view->files[1].data);
    cr_assert_str_eq(client.view->files[1].hash, thud);
    stop_watching(&client);
    assert_contains(serve_stop(&replay).err, "its art is missing or damaged");
}

Test(files, a_reload_adds_as_many_sounds_as_there_may_be_and_sets_only_what_they_give) {
    save_sound("game/bang.wav", 1000);
    served server = SERVE("--mode", save_game(), EMPTY_WORLD);
    temp_file("game/game.lua", "config = {sounds = {bang = {file = 'bang.wav'}}}\n"
                               "for i = 1, 127 do config.sounds['s' .. i] = {file = 'bang.wav', volume = 0.5} end");
    ADMIN(&server, "{'cmd': 'reload'}");
    serve_await_ticks(&server, 2);
    const char *log = serve_stop_and_verify(&server).err;
    assert_contains(log, "tunables changed: 255");
    cr_assert_null(strstr(log, "refused"), "%s", log);
}
