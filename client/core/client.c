#include "client/core/client.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/utf8.h"

#define PING_INTERVAL_S 1.0
#define ROUND_TRIP_MAX_S 8.0
#define ROOMS_MAX 4096

orrc_client *client_create(const wire_hello *hello, bool skim) {
    orrc_client *self = mem_alloc(1, sizeof *self);
    self->hello = *hello;
    self->hello.step = WIRE_STEP_WITH_TYPES;
    self->mirror = skim ? NULL : mirror_create();
    self->unpacker.limits = MIRROR_LIMITS;
    self->reader.body_max = FRAME_TO_CLIENT_MAX;
    self->predictor.enabled = hello->predict;
    return self;
}

static bool copy(char *text, size_t capacity, const char *given) {
    return !given || (size_t)snprintf(text, capacity, "%s", given) < capacity;
}

orrc_client *orrc_create(const orrc_options *options) {
    wire_hello hello = {.spectate = options->spectate,
                        .any = options->any,
                        .existing = options->existing,
                        .listed = options->listed,
                        .particles = !options->no_bursts,
                        .ids = true,
                        .predict = !options->thin && !options->spectate,
                        .snapshot_rate = options->snapshot_rate};
    if (!copy(hello.name, sizeof hello.name, options->name) || !copy(hello.room, sizeof hello.room, options->room) ||
        !copy(hello.password, sizeof hello.password, options->password) ||
        !copy(hello.ticket, sizeof hello.ticket, options->ticket) ||
        !copy(hello.token, sizeof hello.token, options->token) ||
        !copy(hello.guest, sizeof hello.guest, options->guest))
        return NULL;
    orrc_client *self = client_create(&hello, false);
    self->unframed = options->unframed;
    return self;
}

void orrc_destroy(orrc_client *client) {
    if (!client) return;
    orrc_disconnect(client);
    mirror_destroy(client->mirror);
    unpacker_free(&client->unpacker);
    predictor_free(&client->predictor);
    forecast_free(&client->forecast);
    backlog_clear(&client->backlog, true);
    uses_clear(&client->uses);
    files_destroy(client->files);
    presentation_clear(&client->presentation);
    buffer_free(&client->entities);
    buffer_free(&client->ranking);
    buffer_free(&client->talkers);
    arena_free(&client->room_memory);
    free(client);
}

/* ---- Bytes out ---- */

void orrc_disconnect(orrc_client *client) {
    client->joined = false;
    buffer_free(&client->unsent);
    frame_reader_free(&client->reader);
}

void orrc_connect(orrc_client *client) {
    orrc_disconnect(client);
    client->problem = (wire_error){0};
    client->camera_unsent = false;
    wire_write_hello(&client->unsent, &client->hello);
    if (!client->unframed) wire_write_receipt(&client->unsent, 0); /* A WebSocket returns them by itself. */
}

void orrc_ask_for_rooms(orrc_client *client) {
    orrc_disconnect(client);
    client->problem = (wire_error){0};
    client->rooms.rooms = NULL;
    wire_write_rooms_request(&client->unsent, &client->hello);
}

const orrc_rooms *orrc_read_rooms(const orrc_client *client) {
    return client->rooms.rooms ? &client->rooms : NULL;
}

orrc_bytes orrc_output(const orrc_client *client) {
    byte_span all = {client->unsent.data, client->unsent.size}, first = all;
    if (client->unframed && all.size > 0) frame_next(&all, &first);
    return (orrc_bytes){first.data, first.size};
}

void orrc_sent(orrc_client *client, size_t size) {
    size_t waiting = orrc_output(client).size;
    if (size == 0 || waiting == 0) return;
    buffer_consume(&client->unsent, client->unframed ? FRAME_HEADER_SIZE + waiting : size < waiting ? size : waiting);
}

void orrc_keep_alive(orrc_client *client, double now_s) {
    if (client->joined) files_ask(client->files, now_s, &client->unsent);
    if (!client->joined || client->silent || now_s < client->ping_at_s) return;
    wire_write_ping(&client->unsent, (int64_t)(now_s * 1e6));
    client->ping_at_s = now_s + PING_INTERVAL_S;
}

bool client_is_flying(const orrc_client *self) {
    return self->joined && self->ship != 0;
}

void client_steer(orrc_client *self, const orr_input *input, double now_s) {
    self->predictor.wanted = *input;
    if (client_is_flying(self)) predictor_advance(&self->predictor, now_s, &self->unsent);
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

void orrc_steer(orrc_client *client, const orrc_input *input, double now_s) {
    double x = finite_or_zero(input->move_x), y = finite_or_zero(input->move_y), scale = 127 / most(1, hypot(x, y));
    orr_input exact = {round_int(x * scale), round_int(y * scale),
                       round_int(wire_wrap(finite_or_zero(input->aim) / TAU, 1) * 65536) % 65536};
    wire_set_buttons(&exact, input->buttons);
    client_steer(client, &exact, now_s);
}

uint32_t client_send_input(orrc_client *self, const orr_input *input, double now_s) {
    predictor *predictor = &self->predictor;
    if (predictor->last.input.seq == 0 || !wire_inputs_equal(input, &predictor->wanted)) {
        predictor->wanted = *input;
        predictor_send(predictor, now_s, client_is_flying(self) ? &self->unsent : NULL);
    }
    return predictor->last.input.seq;
}

void orrc_set_predicting(orrc_client *client, bool on) {
    client->predictor.enabled = on && client->hello.predict;
}

static void send_camera(orrc_client *self, const wire_camera *camera) {
    self->hello.camera = *camera;
    self->camera_unsent = !self->joined;
    if (self->joined) wire_write_camera(&self->unsent, camera);
}

void orrc_look(orrc_client *client, int64_t ship, double x, double y) {
    send_camera(client, &(wire_camera){ship == 0, ship, x, y});
}

void orrc_follow(orrc_client *client, int64_t ship) {
    send_camera(client, &(wire_camera){.follow = ship});
}

void orrc_leave(orrc_client *client) {
    if (client_is_flying(client)) wire_write_leave(&client->unsent);
}

void orrc_choose(orrc_client *client, int64_t choice) {
    const mirror_state *state = mirror_read(client->mirror);
    const orrc_view *view = &state->view;
    if (!client_is_flying(client) || view->choice_count == 0 || view->question_id != client->shown_question) return;
    wire_answer answer = {.choice = choice, .question = view->question_id};
    copy(answer.key, sizeof answer.key, state->question_key);
    wire_write_answer(&client->unsent, &answer);
}

bool orrc_send_message(orrc_client *client, const char *text) {
    if (strlen(text) >= WIRE_TEXT_SIZE || !utf8_valid((const uint8_t *)text, strlen(text))) return false;
    if (client->joined) wire_write_message(&client->unsent, text);
    return true;
}

const orrc_file *orrc_wanted_file(orrc_client *client) {
    return files_next_wanted(client->files);
}

bool orrc_give_file(orrc_client *client, const char *hash, const void *bytes, size_t size) {
    return files_give(client->files, hash, bytes, size);
}

void orrc_download_file(orrc_client *client, const char *hash) {
    files_download(client->files, hash);
}

_Static_assert(ORRC_CHAT_BYTES_MAX == ORR_CHAT_SIZE - 1, "The header repeats the rules' limit.");

bool orrc_say(orrc_client *client, const char *text, bool to_team) {
    if (strlen(text) > ORRC_CHAT_BYTES_MAX || !utf8_valid((const uint8_t *)text, strlen(text))) return false;
    if (client->joined) wire_write_speech(&client->unsent, text, to_team);
    return true;
}

/* Ships with the same `speaker`, if that is not 0, are one person's. */
typedef struct talker {
    int64_t ship, speaker;
    bool muted;
} talker;

static talker *find_talker(const orrc_client *self, int64_t ship) {
    talker *all = (void *)self->talkers.data;
    for (size_t i = 0; i < self->talkers.size / sizeof *all; i++)
        if (all[i].ship == ship) return &all[i];
    return NULL;
}

static talker *add_talker(orrc_client *self, int64_t ship) {
    if (!find_talker(self, ship)) buffer_append(&self->talkers, &(talker){ship}, sizeof(talker));
    return find_talker(self, ship);
}

void orrc_mute(orrc_client *client, int64_t ship, bool muted) {
    if (ship == 0) return;
    const talker *named = add_talker(client, ship);
    talker *all = (void *)client->talkers.data;
    for (size_t i = 0; i < client->talkers.size / sizeof *all; i++)
        if (&all[i] == named || (named->speaker && all[i].speaker == named->speaker)) all[i].muted = muted;
}

bool orrc_is_muted(const orrc_client *client, int64_t ship) {
    const talker *found = find_talker(client, ship);
    return found && found->muted;
}

static void note_speaker(orrc_client *self, int64_t ship, int64_t speaker) {
    talker *noted = add_talker(self, ship);
    const talker *all = (void *)self->talkers.data;
    if (noted->speaker && noted->speaker != speaker) noted->muted = false; /* The id has changed hands. */
    noted->speaker = speaker;
    for (size_t i = 0; i < self->talkers.size / sizeof *all; i++)
        noted->muted |= all[i].speaker == speaker && all[i].muted;
}

/* ---- Bytes in ---- */

static void take_chat(orrc_client *self, const msgpack_object *map) {
    int64_t ship = 0, speaker = 0;
    unpack_int(unpack_key(map, "ship"), 0, UINT16_MAX, &ship);
    unpack_int(unpack_key(map, "speaker"), 0, ORR_INT_MAX, &speaker);
    if (ship && speaker) note_speaker(self, ship, speaker);
    if (!orrc_is_muted(self, ship)) backlog_add_line(&self->backlog, map);
}

static void keep_pace(orrc_client *self) {
    const mirror_state *state = mirror_read(self->mirror);
    playhead_set_pace(&self->playhead, state->playback.paused ? 0 : state->tick_rate * state->playback.speed);
    predictor_set_paused(&self->predictor, state->playback.paused);
}

static void restart_time(orrc_client *self) {
    predictor_restart(&self->predictor, self->mirror ? mirror_read(self->mirror)->tick_rate : 0);
    self->playhead = (playhead){0};
    self->predicted = self->has_overview = false;
    forecast_free(&self->forecast);
    uses_clear(&self->uses);
    presentation_clear(&self->presentation);
    if (self->mirror) keep_pace(self);
}

static void take_welcome(orrc_client *self, const msgpack_object *map, double now_s) {
    const char *token = self->hello.token;
    self->ship_replaced = *token && !unpack_text_equals(unpack_key(map, "token"), token);
    unpack_text(unpack_key(map, "token"), self->hello.token, sizeof self->hello.token);
    unpack_text(unpack_key(map, "guest"), self->hello.guest, sizeof self->hello.guest);
    /* The token is good in only the copy that gave it. */
    unpack_text(unpack_key(map, "room"), self->hello.room, sizeof self->hello.room);
    self->hello.any = false;
    self->joined = true;
    self->welcomes++;
    files_reconnect(self->files);
    self->ping_at_s = -INFINITY;
    self->ship = 0;
    unpack_int(unpack_key(map, "ship"), 1, ORR_INT_MAX, &self->ship);
    self->waiting = false;
    unpack_bool(unpack_key(map, "waiting"), &self->waiting);
    restart_time(self);
    if (self->ship != 0 && self->predictor.last.input.seq != 0) {
        self->predictor.last.input.seq--; /* It is the same input, which the server has let go of. */
        predictor_send(&self->predictor, now_s, &self->unsent);
    }
    if (self->camera_unsent) wire_write_camera(&self->unsent, &self->hello.camera);
}

static void take_ping(orrc_client *self, const msgpack_object *value, double now_s) {
    double sent_us = 0;
    if (!unpack_real(value, &sent_us)) return;
    double sample_s = clamp(now_s - sent_us * 1e-6, 1e-6, ROUND_TRIP_MAX_S);
    self->round_trip_s = self->round_trip_s == 0 ? sample_s : self->round_trip_s + (sample_s - self->round_trip_s) / 4;
}

static void take_rooms(orrc_client *self, const msgpack_object *map) {
    const msgpack_object *list = unpack_key(map, "rooms");
    arena *memory = &self->room_memory;
    arena_free(memory);
    size_t count = count_up_to(list, ROOMS_MAX);
    orrc_room *rooms = arena_alloc(memory, count, sizeof *rooms);
    for (size_t i = 0; i < count; i++) {
        const msgpack_object *room = unpack_item(list, i);
        rooms[i].name = unpack_copy(unpack_key(room, "name"), memory);
        rooms[i].mode = unpack_copy(unpack_key(room, "mode"), memory);
        rooms[i].title = unpack_copy(unpack_key(room, "title"), memory);
        rooms[i].help = unpack_copy(unpack_key(room, "help"), memory);
        rooms[i].copy_of = unpack_copy(unpack_key(room, "copy_of"), memory);
        unpack_int(unpack_key(room, "players"), 0, ORR_INT_MAX, &rooms[i].players);
        unpack_int(unpack_key(room, "capacity"), 0, ORR_INT_MAX, &rooms[i].capacity);
        unpack_int(unpack_key(room, "bots"), 0, ORR_INT_MAX, &rooms[i].bots);
        unpack_int(unpack_key(room, "spectators"), 0, ORR_INT_MAX, &rooms[i].spectators);
        unpack_int(unpack_key(room, "copies"), 1, ORR_INT_MAX, &rooms[i].copies);
        rooms[i].late_join = unpack_copy(unpack_key(room, "late_join"), memory);
        unpack_bool(unpack_key(room, "closed"), &rooms[i].closed);
    }
    self->rooms = (orrc_rooms){rooms, count};
    unpack_bool(unpack_key(map, "private_rooms"), &self->rooms.private_rooms);
    unpack_bool(unpack_key(map, "replay"), &self->rooms.replay);
    unpack_bool(unpack_key(map, "draining"), &self->rooms.draining);
    unpack_bool(unpack_key(map, "takes_password"), &self->rooms.takes_password);
    unpack_bool(unpack_key(map, "takes_ticket"), &self->rooms.takes_ticket);
    unpack_bool(unpack_key(map, "locked"), &self->rooms.locked);
}

static void take_overview(orrc_client *self, const msgpack_object *map) {
    presentation_take(&self->presentation, map);
    const msgpack_object *named = unpack_key(map, "manifest");
    char hash[WIRE_HASH_SIZE];
    wire_read_hash(named, hash);
    if (!self->has_overview || !unpack_is_nil(named)) files_want_manifest(&self->files, hash);
    self->has_overview = true;
}

/* Reads a snapshot's tick and seq and no further. False for any other message, or a rarer encoding. */
static bool peek_snapshot(orrc_client *self, byte_span body) {
    if (body.size < 2 || (body.data[0] & 0xf0) != 0x90 || body.data[1] != WIRE_SNAPSHOT) return false;
    size_t offset = 2;
    int64_t numbers[2];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        msgpack_object value;
        orr_error ignored;
        if (!unpack_next(&self->unpacker, body.data, body.size, &offset, &value, &ignored)) return false;
        if (!unpack_int(&value, 0, ORR_INT_MAX, &numbers[i])) return false;
    }
    self->newest_tick = numbers[0];
    self->input_seq = (uint32_t)numbers[1];
    return true;
}

static bool take_snapshot(orrc_client *self, const msgpack_object *snapshot, double now_s, orr_error *error) {
    const mirror_state *state = mirror_read(self->mirror);
    self->newest_tick = state->tick;
    self->input_seq = state->input_seq;
    backlog_add_snapshot(&self->backlog, state);
    uses_hear(&self->uses, state);
    playhead_note_snapshot(&self->playhead, state->tick, now_s);
    return predictor_hear(&self->predictor, state, unpack_item(snapshot, 9), now_s, error) ||
           FAIL_AT(error, "snapshot");
}

bool client_take(orrc_client *self, byte_span body, double now_s, wire_type *type, orr_error *error) {
    if (!self->mirror && peek_snapshot(self, body)) {
        *type = WIRE_SNAPSHOT;
        return true;
    }
    msgpack_object message;
    if (!wire_open(&self->unpacker, body, type, &message, error)) return false;
    if (*type == WIRE_WELCOME || *type == WIRE_RESET) backlog_clear(&self->backlog, false);
    if (self->mirror && !mirror_take(self->mirror, *type, &message, error)) return false;
    const msgpack_object *second = unpack_item(&message, 1);
    if (*type == WIRE_WELCOME) take_welcome(self, second, now_s);
    if (*type == WIRE_PING) take_ping(self, second, now_s);
    int64_t receipt;
    if (*type == WIRE_RECEIPT && unpack_int(second, 1, ORR_INT_MAX, &receipt))
        wire_write_receipt(&self->unsent, receipt);
    if (*type == WIRE_RESET) restart_time(self);
    if (*type == WIRE_ERROR && wire_read_error(&message).fatal) self->problem = wire_read_error(&message);
    if (*type == WIRE_ROOMS) take_rooms(self, second);
    if (!self->mirror) return true;
    const mirror_state *state = mirror_read(self->mirror);
    client_hear_of_playback(self, *type);
    if (*type == WIRE_CHAT) take_chat(self, second);
    if (*type == WIRE_MESSAGE) backlog_add_notice(&self->backlog, state->message, false);
    if (*type == WIRE_ERROR && !state->error.fatal) backlog_add_notice(&self->backlog, state->error.message, true);
    if (*type == WIRE_OVERVIEW) take_overview(self, second);
    if (*type == WIRE_FILE) {
        files_take_piece(self->files, &message, now_s);
        files_ask(self->files, now_s, &self->unsent);
    }
    if (*type == WIRE_PLAYBACK) keep_pace(self);
    return *type != WIRE_SNAPSHOT || take_snapshot(self, &message, now_s, error);
}

bool orrc_receive(orrc_client *client, const void *bytes, size_t size, double now_s) {
    for (byte_span unread = {bytes, size}; unread.size > 0 && !*client->problem.code;) {
        byte_span body = unread;
        orr_error error;
        wire_type type;
        frame_result result = client->unframed ? FRAME_READY : frame_read(&client->reader, &unread, &body, &error);
        if (client->unframed) unread.size = 0;
        if (body.size > FRAME_TO_CLIENT_MAX && client->unframed) {
            result = FRAME_TOO_LARGE;
            error_set(&error, "a message of %zu bytes is over the limit of %d", body.size, FRAME_TO_CLIENT_MAX);
        }
        if (result == FRAME_INCOMPLETE) break;
        if (result != FRAME_READY || !client_take(client, body, now_s, &type, &error))
            client->problem = wire_error_new("bad_server", "cannot understand the server: %s", error.message);
    }
    if (*client->problem.code) orrc_disconnect(client);
    return !*client->problem.code;
}

/* ---- How it is going ---- */

double orrc_tunable(const orrc_client *client, const char *key, double fallback) {
    return mirror_tunable(client->mirror, key, fallback);
}

orrc_status orrc_read_status(const orrc_client *client) {
    const predictor *predictor = &client->predictor;
    return (orrc_status){
        .joined = client->joined,
        .welcomes = client->welcomes,
        .mistake = client->mirror ? mirror_read(client->mirror)->mistake : "",
        .room = client->hello.room,
        .ship = client->ship,
        .ship_replaced = client->ship_replaced,
        .token = client->hello.token,
        .guest = client->hello.guest,
        .error_code = client->problem.code,
        .error_message = client->problem.message,
        .retry = client->problem.retry,
        .round_trip_s = client->round_trip_s,
        .ahead_s = client->playhead.started ? (client->tick - (double)client->newest_tick) / predictor->tick_rate : 0,
        .lead = predictor->lead,
        .correction = predictor->correction,
        .inputs_timed = predictor->inputs_timed,
        .inputs_late = predictor->inputs_late,
        .confirmed = {predictor->own.x, predictor->own.y, predictor->own.vx, predictor->own.vy, predictor->own.heading},
    };
}
