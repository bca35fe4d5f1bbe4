#include "server/daemon/control/file_sets.h"

#include "server/daemon/control/world_commands.h"
#include "server/game/art/art.h"
#include "server/game/files/restore.h"

bool file_set_is(const request *asked) {
    const orr_command *command = &asked->command.command;
    return command->type == ORR_CMD_SET && art_key_is_for_loading(command->set.key) && !manifest_set_by(command);
}

static bool apply(request *asked) {
    orr_command *command = &asked->command.command;
    override own = {.value = command->set.value};
    memcpy(own.key, command->set.key, sizeof own.key);
    const override *named = overrides_find(&asked->loaded, own.key);
    if (named) command->set.value = value_copy(&asked->command.memory, named->value);
    if (!world_command_enqueue(asked)) return false;
    live_take_files(asked->live, &own, &asked->loaded);
    return true;
}

static bool load(request *asked) {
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

void file_set_start(request *asked) {
    if (load(asked))
        request_run_in_room(asked, apply);
    else
        request_finish(asked);
}
