#include "client/view/hud/widgets.h"

#define MAP_WIDTH_MAX 190
#define MAP_HEIGHT_MAX 140
#define MAP_PADDING 8
#define MAP_MARGIN 14

double hud_minimap_size(orr_point size, const orrc_view *view) {
    double scale = fmin(MAP_WIDTH_MAX / view->world_width, MAP_HEIGHT_MAX / view->world_height);
    return hud_unit(size) * scale * fmax(view->world_width, view->world_height);
}

orr_box hud_minimap(orr_point size, const orrc_draw_data *picture) {
    double gap = round((MAP_MARGIN + MAP_PADDING) * hud_unit(size)), right = size.x - gap, bottom = size.y - gap;
    return (orr_box){right - picture->minimap.width, bottom - picture->minimap.height, right, bottom};
}

static void draw_minimap(const hud *hud) {
    const orrc_draw_list *map = &hud->picture->minimap;
    panel_open(hud, (orr_point){1, 1}, (orr_point){-MAP_MARGIN, -MAP_MARGIN}, map->width / hud->unit + 2 * MAP_PADDING,
               map->height / hud->unit + 2 * MAP_PADDING);
    orr_box place = hud_minimap(hud->size, hud->picture);
    painter_paint(hud->painter, hud->canvas, map, (orr_point){place.min_x, place.min_y});
}

void hud_draw(const hud *hud) {
    if (hud->view) {
        draw_labels(hud, draw_gauges(hud));
        if (has_panel(hud->view, ORRC_PANEL_MINIMAP)) draw_minimap(hud);
        draw_notices(hud);
        draw_chat(hud);
        draw_goal(hud);
        draw_timeline(hud);
        draw_buttons(hud);
        if (!hud->overlays.filming) draw_hints(hud);
        if (hud->overlays.figures) draw_figures(hud);
        draw_scores(hud);
        draw_question(hud);
    }
    draw_banner(hud);
    if (hud->overlays.help) draw_help(hud);
}
