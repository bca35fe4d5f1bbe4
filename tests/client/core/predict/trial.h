/* A room and its players, joined by a simulated network in virtual time. The world, the stream, the input schedule and
 * the client library are the real ones, so a trial is exact and takes no longer than its arithmetic. */
#pragma once

#include <stdio.h>

#include "client/core/client.h"
#include "server/game/inputs/input_schedule.h"
#include "server/game/stream/stream.h"

#define TRIAL_SEATS_MAX 8
#define LATENCY_MAX_MS 500
#define VOLLEYS_KEPT 256
/* A config with bodies, abilities and effects. */
#define TRIAL_GAME (SOURCE_ROOT "/tests/client/core/predict/game.json")

/* As `orrery-client lag` has them. */
typedef struct line {
    double round_trip_s, jitter_s, loss;
} line;

typedef struct seat seat;
/* Flies by what is drawn. `ship` is the view's. */
typedef orrc_input trial_pilot(const seat *seat, const orrc_view *view, double now_s);
trial_pilot wanderer, miner, duellist, acrobat, fighter, dribbler;

typedef struct delay_pipe {
    buffer packets;
    double last_due_s;
} delay_pipe;

typedef struct tally {
    size_t bytes, twin_bytes, snapshots, frames, frozen_frames;
    size_t checked, corrected, jolted;  /* Snapshots, and those that moved the ship by 0.1, and by 1, or more. */
    size_t balls_checked, balls_jolted; /* The same for a ball, by 1 or more. */
    size_t timed, late;
    size_t bounces, rock_deaths, rock_hits, ship_hits;
    /* Of its own abilities: in its views, and in the server's events. */
    size_t uses_shown, uses_made, strikes_shown, strikes_made, shots_shown, shots_made;
    size_t strikes_seen; /* Of the others'. */
    double step_max;     /* The furthest that the drawn ship moved in a frame. */
    /* Inputs, by the milliseconds from sending one to reading the first snapshot that reflects it. */
    uint32_t latencies[LATENCY_MAX_MS + 1];
} tally;

/* After a snapshot that the predictor has checked. */
void count_ball_correction(tally *tally, const predictor *predictor);
double median_latency_ms(const tally *tally);

struct seat {
    line line;
    trial_pilot *pilot; /* With NULL, it holds `input`. */
    orrc_input input;
    double frame_s, clock_rate;
    bool hidden;  /* It receives, and has no frames. */
    FILE *record; /* For a conformance file. */

    int64_t ship;
    orrc_client *client;
    const orrc_view *view; /* Good only for its numbers, until the next frame. */
    tally tally;
    struct volley {
        int64_t tick;
        size_t shots; /* The most that any frame has shown. */
    } volleys[VOLLEYS_KEPT];
    double next_frame_s;
    delay_pipe up, down;
    subscriber *subscriber;
    subscriber *twin; /* If set, the same ship's stream for another hello, which is only counted. */
    input_queue inputs;
    input_schedule schedule;
    uint32_t seq_applied;
};

/* Walks up to the nearest ball once it rests, and into it or else kicks it. Returns the frames from the drawn touch, or
 * from the press, to the first that shows it moved; 1 if that is the same frame. `frame` takes the seat's next. */
int frames_to_move_ball(seat *seat, bool kick, void (*frame)(void *context), void *context);

/* Steers, takes a view at `now_s`, counts what is in it, and asks the pilot. */
void seat_frame(seat *seat, double now_s, double pilot_s);

typedef struct trial {
    orr_world *world;
    publisher *publisher;
    seat seats[TRIAL_SEATS_MAX];
    size_t seat_count;
    orr_command commands[32];
    size_t command_count;
    bool paused;
    double now_s, next_tick_s;
    unsigned short random[3];
} trial;

/* Settings are pairs of a key and a number, and end with a NULL key. */
typedef struct trial_setting {
    const char *key;
    double value;
} trial_setting;

trial *trial_create(uint16_t seed, const trial_setting *settings);
/* The same in TRIAL_GAME, where those who join have this body. */
trial *trial_create_game(uint16_t seed, const char *body, const trial_setting *settings);
void trial_destroy(trial *self);
/* Its ship joins with the next tick. */
seat *trial_join(trial *self, line line, trial_pilot *pilot, orrc_options options);
/* Drops whatever is on its way, and connects again. */
void trial_reconnect(trial *self, seat *seat);
/* Replaces the world with one that is restored from its state, and has everybody connect again. */
void trial_restart(trial *self);
/* For the next tick, and it must be accepted. */
void trial_command(trial *self, orr_command command);
void trial_pause(trial *self, bool paused);
void trial_run(trial *self, double seconds);
/* Runs to the end of the seat's next frame. */
void trial_frame(trial *self, seat *seat);
