#include "sim/tables/emitters.h"

#include "base/maths.h"
#include "base/memory.h"

enum { ON_NOTHING, ON_PICKUP, ON_HIT, ON_DEATH, ON_ASTEROID_BROKEN, ON_ROID_BROKEN, ON_COMPRESS };

const char *const emitter_events[] = {
    "none",   "pickup", "hit",      "death",  "asteroid_broken", "roid_broken",   "compress",   "ram",
    "bounce", "merge",  "level_up", "talent", "respawn",         "actor_spawned", "actor_died", "touch",
    "blast",  "bump",   NULL};

/* clang-format off */
#define EMITTER(member, initial_, low, high, ...) \
    FIELD(#member, emitter_type, member, .initial = initial_, RANGE(low, high), .cosmetic = true, .doc = __VA_ARGS__)

static const field emitter_fields[] = { /* name, default, least, most, description */
    EMITTER(event, ON_NOTHING, 0, 0, "The event that sets it off, besides `emit`.", .choices = emitter_events),
    EMITTER(count, 8, 0, ORR_BURST_MAX, "Particles in a burst."),
    EMITTER(color, 0, 0, 255, "Red, green and blue.", .length_min = 3, .length_max = 3),
    EMITTER(alpha, 1, 0, 1, "Opacity at launch."),
    EMITTER(size_min, 1, 0, 1000, "Size of the smallest particle."),
    EMITTER(size_max, 2, 0, 1000, "Size of the largest particle."),
    EMITTER(life_min_s, 0.2, 0, 60, "Life of the briefest particle."),
    EMITTER(life_max_s, 0.5, 0, 60, "Life of the longest-lived particle."),
    EMITTER(speed_min, 50, 0, 1e5, "Speed of the slowest particle, in three dimensions."),
    EMITTER(speed_max, 100, 0, 1e5, "Speed of the fastest particle, in three dimensions."),
    EMITTER(angle, 0, -100, 100, "Direction in the plane, in radians."),
    EMITTER(angle_variation, PI, 0, 100, "How far either side of the angle a particle may leave."),
    EMITTER(elevation, 0, -100, 100, "Direction out of the plane, towards the viewer."),
    EMITTER(elevation_variation, 0, 0, 100, "How far either side of the elevation a particle may leave."),
    EMITTER(spread_min, 0, 0, 3.2, "Least angle from the axis; π at most is used."),
    EMITTER(spread_max, 0, 0, 3.2, "Greatest angle from the axis. Above 0, it replaces both variations."),
    EMITTER(along_normal, false, 0, 1, "Whether the axis is the event's surface normal, where it has one."),
};

/* name, event, count, color, alpha, then the least and the most of size, life, speed and spread */
#define PRESET(...) {__VA_ARGS__, .angle_variation = PI}
static const emitter_type presets[] = {
    PRESET("pickup",          ON_PICKUP,           8, {3, {100, 230, 120}}, 0.85, 1, 2.2,   0.10, 0.18, 55, 105),
    PRESET("pickup_flash",    ON_PICKUP,           2, {3, {200, 255, 220}}, 0.6,  3, 3,     0.06, 0.06, 30, 60),
    PRESET("hit",             ON_HIT,              4, {3, {255, 205, 130}}, 0.9,  1, 2.2,   0.15, 0.35, 90, 240,  0, 0.7,
           .along_normal = true),
    PRESET("death",           ON_DEATH,           48, {3, {255, 140, 80}},  1,    1.5, 4,   0.4, 1.1,   60, 340,  0, PI),
    PRESET("asteroid_broken", ON_ASTEROID_BROKEN, 36, {3, {205, 190, 170}}, 0.9,  2, 5,     0.5, 1.2,   40, 220,  0, PI),
    PRESET("roid_broken",     ON_ROID_BROKEN,      8, {3, {150, 205, 255}}, 0.9,  1, 2.8,   0.25, 0.6,  40, 160,  0, PI),
    PRESET("compress",        ON_COMPRESS,        64, {3, {190, 150, 255}}, 0.9,  1.5, 3.5, 0.6, 1.4,   200, 700, 0, 0.5,
           .angle = -PI / 2),
};
/* clang-format on */

static const emitter_type blank = {.color = {3, {255, 255, 255}}};

NAMED_SECTION(emitter, emitters, EMITTERS_MAX, "Particle bursts, by name.", .cosmetic = true, .blank = &blank,
              .built_ins = presets, .built_in_count = COUNT_OF(presets));
