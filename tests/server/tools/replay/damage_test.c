#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "proto/log/encode.h"
#include "tests/server/tools/replay/recording.h"

TestSuite(damage, .timeout = TIMEOUT_S);

enum { BLOCKS_MAX = 32 };

static const char *small_log(int64_t unrecorded_ticks) {
    return record("small.orrlog",
                  (recording){.ticks = 20, .unrecorded_ticks = unrecorded_ticks, .keyframe_interval = 12});
}

static const char *save(buffer *bytes) {
    const char *path = temp_file_bytes("changed.orrlog", bytes->data, bytes->size);
    buffer_free(bytes);
    return path;
}

static void check_every_cut(int64_t first_tick) {
    const char *path = small_log(first_tick);
    replay_block blocks[BLOCKS_MAX];
    size_t whole = list_blocks(path, blocks, BLOCKS_MAX);
    for (uint64_t size = blocks[whole - 1].next_offset; size-- > 0;) {
        cr_assert_eq(truncate(path, (off_t)size), 0);
        bool lost_a_block = whole > 0 && blocks[whole - 1].next_offset > size;
        whole -= lost_a_block;
        orr_error error;
        bool empty;
        replay_log *log = replay_log_open(path, REPLAY_INTACT, &empty, &error);
        if (whole == 0) {
            cr_assert(!log && empty, "cut at %" PRIu64, size);
            assert_contains(error.message, size ? "cut short inside its header" : "the file is empty");
            continue;
        }
        cr_assert_not_null(log, "cut at %" PRIu64 ": %s", size, error.message);
        cr_assert(!log->finished);
        cr_assert_eq(log->last_tick, blocks[whole - 1].header.tick + blocks[whole - 1].header.ticks);
        cr_assert_eq(log->end_offset, blocks[whole - 1].next_offset);
        replay_log_close(log);
        /* Every cut within one block leaves the same blocks, so the program sees each end of that range. */
        if (!lost_a_block && size != blocks[whole - 1].next_offset) continue;
        assert_contains(EXPECT(0, ORRERY, "replay", path).out, "unfinished");
        assert_contains(EXPECT(2, ORRERY, "replay", "--strict", path).err, "unfinished");
    }
}

Test(damage, a_log_cut_at_any_byte_plays_its_whole_blocks) {
    check_every_cut(0);
}

Test(damage, so_does_one_that_opens_with_a_keyframe) {
    check_every_cut(7);
}

static bool is_framing(size_t at, const replay_block *blocks, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (at >= blocks[i].offset && at < blocks[i].offset + ORRLOG_BLOCK_HEADER_SIZE) return true;
    return at < ORRLOG_PREAMBLE_SIZE;
}

/* Every bit of the framing, where each has its own meaning, and one bit in every byte of the bodies. */
Test(damage, a_flipped_bit_in_any_byte_is_damage_at_an_offset_that_covers_it) {
    const char *path = small_log(0);
    replay_block blocks[BLOCKS_MAX];
    size_t count = list_blocks(path, blocks, BLOCKS_MAX);
    buffer bytes = bytes_of(path);
    int file = open(path, O_WRONLY);
    for (size_t at = 0; at < bytes.size; at++) {
        for (unsigned bit = 0; bit < 8; bit++) {
            if (bit != at % 8 && !is_framing(at, blocks, count)) continue;
            cr_assert_eq(pwrite(file, &(uint8_t){bytes.data[at] ^ (uint8_t)(1 << bit)}, 1, (off_t)at), 1);
            orr_error error;
            if (replay_log_open(path, REPLAY_INTACT, NULL, &error)) cr_assert_fail("byte %zu passed", at);
            char *rest = strstr(error.message, "damaged at offset ");
            if (!rest) cr_assert_fail("byte %zu: %s", at, error.message);
            size_t offset = strtoul(rest + strlen("damaged at offset "), &rest, 10);
            size_t size = strtoul(rest + strlen(": the "), NULL, 10);
            if (at < offset || at >= offset + size) cr_assert_fail("byte %zu: %s", at, error.message);
        }
        cr_assert_eq(pwrite(file, &bytes.data[at], 1, (off_t)at), 1);
    }
    close(file);
    buffer_free(&bytes);
}

Test(damage, every_tool_refuses_damage_even_after_a_divergence) {
    buffer bytes = bytes_of(
        record("a.orrlog", (recording){50, .hidden = "{\"tick\":5,\"cmd\":\"hurt\",\"ship\":1,\"amount\":1}"}));
    bytes.data[bytes.size - 60] ^= 4;
    const char *path = save(&bytes), *out = temp_path("out.orrlog");
    assert_contains(EXPECT(2, ORRERY, "replay", path).err, "damaged at offset");
    assert_contains(EXPECT(2, ORRERY, "dump", path, "--tick", "1").err, "damaged at offset");
    assert_contains(EXPECT(2, ORRERY, "diff", path, path).err, "damaged at offset");
    assert_contains(EXPECT(2, ORRERY, "log", "info", path).err, "damaged at offset");
    assert_contains(EXPECT(2, ORRERY, "log", "export", path).err, "damaged at offset");
    assert_contains(EXPECT(2, ORRERY, "log", "bless", path).err, "damaged at offset");
    assert_contains(EXPECT(2, ORRERY, "log", "cut", path, "-o", out).err, "damaged at offset");
    cr_assert_neq(access(out, F_OK), 0);
}

Test(damage, empty_foreign_and_newer_files_each_have_their_message) {
    assert_contains(EXPECT(2, ORRERY, "replay", temp_file("a.orrlog", "")).err, "the file is empty");
    assert_contains(EXPECT(2, ORRERY, "replay", temp_file("b.orrlog", "{}")).err, "not an Orrery log");
    assert_contains(EXPECT(2, ORRERY, "replay", ORRERY).err, "not an Orrery log");
    assert_contains(EXPECT(2, ORRERY, "replay", temp_path("missing.orrlog")).err, "No such file");
    buffer bytes = {0};
    orrlog_preamble_write(&bytes, ORRLOG_FORMAT + 1);
    assert_contains(EXPECT(2, ORRERY, "replay", save(&bytes)).err, "newer than this release reads");
}

Test(damage, a_lost_block_and_bytes_after_the_end_are_refused) {
    const char *path = small_log(0);
    replay_block blocks[BLOCKS_MAX];
    list_blocks(path, blocks, BLOCKS_MAX);
    buffer bytes = bytes_of(path);
    memmove(bytes.data + blocks[1].offset, bytes.data + blocks[2].offset, bytes.size - blocks[2].offset);
    bytes.size -= blocks[2].offset - blocks[1].offset;
    assert_contains(EXPECT(2, ORRERY, "replay", save(&bytes)).err, "it starts at tick 12, but the log has reached 0");
    bytes = bytes_of(path);
    buffer_append_text(&bytes, "\n");
    assert_contains(EXPECT(2, ORRERY, "replay", save(&bytes)).err, "follow the end block");
}

Test(damage, sizes_are_bounded_even_under_a_good_checksum) {
    const char *path = small_log(0);
    replay_block blocks[BLOCKS_MAX];
    list_blocks(path, blocks, BLOCKS_MAX);
    orrlog_block forged[] = {blocks[1].header, blocks[1].header, blocks[1].header};
    forged[0].body_size = UINT32_MAX;
    forged[1].body_size = ORRLOG_BODY_MAX;
    forged[2].ticks = UINT32_MAX;
    const char *messages[] = {"the limit is", "cannot be stored in", "cannot hold"};
    for (size_t i = 0; i < COUNT_OF(forged); i++) {
        buffer bytes = bytes_of(path);
        orrlog_block_write_header(bytes.data + blocks[1].offset, &forged[i]);
        assert_contains(EXPECT(2, ORRERY, "replay", save(&bytes)).err, messages[i]);
    }
}

Test(damage, a_block_of_an_unknown_kind_is_passed_over) {
    const char *path = small_log(0);
    replay_block blocks[BLOCKS_MAX];
    list_blocks(path, blocks, BLOCKS_MAX);
    buffer old = bytes_of(path), bytes = {0};
    buffer_append(&bytes, old.data, blocks[2].offset);
    orrlog_block_write(&bytes, (orrlog_block){.kind = 'X', .tick = blocks[2].header.tick}, &old, NULL);
    buffer_append(&bytes, old.data + blocks[2].offset, old.size - blocks[2].offset);
    buffer_free(&old);
    EXPECT(0, ORRERY, "replay", "--strict", save(&bytes));
}

/* The small log with one value of its last keyframe changed, and every checksum right. */
static const char *forge_keyframe(size_t row, const char *field, orr_value value) {
    const char *path = small_log(0);
    replay_block blocks[BLOCKS_MAX];
    size_t count = list_blocks(path, blocks, BLOCKS_MAX);
    orr_error error;
    orr_world *world = replay_resume(path, REPLAY_INTACT, NULL, &error);
    orrlog_keyframe keyframe = orrlog_keyframe_take(world);
    const orr_schema *ships = orr_state_schema_find("ships");
    cr_assert(orr_state_set(keyframe.state, ships, row, orr_schema_find(ships, field), value, &error));
    buffer bytes = bytes_of(path);
    bytes.size = blocks[count - 2].offset;
    orrlog_encoder *encoder = orrlog_encoder_create();
    cr_assert(orrlog_encode_keyframe(encoder, &keyframe, &bytes, &error));
    orrlog_encode_end(keyframe.tick, &bytes);
    orrlog_encoder_destroy(encoder);
    orrlog_keyframe_free(&keyframe);
    orr_world_destroy(world);
    return save(&bytes);
}

Test(damage, an_impossible_keyframe_is_refused) {
    const char *path = forge_keyframe(1, "id", (orr_value){ORR_INT, .integer = 1});
    assert_contains(EXPECT(2, ORRERY, "replay", path).err, "the keyframe at offset");
    assert_contains(EXPECT(2, ORRERY, "dump", path).err, "is refused");
}

Test(damage, a_possible_keyframe_that_the_ticks_do_not_lead_to_diverges) {
    const char *path = forge_keyframe(1, "x", (orr_value){ORR_REAL, .real = 500});
    assert_contains(EXPECT(1, ORRERY, "replay", path).out, "diverges at tick 20 in ships");
}

static int64_t resumed_tick(const char *path, replay_tolerance tolerance) {
    orr_error error;
    orr_world *world = replay_resume(path, tolerance, NULL, &error);
    if (!world) return -1;
    int64_t tick = orr_world_tick(world);
    orr_world_destroy(world);
    return tick;
}

Test(damage, resuming_forgives_a_torn_tail_and_nothing_earlier) {
    const char *path = small_log(0);
    replay_block blocks[BLOCKS_MAX];
    list_blocks(path, blocks, BLOCKS_MAX);
    buffer bytes = bytes_of(path);
    memset(bytes.data + blocks[4].offset + 50, 0, bytes.size - blocks[4].offset - 50);
    const char *torn = save(&bytes);
    cr_assert_eq(resumed_tick(torn, REPLAY_INTACT), -1);
    cr_assert_eq(resumed_tick(torn, REPLAY_TORN_TAIL), 20);

    bytes = bytes_of(path);
    bytes.data[blocks[3].offset + 3] ^= 1;
    const char *damaged = save(&bytes), *out = temp_path("saved.orrlog");
    cr_assert_eq(resumed_tick(damaged, REPLAY_TORN_TAIL), -1);
    outcome salvaged = EXPECT(0, ORRERY, "log", "cut", "--salvage", damaged, "-o", out);
    assert_contains(salvaged.out, "ticks 0 to 12");
    char place[64];
    snprintf(place, sizeof place, "damaged at offset %zu;", (size_t)blocks[3].offset);
    assert_contains(salvaged.err, place);
    EXPECT(0, ORRERY, "replay", "--strict", out);
}
