#include "client/view/spectator.h"

#include "client/view/hud/hud.h"

#define PAN_VIEWS_PER_S 0.5
#define CLICK_REACH 60.0
#define SEEK_S 5
/* A dragged camera or timeline is sent no more often than this. */
#define SEND_INTERVAL_S 0.05

void spectator_follow(spectator *spectator, int64_t ship) {
    spectator->follow = ship;
    spectator->roaming = spectator->place_unsent = false;
    orrc_follow(spectator->client, ship);
}

static void look_at(spectator *spectator, const orrc_view *view, orr_point place) {
    if (view->held_camera) return;
    if (!spectator->roaming) spectator->follow = view->follow;
    spectator->place = box_clamp((orr_box){0, 0, view->world_width, view->world_height}, place);
    spectator->roaming = spectator->place_unsent = true;
}

/* The ship with the next id up or down, going round at the ends. */
static void follow_neighbour(spectator *spectator, const orrc_view *view, bool up) {
    size_t count = view->player_count;
    if (count == 0) return;
    const orrc_player *current = orrc_find_player(view, spectator->follow);
    if (!current) current = orrc_find_player(view, view->follow);
    size_t index = current ? (size_t)(current - view->players) : up ? count - 1 : 0;
    spectator_follow(spectator, view->players[(index + (up ? 1 : count - 1)) % count].ship);
}

/* The leader, if the ship that it left has gone. */
static void follow_again(spectator *spectator, const orrc_view *view) {
    if (orrc_find_player(view, spectator->follow)) {
        spectator_follow(spectator, spectator->follow);
    } else if (spectator->roaming && view->player_count > 0) {
        spectator_follow(spectator, view->players[view->ranking[0]].ship);
    }
}

static void follow_ship_near(spectator *spectator, const orrc_view *view, orr_point place) {
    double nearest = CLICK_REACH;
    int64_t found = 0;
    for (size_t i = 0; i < view->entity_count; i++) {
        const orrc_entity *ship = &view->entities[i];
        double distance = hypot(ship->x - place.x, ship->y - place.y);
        if (ship->kind != ORRC_SHIP || !ship->alive || distance >= nearest) continue;
        nearest = distance;
        found = ship->id;
    }
    if (found != 0) spectator_follow(spectator, found);
}

static void click(spectator *spectator, const shown *shown) {
    const orrc_camera *camera = &shown->picture->camera;
    orr_box map = hud_minimap(shown->size, shown->picture);
    if (orrc_asked_playback(spectator->client).replay && box_holds(hud_timeline(shown->size), shown->pointer)) {
        spectator->scrubbing = true;
        spectator->scrubbed_tick = -1;
    } else if (shown->view && box_holds(map, shown->pointer)) {
        double scale = shown->view->world_width / (map.max_x - map.min_x);
        look_at(spectator, shown->view, scale2(shifted(shown->pointer, -map.min_x, -map.min_y), scale));
    } else if (shown->view) {
        orr_point offset = scale2(sub2(shown->pointer, scale2(shown->size, 0.5)), 1 / camera->zoom);
        follow_ship_near(spectator, shown->view, shifted(offset, camera->x, camera->y));
    }
}

/* Each request builds on those that are still on their way, so that quick presses add up. */
static void drive_replay(orrc_client *client, action action) {
    orrc_playback asked = orrc_asked_playback(client);
    if (action == ACTION_PAUSE) {
        if (asked.paused && asked.tick >= (double)asked.last_tick) orrc_seek(client, asked.first_tick);
        orrc_set_paused(client, !asked.paused);
    } else if (action == ACTION_STEP_BACK || action == ACTION_STEP_ON) {
        orrc_step(client, action == ACTION_STEP_ON ? 1 : -1);
    } else if (action == ACTION_SEEK_BACK || action == ACTION_SEEK_ON) {
        double leap = fmin(SEEK_S * orrc_tunable(client, "world.tick_rate", 60), 1e9);
        orrc_seek(client, llround(asked.tick + (action == ACTION_SEEK_ON ? leap : -leap)));
    } else if (action == ACTION_SEEK_START || action == ACTION_SEEK_END) {
        orrc_seek(client, action == ACTION_SEEK_END ? asked.last_tick : asked.first_tick);
    } else if (action == ACTION_SLOWER || action == ACTION_FASTER) {
        orrc_set_speed(client, asked.speed * (action == ACTION_FASTER ? 2 : 0.5));
    }
}

void spectator_act(spectator *spectator, action action, const shown *shown) {
    if (action == ACTION_PREVIOUS_SHIP || action == ACTION_NEXT_SHIP) {
        if (shown->view) follow_neighbour(spectator, shown->view, action == ACTION_NEXT_SHIP);
    } else if (action == ACTION_FOLLOW) {
        if (shown->view) follow_again(spectator, shown->view);
    } else if (action == ACTION_CLICK) {
        click(spectator, shown);
    } else {
        drive_replay(spectator->client, action);
    }
}

static void pan(spectator *spectator, const shown *shown, orr_point movement, double elapsed_s) {
    if (!shown->view || (movement.x == 0 && movement.y == 0)) return;
    orr_point step = scale2(movement, PAN_VIEWS_PER_S * shown->view->width * elapsed_s);
    look_at(spectator, shown->view, shifted(step, shown->picture->camera.x, shown->picture->camera.y));
}

static void scrub(spectator *spectator, orr_box track, double x) {
    orrc_playback playback = orrc_asked_playback(spectator->client);
    double share = clamp((x - track.min_x) / (track.max_x - track.min_x), 0, 1);
    int64_t tick = llround(lerp((double)playback.first_tick, (double)playback.last_tick, share));
    if (tick == spectator->scrubbed_tick) return;
    spectator->scrubbed_tick = tick;
    orrc_seek(spectator->client, tick);
}

void spectator_update(spectator *spectator, const controls *controls, const shown *shown, double now_s,
                      double elapsed_s) {
    if (shown->view && shown->view->held_camera) spectator->roaming = false;
    pan(spectator, shown, controls_movement(controls), elapsed_s);
    bool released = spectator->scrubbing && !controls->pointer_down;
    if (now_s - spectator->sent_s < SEND_INTERVAL_S && !released) return;
    spectator->sent_s = now_s;
    if (spectator->place_unsent) orrc_look(spectator->client, 0, spectator->place.x, spectator->place.y);
    spectator->place_unsent = false;
    if (spectator->scrubbing) scrub(spectator, hud_timeline(shown->size), shown->pointer.x);
    spectator->scrubbing &= !released;
}
