/* The whole world, small: the ring's density, zones, the arena, the window and every ship. */
#include "client/core/picture/frame.h"

/* Blips and lines are measured in dots, of which the longer side has this many. */
#define DOTS 180

static void draw_ring(const orrc_view *view, const pen *map, double dot) {
    for (size_t i = 0; i < view->ring.density_count; i++) {
        if (view->ring.density[i] == 0) continue;
        vec2 middle = ring_stretch(view, i);
        orr_box box = box_around(middle, view->world_width / (double)view->ring.density_count / 2,
                                 most(view->ring.height / 2, 1.5 * dot));
        for (int lap = -1; lap <= 1; lap++)
            pen_box(map, box_shifted(box, lap * view->world_width), rgba(RGB_ROID, view->ring.density[i] / 255.0));
    }
}

/* On whole pixels, so that boxes meet with no hairline. */
static void draw_walls(const orrc_view *view, const pen *pixels) {
    double x = pixels->list->width / UINT8_MAX, y = pixels->list->height / UINT8_MAX;
    for (const uint8_t *box = view->walls; box && box < view->walls + view->wall_count; box += 4)
        pen_box(pixels, (orr_box){floor(box[0] * x), floor(box[1] * y), ceil(box[2] * x), ceil(box[3] * y)},
                OPAQUE | 0x566479);
}

/* The living are discs, and the dead are crosses. */
static void draw_blip(const frame *frame, const pen *map, double dot, int64_t ship, vec2 place, bool alive) {
    bool followed = ship == frame->view->follow;
    uint32_t rgb = orrc_ship_rgb(frame->view, ship);
    pen blip = pen_moved(map, place, (followed ? 3.4 : 2.3) * dot);
    if (alive) {
        if (followed) pen_circle(&blip, ORIGIN, 1.8, rgba(rgb, 0.25), 0, 0);
        pen_circle(&blip, ORIGIN, 1, OPAQUE | rgb, 0, 0);
        return;
    }
    for (int side = -1; side <= 1; side += 2) pen_line(&blip, (vec2[]){{-1, side}, {1, -side}}, 2, rgba(rgb, 0.8), 0.5);
}

/* The overview's places are coarse and old, so a ship in view is shown where it really is, unless cover hides it. */
static void draw_blips(const frame *frame, const pen *map, double dot) {
    const orrc_view *view = frame->view;
    bool *drawn = (void *)buffer_reserve(&frame->picture->order, view->player_count + 1);
    memset(drawn, false, view->player_count);
    for (size_t i = 0; i < view->entity_count; i++) {
        const orrc_entity *ship = &view->entities[i];
        if (ship->kind != ORRC_SHIP) continue;
        const orrc_player *player = orrc_find_player(view, ship->id);
        if (player) drawn[player - view->players] = true;
        if (is_entity_lit(frame, i)) draw_blip(frame, map, dot, ship->id, PLACE_OF(ship), ship->alive);
    }
    for (size_t i = 0; i < view->player_count; i++) {
        const orrc_player *player = &view->players[i];
        if (!drawn[i] && !player->hidden)
            draw_blip(frame, map, dot, player->ship, (vec2){player->x, player->y}, player->alive);
    }
}

void draw_minimap(const frame *frame, double size) {
    const orrc_view *view = frame->view;
    double longer = most(view->world_width, view->world_height), dot = longer / DOTS;
    pen map = draw_list_begin(&frame->picture->minimap, size * (view->world_width / longer),
                              size * (view->world_height / longer));
    draw_walls(view, &map);
    map.scale = most(map.list->width, map.list->height) / longer;
    draw_ring(view, &map, dot);
    for (size_t i = 0; i < view->entity_count; i++) {
        const orrc_entity *zone = &view->entities[i];
        if (zone->kind != ORRC_ZONE) continue;
        pen on_zone = pen_moved(&map, PLACE_OF(zone), 1);
        draw_outline(&on_zone, zone, rgba(orrc_team_rgb(zone->team), 0.25), rgba(orrc_team_rgb(zone->team), 0.8), dot);
    }
    draw_storm(frame, &map, dot / 2);
    const orrc_arena *arena = &view->arena;
    if (arena->half > 0)
        pen_rectangle(&map, box_around((vec2){arena->x, arena->y}, arena->half, arena->half), 0, OPAQUE | RGB_DANGER,
                      dot);
    pen_rectangle(&map, frame->sight, rgba(0xe2ecff, 0.06), rgba(0xe2ecff, 0.35), dot);
    draw_blips(frame, &map, dot);
}
