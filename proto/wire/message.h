/* The small messages of docs/protocol.md: all that a client sends, and the server's answers. Each writer appends one
 * whole frame. What describes the world is written by server/game/stream and read by client/core. */
#pragma once

#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"
#include "proto/wire/file.h"
#include "proto/wire/frame.h"

#define WIRE_PROTOCOL 1
/* The rules revision in which the step gained bodies, abilities and effects. */
#define WIRE_STEP_WITH_TYPES 3

/* Sizes of text, with the terminator. */
#define WIRE_ROOM_SIZE 65
#define WIRE_PASSWORD_SIZE 257
#define WIRE_TICKET_SIZE 2049
#define WIRE_TOKEN_SIZE 257
#define WIRE_TEXT_SIZE 1025
#define WIRE_CODE_SIZE 33

#define WIRE_RATE_MIN 0.1
#define WIRE_RATE_MAX 1000.0
#define WIRE_SPEED_MIN (1.0 / 64)
#define WIRE_SPEED_MAX 64.0

enum {
    WIRE_BUTTON_FIRE = 1,
    WIRE_BUTTON_COMPRESS = 2,
    WIRE_BUTTON_ACTION_1 = 4,
    WIRE_BUTTON_ACTION_2 = 8,
    WIRE_BUTTON_ACTION_3 = 16,
    WIRE_BUTTON_ACTION_4 = 32
};

typedef enum wire_type {
    WIRE_ERROR,
    WIRE_HELLO,
    WIRE_WELCOME,
    WIRE_INPUT,
    WIRE_SNAPSHOT,
    WIRE_PING,
    WIRE_CAMERA,
    WIRE_PLAYBACK,
    WIRE_RESET,
    WIRE_TUNABLES,
    WIRE_OVERVIEW,
    WIRE_MESSAGE,
    WIRE_ANSWER,
    WIRE_LEAVE,
    WIRE_ROOMS,
    WIRE_RECEIPT,
    WIRE_MISTAKE,
    WIRE_FILE,
    WIRE_CHAT,
    WIRE_UNKNOWN /* From a later release: skip it. */
} wire_type;

/* The server closes the connection after an error, unless `fatal` is false. */
typedef struct wire_error {
    char code[WIRE_CODE_SIZE]; /* docs/protocol.md lists them. */
    char message[512];
    bool fatal;
    bool retry; /* Connecting again later may work. */
} wire_error;

/* Where a spectator looks: at a point if `fixed`, else at the ship `follow`, or with 0 at the server's choice. */
typedef struct wire_camera {
    bool fixed;
    int64_t follow;
    double x, y;
} wire_camera;

/* Text that was left out is empty. */
typedef struct wire_hello {
    char name[ORR_NAME_SIZE]; /* Like the room, free of control characters. */
    char room[WIRE_ROOM_SIZE];
    char password[WIRE_PASSWORD_SIZE];
    char ticket[WIRE_TICKET_SIZE];
    char token[WIRE_TOKEN_SIZE]; /* From an earlier welcome, to reclaim its ship. */
    char guest[WIRE_TOKEN_SIZE]; /* From any earlier welcome, to be the same guest. */
    bool spectate, particles;
    bool any;             /* Any copy of the room will do. */
    bool existing;        /* Open no private room. */
    bool listed;          /* If it opens a room, list that. */
    bool ids;             /* Send every entity's id in the world, beside its handle. */
    bool predict;         /* Send what predicting one's own ship needs. */
    int64_t step;         /* The rules revision whose step it predicts with; 0 if it does not say. */
    double snapshot_rate; /* A second; 0 for every tick. */
    wire_camera camera;
} wire_hello;

typedef struct wire_input {
    uint32_t seq;
    orr_input input;
    bool stamped;
    int64_t tick; /* If stamped, it is meant for the step from this tick. */
} wire_input;

/* What a room did with a player's inputs in one tick. */
typedef struct wire_input_report {
    orr_input held; /* The newest that has fallen due. */
    bool off_stamp; /* One fell due at a tick that it did not name. */
    bool has_lead;  /* A stamped one arrived: `heard` is its seq, and it was `lead` ticks early. */
    uint32_t heard;
    int64_t lead;
} wire_input_report;

/* An order to a served replay. Apply its parts in this order: seek, speed, paused, step. */
typedef struct wire_control {
    bool has_seek, has_speed, has_paused;
    int64_t seek; /* A tick, which may lie outside the log. */
    double speed;
    bool paused;
    int64_t step; /* Pause, and move this many ticks, backwards if negative; 0 for none. */
} wire_control;

/* A player's answer to a question. The world judges the key and the choice. */
typedef struct wire_answer {
    char key[ORR_NAME_SIZE];
    int64_t choice;   /* From 1. */
    int64_t question; /* Its id, so that a late answer cannot go to the next with that key; or 0. */
    int64_t ship;     /* The player's own, or 0. */
} wire_answer;

/* What a player typed. */
typedef struct wire_speech {
    char text[WIRE_TEXT_SIZE]; /* The room judges its length and its characters. */
    bool to_team;
} wire_speech;

/* How a room's time runs. A live room can be paused too. */
typedef struct wire_playback {
    bool replay, paused;
    double speed;
    int64_t first_tick, last_tick; /* Of a replay. */
    int64_t answers;               /* How many more of this client's requests have now been carried out. */
    bool draining;                 /* The server stops after this round, */
    double stops_in_s;             /* or after this long if that is sooner and above 0. */
} wire_playback;

typedef struct wire_request {
    wire_type type; /* WIRE_UNKNOWN for any that a client does not send. */
    union {
        wire_hello hello; /* Of WIRE_ROOMS too, which has only its secrets. */
        wire_input input;
        int64_t ping, receipt;
        wire_camera camera;
        wire_answer answer;
        wire_speech speech;        /* WIRE_CHAT. */
        wire_piece piece;          /* WIRE_FILE. */
        wire_control control;      /* WIRE_PLAYBACK. */
        char text[WIRE_TEXT_SIZE]; /* WIRE_MESSAGE. UTF-8 without NUL; it may hold control characters. */
    };
} wire_request;

/* Decodes and checks a body from a client. On failure `error` is ready to send: "bad_frame", "bad_message" or
 * "bad_protocol". One unpacker can serve every connection. */
bool wire_read_request(unpacker *unpacker, byte_span body, wire_request *request, wire_error *error);
/* Unpacks any body, and finds its type. */
bool wire_open(unpacker *unpacker, byte_span body, wire_type *type, msgpack_object *message, orr_error *error);

/* An input's buttons as WIRE_BUTTON bits. */
unsigned wire_buttons(const orr_input *input);
void wire_set_buttons(orr_input *input, unsigned buttons);
bool wire_inputs_equal(const orr_input *a, const orr_input *b);

/* A fatal error. `retry` is set from the code, as docs/protocol.md lists. */
wire_error wire_error_new(const char *code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Starts a frame whose array holds the type and `items` more. Finish it with frame_end. */
size_t wire_begin(buffer *out, wire_type type, size_t items);
/* A whole frame of the form [type, map]. Frees the list. */
void wire_write_map(buffer *out, wire_type type, pack_list *map);
/* Reads the error in an opened message, making the best of a malformed one. */
wire_error wire_read_error(const msgpack_object *message);

/* Server to client. */
void wire_write_error(buffer *out, const wire_error *error);
void wire_write_playback(buffer *out, const wire_playback *playback);
/* From an ORR_EVENT_CHAT. */
void wire_write_chat(buffer *out, const orr_event *line, uint32_t speaker);
void wire_write_mistake(buffer *out, const char *text);
/* Either way. The server answers a ping with the same ping. */
void wire_write_ping(buffer *out, int64_t value);
/* Either way. A client offers to return receipts by sending number 0. */
void wire_write_receipt(buffer *out, int64_t number);
void wire_write_message(buffer *out, const char *text);
/* Client to server. */
void wire_write_hello(buffer *out, const wire_hello *hello);
void wire_write_rooms_request(buffer *out, const wire_hello *secrets);
void wire_write_leave(buffer *out);
void wire_write_speech(buffer *out, const char *text, bool to_team);
void wire_write_input(buffer *out, const wire_input *input);
void wire_write_camera(buffer *out, const wire_camera *camera);
void wire_write_answer(buffer *out, const wire_answer *answer);
void wire_write_control(buffer *out, const wire_control *control);
