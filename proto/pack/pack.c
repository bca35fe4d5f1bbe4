#include "proto/pack/pack.h"

#include <float.h>
#include <math.h>
#include <msgpack.h>

static int append(void *out, const char *bytes, size_t size) {
    buffer_append(out, bytes, size);
    return 0;
}

/* A packer that lives for one call, which lets the compiler inline `append`. */
#define PACKER(out) (&(msgpack_packer){.data = (out), .callback = append})

void pack_nil(buffer *out) {
    msgpack_pack_nil(PACKER(out));
}

void pack_bool(buffer *out, bool value) {
    if (value) {
        msgpack_pack_true(PACKER(out));
    } else {
        msgpack_pack_false(PACKER(out));
    }
}

void pack_int(buffer *out, int64_t value) {
    msgpack_pack_int64(PACKER(out), value);
}

void pack_uint(buffer *out, uint64_t value) {
    msgpack_pack_uint64(PACKER(out), value);
}

void pack_real(buffer *out, double value) {
    if (fabs(value) <= FLT_MAX && (double)(float)value == value) {
        msgpack_pack_float(PACKER(out), (float)value);
    } else {
        msgpack_pack_double(PACKER(out), value);
    }
}

void pack_text(buffer *out, const char *text) {
    pack_text_sized(out, text, strlen(text));
}

void pack_text_sized(buffer *out, const char *text, size_t size) {
    msgpack_pack_str(PACKER(out), size);
    buffer_append(out, text, size);
}

void pack_bytes(buffer *out, const void *bytes, size_t size) {
    msgpack_pack_bin(PACKER(out), size);
    buffer_append(out, bytes, size);
}

void pack_array(buffer *out, size_t count) {
    msgpack_pack_array(PACKER(out), count);
}

void pack_map(buffer *out, size_t count) {
    msgpack_pack_map(PACKER(out), count);
}

buffer *pack_key(pack_list *map, const char *key) {
    pack_text(pack_item(map), key);
    return &map->bytes;
}

static void move_contents(buffer *out, pack_list *list) {
    buffer_append(out, list->bytes.data, list->bytes.size);
    list->bytes.size = 0;
    list->count = 0;
}

void pack_list_as_array(buffer *out, pack_list *list) {
    pack_array(out, list->count);
    move_contents(out, list);
}

void pack_list_as_map(buffer *out, pack_list *list) {
    pack_map(out, list->count);
    move_contents(out, list);
}

void pack_list_free(pack_list *list) {
    buffer_free(&list->bytes);
    list->count = 0;
}
