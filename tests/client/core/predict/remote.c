#include "tests/client/core/predict/remote.h"

#include <stdlib.h>
#include <unistd.h>

#include "host/clock.h"

#define FRAME_S (1 / 60.5)

void remote_open(remote *self, const char *address_text, const char *room) {
    link_options options = {.hello = {.predict = true, .ids = true}, .reconnect = true};
    orr_error error;
    snprintf(options.hello.room, sizeof options.hello.room, "%s", room);
    bool parsed = address_parse(address_text, 0, &options.address, &error);
    *self = (remote){.link = parsed ? link_open(&options, &error) : NULL};
    if (!self->link) {
        fprintf(stderr, "remote: %s\n", error.message);
        abort();
    }
    self->seat.client = link_client(self->link);
}

void remote_close(remote *self) {
    link_close(self->link);
    *self = (remote){0};
}

static void receive(remote *self) {
    const predictor *predictor = &self->seat.client->predictor;
    tally *tally = &self->seat.tally;
    uint64_t checked = predictor->snapshots_checked, timed = predictor->inputs_timed, late = predictor->inputs_late;
    for (wire_type type; link_next(self->link, &type); checked = predictor->snapshots_checked) {
        tally->checked += predictor->snapshots_checked - checked;
        if (predictor->snapshots_checked > checked) count_ball_correction(tally, predictor);
        tally->corrected += predictor->snapshots_checked > checked && predictor->correction >= 0.1;
    }
    tally->timed += predictor->inputs_timed - timed;
    tally->late += predictor->inputs_late - late;
}

static void count_hits(seat *seat) {
    for (size_t i = 0; seat->view && i < seat->view->event_count; i++) {
        const orrc_event *event = &seat->view->events[i];
        seat->tally.ship_hits += strcmp(event->name, "hit") == 0 &&
                                 orrc_event_number(event, "shooter") == (double)seat->ship &&
                                 strcmp(orrc_event_text(event, "part"), "ship") == 0;
    }
}

void remotes_frame(remote *remotes, size_t count) {
    for (remote *one = remotes; one < remotes + count; one++) {
        receive(one);
        one->seat.ship = one->seat.client->ship;
        seat_frame(&one->seat, clock_now_s(), clock_now_s() + 7.3 * (double)(one - remotes));
        count_hits(&one->seat);
        link_flush(one->link);
    }
}

void remotes_run(remote *remotes, size_t count, double seconds) {
    for (double end_s = clock_now_s() + seconds; clock_now_s() < end_s;) {
        double next_s = clock_now_s() + FRAME_S;
        remotes_frame(remotes, count);
        usleep((useconds_t)(1e6 * most(0, next_s - clock_now_s())));
    }
}
