#include "server/daemon/reports.h"

#include <math.h>
#include <unistd.h>

#include "proto/json/dump.h"
#include "proto/json/value.h"
#include "server/daemon/ports.h"

static double seconds_of(uint64_t duration_ns) {
    return round((double)duration_ns / 1e6) / 1e3;
}

static void write_room(json_writer *json, const room *open) {
    room_metrics figures = room_read_metrics(open);
    json_begin_object(json, NULL);
    json_text(json, "name", open->name);
    json_text(json, "origin", open->replay ? "replay" : room_origin_names[open->recipe.origin]);
    json_int(json, "tick", (int64_t)figures.tick);
    json_int(json, "round", orr_world_status(room_world(open)).round);
    json_bool(json, "paused", open->audience.playback.paused);
    json_int(json, "players", (int64_t)figures.players);
    json_int(json, "bots", (int64_t)figures.bots);
    json_int(json, "spectators", (int64_t)figures.spectators);
    json_bool(json, "recording", figures.recording);
    json_real(json, "lost_s", seconds_of(figures.lost_ns));
    if (open->replay) {
        json_real(json, "speed", open->audience.playback.speed);
        json_int(json, "first_tick", open->audience.playback.first_tick);
        json_int(json, "last_tick", open->audience.playback.last_tick);
    }
    json_end_object(json);
}

bool report_rooms(request *asked) {
    json_begin_array(&asked->json, "rooms");
    for (size_t i = 0; i < asked->service->room_count; i++) write_room(&asked->json, asked->service->rooms[i]);
    json_end_array(&asked->json);
    return true;
}

bool report_status(request *asked) {
    if (asked->room_name && !asked->room) return request_fail(asked, "there is no room '%s'", asked->room_name);
    const service *self = asked->service;
    json_writer *json = &asked->json;
    buffer reason = {0};
    json_text(json, "version", orr_version());
    json_int(json, "pid", getpid());
    json_real(json, "uptime_s", seconds_of(uv_hrtime() - self->started_ns));
    json_bool(json, "healthy", service_healthy(self, &reason));
    buffer_free(&reason);
    ports_write(self, json);
    json_text(json, "data", store_folder(self->store));
    json_int(json, "clients", (int64_t)self->hub->metrics.clients);
    json_int(json, "clients_max", (int64_t)hub_clients_max(self->hub));
    if (asked->room) {
        json_text(json, "room", asked->room->name);
        json_int(json, "tick", orr_world_tick(room_world(asked->room)));
        json_bool(json, "paused", asked->room->audience.playback.paused);
    }
    return report_rooms(asked);
}

static void write_connection(json_writer *json, const member *person) {
    const session *client = person ? person->session : NULL;
    if (client)
        json_int(json, "client", (int64_t)client->id);
    else
        json_null(json, "client");
    json_text(json, "transport", client ? client->transport->methods->name : NULL);
    json_text(json, "address", client ? client->transport->peer : NULL);
}

static void write_player(json_writer *json, const orr_entity *ship, const member *pilot) {
    json_begin_object(json, NULL);
    json_int(json, "ship", ship->id);
    json_text(json, "name", ship->ship.name);
    json_text(json, "user", ship->ship.user);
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
    const audience *people = &asked->room->audience;
    json_int(json, "tick", orr_world_tick(room_world(asked->room)));
    json_begin_array(json, "players");
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(room_world(asked->room), ORR_SHIP, slot, &ship); slot++)
        write_player(json, &ship, audience_pilot(people, ship.id));
    json_end_array(json);
    json_begin_array(json, "spectators");
    for (size_t i = 0; i < people->count; i++) {
        const member *person = people->members[i];
        if (person->role != MEMBER_SPECTATOR) continue;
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
    json_write_dump(&asked->json, "dump", room_world(asked->room));
    return true;
}

bool report_config(request *asked) {
    json_writer *json = &asked->json;
    json_begin_object(json, "config");
    json_write_config(json, orr_world_config(room_world(asked->room)));
    if (!asked->room->replay) json_int(json, "bots", (int64_t)crew_size(asked->room->match.crew));
    json_begin_object(json, "server");
    const orr_field *field;
    for (size_t i = 0; (field = server_setting_at(i)); i++)
        json_write_value(json, field->name, server_settings_get(&asked->service->settings.server, field));
    json_end_object(json);
    json_end_object(json);
    return true;
}
