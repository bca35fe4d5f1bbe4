#include "client/view/stage/standings.h"

#include <inttypes.h>
#include <stdio.h>

const mirror_player *standings_find(const mirror_overview *overview, int64_t ship) {
    for (size_t i = 0; i < overview->player_count; i++) {
        if (overview->players[i].ship == ship) return &overview->players[i];
    }
    return NULL;
}

const char *standings_name(const mirror_overview *overview, int64_t ship) {
    const mirror_player *player = standings_find(overview, ship);
    return player ? player->name : "Somebody";
}

void standings_team_name(int64_t team, char name[ORR_NAME_SIZE]) {
    static const char *const colours[] = {"Blue", "Red", "Yellow", "Green", "Violet", "Orange", "Pink", "Cyan"};
    if (team >= 1 && team <= (int64_t)COUNT_OF(colours)) {
        snprintf(name, ORR_NAME_SIZE, "%s team", colours[team - 1]);
    } else {
        snprintf(name, ORR_NAME_SIZE, "Team %" PRId64, team);
    }
}

static bool beats(const mirror_player *a, const mirror_player *b) {
    return a->score != b->score ? a->score > b->score : a->ship < b->ship;
}

size_t standings_rank(const mirror_overview *overview, const mirror_player *player) {
    size_t rank = 1;
    for (size_t i = 0; i < overview->player_count; i++) rank += beats(&overview->players[i], player);
    return rank;
}

size_t standings_best(const mirror_overview *overview, const mirror_player **best, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < overview->player_count; i++) {
        const mirror_player *player = &overview->players[i];
        size_t slot = count < capacity ? count++ : capacity;
        for (; slot > 0 && beats(player, best[slot - 1]); slot--) {
            if (slot < capacity) best[slot] = best[slot - 1];
        }
        if (slot < capacity) best[slot] = player;
    }
    return count;
}

int64_t standings_neighbour(const mirror_overview *overview, int64_t ship, int step) {
    size_t count = overview->player_count;
    if (count == 0) return 0;
    const mirror_player *current = standings_find(overview, ship);
    if (!current) return overview->players[step > 0 ? 0 : count - 1].ship;
    size_t index = (size_t)(current - overview->players);
    return overview->players[(index + (step > 0 ? 1 : count - 1)) % count].ship;
}
