/* Whatever a client does, its mirror equals the server's view at every snapshot. */
#include "tests/support/rig.h"

enum { FEW = 6, CROWD = 48 };

TestSuite(sync, .timeout = TIMEOUT_S, .fini = rig_finish);

typedef struct tally {
    size_t snapshots, kinds[ORR_KIND_COUNT];
} tally;

static void join_at_random(rig *rig) {
    static const double rates[] = {0, 0, 0, 30, 20, 7};
    wire_hello hello = {.ids = true, .particles = draw(2), .snapshot_rate = rates[draw(COUNT_OF(rates))]};
    peer_join(rig, hello, draw(2) ? 0 : 1 + draw(8));
}

static void move_camera_at_random(peer *peer) {
    const mirror_state *state = mirror_read(peer->mirror);
    wire_camera camera = {
        .fixed = draw(2),
        .follow = draw(10),
        .x = (double)draw((uint32_t)state->width + 2000) - 1000,
        .y = draw(2) ? 300 : draw((uint32_t)state->height),
    };
    subscriber_set_camera(peer->subscriber, &camera);
}

static void direct_at_random(rig *rig) {
    static const char *const commands[] = {
        "compress",
        "magnet ship=1",
        "hurt ship=2 amount=1000",
        "give_xp ship=3 amount=400",
        "leave ship=4",
        "clear_orbs",
        "clear_walls",
        "set ring.speed=-450",
        "set ring.speed=61.3",
        "set world.view_width=2100",
        "set ship.radius=20",
        "place_ship ship=1 x=20 y=420",
        "seal_arena x=1500 y=900 half=800",
        "remove kind=terrain id=5; add_terrain id=5 x=900 y=900 verts=0,0/90,0/0,70",
        "remove kind=terrain id=5; add_terrain id=5 x=900 y=900 verts=0,0/40,0/0,70",
        "spawn_bullet x=0 y=900 vx=100000 vz=30",
        "set actors.a.move=chase; spawn_actor type=a x=1500 y=900 hp=900; spawn_actor type=a x=3000 y=2000 team=1",
        "add_zone name=z x=2000 y=1500 hx=1500 hy=1000 visible=true",
        "add_zone name=hidden x=1500 y=900 radius=900",
        "spawn_roid x=1 y=300 radius=30 talent=true",
    };
    stage_queue(rig->stage, "%s", commands[draw(COUNT_OF(commands))]);
}

/* Clients come and go, move their cameras, and stall for up to three seconds. */
static tally play_among(size_t peers, rig *rig, int ticks) {
    tally tally = {0};
    uint32_t stalled[RIG_PEERS_MAX] = {0};
    for (int tick = 0; tick < ticks; tick++) {
        if (draw(25) == 0) direct_at_random(rig);
        rig_step(rig);
        for (size_t i = 0; i < peers; i++) {
            peer *peer = &rig->peers[i];
            if (!peer->subscriber && draw(20) == 0) join_at_random(rig);
            if (peer->subscriber && draw(400) == 0) peer_leave(peer);
            if (!peer->subscriber) continue;
            if (draw(60) == 0) move_camera_at_random(peer);
            if (draw(200) == 0) stalled[i] = draw(180);
            if (stalled[i] > 0) stalled[i]--;
            if (stalled[i] > 0 || draw(10) == 0 || !subscriber_due(peer->subscriber)) continue;

            peer_check(rig, peer);
            mirror_entities entities = mirror_sample(peer->mirror, (double)orr_world_tick(rig->stage->world));
            for (size_t e = 0; e < entities.count; e++) tally.kinds[entities.items[e].kind]++;
            tally.snapshots++;
        }
    }
    return tally;
}

static tally play(rig *rig, int ticks) {
    return play_among(FEW, rig, ticks);
}

Test(sync, through_a_match_with_every_kind_of_entity) {
    tally tally = play(rig_start(stage_default("ship.pvp=true"), 8), 2000);
    cr_assert_gt(tally.snapshots, 3000);
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++)
        cr_assert_gt(tally.kinds[kind], 500, "%s", orr_kind_name(kind));
}

Test(sync, in_a_crowd_whose_views_overlap) {
    stage *close = stage_default("ship.pvp=true world.width=4000 world.height=3000 ring.count=100 world.time_limit_s=6 "
                                 "world.intermission_s=0.5");
    tally tally = play_among(CROWD, rig_start(close, 16), 600);
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++)
        cr_assert_gt(tally.kinds[kind], 500, "%s", orr_kind_name(kind));
}

Test(sync, in_a_crowd_in_the_largest_world) {
    stage *large = stage_default("world.width=1000000 world.height=1000000 ring.count=0 asteroids.count=0");
    for (int i = 0; i < 300; i++)
        stage_queue(large, "spawn_orb x=%u y=%u vx=%u radius=%u", draw(3000), draw(2000), draw(3000), draw(20));
    rig *rig = rig_start(large, 0);
    for (size_t i = 0; i < CROWD; i++) peer_at(rig, draw(3000), draw(2000));
    size_t held = 0;
    for (int tick = 0; tick < 30; tick++) {
        rig_step(rig);
        for (size_t i = 0; i < CROWD; i++) held += peer_check(rig, &rig->peers[i]);
    }
    cr_assert_gt(held, 20000);
}

Test(sync, across_rounds) {
    rig *rig = rig_start(stage_default("world.time_limit_s=2 world.intermission_s=0.5"), 8);
    cr_assert_gt(play(rig, 700).snapshots, 500);
    cr_assert_geq(stage_status(rig->stage).round, 5);
}

Test(sync, in_a_world_smaller_than_the_view_at_another_tick_rate) {
    stage *small = stage_default("world.width=1400 world.height=1000 world.tick_rate=23 terrain.pieces=4 "
                                 "terrain.floaters=4 asteroids.count=8 ring.count=300 ring.speed=700");
    cr_assert_gt(play(rig_start(small, 8), 600).kinds[ORR_ROID], 10000);
}

Test(sync, in_the_largest_world) {
    stage *large = stage_default("world.width=1000000 world.height=1000000 ring.count=20000");
    cr_assert_gt(play(rig_start(large, 8), 200).kinds[ORR_ROID], 100);
}

Test(sync, across_seeks_backwards) {
    rig *rig = rig_start(stage_default(""), 8);
    for (int seek = 0; seek < 8; seek++) {
        play(rig, 40);
        stage *earlier = stage_copy(rig->stage);
        play(rig, 40);
        rig_reset(rig, earlier);
        for (size_t i = 0; i < FEW; i += 2) {
            if (rig->peers[i].subscriber) peer_check(rig, &rig->peers[i]);
        }
    }
    size_t resets = 0;
    for (size_t i = 0; i < FEW; i++) resets += rig->peers[i].received[WIRE_RESET];
    cr_assert_gt(resets, 4);
}

/* A new default world whose tick and id counters stand at `count`. */
static stage *aged(int64_t count) {
    stage *young = stage_default("");
    orr_state *state = orr_world_save(young->world);
    orr_error error;
    for (size_t i = 0; orr_state_schema(i); i++) {
        const orr_schema *table = orr_state_schema(i);
        const orr_field *field = orr_schema_find(table, i == 0 ? "tick" : "next_id");
        if (!field || orr_state_get(state, table, 0, field).integer > count) continue;
        cr_assert(orr_state_set(state, table, 0, field, (orr_value){ORR_INT, .integer = count}, &error));
    }
    orr_world *world = orr_world_restore(orr_world_config(young->world), state, &error);
    orr_state_destroy(state);
    cr_assert_not_null(world, "%s", error.message);
    return stage_of(world);
}

Test(sync, as_ticks_and_ids_pass_16_31_and_32_bits) {
    static const int bits[] = {16, 31, 32, 52};
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        int64_t boundary = INT64_C(1) << bits[i];
        rig *rig = rig_start(aged(boundary - 30), 8);
        cr_assert_gt(play(rig, 400).snapshots, 300);
        cr_assert_gt(stage_do(rig->stage, "spawn_bullet x=5 y=5"), boundary);
        rig_finish();
    }
}

static size_t bytes_per_snapshot(stage *stage) {
    rig *rig = rig_start(stage, 0);
    stage_queue(stage, "join ship=1; place_ship ship=1 x=3000 y=2000; input ship=1 fire=true; new_round");
    peer *peer = peer_join(rig, (wire_hello){0}, 1);
    for (int tick = 0; tick < 300; tick++) {
        stage_queue(stage, "spawn_bullet x=3000 y=2000 vy=900; place_ship ship=1 x=3000 y=2000");
        rig_step(rig);
        peer_receive(rig, peer);
    }
    size_t bytes = peer->bytes / 300;
    rig_finish();
    return bytes;
}

Test(sync, an_old_room_costs_only_its_longer_ticks) {
    size_t young = bytes_per_snapshot(aged(0)), old = bytes_per_snapshot(aged(INT64_C(1) << 40));
    /* One tick in every snapshot, and some in ripples. A long id for each new bullet would add as much again. */
    cr_assert_leq(old, young + 12, "%zu bytes against %zu", old, young);
}
