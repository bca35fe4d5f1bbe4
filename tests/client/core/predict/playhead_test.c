#include <criterion/criterion.h>

#include "base/maths.h"
#include "base/noise.h"
#include "client/core/predict/playhead.h"

TestSuite(playhead, .timeout = TIMEOUT_S);

/* A room at 60 ticks a second, seen through a connection that keeps its order. */
typedef struct trial {
    double frames_per_s, delay_s, jitter_s;
    int64_t ticks_per_snapshot;
    double stall_at_s, stall_s;
    double measured_from_s;
} trial;

typedef struct verdict {
    double pace_error_max, behind_max_s;
    int extrapolated_frames;
} verdict;

static double arrival_s(const trial *trial, int64_t tick) {
    double due_s = (double)tick / 60 + trial->delay_s + trial->jitter_s * noise(7, (size_t)tick);
    return due_s >= trial->stall_at_s ? fmax(due_s, trial->stall_at_s + trial->stall_s) : due_s;
}

static verdict measure(trial trial) {
    playhead playhead = {0};
    playhead_set_pace(&playhead, 60);
    playhead_note_snapshot(&playhead, 0, arrival_s(&trial, 0));
    verdict verdict = {0};
    for (int frame = 0; frame < 30 * trial.frames_per_s; frame++) {
        double now_s = arrival_s(&trial, 0) + frame / trial.frames_per_s, before = playhead.tick;
        while (arrival_s(&trial, playhead.newest_tick + trial.ticks_per_snapshot) <= now_s) {
            int64_t next = playhead.newest_tick + trial.ticks_per_snapshot;
            playhead_note_snapshot(&playhead, next, fmax(arrival_s(&trial, next), now_s - 1 / trial.frames_per_s));
        }
        playhead_advance(&playhead, 60, now_s);
        cr_assert_geq(playhead.tick, before);
        cr_assert_leq(playhead.tick, (double)playhead.newest_tick + 6.001);
        if (now_s < trial.measured_from_s) continue;
        double pace = (playhead.tick - before) * trial.frames_per_s / 60;
        verdict.pace_error_max = fmax(verdict.pace_error_max, fabs(pace - 1));
        verdict.behind_max_s = fmax(verdict.behind_max_s, now_s - trial.delay_s - playhead.tick / 60);
        verdict.extrapolated_frames += playhead.tick > (double)playhead.newest_tick;
    }
    return verdict;
}

Test(playhead, a_steady_connection_is_drawn_about_a_tick_behind_at_any_refresh_rate) {
    const double rates[] = {30, 59.94, 60, 75, 144, 240};
    for (size_t i = 0; i < 6; i++) {
        verdict verdict = measure((trial){rates[i], 0.001, 0, 1, .measured_from_s = 3});
        cr_assert_lt(verdict.pace_error_max, 0.04, "at %g Hz", rates[i]);
        cr_assert_lt(verdict.behind_max_s, 0.027, "at %g Hz", rates[i]);
    }
}

Test(playhead, delay_and_jitter_leave_the_pace_even_and_the_picture_interpolated) {
    const double rates[] = {30, 60, 144};
    for (size_t i = 0; i < 3; i++) {
        verdict verdict = measure((trial){rates[i], 0.1, 0.1, 1, .measured_from_s = 3});
        cr_assert_lt(verdict.pace_error_max, 0.05, "at %g Hz", rates[i]);
        cr_assert_lt(verdict.behind_max_s, 0.13);
        cr_assert_lt(verdict.extrapolated_frames, rates[i] * 27 / 100);
    }
}

Test(playhead, few_snapshots_are_still_drawn_evenly) {
    verdict verdict = measure((trial){60, 0.02, 0.01, 12, .measured_from_s = 5});
    cr_assert_lt(verdict.pace_error_max, 0.05);
    cr_assert_lt(verdict.extrapolated_frames, 60 * 25 / 100);
}

Test(playhead, it_waits_through_a_stall_and_then_catches_up) {
    verdict verdict = measure((trial){60, 0.02, 0, 1, .stall_at_s = 5, .stall_s = 2, .measured_from_s = 15});
    cr_assert_lt(verdict.behind_max_s, 0.027);
    cr_assert_lt(verdict.pace_error_max, 0.04);
}

Test(playhead, a_pause_rests_on_the_newest_tick_and_a_new_speed_takes_over_from_there) {
    playhead playhead = {0};
    playhead_set_pace(&playhead, 0);
    for (int tick = 50; tick <= 60; tick++) playhead_note_snapshot(&playhead, tick, 0);
    cr_assert_eq(playhead_advance(&playhead, 60, 0), 60);
    playhead_set_pace(&playhead, 240);
    for (int frame = 1; frame <= 120; frame++) {
        double before = playhead.tick;
        playhead_note_snapshot(&playhead, 60 + 4 * frame, frame / 60.0);
        cr_assert_float_eq(playhead_advance(&playhead, 60, frame / 60.0) - before, 4, 0.25);
    }
}
