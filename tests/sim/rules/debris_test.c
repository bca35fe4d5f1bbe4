#include "tests/support/world.h"

TestSuite(debris, .timeout = TIMEOUT_S);

static stage *wreck(const char *settings) {
    stage *s = stage_empty("%s", settings);
    stage_add_ship(s, 1000, 1000);
    stage_do(s, "hurt ship=1 amount=100; leave ship=1");
    return s;
}

/* Drops a bullet on a chunk from above. */
static void shoot(stage *s, int64_t id) {
    orr_entity chunk = stage_entity(s, ORR_DEBRIS, id);
    stage_do(s, "spawn_bullet x=%.17g y=%.17g z=%.17g vz=-100000", chunk.x, chunk.y, chunk.z + 20);
}

Test(debris, eight_chunks_fly_out_from_a_dead_ship) {
    stage *s = wreck("");
    assert_int(stage_count(s, ORR_DEBRIS), 8);
    const orr_entity *early = stage_entities(s, ORR_DEBRIS);
    stage_step(s, 60);
    const orr_entity *late = stage_entities(s, ORR_DEBRIS);
    for (int i = 0; i < 8; i++) {
        double early_distance = hypot(early[i].x - 1000, early[i].y - 1000);
        cr_assert_lt(early_distance, 20);
        cr_assert_gt(hypot(late[i].x - 1000, late[i].y - 1000), early_distance);
    }
}

Test(debris, chunks_last_six_seconds) {
    stage *s = wreck("");
    stage_step(s, 358);
    assert_int(stage_count(s, ORR_DEBRIS), 8);
    stage_step(s, 2);
    assert_int(stage_count(s, ORR_DEBRIS), 0);
}

Test(debris, a_chunk_takes_a_bullet_and_is_destroyed) {
    stage *s = wreck("debris.per_death=1");
    shoot(s, 1);
    cr_assert_eq(stage_event(s, ORR_EVENT_HIT, 0).part, ORR_DEBRIS);
    assert_int(stage_count(s, ORR_DEBRIS) + stage_count(s, ORR_BULLET), 0);
}

Test(debris, a_tougher_chunk_takes_more_bullets) {
    stage *s = wreck("debris.per_death=1 debris.hp=20");
    shoot(s, 1);
    cr_assert(stage_has(s, ORR_DEBRIS, 1));
    shoot(s, 1);
    cr_assert_not(stage_has(s, ORR_DEBRIS, 1));
}

Test(debris, a_full_pool_reuses_its_oldest) {
    stage *s = wreck("debris.capacity=10");
    stage_do(s, "join ship=1; hurt ship=1 amount=100");
    assert_int(stage_count(s, ORR_DEBRIS), 10);
    assert_int(stage_entities(s, ORR_DEBRIS)[0].id, 7);
}

Test(debris, a_pool_of_none_makes_none) {
    assert_int(stage_count(wreck("debris.capacity=0"), ORR_DEBRIS), 0);
}
