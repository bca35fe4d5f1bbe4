/* What belongs to no kind of entity: the world's own tunables, its clock and its rounds. */
#include "sim/systems/round.h"
#include "sim/kinds/declare.h"

#define SYSTEM SYSTEM_ROUND

static bool new_round(const command_call *call) {
    round_close(call->world);
    round_begin(call->world);
    round_announce_start(call->world);
    return true;
}

static bool needs_play(const command_call *call) {
    return round_is_open(call->world) ||
           REFUSE(call->error, NULL, "round %" PRId64 " is already over", call->world->round.number);
}

static bool add_score(const command_call *call) {
    const __typeof__(call->command->add_score) *points = &call->command->add_score;
    if (!needs_audience(call, points->team) || !needs_play(call)) return false;
    if (call->ship)
        round_score_ship(call->ship, points->amount);
    else
        round_score_team(call->world, points->team, points->amount);
    return true;
}

static bool check_score(const orr_command *command, orr_error *error) {
    return command->ship || command->add_score.team || REFUSE(error, "ship", "add_score needs a ship or a team");
}

static bool end_round(const command_call *call) {
    if ((call->command->ship && !needs_ship(call)) || !needs_play(call)) return false;
    round_end(call->world, call->command);
    return true;
}

static bool set_round(const command_call *call) {
    call->world->round.entry = call->command->set_round.open ? ENTRY_OPEN : ENTRY_CLOSED;
    return true;
}

static bool check_ending(const orr_command *command, orr_error *error) {
    const __typeof__(command->end_round) *given = &command->end_round;
    bool winner = command->ship || given->team;
    if (given->draw && winner) return REFUSE(error, "draw", "a draw has no winner, so give no ship or team");
    return given->victory + given->defeat + given->draw + winner <= 1 ||
           REFUSE(error, given->victory ? "victory" : "defeat",
                  "this is the end for everybody, so give only a text with it");
}

static const char *const phase_names[] = {"playing", "intermission", NULL};
static const char *const entry_names[] = {"timed", "open", "closed", NULL};
static const char *const blip_names[] = {"auto", "all", "team", "none", NULL};
static const char *const late_join_names[] = {"play", "watch", "refuse", NULL};
static const char *const ending_names[] = {"ring_broken", "time", "command", "victory", "defeat", NULL};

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
    TUNABLE(world.xp_score, 1, 0, MULTIPLIER_MAX, LIVE, "Score for each XP.", .since = 2, .legacy = 1),
    TUNABLE(world.actor_capacity, 16384, 0, ACTORS_MAX, FIXED, "Most actors at once. They take no memory until one spawns.",
            .since = 2, .legacy = 16384),
    TUNABLE(world.blips, 0, 0, 0, LIVE, "Whose places the minimap and far-off events give away. auto is team while "
            "ships are on different teams or anything hides them, and otherwise all.", .choices = blip_names, .since = 3),
    TUNABLE(world.line_of_sight, false, 0, 1, LIVE, "Whether cover hides things. A player is then sent only what their team can see.",
            .since = 3),
    TUNABLE(world.late_join, 0, 0, 0, LIVE, "What becomes of a player who comes late: they play at once, watch until the "
            "round is over, or are refused.", .choices = late_join_names, .cosmetic = true, .since = 3),
};

static const field world_fields[] = {
    FIELD("tick", orr_world, tick, WHOLE("Steps taken so far.")),
};

static const field round_fields[] = {
    ONE(round, number, WITHIN(1, ORR_INT_MAX, "The round, from 1.")),
    ONE(round, phase, .choices = phase_names, .doc = "Whether it is over."),
    ONE(round, phase_start_tick, WHOLE("When this phase began.")),
    ONE(round, entry, .choices = entry_names, .doc = "What set_round has said, if anything.", .since = 3),
};

static const field outcome_fields[] = {
    ONE(outcome, round, WHOLE("The round, or 0 if none has ended."), .since = 2),
    ONE(outcome, reason, .choices = ending_names, .doc = "Why.", .since = 2),
    ONE(outcome, winner, WITHIN(0, SHIP_ID_MAX, "The winning ship, or 0."), .since = 2),
    ONE(outcome, name, UP_TO(ORR_NAME_SIZE, "That ship's name."), .since = 2),
    ONE(outcome, team, WITHIN(0, ORR_TEAM_MAX, "The winning team, or 0."), .since = 2),
    ONE(outcome, text, UP_TO(ORR_TEXT_SIZE, "From end_round."), .since = 2),
    ONE(outcome, draw, .doc = "Whether it was a draw.", .since = 3),
};

static const field team_fields[] = {
    ROW(teams, id, WITHIN(1, ORR_TEAM_MAX, "The team.")),
    ROW(teams, score, WITHIN(-ORR_INT_MAX, ORR_INT_MAX, "What add_score has given it.")),
};

static const table tables[] = {
    SINGLE("world", world_fields, "The clock."),
    SINGLE("round", round_fields, "The round."),
    SINGLE("outcome", outcome_fields, "How the last round ended."),
    MANY("teams", team_fields, teams, ORR_TEAM_MAX, REHASHED, "The teams that have scored this round."),
};

static const command_def commands[] = {
    [ORR_CMD_NEW_ROUND] = {new_round, .schema = BARE("new_round",
        "Starts the next round at once.")},
    [ORR_CMD_ADD_SCORE] = {add_score, check_score, .since = 2, .schema = SCHEMA("add_score",
        "Adds to the score of a ship or of a team, while a round is played.",
        OPTIONAL_SHIP("The ship; or 0, with a team."), TEAM(add_score, "The team; or 0, with a ship."),
        NUMBER(add_score, amount, 1, -1e12, 1e12, "Points."))},
    [ORR_CMD_END_ROUND] = {end_round, check_ending, .since = 2, .schema = SCHEMA("end_round",
        "Ends the round, and starts the intermission. Two that name different winners in one tick make a draw.",
        OPTIONAL_SHIP("The winning ship; 0 for none."), TEAM(end_round, "The winning team; 0 for none."),
        TEXT(end_round, "For the banner."),
        ARGUMENT(end_round, draw, .doc = "Whether it is a draw, which has no winner.", .since = 3),
        ARGUMENT(end_round, victory, .doc = "Whether everybody has won together. It is then the round's reason.", .since = 3),
        ARGUMENT(end_round, defeat, .doc = "Whether everybody has lost together, likewise.", .since = 3))},
    [ORR_CMD_SET_ROUND] = {set_round, .since = 3, .schema = SCHEMA("set_round",
        "Holds this round open to newcomers, or closes it. Left alone, a round closes after 10 s.",
        ARGUMENT(set_round, open, .required = true, .doc = "If false, whoever comes is late; see world.late_join."))},
};

static const schema events[] = {
    [ORR_EVENT_ROUND_START] = SCHEMA("round_start", "A round began.", AS("round", target, "Its number, from 1.")),
    [ORR_EVENT_ROUND_OVER] = SCHEMA("round_over", "A round ended.", AS("round", target, "Its number."),
        AS("reason", ending, "Why.", .choices = ending_names), AS("winner", ship, "The best ship, or the one that end_round named; 0 for a tie or for none."),
        HAS(scores, "Every ship's score, best first."), HAS(team, "The winning team, or 0."),
        HAS(text, "From end_round."), HAS(name, "The winning ship's name."),
        HAS(draw, "Whether the best teams tied, or the best ships where no team scored.")),
    [ORR_EVENT_EMIT] = SCHEMA("emit", "A command set off a burst.", AS("emitter", name, "The emitter."), EVENT_PLACE_3D),
};

/* clang-format on */

const declarations round_declarations = {"round", 1, LIST(tunables), NULL, LIST(tables), LIST(commands), LIST(events)};
