/* Released clients depend on the order and scales here: add rows at the end only.
 *
 * Trailing zeros are not sent, so what is usually zero comes last. A velocity is as coarse as its kind allows: ships
 * and orbs change course within a second anyway, while a rock's record should hold for as long as it is in view. */
#include "base/memory.h"
#include "proto/wire/entity.h"

/* clang-format off */
#define MOTION(member, form, scale) {#member, WIRE_##form, offsetof(wire_motion, member), scale}
#define STATUS(member, form, scale) {#member, WIRE_##form, offsetof(wire_status, member), scale}
#define HUD(member, form, scale)    {#member, WIRE_##form, offsetof(wire_hud, member), scale}
#define LAYOUT(fields)              {fields, COUNT_OF(fields)}

#define PLACE           MOTION(x, REAL, WIRE_PLACE_SCALE), MOTION(y, REAL, WIRE_PLACE_SCALE)
#define VELOCITY(scale) MOTION(vx, REAL, scale), MOTION(vy, REAL, scale)
#define DEPTH(scale)    MOTION(z, REAL, WIRE_PLACE_SCALE), MOTION(vz, REAL, scale)
#define SIZE(member)    STATUS(member, REAL, WIRE_SIZE_SCALE)

static const wire_field ship_motion[] = {
    PLACE, VELOCITY(1), MOTION(heading, REAL, 512 / WIRE_TURN), MOTION(turn, REAL, 16), MOTION(thrust, FLAG, 1),
};
static const wire_field orb_motion[] = {PLACE, VELOCITY(2)};
static const wire_field asteroid_motion[] = {
    PLACE, VELOCITY(64),
    MOTION(qx, REAL, 1024), MOTION(qy, REAL, 1024), MOTION(qz, REAL, 1024), MOTION(qw, REAL, 1024),
    MOTION(wx, REAL, 1024), MOTION(wy, REAL, 1024), MOTION(wz, REAL, 1024),
    DEPTH(64),
};
static const wire_field flying_motion[] = {PLACE, VELOCITY(8), DEPTH(8)};
static const wire_field fixed_motion[] = {PLACE};

static const wire_field ship_status[] = {
    SIZE(radius), STATUS(hp, REAL, 16), STATUS(alive, FLAG, 1), STATUS(shielded, FLAG, 1), STATUS(level, INT, 1),
    STATUS(name, TEXT, 1),
};
static const wire_field orb_status[] = {SIZE(radius), STATUS(amount, INT, 1), STATUS(ship, INT, 1)};
static const wire_field asteroid_status[] = {
    SIZE(radius), SIZE(hx), SIZE(hy), SIZE(hz), STATUS(hits, INT, 1), STATUS(ripples, RIPPLES, 127),
};
static const wire_field bullet_status[] = {SIZE(radius), STATUS(ship, INT, 1)};
static const wire_field debris_status[] = {SIZE(radius), STATUS(expires_tick, INT, 1)};
static const wire_field terrain_status[] = {
    SIZE(radius), STATUS(layer, INT, 1), STATUS(verts, POINTS, WIRE_PLACE_SCALE),
};
static const wire_field roid_status[] = {SIZE(radius), STATUS(talent, FLAG, 1)};

static const wire_field hud_fields[] = {
    HUD(xp, INT, 1), HUD(level, INT, 1), HUD(level_xp, INT, 1), HUD(level_cost, INT, 1), HUD(talents, INT, 1),
    HUD(score, INT, 1), HUD(deaths, INT, 1), HUD(respawn_tick, INT, 1), HUD(magnet_range, REAL, 8),
    HUD(picked_up, FLAG, 1),
};
/* clang-format on */

static const struct {
    const char *plural;
    wire_layout motion, status;
} kinds[WIRE_KINDS] = {
    [ORR_SHIP] = {"ships", LAYOUT(ship_motion), LAYOUT(ship_status)},
    [ORR_ORB] = {"orbs", LAYOUT(orb_motion), LAYOUT(orb_status)},
    [ORR_ASTEROID] = {"asteroids", LAYOUT(asteroid_motion), LAYOUT(asteroid_status)},
    [ORR_BULLET] = {"bullets", LAYOUT(flying_motion), LAYOUT(bullet_status)},
    [ORR_DEBRIS] = {"debris", LAYOUT(flying_motion), LAYOUT(debris_status)},
    [ORR_TERRAIN] = {"terrain", LAYOUT(fixed_motion), LAYOUT(terrain_status)},
    [ORR_ROID] = {"roids", LAYOUT(fixed_motion), LAYOUT(roid_status)},
};

const char *wire_kind_plural(orr_kind kind) {
    return kinds[kind].plural;
}

const wire_layout *wire_motion_layout(orr_kind kind) {
    return &kinds[kind].motion;
}

const wire_layout *wire_status_layout(orr_kind kind) {
    return &kinds[kind].status;
}

const wire_layout *wire_hud_layout(void) {
    static const wire_layout hud = LAYOUT(hud_fields);
    return &hud;
}
