/* Actors: enemies, bosses, crates and pickups. Their types are in sim/tables/, and their rules in sim/systems/actors/.
 */
#include "sim/kinds/declare.h"
#include "sim/systems/actors/actors.h"
#include "sim/systems/actors/crowd.h"
#include "sim/systems/combat/combat.h"
#include "sim/systems/solids/solids.h"
#include "sim/systems/terrain/level.h"

#define SYSTEM SYSTEM_OF(ORR_ACTOR)

/* ---- Commands ---- */

static bool spawn_actor(const command_call *call) {
    orr_world *world = call->world;
    const __typeof__(call->command->spawn_actor) *given = &call->command->spawn_actor;
    size_t index = named_find(world->config, &actor_section, given->type);
    if (index == world->config->actors.count)
        return REFUSE(call->error, "type", "there is no actor type \"%s\" in the config's actors", given->type);
    if (!needs_sprite(call, given->sprite)) return false;
    size_t living = world->actors.pool.count - world->actors_gone, limit = (size_t)world->config->world.actor_capacity;
    if (!allows_ship(call, "target", given->target) ||
        !needs_space(call, living, limit, "actors (world.actor_capacity)"))
        return false;
    if (world->actors.pool.count == limit) actors_sweep(world);

    const actor_type *type = actor_type_at(world->config, index);
    vec2 place = actor_free_place(world, type, PLACE_OF(given), given->vx == 0 && given->vy == 0);
    /* An actor at 0 has gone, so one that takes no damage has 1. */
    double hp = given_or(given->hp, type->hp > 0 ? type->hp : 1);
    actor made = {.body = {.x = place.x, .y = place.y, .vx = given->vx, .vy = given->vy},
                  .drive_x = given->vx,
                  .drive_y = given->vy,
                  .hp = hp,
                  .max_hp = hp,
                  .speed = given_or(given->speed, type->speed),
                  .goal_x = given_or(given->goal_x, place.x),
                  .goal_y = given_or(given->goal_y, place.y),
                  .team = given->team,
                  .target = given->target,
                  .tag = given->tag,
                  .type_index = (uint32_t)index};
    memcpy(made.type, type->name, sizeof made.type);
    *call->created = made.id = rows_add(world, &world->actors.any, &made);
    look_set(world, ACTOR_LOOKS, made.id, given->sprite);
    actor_announce(world, ORR_EVENT_ACTOR_SPAWNED, &made, 0);
    return true;
}

static void set_speed(const orr_world *world, actor *actor, double speed) {
    actor->speed = speed;
    if (type_of(world, actor)->move != ORR_MOVE_DRIFT) return;
    vec2 drive = scale2(unit2((vec2){actor->drive_x, actor->drive_y}), speed);
    actor->drive_x = drive.x;
    actor->drive_y = drive.y;
}

static void set_motion(orr_world *world, actor *actor, vec2 place, vec2 velocity) {
    if (velocity.x != ORR_AUTO) actor->vx = actor->drive_x = velocity.x;
    if (velocity.y != ORR_AUTO) actor->vy = actor->drive_y = velocity.y;
    if (place.x == ORR_AUTO && place.y == ORR_AUTO && velocity.x == ORR_AUTO && velocity.y == ORR_AUTO) return;
    place = (vec2){given_or(place.x, actor->x), given_or(place.y, actor->y)};
    place = actor_free_place(world, type_of(world, actor), place, actor->drive_x == 0 && actor->drive_y == 0);
    actor->x = place.x;
    actor->y = place.y;
    grid_place(&world->actors.grid, (size_t)(actor - world->actors.rows), place);
}

static bool set_actor(const command_call *call) {
    const __typeof__(call->command->set_actor) *given = &call->command->set_actor;
    actor *actor = actor_find(call->world, given->id);
    if (!actor) return REFUSE(call->error, "id", "there is no actor %" PRId64, given->id);
    if (!allows_ship(call, "target", given->target) || !needs_sprite(call, given->sprite)) return false;
    look_set(call->world, ACTOR_LOOKS, actor->id, given->sprite);
    if (given->team >= 0) actor->team = given->team;
    if (given->target >= 0) actor->target = given->target;
    if (given->speed != ORR_AUTO) set_speed(call->world, actor, given->speed);
    set_motion(call->world, actor, PLACE_OF(given), (vec2){given->vx, given->vy});
    actor->goal_x = given_or(given->goal_x, actor->goal_x);
    actor->goal_y = given_or(given->goal_y, actor->goal_y);
    if (given->hp > 0) actor->hp = given->hp;
    actor->max_hp = most(actor->max_hp, actor->hp);
    if (given->hp == 0) actor_kill(call->world, actor, 0, NULL);
    return true;
}

static bool set_off_blast(const command_call *call) {
    if (call->command->ship && !needs_ship(call)) return false;
    const __typeof__(call->command->blast) *given = &call->command->blast;
    bullet attack = {.body = {.x = given->x, .y = given->y},
                     .ship = call->command->ship,
                     .damage = given->amount,
                     .team = team_or_ships(call, given->team),
                     .ignores_pvp = !call->ship};
    blast(call->world, &attack, given->radius, given->knockback, given->through_cover, NULL);
    return true;
}

/* ---- Hooks ---- */

static int64_t capacity(const orr_config *config) {
    return config->world.actor_capacity;
}

static double radius(const orr_world *world, const void *row) {
    return type_of(world, row)->radius;
}

static void destroy(orr_world *world) {
    crowd_destroy(world->crowd);
    solids_destroy(world->solids);
}

static void new_round(orr_world *world) {
    world->actors_gone = 0;
    pool_clear(&world->routes.pool);
    pool_clear(&world->marks.pool);
    size_t events = world->events.count;
    orr_command spawn;
    FOR_EACH (object, world->objects)
        if (object_as_actor(world->config, &object->read, &spawn))
            spawn_actor(&(command_call){world, &spawn, NULL, &(int64_t){0}, NULL});
    world->events.count = events; /* The first round's could reach nobody, so no round announces them. */
}

static bool has_gone(const orr_world *world, const void *row) {
    (void)world;
    return actor_has_gone(row);
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const actor *actor = &world->actors.rows[slot];
    entity->sprite = look_of(world, ACTOR_LOOKS, actor->id);
    entity->actor = (__typeof__(entity->actor)){
        .type = actor->type_index,
        .name = actor->type,
        .team = actor->team,
        .tag = actor->tag,
        .target = actor->target,
        .last_ship = actor->last_ship,
        .hp = actor->hp,
        .max_hp = actor->max_hp,
        .speed = actor->speed,
        .goal_x = actor->goal_x,
        .goal_y = actor->goal_y,
        .wound = 1 - actor->hp / actor->max_hp,
        .collectable = type_of(world, actor)->collectable,
        .rolls = type_of(world, actor)->move == ORR_MOVE_ROLL,
        .invulnerable = type_of(world, actor)->hp == 0,
        .harmful = type_of(world, actor)->contact_damage > 0,
        .effects = actor->effects,
    };
}

static bool shootable(const orr_world *world) {
    return world->actors.pool.count > 0;
}

static bool stops(const orr_world *world, const void *row, const bullet *bullet) {
    const actor *actor = row;
    return actor_can_be_hit(world, actor) && actor->id != bullet->actor &&
           can_harm(world, bullet_side(bullet), actor_side(actor));
}

static void take_hit(orr_world *world, const hit *hit) {
    attack_land(world, hit->bullet, (bearer){.actor = &world->actors.rows[hit->slot]}, ORR_CAUSE_BULLET,
                flatten(VELOCITY3_OF(hit->bullet)));
}

static void forget_ship(orr_world *world, const ship *ship) {
    FOR_EACH (actor, world->actors) {
        if (actor->target == ship->id) actor->target = 0;
        if (actor->last_ship == ship->id) actor->last_ship = 0;
    }
}

/* ---- Tables ---- */

/* clang-format off */
static const field actor_fields[] = {
    ROW(actors, id, ENTITY_ID),
    ROW(actors, type, UP_TO(ORR_NAME_SIZE, "Its type's name.")),
    ROW(actors, x, INSIDE), ROW(actors, y, INSIDE), ROW(actors, vx, ANY_VELOCITY), ROW(actors, vy, ANY_VELOCITY),
    ROW(actors, drive_x, WITHIN(-1e9, 1e9, "Its own velocity, before the crowd pushes it.")),
    ROW(actors, drive_y, WITHIN(-1e9, 1e9, "The same.")),
    ROW(actors, hp, WITHIN(0, HP_MAX, "Hit points.")),
    ROW(actors, max_hp, WITHIN(0, HP_MAX, "The most that it has had.")),
    ROW(actors, speed, WITHIN(0, ACTOR_SPEED_MAX, "Its top speed.")),
    ROW(actors, team, ITS_TEAM),
    ROW(actors, tag, WITHIN(-ORR_INT_MAX, ORR_INT_MAX, "From spawn_actor.")),
    ROW(actors, target, WITHIN(0, SHIP_ID_MAX, "The ship that it goes for, or 0 for the nearest.")),
    ROW(actors, last_ship, WITHIN(0, SHIP_ID_MAX, "The last ship to bump it or knock it, or 0."), .since = 3),
    ROW(actors, goal_x, WITHIN(-PLACE_MAX, PLACE_MAX, "Its goal.")),
    ROW(actors, goal_y, WITHIN(-PLACE_MAX, PLACE_MAX, "Its goal.")),
    ROW(actors, touch_tick, WHOLE("When it may next touch a ship.")),
    ROW(actors, fire_tick, WHOLE("When it may next fire.")),
};

static const char *const way_names[] = {"asleep", "straight", "round", "last", "none", "lost", "pending", NULL};

static const field route_fields[] = {
    ROW(routes, id, WITHIN(1, ORR_INT_MAX, "Its actor's id."), .since = 3),
    ROW_AS("way", routes, way.kind, .choices = way_names, .since = 3,
           .doc = "Whether it sleeps, goes straight, goes round a waypoint, is on its last leg, or waits."),
    PART(routes, way, x, WITHIN(0, WORLD_SIZE_MAX, "Its waypoint, or the end of its way."), .since = 3),
    PART(routes, way, y, WITHIN(0, WORLD_SIZE_MAX, "The same."), .since = 3),
    ROW(routes, shove_ticks, WHOLE("How much longer it has the right of way at a corner."), .since = 3),
};

static const field mark_fields[] = {
    ROW(marks, id, WITHIN(1, SHIP_ID_MAX, "The ship's id."), .since = 3), ROW(marks, team, ITS_TEAM, .since = 3),
    ROW(marks, x, INSIDE, .since = 3), ROW(marks, y, INSIDE, .since = 3),
};

static const field actor_system[] = {
    LATE_NEXT_ID(actors, 2),
    ONE(routes, reach, WITHIN(0, INT32_MAX, "By how many corners the chasers' search has grown."), .since = 3),
};

static const field look_fields[] = LOOK_FIELDS(ACTOR_LOOKS);

static const table tables[] = {
    MANY("actors", actor_fields, actors, ACTORS_MAX, REHASHED, "Actors."),
    MANY("routes", route_fields, routes, ACTORS_MAX, REHASHED, "Where each actor that sleeps or finds its way is heading."),
    MANY("marks", mark_fields, marks, SHIPS_MAX, REHASHED, "Where those actors take the living ships to be."),
    LOOKS("actor", ACTOR_LOOKS, ACTORS_MAX),
    SINGLE("systems.actors", actor_system, "Bookkeeping for actors."),
};

#define MOTION(member, limit, doc_) NUMBER(set_actor, member, ORR_AUTO, -limit, limit, doc_, .since = 3, .legacy = ORR_AUTO)
static const command_def commands[] = {
    [ORR_CMD_SPAWN_ACTOR] = {spawn_actor, .schema = SCHEMA("spawn_actor",
        "Adds an actor.",
        NAME(spawn_actor, type, "A name in the config's actors."),
        PLACE(spawn_actor, x, 0, "Position, kept inside the world."),
        PLACE(spawn_actor, y, 0, "Position, kept inside the world."),
        VELOCITY(spawn_actor, vx), VELOCITY(spawn_actor, vy),
        TEAM(spawn_actor, "Its team; 0 for none."),
        NUMBER(spawn_actor, hp, ORR_AUTO, 0.001, HP_MAX, "Hit points; its type's if left out."),
        NUMBER(spawn_actor, tag, 0, -ORR_INT_MAX, ORR_INT_MAX, "Any number, which its events repeat."),
        NUMBER(spawn_actor, speed, ORR_AUTO, 0, ACTOR_SPEED_MAX, "Top speed; its type's if left out."),
        NUMBER(spawn_actor, target, 0, 0, SHIP_ID_MAX, "The ship to chase and fire at; 0 for the nearest hostile one."),
        PLACE(spawn_actor, goal_x, ORR_AUTO, "Its goal; where it spawns if left out."),
        PLACE(spawn_actor, goal_y, ORR_AUTO, "Its goal; where it spawns if left out."),
        SPRITE(spawn_actor, ", in place of its type's."))},
    [ORR_CMD_SET_ACTOR] = {set_actor, .schema = SCHEMA("set_actor",
        "Changes an actor. What is left out stays as it is.",
        NUMBER(set_actor, id, 0, 1, ORR_INT_MAX, "Its id.", .required = true),
        NUMBER(set_actor, hp, ORR_AUTO, 0, HP_MAX, "Hit points, where 0 kills."),
        NUMBER(set_actor, speed, ORR_AUTO, 0, ACTOR_SPEED_MAX, "Top speed; a drifter takes it up at once."),
        TEAM_IF_GIVEN(set_actor, "Its team; 0 for none, and -1 leaves it."),
        NUMBER(set_actor, target, -1, -1, SHIP_ID_MAX, "A ship; 0 for the nearest hostile one, and -1 leaves it."),
        PLACE(set_actor, goal_x, ORR_AUTO, "Where it goes, if its type's move is goal."),
        PLACE(set_actor, goal_y, ORR_AUTO, "Where it goes, if its type's move is goal."),
        MOTION(x, PLACE_MAX, "Position, or the nearest free spot."), MOTION(y, PLACE_MAX, "Position."),
        MOTION(vx, SPEED_MAX, "Velocity, in units/s."), MOTION(vy, SPEED_MAX, "Velocity, in units/s."),
        SPRITE_IF_GIVEN(set_actor, ", or empty for its type's."))},
    [ORR_CMD_BLAST] = {set_off_blast, .schema = SCHEMA("blast",
        "Damages every hostile actor and ship that a circle touches, unless cover shelters it.",
        PLACE(blast, x, 0, "Centre."), PLACE(blast, y, 0, "Centre."),
        NUMBER(blast, radius, 100, 0, PLACE_MAX, "Radius."), NUMBER(blast, amount, 10, 0, HP_MAX, "Damage."),
        OPTIONAL_SHIP("Its owner, who is spared and gets the kills; 0 for nobody."),
        TEAM_IF_GIVEN(blast, "Its team; -1 for its owner's."),
        NUMBER(blast, knockback, 0, -SPEED_MAX, SPEED_MAX, "Speed added to each, away from the centre.", .since = 3),
        ARGUMENT(blast, through_cover, .doc = "Whether cover gives no shelter from it.", .since = 3, .legacy = true))},
};

#define EVENT_ACTOR AS("actor", target, "The actor."), AS("type", name, "Its type."), HAS(team, "Its team."), \
    HAS(tag, "Its tag."), EVENT_PLACE
static const schema events[] = {
    [ORR_EVENT_ACTOR_SPAWNED] = SCHEMA("actor_spawned", "A command added an actor.", EVENT_ACTOR),
    [ORR_EVENT_ACTOR_DIED] = SCHEMA("actor_died", "An actor lost its last hit point.", EVENT_ACTOR,
        AS("killer", ship, "The ship that killed it, or 0."), EVENT_ABILITY),
    [ORR_EVENT_TOUCH] = SCHEMA("touch", "An actor touched a hostile ship, or was collected by it.", EVENT_SHIP,
        EVENT_ACTOR, AS("damage", strength, "What the ship lost.")),
    [ORR_EVENT_BUMP] = SCHEMA("bump", "Two solid things collided, or a rolling actor met terrain or the world's edge.",
        HAS(ship, "A ship, or 0."), AS("other_ship", other, "A second ship, or 0."), AS("actor", target, "An actor, or 0."),
        HAS(other_actor, "A second actor, or 0."), HAS(terrain, "The terrain, or 0."),
        AS("type", name, "The first actor's type."), HAS(tag, "The first actor's tag."),
        AS("speed", strength, "The speed of approach."), EVENT_PLACE,
        HAS(nx, "The normal, towards the first of the two."), HAS(ny, "The normal.")),
    [ORR_EVENT_BLAST] = SCHEMA("blast", "A command or a shot set off a blast.", HAS(ship, "Its owner, or 0."),
        HAS(team, "Its team."), AS("radius", strength, "Its radius."), EVENT_PLACE, EVENT_ABILITY),
};
/* clang-format on */

const kind actor_kind = {
    .declares = {"actors", 2, .tables = LIST(tables), .commands = LIST(commands), .events = LIST(events)},
    .pool = offsetof(orr_world, actors),
    .row_size = sizeof(actor),
    .cell_size = 64,
    .capacity = capacity,
    .lazy = true,
    .radius = radius,
    .destroy = destroy,
    .restored = actors_restored,
    .new_round = new_round,
    .retuned = actors_retuned,
    .remove = actor_discard,
    .has_gone = has_gone,
    .describe = describe,
    .shootable = shootable,
    .stops = stops,
    .take_hit = take_hit,
    .expire = actors_sweep,
    .ship_left = forget_ship,
};
