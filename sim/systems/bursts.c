/* Emitters: the particles that an event sets off. They read a config and an event, and never a world. */
#include <string.h>

#include "sim/support/random.h"
#include "sim/tables/emitters.h"

static bool is_set_off(const emitter_type *emitter, const orr_event *event) {
    if (event->type == ORR_EVENT_EMIT) return strcmp(emitter->name, event->name) == 0;
    const orr_schema *schema = orr_event_schema(event->type);
    return schema && strcmp(emitter_events[emitter->event], schema->name) == 0;
}

static bool is_flat(const emitter_type *emitter) {
    return emitter->spread_max == 0 && emitter->elevation == 0 && emitter->elevation_variation == 0;
}

static vec3 lifted(vec2 heading, vec2 elevation) {
    return (vec3){elevation.x * heading.x, elevation.x * heading.y, elevation.y};
}

static bool spans(double low, double high, double angle) {
    return floor((high - angle) / TAU) >= -floor((angle - low) / TAU);
}

/* Drawing the sine evenly covers a band of the sphere evenly; drawing the angle would crowd the poles. */
static vec2 random_elevation(const emitter_type *emitter, uint64_t *random) {
    double low = emitter->elevation - emitter->elevation_variation,
           high = emitter->elevation + emitter->elevation_variation;
    double ends[] = {direction_of(low).y, direction_of(high).y};
    double sine = random_between(random, spans(low, high, -PI / 2) ? -1 : least(ends[0], ends[1]),
                                 spans(low, high, PI / 2) ? 1 : most(ends[0], ends[1]));
    double cosine = sqrt(most(0, 1 - sine * sine));
    return (vec2){direction_of(emitter->elevation).x < 0 ? -cosine : cosine, sine};
}

static vec3 around_axis(const emitter_type *emitter, vec3 axis, uint64_t *random) {
    double cosine = random_between(random, direction_of(least(emitter->spread_max, PI)).x,
                                   direction_of(least(emitter->spread_min, PI)).x);
    vec2 aside = scale2(random_direction(random), sqrt(most(0, 1 - cosine * cosine)));
    vec3 across = unit3(cross3(axis, fabs(axis.z) < 0.9 ? (vec3){0, 0, 1} : (vec3){1, 0, 0}));
    return add3(scale3(axis, cosine), add3(scale3(across, aside.x), scale3(cross3(axis, across), aside.y)));
}

static vec3 launch_direction(const emitter_type *emitter, const orr_event *event, uint64_t *random) {
    if (emitter->spread_max > 0) {
        vec3 axis = unit3((vec3){event->nx, event->ny, event->nz});
        if (!emitter->along_normal || dot3(axis, axis) == 0)
            axis = lifted(direction_of(emitter->angle), direction_of(emitter->elevation));
        return around_axis(emitter, axis, random);
    }
    vec2 heading = direction_of(emitter->angle + random_between(random, -1, 1) * emitter->angle_variation);
    return is_flat(emitter) ? in_plane(heading) : lifted(heading, random_elevation(emitter, random));
}

static orr_particle launch(const emitter_type *emitter, const orr_event *event, uint64_t *random) {
    double speed = random_between(random, emitter->speed_min, emitter->speed_max);
    double size = random_between(random, emitter->size_min, emitter->size_max);
    double life_s = random_between(random, emitter->life_min_s, emitter->life_max_s);
    vec3 velocity = scale3(launch_direction(emitter, event, random), speed);
    return (orr_particle){(float)velocity.x, (float)velocity.y, (float)velocity.z, (float)size, (float)life_s};
}

bool orr_event_burst(const orr_config *config, const orr_event *event, size_t *cursor, uint64_t *random,
                     orr_burst *burst) {
    while (*cursor < config->emitters.count) {
        const emitter_type *emitter = (const emitter_type *)config->emitters.items + (*cursor)++;
        if (emitter->count == 0 || !is_set_off(emitter, event)) continue;
        burst->emitter = emitter->name;
        burst->x = event->x;
        burst->y = event->y;
        burst->z = event->z;
        burst->red = (uint8_t)emitter->color.items[0];
        burst->green = (uint8_t)emitter->color.items[1];
        burst->blue = (uint8_t)emitter->color.items[2];
        burst->alpha = (float)emitter->alpha;
        burst->flat = is_flat(emitter);
        burst->count = (size_t)emitter->count;
        for (size_t i = 0; i < burst->count; i++) burst->particles[i] = launch(emitter, event, random);
        return true;
    }
    return false;
}
