#include <math.h>

#include "server/game/match/bot_source.h"
#include "tests/server/game/mode/played.h"

TestSuite(think, .timeout = TIMEOUT_S);

#define STAGE(move)                                                                                                 \
    "config.ship = {body = 'hero'}; config.bodies = {hero = {move = '" move "', solid = true, weapon = 'sword'}}\n" \
    "config.abilities = {sword = {cooldown_s = 0.4, reach = 60, arc = 1.6, damage = 35}}\n"                         \
    "config.actors = {crate = {hp = 30}, ball = {move = 'roll', radius = 12}}\n"                                    \
    "function on.join(event) cmd.place_ship{ship = event.ship, x = 1000, y = 1000} end\n"
#define WALL "cmd.add_terrain{layer='wall', x = 1300, y = 1000, hx = 20, hy = 300, stops_bullets = true}"

static played game;

static void play(const char *body, int ticks) {
    static bots *crew;
    if (crew) played_close(&game);
    bots_destroy(crew);
    played_open(&game, body);
    match_add_source(&game.match, bot_source(crew = bots_create(1, 1)));
    played_step(&game, ticks);
}

static double distance_to(double x, double y) {
    orr_entity ship;
    cr_assert_eq(game.mistakes, 0, "%s", game.last_mistake.message);
    cr_assert(orr_world_ship(game.match.world, 1, &ship));
    return hypot(ship.x - x, ship.y - y);
}

Test(think, every_body_goes_round_a_wall_and_stands_on_the_spot) {
#define ERRAND                                                                                             \
    "function on.round_start() " WALL "; cmd.add_zone{name = 'lure', x = 800, y = 800, radius = 90} end\n" \
    "function bot.think() return {go = {x = 1345, y = 1000}} end"
    play(STAGE("walk") ERRAND, 420);
    cr_assert_lt(distance_to(1345, 1000), 2);
    play(STAGE("thrust") ERRAND, 720);
    cr_assert_lt(distance_to(1345, 1000), 5);
    play(STAGE("drive") ERRAND, 900);
    cr_assert_lt(distance_to(1345, 1000), 25);
}

Test(think, it_gets_behind_a_ball_without_touching_it_and_then_dribbles) {
    play(STAGE("walk") "function on.round_start() cmd.spawn_actor{type = 'ball', x = 1200, y = 1000} end\n"
                       "function bot.think() return {go = world.tick() < 180 and {x = 1240, y = 1000} or "
                       "world.actor(1), attack = false} end",
         180);
    orr_entity ball;
    cr_assert_lt(distance_to(1240, 1000), 2);
    cr_assert(orr_world_find(game.match.world, ORR_ACTOR, 1, &ball) && ball.x == 1200 && ball.y == 1000);
    played_step(&game, 90);
    cr_assert(orr_world_find(game.match.world, ORR_ACTOR, 1, &ball) && ball.x < 1100, "%g", ball.x);
}

Test(think, it_attacks_what_it_is_told_to_or_holds_its_fire) {
#define CRATES                                                                                                        \
    STAGE("walk")                                                                                                     \
    "function on.round_start() " WALL "\n"                                                                            \
    "  cmd.spawn_actor{type = 'crate', x = 900, y = 1000}; cmd.spawn_actor{type = 'crate', x = 1500, y = 1000} end\n" \
    "function on.actor_died(event) state.first = state.first or event.x end\n"
    play(CRATES "function bot.think() return {attack = world.actor(2)} end", 600);
    cr_assert_not_null(strstr(played_saved(&game, "state"), "1500"), "%s", played_saved(&game, "state"));
    play(CRATES "function bot.think() return {go = world.actor(1), attack = false} end", 200);
    cr_assert_eq(orr_world_slots(game.match.world, ORR_ACTOR), 2);
}

Test(think, it_presses_and_chooses) {
    play("function on.join(event) cmd.ask{ship = event.ship, key = 'shop', choices = {'a', 'b', 'c', 'd', 'e'}} end\n"
         "function on.choice(event) print(event.text) end\n"
         "function on.button(event) print(event.button) end\n"
         "function bot.think(_, question) return {press = world.tick() < 25 and {3}, choose = question and "
         "question.choices[4]} end",
         60);
    cr_assert_str_eq(buffer_text(&game.printed), "game.lua:4: 3\ngame.lua:4: 3\ngame.lua:3: d\n");
}

Test(think, it_sees_only_what_its_player_would) {
    play(STAGE("walk") "config.world = {line_of_sight = true}\nfunction on.round_start() " WALL "\n"
                       "  for _, x in ipairs{900, 1400, 5000} do cmd.spawn_actor{type = 'crate', x = x, y = 1000} end "
                       "end\n"
                       "function bot.think() assert(#world.actors() == 1 and world.actor(1) and not world.actor(2)\n"
                       "  and world.count('actor') == 1 and #world.in_circle(1400, 1000, 50, 'actor') == 0); "
                       "print('looked')\n"
                       "  return {go = false} end\n"
                       "function on.tick() assert(world.tick() < 2 or #world.actors() == 3) end",
         30);
    cr_assert(distance_to(1000, 1000) == 0 && game.printed.size > 0);
}

Test(think, it_leaves_no_trace_in_the_mode) {
#define DICE                                                                                                           \
    "local count, list = 0, {2, 1}\nfunction on.tick() cache.n = cache.n or 0; state.n = cache.n + math.random(1000) " \
    "+ count + list[1] end\n"
    static const char *const tries[][2] = {
        {"math.random(); cache.n = (cache.n or 0) + 1; assert(world.tick() < 8 or cache.n > 1)", NULL},
        {"state.n = 0", "game.lua:4: bot.think only reads, so it cannot change 'n'"},
        {"count = count + 1", "cannot change 'count'"},
        {"table.sort(list)", "only reads"},
        {"state = {}", "only reads"},
        {"setmetatable(cache, {__index = {n = 1}})", "only reads"},
        {"cmd.new_round{}", "cannot use cmd"},
        {"report{}", "cannot use report"},
        {"while true do end", "too many instructions"},
        {"return {goo = 1}", "did you mean"},
        {"return {go = {x = 0 / 0, y = 1}}", "go.x must be a number"},
        {"return {attack = 2}", "attack is a number"},
        {"return {press = 5}", "press takes"},
    };
    play(DICE, 20);
    const char *untouched = played_saved(&game, NULL);
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        play(text_of(DICE "function bot.think() %s end", tries[i][0]), 20);
        cr_assert_str_eq(played_saved(&game, NULL), untouched, "%s", tries[i][0]);
        cr_assert(tries[i][1] ? strstr(game.last_mistake.message, tries[i][1]) != NULL : game.mistakes == 0, "%s: %s",
                  tries[i][0], game.last_mistake.message);
    }
}

Test(think, a_survey_says_who_won_and_a_log_replays_without_bots) {
    const char *mode = mode_file_with(
        "game.lua",
        STAGE("walk") "function on.round_start() cmd.add_zone{name = 'pad', x = 1200, y = 1000, radius = 5} end\n"
                      "function on.enter(event) cmd.end_round{ship = event.ship} end\n"
                      "function bot.think(ship) math.random(); return {go = ship.id == 2 and world.zones()[1]} end");
    outcome survey = RUN(ORRERY, "run", "--mode", mode, "--bots", "2", "--seeds", "1..3", "--summary");
    cr_assert_not_null(strstr(survey.out, "Winners: ship 2 (Europa) on 3."), "%s%s", survey.out, survey.err);
    served server = SERVE("--mode", mode, "--bots", "2", "--paused");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 200}");
    serve_stop_and_verify(&server);
    assert_exits(RUN(ORRERY, "replay", "--paranoid", server.data, "--mode", mode), 0);
}

Test(think, a_mode_may_have_a_bot_of_its_own) {
    play("bot = bot or {}; bot.speed = 100; function bot.steer() return bot.speed end\n"
         "function bot.think(ship) cmd.show{key = 'k', text = ship.name .. bot.steer()} end\n"
         "function on.tick() for _, ship in ipairs(world.ships()) do bot.think(ship) end end",
         30);
    cr_assert_eq(game.mistakes, 0, "%s", game.last_mistake.message);
}
