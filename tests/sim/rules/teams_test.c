/* Teams, and what a game does with them: blasts, revives, scores and endings. */
#include "tests/support/world.h"

TestSuite(teams, .timeout = TIMEOUT_S);

/* Ships 1 and 2 are on team 1, ship 3 is on team 2, and ship 4 is on none; each 200 to the right of the last. */
static stage *four_ships(const char *settings) {
    stage *s = stage_empty("actors.crate.hp=100 actors.crate.contact_damage=1 %s", settings);
    stage_queue(s, "join team=1 name=Ann; join team=1; join team=2; join");
    for (int ship = 1; ship <= 4; ship++) stage_queue(s, "place_ship ship=%d x=%d y=1000", ship, 200 * ship);
    stage_step(s, 1);
    return s;
}

static bool is_hit(stage *s, double x, const char *bullet) {
    stage_do(s, "spawn_bullet x=%g y=1000 life_s=0 %s", x, bullet);
    assert_int(stage_count(s, ORR_BULLET), 0);
    return stage_count_events(s, ORR_EVENT_HIT) > 0;
}

Test(teams, ships_hurt_ships_only_with_pvp_and_friends_only_with_friendly_fire) {
    for (int rules = 0; rules < 4; rules++) {
        bool pvp = rules & 1, friendly_fire = rules & 2;
        stage *s = four_ships("");
        stage_do(s, "set ship.pvp=%s; set ship.friendly_fire=%s", pvp ? "true" : "false",
                 friendly_fire ? "true" : "false");
        cr_assert_not(is_hit(s, 200, "ship=1"));
        cr_assert_eq(is_hit(s, 400, "ship=1"), pvp && friendly_fire);
        cr_assert_eq(is_hit(s, 600, "ship=1"), pvp);
        cr_assert_eq(is_hit(s, 800, ""), pvp);
        cr_assert(is_hit(s, 600, "team=1"));
        cr_assert_eq(is_hit(s, 400, "team=1"), friendly_fire);

        stage_do(s, "spawn_actor type=crate x=2000 y=1000 team=1; spawn_actor type=crate x=200 y=1000 team=1");
        cr_assert_eq(stage_count_events(s, ORR_EVENT_TOUCH), friendly_fire);
        cr_assert_eq(is_hit(s, 2000, "ship=1"), friendly_fire);
        cr_assert(is_hit(s, 2000, "ship=4"));
    }
}

Test(teams, friends_share_a_team_or_are_actors_on_none) {
    stage *s = four_ships("");
    stage_do(s, "spawn_actor type=crate; spawn_actor type=crate team=1; join");
    orr_entity all[] = {stage_ship(s, 1), stage_entity(s, ORR_ACTOR, 2), stage_ship(s, 3), stage_ship(s, 4),
                        stage_entity(s, ORR_ACTOR, 1)};
    cr_assert_not(orr_hostile(&all[0], &all[1]) || orr_hostile(&all[4], &all[4]));
    cr_assert(orr_hostile(&all[0], &all[2]) && orr_hostile(&all[3], &all[3]) && orr_hostile(&all[3], &all[4]) &&
              orr_hostile(&all[1], &all[4]));
}

Test(teams, a_blast_damages_the_hostile_things_that_it_touches_and_credits_its_owner) {
    stage *s = four_ships("");
    stage_do(s, "spawn_actor type=crate x=200 y=1512; spawn_actor type=crate x=200 y=487; "
                "spawn_actor type=crate x=300 y=1200 team=1; blast x=200 y=1000 radius=500 amount=100 ship=1");
    assert_int(stage_event(s, ORR_EVENT_ACTOR_DIED, 0).ship, 1);
    cr_assert(!stage_has(s, ORR_ACTOR, 1) && stage_count(s, ORR_ACTOR) == 2 && stage_ship(s, 3).ship.alive);
    stage_do(s, "blast x=200 y=1000 radius=500 amount=30 team=2");
    cr_assert(stage_ship(s, 1).ship.hp == 70 && stage_ship(s, 3).ship.hp == 100);
    stage_do(s, "set ship.pvp=true; blast x=200 y=1000 radius=500 amount=100 ship=1");
    orr_event death = stage_event(s, ORR_EVENT_DEATH, 0);
    cr_assert(death.ship == 3 && death.other == 1 && death.cause == ORR_CAUSE_BLAST);
    assert_int(stage_count_events(s, ORR_EVENT_DEATH), 1);
}

Test(teams, without_auto_respawn_only_a_command_brings_a_ship_back_with_its_max_hp) {
    stage *s = four_ships("ship.auto_respawn=false");
    stage_do(s, "set_ship ship=1 max_hp=250; set_ship ship=2 max_hp=40; hurt ship=1 amount=100");
    assert_real(stage_ship(s, 2).ship.hp, 40);
    stage_step(s, 600);
    cr_assert(!stage_ship(s, 1).ship.alive && stage_ship(s, 1).ship.respawn_tick == 0);
    cr_assert(strstr(stage_refuse(s, "respawn ship=2").message, "is alive"));
    cr_assert(strstr(stage_refuse(s, "respawn ship=1 x=5").message, "both x and y"));
    stage_do(s, "respawn ship=1 x=700 y=800");
    orr_entity back = stage_ship(s, 1);
    cr_assert(back.x == 700 && back.y == 800 && back.ship.hp == 250 && back.ship.shielded);
    stage_do(s, "new_round");
    cr_assert(stage_ship(s, 1).ship.max_hp == 100 && stage_ship(s, 1).ship.team == 1);
}

Test(teams, a_score_is_weighed_xp_plus_what_was_added_and_may_be_negative) {
    stage *s = four_ships("world.xp_score=0.5 world.time_limit_s=1");
    stage_do(s, "give_xp ship=2 amount=30; add_score ship=2 amount=4; add_score ship=1 amount=-3; "
                "add_score team=7 amount=2; add_score team=2 amount=5; add_score team=2");
    orr_team teams[ORR_TEAM_MAX];
    assert_int(orr_world_teams(s->world, teams), 3);
    cr_assert_arr_eq(teams, ((orr_team[]){{1, 0, 2}, {2, 6, 1}, {7, 2, 0}}), 3 * sizeof *teams);
    stage_refuse(s, "add_score");
    stage_refuse(s, "add_score ship=1 team=1");

    stage_await(s, ORR_EVENT_ROUND_OVER, 60);
    orr_event over = stage_event(s, ORR_EVENT_ROUND_OVER, 0);
    cr_assert(over.ship == 2 && over.team == 2 && over.ending == ORR_ENDING_TIME);
    cr_assert_arr_eq(over.scores.items, ((orr_score[]){{2, 19}, {3, 0}, {4, 0}, {1, -3}}), 4 * sizeof(orr_score));
    cr_assert(strstr(stage_refuse(s, "add_score team=1").message, "already over"));
    stage_do(s, "new_round");
    cr_assert(orr_world_teams(s->world, teams) == 2 && teams[1].score == 0 && stage_ship(s, 1).ship.score == 0);
}

Test(teams, everybody_wins_or_loses_together_and_both_at_once_is_a_draw) {
    stage *s = four_ships("");
    stage_refuse(s, "end_round victory=true team=1");
    stage_refuse(s, "end_round victory=true defeat=true");
    stage_do(s, "end_round defeat=true");
    cr_assert_eq(stage_event(s, ORR_EVENT_ROUND_OVER, 0).ending, ORR_ENDING_DEFEAT);
    stage_do(s, "new_round");
    stage_do(s, "end_round victory=true; end_round defeat=true");
    orr_event over = stage_event(s, ORR_EVENT_ROUND_OVER, 0);
    cr_assert(over.draw && over.ending == ORR_ENDING_COMMAND);
}

Test(teams, level_teams_have_no_winner) {
    stage *s = four_ships("world.time_limit_s=0.1");
    stage_queue(s, "add_score team=1; add_score team=2");
    stage_await(s, ORR_EVENT_ROUND_OVER, 60);
    assert_int(stage_event(s, ORR_EVENT_ROUND_OVER, 0).team, 0);
}

Test(teams, an_ending_is_remembered_after_its_winner_leaves_and_across_a_restore) {
    stage *s = four_ships("");
    orr_outcome outcome;
    cr_assert_not(orr_world_outcome(s->world, &outcome));
    stage_do(s, "add_score ship=3 amount=9; end_round ship=1 team=1 text=Captured");
    orr_event over = stage_event(s, ORR_EVENT_ROUND_OVER, 0);
    cr_assert(over.ship == 1 && over.team == 1 && over.ending == ORR_ENDING_COMMAND && over.scores.items[0].score == 9);
    cr_assert_str_eq(over.text, "Captured");
    cr_assert(strstr(stage_refuse(s, "end_round").message, "already over"));
    stage_do(s, "leave ship=1");
    cr_assert(orr_world_outcome(stage_copy(s)->world, &outcome) && outcome.round == 1 && outcome.team == 1);
    cr_assert_str_eq(outcome.name, "Ann");
    cr_assert_str_eq(outcome.text, "Captured");
}

Test(teams, an_action_button_gives_one_event_for_each_press) {
    stage *s = four_ships("");
    stage_queue(s, "input ship=2 action2=true; input ship=2 action2=true fire=true");
    stage_step(s, 5);
    cr_assert(stage_count_events(s, ORR_EVENT_BUTTON) == 1 && stage_event(s, ORR_EVENT_BUTTON, 0).amount == 2);
    stage_do(s, "input ship=2; input ship=2 action1=true action2=true");
    assert_int(stage_count_events(s, ORR_EVENT_BUTTON), 2);
}
