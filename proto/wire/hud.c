/* Released clients depend on the order and scales here: add rows at the end only. */
#include "proto/wire/entity.h"

/* clang-format off */
#define HUD(member, form, scale) {#member, ORR_WIRE_##form, offsetof(wire_hud, member), scale}

static const orr_wire_field hud_fields[] = {
    HUD(xp, INT, 1), HUD(level, INT, 1), HUD(level_xp, INT, 1), HUD(level_cost, INT, 1), HUD(talents, INT, 1),
    HUD(score, INT, 1), HUD(deaths, INT, 1), HUD(respawn_tick, INT, 1), HUD(magnet_range, REAL, 8),
    HUD(picked_up, FLAG, 1),
};
/* clang-format on */

const orr_wire_layout *wire_hud_layout(void) {
    static const orr_wire_layout hud = {hud_fields, COUNT_OF(hud_fields)};
    return &hud;
}
