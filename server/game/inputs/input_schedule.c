#include "server/game/inputs/input_schedule.h"

#include <stdlib.h>

#include "base/maths.h"
#include "base/memory.h"

static void feed(input_schedule *self, const wire_input *input, input_queue *queue) {
    input_queue_feed(queue, input->input);
    self->seq = input->seq;
    self->report.off_stamp |= !input->stamped;
}

static void feed_oldest(input_schedule *self, size_t count, input_queue *queue) {
    if (count == 0) return;
    for (size_t i = 0; i < count; i++) feed(self, &self->held[i], queue);
    self->count -= count;
    memmove(self->held, self->held + count, self->count * sizeof *self->held);
}

/* Within the schedule, `stamped` says that an input still has the tick that its client gave it. */
static void move_to(wire_input *input, int64_t tick) {
    input->stamped &= input->tick == tick;
    input->tick = tick;
}

void input_schedule_add(input_schedule *self, const wire_input *input, int64_t tick, int64_t ahead_max,
                        input_queue *queue) {
    wire_input added = *input;
    if (input->stamped) {
        self->report.has_lead = true;
        self->report.lead = input->tick - tick;
        self->report.heard = input->seq;
    }
    move_to(&added, input->stamped ? most_int(tick, least_int(input->tick, tick + ahead_max)) : tick);
    for (size_t i = self->count; i-- > 0 && self->held[i].tick > added.tick;) move_to(&self->held[i], added.tick);
    if (added.tick == tick) {
        feed_oldest(self, self->count, queue);
        feed(self, &added, queue);
        return;
    }
    if (self->count == INPUT_SCHEDULE_MAX) {
        move_to(&self->held[0], tick);
        feed_oldest(self, 1, queue);
    }
    self->held = mem_grow(self->held, &self->capacity, self->count + 1, sizeof *self->held);
    self->held[self->count++] = added;
}

void input_schedule_feed(input_schedule *self, int64_t tick, input_queue *queue) {
    size_t due = 0;
    while (due < self->count && self->held[due].tick <= tick) due++;
    feed_oldest(self, due, queue);
}

wire_input_report input_schedule_report(input_schedule *self, const input_queue *queue) {
    wire_input_report report = self->report;
    report.held = queue->latest;
    self->report = (wire_input_report){0};
    return report;
}

void input_schedule_clear(input_schedule *self) {
    free(self->held);
    *self = (input_schedule){.seq = self->seq};
}
