#include "sim/apply.h"

#include <inttypes.h>
#include <stdio.h>

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/support/refusal.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/bullets.h"
#include "sim/systems/compression.h"
#include "sim/systems/debris.h"
#include "sim/systems/orbs/orbs.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/round.h"
#include "sim/systems/ships/life.h"
#include "sim/systems/ships/roster.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tuning.h"

/* One command on its way in. */
typedef struct order {
    orr_world *world;
    orr_command *command;
    ship *ship; /* The one that it names, if there is one. */
    int64_t *created;
    orr_error *error;
} order;

static double resolve(double *field, double otherwise) {
    if (*field == ORR_AUTO) *field = otherwise;
    return *field;
}

static bool needs_ship(const order *order) {
    return order->ship || REFUSE(order->error, "ship", "there is no ship %" PRId64, order->command->ship);
}

static bool needs_living_ship(const order *order) {
    if (!needs_ship(order)) return false;
    return order->ship->alive || REFUSE(order->error, "ship", "ship %" PRId64 " is dead", order->ship->id);
}

static bool needs_room(const order *order, size_t count, size_t limit, const char *things) {
    return count < limit || REFUSE(order->error, NULL, "there are already %zu %s, which is the limit", count, things);
}

static bool join(const order *order) {
    const pool *ships = &order->world->ships.pool;
    if (order->ship) return REFUSE(order->error, "ship", "ship %" PRId64 " is already here", order->ship->id);
    if (!needs_room(order, ships->count, ships->capacity, "ships (ship.capacity)")) return false;
    if (!order->command->ship) order->command->ship = ships_lowest_free_id(order->world);
    ship_join(order->world, order->command);
    *order->created = order->command->ship;
    return true;
}

static bool leave(const order *order) {
    if (!needs_ship(order)) return false;
    ship_leave(order->world, order->ship);
    return true;
}

static bool input(const order *order) {
    if (!needs_ship(order)) return false;
    order->ship->input = order->command->input;
    return true;
}

static bool magnet(const order *order) {
    if (!needs_living_ship(order)) return false;
    orbs_lock_all(order->world, order->ship->id);
    return true;
}

static bool place_ship(const order *order) {
    if (!needs_living_ship(order)) return false;
    __typeof__(order->command->place_ship) *to = &order->command->place_ship;
    vec2 place = {resolve(&to->x, order->ship->x), resolve(&to->y, order->ship->y)};
    ship_set_place(order->world, order->ship, box_clamp(world_box(order->world), place));
    order->ship->vx = to->vx;
    order->ship->vy = to->vy;
    order->world->terrain.disturbed = true;
    return true;
}

static bool set_ship(const order *order) {
    double *hp = &order->command->set_ship.hp;
    if (*hp > 0 ? !needs_living_ship(order) : !needs_ship(order)) return false;
    ship *ship = order->ship;
    orr_multipliers *given = &order->command->set_ship.multipliers;
    resolve(&given->xp_gain, ship->multipliers.xp_gain);
    resolve(&given->magnet, ship->multipliers.magnet);
    resolve(&given->damage, ship->multipliers.damage);
    resolve(&given->fire_rate, ship->multipliers.fire_rate);
    resolve(&given->speed, ship->multipliers.speed);
    ship->multipliers = *given;
    ship->hp = resolve(hp, ship->hp);
    if (ship->alive && ship->hp == 0) ship_kill(order->world, ship, ORR_CAUSE_COMMAND, 0);
    return true;
}

static bool give_xp(const order *order) {
    if (!needs_ship(order)) return false;
    ship_gain_xp(order->ship, order->command->give_xp.amount);
    return true;
}

static bool hurt(const order *order) {
    if (!needs_living_ship(order)) return false;
    ship_damage(order->world, order->ship, order->command->hurt.amount, ORR_CAUSE_COMMAND, 0);
    return true;
}

static bool spawn_orb(const order *order) {
    __typeof__(order->command->spawn_orb) *orb = &order->command->spawn_orb;
    resolve(&orb->radius, order->world->config->orbs.radius);
    *order->created = orbs_spawn(order->world, PLACE_OF(orb), (vec2){orb->vx, orb->vy}, orb->amount, orb->radius);
    return true;
}

static bool spawn_roid(const order *order) {
    const ring_pool *ring = &order->world->ring;
    if (!needs_room(order, ring->live, ROIDS_MAX, "roids")) return false;
    __typeof__(order->command->spawn_roid) *roid = &order->command->spawn_roid;
    resolve(&roid->y, ring->top + ring->height / 2);
    resolve(&roid->radius, order->world->config->ring.radius_max);
    *order->created = ring_add(order->world, PLACE_OF(roid), roid->radius, roid->talent);
    return true;
}

static double natural_radius(const orr_config *config, const asteroid_spec *rock) {
    double given = (rock->hx > 0) + (rock->hy > 0) + (rock->hz > 0);
    if (given == 0) return (config->asteroids.radius_min + config->asteroids.radius_max) / 2;
    return clamp((most(rock->hx, 0) + most(rock->hy, 0) + most(rock->hz, 0)) / given, 0.001, ASTEROID_SIZE_MAX);
}

static bool spawn_asteroid(const order *order) {
    if (!needs_room(order, order->world->asteroids.pool.count, ASTEROIDS_MAX, "asteroids")) return false;
    asteroid_spec *rock = &order->command->spawn_asteroid;
    resolve(&rock->radius, natural_radius(order->world->config, rock));
    resolve(&rock->hx, rock->radius);
    resolve(&rock->hy, rock->radius);
    resolve(&rock->hz, rock->radius);
    *order->created = asteroids_add(order->world, rock);
    return true;
}

static bool spawn_bullet(const order *order) {
    const pool *bullets = &order->world->bullets.pool;
    if (order->command->ship && !needs_ship(order)) return false;
    if (!needs_room(order, bullets->count, bullets->capacity, "bullets (ship.bullet_capacity)")) return false;
    const __typeof__(order->command->spawn_bullet) *shot = &order->command->spawn_bullet;
    *order->created = bullets_fire(order->world, order->ship, PLACE3_OF(shot), VELOCITY3_OF(shot));
    return true;
}

static bool add_terrain(const order *order) {
    terrain_spec *spec = &order->command->add_terrain;
    if (terrain_find(order->world, spec->id))
        return REFUSE(order->error, "id", "terrain %" PRId64 " already exists", spec->id);
    if (!needs_room(order, order->world->terrain.pool.count, TERRAIN_MAX, "shapes of terrain")) return false;
    *order->created = terrain_add(order->world, spec);
    return true;
}

static bool remove_entity(const order *order) {
    orr_world *world = order->world;
    orr_kind kind = order->command->remove.kind;
    int64_t id = order->command->remove.id;
    size_t slot = 0, slots = orr_world_slots(world, kind);
    for (orr_entity entity; slot < slots && !(orr_world_entity(world, kind, slot, &entity) && entity.id == id);) slot++;
    if (slot == slots) return REFUSE(order->error, "id", "there is no %s %" PRId64, orr_kind_name(kind), id);

    switch (kind) {
    case ORR_SHIP:
        ship_leave(world, &world->ships.rows[slot]);
        break;
    case ORR_ORB:
        orbs_discard(world, slot);
        break;
    case ORR_ASTEROID:
        asteroids_remove(world, slot);
        break;
    case ORR_BULLET:
        bullets_remove(world, slot);
        break;
    case ORR_DEBRIS:
        debris_remove(world, slot);
        break;
    case ORR_TERRAIN:
        terrain_remove(world, id);
        break;
    case ORR_ROID:
        ring_remove(world, slot);
        break;
    }
    return true;
}

static bool seal_arena(const order *order) {
    orr_box whole = world_box(order->world);
    __typeof__(order->command->seal_arena) arena = order->command->seal_arena;
    resolve(&arena.x, whole.max_x / 2);
    resolve(&arena.y, whole.max_y / 2);
    if (!box_holds(whole, PLACE_OF(&arena)))
        return REFUSE(order->error, "x", "the centre (%g, %g) is outside the world", arena.x, arena.y);
    double half_min = 2 * order->world->config->ship.radius;
    if (arena.half < half_min)
        return REFUSE(order->error, "half", "half is %g; a ship needs at least %g", arena.half, half_min);
    if (!needs_room(order, order->world->terrain.pool.count, TERRAIN_MAX - 3, "shapes of terrain")) return false;
    order->command->seal_arena = arena;
    terrain_seal(order->world, PLACE_OF(&arena), arena.half);
    orr_box inside = terrain_ship_bounds(order->world);
    FOR_EACH (ship, order->world->ships) ship_set_place(order->world, ship, box_clamp(inside, PLACE_OF(ship)));
    return true;
}

static bool compress_now(const order *order) {
    if (order->world->round.phase != ORR_PLAYING) return REFUSE(order->error, NULL, "the round is over");
    compress(order->world, NULL);
    return true;
}

static bool emit(const order *order) {
    const __typeof__(order->command->emit) *burst = &order->command->emit;
    char key[ORR_KEY_SIZE];
    snprintf(key, sizeof key, "emitters.%s.count", burst->emitter);
    if (orr_config_get(order->world->config, key).type == ORR_NONE)
        return REFUSE(order->error, "emitter", "there is no emitter \"%s\"", burst->emitter);
    snprintf(announce(order->world, ORR_EVENT_EMIT, 0, PLACE3_OF(burst))->name, ORR_NAME_SIZE, "%s", burst->emitter);
    return true;
}

static bool carry_out(const order *order) {
    orr_world *world = order->world;
    const orr_command *command = order->command;
    switch (command->type) {
    case ORR_CMD_JOIN:
        return join(order);
    case ORR_CMD_LEAVE:
        return leave(order);
    case ORR_CMD_INPUT:
        return input(order);
    case ORR_CMD_MAGNET:
        return magnet(order);
    case ORR_CMD_PLACE_SHIP:
        return place_ship(order);
    case ORR_CMD_SET_SHIP:
        return set_ship(order);
    case ORR_CMD_GIVE_XP:
        return give_xp(order);
    case ORR_CMD_HURT:
        return hurt(order);
    case ORR_CMD_SPAWN_ORB:
        return spawn_orb(order);
    case ORR_CMD_SPAWN_ROID:
        return spawn_roid(order);
    case ORR_CMD_SPAWN_ASTEROID:
        return spawn_asteroid(order);
    case ORR_CMD_SPAWN_BULLET:
        return spawn_bullet(order);
    case ORR_CMD_ADD_TERRAIN:
        return add_terrain(order);
    case ORR_CMD_REMOVE:
        return remove_entity(order);
    case ORR_CMD_SEAL_ARENA:
        return seal_arena(order);
    case ORR_CMD_COMPRESS:
        return compress_now(order);
    case ORR_CMD_EMIT:
        return emit(order);
    case ORR_CMD_SET:
        return tuning_set(world, command->set.key, command->set.value, order->error);
    case ORR_CMD_CLEAR_TERRAIN:
        terrain_clear(world, command->clear_terrain.layer);
        break;
    case ORR_CMD_CLEAR_WALLS:
        terrain_clear(world, ORR_WALL);
        break;
    case ORR_CMD_CLEAR_ORBS:
        orbs_clear(world);
        break;
    case ORR_CMD_NEW_ROUND:
        round_begin(world);
        round_announce_start(world);
        break;
    }
    return true;
}

void apply_command(orr_world *world, orr_command *command, orr_result *result) {
    result->id = 0;
    order order = {world, command, ship_find(world, command->ship), &result->id, &result->error};
    result->accepted = orr_command_check(command, &result->error) && carry_out(&order);
}
