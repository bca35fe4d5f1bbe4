/* Crowds, and all that finds actors through an index, against testing every one. */
#include <stdlib.h>
#include <string.h>

#include "tests/sim/plain/crowd.h"
#include "tests/sim/properties/chaos.h"

TestSuite(actors_against_plain, .timeout = TIMEOUT_S);

static crowd_member random_member(dice *dice, double corner, vec2 size, double usual_radius) {
    double radius = roll_chance(dice, 0.95) ? usual_radius : ROLL_ONE_OF(dice, 0.5, 9, 16, 60, 1000);
    double x = corner + roll_real(dice, 0, size.x), y = corner + roll_real(dice, 0, size.y),
           angle = roll_real(dice, 0, TAU);
    crowd_member member = {.x = (int32_t)(x * CROWD_STEPS_PER_UNIT),
                           .y = (int32_t)(y * CROWD_STEPS_PER_UNIT),
                           .radius = (float)(radius * CROWD_STEPS_PER_UNIT),
                           .heading_x = (float)cos(angle),
                           .heading_y = (float)sin(angle),
                           .size_class = roll_chance(dice, 0.05) ? CROWD_APART : crowd_size_class(radius)};
    member.yields = member.size_class != CROWD_APART && roll_chance(dice, 0.9);
    return member;
}

Test(actors_against_plain, pushes_in_crowds_of_any_density_and_mix_of_sizes_anywhere) {
    enum { MOST = 500 };
    static crowd_member plain[MOST];
    crowd *crowd = crowd_create(MOST);
    crowd_members members = crowd_columns(crowd);
    crowd_circles ours = members.circles;
    size_t pushed = 0;
    for (uint64_t seed = 1; seed <= 1000; seed++) {
        dice dice = {seed};
        size_t count = (size_t)ROLL_ONE_OF(&dice, 1, 2, 9, 16, 17, 33, 64, 100, MOST);
        double width = ROLL_ONE_OF(&dice, 0, 30, 300, 3000), height = ROLL_ONE_OF(&dice, 0, 30, 300, 3000);
        double corner = ROLL_ONE_OF(&dice, 0, 5000, 1e6 - 3000);
        double radius = ROLL_ONE_OF(&dice, 0.5, 12, 12, 100);
        for (size_t i = 0; i < count; i++) {
            plain[i] = random_member(&dice, corner, (vec2){width, height}, radius);
            ours.x[i] = plain[i].x;
            ours.y[i] = plain[i].y;
            ours.radius[i] = plain[i].radius;
            ours.heading_x[i] = plain[i].heading_x;
            ours.heading_y[i] = plain[i].heading_y;
            members.size_class[i] = plain[i].size_class;
            members.yields[i] = plain[i].yields;
        }
        crowd_push(crowd, count, UINT32_MAX);
        plain_crowd_push(plain, count);
        for (size_t i = 0; i < count; i++) {
            if (ours.push_x[i] != plain[i].push_x || ours.push_y[i] != plain[i].push_y ||
                ours.ahead[i] != plain[i].ahead)
                cr_assert_fail("seed %lu: member %zu", seed, i);
            pushed += plain[i].ahead > 0;
        }
    }
    crowd_destroy(crowd);
    cr_assert_gt(pushed, 10000);
}

enum { ACTORS = 150 };

/* Actors of three sizes on three teams, some of them fast, none of which can die of one bullet. */
static stage *scattered_actors(dice *dice) {
    stage *s = stage_empty("world.width=1500 world.height=1500 ship.max_speed=1e6 ship.hp=1e9 actors.a.move=drift "
                           "actors.b.move=chase actors.b.radius=40 actors.c.radius=3 actors.a.contact_interval_s=0 "
                           "actors.b.contact_interval_s=0 actors.c.contact_interval_s=0");
    stage_queue(s, "join team=1");
    for (int i = 0; i < ACTORS; i++) {
        double x = roll_real(dice, 0, 1500), y = roll_real(dice, 0, 1500), speed = ROLL_ONE_OF(dice, 0, 100, -9000);
        stage_queue(s, "spawn_actor type=%c x=%g y=%g vx=%g team=%ld hp=1e6", 'a' + i % 3, x, y, speed,
                    roll_int(dice, 0, 2));
    }
    stage_step(s, 1);
    return s;
}

/* The share of the tick at which a point on its way touches a circle on its own, or 2. */
static double meeting_time(orr_point from, orr_point to, const orr_entity *before, const orr_entity *after,
                           double extra) {
    vec2 start = sub2(from, (vec2){before->x, before->y}), path = sub2(sub2(to, (vec2){after->x, after->y}), start);
    double a = dot2(path, path), b = dot2(start, path), c = dot2(start, start) - pow(after->radius + extra, 2);
    double time = c <= 0 ? 0 : (-b - sqrt(b * b - a * c)) / a;
    return time >= 0 && time <= 1 ? time : 2;
}

Test(actors_against_plain, a_bullet_takes_the_first_hostile_one_and_a_ship_touches_all_on_its_path) {
    size_t hits = 0, touches = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        dice dice = {seed};
        stage *s = scattered_actors(&dice);
        for (int tick = 0; tick < 60; tick++) {
            const orr_entity *before = stage_entities(s, ORR_ACTOR);
            vec2 from = {roll_real(&dice, 400, 1100), 750}, move = direction_of(roll_real(&dice, 0, TAU));
            move = scale2(move, ROLL_ONE_OF(&dice, 5, 300));
            stage_do(s,
                     "spawn_bullet ship=1 life_s=0 x=%.17g y=750 vx=%.17g vy=%.17g; place_ship ship=1 x=%.17g y=750 "
                     "vx=%.17g vy=%.17g",
                     from.x, 60 * move.x, 60 * move.y, from.x, 60 * move.x, 60 * move.y);
            const orr_entity *after = stage_entities(s, ORR_ACTOR);
            vec2 ship_end = {stage_ship(s, 1).x, stage_ship(s, 1).y};
            int64_t first = 0;
            double first_time = 2;
            size_t touched = 0;
            for (size_t i = 0; i < ACTORS; i++) {
                if (after[i].actor.team == 1) continue;
                double time = meeting_time(from, add2(from, move), &before[i], &after[i], 0);
                if (time < first_time) first = after[i].id;
                first_time = fmin(time, first_time);
                if (meeting_time(from, ship_end, &before[i], &after[i], 14) <= 1)
                    assert_int(stage_event(s, ORR_EVENT_TOUCH, touched++).target, after[i].id);
            }
            assert_int(stage_count_events(s, ORR_EVENT_TOUCH), touched);
            assert_int(stage_count_events(s, ORR_EVENT_HIT) ? stage_event(s, ORR_EVENT_HIT, 0).target : 0, first);
            hits += first != 0;
            touches += touched;
        }
        stage_destroy(s);
    }
    cr_assert(hits > 100 && touches > 200, "%zu hits and %zu touches", hits, touches);
}

Test(actors_against_plain, a_circle_lists_all_that_it_touches_and_a_blast_kills_the_hostile_ones) {
    size_t deaths = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        dice dice = {seed};
        stage *s = scattered_actors(&dice);
        vec2 centre = {roll_real(&dice, -100, 1600), 700};
        double radius = ROLL_ONE_OF(&dice, 0, 100, 400, 1e6);
        uint32_t slots[ACTORS];
        size_t listed = orr_world_in_circle(s->world, ORR_ACTOR, centre, radius, slots), inside = 0, killed = 0;
        const orr_entity *all = stage_entities(s, ORR_ACTOR);
        stage_do(s, "blast x=%.17g y=700 radius=%g amount=1e6 team=2", centre.x, radius);
        for (size_t i = 0; i < ACTORS; i++) {
            if (hypot(all[i].x - centre.x, all[i].y - centre.y) > radius + all[i].radius) continue;
            cr_assert(inside < listed && slots[inside++] == i, "seed %lu", seed);
            if (all[i].actor.team != 2) assert_int(stage_event(s, ORR_EVENT_ACTOR_DIED, killed++).target, all[i].id);
        }
        cr_assert(inside == listed && stage_count(s, ORR_ACTOR) == ACTORS - killed, "seed %lu", seed);
        deaths += killed;
        stage_destroy(s);
    }
    cr_assert_gt(deaths, 500);
}

Test(actors_against_plain, a_chaser_heads_for_the_nearest_hostile_living_ship) {
    dice dice = {1};
    stage *s = stage_empty("actors.a.move=chase actors.a.radius=0.5 actors.a.agility=1000 ship.auto_respawn=false");
    for (int ship = 1; ship <= 21; ship++)
        stage_queue(s, "join team=%d; hurt ship=%d amount=%d", ship % 3, ship, ship % 4 ? 0 : 100);
    for (int i = 0; i < ACTORS; i++)
        stage_queue(s, "spawn_actor type=a x=%d y=%g team=%d", 100 + 39 * i, roll_real(&dice, 9, 4000), i % 3);
    stage_step(s, 1);
    const orr_entity *before = stage_entities(s, ORR_ACTOR), *ships = stage_entities(s, ORR_SHIP);
    stage_step(s, 1);
    for (const orr_entity *actor = before; actor < before + ACTORS; actor++) {
        vec2 way = {INFINITY, 0};
        for (const orr_entity *ship = ships; ship < ships + 21; ship++) {
            vec2 to_ship = {ship->x - actor->x, ship->y - actor->y};
            if (ship->ship.alive && (!ship->ship.team || ship->ship.team != actor->actor.team) &&
                length2(to_ship) < length2(way))
                way = to_ship;
        }
        if (length2(way) < 15) continue; /* It has arrived. */
        assert_near(stage_entity(s, ORR_ACTOR, actor->id).vx, 100 * unit2(way).x, 1e-6);
        assert_near(stage_entity(s, ORR_ACTOR, actor->id).vy, 100 * unit2(way).y, 1e-6);
    }
}

enum { IDS = 256 };

static bool plain_in_zone(const orr_entity *zone, const orr_entity *entity) {
    double dx = entity->x - zone->x, dy = entity->y - zone->y;
    if (entity->kind == ORR_SHIP && !entity->ship.alive) return false;
    return zone->zone.hx > 0 ? fabs(dx) <= zone->zone.hx && fabs(dy) <= zone->zone.hy : hypot(dx, dy) <= zone->radius;
}

/* `inside` is by zone, then whether it is an actor, then id. Returns how many crossed. */
static size_t follow_crossings(const stage *s, bool inside[IDS][2][IDS]) {
    size_t crossings = 0;
    for (const orr_event *event = s->events; event < s->events + s->event_count; event++) {
        if (event->type == ORR_EVENT_ROUND_START) memset(inside, 0, IDS * sizeof *inside);
        if (event->type != ORR_EVENT_ENTER && event->type != ORR_EVENT_EXIT) continue;
        cr_assert(event->target < IDS && event->ship + event->other < IDS);
        bool *known = &inside[event->target][event->other != 0][event->ship + event->other];
        cr_assert_eq(*known, event->type == ORR_EVENT_EXIT);
        *known = !*known;
        crossings++;
    }
    return crossings;
}

Test(actors_against_plain, entries_and_exits_add_up_to_who_is_in_each_zone) {
    static bool inside[IDS][2][IDS], plain[IDS][2][IDS];
    size_t crossings = 0;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        dice dice = {seed};
        stage *s = chaos_stage(&dice, 0);
        for (int tick = 0; tick < 300; tick++) {
            chaos_queue(s, &dice, 0);
            if (tick % 50 == 0)
                stage_queue(s, "add_zone x=700 y=600 radius=%g actors=true", roll_real(&dice, 200, 600));
            stage_try(s);
            crossings += follow_crossings(s, inside);
            memset(plain, 0, sizeof plain);
            orr_entity zone, each;
            for (size_t z = 0; orr_world_entity(s->world, ORR_ZONE, z, &zone); z++)
                for (int actors = 0; actors <= (int)stage_field(s, "zones", zone.id, "actors"); actors++)
                    for (size_t slot = 0; orr_world_entity(s->world, actors ? ORR_ACTOR : ORR_SHIP, slot, &each);
                         slot++)
                        plain[zone.id][actors][each.id] = plain_in_zone(&zone, &each);
            if (memcmp(inside, plain, sizeof plain) != 0) cr_assert_fail("seed %lu, tick %d", seed, tick);
        }
        stage_destroy(s);
    }
    cr_assert_gt(crossings, 300);
}
