/* Steering dodges the sixteen nearest things, which in a horde leads into pockets. So every harmful actor within
 * PRESSURE_REACH also presses on the sector that it lies in, and the pilot leaves by the lightest. Since it shoots
 * while it goes, that is kiting.
 *
 * The far part of the view is read only when there is nothing to shoot nearby, so a thought costs O(actors near). */
#include "server/game/bots/crowd.h"

#include "server/game/bots/aiming.h"

#define PRESSURE_REACH 240.0
#define PRESSURE_UNIT 1024
#define CLOSE_QUARTERS 90.0
#define BRAVED_GAP 20.0
#define APPROACH 200.0
#define BULLET_REACH 420.0
#define BULLET_MISS_MARGIN 70.0
/* A crate counts as this much further off than something that bites. */
#define HARMLESS_FACTOR 3.0

/* What a direction costs, where going along the wish at full speed gains 1. */
#define PRESSURE_COST 3.0
#define WALL_COST 2.5
#define TURN_COST 0.35
#define CALM 0.25
#define WALL_LOOKAHEAD 350.0

static void feel(crowd *crowd, const sight *sight, const orr_entity *actor, vec2 offset, double gap, double reach,
                 bool is_current) {
    double closeness = 1 - most(gap, 0) / PRESSURE_REACH;
    if (closeness <= 0) return;
    size_t sector = (size_t)((aim_along(offset) * CROWD_SECTORS + AIM_TURN / 2) / AIM_TURN) % CROWD_SECTORS;
    /* One that stands still only has to be flown round. */
    bool moving = actor->vx != 0 || actor->vy != 0 || sight_actor_type(sight, actor).move == ORR_MOVE_CHASE;
    if (moving) crowd->pressure[sector] += (int32_t)(PRESSURE_UNIT * closeness * closeness);
    crowd->at_close_quarters += gap < CLOSE_QUARTERS;
    bool braved =
        crowd->closes_in && !actor->actor.invulnerable && (is_current || (gap > BRAVED_GAP && !is_hull_low(sight)));
    if (!braved) hazards_add(&crowd->hazards, sight, actor, most(actor->radius, reach));
}

/* Whether terrain would stop a ship short of it, from each of four sides. */
static bool is_buried(const sight *sight, const orr_entity *pickup) {
    static const vec2 sides[] = {{APPROACH, 0}, {0, APPROACH}, {-APPROACH, 0}, {0, -APPROACH}};
    vec2 place = place_of(pickup);
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        double shortfall = APPROACH * (1 - sight_clearance(sight, add2(place, sides[i]), place));
        if (shortfall < pickup->radius + sight->self.radius) return false;
    }
    return true;
}

static void look_over(sight *sight, double reach, bool feeling, int64_t current, crowd *crowd) {
    orr_entity actor;
    for (view_iterator seen = sight_query(sight, ORR_ACTOR, (vec2){reach, reach}); view_next(&seen, &actor);) {
        if (!orr_hostile(&sight->self, &actor)) continue;
        vec2 offset = sub2(place_of(&actor), place_of(&sight->self));
        double gap = length2(offset) - actor.radius - sight->self.radius;
        bool harms = actor.actor.harmful;
        double strike_reach = 0;
        if (!harms) {
            orr_actor_type type = sight_actor_type(sight, &actor);
            harms = type.fire_rate > 0 || type.weapon > 0;
            if (type.weapon > 0) strike_reach = sight->gear.catalogue[type.weapon].reach;
        }
        if (feeling && (actor.actor.harmful || strike_reach > 0))
            feel(crowd, sight, &actor, offset, gap, strike_reach, actor.id == current);
        if (actor.actor.collectable) {
            if (!actor.actor.harmful && choice_prefers(&crowd->pickup, &actor, gap) && !is_buried(sight, &actor))
                choice_offer(&crowd->pickup, &actor, gap);
            continue;
        }
        if (!sight->gear.attack || actor.actor.invulnerable || (actor.actor.rolls && !harms)) continue;
        double cost = most(gap, 1) * (harms ? 1 : HARMLESS_FACTOR) * (actor.id == current ? CURRENT_TARGET_FACTOR : 1);
        if (gap > sight->gear.notice || !choice_prefers(&crowd->foe, &actor, cost)) continue;
        if (!sight_has_line(sight, place_of(&actor))) continue;
        choice_offer(&crowd->foe, &actor, cost);
        crowd->foe_harms = harms;
    }
}

/* Plain ships on no team fight by circling, and not by watching the bullets. */
static bool is_dodged(const sight *sight, const orr_entity *bullet) {
    if (bullet->bullet.ship == sight->self.id || !orr_hostile(&sight->self, bullet)) return false;
    return bullet->bullet.ignores_pvp || (sight->rules.pvp && (sight->self.ship.team != 0 || sight->gear.catalogue));
}

static void watch_bullets(sight *sight, hazards *hazards) {
    orr_entity bullet;
    vec2 reach = {BULLET_REACH, BULLET_REACH};
    for (view_iterator seen = sight_query(sight, ORR_BULLET, reach); view_next(&seen, &bullet);) {
        if (!is_dodged(sight, &bullet)) continue;
        vec2 way = sub2(place_of(&sight->self), place_of(&bullet)), course = with_length2(velocity_of(&bullet), 1);
        double along = dot2(way, course), miss = length2(sub2(way, scale2(course, along)));
        if (along > 0 && miss < sight->self.radius + BULLET_MISS_MARGIN + along / 2)
            hazards_add(hazards, sight, &bullet, bullet.radius);
    }
}

void crowd_survey(sight *sight, int64_t current, crowd *crowd) {
    bool any_actors = orr_world_slots(sight->world, ORR_ACTOR) > 0;
    if (any_actors) look_over(sight, PRESSURE_REACH + sight->self.radius, true, current, crowd);
    if (any_actors && !crowd->foe_harms) look_over(sight, INFINITY, false, current, crowd);
    if (sight->gear.catalogue || sight->self.ship.team != 0 ||
        orr_actor_type_at(orr_world_config(sight->world), 0, &(orr_actor_type){0}))
        watch_bullets(sight, &crowd->hazards);
}

/* An enemy threatens the directions beside its own too. */
static double pressure_along(const crowd *crowd, size_t sector) {
    static const double shares[CROWD_SECTORS] = {1, 0.85, 0.5, 0.15, 0, 0, 0, 0, 0, 0.15, 0.5, 0.85};
    double sum = 0;
    for (size_t i = 0; i < CROWD_SECTORS; i++) sum += shares[i] * crowd->pressure[(sector + i) % CROWD_SECTORS];
    return sum / PRESSURE_UNIT;
}

static double confinement(const sight *sight, vec2 direction) {
    vec2 here = place_of(&sight->self), there = add2(here, scale2(direction, WALL_LOOKAHEAD));
    double outside = length2(sub2(there, box_clamp(sight_bounds(sight), there))) / WALL_LOOKAHEAD;
    return fmax(outside, 1 - sight_clearance(sight, here, there));
}

vec2 crowd_evade(const crowd *crowd, const sight *sight, vec2 wish) {
    static const vec2 directions[CROWD_SECTORS] = {
        {1, 0},  {0.866, 0.5},   {0.5, 0.866},   {0, 1},  {-0.5, 0.866}, {-0.866, 0.5},
        {-1, 0}, {-0.866, -0.5}, {-0.5, -0.866}, {0, -1}, {0.5, -0.866}, {0.866, -0.5},
    };
    double max_speed = sight->gear.max_speed, costs[CROWD_SECTORS], worst = 0;
    for (size_t i = 0; i < CROWD_SECTORS; i++) {
        costs[i] = PRESSURE_COST * pressure_along(crowd, i);
        worst = most(worst, costs[i]);
    }
    if (worst < CALM || max_speed == 0) return wish;

    vec2 pull = scale2(add2(limit2(wish, max_speed), scale2(velocity_of(&sight->self), TURN_COST)), 1 / max_speed);
    size_t best = 0;
    for (size_t i = 0; i < CROWD_SECTORS; i++) costs[i] -= dot2(directions[i], pull);
    /* Asking about terrain is slow, and can only add to a cost, so it asks only about the cheapest so far. */
    for (bool asked[CROWD_SECTORS] = {0};; asked[best] = true) {
        best = 0;
        for (size_t i = 1; i < CROWD_SECTORS; i++) best = costs[i] < costs[best] ? i : best;
        if (asked[best]) return scale2(directions[best], max_speed);
        /* The harder it is pressed, the worse it is to be cornered. */
        costs[best] += (WALL_COST + worst) * confinement(sight, directions[best]);
    }
}
