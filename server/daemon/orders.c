#include "server/daemon/orders.h"

#include <inttypes.h>
#include <stdio.h>

#include "proto/json/nearest.h"
#include "server/daemon/reloader.h"
#include "server/daemon/reports.h"
#include "server/daemon/rooms.h"
#include "server/room/players.h"

static bool given(orr_value value) {
    return value.type != ORR_NONE;
}

static bool order_create(request *asked) {
    const char *name = given(asked->values[0]) ? asked->values[0].text : asked->room_name;
    orr_error error;
    if (!name) return request_fail(asked, "create needs name");
    if (!settings_check_room_name(name, &error)) return request_fail(asked, "%s", error.message);
    room_parts parts = rooms_parts(name, ROOM_ORDERED);
    if (given(asked->values[1])) parts.recipe.own_bots = asked->values[1].integer;
    const json_node *config = json_member(asked->object, "config");
    if (config && !json_read_config(config, NULL, &parts.recipe.own, &asked->problems)) {
        room_parts_free(&parts);
        return false;
    }
    if (!rooms_create(asked->service, &parts, &error)) return request_fail(asked, "%s", error.message);
    json_text(&asked->json, "room", name);
    return true;
}

/* It takes no default, so that a slip cannot end the main match. */
static bool order_close(request *asked) {
    const char *name = given(asked->values[0]) ? asked->values[0].text : asked->room_name;
    if (!name || !name[0]) return request_fail(asked, "close needs name");
    room *closing = rooms_find(asked->service, name);
    if (!closing) return request_fail(asked, "there is no room '%s'", name);
    if (closing->replay) return request_fail(asked, "a replay ends with its server; use stop");
    wire_error reason = wire_error_new("room_closed", "the operator closed this room");
    rooms_close(asked->service, closing, &reason, true);
    return true;
}

/* By the first two fields: a ship, or a client. */
static member *find_member(request *asked) {
    const audience *people = &asked->room->audience;
    orr_value ship = asked->values[0], client = asked->values[1];
    if (given(ship) == given(client)) {
        (void)request_fail(asked, "name either a ship or a client");
        return NULL;
    }
    for (size_t i = 0; i < people->count; i++) {
        member *person = people->members[i];
        if (given(ship) ? person->ship == ship.integer
                        : person->session && person->session->id == (uint64_t)client.integer)
            return person;
    }
    if (given(ship))
        (void)request_fail(asked, "no client flies ship %" PRId64 " in room '%s'", ship.integer, asked->room->name);
    else
        (void)request_fail(asked, "there is no client %" PRId64 " in room '%s'", client.integer, asked->room->name);
    return NULL;
}

static bool order_kick(request *asked) {
    member *person = find_member(asked);
    if (!person) return false;
    orr_value why = asked->values[2];
    wire_error reason = wire_error_new("kicked", "%s", given(why) ? why.text : "the operator removed you");
    if (person->role == MEMBER_SPECTATOR)
        audience_remove(&asked->room->audience, person, &reason);
    else if (person->role == MEMBER_PLAYER)
        players_dismiss(&asked->room->match, person, &reason);
    else
        audience_disconnect(person, &reason); /* Its ship will leave for want of a seat. */
    return true;
}

static bool order_message(request *asked) {
    const json_node *text = json_member(asked->object, "text");
    if (!json_expect(text, JSON_TEXT, "text", &asked->problems)) return false;
    if (strlen(text->text) >= WIRE_TEXT_SIZE) return request_fail(asked, "text is over %d bytes", WIRE_TEXT_SIZE - 1);
    audience *people = &asked->room->audience;
    int64_t sent = 0;
    if (given(asked->values[0]) || given(asked->values[1])) {
        member *person = find_member(asked);
        if (!person) return false;
        sent = audience_tell(people, person, text->text);
    } else {
        for (size_t i = 0; i < people->count; i++) sent += audience_tell(people, people->members[i], text->text);
    }
    json_int(&asked->json, "sent", sent);
    return true;
}

/* The reply waits until the room has done it. */
static bool drive(request *asked, wire_control control) {
    room_control(asked->room, &control);
    json_int(&asked->json, "tick", orr_world_tick(room_world(asked->room)));
    if (!room_busy(asked->room)) return true;
    caller_owe(asked->caller, asked->room, asked->ref);
    asked->caller->awaits_steps = true;
    return true;
}

static bool order_pause(request *asked) {
    return drive(asked, (wire_control){.has_paused = true, .paused = true});
}

static bool order_resume(request *asked) {
    return drive(asked, (wire_control){.has_paused = true, .paused = false});
}

static bool order_step(request *asked) {
    int64_t ticks = given(asked->values[0]) ? asked->values[0].integer : 1;
    if (ticks < 1 && !asked->room->replay) return request_fail(asked, "a live room can only step forwards");
    return drive(asked, (wire_control){.step = ticks});
}

static bool order_seek(request *asked) {
    return drive(asked, (wire_control){.has_seek = true, .seek = asked->values[0].integer});
}

static bool order_speed(request *asked) {
    return drive(asked, (wire_control){.has_speed = true, .speed = asked->values[0].real});
}

static bool order_bots(request *asked) {
    room_set_bots(asked->room, asked->values[0].integer);
    return true;
}

/* Whoever names a room expects the others to be spared. */
static bool check_no_room(request *asked, const char *name, const char *advice) {
    if (!asked->room_name || !asked->room_name[0]) return true;
    return request_fail(asked, "%s acts on the whole server, so it takes no room%s", name, advice);
}

static bool order_reload(request *asked) {
    if (!check_no_room(asked, "reload", "")) return false;
    caller_owe(asked->caller, NULL, asked->ref);
    asked->caller->awaited_reload = reloader_ask(asked->service);
    return true;
}

static bool add_event(request *asked, const json_node *name, uint64_t *events) {
    if (!json_expect(name, JSON_TEXT, "an event's name", &asked->problems)) return false;
    nearest search = {.wanted = name->text};
    for (unsigned event = 0; event <= NOTICE_ROOM_CLOSED; event++) {
        const char *known = caller_event_name(event);
        if (!known) continue;
        if (strcmp(known, name->text) == 0) {
            *events |= UINT64_C(1) << event;
            return true;
        }
        nearest_offer(&search, known);
    }
    return request_fail(asked, "unknown event '%s'%s", name->text, search.hint);
}

static bool order_subscribe(request *asked) {
    bool every_room = asked->room_name && strcmp(asked->room_name, "*") == 0;
    if (!every_room && !asked->room)
        return request_fail(asked, "there is no room '%s'",
                            asked->room_name ? asked->room_name : asked->service->default_room);
    const json_node *names = json_member(asked->object, "events");
    uint64_t events = names ? 0 : UINT64_MAX;
    if (names && !json_expect(names, JSON_ARRAY, "events", &asked->problems)) return false;
    for (const json_node *name = names ? names->first : NULL; name; name = name->next)
        if (!add_event(asked, name, &events)) return false;
    asked->caller->events = events;
    snprintf(asked->caller->event_room, ORR_NAME_SIZE, "%s", every_room ? "" : asked->room->name);
    if (!every_room) json_int(&asked->json, "tick", orr_world_tick(room_world(asked->room)));
    return true;
}

static bool order_stop(request *asked) {
    if (!check_no_room(asked, "stop", "; use close or pause for one")) return false;
    service_stop(asked->service, "the operator's order");
    return true;
}

#define WHOLE(key, least, most, ...) \
    { .name = (key), .type = ORR_INT, .min = (double)(least), .max = (double)(most), __VA_ARGS__ }
#define TEXT(key, size) \
    { .name = (key), .type = ORR_TEXT, .length_max = (size)-1 }
#define SHIP_OR_CLIENT WHOLE("ship", 1, ORR_INT_MAX, ), WHOLE("client", 1, ORR_INT_MAX, )

static const order table[] = {
    {"status", ORDER_SERVER, report_status, "The server's addresses, clients and rooms."},
    {"rooms", ORDER_SERVER, report_rooms, "Every open room."},
    {"players", ORDER_ROOM, report_players, "The room's ships and spectators."},
    {"dump", ORDER_ROOM, report_dump, "The room's whole state."},
    {"config", ORDER_ROOM, report_config, "The config that the room runs under now."},
    {"create",
     ORDER_SERVER,
     order_create,
     "Opens a room, with tunables of its own.",
     {TEXT("name", ORR_NAME_SIZE), WHOLE("bots", 0, CREW_SIZE_MAX, ), {.name = "config", .type = ORR_ANY}}},
    {"close", ORDER_SERVER, order_close, "Ends a room and its log.", {TEXT("name", ORR_NAME_SIZE)}},
    {"kick",
     ORDER_ROOM,
     order_kick,
     "Disconnects a client and removes its ship.",
     {SHIP_OR_CLIENT, TEXT("reason", 257)}},
    {"bots",
     ORDER_LIVE_ROOM,
     order_bots,
     "Sets how many bots play.",
     {WHOLE("count", 0, CREW_SIZE_MAX, .required = true)}},
    {"pause", ORDER_ROOM, order_pause, "Stops the room's time."},
    {"step", ORDER_ROOM, order_step, "Pauses, and runs this many ticks, or one.", {WHOLE("ticks", -1e9, 1e9, )}},
    {"resume", ORDER_ROOM, order_resume, "Starts the room's time again."},
    {"seek",
     ORDER_REPLAY,
     order_seek,
     "Takes a replay to this tick.",
     {WHOLE("tick", 0, ORR_INT_MAX, .required = true)}},
    {"speed",
     ORDER_REPLAY,
     order_speed,
     "Plays a replay at this many times real time.",
     {{.name = "factor", .type = ORR_REAL, .min = WIRE_SPEED_MIN, .max = WIRE_SPEED_MAX, .required = true}}},
    {"message",
     ORDER_ROOM,
     order_message,
     "Sends text to one client, or to all.",
     {SHIP_OR_CLIENT, {.name = "text", .type = ORR_ANY, .required = true}}},
    {"subscribe",
     ORDER_SERVER,
     order_subscribe,
     "Follows the room's events: all, or those named.",
     {{.name = "events", .type = ORR_ANY}}},
    {"reload", ORDER_SERVER, order_reload, "Reads the config again, as SIGHUP does."},
    {"stop", ORDER_SERVER, order_stop, "Stops the server cleanly, as SIGTERM does."},
};

const order *order_at(size_t index) {
    return index < COUNT_OF(table) ? &table[index] : NULL;
}

const order *order_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(table[i].name, name) == 0) return &table[i];
    return NULL;
}
