#include "server/daemon/settings/server_table.h"

#include <string.h>

#include "base/memory.h"
#include "server/daemon/ops/logger.h"

typedef struct setting {
    orr_field field; /* First, so that a row's field leads back to the row. */
    size_t offset;
    const char *initial_text;
} setting;

#define MEMBER_SIZE(member) sizeof((server_settings *)0)->member
#define ROW(member, when, about, text, ...) \
    { {.name = #member, .doc = about, .timing = ORR_##when, __VA_ARGS__}, offsetof(server_settings, member), text }
#define NUMBER(member, kind, when, first, least, most, about) \
    ROW(member, when, about, NULL, .type = ORR_##kind, .initial = (first), .min = (least), .max = (most))
#define TEXT(member, when, first, about) \
    ROW(member, when, about, first, .type = ORR_TEXT, .length_max = MEMBER_SIZE(member) - 1)
#define CHOICE(member, when, list, index, about)                                                               \
    ROW(member, when, about, NULL, .type = ORR_TEXT, .length_max = MEMBER_SIZE(member) - 1, .choices = (list), \
        .initial = (index))

#define DAY_S 86400
#define MIB (1024.0 * 1024)

static const char *const access_rules[] = {"auto", "anyone", "password", "ticket", NULL};
static const char *const listing_rules[] = {"auto", "always", "never", NULL};

static const setting table[] = {
    TEXT(listen, FIXED, "127.0.0.1:7777",
         "Where game clients connect over TCP, as HOST:PORT. Port 0 picks a free one."),
    TEXT(http, FIXED, "127.0.0.1:7778", "Where the web page, WebSocket and /healthz are served, or \"off\"."),
    TEXT(metrics, FIXED, "off", "Where /metrics and /healthz are served, or \"off\"."),
    TEXT(data, FIXED, "", "The folder for logs and the control socket. Empty means $XDG_STATE_HOME/orrery."),
    TEXT(origins, LIVE, "", "Other origins whose pages may open a WebSocket, separated by commas; \"*\" for any."),

    TEXT(default_room, FIXED, "",
         "The room for clients and commands that name none. Empty means the first listed, or \"main\"."),
    NUMBER(rooms_max, INT, LIVE, 64, 1, 4096, "The most rooms open at once."),
    NUMBER(rooms_on_join, INT, LIVE, 0, 0, 4096, "How many rooms may exist because a player asked for a new name."),
    NUMBER(room_idle_s, REAL, LIVE, 300, 0, 365 * DAY_S,
           "A room that is not in the config closes after this long with no clients; 0 for never."),
    NUMBER(sleep_empty, BOOL, LIVE, 1, 0, 1,
           "Stop a room's time, and so its log, while nobody plays, watches, directs or subscribes to it."),
    NUMBER(grace_s, REAL, LIVE, 30, 0, DAY_S, "How long a ship waits for its player to reconnect."),
    CHOICE(list_rooms, LIVE, listing_rules, 0,
           "Whether to tell anybody who asks of the listed rooms. \"auto\" does so if anyone may watch."),

    CHOICE(join_access, LIVE, access_rules, 0,
           "Who may play. \"auto\" asks for the password or ticket key that is set, if any."),
    CHOICE(spectate_access, LIVE, access_rules, 0,
           "Who may watch. \"auto\" asks for the password or ticket key that is set, if any."),
    TEXT(password_file, LIVE, "", "A file that holds the password. Empty means $ORRERY_PASSWORD."),
    TEXT(spectator_password_file, LIVE, "",
         "A file that holds a password for watching only. Empty means $ORRERY_SPECTATOR_PASSWORD."),
    TEXT(ticket_key_file, LIVE, "", "A file that holds the HS256 key of tickets. Empty means $ORRERY_TICKET_KEY."),
    NUMBER(one_seat_per_user, BOOL, LIVE, 1, 0, 1,
           "A ticket's user has one ship, which their newest connection flies."),

    NUMBER(address_connections_max, INT, LIVE, 64, 0, 1e6,
           "The most game connections from one address; 0 for no limit."),
    NUMBER(address_seats_max, INT, LIVE, 16, 0, 1e6,
           "The most ships, flown or waiting, that one address may have; 0 for no limit."),
    NUMBER(address_rooms_max, INT, LIVE, 2, 0, 4096,
           "The most rooms that one address may have opened, up to half of rooms_on_join; 0 for no limit."),
    NUMBER(address_wrong_passwords_max, INT, LIVE, 10, 0, 1e6,
           "The most wrong passwords from one address in a minute; 0 for no limit."),
    TEXT(trusted_proxies, LIVE, "127.0.0.1, ::1",
         "Addresses or ranges, separated by commas, whose X-Forwarded-For header gives a client's address."),

    NUMBER(clients_max, INT, LIVE, 4096, 1, 1e6, "The most game connections; lowered to fit the descriptor limit."),
    NUMBER(http_connections_max, INT, FIXED, 64, 1, 65536, "The most HTTP connections that are not yet WebSockets."),
    NUMBER(spectators_max, INT, LIVE, 1024, 0, 1e6, "The most spectators in one room."),
    NUMBER(message_rate_max, INT, LIVE, 500, 1, 1e6,
           "Messages a second from one client, in bursts of ten seconds' worth."),
    NUMBER(backlog_bytes_max, INT, LIVE, 4 * MIB, 65536, 1024 * MIB, "The most unsent bytes held for one client."),
    NUMBER(hello_timeout_s, REAL, LIVE, 5, 0.1, 3600, "How long a new connection may take to say hello."),
    NUMBER(frame_timeout_s, REAL, LIVE, 10, 0.1, 3600, "How long a client may take over one frame."),
    NUMBER(network_timeout_s, REAL, LIVE, 5, 1, 3600, "How long a client's network may lose all that is sent."),
    NUMBER(stall_timeout_s, REAL, LIVE, 30, 0.1, 3600, "How long a client may take to read one snapshot."),
    NUMBER(control_connections_max, INT, FIXED, 32, 1, 4096, "The most connections to the control socket."),
    NUMBER(control_backlog_bytes_max, INT, LIVE, 4 * MIB, 4096, 1024 * MIB,
           "The most unread bytes held for a subscriber before its events are dropped."),

    NUMBER(keyframe_interval_s, REAL, LIVE, 60, 0.1, 3600, "Game time between a log's keyframes."),
    NUMBER(rotate_bytes, INT, LIVE, 256 * MIB, 0, 1e15,
           "A log that has grown this large is followed by a new one; 0 for never."),
    NUMBER(rotate_s, REAL, LIVE, DAY_S, 0, 365 * DAY_S, "A log this old is followed by a new one; 0 for never."),
    NUMBER(keep_files, INT, LIVE, 0, 0, 1e6, "Delete all but this many of each room's logs; 0 keeps them all."),
    NUMBER(keep_bytes, INT, LIVE, 0, 0, 1e15,
           "Delete a room's oldest logs once they total more than this; 0 keeps them all."),
    NUMBER(keep_s, REAL, LIVE, 0, 0, 3650 * DAY_S, "Delete logs that ended this long ago; 0 keeps them all."),

    NUMBER(health_timeout_s, REAL, LIVE, 2, 0.1, 3600,
           "The server is unhealthy once ticks have stopped for this long."),
    NUMBER(agones_empty_s, REAL, FIXED, 10, 0, DAY_S,
           "With --agones: shut down this long after an allocated match has emptied."),
    NUMBER(agones_unjoined_s, REAL, FIXED, 300, 0, DAY_S,
           "With --agones: shut down this long after allocation if nobody came."),
    NUMBER(agones_reservation_s, REAL, FIXED, 60, 0, DAY_S,
           "With --agones: give back an allocated place if its player has not come in this time."),
    CHOICE(log_level, LIVE, logger_level_names, 1, "The least severe messages to print."),
    CHOICE(log_format, LIVE, logger_format_names, 0, "Messages as lines of text or as JSON Lines."),
};

const orr_field *server_setting_at(size_t index) {
    return index < COUNT_OF(table) ? &table[index].field : NULL;
}

const orr_field *server_setting_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(table[i].field.name, name) == 0) return &table[i].field;
    return NULL;
}

static void store(server_settings *settings, const orr_field *field, orr_value value) {
    void *member = (char *)settings + ((const setting *)field)->offset;
    if (field->type == ORR_TEXT) {
        memmove(member, value.text, strlen(value.text) + 1);
        return;
    }
    if (field->type == ORR_BOOL) {
        *(bool *)member = value.boolean;
        return;
    }
    double number = value.type == ORR_INT ? (double)value.integer : value.real;
    if (field->type == ORR_INT)
        *(int64_t *)member = (int64_t)number;
    else
        *(double *)member = number;
}

static orr_value initial_value(const setting *row) {
    const orr_field *field = &row->field;
    if (field->type == ORR_BOOL) return (orr_value){.type = ORR_BOOL, .boolean = field->initial != 0};
    if (field->type != ORR_TEXT) return (orr_value){.type = ORR_REAL, .real = field->initial};
    const char *text = field->choices ? field->choices[(size_t)field->initial] : row->initial_text;
    return (orr_value){.type = ORR_TEXT, .text = text};
}

server_settings server_settings_default(void) {
    server_settings settings = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++) store(&settings, &table[i].field, initial_value(&table[i]));
    return settings;
}

orr_value server_settings_get(const server_settings *settings, const orr_field *field) {
    const void *member = (const char *)settings + ((const setting *)field)->offset;
    if (field->type == ORR_TEXT) return (orr_value){.type = ORR_TEXT, .text = member};
    if (field->type == ORR_BOOL) return (orr_value){.type = ORR_BOOL, .boolean = *(const bool *)member};
    if (field->type == ORR_INT) return (orr_value){.type = ORR_INT, .integer = *(const int64_t *)member};
    return (orr_value){.type = ORR_REAL, .real = *(const double *)member};
}

bool server_settings_set(server_settings *settings, const orr_field *field, orr_value value, orr_error *error) {
    if (!orr_field_check(field, value, error)) return false;
    store(settings, field, value);
    return true;
}

size_t choice_index(const char *const *choices, const char *choice) {
    for (size_t i = 0; choices[i]; i++)
        if (strcmp(choices[i], choice) == 0) return i;
    return 0;
}
