/* Abilities against plain accounts of them, and against a player who tries everything. */
#include <string.h>

#include "tests/sim/plain/dice.h"
#include "tests/support/world.h"

TestSuite(abilities, .timeout = TIMEOUT_S);

#define ARSENAL                                                                                                        \
    "abilities.a.cooldown_s=0.2 abilities.a.magazine=3 abilities.a.reload_s=1 abilities.a.ammo=shells "                \
    "abilities.b.cooldown_s=0.5 abilities.b.ammo=shells abilities.b.self_effect=boost "                                \
    "abilities.c.cooldown_s=0.3 abilities.c.dash_speed=30000 abilities.c.dash_s=0.1 "                                  \
    "effects.boost.speed=3 effects.boost.seconds=0.3 bodies.fly.weapon=a bodies.fly.ability1=c "                       \
    "bodies.kart.move=drive bodies.kart.radius=40 bodies.kart.weapon=b bodies.kart.ability1=a bodies.kart.ability2=a " \
    "bodies.man.move=walk bodies.man.radius=3 bodies.man.ability3=c bodies.man.ability4=b ship.body=fly "

static void queue_input(stage *s, dice *dice) {
    orr_command command = orr_command_new(ORR_CMD_INPUT);
    orr_input *input = &command.input;
    command.ship = 1;
    input->move_x = roll_int(dice, -1, 1) * 127;
    input->move_y = roll_int(dice, -1, 1) * 90;
    input->aim = roll_int(dice, 0, 65535);
    bool *buttons[] = {&input->fire, &input->action1, &input->action2, &input->action3, &input->action4};
    for (size_t i = 0; i < COUNT_OF(buttons); i++) *buttons[i] = roll_chance(dice, 0.7);
    stage_queue_command(s, command);
}

static void queue_swap(stage *s, dice *dice) {
    const char *bodies[] = {"fly", "kart", "man"}, *buttons[] = {"weapon", "ability1", "ability4"},
               *names[] = {"a", "b", "c", ""};
    const char *button = buttons[roll_int(dice, 0, 2)];
    if (roll_chance(dice, 0.1)) stage_queue(s, "set_ship ship=1 body=%s", bodies[roll_int(dice, 0, 2)]);
    if (roll_chance(dice, 0.3)) stage_queue(s, "set_ship ship=1 %s=%s", button, names[roll_int(dice, 0, 3)]);
}

Test(abilities, no_inputs_swaps_or_deaths_beat_a_cooldown_gain_ammunition_or_pass_a_wall) {
    stage *s = stage_empty(ARSENAL);
    stage_do(s, "join; place_ship ship=1 x=100 y=2000; add_terrain layer=wall x=400 y=0 hx=0.01 hy=9000");
    dice dice = {23};
    const int64_t cooldowns[] = {12, 30, 18};
    int64_t last[3] = {-99, -99, -99}, uses[3] = {0}, given = 0, in_a_row = 0;
    for (int tick = 0; tick < 20000; tick++) {
        for (int64_t i = roll_int(&dice, 0, 2); i > 0; i--) queue_input(s, &dice);
        queue_swap(s, &dice);
        if (roll_chance(&dice, 0.01)) stage_queue(s, "hurt ship=1 amount=999; respawn ship=1 x=100 y=2000");
        if (roll_chance(&dice, 0.05)) {
            stage_queue(s, "give_ammo ship=1 ammo=shells");
            given++;
        }
        stage_step(s, 1);
        for (size_t i = 0; i < stage_count_events(s, ORR_EVENT_USE); i++) {
            orr_event use = stage_event(s, ORR_EVENT_USE, i);
            int which = *use.ability - 'a';
            cr_assert_geq(use.tick - last[which], cooldowns[which]);
            if (which == 0) in_a_row = use.tick - last[0] >= 60 ? 1 : in_a_row + 1;
            cr_assert_leq(in_a_row, 3);
            last[which] = use.tick;
            uses[which]++;
        }
        if (orr_world_ammo(s->world, 1, "shells") != given - uses[0] - uses[1] || given < uses[0] + uses[1])
            cr_assert_fail("tick %d: ammunition", tick);
        if (stage_ship(s, 1).x > 400) cr_assert_fail("tick %d: through the wall", tick);
    }
    cr_assert(uses[0] > 200 && uses[1] > 200 && uses[2] > 200);
}

static bool same_flight(const orr_flight *a, const orr_flight *b) {
    orr_wire_layout layout = orr_flight_layout();
    for (const orr_wire_field *row = layout.fields; row < layout.fields + layout.count; row++)
        if (memcmp((const char *)a + row->offset, (const char *)b + row->offset, row->form == ORR_WIRE_FLAG ? 1 : 8) !=
            0)
            return false;
    return true;
}

Test(abilities, the_step_without_a_world_gives_the_same_bits_for_as_long_as_only_inputs_come) {
    assert_int(orr_flight_layout().count * 8, sizeof(orr_flight));
    dice dice = {5};
    stage *s = stage_default(ARSENAL "ring.count=0 ring.talents=0 asteroids.count=0 effects.boost.fire_rate=1.7");
    stage_do(s, "join; set_ship ship=1 fire_rate=1.3");
    orr_shapes *shapes = orr_shapes_create(stage_entities(s, ORR_TERRAIN), stage_count(s, ORR_TERRAIN));
    for (int spell = 0; spell < 100; spell++) {
        for (int i = 0; i < 5; i++) queue_swap(s, &dice);
        stage_do(s, "give_ammo ship=1 ammo=shells amount=4");
        orr_flight flown, real;
        orr_flight_rules rules;
        cr_assert(orr_world_flight(s->world, 1, &flown) && orr_world_flight_rules(s->world, 1, &rules));
        for (int tick = 0; tick < 100; tick++) {
            if (roll_chance(&dice, 0.1)) queue_input(s, &dice);
            stage_step(s, 1);
            orr_input input = stage_ship(s, 1).ship.input;
            orr_uses used = orr_fly(&flown, &input, &rules, shapes);
            orr_world_flight(s->world, 1, &real);
            if (!same_flight(&flown, &real) ||
                (size_t)__builtin_popcount(used.buttons) != stage_count_events(s, ORR_EVENT_USE))
                cr_assert_fail("spell %d, tick %d", spell, tick);
        }
    }
    orr_shapes_destroy(shapes);
}

/* From a point to the nearest of many spokes that fill the arc. */
static double distance_to_spokes(const orr_ability *strike, double heading, orr_point point) {
    double nearest = INFINITY;
    for (int i = 0; i <= 500; i++) {
        double angle = heading + strike->arc * (i / 500.0 - 0.5), x = cos(angle), y = sin(angle);
        double along = fmin(strike->reach, fmax(0, point.x * x + point.y * y));
        nearest = fmin(nearest, hypot(point.x - along * x, point.y - along * y));
    }
    return nearest;
}

Test(abilities, a_strike_touches_what_a_fan_of_spokes_does) {
    dice dice = {8};
    int touched = 0;
    for (int i = 0; i < 3000; i++) {
        orr_ability strike = {.reach = roll_real(&dice, 1, 100)};
        strike.arc = roll_real(&dice, 0, 6.3);
        double heading = roll_real(&dice, -4, 4), radius = roll_real(&dice, 1, 40);
        orr_point centre = {roll_real(&dice, -100, 100)}, way;
        centre.y = roll_real(&dice, -100, 100);
        double gap = distance_to_spokes(&strike, heading, centre) - radius;
        bool touches = orr_strike_touches(&strike, (orr_point){0, 0}, (orr_point){cos(heading), sin(heading)}, centre,
                                          radius, &way);
        if (fabs(gap) > 0.05 && touches != (gap < 0)) cr_assert_fail("case %d", i);
        touched += touches;
    }
    cr_assert(touched > 500 && touched < 2500);
}

/* Posts overlap, and some cover the muzzle. A still one is never pushed. */
Test(abilities, a_piercing_shot_hits_the_posts_on_its_line_in_order_and_once_each) {
    enum { POSTS = 300 };
    dice dice = {3};
    stage *s = stage_empty("actors.post.hp=1e9 actors.post.radius=25 abilities.a.shots=1 abilities.a.pierce=1000 "
                           "abilities.a.bullet_radius=7");
    stage_queue(s, "join; place_ship ship=1 x=2000 y=2000; spawn_actor type=post x=2005 y=2000; spawn_actor type=post "
                   "x=2000 y=2009");
    for (int i = 2; i < POSTS; i++) {
        double x = roll_real(&dice, 1600, 2400);
        stage_queue(s, "spawn_actor type=post x=%g y=%g", x, roll_real(&dice, 1600, 2400));
    }
    stage_step(s, 1);
    const orr_entity *posts = stage_entities(s, ORR_ACTOR);
    for (int shot = 0; shot < 60; shot++) {
        double angle = roll_real(&dice, -4, 4);
        stage_queue(s, "set abilities.a.bullet_speed=%g; use ship=1 ability=a angle=%.17g",
                    700 * exp(roll_real(&dice, 0, 5)), angle);
        stage_step(s, 60);
        double entries[POSTS], last = 0;
        size_t on_line = 0;
        for (size_t i = 0; i < POSTS; i++) {
            double x = posts[i].x - 2000, y = posts[i].y - 2000;
            double along = x * cos(angle) + y * sin(angle), across = y * cos(angle) - x * sin(angle);
            bool met = hypot(x, y) <= 32 || (along > 0 && fabs(across) <= 32);
            entries[i] = met ? fmax(0, along - sqrt(32 * 32 - across * across)) : -1;
            on_line += met;
        }
        assert_int(stage_count_events(s, ORR_EVENT_HIT), on_line);
        for (size_t i = 0; i < on_line; i++) {
            double *entry = &entries[stage_event(s, ORR_EVENT_HIT, i).target - 1];
            cr_assert_geq(*entry, last);
            last = *entry;
            *entry = -1;
        }
    }
}
