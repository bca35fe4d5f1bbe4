/* liborrery-client: all of an Orrery client but its socket and its screen. Bytes and the time go in; the view to draw
 * and the bytes to send come out. It has no I/O, clock, threads or globals. docs/writing-a-client.md is the guide.
 *
 *     orrc_connect(client);
 *     every frame:
 *         orrc_receive(client, bytes, size, now_s);      for whatever the socket has
 *         orrc_steer(client, &input, now_s);
 *         draw(orrc_frame(client, now_s));
 *         orrc_sent(client, send(orrc_output(client)));
 *
 * Times are in seconds, on any clock that does not go back. Units are those of docs/protocol.md. Whatever a function
 * returns is borrowed until the next call that takes the client as other than const, though a view lasts until the next
 * orrc_receive or orrc_frame. Running out of memory aborts.
 * Text is UTF-8 and never NULL. The structs change from release to release, so compile against the library's own
 * header.
 *
 * scripts/bindings.py reads the structs here. It takes a pointer that is followed by a `size_t` for an array. */
#ifndef ORRERY_CLIENT_H
#define ORRERY_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(ORRC_BUILDING)
#define ORRC_API __declspec(dllexport)
#elif defined(_WIN32)
#define ORRC_API
#else
#define ORRC_API __attribute__((visibility("default")))
#endif

typedef struct orrc_client orrc_client;

/* The hello. All zeros is a predicting player in the first room. Text is copied. */
typedef struct orrc_options {
    const char *name, *room, *password, *ticket, *token;
    double snapshot_rate; /* A second; 0 for every tick. */
    bool spectate;
    bool any;          /* Take any copy of the room. */
    bool thin;         /* Never predict, and do not have the server send what that needs. */
    bool unframed;     /* For a WebSocket: each orrc_receive and each orrc_output is one message, without its length. */
    bool listed;       /* If this opens a room, put it in the list of rooms. */
    bool no_bursts;    /* Do not have the server send particles. */
    bool existing;     /* Open no private room, as for a name that a player has typed. */
    const char *guest; /* From the status of an earlier stay on this server, to have the same saved data. */
} orrc_options;

/* NULL if a text is longer than the protocol allows. */
ORRC_API orrc_client *orrc_create(const orrc_options *options);
ORRC_API void orrc_destroy(orrc_client *client);

/* ---- Bytes ---- */

typedef struct orrc_bytes {
    const uint8_t *data;
    size_t size;
} orrc_bytes;

/* Call for each new connection. It puts out the hello, which after the first asks for the same ship back. */
ORRC_API void orrc_connect(orrc_client *client);
/* For a connection that has ended. Nothing is put out until the next, and the view stays as it was. */
ORRC_API void orrc_disconnect(orrc_client *client);
/* The bytes may be cut anywhere. False if the connection is over: the status says why, and whether to try again. */
ORRC_API bool orrc_receive(orrc_client *client, const void *bytes, size_t size, double now_s);
/* Pings once a second, so that even a paused room answers. orrc_frame does this too: call it when there are no frames.
 */
ORRC_API void orrc_keep_alive(orrc_client *client, double now_s);
/* What is waiting to be sent. Say how much of it went with orrc_sent. */
ORRC_API orrc_bytes orrc_output(const orrc_client *client);
ORRC_API void orrc_sent(orrc_client *client, size_t size);

/* ---- The list of rooms ---- */

typedef struct orrc_room {
    const char *name;
    const char *mode;    /* Empty for none. */
    const char *title;   /* The game's own, or empty. */
    const char *help;    /* Its first sentence, or empty. */
    const char *copy_of; /* The config's room that it is, or is a copy of; or empty. */
    int64_t players, capacity, bots, spectators;
    int64_t copies;        /* How many there may be. */
    const char *late_join; /* "play", "watch" or "refuse". */
    bool closed;           /* A player who came now would be late, and would watch or be refused. */
} orrc_room;

typedef struct orrc_rooms {
    const orrc_room *rooms; /* The default room is first, if it is listed. */
    size_t room_count;
    bool private_rooms; /* A hello may open a room with a new name. */
    bool replay, draining;
    bool takes_password, takes_ticket; /* A player must show one of those that are true. */
    bool locked;                       /* The rooms are left out, and a password or a ticket would show them. */
} orrc_rooms;

/* Call on a new connection, before orrc_connect or in place of it. It shows the password and the ticket, if any. */
ORRC_API void orrc_ask_for_rooms(orrc_client *client);
/* NULL until the server has answered. */
ORRC_API const orrc_rooms *orrc_read_rooms(const orrc_client *client);

/* ---- What the player does ---- */

enum { ORRC_FIRE = 1, ORRC_COMPRESS = 2, ORRC_ACTION_1 = 4, ORRC_ACTION_2 = 8, ORRC_ACTION_3 = 16, ORRC_ACTION_4 = 32 };

typedef struct orrc_input {
    double move_x, move_y; /* A stick, from -1 to 1. */
    double aim;            /* Radians, clockwise from +x. */
    uint32_t buttons;
} orrc_input;

/* Holds until the next. Call it as often as you like; the library sends what the server can use. */
ORRC_API void orrc_steer(orrc_client *client, const orrc_input *input, double now_s);
/* On at first, unless the client is thin. */
ORRC_API void orrc_set_predicting(orrc_client *client, bool on);
/* Answers the last view's question, unless another has taken its place. The first choice is 1. */
ORRC_API void orrc_choose(orrc_client *client, int64_t choice);
/* Frees the ship at once, where hanging up leaves it waiting. The server then closes the connection. */
ORRC_API void orrc_leave(orrc_client *client);
/* A spectator's camera: on a ship, or with 0 at a point. */
ORRC_API void orrc_look(orrc_client *client, int64_t ship, double x, double y);
/* The same on a ship, or with 0 on the one with the lowest id. */
ORRC_API void orrc_follow(orrc_client *client, int64_t ship);
/* Up to 1,024 bytes for the program that directs the match. False if it is longer or is not UTF-8. */
ORRC_API bool orrc_send_message(orrc_client *client, const char *text);

#define ORRC_CHAT_BYTES_MAX 240

/* Whom a client may speak to: nobody, only its team, or all as well. */
enum { ORRC_CHAT_OFF, ORRC_CHAT_TEAM, ORRC_CHAT_ALL };

/* A line of chat. False if it is too long or is not UTF-8. Any other refusal comes back as a notice. */
ORRC_API bool orrc_say(orrc_client *client, const char *text, bool to_team);
/* Leaves the lines of that ship's player out of every later view of this client, or lets them in again. */
ORRC_API void orrc_mute(orrc_client *client, int64_t ship, bool muted);
ORRC_API bool orrc_is_muted(const orrc_client *client, int64_t ship);

/* ---- Driving a served replay ---- */

/* How the room's time runs. A live room can be paused too. */
typedef struct orrc_playback {
    bool replay, paused;
    double speed;
    double tick;
    int64_t first_tick, last_tick; /* Of a replay. */
    bool draining;                 /* The server stops after this round, */
    double stops_in_s;             /* or, if this is above 0, at most this long after it said so. */
} orrc_playback;

/* These do nothing in a live room. They keep to the log's ticks, and to speeds from 1/64 to 64. */
ORRC_API void orrc_seek(orrc_client *client, int64_t tick);
ORRC_API void orrc_set_speed(orrc_client *client, double speed);
ORRC_API void orrc_set_paused(orrc_client *client, bool paused);
/* Pauses, and moves that many ticks; backwards if negative. */
ORRC_API void orrc_step(orrc_client *client, int64_t ticks);
/* As it will be once the server has done all that was asked. Build the next request on it, and quick presses add up. */
ORRC_API orrc_playback orrc_asked_playback(const orrc_client *client);

/* ---- A game's files ---- */

/* An image, a sound, or the manifest that lists them. Until one has come, the picture has shapes in its place. */
typedef struct orrc_file {
    const char *hash;    /* Its SHA-256, as 64 hexadecimal digits. */
    size_t size;         /* 0 for a manifest that has not come. */
    const uint8_t *data; /* NULL until it has come. */
} orrc_file;

/* The next file that the client lacks, each only once; or NULL. Give it from a cache or from HTTP, or download it.
 * A client that never asks is sent no files. */
ORRC_API const orrc_file *orrc_wanted_file(orrc_client *client);
/* Copies the bytes, unless the file is no longer wanted. False if they do not have that hash.
 * The last view ends here, as it does at orrc_receive. */
ORRC_API bool orrc_give_file(orrc_client *client, const char *hash, const void *bytes, size_t size);
/* Fetches it over the game's connection, in pieces so small that snapshots are not held up. */
ORRC_API void orrc_download_file(orrc_client *client, const char *hash);

/* ---- What to draw ---- */

/* ORRC_UNKNOWN is any kind from a later server, of which only the circle is known. */
enum {
    ORRC_SHIP,
    ORRC_ORB,
    ORRC_ASTEROID,
    ORRC_BULLET,
    ORRC_DEBRIS,
    ORRC_TERRAIN,
    ORRC_ROID,
    ORRC_ACTOR,
    ORRC_ZONE,
    ORRC_UNKNOWN
};

/* One picture of an animation. */
typedef struct orrc_cel {
    int32_t x, y, width, height; /* In the image. */
    int32_t left, top;           /* Where that lies in the sprite's frame, if it was trimmed. */
    double seconds;
} orrc_cel;

/* In the order to show them. It is empty if the sprite has no such animation. */
typedef struct orrc_animation {
    const orrc_cel *cels;
    size_t cel_count;
    double seconds; /* Of them all. */
} orrc_animation;

/* ORRC_AUTO is for the painter to choose: flip what walks, and turn the rest. */
enum { ORRC_AUTO, ORRC_TURN, ORRC_FLIP, ORRC_UPRIGHT };

typedef struct orrc_sprite {
    const char *name;
    int32_t file; /* An index into the view's files; -1 until the manifest has come, and then `idle` has a cel. */
    int32_t width, height; /* Of a frame, in pixels. */
    uint32_t facing;
    double angle;              /* The way that the image points. */
    double size;               /* The width of a frame in the world; 0 to fit it to what it is drawn for. */
    double anchor_x, anchor_y; /* The point at the thing's centre, in shares of the frame. */
    bool smooth;
    orrc_animation idle, move, attack, hurt, die; /* The first two loop. */
} orrc_sprite;

typedef struct orrc_sound {
    const char *name;           /* An event `sound` plays it by this. */
    int32_t file;               /* As for a sprite. */
    double seconds;             /* Its length. */
    const char *event;          /* What else sets it off, or "none". The gun's shots count as `use`. */
    const char *ability, *type; /* Each is empty, or what that field of the event must be. The gun is "default". */
    bool own;                   /* Only if the event's ship is the one at the centre. */
    double volume, pitch_variation;
    double range; /* 0 for the width of the view. */
} orrc_sound;

/* The bits of a view's `panels`, as game.panels names them. The first stands for no panel. */
enum {
    ORRC_PANEL_NONE = 1,
    ORRC_PANEL_HEALTH = 2,
    ORRC_PANEL_LEVEL = 4,
    ORRC_PANEL_SCORE = 8,
    ORRC_PANEL_SCORES = 16,
    ORRC_PANEL_KILLS = 32,
    ORRC_PANEL_DEATHS = 64,
    ORRC_PANEL_ABILITIES = 128,
    ORRC_PANEL_EFFECTS = 256,
    ORRC_PANEL_MINIMAP = 512,
    ORRC_PANEL_CLOCK = 1024,
    ORRC_PANEL_TEAMS = 2048,
    ORRC_PANEL_FEED = 4096,
    ORRC_PANEL_RING = 8192,
    ORRC_PANEL_TALENTS = 16384, /* A game cannot name these two, which go with a ring. */
    ORRC_PANEL_COMPRESS = 32768
};

/* A game's own words. What is empty or 0 is left to the client. */
typedef struct orrc_game {
    uint32_t revision; /* Rises when any of it changes. */
    const char *title, *help, *death_message, *victory_message, *defeat_message;
    uint32_t panels;
    const char *const *team_names; /* From team 1. */
    size_t team_name_count;
} orrc_game;

/* How a ship's body moves. */
enum { ORRC_THRUST, ORRC_WALK, ORRC_DRIVE };

typedef struct orrc_point {
    double x, y;
} orrc_point;

/* It began at `tick`, in the direction `n` from an asteroid's centre, in the asteroid's own frame. */
typedef struct orrc_ripple {
    int64_t tick;
    float amplitude, nx, ny, nz;
} orrc_ripple;

/* What a kind does not have is zero. */
typedef struct orrc_entity {
    uint32_t kind;
    int64_t id; /* 0 for a shot of yours that the server has yet to confirm. */
    double x, y, z, vx, vy, vz, radius;
    double heading;        /* Of a ship. */
    double qx, qy, qz, qw; /* An asteroid's orientation. */
    double hx, hy, hz;     /* The half extents of an asteroid or a zone. */
    double health;         /* Of a ship or an actor, from 0 to 1. */
    double hp, max_hp;     /* Of a ship. */
    int64_t ship;          /* That fired a bullet, or that an orb is locked to. */
    int64_t team;
    int64_t amount;       /* An orb's XP, a ship's level, an asteroid's hits, terrain's layer, or a roid's talents. */
    int64_t entered_tick; /* When it came into view. */
    int64_t hurt_tick;    /* When a ship or an actor last lost hit points in view, or 0. */
    int64_t expires_tick; /* Of debris. */
    const char *name;     /* Of a ship, a zone or an actor's type. */
    const char *body;     /* A ship's; empty for the plain one. */
    const char *ability;  /* A ship's weapon, or the one that fired a bullet; empty for the gun, and for none. */
    const char *shape;    /* An actor's; or a ship's, which is "ship", "walker" or "car". */
    uint32_t rgb;         /* Of an actor, or of `ability`, as 0xRRGGBB. */
    uint32_t sprite;      /* 1 + an index into the view's sprites, or 0 for none. */
    uint32_t move;        /* Of a ship. It is ORRC_WALK for an actor that goes on foot. */
    uint32_t effects;     /* Bit n is set while a ship or an actor has the view's effects[n]. */
    bool health_bar, collectable, moves, rolls; /* Of an actor's type. */
    bool alive, shielded, thrusting, dashing;   /* Of a ship. */
    bool armed;                                 /* This ship has a weapon, which may be the gun. */
    bool shoots, cuts;                          /* That weapon fires shots; it has a strike that does damage. */
    bool ignores_pvp;                           /* This bullet hits ships even where ships cannot shoot each other. */
    bool stops_bullets;                         /* This terrain is cover. */
    bool hidden;                                /* This terrain is not to be drawn. */
    bool of_level, door;                        /* This terrain is a wall of a map; and a door. */
    bool spawn, conceals;                       /* Ships start in this zone; it hides what is inside. */
    const double *corners;                      /* Terrain's, as x and y around its place; none for a ball. */
    size_t corner_count;
    const orrc_ripple *ripples; /* An asteroid's, oldest first. */
    size_t ripple_count;
} orrc_entity;

/* A button that is in use. The gun's has no name and no figures, and nor has one that a game only listens to. */
typedef struct orrc_button {
    uint32_t button; /* ORRC_FIRE, or ORRC_ACTION_1 to ORRC_ACTION_4. */
    const char *ability;
    const char *label; /* What a player reads. */
    uint32_t rgb;
    bool ready;                     /* It is cool and loaded, and the ship is alive. */
    double cooldown_s, wait_s;      /* The whole of its cooldown, and what is left. */
    int64_t magazine, loaded;       /* Its size, or 0 for none; and the uses left in it. */
    double reload_s, reload_wait_s; /* The whole of a reload, and what is left. */
    const char *pool;               /* Of its ammunition; empty if it needs none. */
    int64_t ammo;                   /* In that pool, with what is loaded. */
    double charge;                  /* For a dial: from 0 just after a use, to 1. */
} orrc_button;

typedef struct orrc_effect {
    const char *name;
    uint32_t rgb;
    bool shield;
    double seconds; /* How long it usually lasts. */
    double left_s;  /* On the ship at the centre; 0 if that does not have it. */
} orrc_effect;

/* A use of any ability but the gun. It is in the view for a quarter of a second, from the frame of the press if it is
 * yours. With a `reach`, it is a strike that covers `arc` radians around `heading`. */
typedef struct orrc_use {
    const char *ability;
    uint32_t rgb;
    int64_t ship; /* 0 for an actor's. */
    double x, y;  /* It follows a ship as that is drawn, and stays where an actor was. */
    double heading, reach, arc;
    int64_t shots;
    double progress; /* From 0 up to 1. */
    bool began;      /* This is its first view. */
    bool dash;
    uint32_t sprite; /* As for an entity. */
} orrc_use;

/* One of an event's fields: a number, unless `is_text`. */
typedef struct orrc_field {
    const char *key, *text;
    double number;
    bool is_text;
} orrc_field;

typedef struct orrc_score {
    int64_t ship, score;
} orrc_score;

typedef struct orrc_event {
    const char *name; /* As in docs/commands.md. */
    int64_t tick;     /* The step from this tick to the next made it. */
    int64_t ship;
    double x, y;
    const orrc_field *fields; /* All but the scores, with the three above among them. */
    size_t field_count;
    const orrc_score *scores; /* Of a round_over, best first. */
    size_t score_count;
    const orrc_point *orbs; /* Of a compress: where the orbs in view were when it took them, up to 1,024. */
    size_t orb_count;
} orrc_event;

/* It starts at its burst's place, flies straight and fades over its life. `size` is its radius. */
typedef struct orrc_particle {
    float vx, vy, vz, size, life_s;
} orrc_particle;

typedef struct orrc_burst {
    const char *emitter;
    int64_t tick; /* As for an event. */
    double x, y, z;
    uint32_t rgb;
    double alpha;
    bool flat; /* No particle moves in z. */
    const orrc_particle *particles;
    size_t particle_count;
} orrc_burst;

/* A message from the program that directs the match, or the server's reason for refusing a request. */
typedef struct orrc_notice {
    const char *text;
    bool refusal;
} orrc_notice;

/* A line of chat. Its texts have no control characters and no marks that reorder text. Never take them for markup. */
typedef struct orrc_line {
    int64_t ship; /* Who said it; 0 for the game or the operator. */
    const char *name, *text;
    int64_t team; /* The only one that hears it, or 0. */
    bool whisper; /* Only you hear it. */
} orrc_line;

typedef struct orrc_player {
    int64_t ship, team, score, level, deaths, talents;
    const char *name;
    bool bot;
    bool alive;
    bool hidden; /* It has no blip. */
    double x, y; /* Its blip on a minimap: coarse, and up to two seconds old. */
    int64_t kills;
} orrc_player;

typedef struct orrc_team {
    int64_t team, score;
} orrc_team;

/* How the round ended, with the fields of round_over. It is empty while the round is being played. */
typedef struct orrc_result {
    const char *reason, *text;
    int64_t team, ship; /* The winners that the game named, or else the ship that came first; or 0. */
    const char *name;   /* That ship's, though it may have left. */
    int64_t score;
    bool has_score;
    bool draw;   /* The best were tied. */
    bool missed; /* You came late and only watched, so you neither won nor lost. */
} orrc_result;

typedef struct orrc_ring {
    bool present;
    int64_t roids, talents; /* That are left. */
    double integrity;       /* 1 for a whole ring. */
    double multiplier;      /* On damage and XP. */
    double yield;           /* The factor on drops. */
    int64_t compress_ready_tick;
    double top, height;
    double offset;          /* Add it to an x in the ring's own frame, modulo the world's width. */
    const uint8_t *density; /* Of equal stretches of that frame, from 0 (empty) to 255 (the fullest). */
    size_t density_count;
} orrc_ring;

/* A square of half side `half`, which is 0 while the arena is open. */
typedef struct orrc_arena {
    double x, y, half;
} orrc_arena;

/* A bar if it has a `max`. */
typedef struct orrc_label {
    const char *text;
    double value, max;
    const char *key;
} orrc_label;

/* A number or bool of the room's config. */
typedef struct orrc_tunable_value {
    const char *key;
    double value;
} orrc_tunable_value;

/* All that a client may show. */
typedef struct orrc_view {
    double tick;          /* Of the entities: the playhead's, or with prediction a later one. */
    double playhead_tick; /* Events, bursts and whatever they set off keep to this. */
    int64_t newest_tick;  /* Of the newest snapshot. Count down from this. */
    double tick_rate;
    bool predicted;
    uint32_t resets; /* Rises with each welcome and each jump in time: drop any effects. */
    orrc_playback playback;

    double centre_x, centre_y, width, height; /* The rectangle of the world to show. */
    double world_width, world_height;
    const orrc_entity *entities; /* In no set order. */
    size_t entity_count;
    const orrc_entity *ship; /* Yours, or the one followed; or NULL. */
    int64_t own;             /* The id of your ship; 0 for a spectator. */
    int64_t follow;          /* The id of the ship at the centre, or 0. */
    bool fixed_camera;       /* The game holds the view still: show all of it. A player's `follow` is then `own`. */
    double own_dx, own_dy;   /* From the centre to your ship, which is where a mouse aims from. */
    bool held_camera; /* You are a spectator who may look only where the game points, with the eyes of `follow`. */
    bool own_dead;    /* Your ship is dead, wherever the camera looks. */
    bool waiting;     /* You came late, and watch until a second welcome brings your ship. */
    int64_t pending;  /* How many entities in view have yet to be sent. */

    /* The figures of the ship at the centre, though a player's respawn_tick, buttons and effects are always its own. */
    int64_t xp, level, level_xp, level_cost, talents, score, deaths;
    int64_t respawn_tick;    /* While it is dead; 0 if only the game can bring it back. */
    const char *death_cause; /* While it is dead: as in the `death` event, or empty if that is not known. */
    int64_t killer;
    double magnet_range;
    bool picked_up;             /* It has collected an orb. */
    const orrc_button *buttons; /* In order, from ORRC_FIRE. */
    size_t button_count;
    const orrc_effect *effects; /* All that the game has. */
    size_t effect_count;

    const orrc_use *uses; /* Oldest first, and up to 256. */
    size_t use_count;

    /* Those that the playhead has reached since the last view, up to the newest 1,024 of each. */
    const orrc_event *events;
    size_t event_count;
    const orrc_burst *bursts;
    size_t burst_count;
    const orrc_notice *notices;
    size_t notice_count;
    const orrc_line *lines;
    size_t line_count;
    uint32_t chat; /* ORRC_CHAT_OFF for a spectator, who only reads. */

    /* What a game has put on this client's screen. */
    uint32_t screen_revision; /* Rises when any of it changes. */
    const orrc_label *labels; /* One that goes and comes back keeps its place. */
    size_t label_count;
    const char *const *banners; /* Oldest first. */
    size_t banner_count;
    const char *question; /* There is none if there are no choices. */
    const char *const *choices;
    size_t choice_count;
    int64_t question_id;
    int64_t question_end_tick; /* 0 when there is no time limit. */
    int64_t questions_waiting; /* Behind this one. */

    /* The room as a whole. */
    uint32_t room_revision; /* Rises when any of it but the ring's offset changes. */
    const char *room;
    int64_t round;
    bool intermission;
    int64_t phase_start_tick, phase_end_tick; /* The end is 0 when there is no time limit. */
    orrc_result result;
    /* A map's, for a minimap: the left, top, right and bottom of boxes, in 255ths of the world. */
    const uint8_t *walls;
    size_t wall_count;     /* Of those bytes. */
    int64_t level_key;     /* Says which map's picture to draw; 0 for none. */
    const uint8_t *unseen; /* Bit n is set while the map's object n, in id order, is not to be drawn. */
    size_t unseen_size;
    const orrc_player *players; /* By ship id. */
    size_t player_count;
    const uint32_t *ranking; /* Indices of players, best first. */
    size_t ranking_count;
    const orrc_team *teams;
    size_t team_count;
    orrc_ring ring;
    orrc_arena arena;
    const orrc_tunable_value *tunables;
    size_t tunable_count;
    orrc_game game;
    uint32_t panels; /* To show: those that the game lists, or else those that it has a use for. */

    /* The game's art. */
    uint32_t art_revision; /* Rises when any of it changes. */
    const orrc_sprite *sprites;
    size_t sprite_count;
    const orrc_sound *sounds;
    size_t sound_count;
    uint32_t music, background; /* 1 + an index into the sounds, and into the sprites; or 0. */
    int32_t background_rgb;     /* -1 for none. With either background, there are no stars. */
    const char *safe_zone;      /* The name of the zone that a storm surrounds, or empty. */

    /* The game's files. Their bytes last until the manifest changes. */
    uint32_t file_revision; /* Rises when any of it changes. */
    uint32_t files_pending; /* How many may yet come. */
    orrc_file manifest;     /* It has no hash and no data until one has come. */
    const orrc_file *files; /* In the manifest's order. */
    size_t file_count;
} orrc_view;

/* The view at this time; NULL until the first snapshot of a connection, and for a moment after a jump in time. */
ORRC_API const orrc_view *orrc_frame(orrc_client *client, double now_s);
/* A number or bool of the room's config, such as "world.width". */
ORRC_API double orrc_tunable(const orrc_client *client, const char *key, double fallback);
ORRC_API double orrc_view_tunable(const orrc_view *view, const char *key, double fallback);
/* NULL if the room has no such ship. */
ORRC_API const orrc_player *orrc_find_player(const orrc_view *view, int64_t ship);
/* 0 or "" if the event has no such field. */
ORRC_API double orrc_event_number(const orrc_event *event, const char *key);
ORRC_API const char *orrc_event_text(const orrc_event *event, const char *key);

#define ORRC_ROCK_VERTICES 98
#define ORRC_ROCK_FACES 192

/* The solid that our clients draw for an asteroid of this id, within the box from -1 to 1: scale it by the half extents
 * and turn it. It writes x, y and z for each vertex, and three indices for each face. */
ORRC_API void orrc_rock_mesh(int64_t id, double vertices[ORRC_ROCK_VERTICES][3], uint8_t faces[ORRC_ROCK_FACES][3]);

/* ---- How it is going ---- */

typedef struct orrc_flight {
    double x, y, vx, vy, heading;
} orrc_flight;

typedef struct orrc_status {
    bool joined;
    uint32_t welcomes; /* How many connections have got in. */
    const char *room;
    int64_t ship;
    bool ship_replaced; /* The last welcome gave a new ship in place of the one that the hello asked back. */
    const char *token;  /* For orrc_options, to reclaim the ship from another process. */
    const char *error_code, *error_message; /* Why orrc_receive failed; empty if it has not. */
    bool retry;
    const char *mistake; /* Under `serve --watch`, what is wrong with the game's files; else empty. */
    double round_trip_s;
    double ahead_s;    /* From the newest snapshot to the last view; negative without prediction. */
    int64_t lead;      /* By how many ticks the last input was early. */
    double correction; /* How far the last snapshot moved the predicted ship. */
    uint64_t inputs_timed, inputs_late;
    orrc_flight confirmed; /* With prediction, your ship at the newest snapshot, exactly as the server has it. */
    const char *guest;     /* Keep it secret, for orrc_options. Empty for a user or a spectator. */
} orrc_status;

ORRC_API orrc_status orrc_read_status(const orrc_client *client);

#ifdef __cplusplus
}
#endif

#endif
