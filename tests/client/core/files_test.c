#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "client/core/files.h"
#include "client/core/sha256.h"
#include "proto/wire/message.h"
#include "server/game/files/blob.h"

TestSuite(files, .timeout = TIMEOUT_S);

static const blob *noise(size_t size, uint32_t seed) {
    uint8_t *bytes = mem_alloc(size, 1);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)((seed = seed * 1664525 + 1013904223) >> 24);
    const blob *made = blob_create(bytes, size);
    free(bytes);
    return made;
}

static const blob *manifest_listing(const blob *first, const blob *second) {
    blob_list files = {0};
    blob_list_add(&files, first);
    if (second) blob_list_add(&files, second);
    return blob_create_manifest(&(pack_list){0}, &files);
}

static orrc_view shown(file_store *store) {
    orrc_view view = {0};
    files_show(store, 0, &view);
    return view;
}

static size_t give_all(file_store *store) {
    size_t given = 0;
    for (const orrc_file *wanted; (wanted = files_next_wanted(store)); given++) {
        const blob *file = blob_find(wanted->hash);
        cr_assert(files_give(store, file->hash, file->data, file->size));
        blob_release(file);
    }
    return given;
}

typedef struct narrow_link {
    double bytes_per_s, round_trip_s, jitter_s, frame_s;
    uint32_t seed;
    double blocked_max_s; /* The longest that a snapshot could have waited behind a piece. */
} narrow_link;

/* Returns the time after it. */
static double download_piece(file_store *store, double now_s, narrow_link *link) {
    buffer asked = {0}, answer = {0};
    files_ask(store, now_s, &asked);
    if (asked.size == 0) return now_s + 0.01;
    unpacker unpacker = {0};
    wire_request request;
    cr_assert(wire_read_request(&unpacker, (byte_span){asked.data + FRAME_HEADER_SIZE, asked.size - FRAME_HEADER_SIZE},
                                &request, &(wire_error){0}));
    const blob *file = blob_find(request.piece.hash);
    size_t offset = (size_t)request.piece.offset, length = (size_t)request.piece.length;
    byte_span bytes = {0};
    if (file) bytes = (byte_span){file->data + offset, length < file->size - offset ? length : file->size - offset};
    wire_write_piece(&answer, &request.piece, file ? (int64_t)file->size : -1, bytes);
    msgpack_object message;
    cr_assert(
        unpack(&unpacker, answer.data + FRAME_HEADER_SIZE, answer.size - FRAME_HEADER_SIZE, &message, &(orr_error){0}));
    link->blocked_max_s = fmax(link->blocked_max_s, (double)answer.size / link->bytes_per_s);
    double jitter_s = link->jitter_s * (link->seed = link->seed * 1664525 + 1013904223) / UINT32_MAX;
    double arrival_s = now_s + link->round_trip_s + jitter_s + (double)answer.size / link->bytes_per_s;
    /* Frames grow longer once there is art to draw. */
    while (now_s < arrival_s) {
        files_show(store, now_s, &(orrc_view){0});
        now_s += offset == 0 ? 0.001 : link->frame_s;
    }
    files_take_piece(store, &message, now_s);
    blob_release(file);
    unpacker_free(&unpacker);
    buffer_free(&asked);
    buffer_free(&answer);
    return now_s;
}

static double download_all(file_store *store, narrow_link *link) {
    double now_s = 0;
    while (shown(store).files_pending > 0) {
        for (const orrc_file *wanted; (wanted = files_next_wanted(store));) files_download(store, wanted->hash);
        now_s = download_piece(store, now_s, link);
    }
    return now_s;
}

Test(files, the_core_hashes_as_the_server_does_at_every_length_of_padding) {
    for (size_t size = 0; size < 300; size++) {
        const blob *file = noise(size == 299 ? 100000 : size, 1);
        char hash[WIRE_HASH_SIZE];
        sha256_text(file->data, file->size, hash);
        cr_assert_str_eq(hash, file->hash);
        blob_release(file);
    }
}

Test(files, a_blob_is_kept_once_and_for_as_long_as_a_manifest_holds_it) {
    const blob *file = noise(10, 1), *manifest = manifest_listing(noise(10, 1), NULL);
    cr_assert_eq(manifest->files.items[0], file);
    blob copy = *file;
    blob_release(file);
    cr_assert_eq(blob_find(copy.hash), file);
    blob_release(file);
    blob_release(manifest);
    cr_assert_null(blob_find(copy.hash));
}

Test(files, wrong_bytes_are_refused_and_a_new_manifest_fetches_only_what_changed) {
    const blob *old = manifest_listing(noise(100, 1), noise(100, 2));
    const blob *new = manifest_listing(noise(100, 3), noise(100, 1));
    file_store *store = NULL;
    files_want_manifest(&store, "");
    cr_assert_null(store);
    files_want_manifest(&store, old->hash);
    cr_assert_not(files_give(store, old->hash, new->data, new->size));
    cr_assert_null(shown(store).manifest.data);
    cr_assert_eq(give_all(store), 3);
    const uint8_t *kept = shown(store).files[0].data;

    files_want_manifest(&store, new->hash);
    cr_assert_str_eq(shown(store).manifest.hash, old->hash);
    cr_assert_eq(give_all(store), 2);
    cr_assert_str_eq(shown(store).manifest.hash, new->hash);
    cr_assert_eq(shown(store).files[1].data, kept);
    cr_assert_eq(shown(store).files_pending, 0);

    files_want_manifest(&store, "");
    cr_assert(shown(store).file_count == 0 && !shown(store).manifest.data);
    files_destroy(store);
    blob_release(old);
    blob_release(new);
}

Test(files, a_manifest_that_the_server_lacks_leaves_shapes_until_the_next_connection) {
    const blob *old = manifest_listing(noise(100, 1), NULL), *lost = manifest_listing(noise(100, 2), NULL);
    blob copy = *lost;
    blob_release(lost);
    file_store *store = NULL;
    files_want_manifest(&store, old->hash);
    give_all(store);
    files_want_manifest(&store, copy.hash);
    download_all(store, &(narrow_link){1e6, 0.01, 0, 0.016});
    cr_assert(shown(store).file_count == 0 && !shown(store).manifest.data);
    cr_assert_null(files_next_wanted(store));
    files_reconnect(store);
    cr_assert_str_eq(files_next_wanted(store)->hash, copy.hash);
    files_destroy(store);
    blob_release(old);
}

/* Returns how long a megabyte takes. */
static double time_download(narrow_link *link) {
    const blob *manifest = manifest_listing(noise(1 << 20, 1), NULL);
    file_store *store = NULL;
    files_want_manifest(&store, manifest->hash);
    double took_s = download_all(store, link);
    cr_assert_arr_eq(shown(store).files[0].data, manifest->files.items[0]->data, 1 << 20);
    files_destroy(store);
    blob_release(manifest);
    return took_s;
}

Test(files, a_piece_holds_up_no_link_for_long_and_a_fast_one_is_used) {
    for (int rate = 10000; rate < 20000000; rate *= 3) {
        narrow_link link = {rate, 0.05, 0, 1 / 60.0};
        double took_s = time_download(&link);
        cr_assert_lt(link.blocked_max_s, 0.05 + 600.0 / rate, "at %d bytes a second", rate);
        cr_assert_lt(took_s, 2 + 5.0 * (1 << 20) / rate, "at %d bytes a second", rate);
    }
}

Test(files, neither_jitter_nor_slow_frames_are_taken_for_a_narrow_link) {
    cr_assert_lt(time_download(&(narrow_link){1e7, 0.05, 0.08, 1 / 60.0}), 10);
    cr_assert_lt(time_download(&(narrow_link){1e7, 0.001, 0, 0.1}), 3);
}
