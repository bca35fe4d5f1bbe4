#include "server/daemon/control/admin_commands.h"

#include <math.h>

#include "base/nearest.h"
#include "host/timeline.h"
#include "proto/json/notes.h"
#include "proto/json/value.h"
#include "server/daemon/control/events.h"
#include "server/daemon/control/moderation.h"
#include "server/daemon/control/reports.h"
#include "server/daemon/control/saved_data.h"
#include "server/daemon/directory.h"

static const char *name_of_room(const request *asked) {
    const char *name = request_text(asked, "name");
    return name ? name : asked->room_name;
}

static bool run_create(request *asked) {
    const char *name = name_of_room(asked);
    orr_error error;
    if (!name) return request_fail(asked, "create needs name");
    if (!settings_check_room_name(name, &error)) return request_fail(asked, "%s", error.message);
    room_parts parts = rooms_parts(name, ROOM_CREATED);
    rooms_respell(asked->rooms, parts.name);
    name = arena_text(&asked->memory, parts.name, strlen(parts.name));
    parts.config.own_bots = request_integer(asked, "bots", -1);
    parts.config.listed = request_value(asked, "listed").boolean;
    const json_node *config = json_member(asked->object, "config");
    const char *mode = request_text(asked, "mode");
    if ((config && !json_read_config(config, NULL, &parts.config.own, &asked->problems)) ||
        (mode && !room_config_choose_mode(&parts.config, mode, &asked->problems)) ||
        !room_config_load_content(&parts.config, asked->rooms->settings, parts.name, &asked->problems)) {
        room_parts_free(&parts);
        return false;
    }
    notes_on_overrides(&parts.config.own, &asked->notes);
    mode_choice_notes(&parts.config.own_mode, &asked->notes);
    if (!rooms_create(asked->rooms, &parts, &error)) return request_fail(asked, "%s", error.message);
    json_text(&asked->json, "room", name);
    return true;
}

/* It takes no default, so that a slip cannot end the main match. */
static bool run_close(request *asked) {
    const char *name = name_of_room(asked);
    if (!name || !name[0]) return request_fail(asked, "close needs name");
    asked->handle = rooms_find(asked->rooms, name);
    if (!asked->handle) return request_fail(asked, "there is no room '%s'", name);
    if (asked->rooms->replay_only) return request_fail(asked, "a replay ends with its server; use stop");
    wire_error reason = wire_error_new("room_closed", "the operator closed this room");
    rooms_keep_shut(asked->rooms, asked->handle->name);
    rooms_close(asked->handle, &reason, true);
    asked->awaits_close = asked->deferred = true;
    return true;
}

static void finish_driving(room *driven, void *data) {
    request *asked = *(request **)data;
    if (driven->closing) (void)request_fail(asked, "the room has closed");
    json_int(&asked->json, "tick", orr_world_tick(driven->world));
    request_finish(asked);
}

/* The reply waits until the room has done it. */
static bool drive(request *asked, wire_control control) {
    asked->room->methods->control(asked->room, &control);
    asked->room->hurried = asked->deferred = true;
    room_when_done(asked->room, finish_driving, &asked, sizeof(request *));
    return true;
}

static bool run_pause(request *asked) {
    return drive(asked, (wire_control){.has_paused = true, .paused = true});
}

static bool run_resume(request *asked) {
    return drive(asked, (wire_control){.has_paused = true, .paused = false});
}

static bool run_step(request *asked) {
    int64_t ticks = request_integer(asked, "ticks", 1);
    if (ticks < 1 && asked->live) return request_fail(asked, "a live room can only step forwards");
    return drive(asked, (wire_control){.step = ticks});
}

static bool run_seek(request *asked) {
    static const orr_field number = {.name = "tick", .type = ORR_INT, .max = (double)ORR_INT_MAX};
    const json_node *node = json_member(asked->object, "tick");
    const wire_playback *shown = &asked->room->clients.playback;
    timeline log = {shown->first_tick, shown->last_tick,
                    orr_config_number(orr_world_config(asked->room->world), "world.tick_rate")};
    orr_value tick;
    orr_error error;
    bool read = node->type == JSON_TEXT ? timeline_parse(log, node->text, &tick.integer, &error) ||
                                              request_fail(asked, "tick %s", error.message)
                                        : json_read_value(node, &number, "tick", NULL, &tick, &asked->problems);
    return read && drive(asked, (wire_control){.has_seek = true, .seek = tick.integer});
}

static bool run_speed(request *asked) {
    return drive(asked, (wire_control){.has_speed = true, .speed = request_value(asked, "factor").real});
}

static bool run_bots(request *asked) {
    live_set_bots(asked->live, request_value(asked, "count").integer);
    return true;
}

static bool run_reload(request *asked) {
    if (asked->rooms->stopping) return request_fail(asked, "the server is shutting down");
    asked->deferred = true;
    asked->awaited_reload = asked->client->host.reload(asked->client->host.context);
    return true;
}

static bool add_event(request *asked, const json_node *name, uint64_t *events) {
    if (!json_expect(name, JSON_TEXT, "an event's name", &asked->problems)) return false;
    nearest search = {.wanted = name->text};
    for (unsigned event = 0; event <= NOTICE_ROOM_CLOSED; event++) {
        const char *known = control_event_name(event);
        if (!known) continue;
        if (strcmp(known, name->text) == 0) {
            *events |= UINT64_C(1) << event;
            return true;
        }
        nearest_offer(&search, known);
    }
    return request_fail(asked, "unknown event '%s'%s", name->text, search.hint);
}

static void begin_subscription(request *asked) {
    control_client *client = asked->client;
    client->subscribed = client->subscribing;
    events_update_rooms(client->peers, asked->rooms);
}

static bool report_tick(request *asked) {
    json_int(&asked->json, "tick", orr_world_tick(asked->room->world));
    return true;
}

static bool run_subscribe(request *asked) {
    bool every_room = request_names_every_room(asked);
    if (!every_room && !request_check_room(asked)) return false;
    const json_node *names = json_member(asked->object, "events");
    subscription wanted = {.events = names ? 0 : UINT64_MAX};
    if (names && !json_expect(names, JSON_ARRAY, "events", &asked->problems)) return false;
    for (const json_node *name = names ? names->first : NULL; name; name = name->next)
        if (!add_event(asked, name, &wanted.events)) return false;
    if (!every_room) memcpy(wanted.room, asked->handle->name, sizeof wanted.room);
    asked->client->subscribing = wanted;
    if (every_room) {
        begin_subscription(asked);
        return true;
    }
    /* The reply goes by way of the room, so that the events that follow it are exactly those from its tick on. */
    events_update_rooms(asked->client->peers, asked->rooms);
    asked->returned = begin_subscription;
    request_run_in_room(asked, report_tick);
    return true;
}

static bool run_drain(request *asked) {
    orr_value seconds = request_value(asked, "seconds");
    rooms_drain(asked->rooms, seconds.type == ORR_NONE ? INFINITY : seconds.real);
    json_int(&asked->json, "players", (int64_t)rooms_player_count(asked->rooms));
    return true;
}

static bool run_stop(request *asked) {
    asked->client->host.stop(asked->client->host.context);
    return true;
}

#define WHOLE(key, least, most, ...) \
    { .name = (key), .type = ORR_INT, .min = (double)(least), .max = (double)(most), __VA_ARGS__ }
#define TEXT(key, size) \
    { .name = (key), .type = ORR_TEXT, .length_max = (size)-1 }
#define SHIP_OR_CLIENT WHOLE("ship", 1, ORR_INT_MAX, ), WHOLE("client", 1, ORR_INT_MAX, )
#define USER_OR_ADDRESS TEXT("user", ORR_USER_SIZE), TEXT("address", 64)
#define USER_OR_GUEST TEXT("user", ORR_USER_SIZE), TEXT("guest", ORR_USER_SIZE)

static const admin_command table[] = {
    {"status", SCOPE_SERVER, report_status, "The server's addresses, clients and rooms."},
    {"rooms", SCOPE_SERVER, report_rooms, "Every open room."},
    {"players", SCOPE_ROOM, report_players, "The room's ships and spectators."},
    {"dump", SCOPE_ROOM, report_dump, "The room's whole state."},
    {"config", SCOPE_ROOM, report_config, "The config that the room runs under now."},
    {"create",
     SCOPE_SERVER,
     run_create,
     "Opens a room, with tunables and a mode of its own. Only a listed one is shown to the public.",
     {TEXT("name", ORR_NAME_SIZE),
      WHOLE("bots", 0, BOTS_MAX, ),
      {.name = "config", .type = ORR_ANY},
      TEXT("mode", SERVER_PATH_SIZE),
      {.name = "listed", .type = ORR_BOOL, .max = 1}}},
    {"close", SCOPE_SERVER, run_close, "Ends a room and its log.", {TEXT("name", ORR_NAME_SIZE)}},
    {"kick",
     SCOPE_SERVER,
     moderation_kick,
     "Disconnects a client and removes its ship; or all of a user's, in every room unless one is named.",
     {SHIP_OR_CLIENT, TEXT("reason", BAN_REASON_SIZE), TEXT("user", ORR_USER_SIZE)}},
    {"ban",
     SCOPE_WHOLE_SERVER,
     moderation_ban,
     "Puts a user, or an address or range, out of the server and keeps them out, for this long or for good.",
     {USER_OR_ADDRESS, TEXT("reason", BAN_REASON_SIZE), WHOLE("seconds", 1, 1e10, )}},
    {"unban", SCOPE_WHOLE_SERVER, moderation_unban, "Lifts a ban.", {USER_OR_ADDRESS}},
    {"bans", SCOPE_SERVER, moderation_list_bans, "The bans in force."},
    {"mute",
     SCOPE_WHOLE_SERVER,
     moderation_mute,
     "Keeps a user, a guest, or an address or range, from chatting, for this long or for good.",
     {USER_OR_ADDRESS, TEXT("reason", BAN_REASON_SIZE), WHOLE("seconds", 1, 1e10, ), TEXT("guest", ORR_USER_SIZE)}},
    {"unmute", SCOPE_WHOLE_SERVER, moderation_unmute, "Lifts a mute.", {USER_OR_ADDRESS, TEXT("guest", ORR_USER_SIZE)}},
    {"mutes", SCOPE_SERVER, moderation_list_mutes, "The mutes in force."},
    {"saves",
     SCOPE_SERVER,
     saved_data_list,
     "Shows saved data: a user's or a guest's, a game's, or all. With --json, that is an export.",
     {USER_OR_GUEST, TEXT("game", GAME_ID_SIZE), WHOLE("after", 0, ORR_INT_MAX, )}},
    {"set_save",
     SCOPE_SERVER,
     saved_data_set,
     "Replaces a user's or a guest's saved data in one game, unless the version given is no newer.",
     {USER_OR_GUEST,
      {.name = "game", .type = ORR_TEXT, .length_min = 1, .length_max = GAME_ID_SIZE - 1, .required = true},
      {.name = "data", .type = ORR_TABLE, .required = true},
      WHOLE("version", 1, ORR_INT_MAX, )}},
    {"erase_save",
     SCOPE_SERVER,
     saved_data_erase,
     "Erases a user's or a guest's saved data, in one game or in all. Logs keep their copy.",
     {USER_OR_GUEST, TEXT("game", GAME_ID_SIZE)}},
    {"bots", SCOPE_LIVE_ROOM, run_bots, "Sets how many bots play.", {WHOLE("count", 0, BOTS_MAX, .required = true)}},
    {"pause", SCOPE_ROOM, run_pause, "Stops the room's time."},
    {"step", SCOPE_ROOM, run_step, "Pauses, and runs this many ticks, or one.", {WHOLE("ticks", -1e9, 1e9, )}},
    {"resume", SCOPE_ROOM, run_resume, "Starts the room's time again."},
    {"seek",
     SCOPE_REPLAY,
     run_seek,
     "Takes a replay to this tick, or to a time such as 2:50.",
     {{.name = "tick", .type = ORR_ANY, .required = true}}},
    {"speed",
     SCOPE_REPLAY,
     run_speed,
     "Plays a replay at this many times real time.",
     {{.name = "factor", .type = ORR_REAL, .min = WIRE_SPEED_MIN, .max = WIRE_SPEED_MAX, .required = true}}},
    {"message",
     SCOPE_SERVER,
     moderation_message,
     "Sends text to one client, or to all. The room \"*\" is every room.",
     {SHIP_OR_CLIENT, {.name = "text", .type = ORR_ANY, .required = true}}},
    {"subscribe",
     SCOPE_SERVER,
     run_subscribe,
     "Follows the room's events: all, or those named.",
     {{.name = "events", .type = ORR_ANY}}},
    {"reload", SCOPE_WHOLE_SERVER, run_reload, "Reads the config again, as SIGHUP does."},
    {"drain",
     SCOPE_WHOLE_SERVER,
     run_drain,
     "Admits nobody new, and stops the server once the rounds have ended, or after this long.",
     {{.name = "seconds", .type = ORR_REAL, .max = 1e9}}},
    {"stop", SCOPE_WHOLE_SERVER, run_stop, "Stops the server cleanly, as SIGTERM does."},
};

const admin_command *admin_command_at(size_t index) {
    return index < COUNT_OF(table) ? &table[index] : NULL;
}

const admin_command *admin_command_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(table[i].name, name) == 0) return &table[i];
    return NULL;
}
