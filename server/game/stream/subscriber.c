/* A subscriber keeps what its client has been told, and a write sends the difference from what is true now. The
 * transport is reliable and ordered, so nothing is acknowledged and no past snapshot is kept.
 *
 * Shared data carries the number of the step, or the version, at which it last changed, and the subscriber the last
 * that it has sent. A client that was skipped for ten ticks therefore gets one snapshot of ordinary size, and not ten.
 * Entities come from interest.c, events from effects.c, labels from screen.c, and the overview and tunables from delta
 * tables. The camera, the ring and the HUD are compared here with the copies in `told`.
 *
 * A write costs one view query for each kind, and a copy of bytes that were encoded once for all clients. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/vector.h"
#include "proto/wire/gear.h"
#include "server/game/stream/publisher.h"
#include "server/game/stream/shadow.h"

/* The margin covers what a fast ship closes on between two snapshots, and names and glows that overhang. */
#define MARGIN_MIN 48.0
#define MARGIN_MAX 640.0
#define CLOSING_SPEED 600.0
/* A client that predicts looks from where its ship will be, so its view reaches further that way. */
#define FORESIGHT_S 0.25
#define FORESIGHT_MAX 256.0
/* With a roid's own rounding, this stays within the position tolerance. */
#define RING_TOLERANCE (1.0 / 16)

/* What the client has been told since its last reset. */
typedef struct told {
    bool anything, fixed, held;
    int64_t tick;
    interest interest;
    overview_known overview;
    uint64_t tunables;
    int64_t follow;
    orr_point camera;
    int64_t ring_tick;
    double ring_offset, ring_speed;
    size_t pending;
    wire_hud hud;
    buffer gear;
    screen_known screen;
} told;

struct subscriber {
    publisher *publisher;
    int64_t ship;
    double rate, margin;
    bool particles, ids, trusted, waiting;
    wire_camera camera;
    bool camera_moved;
    double written_s;
    uint64_t known_step;
    size_t ration_bytes;
    shadow *shadow; /* NULL unless the client predicts. */
    told told;
};

subscriber *subscriber_create(publisher *publisher, const wire_hello *hello, int64_t ship) {
    double rate = hello->snapshot_rate > 0 ? fmin(hello->snapshot_rate, publisher->tick_rate) : publisher->tick_rate;
    subscriber *subscriber = mem_alloc(1, sizeof *subscriber);
    *subscriber = (struct subscriber){
        .publisher = publisher,
        .ship = ship,
        .rate = rate,
        .margin = fmin(MARGIN_MIN + ceil(CLOSING_SPEED / rate), MARGIN_MAX),
        .ration_bytes = SIZE_MAX,
        .particles = hello->particles,
        .ids = hello->ids,
        .camera = ship == 0 ? hello->camera : (wire_camera){0},
        .known_step = publisher->step,
        .shadow = hello->predict && ship != 0 ? shadow_create(ship, hello->step) : NULL,
    };
    if (publisher->subscribers++ == 0) publisher->overview.current = false; /* Nobody was following the events. */
    publisher->particle_subscribers += hello->particles;
    publisher->player_subscribers += ship != 0;
    publisher->overview.has_newcomer = true;
    return subscriber;
}

static bool missed_reset(const subscriber *subscriber) {
    return subscriber->known_step < subscriber->publisher->reset_step;
}

static void forget(subscriber *subscriber) {
    interest_clear(&subscriber->told.interest, missed_reset(subscriber) ? NULL : &subscriber->publisher->tracks);
    screen_known_free(&subscriber->told.screen);
    buffer_free(&subscriber->told.gear);
    subscriber->told = (told){0};
}

void subscriber_destroy(subscriber *subscriber) {
    if (!subscriber) return;
    forget(subscriber);
    subscriber->publisher->subscribers--;
    subscriber->publisher->particle_subscribers -= subscriber->particles;
    subscriber->publisher->player_subscribers -= subscriber->ship != 0;
    shadow_destroy(subscriber->shadow);
    free(subscriber);
}

void subscriber_trust(subscriber *subscriber) {
    subscriber->trusted = true;
}

void subscriber_keep_waiting(subscriber *subscriber) {
    subscriber->waiting = true;
}

void subscriber_ration(subscriber *subscriber, size_t bytes) {
    subscriber->ration_bytes = bytes;
}

void subscriber_set_camera(subscriber *subscriber, const wire_camera *camera) {
    if (subscriber->ship != 0) return;
    subscriber->camera = *camera;
    subscriber->camera_moved = true;
}

void subscriber_report_inputs(subscriber *subscriber, const wire_input_report *report) {
    if (subscriber->shadow) shadow_step(subscriber->shadow, report);
}

void subscriber_welcome(subscriber *subscriber, const char *room, const char *token, const char *guest, buffer *out) {
    publisher *publisher = subscriber->publisher;
    publisher_prepare(publisher);
    pack_list welcome = {0}, tunables = {0};
    pack_int(pack_key(&welcome, "ship"), subscriber->ship);
    pack_text(pack_key(&welcome, "room"), room);
    if (token && *token) pack_text(pack_key(&welcome, "token"), token);
    if (subscriber->waiting) pack_bool(pack_key(&welcome, "waiting"), true);
    if (*guest) pack_text(pack_key(&welcome, "guest"), guest);
    pack_real(pack_key(&welcome, "snapshot_rate"), subscriber->rate);
    pack_real(pack_key(&welcome, "margin"), subscriber->margin);
    publisher_describe(publisher, &welcome);
    delta_table_collect(&publisher->tunables, &subscriber->told.tunables, &tunables);
    pack_list_as_map(pack_key(&welcome, "tunables"), &tunables);
    pack_list_free(&tunables);
    wire_write_map(out, WIRE_WELCOME, &welcome);
}

void subscriber_prefetch(const subscriber *next, const subscriber *after_next) {
    if (after_next) mem_prefetch(after_next, 0, sizeof *after_next);
    if (next) interest_prefetch(&next->told.interest);
}

static bool is_up_to_date(const subscriber *subscriber) {
    const publisher *publisher = subscriber->publisher;
    return subscriber->known_step == publisher->step && publisher->overview.current &&
           subscriber->told.overview.facts == publisher->overview.facts.version;
}

/* The spare tick lets the snapshots of a running world come first, so that none is sent between them. */
static bool rate_allows_extra(const subscriber *subscriber) {
    const publisher *publisher = subscriber->publisher;
    double interval_s = 1 / subscriber->rate + (publisher->paused ? 0 : 1 / publisher->tick_rate);
    return subscriber->rate >= publisher->tick_rate || publisher->now_s >= subscriber->written_s + interval_s;
}

bool subscriber_due(const subscriber *subscriber) {
    const publisher *publisher = subscriber->publisher;
    if (!subscriber->told.anything || missed_reset(subscriber)) return true;
    bool outdated = subscriber->camera_moved || (publisher->paused && !is_up_to_date(subscriber));
    if (outdated && rate_allows_extra(subscriber)) return true;
    if (subscriber->known_step == publisher->step) return subscriber->told.pending > 0;
    if (subscriber->rate >= publisher->tick_rate) return true;
    /* Counting from tick 0 keeps the average exact, and clients of one rate in step, sharing their work. */
    double snapshots_now = floor((double)orr_world_tick(publisher->world) * subscriber->rate / publisher->tick_rate);
    return snapshots_now != floor((double)subscriber->told.tick * subscriber->rate / publisher->tick_rate);
}

static void write_reset(subscriber *subscriber, buffer *out) {
    forget(subscriber);
    if (subscriber->shadow) shadow_reset(subscriber->shadow);
    if (missed_reset(subscriber)) subscriber->known_step = subscriber->publisher->reset_step;
    size_t begun = wire_begin(out, WIRE_RESET, 1);
    pack_int(out, subscriber->publisher->status.tick);
    frame_end(out, begun);
}

static void write_tunables(subscriber *subscriber, buffer *out) {
    pack_list changed = {0};
    delta_table_collect(&subscriber->publisher->tunables, &subscriber->told.tunables, &changed);
    if (changed.count > 0) wire_write_map(out, WIRE_TUNABLES, &changed);
}

/* Any player could be watching too, in a second window. A game of teams that no person plays has nobody to cheat. */
static bool sees_level_only(const subscriber *subscriber) {
    const publisher *publisher = subscriber->publisher;
    if (subscriber->ship != 0 || subscriber->trusted || publisher->replay) return false;
    if (publisher->secrecy.hides) return true;
    return publisher->secrecy.blips != BLIPS_ALL && (publisher->secrecy.chosen || publisher->player_subscribers > 0);
}

/* The game's, unless a spectator who may look anywhere has chosen its own. */
static orr_camera directed_camera(const subscriber *subscriber) {
    bool has_own = subscriber->camera.fixed || subscriber->camera.follow != 0;
    if (has_own && !sees_level_only(subscriber)) return (orr_camera){0};
    return orr_world_camera(subscriber->publisher->world, subscriber->ship);
}

static bool find_followed(const subscriber *subscriber, orr_camera directed, orr_entity *ship) {
    publisher *publisher = subscriber->publisher;
    if (directed.follow != 0) return orr_world_ship(publisher->world, directed.follow, ship);
    if (subscriber->ship != 0) return orr_world_ship(publisher->world, subscriber->ship, ship);
    if (directed.fixed || subscriber->camera.fixed || sees_level_only(subscriber)) return false;
    return orr_world_ship(publisher->world, subscriber->camera.follow, ship) ||
           orr_world_ship(publisher->world, publisher_lowest_ship(publisher), ship);
}

/* A spectator who may look only where the game points. */
static bool is_held(const subscriber *subscriber, orr_camera directed) {
    return (directed.fixed || directed.follow != 0) && sees_level_only(subscriber);
}

/* Whoever the game points at a ship sees with that ship's eyes. A place lends none. */
static viewer viewer_of(const subscriber *subscriber, orr_camera directed, const orr_entity *ship, orr_box box) {
    if (subscriber->ship != 0 || is_held(subscriber, directed))
        return viewer_of_player(&subscriber->publisher->secrecy, ship, box);
    return (viewer){ship ? ship->id : 0, ship ? ship->ship.team : 0, box, BLIPS_ALL, sees_level_only(subscriber)};
}

/* `ship` is the one followed, or NULL. */
static viewpoint viewpoint_of(const subscriber *subscriber, orr_camera directed, const orr_entity *ship) {
    publisher *publisher = subscriber->publisher;
    orr_point centre = {publisher->width / 2, publisher->height / 2};
    if (directed.fixed) {
        centre = PLACE_OF(&directed);
    } else if (ship) {
        centre = PLACE_OF(ship);
    } else if (subscriber->camera.fixed) {
        centre.x = fmin(fmax(subscriber->camera.x, 0), publisher->width);
        centre.y = fmin(fmax(subscriber->camera.y, 0), publisher->height);
    }
    orr_box box = orr_world_view_box(publisher->world, centre.x, centre.y, subscriber->margin);
    if (ship && subscriber->shadow && !directed.fixed) {
        vec2 ahead = add2(centre, limit2((vec2){ship->vx * FORESIGHT_S, ship->vy * FORESIGHT_S}, FORESIGHT_MAX));
        box = box_joined(box, orr_world_view_box(publisher->world, ahead.x, ahead.y, subscriber->margin));
    }
    return (viewpoint){
        .viewer = viewer_of(subscriber, directed, ship, box),
        .centre = centre,
        .entered_bytes_max = subscriber->ration_bytes / 2,
        .ring_offset = publisher->status.ring_offset,
        .world_width = publisher->width,
        .known_step = subscriber->known_step,
        .viewers = publisher->subscribers,
        .ids = subscriber->ids,
    };
}

static void tell_camera(told *told, const viewpoint *viewpoint, bool fixed, bool held, pack_list *state) {
    if (told->follow != viewpoint->viewer.ship) pack_int(pack_key(state, "follow"), viewpoint->viewer.ship);
    if (told->fixed != fixed) pack_bool(pack_key(state, "fixed"), fixed);
    if (told->held != held) pack_bool(pack_key(state, "held"), held);
    told->held = held;
    told->follow = viewpoint->viewer.ship;
    told->fixed = fixed;
    if (told->follow != 0 && !fixed) return;
    if (told->camera.x == viewpoint->centre.x && told->camera.y == viewpoint->centre.y) return;
    told->camera = viewpoint->centre;
    buffer *out = pack_key(state, "camera");
    pack_array(out, 2);
    pack_real(out, told->camera.x);
    pack_real(out, told->camera.y);
}

static void tell_ring(told *told, const publisher *publisher, pack_list *state) {
    const orr_status *status = &publisher->status;
    double expected =
        told->ring_offset + told->ring_speed * (double)(status->tick - told->ring_tick) / publisher->tick_rate;
    double drift = wire_shortest(expected, status->ring_offset, publisher->width);
    if (told->ring_speed == status->ring_speed && fabs(drift) <= RING_TOLERANCE) return;
    told->ring_tick = status->tick;
    told->ring_offset = status->ring_offset;
    told->ring_speed = status->ring_speed;
    buffer *out = pack_key(state, "ring");
    pack_array(out, 3);
    pack_int(out, told->ring_tick);
    pack_real(out, told->ring_offset);
    pack_real(out, told->ring_speed);
}

static wire_hud hud_of(const orr_entity *ship) {
    return (wire_hud){
        .xp = ship->ship.xp,
        .level = ship->ship.level,
        .level_xp = ship->ship.level_xp,
        .level_cost = ship->ship.level_cost,
        .talents = ship->ship.talents,
        .score = ship->ship.score,
        .deaths = ship->ship.deaths,
        .respawn_tick = ship->ship.alive ? 0 : ship->ship.respawn_tick,
        .magnet_range = ship->ship.magnet_range,
        .picked_up = ship->ship.pickups > 0,
    };
}

static void tell_hud(told *told, const orr_entity *ship, const orr_entity *own, pack_list *scratch, pack_list *state) {
    wire_hud hud = ship ? hud_of(ship) : (wire_hud){0};
    if (own && own != ship) hud.respawn_tick = hud_of(own).respawn_tick;
    if (memcmp(&hud, &told->hud, offsetof(wire_hud, picked_up)) == 0 && hud.picked_up == told->hud.picked_up) return;
    told->hud = hud;
    wire_encode(wire_hud_layout(), &hud, scratch);
    pack_list_as_array(pack_key(state, "hud"), scratch);
}

static void tell_gear(told *told, publisher *publisher, const orr_entity *ship) {
    orr_flight flight;
    orr_flight_rules rules;
    wire_gear gear = {0};
    if (ship && orr_world_flight(publisher->world, ship->id, &flight) &&
        orr_world_flight_rules(publisher->world, ship->id, &rules))
        gear = wire_gear_of(&flight, &rules, publisher->status.tick);
    buffer *packed = &publisher->gear;
    packed->size = 0;
    wire_pack_gear(packed, &gear);
    if (buffer_equal(packed, &told->gear)) return;
    told->gear.size = 0;
    buffer_append(&told->gear, packed->data, packed->size);
    buffer_append(pack_key(&publisher->state, "gear"), packed->data, packed->size);
}

static void tell_pending(told *told, size_t pending, pack_list *state) {
    if (told->pending != pending) pack_uint(pack_key(state, "pending"), pending);
    told->pending = pending;
}

/* What is private to a ship is kept from spectators until the match is a replay. */
static audience audience_of(const subscriber *subscriber, const orr_entity *followed) {
    if (!followed || (subscriber->ship == 0 && !subscriber->publisher->replay)) return (audience){0};
    return (audience){followed->id, followed->ship.team};
}

/* Fills the publisher's scratch lists. */
static void gather_snapshot(subscriber *subscriber, const orr_entity *ship, const viewpoint *viewpoint,
                            orr_camera directed) {
    publisher *publisher = subscriber->publisher;
    told *told = &subscriber->told;
    /* A player who watches another ship keeps its own labels, question and buttons. */
    orr_entity player;
    const orr_entity *own = ship;
    if (subscriber->ship != 0 && ship && ship->id != subscriber->ship)
        own = orr_world_ship(publisher->world, subscriber->ship, &player) ? &player : NULL;
    audience audience = audience_of(subscriber, own);
    effect_filter filter = {&viewpoint->viewer, audience, subscriber->particles, subscriber->known_step,
                            subscriber->ration_bytes / 4};

    interest_update(&told->interest, &publisher->tracks, viewpoint, &publisher->changes);
    effects_collect(publisher->effects, &filter, publisher->step, publisher->status.tick, &publisher->events,
                    &publisher->bursts);
    tell_camera(told, viewpoint, directed.fixed, is_held(subscriber, directed), &publisher->state);
    tell_ring(told, publisher, &publisher->state);
    tell_hud(told, ship, own, &publisher->hud, &publisher->state);
    if (publisher->overview.has_types && !subscriber->shadow) tell_gear(told, publisher, own);
    screen_tell(&told->screen, publisher->world, publisher->status.screen_edits, &publisher->notices, audience,
                &publisher->state);
    if (own && !own->ship.alive)
        screen_tell_death(&told->screen, notices_death(&publisher->notices, own->id), &publisher->state);
    tell_pending(told, publisher->changes.pending, &publisher->state);
    if (subscriber->shadow)
        shadow_tell(subscriber->shadow, publisher->world, &publisher->status, &viewpoint->viewer, &publisher->state);
}

static void write_snapshot(publisher *publisher, uint32_t input_seq, buffer *out) {
    size_t begun = wire_begin(out, WIRE_SNAPSHOT, 9);
    pack_int(out, publisher->status.tick);
    pack_int(out, input_seq);
    pack_list_as_array(out, &publisher->changes.gone);
    pack_list_as_array(out, &publisher->changes.entered);
    pack_list_as_array(out, &publisher->changes.moved);
    pack_list_as_array(out, &publisher->changes.changed);
    pack_list_as_array(out, &publisher->events);
    pack_list_as_array(out, &publisher->bursts);
    pack_list_as_map(out, &publisher->state);
    frame_end(out, begun);
}

void subscriber_write(subscriber *subscriber, uint32_t input_seq, buffer *out) {
    publisher *publisher = subscriber->publisher;
    publisher_prepare(publisher);
    if (missed_reset(subscriber) || (subscriber->shadow && shadow_is_outgrown(subscriber->shadow, publisher->world)))
        write_reset(subscriber, out);
    write_tunables(subscriber, out);
    orr_entity entity;
    orr_camera directed = directed_camera(subscriber);
    const orr_entity *ship = find_followed(subscriber, directed, &entity) ? &entity : NULL;
    viewpoint viewpoint = viewpoint_of(subscriber, directed, ship);
    if (publisher->paused || overview_is_due(&publisher->overview, &subscriber->told.overview))
        overview_write(&publisher->overview, &viewpoint.viewer, &subscriber->told.overview, out);
    gather_snapshot(subscriber, ship, &viewpoint, directed);
    write_snapshot(publisher, input_seq, out);

    subscriber->told.anything = true;
    subscriber->told.tick = publisher->status.tick;
    subscriber->known_step = publisher->step;
    subscriber->camera_moved = false;
    subscriber->written_s = publisher->now_s;
}
