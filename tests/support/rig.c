#include "tests/support/rig.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/sim/plain/dice.h"

static rig the_rig;
static arena memory;

rig *rig_start(stage *stage, size_t bots) {
    the_rig = (rig){.stage = stage, .publisher = publisher_create(stage->world), .bots = bots_create(bots, 1)};
    return &the_rig;
}

void rig_finish(void) {
    arena_free(&memory);
    if (!the_rig.stage) return;
    for (size_t i = 0; i < RIG_PEERS_MAX; i++) peer_leave(&the_rig.peers[i]);
    publisher_destroy(the_rig.publisher);
    bots_destroy(the_rig.bots);
    buffer_free(&the_rig.frames);
    the_rig.stage = NULL;
}

void rig_reset(rig *rig, stage *stage) {
    stage_destroy(rig->stage);
    rig->stage = stage;
    publisher_reset(rig->publisher, stage->world);
}

void rig_step(rig *rig) {
    bot_commands commands = bots_think(rig->bots, rig->stage->world);
    for (size_t i = 0; i < commands.count; i++) stage_queue_command(rig->stage, commands.items[i]);
    stage_try(rig->stage);
    publisher_update(rig->publisher);
}

static void deliver(rig *rig, peer *peer) {
    byte_span frames = {rig->frames.data, rig->frames.size}, body;
    while (frame_next(&frames, &body)) {
        wire_type type;
        orr_error error;
        if (!mirror_receive(peer->mirror, body, &type, &error)) cr_assert_fail("%s", error.message);
        peer->received[type]++;
    }
    peer->last_bytes = rig->frames.size;
    rig->frames.size = 0;
}

peer *peer_join(rig *rig, wire_hello hello, int64_t ship) {
    peer *peer = rig->peers;
    while (peer->subscriber) peer++;
    *peer = (struct peer){subscriber_create(rig->publisher, &hello, ship), mirror_create()};
    subscriber_welcome(peer->subscriber, "main", ship ? "secret" : NULL, "", &rig->frames);
    deliver(rig, peer);
    return peer;
}

peer *peer_at(rig *rig, double x, double y) {
    peer *peer = peer_join(rig, (wire_hello){.ids = true}, 0);
    subscriber_set_camera(peer->subscriber, &(wire_camera){.fixed = true, .x = x, .y = y});
    return peer;
}

void peer_leave(peer *peer) {
    subscriber_destroy(peer->subscriber);
    mirror_destroy(peer->mirror);
    *peer = (struct peer){0};
}

const mirror_state *peer_receive(rig *rig, peer *peer) {
    subscriber_write(peer->subscriber, 0, &rig->frames);
    peer->bytes += rig->frames.size;
    deliver(rig, peer);
    return mirror_read(peer->mirror);
}

size_t peer_check(rig *rig, peer *peer) {
    peer_receive(rig, peer);
    return assert_mirrors(peer->mirror, rig->stage->world);
}

mirror_entity peer_entity(peer *peer, orr_kind kind, int64_t id) {
    mirror_entities entities = mirror_sample(peer->mirror, (double)mirror_read(peer->mirror)->tick);
    for (size_t i = 0; i < entities.count; i++) {
        if (entities.items[i].kind == kind && entities.items[i].id == id) return entities.items[i];
    }
    cr_assert_fail("%s %" PRId64 " is not in view", orr_kind_name(kind), id);
    abort();
}

static void pack_json(buffer *out, const cJSON *node) {
    if (cJSON_IsArray(node)) pack_array(out, (size_t)cJSON_GetArraySize(node));
    if (cJSON_IsObject(node)) pack_map(out, (size_t)cJSON_GetArraySize(node));
    if (cJSON_IsString(node)) pack_text(out, node->valuestring);
    if (cJSON_IsBool(node)) pack_bool(out, cJSON_IsTrue(node));
    if (cJSON_IsNull(node)) pack_nil(out);
    if (cJSON_IsNumber(node)) {
        bool whole = fabs(node->valuedouble) < 1e18 && node->valuedouble == trunc(node->valuedouble);
        whole ? pack_int(out, (int64_t)node->valuedouble) : pack_real(out, node->valuedouble);
    }
    for (const cJSON *child = node->child; child; child = child->next) {
        if (child->string) pack_text(out, child->string);
        pack_json(out, child);
    }
}

byte_span packed(const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';

    cJSON *node = cJSON_Parse(text);
    cr_assert_not_null(node, "not JSON: %s", text);
    buffer out = {0};
    pack_json(&out, node);
    byte_span bytes = {(const uint8_t *)arena_text(&memory, (const char *)out.data, out.size), out.size};
    cJSON_Delete(node);
    buffer_free(&out);
    return bytes;
}

uint32_t draw(uint32_t bound) {
    static dice luck = {1};
    return (uint32_t)((uint64_t)roll_bits(&luck) * bound >> 32);
}
