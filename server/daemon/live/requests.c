#include "server/daemon/live/requests.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/utf8.h"
#include "host/clock.h"
#include "host/player_name.h"
#include "server/daemon/live/admission.h"
#include "server/daemon/ops/logger.h"

#define LINE_INTERVAL_S 2.0
#define BURST_LINES 5

static void decline(session *client, const char *reason) {
    wire_error error = wire_error_new("not_allowed", "%s", reason);
    error.fatal = false;
    session_fail(client, &error);
}

/* It waits for the next tick. The world would refuse the same things, but a paused room may never take that step. */
static bool take_answer(room_client *person, const wire_answer *answer, orr_error *error) {
    int64_t ship = person->ship;
    if (ship == 0) return FAIL(error, "only a player can answer a question");
    if (answer->ship != 0 && answer->ship != ship)
        return FAIL(error, "ship %" PRId64 " is not yours, so you cannot answer for it", answer->ship);
    orr_question open;
    if (!orr_world_question(person->room->world, ship, &open))
        return FAIL(error, "your ship has no question to answer");
    if (strcmp(answer->key, open.key) != 0)
        return FAIL(error, "your open question is \"%s\", not \"%s\"", open.key, answer->key);
    if (person->answer.choice != 0 || (answer->question != 0 && answer->question != open.id))
        return FAIL(error, "that question has already been answered");
    if (answer->choice < 1 || (size_t)answer->choice > open.choices.count)
        return FAIL(error, "choice is %" PRId64 "; \"%s\" has the choices 1 to %zu", answer->choice, open.key,
                    open.choices.count);
    person->answer = *answer;
    person->answer.ship = ship;
    return true;
}

/* A spectator may see what the game hides, so it could tell the players. */
static bool may_speak(const live_room *live, const room_client *person, bool to_team, orr_error *error) {
    orr_entity ship;
    if (!live || !orr_world_ship(live->room.world, person->ship, &ship)) return FAIL(error, "only players can chat");
    const char *allowed = orr_config_get(orr_world_config(live->room.world), "game.chat").text;
    if (strcmp(allowed, "off") == 0) return FAIL(error, "this game has no chat");
    if (strcmp(allowed, "team") == 0 && !to_team) return FAIL(error, "in this game you can speak only to your team");
    if (to_team && ship.ship.team == 0) return FAIL(error, "you are on no team");
    if (live->room.clients.playback.paused) return FAIL(error, "there is no chat while the game is paused");
    const ban *mute = bans_find(&live->mutes, person->user, person->session->address);
    if (!mute) mute = bans_find_guest(&live->mutes, person->guest);
    if (mute) *error = ban_explain(mute, "muted");
    return !mute;
}

static bool keeps_pace(room_client *person) {
    double now_s = clock_now_s(), paid_s = fmax(person->chat_paid_s, now_s) + LINE_INTERVAL_S;
    if (paid_s > now_s + (BURST_LINES + 0.5) * LINE_INTERVAL_S) return false;
    person->chat_paid_s = paid_s;
    return true;
}

/* Queues the line for the next step. The error is in words for the player. */
static bool take_speech(room_client *person, const wire_speech *speech, orr_error *error) {
    live_room *live = live_room_of(person->room);
    if (!may_speak(live, person, speech->to_team, error)) return false;
    orr_command speak = orr_command_new(ORR_CMD_SPEAK);
    size_t size = strlen(speech->text);
    if (size >= sizeof speak.speak.text)
        return FAIL(error, "that is too long; a line has up to %d bytes", ORR_CHAT_SIZE - 1);
    memcpy(speak.speak.text, speech->text, size);
    utf8_make_plain(speak.speak.text);
    if (player_name_is_blank(speak.speak.text)) return true;
    if (!keeps_pace(person)) return FAIL(error, "you are chatting too fast; wait a moment");
    speak.ship = person->ship;
    speak.speak.to_team = speech->to_team;
    speak.speak.pass_on = !live->mode.running || !mode_handles(live->mode.running, ORR_EVENT_SAY);
    command_queue_add(&live->queue, (queued_command){.command = speak});
    return true;
}

static void take_input(room_client *person, const wire_input *input) {
    const orr_world *world = person->room->world;
    int64_t second_ticks = input->stamped ? (int64_t)orr_config_number(orr_world_config(world), "world.tick_rate") : 0;
    person->has_played = true;
    input_schedule_add(&person->schedule, input, orr_world_tick(world), second_ticks, &person->inputs);
}

static void take_control(room_client *person, const wire_control *control) {
    if (!person->room->clients.playback.replay) {
        decline(person->session, "only a replay can be paused, stepped or sought by a client");
        return;
    }
    person->controls_unanswered++;
    person->room->methods->control(person->room, control);
}

void requests_take(void *context, session *client, const wire_request *request) {
    (void)context;
    room_client *person = client->owner;
    room *self = person->room;
    orr_error error;
    switch (request->type) {
    case WIRE_INPUT:
        if (person->role != ROLE_SPECTATOR) take_input(person, &request->input);
        break;
    case WIRE_CAMERA:
        if (person->subscriber) subscriber_set_camera(person->subscriber, &request->camera);
        self->stirred = true;
        break;
    case WIRE_PLAYBACK:
        take_control(person, &request->control);
        break;
    case WIRE_ANSWER:
        if (!take_answer(person, &request->answer, &error)) decline(client, error.message);
        break;
    case WIRE_CHAT:
        if (!take_speech(person, &request->speech, &error)) decline(client, error.message);
        break;
    case WIRE_LEAVE:
        admission_remove(person, NULL);
        session_close(client);
        break;
    case WIRE_ROOMS:
        decline(client, "ask for the rooms before the hello, or on another connection");
        break;
    case WIRE_MESSAGE:
        if (self->host->observer.heard) self->host->observer.heard(person, request->text);
        break;
    default:
        break;
    }
}

void requests_end(void *context, session *client, const wire_error *reason) {
    (void)context;
    room_client *person = client->owner;
    bool routine = !reason || strcmp(reason->code, "shutting_down") == 0;
    logger_write(routine ? LOGGER_DEBUG : LOGGER_INFO, person ? person->room->name : NULL,
                 "client %" PRIu64 " (%s) %s: %s", client->id, client->peer, reason ? reason->code : "gone",
                 reason ? reason->message : "it hung up");
    if (!person) return;
    person->room->stirred = true;
    if (person->role == ROLE_SPECTATOR)
        client_list_remove(&person->room->clients, person, NULL);
    else
        players_disconnect(person->players, person);
}
