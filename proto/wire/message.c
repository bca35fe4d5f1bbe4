#include "proto/wire/message.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/utf8.h"

/* Cutting text to fit can split its last character, and a frame must hold only UTF-8. */
static void drop_broken_tail(char *text) {
    size_t size = strlen(text);
    while (!utf8_valid((const uint8_t *)text, size)) text[--size] = '\0';
}

wire_error wire_error_new(const char *code, const char *format, ...) {
    static const char *const passing[] = {"room_full", "server_full",   "timeout", "too_fast",
                                          "too_slow",  "shutting_down", "too_many"};
    wire_error error = {.fatal = true};
    snprintf(error.code, sizeof error.code, "%s", code);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    drop_broken_tail(error.message);
    for (size_t i = 0; i < COUNT_OF(passing); i++) error.retry |= strcmp(code, passing[i]) == 0;
    return error;
}

bool wire_open(unpacker *unpacker, byte_span body, wire_type *type, msgpack_object *message, orr_error *error) {
    int64_t number = 0;
    if (body.size == 0) return FAIL(error, "the frame is empty");
    if (!unpack(unpacker, body.data, body.size, message, error)) return false;
    if (!unpack_int(unpack_item(message, 0), 0, INT64_MAX, &number)) {
        return FAIL(error, "a message is an array that starts with its type, a whole number");
    }
    *type = number < WIRE_UNKNOWN ? (wire_type)number : WIRE_UNKNOWN;
    return true;
}

wire_error wire_read_error(const msgpack_object *message) {
    const msgpack_object *map = unpack_item(message, 1), *text = unpack_key(map, "message");
    wire_error error = wire_error_new("unknown", "the server gave no reason");
    if (text->type == MSGPACK_OBJECT_STR && text->via.str.size > 0) {
        error = wire_error_new("unknown", "%.*s", (int)text->via.str.size, text->via.str.ptr);
    }
    unpack_text(unpack_key(map, "code"), error.code, sizeof error.code);
    unpack_bool(unpack_key(map, "fatal"), &error.fatal);
    unpack_bool(unpack_key(map, "retry"), &error.retry);
    return error;
}

size_t wire_begin(buffer *out, wire_type type, size_t items) {
    size_t begun = frame_begin(out);
    pack_array(out, 1 + items);
    pack_int(out, type);
    return begun;
}

void wire_write_map(buffer *out, wire_type type, pack_list *map) {
    size_t begun = wire_begin(out, type, 1);
    pack_list_as_map(out, map);
    frame_end(out, begun);
    pack_list_free(map);
}

void wire_write_error(buffer *out, const wire_error *error) {
    pack_list map = {0};
    pack_text(pack_key(&map, "code"), error->code);
    pack_text(pack_key(&map, "message"), error->message);
    pack_bool(pack_key(&map, "fatal"), error->fatal);
    pack_bool(pack_key(&map, "retry"), error->retry);
    wire_write_map(out, WIRE_ERROR, &map);
}

void wire_write_playback(buffer *out, const wire_playback *playback) {
    pack_list map = {0};
    pack_bool(pack_key(&map, "replay"), playback->replay);
    pack_bool(pack_key(&map, "paused"), playback->paused);
    pack_real(pack_key(&map, "speed"), playback->speed);
    pack_int(pack_key(&map, "first_tick"), playback->first_tick);
    pack_int(pack_key(&map, "last_tick"), playback->last_tick);
    if (playback->answers > 0) pack_int(pack_key(&map, "answers"), playback->answers);
    if (playback->draining) pack_bool(pack_key(&map, "draining"), true);
    if (playback->stops_in_s > 0) pack_real(pack_key(&map, "stops_in_s"), playback->stops_in_s);
    wire_write_map(out, WIRE_PLAYBACK, &map);
}

void wire_write_ping(buffer *out, int64_t value) {
    size_t begun = wire_begin(out, WIRE_PING, 1);
    pack_int(out, value);
    frame_end(out, begun);
}

void wire_write_receipt(buffer *out, int64_t number) {
    size_t begun = wire_begin(out, WIRE_RECEIPT, 1);
    pack_int(out, number);
    frame_end(out, begun);
}

static void write_text(buffer *out, wire_type type, const char *text) {
    size_t begun = wire_begin(out, type, 1);
    pack_text(out, text);
    frame_end(out, begun);
}

void wire_write_message(buffer *out, const char *text) {
    write_text(out, WIRE_MESSAGE, text);
}

void wire_write_mistake(buffer *out, const char *text) {
    write_text(out, WIRE_MISTAKE, text);
}

static void add_text(pack_list *map, const char *key, const char *text) {
    if (*text) pack_text(pack_key(map, key), text);
}

static void add_switch(pack_list *map, const char *key, bool on) {
    if (on) pack_bool(pack_key(map, key), true);
}

void wire_write_chat(buffer *out, const orr_event *line, uint32_t speaker) {
    char name[ORR_NAME_SIZE];
    memcpy(name, line->name, sizeof name);
    utf8_make_plain(name);
    pack_list map = {0};
    pack_int(pack_key(&map, "ship"), line->other);
    pack_text(pack_key(&map, "name"), name);
    pack_text(pack_key(&map, "text"), line->text);
    pack_int(pack_key(&map, "team"), line->team);
    pack_bool(pack_key(&map, "whisper"), line->ship != 0);
    pack_int(pack_key(&map, "speaker"), speaker);
    wire_write_map(out, WIRE_CHAT, &map);
}

void wire_write_speech(buffer *out, const char *text, bool to_team) {
    pack_list map = {0};
    pack_text(pack_key(&map, "text"), text);
    add_switch(&map, "team", to_team);
    wire_write_map(out, WIRE_CHAT, &map);
}

static void pack_camera(buffer *out, const wire_camera *camera) {
    pack_map(out, camera->fixed ? 2 : 1);
    if (camera->fixed) {
        pack_text(out, "x");
        pack_real(out, camera->x);
        pack_text(out, "y");
        pack_real(out, camera->y);
    } else {
        pack_text(out, "follow");
        pack_int(out, camera->follow);
    }
}

void wire_write_camera(buffer *out, const wire_camera *camera) {
    size_t begun = wire_begin(out, WIRE_CAMERA, 1);
    pack_camera(out, camera);
    frame_end(out, begun);
}

void wire_write_hello(buffer *out, const wire_hello *hello) {
    pack_list map = {0};
    pack_int(pack_key(&map, "protocol"), WIRE_PROTOCOL);
    add_text(&map, "name", hello->name);
    add_text(&map, "room", hello->room);
    add_text(&map, "password", hello->password);
    add_text(&map, "ticket", hello->ticket);
    add_text(&map, "token", hello->token);
    add_text(&map, "guest", hello->guest);
    add_switch(&map, "spectate", hello->spectate);
    add_switch(&map, "particles", hello->particles);
    add_switch(&map, "ids", hello->ids);
    add_switch(&map, "any", hello->any);
    add_switch(&map, "existing", hello->existing);
    add_switch(&map, "listed", hello->listed);
    add_switch(&map, "predict", hello->predict);
    if (hello->predict && hello->step != 0) pack_int(pack_key(&map, "step"), hello->step);
    if (hello->snapshot_rate > 0) pack_real(pack_key(&map, "snapshot_rate"), hello->snapshot_rate);
    if (hello->camera.fixed || hello->camera.follow != 0) pack_camera(pack_key(&map, "camera"), &hello->camera);
    wire_write_map(out, WIRE_HELLO, &map);
}

void wire_write_rooms_request(buffer *out, const wire_hello *secrets) {
    pack_list map = {0};
    add_text(&map, "password", secrets->password);
    add_text(&map, "ticket", secrets->ticket);
    wire_write_map(out, WIRE_ROOMS, &map);
}

unsigned wire_buttons(const orr_input *input) {
    return (input->fire ? WIRE_BUTTON_FIRE : 0) | (input->compress ? WIRE_BUTTON_COMPRESS : 0) |
           (input->action1 ? WIRE_BUTTON_ACTION_1 : 0) | (input->action2 ? WIRE_BUTTON_ACTION_2 : 0) |
           (input->action3 ? WIRE_BUTTON_ACTION_3 : 0) | (input->action4 ? WIRE_BUTTON_ACTION_4 : 0);
}

void wire_set_buttons(orr_input *input, unsigned buttons) {
    input->fire = buttons & WIRE_BUTTON_FIRE;
    input->compress = buttons & WIRE_BUTTON_COMPRESS;
    input->action1 = buttons & WIRE_BUTTON_ACTION_1;
    input->action2 = buttons & WIRE_BUTTON_ACTION_2;
    input->action3 = buttons & WIRE_BUTTON_ACTION_3;
    input->action4 = buttons & WIRE_BUTTON_ACTION_4;
}

bool wire_inputs_equal(const orr_input *a, const orr_input *b) {
    return a->move_x == b->move_x && a->move_y == b->move_y && a->aim == b->aim && wire_buttons(a) == wire_buttons(b);
}

void wire_write_leave(buffer *out) {
    frame_end(out, wire_begin(out, WIRE_LEAVE, 0));
}

void wire_write_input(buffer *out, const wire_input *input) {
    size_t begun = wire_begin(out, WIRE_INPUT, input->stamped ? 6 : 5);
    pack_int(out, input->seq);
    pack_int(out, input->input.move_x);
    pack_int(out, input->input.move_y);
    pack_int(out, input->input.aim);
    pack_int(out, wire_buttons(&input->input));
    if (input->stamped) pack_int(out, input->tick);
    frame_end(out, begun);
}

void wire_write_answer(buffer *out, const wire_answer *answer) {
    pack_list map = {0};
    pack_text(pack_key(&map, "key"), answer->key);
    pack_int(pack_key(&map, "choice"), answer->choice);
    if (answer->question != 0) pack_int(pack_key(&map, "question"), answer->question);
    if (answer->ship != 0) pack_int(pack_key(&map, "ship"), answer->ship);
    wire_write_map(out, WIRE_ANSWER, &map);
}

void wire_write_control(buffer *out, const wire_control *control) {
    pack_list map = {0};
    if (control->has_seek) pack_int(pack_key(&map, "seek"), control->seek);
    if (control->has_speed) pack_real(pack_key(&map, "speed"), control->speed);
    if (control->has_paused) pack_bool(pack_key(&map, "paused"), control->paused);
    if (control->step != 0) pack_int(pack_key(&map, "step"), control->step);
    wire_write_map(out, WIRE_PLAYBACK, &map);
}
