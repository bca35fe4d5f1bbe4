/* A log holds commands and not events, so they are found by playing it, from the keyframe before the first wanted. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/nearest.h"
#include "base/text.h"
#include "host/player_name.h"
#include "proto/json/value.h"
#include "server/tools/cli/log_tools.h"
#include "server/tools/cli/world_options.h"
#include "server/tools/logs/log_stats.h"

typedef struct listing {
    timeline log;
    int64_t from, to;
    bool *hidden_types; /* By orr_event_type. */
    const char *ship;   /* As given, or NULL for any. */
    int64_t ship_id;    /* 0 if that is a name. */
    bool json;
    size_t listed;
} listing;

static size_t event_type_count(void) {
    orr_event_type type = 0;
    while (orr_event_schema(type)) type++;
    return type;
}

static bool show_type(const arguments *arguments, listing *self, const char *name) {
    buffer known = {0};
    const orr_schema *schema;
    orr_event_type type = 0;
    for (; (schema = orr_event_schema(type)) && strcasecmp(schema->name, name) != 0; type++)
        buffer_format(&known, "%s%s", type ? ", " : "", schema->name);
    if (schema)
        self->hidden_types[type] = false;
    else
        cli_fail(arguments, EXIT_BAD_INPUT, "--event is '%s'; choose from %s", name, buffer_text(&known));
    buffer_free(&known);
    return schema;
}

static bool read_types(const arguments *arguments, listing *self) {
    memset(self->hidden_types, flag_given(arguments, "event"), event_type_count() * sizeof *self->hidden_types);
    bool known = true;
    const char *given;
    for (size_t i = 0; known && (given = flag_nth(arguments, "event", i)); i++) {
        char *list = mem_text(given), *rest = list;
        while (known && rest) known = show_type(arguments, self, strsep(&rest, ","));
        free(list);
    }
    return known;
}

static int64_t ship_id_in(const char *text) {
    return text && !text[strspn(text, "0123456789")] ? strtoll(text, NULL, 10) : 0;
}

/* "" if the event has no such text. */
static const char *text_in(const orr_event *event, const char *name) {
    const orr_field *field = orr_schema_find(orr_event_schema(event->type), name);
    return field && field->type == ORR_TEXT ? orr_event_get(event, field).text : "";
}

/* The ship that this field of the event names, or 0. */
static int64_t ship_in(const orr_event *event, const orr_field *field) {
    static const char *const names[] = {"ship", "shooter", "killer", "winner"};
    bool is_ship = strcmp(field->name, "target") == 0 && strcmp(text_in(event, "part"), "ship") == 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) is_ship |= strcmp(field->name, names[i]) == 0;
    return is_ship && field->type == ORR_INT ? orr_event_get(event, field).integer : 0;
}

static bool is_wanted_ship(const listing *self, int64_t id, const char *name) {
    return self->ship_id ? id == self->ship_id : player_name_matches(name, self->ship);
}

static bool is_wanted(const listing *self, const orr_world *world, const orr_event *event) {
    if (self->hidden_types[event->type]) return false;
    const orr_field *field;
    for (size_t i = 0; self->ship && (field = orr_schema_field(orr_event_schema(event->type), i)); i++) {
        int64_t id = ship_in(event, field);
        orr_entity ship;
        /* A ship that has just left is named only by the event. */
        if (id && is_wanted_ship(self, id, orr_world_ship(world, id, &ship) ? ship.ship.name : text_in(event, "name")))
            return true;
    }
    return !self->ship;
}

static void describe_field(const orr_world *world, const orr_event *event, const orr_field *field, buffer *line) {
    orr_value value = orr_event_get(event, field);
    if (value.type == ORR_TABLE && value.count == 0) return;
    buffer_format(line, " %s=", field->name);
    if (value.type == ORR_REAL)
        buffer_format(line, "%.6g", value.real);
    else if (value.type == ORR_TEXT && field->choices)
        buffer_append_text(line, value.text);
    else
        json_write_value(&(json_writer){.out = line}, NULL, value);
    orr_entity ship;
    if (!*text_in(event, "name") && orr_world_ship(world, ship_in(event, field), &ship) && *ship.ship.name) {
        buffer_append_text(line, " (");
        text_append_printable(line, ship.ship.name);
        buffer_append_text(line, ")");
    }
}

static void print_event(const listing *self, const orr_world *world, const orr_event *event, buffer *line) {
    if (self->json) {
        json_writer json = {.out = line};
        json_begin_object(&json, NULL);
        json_write_event(&json, event);
        json_end_object(&json);
    } else {
        char time[TIMELINE_TEXT_SIZE];
        const orr_schema *schema = orr_event_schema(event->type);
        buffer_format(line, "%8s %7" PRId64 "  %-15s", timeline_format(self->log, event->tick, time), event->tick,
                      schema->name);
        const orr_field *field;
        for (size_t i = 0; (field = orr_schema_field(schema, i)); i++) describe_field(world, event, field, line);
    }
    buffer_append_text(line, "\n");
    cli_print(line);
}

/* Goes on past a divergence, and reports the first. */
static replay_status list(listing *self, replayer *replayer, orr_error *error) {
    replay_status worst = replay_seek(replayer, self->from, error);
    buffer line = {0};
    while (worst != REPLAY_FAILED && orr_world_tick(replay_world(replayer)) <= self->to && !ferror(stdout)) {
        orr_error why;
        replay_status status = replay_step(replayer, &why);
        if (status == REPLAY_END) break;
        if (status > worst) {
            worst = status;
            *error = why;
        }
        if (status == REPLAY_FAILED) break;
        const orr_world *world = replay_world(replayer);
        orr_events events = orr_world_events(world);
        for (const orr_event *event = events.items; events.count && event < events.items + events.count; event++) {
            if (!is_wanted(self, world, event)) continue;
            print_event(self, world, event, &line);
            self->listed++;
        }
    }
    buffer_free(&line);
    return worst;
}

/* A misspelt name must not pass for a ship to which nothing happened. */
static exit_code check_ship(const arguments *arguments, const listing *self, const replay_log *log) {
    log_stats *stats = mem_alloc(1, sizeof *stats);
    bool known = !log_stats_read(log, stats, &(orr_error){0}) || stats->player_count == LOG_STATS_SHIPS_MAX;
    nearest search = {.wanted = self->ship};
    for (size_t i = 0; i < stats->player_count; i++) {
        known |= is_wanted_ship(self, stats->players[i].ship, stats->players[i].name);
        if (!self->ship_id) nearest_offer(&search, stats->players[i].name);
    }
    if (!known)
        cli_fail(arguments, EXIT_BAD_INPUT, "%s has no ship '%s'%s", log->path, self->ship,
                 *search.hint ? search.hint : "; 'orrery log info' lists its ships");
    free(stats);
    return known ? EXIT_OK : EXIT_BAD_INPUT;
}

static exit_code list_log(const arguments *arguments, listing *self, const replay_log *log) {
    self->log = log_timeline(log);
    if (!flag_stretch(arguments, "from", self->log, &self->from, &self->to)) return EXIT_BAD_INPUT;
    replayer *replayer = replay_attach(log);
    orr_error error;
    replay_status status = list(self, replayer, &error);
    replay_close(replayer);
    if (status != REPLAY_OK)
        return cli_fail(arguments, replay_exit_code(status), "%s%s", error.message,
                        status == REPLAY_DIVERGED ? "; from there on, these are the events of this build" : "");
    return self->ship && self->listed == 0 ? check_ship(arguments, self, log) : EXIT_OK;
}

static exit_code run(const arguments *arguments) {
    listing self = {
        .hidden_types = mem_alloc(event_type_count(), sizeof *self.hidden_types),
        .ship = flag_text(arguments, "ship"),
        .ship_id = ship_id_in(flag_text(arguments, "ship")),
        .json = flag_given(arguments, "json"),
    };
    replay_log *log = read_types(arguments, &self) ? open_log(arguments, arguments->operands[0], REPLAY_INTACT) : NULL;
    exit_code code = log ? list_log(arguments, &self, log) : EXIT_BAD_INPUT;
    replay_log_close(log);
    free(self.hidden_types);
    return code;
}

static void suggest_types(const suggestions *offer) {
    const orr_schema *schema;
    for (orr_event_type type = 0; (schema = orr_event_schema(type)); type++)
        cli_suggest(offer, schema->name, schema->doc);
}

const cli_command log_events_command = {
    .name = "events",
    .summary = "List what happened in a log.",
    .operands = "LOG",
    .operands_min = 1,
    .operands_max = 1,
    .flags =
        (const flag[]){
            {"ship", "ID|NAME", "Only the events that this ship took part in."},
            {"event", "TYPE", "Only this type, such as death. May be repeated.", .repeats = true,
             .suggest = suggest_types},
            {"from", "TICK", "Start at this tick, or at a time such as 2:50 (default: the first)."},
            {"to", "TICK", "End with this tick or time (default: the last)."},
            {"json", NULL, "Print each event as a line of JSON, as 'orrery run --events' does."},
            {0},
        },
    .run = run,
};
