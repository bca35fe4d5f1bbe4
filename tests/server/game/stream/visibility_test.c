/* What a game hides must not reach a client in any form. So two matches are played that differ only in where an unseen
 * ship is, and the client must be sent the very same bytes. */
#include "tests/support/rig.h"

TestSuite(visibility, .timeout = TIMEOUT_S, .fini = rig_finish);

typedef struct trial {
    const char *settings;
    int own_team, other_team;
    bool spectate, trusted, no_player, replay;
} trial;

static buffer bytes_sent(trial wanted, int other_y) {
    rig *rig =
        rig_start(stage_empty("ship.pvp=true ship.bullet_life_s=3 %s", wanted.settings ? wanted.settings : ""), 0);
    publisher_set_playback(rig->publisher, &(wire_playback){.replay = wanted.replay});
    stage_queue(rig->stage, "join ship=1 team=%d; place_ship ship=1 x=1000 y=1000", wanted.own_team);
    stage_queue(rig->stage, "join ship=3 team=%d; place_ship ship=3 x=6000 y=2000", wanted.other_team);
    rig_step(rig);
    peer *client = wanted.no_player ? NULL : peer_join(rig, (wire_hello){.particles = true, .predict = true}, 1);
    if (wanted.spectate) client = peer_join(rig, (wire_hello){.particles = true, .camera.follow = 2}, 0);
    cr_assert_not_null(client);
    if (wanted.trusted) subscriber_trust(client->subscriber);

    const char *script[] = {
        text_of("join ship=2 team=%d; place_ship ship=2 x=4000 y=%d", wanted.other_team, other_y),
        "give_xp ship=2 amount=60; input ship=2 fire=true",
        text_of("blast ship=1 x=4000 y=%d radius=50 amount=0.5", other_y),
        "hurt ship=2 amount=1000",
        "leave ship=2",
    };
    buffer sent = {0};
    for (size_t line = 0; line < COUNT_OF(script); line++) {
        stage_queue(rig->stage, "%s", script[line]);
        cr_assert_eq(stage_try(rig->stage), 0, "%s", script[line]);
        publisher_update(rig->publisher);
        for (int tick = 0; tick < 40; tick++) {
            subscriber_write(client->subscriber, 0, &sent);
            rig_step(rig);
        }
    }
    rig_finish();
    return sent;
}

static bool gives_place_away(trial wanted) {
    buffer north = bytes_sent(wanted, 500), south = bytes_sent(wanted, 3500);
    bool differ = !buffer_equal(&north, &south);
    buffer_free(&north);
    buffer_free(&south);
    return differ;
}

Test(visibility, a_player_learns_nothing_of_where_an_unseen_enemy_is) {
    cr_assert_not(gives_place_away((trial){.own_team = 1, .other_team = 2}));
    cr_assert_not(gives_place_away((trial){.own_team = 1, .other_team = 0}));
    cr_assert_not(gives_place_away((trial){.own_team = 0, .other_team = 2}));
    cr_assert_not(gives_place_away((trial){"world.blips=team"}), "team 0 is no team");
    cr_assert_not(gives_place_away((trial){"world.blips=none", 1, 1}));
}

Test(visibility, teammates_and_games_without_sides_hide_nothing) {
    cr_assert(gives_place_away((trial){0}));
    cr_assert(gives_place_away((trial){.own_team = 1, .other_team = 1}));
    cr_assert(gives_place_away((trial){"world.blips=team", 1, 1}));
    cr_assert(gives_place_away((trial){"world.blips=all", 1, 2}));
}

Test(visibility, a_spectator_who_could_be_a_player_learns_nothing_either) {
    cr_assert_not(gives_place_away((trial){NULL, 1, 2, .spectate = true}));
    cr_assert_not(gives_place_away((trial){"world.blips=team", 1, 2, .spectate = true, .no_player = true}));
    cr_assert(gives_place_away((trial){NULL, 1, 2, .spectate = true, .no_player = true}));
    cr_assert(gives_place_away((trial){NULL, 1, 2, .spectate = true, .trusted = true}));
    cr_assert(gives_place_away((trial){"world.blips=none", 1, 2, .spectate = true, .replay = true}));
}

Test(visibility, news_of_an_unseen_death_still_comes_once) {
    rig *rig = rig_start(stage_empty(""), 0);
    stage_queue(rig->stage, "join ship=1 team=1; join ship=2 team=2; join ship=3 team=2; place_ship ship=1 x=500 y=500;"
                            "place_ship ship=2 x=4000 y=3000; place_ship ship=3 x=600 y=500");
    rig_step(rig);
    peer *ada = peer_join(rig, (wire_hello){0}, 1);
    stage_queue(rig->stage, "hurt ship=2 amount=1000; hurt ship=3 amount=1000");
    rig_step(rig);
    const mirror_state *state = peer_receive(rig, ada);
    cr_assert_eq(state->event_count, 2);
    cr_assert_eq(orrc_event_number(&state->events[0], "x"), -100000);
    cr_assert_eq(orrc_event_number(&state->events[1], "x"), 600);
}
