/* What a game adds to a stream, and who gets it. */
#include "tests/support/rig.h"

TestSuite(games, .timeout = TIMEOUT_S, .fini = rig_finish);

static void play(rig *rig, const char *commands) {
    stage_queue(rig->stage, "%s", commands);
    rig_step(rig);
}

/* Every label, banner and question that it holds, and every event that carries text. */
static const char *screen_of(rig *rig, peer *peer) {
    const mirror_state *state = peer_receive(rig, peer);
    const char *all = "";
    for (size_t i = 0; i < state->view.label_count; i++) all = text_of("%s%s ", all, state->view.labels[i].text);
    for (size_t i = 0; i < state->view.banner_count; i++) all = text_of("%s%s! ", all, state->view.banners[i]);
    if (state->view.choice_count > 0) all = text_of("%s%s? ", all, state->view.question);
    for (size_t i = 0; i < state->event_count; i++) {
        const char *text = orrc_event_text(&state->events[i], "text");
        if (*text) all = text_of("%s(%s) ", all, text);
    }
    return all;
}

#define assert_screen(rig, peer, expected)                      \
    do {                                                        \
        const char *screen = screen_of(rig, peer);              \
        cr_assert_str_eq(screen, expected, "it is %s", screen); \
    } while (0)

static rig *two_teams(void) {
    rig *rig = rig_start(stage_empty(""), 0);
    play(rig, "join ship=1 team=1 name=Ada; join ship=2 team=2 name=Bo");
    return rig;
}

static void address_everybody(rig *rig) {
    play(rig, "show key=a text=all; show key=b text=blue team=1; show key=c text=bo ship=2 value=3 max=4;"
              "announce text=go team=1; ask ship=2 key=q text=which choices=x,y");
}

Test(games, the_minimap_has_a_map_s_walls_as_they_stand) {
    rig *rig = rig_start(stage_tiles("#...\n#...\n....\n..##", 100, ""), 0);
    peer *watcher = peer_at(rig, 200, 200);
    peer_check(rig, watcher);
    const orrc_view *overview = &mirror_read(watcher->mirror)->view;
    cr_assert_eq(overview->wall_count, 8);
    cr_assert_arr_eq(overview->walls, ((uint8_t[]){0, 0, 64, 128, 128, 191, 255, 255}), 8);
    play(rig, "clear_walls");
    for (int tick = 0; tick < 60; tick++) rig_step(rig);
    cr_assert_eq(peer_receive(rig, watcher)->view.wall_count, 0);
}

Test(games, the_minimap_keeps_a_long_wall_that_is_thinner_than_its_grain) {
    enum { SIDE = 1024 };
    static char tiles[SIDE * (SIDE + 1)];
    for (size_t at = 0; at + 1 < sizeof tiles; at++) {
        size_t column = at % (SIDE + 1), row = at / (SIDE + 1);
        tiles[at] = (char)(column == SIDE ? '\n' : column == 515 || (column == 99 && row == 99) ? '#' : '.');
    }
    rig *rig = rig_start(stage_tiles(tiles, 16, ""), 0);
    peer *watcher = peer_at(rig, 200, 200);
    peer_check(rig, watcher);
    const orrc_view *overview = &mirror_read(watcher->mirror)->view;
    cr_assert_eq(overview->wall_count, 4);
    cr_assert_arr_eq(overview->walls, ((uint8_t[]){128, 0, 129, 255}), 4);
}

Test(games, a_client_gets_only_its_own_labels_banners_and_questions) {
    rig *rig = two_teams();
    peer *ada = peer_join(rig, (wire_hello){0}, 1), *bo = peer_join(rig, (wire_hello){0}, 2);
    peer *watcher = peer_join(rig, (wire_hello){.camera.follow = 2}, 0);
    address_everybody(rig);
    assert_screen(rig, ada, "all blue go! (go) ");
    assert_screen(rig, bo, "all bo which? ");
    assert_screen(rig, watcher, "all ");
    cr_assert(mirror_read(bo->mirror)->view.labels[1].value == 3 && mirror_read(bo->mirror)->view.labels[1].max == 4);

    play(rig, "choose ship=2 key=q choice=2; show key=a; set_ship ship=1 team=2");
    assert_screen(rig, ada, "");
    assert_screen(rig, bo, "bo (y) ");
    assert_screen(rig, watcher, "");
}

Test(games, they_reach_one_who_connects_later_and_a_banner_lasts_four_seconds) {
    rig *rig = two_teams();
    address_everybody(rig);
    peer *ada = peer_join(rig, (wire_hello){0}, 1);
    assert_screen(rig, ada, "all blue go! ");
    assert_screen(rig, peer_join(rig, (wire_hello){0}, 2), "all bo which? ");
    for (int tick = 0; tick < 239; tick++) rig_step(rig);
    assert_screen(rig, ada, "all blue go! ");
    rig_step(rig);
    assert_screen(rig, ada, "all blue ");
}

Test(games, a_replay_shows_those_of_the_ship_that_is_followed) {
    rig *rig = two_teams();
    publisher_set_playback(rig->publisher, &(wire_playback){.replay = true});
    address_everybody(rig);
    peer *watcher = peer_join(rig, (wire_hello){.camera.follow = 2}, 0);
    assert_screen(rig, watcher, "all bo which? ");
    subscriber_set_camera(watcher->subscriber, &(wire_camera){.follow = 1});
    rig_step(rig);
    assert_screen(rig, watcher, "all blue go! ");
}

Test(games, a_zone_that_is_not_visible_is_never_mentioned) {
    rig *rig = two_teams();
    peer *ada = peer_join(rig, (wire_hello){.ids = true}, 1);
    play(rig, "place_ship ship=1 x=500 y=500; add_zone name=trap x=500 y=500 radius=90;"
              "add_zone name=hill x=5000 y=3000 hx=80 hy=40 team=2 visible=true");
    const mirror_state *state = peer_receive(rig, ada);
    cr_assert_null(memmem(rig->frames.data, rig->frames.size, "trap", 4));
    assert_int(stage_count_events(rig->stage, ORR_EVENT_ENTER), 1);
    mirror_entity hill = peer_entity(ada, ORR_ZONE, 2);
    cr_assert(state->pending == 0 && hill.status.zone.hx == 80 && hill.status.zone.team == 2);
}

Test(games, looks_follow_the_config_in_the_snapshot_that_renumbers_the_types) {
    rig *rig = rig_start(stage_empty("actors.wasp.color=1,2,3 actors.wasp.shape=star"), 0);
    peer *peer = peer_at(rig, 500, 500);
    play(rig, "spawn_actor type=wasp x=500 y=500");
    peer_check(rig, peer);
    play(rig, "set actors.ant.radius=3");
    const mirror_state *state = peer_receive(rig, peer);
    const mirror_look *look = mirror_look_of(state, peer_entity(peer, ORR_ACTOR, 1).status.actor.type);
    cr_assert(look->rgb == 0x010203 && strcmp(look->shape, "star") == 0 && !look->moves);
    assert_real(mirror_tunable(peer->mirror, "actors.ant.radius", -1), -1);
}

Test(games, a_jostling_horde_stays_within_a_unit_and_a_scratch_on_a_boss_shows) {
    rig *rig = rig_start(stage_empty("actors.grunt.move=chase actors.boss.hp=50000"), 0);
    play(rig, "join ship=1; place_ship ship=1 x=3000 y=2000; spawn_actor type=boss x=3400 y=2000");
    for (int i = 0; i < 200; i++)
        stage_queue(rig->stage, "spawn_actor type=grunt x=%u y=%u", 2700 + draw(600), 1700 + draw(600));
    peer *peer = peer_join(rig, (wire_hello){.ids = true}, 1);
    for (int tick = 0; tick < 300; tick++) {
        play(rig, text_of("input ship=1 move_x=%d", tick / 50 % 2 ? 60 : -60));
        peer_check(rig, peer);
    }
    assert_int(peer_entity(peer, ORR_ACTOR, 1).hurt_tick, 0);
    play(rig, "set_actor id=1 hp=49998");
    int64_t tick = peer_receive(rig, peer)->tick;
    assert_int(peer_entity(peer, ORR_ACTOR, 1).hurt_tick, tick);
}

Test(games, one_who_joins_in_the_intermission_learns_the_result_though_the_winner_has_left) {
    rig *rig = two_teams();
    play(rig, "add_score team=2 amount=7; add_score ship=2 amount=30; end_round ship=2 text=Last");
    play(rig, "leave ship=2");
    const orrc_view *overview = &peer_receive(rig, peer_join(rig, (wire_hello){0}, 0))->view;
    const orrc_result *result = &overview->result;
    cr_assert_str_eq(text_of("%s %s %s", result->reason, result->name, result->text), "command Bo Last");
    cr_assert(result->ship == 2 && result->score == 30 && overview->players[0].team == 1);
    cr_assert(overview->team_count == 2 && overview->teams[1].team == 2 && overview->teams[1].score == 7);
}

Test(games, a_client_follows_a_zone_that_moves_and_shrinks) {
    rig *rig = two_teams();
    peer *ada = peer_join(rig, (wire_hello){0}, 1);
    play(rig, "add_zone x=1000 y=1000 radius=400 visible=true; set_zone id=1 x=2000 radius=50 seconds=1");
    for (int tick = 0; tick < 70; tick++, rig_step(rig)) {
        mirror_entities seen = mirror_sample(ada->mirror, (double)peer_receive(rig, ada)->tick);
        const mirror_entity *zone = seen.items;
        while (zone < seen.items + seen.count && zone->kind != ORR_ZONE) zone++;
        cr_assert_lt(zone, seen.items + seen.count);
        assert_near(zone->motion.x, stage_entity(rig->stage, ORR_ZONE, 1).x, 1);
        assert_near(zone->status.radius, stage_entity(rig->stage, ORR_ZONE, 1).radius, 0.1);
    }
}
