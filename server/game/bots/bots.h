/* Bots: pilots that live inside the server. They see what a client would see and act through ordinary
 * commands, so a log replays without them. The same seed and the same worlds give the same commands. */
#pragma once

#include "server/game/bots/orders.h"

/* The most in one room. */
#define BOTS_MAX 4096

typedef struct bots bots;

bots *bots_create(size_t size, uint64_t seed);
void bots_destroy(bots *bots);

/* How many bots there should be, at most BOTS_MAX. The next bots_think joins or retires the difference. */
void bots_resize(bots *bots, size_t size);
size_t bots_wanted(const bots *bots);

/* Who gives them orders from now on. */
void bots_obey(bots *bots, commander commander);

/* Borrowed until the next bots_think. They may be handed to orr_world_step as they are. */
typedef struct bot_commands {
    orr_command *items;
    size_t count;
} bot_commands;

/* This tick's joins, leaves, answers and changed inputs. Call it once before each step, and apply its commands after
 * everybody else's, so that people get the last places in a room.
 *
 * It flies whichever ships are marked `bot` and have the user BOT_USER, so it needs no results: it takes over the
 * bots of a restored world, replaces one that was removed, and waits while the room is full or it is too late
 * to join the round. */
bot_commands bots_think(bots *bots, const orr_world *world);

/* Tells these ships from bots that a script or a directing program flies. */
#define BOT_USER "orrery:bot"
