#include "server/daemon/request.h"

#include <inttypes.h>
#include <stdio.h>

#include "proto/json/nearest.h"
#include "proto/json/value.h"
#include "server/daemon/control.h"
#include "server/daemon/orders.h"
#include "server/daemon/rooms.h"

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

static bool check_room(request *asked, order_scope scope) {
    if (scope == ORDER_SERVER) return true;
    const char *name = asked->room_name ? asked->room_name : asked->service->default_room;
    if (!asked->room) return request_fail(asked, "there is no room '%s'", name);
    if (scope == ORDER_LIVE_ROOM && asked->room->replay) return request_fail(asked, "a replay cannot be changed");
    if (scope == ORDER_REPLAY && !asked->room->replay)
        return request_fail(asked, "room '%s' is live, not a replay", name);
    return true;
}

static bool read_tick(request *asked, int64_t *tick) {
    int64_t now = orr_world_tick(room_world(asked->room));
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
    caller *self = asker;
    const char *ref = caller_pay(self);
    if (!result->accepted) {
        caller_refuse(self, ref, result->error.message);
        return;
    }
    reply_begin(&self->json, ref, true);
    json_int(&self->json, "tick", tick);
    if (result->id != 0) json_int(&self->json, "id", result->id);
    caller_end_line(self);
}

static agenda_item hand_over(request *asked, agenda_item item) {
    item.memory = asked->memory;
    asked->memory = (arena){0};
    return item;
}

/* Kept in a scheduled command's own memory, because its caller may be long gone. */
typedef struct appointment {
    const service *service;
    room *room;
    char ref[CALLER_REF_SIZE];
} appointment;

static void on_scheduled_result(void *asker, const orr_result *result, int64_t tick) {
    const appointment *made = asker;
    if (result->accepted) return;
    room_log_refusal(made->room, result, tick);
    control_publish_refusal(made->service->control, made->room, tick, made->ref, result->error.message);
}

/* Answered at once. Were the reply to wait, it would hold back the `resume` that lets its tick come. */
static outcome schedule(request *asked, agenda_item item) {
    caller *self = asked->caller;
    if (self->debt_room) return WAITING;
    if (asked->room->match.schedule.count >= AGENDA_MAX) {
        (void)request_fail(asked, "the room has %d commands scheduled, which is the limit", AGENDA_MAX);
        return REFUSED;
    }
    appointment *made = arena_alloc(&asked->memory, 1, sizeof *made);
    *made = (appointment){.service = asked->service, .room = asked->room};
    memcpy(made->ref, asked->ref, sizeof made->ref);
    item.answer = on_scheduled_result;
    item.asker = made;
    agenda_add(&asked->room->match.schedule, hand_over(asked, item));
    reply_begin(&self->json, asked->ref, true);
    json_int(&self->json, "tick", item.tick);
    json_bool(&self->json, "scheduled", true);
    caller_end_line(self);
    return TAKEN;
}

static outcome take_command(request *asked) {
    caller *self = asked->caller;
    agenda_item item = {.answer = on_result, .asker = self};
    if (!json_read_command(asked->object, envelope_keys, &asked->memory, &item.command, &asked->problems) ||
        !check_room(asked, ORDER_LIVE_ROOM) || !read_tick(asked, &item.tick))
        return REFUSED;
    if (item.tick > orr_world_tick(room_world(asked->room))) return schedule(asked, item);
    agenda *coming = &asked->room->match.agenda;
    if (self->debt_room && (self->debt_room != asked->room || self->debt_count >= IN_FLIGHT_MAX)) return WAITING;
    if (coming->count >= AGENDA_MAX) {
        if (!asked->room->audience.playback.paused) return WAITING;
        (void)request_fail(asked, "the room is paused with %d commands waiting; step or resume it", AGENDA_MAX);
        return REFUSED;
    }
    agenda_add(coming, hand_over(asked, item));
    caller_owe(self, asked->room, asked->ref);
    return TAKEN;
}

static bool read_fields(request *asked, const order *kind) {
    const char *keys[ORDER_FIELDS_MAX + 4] = {"cmd", "room", "ref"};
    for (size_t i = 0; i < ORDER_FIELDS_MAX && kind->fields[i].name; i++) {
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

static outcome take_order(request *asked, const order *kind) {
    caller *self = asked->caller;
    if (self->debt_room) return WAITING;
    if (!read_fields(asked, kind) || !check_room(asked, kind->scope)) return REFUSED;
    /* The reply is written aside, because an order may also publish events to its own caller. */
    buffer reply = {0};
    asked->json = (json_writer){.out = &reply};
    reply_begin(&asked->json, asked->ref, true);
    bool done = kind->run(asked);
    json_end_object(&asked->json);
    json_end_line(&asked->json);
    if (done && !caller_awaits_order(self)) buffer_append(&self->out, reply.data, reply.size);
    buffer_free(&reply);
    return done ? TAKEN : REFUSED;
}

static outcome refuse_unknown(request *asked, const char *name) {
    nearest search = {.wanted = name};
    for (size_t i = 0; order_at(i); i++) nearest_offer(&search, order_at(i)->name);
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
    asked->room = rooms_find(asked->service, asked->room_name);
    orr_command_type type;
    if (orr_command_find(name, &type)) return take_command(asked);
    const order *kind = order_find(name);
    return kind ? take_order(asked, kind) : refuse_unknown(asked, name);
}

bool request_is_blank(const uint8_t *line, size_t size) {
    size_t at = size >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < size && (line[at] == ' ' || line[at] == '\t' || line[at] == '\r')) at++;
    return at == size || (size - at >= 2 && memcmp(line + at, "//", 2) == 0);
}

bool request_take(caller *self, const uint8_t *line, size_t size) {
    if (request_is_blank(line, size)) return true;
    if (caller_awaits_order(self)) return false;
    arena tree = {0};
    request asked = {.service = self->service, .caller = self};
    asked.object = json_parse(line, size, NULL, &tree, &asked.problems);
    outcome result = take(&asked);
    if (result == REFUSED && self->debt_room) result = WAITING;
    if (result == REFUSED) caller_refuse_all(self, asked.ref, &asked.problems);
    problems_free(&asked.problems);
    arena_free(&asked.memory);
    arena_free(&tree);
    return result != WAITING;
}

void request_finish_steps(caller *self) {
    int64_t tick = orr_world_tick(room_world(self->debt_room));
    reply_begin(&self->json, caller_pay(self), true);
    json_int(&self->json, "tick", tick);
    caller_end_line(self);
}

void request_finish_reload(caller *self, size_t set_count, const problems *refusal) {
    const char *ref = caller_pay(self);
    if (refusal->count > 0) {
        caller_refuse_all(self, ref, refusal);
        return;
    }
    reply_begin(&self->json, ref, true);
    json_int(&self->json, "changed", (int64_t)set_count);
    caller_end_line(self);
}
