/* A world, its publisher and some clients, joined by buffers instead of sockets. */
#pragma once

#include "client/core/mirror/mirror.h"
#include "server/game/bots/bots.h"
#include "server/game/stream/stream.h"
#include "tests/support/mirrored.h"
#include "tests/support/process.h"
#include "tests/support/world.h"

#define RIG_PEERS_MAX 256

typedef struct peer {
    subscriber *subscriber;
    mirror *mirror;
    size_t bytes, last_bytes; /* Since the welcome; of the last write. */
    size_t received[WIRE_UNKNOWN + 1];
} peer;

typedef struct rig {
    stage *stage;
    publisher *publisher;
    bots *bots;
    peer peers[RIG_PEERS_MAX];
    buffer frames;
} rig;

/* One to a test, which `rig_finish` releases as the suite's .fini. */
rig *rig_start(stage *stage, size_t bots);
void rig_finish(void);
/* Replaces the world, as a seek does. */
void rig_reset(rig *rig, stage *stage);
/* One tick, with the stage's queued commands and the bots'. Commands may be refused. */
void rig_step(rig *rig);

/* Connects and reads the welcome. */
peer *peer_join(rig *rig, wire_hello hello, int64_t ship);
/* A spectator with ids, looking at a point. */
peer *peer_at(rig *rig, double x, double y);
void peer_leave(peer *peer);
/* Has the subscriber write, and the mirror read it. */
const mirror_state *peer_receive(rig *rig, peer *peer);
/* The same, and compares the mirror with the world. Returns how many entities it holds. */
size_t peer_check(rig *rig, peer *peer);
/* At the newest snapshot; fails if there is none. */
mirror_entity peer_entity(peer *peer, orr_kind kind, int64_t id);

/* Msgpack from JSON written with ' for ". It lasts as long as the test. */
byte_span packed(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define BYTES(literal) ((byte_span){(const uint8_t *)(literal), sizeof(literal) - 1})
/* A seeded draw from 0 up to `bound`. */
uint32_t draw(uint32_t bound);
