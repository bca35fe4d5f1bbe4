#include "server/daemon/control/dispatch.h"

#include <stdio.h>

#include "base/nearest.h"
#include "proto/json/value.h"
#include "server/daemon/control/admin_commands.h"
#include "server/daemon/control/world_commands.h"

/* World commands that one connection may put into one tick. */
#define IN_FLIGHT_MAX 4096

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

static bool check_room(request *asked, const char *command, admin_scope scope) {
    if (scope == SCOPE_SERVER) return true;
    if (scope == SCOPE_WHOLE_SERVER)
        return !asked->room_name || !asked->room_name[0] ||
               request_fail(asked, "%s acts on the whole server, so it takes no room%s", command,
                            strcmp(command, "stop") == 0 ? "; use close or pause for one" : "");
    const char *name = asked->room_name ? asked->room_name : asked->rooms->default_room;
    bool replay = asked->rooms->replay_only;
    if (!asked->handle && asked->rooms->stopping) return request_fail(asked, "the server is shutting down");
    if (!request_check_room(asked)) return false;
    if (scope == SCOPE_LIVE_ROOM && replay) return request_fail(asked, "a replay cannot be changed");
    if (scope == SCOPE_REPLAY && !replay) return request_fail(asked, "room '%s' is live, not a replay", name);
    return true;
}

static bool read_fields(request *asked, const admin_command *kind) {
    const char *keys[ADMIN_FIELDS_MAX + 4] = {"cmd", "room", "ref"};
    asked->fields = kind->fields;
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

static bool refuse_unknown(request *asked, const char *name) {
    nearest search = {.wanted = name};
    for (size_t i = 0; admin_command_at(i); i++) nearest_offer(&search, admin_command_at(i)->name);
    for (orr_command_type type = 0; orr_command_schema(type); type++)
        nearest_offer(&search, orr_command_schema(type)->name);
    return request_fail(asked, "unknown command '%s'%s", name, search.hint);
}

static const char *hint_for_script_line(const json_node *line) {
    if (json_member(line, "expect")) return "; expectations are for `orrery test`";
    bool opens = json_member(line, "config") || json_member(line, "state") || json_member(line, "ticks");
    return opens ? "; a script's opening line is for `orrery run`" : "";
}

/* Sets `kind` if it is an admin command. */
static bool read_request(request *asked, const admin_command **kind) {
    if (!asked->object || !json_expect(asked->object, JSON_OBJECT, "a request", &asked->problems)) return false;
    read_ref(asked);
    const char *name = read_text(asked, "cmd");
    asked->room_name = read_text(asked, "room");
    if (!name && asked->problems.count == 0)
        (void)request_fail(asked, "a request needs a \"cmd\"%s", hint_for_script_line(asked->object));
    if (!name || asked->problems.count > 0) return false;
    asked->handle = rooms_find(asked->rooms, asked->room_name);
    orr_command_type type;
    if (orr_command_find(name, &type)) return world_command_read(asked) && check_room(asked, name, SCOPE_LIVE_ROOM);
    *kind = admin_command_find(name);
    return *kind ? read_fields(asked, *kind) && check_room(asked, name, (*kind)->scope) : refuse_unknown(asked, name);
}

/* World commands for one room go together. So does a `step` behind them, which spares a paused room a dry run. */
static bool must_wait(const request *asked, const admin_command *kind) {
    const control_client *client = asked->client;
    if (!kind && asked->command.command.type == ORR_CMD_SET && asked->rooms->reloading) return true;
    if (client->owed == 0) return false;
    bool joins_in = !kind || (strcmp(kind->name, "step") == 0 && rooms_summary(asked->handle).playback.paused);
    return !joins_in || client->newest->handle != asked->handle;
}

bool request_is_blank(const uint8_t *line, size_t size) {
    size_t at = size >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < size && (line[at] == ' ' || line[at] == '\t' || line[at] == '\r')) at++;
    return at == size || (size - at >= 2 && memcmp(line + at, "//", 2) == 0);
}

bool request_take(control_client *self, const uint8_t *line, size_t size) {
    if (request_is_blank(line, size)) return true;
    if (self->owed >= IN_FLIGHT_MAX || (self->owed > 0 && !self->newest->pipelined)) return false;
    request *asked = request_create(self);
    asked->object = json_parse(line, size, NULL, &asked->memory, &asked->problems);
    const admin_command *kind = NULL;
    bool valid = read_request(asked, &kind);
    if (valid && must_wait(asked, kind)) {
        request_free(asked);
        return false;
    }
    asked->pipelined = valid && !kind;
    request_enqueue(asked);
    if (!valid)
        request_finish(asked);
    else if (!kind)
        world_command_start(asked);
    else if (kind->scope < SCOPE_ROOM)
        request_run_here(asked, kind->run);
    else
        request_run_in_room(asked, kind->run);
    return true;
}
