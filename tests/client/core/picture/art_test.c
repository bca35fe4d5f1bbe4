/* Sprites and sounds. The sheet has cels 10 pixels wide and 20 high, so a cel's left edge says which is shown. */
#include "tests/client/core/picture/scene.h"

#define HASH(digit) "000000000000000000000000000000000000000000000000000000000000000" #digit

static const orrc_cel cels[] = {{0, 0, 10, 20, 0, 0, 0.1},  {10, 0, 10, 20, 0, 0, 0.1}, {20, 0, 10, 20, 0, 0, 0.1},
                                {30, 0, 10, 20, 0, 0, 0.1}, {40, 0, 10, 20, 0, 0, 0.1}, {50, 0, 10, 20, 0, 0, 0.1}};
enum { IDLE = 0, MOVE = 10, ATTACK = 20, HURT = 30, DYING = 40, DEAD = 50 };
static orrc_file files[2];
static orrc_sprite sprite;
static orrc_sound sounds[20];

static void open_with_art(void) {
    scene_open();
    files[0] = (orrc_file){HASH(0), 4, (const uint8_t *)"\x89PNG"};
    files[1] = (orrc_file){HASH(1), 4, (const uint8_t *)"RIFF"};
    sprite = (orrc_sprite){"knight",
                           0,
                           10,
                           20,
                           .anchor_x = 0.5,
                           .anchor_y = 0.5,
                           .idle = {cels, 1, 0.1},
                           .move = {cels + 1, 1, 0.1},
                           .attack = {cels + 2, 1, 0.1},
                           .hurt = {cels + 3, 1, 0.1},
                           .die = {cels + 4, 2, 0.2}};
    for (size_t i = 0; i < COUNT_OF(sounds); i++) sounds[i] = (orrc_sound){"bang", 1, 1, "death", "", "", .volume = 1};
    view.files = files;
    view.file_count = 2;
    view.sprites = &sprite;
    view.sprite_count = 1;
    view.sounds = sounds;
    view.sound_count = 1;
    scene_draw(1);
    scene_decode();
}

TestSuite(art, .init = open_with_art, .fini = scene_close);

static const orrc_quad *only_quad(double tick) {
    scene_draw(tick);
    cr_assert_eq(drawn->world.quad_count, 1);
    return drawn->world.quads;
}

static orrc_entity *add_ship(uint32_t move) {
    return scene_add((orrc_entity){ORRC_SHIP, 1, .radius = 15, .alive = true, .health = 1, .move = move, .sprite = 1});
}

Test(art, a_shape_stands_in_until_the_painter_has_the_image_and_again_for_a_new_one) {
    add_ship(ORRC_THRUST);
    only_quad(2);
    uint32_t revision = drawn->asset_revision;
    files[0].hash = HASH(2);
    scene_draw(3);
    cr_assert(drawn->world.quad_count == 0 && count_shapes(&drawn->world, ORRC_POLYGON, RGB_WHITE) > 0);
    cr_assert(drawn->asset_revision != revision && drawn->assets[0].kind == ORRC_IMAGE && drawn->assets[1].ready);
    scene_decode();
    only_quad(4);
    cr_assert_eq(count_shapes(&drawn->world, ORRC_POLYGON, RGB_WHITE), 0);
}

Test(art, a_walker_flips_and_a_flier_turns) {
    orrc_entity *ship = add_ship(ORRC_WALK);
    ship->heading = 2.5;
    const orrc_quad *quad = only_quad(2);
    cr_assert(quad->sharp && quad->right_x == -15 && quad->right_y == 0 && quad->down_y == 30);
    ship->heading = PI / 2 - 0.05;
    cr_assert_eq(only_quad(3)->right_x, -15);
    ship->move = ORRC_THRUST;
    ship->heading = PI / 2;
    cr_assert_float_eq(only_quad(4)->right_y, 15, 1e-3);
    sprite.angle = -PI / 2;
    cr_assert_float_eq(only_quad(5)->right_x, -15, 1e-3);
}

Test(art, the_animation_follows_what_a_ship_does) {
    orrc_entity *ship = add_ship(ORRC_WALK);
    cr_assert_eq(only_quad(2)->left, IDLE);
    ship->vx = 100;
    cr_assert_eq(only_quad(3)->left, MOVE);
    view.uses = &(orrc_use){"spell", .ship = 1, .began = true};
    view.use_count = 1;
    cr_assert_eq(only_quad(4)->left, ATTACK);
    view.use_count = 0;
    ship->hurt_tick = 20;
    cr_assert(only_quad(20)->left == HURT && drawn->world.quads->flash >> 24 > 0 &&
              drawn->world.quads->flash >> 24 < 255);
    cr_assert_eq(only_quad(30)->left, MOVE);
    ship->alive = false;
    cr_assert_eq(only_quad(31)->left, DYING);
    cr_assert_eq(only_quad(38)->left, DEAD);
    scene_draw(60);
    cr_assert_eq(drawn->world.quad_count, 0);
}

Test(art, a_ship_that_is_hurt_at_every_tick_flashes_only_now_and_then) {
    orrc_entity *ship = add_ship(ORRC_WALK);
    int flashing = 0;
    for (int tick = 2; tick < 122; tick++) {
        ship->hurt_tick = tick;
        flashing += only_quad(tick)->flash >> 24 > 0;
    }
    cr_assert(flashing >= 12 && flashing <= 48, "%d", flashing);
}

Test(art, an_actor_dies_after_it_has_left_the_view) {
    scene_add((orrc_entity){ORRC_ACTOR, 7, .radius = 15, .sprite = 1});
    only_quad(2);
    view.entity_count = 0;
    view.events = &(orrc_event){"actor_died", 2, 0, MIDDLE, MIDDLE, &(orrc_field){"actor", "", 7}, 1};
    view.event_count = 1;
    cr_assert_eq(only_quad(3)->left, DYING);
    scene_draw(30);
    cr_assert_eq(drawn->world.quad_count, 0);
}

Test(art, the_nearer_covers_the_further_and_a_side_has_its_ring) {
    scene_add((orrc_entity){ORRC_ACTOR, 1, 0, 10, .radius = 15, .sprite = 1});
    add_ship(ORRC_WALK)->team = 2;
    scene_add((orrc_entity){ORRC_ACTOR, 2, 0, -10, .radius = 15, .sprite = 1});
    scene_draw(2);
    cr_assert_eq(drawn->world.quad_count, 3);
    for (int i = 0; i < 3; i++) cr_assert_eq(drawn->world.quads[i].y, 440.0 + 10 * i);
    cr_assert_eq(count_shapes(&drawn->stamps[0], ORRC_POLYGON, orrc_team_rgb(2)), 1);
}

Test(art, ones_own_ship_has_a_ring_on_no_team_too) {
    view.own = add_ship(ORRC_WALK)->id;
    scene_draw(2);
    cr_assert_eq(count_shapes(&drawn->stamps[0], ORRC_POLYGON, RGB_OWN), 1);
}

Test(art, nothing_that_stands_covers_a_ball) {
    scene_add((orrc_entity){ORRC_ACTOR, 1, 0, -10, .radius = 15, .sprite = 1, .rolls = true});
    add_ship(ORRC_WALK);
    scene_draw(2);
    cr_assert(drawn->world.quad_count == 2 && drawn->world.quads[1].y == 440);
}

Test(art, pixel_art_keeps_its_size_and_its_place_as_the_camera_moves_at_any_zoom) {
    window = (orrc_window){1237, 701};
    orrc_entity *ship = add_ship(ORRC_WALK);
    orrc_quad first = *only_quad(2);
    for (int i = 0; i < 50; i++) {
        ship->x = view.centre_x += 0.37;
        const orrc_quad *quad = only_quad(3 + i);
        cr_assert(quad->x == first.x && quad->right_x == first.right_x && fmodf(quad->x - quad->right_x, 1) == 0);
    }
}

Test(art, a_zones_sprite_covers_its_box_and_a_background_replaces_the_stars) {
    scene_add((orrc_entity){ORRC_ZONE, 1, .radius = 90, .hx = 80, .hy = 30, .sprite = 1});
    view.background_rgb = 0x102030;
    const orrc_quad *quad = only_quad(2);
    cr_assert(quad->right_x == 80 && quad->down_y == 30 && drawn->world.shape_count == 2);
    cr_assert_eq(drawn->world.shapes[0].fill, 0xff102030);
    view.entity_count = 0;
    view.background = 1;
    scene_draw(3);
    double area = 0;
    for (quad = drawn->world.quads; quad < drawn->world.quads + drawn->world.quad_count; quad++)
        area += most(least(quad->x + quad->right_x, 1600) - most(quad->x - quad->right_x, 0), 0) *
                most(least(quad->y + quad->down_y, 900) - most(quad->y - quad->down_y, 0), 0);
    cr_assert_eq(area, 1600 * 900);
}

/* Draws that many deaths, `x` from the middle, which happened `age` ticks ago. Returns the sum of the gains. */
static double hear_deaths(int64_t tick, int64_t age, size_t count, double x) {
    static orrc_event events[100];
    static const orrc_field place = {"x", ""};
    for (size_t i = 0; i < count; i++) events[i] = (orrc_event){"death", tick - age, 9, MIDDLE + x, MIDDLE, &place, 1};
    view.events = events;
    view.event_count = count;
    scene_draw((double)tick);
    double sum = 0;
    for (size_t i = 0; i < drawn->voice_count; i++) sum += drawn->voices[i].gain;
    return sum;
}

Test(art, a_sound_falls_off_and_pans_with_distance) {
    double near = hear_deaths(100, 1, 1, 0);
    cr_assert(near > 0 && drawn->voices[0].pan == 0 && drawn->voices[0].asset == 1);
    double far = hear_deaths(200, 1, 1, -600);
    cr_assert(far > 0 && far < near / 2 && drawn->voices[0].pan < -0.5);
    sounds[0].range = 500;
    cr_assert_eq(hear_deaths(300, 1, 1, -600), 0);
}

Test(art, a_hundred_deaths_are_as_loud_as_one_and_many_sounds_less_than_twice) {
    double one = hear_deaths(100, 1, 1, 0);
    cr_assert_eq(hear_deaths(200, 1, 100, 0), one);
    cr_assert_eq(hear_deaths(201, 1, 100, 0), 0);
    view.sound_count = COUNT_OF(sounds);
    double all = hear_deaths(300, 1, 100, 0);
    cr_assert(all > one && all < 2 * one);
}

Test(art, what_is_old_or_for_another_is_not_heard) {
    cr_assert_eq(hear_deaths(1000, 60, 5, 0), 0);
    sounds[0].own = true;
    cr_assert_eq(hear_deaths(1100, 1, 1, 0), 0);
    view.follow = 9;
    cr_assert_gt(hear_deaths(1200, 1, 1, 0), 0);
    sounds[0].ability = "sword";
    cr_assert_eq(hear_deaths(1300, 1, 1, 0), 0);
}

Test(art, ones_own_shot_sounds_when_it_is_predicted_and_not_when_it_is_put_off_or_confirmed) {
    sounds[0] = (orrc_sound){"pew", 1, 0.1, "use", "default", "", .volume = 1};
    view.predicted = true;
    view.own = view.follow = 1;
    scene_draw(99.5);
    orrc_entity *shot = scene_add((orrc_entity){ORRC_BULLET, .ship = 1, .entered_tick = 101});
    scene_draw(100.5);
    cr_assert_eq(drawn->voice_count, 1);
    for (int tick = 101; tick < 120; tick++) {
        shot->entered_tick = tick < 108 ? 103 : 106;
        scene_draw(tick + 0.5);
        cr_assert_eq(drawn->voice_count, 0, "at tick %d", tick);
    }
    scene_add((orrc_entity){ORRC_BULLET, 0, 300, .ship = 2, .entered_tick = 118});
    scene_draw(120.5);
    cr_assert(drawn->voice_count == 1 && drawn->voices[0].pan > 0);
}
