/* A game in which gold only moves, between players and their room's pot, so that any loss or copy shows in the total.
 */
#pragma once

#include "tests/support/guest.h"

#define GOLD_USERS 4
#define GOLD_EACH 100

typedef struct gold_table {
    char tokens[GOLD_USERS][WIRE_TOKEN_SIZE];
    guest *connections[GOLD_USERS];
    unsigned random;
} gold_table;

/* Opens the rooms `a` and `b` with a mode of this body, in the game `gold`. */
void gold_open_rooms(const served *server, const char *body);
/* Says hello as that guest, or for "" as a new one. */
guest *gold_greet(const served *server, const char *room, const char *token);
/* The same, and waits for the welcome. */
guest *gold_join(const served *server, const char *room, const char *token);
const char *gold_id(const char *token);
/* The guest's row, or NULL. */
const json_node *gold_row(const served *server, const char *token);

/* Opens the rooms, and gives each user their gold. */
void gold_deal(gold_table *self, const served *server);
/* Sends users to and fro for a random while, and returns with some of them on their way. */
void gold_stir(gold_table *self, const served *server);
/* Sends everybody home, and expects all the gold to be there. */
void gold_count(gold_table *self, const served *server);
