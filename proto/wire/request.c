/* Reads and checks what clients send. */
#include <inttypes.h>

#include "base/error.h"
#include "base/utf8.h"
#include "proto/wire/message.h"

static bool read_int(const msgpack_object *value, const char *name, int64_t min, int64_t max, int64_t *result,
                     orr_error *error) {
    return unpack_int(value, min, max, result) ||
           FAIL(error, "%s must be a whole number from %" PRId64 " to %" PRId64, name, min, max);
}

static bool read_text(const msgpack_object *value, const char *name, char *text, size_t capacity, orr_error *error) {
    return unpack_text(value, text, capacity) ||
           FAIL(error, "%s must be text of at most %zu bytes, without NUL", name, capacity - 1);
}

static bool has(const msgpack_object *map, const char *key) {
    return !unpack_is_nil(unpack_key(map, key));
}

/* The optional_ readers leave the result alone if the key is missing. */
static bool optional_int(const msgpack_object *map, const char *key, int64_t min, int64_t *result, orr_error *error) {
    return !has(map, key) || read_int(unpack_key(map, key), key, min, ORR_INT_MAX, result, error);
}

static bool optional_real(const msgpack_object *map, const char *key, double min, double max, double *result,
                          orr_error *error) {
    if (!has(map, key)) return true;
    return (unpack_real(unpack_key(map, key), result) && *result >= min && *result <= max) ||
           FAIL(error, "%s must be a number from %g to %g", key, min, max);
}

static bool optional_bool(const msgpack_object *map, const char *key, bool *result, orr_error *error) {
    return !has(map, key) || unpack_bool(unpack_key(map, key), result) || FAIL(error, "%s must be true or false", key);
}

static bool optional_text(const msgpack_object *map, const char *key, char *text, size_t capacity, orr_error *error) {
    return !has(map, key) || read_text(unpack_key(map, key), key, text, capacity, error);
}

/* Text that others will see. */
static bool optional_label(const msgpack_object *map, const char *key, char *text, size_t capacity, orr_error *error) {
    return optional_text(map, key, text, capacity, error) &&
           (utf8_is_printable(text) || FAIL(error, "%s must not hold control characters", key));
}

static bool is_map(const msgpack_object *value, orr_error *error) {
    return unpack_is_map(value) || FAIL(error, "expected a map");
}

static bool read_rate(const msgpack_object *map, double *rate, orr_error *error) {
    if (unpack_real(unpack_key(map, "snapshot_rate"), rate) && *rate == 0) return true;
    return optional_real(map, "snapshot_rate", WIRE_RATE_MIN, WIRE_RATE_MAX, rate, error);
}

static bool read_camera(const msgpack_object *map, wire_camera *camera, orr_error *error) {
    *camera = (wire_camera){.fixed = has(map, "x")};
    if (!is_map(map, error)) return false;
    if (has(map, "x") != has(map, "y") || (camera->fixed && has(map, "follow"))) {
        return FAIL(error, "give either follow, or both x and y");
    }
    return optional_int(map, "follow", 0, &camera->follow, error) &&
           optional_real(map, "x", -1e9, 1e9, &camera->x, error) &&
           optional_real(map, "y", -1e9, 1e9, &camera->y, error);
}

static bool optional_camera(const msgpack_object *map, wire_camera *camera, orr_error *error) {
    return !has(map, "camera") || read_camera(unpack_key(map, "camera"), camera, error) || FAIL_AT(error, "camera");
}

static bool read_secrets(const msgpack_object *map, wire_hello *hello, orr_error *error) {
    return optional_text(map, "password", hello->password, sizeof hello->password, error) &&
           optional_text(map, "ticket", hello->ticket, sizeof hello->ticket, error);
}

static bool read_hello(const msgpack_object *map, wire_hello *hello, orr_error *error) {
    *hello = (wire_hello){0};
    return is_map(map, error) && optional_label(map, "name", hello->name, sizeof hello->name, error) &&
           optional_label(map, "room", hello->room, sizeof hello->room, error) && read_secrets(map, hello, error) &&
           optional_text(map, "token", hello->token, sizeof hello->token, error) &&
           optional_text(map, "guest", hello->guest, sizeof hello->guest, error) &&
           optional_bool(map, "spectate", &hello->spectate, error) &&
           optional_bool(map, "particles", &hello->particles, error) && optional_bool(map, "ids", &hello->ids, error) &&
           optional_bool(map, "any", &hello->any, error) && optional_bool(map, "existing", &hello->existing, error) &&
           optional_bool(map, "listed", &hello->listed, error) &&
           optional_bool(map, "predict", &hello->predict, error) && read_rate(map, &hello->snapshot_rate, error) &&
           optional_int(map, "step", 0, &hello->step, error) && optional_camera(map, &hello->camera, error);
}

static bool read_input(const msgpack_object *message, wire_input *input, orr_error *error) {
    *input = (wire_input){0};
    int64_t seq = 0, buttons = 0;
    bool valid = read_int(unpack_item(message, 1), "seq", 0, UINT32_MAX, &seq, error) &&
                 read_int(unpack_item(message, 2), "move_x", -127, 127, &input->input.move_x, error) &&
                 read_int(unpack_item(message, 3), "move_y", -127, 127, &input->input.move_y, error) &&
                 read_int(unpack_item(message, 4), "aim", 0, UINT16_MAX, &input->input.aim, error) &&
                 read_int(unpack_item(message, 5), "buttons", 0, UINT32_MAX, &buttons, error);
    input->seq = (uint32_t)seq;
    /* Anything else in its place is an item that this release does not know. */
    input->tick = 0;
    input->stamped = unpack_int(unpack_item(message, 6), -ORR_INT_MAX, ORR_INT_MAX, &input->tick);
    wire_set_buttons(&input->input, (unsigned)buttons);
    return valid;
}

static bool read_control(const msgpack_object *map, wire_control *control, orr_error *error) {
    *control =
        (wire_control){.has_seek = has(map, "seek"), .has_speed = has(map, "speed"), .has_paused = has(map, "paused")};
    return is_map(map, error) && optional_int(map, "seek", -ORR_INT_MAX, &control->seek, error) &&
           optional_real(map, "speed", WIRE_SPEED_MIN, WIRE_SPEED_MAX, &control->speed, error) &&
           optional_bool(map, "paused", &control->paused, error) &&
           optional_int(map, "step", -ORR_INT_MAX, &control->step, error);
}

static bool read_answer(const msgpack_object *map, wire_answer *answer, orr_error *error) {
    *answer = (wire_answer){0};
    return is_map(map, error) && read_text(unpack_key(map, "key"), "key", answer->key, sizeof answer->key, error) &&
           read_int(unpack_key(map, "choice"), "choice", -ORR_INT_MAX, ORR_INT_MAX, &answer->choice, error) &&
           optional_int(map, "question", 0, &answer->question, error) &&
           optional_int(map, "ship", 0, &answer->ship, error);
}

static bool read_piece(const msgpack_object *message, wire_piece *piece, orr_error *error) {
    if (!wire_read_hash(unpack_item(message, 1), piece->hash))
        return FAIL(error, "a hash must be 64 hexadecimal digits in lower case");
    return read_int(unpack_item(message, 2), "offset", 0, WIRE_FILE_SIZE_MAX, &piece->offset, error) &&
           read_int(unpack_item(message, 3), "length", 1, WIRE_PIECE_SIZE_MAX, &piece->length, error);
}

static bool read_speech(const msgpack_object *map, wire_speech *speech, orr_error *error) {
    speech->to_team = false;
    return is_map(map, error) && read_text(unpack_key(map, "text"), "text", speech->text, sizeof speech->text, error) &&
           optional_bool(map, "team", &speech->to_team, error);
}

static bool read_fields(const msgpack_object *message, wire_request *request, orr_error *error) {
    const msgpack_object *second = unpack_item(message, 1);
    switch (request->type) {
    case WIRE_HELLO:
        return read_hello(second, &request->hello, error) || FAIL_AT(error, "hello");
    case WIRE_INPUT:
        return read_input(message, &request->input, error) || FAIL_AT(error, "input");
    case WIRE_PING:
        return read_int(second, "a ping's value", INT64_MIN, INT64_MAX, &request->ping, error);
    case WIRE_RECEIPT:
        return read_int(second, "a receipt's number", 0, ORR_INT_MAX, &request->receipt, error);
    case WIRE_CAMERA:
        return read_camera(second, &request->camera, error) || FAIL_AT(error, "camera");
    case WIRE_PLAYBACK:
        return read_control(second, &request->control, error) || FAIL_AT(error, "playback");
    case WIRE_ANSWER:
        return read_answer(second, &request->answer, error) || FAIL_AT(error, "answer");
    case WIRE_CHAT:
        return read_speech(second, &request->speech, error) || FAIL_AT(error, "chat");
    case WIRE_MESSAGE:
        return read_text(second, "a message", request->text, sizeof request->text, error);
    case WIRE_FILE:
        return read_piece(message, &request->piece, error) || FAIL_AT(error, "file");
    case WIRE_ROOMS:
        request->hello = (wire_hello){0};
        return read_secrets(second, &request->hello, error) || FAIL_AT(error, "rooms");
    case WIRE_LEAVE:
        return true;
    default:
        request->type = WIRE_UNKNOWN;
        return true;
    }
}

/* Checked before the rest of a hello, whose keys may mean something else in another protocol. */
static bool check_protocol(const msgpack_object *map, orr_error *error) {
    int64_t protocol = 0;
    if (!unpack_int(unpack_key(map, "protocol"), INT64_MIN, INT64_MAX, &protocol)) {
        return FAIL(error, "a hello is a map with the key protocol; this server speaks protocol %d", WIRE_PROTOCOL);
    }
    return protocol == WIRE_PROTOCOL ||
           FAIL(error, "the hello asks for protocol %" PRId64 "; this server speaks protocol %d", protocol,
                WIRE_PROTOCOL);
}

static bool refuse(wire_error *error, const char *code, const orr_error *cause) {
    *error = wire_error_new(code, "%s", cause->message);
    return false;
}

bool wire_read_request(unpacker *unpacker, byte_span body, wire_request *request, wire_error *error) {
    msgpack_object message;
    orr_error cause;
    if (!wire_open(unpacker, body, &request->type, &message, &cause)) return refuse(error, "bad_frame", &cause);
    if (request->type == WIRE_HELLO && !check_protocol(unpack_item(&message, 1), &cause)) {
        return refuse(error, "bad_protocol", &cause);
    }
    return read_fields(&message, request, &cause) || refuse(error, "bad_message", &cause);
}
