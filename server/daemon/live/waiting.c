#include "server/daemon/live/waiting.h"

#include "proto/json/value.h"
#include "server/daemon/ops/logger.h"

static const char *const envelope_keys[] = {"tick", "by_player", NULL};

static void write_item(json_writer *json, const queued_command *item, int64_t tick) {
    json_begin_object(json, NULL);
    json_int(json, "tick", tick);
    orr_command command = item->command;
    if (players_own_join(item)) {
        json_bool(json, "by_player", true);
        command.join.saved = (orr_table){0}; /* After a crash, it would have no lease on that. */
    }
    json_write_command(json, &command);
    json_end_object(json);
}

void waiting_write(json_writer *json, const command_queue *queue, int64_t tick) {
    json_begin_array(json, "waiting");
    for (size_t i = 0; i < queue->due.count; i++) write_item(json, &queue->due.items[i], tick);
    for (size_t i = 0; i < queue->scheduled.count; i++)
        write_item(json, &queue->scheduled.items[i], queue->scheduled.items[i].tick);
    json_end_array(json);
}

static void restore_item(const json_node *node, players *seated, command_reply *refused, problems *found) {
    int64_t now = orr_world_tick(seated->room->world);
    const json_node *tick = json_member(node, "tick");
    if (!tick || tick->type != JSON_NUMBER || tick->number < (double)now || tick->number > (double)ORR_INT_MAX) return;
    queued_command item = {.tick = (int64_t)tick->number, .answer = refused, .asker = seated->room};
    if (!json_read_command(node, envelope_keys, &item.memory, &item.command, found))
        arena_free(&item.memory);
    else if (item.tick > now)
        command_queue_schedule(seated->queue, item);
    else if (item.command.type == ORR_CMD_JOIN && json_member(node, "by_player"))
        players_restore_join(seated, item); /* The ids that later commands were given depend on it. */
    else
        command_queue_add(seated->queue, item);
}

void waiting_restore(const char *notes, players *seated, command_reply *refused) {
    arena memory = {0};
    problems found = {0};
    const json_node *list = json_member(json_parse(notes, strlen(notes), NULL, &memory, &found), "waiting");
    for (const json_node *node = list ? list->first : NULL; node; node = node->next)
        restore_item(node, seated, refused, &found);
    size_t count = seated->queue->due.count + seated->queue->scheduled.count;
    if (count > 0) logger_info(seated->room->name, "commands that are still waiting for their ticks: %zu", count);
    if (found.count > 0) {
        orr_error error;
        problems_to_error(&found, &error);
        logger_warn(seated->room->name, "a command that was waiting is lost: %s", error.message);
    }
    problems_free(&found);
    arena_free(&memory);
}
