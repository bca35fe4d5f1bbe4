/* Sprites and sounds from a world's commands to a client's view. */
#include "client/core/client.h"
#include "tests/support/rig.h"

TestSuite(art, .timeout = TIMEOUT_S, .fini = rig_finish);

#define ART "sprites.bat.file=a sprites.knight.file=b sprites.wall.file=c sounds.bang.file=d "
#define DRESSED                                                                                          \
    "join ship=1 sprite=bat; spawn_actor type=a x=90 y=90 sprite=knight; add_zone radius=5 sprite=wall;" \
    "add_terrain id=7 radius=9 sprite=wall"

Test(art, it_is_never_hashed_and_yet_survives_a_save) {
    stage *plain = stage_empty("actors.a.hp=1"),
          *dressed = stage_empty(ART "actors.a.hp=1 actors.a.sprite=bat game.music=bang game.panels=feed");
    stage_do(plain, "join ship=1; spawn_actor type=a x=90 y=90; add_zone radius=5; add_terrain id=7 radius=9");
    stage_do(dressed, DRESSED "; sound sound=bang");
    cr_assert_eq(stage_hash(plain), stage_hash(dressed));
    stage *copy = stage_copy(dressed);
    assert_int(stage_ship(copy, 1).sprite, 1);
    assert_int(stage_entity(copy, ORR_ACTOR, 1).sprite, 2);
    assert_int(stage_entity(copy, ORR_ZONE, 1).sprite, 3);
    assert_int(stage_entity(copy, ORR_TERRAIN, 7).sprite, 3);
}

Test(art, a_sprite_goes_with_its_entity_and_a_ships_with_its_body) {
    stage *s = stage_empty(ART "actors.a.hp=1 bodies.b.mass=2");
    stage_do(s, DRESSED);
    stage_do(s, "set_actor id=1 hp=1; remove kind=terrain id=7; add_terrain id=7 radius=9");
    assert_int(stage_entity(s, ORR_ACTOR, 1).sprite, 2);
    assert_int(stage_entity(s, ORR_TERRAIN, 7).sprite, 0);
    stage_do(s, "new_round");
    assert_int(stage_ship(s, 1).sprite, 1);
    orr_state *saved = orr_world_save(s->world);
    assert_int(orr_state_rows(saved, orr_state_schema_find("actor_sprites")), 0);
    orr_state_destroy(saved);
    stage_do(s, "set_ship ship=1 body=b");
    assert_int(stage_ship(s, 1).sprite, 0);
    stage_do(s, "set_ship ship=1 sprite=wall; leave ship=1; join ship=1");
    assert_int(stage_ship(s, 1).sprite, 0);
}

Test(art, an_unknown_name_is_refused_with_the_nearest) {
    stage *s = stage_empty(ART "actors.a.hp=1");
    stage_do(s, DRESSED);
    const char *commands[] = {"join sprite=Knight",
                              "set_ship ship=1 hp=1 sprite=knigt",
                              "spawn_actor type=a sprite=night",
                              "set_actor id=1 hp=0 sprite=knigt",
                              "add_zone radius=1 sprite=knigt",
                              "add_terrain radius=1 sprite=knigt",
                              "set ship.sprite=knigt",
                              "set actors.a.sprite=knigt",
                              "set game.background=knigt"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_contains(text_of("%s", stage_refuse(s, "%s", commands[i]).message), "'knight'");
    assert_contains(text_of("%s", stage_refuse(s, "sound sound=bong").message), "'bang'");
    assert_contains(text_of("%s", stage_refuse(s, "set game.panels=helth").message), "'health'");
    assert_contains(text_of("%s", stage_refuse(s, "set sounds.bang.type=a").message), "which has no type");
    assert_contains(text_of("%s", stage_refuse(s, "set sprites.new.fps=3").message), "sprites.new has no file");
}

static size_t sounds_heard(rig *rig, peer *peer, const char *command) {
    stage_queue(rig->stage, "%s", command);
    rig_step(rig);
    const mirror_state *state = peer_receive(rig, peer);
    size_t count = 0;
    for (size_t i = 0; i < state->event_count; i++)
        count += strcmp(orrc_event_text(&state->events[i], "sound"), "bang") == 0;
    return count;
}

Test(art, a_sound_reaches_only_its_audience_and_only_where_they_can_see) {
    rig *rig = rig_start(stage_empty(ART "world.line_of_sight=true"), 0);
    stage_queue(rig->stage,
                "add_terrain layer=wall x=1200 y=1000 hx=5 hy=1000 stops_bullets=true; join ship=1 team=1; join ship=2;"
                "place_ship ship=1 x=1000 y=1000; place_ship ship=2 x=1500 y=1000");
    rig_step(rig);
    peer *player = peer_join(rig, (wire_hello){0}, 1);
    peer_receive(rig, player);
    assert_int(sounds_heard(rig, player, "sound sound=bang"), 1);
    assert_int(sounds_heard(rig, player, "sound sound=bang team=1"), 1);
    assert_int(sounds_heard(rig, player, "sound sound=bang x=900 y=1000"), 1);
    assert_int(sounds_heard(rig, player, "sound sound=bang ship=2; sound sound=bang team=2 x=900 y=1000"), 0);
    assert_int(sounds_heard(rig, player, "sound sound=bang x=1500 y=1000; sound sound=bang team=1 x=1500 y=1000"), 0);
}

static const orrc_view *view_after(rig *rig, peer *peer, orrc_client *client, const char *command) {
    stage_queue(rig->stage, "%s", command);
    const orrc_view *view = NULL;
    for (int tick = 0; tick < 30; tick++) {
        rig_step(rig);
        buffer frames = {0};
        subscriber_write(peer->subscriber, 0, &frames);
        double now_s = (double)orr_world_tick(rig->stage->world) / 60;
        cr_assert(orrc_receive(client, frames.data, frames.size, now_s));
        buffer_free(&frames);
        view = orrc_frame(client, now_s);
    }
    return view;
}

static const char *sprite_of(const orrc_view *view, uint32_t kind) {
    for (const orrc_entity *entity = view->entities; entity < view->entities + view->entity_count; entity++)
        if (entity->kind == kind) return entity->sprite ? view->sprites[entity->sprite - 1].name : "";
    return "(no entity)";
}

Test(art, the_view_has_the_games_words_and_each_things_sprite_even_once_they_are_renumbered) {
    rig *rig = rig_start(
        stage_empty(ART "actors.a.sprite=bat ship.sprite=knight ship.bullet_sprite=bat game.title=Crypt "
                        "game.panels=health,ring game.team_names=Red,Blue game.button_names=Jump game.music=bang"),
        0);
    publisher_set_buttons_heard(rig->publisher, true);
    stage_do(rig->stage, "join ship=1; place_ship ship=1 x=500 y=500; spawn_actor type=a x=90 y=90; add_terrain x=300 "
                         "y=300 radius=9 sprite=wall");
    rig_step(rig);
    peer *player = peer_join(rig, (wire_hello){0}, 1);
    orrc_client *client = orrc_create(&(orrc_options){.thin = true});
    orrc_connect(client);
    buffer welcome = {0};
    subscriber_welcome(player->subscriber, "main", NULL, "", &welcome);
    cr_assert(orrc_receive(client, welcome.data, welcome.size, 0));
    buffer_free(&welcome);

    const orrc_view *view = view_after(rig, player, client, "input ship=1 fire=true");
    cr_assert_str_eq(view->game.title, "Crypt");
    cr_assert_str_eq(view->game.help, "");
    cr_assert_str_eq(view->game.team_names[1], "Blue");
    cr_assert_str_eq(view->buttons[1].label, "Jump");
    cr_assert_str_eq(view->sounds[view->music - 1].name, "bang");
    assert_int(view->game.panels, ORRC_PANEL_HEALTH | ORRC_PANEL_RING);
    assert_int(view->sprites[0].file, -1);
    cr_assert_str_eq(sprite_of(view, ORRC_SHIP), "knight");
    cr_assert_str_eq(sprite_of(view, ORRC_ACTOR), "bat");
    cr_assert_str_eq(sprite_of(view, ORRC_BULLET), "bat");

    view = view_after(rig, player, client,
                      "set sprites.ant.file=e; set_actor id=1 sprite=ant; set sounds.bang.volume=0.5");
    cr_assert_str_eq(sprite_of(view, ORRC_SHIP), "knight");
    cr_assert_str_eq(sprite_of(view, ORRC_ACTOR), "ant");
    cr_assert_str_eq(sprite_of(view, ORRC_TERRAIN), "wall");
    assert_real(view->sounds[0].volume, 0.5);
    orrc_destroy(client);
}
