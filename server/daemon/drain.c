#include "server/daemon/drain.h"

#include "host/clock.h"

#define RESULTS_S 3.0

static bool has_finished(room_handle *room, double elapsed_s) {
    room_summary summary = rooms_summary(room);
    if (summary.intermission) room->results_shown_s += elapsed_s;
    bool deserted = summary.clients == summary.metrics.spectators && summary.arrivals == room->arrivals;
    return deserted || summary.round > room->last_round || room->results_shown_s >= RESULTS_S;
}

bool drain_tend(room_set *rooms, double elapsed_s) {
    if (!rooms->draining) return false;
    wire_error reason = wire_error_new("shutting_down", "the round is over, and the server is shutting down");
    for (size_t i = rooms->open.count; i-- > 0;)
        if (has_finished(rooms->open.items[i], elapsed_s)) rooms_close(rooms->open.items[i], &reason, false);
    return rooms->open.count == 0 || clock_now_s() >= rooms->drain_ends_s;
}
