#include "tests/server/daemon/store/gold.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const ROOMS[] = {"a", "b"};

/* It saves only now and then, so a ship's gold is mostly ahead of the database. */
static const char BETTING[] =
    "state = {gold = {}, pot = 0, bets = 0}\n"
    "local function save(ship) cmd.save{ship = ship, data = {gold = state.gold[ship]}} end\n"
    "function on.join(event) state.gold[event.ship] = event.saved.gold or 0 end\n"
    "function on.leave(event) save(event.ship); state.gold[event.ship] = nil end\n"
    "function on.tick() for ship, gold in pairs(state.gold) do\n"
    "  local won = math.random(-math.min(gold, 3), math.min(state.pot, 3))\n"
    "  state.gold[ship], state.pot, state.bets = gold + won, state.pot - won, state.bets + math.abs(won)\n"
    "  if math.random(4) == 1 then save(ship) end end end\n";

void gold_open_rooms(const served *server, const char *body) {
    const char *mode =
        temp_file("gold.lua", text_of("config = {asteroids = {count = 0}, ring = {count = 0, talents = 0}, "
                                      "terrain = {pieces = 0, floaters = 0}}\n%s",
                                      body));
    for (size_t i = 0; i < COUNT_OF(ROOMS); i++)
        ADMIN(server, "{'cmd': 'create', 'name': '%s', 'mode': '%s', 'bots': 0}", ROOMS[i], mode);
}

guest *gold_greet(const served *server, const char *room, const char *token) {
    wire_hello hello = {0};
    snprintf(hello.room, sizeof hello.room, "%s", room);
    snprintf(hello.guest, sizeof hello.guest, "%s", token);
    return guest_greet(guest_connect(server), &hello);
}

guest *gold_join(const served *server, const char *room, const char *token) {
    return guest_expect(gold_greet(server, room, token), WIRE_WELCOME);
}

const char *gold_id(const char *token) {
    return text_of("%.32s", token);
}

const json_node *gold_row(const served *server, const char *token) {
    return node_at(ADMIN(server, "{'cmd': 'saves', 'guest': '%s'}", gold_id(token)), "saves.0");
}

void gold_deal(gold_table *self, const served *server) {
    *self = (gold_table){.random = 1};
    gold_open_rooms(server, BETTING);
    for (size_t i = 0; i < GOLD_USERS; i++) {
        guest *newcomer = gold_join(server, "a", "");
        memcpy(self->tokens[i], newcomer->state->guest, sizeof self->tokens[i]);
        ADMIN(server, "{'cmd': 'set_save', 'guest': '%s', 'game': 'gold', 'data': {}}", gold_id(self->tokens[i]));
        guest_expect_dismissal(newcomer, "kicked", "saved data has been changed");
    }
    for (size_t i = 0; i < GOLD_USERS; i++)
        ADMIN(server, "{'cmd': 'set_save', 'guest': '%s', 'game': 'gold', 'data': {'gold': %d}}",
              gold_id(self->tokens[i]), GOLD_EACH);
    /* Then both rooms would outlast a power cut. */
    for (size_t i = 0; i < COUNT_OF(ROOMS); i++) {
        guest_leave(gold_join(server, ROOMS[i], self->tokens[0]));
        guest_leave(gold_join(server, ROOMS[1 - i], self->tokens[0]));
    }
}

void gold_stir(gold_table *self, const served *server) {
    for (int moves = 4 + rand_r(&self->random) % 8; moves > 0; moves--) {
        size_t user = (size_t)rand_r(&self->random) % GOLD_USERS;
        guest *before = self->connections[user];
        self->connections[user] = gold_greet(server, ROOMS[rand_r(&self->random) % 2], self->tokens[user]);
        if (moves > 2 && rand_r(&self->random) % 2) guest_expect(self->connections[user], WIRE_WELCOME);
        if (before) guest_hang_up(before);
        /* So that the next hello of this user's comes second. */
        if (moves > 2) guest_sync(self->connections[user]);
        usleep((unsigned)rand_r(&self->random) % 50000);
    }
}

static double gold_in_sight(const served *server, double *bets) {
    double total = *bets = 0;
    for (size_t i = 0; i < COUNT_OF(ROOMS); i++) {
        const json_node *state = node_at(ADMIN(server, "{'cmd': 'dump', 'room': '%s'}", ROOMS[i]), "dump.mode.state");
        if (count_at(state, "gold") > 0) return -1;
        total += number_at(state, "pot");
        *bets += number_at(state, "bets");
    }
    const json_node *rows = node_at(ADMIN(server, "{'cmd': 'saves', 'game': 'gold'}"), "saves");
    for (const json_node *row = rows->first; row; row = row->next) total += number_at(row, "data.gold");
    return total;
}

/* A join waits for the user's last save, and the room `c` of the same game moves no gold. */
void gold_count(gold_table *self, const served *server) {
    const char *still = temp_file("still/gold.lua", "function on.join(event) state.last = event.saved end");
    ADMIN(server, "{'cmd': 'create', 'name': 'c', 'mode': '%s', 'bots': 0}", still);
    for (size_t i = 0; i < GOLD_USERS; i++) gold_join(server, "c", self->tokens[i]);
    double bets;
    cr_assert_eq(gold_in_sight(server, &bets), GOLD_USERS * GOLD_EACH, "%g", gold_in_sight(server, &bets));
    cr_assert_gt(bets, 0);
}
