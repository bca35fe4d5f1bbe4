#include "server/control/dispatch.h"

#include <inttypes.h>
#include <stdio.h>

#include "proto/json/nearest.h"
#include "proto/json/value.h"
#include "server/control/admin_commands.h"
#include "server/control/events.h"

/* World commands that one connection may put into one tick. */
#define IN_FLIGHT_MAX 4096

static const char *const envelope_keys[] = {"room", "ref", "tick", NULL};
static const orr_field tick_field = {.name = "tick", .type = ORR_INT, .max = (double)ORR_INT_MAX};

typedef enum outcome { REFUSED, WAITING, TAKEN } outcome;

static void read_ref(request *asked) {
    const json_node *ref = json_member(asked->object, "ref");
    if (!ref) return;
    buffer text = {0};
    json_write_node(&(json_writer){.out = &text}, NULL, ref);
    if (text.size < sizeof asked->ref)
        snprintf(asked->ref, sizeof asked->ref, "%s", buffer_text(&text));
    else
        (void)request_fail(asked, "ref is over the limit of %zu bytes", sizeof asked->ref - 1);
    buffer_free(&text);
}

static const char *read_text(request *asked, const char *key) {
    const json_node *node = json_member(asked->object, key);
    return node && json_expect(node, JSON_TEXT, key, &asked->problems) ? node->text : NULL;
}

static bool check_room(request *asked, admin_scope scope) {
    if (scope == SCOPE_SERVER) return true;
    const char *name = asked->room_name ? asked->room_name : asked->rooms->default_room;
    if (!asked->room) return request_fail(asked, "there is no room '%s'", name);
    if (scope == SCOPE_LIVE_ROOM && !asked->live) return request_fail(asked, "a replay cannot be changed");
    if (scope == SCOPE_REPLAY && asked->live) return request_fail(asked, "room '%s' is live, not a replay", name);
    return true;
}

static bool read_tick(request *asked, int64_t *tick) {
    int64_t now = orr_world_tick(asked->room->world);
    const json_node *node = json_member(asked->object, "tick");
    orr_value wanted = {.integer = now};
    if (node && !json_read_value(node, &tick_field, "tick", &asked->memory, &wanted, &asked->problems)) return false;
    *tick = wanted.integer;
    if (*tick >= now) return true;
    return request_fail(asked,
                        "tick %" PRId64 " has passed; the room is at %" PRId64 ". Leave \"tick\" out to apply it now",
                        *tick, now);
}

static void on_result(void *asker, const orr_result *result, int64_t tick) {
    control_client *self = asker;
    const char *ref = control_client_next_reply(self);
    if (!result->accepted) {
        control_client_refuse(self, ref, result->error.message);
        return;
    }
    reply_begin(&self->json, ref, true);
    json_int(&self->json, "tick", tick);
    if (result->id != 0) json_int(&self->json, "id", result->id);
    control_client_end_line(self);
}

static queued_command hand_over(request *asked, queued_command item) {
    item.memory = asked->memory;
    asked->memory = (arena){0};
    return item;
}

/* Kept in a scheduled command's own memory, because its client may be long gone. */
typedef struct scheduled_reply {
    const control_clients *subscribers;
    room *room;
    char ref[REQUEST_REF_SIZE];
} scheduled_reply;

static void on_scheduled_result(void *asker, const orr_result *result, int64_t tick) {
    const scheduled_reply *made = asker;
    if (result->accepted) return;
    live_log_refusal(made->room, result, tick);
    publish_refusal(made->subscribers, made->room, tick, made->ref, result->error.message);
}

/* Answered at once. Were the reply to wait, it would hold back the `resume` that lets its tick come. */
static outcome schedule(request *asked, queued_command item) {
    control_client *self = asked->client;
    if (self->awaited_room) return WAITING;
    if (asked->live->queue.scheduled.count >= COMMAND_QUEUE_MAX) {
        (void)request_fail(asked, "the room has %d commands scheduled, which is the limit", COMMAND_QUEUE_MAX);
        return REFUSED;
    }
    scheduled_reply *made = arena_alloc(&asked->memory, 1, sizeof *made);
    *made = (scheduled_reply){.subscribers = self->peers, .room = asked->room};
    memcpy(made->ref, asked->ref, sizeof made->ref);
    item.answer = on_scheduled_result;
    item.asker = made;
    command_queue_schedule(&asked->live->queue, hand_over(asked, item));
    reply_begin(&self->json, asked->ref, true);
    json_int(&self->json, "tick", item.tick);
    json_bool(&self->json, "scheduled", true);
    control_client_end_line(self);
    return TAKEN;
}

static outcome take_world_command(request *asked) {
    control_client *self = asked->client;
    queued_command item = {.answer = on_result, .asker = self};
    if (!json_read_command(asked->object, envelope_keys, &asked->memory, &item.command, &asked->problems) ||
        !check_room(asked, SCOPE_LIVE_ROOM) || !read_tick(asked, &item.tick))
        return REFUSED;
    if (item.tick > orr_world_tick(asked->room->world)) return schedule(asked, item);
    command_queue *coming = &asked->live->queue;
    if (self->awaited_room && (self->awaited_room != asked->room || self->pending_count >= IN_FLIGHT_MAX))
        return WAITING;
    if (coming->due.count >= COMMAND_QUEUE_MAX) {
        if (!asked->room->clients.playback.paused) return WAITING;
        (void)request_fail(asked, "the room is paused with %d commands waiting; step or resume it", COMMAND_QUEUE_MAX);
        return REFUSED;
    }
    command_queue_add(coming, hand_over(asked, item));
    control_client_defer(self, asked->room, asked->ref);
    return TAKEN;
}

static bool read_fields(request *asked, const admin_command *kind) {
    const char *keys[ADMIN_FIELDS_MAX + 4] = {"cmd", "room", "ref"};
    for (size_t i = 0; i < ADMIN_FIELDS_MAX && kind->fields[i].name; i++) {
        const orr_field *field = &kind->fields[i];
        const json_node *node = json_member(asked->object, field->name);
        keys[3 + i] = field->name;
        if (!node && field->required) (void)request_fail(asked, "%s needs %s", kind->name, field->name);
        if (node && field->type != ORR_ANY)
            json_read_value(node, field, field->name, &asked->memory, &asked->values[i], &asked->problems);
    }
    json_expect_keys(asked->object, keys, &asked->problems);
    return asked->problems.count == 0;
}

static outcome take_admin_command(request *asked, const admin_command *kind) {
    control_client *self = asked->client;
    if (self->awaited_room) return WAITING;
    if (!read_fields(asked, kind) || !check_room(asked, kind->scope)) return REFUSED;
    /* The reply is written aside, because an admin command may also publish events to its own client. */
    buffer reply = {0};
    asked->json = (json_writer){.out = &reply};
    reply_begin(&asked->json, asked->ref, true);
    bool done = kind->run(asked);
    json_end_object(&asked->json);
    json_end_line(&asked->json);
    if (done && !control_client_blocked(self)) buffer_append(&self->out, reply.data, reply.size);
    buffer_free(&reply);
    return done ? TAKEN : REFUSED;
}

static outcome refuse_unknown(request *asked, const char *name) {
    nearest search = {.wanted = name};
    for (size_t i = 0; admin_command_at(i); i++) nearest_offer(&search, admin_command_at(i)->name);
    for (orr_command_type type = 0; orr_command_schema(type); type++)
        nearest_offer(&search, orr_command_schema(type)->name);
    (void)request_fail(asked, "unknown command '%s'%s", name, search.hint);
    return REFUSED;
}

static const char *hint_for_script_line(const json_node *line) {
    if (json_member(line, "expect")) return "; expectations are for `orrery test`";
    bool opens = json_member(line, "config") || json_member(line, "state") || json_member(line, "ticks");
    return opens ? "; a script's opening line is for `orrery run`" : "";
}

static outcome take(request *asked) {
    if (!asked->object || !json_expect(asked->object, JSON_OBJECT, "a request", &asked->problems)) return REFUSED;
    read_ref(asked);
    const char *name = read_text(asked, "cmd");
    asked->room_name = read_text(asked, "room");
    if (!name && asked->problems.count == 0)
        (void)request_fail(asked, "a request needs a \"cmd\"%s", hint_for_script_line(asked->object));
    if (!name || asked->problems.count > 0) return REFUSED;
    asked->room = rooms_find(asked->rooms, asked->room_name);
    asked->live = live_room_of(asked->room);
    orr_command_type type;
    if (orr_command_find(name, &type)) return take_world_command(asked);
    const admin_command *kind = admin_command_find(name);
    return kind ? take_admin_command(asked, kind) : refuse_unknown(asked, name);
}

bool request_is_blank(const uint8_t *line, size_t size) {
    size_t at = size >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < size && (line[at] == ' ' || line[at] == '\t' || line[at] == '\r')) at++;
    return at == size || (size - at >= 2 && memcmp(line + at, "//", 2) == 0);
}

bool request_take(control_client *self, const uint8_t *line, size_t size) {
    if (request_is_blank(line, size)) return true;
    if (control_client_blocked(self)) return false;
    arena tree = {0};
    request asked = {.rooms = self->host.rooms, .client = self};
    asked.object = json_parse(line, size, NULL, &tree, &asked.problems);
    outcome result = take(&asked);
    if (result == REFUSED && self->awaited_room) result = WAITING;
    if (result == REFUSED) control_client_refuse_all(self, asked.ref, &asked.problems);
    problems_free(&asked.problems);
    arena_free(&asked.memory);
    arena_free(&tree);
    return result != WAITING;
}

void request_finish_steps(control_client *self) {
    int64_t tick = orr_world_tick(self->awaited_room->world);
    reply_begin(&self->json, control_client_next_reply(self), true);
    json_int(&self->json, "tick", tick);
    control_client_end_line(self);
}

void request_finish_reload(control_client *self, size_t set_count, const problems *refusal) {
    const char *ref = control_client_next_reply(self);
    if (refusal->count > 0) {
        control_client_refuse_all(self, ref, refusal);
        return;
    }
    reply_begin(&self->json, ref, true);
    json_int(&self->json, "changed", (int64_t)set_count);
    control_client_end_line(self);
}
