/* The prediction of a ball, in virtual time and against a real server. */
#include <stdlib.h>

#include "tests/bench/predict.h"
#include "tests/client/core/predict/remote.h"

#define SERVED_S 30

static void report(const char *where, int touch_frames, int kick_frames, const tally *sum) {
    char name[100];
    snprintf(name, sizeof name, "from a drawn touch to a moved ball%s", where);
    row(name, touch_frames, "frames", "at most 2", touch_frames <= 2);
    snprintf(name, sizeof name, "from a kick to a moved ball%s", where);
    row(name, kick_frames, "frames", "at most 2", kick_frames <= 2);
    double share = percent(sum->balls_jolted, sum->balls_checked);
    snprintf(name, sizeof name, "corrections of a dribbled ball by 1 unit or more%s", where);
    row(name, share, "%", "at most 1%", sum->balls_checked > 0 && share <= 1);
    fprintf(stderr, "ball%s: %zu snapshots, %zu of %zu inputs late\n", where, sum->balls_checked, sum->late,
            sum->timed);
}

static void take_trial_frame(void *room) {
    trial_frame(room, ((trial *)room)->seats);
}

static trial *pitch(uint16_t seed, const trial_setting *settings) {
    trial *room = trial_create_game(seed, "striker", settings);
    room->now_s = room->next_tick_s = 100.0 * seed;
    trial_join(room, far, NULL, (orrc_options){0});
    orr_command place = orr_command_new(ORR_CMD_PLACE_SHIP), ball = orr_command_new(ORR_CMD_SPAWN_ACTOR);
    place.ship = 1;
    place.place_ship.x = place.place_ship.y = 500;
    snprintf(ball.spawn_actor.type, sizeof ball.spawn_actor.type, "ball");
    ball.spawn_actor.x = ball.spawn_actor.y = 600 + seed;
    trial_command(room, place);
    trial_command(room, ball);
    trial_run(room, 2);
    return room;
}

/* The frames are the worst of all the seeds. */
void measure_ball(void) {
    int frames[2] = {0};
    tally sum = {0};
    for (uint16_t seed = 1; seed <= 10; seed++) {
        for (int kick = 0; kick < 2; kick++) {
            trial *room = pitch(seed, SETTINGS(NO_TERRAIN));
            frames[kick] = (int)most_int(frames[kick], frames_to_move_ball(room->seats, kick, take_trial_frame, room));
            trial_destroy(room);
        }
        trial *room = pitch(seed, NULL);
        room->seats->tally = sum;
        room->seats->pilot = dribbler;
        trial_run(room, 60);
        sum = room->seats->tally;
        trial_destroy(room);
    }
    report("", frames[0], frames[1], &sum);
}

static void take_remote_frame(void *remote) {
    remotes_run(remote, 1, 0.001);
}

void measure_served_ball(const char *address) {
    remote one;
    remote_open(&one, address, "");
    remotes_run(&one, 1, 3);
    if (!one.seat.view || !one.seat.view->predicted) {
        fprintf(stderr, "no game at %s: %s\n", address, link_read(one.link)->problem.message);
        exit(2);
    }
    int touch_frames = frames_to_move_ball(&one.seat, false, take_remote_frame, &one);
    remotes_run(&one, 1, 0.5);
    int kick_frames = frames_to_move_ball(&one.seat, true, take_remote_frame, &one);
    one.seat.tally = (tally){0};
    one.seat.pilot = dribbler;
    remotes_run(&one, 1, SERVED_S);
    report(", over sockets", touch_frames, kick_frames, &one.seat.tally);
    remote_close(&one);
}
