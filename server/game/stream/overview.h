/* The slow picture of a whole room: round, ring, teams, looks, roster, scores and minimap. Starts as {0}.
 *
 * The minimap is made for each client, and the rest is the same for all.
 *
 * Everybody is sent it periodically, and early after a headline. Clients can cause joins and leaves at will, so those
 * bring only so many early ones, and a refresh for a newcomer is sent to the newcomer alone. */
#pragma once

#include "server/game/stream/delta_table.h"
#include "server/game/stream/floor_plan.h"
#include "server/game/stream/presentation.h"
#include "server/game/stream/visibility.h"

typedef struct overview {
    floor_plan plan;
    bool has_had_plan;
    presentation presentation;
    delta_table facts, roster, scores;
    thing *ships;
    size_t ship_count;
    buffer blips; /* Two bytes for each of those. */
    bool current; /* Clear it to have the next refresh happen at once. */
    bool roster_changed, has_newcomer, buttons_heard;
    bool has_types;              /* The game has bodies, abilities or effects. */
    int64_t tick, next_tick;     /* Of the last refresh, and the next periodic one. */
    int64_t roster_allowed_tick; /* From when a join or leave may bring one early. */
    uint64_t announced;          /* The last version of the facts that is for everybody. */
    /* From the last round_over event. The world does not keep the score, nor under rules revision 1 the rest. */
    struct {
        int64_t round, ship, score;
        orr_ending ending;
        char name[ORR_NAME_SIZE];
    } ended;
} overview;

/* How much of an overview one client has. Starts as {0}. */
typedef struct overview_known {
    uint64_t facts, roster, scores;
    uint64_t blips, hidden; /* Hashes of what was packed. */
} overview_known;

void overview_note_ending(overview *overview, const orr_event *round_over);
/* Reads the world again if it is time to. */
void overview_refresh(overview *overview, const orr_world *world);
bool overview_is_due(const overview *overview, const overview_known *known);
/* Appends a frame with what the client lacks, if anything. */
void overview_write(const overview *overview, const viewer *viewer, overview_known *known, buffer *out);
void overview_free(overview *overview);
