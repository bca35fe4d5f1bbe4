/* The HUD's colours, as 0xRRGGBB. */
#pragma once

enum {
    RGB_SPACE = 0x070b1c,
    RGB_WHITE = 0xffffff,
    RGB_TEXT = 0xe6edf7,
    RGB_MUTED = 0x8fa1c0,
    RGB_PANEL = 0x0a1128,
    RGB_PANEL_EDGE = 0x2b3d66,
    RGB_OWN = 0x5eead4,
    RGB_SHIELD = 0x7dd3fc,
    RGB_ORB = 0x4ade80,
    RGB_GOLD = 0xfbbf24,
    RGB_DANGER = 0xf87171,
    RGB_ROID = 0x7fa8d9,
    RGB_TALENT = 0xe879f9,
    RGB_COMPRESSION = 0xbe96ff,
    RGB_HITBOX = 0xa3e635
};
