/* The config's "server" section: how the daemon runs, as opposed to what its worlds compute. None of it is logged or
 * hashed. A row marked ORR_LIVE follows a reload; one marked ORR_FIXED needs a restart. */
#pragma once

#include "sim/orrery.h"

#define SERVER_ADDRESS_SIZE 272
#define SERVER_PATH_SIZE 1024
#define SERVER_CHOICE_SIZE 16

/* A plain value: copy it by assignment. The table in server_table.c documents each member. */
typedef struct server_settings {
    char listen[SERVER_ADDRESS_SIZE], http[SERVER_ADDRESS_SIZE], metrics[SERVER_ADDRESS_SIZE];
    char data[SERVER_PATH_SIZE];
    char origins[SERVER_PATH_SIZE];

    char default_room[ORR_NAME_SIZE];
    int64_t rooms_max, rooms_on_join;
    double room_idle_s, grace_s;
    bool sleep_empty;
    char list_rooms[SERVER_CHOICE_SIZE];

    char join_access[SERVER_CHOICE_SIZE], spectate_access[SERVER_CHOICE_SIZE];
    char password_file[SERVER_PATH_SIZE], spectator_password_file[SERVER_PATH_SIZE], ticket_key_file[SERVER_PATH_SIZE];
    bool one_seat_per_user;

    int64_t address_connections_max, address_seats_max, address_rooms_max, address_wrong_passwords_max;
    char trusted_proxies[SERVER_PATH_SIZE];

    int64_t clients_max, http_connections_max, spectators_max;
    int64_t message_rate_max, backlog_bytes_max;
    double hello_timeout_s, frame_timeout_s, network_timeout_s, stall_timeout_s;
    int64_t control_connections_max, control_backlog_bytes_max;

    double keyframe_interval_s;
    int64_t rotate_bytes;
    double rotate_s;
    int64_t keep_files, keep_bytes;
    double keep_s;

    double health_timeout_s, agones_empty_s, agones_unjoined_s, agones_reservation_s;
    char log_level[SERVER_CHOICE_SIZE], log_format[SERVER_CHOICE_SIZE];
} server_settings;

/* Rows are named without the section: "listen". NULL past the end, or if there is none. */
const orr_field *server_setting_at(size_t index);
const orr_field *server_setting_find(const char *name);

server_settings server_settings_default(void);
/* `field` is one of the rows above. Text is borrowed from `settings`. */
orr_value server_settings_get(const server_settings *settings, const orr_field *field);
/* Checks and copies the value, or changes nothing. */
bool server_settings_set(server_settings *settings, const orr_field *field, orr_value value, orr_error *error);

/* Where `choice` stands in a list that ends with NULL; 0 if it is not there. */
size_t choice_index(const char *const *choices, const char *choice);
