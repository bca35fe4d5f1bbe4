#include "sim/systems/ships/flight.h"

#include "sim/state/ships.h"
#include "sim/systems/bullets.h"
#include "sim/systems/terrain/mover.h"
#include "sim/systems/terrain/placement.h"

#define STICK_MAX 127.0
#define AIM_STEPS 65536
#define SHOTS_PER_TICK_MAX 1000

static void turn(const orr_world *world, ship *ship) {
    double aim = wrap_angle((double)ship->input.aim * (TAU / AIM_STEPS));
    double needed = wrap_angle(aim - ship->heading), allowed = world->config->ship.turn_rate * world->rates.dt;
    ship->heading = fabs(needed) <= allowed ? aim : wrap_angle(ship->heading + (needed > 0 ? allowed : -allowed));
}

static void thrust(const orr_world *world, ship *ship) {
    vec2 stick = {(double)ship->input.move_x, (double)ship->input.move_y}, velocity = {ship->vx, ship->vy};
    if (stick.x == 0 && stick.y == 0) {
        velocity = decayed(world, velocity, world->rates.ship_drag);
    } else {
        double gain = world->config->ship.thrust * ship->multipliers.speed * world->rates.dt;
        velocity = add2(velocity, scale2(stick, gain / most(length2(stick), STICK_MAX)));
        velocity = scale2(velocity, world->rates.ship_drag);
    }
    double top_speed = world->config->ship.max_speed * ship->multipliers.speed;
    if (dot2(velocity, velocity) > top_speed * top_speed) velocity = scale2(unit2(velocity), top_speed);
    ship->vx = velocity.x;
    ship->vy = velocity.y;
}

static void fire(orr_world *world, ship *ship) {
    double tick_rate = (double)world->config->world.tick_rate;
    double rate = world->config->ship.fire_rate * ship_level_factor(world, ship) * ship->multipliers.fire_rate;
    /* Time spent with the trigger released is not saved up. */
    if (ship->reload > 0) ship->reload -= least(rate, SHOTS_PER_TICK_MAX * tick_rate);
    if (!ship->input.fire || rate == 0) {
        ship->reload = most(ship->reload, 0);
        return;
    }
    while (ship->reload <= 0) {
        vec2 velocity = scale2(direction_of(ship->heading), world->config->ship.bullet_speed);
        bullets_fire(world, ship, in_plane(PLACE_OF(ship)), in_plane(velocity));
        ship->reload += tick_rate;
    }
}

static void settle_all(orr_world *world) {
    FOR_EACH (ship, world->ships) ship_set_place(world, ship, terrain_settle(world, PLACE_OF(ship)));
    world->terrain.disturbed = false;
}

void ships_fly(orr_world *world) {
    if (world->terrain.disturbed) settle_all(world);
    double longest_move = 0;
    FOR_EACH (ship, world->ships) {
        ship->from = PLACE3_OF(ship);
        if (!ship->alive) continue;
        turn(world, ship);
        thrust(world, ship);
        terrain_move_ship(world, ship);
        fire(world, ship);
        longest_move = most(longest_move, most(fabs(ship->x - ship->from.x), fabs(ship->y - ship->from.y)));
    }
    world->ships.longest_move = longest_move;
}
