#include "client/view/room_picker.h"

#include <inttypes.h>
#include <stdio.h>

#include "client/view/hud/palette.h"
#include "client/view/hud/widgets.h"

/* The screen is laid out in these units, and scaled to fit. */
#define SCREEN_WIDTH 800
#define SCREEN_HEIGHT 600
#define ROW_WIDTH 620
#define ROW_HEIGHT 58
#define ROW_PITCH 66
#define ROWS_A_PAGE 6

typedef struct frame {
    orr_point middle;
    double unit;
} frame;

static frame frame_of(const room_picker *self) {
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(self->viewer->renderer, &width, &height);
    return (frame){{width / 2.0, height / 2.0}, fmin((double)width / SCREEN_WIDTH, (double)height / SCREEN_HEIGHT)};
}

static double half_height(const room_picker *self) {
    return ROW_PITCH * fmin((double)self->rooms.count, ROWS_A_PAGE) / 2;
}

orr_box room_picker_row(const room_picker *self, size_t index) {
    if (index / ROWS_A_PAGE != self->marked / ROWS_A_PAGE) return (orr_box){0};
    frame screen = frame_of(self);
    double top = ROW_PITCH * (double)(index % ROWS_A_PAGE) - half_height(self);
    orr_point corner = shifted(screen.middle, -ROW_WIDTH * screen.unit / 2, top * screen.unit);
    return (orr_box){corner.x, corner.y, corner.x + ROW_WIDTH * screen.unit, corner.y + ROW_HEIGHT * screen.unit};
}

/* On a dense display a window's coordinates are coarser than its pixels. */
static bool mark_under(room_picker *self, int x, int y) {
    int width = 0;
    SDL_GetWindowSize(self->viewer->window, &width, NULL);
    double density = 2 * frame_of(self).middle.x / fmax(width, 1);
    for (size_t i = 0; i < self->rooms.count; i++) {
        orr_box row = room_picker_row(self, i);
        if (row.max_x == row.min_x || !box_holds(row, (orr_point){x * density, y * density})) continue;
        self->marked = i;
        return true;
    }
    return false;
}

/* Returns whether the event chooses the marked room. */
static bool hear(room_picker *self, const SDL_Event *event) {
    SDL_Scancode key = event->type == SDL_KEYDOWN ? event->key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
    int button = event->type == SDL_CONTROLLERBUTTONDOWN ? event->cbutton.button : SDL_CONTROLLER_BUTTON_INVALID;
    int wheel = event->type == SDL_MOUSEWHEEL ? event->wheel.y : 0;
    size_t count = self->rooms.count;
    if (key == SDL_SCANCODE_DOWN || key == SDL_SCANCODE_S || button == SDL_CONTROLLER_BUTTON_DPAD_DOWN || wheel < 0)
        self->marked = (self->marked + 1) % count;
    if (key == SDL_SCANCODE_UP || key == SDL_SCANCODE_W || button == SDL_CONTROLLER_BUTTON_DPAD_UP || wheel > 0)
        self->marked = (self->marked + count - 1) % count;
    if (event->type == SDL_MOUSEMOTION) mark_under(self, event->motion.x, event->motion.y);
    if (event->type == SDL_MOUSEBUTTONUP) return mark_under(self, event->button.x, event->button.y);
    self->viewer->leaving |= event->type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE;
    return key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER || button == SDL_CONTROLLER_BUTTON_A;
}

bool room_picker_update(room_picker *self) {
    viewer *viewer = self->viewer;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_CONTROLLERDEVICEADDED || event.type == SDL_CONTROLLERDEVICEREMOVED)
            controls_hear(&viewer->controls, &event, viewer->window);
        if (!hear(self, &event)) continue;
        const wire_room *room = &self->rooms.items[self->marked];
        viewer_choose_room(viewer, room->name, room->players >= room->capacity && !viewer->options.link.hello.spectate);
        return false;
    }
    return !viewer->leaving;
}

static void draw_row(const room_picker *self, size_t index, double unit) {
    const canvas *canvas = &self->viewer->canvas;
    const wire_room *room = &self->rooms.items[index];
    orr_box row = room_picker_row(self, index);
    bool marked = index == self->marked;
    canvas_rounded(canvas, row, 10 * unit, tint(marked ? blend_rgb(RGB_PANEL, RGB_OWN, 0.12) : RGB_PANEL, 1),
                   tint(marked ? RGB_OWN : RGB_PANEL_EDGE, 1));
    orr_point left = {row.min_x + 20 * unit, row.min_y + 20 * unit}, right = {row.max_x - 20 * unit, left.y};
    canvas_text(canvas, left, STYLE(19 * unit, marked ? RGB_OWN : RGB_TEXT, .bold = true, .width_max = 380 * unit),
                "%s%s%s", room->name, room->title[0] ? " · " : "", room->title);
    const char *rule = strcmp(room->late_join, "watch") == 0    ? "Latecomers watch. "
                       : strcmp(room->late_join, "refuse") == 0 ? "No joining in mid-round. "
                                                                : "";
    canvas_text(canvas, shifted(left, 0, 22 * unit), STYLE(13 * unit, RGB_MUTED, .width_max = 500 * unit), "%s%s",
                self->rooms.draining ? "Closing after this round. " : rule, room->help);
    canvas_text(canvas, right, STYLE(15 * unit, room->players ? RGB_ORB : RGB_TEXT, .align = ALIGN_RIGHT),
                "%" PRId64 " of %" PRId64 " players", room->players, room->capacity);
    if (room->bots)
        canvas_text(canvas, shifted(right, 0, 22 * unit), STYLE(13 * unit, RGB_MUTED, .align = ALIGN_RIGHT),
                    "%" PRId64 " bot%s", room->bots, room->bots == 1 ? "" : "s");
}

void room_picker_draw(const room_picker *self) {
    const canvas *canvas = &self->viewer->canvas;
    frame screen = frame_of(self);
    double unit = screen.unit, half = half_height(self);
    size_t page = self->marked / ROWS_A_PAGE, pages = (self->rooms.count + ROWS_A_PAGE - 1) / ROWS_A_PAGE;
    canvas_clear(canvas, tint(RGB_SPACE, 1));
    canvas_text(canvas, shifted(screen.middle, 0, -(half + 45) * unit),
                STYLE(30 * unit, RGB_TEXT, .align = ALIGN_CENTRE, .bold = true), "Choose a room");
    for (size_t i = page * ROWS_A_PAGE; i < self->rooms.count && i / ROWS_A_PAGE == page; i++) draw_row(self, i, unit);
    text_style hint = STYLE(14 * unit, RGB_MUTED, .align = ALIGN_CENTRE);
    canvas_text(canvas, shifted(screen.middle, 0, (half + 22) * unit), hint,
                "Click one, or use the arrows and Enter. Esc quits.");
    if (pages > 1)
        canvas_text(canvas, shifted(screen.middle, 0, (half + 46) * unit), hint, "Page %zu of %zu", page + 1, pages);
}
