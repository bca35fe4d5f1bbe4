/* Ships. Their rules are in sim/systems/ships/. */
#include "sim/kinds/declare.h"
#include "sim/kinds/subject.h"
#include "sim/state/teams.h"
#include "sim/systems/combat/combat.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tables/bodies.h"

#define SYSTEM SYSTEM_SHIPS

/* ---- Commands ---- */

static bool needs_body(const command_call *call, const char *name) {
    return name_is_left_out(name) || body_check(call->world->config, "body", name, call->error);
}

static bool join(const command_call *call) {
    const pool *ships = &call->world->ships.pool;
    if (call->ship) return REFUSE(call->error, "ship", "ship %" PRId64 " is already here", call->ship->id);
    if (!needs_space(call, ships->count, ships->capacity, "ships (ship.capacity)")) return false;
    if (!needs_body(call, call->command->join.body) || !needs_sprite(call, call->command->join.sprite)) return false;
    int64_t unused = ship_ids_unused(call->world);
    if (!call->command->ship) call->command->ship = unused;
    ship_join(call->world, call->command);
    look_set(call->world, SHIP_LOOKS, call->command->ship, call->command->join.sprite);
    *call->created = call->command->ship;
    return true;
}

static bool leave(const command_call *call) {
    if (!needs_ship(call)) return false;
    ship_leave(call->world, call->ship);
    return true;
}

/* The ship may have gone, since this is how on.leave saves. */
static bool save(const command_call *call) {
    orr_event *event = announce(call->world, ORR_EVENT_SAVE, call->command->ship, (vec3){0});
    event_set_table(call->world, event, call->command->save.data);
    return true;
}

static void announce_press(const command_call *call, int64_t button) {
    announce(call->world, ORR_EVENT_BUTTON, call->ship->id, in_plane(PLACE_OF(call->ship)))->amount = button;
}

static bool input(const command_call *call) {
    if (!needs_ship(call)) return false;
    for (size_t button = 1; button < ORR_BUTTONS; button++)
        if (orr_input_holds(&call->command->input, button) && !orr_input_holds(&call->ship->input, button))
            announce_press(call, (int64_t)button);
    call->ship->input = call->command->input;
    return true;
}

static bool place_ship(const command_call *call) {
    if (!needs_living_ship(call)) return false;
    __typeof__(call->command->place_ship) *to = &call->command->place_ship;
    vec2 place = {resolve(&to->x, call->ship->x), resolve(&to->y, call->ship->y)};
    ship_set_place(call->world, call->ship, box_clamp(world_box(call->world), place));
    call->ship->vx = to->vx;
    call->ship->vy = to->vy;
    call->world->terrain.disturbed = true;
    return true;
}

static bool needs_gear(const command_call *call) {
    for (size_t button = 0; button < ORR_BUTTONS; button++) {
        const char *name = call->command->set_ship.abilities[button];
        if (!name_is_left_out(name) &&
            !button_check(call->world->config, button, button_names[button], name, call->error))
            return false;
    }
    return needs_body(call, call->command->set_ship.body) && needs_sprite(call, call->command->set_ship.sprite);
}

/* It keeps its share of its hit points, so that swapping to and fro neither heals nor hurts. */
static void change_body(orr_world *world, ship *ship, const char *name) {
    double before = ship_max_hp(world, ship), radius = ship->radius;
    if (strcmp(ship->body_name, name) != 0) look_set(world, SHIP_LOOKS, ship->id, "");
    memcpy(ship->body_name, name, strlen(name) + 1);
    holdings_drop(world, (bearer){ship}, HELD_BUTTON);
    gear_equip(world, ship);
    double after = ship_max_hp(world, ship);
    if (ship->alive && after != before) ship->hp = clamp(ship->hp / before * after, DBL_MIN, HP_MAX);
    if (ship->radius > radius) ship_set_place(world, ship, terrain_settle_circle(world, PLACE_OF(ship), ship->radius));
    if (ship->radius != radius) rows_reindex(world, &world->ships.any);
}

static void set_gear(orr_world *world, ship *ship, const orr_command *command) {
    if (!name_is_left_out(command->set_ship.body)) change_body(world, ship, command->set_ship.body);
    look_set(world, SHIP_LOOKS, ship->id, command->set_ship.sprite);
    for (int64_t button = 0; button < ORR_BUTTONS; button++) {
        if (name_is_left_out(command->set_ship.abilities[button])) continue;
        holding_for(world, (bearer){ship}, HELD_BUTTON, button, command->set_ship.abilities[button])->button = button;
        gear_equip(world, ship);
    }
}

static bool set_ship(const command_call *call) {
    double *hp = &call->command->set_ship.hp;
    if (*hp > 0 ? !needs_living_ship(call) : !needs_ship(call)) return false;
    if (!needs_gear(call)) return false;
    ship *ship = call->ship;
    set_gear(call->world, ship, call->command);
    orr_multipliers *given = &call->command->set_ship.multipliers;
    resolve(&given->xp_gain, ship->multipliers.xp_gain);
    resolve(&given->magnet, ship->multipliers.magnet);
    resolve(&given->damage, ship->multipliers.damage);
    resolve(&given->fire_rate, ship->multipliers.fire_rate);
    resolve(&given->speed, ship->multipliers.speed);
    ship->multipliers = *given;
    if (call->command->set_ship.team >= 0) {
        ship->team = call->command->set_ship.team;
        call->world->screen_edits++;
    }
    if (call->command->set_ship.max_hp != ORR_AUTO) {
        ship->max_hp = call->command->set_ship.max_hp;
        ship->hp = least(ship->hp, ship_max_hp(call->world, ship));
    }
    ship->hp = resolve(hp, ship->hp);
    if (call->world->config->revision >= 2) resolve(&call->command->set_ship.max_hp, ship->max_hp);
    if (ship->alive && ship->hp == 0) ship_kill(call->world, ship, ORR_CAUSE_COMMAND, 0, NULL);
    return true;
}

static bool give_xp(const command_call *call) {
    if (!needs_ship(call)) return false;
    ship_gain_xp(call->ship, call->command->give_xp.amount);
    return true;
}

static void add_to_multiplier(double *multiplier, double amount) {
    *multiplier = most(0, least(*multiplier + amount, MULTIPLIER_MAX));
}

static bool adjust_ship(const command_call *call) {
    if (!needs_ship(call)) return false;
    ship *ship = call->ship;
    const __typeof__(call->command->adjust_ship) *given = &call->command->adjust_ship;
    add_to_multiplier(&ship->multipliers.xp_gain, given->multipliers.xp_gain);
    add_to_multiplier(&ship->multipliers.magnet, given->multipliers.magnet);
    add_to_multiplier(&ship->multipliers.damage, given->multipliers.damage);
    add_to_multiplier(&ship->multipliers.fire_rate, given->multipliers.fire_rate);
    add_to_multiplier(&ship->multipliers.speed, given->multipliers.speed);
    if (given->max_hp == 0) return true;
    ship->max_hp = most(HP_MIN, least(ship_max_hp(call->world, ship) + given->max_hp, HP_MAX));
    ship->hp = least(ship->hp, ship->max_hp);
    return true;
}

static bool hurt(const command_call *call) {
    actor *actor;
    if (!needs_ship_or_actor(call, call->command->hurt.actor, &actor)) return false;
    if (actor)
        actor_damage(call->world, actor, call->command->hurt.amount, 0, NULL);
    else
        ship_damage(call->world, call->ship, call->command->hurt.amount, ORR_CAUSE_COMMAND, 0, NULL);
    return true;
}

static bool heal(const command_call *call) {
    actor *actor;
    if (!needs_ship_or_actor(call, call->command->heal.actor, &actor)) return false;
    if (actor)
        add_hit_points(&actor->hp, call->command->heal.amount, actor->max_hp);
    else
        add_hit_points(&call->ship->hp, call->command->heal.amount, ship_max_hp(call->world, call->ship));
    return true;
}

static bool push(const command_call *call) {
    actor *actor;
    if (!needs_ship_or_actor(call, call->command->push.actor, &actor)) return false;
    vec2 velocity = {call->command->push.vx, call->command->push.vy};
    if (actor)
        actor_knock(call->world, actor, velocity, 0);
    else
        ship_knock(call->ship, velocity);
    return true;
}

static bool respawn(const command_call *call) {
    if (!needs_ship(call)) return false;
    if (call->ship->alive)
        return REFUSE(call->error, "ship", "ship %" PRId64 " is alive; place_ship moves it", call->ship->id);
    vec2 place = PLACE_OF(&call->command->respawn);
    ship_respawn(call->world, call->ship, place.x == ORR_AUTO ? NULL : &place, call->world->tick);
    return true;
}

static bool check_respawn(const orr_command *command, orr_error *error) {
    return check_optional_place(PLACE_OF(&command->respawn), error);
}

/* ---- Hooks ---- */

static int64_t capacity(const orr_config *config) {
    return config->ship.capacity;
}

static double radius(const orr_world *world, const void *row) {
    return ship_body(world, row)->radius;
}

static void remove_ship(orr_world *world, size_t slot) {
    ship_leave(world, &world->ships.rows[slot]);
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const ship *ship = &world->ships.rows[slot];
    entity->sprite = look_of(world, SHIP_LOOKS, ship->id);
    entity->ship = (__typeof__(entity->ship)){
        .name = ship->name,
        .user = ship->user,
        .bot = ship->bot,
        .alive = ship->alive,
        .shielded = ship->alive && !ship_is_solid(world, ship),
        .heading = ship->heading,
        .hp = ship->hp,
        .magnet_range = ship_magnet_range(world, ship),
        .bullet_speed = ship->abilities[0] > 0 ? world->rates.abilities[ship->abilities[0]].bullet_speed
                                               : ship_body(world, ship)->bullet_speed,
        .xp = ship->xp,
        .level = ship->level,
        .talents = ship->talents,
        .score = ship->score,
        .deaths = ship->deaths,
        .kills = ship->kills,
        .pickups = ship->pickups,
        .level_xp = ship->xp - ship->spent_xp,
        .level_cost = world->rates.level_costs[ship->level],
        .respawn_tick = world->config->ship.auto_respawn ? ship->respawn_tick : 0,
        .input = ship->input,
        .team = ship->team,
        .speed = ship->multipliers.speed,
        .fire_rate = ship_fire_rate(world, ship),
        .reload = ship->reload,
        .max_hp = ship_max_hp(world, ship),
        .body = ship->body_number,
        .weapon = (int64_t)ship->abilities[0],
        .effects = ship->effects,
        .body_name = ship->body_name,
        .weapon_name = ship->abilities[0] > 0 ? world->rates.abilities[ship->abilities[0]].name
                       : ship->abilities[0]   ? ""
                                              : GUN_NAME,
        .dashing = ship->holdings[HELD_DASH] != 0,
    };
}

static bool shootable(const orr_world *world) {
    if (world->config->ship.pvp) return true;
    FOR_EACH (bullet, world->bullets)
        if (bullet->ignores_pvp) return true;
    return false;
}

static bool stops(const orr_world *world, const void *row, const bullet *bullet) {
    const ship *ship = row;
    return ship->id != bullet->ship && ship_is_solid(world, ship) && (world->config->ship.pvp || bullet->ignores_pvp) &&
           can_harm(world, bullet_side(bullet), ship->team);
}

static void take_hit(orr_world *world, const hit *hit) {
    attack_land(world, hit->bullet, (bearer){&world->ships.rows[hit->slot]}, ORR_CAUSE_BULLET,
                flatten(VELOCITY3_OF(hit->bullet)));
}

/* ---- Tables ---- */

static void default_lists(orr_config *config) {
    config->ship.level_costs = (int_list){
        20, {50, 100, 150, 200, 250, 300, 350, 400, 450, 500, 575, 675, 800, 950, 1150, 1400, 1700, 2100, 2600, 3200}};
}

/* clang-format off */
static const field tunables[] = { /* key, default, least, most, when a change applies, description */
    TUNABLE(ship.capacity, 256, 1, SHIPS_MAX, FIXED, "Most ships at once."),
    TUNABLE(ship.body, 0, 0, 0, LIVE, "The body of a ship that joins: a name in bodies, or empty for this section as it is.",
            .length_max = ORR_NAME_SIZE - 1, .since = 3),
    TUNABLE(ship.sprite, 0, 0, 0, LIVE, "A name in sprites, drawn for a ship whose body has none; empty for its shape.", SPRITE_NAME),
    TUNABLE(ship.bullet_sprite, 0, 0, 0, LIVE, "The same, for the gun's bullets and actors' volleys.", SPRITE_NAME),
    TUNABLE(ship.radius, 14, SHIP_RADIUS_MIN, SHIP_RADIUS_MAX, LIVE, "Radius of a ship."),
    TUNABLE(ship.hp, 100, HP_MIN, HP_MAX, LIVE, "Hit points at spawn."),
    TUNABLE(ship.restitution, 0, 0, 1, LIVE, "Bounciness; the greater of the ship's and the terrain's applies."),
    TUNABLE(ship.friction, 0, 0, 10, LIVE, "Friction; averaged with the terrain's."),
    TUNABLE(ship.thrust, 900, 0, SPEED_MAX, LIVE, "Acceleration at full stick, in units/s²."),
    TUNABLE(ship.drag, 0.975, 0, 1, LIVE, "Velocity kept per 1/60 s."),
    TUNABLE(ship.max_speed, 300, 0, 1e6, LIVE, "Top speed, in units/s."),
    TUNABLE(ship.turn_rate, 8.4, 0, 1e6, LIVE, "How fast the heading follows the aim, in radians/s."),
    TUNABLE(ship.fire_rate, 6, 0, 1000, LIVE, "Shots per second."),
    TUNABLE(ship.bullet_speed, 1200, 0, SPEED_MAX, LIVE, "Speed of a bullet, in units/s."),
    TUNABLE(ship.bullet_life_s, 1, 0, 3600, LIVE, "How long a bullet flies."),
    TUNABLE(ship.bullet_capacity, 8192, 1, BULLETS_MAX, FIXED, "Most bullets at once; further shots are lost."),
    TUNABLE(ship.damage, 10, 0, HP_MAX, LIVE, "Base damage of a bullet."),
    TUNABLE(ship.talent_bonus, 0.05, 0, 100, LIVE, "Share of the base damage that each talent adds."),
    TUNABLE(ship.pvp, false, 0, 1, LIVE, "Whether bullets hit other ships."),
    TUNABLE(ship.friendly_fire, false, 0, 1, LIVE, "Whether friends' bullets, blasts and touches count.", .since = 2),
    TUNABLE(ship.auto_respawn, true, 0, 1, LIVE, "Whether a dead ship comes back without a respawn command.",
            .since = 2, .legacy = true),
    SECONDS(ship.respawn_s, 2, "Wait between a death and the respawn."),
    SECONDS(ship.shield_s, 2, "How long rocks, roids and bullets pass through a respawned ship."),
    TUNABLE(ship.join_shield_s, -1, -1, DURATION_MAX_S, LIVE, "The same for a ship that joins; cut to shield_s once it "
            "thrusts or fires. -1 gives 30 to a player who connects, and none to other ships.",
            .since = 2, .initial_since = 3),
    TUNABLE(ship.spawn_clearance, 100, 0, 1e4, LIVE, "Room sought between a spawning ship and any rock or the ring."),
    TUNABLE(ship.level_costs, 0, 1, 1e12, LIVE, "XP that each of the first levels costs.",
            .length_min = 1, .length_max = INTS_MAX),
    TUNABLE(ship.level_growth_percent, 12, 0, 1000, LIVE, "How much more each later level costs, rounded up."),
    TUNABLE(ship.level_bonus, 0.05, 0, 100, LIVE, "Share of the base fire rate and magnet range that a level adds."),
};

#define MULTIPLIER WITHIN(0, MULTIPLIER_MAX, "A multiplier from set_ship.")
static const field ship_fields[] = {
    ROW(ships, id, WITHIN(1, SHIP_ID_MAX, "Its id.")),
    ROW(ships, name, .length_max = ORR_NAME_SIZE - 1, .doc = "The name that others see."),
    ROW(ships, user, .length_max = ORR_USER_SIZE - 1, .doc = "The account."),
    ROW(ships, bot, .doc = "Whether a bot flies it."),
    ROW(ships, alive, .doc = "False while it waits to respawn."),
    ROW(ships, x, INSIDE), ROW(ships, y, INSIDE), ROW(ships, vx, ANY_VELOCITY), ROW(ships, vy, ANY_VELOCITY),
    ROW(ships, heading, WITHIN(-4, 4, "In radians, from -π to π.")),
    ROW(ships, hp, WITHIN(0, HP_MAX, "Hit points.")),
    ROW(ships, xp, WITHIN(0, XP_MAX, "XP gained this round.")),
    ROW(ships, spent_xp, WITHIN(0, XP_MAX, "The part of that which levels have cost.")),
    ROW(ships, level, WITHIN(0, LEVEL_MAX, "Its level.")),
    ROW(ships, talents, WITHIN(0, 1e9, "Talent points.")),
    ROW(ships, score, WITHIN(-ORR_INT_MAX, ORR_INT_MAX, "Its score, which stands still in an intermission.")),
    ROW(ships, bonus, WITHIN(-ORR_INT_MAX, ORR_INT_MAX, "What add_score has given it this round."), .since = 2),
    ROW(ships, team, ITS_TEAM, .since = 2),
    ROW_AS("body", ships, body_name, UP_TO(ORR_NAME_SIZE, "Its body, or empty for none."), .since = 3),
    ROW(ships, max_hp, WITHIN(0, HP_MAX, "Hit points at spawn, or 0 for its body's."), .since = 2),
    ROW(ships, deaths, WHOLE("Deaths this round.")),
    ROW(ships, kills, WHOLE("Ships that it has killed this round, other than its team's."), .since = 3),
    ROW(ships, pickups, WHOLE("Orbs collected this round.")),
    ROW(ships, reload, WITHIN(0, 1000, "What is left of the wait between shots, times the tick rate.")),
    ROW(ships, respawn_tick, WHOLE("When a dead ship comes back.")),
    ROW(ships, shield_end_tick, WHOLE("The first tick without a shield.")),
    PART(ships, input, move_x, WITHIN(-127, 127, "Its input.")),
    PART(ships, input, move_y, WITHIN(-127, 127, "Its input.")),
    PART(ships, input, aim, WITHIN(0, 65535, "Its input.")),
    PART(ships, input, fire, .doc = "Its input."),
    PART(ships, input, compress, .doc = "Its input."),
    PART(ships, input, action1, .doc = "Its input.", .since = 2),
    PART(ships, input, action2, .doc = "Its input.", .since = 2),
    PART(ships, input, action3, .doc = "Its input.", .since = 3),
    PART(ships, input, action4, .doc = "Its input.", .since = 3),
    PART(ships, multipliers, xp_gain, MULTIPLIER), PART(ships, multipliers, magnet, MULTIPLIER),
    PART(ships, multipliers, damage, MULTIPLIER), PART(ships, multipliers, fire_rate, MULTIPLIER),
    PART(ships, multipliers, speed, MULTIPLIER),
    ROW_AS("camera_follow", ships, camera.follow, WITHIN(0, SHIP_ID_MAX, "The ship that its player watches, or 0."), .since = 3),
    ROW_AS("camera_fixed", ships, camera.fixed, .doc = "Whether its player watches a place.", .since = 3),
    ROW_AS("camera_x", ships, camera.x, WITHIN(-PLACE_MAX, PLACE_MAX, "That place."), .since = 3),
    ROW_AS("camera_y", ships, camera.y, WITHIN(-PLACE_MAX, PLACE_MAX, "That place."), .since = 3),
};

static const field retired_fields[] = {
    ROW(retired_ids, id, WITHIN(1, SHIP_ID_MAX, "The first of a run of ids."), .since = 3),
    ROW(retired_ids, last, WITHIN(1, SHIP_ID_MAX, "The last of that run."), .since = 3),
};

static const field ship_system[] = {STREAM(ships)};

static const field look_fields[] = LOOK_FIELDS(SHIP_LOOKS);

static const table tables[] = {
    MANY("ships", ship_fields, ships, SHIPS_MAX, REHASHED, "Ships."),
    MANY("retired_ids", retired_fields, retired_ids, SHIP_ID_MAX, REHASHED, "The ids of ships that have left."),
    LOOKS("ship", SHIP_LOOKS, SHIPS_MAX),
    SINGLE("systems.ships", ship_system, "Bookkeeping for ships."),
};

#define FACTOR(member, doc_) \
    NUMBER(set_ship.multipliers, member, ORR_AUTO, 0, MULTIPLIER_MAX, "Multiplier on " doc_ "; unchanged if left out.")
#define ADDEND(member) NUMBER(adjust_ship.multipliers, member, 0, -MULTIPLIER_MAX, MULTIPLIER_MAX, "Added to this multiplier.")
#define GEAR(name_, path, doc_) FIELD(name_, orr_command, path, .length_max = ORR_NAME_SIZE - 1, .initial = ORR_AUTO, \
    .since = 3, .legacy = ORR_AUTO, .doc = doc_)
#define ACTION(n) GEAR("ability" #n, set_ship.abilities[n], "What action button " #n " uses, or empty for nothing; unchanged if left out.")
static const command_def commands[] = {
    [ORR_CMD_JOIN] = {join, .schema = SCHEMA("join",
        "Adds a ship at a clear spot.",
        OPTIONAL_SHIP("A free id; 0 for the lowest that no ship has had."),
        ARGUMENT(join, name, .length_max = ORR_NAME_SIZE - 1, .doc = "The name that others see."),
        ARGUMENT(join, user, .length_max = ORR_USER_SIZE - 1, .doc = "The account, for the roster and results."),
        ARGUMENT(join, bot, .doc = "Whether a bot flies it."),
        TEAM(join, "Its team; 0 for none.", .since = 2),
        ARGUMENT(join, connected, .doc = "Whether a player has just connected to fly it; see ship.join_shield_s.", .since = 3),
        NUMBER(join, identity, 0, 0, UINT32_MAX, "Who its player is, for the event. A server gives a player's.", .since = 3),
        GEAR("body", join.body, "A name in the config's bodies, or empty for none; ship.body if left out."),
        SPRITE(join, ", in place of its body's."),
        ARGUMENT(join, saved, .doc = "Its user's saved data, for the event. A server gives a player's.", .since = 3))},
    [ORR_CMD_SAVE] = {save, .since = 3, .schema = SCHEMA("save",
        "Replaces the saved data of a player's user. It also works in on.leave, and keeps nothing for a bot.", SHIP,
        ARGUMENT(save, data, .required = true, .doc = "What event.saved will be when the user next joins this game."))},
    [ORR_CMD_LEAVE] = {leave, .schema = SCHEMA("leave",
        "Removes a ship.", SHIP,
        ARGUMENT(leave, reason, .length_max = ORR_TEXT_SIZE - 1, .doc = "What its player is told.", .since = 3))},
    [ORR_CMD_INPUT] = {input, .schema = SCHEMA("input",
        "Replaces a ship's whole input, which holds until the next.", SHIP,
        NUMBER(input, move_x, 0, -127, 127, "Thrust to the right."),
        NUMBER(input, move_y, 0, -127, 127, "Thrust downwards."),
        NUMBER(input, aim, 0, 0, 65535, "Clockwise from +x, 65,536 to a turn."),
        ARGUMENT(input, fire, .doc = "The trigger."),
        ARGUMENT(input, compress, .doc = "The compression button."),
        ARGUMENT(input, action1, .doc = "Action button 1, whose press is an event.", .since = 2),
        ARGUMENT(input, action2, .doc = "Action button 2.", .since = 2),
        ARGUMENT(input, action3, .doc = "Action button 3.", .since = 3),
        ARGUMENT(input, action4, .doc = "Action button 4.", .since = 3))},
    [ORR_CMD_PLACE_SHIP] = {place_ship, .schema = SCHEMA("place_ship",
        "Moves a living ship, or to the nearest free spot.", SHIP,
        PLACE(place_ship, x, ORR_AUTO, "Position; unchanged if left out."),
        PLACE(place_ship, y, ORR_AUTO, "Position; unchanged if left out."),
        VELOCITY(place_ship, vx), VELOCITY(place_ship, vy))},
    [ORR_CMD_SET_SHIP] = {set_ship, .schema = SCHEMA("set_ship",
        "Changes a ship's multipliers, hit points or abilities for this round, or its team or body for good.", SHIP,
        FACTOR(xp_gain, "collected XP"), FACTOR(magnet, "magnet range"), FACTOR(damage, "damage"),
        FACTOR(fire_rate, "fire rate"), FACTOR(speed, "thrust and top speed"),
        NUMBER(set_ship, hp, ORR_AUTO, 0, HP_MAX, "Hit points, where 0 kills; unchanged if left out."),
        NUMBER(set_ship, max_hp, ORR_AUTO, 0, HP_MAX, "Hit points at spawn, or 0 for its body's; unchanged if left out.",
               .since = 2, .legacy = ORR_AUTO),
        TEAM_IF_GIVEN(set_ship, "Its team; 0 for none, and -1 leaves it.", .since = 2, .legacy = -1),
        GEAR("body", set_ship.body, "A name in the config's bodies, which brings its own abilities; unchanged if left out."),
        GEAR("weapon", set_ship.abilities[0], "What the fire button uses, " GUN_NAME " for the gun, or empty for nothing; unchanged if left out."),
        ACTION(1), ACTION(2), ACTION(3), ACTION(4),
        SPRITE_IF_GIVEN(set_ship, ", which it keeps until its body changes, or empty for its body's; unchanged if left out."))},
    [ORR_CMD_RESPAWN] = {respawn, check_respawn, .since = 2, .schema = SCHEMA("respawn",
        "Brings a dead ship back, with a shield.", SHIP,
        PLACE(respawn, x, ORR_AUTO, "Position, or the nearest free spot; anywhere that it may spawn if left out."),
        PLACE(respawn, y, ORR_AUTO, "Position; given together with x."))},
    [ORR_CMD_GIVE_XP] = {give_xp, .schema = SCHEMA("give_xp",
        "Gives a ship XP, with no multipliers.", SHIP,
        NUMBER(give_xp, amount, 1, 0, 1e12, "XP."))},
    [ORR_CMD_HURT] = {hurt, .schema = SCHEMA("hurt",
        "Damages a ship or an actor, through any shield.", SHIP_OR_ACTOR(hurt, .since = 3),
        NUMBER(hurt, amount, 1, 0, HP_MAX, "Hit points."))},
    [ORR_CMD_HEAL] = {heal, .since = 3, .schema = SCHEMA("heal",
        "Adds hit points to a ship or an actor, up to its max_hp.", SHIP_OR_ACTOR(heal),
        NUMBER(heal, amount, 1, 0, HP_MAX, "Hit points."))},
    [ORR_CMD_PUSH] = {push, .since = 3, .schema = SCHEMA("push",
        "Adds to the velocity of a ship or an actor.", SHIP_OR_ACTOR(push), VELOCITY(push, vx), VELOCITY(push, vy))},
    [ORR_CMD_ADJUST_SHIP] = {adjust_ship, .since = 3, .schema = SCHEMA("adjust_ship",
        "Adds to what set_ship sets, so that two in one tick both count.", SHIP,
        ADDEND(xp_gain), ADDEND(magnet), ADDEND(damage), ADDEND(fire_rate), ADDEND(speed),
        NUMBER(adjust_ship, max_hp, 0, -HP_MAX, HP_MAX, "Added to its hit points at spawn. It does not heal."))},
};

static const schema events[] = {
    [ORR_EVENT_JOIN] = SCHEMA("join", "A ship joined.", EVENT_SHIP, HAS(name, "Its name."), EVENT_PLACE,
        AS("saved", table, "What this game last saved for its user; empty for a newcomer or a bot. No client is sent it."),
        AS("identity", tag, "The same whenever this user or guest joins this room, under any name; 0 for a bot. No client is sent it.")),
    [ORR_EVENT_SAVE] = SCHEMA("save", "A save command was given. No client is sent this.", EVENT_SHIP,
        AS("data", table, "What is to be saved.")),
    [ORR_EVENT_LEAVE] = SCHEMA("leave", "A ship left.", EVENT_SHIP, HAS(name, "Its name."), EVENT_PLACE),
    [ORR_EVENT_LEVEL_UP] = SCHEMA("level_up", "A ship gained a level.", EVENT_SHIP, AS("level", amount, "Its level now."),
        EVENT_PLACE),
    [ORR_EVENT_DEATH] = SCHEMA("death", "A ship died.", EVENT_SHIP, HAS(cause, "Of what.", .choices = cause_names),
        AS("killer", other, "The ship that killed it, or 0."), EVENT_PLACE, EVENT_ABILITY),
    [ORR_EVENT_RESPAWN] = SCHEMA("respawn", "A ship came back.", EVENT_SHIP, EVENT_PLACE),
    [ORR_EVENT_BUTTON] = SCHEMA("button", "A ship, living or dead, pressed an action button.", EVENT_SHIP,
        AS("button", amount, "1 to 4."), EVENT_PLACE),
};
/* clang-format on */

const kind ship_kind = {
    .declares = {"ships", 1, LIST(tunables), default_lists, LIST(tables), LIST(commands), LIST(events)},
    .pool = offsetof(orr_world, ships),
    .row_size = sizeof(ship),
    .cell_size = 512,
    .capacity = capacity,
    .radius = radius,
    .restored = ships_restored,
    .remove = remove_ship,
    .describe = describe,
    .shootable = shootable,
    .stops = stops,
    .take_hit = take_hit,
};
