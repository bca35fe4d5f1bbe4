#include "client/view/hud/chat.h"

#include <stdio.h>

#include "base/utf8.h"
#include "client/view/hud/widgets.h"

#define WIDTH 330
#define BOTTOM 200
#define ROW_BYTES 48
#define ROW_HEIGHT 17
#define ROWS_MAX 8

__attribute__((format(printf, 3, 4))) static void add(chat *chat, int64_t ship, const char *format, ...) {
    chat_line *added = &chat->lines[chat->line_total++ % CHAT_LINES_MAX];
    *added = (chat_line){.ship = ship, .start_s = chat->now_s};
    va_list values;
    va_start(values, format);
    vsnprintf(added->text, sizeof added->text, format, values);
    va_end(values);
}

bool chat_may_address(const orrc_view *view, bool team) {
    const orrc_player *own = view ? orrc_find_player(view, view->own) : NULL;
    return own && (team ? view->chat != ORRC_CHAT_OFF && own->team != 0 : view->chat == ORRC_CHAT_ALL);
}

void chat_take(chat *chat, const orrc_view *view, double now_s) {
    chat->now_s = now_s;
    for (size_t i = 0; i < view->line_count; i++) {
        const orrc_line *line = &view->lines[i];
        const char *audience = line->whisper ? "(To you) " : line->team ? "(Team) " : "";
        add(chat, line->ship, "%s%s%s%s", audience, line->name, *line->name ? ": " : "", line->text);
    }
}

static void choose_audience(chat *chat, const orrc_view *view, bool to_team) {
    chat->to_team = chat_may_address(view, true) && (to_team || !chat_may_address(view, false));
}

bool chat_open(chat *chat, const orrc_view *view, bool to_team) {
    choose_audience(chat, view, to_team);
    chat->open = chat_may_address(view, chat->to_team) || chat->line_total > 0;
    if (chat->open) SDL_StartTextInput();
    return chat->open;
}

static void close_box(chat *chat) {
    chat->open = false;
    *chat->composing = '\0';
    SDL_StopTextInput();
}

/* As many whole characters as fit. */
static void type(chat *chat, const char *text) {
    size_t used = strlen(chat->draft);
    SDL_utf8strlcpy(chat->draft + used, text, sizeof chat->draft - used);
    utf8_make_printable(chat->draft + used);
}

static void erase(chat *chat) {
    size_t size = strlen(chat->draft);
    while (size > 0 && (chat->draft[--size] & 0xc0) == 0x80) continue;
    chat->draft[size] = '\0';
}

static void mute(chat *chat, orrc_client *client, const orrc_view *view, const char *name, bool muted) {
    bool found = false;
    for (size_t i = 0; i < view->player_count; i++) {
        int64_t ship = view->players[i].ship;
        if (ship == view->own || SDL_strcasecmp(view->players[i].name, name) != 0) continue;
        found = true;
        orrc_mute(client, ship, muted);
        for (size_t line = 0; muted && line < CHAT_LINES_MAX; line++)
            if (chat->lines[line].ship == ship) *chat->lines[line].text = '\0';
    }
    add(chat, 0, "%s %s", !found ? "Nobody else is called" : muted ? "You muted" : "You can read", name);
}

static void submit(chat *chat, orrc_client *client, const orrc_view *view) {
    const char *text = chat->draft;
    if (strncmp(text, "/mute ", 6) == 0 || strncmp(text, "/unmute ", 8) == 0) {
        mute(chat, client, view, strchr(text, ' ') + 1, text[1] == 'm');
    } else if (*text && !chat_may_address(view, chat->to_team)) {
        add(chat, 0, "You can only read the chat");
    } else if (*text) {
        orrc_say(client, text, chat->to_team);
    }
    *chat->draft = '\0';
    close_box(chat);
}

static void hear_key(chat *chat, const SDL_KeyboardEvent *event, orrc_client *client, const orrc_view *view) {
    SDL_Scancode key = event->keysym.scancode;
    if (key == SDL_SCANCODE_BACKSPACE) erase(chat);
    if (event->repeat) return;
    if (key == SDL_SCANCODE_ESCAPE) close_box(chat);
    if (key == SDL_SCANCODE_TAB) choose_audience(chat, view, !chat->to_team);
    if ((key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER) && view && orrc_read_status(client).joined)
        submit(chat, client, view);
    if (event->keysym.sym == SDLK_v && event->keysym.mod & (KMOD_CTRL | KMOD_GUI)) {
        char *pasted = SDL_GetClipboardText();
        type(chat, pasted);
        SDL_free(pasted);
    }
}

bool chat_hear(chat *chat, const SDL_Event *event, orrc_client *client, const orrc_view *view) {
    if (!chat->open) return false;
    if (event->type == SDL_MOUSEBUTTONDOWN) close_box(chat);
    if (event->type == SDL_TEXTEDITING) memcpy(chat->composing, event->edit.text, sizeof chat->composing);
    if (event->type == SDL_TEXTINPUT) {
        *chat->composing = '\0';
        type(chat, event->text.text);
    }
    if (event->type == SDL_KEYDOWN && !*chat->composing) hear_key(chat, &event->key, client, view);
    return event->type == SDL_KEYDOWN;
}

orr_box hud_chat_box(orr_point size) {
    double unit = hud_unit(size), bottom = size.y - BOTTOM * unit;
    return (orr_box){14 * unit, bottom - 42 * unit, (14 + WIDTH) * unit, bottom};
}

static void draw_box(const hud *hud) {
    const chat *chat = hud->chat;
    panel box = panel_open(hud, (orr_point){0, 1}, (orr_point){14, -BOTTOM}, WIDTH, 42);
    const char *end = chat->draft; /* As much of it as fits. */
    while (strlen(end) > ROW_BYTES || (*end & 0xc0) == 0x80) end++;
    panel_text(&box, 10, 13, STYLE(12, RGB_WHITE, ALIGN_LEFT, false, WIDTH - 20), "%s%s|", end, chat->composing);
    bool has_choice = chat_may_address(hud->view, true) && chat_may_address(hud->view, false);
    panel_text(&box, 10, 31, STYLE(10, RGB_OWN, ALIGN_LEFT, false, WIDTH - 20), "To %s%s · /mute NAME · /unmute NAME",
               chat->to_team ? "your team" : "all", has_choice ? " (Tab changes)" : "");
}

void draw_chat(const hud *hud) {
    const chat *chat = hud->chat;
    if (chat->open) draw_box(hud);
    int rows = 0;
    for (size_t back = 1; back <= chat->line_total && back <= CHAT_LINES_MAX; back++) {
        const chat_line *line = &chat->lines[(chat->line_total - back) % CHAT_LINES_MAX];
        int count = line_count(line->text, ROW_BYTES);
        if (rows + count > ROWS_MAX || (!chat->open && chat->now_s - line->start_s > CHAT_LINE_LIFE_S)) return;
        if (count == 0) continue;
        orr_point offset = {14, -(BOTTOM + (chat->open ? 46 : 0) + rows * ROW_HEIGHT)};
        double width = fmin(text_width(hud, line->text, 12, false) + 20, WIDTH);
        panel panel = panel_open(hud, (orr_point){0, 1}, offset, width, count * ROW_HEIGHT);
        uint32_t rgb = line->ship ? blend_rgb(orrc_ship_rgb(hud->view, line->ship), RGB_WHITE, 0.5) : RGB_GOLD;
        panel_lines(&panel, 10, ROW_HEIGHT / 2.0, ROW_HEIGHT, STYLE(12, rgb, ALIGN_LEFT, false, WIDTH - 20), line->text,
                    ROW_BYTES);
        rows += count;
    }
}
