/* The tunables that every emitter has, and the built-in emitters. */
#pragma once

#include "sim/tables/named.h"

typedef struct emitter_type {
    char name[ORR_NAME_SIZE];
    unsigned event; /* An index into emitter_events. */
    int64_t count;
    color_list color;
    double alpha, size_min, size_max, life_min_s, life_max_s, speed_min, speed_max, spread_min, spread_max;
    double angle, angle_variation, elevation, elevation_variation;
    bool along_normal;
} emitter_type;

/* "none", then the events that can set off a burst. */
extern const char *const emitter_events[];

extern const named_section emitter_section;
