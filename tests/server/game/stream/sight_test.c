/* Cover and concealing zones. As in visibility_test.c, two matches differ only in what happens out of sight. */
#include "base/vector.h"
#include "server/game/stream/visibility.h"
#include "tests/support/rig.h"

TestSuite(sight, .timeout = TIMEOUT_S, .fini = rig_finish);

#define SIGHT "world.line_of_sight=true "
/* Far thinner than the lattice, and in two pieces that meet just in front of ship 1. */
#define WALL                                                                   \
    "add_terrain id=7 layer=wall x=1200 y=500 hx=1 hy=500 stops_bullets=true;" \
    "add_terrain layer=wall x=1200 y=1500 hx=1 hy=500 stops_bullets=true"
#define BUSH "add_zone x=1600 y=1000 hx=390 hy=450 conceals=true visible=true"
#define SCOUT "join ship=3 team=%d; set_ship ship=1 team=%d; place_ship ship=3 x=1900 y=1000%s"

typedef struct trial {
    const char *settings, *level;
    const char *also; /* Once ship 1 is at (1000, 1000). */
    bool spectate, trusted, replay, shipless;
} trial;

static void play_unseen(rig *rig, int line, int y) {
    const char *script[] = {
        text_of("place_ship ship=2 x=1400 y=%d; spawn_orb x=1450 y=%d amount=60", y, y),
        text_of("input ship=2 fire=%s", y < 1000 ? "true" : "false"),
        text_of("spawn_actor type=ball x=1300 y=%d; blast ship=1 x=1400 y=%d radius=50 amount=0.5", y, y),
        text_of("spawn_orb x=900 y=800; spawn_orb x=1700 y=%d", y),
        "hurt ship=2 amount=1000",
        "leave ship=2",
    };
    stage_queue(rig->stage, "%s", script[line]);
    cr_assert_eq(stage_try(rig->stage), 0, "%s", script[line]);
    publisher_update(rig->publisher);
}

/* The enemy is connected too, so the room's tracks and handles differ between the matches. */
static buffer bytes_sent(trial wanted, int y) {
    rig *rig =
        rig_start(stage_empty("ship.pvp=true ship.bullet_life_s=0.3 ship.auto_respawn=false actors.ball.move=roll %s",
                              wanted.settings),
                  0);
    publisher_set_playback(rig->publisher, &(wire_playback){.replay = wanted.replay});
    stage_queue(rig->stage,
                "%s; join ship=1; join ship=2; place_ship ship=1 x=1000 y=1000; place_ship ship=2 x=1500 y=1000",
                wanted.level);
    stage_step(rig->stage, 1);
    if (wanted.also) stage_do(rig->stage, "%s", wanted.also);
    rig_step(rig);
    wire_hello hello = {.particles = true, .predict = true, .step = 3, .camera.follow = 2};
    peer *enemy = peer_join(rig, hello, 2), *client = peer_join(rig, hello,
                                                                wanted.spectate   ? 0
                                                                : wanted.shipless ? 9
                                                                                  : 1);
    if (wanted.trusted) subscriber_trust(client->subscriber);
    buffer sent = {0};
    for (int line = 0; line < 6; line++) {
        play_unseen(rig, line, y);
        if (line == 2) subscriber_set_camera(client->subscriber, &(wire_camera){.fixed = true, .x = 1400, .y = 1000});
        for (int tick = 0; tick < 40; tick++) {
            peer_receive(rig, enemy);
            subscriber_write(client->subscriber, 0, &sent);
            rig_step(rig);
        }
    }
    rig_finish();
    return sent;
}

static bool leaks(trial wanted) {
    buffer north = bytes_sent(wanted, 800), south = bytes_sent(wanted, 1250);
    bool differ = !buffer_equal(&north, &south);
    buffer_free(&north);
    buffer_free(&south);
    return differ;
}

Test(sight, nothing_behind_cover_reaches_a_player) {
    cr_assert_not(leaks((trial){SIGHT, WALL}));
    cr_assert_not(leaks((trial){SIGHT, WALL, "place_ship ship=1 x=1184 y=1000"}), "pressed to the seam");
    cr_assert(leaks((trial){"world.blips=team", WALL}), "cover hides nothing unless the game says so");
    cr_assert(leaks((trial){SIGHT, "add_terrain layer=wall x=1200 y=1000 hx=1 hy=1000"}), "a low wall");
    cr_assert(leaks((trial){SIGHT, WALL, "remove kind=terrain id=7"}), "a door that has opened");
}

Test(sight, a_zone_conceals_from_those_who_could_not_enter_it_in_time) {
    cr_assert_not(leaks((trial){"", BUSH}));
    cr_assert(leaks((trial){"", BUSH, "place_ship ship=1 x=1150 y=1000"}));
    cr_assert_not(leaks((trial){SIGHT, WALL ";" BUSH, "place_ship ship=1 x=1150 y=1000"}));
}

Test(sight, a_team_shares_what_its_living_ships_see) {
    cr_assert(leaks((trial){SIGHT, WALL, text_of(SCOUT, 1, 1, "")}));
    cr_assert(leaks((trial){"", BUSH, text_of(SCOUT, 1, 1, "")}));
    cr_assert_not(leaks((trial){SIGHT, WALL, text_of(SCOUT, 0, 0, "")}), "team 0 is no team");
    cr_assert_not(leaks((trial){SIGHT, WALL, text_of(SCOUT, 1, 1, "; hurt ship=3 amount=1000")}));
    cr_assert(leaks((trial){SIGHT, WALL, text_of(SCOUT, 1, 1, "; hurt ship=1 amount=1000")}));
}

Test(sight, a_player_with_a_wreck_or_no_ship_sees_nothing) {
    cr_assert_not(leaks((trial){SIGHT, WALL, "place_ship ship=1 x=1900 y=1000; hurt ship=1 amount=1000"}));
    cr_assert_not(leaks((trial){SIGHT "world.width=2800 world.height=2000", WALL, .shipless = true}));
}

Test(sight, a_spectator_sees_the_game_only_if_trusted_or_in_a_replay) {
    cr_assert_not(leaks((trial){SIGHT, WALL, .spectate = true}));
    cr_assert_not(leaks((trial){SIGHT "world.blips=all", WALL, .spectate = true}));
    cr_assert_not(leaks((trial){"", BUSH, .spectate = true}));
    cr_assert(leaks((trial){SIGHT, WALL, .spectate = true, .trusted = true}));
    cr_assert(leaks((trial){SIGHT, WALL, .spectate = true, .replay = true}));
}

/* Something happens behind a door, which opens some ticks later. Only then does the client take a snapshot. */
static buffer bytes_sent_late(int y, int ticks) {
    rig *rig = rig_start(stage_empty(SIGHT), 0);
    stage_do(rig->stage,
             WALL "; join ship=1; join ship=2; place_ship ship=1 x=1000 y=1000; place_ship ship=2 x=1400 y=%d", y);
    rig_step(rig);
    peer *enemy = peer_join(rig, (wire_hello){0}, 2), *client = peer_join(rig, (wire_hello){0}, 1);
    buffer sent = {0};
    subscriber_write(client->subscriber, 0, &sent);
    for (int tick = 0; tick <= 32 + ticks; tick++) {
        if (tick == 32)
            stage_queue(rig->stage, "blast x=1300 y=%d radius=5 amount=1; place_ship ship=2 x=1900 y=100", y);
        if (tick == 32 + ticks) stage_queue(rig->stage, "remove kind=terrain id=7");
        rig_step(rig);
        peer_receive(rig, enemy);
    }
    subscriber_write(client->subscriber, 0, &sent);
    rig_finish();
    return sent;
}

Test(sight, a_slow_client_is_not_told_what_happened_before_it_could_see_the_place) {
    for (int ticks = 2; ticks <= 22; ticks += 20) {
        buffer one = bytes_sent_late(700, ticks), other = bytes_sent_late(900, ticks);
        cr_assert_eq(buffer_equal(&one, &other), ticks == 22, "after %d ticks", ticks);
        buffer_free(&one);
        buffer_free(&other);
    }
}

static bool sees(const stage *stage, orr_kind kind, int64_t id) {
    secrecy secrecy = {0};
    orr_status status = stage_status(stage);
    orr_entity own = stage_ship(stage, 1), other = stage_entity(stage, kind, id);
    secrecy_configure(&secrecy, orr_world_config(stage->world));
    secrecy_update(&secrecy, stage->world, &status);
    viewer viewer = viewer_of_player(&secrecy, &own, orr_world_view_box(stage->world, own.x, own.y, 0));
    thing thing = thing_of(&other);
    bool seen = visible(&viewer, &thing);
    secrecy_clear(&secrecy);
    return seen;
}

Test(sight, an_orb_that_a_hidden_ship_draws_is_hidden) {
    stage *s = stage_empty("orbs.magnet_range=300");
    stage_do(s, BUSH "; join ship=1; join ship=2; place_ship ship=1 x=600 y=1000; place_ship ship=2 x=1250 y=1000");
    int64_t drawn = stage_do(s, "spawn_orb x=1000 y=1000"), lying = stage_do(s, "spawn_orb x=1000 y=650");
    cr_assert_eq(stage_entity(s, ORR_ORB, drawn).orb.locked_to, 0);
    cr_assert_not(sees(s, ORR_ORB, drawn));
    cr_assert(sees(s, ORR_ORB, lying));
    stage_do(s, "magnet ship=2");
    cr_assert_not(sees(s, ORR_ORB, lying));
    stage_do(s, "magnet ship=1");
    cr_assert(sees(s, ORR_ORB, drawn));
}

Test(sight, a_dash_sees_further_round_a_corner_and_a_slit_shows_a_ship) {
    stage *s = stage_empty(SIGHT "ship.max_speed=100 abilities.dash.dash_speed=700 abilities.dash.dash_s=0.25");
    stage_do(s, "add_terrain layer=wall x=1200 y=500 hx=1 hy=500 stops_bullets=true; join ship=1; join ship=2;"
                "place_ship ship=1 x=1170 y=880; place_ship ship=2 x=1500 y=900");
    cr_assert_not(sees(s, ORR_SHIP, 2));
    stage_do(s, "set_ship ship=1 ability1=dash");
    cr_assert(sees(s, ORR_SHIP, 2));
    stage_do(s, "add_terrain layer=wall x=1200 y=1502 hx=1 hy=500 stops_bullets=true; place_ship ship=1 x=900 y=1001; "
                "place_ship "
                "ship=2 x=1500 y=1001");
    cr_assert(sees(s, ORR_SHIP, 2));
}

Test(sight, a_client_keeps_its_entities_when_hiding_begins_and_ends) {
    rig *rig = rig_start(stage_default("ship.pvp=true world.width=2000 world.height=2000"), 4);
    for (int tick = 0; tick < 30; tick++) rig_step(rig);
    peer *other = peer_join(rig, (wire_hello){0}, 2), *ada = peer_join(rig, (wire_hello){.ids = true}, 1);
    for (int tick = 0; tick < 900; tick++) {
        if (tick % 100 == 50)
            stage_queue(rig->stage, "set world.line_of_sight=%s", tick % 200 < 100 ? "true" : "false");
        rig_step(rig);
        peer_receive(rig, other);
        peer_receive(rig, ada);
        orr_entity ship = stage_ship(rig->stage, 1);
        assert_near(peer_entity(ada, ORR_SHIP, 1).motion.x, ship.x, 0.5);
    }
}

Test(sight, a_bot_shoots_only_at_what_it_sees) {
    for (int conceals = 0; conceals < 2; conceals++) {
        rig *rig = rig_start(stage_empty("ship.max_speed=0 actors.crate.hp=1000"), 1);
        rig_step(rig);
        stage_queue(rig->stage,
                    "place_ship ship=1 x=1000 y=1000; spawn_actor type=crate x=1200 y=1000;"
                    "add_zone x=1200 y=1000 radius=50 conceals=%s",
                    conceals ? "true" : "false");
        size_t hits = 0;
        for (int tick = 0; tick < 180; tick++) {
            rig_step(rig);
            hits += stage_count_events(rig->stage, ORR_EVENT_HIT);
        }
        cr_assert_eq(hits == 0, conceals);
        rig_finish();
    }
}

/* ---- The field, against rays ---- */

static bool is_clear(const stage *stage, vec2 from, vec2 to) {
    return !orr_world_raycast(stage->world, from, to, NULL);
}

static bool is_lane(const stage *stage, vec2 from, vec2 to, double width) {
    if (from.x == to.x && from.y == to.y) return true;
    vec2 aside = with_length2((vec2){from.y - to.y, to.x - from.x}, width);
    return is_clear(stage, from, to) && is_clear(stage, add2(from, aside), add2(to, aside)) &&
           is_clear(stage, sub2(from, aside), sub2(to, aside));
}

/* From some place within `reach`. The way there and the line of sight are both clear for `width` either side. */
static bool rays_find(const stage *stage, vec2 eye, double reach, vec2 place, double width) {
    for (int i = 0; i < 200; i++) {
        vec2 from = add2(eye, scale2(direction_of(i * 2.39996), reach * sqrt(i / 199.0)));
        if (is_lane(stage, from, place, width) && is_lane(stage, eye, from, width)) return true;
    }
    return false;
}

Test(sight, a_field_agrees_with_rays_among_boxes_balls_and_slants) {
    stage *s = stage_empty("");
    for (int i = 0; i < 240; i++) {
        uint32_t thin = 1 + draw(20), along = 20 + draw(120), x = draw(3000), y = draw(3000);
        const char *shapes[] = {text_of("layer=wall hx=%u hy=%u", thin, along),
                                text_of("layer=wall hx=%u hy=%u", along, thin), text_of("radius=%u", 20 + draw(40)),
                                "verts=-80,-80/-76,-80/80,80/76,80"};
        stage_queue(s, "add_terrain x=%u y=%u %s stops_bullets=true", x, y, shapes[i % 4]);
    }
    stage_step(s, 1);
    lattice lattice = {0};
    lattice_update(&lattice, s->world, 1, 16);
    int plain = 0, missed = 0, dark = 0, shown = 0;
    for (int i = 0; i < 120; i++) {
        vec2 eye = {800 + draw(1400), 800 + draw(1400)};
        if (!is_clear(s, eye, add2(eye, (vec2){1, 1}))) continue;
        field_of_view field = {0};
        field_update(&field, &lattice, eye, 60, 16);
        for (int j = 0; j < 100; j++) {
            vec2 place = add2(eye, (vec2){draw(1600) - 800.0, draw(1600) - 800.0});
            /* A slanting gap needs the diagonal of the lattice's cell. */
            bool shows = field_shows(&field, &lattice, place.x, place.y, 14), found = rays_find(s, eye, 60, place, 12);
            plain += found;
            missed += found && !shows;
            dark += !shows;
            for (int side = 0; shows && !found && side < 8; side++)
                found = rays_find(s, eye, 120, add2(place, scale2(direction_of(side * TAU / 8), 30)), 0);
            shown += shows && !found;
        }
    }
    lattice_free(&lattice);
    cr_assert(plain > 1000 && missed == 0, "%d of %d in plain sight were hidden", missed, plain);
    cr_assert(dark > 1000 && shown < dark / 50, "%d of %d in the dark were shown", shown, dark);
}
