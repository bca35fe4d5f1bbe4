#include "server/tools/cli/world_options.h"

#include <stdio.h>
#include <stdlib.h>

#include "server/game/content/content.h"
#include "server/game/mode/load.h"

static void suggest_keys(const suggestions *offer) {
    orr_config *config = orr_config_create();
    char key[ORR_KEY_SIZE], word[ORR_KEY_SIZE + 16];
    const orr_field *row;
    for (size_t i = 0; (row = orr_config_key(config, i, key)); i++) {
        snprintf(word, sizeof word, "%s=", key);
        cli_suggest(offer, word, row->doc);
    }
    for (size_t i = 0; (row = server_setting_at(i)); i++) {
        snprintf(word, sizeof word, "server.%s=", row->name);
        cli_suggest(offer, word, row->doc);
    }
    orr_config_destroy(config);
}

const flag world_options[] = {
    {"config", "FILE", "Read settings from a JSON file."},
    {"set", "KEY=VALUE", "Set one key, such as orbs.magnet_range=150. May be repeated.", .repeats = true,
     .suggest = suggest_keys},
    {"seed", "N", "Short for --set world.seed=N."},
    {"bots", "N", "Add this many bots."},
    {"mode", "FILE", "Play this game mode: a Lua file, or the name of a shipped one."},
    {"map", "FILE", "Play on this Tiled map. Short for --set map.file=FILE."},
    {0},
};

static void assign_pair(const char *pair, settings *settings, problems *problems) {
    const char *equals = strchr(pair, '=');
    if (!equals) {
        problems_add(problems, (place){"--set"}, "'%.120s' is not KEY=VALUE", pair);
        return;
    }
    char *key = mem_format("%.*s", (int)(equals - pair), pair);
    settings_assign(settings, key, equals + 1, "--set", problems);
    free(key);
}

bool world_options_gather_from(const arguments *arguments, const char *path, settings *settings, problems *problems) {
    size_t known = problems->count;
    *settings = settings_default();
    if (path) settings_read_file(settings, path, problems);
    const char *word;
    for (size_t i = 0; (word = flag_nth(arguments, "set", i)); i++) assign_pair(word, settings, problems);
    if ((word = flag_text(arguments, "seed"))) settings_assign(settings, "world.seed", word, "--seed", problems);
    if ((word = flag_text(arguments, "mode"))) settings_assign(settings, "mode", word, "--mode", problems);
    if ((word = flag_text(arguments, "map"))) settings_assign(settings, "map.file", word, "--map", problems);
    if ((word = flag_text(arguments, "bots"))) settings_assign(settings, "bots", word, "--bots", problems);
    return problems->count == known;
}

bool world_options_gather(const arguments *arguments, settings *settings, problems *problems) {
    return world_options_gather_from(arguments, flag_text(arguments, "config"), settings, problems);
}

bool world_options_read(const arguments *arguments, settings *settings, problems *problems) {
    bool gathered = world_options_gather(arguments, settings, problems);
    return settings_check(settings, problems) && gathered;
}

bool world_options_check_room(const arguments *arguments, const settings *settings, problems *problems) {
    const char *room = flag_text(arguments, "room");
    return !room || settings_room(settings, room) ||
           PROBLEM(problems, (place){"--room"}, "the config lists no room '%.80s'", room);
}

bool world_options_overrides(const arguments *arguments, overrides *list) {
    settings settings;
    problems problems = {0};
    world_options_gather(arguments, &settings, &problems);
    const char *pair;
    for (size_t i = 0; (pair = flag_nth(arguments, "set", i)); i++)
        if (strncmp(pair, "server.", strlen("server.")) == 0 || strncmp(pair, "bots=", strlen("bots=")) == 0)
            problems_add(&problems, (place){"--set"}, "'%.120s' does not set a tunable, so it would do nothing here",
                         pair);
    if (problems.count == 0) settings_overrides(&settings, NULL, list);
    if (content_load_into(list, &problems) && content_is_mentioned(&settings.flags) &&
        !overrides_find(list, "game.manifest") && !overrides_find(list, "map.levels") &&
        !overrides_find(list, "map.file"))
        problems_add(&problems, (place){"--set"},
                     "a log holds its level as it was compiled; set map.file too, to read the map again");
    const char *path = flag_text(arguments, "config");
    if (problems.count == 0 && list->count == 0)
        problems_add(&problems, (place){path}, "it names no tunable outside \"rooms\", so it would do nothing here");
    bool ok = problems.count == 0;
    if (!ok) cli_report(arguments, &problems);
    if (ok && settings.room_count > 0) cli_fail(arguments, EXIT_OK, "%s: its \"rooms\" are not used here", path);
    settings_free(&settings);
    return ok;
}

bool world_options_mode(const arguments *arguments, mode_code **code) {
    const char *given = flag_text(arguments, "mode");
    problems problems = {0};
    *code = given ? mode_load(given, NULL, &problems) : NULL;
    if (given && !*code) cli_report(arguments, &problems);
    return !given || *code;
}

exit_code cli_report(const arguments *arguments, problems *problems) {
    buffer text = {0};
    problems_write(problems, &text);
    for (const char *line = buffer_text(&text), *end; (end = strchr(line, '\n')); line = end + 1)
        cli_fail(arguments, EXIT_BAD_INPUT, "%.*s", (int)(end - line), line);
    buffer_free(&text);
    problems_free(problems);
    return EXIT_BAD_INPUT;
}

void cli_print(buffer *text) {
    if (text->size) fwrite(text->data, 1, text->size, stdout);
    text->size = 0;
}
