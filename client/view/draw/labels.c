/* What a game puts on the screen: team scores, labels and bars, its banner, and a question's cards. */
#include <inttypes.h>
#include <stdio.h>

#include "client/view/draw/widgets.h"
#include "client/view/stage/standings.h"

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

static size_t chip_count(const mirror_state *state) {
    return state->overview.team_count + state->label_count;
}

/* The teams, and then the labels. */
static chip chip_at(const mirror_state *state, size_t index) {
    chip made = {.text_rgb = RGB_TEXT, .figure_rgb = RGB_GOLD};
    if (index < state->overview.team_count) {
        const mirror_team *team = &state->overview.teams[index];
        standings_team_name(team->team, made.text);
        snprintf(made.figure, sizeof made.figure, "%" PRId64, team->score);
        made.text_rgb = made.figure_rgb = team_rgb(team->team);
        return made;
    }
    const mirror_label *label = &state->labels[index - state->overview.team_count];
    snprintf(made.text, sizeof made.text, "%s", label->text);
    made.has_bar = label->max > 0;
    if (made.has_bar) made.share = label->value / label->max;
    if (!made.has_bar && label->value != 0) snprintf(made.figure, sizeof made.figure, "%.10g", label->value);
    return made;
}

static double figure_width(const picture *picture, const chip *chip) {
    return *chip->figure ? 8 + text_width(picture, chip->figure, 15, true) : 0;
}

static double chip_width(const picture *picture, const chip *chip) {
    double width = 24 + text_width(picture, chip->text, 13, false) + figure_width(picture, chip);
    return clamp(width, chip->has_bar ? BAR_WIDTH_MIN : 0, ROW_WIDTH);
}

static void draw_chip(const picture *picture, const chip *chip, orr_point offset, double width) {
    panel panel = panel_open(picture, (orr_point){0.5, 0}, offset, width, CHIP_HEIGHT);
    double room = width - 20 - figure_width(picture, chip);
    panel_text(&panel, 12, chip->has_bar ? 10 : 15, STYLE(13, chip->text_rgb, ALIGN_LEFT, false, room), "%s",
               chip->text);
    panel_text(&panel, width - 12, 15, STYLE(15, chip->figure_rgb, ALIGN_RIGHT, true), "%s", chip->figure);
    if (chip->has_bar) panel_bar(&panel, 12, 22.5, width - 24, chip->share, RGB_GOLD);
}

/* Draws, centred, as many as fit from `first` up to `end`, and returns the next. */
static size_t draw_chip_row(const picture *picture, size_t first, size_t end, double y) {
    double total = -GAP;
    size_t next = first;
    for (; next < end; next++) {
        chip chip = chip_at(picture->state, next);
        double wider = total + GAP + chip_width(picture, &chip);
        if (wider > ROW_WIDTH && next > first) break;
        total = wider;
    }
    double x = -total / 2;
    for (size_t i = first; i < next; i++) {
        chip chip = chip_at(picture->state, i);
        double width = chip_width(picture, &chip);
        draw_chip(picture, &chip, (orr_point){x + width / 2, y}, width);
        x += width + GAP;
    }
    return next;
}

void draw_labels(const picture *picture, double top) {
    const mirror_state *state = picture->state;
    for (size_t next = 0; next < chip_count(state);) {
        bool teams = next < state->overview.team_count;
        next = draw_chip_row(picture, next, teams ? state->overview.team_count : chip_count(state), top);
        top += CHIP_HEIGHT + GAP;
    }
    for (size_t i = 0; i < state->banner_count; i++) {
        double width = fmin(text_width(picture, state->banners[i], 22, true), ROW_WIDTH) + 40;
        panel panel = panel_open(picture, (orr_point){0.5, 0}, (orr_point){0, top + 12 + 44 * (double)i}, width, 40);
        panel_text(&panel, width / 2, 20, STYLE(22, RGB_GOLD, ALIGN_CENTRE, true, ROW_WIDTH), "%s", state->banners[i]);
    }
}

static double cards_bottom(const mirror_state *state) {
    return state->playback.replay ? 100 : 42;
}

orr_box picture_card(const lens *lens, const mirror_state *state, size_t index) {
    double unit = picture_unit(lens), count = (double)state->question.choice_count;
    double pitch = fmin(CARD_WIDTH_MAX + GAP, (ROW_WIDTH + 40) / count) * unit;
    double left = lens->width / 2 + ((double)index - count / 2) * pitch + GAP * unit / 2;
    double bottom = lens->height - cards_bottom(state) * unit;
    return (orr_box){left, bottom - CARD_HEIGHT * unit, left + pitch - GAP * unit, bottom};
}

static void draw_card(const picture *picture, size_t index) {
    const overlays *overlays = &picture->overlays;
    orr_box box = picture_card(&picture->lens, picture->state, index);
    bool marked = index == overlays->cards.marked && (overlays->gamepad || overlays->cards.answered);
    canvas_rounded(picture->canvas, box, 9 * picture->unit, tint(marked ? 0x33290f : RGB_PANEL, 0.94),
                   tint(RGB_GOLD, marked ? 1 : 0.5));
    panel card = {picture, {box.min_x, box.min_y}};
    double width = (box.max_x - box.min_x) / picture->unit;
    if (!overlays->gamepad) panel_text(&card, width / 2, 14, STYLE(11, RGB_GOLD, ALIGN_CENTRE, true), "%zu", index + 1);

    /* Longer text gets longer lines, which are drawn smaller. */
    const char *text = picture->state->question.choices[index];
    int line_max = (int)(width / 8);
    while (line_count(text, line_max) > CARD_LINES) line_max += 4;
    double y = 46 - 8 * (line_count(text, line_max) - 1);
    for (const char *rest = text; *rest; rest += line_bytes(rest, line_max)) {
        panel_text(&card, width / 2, y, STYLE(13, RGB_TEXT, ALIGN_CENTRE, true, width - 12), "%.*s",
                   line_bytes(rest, line_max), rest);
        y += 16;
    }
}

void draw_question(const picture *picture) {
    const mirror_question *question = &picture->state->question;
    if (question->choice_count == 0) return;
    for (size_t i = 0; i < question->choice_count; i++) draw_card(picture, i);

    buffer note = {0};
    if (question->waiting > 0) buffer_format(&note, "   %" PRId64 " more", question->waiting);
    if (question->end_tick > 0)
        buffer_format(&note, "   %.0f s", ceil(stage_seconds_until(picture->stage, question->end_tick)));
    if (picture->overlays.gamepad) buffer_append_text(&note, "   D-pad ◀ ▶ to pick, ▲ to take");
    double title_width = fmin(text_width(picture, question->text, 15, true), 560);
    double width = 24 + title_width + text_width(picture, buffer_text(&note), 11, false);
    orr_point offset = {0, -(cards_bottom(picture->state) + CARD_HEIGHT + GAP)};
    panel panel = panel_open(picture, (orr_point){0.5, 1}, offset, width, 28);
    panel_text(&panel, 12, 14, STYLE(15, RGB_GOLD, ALIGN_LEFT, true, 560), "%s", question->text);
    panel_text(&panel, 12 + title_width, 15, STYLE(11, RGB_MUTED), "%s", buffer_text(&note));
    buffer_free(&note);
}
