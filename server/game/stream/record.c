/* Dead reckoning. A record is a place and a velocity at a tick, and clients move it on in a straight line. The server
 * keeps the record as they decode it, moves it on with the same function, and renews it only when the result has
 * drifted past the tolerance. So a rock or a bullet is sent once, and a steered ship a few times a second.
 *
 * The status is encoded and compared with the bytes last sent, so a change too small to survive rounding costs nothing.
 */
#include "server/game/stream/record.h"

#include <math.h>

/* The share of the tolerance that a lead may spend; rounding needs the rest. */
#define LEAD_SHARE 0.68
/* In units a tick, each tick. More than this is a bounce or a command, which will not go on. */
#define STEADY_ACCELERATION_MAX 0.5
/* Between sightings further apart than this, no line lasts for two of them. */
#define LEAD_TICKS_MAX 4

static orr_motion motion_of(const orr_entity *entity) {
    if (entity->kind == ORR_ROID) return (orr_motion){.x = entity->roid.ring_x, .y = entity->y};
    orr_motion motion = {entity->x, entity->y, entity->z, entity->vx, entity->vy, entity->vz};
    if (entity->kind == ORR_SHIP) {
        motion.heading = wire_shortest(0, entity->ship.heading, TAU);
        motion.thrust = entity->ship.alive && (entity->ship.input.move_x != 0 || entity->ship.input.move_y != 0);
    } else if (entity->kind == ORR_ASTEROID) {
        motion.qx = entity->asteroid.qx;
        motion.qy = entity->asteroid.qy;
        motion.qz = entity->asteroid.qz;
        motion.qw = entity->asteroid.qw;
        motion.wx = entity->asteroid.wx;
        motion.wy = entity->asteroid.wy;
        motion.wz = entity->asteroid.wz;
    }
    return motion;
}

/* The world states neither a ship's rate of turn nor how fast a magnet moves an orb. The last sighting shows both. */
static void add_observed_rates(orr_motion *motion, const track *track, double elapsed_s) {
    if (track->kind == ORR_SHIP) {
        motion->turn = wire_shortest(track->seen.heading, motion->heading, TAU) / elapsed_s;
    } else if (track->kind == ORR_ORB) {
        motion->vx = (motion->x - track->seen.x) / elapsed_s;
        motion->vy = (motion->y - track->seen.y) / elapsed_s;
    }
}

/* A chord stays near a curve twice as long as a tangent does. Under a steady acceleration `a`, a line that is faster by
 * `lead` is off by a n (n + 1) / 2 - lead n after n ticks; this lead makes the worst of that, on the inside of the
 * curve, `deviation`. */
static orr_motion leading(orr_motion motion, const struct sighting *before, int64_t elapsed_ticks, double tick_s,
                          double deviation) {
    double dvx = (motion.vx - before->vx) / (double)elapsed_ticks;
    double dvy = (motion.vy - before->vy) / (double)elapsed_ticks;
    double acceleration = hypot(dvx, dvy) * tick_s;
    if (acceleration == 0 || acceleration > STEADY_ACCELERATION_MAX) return motion;
    double lead = acceleration / 2 + sqrt(2 * deviation * acceleration);
    if (lead > hypot(motion.vx, motion.vy) * tick_s) return motion; /* It is about to stop, or has. */
    motion.vx += dvx * lead / acceleration;
    motion.vy += dvy * lead / acceleration;
    return motion;
}

static void renew_motion(const tracks *tracks, track *track, orr_motion motion) {
    const orr_wire_layout *layout = &orr_kind_describe(track->kind)->motion;
    wire_encode(layout, &motion, &track->motion_bytes);
    wire_round(layout, &motion);
    track->motion = motion;
    track->motion_tick = tracks->tick;
    track->motion_step = tracks->step;
}

static bool status_differs(tracks *tracks, const track *track, const orr_entity *entity) {
    wire_encode(&orr_kind_describe(track->kind)->status, entity, &tracks->scratch);
    return !buffer_equal(&tracks->scratch.bytes, &track->status_bytes.bytes);
}

static void renew_status(const tracks *tracks, track *track, const orr_entity *entity) {
    wire_encode(&orr_kind_describe(track->kind)->status, entity, &track->status_bytes);
    track->status_step = tracks->step;
}

static void note_sighting(track *track, const orr_entity *entity, const orr_motion *motion, int64_t tick) {
    track->seen = (struct sighting){
        tick, motion->x, motion->y, entity->radius, .vx = motion->vx, .vy = motion->vy, .heading = motion->heading};
    if (entity->kind == ORR_ORB) {
        track->seen.amount = entity->orb.amount;
        track->seen.locked_to = entity->orb.locked_to;
    }
    track->at_rest = motion->vx == 0 && motion->vy == 0 && track->motion.vx == 0 && track->motion.vy == 0;
}

void record_start(tracks *tracks, track *track, const orr_entity *entity) {
    orr_motion motion = motion_of(entity);
    renew_motion(tracks, track, motion);
    renew_status(tracks, track, entity);
    note_sighting(track, entity, &motion, tracks->tick);
}

/* Most of what is watched is orbs, and for those a few comparisons save encoding the status to see if it differs. */
static bool is_unchanged_orb(const struct sighting *seen, const orr_entity *entity) {
    return entity->kind == ORR_ORB && entity->radius == seen->radius && entity->orb.amount == seen->amount &&
           entity->orb.locked_to == seen->locked_to;
}

/* Returns whether it renewed the motion. */
static bool update_motion(const tracks *tracks, track *track, const orr_entity *entity) {
    int64_t elapsed_ticks = tracks->tick - track->seen.tick;
    orr_motion motion = motion_of(entity);
    if (elapsed_ticks > 0) add_observed_rates(&motion, track, (double)elapsed_ticks * tracks->tick_s);

    orr_motion expected =
        wire_extrapolate(&track->motion, (double)(tracks->tick - track->motion_tick) * tracks->tick_s);
    double tolerance = wire_tolerance(track->kind);
    bool moved = !wire_motion_close(&expected, &motion, tolerance);
    if (moved) {
        bool steered = orr_kind_describe(track->kind)->steered;
        bool led = steered && elapsed_ticks > 0 && elapsed_ticks <= LEAD_TICKS_MAX;
        renew_motion(tracks, track,
                     led ? leading(motion, &track->seen, elapsed_ticks, tracks->tick_s, LEAD_SHARE * tolerance)
                         : motion);
    }
    note_sighting(track, entity, &motion, tracks->tick);
    return moved;
}

bool record_update(tracks *tracks, track *track, const orr_entity *entity) {
    bool unchanged = is_unchanged_orb(&track->seen, entity);
    if (unchanged && track->at_rest && entity->x == track->seen.x && entity->y == track->seen.y) {
        track->seen.tick = tracks->tick;
        return false;
    }
    bool moved = update_motion(tracks, track, entity);
    bool changed = !unchanged && status_differs(tracks, track, entity);
    if (changed) renew_status(tracks, track, entity);
    return moved || changed;
}

bool record_matches(tracks *tracks, const track *track, const orr_entity *entity) {
    if (track->kind == ORR_ROID) return true; /* Unlike terrain's, a roid's id is never given to another. */
    orr_motion motion = motion_of(entity);
    return motion.x == track->seen.x && motion.y == track->seen.y && !status_differs(tracks, track, entity);
}
