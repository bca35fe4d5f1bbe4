#include "server/daemon/control/world_commands.h"

#include <inttypes.h>

#include "proto/json/notes.h"
#include "proto/json/value.h"
#include "server/daemon/control/events.h"
#include "server/game/art/art.h"
#include "server/game/content/content.h"
#include "server/game/files/restore.h"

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

static bool enqueue(request *asked) {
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

static bool check_and_enqueue(request *asked) {
    if (!mode_check_command(room_mode_code(&asked->live->mode), &asked->command.command, (place){0}, &asked->problems))
        return false;
    return content_check_command(&asked->command.command, (place){0}, &asked->problems) && enqueue(asked);
}

/* ---- A `set` of a tunable that only a load can act on, such as a sprite's file ----
 * The main thread reads the room's files again, as `create` would, and the value becomes one of the room's own, so that
 * reloads and restarts keep it. */

static bool enqueue_with_files(request *asked) {
    orr_command *command = &asked->command.command;
    override own = {.value = command->set.value};
    memcpy(own.key, command->set.key, sizeof own.key);
    const override *named = overrides_find(&asked->loaded, own.key);
    if (named) command->set.value = value_copy(&asked->command.memory, named->value);
    if (!enqueue(asked)) return false;
    live_take_files(asked->live, &own, &asked->loaded);
    return true;
}

static bool load_files(request *asked) {
    if (json_member(asked->object, "tick")) return request_fail(asked, "a set that reads files cannot wait for a tick");
    room_handle *room = asked->handle;
    const settings *all = asked->rooms->settings;
    orr_command *command = &asked->command.command;
    room_config trial = {.origin = room->origin};
    config_change plan = {0};
    orr_error error;
    overrides_merge(&trial.own, &room->own);
    overrides_put(&trial.own, command->set.key, command->set.value, (place){0});
    bool loaded =
        (!room->own_mode_name || room_config_choose_mode(&trial, room->own_mode_name, &asked->problems)) &&
        room_config_load_content(&trial, all, room->name, &asked->problems) &&
        (room_config_resolve(&trial, all, room->name, &plan, &error) || request_fail(asked, "%s", error.message));
    if (loaded) {
        /* A path now starts from the root. */
        command->set.value = value_copy(&asked->command.memory, overrides_find(&trial.own, command->set.key)->value);
        overrides_put(&room->own, command->set.key, command->set.value, (place){0});
        asked->loaded = trial.own_content;
        trial.own_content = (overrides){0};
    }
    config_change_free(&plan);
    room_config_free(&trial);
    return loaded;
}

void world_command_start(request *asked) {
    const orr_command *command = &asked->command.command;
    if (command->type != ORR_CMD_SET || !art_key_is_for_loading(command->set.key) || manifest_set_by(command))
        request_run_in_room(asked, check_and_enqueue);
    else if (load_files(asked))
        request_run_in_room(asked, enqueue_with_files);
    else
        request_finish(asked);
}
