/* The public view, and what a damaged or oversized stream can cost. */
#include "client/core/client.h"
#include "tests/support/rig.h"

static orrc_client *client;

static bool accepts(byte_span body) {
    return orrc_receive(client, body.data, body.size, 0);
}

#define FEED(...) cr_assert(accepts(packed(__VA_ARGS__)), "%s", orrc_read_status(client).error_message)

/* Paused, so that a view is of the newest snapshot. */
static void start(void) {
    orrc_destroy(client);
    client = orrc_create(&(orrc_options){.unframed = true});
    orrc_connect(client);
    FEED("[2, {'ship': 1, 'room': 'den', 'tick': 10, 'tick_rate': 60, 'tunables': {'world.width': 1020, 'a': true}, "
         "'events': [{'name': 'compress', 'fields': [['ship', 1], ['x', 8], ['text', 1], ['scores', 1]]}]}]");
    FEED("[7, {'replay': true, 'paused': true, 'first_tick': 5, 'last_tick': 900}]");
    FEED("[4, 10, 0, [], [[0, 0, 1, [0, 800], [224, 400, 1, 0, 3, 'Ada', 1600]], [1, 1, 9, [0, 80, 160], []]], "
         "[], [], [], [], {'follow': 1}]");
}

static void finish(void) {
    orrc_destroy(client);
    rig_finish();
}

TestSuite(view, .timeout = TIMEOUT_S, .init = start, .fini = finish);

Test(view, has_the_room_as_the_overviews_leave_it) {
    FEED("[10, {'round': 3, 'ships': [1, 2, 5], 'roster': [[2, 'Io', '', true, 4]], 'teams': [[4, 70]], 'roids': 8, "
         "'scores': [[2, 50, 1, 0, 0], [5, 50, 1, 0, 0]], 'hidden': [5], 'arena': [1, 2, 3]}]");
    FEED("[10, {'phase': 'intermission', 'result': {'reason': 'time', 'draw': true}}]");
    const orrc_view *view = orrc_frame(client, 0);
    cr_assert(view->round == 3 && view->intermission && view->result.draw && !view->result.has_score);
    cr_assert(view->ranking[0] == 1 && view->ranking[1] == 2 && view->ranking[2] == 0);
    cr_assert(view->teams[0].score == 70 && view->ring.present && view->arena.half == 3);
    cr_assert_str_eq(orrc_find_player(view, 2)->name, "Io");
    cr_assert(orrc_find_player(view, 5)->hidden && !orrc_find_player(view, 2)->hidden && !orrc_find_player(view, 3));
    cr_assert(view->ship->hp == 25 && view->ship->health == 0.25 && orrc_view_tunable(view, "a", 0) == 1);

    FEED("[10, {'hidden': []}]");
    cr_assert_not(orrc_find_player(orrc_frame(client, 0), 5)->hidden);
}

Test(view, has_the_panels_that_the_game_lists_or_else_those_that_it_has_a_use_for) {
    const uint32_t of_a_ring = ORRC_PANEL_RING | ORRC_PANEL_TALENTS | ORRC_PANEL_COMPRESS;
    const uint32_t optional = of_a_ring | ORRC_PANEL_NONE | ORRC_PANEL_LEVEL | ORRC_PANEL_KILLS | ORRC_PANEL_MINIMAP;
    assert_int(orrc_frame(client, 0)->panels & (optional | ORRC_PANEL_HEALTH), ORRC_PANEL_HEALTH | ORRC_PANEL_MINIMAP);
    FEED("[10, {'roids': 8}]");
    FEED("[9, {'ship.pvp': true}]");
    FEED("[4, 11, 0, [], [], [], [], [], [], {'fixed': true}]");
    assert_int(orrc_frame(client, 0)->panels & optional, of_a_ring | ORRC_PANEL_LEVEL | ORRC_PANEL_KILLS);
    FEED("[10, {'game': {'panels': ['score']}}]");
    assert_int(orrc_frame(client, 0)->panels, ORRC_PANEL_SCORE | ORRC_PANEL_COMPRESS);
}

Test(view, a_jump_in_time_forgets_the_room_and_raises_every_revision) {
    FEED("[10, {'ships': [1], 'dead': [1], 'result': {'reason': 'time'}, 'game': {'title': 'Old'}}]");
    FEED("[4, 11, 0, [], [], [], [], [], [], {'follow': 2, 'death': ['roid'], 'banners': ['Go']}]");
    orrc_view before = *orrc_frame(client, 0);
    cr_assert(before.own_dead && before.banner_count == 1);
    FEED("[8, 5]");
    FEED("[4, 5, 0, [], [], [], []]");
    const orrc_view *view = orrc_frame(client, 0);
    cr_assert(!view->own_dead && view->player_count + view->ranking_count + view->banner_count == 0);
    cr_assert(!*view->result.reason && !*view->game.title && !*view->death_cause && !*view->question);
    cr_assert(view->room_revision > before.room_revision && view->screen_revision > before.screen_revision);
    cr_assert(view->art_revision > before.art_revision && view->game.revision > before.game.revision);
    cr_assert(strcmp(view->room, "den") == 0 && orrc_view_tunable(view, "a", 0) == 1);
}

Test(view, an_event_comes_once_with_all_its_fields_and_outlasts_later_snapshots) {
    FEED("[4, 11, 0, [1], [], [], [], [[1, 0, 1, 20, 'hi', [[1, 7]]]], [[1, 'hit', 8, 0, 0, 255, 51, 1, [1, 2, 3, 16, "
         "50]]]]");
    FEED("[4, 12, 0, [], [], [], []]");
    const orrc_view *view = orrc_frame(client, 0);
    cr_assert(view->event_count == 1 && view->burst_count == 1);
    const orrc_event *event = view->events;
    cr_assert(event->tick == 10 && event->ship == 1 && event->x == 2.5 && event->scores[0].score == 7);
    cr_assert_str_eq(orrc_event_text(event, "text"), "hi");
    cr_assert(event->orb_count == 1 && event->orbs[0].x == 10 && event->orbs[0].y == 20);
    cr_assert(view->bursts->rgb == 255 && view->bursts->alpha == 0.2 && view->bursts->particles->life_s == 0.5f);
    assert_int(orrc_frame(client, 0)->event_count, 0);
}

Test(view, an_event_waits_for_the_playhead) {
    FEED("[7, {}]");
    FEED("[4, 40, 0, [], [], [], [], [[1, 0]]]");
    size_t seen = 0;
    for (int frame = 0; frame < 120; frame++) {
        const orrc_view *view = orrc_frame(client, frame / 60.0);
        seen += view->event_count;
        assert_int(seen, view->playhead_tick >= 40);
        cr_assert(frame > 0 || seen == 0);
    }
    assert_int(seen, 1);
}

Test(view, without_frames_only_the_newest_events_are_kept) {
    for (int tick = 11; tick < 2011; tick++) FEED("[4, %d, 0, [], [], [], [], [[1, 0]]]", tick);
    const orrc_view *view = orrc_frame(client, 0);
    cr_assert(view->event_count == BACKLOG_MAX && view->events[BACKLOG_MAX - 1].tick == 2009);
}

Test(view, an_answer_never_goes_to_a_question_that_has_not_been_shown) {
    FEED("[4, 11, 0, [], [], [], [], [], [], {'question': [1, 'k', 'First?', ['A'], 0, 0]}]");
    orrc_frame(client, 0);
    FEED("[4, 12, 0, [], [], [], [], [], [], {'question': [2, 'k', 'Second?', ['B'], 0, 0]}]");
    size_t before = client->unsent.size;
    orrc_choose(client, 1);
    assert_int(client->unsent.size, before);
    cr_assert_str_eq(orrc_frame(client, 0)->choices[0], "B");
    before = client->unsent.size;
    orrc_choose(client, 1);
    cr_assert_gt(client->unsent.size, before);
}

Test(view, requests_to_a_replay_add_up_until_they_are_answered) {
    for (int i = 0; i < 2; i++) orrc_set_speed(client, 2 * orrc_asked_playback(client).speed);
    orrc_seek(client, 1000);
    orrc_step(client, -1);
    FEED("[7, {'replay': true, 'paused': true, 'speed': 2, 'last_tick': 900}]");
    cr_assert(orrc_asked_playback(client).speed == 4 && orrc_asked_playback(client).tick == 899);
    FEED("[7, {'replay': true, 'paused': true, 'speed': 3, 'last_tick': 900, 'answers': 3}]");
    FEED("[8, 800]");
    cr_assert(orrc_asked_playback(client).speed == 4 && orrc_asked_playback(client).tick == 899);
    FEED("[7, {'replay': true, 'paused': true, 'speed': 3, 'last_tick': 900, 'answers': 1}]");
    cr_assert(orrc_asked_playback(client).speed == 3 && orrc_asked_playback(client).tick == 800);
}

/* ---- Limits ---- */

static void assert_refused(buffer *body, const char *cause) {
    cr_assert_not(accepts((byte_span){body->data, body->size}));
    cr_assert_str_eq(orrc_read_status(client).error_code, "bad_server");
    assert_contains(orrc_read_status(client).error_message, cause);
    buffer_free(body);
    start();
}

static void append_zeros(buffer *out, size_t count) {
    memset(buffer_reserve(out, count), 0, count);
    out->size += count;
}

Test(view, an_oversized_message_is_refused_unread) {
    buffer body = {0};
    append_zeros(&body, FRAME_TO_CLIENT_MAX + 1);
    assert_refused(&body, "over the limit");
    pack_array(&body, 3 << 20);
    append_zeros(&body, 3 << 20);
    assert_refused(&body, "over 2097152 values");
    pack_map(&body, 2000);
    append_zeros(&body, 4000);
    assert_refused(&body, "over 1024 keys");
}

/* A snapshot in which `count` entities from handle `first` either enter or move. */
static bool accepts_crowd(int64_t tick, bool entering, size_t first, size_t count) {
    buffer body = {0};
    byte_span head = packed("[4, %d, 0, [], [], [], []]", (int)tick);
    buffer_append(&body, head.data, head.size - 2 - entering);
    pack_array(&body, count);
    for (size_t handle = first; handle < first + count; handle++) {
        pack_array(&body, entering ? 5 : 2);
        pack_uint(&body, handle);
        pack_uint(&body, entering ? handle % ORR_KIND_COUNT : 0);
        if (entering) buffer_append(&body, "\x00\x91\x00\x90", 4);
    }
    buffer_append(&body, "\x90\x90", 1U + entering);
    bool accepted = accepts((byte_span){body.data, body.size});
    buffer_free(&body);
    return accepted;
}

Test(view, a_large_view_loses_history_and_a_larger_one_is_refused) {
    /* With their whole history, these would need twice the limit. */
    cr_assert(accepts_crowd(11, true, 2, 25000));
    for (int tick = 12; tick < 80; tick++) cr_assert(accepts_crowd(tick, false, 2, 25000), "at tick %d", tick);
    assert_int(orrc_frame(client, 0)->entity_count, 25002);
    size_t first = 0;
    start();
    for (first = 2; accepts_crowd(11, true, first, 100000) && first < 400000;) first += 100000;
    for (first = 2; accepts_crowd(12, false, first, 100000);) first += 100000;
    assert_contains(orrc_read_status(client).error_message, "the view needs over 256 MiB");
}

/* A ship at the hub of a thousand large wheels, whose every edge has to be tested at every step. */
Test(view, prediction_that_would_take_seconds_is_given_up_and_the_view_goes_on) {
    buffer body = {0};
    byte_span head = packed("[4, 11, 0, [], [], [], [], [], [], {'own': [500, 500, 1, 0, 0, 1, 0, 0, 1], "
                            "'flight': [2, 0.01, 1000, 1000, 0, 0, 0, 1, 0, 0, 0, 300, 1, 0, 1], 'shapes': null}]");
    buffer_append(&body, head.data, head.size - 1);
    orr_point corners[WIRE_VERTS_MAX];
    for (size_t i = 0; i < WIRE_VERTS_MAX; i++)
        corners[i] = (orr_point){400 * cos(TAU * (double)i / 300), 400 * sin(TAU * (double)i / 300)};
    pack_array(&body, WIRE_SHAPES_MAX);
    for (int64_t id = 1; id <= WIRE_SHAPES_MAX; id++)
        wire_pack_shape(&body, &(orr_entity){ORR_TERRAIN, id, 500, 500, .terrain.verts = {corners, WIRE_VERTS_MAX}});
    cr_assert(accepts((byte_span){body.data, body.size}), "%s", orrc_read_status(client).error_message);
    buffer_free(&body);
    cr_assert_not(client->predictor.overworked);

    FEED("[4, 1000, 0, [], [], [], []]");
    cr_assert(client->predictor.overworked);
    cr_assert_lt(orrc_read_status(client).confirmed.x, 501, "it took over 100 of the 989 steps");
    assert_int(orrc_frame(client, 0)->newest_tick, 1000);
}

/* As many types as there may be, and more, each with numbers far beyond any config. */
static void feed_absurd_types(void) {
    const char *abilities = "{}", *effects = "{'speed': -9e15, 'fire_rate': -9e15}";
    for (int i = 1; i < 70; i++) {
        const char *absurd = text_of("{'name': 'a%d', 'shots': 1e15, 'spread': 9e15, 'jitter': 9e15, 'reach': 1, "
                                     "'bullet_life_s': 9e15, 'dash_speed': 9e15, 'self_effect': %d}",
                                     i, 20 * i - 40);
        abilities = text_of("%s, %s", abilities, i <= 3 || i >= ORR_ABILITIES_MAX ? absurd : "{}");
        effects = text_of("%s, {'speed': 9e15, 'fire_rate': 9e15, 'seconds': 9e15}", effects);
    }
    FEED("[10, {'types': {'bodies': [{'move': 9}], 'abilities': [%s], 'effects': [%s]}}]", abilities, effects);
}

Test(view, absurd_abilities_leave_the_view_finite_and_bounded) {
    FEED("[7, {}]");
    feed_absurd_types();
    const char *own =
        "500, 500, 1, 0, 0, 1, 0, 0, 1, 1, 9e15, 0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 3, 0, 0, 0, "
        "0, 0, 64, 0, 0, 0, 0, 0, 65, 0, 0, 0, 0, 0";
    for (size_t i = 0; i < ORR_EFFECTS_MAX; i++) own = text_of("%s, 1e15", own);
    FEED("[4, 11, 0, [], [], [], [], [], [], {'own': [%s], "
         "'flight': [3, 0.01, 1000, 1000, 0, 0, 0, 1, 0, 0, 0, 300, 1, 0, 1, 1, 0, 0, 1]}]",
         own);
    orrc_steer(client, &(orrc_input){1, .buttons = UINT32_MAX}, 0);
    FEED("[4, 12, 0, [], [], [], [], [], [], {'heard': 1, 'lead': -40}]");
    const orrc_view *view = orrc_frame(client, 0);
    cr_assert(view->predicted && view->effect_count == ORR_EFFECTS_MAX && view->use_count > 90,
              "%d, %zu effects, %zu uses", view->predicted, view->effect_count, view->use_count);
    cr_assert(view->entity_count > 1000 && view->entity_count <= 2 + 2048, "%zu entities", view->entity_count);
    for (size_t i = 0; i < view->entity_count; i++)
        if (!isfinite(view->entities[i].x + view->entities[i].y)) cr_assert_fail("entity %zu is nowhere", i);
}
