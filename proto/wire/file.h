/* A game's files, which are known by their hashes: docs/protocol.md, "Files". */
#pragma once

#include "proto/pack/unpack.h"
#include "proto/wire/frame.h"

#define WIRE_HASH_SIZE 65 /* A SHA-256 in lower-case hexadecimal, with the terminator. */
#define WIRE_FILE_SIZE_MAX (32 << 20)
/* Of one manifest: how many files, and their bytes together. */
#define WIRE_FILES_MAX 4096
#define WIRE_FILES_SIZE_MAX (256 << 20)
#define WIRE_PIECE_SIZE_MAX 65536

/* A client's request for a piece of a file. */
typedef struct wire_piece {
    char hash[WIRE_HASH_SIZE];
    int64_t offset, length;
} wire_piece;

/* A hash becomes part of paths, so nothing else may pass for one. */
bool wire_is_hash(const char *text);
bool wire_read_hash(const msgpack_object *value, char hash[WIRE_HASH_SIZE]);
void wire_write_piece_request(buffer *out, const wire_piece *piece);
/* The answer. `file_size` is -1 if there is no such file. */
void wire_write_piece(buffer *out, const wire_piece *piece, int64_t file_size, byte_span bytes);
