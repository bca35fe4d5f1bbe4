#include "client/view/spectator.h"

#include "client/view/draw/picture.h"
#include "client/view/stage/standings.h"

#define PAN_VIEWS_PER_S 0.5
#define CLICK_REACH 60.0
#define SEEK_S 5
/* A dragged camera or timeline is sent no more often than this. */
#define SEND_INTERVAL_S 0.05

static void follow(spectator *spectator, int64_t ship) {
    spectator->camera = (wire_camera){.follow = ship};
    spectator->camera_unsent = true;
}

/* Remembers whom it followed, to go back to. */
static void look_at(spectator *spectator, double x, double y) {
    const mirror_state *state = spectator->stage->state;
    int64_t ship = spectator->camera.fixed ? spectator->camera.follow : state->follow;
    spectator->camera = (wire_camera){true, ship, clamp(x, 0, state->width), clamp(y, 0, state->height)};
    spectator->camera_unsent = true;
}

static void follow_neighbour(spectator *spectator, int step) {
    const mirror_state *state = spectator->stage->state;
    bool chosen = standings_find(&state->overview, spectator->camera.follow) != NULL;
    follow(spectator, standings_neighbour(&state->overview, chosen ? spectator->camera.follow : state->follow, step));
}

static void follow_ship_near(spectator *spectator, orr_point place) {
    mirror_entities entities = mirror_sample(spectator->stage->mirror, spectator->stage->tick);
    double nearest = CLICK_REACH;
    for (const mirror_entity *ship = entities.items; ship < entities.items + entities.count; ship++) {
        double distance = hypot(ship->motion.x - place.x, ship->motion.y - place.y);
        if (ship->kind != ORR_SHIP || !ship->status.ship.alive || distance >= nearest) continue;
        nearest = distance;
        follow(spectator, ship->id);
    }
}

static void click(spectator *spectator, const lens *lens, orr_point pointer) {
    const mirror_state *state = spectator->stage->state;
    orr_box map = picture_minimap(lens, state);
    if (state->playback.replay && box_holds(picture_timeline(lens), pointer)) {
        spectator->scrubbing = true;
        spectator->scrubbed_tick = -1;
    } else if (box_holds(map, pointer)) {
        double scale = state->width / (map.max_x - map.min_x);
        look_at(spectator, (pointer.x - map.min_x) * scale, (pointer.y - map.min_y) * scale);
    } else if (state->has_snapshot) {
        follow_ship_near(spectator, lens_place(lens, pointer));
    }
}

/* How the replay will stand once the server has obeyed. */
static wire_control expected(const spectator *spectator) {
    const mirror_state *state = spectator->stage->state;
    wire_control all = spectator->asked;
    if (!all.has_seek) all.seek = state->tick;
    if (!all.has_speed) all.speed = state->playback.speed;
    if (!all.has_paused) all.paused = state->playback.paused;
    return all;
}

static void send_control(spectator *spectator, wire_control control) {
    wire_control *asked = &spectator->asked;
    if (control.has_seek) asked->seek = control.seek;
    if (control.has_speed) asked->speed = control.speed;
    if (control.has_paused || control.step != 0) asked->paused = control.paused || control.step != 0;
    asked->seek += control.step;
    asked->has_seek |= control.has_seek;
    asked->has_speed |= control.has_speed;
    asked->has_paused |= control.has_paused || control.step != 0;
    spectator->unanswered++;
    link_send_control(spectator->link, &control);
}

/* The server answers each request with a playback message, and then a seek with a reset. */
void spectator_hear(spectator *spectator, wire_type type) {
    if (type == WIRE_WELCOME) spectator->unanswered = 0;
    if (type == WIRE_PLAYBACK && spectator->unanswered > 0) spectator->unanswered--;
    if (spectator->unanswered > 0) return;
    spectator->asked.has_speed = spectator->asked.has_paused = false;
    if (type == WIRE_RESET || type == WIRE_WELCOME) spectator->asked.has_seek = false;
}

static void seek(spectator *spectator, int64_t tick) {
    const wire_playback *playback = &spectator->stage->state->playback;
    tick = most_int(playback->first_tick, least_int(tick, playback->last_tick));
    send_control(spectator, (wire_control){.has_seek = true, .seek = tick});
}

static void drive_replay(spectator *spectator, action action) {
    const mirror_state *state = spectator->stage->state;
    const wire_playback *playback = &state->playback;
    wire_control now = expected(spectator);
    if (action == ACTION_PAUSE) {
        if (now.paused && now.seek >= playback->last_tick) seek(spectator, playback->first_tick);
        send_control(spectator, (wire_control){.has_paused = true, .paused = !now.paused});
    } else if (action == ACTION_STEP_BACK || action == ACTION_STEP_ON) {
        send_control(spectator, (wire_control){.step = action == ACTION_STEP_ON ? 1 : -1});
    } else if (action == ACTION_SEEK_BACK || action == ACTION_SEEK_ON) {
        int64_t leap = (int64_t)fmin(SEEK_S * state->tick_rate, 1e9);
        seek(spectator, now.seek + (action == ACTION_SEEK_ON ? leap : -leap));
    } else if (action == ACTION_SEEK_START || action == ACTION_SEEK_END) {
        seek(spectator, action == ACTION_SEEK_END ? playback->last_tick : playback->first_tick);
    } else if (action == ACTION_SLOWER || action == ACTION_FASTER) {
        double speed = clamp(now.speed * (action == ACTION_FASTER ? 2 : 0.5), WIRE_SPEED_MIN, WIRE_SPEED_MAX);
        send_control(spectator, (wire_control){.has_speed = true, .speed = speed});
    }
}

void spectator_act(spectator *spectator, action action, const lens *lens, orr_point pointer) {
    if (action == ACTION_PREVIOUS_SHIP || action == ACTION_NEXT_SHIP) {
        follow_neighbour(spectator, action == ACTION_NEXT_SHIP ? 1 : -1);
    } else if (action == ACTION_FOLLOW) {
        follow(spectator, spectator->camera.follow);
    } else if (action == ACTION_CLICK) {
        click(spectator, lens, pointer);
    } else if (spectator->stage->state->playback.replay) {
        drive_replay(spectator, action);
    }
}

static void pan(spectator *spectator, orr_point from, orr_point movement, double elapsed_s) {
    const mirror_state *state = spectator->stage->state;
    if (!state->has_snapshot || (movement.x == 0 && movement.y == 0)) return;
    double distance = PAN_VIEWS_PER_S * state->view_width * elapsed_s;
    look_at(spectator, from.x + movement.x * distance, from.y + movement.y * distance);
}

static void scrub(spectator *spectator, orr_box track, double x) {
    const wire_playback *playback = &spectator->stage->state->playback;
    double share = clamp((x - track.min_x) / (track.max_x - track.min_x), 0, 1);
    int64_t tick = llround(mix((double)playback->first_tick, (double)playback->last_tick, share));
    if (tick == spectator->scrubbed_tick) return;
    spectator->scrubbed_tick = tick;
    seek(spectator, tick);
}

void spectator_update(spectator *spectator, const controls *controls, const lens *lens, orr_point pointer, double now_s,
                      double elapsed_s) {
    pan(spectator, lens->centre, controls_movement(controls), elapsed_s);
    bool released = spectator->scrubbing && !controls->pointer_down;
    if (now_s - spectator->sent_s < SEND_INTERVAL_S && !released) return;
    spectator->sent_s = now_s;
    if (spectator->camera_unsent) link_send_camera(spectator->link, &spectator->camera);
    spectator->camera_unsent = false;
    if (spectator->scrubbing) scrub(spectator, picture_timeline(lens), pointer.x);
    spectator->scrubbing &= !released;
}
