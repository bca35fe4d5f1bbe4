/* The followed ship's figures, the ring's, and the compression button. */
#include <inttypes.h>

#include "client/view/draw/widgets.h"

/* The eyes are on the ship, not on its gauge. */
static void draw_alarm(const picture *picture) {
    double width = picture->lens.width, height = picture->lens.height, reach = 130 * picture->unit;
    color red = tint(0xff2a2a, 0.4 + 0.2 * sin(7 * picture->clock_s));
    canvas_haze(picture->canvas, (orr_box){-reach, -height / 3, reach, 4 * height / 3}, red);
    canvas_haze(picture->canvas, (orr_box){width - reach, -height / 3, width + reach, 4 * height / 3}, red);
}

static void draw_ship_gauges(const picture *picture, const mirror_entity *ship) {
    const wire_hud *hud = &picture->state->hud;
    double health = picture_health(picture, ship);
    if (ship->status.ship.alive && health <= HEALTH_LOW) draw_alarm(picture);

    panel panel = panel_open(picture, (orr_point){0, 0}, (orr_point){14, 14}, 230, 100);
    uint32_t rgb = picture_ship_rgb(picture, ship->id);
    panel_text(&panel, 14, 19, STYLE(14, rgb, ALIGN_LEFT, true, 135), "%s", ship->status.ship.name);
    panel_text(&panel, 216, 19, STYLE(12, RGB_GOLD, ALIGN_RIGHT, true, 65), "Level %" PRId64, hud->level);

    panel_text(&panel, 14, 42, STYLE(10, RGB_MUTED), "HULL");
    panel_bar(&panel, 48, 42, 110, health, health > HEALTH_LOW ? RGB_OWN : RGB_DANGER);
    panel_text(&panel, 216, 42, STYLE(11, RGB_TEXT, ALIGN_RIGHT, false, 54), "%.0f",
               ship->status.ship.alive ? ceil(ship->status.ship.hp) : 0);

    panel_text(&panel, 14, 60, STYLE(10, RGB_MUTED), "XP");
    panel_bar(&panel, 48, 60, 110, (double)hud->level_xp / fmax((double)hud->level_cost, 1), RGB_ORB);
    panel_text(&panel, 216, 60, STYLE(11, RGB_TEXT, ALIGN_RIGHT, false, 54), "%" PRId64 "/%" PRId64, hud->level_xp,
               hud->level_cost);

    if (stage_has_ring(picture->stage) || hud->talents > 0)
        panel_text(&panel, 14, 82, STYLE(11, RGB_TALENT), "◆ %" PRId64 " talent%s", hud->talents,
                   hud->talents == 1 ? "" : "s");
    panel_text(&panel, 216, 82, STYLE(11, RGB_TEXT, ALIGN_RIGHT, false, 110), "Score %" PRId64, hud->score);
}

static void draw_way_to_ring(const picture *picture, const panel *panel) {
    const mirror_overview *ring = &picture->state->overview;
    double distance = ring->ring_top + ring->ring_height / 2 - picture->lens.centre.y;
    bool in_sight = fabs(distance) - ring->ring_height / 2 < picture->lens.height / 2 / picture->lens.zoom;
    if (in_sight || ring->roids == 0) return;
    panel_text(panel, 170, 84, STYLE(11, RGB_ROID, ALIGN_CENTRE), "%s %.0f to the ring", distance < 0 ? "▲" : "▼",
               50 * round(fabs(distance) / 50));
}

static void draw_ring_gauges(const picture *picture) {
    const mirror_overview *ring = &picture->state->overview;
    panel panel = panel_open(picture, (orr_point){0.5, 0}, (orr_point){0, 14}, 340, 70);
    panel_text(&panel, 14, 18, STYLE(13, RGB_TEXT, ALIGN_LEFT, true), "Ring %.0f%%",
               fabs(ceil(100 * ring->integrity - 1e-6)));

    bool timed = ring->phase == ORR_PLAYING && ring->phase_end_tick != 0;
    double played_s = picture->stage->time_s - (double)ring->phase_start_tick / picture->state->tick_rate;
    double seconds = timed ? ceil(stage_seconds_until(picture->stage, ring->phase_end_tick)) : played_s;
    char clock[CLOCK_TEXT_SIZE];
    panel_text(&panel, 326, 18, STYLE(11, timed && seconds <= 10 ? RGB_DANGER : RGB_MUTED, ALIGN_RIGHT),
               "Round %" PRId64 " · %s%s", ring->round,
               ring->phase == ORR_PLAYING ? clock_text(seconds, clock) : "over", timed ? " left" : "");

    panel_bar(&panel, 14, 36, 312, ring->integrity, RGB_ROID);
    if (ring->integrity > 1) panel_bar(&panel, 14, 36, 312 * fmin(ring->integrity - 1, 1), 1, RGB_COMPRESSION);
    double penalty = round(100 * (1 - ring->ring_multiplier));
    panel_text(&panel, 14, 54, STYLE(11, penalty > 0 ? RGB_DANGER : RGB_MUTED), "%s%.0f%% damage and XP",
               penalty > 0 ? "−" : "+", fabs(penalty));
    double width = panel_text(&panel, 326, 54, STYLE(11, RGB_TALENT, ALIGN_RIGHT), "◆ %" PRId64, ring->talents);
    panel_text(&panel, 316 - width, 54, STYLE(11, RGB_MUTED, ALIGN_RIGHT), "%" PRId64 " roids", ring->roids);
    draw_way_to_ring(picture, &panel);
}

static void draw_compression_gauge(const picture *picture, bool dead) {
    const mirror_overview *ring = &picture->state->overview;
    panel panel = panel_open(picture, (orr_point){0, 1}, (orr_point){14, -14}, 230, 56);
    double wait_s = stage_seconds_until(picture->stage, ring->compress_ready_tick);
    double cooldown_s = fmax(mirror_tunable(picture->stage->mirror, "ring.compress_cooldown_s", 60), wait_s);
    bool ready = wait_s == 0 && !dead && ring->phase == ORR_PLAYING;
    orr_point dial = panel_pixel(&panel, 30, 28);
    double unit = picture->unit;
    if (ready)
        canvas_glow(picture->canvas, dial, 32 * unit, tint(RGB_COMPRESSION, 0.5 + 0.2 * sin(3 * picture->clock_s)));
    canvas_circle(picture->canvas, dial, 16 * unit, 3 * unit, tint(RGB_PANEL_EDGE, 1));
    canvas_arc(picture->canvas, dial, 16 * unit, -TAU / 4, TAU * (wait_s == 0 ? 1 : 1 - wait_s / cooldown_s), 3 * unit,
               tint(RGB_COMPRESSION, 1));
    panel_text(&panel, 30, 28, STYLE(14, ready ? RGB_WHITE : RGB_MUTED, ALIGN_CENTRE, true), "%s",
               picture->overlays.gamepad ? "Y" : "C");
    if (ready) {
        panel_text(&panel, 58, 19, STYLE(12, RGB_COMPRESSION, ALIGN_LEFT, true), "Compression ready");
    } else if (wait_s == 0) {
        panel_text(&panel, 58, 19, STYLE(12, RGB_MUTED), "Compression %s", dead ? "once alive" : "next round");
    } else {
        panel_text(&panel, 58, 19, STYLE(12, RGB_TEXT), "Compression in %.0f s", ceil(wait_s));
    }
    panel_text(&panel, 58, 37, STYLE(11, RGB_MUTED), "Drops are worth ×%.2f", ring->compression_yield);
}

/* In place of the ring's panel. Returns how far down it reaches. */
static double draw_time_left(const picture *picture) {
    const mirror_overview *round = &picture->state->overview;
    if (round->phase != ORR_PLAYING || round->phase_end_tick == 0) return 14;
    double seconds = ceil(stage_seconds_until(picture->stage, round->phase_end_tick));
    char clock[CLOCK_TEXT_SIZE];
    panel panel = panel_open(picture, (orr_point){0.5, 0}, (orr_point){0, 14}, 90, 30);
    panel_text(&panel, 45, 15, STYLE(16, seconds <= 10 ? RGB_DANGER : RGB_TEXT, ALIGN_CENTRE, true), "%s",
               clock_text(seconds, clock));
    return 50;
}

double draw_gauges(const picture *picture) {
    mirror_entity ship;
    bool following = stage_followed(picture->stage, &ship);
    if (following) draw_ship_gauges(picture, &ship);
    if (!stage_has_ring(picture->stage)) return draw_time_left(picture);
    draw_ring_gauges(picture);
    if (stage_can_compress(picture->stage))
        draw_compression_gauge(picture, following && picture->state->ship != 0 && !ship.status.ship.alive);
    return 110;
}
