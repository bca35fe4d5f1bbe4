#include "tests/server/game/mode/game.h"

const char WAVES[] =
    "params = {wave_s = 0.5, orbs = 2}\n"
    "function on.round_start() state.wave, state.pickups = 0, 0; after(0.1, 'wave', {size = 1}) end\n"
    "function timer.wave(data)\n"
    "  state.wave = state.wave + data.size\n"
    "  for _, ship in ipairs(world.ships()) do for _ = 1, params.orbs do\n"
    "    cmd.spawn_orb{x = ship.x + math.random(-9, 9), y = ship.y, amount = state.wave}\n" /* Line 7. */
    "  end end\n"
    "  cmd.give_xp{ship = 200, amount = 1}\n"
    "  after(params.wave_s, 'wave', data)\n"
    "end\n"
    "function on.refused() state.refusals = (state.refusals or 0) + 1 end\n"
    "function on.pickup() state.pickups = state.pickups + 1 end\n"
    "function on.round_over() report{waves = state.wave, won = true, by = {orbs = state.pickups}, note = 'hi'} end\n";

const char *mode_file_with(const char *name, const char *body) {
    return temp_file(name, text_of("config = {ring = {count = 0}, asteroids = {count = 0}, "
                                   "terrain = {pieces = 0, floaters = 0}}\n%s",
                                   body));
}

const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    cr_assert_not_null(at, "no '%s'", old);
    return text_of("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

const json_node *json_from(outcome result) {
    static arena memory;
    assert_exits(result, 0);
    problems none = {0};
    const json_node *root = json_parse(result.out, strlen(result.out), "output", &memory, &none);
    cr_assert_eq(none.count, 0, "%s", result.out);
    return root;
}
