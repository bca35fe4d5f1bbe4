#include "proto/wire/file.h"

#include "proto/wire/message.h"

bool wire_is_hash(const char *text) {
    size_t length = 0;
    while ((text[length] >= '0' && text[length] <= '9') || (text[length] >= 'a' && text[length] <= 'f')) length++;
    return length == WIRE_HASH_SIZE - 1 && !text[length];
}

bool wire_read_hash(const msgpack_object *value, char hash[WIRE_HASH_SIZE]) {
    if (unpack_text(value, hash, WIRE_HASH_SIZE) && wire_is_hash(hash)) return true;
    *hash = '\0';
    return false;
}

static size_t begin(buffer *out, const wire_piece *piece, int64_t size, size_t items) {
    size_t begun = wire_begin(out, WIRE_FILE, items);
    pack_text(out, piece->hash);
    pack_int(out, piece->offset);
    pack_int(out, size);
    return begun;
}

void wire_write_piece_request(buffer *out, const wire_piece *piece) {
    frame_end(out, begin(out, piece, piece->length, 3));
}

void wire_write_piece(buffer *out, const wire_piece *piece, int64_t file_size, byte_span bytes) {
    size_t begun = begin(out, piece, file_size, 4);
    pack_bytes(out, bytes.data, bytes.size);
    frame_end(out, begun);
}
