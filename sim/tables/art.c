#include "sim/tables/art.h"

#include "sim/tables/bodies.h"

#define IMAGE_SIDE_MAX 4096
#define FRAMES_MAX 65536

typedef struct sprite_type {
    char name[ORR_NAME_SIZE], file[FILE_NAME_BYTES_MAX + 1], tag[ORR_TEXT_SIZE];
    int64_t frame_width, frame_height;
    color_list idle, move, attack, hurt, die;
    orr_sprite given;
} sprite_type;

typedef struct sound_type {
    char name[ORR_NAME_SIZE], file[FILE_NAME_BYTES_MAX + 1], ability[ORR_NAME_SIZE], type[ORR_NAME_SIZE];
    unsigned event;
    orr_sound given;
} sound_type;

static const char *const facing_names[] = {"auto", "turn", "flip", "upright", NULL};
static const char *const sound_events[] = {
    "none",        "use",        "hit",      "death",  "respawn", "pickup", "level_up", "actor_spawned",
    "actor_died",  "touch",      "blast",    "bump",   "bounce",  "enter",  "exit",     "button",
    "round_start", "round_over", "announce", "choice", "join",    "leave",  "ram",      "asteroid_broken",
    "roid_broken", "talent",     "compress", "merge",  NULL};

/* clang-format off */
#define ROW(name_, member, ...) FIELD(name_, ENTRY, member, .since = 3, .cosmetic = true, .doc = __VA_ARGS__)
#define GIVEN(member, initial_, low, high, ...) ROW(#member, given.member, __VA_ARGS__, .initial = initial_, RANGE(low, high))
#define FRAMES(member, doc_) ROW(#member, member, "The first and the last frame, from 1, " doc_, RANGE(1, FRAMES_MAX), .length_max = 2)

#define ENTRY sprite_type
static const field sprite_fields[] = { /* name, default, least, most, description */
    ROW("file", file, "A PNG, or the JSON of a sheet as Aseprite exports it.", .length_max = FILE_NAME_BYTES_MAX),
    ROW("frame_width", frame_width, "Pixels across each frame of a strip or a grid; 0 for the whole width.", RANGE(0, IMAGE_SIDE_MAX)),
    ROW("frame_height", frame_height, "Pixels down each frame; 0 for the whole height, or for squares if the animations need more rows.",
        RANGE(0, IMAGE_SIDE_MAX)),
    FRAMES(idle, "that it shows at rest. With no animation given, it shows them all."),
    FRAMES(move, "that it shows while it moves."),
    FRAMES(attack, "that it shows once when it uses an ability."),
    FRAMES(hurt, "that it shows once when it is hurt."),
    FRAMES(die, "that it shows once when it dies."),
    ROW("tag", tag, "A tag of the sheet, to be its only animation.", .length_max = ORR_TEXT_SIZE - 1),
    GIVEN(fps, 0, 0, 1000, "Frames a second; 0 for the sheet's own durations, or else 10."),
    GIVEN(facing, ORR_FACING_AUTO, 0, 0, "How it follows the heading. auto flips what walks, and turns the rest.", .choices = facing_names),
    GIVEN(angle, 0, -100, 100, "The way that the image points, in radians clockwise from the right."),
    GIVEN(size, 0, 0, WORLD_SIZE_MAX, "The width of a frame in the world; 0 fits it to what it is drawn for."),
    GIVEN(anchor_x, 0.5, -10, 10, "The point of a frame that is at the thing's centre, from 0 at the left to 1 at the right."),
    GIVEN(anchor_y, 0.5, -10, 10, "The same, from 0 at the top to 1 at the bottom."),
    GIVEN(smooth, false, 0, 1, "Whether its pixels are blended when it is enlarged. Pixel art stays sharp without."),
};
#undef ENTRY

#define ENTRY sound_type
static const field sound_fields[] = {
    ROW("file", file, "A WAV or an Ogg Vorbis file.", .length_max = FILE_NAME_BYTES_MAX),
    ROW("event", event, "The event that sets it off, besides `sound`.", .choices = sound_events),
    ROW("ability", ability, "Only for this name in abilities, or " GUN_NAME " for the gun; empty for any.", .length_max = ORR_NAME_SIZE - 1),
    ROW("type", type, "Only for this name in actors; empty for any.", .length_max = ORR_NAME_SIZE - 1),
    GIVEN(own, false, 0, 1, "Whether only the player whose ship the event names hears it."),
    GIVEN(volume, 1, 0, 1, "Its loudness."),
    GIVEN(pitch_variation, 0, 0, 0.5, "The share by which its pitch may differ each time."),
    GIVEN(range, 0, 0, WORLD_SIZE_MAX, "How far off it fades to nothing; 0 for the width of the view."),
};
/* clang-format on */

NAMED_SECTION(sprite, sprites, ORR_SPRITES_MAX, "Pictures that are drawn in place of shapes, by name.", .since = 3,
              .cosmetic = true);
NAMED_SECTION(sound, sounds, ORR_SOUNDS_MAX, "Sounds and music, by name.", .since = 3, .cosmetic = true);

bool orr_sprite_at(const orr_config *config, size_t index, orr_sprite *sprite) {
    if (index >= config->sprites.count) return false;
    const sprite_type *type = (const sprite_type *)config->sprites.items + index;
    *sprite = type->given;
    sprite->name = type->name;
    return true;
}

bool orr_sound_at(const orr_config *config, size_t index, orr_sound *sound) {
    if (index >= config->sounds.count) return false;
    const sound_type *type = (const sound_type *)config->sounds.items + index;
    *sound = type->given;
    sound->name = type->name;
    sound->event = sound_events[type->event];
    sound->ability = type->ability;
    sound->type = type->type;
    return true;
}

int64_t sprite_number(const orr_config *config, const char *name) {
    size_t index = *name ? named_find(config, &sprite_section, name) : config->sprites.count;
    return index < config->sprites.count ? (int64_t)index + 1 : 0;
}

bool sprite_check(const orr_config *config, const char *place, const char *name, orr_error *error) {
    return !*name || name_is_left_out(name) || named_check(config, &sprite_section, place, name, error);
}
