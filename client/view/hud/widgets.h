/* The HUD's building blocks. Within a panel, places and sizes are in HUD units from its top left corner. */
#pragma once

#include "client/view/hud/hud.h"

/* STYLE(size, rgb), then optionally the rest of a text_style. */
#define STYLE(size, ...) STYLE_(size, __VA_ARGS__, )
#define STYLE_(size, rgb, ...) ((text_style){size, {rgb, 1}, __VA_ARGS__})
#define CLOCK_TEXT_SIZE 32

typedef struct panel {
    const hud *hud;
    orr_point corner; /* In pixels. */
} panel;

/* `anchor` runs from (0, 0) at the top left to (1, 1): that point of the panel goes to that point of the window, moved
 * by `offset`. */
panel panel_place(const hud *hud, orr_point anchor, orr_point offset, double width, double height);
/* The same, and draws its backing. */
panel panel_open(const hud *hud, orr_point anchor, orr_point offset, double width, double height);
orr_point panel_pixel(const panel *panel, double x, double y);
orr_box panel_box(const panel *panel, double x, double y, double width, double height);
void panel_bar(const panel *panel, double x, double y, double width, double share, uint32_t rgb);
/* Returns the width. */
double panel_text(const panel *panel, double x, double y, text_style style, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
/* In lines of `limit` bytes, `pitch` apart. Returns the y of the line that would come next. */
double panel_lines(const panel *panel, double x, double y, double pitch, text_style style, const char *text, int limit);
/* In HUD units. */
double text_width(const hud *hud, const char *text, double size, bool bold);

/* How much of the text goes on a line of `limit` bytes: up to a space if there is one, and never part of a character.
 */
int line_bytes(const char *text, int limit);
int line_count(const char *text, int limit);
/* 3:07, or 1:03:07. Returns `text`. */
const char *clock_text(double seconds, char text[CLOCK_TEXT_SIZE]);

static inline bool has_panel(const orrc_view *view, uint32_t bit) {
    return view->panels & bit;
}

/* The parts, for hud_draw. The gauges return how far down the middle of the window they reach, in HUD units. */
double draw_gauges(const hud *hud);
void draw_labels(const hud *hud, double top);
typedef void hud_part(const hud *hud);
hud_part draw_question, draw_buttons, draw_scores, draw_notices, draw_chat, draw_goal, draw_timeline, draw_hints,
    draw_figures, draw_banner, draw_help;
