/* The leaders in a corner, or the full table in the middle. */
#include <inttypes.h>

#include "client/view/hud/widgets.h"

#define LEADERS 5
#define TABLE_ROWS 16
#define TABLE_ROWS_UNDER_BANNER 8
#define ROW_HEIGHT 19

static int64_t marked_ship(const orrc_view *view) {
    return view->own ? view->own : view->follow;
}

/* The ranks of the best players, from 0, except that the marked one always has a row. */
static size_t choose_rows(const orrc_view *view, size_t *ranks, size_t capacity) {
    size_t count = view->player_count < capacity ? view->player_count : capacity;
    for (size_t rank = 0; rank < view->player_count; rank++) {
        if (rank < count) ranks[rank] = rank;
        if (rank >= count && view->players[view->ranking[rank]].ship == marked_ship(view)) ranks[count - 1] = rank;
    }
    return count;
}

static void draw_row(const panel *panel, double y, double width, double name_width, size_t rank) {
    const hud *hud = panel->hud;
    const orrc_player *player = &hud->view->players[hud->view->ranking[rank]];
    bool marked = player->ship == marked_ship(hud->view);
    uint32_t rgb = orrc_ship_rgb(hud->view, player->ship);
    if (marked) {
        canvas_rounded(hud->canvas, panel_box(panel, 6, y - ROW_HEIGHT / 2.0, width - 12, ROW_HEIGHT), 5 * hud->unit,
                       tint(rgb, 0.13), tint(rgb, 0.2));
    }
    panel_text(panel, 28, y, STYLE(11, RGB_MUTED, ALIGN_RIGHT), "%zu", rank + 1);
    panel_text(panel, 36, y, STYLE(12, rgb, ALIGN_LEFT, marked, name_width), "%s", player->name);
    if (has_panel(hud->view, ORRC_PANEL_SCORE))
        panel_text(panel, width - 14, y, STYLE(12, RGB_TEXT, ALIGN_RIGHT, marked, 52), "%" PRId64, player->score);
}

static void draw_leaders(const hud *hud) {
    size_t rows[LEADERS];
    size_t count = choose_rows(hud->view, rows, LEADERS);
    if (count == 0) return;
    panel panel = panel_open(hud, (orr_point){1, 0}, (orr_point){-14, 14}, 206, 14 + ROW_HEIGHT * (double)count);
    for (size_t i = 0; i < count; i++) draw_row(&panel, 7 + ROW_HEIGHT * ((double)i + 0.5), 206, 104, rows[i]);
}

static void draw_table(const hud *hud, size_t capacity) {
    static const char *const headings[] = {"DEATHS", "KILLS", "TALENTS", "LEVEL"}; /* From the right. */
    const orrc_view *view = hud->view;
    const bool shown[] = {has_panel(view, ORRC_PANEL_DEATHS), has_panel(view, ORRC_PANEL_KILLS),
                          has_panel(view, ORRC_PANEL_TALENTS), has_panel(view, ORRC_PANEL_LEVEL)};
    bool scores = has_panel(view, ORRC_PANEL_SCORE);
    size_t rows[TABLE_ROWS];
    size_t count = choose_rows(view, rows, capacity);
    double height = 46 + ROW_HEIGHT * (double)count;
    double drop = capacity == TABLE_ROWS ? 0 : height / 2 - 80;
    panel panel = panel_open(hud, (orr_point){0.5, 0.5}, (orr_point){0, drop}, 560, height);
    panel_text(&panel, 14, 20, STYLE(12, RGB_TEXT, ALIGN_LEFT, true, 250), "%s · %zu playing", view->room,
               view->player_count);
    if (scores) panel_text(&panel, 546, 20, STYLE(10, RGB_MUTED, ALIGN_RIGHT), "SCORE");
    for (int i = 0, column = scores; i < 4; i++)
        if (shown[i]) panel_text(&panel, 546 - 58 * column++, 20, STYLE(10, RGB_MUTED, ALIGN_RIGHT), "%s", headings[i]);

    for (size_t row = 0; row < count; row++) {
        const orrc_player *player = &view->players[view->ranking[rows[row]]];
        double y = 36 + ROW_HEIGHT * ((double)row + 0.5);
        draw_row(&panel, y, 560, 220, rows[row]);
        if (player->bot) panel_text(&panel, 264, y, STYLE(10, RGB_MUTED), "bot");
        const int64_t figures[] = {player->deaths, player->kills, player->talents, player->level};
        for (int i = 0, column = scores; i < 4; i++)
            if (shown[i])
                panel_text(&panel, 546 - 58 * column++, y, STYLE(12, RGB_TEXT, ALIGN_RIGHT), "%" PRId64, figures[i]);
    }
}

void draw_scores(const hud *hud) {
    if (hud->view->intermission) {
        draw_table(hud, TABLE_ROWS_UNDER_BANNER);
    } else if (hud->overlays.scores) {
        draw_table(hud, TABLE_ROWS);
    } else if (has_panel(hud->view, ORRC_PANEL_SCORES)) {
        draw_leaders(hud);
    }
}
