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
 * returns is borrowed until the next call that takes the client as other than const. Running out of memory aborts.
 * Structs keep their size by spending `reserved`, which callers leave zero. */
#ifndef ORRERY_CLIENT_H
#define ORRERY_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ORRC_API __attribute__((visibility("default")))

typedef struct orrc_client orrc_client;

/* The hello. All zeros is a predicting player in the first room. Text is copied. */
typedef struct orrc_options {
    const char *name, *room, *password, *ticket, *token;
    double snapshot_rate; /* A second; 0 for every tick. */
    bool spectate;
    bool any;      /* Take any copy of the room. */
    bool thin;     /* Never predict, and do not have the server send what that needs. */
    bool unframed; /* For a WebSocket: each orrc_receive and each orrc_output is one message, without its length. */
    uint64_t reserved[8];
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
/* The bytes may be cut anywhere. False if the connection is over: the status says why, and whether to try again. */
ORRC_API bool orrc_receive(orrc_client *client, const void *bytes, size_t size, double now_s);
/* What is waiting to be sent. Say how much of it went with orrc_sent. */
ORRC_API orrc_bytes orrc_output(const orrc_client *client);
ORRC_API void orrc_sent(orrc_client *client, size_t size);

/* ---- What the player does ---- */

enum { ORRC_FIRE = 1, ORRC_COMPRESS = 2, ORRC_ACTION_1 = 4, ORRC_ACTION_2 = 8 };

typedef struct orrc_input {
    double move_x, move_y; /* A stick, from -1 to 1. */
    double aim;            /* Radians, clockwise from +x. */
    uint32_t buttons;
} orrc_input;

/* Holds until the next. Call it as often as you like; the library sends what the server can use. */
ORRC_API void orrc_steer(orrc_client *client, const orrc_input *input, double now_s);
/* On at first, unless the client is thin. */
ORRC_API void orrc_set_predicting(orrc_client *client, bool on);
/* Answers the view's question. The first choice is 1. */
ORRC_API void orrc_choose(orrc_client *client, int64_t choice);
/* Frees the ship at once, where hanging up leaves it waiting. The server then closes the connection. */
ORRC_API void orrc_leave(orrc_client *client);
/* A spectator's camera: on a ship, or with 0 at a point. */
ORRC_API void orrc_look(orrc_client *client, int64_t ship, double x, double y);

/* ---- What to draw ---- */

/* Later releases may have more, of which only the circle is known. */
enum { ORRC_SHIP, ORRC_ORB, ORRC_ASTEROID, ORRC_BULLET, ORRC_DEBRIS, ORRC_TERRAIN, ORRC_ROID, ORRC_ACTOR, ORRC_ZONE };

/* What a kind does not have is zero. Text is never NULL. */
typedef struct orrc_entity {
    uint32_t kind;
    int64_t id; /* 0 for a shot of yours that the server has yet to confirm. */
    double x, y, z, vx, vy, vz, radius;
    double heading;        /* Of a ship. */
    double qx, qy, qz, qw; /* An asteroid's orientation. */
    double hx, hy, hz;     /* The half extents of an asteroid or a zone. */
    double health;         /* Of a ship or an actor, from 0 to 1. */
    int64_t ship;          /* That fired a bullet, or that an orb is locked to. */
    int64_t team;
    int64_t amount;    /* An orb's XP, a ship's level, terrain's layer, or 1 for a roid with a talent. */
    const char *name;  /* Of a ship, a zone or an actor's type. */
    const char *shape; /* An actor's, with its colour as 0xRRGGBB. */
    uint32_t rgb;
    bool alive, shielded, thrusting;
    const double *corners; /* Terrain's, as x and y around its place; none for a ball. */
    size_t corner_count;
    uint64_t reserved[8];
} orrc_entity;

typedef struct orrc_event {
    const char *name; /* As in docs/commands.md. */
    int64_t tick, ship;
    double x, y;
    uint64_t reserved[4];
} orrc_event;

typedef struct orrc_player {
    int64_t ship, team, score, level, deaths;
    const char *name;
    bool bot;
    uint64_t reserved[4];
} orrc_player;

/* A bar if it has a `max`. */
typedef struct orrc_label {
    const char *text;
    double value, max;
} orrc_label;

/* Only the library makes these, so they may grow at the end. */
typedef struct orrc_view {
    double tick;
    bool predicted;
    double centre_x, centre_y, width, height; /* The rectangle of the world to show. */
    const orrc_entity *entities;
    size_t entity_count;
    const orrc_entity *ship;  /* Yours, or the one followed; or NULL. */
    const orrc_event *events; /* Since the last view, up to 1,024. */
    size_t event_count;
    const orrc_player *players;
    size_t player_count;
    const orrc_label *labels;
    size_t label_count;
    const char *const *banners;
    size_t banner_count;
    const char *question; /* There is none if there are no choices. */
    const char *const *choices;
    size_t choice_count;
    int64_t round, xp, level_xp, level_cost;
} orrc_view;

/* The view at this time; NULL until the first snapshot of a connection. */
ORRC_API const orrc_view *orrc_frame(orrc_client *client, double now_s);
/* A number or bool of the room's config, such as "world.width". */
ORRC_API double orrc_tunable(const orrc_client *client, const char *key, double fallback);

#define ORRC_ROCK_VERTICES 98
#define ORRC_ROCK_FACES 192

/* The solid that our clients draw for an asteroid of this id, within the box from -1 to 1: scale it by the half extents
 * and turn it. It writes x, y and z for each vertex, and three indices for each face. */
ORRC_API void orrc_rock_mesh(int64_t id, double vertices[ORRC_ROCK_VERTICES][3], uint8_t faces[ORRC_ROCK_FACES][3]);

/* ---- How it is going ---- */

typedef struct orrc_status {
    bool joined;
    int64_t ship;
    const char *token;                      /* For orrc_options, to reclaim the ship from another process. */
    const char *error_code, *error_message; /* Why orrc_receive failed; empty if it has not. */
    bool retry;
    double round_trip_s;
    double ahead_s;    /* From the newest snapshot to the last view; negative without prediction. */
    int64_t lead;      /* By how many ticks the last input was early. */
    double correction; /* How far the last snapshot moved the predicted ship. */
    uint64_t inputs_timed, inputs_late;
    uint64_t reserved[8];
} orrc_status;

ORRC_API orrc_status orrc_read_status(const orrc_client *client);

#ifdef __cplusplus
}
#endif

#endif
