#include "server/daemon/control/reports.h"

#include <math.h>

#include "proto/json/dump.h"
#include "server/daemon/room/playback.h"

static void write_room(json_writer *json, const room_handle *open) {
    room_summary summary = rooms_summary(open);
    const room_metrics *figures = &summary.metrics;
    json_begin_object(json, NULL);
    json_text(json, "name", open->name);
    json_text(json, "origin", summary.playback.replay ? "replay" : room_origin_names[open->origin]);
    json_int(json, "tick", (int64_t)figures->tick);
    json_int(json, "round", summary.round);
    json_bool(json, "paused", summary.playback.paused);
    json_int(json, "players", (int64_t)figures->players);
    json_int(json, "bots", (int64_t)figures->bots);
    json_int(json, "spectators", (int64_t)figures->spectators);
    json_bool(json, "recording", figures->recording);
    json_real(json, "lost_s", round((double)figures->lost_ns / 1e6) / 1e3);
    json_text(json, "mode", summary.mode[0] ? summary.mode : NULL);
    json_int(json, "mode_errors", (int64_t)figures->mode_errors);
    json_bool(json, "asleep", figures->asleep);
    json_bool(json, "healthy", rooms_is_ticking(open));
    if (summary.playback.replay) {
        json_real(json, "speed", summary.playback.speed);
        json_int(json, "first_tick", summary.playback.first_tick);
        json_int(json, "last_tick", summary.playback.last_tick);
    }
    json_end_object(json);
}

bool report_rooms(request *asked) {
    json_begin_array(&asked->json, "rooms");
    for (size_t i = 0; i < asked->rooms->open.count; i++) write_room(&asked->json, asked->rooms->open.items[i]);
    json_end_array(&asked->json);
    return true;
}

bool report_status(request *asked) {
    if (asked->room_name && !request_check_room(asked)) return false;
    json_writer *json = &asked->json;
    asked->client->host.write_status(asked->client->host.context, json);
    if (asked->handle) {
        room_summary summary = rooms_summary(asked->handle);
        json_text(json, "room", asked->handle->name);
        json_int(json, "tick", (int64_t)summary.metrics.tick);
        json_bool(json, "paused", summary.playback.paused);
    }
    return report_rooms(asked);
}

static void write_connection(json_writer *json, const room_client *person) {
    const session *client = person ? person->session : NULL;
    if (client)
        json_int(json, "client", (int64_t)client->id);
    else
        json_null(json, "client");
    json_text(json, "transport", client ? session_transport(client) : NULL);
    json_text(json, "address", client ? client->peer : NULL);
}

static void write_player(json_writer *json, const orr_entity *ship, const room_client *pilot) {
    json_begin_object(json, NULL);
    json_int(json, "ship", ship->id);
    json_text(json, "name", ship->ship.name);
    json_text(json, "user", ship->ship.user);
    json_text(json, "guest", pilot ? pilot->guest : "");
    json_bool(json, "bot", ship->ship.bot);
    json_bool(json, "away", pilot && !pilot->session);
    json_bool(json, "alive", ship->ship.alive);
    json_int(json, "level", ship->ship.level);
    json_int(json, "score", ship->ship.score);
    json_real(json, "x", round(ship->x));
    json_real(json, "y", round(ship->y));
    write_connection(json, pilot);
    json_end_object(json);
}

bool report_players(request *asked) {
    json_writer *json = &asked->json;
    const client_list *people = &asked->room->clients;
    json_int(json, "tick", orr_world_tick(asked->room->world));
    json_begin_array(json, "players");
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(asked->room->world, ORR_SHIP, slot, &ship); slot++)
        write_player(json, &ship, client_list_pilot(people, ship.id));
    json_end_array(json);
    json_begin_array(json, "spectators");
    for (size_t i = 0; i < people->count; i++) {
        const room_client *person = people->items[i];
        if (person->role != ROLE_SPECTATOR) continue;
        json_begin_object(json, NULL);
        json_text(json, "name", person->name);
        json_text(json, "user", person->user);
        write_connection(json, person);
        json_end_object(json);
    }
    json_end_array(json);
    return true;
}

bool report_dump(request *asked) {
    buffer mode = {0};
    if (!asked->live)
        playback_save_mode(asked->room, &mode);
    else if (asked->live->mode.running)
        mode_save(asked->live->mode.running, &mode);
    json_write_dump(&asked->json, "dump", asked->room->world, &mode);
    buffer_free(&mode);
    return true;
}

bool report_config(request *asked) {
    json_writer *json = &asked->json;
    json_begin_object(json, "config");
    const mode_code *mode = asked->live ? room_mode_code(&asked->live->mode) : NULL;
    const orr_config *whole = orr_world_config(asked->room->world);
    orr_config *config = asked->live ? mode_config_in_force(mode, whole) : orr_config_clone(whole);
    json_write_config(json, config);
    orr_config_destroy(config);
    if (asked->live) json_int(json, "bots", (int64_t)bots_wanted(asked->live->bots));
    if (mode) json_text(json, "mode", mode->given);
    settings_write_server(json, &asked->room->host->settings);
    json_end_object(json);
    return true;
}
