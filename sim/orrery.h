/* liborrery: the rules of the game as one deterministic function,
 *
 *     next world = step(world, this tick's commands)
 *
 * It does no I/O, reads no clock and has no globals, so separate worlds may run on separate threads.
 * Bad input is refused through an orr_error. Running out of memory aborts; every size has a stated limit. */
#ifndef ORRERY_H
#define ORRERY_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ORR_API __attribute__((visibility("default")))

/* Sizes of text, in bytes of UTF-8 with the terminator. */
#define ORR_NAME_SIZE 33
#define ORR_USER_SIZE 65
#define ORR_TEXT_SIZE 101 /* Of a label, a banner, a question, a choice or an ending. */
#define ORR_CHAT_SIZE 241

#define ORR_TEAM_MAX 255
#define ORR_CHOICES_MAX 8

/* Ticks, ids and XP stay below 2^53, so that a double or a JSON number holds them exactly. */
#define ORR_INT_MAX INT64_C(9007199254740991)

/* The release, such as "2.0.0". */
ORR_API const char *orr_version(void);
/* Rises with every change to the rules or the tables. Earlier revisions stay playable. */
ORR_API uint32_t orr_rules_revision(void);

/* ---- Values and fields: how tunables, commands, events and state describe themselves ---- */

typedef struct orr_score {
    int64_t ship, score;
} orr_score;

typedef enum orr_type {
    ORR_NONE, /* A command field left for the world to resolve. */
    ORR_BOOL,
    ORR_INT,
    ORR_REAL,
    ORR_BITS, /* All 64 bits matter: seeds and random streams. */
    ORR_TEXT, /* UTF-8 without control characters. */
    ORR_INTS,
    ORR_POINTS,
    ORR_SHAPES, /* add_terrain or add_zone commands. */
    ORR_SCORES,
    ORR_ANY, /* The value of a `set` command, which has the type of the tunable that it names. */
    ORR_TEXTS,
    ORR_TABLE /* A mode's table as msgpack, which the rules never read. An empty one has no bytes. */
} orr_type;

/* Text and lists are borrowed from whatever the value was read from. */
typedef struct orr_value {
    orr_type type;
    size_t count; /* Items of a list, or bytes of a table. */
    union {
        bool boolean;
        int64_t integer;
        double real;
        uint64_t bits;
        const char *text;
        const int64_t *integers;
        const orr_point *points;
        const struct orr_command *shapes;
        const orr_score *scores;
        const char *const *texts;
        const uint8_t *bytes;
    };
} orr_value;

typedef enum orr_timing { ORR_LIVE, ORR_NEXT_ROUND, ORR_FIXED } orr_timing;

/* One row of a table. */
typedef struct orr_field {
    const char *name;
    const char *doc;
    orr_type type;
    double min, max;               /* Of a number, of each number in a list, or of each text's bytes in one. */
    size_t length_min, length_max; /* Items of a list, or bytes of text. */
    const char *const *choices;    /* If not NULL, the only texts allowed; ends with NULL. */
    double initial;                /* The default of a number or bool, or the index of the default choice. */
    double legacy;                 /* What it is taken to be in data from before revision `since`. */
    uint32_t since;                /* The rules revision that added it; 0 for an original. */
    uint32_t initial_since;        /* If not 0, the later revision before which its default was `legacy`. */
    orr_timing timing;             /* Tunables: when a change takes effect. */
    bool required;                 /* Commands: it has no default. */
    bool cosmetic;                 /* It cannot change a match, and is not hashed. */
    const struct orr_schema *item; /* ORR_SHAPES: the fields of each item, */
    unsigned item_type;            /* and its orr_command_type. */
} orr_field;

/* The fields of a command, an event or a state table. */
typedef struct orr_schema {
    const char *name; /* A dot in a state table's name nests it: "ring.roids". */
    const char *doc;
    size_t field_count;
    bool single;   /* State: always exactly one row. Other tables have `id` first, and rows in id order. */
    size_t system; /* State: the part of the hash that covers it. */
} orr_schema;

/* NULL past the end, or if there is none. */
ORR_API const orr_field *orr_schema_field(const orr_schema *schema, size_t index);
ORR_API const orr_field *orr_schema_find(const orr_schema *schema, const char *name);

/* Checks type, range and length. An ORR_INT serves for a real, and a whole ORR_REAL for an integer. */
ORR_API bool orr_field_check(const orr_field *field, orr_value value, orr_error *error);
ORR_API bool orr_value_equal(orr_value a, orr_value b);

/* ---- Config: tunables by key, such as "orbs.magnet_range" or "emitters.pickup.count" ---- */

typedef struct orr_config orr_config;

/* The defaults, under the newest rules. */
ORR_API orr_config *orr_config_create(void);
/* The rules of `revision`, with later tunables at their legacy values. NULL if this library is too old. */
ORR_API orr_config *orr_config_create_at(uint32_t revision);
ORR_API orr_config *orr_config_clone(const orr_config *config);
ORR_API void orr_config_destroy(orr_config *config);
ORR_API uint32_t orr_config_revision(const orr_config *config);

/* The row that describes `key`, or NULL. Any well-formed name in a named section has rows, and so has "params.NAME",
 * whose type is ORR_ANY: a mode's own real, bool or text, which the rules never read. */
ORR_API const orr_field *orr_tunable(const char *key);
/* The sections whose entries a config names itself, such as "actors", with the fields of an entry. NULL past the
 * last. */
ORR_API const orr_schema *orr_named_section(size_t index);
/* Lists a config's keys, section by section and the named ones last. NULL past the end. */
ORR_API const orr_field *orr_config_key(const orr_config *config, size_t index, char key[ORR_KEY_SIZE]);
/* ORR_NONE for an unknown key. */
ORR_API orr_value orr_config_get(const orr_config *config, const char *key);
/* Any number or bool as a double; NaN for another key. */
ORR_API double orr_config_number(const orr_config *config, const char *key);
/* Copies the value, or changes nothing. Setting a field of an unknown emitter or actor type creates it. A tunable that
 * is newer than the config's rules is refused any value but its legacy one. */
ORR_API bool orr_config_set(orr_config *config, const char *key, orr_value value, orr_error *error);
/* Whether the config's rules are new enough for this value of `key`. */
ORR_API bool orr_config_allows(const orr_config *config, const char *key, orr_value value);
/* Checks what relates one tunable to another. Returns the number of faults and writes the first `capacity`. */
ORR_API size_t orr_config_check(const orr_config *config, orr_error *errors, size_t capacity);
/* For a config that has no faults: as orr_config_set, but refuses a value that would give it one. */
ORR_API bool orr_config_change(orr_config *config, const char *key, orr_value value, orr_error *error);

/* ---- Commands: the only way to change a world ---- */

typedef enum orr_kind {
    ORR_SHIP,
    ORR_ORB,
    ORR_ASTEROID,
    ORR_BULLET,
    ORR_DEBRIS,
    ORR_TERRAIN,
    ORR_ROID,
    ORR_ACTOR,
    ORR_ZONE,
    ORR_KIND_COUNT
} orr_kind;

/* "ship", "orb"…; NULL past the last kind. */
ORR_API const char *orr_kind_name(orr_kind kind);

typedef enum orr_layer { ORR_PIECE, ORR_FLOATER, ORR_WALL, ORR_ALL_LAYERS } orr_layer;

typedef enum orr_command_type {
    ORR_CMD_JOIN,
    ORR_CMD_LEAVE,
    ORR_CMD_INPUT,
    ORR_CMD_MAGNET,
    ORR_CMD_PLACE_SHIP,
    ORR_CMD_SET_SHIP,
    ORR_CMD_GIVE_XP,
    ORR_CMD_HURT,
    ORR_CMD_SPAWN_ORB,
    ORR_CMD_SPAWN_ROID,
    ORR_CMD_SPAWN_ASTEROID,
    ORR_CMD_SPAWN_BULLET,
    ORR_CMD_ADD_TERRAIN,
    ORR_CMD_REMOVE,
    ORR_CMD_CLEAR_TERRAIN,
    ORR_CMD_SEAL_ARENA,
    ORR_CMD_CLEAR_WALLS,
    ORR_CMD_CLEAR_ORBS,
    ORR_CMD_COMPRESS,
    ORR_CMD_NEW_ROUND,
    ORR_CMD_EMIT,
    ORR_CMD_SET,
    ORR_CMD_SPAWN_ACTOR,
    ORR_CMD_SET_ACTOR,
    ORR_CMD_BLAST,
    ORR_CMD_RESPAWN,
    ORR_CMD_ADD_SCORE,
    ORR_CMD_END_ROUND,
    ORR_CMD_ADD_ZONE,
    ORR_CMD_SHOW,
    ORR_CMD_ANNOUNCE,
    ORR_CMD_ASK,
    ORR_CMD_CHOOSE,
    ORR_CMD_OPEN_ARENA,
    ORR_CMD_HEAL,
    ORR_CMD_PUSH,
    ORR_CMD_ADJUST_SHIP,
    ORR_CMD_SET_ZONE,
    ORR_CMD_ADD_EFFECT,
    ORR_CMD_REMOVE_EFFECT,
    ORR_CMD_GIVE_AMMO,
    ORR_CMD_USE,
    ORR_CMD_SET_OBJECT,
    ORR_CMD_SAVE,
    ORR_CMD_SPEAK,
    ORR_CMD_SAY,
    ORR_CMD_SET_CAMERA,
    ORR_CMD_SOUND,
    ORR_CMD_SET_ROUND
} orr_command_type;

/* The default of a real field that depends on the world. The step replaces it with the value that it used. */
#define ORR_AUTO (-DBL_MAX)
/* The same for a name, where "" means none. */
#define ORR_AUTO_NAME "\x01"

/* A bool that a command may leave out. */
typedef enum __attribute__((packed)) orr_switch { ORR_OFF, ORR_ON, ORR_AS_IT_IS } orr_switch;

typedef struct orr_input {
    int64_t move_x, move_y; /* -127 to 127. */
    int64_t aim;            /* 65,536 to a turn, clockwise from +x. */
    bool fire, compress, action1, action2, action3, action4;
} orr_input;

/* The buttons that use abilities: 0 is fire, which uses the weapon, and 1 to 4 are the action buttons. */
#define ORR_BUTTONS 5

static inline bool orr_input_holds(const orr_input *input, size_t button) {
    const bool held[ORR_BUTTONS] = {input->fire, input->action1, input->action2, input->action3, input->action4};
    return held[button];
}

typedef struct orr_multipliers {
    double xp_gain, magnet, damage, fire_rate, speed;
} orr_multipliers;

typedef struct orr_texts {
    const char *const *items;
    size_t count;
} orr_texts;

#define ORR_TABLE_BYTES_MAX 16384

typedef struct orr_table {
    const uint8_t *bytes;
    size_t size;
} orr_table;

/* Start from orr_command_new and assign members one by one, so that the others keep their defaults.
 * Lists and a `set` value are borrowed; all else is held in place. */
typedef struct orr_command {
    orr_command_type type;
    int64_t ship; /* For every command that names one. */
    union {
        struct {
            char name[ORR_NAME_SIZE], user[ORR_USER_SIZE];
            bool bot, connected;
            int64_t team, identity;
            char body[ORR_NAME_SIZE], sprite[ORR_NAME_SIZE];
            orr_table saved;
        } join;
        struct {
            orr_table data;
        } save;
        orr_input input;
        struct {
            double x, y, vx, vy;
        } place_ship;
        struct {
            orr_multipliers multipliers;
            double hp, max_hp;
            int64_t team;
            char body[ORR_NAME_SIZE], abilities[ORR_BUTTONS][ORR_NAME_SIZE], sprite[ORR_NAME_SIZE];
        } set_ship;
        struct {
            int64_t amount;
        } give_xp;
        struct {
            double amount;
            int64_t actor;
        } hurt, heal;
        struct {
            double vx, vy;
            int64_t actor;
        } push;
        struct {
            orr_multipliers multipliers;
            double max_hp;
        } adjust_ship;
        struct {
            char effect[ORR_NAME_SIZE];
            double seconds;
            int64_t actor, giver;
        } add_effect, remove_effect;
        struct {
            char ammo[ORR_NAME_SIZE];
            int64_t amount;
        } give_ammo;
        struct {
            char ability[ORR_NAME_SIZE];
            double angle;
            int64_t actor;
        } use;
        struct {
            double x, y, vx, vy, radius;
            int64_t amount;
        } spawn_orb;
        struct {
            double x, y, radius;
            bool talent;
        } spawn_roid;
        struct {
            double x, y, z, vx, vy, vz, qx, qy, qz, qw, wx, wy, wz, hx, hy, hz, radius;
        } spawn_asteroid;
        struct {
            double x, y, z, vx, vy, vz, damage, life_s;
            int64_t team;
        } spawn_bullet;
        struct {
            int64_t id;
            orr_layer layer;
            double x, y, radius, restitution, friction, hx, hy;
            orr_points verts, outline;
            double trace_scale;
            char trace[ORR_TEXT_SIZE]; /* For whoever loads a config. The rules refuse a shape that still has it. */
            bool stops_bullets;
            char sprite[ORR_NAME_SIZE];
        } add_terrain;
        struct {
            orr_kind kind;
            int64_t id;
        } remove;
        struct {
            orr_layer layer;
        } clear_terrain;
        struct {
            double x, y, half;
            bool keep;
        } seal_arena;
        struct {
            char emitter[ORR_NAME_SIZE];
            double x, y, z;
        } emit;
        struct {
            char sound[ORR_NAME_SIZE];
            double x, y, volume;
            int64_t team;
        } sound;
        struct {
            char key[ORR_KEY_SIZE];
            orr_value value;
        } set;
        struct {
            char type[ORR_NAME_SIZE];
            double x, y, vx, vy, hp, speed, goal_x, goal_y;
            int64_t team, tag, target;
            char sprite[ORR_NAME_SIZE];
        } spawn_actor;
        struct {
            int64_t id, team, target;
            double hp, speed, goal_x, goal_y, x, y, vx, vy;
            char sprite[ORR_NAME_SIZE];
        } set_actor;
        struct {
            double x, y, radius, amount, knockback;
            int64_t team;
            bool through_cover;
        } blast;
        struct {
            double x, y;
        } respawn;
        struct {
            int64_t team, amount;
        } add_score;
        struct {
            int64_t team;
            char text[ORR_TEXT_SIZE];
            bool draw, victory, defeat;
        } end_round;
        struct {
            bool open;
        } set_round;
        struct {
            int64_t team;
            char text[ORR_TEXT_SIZE];
        } announce;
        struct {
            char name[ORR_NAME_SIZE];
            double x, y, hx, hy, radius;
            int64_t team;
            bool spawn, visible, actors, conceals;
            char sprite[ORR_NAME_SIZE];
        } add_zone;
        struct {
            int64_t id;
            double x, y, hx, hy, radius, seconds;
        } set_zone;
        struct {
            int64_t id;
            orr_switch solid, visible;
        } set_object;
        struct {
            char key[ORR_NAME_SIZE], text[ORR_TEXT_SIZE];
            double value, max, seconds;
            int64_t team;
        } show;
        struct {
            char key[ORR_NAME_SIZE], text[ORR_TEXT_SIZE];
            orr_texts choices;
            double seconds;
        } ask;
        struct {
            char key[ORR_NAME_SIZE];
            int64_t choice;
        } choose;
        struct {
            char reason[ORR_TEXT_SIZE];
        } leave;
        struct {
            char text[ORR_CHAT_SIZE];
            bool to_team, pass_on;
        } speak;
        struct {
            char text[ORR_CHAT_SIZE];
            int64_t from, team;
        } say;
        struct {
            int64_t follow;
            double x, y;
        } set_camera;
    };
} orr_command;

/* NULL past the last type. */
ORR_API const orr_schema *orr_command_schema(orr_command_type type);
ORR_API bool orr_command_find(const char *name, orr_command_type *type);
/* A command with every field at its default. */
ORR_API orr_command orr_command_new(orr_command_type type);
/* The same, with fields newer than `revision` at their legacy values. */
ORR_API orr_command orr_command_new_at(orr_command_type type, uint32_t revision);
/* ORR_NONE for a field at ORR_AUTO. `field` comes from the command's own schema. */
ORR_API orr_value orr_command_get(const orr_command *command, const orr_field *field);
ORR_API bool orr_command_set(orr_command *command, const orr_field *field, orr_value value, orr_error *error);
/* Everything that can be checked without a world. The step does this too. */
ORR_API bool orr_command_check(const orr_command *command, orr_error *error);
/* Whether a valid command may not do what its author meant, as when concave `verts` are filled in; and how. */
ORR_API bool orr_command_note(const orr_command *command, orr_error *note);

/* ---- Events: what a step did ---- */

typedef enum orr_event_type {
    ORR_EVENT_JOIN,
    ORR_EVENT_LEAVE,
    ORR_EVENT_PICKUP,
    ORR_EVENT_MERGE,
    ORR_EVENT_LEVEL_UP,
    ORR_EVENT_BOUNCE,
    ORR_EVENT_HIT,
    ORR_EVENT_RAM,
    ORR_EVENT_ASTEROID_BROKEN,
    ORR_EVENT_ROID_BROKEN,
    ORR_EVENT_TALENT,
    ORR_EVENT_DEATH,
    ORR_EVENT_RESPAWN,
    ORR_EVENT_COMPRESS,
    ORR_EVENT_ROUND_START,
    ORR_EVENT_ROUND_OVER,
    ORR_EVENT_EMIT,
    ORR_EVENT_ACTOR_SPAWNED,
    ORR_EVENT_ACTOR_DIED,
    ORR_EVENT_TOUCH,
    ORR_EVENT_BLAST,
    ORR_EVENT_ENTER,
    ORR_EVENT_EXIT,
    ORR_EVENT_ANNOUNCE, /* For its `ship`, or its `team`, or with neither for all. */
    ORR_EVENT_CHOICE,
    ORR_EVENT_BUTTON,
    ORR_EVENT_BUMP,
    ORR_EVENT_USE,
    ORR_EVENT_SAVE,
    ORR_EVENT_SAY,
    ORR_EVENT_CHAT, /* Addressed as ORR_EVENT_ANNOUNCE is. `other` said it. */
    ORR_EVENT_SOUND
} orr_event_type;

typedef enum orr_merge_pass { ORR_MERGE_OFFSCREEN, ORR_MERGE_SOFT_CAP, ORR_MERGE_NEARBY } orr_merge_pass;
typedef enum orr_cause {
    ORR_CAUSE_ASTEROID,
    ORR_CAUSE_ROID,
    ORR_CAUSE_BULLET,
    ORR_CAUSE_COMMAND,
    ORR_CAUSE_ACTOR,
    ORR_CAUSE_BLAST,
    ORR_CAUSE_STRIKE,
    ORR_CAUSE_EFFECT
} orr_cause;
typedef enum orr_ending {
    ORR_ENDING_RING_BROKEN,
    ORR_ENDING_TIME,
    ORR_ENDING_COMMAND,
    ORR_ENDING_VICTORY,
    ORR_ENDING_DEFEAT
} orr_ending;

/* Each type's schema says which members it uses, and under which names. The others are zero. */
typedef struct orr_event {
    orr_event_type type;
    union {
        orr_kind part;
        orr_merge_pass pass;
        orr_cause cause;
        orr_ending ending;
    };
    int64_t tick;
    int64_t ship;   /* Who did it or suffered it; 0 for nobody. */
    int64_t target; /* The orb, rock, roid or terrain concerned; a round's number. */
    int64_t other;  /* The absorbed orb, the bullet, the killer; the roids that a compression made. */
    int64_t amount; /* XP, or the new level or number of talents. */
    int64_t xp;     /* What a pickup gave after multipliers. */
    double x, y, z;
    double nx, ny, nz; /* Outwards: a bounce's surface normal, or from the centre of what was hit. */
    double dx, dy, dz; /* The direction of a bullet, or of a use. */
    double strength;   /* A bounce's speed of approach, or a hit's damage. */
    struct {
        const orr_score *items; /* Best first. */
        size_t count;
    } scores;
    char name[ORR_NAME_SIZE]; /* Of the ship, the emitter, the actor's type or the zone; a question's key. */
    bool timed_out, draw;
    bool placed; /* A sound comes from x and y. */
    int64_t team, tag;
    int64_t other_actor, terrain; /* Of a bump. */
    const char *text;             /* Borrowed until the next step; NULL in a type that has none. */
    const char *ability;          /* The same: the one that was used, or that hit or killed. NULL or "" for none. */
    orr_table table;              /* The same: a user's saved data. */
} orr_event;

typedef struct orr_events {
    const orr_event *items;
    size_t count;
} orr_events;

/* NULL past the last type. An event has a place if its schema has an `x`. */
ORR_API const orr_schema *orr_event_schema(orr_event_type type);
ORR_API orr_value orr_event_get(const orr_event *event, const orr_field *field);

/* ---- The world ---- */

typedef struct orr_world orr_world;

typedef struct orr_result {
    bool accepted;
    int64_t id;      /* Of what the command created, or 0. */
    orr_error error; /* Written only for a refusal. */
} orr_result;

/* Tick 0 of round 1. Copies the config. */
ORR_API orr_world *orr_world_create(const orr_config *config, orr_error *error);
ORR_API void orr_world_destroy(orr_world *world);
/* Begins the present round again under the newest rules, so call it when one has just begun. The tick, the ships and
 * the tunables stay, and `settings` gives the values that the old rules did not allow. It is no command, so a log must
 * end before it and another begin. As in a restored world, the counters of edits start again. */
ORR_API bool orr_world_upgrade(orr_world *world, const orr_config *settings, orr_error *error);
/* The same, but a tunable that differs between `before` and `settings` takes its new value too, unless it is fixed. */
ORR_API bool orr_world_upgrade_from(orr_world *world, const orr_config *before, const orr_config *settings,
                                    orr_error *error);

/* Applies the commands in order and simulates one tick. An accepted command is rewritten with its fields resolved,
 * ready to log; a refused one changes nothing. `results` has `count` entries, or is NULL. Returns the refusals. */
ORR_API size_t orr_world_step(orr_world *world, orr_command *commands, size_t count, orr_result *results);

ORR_API int64_t orr_world_tick(const orr_world *world);
/* With every `set` so far. Both of these are borrowed until the next step. */
ORR_API const orr_config *orr_world_config(const orr_world *world);
ORR_API orr_events orr_world_events(const orr_world *world);

#define ORR_SYSTEMS_MAX 16

typedef struct orr_hash {
    uint64_t total;
    uint64_t systems[ORR_SYSTEMS_MAX];
} orr_hash;

/* The name of a part of the hash, such as "ships"; NULL past the last. */
ORR_API const char *orr_system_name(size_t system);
/* Covers all that a later tick can read. Not const, because it remembers what has not changed. */
ORR_API orr_hash orr_world_hash(orr_world *world);

/* ---- Views: what players, bots and snapshots see ---- */

typedef enum orr_phase { ORR_PLAYING, ORR_INTERMISSION } orr_phase;

typedef struct orr_status {
    int64_t tick, round;
    orr_phase phase;
    int64_t phase_start_tick;
    int64_t phase_end_tick; /* 0 when there is no time limit. */
    int64_t roids, talents; /* Left in the ring. */
    double ring_top, ring_height;
    double ring_offset; /* A roid is at (its ring_x + this) modulo the world's width. */
    double ring_speed;  /* What the offset really gains each second. */
    double integrity, ring_multiplier, compression_yield;
    int64_t compress_ready_tick;
    double arena_x, arena_y, arena_half; /* A half of 0 when open. */
    int64_t merge_cap;
    int64_t level_walls; /* The shapes of terrain that came from the level. */
    int64_t level_key;   /* Of the round's level, or 0. */
    /* These rise whenever terrain, a roid or a tunable changes. They are not state, and a restored world starts them
     * again. Slots of terrain and roids stay valid for as long as their counter stands still. */
    uint64_t terrain_edits, ring_edits, config_edits;
    uint64_t screen_edits; /* The same, for the labels and questions that any ship sees. */
    uint64_t object_edits; /* And for the level's objects. */
    bool closed;           /* Whoever came now would be late, and world.late_join gives such a one no ship. */
} orr_status;

#define ORR_RIPPLES_MAX 8

typedef struct orr_ripple {
    int64_t tick; /* Of the event that began it. */
    float amplitude;
    float nx, ny, nz; /* From the centre to where it began, in the rock's own frame. */
} orr_ripple;

typedef struct orr_entity {
    orr_kind kind;
    int64_t id;
    double x, y, z, vx, vy, vz;
    double radius;
    int64_t sprite; /* One that a command gave it in place of its type's: 1 + an index for orr_sprite_at, or 0. */
    union {
        struct {
            const char *name, *user; /* Borrowed until the next step. */
            bool bot, alive, shielded;
            double heading, hp, magnet_range, bullet_speed;
            int64_t xp, level, talents, score, deaths, kills, pickups;
            int64_t level_xp, level_cost; /* Progress towards the next level, and what that costs. */
            int64_t respawn_tick;         /* 0 if only a command can bring it back. */
            orr_input input;
            int64_t team;
            double max_hp;
            double speed;     /* The multiplier, as in orr_flight. */
            double fire_rate; /* Shots a second, with its level and multiplier. */
            double reload;    /* A tick takes fire_rate off it; it can fire at 0 or less, which adds the tick rate. */
            int64_t body;     /* For orr_body_at. orr_world_flight has its abilities, and how ready they are. */
            int64_t weapon;   /* For orr_ability_at, or ORR_NO_ABILITY. */
            int64_t effects;  /* Bit n is set while it has the effect of index n. */
            bool dashing;
            const char *body_name, *weapon_name; /* As a config writes them; borrowed until the next step. */
        } ship;
        struct {
            int64_t amount;
            int64_t locked_to; /* A ship, or 0. */
        } orb;
        struct {
            double qx, qy, qz, qw, wx, wy, wz, hx, hy, hz;
            int64_t hits;
            const orr_ripple *ripples; /* Oldest first; borrowed until the next step. */
            size_t ripple_count;
        } asteroid;
        struct {
            int64_t ship, team;
            int64_t actor; /* The one that fired it, or 0. */
            bool ignores_pvp;
            int64_t ability;          /* For orr_ability_at. */
            const char *ability_name; /* Borrowed until the next step. */
        } bullet;
        struct {
            int64_t expires_tick;
        } debris;
        struct {
            orr_layer layer;
            orr_points verts; /* The corners around x, y; none for a ball. Only an outline's are concave. Borrowed. */
            bool stops_bullets;
            bool of_level, hidden; /* A wall of the round's level; and one that is not drawn. */
            bool door;             /* Its object has the class "door". */
            double restitution, friction;
            int64_t object; /* The level's object that it belongs to, or 0. */
        } terrain;
        struct {
            double ring_x, hp;
            bool talent;
        } roid;
        struct {
            int64_t type;     /* For orr_actor_type_at. */
            const char *name; /* The type's; borrowed until the next step. */
            int64_t team, tag, target;
            int64_t last_ship; /* The last to bump it or knock it, if it rolls; or 0. */
            double hp, max_hp, speed, goal_x, goal_y;
            double wound; /* The share of max_hp that it has lost. */
            bool collectable, rolls;
            bool invulnerable; /* Its type has no hit points. */
            bool harmful;      /* Its type has contact damage. */
            int64_t effects;   /* As for a ship. */
        } actor;
        struct {
            const char *name; /* Borrowed until the next step. */
            double hx, hy;    /* 0 for a circle, which has the entity's radius. */
            int64_t team;
            bool spawn, visible, conceals;
        } zone;
    };
} orr_entity;

ORR_API orr_status orr_world_status(const orr_world *world);

/* Entities are read by slot. Slots are in no set order, and those of moving things mean nothing after a step. */
ORR_API size_t orr_world_slots(const orr_world *world, orr_kind kind);
/* False for an empty slot (only the ring has those) and past the end. */
ORR_API bool orr_world_entity(const orr_world *world, orr_kind kind, size_t slot, orr_entity *entity);
ORR_API bool orr_world_ship(const orr_world *world, int64_t id, orr_entity *entity);
/* False if there is none. A binary search, except for orbs, asteroids, terrain and roids, which are scanned. */
ORR_API bool orr_world_find(const orr_world *world, orr_kind kind, int64_t id, orr_entity *entity);
/* The slots, each once, of the entities whose bounding squares touch `box`; dead ships too.
 * `slots` must have room for orr_world_slots entries. Returns how many it wrote. */
ORR_API size_t orr_world_view(const orr_world *world, orr_kind kind, orr_box box, uint32_t *slots);
/* The view centred on a point, grown by `margin` on every side. */
ORR_API orr_box orr_world_view_box(const orr_world *world, double x, double y, double margin);
/* How far along a straight path a ship of ship.body would get before terrain stops it, from 0 to 1. */
ORR_API double orr_world_clearance(const orr_world *world, orr_point from, orr_point to);
/* The same for any circle. */
ORR_API double orr_world_circle_clearance(const orr_world *world, orr_point from, orr_point to, double radius);

typedef struct orr_ray_hit {
    int64_t id; /* Of the terrain. */
    double x, y, nx, ny;
} orr_ray_hit;

/* Whether there is cover on a line, which it meets at once if it starts inside. `hit` gets the first, and of several
 * the lowest id. With NULL it is quicker. */
ORR_API bool orr_world_raycast(const orr_world *world, orr_point from, orr_point to, orr_ray_hit *hit);

typedef struct orr_path {
    orr_points points; /* The last is the goal. None if there is no way. Borrowed until the next path or step. */
    size_t work;       /* The waypoints that it searched, which is the same in any copy of the world. */
} orr_path;

/* A short way that a circle can follow in straight lines. It must have room at both ends, and is taken to have a radius
 * of at least 0.5. */
ORR_API orr_path orr_world_path(const orr_world *world, orr_point from, orr_point to, double radius);
/* `place` if a circle has room there, and otherwise the nearest spot that has, if there is any. */
ORR_API orr_point orr_world_free_place(const orr_world *world, orr_point place, double radius);

/* ---- Levels: what a map compiles to. The tunable map.levels holds them, and each round is played on one. ---- */

/* A box, a circle or a polygon, as in add_terrain. Bullets and sight pass one that is low. */
typedef struct orr_wall {
    double x, y, hx, hy, radius;
    orr_points outline;
    bool low;
} orr_wall;

#define ORR_TILE_WALL '#'
#define ORR_TILE_LOW '~'

typedef struct orr_tiles {
    const char *cells; /* Row after row. Any character but those two is open. */
    size_t columns, rows;
    double width, height, x, y; /* Of one tile, and the corner of the first. */
} orr_tiles;

typedef struct orr_object {
    int64_t id;
    const char *name, *class_name;
    const char *properties;               /* A JSON object, which the rules never read. */
    double x, y, width, height, rotation; /* Its centre, its size before turning, and degrees clockwise. */
    int64_t team, tag;                    /* For the zone or the actor that it makes. */
    bool round, solid, visible;
    bool actors, conceals; /* For the zone that it makes, as in add_zone. */
    orr_points points;     /* Of a polygon or a line, in the world. */
    const orr_wall *walls; /* What it is while it is solid. A world leaves them out. */
    size_t wall_count;
    bool drawn; /* From orr_world_object: it is visible, and is no spawn, actor or wall that has been opened. */
} orr_object;

#define ORR_WORLD_SIZE_MIN 256

typedef struct orr_level {
    const char *name; /* What map.file chooses it by. It is not hashed. */
    int64_t width, height;
    const orr_tiles *tiles;
    const orr_wall *walls;
    const orr_object *objects; /* In id order. */
    size_t tiles_count, wall_count, object_count;
} orr_level;

/* An item for map.levels, which the caller frees; or NULL. */
ORR_API char *orr_level_compile(const orr_level *level, orr_error *error);
/* A hash of such an item with its name, which is never 0. It is cosmetic: it says which picture goes with a round. */
ORR_API uint32_t orr_level_key(const char *level);
/* The objects of the round's level, in id order. False past the last. Borrowed until the next step. */
ORR_API bool orr_world_object(const orr_world *world, size_t index, orr_object *object);

/* ---- Bodies, abilities and effects: a config's types, with all that they inherit filled in ---- */

/* Each is in order of name, so a `set` that adds one renumbers the later ones. Text is borrowed from the config. */

#define ORR_BODIES_MAX 64
#define ORR_ABILITIES_MAX 64
#define ORR_EFFECTS_MAX 32

#define ORR_GUN 0 /* The ability that the `ship` section describes. Only the fire button can have it. */
#define ORR_NO_ABILITY (-1)
#define ORR_NO_EFFECT (-1)

typedef enum orr_gait { ORR_GAIT_THRUST, ORR_GAIT_WALK, ORR_GAIT_DRIVE } orr_gait;

typedef struct orr_body {
    const char *name;
    const char *shape; /* "ship", "walker" or "car". */
    orr_gait move;
    bool solid;
    double radius, hp, mass, restitution, friction, thrust, drag, max_speed, turn_rate, grip;
    double fire_rate, bullet_speed, bullet_life_s, damage; /* Of its ORR_GUN. */
    int64_t abilities[ORR_BUTTONS];                        /* Numbers, as in orr_ability_state. */
    int64_t sprite;                                        /* As in orr_entity. */
} orr_body;

typedef struct orr_ability {
    const char *name, *label; /* The label is what a player reads; it is the name unless the config gives one. */
    const char *ammo;         /* The pool's name, or "". */
    int64_t number;
    int64_t pool; /* Equal for abilities that share a pool; 0 for none. */
    int64_t magazine, shots, pierce, bounces;
    int64_t effect, self_effect; /* For orr_effect_at, or ORR_NO_EFFECT. */
    double cooldown_s, reload_s;
    double spread, jitter, bullet_speed, bullet_life_s, bullet_radius, homing, blast_radius;
    double reach, arc, dash_speed, dash_s, damage, knockback;
    uint8_t red, green, blue;
    int64_t sprite; /* Of its shots and strikes, as in orr_entity. */
} orr_ability;

typedef struct orr_effect {
    const char *name;
    double seconds, speed, damage, fire_rate, hp_per_s;
    bool shield;
    uint8_t red, green, blue;
} orr_effect;

/* Number 0 is the `ship` section itself, whose name is "". False past the last. */
ORR_API bool orr_body_at(const orr_config *config, size_t number, orr_body *body);
/* Number 0 is ORR_GUN, whose name is "", as a ship with no body has it. False past the last. */
ORR_API bool orr_ability_at(const orr_config *config, size_t number, orr_ability *ability);
ORR_API bool orr_effect_at(const orr_config *config, size_t index, orr_effect *effect);

/* What a ship has in a pool. */
ORR_API int64_t orr_world_ammo(const orr_world *world, int64_t ship, const char *pool);
/* The ticks that are left of an effect on an ORR_SHIP or an ORR_ACTOR; 0 if it has no such effect. */
ORR_API int64_t orr_world_effect(const orr_world *world, orr_kind kind, int64_t id, size_t effect);

/* ---- Flight: the step that every ship takes, for a caller with no world, such as a client that predicts ---- */

/* A button's ability, and how ready it is. Buttons with one ability, or one pool, hold the same figures. */
typedef struct orr_ability_state {
    int64_t ability;      /* A number above 0. Otherwise none, except that 0 on the fire button is ORR_GUN. */
    double wait;          /* Ticks of cooldown left. For the weapon, they pass at the ship's `haste`. */
    int64_t spent;        /* Uses since the magazine was full. */
    int64_t reload_ticks; /* Until it is full again; 0 unless it is reloading. */
    int64_t ammo;         /* In its pool, of which each use takes one. That includes what is in the magazine. */
    int64_t uses;         /* So far this round. */
} orr_ability_state;

/* All that the step knows of its ship. */
typedef struct orr_flight {
    double x, y, vx, vy, heading;
    double speed;             /* The ship's multiplier. */
    double reload, fire_rate; /* As in orr_entity. */
    bool alive;               /* Take no step for a ship that is not. */
    /* The rest is zero, and unread, where the rules have no `abilities`. */
    int64_t id;   /* Seeds its scatter. */
    double haste; /* The multiplier on its weapon's rate, with its level. Like `speed`, it leaves out effects. */
    int64_t dash_ticks;
    double dash_vx, dash_vy;
    orr_ability_state buttons[ORR_BUTTONS];
    int64_t effects[ORR_EFFECTS_MAX]; /* The ticks left of each, by index. */
} orr_flight;

/* What a step used. Shots and strikes start from the ship's new place, around its new heading. */
typedef struct orr_uses {
    int shots;        /* Of ORR_GUN, all straight ahead. */
    unsigned buttons; /* Bit n is set if button n used any other ability, which it does at most once a tick. */
} orr_uses;

typedef struct orr_flight_rules {
    uint32_t revision;
    double dt, width, height;
    double arena_x, arena_y, arena_half; /* As in orr_status. */
    double radius, restitution, friction, thrust, max_speed, turn_rate, rest_speed;
    double drag; /* Velocity kept per tick. */
    orr_gait move;
    bool solid;
    double grip, mass;
    /* Borrowed, by number and by index. Both are NULL for a config with no bodies, abilities or effects. The step reads
     * none of their text, and ignores a number or an index that is past the end. */
    const orr_ability *abilities;
    const orr_effect *effects;
    size_t ability_count, effect_count;
} orr_flight_rules;

typedef struct orr_shapes orr_shapes;

/* For ship.body, with no arena, abilities or effects. */
ORR_API orr_flight_rules orr_config_flight_rules(const orr_config *config);
/* All of them, for a ship's body. The lists are borrowed until the next step. False if there is no ship of this id. */
ORR_API bool orr_world_flight_rules(const orr_world *world, int64_t id, orr_flight_rules *rules);
/* Copies terrain entities, in any order. Shapes that the ship cannot reach may be left out. */
ORR_API orr_shapes *orr_shapes_create(const orr_entity *terrain, size_t count);
ORR_API void orr_shapes_destroy(orr_shapes *shapes);
/* How many shapes and corners have been looked at since the last call, for a caller that must limit its time. */
ORR_API uint64_t orr_shapes_take_work(orr_shapes *shapes);
/* False if there is no ship of this id. */
ORR_API bool orr_world_flight(const orr_world *world, int64_t id, orr_flight *flight);
/* One tick of turning, abilities, moving, bouncing and effects, which gives the same bits as a world's. */
ORR_API orr_uses orr_fly(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules,
                         const orr_shapes *shapes);
/* How far one of a use's shots is turned from the heading. `user` is a ship's id, or minus an actor's, and `use` is the
 * button's `uses` after the step. */
ORR_API double orr_shot_angle(const orr_ability *ability, int64_t user, int64_t use, int64_t shot);
/* Whether a strike from a place, along a unit vector, touches a circle. It knows nothing of cover. If it does, `way`
 * gets the unit vector towards the circle, which `knockback` takes unless it is an aimed kick at a ball. */
ORR_API bool orr_strike_touches(const orr_ability *ability, orr_point from, orr_point heading, orr_point centre,
                                double radius, orr_point *way);

/* A solid ship or a rolling actor. */
typedef struct orr_solid {
    orr_kind kind;
    bool blocked;  /* Terrain stops it. */
    bool moved;    /* It has taken this tick's step already, as a ship has, and came from `from`. */
    bool kickable; /* Only for orr_fly_among: its ship's strikes knock it. */
    int64_t id;
    double x, y, vx, vy, radius;
    double mass; /* 0 for one that passes through the others. */
    double restitution, friction;
    double drag; /* Velocity kept per tick. */
    orr_point from;
} orr_solid;

/* One tick of rolling and colliding, for a few solids: ships and then actors, each in id order. It gives the same bits
 * as a world's for all that touch nothing that was left out. Of `rules`, only what describes the world is read. */
ORR_API void orr_collide(orr_solid *solids, size_t count, const orr_flight_rules *rules, const orr_shapes *shapes);

#define ORR_SOLIDS_MAX 8

typedef struct orr_solids {
    size_t count;
    orr_solid items[ORR_SOLIDS_MAX]; /* In the order that orr_collide takes. */
} orr_solids;

/* orr_fly for a ship that is alive, and then a tick of the solids near it, with its bumps and its kicks. */
ORR_API orr_uses orr_fly_among(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules,
                               const orr_shapes *shapes, orr_solids *near);
/* False if there is no such ship or actor, or it is not solid. */
ORR_API bool orr_world_solid(const orr_world *world, orr_kind kind, size_t slot, orr_solid *solid);

/* The slots, in id order, of the entities whose circles touch a circle; dead ships too. `slots` is as for a view. */
ORR_API size_t orr_world_in_circle(const orr_world *world, orr_kind kind, orr_point centre, double radius,
                                   uint32_t *slots);
/* The same, of those whose centres are in a zone. None if there is no zone of this id. */
ORR_API size_t orr_world_in_zone(const orr_world *world, orr_kind kind, int64_t zone, uint32_t *slots);
/* The id of the oldest zone of this name, or 0. */
ORR_API int64_t orr_world_zone_named(const orr_world *world, const char *name);

/* ---- Games: actor types, teams, endings, and what is on a player's screen ---- */

typedef enum orr_move { ORR_MOVE_STILL, ORR_MOVE_DRIFT, ORR_MOVE_CHASE, ORR_MOVE_GOAL, ORR_MOVE_ROLL } orr_move;

/* What a client or a bot needs of a type. Text is borrowed from the config, and orr_config_get has the rest. */
typedef struct orr_actor_type {
    const char *name;
    const char *shape; /* "circle", "square", "triangle", "diamond", "hexagon" or "star". */
    uint8_t red, green, blue;
    bool health_bar, collectable;
    orr_move move;
    double radius, hp, speed, contact_damage, fire_rate;
    int64_t weapon; /* For orr_ability_at, or ORR_NO_ABILITY. */
    int64_t sprite; /* As in orr_entity. */
} orr_actor_type;

/* Types are in order of name, so a `set` that adds one renumbers the later ones. False past the last. */
ORR_API bool orr_actor_type_at(const orr_config *config, size_t index, orr_actor_type *type);

/* Whether two ships, actors or bullets are not friends. Friends are on the same team above 0, or are both actors, or
 * actors' bullets, on none. This leaves out ship.pvp and ship.friendly_fire. */
ORR_API bool orr_hostile(const orr_entity *a, const orr_entity *b);

typedef struct orr_team {
    int64_t team, score, ships;
} orr_team;

/* The teams that have a ship or have scored this round, lowest number first. Returns how many it wrote. */
ORR_API size_t orr_world_teams(const orr_world *world, orr_team teams[ORR_TEAM_MAX]);

/* How a round ended. Text is borrowed until the next step. */
typedef struct orr_outcome {
    int64_t round;
    orr_ending ending;
    int64_t ship, team; /* The winners, or 0. The ship may since have left. */
    const char *name;   /* That ship's. */
    const char *text;
    bool draw;
} orr_outcome;

#define ORR_ROCK_VERTICES 98
#define ORR_ROCK_FACES 192

/* The solid of the asteroid with this id, to draw: it is what a ship rams. Scale the vertices by hx, hy and hz. Faces
 * are wound so that the cross product points outwards. */
ORR_API void orr_rock_mesh(int64_t id, double vertices[ORR_ROCK_VERTICES][3], uint8_t faces[ORR_ROCK_FACES][3]);

/* Of the last round to end. False if none has, and under rules revision 1, which does not remember. */
ORR_API bool orr_world_outcome(const orr_world *world, orr_outcome *outcome);

/* A line of text, or with a `max` above 0 a bar. Text is borrowed until the next step. */
typedef struct orr_label {
    const char *key, *text;
    double value, max;
    int64_t expires_tick; /* The first tick without it, or 0. */
    int64_t ship, team;   /* Whom it is for; both 0 for all. */
} orr_label;

/* The next label that a ship sees, oldest first; false when there are no more. `cursor` starts at 0. Ship 0 sees what
 * is for all. Of labels with one key, a ship's own hides its team's, which hides the one for all. */
ORR_API bool orr_world_label(const orr_world *world, int64_t ship, size_t *cursor, orr_label *label);

/* Text is borrowed until the next step. */
typedef struct orr_question {
    int64_t id;
    const char *key, *text;
    orr_texts choices;
    int64_t opened_tick;
    int64_t deadline_tick; /* The step of this tick takes the first choice; 0 for no limit. */
    int64_t waiting;       /* Questions queued behind it. */
} orr_question;

/* A ship's open question, which is the only one that it can answer. False if it has none. */
ORR_API bool orr_world_question(const orr_world *world, int64_t ship, orr_question *question);

/* On the ship `follow`, or at a place if `fixed`, or with neither where it would be without set_camera. */
typedef struct orr_camera {
    int64_t follow;
    double x, y;
    bool fixed;
} orr_camera;

/* A ship's, or with 0 the spectators'. Any ship that it follows is in the world. */
ORR_API orr_camera orr_world_camera(const orr_world *world, int64_t ship);

/* ---- Kinds: how each is streamed, and how a player should treat it ---- */

/* What changes often. A kind's unused members are zero. */
typedef struct orr_motion {
    double x, y, z, vx, vy, vz;
    double heading, turn; /* Ships: radians, and radians a second. */
    bool thrust;
    double qx, qy, qz, qw, wx, wy, wz; /* Asteroids: orientation, and spin in the world's frame. */
} orr_motion;

/* The C type of a member: double, int64_t, bool, an enum, const char *, orr_points, or ripples and their count. */
typedef enum orr_wire_form {
    ORR_WIRE_REAL,
    ORR_WIRE_INT,
    ORR_WIRE_FLAG,
    ORR_WIRE_ENUM,
    ORR_WIRE_TEXT,
    ORR_WIRE_POINTS,
    ORR_WIRE_RIPPLES
} orr_wire_form;

typedef struct orr_wire_field {
    const char *name;
    orr_wire_form form;
    size_t offset;
    double scale; /* A real travels as round(value × scale). */
} orr_wire_field;

typedef struct orr_wire_layout {
    const orr_wire_field *fields;
    size_t count;
} orr_wire_layout;

/* Every member of an orr_flight. They travel exactly, so they have no scale. */
ORR_API orr_wire_layout orr_flight_layout(void);

typedef struct orr_kind_info {
    const char *plural;
    orr_wire_layout motion, status; /* Members of an orr_motion, and of an orr_entity. */
    bool steered;                   /* It changes course smoothly, so a record lasts longer if it leads the turn. */
    bool hazard;                    /* Touching it hurts a ship. */
    bool enemy;                     /* It comes for ships, and bullets stop it. */
} orr_kind_info;

/* NULL past the last kind. */
ORR_API const orr_kind_info *orr_kind_describe(orr_kind kind);

/* ---- Sprites and sounds: cosmetic, and the rules read none of their files ---- */

#define ORR_SPRITES_MAX 256
#define ORR_SOUNDS_MAX 128

/* What game.panels may list. */
#define ORR_PANEL_NAMES                                                                                          \
    "none", "health", "level", "score", "scores", "kills", "deaths", "abilities", "effects", "minimap", "clock", \
        "teams", "feed", "ring"

typedef enum orr_facing { ORR_FACING_AUTO, ORR_FACING_TURN, ORR_FACING_FLIP, ORR_FACING_UPRIGHT } orr_facing;

/* How each is shown or played. Text is borrowed from the config, and orr_config_get has the rest. */

typedef struct orr_sprite {
    const char *name;
    orr_facing facing;
    double size, anchor_x, anchor_y, angle, fps;
    bool smooth;
} orr_sprite;

typedef struct orr_sound {
    const char *name, *event, *ability, *type;
    double volume, pitch_variation, range;
    bool own;
} orr_sound;

/* Each is in order of name. False past the last. */
ORR_API bool orr_sprite_at(const orr_config *config, size_t index, orr_sprite *sprite);
ORR_API bool orr_sound_at(const orr_config *config, size_t index, orr_sound *sound);

/* ---- Particles: cosmetic, so the caller owns their random stream ---- */

#define ORR_BURST_MAX 1024

typedef struct orr_particle {
    float vx, vy, vz, size, life_s;
} orr_particle;

typedef struct orr_burst {
    const char *emitter; /* Borrowed from the config. */
    double x, y, z;
    uint8_t red, green, blue;
    float alpha;
    bool flat; /* Every vz is 0, so the burst needs no sorting. */
    size_t count;
    orr_particle particles[ORR_BURST_MAX];
} orr_burst;

/* Makes the next burst that `event` sets off; false when there are no more. `cursor` starts at 0 for each event,
 * and `random` at any value. */
ORR_API bool orr_event_burst(const orr_config *config, const orr_event *event, size_t *cursor, uint64_t *random,
                             orr_burst *burst);

/* ---- State: a world as plain tables, for saving, dumping and comparing ---- */

typedef struct orr_state orr_state;

/* NULL past the last table. The first is the single "world", which holds the tick. */
ORR_API const orr_schema *orr_state_schema(size_t index);
ORR_API const orr_schema *orr_state_schema_find(const char *name);

/* A copy that shares nothing with the world. Together with orr_world_config, it is all of it. */
ORR_API orr_state *orr_world_save(const orr_world *world);
/* Refuses a state that no world could be in. */
ORR_API orr_world *orr_world_restore(const orr_config *config, const orr_state *state, orr_error *error);

/* No entities, and every single field at its legacy value. */
ORR_API orr_state *orr_state_create(void);
ORR_API void orr_state_destroy(orr_state *state);
ORR_API size_t orr_state_rows(const orr_state *state, const orr_schema *table);
/* Replaces a table's rows with `rows` at legacy values. Refuses more than the table's limit. */
ORR_API bool orr_state_resize(orr_state *state, const orr_schema *table, size_t rows, orr_error *error);
ORR_API orr_value orr_state_get(const orr_state *state, const orr_schema *table, size_t row, const orr_field *field);
ORR_API bool orr_state_set(orr_state *state, const orr_schema *table, size_t row, const orr_field *field,
                           orr_value value, orr_error *error);

#ifdef __cplusplus
}
#endif

#endif
