/* The row of the followed ship's abilities: each one's key, label, cooldown and ammunition. */
#include <inttypes.h>
#include <stdio.h>

#include "client/view/hud/widgets.h"

#define WIDTH 92
#define HEIGHT 58
#define GAP 6

/* The gun, and a button with no name, have nothing to show. The dead have no abilities. */
static bool is_shown(const orrc_view *view, const orrc_button *button) {
    return *button->label && !(*button->ability && view->own_dead) && has_panel(view, ORRC_PANEL_ABILITIES);
}

static size_t ability_count(const orrc_view *view) {
    size_t count = 0;
    for (size_t i = 0; i < view->button_count; i++) count += is_shown(view, &view->buttons[i]);
    return count;
}

static double row_bottom(const orrc_view *view) {
    return view->playback.replay ? 100 : 42;
}

double hud_buttons_top(const orrc_view *view) {
    return row_bottom(view) + (ability_count(view) > 0 ? HEIGHT + GAP : 0);
}

orr_box hud_button(orr_point size, const orrc_view *view, size_t index) {
    double unit = hud_unit(size), bottom = round(size.y - row_bottom(view) * unit);
    double left =
        round(size.x / 2 + (((double)index - (double)ability_count(view) / 2) * (WIDTH + GAP) + GAP / 2.0) * unit);
    return (orr_box){left, bottom - HEIGHT * unit, left + WIDTH * unit, bottom};
}

static const char *key_of(uint32_t button, bool gamepad) {
    static const char *const names[][2] = {{"Click", "RT"}, {"E", "X"}, {"Q", "B"}, {"R", "RB"}, {"F", "RS"}};
    size_t number = 4;
    while (number > 0 && button != (uint32_t)ORRC_ACTION_1 << (number - 1)) number--;
    return names[number][gamepad];
}

void button_figure(const orrc_button *button, char text[BUTTON_FIGURE_SIZE]) {
    *text = '\0';
    if (*button->pool && (button->ammo == 0 || button->magazine == 0)) {
        snprintf(text, BUTTON_FIGURE_SIZE, "%" PRId64, button->ammo);
    } else if (button->reload_wait_s > 0) {
        snprintf(text, BUTTON_FIGURE_SIZE, "reloading");
    } else if (*button->pool) {
        snprintf(text, BUTTON_FIGURE_SIZE, "%" PRId64 " + %" PRId64, button->loaded, button->ammo - button->loaded);
    } else if (button->magazine > 0) {
        snprintf(text, BUTTON_FIGURE_SIZE, "%" PRId64 " / %" PRId64, button->loaded, button->magazine);
    } else if (button->wait_s > 0 && button->cooldown_s > 1) {
        snprintf(text, BUTTON_FIGURE_SIZE, "%.0f s", ceil(button->wait_s));
    }
}

static void draw_button(const hud *hud, const orrc_button *button, orr_box box) {
    canvas_rounded(hud->canvas, box, 9 * hud->unit, tint(RGB_PANEL, 0.88),
                   button->ready ? tint(button->rgb, 0.9) : tint(RGB_PANEL_EDGE, 0.9));
    panel tile = {hud, {box.min_x, box.min_y}};
    char figure[BUTTON_FIGURE_SIZE];
    button_figure(button, figure);
    double key_width = 0;
    if (hud->view->own != 0)
        key_width = panel_text(&tile, 9, 13, STYLE(10, RGB_GOLD, ALIGN_LEFT, true), "%s",
                               key_of(button->button, hud->overlays.gamepad));
    uint32_t figure_rgb = *button->pool && button->ammo == 0 ? RGB_DANGER : RGB_TEXT;
    panel_text(&tile, WIDTH - 9, 13, STYLE(10, figure_rgb, ALIGN_RIGHT, false, WIDTH - 22 - key_width), "%s", figure);
    panel_text(&tile, WIDTH / 2.0, 31, STYLE(13, button->ready ? RGB_WHITE : RGB_MUTED, ALIGN_CENTRE, true, WIDTH - 12),
               "%s", button->label);
    panel_bar(&tile, 9, 47, WIDTH - 18, button->charge,
              button->ready ? button->rgb : blend_rgb(RGB_PANEL, button->rgb, 0.55));
}

void draw_buttons(const hud *hud) {
    const orrc_view *view = hud->view;
    for (size_t i = 0, shown = 0; i < view->button_count; i++)
        if (is_shown(view, &view->buttons[i]))
            draw_button(hud, &view->buttons[i], hud_button(hud->size, view, shown++));
}
