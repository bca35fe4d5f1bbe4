/* A crew of bots: players that live inside the server. They see what a client would see and act through ordinary
 * commands, so a log replays without them. The same seed and the same worlds give the same commands. */
#pragma once

#include "sim/orrery.h"

/* The largest crew. */
#define CREW_SIZE_MAX 4096

typedef struct crew crew;

crew *crew_create(size_t size, uint64_t seed);
void crew_destroy(crew *crew);

/* How many bots there should be, at most CREW_SIZE_MAX. The next crew_think joins or retires the difference. */
void crew_resize(crew *crew, size_t size);
size_t crew_size(const crew *crew);

/* Borrowed until the crew's next call. They may be handed to orr_world_step as they are. */
typedef struct crew_commands {
    orr_command *items;
    size_t count;
} crew_commands;

/* This tick's joins, leaves and changed inputs. Call it once before each step, and apply its commands after everybody
 * else's, so that people get the last places in a room.
 *
 * The crew is whichever ships are marked `bot` and have the user CREW_USER, so it needs no results: it takes over the
 * bots of a restored world, replaces one that was removed, and waits while the room is full. */
crew_commands crew_think(crew *crew, const orr_world *world);

/* Tells the crew's ships from bots that a script or a directing program flies. */
#define CREW_USER "orrery:bot"
