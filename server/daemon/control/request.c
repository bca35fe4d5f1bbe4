#include "server/daemon/control/request.h"

#include <assert.h>
#include <stdlib.h>

request *request_create(control_client *client) {
    request *asked = mem_alloc(1, sizeof *asked);
    asked->client = client;
    asked->rooms = client->host.rooms;
    return asked;
}

void request_free(request *asked) {
    buffer_free(&asked->reply);
    arena_free(&asked->memory);
    arena_free(&asked->command.memory);
    overrides_free(&asked->loaded);
    problems_free(&asked->problems);
    problems_free(&asked->notes);
    free(asked);
}

orr_value request_value(const request *asked, const char *field) {
    for (size_t i = 0; i < ADMIN_FIELDS_MAX && asked->fields[i].name; i++)
        if (strcmp(asked->fields[i].name, field) == 0) return asked->values[i];
    return (orr_value){0};
}

const char *request_text(const request *asked, const char *field) {
    orr_value value = request_value(asked, field);
    return value.type == ORR_NONE ? NULL : value.text;
}

int64_t request_integer(const request *asked, const char *field, int64_t otherwise) {
    orr_value value = request_value(asked, field);
    return value.type == ORR_NONE ? otherwise : value.integer;
}

bool request_names_every_room(const request *asked) {
    return asked->room_name && strcmp(asked->room_name, "*") == 0;
}

bool request_check_room(request *asked) {
    return asked->handle || request_fail(asked, "there is no room '%s'",
                                         asked->room_name ? asked->room_name : asked->rooms->default_room);
}

bool request_conclude(request *asked) {
    return asked->problems.count == 0;
}

static void begin_reply(request *asked, bool ok) {
    asked->reply.size = 0;
    asked->json = (json_writer){.out = &asked->reply};
    json_begin_object(&asked->json, NULL);
    json_bool(&asked->json, "ok", ok);
    if (asked->ref[0]) json_raw(&asked->json, "ref", asked->ref);
}

static void write_lines(request *asked, const char *key, const problems *lines) {
    if (lines->count == 0) return;
    buffer text = {0};
    problems_write(lines, &text);
    text.size--; /* The last line's end. */
    json_text(&asked->json, key, buffer_text(&text));
    buffer_free(&text);
}

static void end_reply(request *asked, const problems *refusal) {
    if (refusal->count > 0) begin_reply(asked, false);
    write_lines(asked, "error", refusal);
    write_lines(asked, "note", &asked->notes);
    json_end_object(&asked->json);
    json_end_line(&asked->json);
}

void request_enqueue(request *asked) {
    control_client *client = asked->client;
    *(client->oldest ? &client->newest->next : &client->oldest) = asked;
    client->newest = asked;
    client->owed++;
    begin_reply(asked, true);
}

static request *dequeue(control_client *client) {
    request *oldest = client->oldest;
    client->oldest = oldest->next;
    if (--client->owed == 0) client->newest = NULL;
    return oldest;
}

static void send_in_turn(request *asked) {
    control_client *client = asked->client;
    asked->done = true;
    while (client->oldest && client->oldest->done) {
        request *oldest = dequeue(client);
        buffer_append(&client->out, oldest->reply.data, oldest->reply.size);
        request_free(oldest);
    }
}

static void on_return(room_handle *sender, void *data) {
    (void)sender;
    request *asked = *(request **)data;
    asked->away = false;
    if (!asked->client) {
        request_free(asked);
        return;
    }
    if (asked->returned && asked->problems.count == 0) asked->returned(asked);
    send_in_turn(asked);
}

void request_finish_with(request *asked, const problems *refusal) {
    end_reply(asked, refusal);
    if (asked->room)
        room_tell_main(asked->room, on_return, &asked, sizeof(request *));
    else
        send_in_turn(asked);
}

void request_finish(request *asked) {
    request_finish_with(asked, &asked->problems);
}

static void run_step(request *asked) {
    asked->deferred = false;
    bool accepted = asked->run(asked);
    assert(accepted || asked->problems.count > 0);
    if (!accepted || !asked->deferred) request_finish(asked);
}

void request_run_here(request *asked, request_step *run) {
    asked->run = run;
    run_step(asked);
}

void request_resume(request *asked) {
    asked->away = false;
    if (asked->client)
        run_step(asked);
    else
        request_free(asked);
}

static void run_in_room(room *self, void *data) {
    request *asked = *(request **)data;
    asked->room = self;
    asked->live = live_room_of(self);
    run_step(asked);
}

void request_run_in_room(request *asked, request_step *run) {
    asked->run = run;
    asked->away = asked->deferred = true;
    rooms_send(asked->handle, run_in_room, &asked, sizeof(request *));
}

/* It outlives a request that has stopped waiting, so the rooms read only `order`, which nobody changes. */
struct sweep {
    request_sweep *act;
    void *order;
    /* On the main thread only. */
    request *asked; /* NULL once it has been answered. */
    room_handle **owed;
    size_t owed_count;
};

typedef struct sweep_mail {
    struct sweep *sweep;
    int64_t count;
} sweep_mail;

static void conclude_sweep(request *asked) {
    asked->sweep->asked = NULL;
    asked->sweep = NULL;
    request_resume(asked);
}

static void on_swept(room_handle *sender, void *data) {
    const sweep_mail *answer = data;
    struct sweep *sweep = answer->sweep;
    size_t index = 0;
    while (sweep->owed[index] != sender) index++;
    sweep->owed[index] = sweep->owed[--sweep->owed_count];
    if (sweep->asked) sweep->asked->swept += answer->count;
    if (sweep->owed_count > 0) return;
    if (sweep->asked) conclude_sweep(sweep->asked);
    free(sweep->order);
    free(sweep->owed);
    free(sweep);
}

static void sweep_room(room *self, void *data) {
    sweep_mail *sent = data;
    if (sent->sweep->act) sent->count = sent->sweep->act(self, sent->sweep->order);
    room_tell_main(self, on_swept, sent, sizeof *sent);
}

bool request_run_everywhere(request *asked, request_sweep *act, const void *order, size_t size,
                            request_step *conclude) {
    const room_list *open = &asked->rooms->open;
    if (open->count == 0) return conclude(asked);
    struct sweep sweep = {act, mem_copy(order, 1, size), asked,
                          mem_copy(open->items, open->count, sizeof(room_handle *)), open->count};
    asked->sweep = mem_copy(&sweep, 1, sizeof sweep);
    asked->run = conclude;
    asked->away = asked->deferred = true;
    for (size_t i = 0; i < open->count; i++)
        rooms_send(open->items[i], sweep_room, &(sweep_mail){asked->sweep}, sizeof(sweep_mail));
    return true;
}

void request_pass_over_stuck_rooms(request *asked) {
    const struct sweep *sweep = asked ? asked->sweep : NULL;
    if (!sweep) return;
    for (size_t i = 0; i < sweep->owed_count; i++)
        if (room_link_stalled_s(sweep->owed[i]->link, uv_hrtime()) <= asked->rooms->settings->server.health_timeout_s)
            return;
    for (size_t i = 0; i < sweep->owed_count; i++)
        problems_add(&asked->notes, (place){0}, "room '%s' is stuck, and will do this when it moves again",
                     sweep->owed[i]->name);
    conclude_sweep(asked);
}

void request_abandon_all(control_client *client) {
    while (client->oldest) {
        request *asked = dequeue(client);
        asked->client = NULL;
        if (!asked->away) request_free(asked);
    }
}
