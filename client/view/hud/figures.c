/* For developers: how the connection is doing. */
#include "client/view/hud/widgets.h"

static void draw_figure(const panel *panel, int row, const char *name, double value, int decimals, const char *units) {
    double y = 18 + 17 * row;
    panel_text(panel, 14, y, STYLE(11, RGB_MUTED), "%s", name);
    panel_text(panel, 216, y, STYLE(11, RGB_HITBOX, ALIGN_RIGHT), "%.*f%s", decimals, value, units);
}

void draw_figures(const hud *hud) {
    const orrc_view *view = hud->view;
    panel panel = panel_open(hud, (orr_point){0, 0}, (orr_point){14, 122}, 230, 206);
    orrc_status client = orrc_read_status(link_client(hud->link));
    draw_figure(&panel, 0, "Round trip", 1000 * client.round_trip_s, 1, " ms");
    draw_figure(&panel, 1, "Received", link_read(hud->link)->bytes_per_s, 0, " bytes/s");
    draw_figure(&panel, 2, client.ahead_s > 0 ? "Drawn ahead" : "Drawn behind",
                1000 * fabs(client.ahead_s) / view->playback.speed, 0, " ms");
    draw_figure(&panel, 3, "Frames", hud->frames_per_s, 0, " a second");
    draw_figure(&panel, 4, "Tick", (double)view->newest_tick, 0, "");
    draw_figure(&panel, 5, "Entities", (double)view->entity_count, 0, "");
    draw_figure(&panel, 6, "Particles", hud->picture->particles, 0, "");
    panel_text(&panel, 14, 137, STYLE(11, RGB_MUTED), "Prediction (F4)");
    panel_text(&panel, 216, 137, STYLE(11, RGB_HITBOX, ALIGN_RIGHT), "%s", view->predicted ? "on" : "off");
    draw_figure(&panel, 8, "Input lead", (double)client.lead, 0, " ticks");
    draw_figure(&panel, 9, "Late inputs", 100 * (double)client.inputs_late / fmax((double)client.inputs_timed, 1), 1,
                "%");
    draw_figure(&panel, 10, "Correction", client.correction, 2, " units");
}
