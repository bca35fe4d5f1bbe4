/* The leaders in a corner, or the full table in the middle. */
#include <inttypes.h>

#include "client/view/draw/widgets.h"
#include "client/view/stage/standings.h"

#define LEADERS 5
#define TABLE_ROWS 16
#define TABLE_ROWS_UNDER_BANNER 8
#define ROW_HEIGHT 19

/* The best players, except that the followed one always has a row. */
static size_t choose_rows(const mirror_state *state, const mirror_player **rows, size_t capacity) {
    size_t count = standings_best(&state->overview, rows, capacity);
    const mirror_player *followed = standings_find(&state->overview, state->follow);
    if (followed && standings_rank(&state->overview, followed) > count) rows[count - 1] = followed;
    return count;
}

static void draw_row(const panel *panel, double y, double width, double name_width, const mirror_player *player) {
    const picture *picture = panel->picture;
    bool followed = player->ship == picture->state->follow;
    uint32_t rgb = picture_ship_rgb(picture, player->ship);
    if (followed) {
        canvas_rounded(picture->canvas, panel_box(panel, 6, y - ROW_HEIGHT / 2.0, width - 12, ROW_HEIGHT),
                       5 * picture->unit, tint(rgb, 0.13), tint(rgb, 0.2));
    }
    panel_text(panel, 28, y, STYLE(11, RGB_MUTED, ALIGN_RIGHT), "%zu",
               standings_rank(&picture->state->overview, player));
    panel_text(panel, 36, y, STYLE(12, rgb, ALIGN_LEFT, followed, name_width), "%s", player->name);
    panel_text(panel, width - 14, y, STYLE(12, RGB_TEXT, ALIGN_RIGHT, followed, 52), "%" PRId64, player->score);
}

static void draw_leaders(const picture *picture) {
    const mirror_player *rows[LEADERS];
    size_t count = choose_rows(picture->state, rows, LEADERS);
    if (count == 0) return;
    panel panel = panel_open(picture, (orr_point){1, 0}, (orr_point){-14, 14}, 206, 14 + ROW_HEIGHT * (double)count);
    for (size_t i = 0; i < count; i++) draw_row(&panel, 7 + ROW_HEIGHT * ((double)i + 0.5), 206, 104, rows[i]);
}

static void draw_table(const picture *picture, size_t capacity) {
    static const char *const headings[] = {"LEVEL", "TALENTS", "DEATHS", "SCORE"};
    const mirror_state *state = picture->state;
    const mirror_player *rows[TABLE_ROWS];
    size_t count = choose_rows(state, rows, capacity);
    double height = 46 + ROW_HEIGHT * (double)count;
    double drop = capacity == TABLE_ROWS ? 0 : height / 2 - 80;
    panel panel = panel_open(picture, (orr_point){0.5, 0.5}, (orr_point){0, drop}, 560, height);
    panel_text(&panel, 14, 20, STYLE(12, RGB_TEXT, ALIGN_LEFT, true, 270), "%s · %zu playing", state->room,
               state->overview.player_count);
    for (int i = 0; i < 4; i++)
        panel_text(&panel, 336 + 70 * i, 20, STYLE(10, RGB_MUTED, ALIGN_RIGHT), "%s", headings[i]);

    for (size_t row = 0; row < count; row++) {
        const mirror_player *player = rows[row];
        double y = 36 + ROW_HEIGHT * ((double)row + 0.5);
        draw_row(&panel, y, 560, 220, player);
        if (player->bot) panel_text(&panel, 264, y, STYLE(10, RGB_MUTED), "bot");
        const int64_t figures[] = {player->level, player->talents, player->deaths};
        for (int i = 0; i < 3; i++)
            panel_text(&panel, 336 + 70 * i, y, STYLE(12, RGB_TEXT, ALIGN_RIGHT), "%" PRId64, figures[i]);
    }
}

void draw_scores(const picture *picture) {
    if (picture->state->overview.phase == ORR_INTERMISSION) {
        draw_table(picture, TABLE_ROWS_UNDER_BANNER);
    } else if (picture->overlays.scores) {
        draw_table(picture, TABLE_ROWS);
    } else {
        draw_leaders(picture);
    }
}
