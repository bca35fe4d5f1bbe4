#include "tests/support/world.h"

#include <stdio.h>
#include <string.h>

TestSuite(emitters, .timeout = TIMEOUT_S);

#define BURSTS 40
#define SAMPLES ((size_t)BURSTS * 1000)
#define FLOAT_ERROR 1e-3

typedef struct sample {
    orr_particle particles[SAMPLES];
    bool flat;
} sample;

/* Many particles of speed 100 from an emitter with these "field=value" settings, set off by a hit on a +y face. */
static const sample *launch(const char *fields) {
    char settings[1024] = "emitters.hit.event=none emitters.test.event=hit emitters.test.count=1000 "
                          "emitters.test.speed_min=100 emitters.test.speed_max=100";
    for (const char *field = fields; *field; field += strspn(field, " ")) {
        int length = (int)strcspn(field, " ");
        size_t used = strlen(settings);
        snprintf(settings + used, sizeof settings - used, " emitters.test.%.*s", length, field);
        field += length;
    }
    orr_config *config = config_from_text(settings);
    static sample launched;
    static orr_burst burst;
    uint64_t random = 1;
    for (size_t i = 0; i < BURSTS; i++) {
        size_t cursor = 0;
        cr_assert(orr_event_burst(config, &(orr_event){.type = ORR_EVENT_HIT, .ny = 1}, &cursor, &random, &burst));
        memcpy(&launched.particles[i * 1000], burst.particles, 1000 * sizeof *burst.particles);
    }
    launched.flat = burst.flat;
    orr_config_destroy(config);
    return &launched;
}

static double speed_of(orr_particle particle) {
    return hypotf(hypotf(particle.vx, particle.vy), particle.vz);
}

/* The share of the particles that leave within `angle` of the unit vector (x, y, z). */
static double share_within(const sample *launched, double angle, double x, double y, double z) {
    size_t count = 0;
    for (const orr_particle *p = launched->particles; p < launched->particles + SAMPLES; p++) {
        assert_near(speed_of(*p), 100, FLOAT_ERROR);
        count += (p->vx * x + p->vy * y + p->vz * z) / 100 >= cos(angle);
    }
    return (double)count / SAMPLES;
}

Test(emitters, a_flat_burst_fills_its_arc_evenly_and_has_no_depth) {
    const sample *launched = launch("angle=1 angle_variation=0.5");
    cr_assert(launched->flat);
    for (size_t i = 0; i < SAMPLES; i++) assert_near(launched->particles[i].vz, 0, 0);
    assert_real(share_within(launched, 0.501, cos(1), sin(1), 0), 1);
    assert_near(share_within(launched, 0.125, cos(0.625), sin(0.625), 0), 0.25, 0.01);
}

Test(emitters, a_lifted_particle_leaves_at_its_angle_and_elevation) {
    const sample *launched = launch("angle=2 angle_variation=0 elevation=0.5");
    cr_assert_not(launched->flat);
    assert_near(launched->particles[0].vx, 100 * cos(0.5) * cos(2), FLOAT_ERROR);
    assert_near(launched->particles[0].vy, 100 * cos(0.5) * sin(2), FLOAT_ERROR);
    assert_near(launched->particles[0].vz, 100 * sin(0.5), FLOAT_ERROR);
}

Test(emitters, the_sine_of_the_elevation_is_uniform) {
    assert_near(share_within(launch("elevation_variation=1.5707963"), M_PI / 3, 0, 0, 1), 0.25, 0.01);
    const sample *band = launch("elevation=0.8 elevation_variation=0.4");
    assert_real(share_within(band, M_PI / 2 - 0.399, 0, 0, 1), 1);
    assert_real(share_within(band, M_PI / 2 - 1.201, 0, 0, 1), 0);
    assert_near(share_within(band, M_PI / 2 - 0.8, 0, 0, 1), (sin(1.2) - sin(0.8)) / (sin(1.2) - sin(0.4)), 0.01);
}

Test(emitters, a_cone_stays_within_its_spread_and_covers_it_evenly) {
    const sample *cone = launch("spread_max=0.5 angle=1 elevation=0.3");
    double x = cos(0.3) * cos(1);
    double y = cos(0.3) * sin(1);
    assert_real(share_within(cone, 0.501, x, y, sin(0.3)), 1);
    assert_near(share_within(cone, 0.25, x, y, sin(0.3)), (1 - cos(0.25)) / (1 - cos(0.5)), 0.01);
}

Test(emitters, a_disc_is_square_to_its_axis_and_even_all_round) {
    const sample *disc = launch("spread_min=1.5707963 spread_max=1.5707963");
    for (size_t i = 0; i < SAMPLES; i++) assert_near(disc->particles[i].vx, 0, FLOAT_ERROR);
    for (int i = 0; i < 8; i++) {
        assert_near(share_within(disc, M_PI / 8, 0, cos(i * M_PI / 4), sin(i * M_PI / 4)), 0.125, 0.01);
    }
}

Test(emitters, a_sphere_has_13_4_percent_within_30_degrees_of_a_pole) {
    const sample *sphere = launch("spread_max=3.1415927");
    for (int axis = 0; axis < 3; axis++) {
        double north = share_within(sphere, M_PI / 6, axis == 0, axis == 1, axis == 2);
        double south = share_within(sphere, M_PI / 6, -(axis == 0), -(axis == 1), -(axis == 2));
        assert_near(north + south, 0.134, 0.007);
    }
}

Test(emitters, the_axis_can_be_the_events_surface_normal) {
    assert_real(share_within(launch("spread_max=0.2 along_normal=true"), 0.201, 0, 1, 0), 1);
    assert_real(share_within(launch("spread_max=0.2"), 0.201, 1, 0, 0), 1);
}

Test(emitters, a_minimum_above_the_maximum_is_refused) {
    orr_config *config = config_from_text("emitters.hit.spread_min=1 emitters.hit.spread_max=0.5");
    orr_error error;
    cr_assert_null(orr_world_create(config, &error));
    cr_assert_str_eq(error.field, "emitters.hit.spread_min");
    orr_config_destroy(config);
    stage_refuse(stage_empty(""), "set emitters.hit.spread_min=3");
}

static void assert_within(double value, double min, double max) {
    assert_near(value, (min + max) / 2, (max - min) / 2 + 1e-4);
}

Test(emitters, a_pickup_is_eight_sparks_and_two_flashes) {
    orr_config *config = orr_config_create();
    orr_event pickup = {.type = ORR_EVENT_PICKUP, .x = 3, .y = 4};
    static orr_burst burst;
    for (uint64_t seed = 0; seed < 50; seed++) {
        size_t cursor = 0;
        uint64_t random = seed;
        cr_assert(orr_event_burst(config, &pickup, &cursor, &random, &burst));
        cr_assert(burst.count == 8 && burst.red == 100 && burst.green == 230 && burst.blue == 120);
        cr_assert(burst.alpha == 0.85F && burst.flat && burst.x == 3 && burst.y == 4);
        for (size_t i = 0; i < burst.count; i++) {
            assert_within(speed_of(burst.particles[i]), 55, 105);
            assert_within(burst.particles[i].life_s, 0.10, 0.18);
            assert_within(burst.particles[i].size, 1, 2.2);
        }
        cr_assert(orr_event_burst(config, &pickup, &cursor, &random, &burst));
        cr_assert(burst.count == 2 && burst.red == 200 && burst.green == 255 && burst.blue == 220);
        cr_assert(burst.alpha == 0.6F && burst.particles[0].size == 3 && burst.particles[0].life_s == 0.06F);
        assert_within(speed_of(burst.particles[1]), 30, 60);
        cr_assert_not(orr_event_burst(config, &pickup, &cursor, &random, &burst));
    }
    orr_config_destroy(config);
}

Test(emitters, hits_deaths_breaks_and_compressions_each_have_a_burst) {
    static const orr_event_type types[] = {ORR_EVENT_HIT, ORR_EVENT_DEATH, ORR_EVENT_ASTEROID_BROKEN,
                                           ORR_EVENT_ROID_BROKEN, ORR_EVENT_COMPRESS};
    const orr_config *config = orr_world_config(stage_empty("")->world);
    static orr_burst burst;
    uint64_t random = 0;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        cr_assert(orr_event_burst(config, &(orr_event){.type = types[i]}, &(size_t){0}, &random, &burst));
        cr_assert_str_eq(burst.emitter, orr_event_schema(types[i])->name);
        cr_assert_gt(burst.count, 0);
    }
}

Test(emitters, emit_sets_off_the_named_burst_with_its_depth_counted_once) {
    stage *s = stage_empty("emitters.beacon.count=3");
    stage_do(s, "emit emitter=beacon x=1 y=2 z=300");
    orr_event event = stage_event(s, ORR_EVENT_EMIT, 0);
    static orr_burst burst;
    cr_assert(orr_event_burst(orr_world_config(s->world), &event, &(size_t){0}, &(uint64_t){0}, &burst));
    cr_assert(burst.count == 3 && burst.z == 300 && burst.particles[0].vz == 0);
}

Test(emitters, bursts_and_ripples_never_reach_the_hash) {
    stage *plain = stage_empty("");
    stage *fancy = stage_empty("emitters.hit.count=100 emitters.extra.event=hit asteroids.ripple_life_s=9");
    stage_queue(fancy, "emit emitter=extra; set emitters.death.alpha=0.1");
    stage *both[] = {plain, fancy};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        stage_queue(both[i], "spawn_asteroid x=1000 y=1000; spawn_bullet x=900 y=1000 vx=1200");
        stage_step(both[i], 120);
    }
    assert_int(stage_entity(fancy, ORR_ASTEROID, 1).asteroid.ripple_count, 1);
    cr_assert_eq(stage_hash(plain), stage_hash(fancy));
}
