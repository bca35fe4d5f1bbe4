/* Images, sheets and sounds, from files to the view, and through the real programs. */
#include <png.h>
#include <unistd.h>

#include "client/core/presentation.h"
#include "proto/json/config.h"
#include "server/game/art/manifest.h"
#include "server/game/content/content.h"
#include "tests/support/daemon.h"
#include "tests/support/rig.h"

TestSuite(art_files, .timeout = TIMEOUT_S);

static const char *save_png(const char *name, uint32_t width, uint32_t height) {
    const char *path = temp_file(name, "");
    uint8_t *pixels = mem_alloc(width, height);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_GRAY};
    cr_assert(png_image_write_to_file(&image, path, 0, pixels, 0, NULL));
    free(pixels);
    return path;
}

/* 80 samples at 8,000 Hz. */
static const char *save_wav(const char *name) {
    const char wav[44 + 80] =
        "RIFF\x74\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data\x50\0\0\0";
    return temp_file_bytes(name, wav, sizeof wav);
}

static const char *save_ogg(const char *name) {
    const char *path = temp_file(name, "");
    cr_assert_eq(RUN("ffmpeg", "-y", "-f", "lavfi", "-i", "sine=duration=0.5", "-c:a", "libvorbis", path).code, 0);
    return path;
}

/* A copy that lacks its last bytes, and has the byte at `flipped` changed unless that is 0. */
static void spoil(const char *path, const char *name, size_t cut, size_t flipped) {
    size_t size;
    char *bytes = file_contents(path, &size);
    if (flipped) bytes[flipped] ^= 1;
    temp_file_bytes(name, bytes, size - cut);
}

static const char *with_quotes(const char *json) {
    char *text = (char *)text_of("%s", json);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    return text;
}

static const char *describe(const orrc_animation *animation) {
    const char *text = "";
    for (const orrc_cel *cel = animation->cels; cel < animation->cels + animation->cel_count; cel++)
        text = text_of("%s%d,%d ", text, cel->x, cel->y);
    return text;
}

/* What is wrong with the config, or else sprite `a` and sound `a` as a view has them. */
static const char *load(const char *json) {
    arena memory = {0};
    problems found = {0};
    overrides given = {0};
    json_read_config(json_parse(with_quotes(json), strlen(json), temp_path("game.json"), &memory, &found), NULL, &given,
                     &found);
    content_load_into(&given, &found);
    orr_error error;
    const char *text = problems_conclude(&found, &error) ? NULL : text_of("%s", error.message);
    if (!text) {
        const blob *made = blob_find(overrides_find(&given, "game.manifest")->value.text);
        orrc_view view = {.manifest = {made->hash, made->size, made->data}, .file_count = made->files.count};
        byte_span bytes = packed("{'art': {'sprites': [{'name': 'a'}], 'sounds': [{'name': 'a'}]}}");
        unpacker reader = {0};
        msgpack_object overview;
        cr_assert(unpack(&reader, bytes.data, bytes.size, &overview, &error));
        presentation shown = {0};
        presentation_take(&shown, &overview);
        presentation_show(&shown, &view);
        const orrc_sprite *a = view.sprites;
        text = a->file < 0 ? text_of("%g s", view.sounds->seconds)
                           : text_of("%dx%d +%d %gs idle %smove %sdie %s", a->width, a->height, a->idle.cels->left,
                                     a->idle.seconds, describe(&a->idle), describe(&a->move), describe(&a->die));
        presentation_clear(&shown);
        unpacker_free(&reader);
        blob_release(made);
    }
    overrides_free(&given);
    arena_free(&memory);
    return text;
}

#define SPRITE(fields) load("{'sprites': {'a': {" fields "}}}")
#define SOUND(file) load("{'sounds': {'a': {'file': '" file "'}}}")

Test(art_files, an_image_is_one_frame_a_strip_or_a_grid) {
    save_png("Art/Hero.png", 30, 20);
    assert_contains(SPRITE("'file': 'Art/Hero.png'"), "30x20 +0 0.1s idle 0,0 move die ");
    assert_contains(SPRITE("'file': 'art\\\\hero.PNG', 'frame_width': 10"),
                    "10x20 +0 0.3s idle 0,0 10,0 20,0 move die ");
    assert_contains(SPRITE("'file': 'Art/Hero.png', 'frame_width': 10, 'move': [3, 4], 'die': [6, 5]"),
                    "10x10 +0 0.1s idle 20,0 move 20,0 0,10 die 20,10 10,10 ");
    assert_contains(SPRITE("'file': 'Art/Hero.png', 'frame_width': 10, 'idle': [7]"), "idle names frame 7, but");
    assert_contains(SPRITE("'file': 'Art/Hero.png', 'frame_width': 31"), "hold 0 frames of 31 by 20");
}

static void save_sheet(bool as_hash, const char *direction, int last_x) {
    const char *frames = "";
    for (int n = 0, i = as_hash; n < 3; n++, i = (i + 1) % 3) /* A hash's keys are out of order. */
        frames = text_of(
            "%s%s{'frame': {'x': %d, 'y': 0, 'w': 8, 'h': 9}, 'rotated': false, 'trimmed': true, 'duration': %d,"
            "'spriteSourceSize': {'x': 3, 'y': 1, 'w': 8, 'h': 9}, 'sourceSize': {'w': 16, 'h': 12}},",
            frames, as_hash ? text_of("'hero %d': ", i) : "", i == 2 ? last_x : 8 * i, 250 * (i + 1));
    temp_file("art/hero.json",
              with_quotes(text_of(
                  "{'frames': %c%s%c, 'meta': {'image': 'C:\\\\art\\\\sheet.png', 'frameTags': ["
                  "{'name': 'Idle', 'from': 1, 'to': 1}, {'name': 'walk', 'from': 0, 'to': 2, 'direction': '%s'}]}}",
                  as_hash ? '{' : '[', frames, as_hash ? '}' : ']', direction)));
}

Test(art_files, a_sheets_tags_are_its_animations) {
    save_png("art/sheet.png", 24, 9);
    save_sheet(true, "pingpong", 16);
    assert_contains(SPRITE("'file': 'art/hero.json'"), "16x12 +3 0.5s idle 8,0 move 0,0 8,0 16,0 8,0 die ");
    save_sheet(false, "pingpong_reverse", 16);
    assert_contains(SPRITE("'file': 'art/hero.json', 'die': [3]"), "move 16,0 8,0 0,0 8,0 die 16,0 ");
    save_sheet(false, "reverse", 16);
    assert_contains(SPRITE("'file': 'art/hero.json', 'tag': 'walk'"), "1.5s idle 16,0 8,0 0,0 move die ");
    assert_contains(SPRITE("'file': 'art/hero.json', 'tag': 'wolk'"), "'walk'");
    save_sheet(false, "forward", 17);
    assert_contains(SPRITE("'file': 'art/hero.json'"), "frame.w must be a whole number from 0 to 7");
}

Test(art_files, only_a_whole_image_of_a_bounded_size_is_taken) {
    const char *png = save_png("hero.png", 30, 20);
    spoil(png, "cut.png", 3, 0);
    spoil(png, "bad.png", 0, 17);
    save_png("wide.png", IMAGE_SIDE_MAX + 1, 1);
    save_wav("sound.png");
    temp_file("game.lua", "secret = 1");
    temp_file("thief.json", "{\"frames\": [{}], \"meta\": {\"image\": \"game.lua\"}}");
    cr_assert_eq(truncate(temp_file("huge.png", ""), WIRE_FILE_SIZE_MAX + 1), 0);
    assert_contains(SPRITE("'file': 'hreo.png'"), "hreo.png: there is no such file; did you mean 'hero.png'");
    assert_contains(SPRITE("'file': 'cut.png'"), "cut.png: the PNG is cut short");
    assert_contains(SPRITE("'file': 'bad.png'"), "bad.png: the PNG is damaged: IHDR: CRC error");
    assert_contains(SPRITE("'file': 'wide.png'"), "wide.png: it is 4097 by 1 pixels; the limit is 4096");
    assert_contains(SPRITE("'file': 'huge.png'"), "the limit is 32 MiB");
    assert_contains(SPRITE("'file': 'sound.png'"), "sound.png: it is not a PNG, but a WAV");
    assert_contains(SPRITE("'file': 'game.lua'"), "game.lua: it is not a PNG");
    assert_contains(SPRITE("'file': 'thief.json'"), "game.lua: it is not a PNG");
    assert_contains(SPRITE("'file': '.'"), "not an ordinary file");
    assert_contains(SOUND("game.lua"), "game.lua: it is not a WAV or an Ogg");
}

Test(art_files, only_a_whole_sound_is_taken) {
    spoil(save_wav("a.wav"), "cut.wav", 1, 0);
    spoil(temp_path("a.wav"), "coded.wav", 0, 21);
    spoil(save_ogg("a.ogg"), "cut.ogg", 1, 0);
    spoil(temp_path("a.ogg"), "bad.ogg", 0, 200);
    cr_assert_str_eq(SOUND("a.wav"), "0.01 s");
    cr_assert_str_eq(SOUND("a.ogg"), "0.5 s");
    assert_contains(SOUND("cut.wav"), "cut.wav: the WAV is cut short");
    assert_contains(SOUND("coded.wav"), "save it as PCM");
    assert_contains(SOUND("cut.ogg"), "cut.ogg: the Ogg is cut short");
    assert_contains(SOUND("bad.ogg"), "bad.ogg: the Ogg is damaged: the page at byte 58");
}

static const char *save_game(void) {
    save_png("game/look/hero.png", 30, 20);
    save_wav("game/bang.wav");
    temp_file("game/look/init.lua", "return {hero = {file = 'hero.png'}}");
    return temp_file(
        "game/game.lua",
        "config = {sprites = require('look'), sounds = {bang = {file = 'bang.wav'}}, game = {title = 'Crypt'}}\n"
        "function on.join(event)\n"
        "  cmd.set_ship{ship = event.ship, sprite = 'hero'}\n"
        "  cmd.sound{sound = 'bang', x = 1, y = 2}\n"
        "  print(pcall(cmd.set, {key = 'sprites.hero.file', value = 'game.lua'}))\n"
        "end\n");
}

Test(art_files, a_log_keeps_the_sprites_and_needs_no_file) {
    const char *mode = save_game(), *log = temp_path("match.orrlog");
    outcome run = RUN(ORRERY, "run", "--mode", mode, "--ticks", "9", "--bots", "1", "--record", log);
    cr_assert_eq(run.code, 0, "%s", run.err);
    assert_contains(run.err, "sprites.hero.file is used when files are read");
    unlink(temp_path("game/bang.wav"));
    assert_contains(RUN(ORRERY, "run", "--mode", mode, "--ticks", "1").err, "bang.wav: there is no such file");
    cr_assert_eq(RUN(ORRERY, "replay", "--paranoid", log).code, 0);
    run = process_run(WORDS(ORRERY, "run", "--script", "-"), RUN(ORRERY, "log", "export", log).out);
    cr_assert_eq(run.code, 0, "%s", run.err);
    assert_contains(RUN(ORRERY, "dump", log, "--tick", "5").out, "ship_sprites");
}

Test(art_files, a_room_follows_a_saved_picture_and_resumes_with_its_sprites) {
    const char *mode = save_game(), *hash = "dump.config.game.manifest";
    served server = SERVE("--mode", mode, "--bots", "1", "--watch");
    AWAIT(count_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.ship_sprites") == 1);
    assert_contains(RUN("curl", "-s", text_of("http://%s/rooms", server.http)).out, "Crypt");
    const char *before = text_at(ADMIN(&server, "{'cmd': 'dump'}"), hash);
    save_png("game/look/hero.png", 40, 20);
    AWAIT(strcmp(text_at(ADMIN(&server, "{'cmd': 'dump'}"), hash), before) != 0);
    serve_stop(&server);
    unlink(temp_path("game/look/hero.png"));
    server = SERVE("--data", server.data, "--mode", mode, "--bots", "1");
    cr_assert_str_eq(text_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.ship_sprites.0.sprite"), "hero");
    serve_stop_and_verify(&server);
}
