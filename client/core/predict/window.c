#include "client/core/predict/window.h"

#include <assert.h>
#include <string.h>

#include "base/maths.h"
#include "base/validation.h"

#define SAMPLES_MIN 4

static void drop_oldest(window *self) {
    size_t place = 0;
    while (place + 1 < self->count && self->sorted[place] != self->samples[0].value) place++;
    self->count--;
    memmove(self->sorted + place, self->sorted + place + 1, (self->count - place) * sizeof *self->sorted);
    memmove(self->samples, self->samples + 1, self->count * sizeof *self->samples);
}

static void validate(const window *self) {
    for (size_t i = 0; i < self->count; i++) {
        size_t place = 0;
        while (place < self->count && self->sorted[place] != self->samples[i].value) place++;
        assert(place < self->count && (i == 0 || self->sorted[i - 1] <= self->sorted[i]));
    }
}

void window_add(window *self, double at_s, double value, double memory_s) {
    while (self->count == WINDOW_SAMPLES_MAX || (self->count >= SAMPLES_MIN && self->samples[0].at_s < at_s - memory_s))
        drop_oldest(self);
    size_t place = self->count;
    for (; place > 0 && self->sorted[place - 1] > value; place--) self->sorted[place] = self->sorted[place - 1];
    self->sorted[place] = value;
    self->samples[self->count++] = (struct window_sample){at_s, value};
    if (VALIDATING && validation_due((int64_t)self->added++, self->count * self->count)) validate(self);
}

double window_rise(const window *self) {
    size_t half = self->count / 2;
    double sum = 0;
    for (size_t i = 0; i < half; i++) sum += self->samples[self->count - half + i].value - self->samples[i].value;
    return half > 0 ? sum / (double)half : 0;
}

double window_percentile(const window *self, double share) {
    assert(self->count > 0 && share < 1);
    return self->sorted[(size_t)(share * (double)self->count)];
}

double window_recent_least(const window *self, double span_s) {
    assert(self->count > 0);
    const struct window_sample *newest = &self->samples[self->count - 1];
    double lowest = newest->value;
    for (size_t i = self->count; i-- > 0 && self->samples[i].at_s >= newest->at_s - span_s;)
        lowest = least(lowest, self->samples[i].value);
    return lowest;
}
