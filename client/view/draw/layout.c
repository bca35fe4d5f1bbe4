/* Sizes and colours that several painters share. */
#include "base/memory.h"
#include "client/view/draw/picture.h"
#include "client/view/stage/standings.h"

#define FLASH_S 0.1

double picture_unit(const lens *lens) {
    return fmin(lens->width / 1280, lens->height / 720);
}

orr_box picture_timeline(const lens *lens) {
    double unit = picture_unit(lens), middle = lens->width / 2;
    return (orr_box){middle - 320 * unit, lens->height - 66 * unit, middle + 320 * unit, lens->height - 42 * unit};
}

/* In the order of their names in standings.c. */
uint32_t team_rgb(int64_t team) {
    static const uint32_t teams[] = {0x4f9dff, 0xff5c6c, 0xfacc15, 0x84e04a, 0xa78bfa, 0xfb923c, 0xf472b6, 0x22d3ee};
    return team > 0 ? teams[(uint64_t)(team - 1) % COUNT_OF(teams)] : 0xcbd5e1;
}

uint32_t picture_ship_rgb(const picture *picture, int64_t ship) {
    static const uint32_t others[] = {0xfb923c, 0x60a5fa, 0xf472b6, 0xfacc15, 0xa78bfa, 0xfb7185, 0xbef264, 0x38bdf8};
    if (ship == 0) return RGB_TEXT;
    const mirror_player *player = standings_find(&picture->state->overview, ship);
    if (player && player->team != 0) return team_rgb(player->team);
    return ship == picture->state->ship ? RGB_OWN : others[(uint64_t)ship % COUNT_OF(others)];
}

double picture_health(const picture *picture, const mirror_entity *ship) {
    double full = ship->status.ship.max_hp;
    if (full <= 0) full = mirror_tunable(picture->stage->mirror, "ship.hp", 100);
    return ship->status.ship.alive ? clamp(ship->status.ship.hp / full, 0, 1) : 0;
}

bool picture_flashes(const picture *picture, const mirror_entity *entity) {
    double since_ticks = picture->stage->tick - (double)entity->hurt_tick;
    return entity->hurt_tick > 0 && since_ticks < FLASH_S * picture->state->tick_rate;
}
