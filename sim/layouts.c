/* What a client is told of each kind. It stands apart from the kinds, so that the client core links none of them.
 *
 * Clients depend on the order and the scales, so add rows at the end only. Trailing zeros are not sent, so what is
 * usually zero comes last. A velocity is as coarse as its kind allows: ships and orbs change course within a second
 * anyway, while a rock's record should hold for as long as it is in view. */
#include "base/maths.h"
#include "base/memory.h"
#include "sim/orrery.h"

/* clang-format off */
#define MOTION(member, form, scale) {#member, ORR_WIRE_##form, offsetof(orr_motion, member), scale}
#define STATUS_AS(name, path, form, scale) {name, ORR_WIRE_##form, offsetof(orr_entity, path), scale}
#define STATUS(part, member, form, scale) STATUS_AS(#member, part.member, form, scale)
#define WIRE_PLACE MOTION(x, REAL, 8), MOTION(y, REAL, 8)
#define WIRE_VELOCITY(scale) MOTION(vx, REAL, scale), MOTION(vy, REAL, scale)
#define WIRE_DEPTH(scale) MOTION(z, REAL, 8), MOTION(vz, REAL, scale)
#define WIRE_RADIUS STATUS_AS("radius", radius, REAL, 16)
#define WIRE_SPRITE STATUS_AS("sprite", sprite, INT, 1)
#define LAYOUTS(kind) {kind##_motion, COUNT_OF(kind##_motion)}, {kind##_status, COUNT_OF(kind##_status)}

static const orr_wire_field ship_motion[] = {
    WIRE_PLACE, WIRE_VELOCITY(1), MOTION(heading, REAL, 512 / TAU), MOTION(turn, REAL, 16), MOTION(thrust, FLAG, 1),
};
static const orr_wire_field ship_status[] = {
    WIRE_RADIUS, STATUS(ship, hp, REAL, 16), STATUS(ship, alive, FLAG, 1), STATUS(ship, shielded, FLAG, 1),
    STATUS(ship, level, INT, 1), STATUS(ship, name, TEXT, 1), STATUS(ship, max_hp, REAL, 16), STATUS(ship, team, INT, 1),
    STATUS(ship, body, INT, 1), STATUS(ship, weapon, INT, 1), STATUS(ship, effects, INT, 1), STATUS(ship, dashing, FLAG, 1),
    WIRE_SPRITE,
};

static const orr_wire_field orb_motion[] = {WIRE_PLACE, WIRE_VELOCITY(2)};
static const orr_wire_field orb_status[] = {
    WIRE_RADIUS, STATUS(orb, amount, INT, 1), STATUS_AS("ship", orb.locked_to, INT, 1),
};

static const orr_wire_field asteroid_motion[] = {
    WIRE_PLACE, WIRE_VELOCITY(64),
    MOTION(qx, REAL, 1024), MOTION(qy, REAL, 1024), MOTION(qz, REAL, 1024), MOTION(qw, REAL, 1024),
    MOTION(wx, REAL, 1024), MOTION(wy, REAL, 1024), MOTION(wz, REAL, 1024),
    WIRE_DEPTH(64),
};
static const orr_wire_field asteroid_status[] = {
    WIRE_RADIUS, STATUS(asteroid, hx, REAL, 16), STATUS(asteroid, hy, REAL, 16), STATUS(asteroid, hz, REAL, 16),
    STATUS(asteroid, hits, INT, 1), STATUS(asteroid, ripples, RIPPLES, 127),
};

static const orr_wire_field bullet_motion[] = {WIRE_PLACE, WIRE_VELOCITY(8), WIRE_DEPTH(8)};
static const orr_wire_field bullet_status[] = {
    WIRE_RADIUS, STATUS(bullet, ship, INT, 1), STATUS(bullet, team, INT, 1), STATUS(bullet, ignores_pvp, FLAG, 1),
    STATUS(bullet, ability, INT, 1),
};

static const orr_wire_field debris_motion[] = {WIRE_PLACE, WIRE_VELOCITY(8), WIRE_DEPTH(8)};
static const orr_wire_field debris_status[] = {WIRE_RADIUS, STATUS(debris, expires_tick, INT, 1)};

static const orr_wire_field terrain_motion[] = {WIRE_PLACE};
static const orr_wire_field terrain_status[] = {
    WIRE_RADIUS, STATUS(terrain, layer, ENUM, 1), STATUS(terrain, verts, POINTS, 8),
    STATUS(terrain, stops_bullets, FLAG, 1), STATUS(terrain, hidden, FLAG, 1), STATUS(terrain, of_level, FLAG, 1),
    STATUS(terrain, door, FLAG, 1), WIRE_SPRITE,
};

static const orr_wire_field roid_motion[] = {WIRE_PLACE};
static const orr_wire_field roid_status[] = {WIRE_RADIUS, STATUS(roid, talent, FLAG, 1)};

static const orr_wire_field actor_motion[] = {WIRE_PLACE, WIRE_VELOCITY(1)};
static const orr_wire_field actor_status[] = {
    WIRE_RADIUS, STATUS(actor, type, INT, 1), STATUS(actor, wound, REAL, 50000), STATUS(actor, team, INT, 1),
    STATUS(actor, effects, INT, 1), WIRE_SPRITE,
};

static const orr_wire_field zone_motion[] = {WIRE_PLACE, WIRE_VELOCITY(64)};
static const orr_wire_field zone_status[] = {
    WIRE_RADIUS, STATUS(zone, name, TEXT, 1), STATUS(zone, visible, FLAG, 1), STATUS(zone, hx, REAL, 8),
    STATUS(zone, hy, REAL, 8), STATUS(zone, team, INT, 1), STATUS(zone, spawn, FLAG, 1),
    STATUS(zone, conceals, FLAG, 1), WIRE_SPRITE,
};

static const orr_kind_info kinds[] = {
    [ORR_SHIP] = {"ships", LAYOUTS(ship), .steered = true},
    [ORR_ORB] = {"orbs", LAYOUTS(orb), .steered = true},
    [ORR_ASTEROID] = {"asteroids", LAYOUTS(asteroid), .hazard = true},
    [ORR_BULLET] = {"bullets", LAYOUTS(bullet)},
    [ORR_DEBRIS] = {"debris", LAYOUTS(debris)},
    [ORR_TERRAIN] = {"terrain", LAYOUTS(terrain)},
    [ORR_ROID] = {"roids", LAYOUTS(roid), .hazard = true},
    [ORR_ACTOR] = {"actors", LAYOUTS(actor), .steered = true, .hazard = true, .enemy = true},
    [ORR_ZONE] = {"zones", LAYOUTS(zone)},
};
/* clang-format on */

_Static_assert(COUNT_OF(kinds) == ORR_KIND_COUNT, "Every orr_kind needs a row.");

const orr_kind_info *orr_kind_describe(orr_kind kind) {
    return (size_t)kind < ORR_KIND_COUNT ? &kinds[kind] : NULL;
}
