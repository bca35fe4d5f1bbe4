#include "client/view/spectator.h"

#include "client/view/draw/picture.h"
#include "client/view/stage/standings.h"
#include "proto/base/memory.h"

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
    mirror_entities entities = mirror_sample(spectator->stage->mirror, spectator->stage->playhead.tick);
    double nearest = CLICK_REACH;
    for (const mirror_entity *ship = entities.items; ship < entities.items + entities.count; ship++) {
        double distance = hypot(ship->motion.x - place.x, ship->motion.y - place.y);
        if (ship->kind != ORR_SHIP || !ship->status.alive || distance >= nearest) continue;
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

static wire_control seek_to(int64_t tick) {
    return (wire_control){.has_seek = true, .seek = tick > 0 ? tick : 0};
}

static wire_control speed_of(double speed) {
    return (wire_control){.has_speed = true, .speed = clamp(speed, WIRE_SPEED_MIN, WIRE_SPEED_MAX)};
}

/* False for an action that has nothing to do with replays. */
static bool choose_control(const mirror_state *state, action action, wire_control *control) {
    const wire_playback *playback = &state->playback;
    int64_t leap = (int64_t)fmin(SEEK_S * state->tick_rate, 1e9);
    bool ended = playback->paused && state->tick >= playback->last_tick;
    const wire_control controls[] = {
        [ACTION_PAUSE] = {.has_paused = true,
                          .paused = !playback->paused,
                          .has_seek = ended,
                          .seek = playback->first_tick},
        [ACTION_STEP_BACK] = {.step = -1},
        [ACTION_STEP_ON] = {.step = 1},
        [ACTION_SEEK_BACK] = seek_to(state->tick - leap),
        [ACTION_SEEK_ON] = seek_to(state->tick + leap),
        [ACTION_SEEK_START] = seek_to(playback->first_tick),
        [ACTION_SEEK_END] = seek_to(playback->last_tick),
        [ACTION_SLOWER] = speed_of(playback->speed / 2),
        [ACTION_FASTER] = speed_of(playback->speed * 2),
    };
    if (action >= COUNT_OF(controls)) return false;
    *control = controls[action];
    return control->has_paused || control->has_seek || control->has_speed || control->step != 0;
}

void spectator_act(spectator *spectator, action action, const lens *lens, orr_point pointer) {
    const mirror_state *state = spectator->stage->state;
    wire_control control;
    if (state->playback.replay && choose_control(state, action, &control)) {
        link_send_control(spectator->link, &control);
    } else if (action == ACTION_PREVIOUS_SHIP || action == ACTION_NEXT_SHIP) {
        follow_neighbour(spectator, action == ACTION_NEXT_SHIP ? 1 : -1);
    } else if (action == ACTION_FOLLOW) {
        follow(spectator, spectator->camera.follow);
    } else if (action == ACTION_CLICK) {
        click(spectator, lens, pointer);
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
    wire_control control = seek_to(tick);
    link_send_control(spectator->link, &control);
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
