#include <criterion/criterion.h>

#include "client/view/stage/effects.h"
#include "client/view/stage/standings.h"

TestSuite(effects, .timeout = TIMEOUT_S);
TestSuite(standings, .timeout = TIMEOUT_S);

static effects shown;

Test(effects, pickups_close_together_add_up_as_the_picture_reaches_each) {
    effects_add_gain(&shown, 1, 5, 10);
    effects_add_gain(&shown, 1, 3, 11);
    effects_add_gain(&shown, 1, 2, 20);
    cr_assert_eq(effects_popup(&shown, 1, 9.9).xp, 0);
    cr_assert_eq(effects_popup(&shown, 1, 10.9).xp, 5);
    cr_assert_eq(effects_popup(&shown, 1, 11.1).xp, 8);
    cr_assert_eq(effects_popup(&shown, 1, 11.01 + POPUP_LIFE_S).xp, 0);
    cr_assert_eq(effects_popup(&shown, 1, 20).xp, 2);
}

Test(effects, a_total_outlasts_the_list_of_pickups_and_belongs_to_one_ship) {
    for (int i = 0; i < 1000; i++) effects_add_gain(&shown, 1, 1, 5);
    cr_assert_eq(effects_popup(&shown, 1, 5).xp, 1000);
    cr_assert_eq(effects_popup(&shown, 2, 5).xp, 0);
    effects_add_gain(&shown, 2, 7, 5);
    cr_assert_eq(effects_popup(&shown, 2, 5).xp, 7);
}

static const mirror_player players[] = {
    {.ship = 1, .score = 10}, {.ship = 3, .score = 30}, {.ship = 4, .score = 10}, {.ship = 9, .score = 40}};
static const mirror_overview room = {.players = players, .player_count = 4};

Test(standings, the_best_come_first_and_ties_go_to_the_lower_id) {
    const mirror_player *best[3];
    cr_assert_eq(standings_best(&room, best, 3), 3);
    cr_assert(best[0]->ship == 9 && best[1]->ship == 3 && best[2]->ship == 1);
    cr_assert_eq(standings_rank(&room, &players[2]), 4);
}

Test(standings, changing_player_goes_round_and_copes_with_one_who_left) {
    cr_assert_eq(standings_neighbour(&room, 9, 1), 1);
    cr_assert_eq(standings_neighbour(&room, 1, -1), 9);
    cr_assert_eq(standings_neighbour(&room, 2, 1), 1);
    cr_assert_eq(standings_neighbour(&(mirror_overview){0}, 2, 1), 0);
}
