#include "server/daemon/control/world_commands.h"

#include <inttypes.h>

#include "proto/json/notes.h"
#include "proto/json/value.h"
#include "server/daemon/control/events.h"
#include "server/game/content/content.h"

#define NEXT_TICK (-1)

static const char *const envelope_keys[] = {"room", "ref", "tick", NULL};
static const orr_field tick_field = {.name = "tick", .type = ORR_INT, .max = (double)ORR_INT_MAX};

bool world_command_read(request *asked) {
    queued_command *item = &asked->command;
    const json_node *node = json_member(asked->object, "tick");
    orr_value tick = {.integer = NEXT_TICK};
    bool read = json_read_command(asked->object, envelope_keys, &item->memory, &item->command, &asked->problems) &&
                (!node || json_read_value(node, &tick_field, "tick", &asked->memory, &tick, &asked->problems));
    item->tick = tick.integer;
    if (read) notes_on_command(&item->command, (place){0}, &asked->notes);
    return read;
}

static void on_result(void *asker, const orr_result *result, int64_t tick) {
    request *asked = asker;
    if (!result->accepted) (void)request_fail(asked, "%s", result->error.message);
    json_int(&asked->json, "tick", tick);
    if (result->id != 0) json_int(&asked->json, "id", result->id);
    request_finish(asked);
}

static queued_command take_command(request *asked, command_reply *answer, void *asker) {
    queued_command item = asked->command;
    asked->command.memory = (arena){0};
    item.answer = answer;
    item.asker = asker;
    return item;
}

/* Kept in a scheduled command's own memory, because its request is long gone. */
typedef struct scheduled_reply {
    room *room;
    char ref[REQUEST_REF_SIZE];
} scheduled_reply;

static void on_scheduled_result(void *asker, const orr_result *result, int64_t tick) {
    const scheduled_reply *made = asker;
    if (result->accepted) return;
    live_log_refusal(made->room, result, tick);
    publish_refusal(made->room, tick, made->ref, result->error.message);
}

/* Answered at once. Were the reply to wait, it would hold back the `resume` that lets its tick come. */
static bool schedule(request *asked) {
    if (asked->live->queue.scheduled.count >= COMMAND_QUEUE_MAX)
        return request_fail(asked, "the room has %d commands scheduled, which is the limit", COMMAND_QUEUE_MAX);
    scheduled_reply *made = arena_alloc(&asked->command.memory, 1, sizeof *made);
    made->room = asked->room;
    memcpy(made->ref, asked->ref, sizeof made->ref);
    command_queue_schedule(&asked->live->queue, take_command(asked, on_scheduled_result, made));
    asked->live->waiting_unsaved = true;
    json_int(&asked->json, "tick", asked->command.tick);
    json_bool(&asked->json, "scheduled", true);
    return true;
}

bool world_command_queue(request *asked) {
    if (!mode_check_command(room_mode_code(&asked->live->mode), &asked->command.command, (place){0}, &asked->problems))
        return false;
    return content_check_command(&asked->command.command, (place){0}, &asked->problems) && world_command_enqueue(asked);
}

bool world_command_enqueue(request *asked) {
    int64_t now = orr_world_tick(asked->room->world), tick = asked->command.tick;
    bool paused = asked->room->clients.playback.paused;
    asked->room->hurried |= paused;
    room_stay_awake(asked->room);
    if (tick > now) return schedule(asked);
    if (tick != NEXT_TICK && tick < now)
        return request_fail(
            asked, "tick %" PRId64 " has passed; the room is at %" PRId64 ". Leave \"tick\" out to apply it now", tick,
            now);
    if (paused && asked->live->queue.due.count >= COMMAND_QUEUE_MAX)
        return request_fail(asked, "the room is paused with %d commands waiting; step or resume it", COMMAND_QUEUE_MAX);
    command_queue_add(&asked->live->queue, take_command(asked, on_result, asked));
    asked->deferred = true;
    return true;
}
