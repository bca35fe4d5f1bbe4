#include "client/view/hud/widgets.h"

#include <stdio.h>

#define BAR_HEIGHT 7

double hud_unit(orr_point size) {
    return fmin(size.x / 1280, size.y / 720);
}

panel panel_place(const hud *hud, orr_point anchor, orr_point offset, double width, double height) {
    double unit = hud->unit;
    return (panel){hud,
                   {round(anchor.x * (hud->size.x - width * unit) + offset.x * unit),
                    round(anchor.y * (hud->size.y - height * unit) + offset.y * unit)}};
}

panel panel_open(const hud *hud, orr_point anchor, orr_point offset, double width, double height) {
    panel panel = panel_place(hud, anchor, offset, width, height);
    canvas_rounded(hud->canvas, panel_box(&panel, 0, 0, width, height), 9 * hud->unit, tint(RGB_PANEL, 0.88),
                   tint(RGB_PANEL_EDGE, 0.9));
    return panel;
}

orr_point panel_pixel(const panel *panel, double x, double y) {
    return shifted(panel->corner, x * panel->hud->unit, y * panel->hud->unit);
}

orr_box panel_box(const panel *panel, double x, double y, double width, double height) {
    orr_point min = panel_pixel(panel, x, y), max = panel_pixel(panel, x + width, y + height);
    return (orr_box){min.x, min.y, max.x, max.y};
}

void panel_bar(const panel *panel, double x, double y, double width, double share, uint32_t rgb) {
    const canvas *canvas = panel->hud->canvas;
    color track = tint(0x1b2748, 1), fill = tint(rgb, 1);
    double top = y - BAR_HEIGHT / 2.0, radius = BAR_HEIGHT * panel->hud->unit;
    canvas_rounded(canvas, panel_box(panel, x, top, width, BAR_HEIGHT), radius, track, track);
    canvas_rounded(canvas, panel_box(panel, x, top, width * clamp(share, 0, 1), BAR_HEIGHT), radius, fill, fill);
}

double panel_text(const panel *panel, double x, double y, text_style style, const char *format, ...) {
    char text[FONTS_TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    double unit = panel->hud->unit;
    style.size *= unit;
    style.width_max *= unit;
    return canvas_text(panel->hud->canvas, panel_pixel(panel, x, y), style, "%s", text) / unit;
}

double panel_lines(const panel *panel, double x, double y, double pitch, text_style style, const char *text,
                   int limit) {
    for (; *text; text += line_bytes(text, limit)) {
        panel_text(panel, x, y, style, "%.*s", line_bytes(text, limit), text);
        y += pitch;
    }
    return y;
}

double text_width(const hud *hud, const char *text, double size, bool bold) {
    return fonts_letter(hud->canvas->fonts, text, size * hud->unit, bold).width / hud->unit;
}

int line_bytes(const char *text, int limit) {
    int size = (int)strnlen(text, (size_t)limit + 1);
    if (size <= limit) return size;
    const char *space = memrchr(text, ' ', (size_t)limit);
    if (space) return (int)(space - text) + 1;
    while (size > 1 && (text[size] & 0xc0) == 0x80) size--;
    return size;
}

int line_count(const char *text, int limit) {
    int lines = 0;
    for (; *text; text += line_bytes(text, limit)) lines++;
    return lines;
}

const char *clock_text(double seconds, char text[CLOCK_TEXT_SIZE]) {
    long whole = (long)clamp(seconds, 0, 1e9);
    if (whole < 3600) {
        snprintf(text, CLOCK_TEXT_SIZE, "%ld:%02ld", whole / 60, whole % 60);
    } else {
        snprintf(text, CLOCK_TEXT_SIZE, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
    }
    return text;
}
