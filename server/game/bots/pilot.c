#include "server/game/bots/pilot.h"

#include "base/maths.h"
#include "server/game/bots/aiming.h"
#include "server/game/bots/buttons.h"

/* Distances that it likes to keep from what it shoots. */
#define ROCK_STANDOFF 110.0
#define RING_STANDOFF 150.0
#define RIVAL_STANDOFF 260.0
#define CLOSE_STANDOFF 130.0 /* With an attack that needs less, it goes straight in. */
#define PICKUP_DETOUR 250.0  /* From a zone that it holds. */
#define ENGAGE_DISTANCE 150.0
#define TURNING_ROOM 130.0
#define ORB_REACH 450.0
#define ARRIVED_DISTANCE 120.0
#define ARRIVAL_S 0.5

#define STUCK_DISTANCE 60.0
#define STUCK_S 3.0

/* Pilots mine early in a round, and by this age of it think of little but the ring. */
#define ALL_OUT_SIEGE_S 780.0
/* Compressing feeds the ring, so it only pays while the round is young. */
#define COMPRESS_BEFORE_S 240.0
#define COMPRESS_EVERY_S 400.0
/* A bot that never slips is no fun to fly beside. */
#define RECKLESS_EVERY_S 30.0
#define RECKLESS_S 2.5
#define RECKLESS_FORESIGHT_S 0.05

#define ACTION_INTERVAL_S 1.0
#define READING_S 0.5

/* What it would do if nothing were in the way. */
typedef struct intent {
    vec2 velocity;
    choice target;
    bool acts; /* It is where the first action button may do some good. */
    bool charging;
    double arrival_s; /* Above 0 if it has been sent to a place, which it will reach in about this long. */
} intent;

/* SplitMix64. */
static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

uint64_t pilot_draw(pilot *pilot) {
    return next_random(&pilot->random);
}

static double between(pilot *pilot, double min, double max) {
    return min + (max - min) * ((double)(next_random(&pilot->random) >> 11) * 0x1p-53);
}

/* True once in `interval_s` on average, when asked at every thought. */
static bool now_and_then(pilot *pilot, const sight *sight, double interval_s) {
    return between(pilot, 0, interval_s) < sight->rules.think_s;
}

static int64_t tick_after(const sight *sight, double seconds) {
    return sight->status.tick + (int64_t)(seconds * sight->rules.tick_rate);
}

static double round_age_s(const sight *sight) {
    return (double)(sight->status.tick - sight->status.phase_start_tick) / sight->rules.tick_rate;
}

pilot pilot_new(int64_t ship, uint64_t seed) {
    pilot pilot = {.ship = ship, .random = next_random(&seed) ^ (uint64_t)ship};
    pilot.foresight_s = between(&pilot, 0.45, 0.8);
    pilot.patrol_sign = between(&pilot, 0, 1) < 0.5 ? -1 : 1;
    return pilot;
}

/* ---- Errands ---- */

/* The line from which it shoots at the ring: on its own side, unless there is no room there. */
static double firing_line_y(const sight *sight) {
    orr_box bounds = sight_bounds(sight);
    double standoff = fmin(RING_STANDOFF, sight->gear.notice / 2);
    double above = sight->status.ring_top - standoff;
    double below = sight->status.ring_top + sight->status.ring_height + standoff;
    bool is_above = sight->self.y < (above + below) / 2;
    double line = (is_above && above >= bounds.min_y) || below > bounds.max_y ? above : below;
    return clamp(line, bounds.min_y, bounds.max_y);
}

static bool can_besiege(const sight *sight) {
    if (sight->status.roids == 0 || sight->status.phase != ORR_PLAYING || !sight->gear.shoots_rocks) return false;
    orr_box view = orr_world_view_box(sight->world, sight->self.x, firing_line_y(sight), 0);
    return view.min_y < sight->status.ring_top + sight->status.ring_height && view.max_y > sight->status.ring_top;
}

/* Somewhere a few views away at most, and not across the ring. */
static void pick_waypoint(pilot *pilot, const sight *sight) {
    orr_box area = sight_bounds(sight);
    if (can_besiege(sight)) {
        double line = firing_line_y(sight);
        *(line > sight->status.ring_top ? &area.min_y : &area.max_y) = line;
    }
    orr_box near = orr_world_view_box(sight->world, sight->self.x, sight->self.y, 1000);
    vec2 low = box_clamp(area, (vec2){near.min_x, near.min_y});
    vec2 high = box_clamp(area, (vec2){near.max_x, near.max_y});
    pilot->waypoint.x = between(pilot, low.x, high.x);
    pilot->waypoint.y = between(pilot, low.y, high.y);
}

static void start_goal(pilot *pilot, const sight *sight, goal goal, double seconds) {
    pilot->goal = goal;
    pilot->goal_end_tick = tick_after(sight, seconds);
    pilot->target = 0;
    pilot->landmark_tick = sight->status.tick;
    pick_waypoint(pilot, sight);
}

static void review_goal(pilot *pilot, const sight *sight) {
    bool current = pilot->round == sight->status.round && sight->status.tick < pilot->goal_end_tick;
    if (current && (pilot->goal != GOAL_SIEGE || can_besiege(sight))) return;
    pilot->round = sight->status.round;
    double zeal = 0.1 + 0.85 * fmin(1, round_age_s(sight) / ALL_OUT_SIEGE_S);
    bool siege = between(pilot, 0, 1) < zeal && can_besiege(sight);
    start_goal(pilot, sight, siege ? GOAL_SIEGE : GOAL_MINE, between(pilot, 20, 45));
}

/* Steering only looks a moment ahead, so a pocket in the terrain can hold it. Going elsewhere for a while gets out. */
static void notice_being_stuck(pilot *pilot, const sight *sight, vec2 wish) {
    vec2 here = place_of(&sight->self);
    bool content = length2(wish) < sight->gear.max_speed / 2;
    if (content || length2(sub2(here, pilot->landmark)) > STUCK_DISTANCE) {
        pilot->landmark = here;
        pilot->landmark_tick = sight->status.tick;
    } else if (tick_after(sight, -STUCK_S) > pilot->landmark_tick) {
        start_goal(pilot, sight, GOAL_DETOUR, STUCK_S);
    }
}

/* ---- Intents ---- */

static vec2 towards(const sight *sight, vec2 place) {
    vec2 offset = sub2(box_clamp(sight_bounds(sight), place), place_of(&sight->self));
    return limit2(scale2(offset, 1 / ARRIVAL_S), sight->gear.max_speed);
}

/* `wish`, unless terrain stands between it and a place that it has a way to. */
static vec2 round_terrain(pilot *pilot, sight *sight, vec2 place, vec2 wish) {
    place = box_clamp(sight_bounds(sight), place);
    pilot->on_path = sight_clearance(sight, place_of(&sight->self), place) < 1 &&
                     journey_follow(&pilot->journey, sight, place, &wish);
    return wish;
}

static vec2 travel(pilot *pilot, sight *sight, vec2 place) {
    return round_terrain(pilot, sight, place, towards(sight, place));
}

/* Keeps pace with something, at a distance. */
static vec2 shadow(const sight *sight, const orr_entity *entity, double standoff) {
    vec2 away = with_length2(sub2(place_of(&sight->self), place_of(entity)), entity->radius + standoff);
    return add2(towards(sight, add2(place_of(entity), away)), velocity_of(entity));
}

static vec2 roam(pilot *pilot, sight *sight) {
    vec2 goal = box_clamp(sight_bounds(sight), pilot->waypoint);
    if (length2(sub2(goal, place_of(&sight->self))) < ARRIVED_DISTANCE) pick_waypoint(pilot, sight);
    return travel(pilot, sight, pilot->waypoint);
}

static bool ring_lies_between(const sight *sight, double y) {
    const orr_status *status = &sight->status;
    return status->roids > 0 && fmin(y, sight->self.y) < status->ring_top + status->ring_height &&
           fmax(y, sight->self.y) > status->ring_top;
}

/* The orb with the best return for the trip, of those that the magnet can get at. */
static choice pick_orb(sight *sight) {
    vec2 here = place_of(&sight->self);
    choice best = {0};
    orr_entity orb;
    for (view_iterator seen = sight_query(sight, ORR_ORB, (vec2){ORB_REACH, ORB_REACH}); view_next(&seen, &orb);) {
        if (orb.orb.locked_to != 0 || ring_lies_between(sight, orb.y)) continue;
        double distance = length2(sub2(place_of(&orb), here));
        double cost = distance / sqrt((double)orb.orb.amount);
        if (!choice_prefers(&best, &orb, cost)) continue;
        double shortfall = distance * (1 - sight_clearance(sight, here, place_of(&orb)));
        if (shortfall <= sight->self.ship.magnet_range / 2) choice_offer(&best, &orb, cost);
    }
    return best;
}

static intent mine(pilot *pilot, sight *sight) {
    choice rock = aiming_pick(sight, ORR_ASTEROID, pilot->target);
    choice orb = pick_orb(sight);
    if (orb.made) return (intent){towards(sight, place_of(&orb.entity)), rock};
    if (rock.made && !ring_lies_between(sight, rock.entity.y))
        return (intent){shadow(sight, &rock.entity, aiming_standoff(sight, ROCK_STANDOFF)), rock};
    return (intent){roam(pilot, sight), rock};
}

static intent besiege(pilot *pilot, sight *sight) {
    double line = firing_line_y(sight);
    choice roid = aiming_pick(sight, ORR_ROID, pilot->target);
    if (roid.made) {
        /* Drifting with the ring makes even the smallest roid a sitting target. */
        double station_x = clamp(sight->self.x, roid.entity.x - RING_STANDOFF, roid.entity.x + RING_STANDOFF);
        return (intent){add2(towards(sight, (vec2){station_x, line}), velocity_of(&roid.entity)), roid};
    }
    orr_box bounds = sight_bounds(sight);
    if (sight->self.x < bounds.min_x + ARRIVED_DISTANCE) pilot->patrol_sign = 1;
    if (sight->self.x > bounds.max_x - ARRIVED_DISTANCE) pilot->patrol_sign = -1;
    vec2 ahead = {sight->self.x + pilot->patrol_sign * RING_STANDOFF, line};
    return (intent){towards(sight, ahead), aiming_pick(sight, ORR_ASTEROID, 0)};
}

static bool fights_close(const sight *sight) {
    return aiming_standoff(sight, RIVAL_STANDOFF) < CLOSE_STANDOFF;
}

/* A driver aims by steering, so it has to make for what it shoots. */
static bool aims_by_steering(const sight *sight) {
    return sight->gear.move == ORR_GAIT_DRIVE && sight->gear.attack && !sight->gear.reloading;
}

/* From a distance it circles the rival, which spoils its aim. */
static intent duel(pilot *pilot, sight *sight, choice rival) {
    vec2 offset = sub2(place_of(&rival.entity), place_of(&sight->self));
    double standoff = aiming_standoff(sight, RIVAL_STANDOFF), max_speed = sight->gear.max_speed;
    vec2 velocity = shadow(sight, &rival.entity, standoff);
    if (aims_by_steering(sight)) {
        /* With the rival on its tail, it first gets room to turn. */
        vec2 nose = direction_of(sight->self.ship.heading);
        if (length2(offset) < TURNING_ROOM && dot2(nose, offset) < 0) return (intent){scale2(nose, max_speed), rival};
        double speed = fmax(dot2(velocity, unit2(offset)), max_speed / 4);
        velocity = with_length2(aiming_lead(sight, sight->gear.attack, &rival.entity), speed);
    } else if (!fights_close(sight)) {
        return (intent){add2(velocity, rotate2(with_length2(offset, max_speed / 2), (vec2){0, pilot->patrol_sign})),
                        rival};
    }
    double gap = fmax(0, length2(offset) - rival.entity.radius - standoff);
    if (sight_clearance(sight, place_of(&sight->self), add2(place_of(&sight->self), with_length2(offset, gap))) < 1)
        velocity = round_terrain(pilot, sight, place_of(&rival.entity), velocity);
    return (intent){velocity, rival, .charging = fights_close(sight)};
}

/* ---- What a game adds ---- */

/* The nearest ship on its side that will not come back by itself. Like a player, it has the minimap to go by. */
static choice pick_fallen_friend(const sight *sight) {
    choice best = {0};
    orr_entity ship;
    for (size_t slot = 0; !sight->rules.auto_respawn && orr_world_entity(sight->world, ORR_SHIP, slot, &ship); slot++) {
        bool friend = ship.ship.team == sight->self.ship.team && (ship.ship.team != 0 || !sight->rules.pvp);
        thing blip = {THING_BLIP, ORR_SHIP, ship.x, ship.y, ship.id, ship.ship.team};
        if (friend && !ship.ship.alive && visible(&sight->viewer, &blip))
            choice_offer(&best, &ship, length2(sub2(place_of(&ship), place_of(&sight->self))));
    }
    return best;
}

/* The nearest that is there to be seen, unless its team already has it and there is another. */
static choice pick_zone(const sight *sight) {
    choice best = {0};
    orr_entity zone;
    for (size_t slot = 0; orr_world_entity(sight->world, ORR_ZONE, slot, &zone); slot++) {
        if (!zone.zone.visible || zone.zone.spawn || zone.zone.conceals) continue;
        bool owned = zone.zone.team != 0 && zone.zone.team == sight->self.ship.team;
        double reluctance = owned ? sight->rules.width + sight->rules.height : 0;
        choice_offer(&best, &zone, reluctance + length2(sub2(place_of(&zone), place_of(&sight->self))));
    }
    return best;
}

/* Circles inside it, so as not to be a sitting target. */
static vec2 hold(pilot *pilot, sight *sight, const orr_entity *zone) {
    double orbit = (zone->zone.hx > 0 ? fmin(zone->zone.hx, zone->zone.hy) : zone->radius) / 2;
    vec2 outwards = sub2(place_of(&sight->self), place_of(zone));
    if (length2(outwards) < 1) outwards = (vec2){1, 0};
    vec2 ahead = rotate2(with_length2(outwards, orbit), (vec2){0.707, 0.707 * pilot->patrol_sign});
    vec2 place = add2(place_of(zone), ahead);
    bool walled_off = sight_clearance(sight, place, place_of(zone)) < 1 && length2(outwards) > 2 * orbit;
    return travel(pilot, sight, walled_off ? place_of(zone) : place);
}

/* What to shoot while it is busy going somewhere. */
static choice pick_target(const pilot *pilot, sight *sight, const crowd *crowd) {
    choice rival = sight->rules.pvp ? aiming_pick(sight, ORR_SHIP, pilot->target) : (choice){0};
    if (rival.made && (!crowd->foe.made || rival.cost < crowd->foe.cost)) return rival;
    return crowd->foe.made ? crowd->foe : aiming_pick(sight, ORR_ASTEROID, pilot->target);
}

/* False if there is none of this about. */
static bool play_game(pilot *pilot, sight *sight, const crowd *crowd, intent *intent) {
    choice fallen = pick_fallen_friend(sight), zone = pick_zone(sight);
    if (!fallen.made && !zone.made && !crowd->pickup.made && !crowd->foe.made) return false;
    intent->target = pick_target(pilot, sight, crowd);
    /* A short reach is no use on the way to somewhere else. */
    bool engages = intent->target.made && (fights_close(sight) || aims_by_steering(sight)) &&
                   (intent->target.cost < ENGAGE_DISTANCE || !(fallen.made || zone.made || crowd->pickup.made));
    if (pilot->goal == GOAL_DETOUR) {
        intent->velocity = roam(pilot, sight);
    } else if (engages) {
        *intent = duel(pilot, sight, intent->target);
    } else if (fallen.made) {
        intent->velocity = travel(pilot, sight, place_of(&fallen.entity));
        intent->acts = fallen.cost < ARRIVED_DISTANCE / 2;
    } else if (crowd->pickup.made && (!zone.made || crowd->pickup.cost < PICKUP_DETOUR)) {
        intent->velocity = travel(pilot, sight, place_of(&crowd->pickup.entity));
    } else if (zone.made) {
        intent->velocity = hold(pilot, sight, &zone.entity);
    } else {
        choice orb = pick_orb(sight);
        intent->velocity =
            orb.made ? towards(sight, place_of(&orb.entity)) : duel(pilot, sight, intent->target).velocity;
    }
    return true;
}

/* Where it cannot know what a button does, it tries the first when hemmed in and the second when nearly dead. */
static void guess_actions(pilot *pilot, const sight *sight, const intent *intent, situation *now) {
    const orr_entity *self = &sight->self, *target = now->target;
    bool duelling = target && target->kind == ORR_SHIP && self->ship.team != 0 &&
                    length2(sub2(place_of(target), place_of(self))) < RIVAL_STANDOFF;
    bool ready = sight->status.tick >= pilot->action_ready_tick;
    now->guesses1 = ready && (intent->acts || duelling || now->crowd->at_close_quarters >= HEMMED_IN);
    now->guesses2 = ready && (duelling || now->crowd->at_close_quarters > 0) && is_hull_low(sight);
    if (now->guesses1 || now->guesses2)
        pilot->action_ready_tick = tick_after(sight, ACTION_INTERVAL_S + sight->rules.think_s);
}

int64_t pilot_answer(pilot *pilot, const sight *sight, const orr_question *question, const orders *orders) {
    bool hurried = question->deadline_tick != 0 && question->deadline_tick <= tick_after(sight, READING_S);
    if (!hurried && tick_after(sight, -READING_S) < question->opened_tick) return 0;
    if (orders->choice != 0) return orders->choice;
    return 1 + (int64_t)(next_random(&pilot->random) % question->choices.count);
}

/* ---- Orders ---- */

/* A place is attacked as if an actor stood there. What it cannot see, it cannot attack. */
static choice ordered_target(const sight *sight, const order *attack) {
    choice target = {true, .entity = {ORR_ACTOR, .x = attack->place.x, .y = attack->place.y, .vx = attack->velocity.x,
                                      .vy = attack->velocity.y}};
    if (attack->id != 0)
        target.made = orr_world_find(sight->world, attack->kind, attack->id, &target.entity) &&
                      sight_shows(sight, &target.entity) && (attack->kind != ORR_SHIP || target.entity.ship.alive);
    return attack->form == ORDER_GIVEN && target.made ? target : (choice){0};
}

static intent go(pilot *pilot, sight *sight, const order *order) {
    vec2 here = place_of(&sight->self), goal = box_clamp(sight_bounds(sight), order->place);
    intent intent = {round_terrain(pilot, sight, goal, journey_arrive(sight, goal, order->velocity))};
    /* What lies beyond the goal is not in its way. */
    pilot->on_path |= sight_clearance(sight, here, goal) == 1;
    intent.arrival_s = sight->rules.think_s + length2(sub2(goal, here)) / fmax(length2(intent.velocity), 1);
    return intent;
}

static intent hunt(pilot *pilot, sight *sight, choice target) {
    vec2 place = place_of(&target.entity);
    bool far = length2(sub2(place, place_of(&sight->self))) > target.entity.radius + 2 * RIVAL_STANDOFF;
    if (sight->gear.attack && !far && sight_has_line(sight, place)) return duel(pilot, sight, target);
    return go(pilot, sight, &(order){.place = place, .velocity = velocity_of(&target.entity)});
}

/* False if they leave it to go where it likes. */
static bool move_as_ordered(pilot *pilot, sight *sight, const orders *orders, choice target, intent *intent) {
    if (orders->go.form == ORDER_GIVEN)
        *intent = go(pilot, sight, &orders->go);
    else if (orders->go.form == ORDER_NEVER)
        *intent = (struct intent){.arrival_s = sight->rules.think_s};
    else if (target.made)
        *intent = hunt(pilot, sight, target);
    return orders->go.form != ORDER_LEFT_OUT || target.made;
}

/* The world reports only the start of a press, so a button that has no ability is let go at every other thought. */
static void press_as_ordered(const sight *sight, const orders *orders, orr_input *input) {
    if (orders->aim.form == ORDER_GIVEN) input->aim = aim_along(sub2(orders->aim.place, place_of(&sight->self)));
    input->fire |= orders->buttons & 1;
    for (size_t button = 1; orders->presses && button < ORR_BUTTONS; button++) {
        bool rests = !sight->gear.abilities[button] && orr_input_holds(&sight->self.ship.input, button);
        buttons_hold(input, button, (orders->buttons >> button & 1) && !rests);
    }
}

/* ---- A thought ---- */

static intent form_intent(pilot *pilot, sight *sight, const crowd *crowd) {
    intent game = {0};
    if (play_game(pilot, sight, crowd, &game)) return game;
    if (pilot->goal == GOAL_DETOUR) return (intent){roam(pilot, sight), aiming_pick(sight, ORR_ASTEROID, 0)};
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) {
        if (!orr_kind_describe(kind)->enemy || kind == ORR_ACTOR) continue;
        choice enemy = aiming_pick(sight, kind, pilot->target);
        if (enemy.made) return duel(pilot, sight, enemy);
    }
    if (sight->rules.pvp) {
        choice rival = aiming_pick(sight, ORR_SHIP, pilot->target);
        bool busy = pilot->goal == GOAL_SIEGE && rival.cost > RIVAL_STANDOFF;
        if (rival.made && !busy) return duel(pilot, sight, rival);
    }
    return pilot->goal == GOAL_SIEGE ? besiege(pilot, sight) : mine(pilot, sight);
}

static bool wants_compression(pilot *pilot, const sight *sight) {
    const orr_status *status = &sight->status;
    return status->phase == ORR_PLAYING && status->roids > 0 && status->tick >= status->compress_ready_tick &&
           round_age_s(sight) < COMPRESS_BEFORE_S && now_and_then(pilot, sight, COMPRESS_EVERY_S);
}

static double foresight_s(pilot *pilot, const sight *sight) {
    if (now_and_then(pilot, sight, RECKLESS_EVERY_S)) pilot->reckless_end_tick = tick_after(sight, RECKLESS_S);
    return sight->status.tick < pilot->reckless_end_tick ? RECKLESS_FORESIGHT_S : pilot->foresight_s;
}

orr_input pilot_think(pilot *pilot, sight *sight, const orders *orders) {
    orr_input input = sight->self.ship.input;
    if (!sight->self.ship.alive) return (orr_input){.aim = input.aim};

    review_goal(pilot, sight);
    pilot->on_path = false;
    crowd crowd = {.closes_in = fights_close(sight)};
    crowd_survey(sight, pilot->target, &crowd);
    choice ordered = ordered_target(sight, &orders->attack);
    intent intent = {0};
    if (move_as_ordered(pilot, sight, orders, ordered, &intent)) {
        bool in_line = ordered.made && sight_has_line(sight, place_of(&ordered.entity));
        intent.target = in_line ? ordered : pick_target(pilot, sight, &crowd);
        ordered.made = in_line;
    } else {
        intent = form_intent(pilot, sight, &crowd);
        notice_being_stuck(pilot, sight, intent.velocity);
    }
    if (orders->attack.form == ORDER_NEVER) intent.target.made = false;
    intent.charging &= intent.target.made;
    bool outnumbered = crowd.at_close_quarters >= HEMMED_IN && (!intent.charging || is_hull_low(sight));
    bool presses_on = intent.target.made && (intent.charging || aims_by_steering(sight)) && !outnumbered;
    bool sent = orders->go.form != ORDER_LEFT_OUT;
    vec2 wish = presses_on || sent ? intent.velocity : crowd_evade(&crowd, sight, intent.velocity);
    bool on_path = pilot->on_path && distance_squared(wish, intent.velocity) < 1;
    double foresight = fmin(foresight_s(pilot, sight), intent.arrival_s > 0 ? intent.arrival_s : INFINITY);
    vec2 course = orders->go.form == ORDER_NEVER
                      ? wish
                      : steering_choose_velocity(sight, wish, on_path, foresight, &crowd.hazards);
    steering_apply(sight, course, &input);

    pilot->target = intent.target.made ? intent.target.entity.id : 0;
    if (!intent.target.made &&
        (input.move_x != sight->self.ship.input.move_x || input.move_y != sight->self.ship.input.move_y))
        input.aim = aim_along(course);
    input.compress = wants_compression(pilot, sight);
    situation now = {&crowd, intent.target.made ? &intent.target.entity : NULL, course, intent.charging && !sent,
                     .ordered = ordered.made};
    guess_actions(pilot, sight, &intent, &now);
    buttons_press(sight, &now, &input);
    press_as_ordered(sight, orders, &input);
    return input;
}
