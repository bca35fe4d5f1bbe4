#include "client/view/cue.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/maths.h"
#include "host/clock.h"
#include "host/player_name.h"

#define LEAD_IN_S 2
#define LEAD_IN_STEPS 8
/* A seek may have to simulate a minute of a heavy match. */
#define PATIENCE_S 120

timeline cue_timeline(const cue *self) {
    const orrc_view *view = self->viewer->view;
    return (timeline){view->playback.first_tick, view->playback.last_tick, view->tick_rate};
}

void cue_look_for_ship(cue *self) {
    const orrc_view *view = self->viewer->view;
    for (size_t i = 0; self->ship && view && i < view->player_count; i++) {
        const orrc_player *player = &view->players[i];
        int64_t id = cue_ship_id(self->ship);
        if (id ? player->ship != id : !player_name_matches(player->name, self->ship)) continue;
        spectator_follow(&self->viewer->spectator, player->ship);
        link_flush(self->viewer->link);
        self->ship = NULL;
    }
}

int64_t cue_ship_id(const char *ship) {
    return ship && !ship[strspn(ship, "0123456789")] ? strtoll(ship, NULL, 10) : 0;
}

/* With a `tick` below 0, any will do. */
static bool has_arrived(cue *self, int64_t tick) {
    const orrc_view *view = self->viewer->view;
    if (!view || tick < 0) return view != NULL;
    if (view->newest_tick != tick || !view->playback.paused || view->pending > 0 || view->files_pending > 0)
        return false;
    cue_look_for_ship(self);
    int64_t ship = self->viewer->spectator.follow;
    return view->follow == ship || !orrc_find_player(view, ship);
}

bool cue_await(cue *self, int64_t tick, orr_error *error) {
    viewer *viewer = self->viewer;
    const link_status *link = link_read(viewer->link);
    for (double until_s = clock_now_s() + PATIENCE_S; clock_now_s() < until_s; link_wait(viewer->link, 0.05)) {
        if (!viewer_update(viewer, clock_now_s())) return FAIL(error, "interrupted");
        if (has_arrived(self, tick)) {
            if (viewer->options.hidden)
                viewer->clock_s = match_time_s(viewer->view); /* What pulses keeps to the log's time. */
            return true;
        }
        if (link->phase == LINK_CLOSED || strcmp(link->problem.code, "unreachable") == 0)
            return FAIL(error, "%s", link->problem.message);
    }
    return FAIL(error, "the replay has not answered for %d s", PATIENCE_S);
}

bool cue_connect(cue *self, orr_error *error) {
    return cue_await(self, -1, error);
}

void cue_step(cue *self, int64_t ticks) {
    orrc_step(link_client(self->viewer->link), ticks);
    link_flush(self->viewer->link);
}

bool cue_go_to(cue *self, int64_t tick, orr_error *error) {
    timeline log = cue_timeline(self);
    int64_t stride = (int64_t)ceil(LEAD_IN_S * log.tick_rate / LEAD_IN_STEPS);
    int64_t at = most_int(tick - stride * LEAD_IN_STEPS, log.first_tick);
    orrc_set_paused(link_client(self->viewer->link), true);
    orrc_seek(link_client(self->viewer->link), at);
    while (cue_await(self, at, error)) {
        if (at == tick) return true;
        stride = least_int(stride, tick - at);
        cue_step(self, stride);
        at += stride;
    }
    return false;
}
