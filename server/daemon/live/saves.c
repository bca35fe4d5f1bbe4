#include "server/daemon/live/saves.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "host/clock.h"
#include "host/file.h"
#include "proto/json/overrides.h"
#include "server/daemon/ops/logger.h"

/* Less than the 8 s after which a client gives up on a silent server. */
#define JOIN_PATIENCE_S 7
/* A batch costs the disk several syncs. Only a user who has left, and may be waiting elsewhere, hurries one. */
#define BATCH_INTERVAL_S 0.25

typedef enum stage {
    LOADING,
    JOINING, /* The join is queued. */
    PLAYING,
    LEAVING, /* The ship has gone, and what on.leave saves comes with the next step. */
    LEFT
} stage;

typedef struct holder {
    stage stage;
    lease *lease;
    save_record record;  /* It has data until the database has that. */
    bool unsent;         /* It has changed since the last batch. */
    bool id_reused;      /* As it left, so the next saves for that id could be either ship's. */
    room_client *player; /* These three are for LOADING. */
    orr_command *join;
    double gives_up_s;
} holder;

static holder *add_holder(room_saves *self, holder added) {
    self->holders = mem_grow(self->holders, &self->capacity, self->count + 1, sizeof(holder *));
    return self->holders[self->count++] = mem_copy(&added, 1, sizeof added);
}

static void remove_holder(room_saves *self, size_t index) {
    holder *gone = self->holders[index];
    memmove(&self->holders[index], &self->holders[index + 1], (--self->count - index) * sizeof(holder *));
    self->memo_outdated |= gone->stage >= PLAYING;
    leases_release(store_leases(self->store), gone->lease);
    buffer_free(&gone->record.data);
    free(gone->join);
    free(gone);
}

static holder *find_holder(const room_saves *self, int64_t ship, stage first, stage last) {
    for (size_t i = 0; i < self->count; i++) {
        holder *each = self->holders[i];
        if (each->record.ship == ship && each->stage >= first && each->stage <= last) return each;
    }
    return NULL;
}

static room_client *pilot_of(const room_saves *self, const holder *user) {
    bool has_ship = user->stage == JOINING || user->stage == PLAYING;
    return has_ship ? client_list_pilot(&self->players->room->clients, user->record.ship) : NULL;
}

static void mark_left(room_saves *self, holder *user) {
    user->stage = LEFT;
    user->record.left = user->unsent = self->memo_outdated = true;
    self->batch_due_s = 0;
}

/* ---- To the disk ---- */

/* The caller frees it. */
static char *describe(const room_saves *self, bool only_unsent) {
    buffer text = {0};
    json_writer json = {.out = &text};
    json_begin_array(&json, NULL);
    for (size_t i = 0; i < self->count; i++) {
        const holder *user = self->holders[i];
        if (only_unsent ? user->unsent : user->stage >= PLAYING) save_record_write(&json, &user->record);
    }
    json_end_array(&json);
    buffer_text(&text);
    return (char *)text.data;
}

static bool has_unsent(const room_saves *self) {
    for (size_t i = 0; i < self->count; i++)
        if (self->holders[i]->unsent) return true;
    return false;
}

static void forget_delivered(room_saves *self) {
    self->batch = 0;
    for (size_t i = self->count; i-- > 0;) {
        holder *user = self->holders[i];
        if (user->unsent) continue;
        self->memo_outdated |= user->record.has_data;
        user->record.has_data = false;
        buffer_free(&user->record.data);
        if (user->stage == LEFT) remove_holder(self, i);
    }
}

static void record(room_saves *self) {
    if (self->batch && recorder_has_delivered(self->recorder, self->batch)) forget_delivered(self);
    if (self->memo_outdated) {
        char *memo = describe(self, false);
        recorder_keep_memo(self->recorder, MEMO_SAVES, memo);
        free(memo);
        self->memo_outdated = false;
    }
    if (self->batch || !has_unsent(self) || clock_now_s() < self->batch_due_s) return;
    self->batch = recorder_add_effect(self->recorder, (effect){EFFECT_SAVES, describe(self, true)});
    self->batch_due_s = clock_now_s() + BATCH_INTERVAL_S;
    for (size_t i = 0; i < self->count; i++) self->holders[i]->unsent = false;
}

/* ---- Joining ---- */

/* A mode that cannot save may still read what another mode of its game saved, or an operator set. */
bool saves_identify(const room_saves *self, const room_mode *mode, const char *game, const char *user,
                    const char *guest, save_key *key) {
    const mode_code *code = room_mode_code(mode);
    if (!code || orr_config_revision(orr_world_config(mode->match->world)) < 3) return false;
    *key = (save_key){.guest = !user[0]};
    snprintf(key->game, sizeof key->game, "%s", game);
    utf8_make_printable(key->game);
    snprintf(key->user, sizeof key->user, "%s", key->guest ? guest : user);
    return mode_code_saves(code) ||
           leases_game_has_data(store_leases(self->store), key->game, mode_code_spells(code, "saved"));
}

room_client *saves_find_player(const room_saves *self, const save_key *key) {
    for (size_t i = 0; i < self->count; i++) {
        const holder *user = self->holders[i];
        if (!save_key_equal(&user->record.key, key) || user->lease->status != LEASE_HELD || user->lease->wanted)
            continue;
        room_client *player = pilot_of(self, user);
        if (player) return player;
    }
    return NULL;
}

void saves_join(room_saves *self, const save_key *key, room_client *player, const orr_command *join) {
    add_holder(self, (holder){LOADING,
                              leases_request(store_leases(self->store), key),
                              {*key},
                              .player = player,
                              mem_copy(join, 1, sizeof *join),
                              clock_now_s() + JOIN_PATIENCE_S});
}

static void queue_join(room_saves *self, holder *user) {
    save_record *loaded = &user->lease->loaded;
    queued_command item = {*user->join};
    orr_value table = value_copy(&item.memory, (orr_value){ORR_TABLE, loaded->data.size, .bytes = loaded->data.data});
    item.command.join.saved = (orr_table){table.bytes, table.count};
    buffer_free(&loaded->data);
    free(user->join);
    user->player->joined_as = &user->record.ship;
    players_queue_join(self->players, user->player, item);
    *user = (holder){JOINING, user->lease, {loaded->key, loaded->lease, loaded->version}};
}

/* Returns false for a holder who is to be forgotten. */
static bool go_on_loading(room_saves *self, holder *user) {
    lease_status status = user->lease->status;
    wire_error reason;
    if (user->lease->wanted || !user->player->session) {
        reason = players_joined_again();
    } else if (status == LEASE_HELD) {
        queue_join(self, user);
        return true;
    } else if (status != LEASE_WAITING) {
        reason = wire_error_new("unavailable", "the server cannot read your saved data now; try again later");
    } else if (clock_now_s() > user->gives_up_s) {
        reason = wire_error_new("unavailable", "your saved data is still in use; try again later");
    } else {
        return true;
    }
    client_list_remove(&self->players->room->clients, user->player, &reason);
    return false;
}

/* ---- Playing and leaving ---- */

static void replace_data(save_record *record, orr_table data) {
    record->data.size = 0;
    buffer_append(&record->data, data.bytes, data.size);
    record->version++;
    record->has_data = true;
}

static void take_save(room_saves *self, const orr_event *event) {
    holder *user = find_holder(self, event->ship, LEAVING, LEAVING);
    if (!user) user = find_holder(self, event->ship, PLAYING, PLAYING);
    if (user && !user->id_reused) {
        replace_data(&user->record, event->table);
        user->unsent = self->memo_outdated = true;
    } else if (!self->warned && (user || client_list_pilot(&self->players->room->clients, event->ship))) {
        self->warned = true;
        logger_warn(self->players->room->name,
                    "nothing is saved for ship %" PRId64 ", whose data was not loaded; its player must join again",
                    event->ship);
    }
}

static void take_join(room_saves *self, int64_t ship) {
    holder *user = find_holder(self, ship, LEAVING, LEAVING);
    if (user) user->id_reused = true;
    if (!(user = find_holder(self, ship, JOINING, JOINING))) return;
    user->stage = PLAYING;
    self->memo_outdated = true;
}

void saves_after_step(room_saves *self, const match *stepped) {
    if (self->count == 0 && stepped->mode_commands == 0) return;
    orr_events events = orr_world_events(stepped->world);
    for (size_t i = 0; i < events.count; i++) {
        if (events.items[i].type == ORR_EVENT_JOIN) take_join(self, events.items[i].ship);
        if (events.items[i].type == ORR_EVENT_SAVE) take_save(self, &events.items[i]);
    }
    for (size_t i = 0; i < self->count; i++)
        if (self->holders[i]->stage == LEAVING) mark_left(self, self->holders[i]);
    for (size_t i = 0; self->count > 0 && i < events.count; i++) {
        const orr_event *event = &events.items[i];
        holder *user = event->type == ORR_EVENT_LEAVE ? find_holder(self, event->ship, PLAYING, PLAYING) : NULL;
        if (!user) continue;
        user->stage = LEAVING;
        user->id_reused = orr_world_ship(stepped->world, event->ship, &(orr_entity){0});
    }
    record(self);
}

static void yield_ship(room_saves *self, const holder *user) {
    bool revoked = user->lease->status == LEASE_REVOKED;
    if (!revoked && !user->lease->wanted) return;
    room_client *player = pilot_of(self, user);
    wire_error reason =
        revoked ? wire_error_new("kicked", "your saved data has been changed; join again") : players_joined_again();
    if (player) players_dismiss(self->players, player, &reason);
}

bool saves_tend(room_saves *self) {
    for (size_t i = 0; i < self->count; i++) {
        holder *user = self->holders[i];
        if (user->stage == JOINING && user->record.ship < 0) mark_left(self, user);
        if (user->stage != LOADING)
            yield_ship(self, user);
        else if (!self->players->room->closing && !go_on_loading(self, user))
            remove_holder(self, i--);
    }
    record(self);
    return self->batch || has_unsent(self);
}

static size_t count_from(const room_saves *self, stage first, stage last, bool only_wanted) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        const holder *user = self->holders[i];
        count += user->stage >= first && user->stage <= last && (!only_wanted || user->lease->wanted);
    }
    return count;
}

bool saves_need_tick(const room_saves *self) {
    return count_from(self, LEAVING, LEAVING, false) > 0;
}

bool saves_are_wanted(const room_saves *self) {
    return count_from(self, JOINING, LEAVING, true) > 0;
}

size_t saves_leaving_count(const room_saves *self) {
    return count_from(self, LEAVING, LEFT, false);
}

/* ---- Opening and closing ---- */

void saves_open(room_saves *self, players *seated, recorder *recorder, store *folder, const char *memo) {
    *self = (room_saves){seated, recorder, folder};
    save_records kept = {0};
    save_records_read(&kept, memo);
    for (size_t i = 0; i < kept.count; i++) {
        save_record *each = &kept.items[i];
        bool is_here = orr_world_ship(seated->room->world, each->ship, &(orr_entity){0});
        room_client *player = each->left ? NULL : client_list_pilot(&seated->room->clients, each->ship);
        if (player && each->key.guest)
            snprintf(player->guest, sizeof player->guest, "%.*s", GUEST_ID_SIZE - 1, each->key.user);
        add_holder(self, (holder){each->left ? LEFT
                                  : is_here  ? PLAYING
                                             : LEAVING,
                                  leases_resume(store_leases(folder), each), *each, each->has_data || each->left});
    }
    free(kept.items);
}

void saves_dismiss_all(room_saves *self, const wire_error *reason) {
    for (size_t i = 0; i < self->count; i++) {
        room_client *player = pilot_of(self, self->holders[i]);
        if (player) players_dismiss(self->players, player, reason);
    }
}

/* The batch that is under way, and then the rest. */
void saves_flush(room_saves *self) {
    for (int pass = 0; pass < 2 && self->count > 0; pass++) {
        self->batch_due_s = 0;
        record(self);
        recorder_poll(self->recorder);
        recorder_await_effects(self->recorder);
    }
    record(self);
}

void saves_close(room_saves *self, bool for_good) {
    char *owed = for_good && (self->batch || has_unsent(self)) ? describe(self, false) : NULL;
    if (owed) leases_adopt(store_leases(self->store), owed);
    free(owed);
    while (self->count > 0) remove_holder(self, self->count - 1);
    free(self->holders);
}

/* ---- A match that does not go on ---- */

static void step_for_saves(match *ending, save_records *kept) {
    match_step(ending, &(orr_error){0});
    orr_events events = orr_world_events(ending->world);
    for (size_t i = 0; i < events.count; i++)
        for (size_t k = 0; events.items[i].type == ORR_EVENT_SAVE && k < kept->count; k++)
            if (!kept->items[k].left && kept->items[k].ship == events.items[i].ship)
                replace_data(&kept->items[k], events.items[i].table);
}

/* No log has these two ticks. Played again they give the same saves and versions, so none is applied twice. */
static void play_leaving(resumed_room *saved, save_records *kept) {
    if (!saved->mode || saved->mode_saved.size == 0) return;
    mode *last = mode_open(saved->mode, saved->world, &saved->mode_saved, (mode_listener){0}, &(orr_error){0});
    if (!last) return;
    match ending = {.world = saved->world};
    mode_attach(last, &ending);
    for (size_t i = 0; i < kept->count; i++) {
        orr_command leave = orr_command_new(ORR_CMD_LEAVE);
        leave.ship = kept->items[i].ship;
        if (!kept->items[i].left) match_submit(&ending, &leave);
    }
    step_for_saves(&ending, kept);
    step_for_saves(&ending, kept);
    match_free(&ending);
    mode_close(last);
}

void saves_rescue(store *folder, resumed_room *saved, bool leaving) {
    save_records kept = {0};
    save_records_read(&kept, saved->origin.memos.texts[MEMO_SAVES]);
    if (kept.count > 0 && file_sync(saved->log)) {
        if (leaving) play_leaving(saved, &kept);
        buffer text = {0};
        json_writer json = {.out = &text};
        json_begin_array(&json, NULL);
        for (size_t i = 0; i < kept.count; i++) save_record_write(&json, &kept.items[i]);
        json_end_array(&json);
        leases_adopt(store_leases(folder), buffer_text(&text));
        buffer_free(&text);
    }
    save_records_free(&kept);
}
