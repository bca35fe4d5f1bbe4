/* The followed ship's figures, the ring's, and the compression button. */
#include <inttypes.h>

#include "client/view/hud/widgets.h"

#define HEALTH_LOW 0.3

/* The eyes are on the ship, not on its gauge. */
static void draw_alarm(const hud *hud) {
    double width = hud->size.x, height = hud->size.y, reach = 130 * hud->unit;
    color red = tint(0xff2a2a, 0.4 + 0.2 * sin(7 * hud->clock_s));
    canvas_haze(hud->canvas, (orr_box){-reach, -height / 3, reach, 4 * height / 3}, red);
    canvas_haze(hud->canvas, (orr_box){width - reach, -height / 3, width + reach, 4 * height / 3}, red);
}

static void draw_ship_gauges(const hud *hud, const orrc_entity *ship) {
    const orrc_view *view = hud->view;
    double health = ship->health;
    bool healthy = has_panel(view, ORRC_PANEL_HEALTH), levels = has_panel(view, ORRC_PANEL_LEVEL);
    bool talents = has_panel(view, ORRC_PANEL_TALENTS), scores = has_panel(view, ORRC_PANEL_SCORE);
    if (!healthy && !levels && !scores) return;
    if (healthy && ship->alive && health <= HEALTH_LOW) draw_alarm(hud);

    double y = 22, height = 40 + 20 * (healthy + levels + (talents || scores));
    panel panel = panel_open(hud, (orr_point){0, 0}, (orr_point){14, 14}, 230, height);
    uint32_t rgb = orrc_ship_rgb(hud->view, ship->id);
    panel_text(&panel, 14, 19, STYLE(14, rgb, ALIGN_LEFT, true, 135), "%s", ship->name);
    if (healthy) {
        y += 20;
        panel_text(&panel, 14, y, STYLE(10, RGB_MUTED), "HP");
        panel_bar(&panel, 48, y, 110, health, health > HEALTH_LOW ? RGB_OWN : RGB_DANGER);
        panel_text(&panel, 216, y, STYLE(11, RGB_TEXT, ALIGN_RIGHT, false, 54), "%.0f", ceil(ship->hp));
    }
    if (levels) {
        y += 20;
        panel_text(&panel, 216, 19, STYLE(12, RGB_GOLD, ALIGN_RIGHT, true, 65), "Level %" PRId64, view->level);
        panel_text(&panel, 14, y, STYLE(10, RGB_MUTED), "XP");
        panel_bar(&panel, 48, y, 110, (double)view->level_xp / fmax((double)view->level_cost, 1), RGB_ORB);
        panel_text(&panel, 216, y, STYLE(11, RGB_TEXT, ALIGN_RIGHT, false, 54), "%" PRId64 "/%" PRId64, view->level_xp,
                   view->level_cost);
    }
    if (talents)
        panel_text(&panel, 14, y + 20, STYLE(11, RGB_TALENT), "◆ %" PRId64 " talent%s", view->talents,
                   view->talents == 1 ? "" : "s");
    if (scores)
        panel_text(&panel, 216, y + 20, STYLE(11, RGB_TEXT, ALIGN_RIGHT, false, 110), "Score %" PRId64, view->score);
}

/* Each with the time that it has left. The figures of F3 go in the same place. */
static void draw_effects_borne(const hud *hud) {
    double top = 120;
    for (size_t i = 0; i < hud->view->effect_count && top < 310; i++) {
        const orrc_effect *effect = &hud->view->effects[i];
        if (effect->left_s <= 0) continue;
        panel panel = panel_open(hud, (orr_point){0, 0}, (orr_point){14, top}, 230, 24);
        panel_text(&panel, 14, 12, STYLE(11, blend_rgb(effect->rgb, RGB_WHITE, 0.3), ALIGN_LEFT, true, 80), "%s",
                   effect->name);
        panel_bar(&panel, 100, 12, 74, effect->left_s / fmax(effect->seconds, effect->left_s), effect->rgb);
        panel_text(&panel, 216, 12, STYLE(11, RGB_TEXT, ALIGN_RIGHT, false, 38), "%.0f s", ceil(effect->left_s));
        top += 28;
    }
}

static void draw_way_to_ring(const hud *hud, const panel *panel) {
    const orrc_ring *ring = &hud->view->ring;
    double distance = ring->top + ring->height / 2 - hud->picture->camera.y;
    bool in_sight = fabs(distance) - ring->height / 2 < hud->size.y / 2 / hud->picture->camera.zoom;
    if (in_sight || ring->roids == 0) return;
    panel_text(panel, 170, 84, STYLE(11, RGB_ROID, ALIGN_CENTRE), "%s %.0f to the ring", distance < 0 ? "▲" : "▼",
               50 * round(fabs(distance) / 50));
}

static void draw_ring_gauges(const hud *hud) {
    const orrc_view *view = hud->view;
    const orrc_ring *ring = &view->ring;
    panel panel = panel_open(hud, (orr_point){0.5, 0}, (orr_point){0, 14}, 340, 70);
    panel_text(&panel, 14, 18, STYLE(13, RGB_TEXT, ALIGN_LEFT, true), "Ring %.0f%%",
               ring->roids > 0 ? fmax(1, round(100 * ring->integrity)) : 0);

    bool timed = !view->intermission && view->phase_end_tick != 0;
    double played_s = match_time_s(view) - (double)view->phase_start_tick / hud->view->tick_rate;
    double seconds = timed ? ceil(seconds_until(hud->view, view->phase_end_tick)) : played_s;
    char clock[CLOCK_TEXT_SIZE];
    panel_text(&panel, 326, 18, STYLE(11, timed && seconds <= 10 ? RGB_DANGER : RGB_MUTED, ALIGN_RIGHT),
               "Round %" PRId64 " · %s%s", view->round, view->intermission ? "over" : clock_text(seconds, clock),
               timed ? " left" : "");

    panel_bar(&panel, 14, 36, 312, ring->integrity, RGB_ROID);
    if (ring->integrity > 1) panel_bar(&panel, 14, 36, 312 * fmin(ring->integrity - 1, 1), 1, RGB_COMPRESSION);
    double penalty = round(100 * (1 - ring->multiplier));
    panel_text(&panel, 14, 54, STYLE(11, penalty > 0 ? RGB_DANGER : RGB_MUTED), "%s%.0f%% damage and XP",
               penalty > 0 ? "−" : "+", fabs(penalty));
    double width = panel_text(&panel, 326, 54, STYLE(11, RGB_TALENT, ALIGN_RIGHT), "◆ %" PRId64, ring->talents);
    panel_text(&panel, 316 - width, 54, STYLE(11, RGB_MUTED, ALIGN_RIGHT), "%" PRId64 " roids", ring->roids);
    draw_way_to_ring(hud, &panel);
}

static void draw_compression_gauge(const hud *hud) {
    const orrc_view *view = hud->view;
    const orrc_ring *ring = &view->ring;
    panel panel = panel_open(hud, (orr_point){0, 1}, (orr_point){14, -14}, 230, 56);
    double wait_s = seconds_until(hud->view, ring->compress_ready_tick);
    double cooldown_s = fmax(orrc_view_tunable(view, "ring.compress_cooldown_s", 60), wait_s);
    bool ready = wait_s == 0 && !view->own_dead && !view->intermission;
    orr_point dial = panel_pixel(&panel, 30, 28);
    double unit = hud->unit;
    if (ready)
        canvas_haze(hud->canvas, box_around(dial, 32 * unit, 32 * unit),
                    tint(RGB_COMPRESSION, 0.5 + 0.2 * sin(3 * hud->clock_s)));
    canvas_circle(hud->canvas, dial, 16 * unit, 3 * unit, tint(RGB_PANEL_EDGE, 1));
    canvas_arc(hud->canvas, dial, 16 * unit, -TAU / 4, TAU * (wait_s == 0 ? 1 : 1 - wait_s / cooldown_s), 3 * unit,
               tint(RGB_COMPRESSION, 1));
    panel_text(&panel, 30, 28, STYLE(14, ready ? RGB_WHITE : RGB_MUTED, ALIGN_CENTRE, true), "%s",
               hud->overlays.gamepad ? "Y" : "C");
    if (ready) {
        panel_text(&panel, 58, 19, STYLE(12, RGB_COMPRESSION, ALIGN_LEFT, true), "Compression ready");
    } else if (wait_s == 0) {
        panel_text(&panel, 58, 19, STYLE(12, RGB_MUTED), "Compression %s",
                   view->own_dead ? "once alive" : "next round");
    } else {
        panel_text(&panel, 58, 19, STYLE(12, RGB_TEXT), "Compression in %.0f s", ceil(wait_s));
    }
    panel_text(&panel, 58, 37, STYLE(11, RGB_MUTED), "Drops are worth ×%.2f", ring->yield);
}

/* In place of the ring's panel. Returns how far down it reaches. */
static double draw_time_left(const hud *hud) {
    const orrc_view *view = hud->view;
    if (view->intermission || view->phase_end_tick == 0 || !has_panel(view, ORRC_PANEL_CLOCK)) return 14;
    double seconds = ceil(seconds_until(hud->view, view->phase_end_tick));
    char clock[CLOCK_TEXT_SIZE];
    panel panel = panel_open(hud, (orr_point){0.5, 0}, (orr_point){0, 14}, 90, 30);
    panel_text(&panel, 45, 15, STYLE(16, seconds <= 10 ? RGB_DANGER : RGB_TEXT, ALIGN_CENTRE, true), "%s",
               clock_text(seconds, clock));
    return 50;
}

double draw_gauges(const hud *hud) {
    const orrc_entity *ship = hud->view->ship;
    if (ship) draw_ship_gauges(hud, ship);
    if (!hud->overlays.figures && has_panel(hud->view, ORRC_PANEL_EFFECTS)) draw_effects_borne(hud);
    if (has_panel(hud->view, ORRC_PANEL_COMPRESS)) draw_compression_gauge(hud);
    if (!has_panel(hud->view, ORRC_PANEL_RING)) return draw_time_left(hud);
    draw_ring_gauges(hud);
    return 110;
}
