/* What a game says, shows and plays. None of it can change a match. Sprites and sounds are in sim/tables/art.c. */
#include "sim/tables/art.h"
#include "sim/kinds/declare.h"

static bool play_sound(const command_call *call) {
    const __typeof__(call->command->sound) *given = &call->command->sound;
    if (!named_check(call->world->config, &sound_section, "sound", given->sound, call->error)) return false;
    if (!needs_audience(call, given->team)) return false;
    bool placed = given->x != ORR_AUTO;
    orr_event *event =
        announce(call->world, ORR_EVENT_SOUND, call->command->ship, placed ? in_plane(PLACE_OF(given)) : (vec3){0});
    memcpy(event->name, given->sound, strlen(given->sound) + 1);
    event->placed = placed;
    event->team = given->team;
    event->strength = given->volume;
    return true;
}

static bool check_sound(const orr_command *command, orr_error *error) {
    return check_optional_place(PLACE_OF(&command->sound), error);
}

static const char *const chat_names[] = {"off", "team", "all", NULL};

/* clang-format off */
#define GAME(member, ...) TUNABLE(game.member, 0, 0, 0, LIVE, __VA_ARGS__, .cosmetic = true, .since = 3)
#define WORDS(member, doc_) GAME(member, doc_, .length_max = ORR_TEXT_SIZE - 1)
#define NAMES(member, most, doc_) \
    TUNABLE(game.member, 0, 0, ORR_NAME_SIZE - 1, LIVE, doc_, .length_max = most, .cosmetic = true, .since = 3)
static const field tunables[] = {
    TUNABLE(game.chat, 2, 0, 0, LIVE, "Whom players may speak to: nobody, only their team, or all as well.",
            .choices = chat_names, .cosmetic = true, .since = 3),
    TUNABLE(game.id, 0, 0, 0, FIXED, "Whose matches these are. Without it, a game is known by the name of its mode's "
            "first file.", .length_max = GAME_ID_BYTES_MAX, .cosmetic = true, .since = 3),
    TUNABLE(game.buttons, 4, 0, 4, LIVE, "How many action buttons, from the first, players are offered while a mode or "
            "a subscriber listens to button events. One with an ability is always offered.", .legacy = 2,
            .cosmetic = true, .since = 3),
    WORDS(title, "What the lobby and the help call the game."),
    GAME(help, "Its goal and how to play, which a newcomer reads.", .length_max = GAME_HELP_BYTES_MAX),
    WORDS(death_message, "What a player who has died reads; empty for the client's own words."),
    WORDS(victory_message, "The same, for one who has won a round."),
    WORDS(defeat_message, "The same, for one who has lost it."),
    NAMES(panels, 32, "The parts of the HUD to show, of health, level, score, scores, kills, deaths, abilities, effects, "
          "minimap, clock, teams, feed and ring; or none. With an empty list, the client chooses."),
    NAMES(button_names, 4, "What the action buttons are called, from the first, while they have no ability."),
    NAMES(team_names, ORR_TEAM_MAX, "What the teams are called, from team 1."),
    GAME(music, "A name in sounds, which plays in a loop; empty for none.", .length_max = ORR_NAME_SIZE - 1),
    GAME(background, "A name in sprites, which is repeated in place of the stars; empty for none.", .length_max = ORR_NAME_SIZE - 1),
    TUNABLE(game.background_color, 0, 0, 255, LIVE, "Red, green and blue in place of the stars; empty for none.",
            .length_max = 3, .cosmetic = true, .since = 3),
    GAME(safe_zone, "The name of a visible zone, all round which clients draw a storm; empty for none.", .length_max = ORR_NAME_SIZE - 1),
    GAME(manifest, "The hash of the list of the game's files. Orrery fills it in, so that a replay finds them.",
         .length_max = MANIFEST_BYTES_MAX),
};

static const command_def commands[] = {
    [ORR_CMD_SOUND] = {play_sound, check_sound, .schema = SCHEMA("sound",
        "Plays a sound, for those who can see its place.",
        NAME(sound, sound, "A name in the config's sounds."),
        PLACE(sound, x, ORR_AUTO, "Where it comes from. If left out, it is as loud everywhere."),
        PLACE(sound, y, ORR_AUTO, "Position; given together with x."),
        NUMBER(sound, volume, 1, 0, 1, "Multiplier on its own volume."),
        OPTIONAL_SHIP("Only for this ship."), TEAM(sound, "Only for this team. With neither, it is for all."))},
};

static const schema events[] = {
    [ORR_EVENT_SOUND] = SCHEMA("sound", "A command played a sound.", AS("sound", name, "Its name."),
        AS("volume", strength, "The multiplier on its volume."), HAS(placed, "Whether it comes from x and y."), EVENT_PLACE,
        HAS(ship, "The ship that it is for, or 0."), HAS(team, "The team that it is for, or 0.")),
};
/* clang-format on */

const declarations art_declarations = {"art", 3, LIST(tunables), .commands = LIST(commands), .events = LIST(events)};
