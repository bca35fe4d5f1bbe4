/* What a game puts on the screen: team scores, labels and bars, its banner, and a question's cards. */
#include <inttypes.h>
#include <stdio.h>

#include "client/view/hud/widgets.h"

#define ROW_WIDTH 740
#define CHIP_HEIGHT 30
#define GAP 6
#define BAR_WIDTH_MIN 180
#define CARD_HEIGHT 78
#define CARD_WIDTH_MAX 190
#define CARD_LINES 3

/* A small panel of text, with a figure after it or a bar below. */
typedef struct chip {
    char text[FONTS_TEXT_SIZE], figure[32];
    uint32_t text_rgb, figure_rgb;
    bool has_bar;
    double share;
} chip;

/* The teams, and then the labels. */
static chip chip_at(const orrc_view *view, size_t index) {
    chip made = {.text_rgb = RGB_TEXT, .figure_rgb = RGB_GOLD};
    if (index < view->team_count) {
        const orrc_team *team = &view->teams[index];
        team_name(view, team->team, made.text);
        snprintf(made.figure, sizeof made.figure, "%" PRId64, team->score);
        made.text_rgb = made.figure_rgb = orrc_team_rgb(team->team);
        return made;
    }
    const orrc_label *label = &view->labels[index - view->team_count];
    snprintf(made.text, sizeof made.text, "%s", label->text);
    made.has_bar = label->max > 0;
    if (made.has_bar) made.share = label->value / label->max;
    if (!made.has_bar && label->value != 0) snprintf(made.figure, sizeof made.figure, "%.10g", label->value);
    return made;
}

static double figure_width(const hud *hud, const chip *chip) {
    return *chip->figure ? 8 + text_width(hud, chip->figure, 15, true) : 0;
}

static double chip_width(const hud *hud, const chip *chip) {
    double width = 24 + text_width(hud, chip->text, 13, false) + figure_width(hud, chip);
    return clamp(width, chip->has_bar ? BAR_WIDTH_MIN : 0, ROW_WIDTH);
}

static void draw_chip(const hud *hud, const chip *chip, orr_point offset, double width) {
    panel panel = panel_open(hud, (orr_point){0.5, 0}, offset, width, CHIP_HEIGHT);
    double room = width - 20 - figure_width(hud, chip);
    panel_text(&panel, 12, chip->has_bar ? 10 : 15, STYLE(13, chip->text_rgb, ALIGN_LEFT, false, room), "%s",
               chip->text);
    panel_text(&panel, width - 12, 15, STYLE(15, chip->figure_rgb, ALIGN_RIGHT, true), "%s", chip->figure);
    if (chip->has_bar) panel_bar(&panel, 12, 22.5, width - 24, chip->share, RGB_GOLD);
}

/* Draws, centred, as many as fit from `first` up to `end`, and returns the next. */
static size_t draw_chip_row(const hud *hud, size_t first, size_t end, double y) {
    double total = -GAP;
    size_t next = first;
    for (; next < end; next++) {
        chip chip = chip_at(hud->view, next);
        double wider = total + GAP + chip_width(hud, &chip);
        if (wider > ROW_WIDTH && next > first) break;
        total = wider;
    }
    double x = -total / 2;
    for (size_t i = first; i < next; i++) {
        chip chip = chip_at(hud->view, i);
        double width = chip_width(hud, &chip);
        draw_chip(hud, &chip, (orr_point){x + width / 2, y}, width);
        x += width + GAP;
    }
    return next;
}

void draw_labels(const hud *hud, double top) {
    const orrc_view *view = hud->view;
    size_t teams = view->team_count, chips = teams + view->label_count;
    for (size_t next = has_panel(view, ORRC_PANEL_TEAMS) ? 0 : teams; next < chips;) {
        next = draw_chip_row(hud, next, next < teams ? teams : chips, top);
        top += CHIP_HEIGHT + GAP;
    }
    for (size_t i = 0; i < view->banner_count; i++) {
        double width = fmin(text_width(hud, view->banners[i], 22, true), ROW_WIDTH) + 40;
        panel panel = panel_open(hud, (orr_point){0.5, 0}, (orr_point){0, top + 12 + 44 * (double)i}, width, 40);
        panel_text(&panel, width / 2, 20, STYLE(22, RGB_GOLD, ALIGN_CENTRE, true, ROW_WIDTH), "%s", view->banners[i]);
    }
}

orr_box hud_card(orr_point size, const orrc_view *view, size_t index) {
    double unit = hud_unit(size), count = (double)view->choice_count;
    double pitch = fmin(CARD_WIDTH_MAX + GAP, (ROW_WIDTH + 40) / count) * unit;
    double left = size.x / 2 + ((double)index - count / 2) * pitch + GAP * unit / 2;
    double bottom = size.y - hud_buttons_top(view) * unit;
    return (orr_box){left, bottom - CARD_HEIGHT * unit, left + pitch - GAP * unit, bottom};
}

static void draw_card(const hud *hud, size_t index) {
    const overlays *overlays = &hud->overlays;
    orr_box box = hud_card(hud->size, hud->view, index);
    bool marked = index == overlays->cards.marked && (overlays->gamepad || overlays->cards.answered);
    canvas_rounded(hud->canvas, box, 9 * hud->unit, tint(marked ? 0x33290f : RGB_PANEL, 0.94),
                   tint(RGB_GOLD, marked ? 1 : 0.5));
    panel card = {hud, {box.min_x, box.min_y}};
    double width = (box.max_x - box.min_x) / hud->unit;
    if (!overlays->gamepad) panel_text(&card, width / 2, 14, STYLE(11, RGB_GOLD, ALIGN_CENTRE, true), "%zu", index + 1);

    /* Longer text gets longer lines, which are drawn smaller. */
    const char *text = hud->view->choices[index];
    int line_max = (int)(width / 8);
    while (line_count(text, line_max) > CARD_LINES) line_max += 4;
    double y = 46 - 8 * (line_count(text, line_max) - 1);
    bool armed = hud->clock_s >= overlays->cards.armed_s;
    panel_lines(&card, width / 2, y, 16, STYLE(13, armed ? RGB_TEXT : RGB_MUTED, ALIGN_CENTRE, true, width - 12), text,
                line_max);
}

void draw_question(const hud *hud) {
    const orrc_view *view = hud->view;
    if (view->choice_count == 0) return;
    for (size_t i = 0; i < view->choice_count; i++) draw_card(hud, i);

    buffer note = {0};
    if (view->questions_waiting > 0) buffer_format(&note, "   %" PRId64 " more", view->questions_waiting);
    if (view->question_end_tick > 0)
        buffer_format(&note, "   the first is taken in %.0f s",
                      ceil(seconds_until(hud->view, view->question_end_tick)));
    if (hud->overlays.gamepad) buffer_append_text(&note, "   D-pad ◀ ▶ to pick, ▲ to take");
    double title_width = fmin(text_width(hud, view->question, 15, true), 560);
    double width = 24 + title_width + text_width(hud, buffer_text(&note), 11, false);
    orr_point offset = {0, -(hud_buttons_top(hud->view) + CARD_HEIGHT + GAP)};
    panel panel = panel_open(hud, (orr_point){0.5, 1}, offset, width, 28);
    panel_text(&panel, 12, 14, STYLE(15, RGB_GOLD, ALIGN_LEFT, true, 560), "%s", view->question);
    panel_text(&panel, 12 + title_width, 15, STYLE(11, RGB_MUTED), "%s", buffer_text(&note));
    buffer_free(&note);
}
