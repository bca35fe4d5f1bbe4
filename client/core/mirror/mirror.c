#include "client/core/mirror/mirror.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "client/core/mirror/event_reader.h"
#include "client/core/mirror/labels.h"
#include "client/core/mirror/scene.h"
#include "client/core/mirror/summary.h"

#define TUNABLES_MAX 1024

struct mirror {
    mirror_state state;
    unpacker unpacker;
    scene scene;
    event_reader events;
    summary summary;
    label_memory labels;
    orr_point camera;
    struct {
        double tick, offset, speed;
    } ring;
    arena tunable_memory;
};

static const wire_playback live = {.speed = 1};

mirror *mirror_create(void) {
    mirror *mirror = mem_alloc(1, sizeof *mirror);
    mirror->state.playback = live;
    mirror->unpacker.limits = MIRROR_LIMITS;
    return mirror;
}

void mirror_destroy(mirror *mirror) {
    if (!mirror) return;
    unpacker_free(&mirror->unpacker);
    scene_free(&mirror->scene);
    event_reader_clear(&mirror->events);
    summary_clear(&mirror->summary, &mirror->state);
    labels_clear(&mirror->labels, &mirror->state.view);
    arena_free(&mirror->tunable_memory);
    free(mirror);
}

static void forget_the_world(mirror *mirror) {
    mirror_state *state = &mirror->state;
    orrc_view *view = &state->view;
    *view = (orrc_view){.resets = view->resets + 1,
                        .screen_revision = view->screen_revision + 1,
                        .room_revision = view->room_revision + 1,
                        .art_revision = view->art_revision};
    scene_clear(&mirror->scene);
    summary_clear(&mirror->summary, state);
    labels_clear(&mirror->labels, view);
    mirror->camera = (orr_point){0};
    memset(&mirror->ring, 0, sizeof mirror->ring);
    state->has_snapshot = false;
    state->follow = state->pending = 0;
    state->hud = (wire_hud){0};
    state->gear = (wire_gear){0};
    state->event_count = state->burst_count = 0;
}

static int by_key(const void *key, const void *tunable) {
    return strcmp(key, ((const orrc_tunable_value *)tunable)->key);
}

static orrc_tunable_value *find_tunable(const mirror_state *state, const char *key) {
    return state->tunables ? bsearch(key, state->tunables, state->tunable_count, sizeof *state->tunables, by_key)
                           : NULL;
}

double mirror_tunable(const mirror *mirror, const char *key, double fallback) {
    const orrc_tunable_value *tunable = find_tunable(&mirror->state, key);
    return tunable ? tunable->value : fallback;
}

const mirror_look *mirror_look_of(const mirror_state *state, int64_t type) {
    static const mirror_look plain = {"", "", 0xe2e8f0};
    return type >= 0 && (size_t)type < state->look_count ? &state->looks[type] : &plain;
}

static void keep_tunable(mirror *mirror, const msgpack_object_kv *pair) {
    mirror_state *state = &mirror->state;
    char key[ORR_KEY_SIZE];
    bool flag = false;
    double value = 0;
    if (!unpack_text(&pair->key, key, sizeof key)) return;
    if (unpack_bool(&pair->val, &flag)) {
        value = flag;
    } else if (!unpack_real(&pair->val, &value)) {
        return;
    }
    orrc_tunable_value *known = find_tunable(state, key);
    if (known) {
        known->value = value;
    } else if (state->tunable_count < TUNABLES_MAX) {
        if (!state->tunables) state->tunables = arena_alloc(&mirror->tunable_memory, TUNABLES_MAX, sizeof *known);
        size_t at = state->tunable_count++;
        for (; at > 0 && by_key(key, &state->tunables[at - 1]) < 0; at--) state->tunables[at] = state->tunables[at - 1];
        state->tunables[at] = (orrc_tunable_value){arena_text(&mirror->tunable_memory, key, strlen(key)), value};
    }
}

static bool read_tunables(mirror *mirror, const msgpack_object *map, orr_error *error) {
    if (map->type != MSGPACK_OBJECT_MAP) return FAIL(error, "tunables is not a map");
    mirror->state.view.room_revision++;
    for (size_t i = 0; i < map->via.map.size; i++) keep_tunable(mirror, &map->via.map.ptr[i]);
    /* Clients divide by these. */
    mirror->state.width = fmax(mirror_tunable(mirror, "world.width", 1), 1);
    mirror->state.height = fmax(mirror_tunable(mirror, "world.height", 1), 1);
    mirror->state.view_width = fmax(mirror_tunable(mirror, "world.view_width", 1), 1);
    mirror->state.view_height = fmax(mirror_tunable(mirror, "world.view_height", 1), 1);
    return true;
}

static bool read_tick(const msgpack_object *value, int64_t *tick, orr_error *error) {
    return unpack_int(value, 0, ORR_INT_MAX, tick) || FAIL(error, "the tick is not a whole number");
}

static bool read_welcome(mirror *mirror, const msgpack_object *map, orr_error *error) {
    mirror_state *state = &mirror->state;
    forget_the_world(mirror);
    event_reader_clear(&mirror->events);
    arena_free(&mirror->tunable_memory);
    *state = (mirror_state){state->view, .playback = live};

    if (!read_tick(unpack_key(map, "tick"), &state->tick, error)) return false;
    if (!unpack_real(unpack_key(map, "tick_rate"), &state->tick_rate) || state->tick_rate < 1 ||
        state->tick_rate > WIRE_RATE_MAX) {
        return FAIL(error, "tick_rate is not a number from 1 to %d", (int)WIRE_RATE_MAX);
    }
    unpack_int(unpack_key(map, "ship"), 0, ORR_INT_MAX, &state->ship);
    unpack_text(unpack_key(map, "room"), state->room, sizeof state->room);
    unpack_text(unpack_key(map, "token"), state->token, sizeof state->token);
    unpack_text(unpack_key(map, "guest"), state->guest, sizeof state->guest);
    unpack_real(unpack_key(map, "margin"), &state->margin);
    unpack_real(unpack_key(map, "snapshot_rate"), &state->snapshot_rate);
    if (state->snapshot_rate < WIRE_RATE_MIN) state->snapshot_rate = state->tick_rate;
    for (size_t kind = 0; kind < ORR_KIND_COUNT; kind++)
        state->status_fields[kind] = unpack_count(unpack_key(unpack_item(unpack_key(map, "kinds"), kind), "status"));
    scene_learn(&mirror->scene, unpack_key(map, "kinds"));
    event_reader_learn(&mirror->events, unpack_key(map, "events"));
    state->welcomed = read_tunables(mirror, unpack_key(map, "tunables"), error);
    return state->welcomed;
}

static bool read_snapshot_state(mirror *mirror, const msgpack_object *map, orr_error *error) {
    const msgpack_object *camera = unpack_key(map, "camera"), *ring = unpack_key(map, "ring");
    unpack_int(unpack_key(map, "follow"), 0, ORR_INT_MAX, &mirror->state.follow);
    unpack_bool(unpack_key(map, "fixed"), &mirror->state.view.fixed_camera);
    unpack_bool(unpack_key(map, "held"), &mirror->state.view.held_camera);
    unpack_int(unpack_key(map, "pending"), 0, ORR_INT_MAX, &mirror->state.pending);
    unpack_real(unpack_item(camera, 0), &mirror->camera.x);
    unpack_real(unpack_item(camera, 1), &mirror->camera.y);
    unpack_real(unpack_item(ring, 0), &mirror->ring.tick);
    unpack_real(unpack_item(ring, 1), &mirror->ring.offset);
    unpack_real(unpack_item(ring, 2), &mirror->ring.speed);
    labels_read(&mirror->labels, map, &mirror->state);
    const msgpack_object *hud = unpack_key(map, "hud"), *gear = unpack_key(map, "gear");
    if (!unpack_is_nil(gear)) mirror->state.gear = wire_unpack_gear(gear);
    return unpack_is_nil(hud) || wire_decode(wire_hud_layout(), hud, 0, &mirror->state.hud, NULL, error);
}

/* A compress does not list the orbs that it took. They are those that its snapshot says have gone. */
static void credit_compression(mirror *mirror) {
    for (size_t i = 0; i < mirror->state.event_count; i++) {
        orrc_event *event = &mirror->state.events[i];
        if (strcmp(event->name, "compress") != 0) continue;
        event->orbs = mirror->scene.gone_orbs;
        event->orb_count = mirror->scene.gone_orb_count;
        return;
    }
}

static bool read_snapshot(mirror *mirror, const msgpack_object *snapshot, orr_error *error) {
    mirror_state *state = &mirror->state;
    int64_t seq = 0;
    if (!read_tick(unpack_item(snapshot, 1), &state->tick, error)) return false;
    if (!unpack_int(unpack_item(snapshot, 2), 0, UINT32_MAX, &seq)) return FAIL(error, "seq is not a whole number");
    state->input_seq = (uint32_t)seq;
    bool valid = scene_apply(&mirror->scene, snapshot, state->tick, state->tick_rate, error) &&
                 event_reader_read(&mirror->events, unpack_item(snapshot, 7), unpack_item(snapshot, 8), state, error) &&
                 read_snapshot_state(mirror, unpack_item(snapshot, 9), error);
    if (valid) credit_compression(mirror);
    state->has_snapshot |= valid;
    return valid;
}

static void read_playback(wire_playback *playback, const msgpack_object *map) {
    *playback = live;
    unpack_bool(unpack_key(map, "replay"), &playback->replay);
    unpack_bool(unpack_key(map, "paused"), &playback->paused);
    unpack_real(unpack_key(map, "speed"), &playback->speed);
    playback->speed = fmin(fmax(playback->speed, WIRE_SPEED_MIN), WIRE_SPEED_MAX);
    unpack_int(unpack_key(map, "first_tick"), 0, ORR_INT_MAX, &playback->first_tick);
    unpack_int(unpack_key(map, "last_tick"), 0, ORR_INT_MAX, &playback->last_tick);
    unpack_int(unpack_key(map, "answers"), 0, ORR_INT_MAX, &playback->answers);
    unpack_bool(unpack_key(map, "draining"), &playback->draining);
    unpack_real(unpack_key(map, "stops_in_s"), &playback->stops_in_s);
}

bool mirror_take(mirror *mirror, wire_type type, const msgpack_object *message, orr_error *error) {
    mirror_state *state = &mirror->state;
    const msgpack_object *second = unpack_item(message, 1);
    switch (type) {
    case WIRE_ERROR:
        state->error = wire_read_error(message);
        return true;
    case WIRE_WELCOME:
        return read_welcome(mirror, second, error) || FAIL_AT(error, "welcome");
    case WIRE_SNAPSHOT:
        if (!state->welcomed) return FAIL(error, "a snapshot came before the welcome");
        return read_snapshot(mirror, message, error) || FAIL_AT(error, "snapshot");
    case WIRE_PING:
        return unpack_int(second, INT64_MIN, INT64_MAX, &state->ping) || FAIL(error, "a ping has no number");
    case WIRE_PLAYBACK:
        read_playback(&state->playback, second);
        return true;
    case WIRE_RESET:
        forget_the_world(mirror);
        return read_tick(second, &state->tick, error) || FAIL_AT(error, "reset");
    case WIRE_TUNABLES:
        return read_tunables(mirror, second, error);
    case WIRE_OVERVIEW:
        state->view.room_revision++;
        return summary_apply(&mirror->summary, second, state, error) || FAIL_AT(error, "overview");
    case WIRE_MISTAKE:
        return unpack_text(second, state->mistake, sizeof state->mistake) ||
               FAIL(error, "a mistake is not text of at most %d bytes", WIRE_TEXT_SIZE - 1);
    case WIRE_MESSAGE:
        return unpack_text(second, state->message, sizeof state->message) ||
               FAIL(error, "a message is not text of at most %d bytes", WIRE_TEXT_SIZE - 1);
    default:
        return true;
    }
}

bool mirror_receive(mirror *mirror, byte_span body, wire_type *type, orr_error *error) {
    msgpack_object message;
    return wire_open(&mirror->unpacker, body, type, &message, error) && mirror_take(mirror, *type, &message, error);
}

const mirror_state *mirror_read(const mirror *mirror) {
    return &mirror->state;
}

orrc_view *mirror_view(mirror *mirror) {
    return &mirror->state.view;
}

double mirror_ring_offset(const mirror *mirror, double tick) {
    if (!mirror->state.has_snapshot) return 0;
    double seconds = (tick - mirror->ring.tick) / mirror->state.tick_rate;
    return wire_wrap(mirror->ring.offset + mirror->ring.speed * seconds, mirror->state.width);
}

mirror_entities mirror_sample(mirror *mirror, double tick) {
    size_t count = scene_sample(&mirror->scene, tick);
    double offset = mirror_ring_offset(mirror, tick);
    for (mirror_entity *entity = mirror->scene.picture; entity < mirror->scene.picture + count; entity++) {
        if (entity->kind != ORR_ROID) continue;
        entity->motion.x = wire_wrap(entity->motion.x + offset, mirror->state.width);
        entity->motion.vx = mirror->ring.speed;
    }
    return (mirror_entities){mirror->scene.picture, count};
}

orr_point mirror_camera(const mirror *mirror, double tick) {
    mirror_entity ship;
    if (mirror->state.view.fixed_camera || !scene_ship(&mirror->scene, mirror->state.follow, tick, &ship))
        return mirror->camera;
    return (orr_point){ship.motion.x, ship.motion.y};
}
