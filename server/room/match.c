#include "server/room/match.h"

#include <stdlib.h>

#include "server/room/players.h"

static void add_command(match *self, const orr_command *command) {
    size_t needed = self->command_count + 1;
    if (needed > self->command_capacity) {
        self->commands = mem_grow(self->commands, &self->command_capacity, needed, sizeof *self->commands);
        self->results = mem_grow(self->results, &self->result_capacity, needed, sizeof *self->results);
    }
    self->commands[self->command_count++] = *command;
}

static void add_input(match *self, member *player) {
    orr_input input;
    if (!joystick_take(&player->stick, &input)) return;
    player->seq_applied = player->seq_received;
    orr_entity ship;
    if (!orr_world_ship(self->world, player->ship, &ship) || inputs_equal(input, ship.ship.input)) return;
    orr_command command = orr_command_new(ORR_CMD_INPUT);
    command.ship = player->ship;
    command.input = input;
    add_command(self, &command);
}

/* Inputs go before the agenda, so that none can land on a ship whose id changes hands within the tick. */
static void add_inputs(match *self) {
    int64_t tick = orr_world_tick(self->world);
    for (size_t i = 0; i < self->audience->count; i++) {
        member *person = self->audience->members[i];
        if (person->role == MEMBER_PLAYER && person->joined_tick < tick) add_input(self, person);
    }
}

static void add_agenda(match *self) {
    for (size_t i = 0; i < self->agenda.count; i++) add_command(self, &self->agenda.items[i].command);
}

static void add_bots(match *self) {
    crew_commands bots = crew_think(self->crew, self->world);
    for (size_t i = 0; i < bots.count; i++) add_command(self, &bots.items[i]);
}

/* The agenda's results begin at `first`. */
static void settle_agenda(match *self, size_t first, int64_t tick) {
    for (size_t i = self->agenda.settled; i < self->agenda.count; i++) {
        const agenda_item *item = &self->agenda.items[i];
        const orr_result *result = &self->results[first + i];
        int64_t removed = command_removes_ship(&item->command);
        if (removed && result->accepted) players_ship_removed(self, removed);
        if (item->answer) item->answer(item->asker, result, tick);
    }
}

void match_step(match *self) {
    int64_t tick = orr_world_tick(self->world);
    self->command_count = 0;
    add_inputs(self);
    size_t agenda_start = self->command_count;
    add_agenda(self);
    add_bots(self);

    orr_world_step(self->world, self->commands, self->command_count, self->results);

    publisher_update(self->audience->publisher);
    settle_agenda(self, agenda_start, tick);
    seats_save(self->seats);
    recorder_tick(self->recorder, self->commands, self->command_count, self->results);
    agenda_clear(&self->agenda);
    agenda_take_due(&self->agenda, &self->schedule, tick + 1);
}

void match_rehearse(match *self) {
    if (self->agenda.settled == self->agenda.count) return;
    orr_error error;
    orr_state *state = orr_world_save(self->world);
    orr_world *copy = orr_world_restore(orr_world_config(self->world), state, &error);
    orr_state_destroy(state);
    if (!copy) return; /* Then the real step answers. */
    self->command_count = 0;
    add_agenda(self);
    orr_world_step(copy, self->commands, self->command_count, self->results);
    orr_world_destroy(copy);
    settle_agenda(self, 0, orr_world_tick(self->world));
    agenda_keep_accepted(&self->agenda, self->results);
}

orr_config *match_coming_config(const match *self) {
    orr_config *config = orr_config_clone(orr_world_config(self->world));
    for (size_t i = 0; i < self->agenda.count; i++) {
        const orr_command *command = &self->agenda.items[i].command;
        orr_error ignored;
        if (command->type == ORR_CMD_SET) orr_config_set(config, command->set.key, command->set.value, &ignored);
    }
    return config;
}

void match_free(match *self, bool closed_for_good) {
    recorder_close(self->recorder, closed_for_good);
    seats_destroy(self->seats);
    crew_destroy(self->crew);
    agenda_free(&self->agenda);
    agenda_free(&self->schedule);
    orr_world_destroy(self->world);
    free(self->commands);
    free(self->results);
}
