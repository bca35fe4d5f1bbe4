/* A ship's tick among the few solids near it, in the order of a world's: it flies, all collide, and its strikes land.
 * Other ships only coast, and a client that is wrong about them is soon told. */
#include <assert.h>

#include "base/vector.h"
#include "sim/flight/abilities.h"
#include "sim/flight/mover.h"

/* Ships come first, in id order. */
static size_t slot_for_ship(const orr_solids *near, int64_t id) {
    size_t slot = 0;
    while (slot < near->count && near->items[slot].kind == ORR_SHIP && near->items[slot].id < id) slot++;
    return slot;
}

static void collide_with(orr_flight *ship, vec2 from, const orr_flight_rules *rules, const orr_shapes *shapes,
                         orr_solids *near) {
    orr_solid all[ORR_SOLIDS_MAX + 1];
    size_t own = slot_for_ship(near, ship->id);
    for (size_t i = 0; i < near->count; i++) all[i + (i >= own)] = near->items[i];
    all[own] = (orr_solid){.kind = ORR_SHIP,
                           .blocked = true,
                           .moved = true,
                           .id = ship->id,
                           .x = ship->x,
                           .y = ship->y,
                           .vx = ship->vx,
                           .vy = ship->vy,
                           .radius = rules->radius,
                           .mass = rules->solid && ship->alive ? rules->mass : 0,
                           .restitution = rules->restitution,
                           .friction = rules->friction,
                           .from = from};
    orr_collide(all, near->count + 1, rules, shapes);
    for (size_t i = 0; i < near->count; i++) near->items[i] = all[i + (i >= own)];
    ship->x = all[own].x;
    ship->y = all[own].y;
    ship->vx = all[own].vx;
    ship->vy = all[own].vy;
}

static void kick(const orr_ability *ability, vec2 from, double heading, const orr_shapes *shapes, orr_solids *near) {
    for (orr_solid *ball = near->items; ball < near->items + near->count && ability->reach > 0; ball++) {
        vec2 way;
        if (!ball->kickable ||
            !orr_strike_touches(ability, from, direction_of(heading), PLACE_OF(ball), ball->radius, &way) ||
            shapes_shelter(shapes, PLACE_OF(ball), ball->radius, from))
            continue;
        vec2 knock = scale2(unit2(kick_direction(ability, direction_of(heading), way)), ability->knockback);
        ball->vx += knock.x;
        ball->vy += knock.y;
    }
}

orr_uses orr_fly_among(orr_flight *ship, const orr_input *input, const orr_flight_rules *rules,
                       const orr_shapes *shapes, orr_solids *near) {
    assert(near->count <= ORR_SOLIDS_MAX);
    vec2 from = PLACE_OF(ship);
    orr_uses uses = ship->alive ? orr_fly(ship, input, rules, shapes) : (orr_uses){0};
    if (near->count == 0) return uses;
    vec2 used_from = PLACE_OF(ship);
    collide_with(ship, from, rules, shapes, near);
    for (size_t i = 0; i < ORR_BUTTONS; i++)
        if (uses.buttons >> i & 1)
            kick(&rules->abilities[ship->buttons[i].ability], used_from, ship->heading, shapes, near);
    return uses;
}
