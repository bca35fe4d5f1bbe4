#include "server/daemon/live/requests.h"

#include <inttypes.h>

#include "base/error.h"
#include "server/daemon/live/admission.h"
#include "server/daemon/live/chat.h"
#include "server/daemon/ops/logger.h"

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
        if (!chat_accept(person, &request->speech, &error)) decline(client, error.message);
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
