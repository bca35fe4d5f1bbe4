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

static void read_round(const msgpack_object *map, mirror_overview *overview) {
    read_int(unpack_key(map, "round"), &overview->round);
    if (unpack_text_equals(unpack_key(map, "phase"), "playing")) overview->phase = ORR_PLAYING;
    if (unpack_text_equals(unpack_key(map, "phase"), "intermission")) overview->phase = ORR_INTERMISSION;
    read_int(unpack_key(map, "phase_start_tick"), &overview->phase_start_tick);
    read_int(unpack_key(map, "phase_end_tick"), &overview->phase_end_tick);
    read_int(unpack_key(map, "level"), &overview->level);
    read_int(unpack_key(map, "buttons"), &overview->buttons);
    const msgpack_object *arena = unpack_key(map, "arena");
    unpack_real(unpack_item(arena, 0), &overview->arena_x);
    unpack_real(unpack_item(arena, 1), &overview->arena_y);
    unpack_real(unpack_item(arena, 2), &overview->arena_half);
}

static void read_ring(const msgpack_object *map, mirror_overview *overview) {
    read_int(unpack_key(map, "roids"), &overview->roids);
    read_int(unpack_key(map, "talents"), &overview->talents);
    read_int(unpack_key(map, "compress_ready_tick"), &overview->compress_ready_tick);
    unpack_real(unpack_key(map, "integrity"), &overview->integrity);
    unpack_real(unpack_key(map, "ring_multiplier"), &overview->ring_multiplier);
    unpack_real(unpack_key(map, "compression_yield"), &overview->compression_yield);
    unpack_real(unpack_key(map, "ring_top"), &overview->ring_top);
    unpack_real(unpack_key(map, "ring_height"), &overview->ring_height);
    const msgpack_object *density = unpack_key(map, "ring_density");
    if (density->type == MSGPACK_OBJECT_BIN && density->via.bin.size == sizeof overview->ring_density) {
        memcpy(overview->ring_density, density->via.bin.ptr, sizeof overview->ring_density);
    }
}

static int by_ship(const void *ship, const void *player) {
    int64_t a = *(const int64_t *)ship, b = ((const mirror_player *)player)->ship;
    return (a > b) - (a < b);
}

static mirror_player *find_player(const summary *summary, const msgpack_object *id) {
    int64_t ship = 0;
    read_int(id, &ship);
    return summary->count ? bsearch(&ship, summary->players, summary->count, sizeof *summary->players, by_ship) : NULL;
}

static bool read_ships(summary *summary, const msgpack_object *ships, orr_error *error) {
    if (unpack_is_nil(ships)) return true;
    size_t count = unpack_count(ships);
    if (count > PLAYERS_MAX) return FAIL(error, "over %d ships", PLAYERS_MAX);
    mirror_player *players = mem_alloc(count, sizeof *players);
    for (size_t i = 0; i < count; i++) {
        const mirror_player *known = find_player(summary, unpack_item(ships, i));
        if (known) players[i] = *known;
        if (!unpack_int(unpack_item(ships, i), i ? players[i - 1].ship + 1 : 1, ORR_INT_MAX, &players[i].ship)) {
            free(players);
            return FAIL(error, "ships is not a list of ascending ids");
        }
    }
    free(summary->players);
    summary->players = players;
    summary->count = count;
    return true;
}

static void read_roster(const summary *summary, const msgpack_object *rows) {
    for (size_t i = 0; i < unpack_count(rows); i++) {
        const msgpack_object *row = unpack_item(rows, i);
        mirror_player *player = find_player(summary, unpack_item(row, 0));
        if (!player) continue;
        unpack_text(unpack_item(row, 1), player->name, sizeof player->name);
        unpack_text(unpack_item(row, 2), player->user, sizeof player->user);
        unpack_bool(unpack_item(row, 3), &player->bot);
        read_int(unpack_item(row, 4), &player->team);
    }
}

static void read_standings(const summary *summary, const msgpack_object *rows) {
    for (size_t i = 0; i < unpack_count(rows); i++) {
        const msgpack_object *row = unpack_item(rows, i);
        mirror_player *player = find_player(summary, unpack_item(row, 0));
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
    if (blips->type != MSGPACK_OBJECT_BIN || blips->via.bin.size != 2 * summary->count) return;
    const uint8_t *bytes = (const uint8_t *)blips->via.bin.ptr;
    for (size_t i = 0; i < summary->count; i++) {
        summary->players[i].x = bytes[2 * i] * state->width / UINT8_MAX;
        summary->players[i].y = bytes[2 * i + 1] * state->height / UINT8_MAX;
    }
}

/* A list of the ships whose flag at this offset is set. */
static void read_flags(const summary *summary, const msgpack_object *ships, size_t offset) {
    if (unpack_is_nil(ships)) return;
    for (size_t i = 0; i < summary->count; i++) ((bool *)&summary->players[i])[offset] = false;
    for (size_t i = 0; i < unpack_count(ships); i++) {
        mirror_player *player = find_player(summary, unpack_item(ships, i));
        if (player) ((bool *)player)[offset] = true;
    }
}

/* Zeroed items for a list that replaces the one in `memory`. */
static void *renew_list(arena *memory, const msgpack_object *rows, size_t item_size, size_t *count) {
    arena_free(memory);
    *count = unpack_count(rows) < LIST_MAX ? unpack_count(rows) : LIST_MAX;
    return arena_alloc(memory, *count, item_size);
}

static void read_teams(arena *memory, const msgpack_object *rows, mirror_overview *overview) {
    if (unpack_is_nil(rows)) return;
    orrc_team *teams = renew_list(memory, rows, sizeof *teams, &overview->team_count);
    for (size_t i = 0; i < overview->team_count; i++) {
        read_int(unpack_item(unpack_item(rows, i), 0), &teams[i].team);
        read_int(unpack_item(unpack_item(rows, i), 1), &teams[i].score);
    }
    overview->teams = teams;
}

static void read_looks(arena *memory, const msgpack_object *rows, mirror_overview *overview) {
    if (unpack_is_nil(rows)) return;
    mirror_look *looks = renew_list(memory, rows, sizeof *looks, &overview->look_count);
    for (size_t i = 0; i < overview->look_count; i++) {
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
    overview->looks = looks;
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

static void read_result(const msgpack_object *map, mirror_result *result) {
    if (unpack_is_nil(map)) return;
    *result = (mirror_result){0};
    unpack_text(unpack_key(map, "reason"), result->reason, sizeof result->reason);
    unpack_text(unpack_key(map, "text"), result->text, sizeof result->text);
    unpack_text(unpack_key(map, "name"), result->name, sizeof result->name);
    read_int(unpack_key(map, "team"), &result->team);
    read_int(unpack_key(map, "ship"), &result->ship);
    unpack_bool(unpack_key(map, "draw"), &result->draw);
    result->has_score = unpack_int(unpack_key(map, "score"), -ORR_INT_MAX, ORR_INT_MAX, &result->score);
}

bool summary_apply(summary *summary, const msgpack_object *map, mirror_state *state, orr_error *error) {
    read_round(map, &state->overview);
    read_ring(map, &state->overview);
    read_teams(&summary->teams, unpack_key(map, "teams"), &state->overview);
    read_looks(&summary->looks, unpack_key(map, "actor_types"), &state->overview);
    read_types(&summary->types, unpack_key(map, "types"), &state->overview.types);
    read_bytes(&summary->walls, unpack_key(map, "walls"), &state->overview.walls, &state->overview.wall_count);
    read_bytes(&summary->unseen, unpack_key(map, "unseen"), &state->overview.unseen, &state->overview.unseen_size);
    read_result(unpack_key(map, "result"), &state->overview.result);
    if (!read_ships(summary, unpack_key(map, "ships"), error)) return false;
    read_roster(summary, unpack_key(map, "roster"));
    read_standings(summary, unpack_key(map, "scores"));
    read_blips(summary, unpack_key(map, "blips"), state);
    read_flags(summary, unpack_key(map, "dead"), offsetof(mirror_player, dead));
    read_flags(summary, unpack_key(map, "hidden"), offsetof(mirror_player, hidden));
    state->overview.players = summary->players;
    state->overview.player_count = summary->count;
    return true;
}

void summary_clear(summary *summary) {
    free(summary->players);
    arena_free(&summary->walls);
    arena_free(&summary->unseen);
    arena_free(&summary->teams);
    arena_free(&summary->looks);
    arena_free(&summary->types);
    *summary = (struct summary){0};
}
