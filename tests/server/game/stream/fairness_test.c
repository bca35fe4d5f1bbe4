/* No client can make the server send more than was asked for, to itself or to others. */
#include "tests/support/rig.h"

TestSuite(fairness, .timeout = TIMEOUT_S, .fini = rig_finish);

static size_t snapshots_while_panning(bool paused) {
    rig *rig = rig_start(stage_empty(""), 0);
    peer *peer = peer_join(rig, (wire_hello){.snapshot_rate = 2}, 0);
    for (int turn = 0; turn < 600; turn++) {
        if (!paused) rig_step(rig);
        publisher_set_playback(rig->publisher, &(wire_playback){.paused = paused});
        publisher_set_time(rig->publisher, turn / 60.0);
        subscriber_set_camera(peer->subscriber, &(wire_camera){.fixed = true, .x = turn});
        if (subscriber_due(peer->subscriber)) peer_receive(rig, peer);
    }
    return peer->received[WIRE_SNAPSHOT];
}

Test(fairness, a_moving_camera_keeps_to_the_snapshot_rate) {
    assert_int(snapshots_while_panning(false), 21);
}

Test(fairness, a_moving_camera_keeps_to_the_snapshot_rate_in_a_paused_room) {
    assert_int(snapshots_while_panning(true), 20);
}

/* Over ten seconds, in which somebody arrives at every tick. */
static size_t overviews_beside_reconnections(bool with_ships) {
    rig *rig = rig_start(stage_default(""), 20);
    peer *bystander = peer_at(rig, 0, 0);
    for (int tick = 0; tick < 600; tick++) {
        if (with_ships) stage_queue(rig->stage, tick % 2 ? "leave ship=200" : "join ship=200");
        rig_step(rig);
        subscriber *visitor = subscriber_create(rig->publisher, &(wire_hello){0}, 0);
        subscriber_welcome(visitor, "main", NULL, "", &rig->frames);
        subscriber_destroy(visitor);
        rig->frames.size = 0;
        peer_receive(rig, bystander);
    }
    return bystander->received[WIRE_OVERVIEW];
}

Test(fairness, a_spectator_who_keeps_reconnecting_sends_the_others_no_overviews) {
    cr_assert_leq(overviews_beside_reconnections(false), 22);
}

Test(fairness, a_player_who_keeps_joining_and_leaving_sends_them_only_a_few) {
    cr_assert_leq(overviews_beside_reconnections(true), 26);
}
