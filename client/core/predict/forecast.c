/* Rocks and bullets fly straight, so their records are simply moved on. The rest need more:
 *
 * - The player's ship, its newest shots and the balls near it come from the predictor.
 * - Ships, actors and orbs change course, and a new record then moves them by the whole error of the old. Each keeps
 *   that jump as an offset, which fades.
 * - Ships are pushed for many ticks at a time, so their paths bend on as they have been bending. A walker's does not,
 *   and a dash is soon over.
 * - An orb that is locked to the player keeps its place relative to the ship.
 * - Another's bullet is first heard of well on its way. It starts at the muzzle, and catches up.
 * - A bullet whose path since the newest snapshot meets a target is left out, as is one that has lived its life. The
 *   server decides whether it hit. */
#include "client/core/predict/forecast.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/vector.h"

#define FADE_S 0.04
/* A ship's acceleration is averaged over about this long. */
#define ACCELERATION_S 0.06
/* Drag and the top speed keep it from lasting. */
#define BEND_SHARE 0.6
#define JUMP_MAX 128.0
#define EASE_S 0.2
/* A turn ends when the ship faces its aim, so it is not carried far. */
#define TURN_TICKS_MAX 2.0
/* A dash that a snapshot shows is taken to last this much longer. */
#define DASH_LEFT_S 0.08
#define TRAILS_MAX 65536
#define OWN_SHOTS_MAX 2048
/* Of a bullet against a target, in one view. */
#define TESTS_MAX 100000
/* Entities passed over in looking for shooters, in one view. */
#define SEARCHED_MAX 1000000

typedef struct trail {
    uint64_t view;
    int64_t entered_tick;
    bool locked;
    vec2 place, velocity, offset;
    vec2 recorded_velocity, acceleration; /* Of a ship. */
} trail;

typedef struct pass {
    forecast *forecast;
    const mirror_state *state;
    double tick, ahead_s, elapsed_s; /* Ahead of the newest snapshot, and since the last view. */
    bool pvp, friendly_fire;
    orr_body plain;      /* Of every ship, in a game that has no bodies. */
    size_t target_count; /* The first of the items, which are all but the bullets. */
    size_t tests, searched;
} pass;

static vec2 place_of(const mirror_entity *entity) {
    return PLACE_OF(&entity->motion);
}

static vec2 velocity_of(const mirror_entity *entity) {
    return (vec2){entity->motion.vx, entity->motion.vy};
}

static void shift(mirror_entity *entity, vec2 by) {
    entity->motion.x += by.x;
    entity->motion.y += by.y;
}

static const orr_body *body_of(const pass *pass, const mirror_entity *ship) {
    const wire_types *types = &pass->state->types;
    return types->body_count > 0 && ship ? wire_body(types, ship->status.ship.body) : &pass->plain;
}

static const orr_ability *ability_of(const pass *pass, const mirror_entity *bullet) {
    return wire_ability(&pass->state->types, bullet->status.bullet.ability);
}

static void end_dash(const pass *pass, mirror_entity *ship) {
    if (pass->ahead_s <= DASH_LEFT_S) return;
    vec2 after = limit2(velocity_of(ship), most(0, body_of(pass, ship)->max_speed));
    shift(ship, scale2(sub2(after, velocity_of(ship)), pass->ahead_s - DASH_LEFT_S));
    ship->motion.vx = after.x;
    ship->motion.vy = after.y;
}

/* Returns the acceleration, which is limited to what thrust could give, so that a bounce does not count for much. */
static vec2 bend(const pass *pass, mirror_entity *ship, const trail *last) {
    const orr_body *body = body_of(pass, ship);
    if (body->move == ORR_GAIT_WALK || ship->status.ship.dashing) return (vec2){0, 0};
    vec2 acceleration = last->acceleration;
    if (pass->elapsed_s > 0) {
        vec2 latest = scale2(sub2(velocity_of(ship), last->recorded_velocity), 1 / pass->elapsed_s);
        double kept = exponential(-pass->elapsed_s / ACCELERATION_S);
        acceleration = limit2(add2(scale2(acceleration, kept), scale2(latest, 1 - kept)), most(0, body->thrust));
    }
    vec2 gained = scale2(acceleration, BEND_SHARE * pass->ahead_s);
    shift(ship, scale2(gained, pass->ahead_s / 2));
    ship->motion.vx += gained.x;
    ship->motion.vy += gained.y;
    return acceleration;
}

static void smooth(const pass *pass, mirror_entity *entity, bool locked) {
    forecast *self = pass->forecast;
    if (entity->handle >= TRAILS_MAX) return;
    size_t known = self->trail_capacity;
    self->trails = mem_grow(self->trails, &self->trail_capacity, entity->handle + 1, sizeof *self->trails);
    memset(self->trails + known, 0, (self->trail_capacity - known) * sizeof *self->trails);

    trail *last = &self->trails[entity->handle];
    vec2 offset = {0, 0}, acceleration = {0, 0}, recorded = velocity_of(entity);
    if (last->view != 0 && last->view + 1 == self->views && last->entered_tick == entity->entered_tick) {
        if (entity->kind == ORR_SHIP && entity->status.ship.alive) acceleration = bend(pass, entity, last);
        vec2 jump = sub2(add2(last->place, scale2(last->velocity, pass->elapsed_s)), place_of(entity));
        offset = scale2(locked && last->locked ? last->offset : add2(last->offset, jump),
                        exponential(-most(0, pass->elapsed_s) / FADE_S));
        if (length2(offset) > JUMP_MAX) offset = (vec2){0, 0};
    }
    *last = (trail){self->views, entity->entered_tick, locked, place_of(entity), velocity_of(entity), offset,
                    recorded,    acceleration};
    shift(entity, offset);
}

/* A shield that no effect explains is the one that a ship spawns with. */
static void draw_own_ship(const pass *pass, mirror_entity *ship, const orr_flight_rules *rules) {
    const prediction *drawn = &pass->forecast->drawn;
    ship->motion = drawn->ship;
    if (!rules->abilities) return;
    int64_t effects = 0, shields = 0;
    for (size_t i = 0; i < rules->effect_count; i++) {
        effects |= (int64_t)(drawn->flight.effects[i] > 0) << i;
        shields |= (int64_t)rules->effects[i].shield << i;
    }
    bool spawned = ship->status.ship.shielded && !(ship->status.ship.effects & shields);
    ship->status.ship.shielded = spawned || (effects & shields);
    ship->status.ship.effects = effects;
    ship->status.ship.dashing = drawn->flight.dash_ticks > 0;
}

/* False if the predictor does not step it. */
static bool draw_ball(const pass *pass, mirror_entity *actor) {
    const orr_solid *ball = wire_find_solid(&pass->forecast->drawn.solids, ORR_ACTOR, actor->id);
    if (ball) actor->motion = (orr_motion){ball->x, ball->y, .vx = ball->vx, .vy = ball->vy};
    return ball != NULL;
}

static void steady(const pass *pass, mirror_entity *entity, const predictor *predictor) {
    const orr_motion *ship = &pass->forecast->drawn.ship;
    double overturned_s = most(0, pass->ahead_s - TURN_TICKS_MAX / pass->state->tick_rate);
    if (entity->kind == ORR_SHIP && entity->id == pass->state->ship) {
        draw_own_ship(pass, entity, &predictor->rules);
    } else if (entity->kind == ORR_SHIP || entity->kind == ORR_ACTOR) {
        entity->motion.heading = wrap_angle(entity->motion.heading - entity->motion.turn * overturned_s);
        if (entity->kind == ORR_SHIP && entity->status.ship.dashing) end_dash(pass, entity);
        smooth(pass, entity, entity->kind == ORR_ACTOR && draw_ball(pass, entity));
    } else if (entity->kind == ORR_ORB) {
        bool locked = entity->status.orb.locked_to == pass->state->ship;
        /* An orb's pull ends at a ship, which a line would carry it through. */
        if (entity->status.orb.locked_to != 0) shift(entity, scale2(velocity_of(entity), -pass->ahead_s));
        if (locked) shift(entity, (vec2){ship->x - predictor->own.x, ship->y - predictor->own.y});
        if (entity->status.orb.locked_to != 0) entity->motion.vx = entity->motion.vy = 0;
        smooth(pass, entity, locked);
    }
}

static const mirror_entity *find_ship(pass *pass, int64_t id) {
    const forecast *self = pass->forecast;
    for (size_t i = 0; id != 0 && i < self->count && pass->searched++ < SEARCHED_MAX; i++)
        if (self->items[i].kind == ORR_SHIP && self->items[i].id == id) return &self->items[i];
    return NULL;
}

/* Returns by how many seconds it is drawn behind. */
static double ease_out(pass *pass, mirror_entity *bullet) {
    const struct forecast_arrival *seen = &pass->forecast->arrivals[bullet->entered_tick % FORECAST_ARRIVALS];
    if (bullet->status.bullet.ship == pass->state->ship || seen->snapshot_tick != bullet->entered_tick) return 0;
    double tick_rate = pass->state->tick_rate, left = 1 - (pass->tick - seen->drawn_tick) / tick_rate / EASE_S;
    if (left <= 0) return 0;
    double behind_s = least(left, 1) * (seen->drawn_tick - (double)bullet->entered_tick + 1) / tick_rate;
    const mirror_entity *shooter = find_ship(pass, bullet->status.bullet.ship);
    shift(bullet, scale2(sub2(shooter ? velocity_of(shooter) : (vec2){0, 0}, velocity_of(bullet)), behind_s));
    return behind_s;
}

/* 0 for what the bullet would pass through. A rock counts as the ball of its mean extent. */
static double target_radius(const pass *pass, const mirror_entity *target, const mirror_entity *bullet) {
    const orr_entity *status = &target->status;
    int64_t team = bullet->status.bullet.team, shooter = bullet->status.bullet.ship;
    switch (target->kind) {
    case ORR_ASTEROID:
        return (status->asteroid.hx + status->asteroid.hy + status->asteroid.hz) / 3;
    case ORR_ROID:
        return status->radius;
    case ORR_TERRAIN:
        return status->terrain.stops_bullets ? status->radius : 0;
    case ORR_SHIP: {
        bool spared = !pass->pvp && !bullet->status.bullet.ignores_pvp;
        bool friendly = team != 0 && team == status->ship.team;
        bool solid = status->ship.alive && !status->ship.shielded && target->id != shooter;
        return solid && !spared && (!friendly || pass->friendly_fire) ? status->radius : 0;
    }
    case ORR_ACTOR: {
        bool friendly = team == status->actor.team && (team != 0 || shooter == 0);
        return friendly || mirror_look_of(pass->state, status->actor.type)->collectable ? 0 : status->radius;
    }
    default:
        return 0;
    }
}

static bool crosses(orr_points corners, vec2 from, vec2 path) {
    for (size_t i = 0; i < corners.count; i++) {
        vec2 a = sub2(corners.items[i], from), b = sub2(corners.items[(i + 1) % corners.count], from);
        vec2 edge = sub2(b, a);
        if (cross2(path, a) * cross2(path, b) <= 0 && cross2(a, edge) * cross2(sub2(a, path), edge) < 0) return true;
    }
    return false;
}

/* Follows the bullet back for `flown_s`, in the frame of each target. */
static bool has_struck(pass *pass, const mirror_entity *bullet, double flown_s) {
    const forecast *self = pass->forecast;
    int64_t pierce = ability_of(pass, bullet)->pierce;
    for (size_t i = 0; i < pass->target_count && flown_s > 0 && pass->tests < TESTS_MAX; i++) {
        const mirror_entity *target = &self->items[i];
        double radius = target_radius(pass, target, bullet);
        pass->tests++;
        if (radius == 0) continue;
        vec2 from = sub2(place_of(bullet), place_of(target));
        vec2 path = scale2(sub2(velocity_of(target), velocity_of(bullet)), flown_s);
        double along = dot2(path, path) > 0 ? clamp(-dot2(from, path) / dot2(path, path), 0, 1) : 0;
        vec2 miss = add2(from, scale2(path, along));
        double height = bullet->motion.z - target->motion.z, reach = radius + bullet->status.radius;
        if (dot2(miss, miss) + height * height > reach * reach) continue;
        if ((target->kind == ORR_SHIP || target->kind == ORR_ACTOR) && pierce-- > 0) continue;
        if (target->kind != ORR_TERRAIN || target->status.terrain.verts.count == 0) return true;
        if (crosses(target->status.terrain.verts, from, path)) return true;
    }
    return false;
}

/* It is at least as old as its time in view. A command may give the gun's bullets any life. */
static bool has_expired(const pass *pass, const mirror_entity *bullet, double behind_s) {
    double flown_s = (pass->tick - (double)bullet->entered_tick + 1) / pass->state->tick_rate - behind_s;
    return bullet->status.bullet.ability > ORR_GUN && flown_s >= ability_of(pass, bullet)->bullet_life_s;
}

static void add_own_shots(pass *pass, const predictor *predictor) {
    forecast *self = pass->forecast;
    const mirror_entity *ship = find_ship(pass, pass->state->ship);
    const orr_body *body = body_of(pass, ship);
    orr_ability gun = {.shots = 1, .bullet_speed = body->bullet_speed, .bullet_life_s = body->bullet_life_s};
    mirror_entity bullet = {ORR_BULLET};
    bullet.status.bullet.ship = pass->state->ship;
    bullet.status.bullet.team = ship ? ship->status.ship.team : 0;
    size_t tried = 0;
    for (const predicted_use *use = self->drawn.uses; use < self->drawn.uses + self->drawn.use_count; use++) {
        bool is_gun = use->ability == ORR_GUN || !predictor->rules.abilities;
        const orr_ability *ability = is_gun ? &gun : &predictor->rules.abilities[use->ability];
        double flown_s = (pass->tick - (double)use->tick) / pass->state->tick_rate;
        bullet.status.radius = ability->bullet_radius;
        bullet.status.bullet.ability = use->ability;
        bullet.entered_tick = use->tick + 1;
        for (int64_t shot = 0; shot < ability->shots && flown_s < ability->bullet_life_s; shot++) {
            if (tried++ == OWN_SHOTS_MAX) return;
            double angle = use->heading + orr_shot_angle(ability, predictor->own.id, use->count, shot);
            vec2 velocity = scale2(direction_of(angle), ability->bullet_speed);
            vec2 place = add2(use->place, scale2(velocity, flown_s));
            bullet.motion = (orr_motion){place.x, place.y, .vx = velocity.x, .vy = velocity.y};
            if (!has_struck(pass, &bullet, flown_s)) self->items[self->count++] = bullet;
        }
    }
}

void forecast_update(forecast *self, mirror *mirror, predictor *predictor) {
    const mirror_state *state = mirror_read(mirror);
    pass pass = {self,
                 state,
                 predictor->tick,
                 (predictor->tick - (double)state->tick) / state->tick_rate,
                 (predictor->tick - self->tick) / state->tick_rate,
                 mirror_tunable(mirror, "ship.pvp", 0) != 0,
                 mirror_tunable(mirror, "ship.friendly_fire", 0) != 0,
                 {.thrust = mirror_tunable(mirror, "ship.thrust", 0),
                  .bullet_speed = mirror_tunable(mirror, "ship.bullet_speed", 0),
                  .bullet_life_s = mirror_tunable(mirror, "ship.bullet_life_s", 0)}};
    for (int64_t tick = most_int(self->newest_tick, state->tick - FORECAST_ARRIVALS) + 1; tick <= state->tick; tick++)
        self->arrivals[tick % FORECAST_ARRIVALS] = (struct forecast_arrival){tick, pass.tick};
    self->newest_tick = state->tick;
    self->tick = pass.tick;
    self->views++;

    predictor_draw(predictor, &self->drawn);
    mirror_entities sampled = mirror_sample(mirror, pass.tick);
    self->items = mem_grow(self->items, &self->capacity, sampled.count + OWN_SHOTS_MAX, sizeof *self->items);
    self->count = 0;
    for (size_t i = 0; i < sampled.count; i++) {
        if (sampled.items[i].kind == ORR_BULLET) continue;
        self->items[self->count] = sampled.items[i];
        steady(&pass, &self->items[self->count++], predictor);
    }
    pass.target_count = self->count;
    add_own_shots(&pass, predictor);
    for (size_t i = 0; i < sampled.count; i++) {
        if (sampled.items[i].kind != ORR_BULLET) continue;
        mirror_entity bullet = sampled.items[i];
        if (ability_of(&pass, &bullet)->homing > 0) smooth(&pass, &bullet, false);
        double behind_s = ease_out(&pass, &bullet);
        if (!has_expired(&pass, &bullet, behind_s) && !has_struck(&pass, &bullet, pass.ahead_s - behind_s))
            self->items[self->count++] = bullet;
    }
}

void forecast_free(forecast *self) {
    free(self->items);
    free(self->trails);
    *self = (forecast){0};
}
