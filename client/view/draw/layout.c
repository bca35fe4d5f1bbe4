/* Sizes and colours that several painters share. */
#include "base/memory.h"
#include "client/view/draw/picture.h"

double picture_unit(const lens *lens) {
    return fmin(lens->width / 1280, lens->height / 720);
}

orr_box picture_timeline(const lens *lens) {
    double unit = picture_unit(lens), middle = lens->width / 2;
    return (orr_box){middle - 320 * unit, lens->height - 66 * unit, middle + 320 * unit, lens->height - 42 * unit};
}

uint32_t picture_ship_rgb(const picture *picture, int64_t ship) {
    static const uint32_t others[] = {0xfb923c, 0x60a5fa, 0xf472b6, 0xfacc15, 0xa78bfa, 0xfb7185, 0xbef264, 0x38bdf8};
    if (ship == 0) return RGB_TEXT;
    return ship == picture->state->ship ? RGB_OWN : others[(uint64_t)ship % COUNT_OF(others)];
}

double picture_health(const picture *picture, const mirror_entity *ship) {
    double full = mirror_tunable(picture->stage->mirror, "ship.hp", 100);
    return ship->status.ship.alive ? clamp(ship->status.ship.hp / full, 0, 1) : 0;
}
