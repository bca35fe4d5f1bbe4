#include "server/daemon/startup.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/daemon/live/resuming.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/ops/thread.h"

static bool open_store(room_set *self, orr_error *error) {
    const char *given = self->settings->server.data;
    char *folder = given[0] ? mem_text(given) : store_default_folder(error);
    self->store = folder ? store_open(folder, error) : NULL;
    free(folder);
    return self->store != NULL;
}

static bool prepare_replay(room_set *self, startup *found, orr_error *error) {
    found->replay = replay_open(found->replay_path, REPLAY_INTACT, error);
    if (!found->replay) return false;
    if (open_store(self, error)) return true;
    if (self->settings->server.data[0]) return false;
    /* Watching a log beside the server that wrote it is too useful to refuse. */
    logger_warn(NULL, "%s; this replay has no control socket", error->message);
    return true;
}

/* ---- Resuming, side by side ---- */

typedef enum verdict { ROOM_PENDING, ROOM_READY, ROOM_LEFT, ROOM_DAMAGED, ROOM_REFUSED } verdict;

typedef struct candidate {
    room_parts parts;
    verdict verdict;
    orr_error error;
} candidate;

typedef struct candidates {
    const room_set *rooms;
    bool fresh;
    candidate *items;
    size_t count, capacity;
} candidates;

static void add_candidate(candidates *all, const char *name) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->items[i].parts.name, name) == 0) return;
    all->items = mem_grow(all->items, &all->capacity, all->count + 1, sizeof *all->items);
    room_origin origin = rooms_configured(all->rooms, name) ? ROOM_CONFIGURED : ROOM_CREATED;
    all->items[all->count++] = (candidate){rooms_parts(name, origin)};
}

static void read_room(void *context, size_t index) {
    candidates *all = context;
    candidate *room = &all->items[index];
    if (all->fresh)
        resuming_keep_only_saves(all->rooms->store, room->parts.name);
    else if (!resuming_read(all->rooms->store, &room->parts))
        room->verdict = ROOM_DAMAGED;
}

/* Only now is every mode known, and with it the params and tunables that the settings lie over. */
static bool settle_modes(const startup *found, const candidates *all, orr_error *error) {
    for (size_t i = 0; i < all->count; i++)
        resuming_adopt_mode(found->settings, found->mode_problems, &all->items[i].parts);
    problems wrong = {0};
    bool has_modes = settings_mode_problems(found->settings) == 0;
    if (has_modes && found->mode_problems->count > 0 && !settings_check(found->settings, &wrong))
        for (size_t i = 0; i < all->count; i++) resuming_adopt_content(found->settings, &wrong, &all->items[i].parts);
    problems_free(&wrong);
    bool sound = has_modes && (found->mode_problems->count == 0 || settings_check(found->settings, &wrong));
    if (!sound) problems_to_error(has_modes ? &wrong : found->mode_problems, error);
    problems_free(&wrong);
    return sound;
}

/* A room that the config does not ask for opens only to resume a match, and is no reason to stay down. */
static void prepare_room(void *context, size_t index) {
    candidates *all = context;
    candidate *room = &all->items[index];
    if (room->verdict == ROOM_DAMAGED) return;
    const settings *wanted = all->rooms->settings;
    room_parts *parts = &room->parts;
    resuming_outcome outcome =
        all->fresh ? RESUMING_NONE : resuming_choose(all->rooms->store, wanted, parts, &room->error);
    if (outcome == RESUMING_FOUND) {
        room->verdict = ROOM_READY;
    } else if (!rooms_configured(all->rooms, parts->name)) {
        if (outcome == RESUMING_REFUSED)
            logger_warn(parts->name, "not resumed, and left as it is: %s", room->error.message);
        room->verdict = ROOM_LEFT;
    } else {
        bool built = outcome == RESUMING_NONE ? rooms_build(wanted, parts, &room->error)
                                              : FAIL_AT(&room->error, "room '%s'", parts->name);
        room->verdict = built ? ROOM_READY : ROOM_REFUSED;
    }
}

static bool collect(room_set *self, startup *found, candidates *all, orr_error *error) {
    found->rooms = mem_alloc(all->count, sizeof *found->rooms);
    for (candidate *room = all->items; room < all->items + all->count; room++) {
        if (room->verdict == ROOM_REFUSED) return FAIL(error, "%s", room->error.message);
        if (room->verdict == ROOM_DAMAGED) rooms_mark_damaged(self, room->parts.name, true);
        if (room->verdict != ROOM_READY) continue;
        found->rooms[found->count++] = room->parts;
        room->parts = (room_parts){0};
    }
    return found->count > 0 || FAIL(error, "no room can be served, because each is damaged");
}

static bool prepare_rooms(room_set *self, startup *found, candidates *all, orr_error *error) {
    add_candidate(all, self->default_room);
    for (size_t i = 0; i < self->settings->room_count; i++) add_candidate(all, self->settings->rooms[i].name);
    if (!rooms_check_count(&self->settings->server, SIZE_MAX, all->count, error)) return false;
    const char *name;
    for (size_t i = 0; (name = store_saved_room(self->store, i)); i++) add_candidate(all, name);
    parallel_for(all->count, uv_available_parallelism(), read_room, all);
    if (!settle_modes(found, all, error)) return false;
    parallel_for(all->count, uv_available_parallelism(), prepare_room, all);
    return collect(self, found, all, error);
}

static void choose_default_room(room_set *self) {
    const settings *all = self->settings;
    const char *first_configured = all->room_count > 0 ? all->rooms[0].name : "main";
    const char *name = all->server.default_room[0] ? all->server.default_room : first_configured;
    snprintf(self->default_room, sizeof self->default_room, "%s", name);
}

bool startup_prepare(room_set *self, startup *found, orr_error *error) {
    choose_default_room(self);
    self->replay_only = found->replay_path != NULL;
    if (found->replay_path) return prepare_replay(self, found, error);
    candidates all = {self, found->fresh};
    bool prepared = open_store(self, error) && prepare_rooms(self, found, &all, error);
    for (size_t i = 0; i < all.count; i++) room_parts_free(&all.items[i].parts);
    free(all.items);
    return prepared;
}

bool startup_open_rooms(room_set *self, startup *found, orr_error *error) {
    if (!rooms_reserve(self, found->replay ? 1 : found->count, error)) return false;
    if (found->replay) rooms_open_replay(self, found->replay, found->paused);
    found->replay = NULL;
    if (found->fresh && !store_close_saved_rooms(self->store, error)) return false;
    for (size_t i = 0; i < found->count; i++) found->rooms[i].paused = found->paused;
    rooms_open(self, found->rooms, found->count);
    return true;
}

void startup_free(startup *found) {
    for (size_t i = 0; i < found->count; i++) room_parts_free(&found->rooms[i]);
    free(found->rooms);
    if (found->replay) replay_close(found->replay);
}
