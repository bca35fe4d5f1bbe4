#include "client/core/mirror/summary.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

#define PLAYERS_MAX 4096
#define LIST_MAX 4096

/* Like the other readers here, leaves the result alone if the key is missing. */
static void read_int(const msgpack_object *value, int64_t *result) {
    unpack_int(value, -ORR_INT_MAX, ORR_INT_MAX, result);
}

static void read_round(const msgpack_object *map, orrc_view *view) {
    read_int(unpack_key(map, "round"), &view->round);
    if (unpack_text_equals(unpack_key(map, "phase"), "playing")) view->intermission = false;
    if (unpack_text_equals(unpack_key(map, "phase"), "intermission")) view->intermission = true;
    read_int(unpack_key(map, "phase_start_tick"), &view->phase_start_tick);
    read_int(unpack_key(map, "phase_end_tick"), &view->phase_end_tick);
    read_int(unpack_key(map, "level"), &view->level_key);
    const msgpack_object *arena = unpack_key(map, "arena");
    unpack_real(unpack_item(arena, 0), &view->arena.x);
    unpack_real(unpack_item(arena, 1), &view->arena.y);
    unpack_real(unpack_item(arena, 2), &view->arena.half);
}

static void read_ring(summary *summary, const msgpack_object *map, orrc_ring *ring) {
    read_int(unpack_key(map, "roids"), &ring->roids);
    read_int(unpack_key(map, "talents"), &ring->talents);
    read_int(unpack_key(map, "compress_ready_tick"), &ring->compress_ready_tick);
    unpack_real(unpack_key(map, "integrity"), &ring->integrity);
    unpack_real(unpack_key(map, "ring_multiplier"), &ring->multiplier);
    unpack_real(unpack_key(map, "compression_yield"), &ring->yield);
    unpack_real(unpack_key(map, "ring_top"), &ring->top);
    unpack_real(unpack_key(map, "ring_height"), &ring->height);
    const msgpack_object *density = unpack_key(map, "ring_density");
    if (density->type == MSGPACK_OBJECT_BIN && density->via.bin.size == sizeof summary->ring_density)
        memcpy(summary->ring_density, density->via.bin.ptr, sizeof summary->ring_density);
}

static int by_ship(const void *ship, const void *player) {
    int64_t a = *(const int64_t *)ship, b = ((const orrc_player *)player)->ship;
    return (a > b) - (a < b);
}

const orrc_player *orrc_find_player(const orrc_view *view, int64_t ship) {
    return view->player_count ? bsearch(&ship, view->players, view->player_count, sizeof *view->players, by_ship)
                              : NULL;
}

static orrc_player *find_player(const orrc_view *view, const msgpack_object *id) {
    int64_t ship = 0;
    read_int(id, &ship);
    return (orrc_player *)orrc_find_player(view, ship);
}

static bool read_ships(summary *summary, const msgpack_object *ships, mirror_state *state, orr_error *error) {
    if (unpack_is_nil(ships)) return true;
    size_t count = unpack_count(ships);
    if (count > PLAYERS_MAX) return FAIL(error, "over %d ships", PLAYERS_MAX);
    arena memory = {0};
    orrc_player *players = arena_alloc(&memory, count, sizeof *players);
    mirror_names *names = arena_alloc(&memory, count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        const orrc_player *known = find_player(&state->view, unpack_item(ships, i));
        if (known) names[i] = state->names[known - state->view.players];
        players[i] = known ? *known : (orrc_player){.alive = true};
        players[i].name = names[i].name;
        if (!unpack_int(unpack_item(ships, i), i ? players[i - 1].ship + 1 : 1, ORR_INT_MAX, &players[i].ship)) {
            arena_free(&memory);
            return FAIL(error, "ships is not a list of ascending ids");
        }
    }
    arena_free(&summary->roster);
    summary->roster = memory;
    state->names = names;
    state->view.players = summary->players = players;
    state->view.player_count = count;
    return true;
}

static void read_roster(const msgpack_object *rows, mirror_state *state) {
    for (size_t i = 0; i < unpack_count(rows); i++) {
        const msgpack_object *row = unpack_item(rows, i);
        orrc_player *player = find_player(&state->view, unpack_item(row, 0));
        if (!player) continue;
        mirror_names *names = &state->names[player - state->view.players];
        unpack_text(unpack_item(row, 1), names->name, sizeof names->name);
        unpack_text(unpack_item(row, 2), names->user, sizeof names->user);
        unpack_bool(unpack_item(row, 3), &player->bot);
        read_int(unpack_item(row, 4), &player->team);
    }
}

static void read_standings(const msgpack_object *rows, const orrc_view *view) {
    for (size_t i = 0; i < unpack_count(rows); i++) {
        const msgpack_object *row = unpack_item(rows, i);
        orrc_player *player = find_player(view, unpack_item(row, 0));
        if (!player) continue;
        read_int(unpack_item(row, 1), &player->score);
        read_int(unpack_item(row, 2), &player->level);
        read_int(unpack_item(row, 3), &player->talents);
        read_int(unpack_item(row, 4), &player->deaths);
        player->kills = 0;
        read_int(unpack_item(row, 5), &player->kills);
    }
}

static void read_blips(const summary *summary, const msgpack_object *blips, const mirror_state *state) {
    if (blips->type != MSGPACK_OBJECT_BIN || blips->via.bin.size != 2 * state->view.player_count) return;
    const uint8_t *bytes = (const uint8_t *)blips->via.bin.ptr;
    for (size_t i = 0; i < state->view.player_count; i++) {
        summary->players[i].x = bytes[2 * i] * state->width / UINT8_MAX;
        summary->players[i].y = bytes[2 * i + 1] * state->height / UINT8_MAX;
    }
}

/* A list of the ships whose flag at this offset has that value. */
static void read_flags(const summary *summary, const msgpack_object *ships, const orrc_view *view, size_t offset,
                       bool value) {
    if (unpack_is_nil(ships)) return;
    for (size_t i = 0; i < view->player_count; i++) ((bool *)&summary->players[i])[offset] = !value;
    for (size_t i = 0; i < unpack_count(ships); i++) {
        orrc_player *player = find_player(view, unpack_item(ships, i));
        if (player) ((bool *)player)[offset] = value;
    }
}

/* Zeroed items for a list that replaces the one in `memory`. */
static void *renew_list(arena *memory, const msgpack_object *rows, size_t item_size, size_t *count) {
    arena_free(memory);
    *count = count_up_to(rows, LIST_MAX);
    return arena_alloc(memory, *count, item_size);
}

static void read_teams(arena *memory, const msgpack_object *rows, orrc_view *view) {
    if (unpack_is_nil(rows)) return;
    orrc_team *teams = renew_list(memory, rows, sizeof *teams, &view->team_count);
    for (size_t i = 0; i < view->team_count; i++) {
        read_int(unpack_item(unpack_item(rows, i), 0), &teams[i].team);
        read_int(unpack_item(unpack_item(rows, i), 1), &teams[i].score);
    }
    view->teams = teams;
}

static void read_looks(arena *memory, const msgpack_object *rows, mirror_state *state) {
    if (unpack_is_nil(rows)) return;
    mirror_look *looks = renew_list(memory, rows, sizeof *looks, &state->look_count);
    for (size_t i = 0; i < state->look_count; i++) {
        const msgpack_object *map = unpack_item(rows, i);
        int64_t rgb = 0;
        unpack_int(unpack_key(map, "color"), 0, 0xffffff, &rgb);
        looks[i] = (mirror_look){unpack_copy(unpack_key(map, "name"), memory),
                                 unpack_copy(unpack_key(map, "shape"), memory), (uint32_t)rgb};
        read_int(unpack_key(map, "sprite"), &looks[i].sprite);
        unpack_bool(unpack_key(map, "moves"), &looks[i].moves);
        unpack_bool(unpack_key(map, "rolls"), &looks[i].rolls);
        unpack_bool(unpack_key(map, "walks"), &looks[i].walks);
        unpack_bool(unpack_key(map, "health_bar"), &looks[i].health_bar);
        unpack_bool(unpack_key(map, "collectable"), &looks[i].collectable);
    }
    state->looks = looks;
}

static void read_types(arena *memory, const msgpack_object *map, wire_types *types) {
    if (unpack_is_nil(map)) return;
    arena_free(memory);
    *types = wire_unpack_types(map, memory);
}

static void read_bytes(arena *memory, const msgpack_object *bytes, const uint8_t **data, size_t *size) {
    if (bytes->type != MSGPACK_OBJECT_BIN) return;
    arena_free(memory);
    *data = (const uint8_t *)arena_text(memory, bytes->via.bin.size ? bytes->via.bin.ptr : "", bytes->via.bin.size);
    *size = bytes->via.bin.size;
}

static void read_result(summary *summary, const msgpack_object *map, orrc_result *result) {
    if (unpack_is_nil(map)) return;
    *summary->reason = *summary->text = *summary->winner = '\0';
    unpack_text(unpack_key(map, "reason"), summary->reason, sizeof summary->reason);
    unpack_text(unpack_key(map, "text"), summary->text, sizeof summary->text);
    unpack_text(unpack_key(map, "name"), summary->winner, sizeof summary->winner);
    *result = (orrc_result){summary->reason, summary->text, .name = summary->winner};
    read_int(unpack_key(map, "team"), &result->team);
    read_int(unpack_key(map, "ship"), &result->ship);
    unpack_bool(unpack_key(map, "draw"), &result->draw);
    result->has_score = unpack_int(unpack_key(map, "score"), -ORR_INT_MAX, ORR_INT_MAX, &result->score);
}

bool summary_apply(summary *summary, const msgpack_object *map, mirror_state *state, orr_error *error) {
    orrc_view *view = &state->view;
    read_round(map, view);
    read_ring(summary, map, &view->ring);
    read_int(unpack_key(map, "buttons"), &state->buttons);
    read_teams(&summary->teams, unpack_key(map, "teams"), view);
    read_looks(&summary->looks, unpack_key(map, "actor_types"), state);
    read_types(&summary->types, unpack_key(map, "types"), &state->types);
    read_bytes(&summary->walls, unpack_key(map, "walls"), &view->walls, &view->wall_count);
    view->wall_count -= view->wall_count % 4;
    read_bytes(&summary->unseen, unpack_key(map, "unseen"), &view->unseen, &view->unseen_size);
    read_result(summary, unpack_key(map, "result"), &view->result);
    if (!read_ships(summary, unpack_key(map, "ships"), state, error)) return false;
    read_roster(unpack_key(map, "roster"), state);
    read_standings(unpack_key(map, "scores"), view);
    read_blips(summary, unpack_key(map, "blips"), state);
    read_flags(summary, unpack_key(map, "dead"), view, offsetof(orrc_player, alive), false);
    read_flags(summary, unpack_key(map, "hidden"), view, offsetof(orrc_player, hidden), true);
    return true;
}

void summary_clear(summary *summary, mirror_state *state) {
    arena *lists[] = {&summary->roster, &summary->walls, &summary->unseen,
                      &summary->teams,  &summary->looks, &summary->types};
    for (size_t i = 0; i < COUNT_OF(lists); i++) arena_free(lists[i]);
    *summary = (struct summary){0};
    state->look_count = 0;
    state->types = (wire_types){0};
    state->buttons = 0;
    state->view.result = (orrc_result){"", "", .name = ""};
    state->view.ring = (orrc_ring){.density = summary->ring_density, .density_count = WIRE_DENSITY_BINS};
}
