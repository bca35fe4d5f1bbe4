/* One tick. The order of these steps is a rule of the game. */
#include "base/validation.h"
#include "sim/commands.h"
#include "sim/state/kind.h"
#include "sim/systems/actors/actors.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/combat/combat.h"
#include "sim/systems/compression.h"
#include "sim/systems/looks.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/round.h"
#include "sim/systems/screen.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/solids/solids.h"
#include "sim/systems/zones.h"
#include "sim/validate.h"

static size_t apply_commands(orr_world *world, orr_command *commands, size_t count, orr_result *results) {
    size_t refusals = 0;
    for (size_t i = 0; i < count; i++) {
        orr_result unwanted, *result = results ? &results[i] : &unwanted;
        apply_command(world, &commands[i], result);
        refusals += !result->accepted;
    }
    return refusals;
}

static void dig_out_prizes(orr_world *world) {
    if (world->config->revision < 3) return;
    orbs_dig_out(world);
    actors_dig_out(world);
}

static void move_bodies(orr_world *world) {
    CALL_KINDS(world, move, world);
}

static void expire_bodies(orr_world *world) {
    CALL_KINDS(world, expire, world);
}

size_t orr_world_step(orr_world *world, orr_command *commands, size_t count, orr_result *results) {
    world->events.count = world->events.ability_hits = 0;
    arena_free(&world->event_memory);
    if (world->tick == 0) round_announce_start(world);
    uint64_t terrain_edits = world->terrain.edits;
    size_t refusals = apply_commands(world, commands, count, results);
    round_close(world);

    if (world->terrain.edits != terrain_edits) dig_out_prizes(world);
    actors_settle(world);
    ships_fly(world);
    actors_find_ways(world);
    actors_move_and_fire(world);
    solids_collide(world);
    compress_if_pressed(world);
    ring_tidy(world);

    move_bodies(world);

    resolve_strikes(world);
    resolve_bullet_hits(world);
    resolve_ship_contacts(world);
    actors_touch_ships(world);
    holdings_step(world);
    expire_bodies(world);

    orbs_merge(world);
    orbs_move(world);

    ships_gain_levels(world);
    asteroids_replace_due(world);
    ships_respawn_due(world);
    screen_step(world);
    round_step(world);
    zones_step(world);
    looks_sweep(world, world->terrain.edits != terrain_edits);

    if (VALIDATING) world_validate(world);
    world->tick++;
    return refusals;
}
