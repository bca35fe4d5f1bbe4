/* View queries, the ring's index among them, against testing every entity. */
#include <stdlib.h>

#include "tests/sim/plain/geometry.h"
#include "tests/sim/properties/chaos.h"

TestSuite(views_against_plain, .timeout = TIMEOUT_S);

static orr_box random_box(dice *dice, double width, double height) {
    double x = roll_chance(dice, 0.3) ? ROLL_ONE_OF(dice, 0, width) : roll_real(dice, -100, width + 100);
    double y = roll_real(dice, -100, height + 100), half = ROLL_ONE_OF(dice, 0, 10, 10, 100, 800, width / 2, 1e7);
    double half_width = half * roll_real(dice, 0.5, 1), half_height = half * roll_real(dice, 0.5, 1);
    return (orr_box){x - half_width, y - half_height, x + half_width, y + half_height};
}

static size_t compare_view(const stage *s, orr_kind kind, orr_box box, uint64_t seed) {
    size_t slots = orr_world_slots(s->world, kind);
    uint32_t *found = mem_alloc(slots, sizeof *found);
    int *times_found = mem_alloc(slots, sizeof *times_found);
    size_t count = orr_world_view(s->world, kind, box, found);
    for (size_t i = 0; i < count; i++) times_found[found[i]]++;

    double width = orr_config_number(orr_world_config(s->world), "world.width");
    for (size_t slot = 0; slot < slots; slot++) {
        orr_entity entity;
        bool expected = orr_world_entity(s->world, kind, slot, &entity) && plain_in_view(&entity, box, width);
        if (times_found[slot] != expected)
            cr_assert_fail("seed %lu: %s %ld was found %d times", seed, orr_kind_name(kind), entity.id,
                           times_found[slot]);
    }
    free(found);
    free(times_found);
    return count;
}

Test(views_against_plain, every_kind_in_a_changing_world) {
    size_t seen[ORR_KIND_COUNT] = {0};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        dice dice = {seed};
        stage *s = seed % 2 ? chaos_stage(&dice, 0)
                            : stage_default("asteroids.count=600 orbs.cap_floor=1 orbs.cap_fraction=0");
        const orr_config *config = orr_world_config(s->world);
        double width = orr_config_number(config, "world.width"), height = orr_config_number(config, "world.height");
        for (int tick = 0; tick < 200; tick++) {
            chaos_queue(s, &dice, 0.02);
            stage_try(s);
            for (orr_kind kind = ORR_SHIP; orr_kind_name(kind); kind++)
                seen[kind] += compare_view(s, kind, random_box(&dice, width, height), seed);
        }
        stage_destroy(s);
    }
    for (orr_kind kind = ORR_SHIP; orr_kind_name(kind); kind++)
        cr_assert_gt(seen[kind], 500, "%s", orr_kind_name(kind));
}

/* A row of balls, some on the same spot. Chosen ids come before the others, so adding one moves rows. */
static void queue_terrain_edits(stage *s, dice *dice, int tick) {
    for (size_t slot = 0; slot < orr_world_slots(s->world, ORR_TERRAIN); slot++) {
        orr_entity shape;
        if (orr_world_entity(s->world, ORR_TERRAIN, slot, &shape) && roll_chance(dice, tick == 40 ? 1 : 0.01))
            stage_queue(s, "remove kind=terrain id=%ld", shape.id);
    }
    for (int i = 0; i < 50; i++) {
        double x = roll_chance(dice, 0.2) ? 100 : tick * 50 + i;
        stage_queue(s, "add_terrain id=%d x=%g y=500 radius=%g", i % 5 ? 0 : 9000 - tick * 50 - i, x,
                    ROLL_ONE_OF(dice, 1, 1, 1, 300));
    }
}

Test(views_against_plain, terrain_added_in_order_stacked_and_removed) {
    dice dice = {1};
    stage *s = stage_empty("world.width=4000 world.height=1000");
    size_t seen = 0;
    for (int tick = 0; tick < 70; tick++) {
        queue_terrain_edits(s, &dice, tick);
        stage_step(s, 1);
        for (int view = 0; view < 20; view++) seen += compare_view(s, ORR_TERRAIN, random_box(&dice, 4000, 1000), 1);
    }
    cr_assert_gt(seen, 10000);
}

static void queue_ring_edits(stage *s, dice *dice, double width) {
    double clump = ROLL_ONE_OF(dice, 0, width - 0.001, width / 3), spread = ROLL_ONE_OF(dice, 0, 2, width);
    for (int count = (int)ROLL_ONE_OF(dice, 0, 0, 1, 60); count > 0; count--) {
        double x = clump + roll_real(dice, -spread, spread), y = roll_real(dice, 0, 300);
        stage_queue(s, "spawn_roid x=%.17g y=%g radius=%g", x, y, ROLL_ONE_OF(dice, 0.001, 1, 10, 10, 10, 10, 10, 300));
    }
    double share = ROLL_ONE_OF(dice, 0, 0.05, 0.8, 1);
    orr_entity roid;
    for (size_t slot = 0; slot < orr_world_slots(s->world, ORR_ROID); slot++)
        if (orr_world_entity(s->world, ORR_ROID, slot, &roid) && roll_chance(dice, share))
            stage_queue(s, "remove kind=roid id=%ld", roid.id);
}

Test(views_against_plain, the_ring_across_its_seam_empty_clumped_reversed_and_edited) {
    size_t seen = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        dice dice = {seed};
        double width = ROLL_ONE_OF(&dice, 256, 1000, 61500), count = ROLL_ONE_OF(&dice, 0, 1, 300);
        stage *s = stage_empty("world.width=%g ring.count=%g ring.top=100 ring.speed=%g world.intermission_s=999",
                               width, count, ROLL_ONE_OF(&dice, 0, 60, -60, 77777, -100000));
        for (int tick = 0; tick < 12; tick++) {
            for (int query = 0; query < 25; query++)
                seen += compare_view(s, ORR_ROID, random_box(&dice, width, 300), seed);
            queue_ring_edits(s, &dice, width);
            stage_step(s, 1);
        }
        stage_destroy(s);
    }
    cr_assert_gt(seen, 20000);
}
