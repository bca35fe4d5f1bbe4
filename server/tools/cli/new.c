#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/text.h"
#include "host/file.h"
#include "proto/json/writer.h"
#include "server/game/mode/load.h"
#include "server/tools/cli/program.h"

#define ID_MARK "GAME_ID"

/* Where each is among the shipped modes, and where it goes. */
static const struct {
    const char *from, *to;
} copied[] = {
    {"template/game.lua", "game.lua"},           {"template/tests/coins.jsonl", "tests/coins.jsonl"},
    {"template/art/arena.tmx", "art/arena.tmx"}, {"template/art/tiles.png", "art/tiles.png"},
    {"template/art/hero.png", "art/hero.png"},   {"template/art/hunter.png", "art/hunter.png"},
    {"template/art/coin.png", "art/coin.png"},   {".luacheckrc", ".luacheckrc"},
};

static bool write_into(const char *folder, const char *name, const buffer *text, orr_error *error) {
    char *path = mem_format("%s/%s", folder, name);
    bool written = file_replace(path, text->data, text->size, 0666, error);
    free(path);
    return written;
}

/* The id is random, so that two games share no matches or players even if their folders have one name. */
static void fill_in_id(buffer *text) {
    const char *whole = buffer_text(text), *mark = strstr(whole, ID_MARK);
    if (!mark) return;
    buffer filled = {0};
    buffer_format(&filled, "%.*sgame-%08x%s", (int)(mark - whole), whole, randombytes_random(), mark + strlen(ID_MARK));
    buffer_free(text);
    *text = filled;
}

static bool copy_template(const char *shipped, const char *folder, orr_error *error) {
    bool sound = true;
    for (size_t i = 0; sound && i < COUNT_OF(copied); i++) {
        char *path = mem_format("%s/%s", shipped, copied[i].from);
        buffer text = {0};
        sound = file_read(path, MODE_SOURCE_BYTES_MAX, &text, error);
        fill_in_id(&text);
        sound = sound && write_into(folder, copied[i].to, &text, error);
        buffer_free(&text);
        free(path);
    }
    return sound;
}

/* It names the installed definitions rather than a copy, so that they keep up with Orrery. */
static bool write_editor_settings(const char *shipped, const char *folder, orr_error *error) {
    char *library = mem_format("%s/library", shipped);
    buffer text = {0};
    json_writer json = {.out = &text};
    json_begin_object(&json, NULL);
    json_text(&json, "runtime.version", "Lua 5.4");
    json_begin_array(&json, "workspace.library");
    json_text(&json, NULL, library);
    json_end_array(&json);
    json_end_object(&json);
    json_end_line(&json);
    bool written = write_into(folder, ".luarc.json", &text, error);
    buffer_free(&text);
    free(library);
    return written;
}

static bool make_folder(const char *path, orr_error *error) {
    if (mkdir(path, 0777) == 0) return true;
    return FAIL(error, "%s: %s", path, errno == EEXIST ? "it already exists; choose another name" : strerror(errno));
}

static exit_code make_game(const arguments *arguments) {
    const char *folder = arguments->operands[0];
    orr_error error;
    if (!make_folder(folder, &error)) return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    char *shipped = mode_shipped_folder(), *tests = mem_format("%s/tests", folder), *art = mem_format("%s/art", folder);
    bool made = make_folder(tests, &error) && make_folder(art, &error) && copy_template(shipped, folder, &error) &&
                write_editor_settings(shipped, folder, &error);
    free(art);
    free(tests);
    free(shipped);
    if (!made) return cli_fail(arguments, EXIT_OTHER, "%s", error.message);
    buffer name = {0};
    text_append_printable(&name, folder);
    printf("Made a game in %s. In that folder:\n\n"
           "    orrery serve --mode game.lua --watch    # Play at http://127.0.0.1:7778/ while you edit game.lua.\n"
           "    orrery test tests                       # Check its rules.\n",
           buffer_text(&name));
    buffer_free(&name);
    return EXIT_OK;
}

const cli_command new_command = {
    .name = "new",
    .summary = "Make a folder with a small game, some art, a test and an editor's settings.",
    .operands = "NAME",
    .operands_min = 1,
    .operands_max = 1,
    .run = make_game,
};
