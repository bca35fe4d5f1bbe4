/* What belongs to no kind of entity: the world's own tunables, its clock and its rounds. */
#include "sim/systems/round.h"
#include "sim/kinds/declare.h"

#define SYSTEM SYSTEM_ROUND

static bool new_round(const command_call *call) {
    round_begin(call->world);
    round_announce_start(call->world);
    return true;
}

static const char *const phase_names[] = {"playing", "intermission", NULL};
static const char *const ending_names[] = {"ring_broken", "time", NULL};

/* clang-format off */
static const field tunables[] = { /* key, default, least, most, when a change applies, description */
    TUNABLE(world.tick_rate, 60, 1, 1000, FIXED, "Simulation steps per second."),
    TUNABLE(world.width, 6144, 256, WORLD_SIZE_MAX, FIXED, "Width of the world."),
    TUNABLE(world.height, 4096, 256, WORLD_SIZE_MAX, FIXED, "Height of the world."),
    TUNABLE(world.seed, 1, 0, UINT64_MAX, FIXED, "Seed of the first round; each later round adds 1."),
    TUNABLE(world.view_width, 1600, 1, 4e6, LIVE, "Width of a ship's view."),
    TUNABLE(world.view_height, 900, 1, 4e6, LIVE, "Height of a ship's view."),
    TUNABLE(world.rest_speed, 1.0 / 64, 0, 1000, LIVE, "A decaying speed under this becomes 0."),
    SECONDS(world.time_limit_s, 0, "Length of a round; 0 for no limit."),
    SECONDS(world.intermission_s, 10, "Pause between rounds."),
    TUNABLE(world.talent_score, 100, 0, 1e6, LIVE, "Score for each talent."),
};

static const field world_fields[] = {
    FIELD("tick", orr_world, tick, WHOLE("Steps taken so far.")),
};

static const field round_fields[] = {
    ONE(round, number, WITHIN(1, ORR_INT_MAX, "The round, from 1.")),
    ONE(round, phase, .choices = phase_names, .doc = "Whether it is over."),
    ONE(round, phase_start_tick, WHOLE("When this phase began.")),
};

static const table tables[] = {
    SINGLE("world", world_fields, "The clock."),
    SINGLE("round", round_fields, "The round."),
};

static const command_def commands[] = {
    [ORR_CMD_NEW_ROUND] = {new_round, .schema = BARE("new_round",
        "Starts the next round at once.")},
};

static const schema events[] = {
    [ORR_EVENT_ROUND_START] = SCHEMA("round_start", "A round began.", AS("round", target, "Its number, from 1.")),
    [ORR_EVENT_ROUND_OVER] = SCHEMA("round_over", "A round ended.", AS("round", target, "Its number."),
        AS("reason", ending, "Why.", .choices = ending_names), AS("winner", ship, "The best ship, or 0."),
        HAS(scores, "Every ship's score, best first.")),
    [ORR_EVENT_EMIT] = SCHEMA("emit", "A command set off a burst.", AS("emitter", name, "The emitter."), EVENT_PLACE_3D),
};

/* clang-format on */

const declarations round_declarations = {"round", 1, LIST(tunables), NULL, LIST(tables), LIST(commands), LIST(events)};
