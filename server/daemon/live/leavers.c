#include "server/daemon/live/leavers.h"

#include <stdio.h>
#include <stdlib.h>

#include "proto/json/reader.h"
#include "server/game/match/command_queue.h"

static void append(participants *list, participant player) {
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = player;
}

void participant_write(json_writer *json, const participant *player) {
    json_begin_object(json, NULL);
    json_text(json, "user", player->user);
    json_text(json, "name", player->name);
    json_int(json, "ship", player->ship);
    json_bool(json, "bot", player->bot);
    json_int(json, "team", player->team);
    json_int(json, "score", player->score);
    json_bool(json, "left", player->left_tick >= 0);
    if (player->left_tick >= 0) json_int(json, "left_tick", player->left_tick);
    json_end_object(json);
}

static bool find_in_world(const orr_world *world, int64_t id, participant *found) {
    orr_entity ship;
    if (!orr_world_ship(world, id, &ship)) return false;
    *found = (participant){
        .ship = id, .team = ship.ship.team, .score = ship.ship.score, .bot = ship.ship.bot, .left_tick = -1};
    snprintf(found->user, sizeof found->user, "%s", ship.ship.user);
    snprintf(found->name, sizeof found->name, "%s", ship.ship.name);
    return true;
}

static const participant *find_going(const leavers *self, int64_t ship) {
    for (size_t i = 0; i < self->going.count; i++)
        if (self->going.items[i].ship == ship) return &self->going.items[i];
    return NULL;
}

bool leavers_find_ship(const leavers *self, const orr_world *world, int64_t ship, participant *found) {
    const participant *going = find_going(self, ship);
    if (going) *found = *going;
    return going || find_in_world(world, ship, found);
}

/* The event does not say whose ship it was, and after the step it is too late to ask. */
static void note_who_is_going(void *context, match *match) {
    leavers *self = context;
    self->going.count = 0;
    for (size_t i = 0; i < match->count; i++) {
        int64_t ship = command_removes_ship(&match->commands[i]);
        participant going;
        if (ship && find_in_world(match->world, ship, &going)) append(&self->going, going);
    }
}

command_source leavers_source(leavers *self) {
    return (command_source){.gather = note_who_is_going, .context = self};
}

/* So that coming and going cannot push a user off the list, a user's own earlier line for that team gives way first,
 * and then the oldest line that names nobody. Returns `count` if none must. */
static size_t line_to_replace(const participants *gone, const participant *newest) {
    size_t nameless = gone->count;
    for (size_t i = gone->count; i-- > 0;) {
        const participant *line = &gone->items[i];
        if (!line->user[0]) nameless = i;
        if (line->user[0] && line->team == newest->team && strcmp(line->user, newest->user) == 0) return i;
    }
    return gone->count < LEAVERS_MAX ? gone->count : nameless < gone->count ? nameless : 0;
}

void leavers_add(leavers *self, const orr_event *leaving) {
    const participant *going = find_going(self, leaving->ship);
    if (!going || going->bot) return;
    participants *gone = &self->gone;
    size_t replaced = line_to_replace(gone, going);
    if (replaced < gone->count)
        memmove(&gone->items[replaced], &gone->items[replaced + 1], (--gone->count - replaced) * sizeof *gone->items);
    append(gone, *going);
    gone->items[gone->count - 1].left_tick = leaving->tick;
    self->unsaved = true;
}

void leavers_clear(leavers *self) {
    self->unsaved |= self->gone.count > 0;
    self->gone.count = 0;
}

void leavers_save(leavers *self, recorder *recorder) {
    if (!self->unsaved) return;
    buffer text = {0};
    json_writer json = {.out = &text};
    json_begin_array(&json, NULL);
    for (size_t i = 0; i < self->gone.count; i++) participant_write(&json, &self->gone.items[i]);
    json_end_array(&json);
    recorder_keep_memo(recorder, MEMO_LEAVERS, buffer_text(&text));
    buffer_free(&text);
    self->unsaved = false;
}

static int64_t whole_at(const json_node *line, const char *key) {
    const json_node *node = json_member(line, key);
    bool sound = node && node->type == JSON_NUMBER && node->number >= -0x1p53 && node->number <= 0x1p53;
    return sound ? (int64_t)node->number : 0;
}

static const char *text_at(const json_node *line, const char *key) {
    const json_node *node = json_member(line, key);
    return node && node->type == JSON_TEXT ? node->text : "";
}

void leavers_restore(leavers *self, const char *memo) {
    if (!memo || !*memo) return;
    arena memory = {0};
    problems ignored = {0};
    const json_node *list = json_parse(memo, strlen(memo), NULL, &memory, &ignored);
    for (const json_node *line = list ? list->first : NULL; line && self->gone.count < LEAVERS_MAX; line = line->next) {
        participant gone = {.ship = whole_at(line, "ship"),
                            .team = whole_at(line, "team"),
                            .score = whole_at(line, "score"),
                            .left_tick = whole_at(line, "left_tick")};
        snprintf(gone.user, sizeof gone.user, "%s", text_at(line, "user"));
        snprintf(gone.name, sizeof gone.name, "%s", text_at(line, "name"));
        append(&self->gone, gone);
    }
    problems_free(&ignored);
    arena_free(&memory);
}

void leavers_free(leavers *self) {
    free(self->gone.items);
    free(self->going.items);
}
