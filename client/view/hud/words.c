/* What the viewer says: notices, the banner, a replay's position, and the controls. */
#include "base/memory.h"
#include "client/view/hud/widgets.h"

#define LINE_BYTES 72
#define HELP_BYTES 80

void draw_notices(const hud *hud) {
    panel corner = panel_place(hud, (orr_point){0, 1}, (orr_point){18, -86}, 0, 0);
    int row = 0;
    for (size_t back = 1; back <= hud->feed->notice_total && back <= NOTICES_MAX; back++) {
        const notice *notice = &hud->feed->notices[(hud->feed->notice_total - back) % NOTICES_MAX];
        double age_s = match_time_s(hud->view) - notice->start_s;
        if (age_s >= NOTICE_LIFE_S) continue;
        uint32_t rgb = blend_rgb(notice->ship ? orrc_ship_rgb(hud->view, notice->ship) : RGB_TEXT, RGB_TEXT, 0.5);
        panel_text(&corner, 0, -18 * row++, (text_style){12, tint(rgb, NOTICE_LIFE_S - age_s)}, "%s", notice->text);
    }
}

orr_box hud_timeline(orr_point size) {
    double unit = hud_unit(size), middle = size.x / 2;
    return (orr_box){middle - 320 * unit, size.y - 66 * unit, middle + 320 * unit, size.y - 42 * unit};
}

void draw_timeline(const hud *hud) {
    const orrc_playback *playback = &hud->view->playback;
    if (!playback->replay) return;
    panel panel = panel_open(hud, (orr_point){0.5, 1}, (orr_point){0, -38}, 672, 54);
    double rate = hud->view->tick_rate, tick = hud->view->playhead_tick;
    double length = (double)(playback->last_tick - playback->first_tick), played = tick - (double)playback->first_tick;
    const char *doing = !playback->paused ? "▶ Replay" : played >= length ? "■ End of the replay" : "❚❚ Paused";
    if (hud->overlays.filming) doing = "▶ Replay";
    char now[CLOCK_TEXT_SIZE], total[CLOCK_TEXT_SIZE];
    panel_text(&panel, 16, 17, STYLE(12, RGB_TEXT, ALIGN_LEFT, true), "%s  ×%.3g", doing, playback->speed);
    panel_text(&panel, 656, 17, STYLE(12, RGB_MUTED, ALIGN_RIGHT), "tick %.0f   %s / %s", floor(tick),
               clock_text(played / rate, now), clock_text(length / rate, total));

    orr_box track = hud_timeline(hud->size);
    double share = clamp(played / fmax(length, 1), 0, 1), y = (track.min_y + track.max_y) / 2;
    orr_point start = {track.min_x, y}, end = {track.max_x, y}, knob = {lerp(track.min_x, track.max_x, share), y};
    canvas_line(hud->canvas, start, end, 5 * hud->unit, tint(RGB_PANEL_EDGE, 1));
    canvas_line(hud->canvas, start, knob, 5 * hud->unit, tint(RGB_OWN, 1));
    canvas_disc(hud->canvas, knob, 6.5 * hud->unit, tint(RGB_WHITE, 1));
}

/* Those after ROLE_ANY hold only in some games, or at some times. */
typedef enum role {
    ROLE_PILOT = 1,
    ROLE_SPECTATOR = 2,
    ROLE_REPLAY = 4,
    ROLE_ANY = 7,
    ROLE_AIMING = 8,
    ROLE_ASKED = 16,
    ROLE_TALKING = 32,
    ROLE_ON_A_TEAM = 64,
    ROLE_HEARING = 128
} role;

static const struct control {
    unsigned roles, hinted_to;
    const char *action, *keys, *buttons;
    uint32_t input; /* The input's button, if it is one. */
} controls[] = {
    {ROLE_PILOT, ROLE_PILOT, "Move", "WASD or arrows", "Left stick"},
    {ROLE_AIMING, ROLE_PILOT, "Aim", "Mouse", "Right stick"},
    {ROLE_PILOT, ROLE_PILOT, "Fire", "Click or Space", "RT or A", ORRC_FIRE},
    {ROLE_PILOT, 0, "Action 1", "E or right click", "X or LT", ORRC_ACTION_1},
    {ROLE_PILOT, 0, "Action 2", "Q", "B or LB", ORRC_ACTION_2},
    {ROLE_PILOT, 0, "Action 3", "R", "RB", ORRC_ACTION_3},
    {ROLE_PILOT, 0, "Action 4", "F", "RS or D-pad ▼", ORRC_ACTION_4},
    {ROLE_PILOT, 0, "Compress the orbs", "C", "Y", ORRC_COMPRESS},
    {ROLE_ASKED, 0, "Answer the question", "1 to 8, or click", "D-pad ◀ ▶, then ▲"},
    {ROLE_SPECTATOR | ROLE_REPLAY, ROLE_SPECTATOR | ROLE_REPLAY, "Change player", "Q E", "LB RB"},
    {ROLE_SPECTATOR | ROLE_REPLAY, 0, "Go to a player, or on the map", "Click", ""},
    {ROLE_SPECTATOR | ROLE_REPLAY, ROLE_SPECTATOR, "Look around", "WASD or arrows", "Left stick"},
    {ROLE_SPECTATOR | ROLE_REPLAY, 0, "Follow again", "F", "X"},
    {ROLE_REPLAY, ROLE_REPLAY, "Pause", "Space", "A"},
    {ROLE_REPLAY, ROLE_REPLAY, "Step", ", .", ""},
    {ROLE_REPLAY, ROLE_REPLAY, "Seek", "[ ]", "D-pad ◀ ▶"},
    {ROLE_REPLAY, ROLE_REPLAY, "Speed", "− +", "D-pad ▼ ▲"},
    {ROLE_REPLAY, 0, "Go to the start, the end", "Home End", ""},
    {ROLE_TALKING, ROLE_PILOT, "Chat", "Enter", ""},
    {ROLE_ON_A_TEAM, 0, "Chat with your team", "T", ""},
    {ROLE_HEARING, 0, "Sound off or on, down, up", "M 9 0", ""},
    {ROLE_ANY, ROLE_PILOT | ROLE_SPECTATOR, "Scores", "Tab", "Back"},
    {ROLE_ANY, ROLE_ANY, "Help", "H", "Start"},
    {ROLE_ANY, 0, "Hitboxes and network figures", "F3", ""},
    {ROLE_PILOT, 0, "Prediction on or off", "F4", ""},
    {ROLE_ANY, 0, "Full screen", "F11", ""},
    {ROLE_ANY, 0, "Quit", "Esc", ""},
};

static role role_of(const orrc_view *view) {
    if (view && view->playback.replay) return ROLE_REPLAY;
    return view && view->own == 0 ? ROLE_SPECTATOR : ROLE_PILOT;
}

/* NULL if the control is not in use. */
static const char *action_of(const orrc_view *view, const struct control *control) {
    unsigned roles = role_of(view);
    if (roles == ROLE_PILOT && !(view && view->ship && view->ship->move == ORRC_DRIVE)) roles |= ROLE_AIMING;
    if (roles & ROLE_PILOT && view && view->choice_count > 0) roles |= ROLE_ASKED;
    if (chat_may_address(view, true)) roles |= ROLE_TALKING | ROLE_ON_A_TEAM;
    if (chat_may_address(view, false)) roles |= ROLE_TALKING;
    if (view && view->sound_count > 0) roles |= ROLE_HEARING;
    if (!(control->roles & roles)) return NULL;
    if (!control->input) return control->action;
    if (view && control->input == ORRC_COMPRESS && has_panel(view, ORRC_PANEL_COMPRESS)) return control->action;
    for (size_t i = 0; view && i < view->button_count; i++)
        if (view->buttons[i].button == control->input)
            return *view->buttons[i].label ? view->buttons[i].label : control->action;
    return NULL;
}

void draw_hints(const hud *hud) {
    buffer line = {0};
    if (role_of(hud->view) == ROLE_SPECTATOR) buffer_append_text(&line, "Spectating");
    for (const struct control *control = controls; control < controls + COUNT_OF(controls); control++) {
        const char *how = hud->overlays.gamepad ? control->buttons : control->keys;
        const char *action = action_of(hud->view, control);
        if (!(control->hinted_to & role_of(hud->view)) || !action || !*how) continue;
        buffer_format(&line, "%s%s: %s", line.size ? "   ·   " : "", action, how);
    }
    if (hud->view->sound_count > 0) buffer_format(&line, "   ·   Sound %d%%: M 9 0", hud->overlays.volume_percent);
    double width = fmin(text_width(hud, buffer_text(&line), 11, false), 760);
    panel strip = panel_open(hud, (orr_point){0.5, 1}, (orr_point){0, -10}, width + 28, 22);
    panel_text(&strip, 14 + width / 2, 11, STYLE(11, RGB_MUTED, ALIGN_CENTRE, false, 760), "%s", buffer_text(&line));
    buffer_free(&line);
}

static void dim_the_window(const hud *hud, color color) {
    canvas_box(hud->canvas, (orr_box){0, 0, hud->size.x, hud->size.y}, color);
}

#define RING_HELP                                                                                                 \
    "Shoot every roid of the ring, across the top of the world, to win the round. It weakens everybody while it " \
    "stands. Its pink roids hold talents. Compressing turns loose orbs into more ring, and makes later drops richer. "
#define ASTEROID_HELP "Shoot asteroids, and collect their green orbs to level up. Touching an asteroid kills you."

/* A game with none of its own gets that of the built-in parts that it has. */
static const char *help_of(const orrc_view *view) {
    if (!view || *view->game.help) return view ? view->game.help : "";
    bool has_asteroids = orrc_view_tunable(view, "asteroids.count", 0) > 0;
    if (view->ring.present) return has_asteroids ? RING_HELP ASTEROID_HELP : RING_HELP;
    return has_asteroids ? ASTEROID_HELP : "";
}

bool hud_goal_has_room(const orrc_view *view, const banner *banner) {
    return *help_of(view) && !view->playback.replay && view->choice_count == 0 && (!*banner->title || banner->small);
}

/* The help's first sentence. */
void draw_goal(const hud *hud) {
    if (hud->overlays.goal_read_s >= GOAL_S || !hud_goal_has_room(hud->view, &hud->banner)) return;
    const char *help = help_of(hud->view), *title = hud->view->game.title, *end = help;
    while (*end && !(strchr(".!?", *end) && end[1] == ' ')) end++;
    char goal[FONTS_TEXT_SIZE];
    SDL_utf8strlcpy(goal, help, (size_t)least_int(end - help + 2, sizeof goal));
    double top = *title ? 38 : 18, above = hud_buttons_top(hud->view) + (*hud->banner.title ? 34 : 0);
    double height = top + 18 * line_count(goal, LINE_BYTES);
    /* Under a fixed camera the play comes close to the buttons. */
    bool flat = hud->view->fixed_camera;
    if (flat) {
        height -= top - 2;
        top = 10;
        above -= 6;
    }
    panel panel = panel_open(hud, (orr_point){0.5, 1}, (orr_point){0, -above}, 560, height);
    if (!flat) panel_text(&panel, 280, 18, STYLE(15, RGB_OWN, ALIGN_CENTRE, true, 530), "%s", title);
    panel_lines(&panel, 280, top, 18, STYLE(13, RGB_TEXT, ALIGN_CENTRE, false, 530), goal, LINE_BYTES);
}

void draw_help(const hud *hud) {
    const char *help = help_of(hud->view);
    int rows = 0;
    for (size_t i = 0; i < COUNT_OF(controls); i++) rows += action_of(hud->view, &controls[i]) != NULL;
    dim_the_window(hud, tint(RGB_SPACE, 0.6));
    panel panel =
        panel_open(hud, (orr_point){0.5, 0.5}, (orr_point){0}, 580, 92 + 19 * line_count(help, HELP_BYTES) + 22 * rows);
    panel_text(&panel, 28, 34, STYLE(20, RGB_OWN, ALIGN_LEFT, true, 524), "%s",
               hud->view && *hud->view->game.title ? hud->view->game.title : "How to play");
    double y = 12 + panel_lines(&panel, 28, 66, 19, STYLE(12, RGB_TEXT, ALIGN_LEFT, false, 524), help, HELP_BYTES);
    for (const struct control *control = controls; control < controls + COUNT_OF(controls); control++) {
        const char *action = action_of(hud->view, control);
        if (!action) continue;
        panel_text(&panel, 28, y, STYLE(12, RGB_TEXT, ALIGN_LEFT, false, 230), "%s", action);
        panel_text(&panel, 270, y, STYLE(12, RGB_GOLD, ALIGN_LEFT, true), "%s", control->keys);
        panel_text(&panel, 440, y, STYLE(12, RGB_MUTED), "%s", control->buttons);
        y += 22;
    }
}

static void draw_small_banner(const hud *hud, uint32_t rgb) {
    const banner *said = &hud->banner;
    char rest[FONTS_TEXT_SIZE];
    snprintf(rest, sizeof rest, "%s%s%s%s", *said->detail ? "   " : "", said->detail, *said->hint ? "   " : "",
             said->hint);
    double first = fmin(text_width(hud, said->title, 14, true), 360),
           second = fmin(text_width(hud, rest, 12, false), 360);
    double above = hud_buttons_top(hud->view) + (hud->view->choice_count > 0 ? 118 : 0);
    panel strip = panel_open(hud, (orr_point){0.5, 1}, (orr_point){0, -above}, first + second + 24, 28);
    panel_text(&strip, 12, 14, STYLE(14, rgb, ALIGN_LEFT, true, 360), "%s", said->title);
    panel_text(&strip, 12 + first, 14, STYLE(12, RGB_TEXT, ALIGN_LEFT, false, 360), "%s", rest);
}

void draw_banner(const hud *hud) {
    static const uint32_t moods[] = {
        [BANNER_WAITING] = RGB_SHIELD, [BANNER_BAD] = RGB_DANGER, [BANNER_GOOD] = RGB_GOLD};
    banner banner = hud->banner;
    bool joined = link_read(hud->link)->phase == LINK_JOINED;
    if (!*banner.title || (joined && hud->overlays.scores && !(hud->view && hud->view->intermission))) return;
    if (banner.small) {
        draw_small_banner(hud, moods[banner.mood]);
        return;
    }
    if (!joined && hud->view) dim_the_window(hud, tint(RGB_SPACE, 0.65));

    double height = 70 + 20 * line_count(banner.detail, LINE_BYTES) + (*banner.hint ? 24 : 0);
    panel panel = panel_open(hud, (orr_point){0.5, 0.5}, (orr_point){0, joined ? -92 - height / 2 : 0}, 560, height);
    canvas_haze(hud->canvas, panel_box(&panel, 40, 0, 480, 70), tint(moods[banner.mood], 0.3));
    panel_text(&panel, 280, 34, STYLE(28, moods[banner.mood], ALIGN_CENTRE, true, 530), "%s", banner.title);
    double y =
        panel_lines(&panel, 280, 68, 20, STYLE(13, RGB_TEXT, ALIGN_CENTRE, false, 530), banner.detail, LINE_BYTES);
    panel_text(&panel, 280, y + 3, STYLE(12, RGB_MUTED, ALIGN_CENTRE), "%s", banner.hint);
}
